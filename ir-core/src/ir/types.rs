//! The types of values.

use super::{ClassId, LayoutId};

keywords! {
    /// A number or a truth value: Java's primitives, and the two half-precision formats.
    Scalar {
        Bool "boolean",
        Byte "byte",
        Short "short",
        Char "char",
        Int "int",
        Long "long",
        Float "float",
        Double "double",
        F16 "f16",
        BF16 "bf16",
    }
}

impl Scalar {
    /// Bytes in memory, which is also the alignment.
    pub fn size(self) -> u32 {
        match self {
            Self::Bool | Self::Byte => 1,
            Self::Short | Self::Char | Self::F16 | Self::BF16 => 2,
            Self::Int | Self::Float => 4,
            Self::Long | Self::Double => 8,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Char | Self::Int | Self::Long)
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double | Self::F16 | Self::BF16)
    }

    /// The least and greatest value of an integer or boolean.
    pub fn bounds(self) -> Option<(i64, i64)> {
        match self {
            Self::Bool => Some((0, 1)),
            Self::Char => Some((0, u16::MAX.into())),
            Self::Byte | Self::Short | Self::Int | Self::Long => {
                let spare = 64 - 8 * self.size();
                Some((i64::MIN >> spare, i64::MAX >> spare))
            }
            Self::Float | Self::Double | Self::F16 | Self::BF16 => None,
        }
    }
}

keywords! {
    /// Where device memory lives: in a buffer, with a group, or with one work-item.
    Space {
        Global "global",
        Local "local",
        Private "private",
    }
}

variants! {
    /// What a device reference points at, and what a layout's member holds.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    Pointee {
        Scalar "" { scalar: Scalar },
        Struct "struct" { layout: LayoutId },
    }
}

id! {
    /// A tuple type in [`Module::tuples`](super::Module::tuples).
    TupleId "*"
}

variants! {
    #[derive(Copy, Default, Eq, Hash, PartialOrd, Ord)]
    Type {
        /// No value: the result of a `void` method, and the device type of a kernel context.
        #[default]
        Void "void",
        Scalar "" { scalar: Scalar },
        /// A Java reference, or `null`. Arrays are classes too.
        Object "object" { class: ClassId },
        Vector "vector" { element: Scalar, "x" lanes: u8 },
        /// A reference into device memory: to one element, or to the first of many.
        Ptr "ptr" { space: Space, pointee: Pointee },
        Tuple "tuple" { tuple: TupleId },
        /// A tile, or a warp's fragment of a matrix.
        Tile "tile",
        /// An `int` for each axis of a tile.
        Axes "axes",
    }
}

impl Type {
    pub const BOOL: Type = Type::of(Scalar::Bool);
    pub const INT: Type = Type::of(Scalar::Int);
    pub const LONG: Type = Type::of(Scalar::Long);
    pub const FLOAT: Type = Type::of(Scalar::Float);
    pub const DOUBLE: Type = Type::of(Scalar::Double);

    pub const fn of(scalar: Scalar) -> Type {
        Type::Scalar { scalar }
    }

    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar { scalar } => Some(scalar),
            _ => None,
        }
    }

    /// The scalar and the number of lanes, for a scalar (one lane) or a vector.
    pub fn lanes(self) -> Option<(Scalar, u8)> {
        match self {
            Type::Scalar { scalar } => Some((scalar, 1)),
            Type::Vector { element, lanes } => Some((element, lanes)),
            _ => None,
        }
    }

    /// The size of a scalar or vector; 0 for any other type.
    pub fn bytes(self) -> u32 {
        self.lanes().map_or(0, |(element, lanes)| element.size() * u32::from(lanes))
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::of(scalar)
    }
}

impl From<Scalar> for Pointee {
    fn from(scalar: Scalar) -> Pointee {
        Pointee::Scalar { scalar }
    }
}
