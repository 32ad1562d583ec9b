//! The devices of this machine.

pub mod driver;
