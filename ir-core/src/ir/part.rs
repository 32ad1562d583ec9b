//! What ops are made of. One declaration of an op gives its text form and the walk over its operands and regions.

use super::text::{Parsed, Reader, Writer};
use super::{
    BlockId, CallId, ClassId, FuncId, GlobalId, KernelId, Label, LayoutId, Region, SelectorId, TupleId, Value, Var,
};

/// A field of an op, or of a record in a module.
pub(crate) trait Part: Sized {
    fn write(&self, writer: &mut Writer);

    fn read(reader: &mut Reader) -> Parsed<Self>;

    /// Writes the part as the operand `name` of an op. Only flags make use of the name.
    fn write_operand(&self, writer: &mut Writer, _name: &str) {
        self.write(writer);
    }

    fn read_operand(reader: &mut Reader, _name: &str) -> Parsed<Self> {
        Self::read(reader)
    }

    /// Reads the part as the field `name` of a record. A flag that is left out is false.
    fn read_field(reader: &mut Reader, name: &str) -> Parsed<Self> {
        reader.expect(name)?;
        Self::read(reader)
    }

    /// Whether `word` is one of this part's keywords.
    fn is_keyword(_word: &str) -> bool {
        false
    }

    /// Lets a walk pass over most ops without visiting their operands.
    #[inline]
    fn has_regions(&self) -> bool {
        false
    }

    fn visit<'a>(&'a self, _visitor: &mut dyn FnMut(Item<'a>)) {}

    fn visit_mut<'a>(&'a mut self, _visitor: &mut dyn FnMut(ItemMut<'a>)) {}
}

macro_rules! items {
    ($($id:ident),*) => {
        /// Something that an op mentions or holds. `Value` is a use, and `Def` a value that the op binds for its regions.
        #[derive(Clone, Copy)]
        pub enum Item<'a> {
            $($id($id),)*
            Def(Value),
            Region(&'a Region),
        }

        /// An [`Item`] that can be changed in place.
        pub enum ItemMut<'a> {
            $($id(&'a mut $id),)*
            Def(&'a mut Value),
            Region(&'a mut Region),
        }
    };
}

items!(Value, Var, Label, BlockId, FuncId, ClassId, GlobalId, SelectorId, LayoutId, KernelId, TupleId, CallId);

/// Declares an enum of plain words.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|keyword| keyword.word() == word)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
                formatter.write_str(self.word())
            }
        }

        impl $crate::ir::part::Part for $name {
            fn write(&self, writer: &mut $crate::ir::text::Writer) {
                writer.token(self.word());
            }

            fn read(reader: &mut $crate::ir::text::Reader) -> $crate::ir::text::Parsed<Self> {
                reader.one_of(&[$($word),*]).map(|index| Self::ALL[index])
            }

            fn is_keyword(word: &str) -> bool {
                Self::from_word(word).is_some()
            }
        }
    };
}

/// Declares an enum whose text is a variant's word followed by its fields, each after its optional literal.
/// A variant with the empty word goes by its first field, a keyword: `Binary` is written `add`, `sub` and so on.
macro_rules! variants {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident $word:literal $({
            $($(#[$field_meta:meta])* $($before:literal)? $field:ident: $ty:ty),* $(,)?
        })?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_meta])* $variant $({ $($(#[$field_meta])* $field: $ty),* })?,)*
        }

        impl $crate::ir::part::Part for $name {
            fn write(&self, writer: &mut $crate::ir::text::Writer) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        writer.token($word);
                        $($(
                            $(writer.token($before);)?
                            $field.write_operand(writer, stringify!($field));
                        )*)?
                    })*
                }
            }

            fn read(reader: &mut $crate::ir::text::Reader) -> $crate::ir::text::Parsed<Self> {
                let word = reader.peek_word();
                $(if word == $word && !word.is_empty()
                    $($(|| $word.is_empty() && <$ty as $crate::ir::part::Part>::is_keyword(word))*)?
                {
                    // A function of its own keeps this frame small, since regions recurse through it.
                    fn read_variant(reader: &mut $crate::ir::text::Reader) -> $crate::ir::text::Parsed<$name> {
                        reader.expect($word)?;
                        Ok($name::$variant $({ $($field: {
                            $(reader.expect($before)?;)?
                            $crate::ir::part::Part::read_operand(reader, stringify!($field))?
                        }),* })?)
                    }
                    return read_variant(reader);
                })*
                Err(reader.expected(concat!("a ", stringify!($name))))
            }

            #[inline]
            fn has_regions(&self) -> bool {
                match self {
                    $(Self::$variant $({ $($field),* })? => false $($(|| $field.has_regions())*)?,)*
                }
            }

            fn visit<'a>(&'a self, _visitor: &mut dyn FnMut($crate::ir::Item<'a>)) {
                match self {
                    $(Self::$variant $({ $($field),* })? => { $($($field.visit(_visitor);)*)? })*
                }
            }

            fn visit_mut<'a>(&'a mut self, _visitor: &mut dyn FnMut($crate::ir::ItemMut<'a>)) {
                match self {
                    $(Self::$variant $({ $($field),* })? => { $($($field.visit_mut(_visitor);)*)? })*
                }
            }
        }
    };
}

/// Declares a struct whose text is `{ field value field value }`.
macro_rules! record {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $ty:ty),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $ty),*
        }

        impl $crate::ir::part::Part for $name {
            fn write(&self, writer: &mut $crate::ir::text::Writer) {
                writer.token("{");
                $(writer.token(stringify!($field)); self.$field.write(writer);)*
                writer.token("}");
            }

            fn read(reader: &mut $crate::ir::text::Reader) -> $crate::ir::text::Parsed<Self> {
                reader.expect("{")?;
                let record = Self { $($field: $crate::ir::part::Part::read_field(reader, stringify!($field))?),* };
                reader.expect("}")?;
                Ok(record)
            }

            #[inline]
            fn has_regions(&self) -> bool {
                false $(|| self.$field.has_regions())*
            }

            fn visit<'a>(&'a self, visitor: &mut dyn FnMut($crate::ir::Item<'a>)) {
                $(self.$field.visit(visitor);)*
            }

            fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut($crate::ir::ItemMut<'a>)) {
                $(self.$field.visit_mut(visitor);)*
            }
        }
    };
}
