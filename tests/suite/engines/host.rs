//! Host code throws the same exceptions in every engine, and lives within its stack and its heap.

use super::{ENGINES, Engine, line_of, run, run_with, user_lines};
use ir_core::exec::{Failure, Options};

/// The statement goes wrong only in the last round, by when its loop is machine code.
const LATE_FAULT: &str = "
    import hat.*; import hat.buffer.*; import java.lang.invoke.MethodHandles;
    class Main {
        static int[] ints = new int[40];
        static S32Array buffer = S32Array.create(new Accelerator(MethodHandles.lookup()), 40);
        static Object[] strings = new String[1];
        static int sum;
        static void step(int i, Object text, Object none) {
            STATEMENT // fault
        }
        public static void main(String[] args) {
            for (int i = 0; i <= 40; i++) step(i, i < 40 ? \"\" : i, i < 40 ? \"\" : null); // call
        }
    }";

#[test]
fn an_uncaught_exception_names_its_lines() {
    let cases = [
        ("ints[i]++;", "java.lang.ArrayIndexOutOfBoundsException: Index 40 out of bounds for length 40"),
        ("sum += buffer.array(39 - i);", "java.lang.IndexOutOfBoundsException: Index -1 out of bounds for length 40"),
        ("sum += 100 % (40 - i);", "java.lang.ArithmeticException: / by zero"),
        ("sum += new int[39 - i].length;", "java.lang.NegativeArraySizeException: -1"),
        ("sum += none.hashCode();", "java.lang.NullPointerException"),
        ("sum += ((String) text).length();", "java.lang.ClassCastException: class java.lang.Integer cannot be cast"),
        ("strings[0] = text;", "java.lang.ArrayStoreException: java.lang.Integer"),
        ("if (i == 40) throw new Error(\"at \" + i);", "java.lang.Error: at 40"),
    ];
    for (statement, description) in cases {
        let source = LATE_FAULT.replace("STATEMENT", statement);
        let [interpreted, compiled @ ..] = ENGINES.map(|engine| run(engine, &source, &[]));
        let Some(Failure::Uncaught(uncaught)) = &interpreted.failure else { panic!("{statement}: {interpreted:?}") };
        assert!(uncaught.description.starts_with(description), "{}", uncaught.description);
        assert_eq!(user_lines(&uncaught.trace), ["// fault", "// call"].map(|mark| line_of(&source, mark)));
        compiled.iter().for_each(|ran| assert_eq!(ran, &interpreted, "{statement}"));
    }
}

#[test]
fn a_diagnostic_marks_only_calls_that_the_source_has() {
    let source = "
        class Main {
            static void fail() { throw new Error(); }
            public static void main(String[] args) {
                Runnable later = () -> fail();
                java.util.List.of(1).forEach(number -> later.run());
            }
        }";
    let labels = run(Engine::Interpreter, source, &[]).failure.unwrap().diagnostic().unwrap().labels;
    let labels: Vec<_> = labels.iter().map(|label| (label.span.line, &*label.message)).collect();
    assert_eq!(labels, [(5, "`fail` is called from here"), (6, "`run` is called from here")]);
}

#[test]
fn runaway_recursion_is_a_stack_overflow_error() {
    let source = "
        class Main {
            static Runnable again = () -> Main.again.run();
            static int even(int n) { return n == -1 ? 0 : 1 + odd(n + 1); }
            static int odd(int n) { try { return even(n + 1); } finally { n++; } }
            static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); } // recursion
            static void overflow(Runnable work) {
                try { work.run(); } catch (StackOverflowError e) { System.out.println(depth(5000)); }
            }
            public static void main(String[] args) {
                overflow(again);
                overflow(() -> even(0));
                depth(-1);
            }
        }";
    for engine in ENGINES {
        let ran = run(engine, source, &[]);
        let Some(Failure::Uncaught(uncaught)) = ran.failure else { panic!("{engine:?}: {ran:?}") };
        assert_eq!((&*ran.output, &*uncaught.description), ("5000\n5000\n", "java.lang.StackOverflowError"));
        assert_eq!(uncaught.diagnostic().span.line, line_of(source, "// recursion"));
    }
}

#[test]
fn garbage_is_reused_and_the_rest_is_kept() {
    let source = "
        class Main {
            record Link(int[] payload, Link next) {}
            static Link add(Link list, int number) {
                int[] payload = new int[number % 50 == 0 ? 1 : 500 + number % 2000];
                payload[0] = number;
                Link link = new Link(payload, list);
                return payload.length == 1 ? link : list;
            }
            public static void main(String[] args) {
                Link list = null;
                for (int number = 0; number < 20000; number++) list = add(list, number);
                int sum = 0;
                for (; list != null; list = list.next()) sum += list.payload()[0];
                System.out.println(sum);
                while (true) list = new Link(new int[1000], list); // hoard
            }
        }";
    for engine in ENGINES {
        // The first loop allocates about 120 MB.
        let ran = run_with(engine, source, &[], Options { heap_bytes: 4 << 20, ..Options::default() });
        let Some(Failure::Refused(error)) = ran.failure else { panic!("{engine:?}: {ran:?}") };
        assert_eq!(ran.output, format!("{}\n", (0..20000).step_by(50).sum::<i32>()));
        assert_eq!(error.message, "out of memory: objects and arrays may take 4 MiB");
        assert_eq!(error.span.line, line_of(source, "// hoard"));
    }
}

#[test]
fn a_long_loop_becomes_machine_code() {
    let source = "void main() { long sum = 0; for (int i = 0; i >= 0; i += 7) sum += i; System.out.println(sum); }";
    let count = i64::from(i32::MAX) / 7 + 1;
    let mut paused = 0;
    super::with_machine(Engine::Native(1000), source, Options::default(), &mut |machine, entry| {
        machine.start(entry, &[])?;
        // Machine code uses no fuel, and the interpreter would need billions.
        loop {
            match machine.resume(100_000) {
                std::task::Poll::Ready(outcome) => return outcome,
                std::task::Poll::Pending => paused += 1,
            }
            assert!(paused < 10);
        }
    })
    .prints(&format!("{}\n", 7 * count * (count - 1) / 2));
}
