//! The C names of types, and the definitions of structs.

use super::Target;
use super::expression::concat;
use super::names::Namer;
use super::prelude::Definition;
use crate::ir::{Extent, Layout, LayoutId, Module, Pointee, Scalar, Table, TupleId, Type};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use ecow::{EcoString, eco_format};

/// Oclgrind holds subscripts to an array's declared length, so OpenCL for a launch declares a length that a 32-bit device
/// still accepts. Compilers let a last member run past its length, as they do with `[1]`.
const DECLARED_BYTES: u64 = 1 << 30;

pub(super) struct Types {
    target: Target,
    structs: Table<LayoutId, Struct>,
    tuples: Table<TupleId, EcoString>,
    pub definitions: Vec<Definition>,
}

struct Struct {
    name: EcoString,
    members: Vec<EcoString>,
}

/// How C holds a vector: as one, or as one of its own vectors, of `parts`. Lanes narrower than an `int` are packed into
/// unsigned words, since only then does a vector of them load as one instruction.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub parts: u8,
    pub lanes_per_part: u8,
}

impl Packing {
    /// `None` for a vector that C cannot hold.
    pub(super) fn of(element: Scalar, lanes: u8) -> Option<Self> {
        let bytes = element.size() * u32::from(lanes);
        match element.size() {
            _ if lanes < 2 => None,
            4.. => (lanes <= 4).then_some(Self { parts: lanes, lanes_per_part: 1 }),
            _ => (bytes.is_power_of_two() && bytes <= 16).then(|| {
                let parts = bytes.div_ceil(4) as u8;
                Self { parts, lanes_per_part: lanes / parts }
            }),
        }
    }
}

impl Types {
    /// `vector_bytes` is the widest aligned access.
    pub(super) fn new(module: &Module, target: Target, vector_bytes: u64, namer: &mut Namer) -> Self {
        let named = |layout: &Layout| Struct { name: namer.global(&layout.name), members: Vec::new() };
        let structs = module.layouts.values().map(named).collect();
        let tuples = module.tuples.ids().map(|_| namer.global("Tuple")).collect();
        let mut types = Self { target, structs, tuples, definitions: Vec::new() };
        for id in module.layouts.ids() {
            types.define_struct(module, id, vector_bytes, namer);
        }
        for (id, tuple) in module.tuples.iter() {
            let field = |(index, &ty)| declaration(&types.name(ty, false), &tuple_field(index)).into();
            let fields: Vec<_> = (0..).zip(&tuple.elements).map(field).collect();
            types.define("struct", types.tuples[id].clone(), &fields);
        }
        namer.begin(core::iter::empty());
        types
    }

    /// `is_const` says that nothing is written through a pointer.
    pub(super) fn name(&self, ty: Type, is_const: bool) -> EcoString {
        match ty {
            Type::Scalar { scalar } => self.target.spelling().scalar(scalar).into(),
            Type::Vector { element, lanes } => self.vector(element, lanes),
            Type::Ptr { space, pointee } => {
                let space = self.target.spelling().space(space);
                concat(&[space, if is_const { "const " } else { "" }, self.pointee(pointee), " *"])
            }
            Type::Tuple { tuple } => self.tuples[tuple].clone(),
            _ => "void".into(),
        }
    }

    pub(super) fn pointee(&self, pointee: Pointee) -> &str {
        match pointee {
            Pointee::Scalar { scalar } => self.target.spelling().stored(scalar),
            Pointee::Struct { layout } => &self.structs[layout].name,
        }
    }

    /// `None` for a member that lies after a bound array, where a C struct cannot reach.
    pub(super) fn member(&self, layout: LayoutId, member: u32) -> Option<&str> {
        self.structs[layout].members.get(member as usize).map(EcoString::as_str)
    }

    pub(super) fn is_tuple(&self, name: &str) -> bool {
        self.tuples.values().any(|tuple| tuple == name)
    }

    fn vector(&self, element: Scalar, lanes: u8) -> EcoString {
        let spelling = self.target.spelling();
        match Packing::of(element, lanes) {
            Some(Packing { parts: 1, .. }) if element.size() * u32::from(lanes) == 2 => {
                spelling.unsigned(Scalar::Short).into()
            }
            Some(Packing { parts: 1, .. }) => spelling.unsigned(Scalar::Int).into(),
            Some(Packing { parts, lanes_per_part: 2.. }) => eco_format!("uint{parts}"),
            _ => eco_format!("{}{lanes}", spelling.scalar(element).replace(' ', "")),
        }
    }

    fn define_struct(&mut self, module: &Module, id: LayoutId, vector_bytes: u64, namer: &mut Namer) {
        let layout = &module.layouts[id];
        namer.begin(layout.members.iter().map(|member| member.name.as_str()));
        let reach = layout.first_bound().map_or(layout.members.len(), |first| first as usize + 1);
        let mut fields = Vec::new();
        let (mut end, mut align) = (0u64, 1);
        for member in &layout.members[..reach] {
            let offset = member.offset.saturating_add(layout.lead.into());
            let member_align = u64::from(member.ty.align(&module.layouts).max(1));
            if !layout.is_union && end.checked_next_multiple_of(member_align).is_some_and(|natural| natural < offset) {
                fields.push(format!("char {}[{}]", namer.invent("pad"), offset - end));
            }
            let (count, brackets) = match member.extent {
                Extent::One | Extent::Size => (1, String::new()),
                Extent::Fixed { length } => (length, format!("[{length}]")),
                Extent::Bound { .. } => (0, self.bound_extent(module, member.ty, offset, vector_bytes)),
            };
            let name = namer.local(&member.name);
            fields.push(format!("{} {name}{brackets}", self.pointee(member.ty)));
            self.structs[id].members.push(name);
            end = end.max(offset.saturating_add(count.saturating_mul(member.ty.size(&module.layouts))));
            align = align.max(member_align);
        }
        let is_short = end.checked_next_multiple_of(align).is_some_and(|natural| natural < layout.size);
        if fields.is_empty() || is_short && layout.first_bound().is_none() {
            let bytes = if layout.is_union { layout.size } else { layout.size - end };
            fields.push(format!("char {}[{}]", namer.invent("pad"), bytes.max(1)));
        }
        self.define(if layout.is_union { "union" } else { "struct" }, self.structs[id].name.clone(), &fields);
    }

    /// Neither NVRTC nor OpenCL has flexible array members, so a bound array is declared with some length.
    fn bound_extent(&self, module: &Module, element: Pointee, offset: u64, vector_bytes: u64) -> String {
        if self.target == Target::Cuda {
            return "[1]".into();
        }
        let is_for_launch = module.kernels.values().any(|kernel| kernel.facts.is_some());
        let length = if is_for_launch { (DECLARED_BYTES / element.size(&module.layouts).max(1)).max(1) } else { 1 };
        // NVIDIA's OpenCL splits a vector access that is wider than its buffer's type is aligned.
        if vector_bytes > element.align(&module.layouts).into() && offset.is_multiple_of(vector_bytes) {
            return format!("[{length}] __attribute__((aligned({vector_bytes})))");
        }
        format!("[{length}]")
    }

    fn define(&mut self, keyword: &str, name: EcoString, fields: &[String]) {
        let text = format!("typedef {keyword} {{\n    {};\n}} {name};", fields.join(";\n    "));
        self.definitions.push(Definition { name, text });
    }
}

pub(super) fn tuple_field(index: u32) -> String {
    format!("e{index}")
}

pub(super) fn declaration(ty: &str, name: &str) -> EcoString {
    concat(&[ty, if ty.ends_with('*') { "" } else { " " }, name])
}
