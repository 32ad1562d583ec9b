//! Reading and writing variables, fields and array elements.

use super::classes::{Slot, Static};
use super::functions::Binding;
use super::*;
use crate::front::symbols::Nesting;

/// A place whose operands have been evaluated.
pub(super) enum Location {
    Local(LocalId),
    Field(Option<Value>, FieldId),
    Element(Value, Value),
}

impl FunctionBuilder<'_, '_> {
    pub(super) fn locate(&mut self, place: &Place) -> Location {
        match place {
            Place::Local(local) => Location::Local(*local),
            Place::Field(object, field) => Location::Field(object.as_ref().map(|object| self.value(object)), *field),
            Place::Element(array, index) => Location::Element(self.value(array), self.value(index)),
        }
    }

    pub(super) fn read(&mut self, location: &Location) -> Value {
        match *location {
            Location::Field(object, field) if self.module.program.field_has_builtin(field) => {
                let (callee, ty) = (self.module.function(Callee::Getter(field)), self.module.program.field_type(field));
                let ty = self.module.ty(&ty);
                self.ir.value(JavaOp::Invoke { callee, args: object.into_iter().collect(), checks_receiver: false }, ty)
            }
            _ => self.load(location),
        }
    }

    /// What the place holds, whatever `@Op` it has.
    pub(super) fn load(&mut self, location: &Location) -> Value {
        match *location {
            Location::Local(local) => self.local(local),
            Location::Field(Some(object), field) => self.get(object, Slot::Field(field)),
            Location::Field(None, field) => {
                let global = self.static_field(field);
                self.ir.value(JavaOp::GetStatic { global }, self.module.module.globals[global].ty)
            }
            Location::Element(array, index) => {
                let ty = self.element_type(self.ir.type_of(array));
                self.ir.value(JavaOp::ArrayGet { array, index }, ty)
            }
        }
    }

    pub(super) fn store(&mut self, location: &Location, value: Value) {
        match *location {
            Location::Local(local) => match self.locals.get(&local) {
                Some(Binding::Variable(var)) => self.ir.write(*var, value),
                _ => self.fail(&Failure::reported(self.ir.loc.span), self.ir.loc.span),
            },
            Location::Field(Some(object), field) => self.set(object, Slot::Field(field), value),
            Location::Field(None, field) => {
                let global = self.static_field(field);
                self.ir.effect(JavaOp::SetStatic { global, value });
            }
            Location::Element(array, index) => self.ir.effect(JavaOp::ArraySet { array, index, value }),
        }
    }

    pub(super) fn element_type(&self, array: ir::Type) -> ir::Type {
        let ir::Type::Object { class } = array else { return array };
        self.module.module.classes[class].element.unwrap_or(array)
    }

    pub(super) fn get(&mut self, object: Value, slot: Slot) -> Value {
        let (class, field, ty) = self.module.slot(slot);
        self.ir.value(JavaOp::GetField { object, class, field }, ty)
    }

    pub(super) fn set(&mut self, object: Value, slot: Slot, value: Value) {
        let (class, field, _) = self.module.slot(slot);
        self.ir.effect(JavaOp::SetField { object, class, field, value });
    }

    fn static_field(&mut self, field: FieldId) -> ir::GlobalId {
        self.initialize(self.module.program[field].class);
        self.module.global(Static::Field(field))
    }

    /// Makes sure that a class's static initialisers have begun.
    pub(super) fn initialize(&mut self, class: ClassId) {
        let program = &mut *self.module.program;
        // An object of an inner class, or a lambda, exists only once the code around it has run.
        let is_enclosed = |class: ClassId| program[class].outer.filter(|_| program[class].nesting != Nesting::Static);
        let running: Vec<ClassId> = core::iter::successors(Some(self.class), |&class| is_enclosed(class)).collect();
        let is_implied = self.is_initialized
            && !program[class].is_interface()
            && running.into_iter().any(|own| program.is_subclass(own, class));
        if !self.module.has_host || is_implied {
            return;
        }
        if let Some(class) = self.module.initializer(class) {
            self.ir.effect(JavaOp::Initialize { class });
        }
    }
}
