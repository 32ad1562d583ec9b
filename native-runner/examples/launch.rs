//! Runs a Java kernel from Rust, on the best device present: `cargo run --example launch`.

use ir_core::driver::{self, Array, Input, Launch};
use ir_core::ir::Scalar;
use ir_core::optimize;
use ir_core::source::Sources;
use native_runner::device::{self, Choice};
use std::error::Error;

const JAVA: &str = "
    @Reflect
    static void scale(KernelContext kc, F32Array values, float factor) {
        values.array(kc.gix, values.array(kc.gix) * factor);
    }";

fn main() -> Result<(), Box<dyn Error>> {
    let mut sources = Sources::default();
    sources.add("Scale.java", JAVA);
    let (output, module) = driver::load(sources, &driver::Options::default());
    let module = module.ok_or_else(|| output.diagnostics[0].render(&output.sources))?;
    let (kernel, _) = module.kernels.iter().next().ok_or("there is no kernel")?;

    let values = Array { element: Scalar::Float, shape: vec![3], bytes: [1f32, 2., 3.].map(f32::to_le_bytes).concat() };
    let arguments = vec![("values".into(), Input::Data(values)), ("factor".into(), Input::Text("2.5".into()))];
    let bound = Launch { global: vec![3], arguments, ..Launch::default() }.bind(&module, kernel);
    let bound = bound.map_err(|error| error.message)?;

    let mut device = device::open(Choice::Auto)?;
    let ran = bound.allocate(module, kernel).and_then(|mut launch| {
        launch.run(&mut *device, &optimize::Options::default())?;
        bound.elements(&launch, "values").ok_or_else(|| unreachable!("`values` is a buffer"))
    });
    let scaled =
        ran.map_err(|failure| failure.diagnostic().map_or_else(String::new, |it| it.render(&output.sources)))?;
    let scaled: Vec<f32> = scaled.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    println!("{scaled:?} on {}", device.name());
    Ok(())
}
