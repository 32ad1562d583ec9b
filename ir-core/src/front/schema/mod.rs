//! HAT's schemas, read at compile time: the layout of each mapped interface, and what its methods mean.

mod accessors;
mod description;
mod placement;
mod text;

use alloc::format;
use alloc::rc::Rc;

use hashbrown::HashMap;

use super::Program;
use super::failure::{Checked, Failure};
use super::symbols::{ClassId, Scope};
use crate::diagnostic::Diagnostic;
use crate::ir::{Layout, LayoutId, Table};
use crate::span::Span;
use crate::syntax::ast::{self, ExprKind, Member};

const SCHEMA_CLASSES: [&str; 2] = ["optkl.ifacemapper.Schema", "hat.device.DeviceSchema"];

#[derive(Default)]
pub(super) struct Schemas {
    pub layouts: Table<LayoutId, Layout>,
    /// The interface of each layout.
    classes: Table<LayoutId, ClassId>,
    by_class: HashMap<ClassId, LayoutId>,
    /// What is wrong with the schema of each class that has been read, if anything.
    faults: HashMap<ClassId, Option<Diagnostic>>,
    has_read_program: bool,
}

impl Program {
    /// The layout of an interface that has a schema, is described by another's, or extends one that is.
    pub(crate) fn layout_of(&mut self, class: ClassId) -> Result<Option<LayoutId>, Diagnostic> {
        if !self[class].is_interface() {
            return Ok(None);
        }
        for interface in self.lineage(class) {
            if let Some(layout) = self.own_layout(interface)? {
                return Ok(Some(layout));
            }
        }
        Ok(None)
    }

    /// Accessors bind statically, so they would pass over the methods of such a class.
    pub(super) fn refuse_mapped_supertype(&mut self, class: ClassId, span: Span) -> Checked<()> {
        for supertype in self.lineage(class) {
            if let Ok(Some(_)) = self.layout_of(supertype) {
                let message = format!("only a schema can make an instance of `{}`", self[supertype].name);
                return Err(Failure::unsupported(Diagnostic::error(span, message)));
            }
        }
        Ok(())
    }

    fn own_layout(&mut self, class: ClassId) -> Result<Option<LayoutId>, Diagnostic> {
        self.read_schemas(class)?;
        if !self.schemas.by_class.contains_key(&class) && !self.is_bundled(class) && self[class].is_interface() {
            // Any schema may describe a struct. One with a fault is reported where its own interface is used.
            if !core::mem::replace(&mut self.schemas.has_read_program, true) {
                for other in self.user_classes.clone() {
                    _ = self.read_schemas(other);
                }
            }
            if !self.schemas.by_class.contains_key(&class) && self.is_struct(class) {
                for outer in self.enclosing_classes(class) {
                    self.read_schemas(outer)?;
                }
            }
        }
        Ok(self.schemas.by_class.get(&class).copied())
    }

    fn is_struct(&mut self, class: ClassId) -> bool {
        self.inherits(class, "optkl.ifacemapper.MappableIface") || self.inherits(class, "hat.device.NonMappableIface")
    }

    /// Lays out what the schema constants of `class` describe, once.
    fn read_schemas(&mut self, class: ClassId) -> Result<(), Diagnostic> {
        if !self.schemas.faults.contains_key(&class) {
            self.schemas.faults.insert(class, None);
            let fault = self.read_schema_fields(class).err();
            self.schemas.faults.insert(class, fault);
        }
        self.schemas.faults[&class].clone().map_or(Ok(()), Err)
    }

    fn read_schema_fields(&mut self, class: ClassId) -> Result<(), Diagnostic> {
        let Some(declaration) = self[class].decl.clone() else { return Ok(()) };
        for member in &declaration.members {
            let Member::Field(field) = member else { continue };
            let Some(ast::Expr { kind: ExprKind::Call(call), .. }) = &field.initializer else { continue };
            if &*call.name.name == "of" && self.holds_schema(class, field) {
                let description = self.describe(class, call)?;
                self.place(&description)?;
            }
        }
        Ok(())
    }

    fn holds_schema(&mut self, class: ClassId, field: &Rc<ast::Variable>) -> bool {
        // The name is looked at first, so that no other class is read in vain.
        let ast::TypeKind::Named(segments) = &field.ty.kind else { return false };
        segments.last().is_some_and(|last| last.name.name.ends_with("Schema")) && {
            let ty = self.resolve_type(&Scope::of(class), &field.ty);
            SCHEMA_CLASSES.iter().any(|schema| self.is_known(&ty, schema))
        }
    }

    /// Records the layout of an interface, which every schema that mentions it must agree on.
    fn define_layout(&mut self, class: ClassId, layout: Layout) -> Result<LayoutId, Diagnostic> {
        let Some(&known) = self.schemas.by_class.get(&class) else {
            let id = self.schemas.layouts.push(layout);
            self.schemas.classes.push(class);
            self.schemas.by_class.insert(class, id);
            return Ok(id);
        };
        if self.schemas.layouts[known] == layout {
            return Ok(known);
        }
        let message = format!("two schemas give `{}` different members", self[class].name);
        Err(Diagnostic::error(self[class].span, message).with_help("describe it alike in both, or make two interfaces"))
    }
}
