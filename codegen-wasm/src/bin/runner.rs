//! The module that runs programs, on the reference interpreter.

use ir_core::driver::run::{self, Host, RunEvent};
use ir_core::exec::{Device, DeviceError, ExitStatus, Interpreter};
use wasm_bindgen::prelude::wasm_bindgen;

/// WebAssembly has 4 GiB, and the device and the report need their copies of the buffers.
const HEAP_BYTES: u64 = 1 << 30;

#[wasm_bindgen]
extern "C" {
    /// An object with a method that takes each [`RunEvent`].
    pub type Listener;

    #[wasm_bindgen(method)]
    fn report(this: &Listener, event: &str);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn monotonic_milliseconds() -> f64;

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn epoch_milliseconds() -> f64;
}

fn main() {}

/// Takes a [`run::RunRequest`].
#[wasm_bindgen]
pub fn run(request: &str, listener: Listener) {
    match serde_json::from_str(request) {
        Ok(request) => run::run(request, &listener),
        Err(error) => run::refusal(&format!("bad request: {error}"), ExitStatus::WRONG_CALL)
            .iter()
            .for_each(|event| Host::report(&listener, event)),
    }
}

impl Host for Listener {
    fn report(&self, event: &RunEvent) {
        Listener::report(self, &event.to_json());
    }

    fn nano_time(&self) -> i64 {
        nano_time()
    }

    fn current_time_millis(&self) -> i64 {
        epoch_milliseconds() as i64
    }

    fn heap_bytes(&self) -> u64 {
        HEAP_BYTES
    }

    fn open_device(&self) -> Result<Box<dyn Device>, DeviceError> {
        Ok(Box::new(Interpreter::new(nano_time)))
    }
}

fn nano_time() -> i64 {
    (monotonic_milliseconds() * 1e6) as i64
}
