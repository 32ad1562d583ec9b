//! Schemas that cannot be laid out. Those that can are run from `tests/hat`.

use ir_core::front::Program;
use ir_core::source::Sources;

/// The messages for a buffer `B` with a fixed set of accessors, described by `builder`.
fn faults(builder: &str, code: &str) -> Vec<String> {
    let text = format!(
        "interface B extends Buffer {{
            int n(); float x(long i); String text(); B self(); S s(); U u();
            interface S extends Struct {{ int n(); byte b(long i); }}
            interface U extends Union {{ int n(); byte b(long i); }}
            Schema<B> schema = Schema.of(B.class, b -> {builder});
        }}
        static int size = 4;
        static void use() {{ {code} }}"
    );
    let mut sources = Sources::default();
    sources.add("Test.java", text);
    let mut program = Program::new(sources);
    program.check();
    program.diagnostics().into_iter().map(|diagnostic| diagnostic.message).collect()
}

#[test]
fn each_fault_is_named() {
    for (builder, message) in [
        (r#"b.field("m")"#, "`B` has no accessor named `m`"),
        (r#"b.fields("n", "n")"#, "`n` is in the schema twice"),
        (r#"b.array("x")"#, "this array needs a length, or an `arrayLen` before it"),
        (r#"b.array("x", size)"#, "this must be a compile-time constant"),
        (r#"b.array("x", -1)"#, "expected a whole number from 1 to 2147483647"),
        (r#"b.arrayLen("x").array("n")"#, "`x` is a size, so it must be an `int` or a `long`"),
        (r#"b.field("text")"#, "`text` is a `String`, but a member must be a primitive, a half or an interface"),
        (r#"b.field("self")"#, "`B` contains itself"),
        (r#"b.field("s")"#, "`s` is a `S`, whose members this schema does not describe"),
        (r#"b.field("n", n -> n.field("n"))"#, "`n` is not a struct, so it has no members to describe"),
        (r#"b.field("u", u -> u.arrayLen("n").array("b"))"#, "`U` is a union, so its size must be fixed"),
        (
            r#"b.field("s", s -> s.arrayLen("n").array("b"))"#,
            "`s` has a size of its own, which only a whole buffer can have",
        ),
        (r#"b.array("s", 1 << 30, s -> s.array("b", 1 << 30))"#, "`B` is larger than the limit of 64 GiB"),
        (r#"{ for (;;) b.field("n"); }"#, "this is not something that a schema can hold"),
        ("{}", "`B` has no members"),
    ] {
        assert_eq!(faults(builder, ""), [message], "{builder}");
    }
}

#[test]
fn a_class_cannot_stand_in_for_a_struct() {
    let code = "new B.S() { public int n() { return 1; } public byte b(long i) { return 2; } };";
    assert_eq!(faults(r#"b.field("s", s -> s.field("n"))"#, code), ["only a schema can make an instance of `S`"]);
}
