//! What `--device` says, and the device that follows from it.

use super::driver::cuda::{self, Cuda};
use super::driver::opencl::{self, OpenCl};
use super::{Cache, Queue};
use crate::jit;
use ir_core::exec::{Backends, Device, DeviceError};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// A CUDA GPU, else an OpenCL GPU, else `cpu`.
    #[default]
    Auto,
    Cuda(usize),
    OpenCl(usize),
    Cpu,
}

/// A device whose driver has started. That is the slow part, so it can be done on another thread.
pub struct Opened {
    choice: Choice,
    driver: Started,
    /// Why `auto` did not take a GPU that is there.
    pub passed_over: Option<DeviceError>,
}

enum Started {
    Cuda(Cuda),
    OpenCl(OpenCl),
    Cpu,
}

impl Choice {
    /// `auto` takes the best device that is `accepted`. Any other choice is opened whether accepted or not.
    pub fn open(self, accepted: Backends) -> Result<Opened, DeviceError> {
        let driver = match self {
            Self::Auto => return open_best(accepted),
            Self::Cuda(ordinal) => Cuda::open(ordinal).map(Started::Cuda),
            Self::OpenCl(index) => OpenCl::open(index).map(Started::OpenCl),
            Self::Cpu => Ok(Started::Cpu),
        };
        let driver = driver.map_err(|error| DeviceError(format!("cannot use {self}: {}", DeviceError::from(error))))?;
        Ok(Opened { choice: self, driver, passed_over: None })
    }

    pub fn is_among(self, backends: Backends) -> bool {
        match self {
            Self::Auto => true,
            Self::Cuda(_) => backends.cuda,
            Self::OpenCl(_) => backends.opencl,
            Self::Cpu => backends.cpu,
        }
    }
}

fn open_best(accepted: Backends) -> Result<Opened, DeviceError> {
    let mut passed_over = None;
    let mut attempt = |choice: Choice| choice.open(accepted).map_err(|error| passed_over = Some(error)).ok();
    // A program that refuses `cpu` gets whatever it does accept, or the reason why it cannot.
    let has_cuda = || accepted.cuda && (!accepted.cpu || cuda::devices().is_ok());
    let has_gpu = || opencl::devices().is_ok_and(|devices| devices[0].limits.is_gpu);
    let has_opencl = || accepted.opencl && (!accepted.cpu || has_gpu());
    let opened = (has_cuda().then(|| attempt(Choice::Cuda(0))).flatten())
        .or_else(|| has_opencl().then(|| attempt(Choice::OpenCl(0))).flatten())
        .or_else(|| accepted.cpu.then(|| attempt(Choice::Cpu)).flatten());
    match (opened, passed_over) {
        (Some(opened), passed_over) => Ok(Opened { passed_over, ..opened }),
        (None, Some(error)) => {
            Err(DeviceError(format!("the program's `Backend` predicate refuses `cpu`, and {error}")))
        }
        (None, None) => Err(DeviceError("the program's `Backend` predicate accepts no device".into())),
    }
}

impl Opened {
    /// Never `auto`.
    pub fn choice(&self) -> Choice {
        self.choice
    }

    pub fn into_device(self) -> Box<dyn Device> {
        let id = self.choice.to_string();
        match self.driver {
            Started::Cuda(driver) => Box::new(Queue::new(&id, driver, Cache::of_user())),
            Started::OpenCl(driver) => Box::new(Queue::new(&id, driver, Cache::of_user())),
            Started::Cpu => Box::new(jit::Cpu::new()),
        }
    }
}

impl FromStr for Choice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (backend, number) =
            text.split_once(':').map_or((text, Ok(0)), |(backend, number)| (backend, number.parse()));
        match (backend, number) {
            ("cuda", Ok(ordinal)) => Ok(Self::Cuda(ordinal)),
            ("opencl", Ok(index)) => Ok(Self::OpenCl(index)),
            _ if text == "auto" => Ok(Self::Auto),
            _ if text == "cpu" => Ok(Self::Cpu),
            _ => Err("expected auto, cuda, cuda:N, opencl, opencl:N or cpu"),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => formatter.write_str("auto"),
            Self::Cuda(ordinal) => write!(formatter, "cuda:{ordinal}"),
            Self::OpenCl(index) => write!(formatter, "opencl:{index}"),
            Self::Cpu => formatter.write_str("cpu"),
        }
    }
}
