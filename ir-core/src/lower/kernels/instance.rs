//! Translates a method for one combination of argument forms.
//!
//! A variable's form depends on assignments that come later, so a translation may learn that it guessed wrong. It then
//! records what it learnt, and runs again. Guesses only ever widen, and most methods need one attempt.

use super::access;
use super::form::{Form, Operand};
use super::snapshots::Place;
use super::translator::{Frame, Translator};
use super::variables::Guesses;
use super::{Lowered, Lowering};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, FuncId, Function, GlobalId, Pointee, Space, Type, Value};
use crate::lower::structure::tidy;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub method: FuncId,
    pub params: Vec<Param>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Param {
    pub form: Form,
    /// Whether the caller passes an F16 or BF16 value in place of a reference to it.
    pub is_snapshot: bool,
}

#[derive(Clone)]
pub(super) enum Outcome {
    Translated(Rc<Instance>),
    /// It returns private memory of its own, which only the caller's frame can keep.
    MustInline,
    /// It can tell a snapshot from a reference.
    NeedsReferences,
}

pub(super) struct Instance {
    pub function: FuncId,
    pub result: Form,
    pub effects: Effects,
    /// How deep its statements and calls nest.
    pub depth: usize,
    /// What the parameters after the method's own stand for.
    pub shared: Vec<(Shared, Value)>,
}

/// What a function does that its callers must know of.
#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    pub has_barrier: bool,
    /// For each [`Space`], whether its contents can change.
    pub changes: [bool; 3],
}

/// Memory that a kernel declares once, and hands down to the methods that use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    /// One `createLocal()` in the source: its method, and its result there.
    Local { method: FuncId, site: Option<Value>, pointee: Pointee },
    /// A `static final` array.
    Table(GlobalId),
}

impl Lowering<'_> {
    pub(super) fn kernel_instance(&mut self, method: FuncId) -> Lowered<Rc<Instance>> {
        let function = &self.java.functions[method];
        if function.region().is_none() || function.result != Type::Void {
            let message = format!("the kernel `{}` must be a `void` method with a body", function.name);
            return Err(Diagnostic::error(function.span, message).into());
        }
        let params = function.params.iter().map(|&param| self.kernel_param(function, param)).collect::<Lowered<_>>()?;
        match self.translate(&Signature { method, params }, true)? {
            Outcome::Translated(instance) => Ok(instance),
            Outcome::MustInline | Outcome::NeedsReferences => unreachable!("a kernel has no result and no snapshots"),
        }
    }

    fn kernel_param(&mut self, kernel: &Function, param: Value) -> Lowered<Param> {
        let ty = kernel.type_of(param);
        let form = match (ty, self.device_type(ty)) {
            (_, Some(Type::Void)) => Form::Erased,
            (Type::Scalar { .. }, _) => Form::Plain(ty),
            (Type::Object { class }, None) if let Some(layout) = self.java.classes[class].layout => {
                Form::reference(Space::Global, Pointee::Struct { layout: self.layout(layout) })
            }
            _ => return Err(super::refusal::bad_parameter(self.java, kernel, param)),
        };
        Ok(Param { form, is_snapshot: false })
    }

    pub(super) fn instance(&mut self, signature: Signature) -> Lowered<Outcome> {
        if let Some(known) = self.instances.get(&signature) {
            return Ok(known.clone());
        }
        let outcome = self.translate(&signature, false)?;
        self.instances.insert(signature, outcome.clone());
        Ok(outcome)
    }

    fn translate(&mut self, signature: &Signature, is_kernel: bool) -> Lowered<Outcome> {
        let mut guesses = Guesses::default();
        loop {
            guesses.were_wrong = false;
            let (active, depth) = (self.active.len(), self.depth);
            self.active.push(signature.method);
            let attempt = self.attempt(signature, is_kernel, &mut guesses);
            self.active.truncate(active);
            self.depth = depth;
            self.has_abandoned |= guesses.must_inline || guesses.were_wrong;
            if guesses.must_inline {
                return Ok(Outcome::MustInline);
            }
            if guesses.is_exact(Place::Parameter) {
                return Ok(Outcome::NeedsReferences);
            }
            if !guesses.were_wrong || self.budget == 0 && attempt.is_err() {
                return self.complete(signature, attempt?).map(|instance| Outcome::Translated(instance.into()));
            }
        }
    }

    fn attempt(&mut self, signature: &Signature, is_kernel: bool, guesses: &mut Guesses) -> Lowered<Attempt> {
        let source = self.source(signature.method);
        let Function { name, owner, span, .. } = &source.function;
        let mut function = Function { name: name.clone(), owner: owner.clone(), span: *span, ..Function::default() };
        let mut translator = Translator::new(self, &mut function, guesses, is_kernel);
        let args = signature.params.iter().zip(&source.function.params).map(|(param, &value)| {
            let mut arg = Operand::new(param.form.clone(), &[]);
            for slot in super::variables::slots(&param.form, source.function.values[value].name.as_deref()) {
                arg.parts.push(translator.build.function.values.push(slot));
            }
            translator.build.function.params.extend(&arg.parts);
            arg.snapshot = param.is_snapshot.then(|| translator.parameter_snapshot());
            arg
        });
        let args = args.collect();
        let mut body = translator.region(false, &mut |translator| {
            translator.insts(&mut Frame::root(&source, Vec::clone(&args)), &source.body.insts).map(|()| None)
        })?;
        let Translator { prologue, effects, shared, copies, deepest, .. } = translator;
        body.0.insts.splice(..0, prologue);
        let result = guesses.form(Place::Returned(0));
        function.result = match result.parts()[..] {
            [] => Type::Void,
            [(ty, _)] => ty,
            ref parts => self.gpu.tuple_type(parts.iter().map(|&(ty, _)| ty).collect()),
        };
        function.body = Body::Nested(body.0);
        let depth = deepest - self.depth;
        let instance = Instance { function: self.gpu.functions.next_id(), result, effects, depth, shared };
        Ok(Attempt { function, instance, copies })
    }

    fn complete(&mut self, signature: &Signature, attempt: Attempt) -> Lowered<Instance> {
        let Attempt { mut function, mut instance, copies } = attempt;
        if !copies.storage.is_empty() || !self.java.functions[signature.method].read_only.is_empty() {
            self.check_writes(signature, &function, &copies)?;
        }
        tidy(&mut function);
        for ((_, value), &param) in instance.shared.iter_mut().rev().zip(function.params.iter().rev()) {
            *value = param;
        }
        self.gpu.functions.push(function);
        Ok(instance)
    }

    /// Refuses a lost write to a copy, and warns of a write to an `@RO` buffer.
    fn check_writes(&mut self, signature: &Signature, function: &Function, copies: &access::Copies) -> Lowered<()> {
        while let Some(callee) = self.gpu.functions.get(self.writes.next_id()) {
            self.writes.push(access::writes(callee, &access::Copies::default(), &self.writes, &self.gpu.layouts)?);
        }
        let writes = access::writes(function, copies, &self.writes, &self.gpu.layouts)?;
        let method = &self.java.functions[signature.method];
        let mut first_part = 0;
        for (position, param) in (0..).zip(&signature.params) {
            if matches!(param.form, Form::Reference { space: Space::Global, .. })
                && method.read_only.contains(&position)
                && let Some(write) = writes[first_part]
            {
                self.warnings.push(access::read_only_warning(function, first_part, write));
            }
            first_part += param.form.parts().len();
        }
        Ok(())
    }
}

struct Attempt {
    function: Function,
    instance: Instance,
    copies: access::Copies,
}
