//! Any text gives diagnostics or valid IR, for its kernels and for its host code.
#![no_main]

use ir_core::front::Program;
use ir_core::lower;
use ir_core::source::Sources;
use ir_core::verify::verify;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    sources.add("Main.java", text);
    let mut program = Program::new(sources);
    for kernel in program.kernels() {
        if let Ok(java) = program.kernel_module(&[kernel]) {
            verify(&java).unwrap();
            verify(&lower::kernels(&java, &java.kernels.ids().collect::<Vec<_>>()).0).unwrap();
        }
    }
    program.check();
    let entries = [program.mains(), program.tests()].concat();
    if let Ok(host) = program.host_module(&entries) {
        verify(&host.module).unwrap();
    }
    program.diagnostics().iter().take(2).for_each(|diagnostic| drop(diagnostic.render(program.sources())));
});
