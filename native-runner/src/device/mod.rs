//! The devices of this machine: listing them, choosing one and opening it.

mod cache;
mod choice;
pub mod driver;
mod listing;
mod queue;
mod reporter;
mod reports;

pub use cache::Cache;
pub(crate) use cache::Key;
pub use choice::{Choice, Opened};
pub use listing::{Listed, Listing, Missing, list};
pub use queue::Queue;

use ir_core::exec::{Backends, Device, DeviceError};

/// Opens a device, with the user's cache of compiled kernels.
pub fn open(choice: Choice) -> Result<Box<dyn Device>, DeviceError> {
    Ok(choice.open(Backends::ANY)?.into_device())
}

impl From<driver::Error> for DeviceError {
    fn from(error: driver::Error) -> Self {
        match error {
            driver::Error::Unavailable { reason, remedy } => Self(format!("{reason}: {remedy}")),
            error => Self(error.to_string()),
        }
    }
}
