//! Gives each member its offset, as a C compiler would.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::description::{Description, Entry, Shape};
use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::front::symbols::ClassId;
use crate::front::typed::scalar;
use crate::front::types::Type;
use crate::ir::{Extent, Layout, LayoutId, Member, Pointee, Scalar};
use crate::limits::{MAX_DEPENDENCY_DEPTH, MAX_LAYOUT_BYTES};

impl Program {
    /// Defines the layouts of a schema's interface and of the structs that it holds.
    pub(super) fn place(&mut self, description: &Description) -> Result<LayoutId, Diagnostic> {
        Placer { program: self, description, placed: HashMap::new() }.layout(&description.shapes[&description.root])
    }

    /// Whether `class` is F16 or BF16, or a reference to one.
    pub(super) fn half_scalar(&mut self, class: ClassId) -> Option<Scalar> {
        let halves = [("hat.types.F16", Scalar::F16), ("hat.types.BF16", Scalar::BF16)];
        halves.into_iter().find(|(name, _)| self.inherits(class, name)).map(|(_, scalar)| scalar)
    }

    /// The scalar that a value of type `ty` is in memory.
    pub(super) fn stored_scalar(&mut self, ty: &Type) -> Option<Scalar> {
        ty.primitive().map(scalar).or_else(|| self.half_scalar(ty.class()?))
    }
}

struct Placer<'a> {
    program: &'a mut Program,
    description: &'a Description,
    /// `None` while an interface's members are being placed.
    placed: HashMap<ClassId, Option<LayoutId>>,
}

impl Placer<'_> {
    fn layout(&mut self, shape: &Shape) -> Result<LayoutId, Diagnostic> {
        let name = self.program[shape.class].name.to_string();
        let error = |problem: &str| Err(Diagnostic::error(shape.span, format!("`{name}` {problem}")));
        match self.placed.get(&shape.class) {
            Some(Some(layout)) => return Ok(*layout),
            Some(None) => return error("contains itself"),
            None if !self.program[shape.class].is_interface() => return error("must be an interface to have a schema"),
            None if shape.entries.is_empty() => return error("has no members"),
            None if self.program.dependency_depth > MAX_DEPENDENCY_DEPTH => return error("is nested too deeply"),
            None => self.placed.insert(shape.class, None),
        };
        self.program.dependency_depth += 1;
        let types: Result<Vec<_>, _> = shape.entries.iter().map(|entry| self.pointee(entry)).collect();
        self.program.dependency_depth -= 1;

        let is_union = self.program.inherits(shape.class, "optkl.ifacemapper.MappableIface.Union");
        let layouts = &self.program.schemas.layouts;
        let (mut members, mut size, mut align) = (Vec::new(), 0u64, 1);
        for (Entry { name, extent, pad, .. }, ty) in shape.entries.iter().zip(types?) {
            let length = match extent {
                Extent::Bound { .. } | Extent::Size if is_union => {
                    return error("is a union, so its size must be fixed");
                }
                Extent::Bound { .. } => 0,
                Extent::Fixed { length } => *length,
                Extent::One | Extent::Size => 1,
            };
            let offset = if is_union { 0 } else { (size + pad).next_multiple_of(ty.align(layouts).into()) };
            size = size.max(offset.saturating_add(length.saturating_mul(ty.size(layouts))));
            if size > MAX_LAYOUT_BYTES {
                return error(&format!("is larger than the limit of {} GiB", MAX_LAYOUT_BYTES >> 30));
            }
            align = align.max(ty.align(layouts));
            let pad = if is_union { 0 } else { *pad };
            members.push(Member { name: name.name.to_string(), ty, extent: extent.clone(), offset, pad });
        }
        let size = (size + shape.pad).next_multiple_of(align.into());
        let layout =
            self.program.define_layout(shape.class, Layout { name, is_union, members, size, align, lead: 0 })?;
        self.placed.insert(shape.class, Some(layout));
        Ok(layout)
    }

    fn pointee(&mut self, Entry { name, ty, extent, .. }: &Entry) -> Result<Pointee, Diagnostic> {
        let error = |problem: &str| Diagnostic::error(name.span, format!("`{}` {problem}", name.name));
        let scalar = self.program.stored_scalar(ty);
        if *extent == Extent::Size && !matches!(scalar, Some(Scalar::Int | Scalar::Long)) {
            return Err(error("is a size, so it must be an `int` or a `long`"));
        }
        if let Some(scalar) = scalar {
            return Ok(scalar.into());
        }
        let shown = self.program.show(ty);
        let Some(class) = ty.class().filter(|&class| self.program[class].is_interface()) else {
            return Err(error(&format!("is a `{shown}`, but a member must be a primitive, a half or an interface")));
        };
        let layout = match self.description.shapes.get(&class) {
            Some(shape) => self.layout(shape)?,
            None => {
                self.program.read_schemas(class)?;
                let own = self.program.schemas.by_class.get(&class).copied();
                own.ok_or_else(|| error(&format!("is a `{shown}`, whose members this schema does not describe")))?
            }
        };
        if self.program.schemas.layouts[layout].size_members().next().is_some() {
            return Err(error("has a size of its own, which only a whole buffer can have"));
        }
        Ok(Pointee::Struct { layout })
    }
}
