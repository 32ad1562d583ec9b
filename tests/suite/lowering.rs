//! What lowering makes of Java, and what it refuses. `tests/programs` checks the values that come out.

use crate::harness::repository;
use crate::stages::{kernel_module, lowered, program};
use expect_test::{expect, expect_file};
use ir_core::front::Program;
use ir_core::ir::Module;
use ir_core::ir::text::{self, Locations};
use ir_core::lower;
use ir_core::source::Sources;
use std::path::Path;

const IMPORTS: &str = "import static hat.KernelContext.*; import hat.*; import hat.buffer.*; import hat.types.*; \
                       import jdk.incubator.code.Reflect;";

fn java_stage(members: &str) -> Module {
    let mut sources = Sources::default();
    sources.add("Test.java", format!("{IMPORTS} class Test {{ {members} }}"));
    kernel_module(&mut Program::new(sources))
}

/// The gpu stage of a kernel with this body.
fn kernel(body: &str) -> String {
    let parameters = "KernelContext kc, S32Array a, F16Array h, int n";
    let java = java_stage(&format!("@Reflect static void run({parameters}) {{ int own = kc.x; {body} }}"));
    text::print(&lowered(&java), Locations::Hidden)
}

#[test]
fn steady_loops_are_counted_and_keep_no_variable() {
    for body in [
        "for (int i = 0; i < n / 16; i++) a.array(i, 1);",
        "for (int i = 0; i < n / own; i++) a.array(i, 1);",
        "for (int i = own; a.length() > i; i += kc.maxX) a.array(i, 1);",
        "for (long i = n; i >= 0; i -= 2) { if (i == own) continue; a.array(i, 1); }",
        "int i = 0; while (i < Math.min(n, 8)) a.array(i++, 1);",
        "int i, j; for (i = 0; i < n; i++) for (j = i; j != 0; j--) a.array(j, i);",
        "int[] seen = new int[4]; for (int k = a.array(own); k < a.array(own + 1); k++) seen[k & 3]++;",
        "for (int value : a.arrayView()) h.array(value).value((short) 1);",
    ] {
        let text = kernel(body);
        assert!(text.contains("core.for") && !text.contains("core.while") && !text.contains("core.var"), "{text}");
    }
}

#[test]
fn other_loops_are_not_counted() {
    for body in [
        "for (int i = 1; i < n; i *= 2) a.array(i, 1);",
        "for (int i = 0; i < n; i++) if (a.array(i) == 0) i++;",
        "for (int i = 0; i < n; i++) n--;",
        "for (int i = 0; i < a.array(0); i++) a.array(i, 1);",
        "for (int i = 0; i < n; i += 8 / own) a.array(i, 1);",
        "int i = 0; while (i < n) { if (a.array(i) == 0) continue; i++; }",
    ] {
        assert!(!kernel(body).contains("core.for"), "{body}");
    }
}

#[test]
fn halves_are_values_unless_the_reference_shows() {
    for (body, needs_reference) in [
        ("F16 x = h.array(0); x = x.add(x); h.array(1).value(x.value());", false),
        ("F16 x = h.array(0); for (int i = 1; i < n; i++) x = x.add(h.array(i)); h.array(0).value(x.value());", false),
        ("F16 x = own < n ? h.array(own) : F16.of(0f); a.array(0, x.value());", false),
        ("F16 x = h.array(0); x.value((short) 1);", true),
        ("F16 x = h.array(0); h.array(n).value((short) 1); a.array(0, x.value());", true),
        ("F16 x = h.array(0); barrier(); a.array(0, x.value());", true),
    ] {
        assert_eq!(kernel(body).contains("gpu.offset"), needs_reference, "{body}");
    }
}

#[test]
fn library_calls_leave_only_checked_accesses() {
    let text = kernel("if (own >= a.length()) return; a.array((long) own, Math.abs(a.array(n) / n)); kc.barrier();");
    assert!(text.contains("has_barrier true"));
    expect![[r#"
        function 0 "Test" "run" (%a.0: ptr global struct !S32Array.0, %h.1: ptr global struct !F16Array.1, %n.2: int) -> void {
          %own.3: int = gpu.id global x
          %4: int = gpu.size %a.0, 0
          %5: boolean = java.ge %own.3, %4
          core.if %5 {
            java.return none
          } else {}
          %6: ptr global int = gpu.member %a.0, 1
          %7: int = gpu.size %a.0, 0
          %8: int = gpu.check %n.2 below %7 item ()
          %9: int = gpu.load %6, %8
          %10: int = gpu.check %n.2 divisor item ()
          %11: int = java.div %9, %10
          %12: int = java.abs (%11)
          %13: ptr global int = gpu.member %a.0, 1
          %14: int = gpu.size %a.0, 0
          %15: int = gpu.check %own.3 below %14 item ()
          gpu.store %13, %15 = %12
          gpu.barrier checked
        }
    "#]].assert_eq(&text[text.find("function 0").unwrap()..]);
}

#[test]
fn a_method_is_cloned_for_each_memory_and_only_then() {
    let gpu = lowered(&kernel_module(&mut program(Path::new("tests/programs/ReferencesAcrossMemories.java"))));
    let clones = |name| gpu.functions.values().filter(|function| function.name == name).count();
    // `sum` takes local memory, private memory, or either. `filled` returns private memory, so it is inlined.
    assert_eq!([clones("sum"), clones("neighbours"), clones("filled")], [3, 1, 0]);
}

#[test]
fn refusals_name_the_cause_and_hide_no_other_kernel() {
    let mut program = program(Path::new("tests/lowering/Refusals.java"));
    let java = kernel_module(&mut program);
    let (gpu, diagnostics) = lower::kernels(&java, &java.kernels.ids().collect::<Vec<_>>());
    let rendered = diagnostics.iter().map(|diagnostic| diagnostic.render(program.sources()) + "\n\n");
    expect_file![repository("tests/lowering/Refusals.txt")].assert_eq(&rendered.collect::<String>());
    let names = gpu.kernels.values().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>();
    assert_eq!(names, ["Refusals#writesReadOnly", "Refusals#fine"]);
    assert_eq!(gpu.layouts.len(), 1);
}

#[test]
fn a_chain_of_calls_past_the_limit_is_refused() {
    let methods = (0..600).map(|index| format!("static int m{index}(int x) {{ return m{}(x); }}", index + 1));
    let kernel = "static int m600(int x) { return x; } @Reflect static void run(S32Array a) { a.array(0, m0(GIX())); }";
    let java = java_stage(&(methods.collect::<String>() + kernel));
    let lower = move || lower::kernels(&java, &java.kernels.ids().collect::<Vec<_>>()).1;
    let diagnostics = std::thread::Builder::new().stack_size(8 << 20).spawn(lower).unwrap().join().unwrap();
    assert_eq!(diagnostics[0].message, "a kernel cannot nest statements and calls so deeply");
}
