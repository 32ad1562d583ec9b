//! Host code to register code. Java's implicit checks become branches to the library's hooks, which throw.

mod calls;
mod mapped;
mod objects;

use super::program::Program;
use crate::exec::code::{Action, Callee, Code, Exit, HostAction, Kind, Lowering, Reg, Service};
use crate::flat;
use crate::ir::{
    BinaryOp, Body, CompareOp, CoreOp, FuncId, Hook, HostOp, Intrinsic, JavaOp, Module, Op, Scalar, Type, Value,
};
use alloc::format;
use alloc::vec::Vec;

pub(super) fn function(program: &mut Program, id: FuncId) -> Code {
    let module = program.module.clone();
    let mut function = module.functions[id].clone();
    if function.body == Body::None {
        calls::give_body(&mut function, id);
    }
    flat::flatten_function(&mut function, module.stage);
    let lowering = Lowering::new(&module, id, &function, &mut program.sites);
    let mut host = Host { module: &module, program, lowering };
    for (block, inst) in host.lowering.instructions() {
        host.lowering.begin(block, inst, &mut host.program.sites);
        host.op(&inst.op, inst.result);
    }
    host.lowering.out.code
}

struct Host<'a> {
    module: &'a Module,
    program: &'a mut Program,
    lowering: Lowering<'a>,
}

impl Host<'_> {
    fn op(&mut self, op: &Op, result: Option<Value>) {
        let computed = match op {
            Op::Core(CoreOp::Call { callee, args }) => return self.invoke(*callee, args, result),
            Op::Core(CoreOp::Closure { class, captures }) => Some(self.closure(*class, captures)),
            Op::Java(java) => self.java(java, op, result),
            Op::Host(op) => self.host(op, result),
            _ => self.common(op, result),
        };
        self.set(result, computed);
    }

    /// Gives the register of the result, unless the op has written the result's own.
    fn java(&mut self, java: &JavaOp, op: &Op, result: Option<Value>) -> Option<Reg> {
        match *java {
            JavaOp::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. } if self.type_of(rhs).is_integer() => {
                let is_fine = self.lowering.out.compare_to(CompareOp::Ne, self.reg(rhs), 0);
                self.require(is_fine, Hook::DivideByZero, &[]);
                return self.common(op, result);
            }
            JavaOp::Invoke { callee, ref args, checks_receiver } => {
                if checks_receiver {
                    self.object(args[0]);
                }
                self.invoke(callee, args, result);
            }
            JavaOp::InvokeVirtual { selector, ref args } => self.invoke_virtual(selector, args, result),
            JavaOp::String { ref text } => return Some(self.string(text)),
            JavaOp::ClassLiteral { class } => return Some(self.class_literal(class)),
            JavaOp::New { class } => return Some(self.new_object(class)),
            JavaOp::NewArray { length } => return self.new_array(length, result?),
            JavaOp::ArrayLength { array } => return Some(self.array_length(array)),
            JavaOp::ArrayGet { array, index } => {
                let (place, kind) = (self.element(array, index), self.kind(result?));
                return Some(self.lowering.out.load(kind, place));
            }
            JavaOp::ArraySet { array, index, value } => {
                let place = self.element(array, index);
                self.check_array_store(array, value);
                self.lowering.out.store(place, self.reg(value));
            }
            JavaOp::GetField { object, class, field } => {
                let (place, kind) = (self.field(object, class, field), self.kind(result?));
                let is_constant = !self.program.changing_fields.contains(&(class, field));
                return Some(self.lowering.out.value(kind, Action::Load { ty: kind.scalar(), place, is_constant }));
            }
            JavaOp::SetField { object, class, field, value } => {
                let place = self.field(object, class, field);
                self.lowering.out.store(place, self.reg(value));
            }
            JavaOp::GetStatic { global } => return Some(self.get_static(global, self.kind(result?))),
            JavaOp::SetStatic { global, value } => self.set_static(global, value),
            JavaOp::Initialize { class } => self.initialize(class),
            JavaOp::InstanceOf { value, class } => return Some(self.is_instance(self.reg(value), class, false)),
            JavaOp::Cast { value } => return Some(self.cast(value, self.type_of(result?))),
            JavaOp::Throw { exception } => {
                let exception = self.object(exception);
                self.lowering.out.end(Exit::Throw { exception, catch: self.lowering.catch });
            }
            JavaOp::Unsupported { ref message } => self.refuse(message),
            _ => return self.common(op, result),
        }
        None
    }

    fn host(&mut self, op: &HostOp, result: Option<Value>) -> Option<Reg> {
        let kind = result.map(|result| self.kind(result));
        match *op {
            HostOp::Load { mapped, offset } => Some(self.raw_load(mapped, offset, kind?.scalar())),
            HostOp::Store { mapped, offset, value } => {
                self.raw_store(mapped, offset, value);
                None
            }
            HostOp::Dispatch { kernel, ref args } => {
                self.serve(Service::Dispatch(kernel), self.lowering.all_regs(args), None)
            }
            HostOp::Intrinsic { intrinsic: Intrinsic::ClassOf, ref args } => {
                let object = self.object(args[0]);
                Some(self.class_of(object))
            }
            HostOp::Intrinsic { intrinsic: Intrinsic::ArrayLength, ref args } => Some(self.array_length(args[0])),
            HostOp::Intrinsic { intrinsic, ref args } => {
                let checked =
                    |&arg: &Value| if self.kind(arg) == Kind::Object { self.object(arg) } else { self.reg(arg) };
                let args = args.iter().map(checked).collect();
                self.serve(Service::Intrinsic(intrinsic), args, kind)
            }
        }
    }

    fn common(&mut self, op: &Op, result: Option<Value>) -> Option<Reg> {
        let to = self.lowering.results(result);
        if !self.lowering.common(op, &to) {
            self.refuse("this works only in a kernel, and is reached here in host code");
        }
        None
    }

    fn set(&mut self, result: Option<Value>, computed: Option<Reg>) {
        let to = self.lowering.results(result);
        self.lowering.assign(&to, computed.as_slice());
    }

    fn reg(&self, value: Value) -> Reg {
        self.lowering.reg(value)
    }

    fn kind(&self, value: Value) -> Kind {
        self.lowering.out.kind(self.reg(value))
    }

    fn type_of(&self, value: Value) -> Type {
        self.lowering.function.type_of(value)
    }

    fn long(&mut self, value: Reg) -> Reg {
        self.lowering.out.convert(value, Scalar::Long)
    }

    /// The register of an object, checked for null.
    fn object(&mut self, value: Value) -> Reg {
        let object = self.reg(value);
        let exists = self.lowering.out.compare_to(CompareOp::Ne, object, 0);
        self.require(exists, Hook::NullPointer, &[]);
        object
    }

    fn require_index(&mut self, index: Reg, length: Reg, hook: Hook) {
        let is_inside = self.lowering.out.below(index, length);
        let after = self.lowering.out.detour(is_inside);
        let args = [self.long(index), self.long(length)];
        self.throw(hook, &args);
        self.lowering.out.block = after;
    }

    /// Throws by way of `hook` unless `test` holds.
    fn require(&mut self, test: Reg, hook: Hook, args: &[Reg]) {
        let after = self.lowering.out.detour(test);
        self.throw(hook, args);
        self.lowering.out.block = after;
    }

    /// Ends the block.
    fn throw(&mut self, hook: Hook, args: &[Reg]) {
        let Some(callee) = self.hook(hook) else { return };
        let catch = self.lowering.catch;
        self.lowering.out.end(Exit::Call { callee, args: args.into(), results: Vec::new(), next: None, catch });
    }

    fn hook(&mut self, hook: Hook) -> Option<Callee> {
        let function = self.module.hook(hook);
        if function.is_none() {
            self.refuse(&format!("the module has no hook `{hook}`"));
        }
        function.map(Callee::Known)
    }

    fn serve(&mut self, service: Service, args: Vec<Reg>, result: Option<Kind>) -> Option<Reg> {
        let to = result.map(|kind| self.lowering.out.register(kind));
        self.lowering.out.step(to, Action::Host(HostAction::Serve { service, args }));
        to
    }

    /// Ends the run. What follows is never reached.
    fn refuse(&mut self, message: &str) {
        let message = self.program.text(message.encode_utf16().collect());
        self.serve(Service::Refuse(message), Vec::new(), None);
        self.lowering.out.interrupt(|_| Exit::Unreachable);
    }
}
