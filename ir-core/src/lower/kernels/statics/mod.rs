//! `static final` fields that are not compile-time constants: computed scalars, F16 and vector values, and tables.
//!
//! The compiler runs their class's initializer as far as it can, and writes the values into the kernel.

mod changes;
mod evaluate;

use super::Lowered;
use super::form::{Form, Operand, Shape};
use super::instance::Shared;
use super::source::is_library;
use super::translator::Translator;
use crate::diagnostic::Diagnostic;
use crate::ir::{ClassId, Const, Global, GlobalId, GpuOp, Scalar, Space, Type, Value};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// What the initializers that have run left behind.
#[derive(Default)]
pub(super) struct Statics {
    started: HashSet<ClassId>,
    globals: HashMap<GlobalId, Static>,
    /// An array is `None` once code that the compiler cannot run may have changed it.
    arrays: Vec<Option<Array>>,
    /// The fields whose arrays have been shown never to change.
    steady: HashSet<GlobalId>,
}

#[derive(Clone, PartialEq)]
enum Static {
    Scalar(Const),
    Vector(Vec<Const>),
    /// A place in [`Statics::arrays`].
    Array(usize),
}

#[derive(Clone)]
struct Array {
    element: Scalar,
    values: Vec<Const>,
}

impl Statics {
    fn table(&self, global: GlobalId) -> Option<&Array> {
        if let Static::Array(array) = *self.globals.get(&global)? { self.arrays[array].as_ref() } else { None }
    }
}

impl Translator<'_, '_> {
    pub(super) fn read_static(&mut self, global: GlobalId) -> Lowered<Operand> {
        let java = self.lowering.java;
        let Global { ref name, class, ty, is_final } = java.globals[global];
        let device_type = self.lowering.device_type(ty);
        if device_type == Some(Type::Void) {
            return Ok(Operand::erased());
        }
        if !is_final {
            let help = "make it `final`, or pass its value as an argument";
            return Err(self.refuse_with_help(&format!("read the static field `{name}`, which can change"), help));
        }
        evaluate::initialize(self.lowering, class);
        let value = match self.lowering.statics.globals.get(&global).cloned() {
            Some(Static::Scalar(constant)) if device_type == Some(constant.ty().into()) => self.constant(constant),
            Some(Static::Vector(lanes)) if let Some(vector @ Type::Vector { .. }) = device_type => {
                let lanes = lanes.into_iter().map(|lane| self.constant(lane)).collect();
                self.build.value(GpuOp::Pack { lanes }, vector)
            }
            Some(Static::Array(_)) => return self.read_table(global),
            // Such as `JavaType.FLOAT`, which only picks an overload.
            _ if device_type.is_none() && self.is_library_class(class) => return Ok(Operand::erased()),
            _ => return Err(self.unknown_static(name)),
        };
        Ok(self.operand_of(value))
    }

    fn is_library_class(&self, class: ClassId) -> bool {
        let java = self.lowering.java;
        java.classes[class].initializer.is_none_or(|initializer| is_library(java, &java.functions[initializer]))
    }

    fn unknown_static(&self, name: &str) -> Box<Diagnostic> {
        let action = format!("read the static field `{name}`, whose value only the host knows");
        self.refuse_with_help(&action, "pass it as an argument, in a buffer if it is more than a number")
    }

    fn read_table(&mut self, global: GlobalId) -> Lowered<Operand> {
        let (java, statics) = (self.lowering.java, &self.lowering.statics);
        let name = &java.globals[global].name;
        let table = statics.table(global).ok_or_else(|| self.unknown_static(name))?;
        let (element, length) = (table.element.into(), table.values.len());
        if !statics.steady.contains(&global) {
            let aliases = java.globals.ids().filter(|other| statics.globals.get(other) == statics.globals.get(&global));
            if let Some(change) = aliases.into_iter().find_map(|alias| changes::first_change(java, alias)) {
                let action = format!("read the static array `{name}`, whose elements can change");
                let refusal = self.refuse_with_help(&action, "pass it in a buffer");
                return Err(refusal.with_label(change, "this can change it").into());
            }
            self.lowering.statics.steady.insert(global);
        }
        if !self.shared.iter().any(|&(shared, _)| shared == Shared::Table(global)) {
            self.spend(length)?;
        }
        let first = self.shared_memory(Shared::Table(global), Type::Ptr { space: Space::Private, pointee: element });
        self.build.named(name, first);
        let form = Form::Array { space: Space::Private, element, shape: Shape::Flat };
        Ok(Operand::new(form, &[first, self.constant(length as i32)]))
    }

    /// Private memory of type `ty` with the elements of a table that has been read.
    pub(super) fn fill_table(&mut self, global: GlobalId, ty: Type) -> Value {
        let Array { element, values } =
            self.lowering.statics.table(global).cloned().expect("a table that was read is known");
        let first = self.build.value(self.allocation(element.into(), values.len().max(1) as u32), ty);
        for (index, value) in (0i32..).zip(values) {
            let (index, value) = (self.constant(index), self.constant(value));
            self.build.store(first, index, value);
        }
        first
    }
}
