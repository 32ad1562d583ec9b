//! Objects, arrays, statics and tests of class.

use super::Host;
use crate::exec::code::{Action, HostAction, Kind, Place, Reg, Service};
use crate::exec::host::classes::{object_class, subtypes};
use crate::exec::host::object::{CLASS, HEADER, LENGTH};
use crate::exec::host::program::Static;
use crate::ir::{ClassId, CompareOp, GlobalId, Hook, Type, Value};
use alloc::vec;
use alloc::vec::Vec;

impl Host<'_> {
    pub(super) fn new_object(&mut self, class: ClassId) -> Reg {
        let bytes = self.program.heap.shapes[class].size(0) as u32;
        self.lowering.out.value(Kind::Object, Action::Host(HostAction::New { class, bytes }))
    }

    pub(super) fn closure(&mut self, class: ClassId, captures: &[Value]) -> Reg {
        let closure = self.new_object(class);
        for (&offset, &capture) in self.program.heap.shapes[class].fields.iter().zip(captures) {
            self.lowering.out.store(Place::at(closure, offset), self.lowering.reg(capture));
        }
        closure
    }

    pub(super) fn field(&mut self, object: Value, class: ClassId, field: u32) -> Place {
        Place::at(self.object(object), self.program.heap.shapes[class].fields[field as usize])
    }

    pub(super) fn new_array(&mut self, length: Value, array: Value) -> Option<Reg> {
        let (length, class) = (self.reg(length), object_class(self.type_of(array))?);
        let is_size = self.lowering.out.compare_to(CompareOp::Ge, length, 0);
        self.require(is_size, Hook::NegativeArraySize, &[length]);
        self.serve(Service::NewArray(class), vec![length], Some(Kind::Object))
    }

    pub(super) fn array_length(&mut self, array: Value) -> Reg {
        let array = self.object(array);
        self.lowering.out.load_constant(Kind::INT, Place::at(array, LENGTH))
    }

    pub(super) fn element(&mut self, array: Value, index: Value) -> Place {
        let (length, index) = (self.array_length(array), self.reg(index));
        self.require_index(index, length, Hook::ArrayIndexOutOfBounds);
        Place { base: self.reg(array), index: Some(index), offset: HEADER }
    }

    /// An array may be of a subtype of its declared type. Each such type that `value` may not suit gets a test.
    pub(super) fn check_array_store(&mut self, array: Value, value: Value) {
        let [Some(declared), Some(stored)] = [array, value].map(|it| object_class(self.type_of(it))) else { return };
        let (module, actual) = (self.module, self.class_of(self.reg(array)));
        for (class, _) in subtypes(module, declared).iter().filter(|&(class, &is)| is && class != declared) {
            let element = module.classes[class].element.and_then(object_class);
            let Some(element) = element.filter(|&element| !subtypes(module, element)[stored]) else { continue };
            let differs = self.lowering.out.compare_to(CompareOp::Ne, actual, class.0.into());
            let after = self.lowering.out.detour(differs);
            let fits = self.is_instance(self.reg(value), element, true);
            self.require(fits, Hook::ArrayStore, &[self.reg(value)]);
            self.lowering.out.join(after);
        }
    }

    pub(super) fn get_static(&mut self, global: GlobalId, kind: Kind) -> Reg {
        let (address, declared) = (self.program.address(Static::Global(global)), &self.module.globals[global]);
        if declared.is_final
            && self.module.classes[declared.class].initializer.is_some()
            && self.program.is_initialized(declared.class)
        {
            return self.lowering.out.constant(kind, self.program.heap.load(kind.scalar(), address) as i64);
        }
        let place = self.lowering.out.absolute(address);
        self.lowering.out.load(kind, place)
    }

    pub(super) fn set_static(&mut self, global: GlobalId, value: Value) {
        let place = self.lowering.out.absolute(self.program.address(Static::Global(global)));
        self.lowering.out.store(place, self.reg(value));
    }

    pub(super) fn string(&mut self, text: &[u16]) -> Reg {
        self.interned(Static::String(text.into()), Hook::String, &|host| {
            let text = host.program.text(text.into());
            host.serve(Service::Text(text), Vec::new(), Some(Kind::Object))
        })
    }

    pub(super) fn class_literal(&mut self, class: ClassId) -> Reg {
        self.interned(Static::ClassLiteral(class), Hook::Class, &|host| Some(host.class_number(class)))
    }

    /// The object that `hook` makes of `argument`, the first time that it is needed.
    fn interned(&mut self, key: Static, hook: Hook, argument: &dyn Fn(&mut Self) -> Option<Reg>) -> Reg {
        let address = self.program.address(key);
        let known = self.program.heap.word(address, 0);
        if known != 0 {
            return self.lowering.out.constant(Kind::Object, known as i64);
        }
        let place = self.lowering.out.absolute(address);
        let object = self.lowering.out.load(Kind::Object, place);
        let exists = self.lowering.out.compare_to(CompareOp::Ne, object, 0);
        let after = self.lowering.out.detour(exists);
        let args = argument(self).into_iter().collect();
        if let Some(hook) = self.hook(hook) {
            self.lowering.call(hook, args, &[object]);
        }
        self.lowering.out.store(place, object);
        self.lowering.out.join(after);
        object
    }

    pub(super) fn class_of(&mut self, object: Reg) -> Reg {
        self.lowering.out.load_constant(Kind::INT, Place::at(object, CLASS))
    }

    fn class_number(&mut self, class: ClassId) -> Reg {
        self.lowering.out.constant(Kind::INT, class.0.into())
    }

    /// `if_null` is the answer for null.
    pub(super) fn is_instance(&mut self, object: Reg, class: ClassId, if_null: bool) -> Reg {
        let exists = self.lowering.out.compare_to(CompareOp::Ne, object, 0);
        let (answer, after) = (self.lowering.out.register(Kind::BOOL), self.lowering.out.new_block());
        let is_null = self.lowering.out.split(exists);
        let is = self.is_of_class(object, class);
        self.lowering.out.copy(answer, is);
        self.lowering.out.join(after);
        self.lowering.out.block = is_null;
        self.lowering.out.step(Some(answer), Action::Constant(if_null.into()));
        self.lowering.out.join(after);
        answer
    }

    /// `object` is not null.
    fn is_of_class(&mut self, object: Reg, class: ClassId) -> Reg {
        let actual = self.class_of(object);
        if subtypes(self.module, class).values().filter(|&&is| is).count() == 1 {
            return self.lowering.out.compare_to(CompareOp::Eq, actual, class.0.into());
        }
        let table = self.lowering.out.absolute(self.program.address(Static::Subtypes(class)));
        self.lowering.out.load_constant(Kind::BOOL, Place { index: Some(actual), ..table })
    }

    pub(super) fn cast(&mut self, value: Value, to: Type) -> Reg {
        let object = self.reg(value);
        if let Some(class) = object_class(to) {
            let fits = self.is_instance(object, class, true);
            let after = self.lowering.out.detour(fits);
            let classes = [self.class_of(object), self.class_number(class)];
            self.throw(Hook::ClassCast, &classes);
            self.lowering.out.block = after;
        }
        object
    }
}
