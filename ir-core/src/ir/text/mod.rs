//! The IR as text and as JSON. Both read back to an equal module, and both carry a version.

mod function;
mod json;
mod parts;
mod reader;
mod writer;

pub use json::{parse_json, print_json};
pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

use super::part::Part;
use super::{Builtin, Function, Module, Table, Type};
use crate::span::Span;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// The version of both stored forms. A change to what they hold raises it, and adds a migration from the last.
pub const VERSION: u32 = 1;

/// Why text is not IR.
#[derive(Clone, Debug, PartialEq)]
pub struct TextError {
    /// The byte at which reading stopped.
    pub offset: usize,
    pub message: String,
}

pub(crate) type Parsed<T> = Result<T, TextError>;

/// Whether text shows where each instruction came from. Without locations it is easier to read, and still parses.
#[derive(Clone, Copy, PartialEq)]
pub enum Locations {
    Shown,
    Hidden,
}

/// A line of printed code, and Java that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// From 1.
    pub line: u32,
    /// That line's bytes, without its indentation.
    pub start: u32,
    pub end: u32,
    pub source: Span,
}

const MAGIC: &str = "milliner";

/// Whether `text` starts as IR text does.
pub fn is_ir(text: &str) -> bool {
    let mut reader = Reader::new(text);
    reader.eat(MAGIC) && reader.eat("ir")
}

pub fn print(module: &Module, locations: Locations) -> String {
    print_marked(module, locations).0
}

/// The text, and the Java that its lines stand for.
pub fn print_marked(module: &Module, locations: Locations) -> (String, Vec<Mark>) {
    fn section<'a, T: Part + 'a>(writer: &mut Writer, word: &str, entries: impl Iterator<Item = &'a T>) {
        for (index, entry) in entries.enumerate() {
            if index == 0 {
                writer.line();
            }
            writer.token(word);
            (index as u32).write(writer);
            entry.write(writer);
            writer.line();
        }
    }
    let mut writer = Writer::new(module, locations);
    writer.token(&format!("{MAGIC} ir {VERSION} stage {} float {}", module.stage, module.float));
    writer.line();
    section(&mut writer, "source", module.sources.iter());
    section(&mut writer, "layout", module.layouts.values());
    section(&mut writer, "tuple", module.tuples.values());
    section(&mut writer, "class", module.classes.values());
    section(&mut writer, "global", module.globals.values());
    section(&mut writer, "selector", module.selectors.values());
    section(&mut writer, "hook", module.hooks.iter());
    section(&mut writer, "call", module.calls.values().filter(|_| locations == Locations::Shown));
    section(&mut writer, "kernel", module.kernels.values());
    for (id, function) in module.functions.iter() {
        writer.function = Some(function);
        writer.line();
        writer.stands_for(function.span);
        writer.token("function");
        id.0.write(&mut writer);
        function.write(&mut writer);
        writer.line();
    }
    let marks = core::mem::take(&mut writer.marks);
    (writer.finish(), marks)
}

/// Reads IR text. The module is not yet verified: its ids may point anywhere.
pub fn parse(text: &str) -> Parsed<Module> {
    fn section<T: Part, C: FromIterator<T>>(reader: &mut Reader, word: &str) -> Parsed<C> {
        let mut count = 0;
        let mut entry = |reader: &mut Reader| {
            reader
                .literal(&format!("{word} number {count}"), |text| text.parse().ok().filter(|n: &u32| *n == count))?;
            count += 1;
            T::read(reader)
        };
        core::iter::from_fn(|| reader.eat(word).then(|| entry(reader))).collect()
    }
    let reader = &mut Reader::new(text);
    reader.expect(MAGIC)?;
    reader.expect("ir")?;
    let version = u32::read(reader)?;
    check_version(version).map_err(|message| reader.error(message))?;
    let module = Module {
        stage: reader.after("stage")?,
        float: reader.after("float")?,
        sources: section(reader, "source")?,
        layouts: section(reader, "layout")?,
        tuples: section(reader, "tuple")?,
        classes: section(reader, "class")?,
        globals: section(reader, "global")?,
        selectors: section(reader, "selector")?,
        hooks: section(reader, "hook")?,
        calls: section(reader, "call")?,
        kernels: section(reader, "kernel")?,
        functions: section::<Function, Table<_, _>>(reader, "function")?,
    };
    reader.end(module)
}

/// Reads the text of an `@Op` annotation, in which `%name` is the parameter of that name.
pub fn parse_builtin(text: &str, params: &[&str]) -> Parsed<Builtin> {
    let mut reader = Reader::new(text);
    reader.params = params;
    let builtin = Builtin::read(&mut reader)?;
    reader.end(builtin)
}

/// Reads the text of a `@Value` annotation.
pub fn parse_type(text: &str) -> Parsed<Type> {
    let mut reader = Reader::new(text);
    let ty = Type::read(&mut reader)?;
    reader.end(ty)
}

/// A type as IR text has it, for messages.
pub fn type_name(module: &Module, ty: Type) -> String {
    let mut writer = Writer::new(module, Locations::Hidden);
    ty.write(&mut writer);
    writer.finish()
}

/// An op's dialect and word, such as `gpu.load`, for messages.
pub fn op_name(op: &super::Op) -> String {
    let module = Module::default();
    let mut writer = Writer::new(&module, Locations::Hidden);
    op.write(&mut writer);
    writer.finish().split_whitespace().next().unwrap_or_default().into()
}

fn check_version(version: u32) -> Result<(), String> {
    if version == VERSION {
        return Ok(());
    }
    Err(format!("this IR has version {version}, and this release of Milliner reads version {VERSION}"))
}
