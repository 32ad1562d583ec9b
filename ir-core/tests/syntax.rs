//! The parser: what it accepts, the trees that it builds, and how it fails.

use ir_core::limits::{MAX_NESTING, MAX_SYNTAX_ERRORS};
use ir_core::source::Sources;
use ir_core::syntax::ast::*;
use ir_core::syntax::parse;

const GRAMMAR: &str = include_str!("syntax/Grammar.java");

/// The tree, and each error as `LINE:COLUMN message`.
fn parse_text(text: &str) -> (CompilationUnit, Vec<String>) {
    let mut sources = Sources::default();
    let file = sources.add("dir/Test.java", text);
    let (unit, diagnostics) = parse(&sources, file);
    let errors = diagnostics.iter().map(|diagnostic| {
        let position = sources.position(diagnostic.span).expect("a syntax error has a position");
        let place = format!("{}:{}", position.line, position.column);
        assert!(diagnostic.render(&sources).contains(&format!("dir/Test.java:{place}\n")), "{place} in {text}");
        format!("{place} {}", diagnostic.message)
    });
    (unit, errors.collect())
}

fn errors(text: &str) -> Vec<String> {
    parse_text(text).1
}

fn with_expression<T>(text: &str, inspect: fn(&Expr) -> T) -> T {
    let (unit, errors) = parse_text(&format!("Object o = {text};"));
    assert_eq!(errors, [""; 0], "{text}");
    let Member::Field(field) = &unit.types[0].members[0] else { panic!("not a field") };
    inspect(field.initializer.as_ref().unwrap())
}

fn shape(expression: &Expr) -> String {
    match &expression.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Unary { op, operand } => format!("({op:?} {})", shape(operand)),
        ExprKind::Binary { first, rest } => {
            rest.iter().fold(shape(first), |left, (op, right)| format!("({left} {op:?} {})", shape(right)))
        }
        ExprKind::Assign { op, target, value } => format!("({} {op:?}= {})", shape(target), shape(value)),
        ExprKind::Conditional { condition, then, otherwise } => {
            format!("({} ? {} : {})", shape(condition), shape(then), shape(otherwise))
        }
        ExprKind::Cast { operand, .. } => format!("(cast {})", shape(operand)),
        ExprKind::InstanceOf { operand, .. } => format!("(is {})", shape(operand)),
        ExprKind::Call(call) => format!("f({})", call.arguments.iter().map(shape).collect::<Vec<_>>().join(", ")),
        ExprKind::Lambda(_) => "lambda".into(),
        ExprKind::MethodRef { .. } => "reference".into(),
        _ => "_".into(),
    }
}

fn literal(text: &str) -> Literal {
    with_expression(text, |expression| match &expression.kind {
        ExprKind::Literal(literal) => literal.clone(),
        other => panic!("not a literal: {other:?}"),
    })
}

fn string(text: &str) -> Literal {
    Literal::String(text.encode_utf16().collect())
}

#[test]
fn accepts_the_whole_grammar() {
    assert_eq!(errors(GRAMMAR), [""; 0]);
    assert_eq!(errors("open module a.b { requires transitive c; exports a.b to d; }"), [""; 0]);
    assert_eq!(errors("@Deprecated package a.b;"), [""; 0]);
}

#[test]
fn operators_group_as_in_java() {
    for (text, expected) in [
        ("a - b - c * d", "((a Sub b) Sub (c Mul d))"),
        ("a || b && c | d ^ e & f == g", "(a Or (b And (c BitOr (d BitXor (e BitAnd (f Eq g))))))"),
        ("a >>> b >> c >= d > e", "((((a UnsignedShr b) Shr c) Ge d) Gt e)"),
        ("a >>>= b >>= c = d", "(a Some(UnsignedShr)= (b Some(Shr)= (c None= d)))"),
        ("a ? b : c ? d : e", "(a ? b : (c ? d : e))"),
        ("(a) - b", "(a Sub b)"),
        ("(int) - b * c", "((cast (Negate b)) Mul c)"),
        ("(A) !b", "(cast (Not b))"),
        ("(a & b) + c", "((a BitAnd b) Add c)"),
        ("(a < b) == (c > d)", "((a Lt b) Eq (c Gt d))"),
        ("f(a < b, c > d)", "f((a Lt b), (c Gt d))"),
        ("f(a < b, c > .5)", "f((a Lt b), (c Gt _))"),
        ("f(A<B, C>::new)", "f(reference)"),
        ("(Outer.@Reflect Compute) c -> c", "(cast lambda)"),
        ("a ? b -> b : (c, d) -> d", "(a ? lambda : lambda)"),
        ("a + b instanceof C c && d", "((is (a Add b)) And d)"),
        ("a+++b", "((PostIncrement a) Add b)"),
    ] {
        assert_eq!(with_expression(text, shape), expected, "{text}");
    }
}

#[test]
fn literals_have_javas_values() {
    for (text, expected) in [
        ("0xFF00_0000", Literal::Int(-16777216)),
        ("0xe", Literal::Int(14)),
        ("0_17", Literal::Int(15)),
        ("0b101L", Literal::Long(5)),
        ("0xFFFFFFFFFFFFFFFFl", Literal::Long(-1)),
        (".5f", Literal::Float(0.5)),
        ("09.", Literal::Double(9.0)),
        ("1e-5F", Literal::Float(1e-5)),
        ("1.00000017881393421514957253748434595763683319091796875001f", Literal::Float(1.000_000_1)),
        ("0x1.8p1", Literal::Double(3.0)),
        ("0x1.fffffeP+127f", Literal::Float(f32::MAX)),
        ("0x0.000002p-126f", Literal::Float(f32::from_bits(1))),
        ("0x1.000001p0f", Literal::Float(1.0)),
        ("0x1.00000100000000000000000001p0f", Literal::Float(1.0 + f32::EPSILON)),
        ("0x1.8p-1075", Literal::Double(f64::from_bits(1))),
        (r"'\377'", Literal::Char(255)),
        (r"'\uD800'", Literal::Char(0xd800)),
        (r"'\u005c\u005c'", Literal::Char(92)),
        (r#""\400\s\\u0041\uuu0041\uD83D\uDE00é""#, string(" 0 \\u0041A😀é")),
        ("\"\"\"  \r\n    a \r\n     b\\\r\n    \"c\\\"\"\"\\s\n\n  \"\"\"", string("  a\n   b  \"c\"\"\" \n\n")),
    ] {
        assert_eq!(literal(text), expected, "{text}");
    }
    assert_eq!(errors("long a = -2147483648, b = -9223372036854775808L;"), [""; 0]);
    for text in ["2147483648", "-(2147483648)", "0x1_0000_0000", "09", "1_", "1e", "1e39f", "1e-400", "0x.p0", "''"] {
        assert_eq!(errors(&format!("int a = {text};")).len(), 1, "{text}");
    }
}

#[test]
fn positions_survive_however_the_file_was_saved() {
    let text = "\u{feff}class Größe {\r\n\tin\\u0074 長さ, गिनती; // \\u000a int b;\r\n\tint é = #;\r\n}";
    let (unit, errors) = parse_text(text);
    assert_eq!(errors, ["3:10 illegal character `#` (U+0023)"]);
    assert_eq!(unit.types[0].members.len(), 3);
    assert_eq!(
        self::errors("\u{feff}int 1;\rint 2;"),
        ["1:5 expected a name, found `1`", "2:5 expected a name, found `2`"]
    );
}

#[test]
fn bare_methods_join_a_class_named_after_the_file() {
    let (unit, _) = parse_text("@Reflect static void a() {} interface B {}");
    let [class] = &unit.types[..] else { panic!("one class") };
    assert_eq!((class.kind, &*class.name.name, class.members.len()), (TypeDeclKind::Implicit, "Test", 2));
}

#[test]
fn each_mistake_is_reported_once() {
    let text = "class A {
  void a() {
    int x = 1
    f(x, );
    for (int i = 0; i < ; i++) { g(); }
    x + 1;
    String s = “a”;
  int 3;
  void b() { if (x { y(); } else { z(); } }
  void c() { h(\"abc); }
  }
}";
    let (unit, errors) = parse_text(text);
    let expected = [
        "3:14 expected `;`, found `f`",
        "4:10 expected an expression, found `)`",
        "5:25 expected an expression, found `;`",
        "6:5 this is not a statement: its value would be unused",
        "7:16 illegal character `\\u{201c}` (U+201C)",
        "8:3 expected an expression, found `int`",
        "9:3 expected `}`, found `void`",
        "9:20 expected `)`, found `{`",
        "10:16 this string is never closed",
    ];
    assert_eq!(errors, expected);
    assert_eq!(unit.types[0].members.len(), 3);
}

#[test]
fn every_prefix_and_every_gap_parses_without_a_panic() {
    for (index, _) in GRAMMAR.char_indices().step_by(7) {
        let without_a_word = GRAMMAR[..index].to_owned() + GRAMMAR[index..].split_once(' ').unwrap_or_default().1;
        for text in [&GRAMMAR[..index], &without_a_word] {
            assert!(errors(text).len() < 40, "one slip gives a flood of errors in:\n{text}");
        }
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let repeated = |start: &str, piece: &str| format!("{start}{}", piece.repeat(20 * MAX_NESTING as usize));
    let too_deep = [
        ("int a = ", "("),
        ("int a = ", "- "),
        ("int a = ", "(int) "),
        ("int a = ", "new A("),
        ("int a = a", ".b()"),
        ("int a = a", " && a"),
        ("int a = a", " instanceof A b"),
        ("int a = ", "a ? a : "),
        ("int a = ", "a -> "),
        ("int a = ", "a -> { return "),
        ("int a = ", "switch (a) { case 1 -> "),
        ("int a = a instanceof ", "A("),
        ("int[] a = ", "{"),
        ("int", "[]"),
        ("", "A<"),
        ("", "@A("),
        ("", "class A {"),
        ("enum A { ", "B { enum A { "),
        ("void a() ", "{"),
        ("void a() { ", "if (a) b(); else "),
    ];
    for (start, piece) in too_deep {
        let errors = errors(&repeated(start, piece));
        assert!(matches!(&errors[..], [error] if error.contains("levels deep")), "{piece}: {errors:?}");
    }
    assert_eq!(errors(&(repeated("int a = a", " + a.b() * c") + ";")), [""; 0]);
    assert_eq!(errors(&repeated("", "int 1;\n")).len(), MAX_SYNTAX_ERRORS + 1);
}
