mod cache;
pub mod driver;
mod queue;
mod reporter;
mod reports;

pub use cache::Cache;
pub use queue::Queue;

use ir_core::exec::DeviceError;

impl From<driver::Error> for DeviceError {
    fn from(error: driver::Error) -> Self {
        match error {
            driver::Error::Unavailable { reason, remedy } => Self(format!("{reason}: {remedy}")),
            error => Self(error.to_string()),
        }
    }
}
