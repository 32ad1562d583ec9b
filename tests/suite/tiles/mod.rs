//! The lowering of tiles: what it refuses, which plan it picks, and that every plan gives the same results.
//! `tests/programs` ties the results on single threads to the JVM's.

mod errors;
mod generate;
mod plans;
mod random;

use ir_core::driver::{Input, Launch};
use ir_core::source::Sources;

const IMPORTS: &str = "import static hat.KernelContext.*; import static hat.TileContext.*; import hat.buffer.*; \
                       import hat.types.*; import jdk.incubator.code.Reflect;";

fn sources(java: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("Test.java", java);
    sources
}

/// A class with one kernel, whose body starts on line 2.
fn kernel(parameters: &str, body: &str) -> String {
    format!("{IMPORTS} class Test {{ @Reflect static void run({parameters}) {{\n{body}\n}} }}")
}

/// From `global=64,64 local=8,8 a=zeros:64x64`. `warps` adds the Tensor API's usual tile and warp.
fn launch(description: &str) -> Launch {
    let mut launch = Launch::default();
    for word in description.split_whitespace() {
        let sizes = |list: &str| list.split(',').map(|size| size.parse().unwrap()).collect();
        match word.split_once('=') {
            Some(("global", list)) => launch.global = sizes(list),
            Some(("local", list)) => launch.local = sizes(list),
            Some((name, value)) => launch.arguments.push((name.into(), Input::Text(value.into()))),
            None => (launch.tile, launch.warp) = (vec![16, 16], vec![true, false]),
        }
    }
    launch
}
