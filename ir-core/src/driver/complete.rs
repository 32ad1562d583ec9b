//! Completion of half-typed Java, from the declarations of the bundled classes and of the file itself.
//!
//! The statement under the cursor rarely parses, so a receiver's class is read from the words before it.

use crate::library;
use crate::sort;
use crate::source::Sources;
use crate::span::FileId;
use crate::syntax::ast::{self, ImportKind, Member, MethodKind, Modifier, TypeDecl, TypeDeclKind, TypeKind};
use crate::syntax::parse;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use serde::Serialize;

/// The calls, `var`s and supertypes that are followed.
const MAX_STEPS: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completion {
    pub name: String,
    pub kind: CompletionKind,
    /// A method's parameters and result, a field's type, or a class's package.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Class,
    Method,
    Field,
    /// Any other word of the file.
    Word,
}

/// What may replace the word that ends at the byte `offset` of `text`, sorted by name.
pub fn complete(text: &str, offset: usize) -> Vec<Completion> {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.trim_end_matches(is_word_char);
    let mut classes = Classes::default();
    let file = classes.sources.add("Main.java", text);
    let unit = classes.declare(file);
    let mut found = Vec::new();
    if let Some(receiver) = start.trim_end().strip_suffix('.') {
        if let Some(Receiver { class, is_static }) = classes.receiver(receiver, MAX_STEPS) {
            found = classes.completions(&class, is_static);
        }
    } else {
        for import in unit.imports.iter().filter(|import| import.kind == ImportKind::StaticOnDemand) {
            if let Some(class) = import.path.last().and_then(|last| classes.named(&last.name)) {
                found.extend(classes.completions(&class, true));
            }
        }
        let public = library::CLASSES.iter().filter_map(|class| class.name.rsplit_once('.'));
        let public = public.filter(|(package, _)| !package.starts_with("milliner"));
        found.extend(public.map(|(package, name)| Completion::new(name, CompletionKind::Class, package.into())));
        let others = words(start).chain(words(text[before.len()..].trim_start_matches(is_word_char)));
        found.extend(others.map(|word| Completion::new(word, CompletionKind::Word, String::new())));
    }
    sort::ascending(&mut found);
    found.dedup_by(|next, kept| next == kept || next.name == kept.name && next.kind == CompletionKind::Word);
    found
}

impl Completion {
    fn new(name: &str, kind: CompletionKind, detail: String) -> Self {
        Self { name: name.into(), kind, detail }
    }
}

struct Receiver {
    class: Rc<TypeDecl>,
    is_static: bool,
}

/// The classes read so far, nested ones too, the user's first.
#[derive(Default)]
struct Classes {
    sources: Sources,
    declared: Vec<Rc<TypeDecl>>,
}

impl Classes {
    fn declare(&mut self, file: FileId) -> ast::CompilationUnit {
        let unit = parse(&self.sources, file).0;
        let mut pending = unit.types.clone();
        while let Some(class) = pending.pop() {
            pending.extend(class.members.iter().filter_map(|member| match member {
                Member::Type(nested) => Some(nested.clone()),
                _ => None,
            }));
            self.declared.push(class);
        }
        unit
    }

    fn named(&mut self, name: &str) -> Option<Rc<TypeDecl>> {
        let known = |classes: &Self| classes.declared.iter().find(|class| &*class.name.name == name).cloned();
        known(self).or_else(|| {
            let bundled = library::CLASSES.iter().find(|class| class.name.rsplit('.').next() == Some(name))?;
            let file = self.sources.add_bundled(bundled.name, bundled.text);
            self.declare(file);
            known(self)
        })
    }

    fn of_type(&mut self, ty: &ast::Type) -> Option<Rc<TypeDecl>> {
        let TypeKind::Named(segments) = &ty.kind else { return None };
        segments.iter().filter_map(|segment| self.named(&segment.name.name)).last()
    }

    /// The class of the expression, or the class name, with which `text` ends.
    fn receiver(&mut self, text: &str, steps: u32) -> Option<Receiver> {
        let steps = steps.checked_sub(1)?;
        let callee = without_group(text.trim_end(), '(', ')');
        let (rest, name) = last_word(callee.unwrap_or(text));
        let instance = |class| Receiver { class, is_static: false };
        if last_word(rest).1 == "new" {
            return self.named(name).map(instance);
        }
        if let Some(owner) = rest.trim_end().strip_suffix('.').and_then(|owner| self.receiver(owner, steps)) {
            let lineage = self.lineage(&owner.class);
            return lineage.iter().flat_map(|class| &class.members).find_map(|member| match member {
                Member::Method(method) if &*method.name.name == name => self.of_type(&method.result).map(instance),
                Member::Field(field) if &*field.name.name == name => self.of_type(&field.ty).map(instance),
                Member::Type(class) if &*class.name.name == name => {
                    Some(Receiver { class: class.clone(), is_static: true })
                }
                _ => None,
            });
        }
        let declared = self.declared_class(rest, name, steps).map(instance);
        declared.or_else(|| self.named(name).map(|class| Receiver { class, is_static: true }))
    }

    /// The class of the last `Type name` or `var name = ..;` in `text`.
    fn declared_class(&mut self, text: &str, name: &str, steps: u32) -> Option<Rc<TypeDecl>> {
        let mentions = text.rmatch_indices(name).filter(|_| !name.is_empty());
        let (ty, after) = mentions.map(|(at, _)| (&text[..at], at + name.len())).find_map(|(before, after)| {
            let is_whole = before.ends_with(char::is_whitespace) && !text[after..].starts_with(is_word_char);
            let before = is_whole.then(|| before.trim_end())?;
            let ty = last_word(without_group(before, '<', '>').unwrap_or(before)).1;
            (ty == "var" || ty.starts_with(char::is_uppercase)).then_some((ty, after))
        })?;
        if ty != "var" {
            return self.named(ty);
        }
        let end = after + text[after..].find(';')?;
        self.receiver(&text[..end], steps).map(|receiver| receiver.class)
    }

    /// A class, then its supertypes.
    fn lineage(&mut self, class: &Rc<TypeDecl>) -> Vec<Rc<TypeDecl>> {
        let mut lineage = Vec::from([class.clone()]);
        for next in 0..MAX_STEPS as usize {
            let Some(class) = lineage.get(next).cloned() else { break };
            lineage.extend(class.superclass.iter().chain(&class.interfaces).filter_map(|ty| self.of_type(ty)));
        }
        lineage
    }

    fn completions(&mut self, class: &Rc<TypeDecl>, is_static: bool) -> Vec<Completion> {
        let lineage = self.lineage(class);
        let text = |span| self.sources.text(span).unwrap_or_default();
        let mut found = Vec::new();
        for class in &lineage {
            let fits = |modifiers: &ast::Modifiers, always_static: bool| {
                let is_hidden = modifiers.has(Modifier::Private) && self.sources.is_bundled(class.span.file);
                !is_hidden && (always_static || modifiers.has(Modifier::Static)) == is_static
            };
            found.extend(class.members.iter().filter_map(|member| match member {
                Member::Method(method) if method.kind == MethodKind::Method && fits(&method.modifiers, false) => {
                    let parameters: Vec<&str> =
                        method.parameters.iter().map(|parameter| text(parameter.span)).collect();
                    let detail = format!("({}) {}", parameters.join(", "), text(method.result.span));
                    Some(Completion::new(&method.name.name, CompletionKind::Method, detail))
                }
                Member::Field(field) if fits(&field.modifiers, class.kind == TypeDeclKind::Interface) => {
                    Some(Completion::new(&field.name.name, CompletionKind::Field, text(field.ty.span).into()))
                }
                Member::Type(nested) if fits(&nested.modifiers, true) => {
                    Some(Completion::new(&nested.name.name, CompletionKind::Class, String::new()))
                }
                _ => None,
            }));
        }
        found
    }
}

fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_char(character)).filter(|word| word.starts_with(|first: char| !first.is_numeric()))
}

/// The text before its last word, and that word, which is empty if the text ends in a sign.
fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end();
    text.split_at(text.trim_end_matches(is_word_char).len())
}

/// The text before the bracketed group with which it ends, if that is within its last statement.
fn without_group(text: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 1;
    let inside = text.strip_suffix(close)?.char_indices().rev();
    let (start, _) = inside.take_while(|&(_, character)| character != ';').find(|&(_, character)| {
        depth += i32::from(character == close) - i32::from(character == open);
        depth == 0
    })?;
    Some(&text[..start])
}

#[cfg(test)]
mod tests {
    use super::complete;
    use alloc::format;
    use alloc::string::String;
    use alloc::vec::Vec;

    fn names(body: &str) -> Vec<String> {
        let before = format!(
            "import static hat.KernelContext.*; class A {{ interface Cell {{ F16 weight(); }}
             void k(F32Array a, F16Array halves, Cell cell, KernelContext kc) {{ {body}"
        );
        complete(&format!("{before} }} }}"), before.len()).into_iter().map(|completion| completion.name).collect()
    }

    #[test]
    fn a_receiver_offers_its_own_members() {
        for (body, offered, withheld) in [
            ("a.", "length", "create"),
            ("a.array(0, 1f); a.len", "length", "GIX"),
            ("F32Array.", "create", "length"),
            ("kc.", "gix", "GIX"),
            ("halves.array(f(1)).", "value", "length"),
            ("cell.weight().", "mul", "weight"),
            ("var b = F32Array.create(x, 3); b.", "array", "create"),
            ("var acc = new Accelerator(lookup); acc.", "compute", "array"),
            ("NDRange.Global2D.", "of", "of1D"),
        ] {
            let names = names(body);
            assert!(names.iter().any(|name| name == offered), "{body}: {names:?}");
            assert!(!names.iter().any(|name| name == withheld), "{body}: {names:?}");
        }
    }

    #[test]
    fn a_bare_word_offers_imports_classes_and_the_files_words() {
        let names = names("int i = zz");
        assert!(["GIX", "F32Array", "halves"].iter().all(|wanted| names.iter().any(|name| name == wanted)));
        assert!(!names.iter().any(|name| name == "zz" || name == "Hooks"));
    }

    #[test]
    fn nonsense_offers_nothing() {
        for body in ["unknown.", ").", "var v = v; v.", "é.", "..."] {
            assert_eq!(names(body), [""; 0], "{body}");
        }
    }
}
