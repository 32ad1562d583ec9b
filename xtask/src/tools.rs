//! Tools that the tasks fetch into the ignored folder `.tools`.

use anyhow::{Context, Result};
use std::path::PathBuf;
use xshell::{Shell, cmd};

/// NVRTC compiles the golden CUDA with no GPU, PyOpenCL runs the Python example, and the last two lint Python.
const PYTHON_PACKAGES: [&str; 5] =
    ["nvidia-cuda-nvrtc==13.0.88", "numpy>=2,<3", "pyopencl>=2025", "ruff==0.17.8", "mypy==2.5.0"];

pub(crate) fn folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(".tools")
}

pub(crate) fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Installs [`PYTHON_PACKAGES`] and puts them on `PYTHONPATH`, where Milliner too looks for NVRTC.
pub(crate) fn provide_python_packages(shell: &Shell) -> Result<()> {
    let packages = folder(shell).join("python");
    let receipt = packages.join("installed.txt");
    let wanted = PYTHON_PACKAGES.join("\n");
    if !shell.read_file(&receipt).is_ok_and(|installed| installed == wanted) {
        shell.remove_path(&packages)?;
        cmd!(shell, "python3 -m pip install --quiet --only-binary :all: --target {packages} {PYTHON_PACKAGES...}")
            .run()
            .context("the tests need Python 3 with pip")?;
        shell.write_file(&receipt, wanted)?;
    }
    shell.set_var("PYTHONPATH", packages);
    Ok(())
}
