//! NVRTC, NVIDIA's run-time compiler: finding it, and CUDA C to CUBIN. It needs no GPU.
//!
//! It is bound here because cudarc loads it by name only, and so can use neither pip's copy nor a chosen version.

use crate::device::driver::{Error, Result};
use libloading::Library;
use std::env;
use std::ffi::{CString, c_char, c_int, c_void};
use std::fmt;
use std::path::{Path, PathBuf};
use std::{mem, ptr};

/// Each major version that is supported, newest first, with the oldest architecture that it compiles for.
const VERSIONS: [(u32, u32); 2] = [(13, 75), (12, 50)];

/// Where toolkits, conda and pip put libraries. `$NAME` stands for each path in that environment variable.
const TOOLKITS: [&str; 8] = [
    "$CUDA_HOME/lib*",
    "$CUDA_PATH/lib*",
    "$CUDA_PATH/bin",
    "$CUDA_PATH/bin/x64",
    "$CONDA_PREFIX/lib",
    "/usr/local/cuda/lib64",
    "/usr/local/cuda-*/lib64",
    "/opt/cuda/lib64",
];
const PYTHON_PACKAGES: [&str; 7] = [
    "$PYTHONPATH",
    "$VIRTUAL_ENV/[lL]ib/site-packages",
    "$PATH/../lib/python3*/*-packages",
    "$PATH/../versions/*/lib/python3*/site-packages",
    "$PATH/Lib/site-packages",
    "$HOME/.local/lib/python3*/site-packages",
    "/usr/local/lib/python3*/*-packages",
];
const IN_PYTHON_PACKAGES: [&str; 3] = ["nvidia/*/lib", "nvidia/*/bin", "nvidia/*/bin/x86_64"];

type Program = *mut c_void;
type Status = c_int;
type Texts = *const *const c_char;

pub struct Nvrtc {
    library: Library,
    version: (c_int, c_int),
}

impl Nvrtc {
    /// The newest NVRTC whose output this driver (a major version of CUDA) and architecture accept.
    /// `MILLINER_NVRTC` names the one folder to look in.
    pub fn find(driver: Option<u32>, architecture: Option<u32>) -> Result<Self> {
        let fitting = VERSIONS.into_iter().filter(|&(major, oldest)| {
            driver.is_none_or(|driver| major <= driver)
                && architecture.is_none_or(|architecture| architecture >= oldest)
        });
        let majors: Vec<u32> = fitting.map(|(major, _)| major).collect();
        let open_in = |folder: PathBuf| majors.iter().find_map(|&major| Self::open(&folder, major));
        let found = match env::var_os("MILLINER_NVRTC") {
            Some(folder) => open_in(folder.into()),
            None => open_in(PathBuf::new()).or_else(|| usual_folders().find_map(open_in)),
        };
        found.ok_or_else(|| {
            let package = if majors.contains(&13) { "'nvidia-cuda-nvrtc<14'" } else { "nvidia-cuda-nvrtc-cu12" };
            Error::unavailable(
                "NVRTC, the compiler that CUDA needs at run time, is not installed in a version that fits",
                format!("run `pip install {package}`, or set MILLINER_NVRTC to the folder that holds it"),
            )
        })
    }

    /// An empty `folder` leaves the search to the system's loader.
    fn open(folder: &Path, major: u32) -> Option<Self> {
        let (name, builtins) = if cfg!(windows) {
            (format!("nvrtc64_{major}0_0.dll"), format!("nvrtc-builtins64_{major}*.dll"))
        } else {
            (format!("libnvrtc.so.{major}"), format!("libnvrtc-builtins.so.{major}.*"))
        };
        // SAFETY: NVIDIA's libraries do nothing unsound when they load.
        let load = |path: PathBuf| unsafe { Library::new(path) }.ok();
        // NVRTC asks for its builtins by name when it compiles, which finds them if they are loaded. They stay so, since
        // another thread may meanwhile get this same NVRTC from the loader, with no folder to find them in.
        let beside = folder.is_dir().then(|| matches(&format!("{}/{builtins}", escaped(folder))));
        beside.into_iter().flatten().filter_map(load).for_each(mem::forget);
        let mut nvrtc = Self { library: load(folder.join(name))?, version: (0, 0) };
        // SAFETY: this is the function's signature, and both pointers are to live integers.
        let status = unsafe {
            let version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> Status =
                nvrtc.function("nvrtcVersion").ok()?;
            version(&mut nvrtc.version.0, &mut nvrtc.version.1)
        };
        (status == 0).then_some(nvrtc)
    }

    /// Machine code for a compute capability, given times ten.
    pub fn compile(&self, code: &str, architecture: u32, options: &[String]) -> Result<Vec<u8>> {
        // Hopper's own instructions, such as `wgmma`, need the target that runs on that chip alone.
        let target = format!("-arch=sm_{architecture}{}", if architecture == 90 { "a" } else { "" });
        let text = |text: &str| CString::new(text).map_err(|error| Error::Rejected { log: error.to_string() });
        let code = text(code)?;
        let options = options.iter().chain([&target]).map(|option| text(option)).collect::<Result<Vec<_>>>()?;
        let options: Vec<*const c_char> = options.iter().map(|option| option.as_ptr()).collect();

        // SAFETY: these are the functions' signatures, every pointer outlives its call, and the program is used only
        // between its creation and its destruction.
        unsafe {
            let create: unsafe extern "C" fn(
                *mut Program,
                *const c_char,
                *const c_char,
                c_int,
                Texts,
                Texts,
            ) -> Status = self.function("nvrtcCreateProgram")?;
            let compile: unsafe extern "C" fn(Program, c_int, Texts) -> Status =
                self.function("nvrtcCompileProgram")?;
            let destroy: unsafe extern "C" fn(*mut Program) -> Status = self.function("nvrtcDestroyProgram")?;

            let mut program = ptr::null_mut();
            check(create(&mut program, code.as_ptr(), c"kernel.cu".as_ptr(), 0, ptr::null(), ptr::null()))?;
            let outcome = match compile(program, options.len() as c_int, options.as_ptr()) {
                0 => self.output(program, "nvrtcGetCUBIN"),
                _ => self.output(program, "nvrtcGetProgramLog").and_then(|log| {
                    Err(Error::Rejected { log: String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n']).into() })
                }),
            };
            destroy(&mut program);
            outcome
        }
    }

    /// Reads one of a live program's outputs, through `getter` and its companion that gives the size.
    unsafe fn output(&self, program: Program, getter: &str) -> Result<Vec<u8>> {
        // SAFETY: all such pairs have these signatures, and the buffer has the size that the first reports.
        unsafe {
            let size: unsafe extern "C" fn(Program, *mut usize) -> Status = self.function(&format!("{getter}Size"))?;
            let get: unsafe extern "C" fn(Program, *mut u8) -> Status = self.function(getter)?;
            let mut length = 0;
            check(size(program, &mut length))?;
            let mut bytes = vec![0; length];
            check(get(program, bytes.as_mut_ptr()))?;
            Ok(bytes)
        }
    }

    /// `F` must be the function's type, and be dropped before `self`.
    unsafe fn function<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: the caller vouches for the type.
        let symbol = unsafe { self.library.get::<F>(name) };
        symbol.map(|symbol| *symbol).map_err(|_| Error::Failed(format!("NVRTC has no function `{name}`")))
    }
}

impl fmt::Display for Nvrtc {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "NVRTC {}.{}", self.version.0, self.version.1)
    }
}

fn check(status: Status) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Error::Failed(format!("NVRTC failed with status {status}"))) }
}

fn usual_folders() -> impl Iterator<Item = PathBuf> {
    let in_packages = PYTHON_PACKAGES.iter().flat_map(|root| IN_PYTHON_PACKAGES.map(|rest| format!("{root}/{rest}")));
    let patterns = TOOLKITS.map(String::from).into_iter().chain(in_packages);
    patterns.flat_map(|pattern| expand_variable(&pattern)).flat_map(|pattern| matches(&pattern))
}

/// Relative paths are left out: a library is never loaded from the current folder.
fn expand_variable(pattern: &str) -> Vec<String> {
    let Some((name, rest)) = pattern.strip_prefix('$').and_then(|pattern| pattern.split_once('/')) else {
        return vec![pattern.into()];
    };
    let value = env::var_os(name).unwrap_or_default();
    env::split_paths(&value)
        .filter(|path| path.is_absolute())
        .map(|path| format!("{}/{rest}", escaped(&path)))
        .collect()
}

fn escaped(path: &Path) -> String {
    glob::Pattern::escape(&path.to_string_lossy())
}

fn matches(pattern: &str) -> Vec<PathBuf> {
    glob::glob(pattern).into_iter().flatten().flatten().collect()
}
