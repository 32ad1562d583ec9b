//! The tests that cross crates, one module for each subject. `docs/testing.md` says how to run and add them.

mod command_line;
mod differential;
mod engines;
mod faults;
mod golden;
mod harness;
mod hat_api;
mod lowering;
mod oclgrind;
mod programs;
mod serve;
mod stages;
mod tiles;
mod verifier;
