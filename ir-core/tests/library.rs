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
fn condensing_changes_only_layout_and_comments() {
    let tree = |text: &str| {
        let mut sources = Sources::default();
        let file = sources.add("Class.java", text);
        let shown = format!("{:?}", parse(&sources, file).0);
        shown.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect::<String>()
    };
    for class in CLASSES {
        let path = format!("{}/library/{}.java", env!("CARGO_MANIFEST_DIR"), class.name.replace('.', "/"));
        assert!(tree(class.text) == tree(&std::fs::read_to_string(path).unwrap()), "{}", class.name);
    }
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
