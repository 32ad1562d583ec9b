//! What a Java value becomes in device code.

use super::snapshots::Snapshot;
use crate::ir::{Pointee, Scalar, Space, Type, Value};
use alloc::string::String;
use alloc::vec::Vec;
use smallvec::SmallVec;

pub(super) type Parts = SmallVec<[Value; 2]>;

/// What is known of a value at compile time. It settles which device values, its *parts*, carry the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// No value has arrived yet.
    #[default]
    Unset,
    /// A context, a class literal, `System.out`, or the result of a `void` method.
    Erased,
    Null,
    /// A scalar, a vector or a tile.
    Plain(Type),
    /// A buffer, a struct, or an F16 or BF16 in memory.
    Reference {
        space: Space,
        pointee: Pointee,
        nullable: bool,
    },
    /// An array view, or an array that the kernel made.
    Array {
        space: Space,
        element: Pointee,
        shape: Shape,
    },
    /// A string on its way to being printed.
    Text(Vec<Piece>),
    /// An array of objects that an initialiser fills and nothing changes, such as the arguments of `printf`.
    List(Vec<Form>),
    /// One of several forms: an `int` that says which, and then the parts of each.
    Either(Vec<Form>),
}

/// How an array's index finds an element. The parts are a pointer, and then `int`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// With the length.
    Flat,
    /// A 2D view, with the flat length and the width.
    Grid,
    /// `grid[x]`, with those and `x`.
    Column,
    /// `new float[rows][columns]`, row after row, with those two numbers.
    Matrix,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    Literal(String),
    Value(Scalar),
}

/// A translated Java value.
#[derive(Clone, Default)]
pub(super) struct Operand {
    pub form: Form,
    pub parts: Parts,
    /// Whether this is an element of local or private memory, which a variable copies.
    pub is_element: bool,
    /// The depth of the region whose private memory this may point to; 0 if that outlives the function.
    pub scope: usize,
    pub snapshot: Option<Snapshot>,
}

impl Operand {
    pub(super) fn new(form: Form, parts: &[Value]) -> Self {
        Self { form, parts: parts.into(), ..Self::default() }
    }

    pub(super) fn erased() -> Self {
        Self::new(Form::Erased, &[])
    }

    /// Something reached through this operand, which lives as long as it does.
    pub(super) fn inner(&self, form: Form, parts: &[Value]) -> Self {
        Self { scope: self.scope, ..Self::new(form, parts) }
    }

    /// The members of a list, or the cases of a choice, whose parts start at `first`.
    pub(super) fn split(&self, forms: &[Form], first: usize) -> Vec<Operand> {
        let mut rest = &self.parts[first..];
        let split = forms.iter().map(|form| {
            let (parts, after) = rest.split_at(form.parts().len());
            rest = after;
            Operand { form: form.clone(), parts: parts.into(), ..*self }
        });
        split.collect()
    }
}

impl Form {
    pub(super) fn reference(space: Space, pointee: Pointee) -> Self {
        Self::Reference { space, pointee, nullable: false }
    }

    /// The type of each part, and what it adds to a variable's name.
    pub(super) fn parts(&self) -> Vec<(Type, &'static str)> {
        match *self {
            Self::Unset | Self::Erased | Self::Null => Vec::new(),
            Self::Plain(ty) => [(ty, "")].into(),
            Self::Reference { space, pointee, .. } => [(Type::Ptr { space, pointee }, "")].into(),
            Self::Array { space, element, shape } => {
                let numbers = match shape {
                    Shape::Flat => &["_length"][..],
                    Shape::Grid => &["_length", "_width"],
                    Shape::Column => &["_length", "_width", "_x"],
                    Shape::Matrix => &["_length", "_columns"],
                };
                let pointer = (Type::Ptr { space, pointee: element }, "");
                [pointer].into_iter().chain(numbers.iter().map(|&suffix| (Type::INT, suffix))).collect()
            }
            Self::Text(ref pieces) => {
                let part = |piece: &Piece| if let Piece::Value(ty) = *piece { Some((ty.into(), "")) } else { None };
                pieces.iter().filter_map(part).collect()
            }
            Self::List(ref forms) => forms.iter().flat_map(Self::parts).collect(),
            Self::Either(ref cases) => {
                [(Type::INT, "_kind")].into_iter().chain(cases.iter().flat_map(Self::parts)).collect()
            }
        }
    }

    /// The space and the format, if this is a reference to an F16 or BF16 that cannot be null.
    pub(super) fn half_reference(&self) -> Option<(Space, Scalar)> {
        match *self {
            Self::Reference { space, pointee: Pointee::Scalar { scalar }, nullable: false } => Some((space, scalar)),
            _ => None,
        }
    }

    pub(super) fn cases(&self) -> &[Form] {
        match self {
            Self::Unset => &[],
            Self::Either(cases) => cases,
            single => core::slice::from_ref(single),
        }
    }

    /// The least form that can hold a value of either form.
    pub(super) fn join(&self, other: &Form) -> Form {
        let mut cases = self.cases().to_vec();
        for new in other.cases() {
            match cases.iter().enumerate().find_map(|(index, case)| Some((index, case.join_simply(new)?))) {
                Some((index, joined)) => cases[index] = joined,
                None => cases.push(new.clone()),
            }
        }
        if cases.len() > 1 { Self::Either(cases) } else { cases.pop().unwrap_or_default() }
    }

    /// The join of two single forms, if it is a single form.
    pub(super) fn join_simply(&self, other: &Form) -> Option<Form> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Null, Self::Erased) | (Self::Erased, Self::Null) => Some(Self::Erased),
            (Self::Null, &Self::Reference { space, pointee, .. })
            | (&Self::Reference { space, pointee, .. }, Self::Null) => {
                Some(Self::Reference { space, pointee, nullable: true })
            }
            (&Self::Reference { space, pointee, .. }, Self::Reference { .. }) if self.parts() == other.parts() => {
                Some(Self::Reference { space, pointee, nullable: true })
            }
            _ => None,
        }
    }
}
