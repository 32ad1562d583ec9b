//! The HAT API, area by area: each class in `tests/hat` passes its own tests on every device.

use crate::harness::{devices, milliner, succeed};

macro_rules! areas {
    ($($name:ident: $class:literal,)*) => {$(
        #[test]
        fn $name() {
            passes(concat!("tests/hat/", $class, ".java"));
        }
    )*};
}

areas! {
    arithmetic: "Arithmetic",
    built_in_buffers: "BuiltInBuffers",
    device_types: "DeviceTypes",
    launches: "Launches",
    older_generations: "OlderGenerations",
    support: "Support",
    tiles: "Tiles",
    user_buffers: "UserBuffers",
}

fn passes(file: &str) {
    for device in devices() {
        for level in [Some("-O0"), None] {
            succeed(milliner(["test", file, "--float", "exact", "--device", device]).args(level));
        }
    }
}
