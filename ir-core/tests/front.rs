//! The front end: what it rejects and where, what it puts off until it is needed, and which kernels it finds.

use ir_core::diagnostic::{Diagnostic, Severity};
use ir_core::front::Program;
use ir_core::ir::{JavaOp, KernelKind, Module, Op};
use ir_core::source::Sources;
use ir_core::verify::verify;

const IMPORTS: &str = "import hat.*; import hat.buffer.*; import jdk.incubator.code.Reflect; import java.util.*; \
    import java.util.function.*; import static hat.KernelContext.*;";

fn program(files: &[&str]) -> Program {
    let mut sources = Sources::default();
    for (number, text) in files.iter().enumerate() {
        sources.add(format!("File{number}.java"), *text);
    }
    Program::new(sources)
}

/// A class around `members`, which start on line 1.
fn class(members: &str) -> Program {
    program(&[&format!("{IMPORTS} class Test {{ {members}\n}}")])
}

fn check(members: &str) -> Vec<Diagnostic> {
    let mut program = class(members);
    program.check();
    program.diagnostics()
}

fn text(diagnostic: &Diagnostic) -> String {
    [&diagnostic.message]
        .into_iter()
        .chain(&diagnostic.notes)
        .chain(&diagnostic.help)
        .cloned()
        .collect::<Vec<_>>()
        .join("; ")
}

/// Each case has exactly one error, on its second line.
fn assert_rejected(cases: &[(&str, &str)], wrap: fn(&str) -> String) {
    let wrong = cases.iter().filter_map(|(code, wanted)| match &check(&wrap(code))[..] {
        [only] if only.is_error() && only.span.line == 2 && text(only).contains(wanted) => None,
        found => Some(format!(
            "{code}\n  wanted: {wanted}\n  found: {:?}",
            found.iter().map(|it| (it.span.line, text(it))).collect::<Vec<_>>()
        )),
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn in_method(statements: &str) -> String {
    format!("static void run(int count, boolean flag, F32Array values, Object any) {{ {statements} }}")
}

fn kernel_names(program: &mut Program) -> Vec<String> {
    program.kernels().into_iter().map(|kernel| kernel.name).collect()
}

fn host(program: &mut Program) -> Result<Module, Vec<Diagnostic>> {
    let mains = program.mains();
    program.host_module(&mains).map(|host| host.module)
}

fn unsupported_lines(module: &Module) -> Vec<u32> {
    let mut lines = Vec::new();
    for function in module.functions.values() {
        function.walk(&mut |inst| {
            lines.extend(matches!(inst.op, Op::Java(JavaOp::Unsupported { .. })).then_some(inst.loc.span.line))
        });
    }
    lines
}

#[test]
fn wrong_types_are_rejected() {
    let cases = [
        ("\nfloat x = 1.5;", "write the literal with an `f`"),
        ("long wide = 1;\nint narrow = wide;", "add a cast: `(int)`"),
        ("\nbyte b = 128;", "expected `byte`, found `int`"),
        ("\nLong boxed = 1;", "expected `Long`, found `int`"),
        ("\nif (count) {}", "expected `boolean`, found `int`"),
        ("\ncount = count + flag;", "cannot apply `+` to `int` and `boolean`"),
        ("\ncount = count << 1f;", "cannot apply `<<`"),
        ("\nflag = !count;", "cannot apply `!` to `int`"),
        ("\nflag++;", "cannot apply `+`"),
        ("\ncount += \"text\";", "cannot cast `String` to `int`"),
        ("\ncount = (int) flag;", "cannot cast `boolean` to `int`"),
        ("\nany = (String) values;", "cannot cast `F32Array` to `String`"),
        ("\nflag = \"a\" == Integer.valueOf(1);", "cannot compare"),
        ("\nvalues.array(0, 1.0);", "expected `float`, found `double`"),
        ("\nvalues.array();", "no `array` takes ()"),
        ("\ncount = values[0];", "not an array"),
        ("int[] a = {1};\ncount = a[1L];", "expected `int`, found `long`"),
        ("\ncount = barrier();", "returns `void`"),
        ("\nreturn 1;", "returns `void`"),
        ("\nvar nothing = null;", "`var` needs an initialiser"),
        ("\nList<int> list;", "write `Integer`"),
        ("List<String> a = null;\nList<Integer> b = a;", "expected `List<Integer>`, found `List<String>`"),
        ("\nList<String> list = List.of(1);", "expected `String`, found `int`"),
        ("List<String> list = null;\nlist.add(1);", "expected `String`, found `int`"),
        ("\ncount = Math.sqrt(2);", "expected `int`, found `double`"),
        ("\nMath.sqrt(\"two\");", "expected `double`, found `String`"),
        ("\nany = () -> {};", "not a functional interface"),
        ("\nRunnable r = x -> {};", "takes 0 parameters"),
        ("\nIntSupplier s = () -> \"text\";", "expected `int`, found `String`"),
        ("\nfor (int x : count) {}", "needs an array or an `Iterable`"),
        ("\nthrow any;", "expected `Throwable`"),
        ("try {}\ncatch (String s) {}", "not an exception"),
        ("\nflag = \"a\" instanceof Integer i;", "can never be"),
        ("\nswitch (1L) { default: }", "cannot switch on a `long`"),
        ("switch (count) { case 1:\ncase 1: }", "there already"),
        ("switch (count) {\ncase count: }", "must be a constant"),
        ("\ncount = switch (count) { case 1 -> 2; };", "does not cover"),
        ("Integer boxed = 1;\nboxed += 1.5;", "expected `Integer`, found `double`"),
        ("\ncount + 1;", "not a statement"),
    ];
    assert_rejected(&cases, in_method);
}

#[test]
fn wrong_names_are_rejected_with_a_suggestion() {
    let cases = [
        ("\ncount = cuont + 1;", "did you mean `count`?"),
        ("\nvaluse.array(0, 1f);", "did you mean `values`?"),
        ("\ncount = GIx();", "did you mean `GIX`?"),
        ("\ndouble root = sqrt(2);", "add `import static java.lang.Math.sqrt;`"),
        ("int[] a = {};\ncount = a.lenght;", "did you mean `length`?"),
        ("\nTest.rum(1, true, null, null);", "did you mean `run`?"),
        ("\nint count = 0;", "already defined"),
        ("{ int inner = 0; }\ninner++;", "cannot find the variable `inner`"),
        ("if (any instanceof String text) {}\ntext.length();", "cannot find the variable `text`"),
        ("\nbreak;", "needs a loop"),
        ("while (flag)\ncontinue away;", "cannot find the label"),
        ("\nany = this;", "this code is static"),
    ];
    assert_rejected(&cases, in_method);
}

#[test]
fn wrong_flow_is_rejected() {
    let cases = [
        ("int x;\ncount = x;", "may not have been assigned"),
        ("\nint x = x + 1;", "may not have been assigned"),
        ("int x; if (flag) x = 1;\ncount = x;", "may not have been assigned"),
        ("int x; while (flag) x = 1;\nx++;", "may not have been assigned"),
        ("int x; if (flag || (x = 1) > 0)\ncount = x;", "may not have been assigned"),
        ("int x; switch (count) { case 1: x = 1; }\ncount = x;", "may not have been assigned"),
        ("switch (count) { case 1: int x = 1; break; default:\ncount = x; }", "may not have been assigned"),
        ("int x; try { x = 1; } catch (Error e) {}\ncount = x;", "may not have been assigned"),
        ("int x;\nIntSupplier s = () -> x;", "may not have been assigned"),
        ("int x = 0;\nIntSupplier s = () -> x;\nx++;", "`x` changes"),
        ("\nRunnable r = () -> count++;", "inside a lambda"),
        ("final int x = 1;\nx = 2;", "is final"),
        ("final int x; x = 1;\nx = 2;", "is final"),
        ("final int x; while (flag)\nx = 2;", "is final"),
        ("final int x; try { x = 1; } catch (Error e) {\nx = 2; }", "is final"),
        ("switch (any) { case String s: count++;\ncase Integer i: break; default: }", "falls through"),
        ("return;\ncount++;", "unreachable"),
        ("for (;;) {}\ncount++;", "unreachable"),
        ("IntSupplier s = () -> { if (flag) return 1;\n};", "missing return"),
    ];
    assert_rejected(&cases, in_method);
}

#[test]
fn wrong_declarations_are_rejected() {
    let cases = [
        ("int f(int x) { if (x > 0) return 1;\n}", "missing return"),
        ("void f(int a) {}\nvoid f(int b) {}", "`f(int)` is already defined"),
        ("int field; static void f() {\nfield++; }", "not static"),
        ("void g() {} static void f() {\ng(); }", "make it `static`"),
        ("static final int N = 1; void f() {\nN = 2; }", "is final"),
        ("final int n;\nTest() {}", "leave the final field `n` unassigned"),
        ("final int n;\nTest() { new Test(); }", "leave the final field `n` unassigned"),
        ("\nfinal int n;", "leave the final field `n` unassigned"),
        ("\nstatic final int N;", "leave the final field `N` unassigned"),
        ("\nint a = b; int b = 1;", "before its declaration"),
        ("void f(int a, long b) {} void f(long a, int b) {} void g() {\nf(1, 1); }", "ambiguous"),
        ("\nclass A implements Runnable {}", "does not implement the method `run()`"),
        ("class A { int f() { return 0; } } class B extends A {\nlong f() { return 0; } }", "must return `int`"),
        ("\n@Override void nothing() {}", "overrides no method"),
        ("\nclass A extends A {}", "inherits from itself"),
        ("class A extends B {}\nclass B extends A {}", "inherits from itself"),
        ("\nclass A extends String {}", "is final"),
        ("\n<T extends T> void f(T value) {}", "depends on itself"),
        ("class A { A(int x) {} }\nclass B extends A {}", "no `A` takes ()"),
        ("interface I {} Object o =\nnew I();", "abstract"),
        ("class Inner {} static Object o =\nnew Inner();", "declare it `static`"),
        ("enum E { A, B } int f(E e) { return\nswitch (e) { case A -> 1; }; }", "does not cover `B`"),
        (
            "sealed interface S {} record A() implements S {} record B() implements S {} void f(S s) {\nswitch (s) { case A a -> {} } }",
            "every `B`",
        ),
        ("} class Other { private int x; } class User { int y = new Other()\n.x;", "is private"),
    ];
    assert_rejected(&cases, |members| members.into());
}

#[test]
fn wrong_modifiers_and_overrides_are_rejected() {
    let cases = [
        ("\npublic private int x;", "both `public` and `private`"),
        ("abstract class A {\nabstract void f() {} }", "cannot have a body"),
        ("interface I {\nvoid f() {} }", "must be `default`"),
        ("interface I { void f(); } class A implements I {\nvoid f() {} }", "must be public too"),
        ("class A { final void f() {} } class B extends A {\nvoid f() {} }", "is final"),
        ("record R(int x) {\nint y; }", "must be static"),
        ("record R(int x) {\npublic long x() { return x; } }", "must return `int`"),
        ("sealed interface S permits A {} record A() implements S {}\nrecord B() implements S {}", "does not permit"),
        ("sealed interface S {}\nclass A implements S {}", "must be `final`"),
        ("interface I { default void f() {} } interface J { default void f() {} }\nclass A implements I, J {}", "both"),
        ("@FunctionalInterface\ninterface I {}", "exactly one abstract method"),
        ("class G<T extends Number> {}\nG<String> g;", "`T` must extend `Number`"),
        ("\nList<String, String> list;", "takes 1 type arguments"),
        ("\nvar field = 1;", "`var` is not allowed"),
        ("<T> Object f() { return\nnew T[1]; }", "create `Object[]`"),
        ("Test() {\nthis(); }", "calls itself"),
        ("int x; Test(int y) {} Test() {\nthis(x); }", "before `this(..)`"),
        ("static {\nreturn; }", "cannot leave an initialiser"),
        ("enum E { A } void f(E e) { switch (e) {\ncase B: } }", "no field `B`"),
        ("void f(Object o) { switch (o) { case Object a -> {}\ncase String s -> {} } }", "takes every `Object`"),
    ];
    assert_rejected(&cases, |members| members.into());
}

#[test]
fn wrong_generics_are_rejected() {
    let cases = [
        ("class G<T> {\nstatic T shared; }", "static code cannot use the type variable `T`"),
        ("class G<T> { static void f() {\nT local; } }", "static code cannot use"),
        ("class G<T> { static class Nested { void f(\nList<T> all) {} } }", "static code cannot use"),
        ("<T> void f() { record R(\nT item) {} }", "static code cannot use"),
        ("void f(List<? extends Number> list) {\nlist.add(1); }", "only `null`"),
        ("Map<String, ?> map; void f(Object any) {\nmap.put(\"\", any); }", "only `null`"),
        ("class Box<T> { T item; } void f(Box<?> box) {\nbox.item = 1; }", "only `null`"),
        ("boolean f(Object any) { return any instanceof\nList<String> names; }", "cannot be tested"),
        ("<T> boolean f(Object any) { return any instanceof\nT; }", "cannot be tested"),
        ("<T> T f() { return\nnew Object(); }", "expected `T`, found `Object`"),
        ("<T> void f(List<T> list) {\nlist.add(\"a\"); }", "expected `T`, found `String`"),
        ("<T, U> void f(T item) {\nU other = item; }", "expected `U`, found `T`"),
        ("<T> void f(List<T> list) {\nList<String> names = list; }", "found `List<T>`"),
        ("void f(List<String> names) {\nList<? super Object> sink = names; }", "found `List<String>`"),
        ("class G<T,\nT> {}", "`T` is already defined"),
        ("\nclass G<T> extends Exception {}", "cannot be generic"),
        ("abstract class A implements Runnable,\nRunnable {}", "listed twice"),
        ("abstract class A extends\nRecord {}", "only Java itself"),
        ("\nclass Test {}", "`Test` is already defined"),
        ("@Deprecated\n@Deprecated void f() {}", "cannot be repeated"),
        ("Object o =\nnew Math();", "is private"),
    ];
    assert_rejected(&cases, |members| members.into());
    let accepted = "class G<T> { T own; class Inner { T outer; } <U extends T> G(U start) {}
            static <T> Supplier<T> of(T item) { return new Supplier<T>() { public T get() { T copy = item; return copy; } }; } }
        static <T> T any() { return null; }
        void f(List<? extends Number> some, List<? super Integer> sink, Collection<String> names, Object any) {
            some.add(null); some.add(any()); some.remove(any); some.contains(1); sink.add(1);
            if (names instanceof List<String> || any instanceof List<?>) {}
        }";
    assert_eq!(check(accepted), []);
}

#[test]
fn another_package_sees_what_is_protected_only_by_inheriting_it() {
    let owner = "package a; public class Owner { protected Owner() {} protected static void help() {} }";
    let heir = "package b; class Heir extends a.Owner { class Inner { { help(); } } }";
    let user = "package b; class User { Object o = new a.Owner() { { help(); } };\n{ a.Owner.help(); } }";
    let mut program = program(&[owner, heir, user]);
    program.check();
    let [error] = &program.diagnostics()[..] else { panic!("{:?}", program.diagnostics()) };
    assert_eq!((error.span.line, &*error.message), (2, "`help` of `Owner` is protected"));
}

#[test]
fn another_package_sees_only_what_is_public() {
    let owner = "package a; public class Owner { static int hidden; public static int shown; }";
    let mut program = program(&[owner, "package b; class User { int x = a.Owner.shown;\nint y = a.Owner.hidden; }"]);
    program.check();
    let [error] = &program.diagnostics()[..] else { panic!("{:?}", program.diagnostics()) };
    assert_eq!((error.span.line, &*error.message), (2, "the field `hidden` of `Owner` is package-private"));
}

#[test]
fn checked_exceptions_must_be_handled() {
    let cases = [
        ("void f() {\nthrow new Exception(); }", "add `throws Exception` to `f`"),
        ("void f() { try {\nThread.sleep(1); } catch (RuntimeException e) {} }", "`InterruptedException`"),
        ("void f() throws Exception { Runnable r = () ->\nf(); }", "`Exception` is not handled"),
        ("void f() { try {} catch (Exception e) {}\ncatch (RuntimeException e) {} }", "caught already"),
        ("void f() {} class B extends Test {\nvoid f() throws Exception {} }", "does not throw `Exception`"),
        ("void f() { try { f(); } catch (\njava.io.IOException e) {} }", "nothing in this `try` throws"),
        ("void f() throws\nString {}", "not an exception"),
    ];
    assert_rejected(&cases, |members| members.into());
    let accepted = "void f() throws java.io.IOException { try { f(); } catch (Exception e) { throw e; } }
        void h() { try { try { f(); } catch (Exception e) { throw e; } } catch (java.io.IOException e) {} }
        int g() { try { f(); } finally { return 1; } }
        java.util.concurrent.Callable<Object> task = () -> { f(); return null; };
        Object copy(ArrayList<String> list) { return list.clone(); }";
    assert_eq!(check(accepted), []);
}

#[test]
fn habits_from_c_and_from_arrays_get_advice() {
    let cases = [
        ("\nvalues[0] = 1;", "write with `.array(i, value)`"),
        ("\nvalues.array(0) = 1;", "`array(i, value)`"),
        ("\ncount = threadIdx.x;", "`KernelContext.LIX()`"),
        ("\nwhile (count) {}", "`!= 0`"),
        ("\ncount = \"text\".length;", "write `length()`"),
        ("var h = hat.types.F16.of(1f);\nany = h * h;", "write `F16.mul(a, b)`"),
        ("\nvalues.array(0, hat.types.F16.of(1f));", "`F16.f16ToFloat(..)`"),
    ];
    assert_rejected(&cases, in_method);
}

#[test]
fn what_follows_from_an_unknown_class_is_no_error() {
    let found = check(
        "<T extends Figure> double area(T shape) { return shape.area(); }
        void names(Optional<Figure> shape, List<String> all) {
            String name = shape.map(it -> it.name()).orElse(null);
            shape.stream().map(it -> it.parts()).flatMap(parts -> parts).forEach(all::add);
        }
        class Worker extends Thread { Worker() { setPriority(1); } }",
    );
    let found: Vec<_> = found.iter().map(|it| (it.severity, &*it.message)).collect();
    let warnings =
        ["`T` has no method `area`", "cannot find the type `Figure`", "cannot find the method `setPriority`"];
    assert_eq!(found, warnings.map(|message| (Severity::Warning, message)));
}

#[test]
fn floods_of_diagnostics_are_cut_short() {
    let found = check(&in_method(&"count = missing; Window.open();".repeat(1000)));
    let (errors, warnings): (Vec<_>, Vec<_>) = found.iter().partition(|it| it.is_error());
    assert_eq!((errors.len(), warnings.len()), (200, 1));
    assert!(text(errors[199]).contains("only the first 200"));
}

#[test]
fn a_kernel_given_as_c_text_is_refused_by_name() {
    let mut program = class(
        "@Reflect\n@hat.annotations.Kernel(\"HAT_KERNEL void scan() {}\") static void scan(F32Array a) {}
        void run(ComputeContext cc, F32Array a) { cc.dispatchKernel(NDRange.of1D(1), () -> scan(a)); }",
    );
    let kernels = program.kernels();
    let errors = program.kernel_module(&kernels).unwrap_err();
    assert!(errors[0].span.line == 2 && errors[0].message.contains("`scan` is C text"), "{errors:?}");
}

#[test]
fn a_kernel_that_is_not_static_is_found_and_refused() {
    let mut program = class("\n@Reflect void fill(F32Array a) { a.array(GIX(), 1); }");
    let kernels = program.kernels();
    let errors = program.kernel_module(&kernels).unwrap_err();
    assert!(errors[0].span.line == 2 && text(&errors[0]).contains("add `static`"), "{errors:?}");
}

#[test]
fn right_flow_is_accepted() {
    let cases = [
        "int x; if (flag) x = 1; else x = 2; IntSupplier s = () -> x;",
        "int x; while (true) { if (flag) { x = 1; break; } } count = x;",
        "int x; if (flag && (x = 1) > 0) count = x;",
        "int x; if (!flag || (x = 1) < 0) return; count = x;",
        "int x; try { count++; } finally { x = 1; } count = x;",
        "int x; done: try { break done; } finally { x = 1; } count = x;",
        "int x; do { x = 1; } while (flag); count = x;",
        "int x; count = switch (count) { case 1 -> x = 1; default -> x = 2; }; count = x;",
        "int x; if (false) count = x;",
        "for (;;) { final int x; x = 1; if (flag) break; }",
        "final int x; while (true) { x = 1; break; }",
        "while (!(any instanceof String text)) any = \"\"; count = text.length();",
    ];
    for case in cases {
        assert_eq!(check(&in_method(case)), [], "{case}");
    }
}

#[test]
fn unknown_classes_matter_only_where_they_run() {
    let mut program = program(&[&format!(
        "{IMPORTS} import javax.swing.*; import missing.Viewer;
        class Test implements java.awt.event.KeyListener {{
            static JFrame frame;
            static void show(Viewer viewer, JPanel[] panels) {{ viewer.repaint(); }}
            public static void main(String[] args) {{
                Viewer viewer = args.length == 0 ? null : new Viewer();
                if (args.length > 0 && viewer instanceof JFrame window) System.out.println(window);
                try {{ if (args.length > 0) show(viewer, null); }} catch (java.awt.HeadlessException none) {{}}
                if (args.length > 1) for (var line : java.nio.file.Missing.lines()) System.out.println(line.trim());
            }}
        }}"
    )]);
    let module = host(&mut program).unwrap();
    verify(&module).unwrap();
    let mut lines = unsupported_lines(&module);
    lines.sort_unstable();
    assert_eq!(lines, [4, 6, 7, 9]);
    assert!(program.diagnostics().iter().all(|diagnostic| diagnostic.severity == Severity::Warning));
}

#[test]
fn errors_stop_only_the_programs_that_reach_their_file() {
    let main = "class Main { public static void main(String[] args) { System.out.println(Helper.N); } }";
    let broken = "class Helper { static int N = 1; void unused() {\nint x = \"\"; } }";
    assert_eq!(host(&mut program(&[main, broken])).unwrap_err()[0].span.line, 2);
    assert!(host(&mut program(&[main, "class Helper { static int N = 1; }", "class Other { int x = ; }"])).is_ok());
}

#[test]
fn kernels_are_the_targets_of_dispatches_and_the_uncalled_users_of_ids() {
    let mut program = class(
        "@Reflect static void same(F32Array a) {}
        @Reflect static void same(S32Array a) {}
        @Reflect static void same(S32Array a, int unused) {}
        @Reflect static void same(ComputeContext cc, F32Array a, S32Array b) {
            cc.dispatchKernel(NDRange.of1D(1), () -> same(a));
            cc.dispatchKernel(NDRange.of1D(1), () -> { same(b); });
        }
        static int index(KernelContext kc) { return kc.gix; }
        @Reflect static void helper(KernelContext kc, F32Array a) { a.array(index(kc), 0); }
        @Reflect static void alone(KernelContext kc, F32Array a) { helper(kc, a); }
        @Reflect static void noIds(F32Array a) { a.array(0, 0); }
        @Reflect static void tiles(F32Array a) { a.array(TileContext.BIDX(), 0); }",
    );
    assert_eq!(kernel_names(&mut program), ["Test#same(F32Array)", "Test#same(S32Array)", "Test#alone", "Test#tiles"]);
    assert_eq!(program.kernels()[3].kind, KernelKind::Tiles);
}

#[test]
fn a_lambda_that_reads_ids_is_the_kernel() {
    let mut program = class(
        "static void set(int i, F32Array a) { a.array(i, 1); } static void fill(ComputeContext cc, F32Array a) {
            cc.dispatchKernel(NDRange.of1D(1), () -> set(GIX(), a));
            cc.dispatchKernel(NDRange.of1D(1), kc -> set(kc.gix, a));
        }",
    );
    assert_eq!(kernel_names(&mut program), ["Test#lambda2", "Test#lambda3"]);
}

#[test]
fn kernels_are_found_in_host_code_that_cannot_be_checked() {
    let mut program = class(
        "static class Kernels { @Reflect static void step(F32Array a, int n) {} }
        void start(Window window) {
            window.onPaint(event -> event.context().dispatchKernel(event.range(), () -> Kernels.step(event.a, 1)));
        }",
    );
    assert_eq!(kernel_names(&mut program), ["Test.Kernels#step"]);
    let kernels = program.kernels();
    assert!(program.kernel_module(&kernels).is_ok());
}

#[test]
fn a_bad_kernel_does_not_hide_the_others() {
    let mut program = class(
        "@Reflect static void unknown(F32Array a) { a.array(GIX(), Noise.at(1)); }
        @Reflect static void good(F32Array a) { a.array(GIX(), 1); }
        @Reflect static void unassigned(F32Array a) { float x; a.array(GIX(), x); }
        @Reflect static void halfTyped(F32Array a) { int i = GIX(); a.array(i, ); }
        @Reflect static void parameter(F32Array a, Missing m) { a.array(GIX(), 1); }
        @Reflect static void misspelt(F32Array a) { a.aray(GIX(), 1); }
        @Reflect static void onlyInError(F32Array a) { a.array(wrong + GIX(), 1); }",
    );
    let kernels = program.kernels();
    let first_error = |kernel| program.kernel_module(&[kernel]).err().map(|errors| errors[0].span.line);
    let lines: Vec<Option<u32>> = kernels.into_iter().map(first_error).collect();
    assert_eq!(lines, [Some(1), None, Some(3), Some(4), Some(5), Some(6), Some(7)]);
}

#[test]
fn bare_methods_see_the_hat_api() {
    let mut program = program(&["@CodeReflection float twice(float x) { return 2 * x; }
        @CodeReflection void scale(KernelContext kc, F32Array a) { a.array(kc.x, twice(a.array(GIX()))); }"]);
    let kernels = program.kernels();
    let module = program.kernel_module(&kernels).unwrap();
    assert_eq!(module.kernels.values().map(|kernel| &*kernel.name).collect::<Vec<_>>(), ["File0#scale"]);
}

#[test]
fn a_kernel_reads_only_the_library_classes_that_it_needs() {
    let mut program =
        class("@Reflect static void k(F32Array a) { a.array(GIX(), 1); } void main() { IO.println(List.of()); }");
    let kernels = program.kernels();
    program.kernel_module(&kernels).unwrap();
    let read: Vec<&str> = program.sources().iter().map(|(_, source)| &*source.name).collect();
    assert!(read.len() < 12 && !read.contains(&"java/lang/String.java"), "{read:?}");
}

#[test]
fn the_library_wins_over_a_copy_of_hat() {
    let copy = "package hat.buffer; public interface F32Array { void other(); }";
    let mut program = program(&[copy, "@Reflect static void k(F32Array a) { a.array(GIX(), 1); }"]);
    let kernels = program.kernels();
    assert_eq!(program.kernel_module(&kernels).unwrap().kernels.len(), 1);
}

/// Builds `main`, and gives the first error.
fn build(members: String) -> Option<String> {
    host(&mut class(&members)).err().map(|errors| errors[0].message.clone())
}

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn the_deepest_code_that_parses_fits_the_stack() {
    let nests = [
        ("f(", "1", ")"),
        ("id(", "1", ")"),
        ("(1 + ", "f(1)", ")"),
        ("- ", "f(1)", ""),
        ("(f(1) > 0 ? 1 : ", "1", ")"),
        ("call(() -> ", "1", ")"),
        ("call(() -> { try { return ", "1", "; } finally {} })"),
        ("switch (f(1)) { default -> ", "1", "; }"),
        ("new Object() { int g() { return ", "1", "; } }.g()"),
        ("", "Optional.of(1)", ".map(x -> x)"),
    ];
    for (open, inner, close) in nests {
        let source = |depth: usize| {
            let value = format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
            format!(
                "static int f(int x) {{ return x; }} static <T> T id(T x) {{ return x; }}
                static <T> T call(Supplier<T> s) {{ return s.get(); }} void main() {{ Object o = {value}; }}"
            )
        };
        let depths: Vec<usize> = (0..300).collect();
        let deepest = depths.partition_point(|&depth| class(&source(depth)).diagnostics().is_empty()) - 1;
        assert!(deepest >= 20, "{open}");
        assert_eq!(build(source(deepest)), None, "{open}");
    }
}

#[test]
fn long_chains_are_built_or_refused() {
    let count = 3000;
    let constants = repeated(count, |n| format!("static final int C{} = C{n} + 1;", n + 1));
    assert_eq!(
        build(format!("void main() {{ byte b = C{count} - {count}; }} static final int C0 = 0; {constants}")),
        None
    );
    let calls = repeated(count, |n| format!("static void f{n}() {{ f{}(); }}", n + 1));
    assert_eq!(build(format!("void main() {{ f0(); }} {calls} static void f{count}() {{}}")), None);
    let sum = " + x".repeat(count);
    assert_eq!(build(format!("void main() {{ int x = 1; String s = x{sum} + \"\"{sum}; }}")), None);

    let classes = repeated(count, |n| format!("static class A{n} extends A{} {{}}", n + 1));
    let error = build(format!("void main() {{ new A0(); }} {classes} static class A{count} {{}}")).unwrap();
    assert!(error.contains("more than"), "{error}");
    let remote = repeated(count, |n| format!("interface I{n} {{ int C = I{}.C; }}", n + 1));
    let error = build(format!("void main() {{ int c = I0.C; }} {remote} interface I{count} {{ int C = 1; }}")).unwrap();
    assert!(error.contains("more than"), "{error}");
    let resources = repeated(count, |n| format!("AutoCloseable r{n} = null;"));
    let error = build(format!("void main() {{ try ({resources}) {{}} }}")).unwrap();
    assert!(error.contains("more than"), "{error}");
    let doubling = repeated(64, |n| format!("var v{} = Map.entry(v{n}, v{n});", n + 1));
    assert_eq!(build(format!("void main() {{ var v0 = 1; {doubling} }}")), None);
}
