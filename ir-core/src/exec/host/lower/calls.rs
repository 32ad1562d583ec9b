//! Calls, builtins and class initialisers.

use super::Host;
use crate::exec::code::{Callee, Catch, Kind, Place};
use crate::exec::host::classes::{object_class, subtypes};
use crate::exec::host::program::{Initialization, Static, implementation};
use crate::ir::{
    Body, Builder, Builtin, ClassId, CompareOp, CoreOp, FuncId, Function, Hook, JavaOp, Loc, Scalar, SelectorId, Type,
    Value,
};
use alloc::format;
use alloc::vec::Vec;

/// A virtual call with no more targets than this tests for each in turn, so that they can be inlined.
const MAX_TESTED_TARGETS: usize = 3;

/// Makes a function that is only its builtin callable through a table. A direct call expands the builtin in place.
pub(super) fn give_body(function: &mut Function, id: FuncId) {
    let (call, result) = (CoreOp::Call { callee: id, args: function.params.clone() }, function.result);
    let mut builder = Builder::new(function, Loc::default());
    if result == Type::Void {
        builder.effect(call);
    } else {
        let value = Some(builder.value(call, result));
        builder.effect(JavaOp::Return { value });
    }
    function.body = Body::Nested(builder.finish());
}

impl Host<'_> {
    pub(super) fn invoke(&mut self, callee: FuncId, args: &[Value], result: Option<Value>) {
        let function = &self.module.functions[callee];
        match (&function.body, &function.builtin) {
            (Body::None, Some(Builtin::Op { op })) => {
                let mut op = op.clone();
                op.map_operands(|parameter| args[parameter.0 as usize]);
                self.op(&op, result);
            }
            (Body::None, Some(builtin)) if self.accessor(function, builtin, args, result).is_some() => {}
            (Body::None, _) => {
                self.refuse(&format!("`{}.{}` is not available in host code", function.owner, function.name))
            }
            _ => self.call(Callee::Known(callee), args, result),
        }
    }

    fn call(&mut self, callee: Callee, args: &[Value], result: Option<Value>) {
        let (args, results) = (self.lowering.all_regs(args), self.lowering.results(result));
        self.lowering.call(callee, args, &results);
    }

    pub(super) fn invoke_virtual(&mut self, selector: SelectorId, args: &[Value], result: Option<Value>) {
        let receiver = self.object(args[0]);
        let (targets, table) = (self.targets(selector, args[0]), self.program.address(Static::Methods(selector)));
        let (class, table) = (self.class_of(receiver), self.lowering.out.absolute(table));
        let target = self.lowering.out.load_constant(Kind::INT, Place { index: Some(class), ..table });
        let after = self.lowering.out.new_block();
        let tested = if targets.len() <= MAX_TESTED_TARGETS { &targets[..] } else { &[] };
        for &function in tested {
            let is_target = self.lowering.out.compare_to(CompareOp::Eq, target, function.0.into());
            let otherwise = self.lowering.out.split(is_target);
            self.invoke(function, args, result);
            self.lowering.out.join(after);
            self.lowering.out.block = otherwise;
        }
        if tested.len() < targets.len() {
            let exists = self.lowering.out.compare_to(CompareOp::Ge, target, 0);
            let otherwise = self.lowering.out.split(exists);
            self.call(Callee::Computed(target), args, result);
            self.lowering.out.join(after);
            self.lowering.out.block = otherwise;
        }
        self.lowering.out.code.blocks[self.lowering.out.block].is_cold = true;
        self.refuse(&format!("`{}` is not available on this object", self.module.selectors[selector].name));
        self.lowering.out.block = after;
    }

    /// The functions that `selector` may run on `receiver`.
    fn targets(&self, selector: SelectorId, receiver: Value) -> Vec<FuncId> {
        let possible = object_class(self.type_of(receiver)).map(|class| subtypes(self.module, class));
        let classes =
            self.module.classes.ids().filter(|&class| possible.as_ref().is_none_or(|possible| possible[class]));
        let mut targets: Vec<_> = classes.filter_map(|class| implementation(self.module, class, selector)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// A class whose initialiser has failed tries again at its next use.
    pub(super) fn initialize(&mut self, class: ClassId) {
        let initializer = self.module.classes[class].initializer.filter(|_| !self.program.is_initialized(class));
        let Some(initializer) = initializer else { return };
        let address = self.program.address(Static::Initialization(class));
        let byte = Kind::Scalar(Scalar::Byte);
        let set = |host: &mut Self, state: Initialization| {
            let out = &mut host.lowering.out;
            let (place, state) = (out.absolute(address), out.constant(byte, state as i64));
            out.store(place, state);
        };
        let out = &mut self.lowering.out;
        let place = out.absolute(address);
        let state = out.load(byte, place);
        let has_started = out.compare_to(CompareOp::Ne, state, Initialization::Due as i64);
        let after = out.detour(has_started);
        let failed = Catch { exception: out.register(Kind::Object), block: out.new_block() };

        set(self, Initialization::Started);
        let outer = self.lowering.catch.replace(failed);
        self.lowering.call(Callee::Known(initializer), Vec::new(), &[]);
        self.lowering.catch = outer;
        set(self, Initialization::Done);
        self.lowering.out.join(after);

        self.lowering.out.block = failed.block;
        set(self, Initialization::Due);
        self.throw(Hook::InitializerFailed, &[failed.exception]);
        self.lowering.out.block = after;
    }
}
