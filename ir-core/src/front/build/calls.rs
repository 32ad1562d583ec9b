//! Calls, new objects and dispatches.

use super::classes::Slot;
use super::*;
use crate::front::symbols::Nesting;
use crate::ir::HostOp;

impl FunctionBuilder<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Option<Value> {
        let args = self.values(call.receiver.iter().chain(&call.arguments));
        self.ir.loc = span.into();
        let (mut method, class) = (call.method, self.module.program[call.method].class);
        let result = self.module.program.signature(method).result.clone();
        let mapped = call.receiver.as_ref().and_then(|_| self.module.mapped_class(self.ir.type_of(args[0])));
        let callee = match (&call.receiver, mapped.filter(|_| self.module.program[class].is_interface())) {
            (None, _) => {
                let is_builtin = self.module.program[method].annotation("Op").is_some()
                    || matches!(self.module.program.accessor(class, method), Ok(Some(_)));
                if !is_builtin {
                    self.initialize(class);
                }
                Callee::Method(method)
            }
            (Some(_), Some(mapped)) => {
                if !call.is_exact && mapped != class {
                    let implementation = self.module.program.implementation(mapped, method);
                    let signatures = [method, implementation].map(|it| self.module.program.signature(it));
                    method = if signatures[0].parameters == signatures[1].parameters { implementation } else { method };
                }
                Callee::Mapped(mapped, method)
            }
            (Some(receiver), None) if call.is_exact || self.module.is_settled(method, &receiver.ty) => {
                Callee::Method(method)
            }
            (Some(_), None) => {
                let selector = self.module.selector(method);
                return self.produce(JavaOp::InvokeVirtual { selector, args }, &result);
            }
        };
        let this =
            self.ir.function.params.first().filter(|_| self.locals.contains_key(&self.module.program[self.class].this));
        let checks_receiver = call.receiver.is_some() && !call.is_exact && this != args.first();
        let (callee, result) = (self.module.function(callee), self.module.program.signature(method).result.clone());
        self.produce(JavaOp::Invoke { callee, args, checks_receiver }, &result)
    }

    pub(super) fn values<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) -> Vec<Value> {
        operands.into_iter().map(|operand| self.value(operand)).collect()
    }

    pub(super) fn new_object(&mut self, new: &New, span: Span) -> Value {
        let class = self.module.class(&Type::raw(new.class));
        self.module.instantiate(class);
        self.ir.loc = span.into();
        if self.module.program[new.class].decl.is_none() {
            let captures = self.module.captures(new.class).iter().map(|&local| self.local(local)).collect();
            return self.ir.value(CoreOp::Closure { class, captures }, ir::Type::Object { class });
        }
        let outer = new.outer.as_ref().map(|outer| self.value(outer));
        self.initialize(new.class);
        let mut args = self.values(&new.arguments);
        self.ir.loc = span.into();
        let object = self.ir.value(JavaOp::New { class }, ir::Type::Object { class });
        self.enclose(object, new.class, outer);
        if let Some(constructor) = new.constructor {
            let callee = self.module.function(Callee::Method(constructor));
            args.insert(0, object);
            self.ir.effect(JavaOp::Invoke { callee, args, checks_receiver: false });
        }
        object
    }

    /// Gives an object what its class, or one of its superclasses, captures.
    pub(super) fn enclose(&mut self, object: Value, class: ClassId, outer: Option<Value>) {
        if self.module.program[class].nesting == Nesting::Static {
            return;
        }
        for &local in self.module.captures(class).iter() {
            let value = outer.unwrap_or_else(|| self.local(local));
            self.set(object, Slot::Capture(class, local), value);
        }
    }

    pub(super) fn dispatch(&mut self, method: MethodId, kind: KernelKind, arguments: &[Expr], span: Span) {
        let mut args = Vec::new();
        for (argument, parameter) in arguments.iter().zip(self.module.program.signature(method).parameters.iter()) {
            if self.module.device_type(parameter) != Some(ir::Type::Void) {
                args.push(self.value(argument));
            }
        }
        self.ir.loc = span.into();
        self.initialize(self.module.program[method].class);
        match self.module.kernel(method, kind) {
            Ok(kernel) => self.ir.effect(HostOp::Dispatch { kernel, args }),
            Err(failure) => self.fail(&failure, span),
        }
    }
}
