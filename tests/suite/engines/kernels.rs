//! The `cpu` device beside the interpreter, and the sanitizer.

use super::{Engine, line_of, run, run_with, user_lines};
use ir_core::exec::{Failure, Fault, FaultKind, Options};
use ir_core::ir::Space;

/// A kernel of 64 work-items in groups of 32. `data` holds the numbers up to 63.
fn kernel(body: &str) -> String {
    let source = "
        import static hat.KernelContext.*;
        import hat.*; import hat.buffer.*; import hat.device.*;
        import java.lang.invoke.MethodHandles; import jdk.incubator.code.Reflect;
        class Main {
            interface Row extends NonMappableIface {
                int array(long i);
                void array(long i, int value);
                DeviceSchema<Row> deviceSchema = DeviceSchema.of(Row.class, s -> s.array(\"array\", 32));
                static Row createLocal() { return null; }
                static Row createPrivate() { return null; }
            }
            @Reflect static void kernel(S32Array data, S32Array out) {
                int i = GIX();
                BODY
            }
            public static void main(String[] args) {
                var accelerator = new Accelerator(MethodHandles.lookup());
                S32Array data = S32Array.create(accelerator, 64), out = S32Array.create(accelerator, 64);
                for (int i = 0; i < 64; i++) data.array(i, i);
                accelerator.compute((@Reflect Accelerator.Compute) cc ->
                    cc.dispatchKernel(NDRange.of1D(64, 32), () -> kernel(data, out)));
            }
        }";
    source.replace("BODY", body)
}

/// The fault, which must be on the line marked `here`.
#[track_caller]
fn fault(engine: Engine, source: &str) -> Fault {
    let ran = run(engine, source, &[]);
    let Some(Failure::Fault(fault)) = ran.failure else { panic!("{engine:?}: {ran:?}\n{source}") };
    assert_eq!(user_lines(&fault.trace).first(), Some(&line_of(source, "// here")), "{engine:?}\n{source}");
    *fault
}

#[test]
fn a_fault_in_one_lane_names_that_work_item() {
    let cases = [
        ("out.array(i + 1, 0); // here", FaultKind::Index { index: 64, length: 64 }, 63),
        (
            "out.array(i, data.array(data.array(i) == 43 ? -5 : i)); // here",
            FaultKind::Index { index: -5, length: 64 },
            43,
        ),
        ("out.array(i, 100 / (data.array(i) - 21)); // here", FaultKind::DivisionByZero, 21),
        ("for (int k = 0; k < i % 5; k++) barrier(); // here", FaultKind::DivergentBarrier, 1),
        ("if (i >= 40) barrier(); // here", FaultKind::DivergentBarrier, 40),
        (
            "Row row = Row.createLocal(); barrier();\n if (i % 2 == 1) row.array(i == 11 ? 32 : LIX(), 1); // here\n barrier(); out.array(i, row.array(1));",
            FaultKind::Index { index: 32, length: 32 },
            11,
        ),
    ];
    for (body, kind, item) in cases {
        for engine in [Engine::Interpreter, Engine::Native(u64::MAX)] {
            let found = fault(engine, &kernel(body));
            assert_eq!((found.kind, found.item), (kind.clone(), [item, 0, 0]), "{engine:?}: {body}");
        }
    }
}

#[test]
fn a_race_names_both_lines_and_both_work_items() {
    let (global, local) = (Space::Global, Space::Local);
    let cases = [
        ("out.array(i, i); // there\n if (i == 9) out.array(4, 1); // here", global, [9, 4], [true, true]),
        ("out.array(i, data.array(i | 1)); // there\n data.array(i, 0); // here", global, [1, 0], [true, false]),
        (
            "if (i == 3) data.array(0, 5); // there\n barrier();\n out.array(i, data.array(0)); // here",
            global,
            [32, 3],
            [false, true],
        ),
        (
            "Row row = Row.createLocal();\n row.array(LIX(), i); // there\n out.array(i, row.array(LIX() / 2)); // here",
            local,
            [1, 0],
            [false, true],
        ),
        (
            "Row row = Row.createLocal(); row.array(LIX(), i); barrier();
            int mirror = row.array(31 - LIX()); // here
            row.array(LIX(), i + 100); // there
            out.array(i, mirror);",
            local,
            [16, 15],
            [false, true],
        ),
    ];
    for (body, space, items, writes) in cases {
        let source = kernel(body);
        let found = fault(Engine::Sanitizer, &source);
        let FaultKind::Race { other, .. } = found.kind else { panic!("{found:?}") };
        let expected =
            FaultKind::Race { space, writes: writes[0], other_writes: writes[1], other_item: [items[1], 0, 0], other };
        assert_eq!(
            (found.kind, found.item, other.line),
            (expected, [items[0], 0, 0], line_of(&source, "// there")),
            "{body}"
        );
    }
}

#[test]
fn a_race_in_two_dimensions_names_the_earlier_work_item() {
    let source =
        kernel("if (i + GIY() == 11 && i >= 4) out.array(0, i); // here").replace("of1D(64, 32)", "of2D(6, 8, 4, 2)");
    let found = fault(Engine::Sanitizer, &source);
    assert!(
        matches!((found.item, &found.kind), ([4, 7, 0], FaultKind::Race { other_item: [5, 6, 0], .. })),
        "{found:?}"
    );
}

#[test]
fn a_read_of_unwritten_memory_names_its_line() {
    let cases = [
        (
            "Row row = Row.createLocal(); if (i != 37) row.array(LIX(), 1); barrier();\n out.array(i, row.array(LIX())); // here",
            Space::Local,
            37,
        ),
        (
            "Row row = Row.createPrivate(); row.array(0, 1);\n out.array(i, row.array(i / 50)); // here",
            Space::Private,
            50,
        ),
    ];
    for (body, space, item) in cases {
        let found = fault(Engine::Sanitizer, &kernel(body));
        assert_eq!((found.kind, found.item), (FaultKind::Unwritten { space }, [item, 0, 0]));
    }
}

#[test]
fn ordered_accesses_and_equal_stores_do_not_race() {
    let bodies = [
        "out.array(0, 7);",
        "out.array(i, data.array(0) + data.array(63 - i));",
        "data.array(i, -i); barrier(); out.array(i, data.array(i ^ 31));",
    ];
    for body in bodies {
        run(Engine::Sanitizer, &kernel(body), &[]).prints("");
    }
}

#[test]
fn every_work_item_counts_once() {
    let source = kernel("ticks.atomicCountInc();")
        .replace("S32Array out)", "Ticks ticks)")
        .replace("kernel(data, out)));", "kernel(data, ticks))); System.out.println(ticks.atomicCount());")
        .replace("for (int i = 0;", "Ticks ticks = Ticks.schema.allocate(accelerator); for (int i = 0;")
        .replace(
            "interface Row",
            "interface Ticks extends optkl.ifacemapper.Buffer {
                int atomicCount(); void atomicCount(int value); default int atomicCountInc() { return 0; }
                optkl.ifacemapper.Schema<Ticks> schema = optkl.ifacemapper.Schema.of(Ticks.class, s -> s.atomic(\"atomicCount\"));
            }
            interface Row",
        );
    for group in ["32", "4"] {
        run(Engine::Native(u64::MAX), &source.replace("(64, 32)", &format!("(64, {group})")), &[]).prints("64\n");
    }
}

#[test]
fn exp_and_log_of_floats_are_accurate_everywhere() {
    let source = "
        import static hat.KernelContext.*;
        import hat.*; import hat.buffer.*;
        import java.lang.invoke.MethodHandles; import jdk.incubator.code.Reflect;
        class Main {
            static final int N = 1 << 18;
            static final float[] SPECIAL = {0f, -0f, 1f, 1f / 0f, -1f / 0f, 0f / 0f, 88.72f, 88.73f, -103.9f, -104f};
            @Reflect static void kernel(F32Array x, F32Array exp, F32Array log) {
                exp.array(GIX(), (float) Math.exp(x.array(GIX())));
                log.array(GIX(), (float) Math.log(x.array(GIX())));
            }
            static void check(String name, float x, float found, double exact) {
                float nearest = (float) exact;
                boolean isClose = Float.isFinite(nearest) && Math.abs(found - exact) <= 1.5 * Math.ulp(nearest);
                if (!isClose && Float.compare(found, nearest) != 0) System.out.println(name + x + \": \" + found);
            }
            public static void main(String[] args) {
                var on = new Accelerator(MethodHandles.lookup());
                F32Array x = F32Array.create(on, N), exp = F32Array.create(on, N), log = F32Array.create(on, N);
                for (int i = 0; i < N; i++) x.array(i, i < 10 ? SPECIAL[i] : Float.intBitsToFloat(i * 0x9E3779B1));
                on.compute((@Reflect Accelerator.Compute) cc ->
                    cc.dispatchKernel(NDRange.of1D(N), () -> kernel(x, exp, log)));
                for (int i = 0; i < N; i++) {
                    check(\"exp \", x.array(i), exp.array(i), Math.exp(x.array(i)));
                    check(\"log \", x.array(i), log.array(i), Math.log(x.array(i)));
                }
            }
        }";
    run_with(Engine::Native(1000), source, &[], Options::default()).prints("");
}
