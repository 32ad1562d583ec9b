//! The bundled Java: its index, and what can be checked without resolving it.

use ir_core::front::Program;
use ir_core::library::{ALIASES, CLASSES, find};
use ir_core::source::Sources;
use ir_core::syntax::parse;

#[test]
fn each_file_parses_and_declares_the_class_that_its_path_names() {
    let mut sources = Sources::default();
    for class in CLASSES {
        let file = sources.add(class.name, class.text);
        let (unit, diagnostics) = parse(&sources, file);
        assert_eq!(diagnostics.first().map(|diagnostic| diagnostic.render(&sources)), None);
        let parts = unit.package.iter().chain(unit.types.iter().map(|declaration| &declaration.name));
        assert_eq!(parts.map(|part| &*part.name).collect::<Vec<_>>().join("."), class.name);
    }
}

#[test]
fn deferred_bodies_equal_those_parsed_at_once() {
    use ir_core::syntax::ast::Member;
    let bodies = |sources: &Sources| {
        let (unit, _) = parse(sources, Default::default());
        let bodies = unit.types[0].members.iter().filter_map(|member| match member {
            Member::Method(method) => Some(format!("{:?}", method.body.as_ref()?.block())),
            _ => None,
        });
        bodies.collect::<Vec<_>>()
    };
    let class = find("java.lang.String").unwrap();
    let (mut bundled, mut own) = (Sources::default(), Sources::default());
    bundled.add_bundled(class.name, class.text);
    own.add(class.name, class.text);
    assert!(bodies(&bundled) == bodies(&own));
}

#[test]
fn aliases_are_sorted_and_lead_to_classes() {
    assert!(ALIASES.is_sorted());
    for (old, new) in ALIASES {
        let outer = new.rsplit_once('.').unwrap().0;
        assert!(find(old).is_none() && find(new).or(find(outer)).is_some(), "{old}");
    }
}

#[test]
fn every_class_passes_the_checker() {
    let mut program = Program::new(Sources::default());
    program.check_library();
    let rendered: Vec<_> =
        program.diagnostics().iter().map(|diagnostic| diagnostic.render(program.sources())).collect();
    assert!(rendered.is_empty(), "{}", rendered.join("\n"));
}
