//! Buffers seen as matrices: their elements, their extents, and which of them may be one and the same.

use crate::ir::{
    Argument, BinaryOp, Builder, Extent, Function, GpuOp, LaunchFacts, Layout, LayoutId, Pointee, Scalar, Table, Type,
    Value,
};
use alloc::vec::Vec;

pub(super) struct Tensors<'m> {
    layouts: &'m Table<LayoutId, Layout>,
    /// Each parameter of the kernel, with what the launch says of it.
    arguments: Vec<(Value, &'m Argument)>,
}

/// A buffer whose first bound array holds floats or halves.
pub(super) struct Tensor<'m> {
    buffer: Value,
    layout: &'m Layout,
    array: u32,
    sizes: Option<&'m [u64]>,
    pub element: Scalar,
    /// The kernel argument that it is.
    pub argument: Option<u32>,
}

impl<'m> Tensors<'m> {
    pub(super) fn new(layouts: &'m Table<LayoutId, Layout>, kernel: &Function, facts: Option<&'m LaunchFacts>) -> Self {
        let arguments = facts.iter().flat_map(|facts| &facts.arguments);
        Self { layouts, arguments: kernel.params.iter().copied().zip(arguments).collect() }
    }

    pub(super) fn get(&self, function: &Function, buffer: Value) -> Option<Tensor<'m>> {
        let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = function.type_of(buffer) else { return None };
        let layout = &self.layouts[layout];
        let array = layout.first_bound()?;
        let element = match layout.members[array as usize].ty {
            Pointee::Scalar { scalar: scalar @ (Scalar::Float | Scalar::F16 | Scalar::BF16) } => scalar,
            // `Tensor2DF16` holds the raw bits.
            Pointee::Scalar { scalar: Scalar::Short } => Scalar::F16,
            _ => return None,
        };
        let argument = self.position(buffer);
        let sizes = argument.and_then(|argument| match self.arguments[argument as usize].1 {
            Argument::Buffer { sizes, .. } => sizes.as_deref(),
            _ => None,
        });
        Some(Tensor { buffer, layout, array, sizes, element, argument })
    }

    /// Whether the launch passes `null` for `buffer`.
    pub(super) fn is_null(&self, buffer: Value) -> bool {
        self.arguments.contains(&(buffer, &Argument::Null))
    }

    pub(super) fn may_alias(&self, one: Value, other: Value) -> bool {
        let root = |buffer| {
            let position = self.position(buffer)?;
            match *self.arguments[position as usize].1 {
                Argument::Buffer { same_as, .. } => Some(same_as.unwrap_or(position)),
                _ => None,
            }
        };
        root(one).zip(root(other)).is_none_or(|(one, other)| one == other)
    }

    fn position(&self, buffer: Value) -> Option<u32> {
        self.arguments.iter().position(|&(param, _)| param == buffer).map(|position| position as u32)
    }
}

impl Tensor<'_> {
    /// A pointer to the first element.
    pub(super) fn elements(&self, builder: &mut Builder) -> Value {
        let Type::Ptr { space, .. } = builder.type_of(self.buffer) else { return self.buffer };
        let stored = self.layout.members[self.array as usize].ty;
        let first = GpuOp::Member { base: self.buffer, member: self.array };
        let base = builder.value(first, Type::Ptr { space, pointee: stored });
        if stored == self.element.into() {
            return base;
        }
        let bytes = builder.constant(0i64);
        builder.value(GpuOp::At { base, bytes }, Type::Ptr { space, pointee: self.element.into() })
    }

    /// The bytes from the pointer that the kernel is given to the first element.
    pub(super) fn offset(&self) -> u64 {
        u64::from(self.layout.lead) + self.layout.members[self.array as usize].offset
    }

    /// Whether the first element is known to lie at a multiple of 16 bytes.
    pub(super) fn is_aligned(&self) -> bool {
        self.argument.is_some() && self.offset().is_multiple_of(16)
    }

    pub(super) fn known_length(&self) -> Option<u64> {
        self.sizes.map(|sizes| self.layout.length(self.array, sizes))
    }

    /// Rows and columns, as `long`s. A buffer with one size is one column.
    pub(super) fn extents(&self, builder: &mut Builder) -> [Value; 2] {
        let (members, stride) = match &self.layout.members[self.array as usize].extent {
            Extent::Bound { sizes, stride } => (sizes.as_slice(), *stride),
            _ => ([].as_slice(), 1),
        };
        let (rows, columns) = members.split_at(members.len().min(1));
        [self.product(builder, rows, 1), self.product(builder, columns, stride)]
    }

    pub(super) fn length(&self, builder: &mut Builder) -> Value {
        if let Some(length) = self.known_length() {
            return builder.constant(length as i64);
        }
        let [rows, columns] = self.extents(builder);
        builder.binary(BinaryOp::Mul, rows, columns)
    }

    fn product(&self, builder: &mut Builder, members: &[u32], factor: u64) -> Value {
        if let Some(sizes) = self.sizes {
            let sizes = members.iter().map(|&member| self.layout.size_value(member, sizes));
            return builder.constant(sizes.fold(factor, u64::saturating_mul) as i64);
        }
        let factor = builder.constant(factor as i64);
        members.iter().fold(factor, |product, &member| {
            let Pointee::Scalar { scalar } = self.layout.members[member as usize].ty else { return product };
            let size = builder.value(GpuOp::Size { buffer: self.buffer, member }, scalar);
            let size = builder.convert(size, Scalar::Long);
            builder.binary(BinaryOp::Mul, size, product)
        })
    }
}
