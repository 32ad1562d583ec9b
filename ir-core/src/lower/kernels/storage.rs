//! Local and private memory, and the copies that variables make of its elements.

use super::Lowered;
use super::form::{Form, Operand};
use super::instance::Shared;
use super::translator::Translator;
use crate::ir::{CompareOp, FuncId, GpuOp, LayoutId, Pointee, Space, Type, Value};
use core::mem::swap;

impl Translator<'_, '_> {
    /// `createLocal()` or `createPrivate()`, at the call `site` in `method`.
    pub(super) fn create(
        &mut self,
        method: FuncId,
        site: Option<Value>,
        space: Space,
        layout: LayoutId,
    ) -> Lowered<Operand> {
        if self.lowering.java.layouts[layout].size_members().next().is_some() {
            let help = "give each array in its schema a fixed length";
            return Err(self.refuse_with_help("hold a type with `arrayLen` in local or private memory", help));
        }
        let pointee = Pointee::Struct { layout: self.lowering.layout(layout) };
        let (pointer, scope) = match space {
            Space::Local => {
                (self.shared_memory(Shared::Local { method, site, pointee }, Type::Ptr { space, pointee }), 0)
            }
            _ => (self.allocate_private(pointee, 1), self.scopes.len()),
        };
        Ok(Operand { scope, ..Operand::new(Form::reference(space, pointee), &[pointer]) })
    }

    /// A pointer of type `ty` to memory that the kernel declares: there an allocation, and elsewhere a parameter.
    pub(super) fn shared_memory(&mut self, shared: Shared, ty: Type) -> Value {
        if let Some(&(_, known)) = self.shared.iter().find(|&&(known, _)| known == shared) {
            return known;
        }
        let value = if self.is_kernel {
            swap(&mut self.build.insts, &mut self.prologue);
            let value = match shared {
                Shared::Local { pointee, .. } => self.build.value(self.allocation(pointee, 1), ty),
                Shared::Table(global) => self.fill_table(global, ty),
            };
            swap(&mut self.build.insts, &mut self.prologue);
            value
        } else {
            let param = self.build.function.new_value(ty);
            self.build.function.params.push(param);
            param
        };
        self.shared.push((shared, value));
        value
    }

    /// Aligned for any vector access.
    pub(super) fn allocation(&self, pointee: Pointee, count: u32) -> GpuOp {
        GpuOp::Alloc { count, align: pointee.align(&self.lowering.gpu.layouts).max(16) }
    }

    pub(super) fn allocate_private(&mut self, pointee: Pointee, count: u32) -> Value {
        self.allocate(self.allocation(pointee, count), pointee)
    }

    /// Private memory into which a variable copies an element.
    pub(super) fn allocate_copy(&mut self, pointee: Pointee) -> Value {
        let copy = self.allocate(GpuOp::Alloc { count: 1, align: pointee.align(&self.lowering.gpu.layouts) }, pointee);
        self.copies.storage.push(copy);
        copy
    }

    fn allocate(&mut self, op: GpuOp, pointee: Pointee) -> Value {
        let ty = Type::Ptr { space: Space::Private, pointee };
        if !self.guesses.hoists_private {
            return self.build.value(op, ty);
        }
        swap(&mut self.build.insts, &mut self.prologue);
        let pointer = self.build.value(op, ty);
        swap(&mut self.build.insts, &mut self.prologue);
        pointer
    }

    /// A private copy of an element of local or private memory, in `storage` if given. Anything else stays as it is.
    pub(super) fn copy_element(&mut self, element: &Operand, storage: Option<Value>) -> Lowered<Operand> {
        let Form::Reference { space: space @ (Space::Local | Space::Private), pointee, nullable } = element.form else {
            return Ok(element.clone());
        };
        let to = storage.unwrap_or_else(|| self.allocate_copy(pointee));
        let scope = self.scopes.len();
        let from = Operand::new(Form::reference(space, pointee), &element.parts);
        let mut copy = |translator: &mut Self, exists: bool| {
            if !exists {
                return Ok(Operand::new(Form::Null, &[]));
            }
            if let Pointee::Scalar { scalar } = pointee {
                let (value, index) = (translator.plain(from.clone(), scalar.into())?, translator.constant(0));
                translator.build.store(to, index, value);
                translator.copies.making.push(index);
            } else {
                translator.build.effect(GpuOp::Copy { to, from: from.parts[0] });
            }
            Ok(Operand { is_element: true, scope, ..Operand::new(Form::reference(Space::Private, pointee), &[to]) })
        };
        if !nullable {
            return copy(self, true);
        }
        let exists = self.compare_references(CompareOp::Ne, [element.clone(), Operand::new(Form::Null, &[])])?;
        self.branch(exists.parts[0], None, &mut copy)
    }
}
