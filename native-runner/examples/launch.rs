//! Runs a Java kernel from Rust, on the best device present: `cargo run --example launch`.

use ir_core::diagnostic::Diagnostic;
use ir_core::driver::{self, Array, Input, Launch, Prepared};

use ir_core::ir::Scalar;
use ir_core::optimize;
use ir_core::source::Sources;
use native_runner::device::{self, Choice};
use std::error::Error;
use std::sync::Arc;

const JAVA: &str = "
    @Reflect
    static void scale(KernelContext kc, F32Array values, float factor) {
        values.array(kc.gix, values.array(kc.gix) * factor);
    }";

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", scale(&[1.0, 2.0, 3.0], 2.5)?);
    Ok(())
}

fn scale(values: &[f32], factor: f32) -> Result<Vec<f32>, Box<dyn Error>> {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let array = Arc::new(Array { element: Scalar::Float, shape: vec![values.len() as u64], bytes });
    let arguments = vec![("values".into(), Input::Data(array)), ("factor".into(), Input::Text(factor.to_string()))];
    let launch = Some(Launch { global: vec![values.len() as u32], arguments, ..Launch::default() });

    let mut sources = Sources::default();
    sources.add("Scale.java", JAVA);
    let (output, prepared) = driver::prepare(sources, &driver::Options { launch, ..driver::Options::default() });
    let render = |errors: &[Diagnostic]| errors.iter().map(|error| error.render(&output.sources)).collect::<String>();
    let Prepared { mut launch, bound } = prepared.ok_or_else(|| render(&output.diagnostics))?;

    let ran = launch.run(&mut *device::open(Choice::Auto)?, &optimize::Options::default());
    ran.map_err(|failure| render(failure.diagnostic().as_slice()))?;
    let scaled = bound.elements(&launch, "values").ok_or("`values` is no buffer")?;
    Ok(scaled.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

#[test]
fn it_scales() {
    assert_eq!(scale(&[1.0, 2.0, 3.0], 2.5).unwrap(), [2.5, 5.0, 7.5]);
}
