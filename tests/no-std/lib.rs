//! A program has one panic handler. If `ir-core` brought in `std`, the one here would be a second, and an error.
#![no_std]

extern crate ir_core;

#[cfg(feature = "alone")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
