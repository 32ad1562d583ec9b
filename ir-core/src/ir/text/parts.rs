//! The text of numbers, strings, lists and locations.

use super::writer::quoted;
use super::{Parsed, Reader, Writer};
use crate::ir::part::Part;
use crate::ir::{Item, ItemMut, Loc};
use crate::span::{FileId, Span};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Part for $ty {
            fn write(&self, writer: &mut Writer) {
                writer.token(&self.to_string());
            }

            fn read(reader: &mut Reader) -> Parsed<Self> {
                reader.literal(concat!("a number that fits ", stringify!($ty)), |text| text.parse().ok())
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, i32, i64);

/// In an op, a flag is its name if it is set, and nothing otherwise.
impl Part for bool {
    fn write(&self, writer: &mut Writer) {
        writer.token(if *self { "true" } else { "false" });
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        reader.one_of(&["false", "true"]).map(|index| index == 1)
    }

    fn write_operand(&self, writer: &mut Writer, name: &str) {
        if *self {
            writer.token(name);
        }
    }

    fn read_operand(reader: &mut Reader, name: &str) -> Parsed<Self> {
        Ok(reader.eat(name))
    }

    fn read_field(reader: &mut Reader, name: &str) -> Parsed<Self> {
        Ok(reader.eat(name) && Self::read(reader)?)
    }
}

impl Part for String {
    fn write(&self, writer: &mut Writer) {
        writer.token(&quoted(self));
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        reader.string()
    }
}

macro_rules! visit_elements {
    () => {
        #[inline]
        fn has_regions(&self) -> bool {
            self.iter().any(Part::has_regions)
        }

        fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
            self.iter().for_each(|part| part.visit(visitor));
        }

        fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
            self.iter_mut().for_each(|part| part.visit_mut(visitor));
        }
    };
}

impl<T: Part> Part for Option<T> {
    fn write(&self, writer: &mut Writer) {
        match self {
            Some(part) => part.write(writer),
            None => writer.token("none"),
        }
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        if reader.eat("none") { Ok(None) } else { T::read(reader).map(Some) }
    }

    visit_elements!();
}

impl<T: Part> Part for Vec<T> {
    fn write(&self, writer: &mut Writer) {
        write_list(self, writer);
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        reader.expect("(")?;
        let mut parts = Vec::new();
        while !reader.eat(")") {
            parts.push(if parts.is_empty() { T::read(reader)? } else { reader.after(",")? });
        }
        Ok(parts)
    }

    visit_elements!();
}

impl<T: Part, const N: usize> Part for [T; N] {
    fn write(&self, writer: &mut Writer) {
        write_list(self, writer);
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        Vec::read(reader)?.try_into().map_err(|_| reader.error(format!("the list before this needs {N} entries")))
    }

    visit_elements!();
}

fn write_list<T: Part>(parts: &[T], writer: &mut Writer) {
    writer.token("(");
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            writer.token(",");
        }
        part.write(writer);
    }
    writer.token(")");
}

impl<T: Part> Part for Box<T> {
    fn write(&self, writer: &mut Writer) {
        T::write(self, writer);
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        T::read(reader).map(Box::new)
    }

    #[inline]
    fn has_regions(&self) -> bool {
        T::has_regions(self)
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
        T::visit(self, visitor);
    }

    fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
        T::visit_mut(self, visitor);
    }
}

impl Part for FileId {
    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        u32::read(reader).map(FileId)
    }
}

/// `file:line:start:end`.
impl Part for Span {
    fn write(&self, writer: &mut Writer) {
        writer.token(&format!("{}:{}:{}:{}", self.file.0, self.line, self.start, self.end));
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        let file = FileId::read(reader)?;
        Ok(Span { file, line: reader.after(":")?, start: reader.after(":")?, end: reader.after(":")? })
    }
}

impl Part for Loc {
    fn write(&self, writer: &mut Writer) {
        self.span.write(writer);
        if let Some(call) = self.call {
            call.write(writer);
        }
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        let span = Span::read(reader)?;
        Ok(Loc { span, call: reader.at("<").then(|| Part::read(reader)).transpose()? })
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
        self.call.visit(visitor);
    }

    fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
        self.call.visit_mut(visitor);
    }
}
