//! Milliner's compiler and reference interpreter: Java written for HAT in, CUDA C and OpenCL C out.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod analysis;
pub mod diagnostic;
pub mod driver;
pub mod emit;
pub mod exec;
pub mod flat;
pub mod front;
pub mod ir;
pub mod library;
pub mod limits;
pub mod lower;
pub mod optimize;
pub mod safety;
mod sort;
pub mod source;
pub mod span;
pub mod syntax;
pub mod verify;
