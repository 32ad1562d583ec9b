//! The devices that can be used, and why a kind of device cannot.

use super::Choice;
use super::driver::{self, Properties, cuda, opencl};
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Listing {
    /// The one that `auto` takes comes first.
    pub devices: Vec<Listed>,
    pub missing: Vec<Missing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    /// What `--device` takes.
    pub id: String,
    pub name: String,
    pub platform: String,
    pub is_gpu: bool,
    /// In bytes. `cpu` has the host's.
    pub memory: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Missing {
    pub backend: String,
    pub reason: String,
    pub remedy: Option<String>,
}

pub fn list() -> Listing {
    let mut listing = Listing::default();
    for (ordinal, properties) in listing.found("cuda", cuda::devices()).into_iter().flatten().enumerate() {
        let choice = Choice::Cuda(ordinal);
        if let Some(nvrtc) = listing.found(&choice.to_string(), cuda::compiler_for(&properties)) {
            listing.add(choice, Properties { platform: format!("{}, {nvrtc}", properties.platform), ..properties });
        }
    }
    for (index, properties) in listing.found("opencl", opencl::devices()).into_iter().flatten().enumerate() {
        listing.add(Choice::OpenCl(index), properties);
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let cpu = Listed {
        id: Choice::Cpu.to_string(),
        name: format!("{threads} × {}", std::env::consts::ARCH),
        platform: "built in".into(),
        is_gpu: false,
        memory: None,
    };
    let gpus = listing.devices.iter().take_while(|device| device.is_gpu).count();
    listing.devices.insert(gpus, cpu);
    listing
}

impl Listing {
    fn add(&mut self, choice: Choice, Properties { name, platform, memory, limits, .. }: Properties) {
        self.devices.push(Listed {
            id: choice.to_string(),
            name,
            platform,
            is_gpu: limits.is_gpu,
            memory: Some(memory),
        });
    }

    /// Keeps the reason, if it was not.
    fn found<T>(&mut self, backend: &str, outcome: driver::Result<T>) -> Option<T> {
        let (reason, remedy) = match outcome {
            Ok(found) => return Some(found),
            Err(driver::Error::Unavailable { reason, remedy }) => (reason, Some(remedy)),
            Err(error) => (error.to_string(), None),
        };
        self.missing.push(Missing { backend: backend.into(), reason, remedy });
        None
    }
}
