//! Calls and returns. The user's methods stay calls, and the library's are inlined at the user's line.

use super::Lowered;
use super::form::{Form, Operand};
use super::instance::{Instance, Outcome, Param, Signature};
use super::snapshots::Place;
use super::source::Source;
use super::translator::{Frame, Translator};
use crate::ir::{CoreOp, FuncId, InlinedCall, Inst, JavaOp, Op, Pointee, SelectorId, Space, Type, Value};
use alloc::format;
use alloc::vec::Vec;
use core::mem::replace;

/// A call takes as much of the compiler's stack as this many regions, and counts as them towards the limit.
const CALL_LEVELS: usize = 3;

impl Translator<'_, '_> {
    pub(super) fn invoke(&mut self, frame: &mut Frame, inst: &Inst) -> Lowered<Operand> {
        let mut args = inst.op.operands().into_iter().map(|arg| frame.operand(arg)).collect::<Vec<_>>();
        let (callee, checks_receiver) = match inst.op {
            Op::Core(CoreOp::Call { callee, .. }) => (callee, false),
            Op::Java(JavaOp::Invoke { callee, checks_receiver, .. }) => (callee, checks_receiver),
            Op::Java(JavaOp::InvokeVirtual { selector, .. }) => {
                (self.implementation(selector, &args[0]).ok_or_else(|| self.host_only(&inst.op))?, true)
            }
            _ => unreachable!("only calls come here"),
        };
        let method = &self.lowering.java.functions[callee];
        if let Some(builtin) = &method.builtin {
            return self.builtin(frame, inst, method, builtin, &args);
        }
        if method.region().is_none() || self.lowering.active.contains(&callee) {
            return Err(self.cannot_call(callee));
        }
        if checks_receiver && let Some(receiver) = args.first_mut() {
            *receiver = self.receiver(receiver.clone())?;
        }
        let source = self.lowering.source(callee);
        self.descend(CALL_LEVELS)?;
        let result = if source.is_library {
            let outer = self.library_call;
            self.library_call = outer.or(Some(callee));
            let result = self.inline(frame, &source, args);
            self.library_call = outer;
            result
        } else {
            let at = self.build.loc.span;
            self.call(frame, &source, args).map_err(|error| super::refusal::called_from(error, method, at))
        };
        self.lowering.depth -= CALL_LEVELS;
        result
    }

    /// The method that a buffer or struct has for `selector`: its layout tells its class.
    fn implementation(&self, selector: SelectorId, receiver: &Operand) -> Option<FuncId> {
        let Form::Reference { pointee: Pointee::Struct { layout }, .. } = receiver.form else { return None };
        let mut classes = self.lowering.java.classes.values();
        let class = classes.find(|class| class.layout.and_then(|id| self.lowering.layouts[id]) == Some(layout))?;
        class.methods.iter().find(|method| method.selector == selector).map(|method| method.function)
    }

    fn receiver(&mut self, receiver: Operand) -> Lowered<Operand> {
        self.for_each_case(&[receiver], &mut |translator, receiver| {
            let mut receiver = receiver[0].clone();
            match receiver.form {
                Form::Null => drop(translator.fault_on_null(Type::Void)?),
                Form::Reference { space, pointee, .. } => {
                    receiver.parts[0] = translator.pointer(&receiver);
                    receiver.form = Form::reference(space, pointee);
                }
                _ => {}
            }
            Ok(receiver)
        })
    }

    fn call(&mut self, caller: &Frame, source: &Source, mut args: Vec<Operand>) -> Lowered<Operand> {
        let mut params = args.iter().map(snapshot_param).collect::<Vec<_>>();
        loop {
            match self.lowering.instance(Signature { method: source.id, params: params.clone() })? {
                Outcome::Translated(instance) => return self.call_instance(&instance, &params, args),
                Outcome::MustInline => return self.inline(caller, source, args),
                Outcome::NeedsReferences => {
                    args.iter_mut().for_each(|arg| self.need_reference(arg));
                    params = args.iter().map(|arg| Param { form: arg.form.clone(), is_snapshot: false }).collect();
                }
            }
        }
    }

    fn call_instance(&mut self, instance: &Instance, params: &[Param], args: Vec<Operand>) -> Lowered<Operand> {
        self.descend(instance.depth)?;
        self.lowering.depth -= instance.depth;
        let mut result = Operand::new(instance.result.clone(), &[]);
        let mut values = Vec::new();
        for (param, arg) in params.iter().zip(args) {
            result.scope = result.scope.max(arg.scope);
            match param.form {
                Form::Plain(ty) => values.push(self.plain(arg, ty)?),
                _ => {
                    arg.snapshot.into_iter().for_each(|snapshot| self.use_snapshot(snapshot));
                    values.extend(arg.parts);
                }
            }
        }
        for &(shared, param) in &instance.shared {
            let slot = self.lowering.gpu.functions[instance.function].values[param].clone();
            let value = self.shared_memory(shared, slot.ty);
            let name = &mut self.build.function.values[value].name;
            *name = name.take().or(slot.name);
            values.push(value);
        }
        self.effects.has_barrier |= instance.effects.has_barrier;
        for &space in Space::ALL.iter().filter(|&&space| instance.effects.changes[space as usize]) {
            self.note_change(space);
        }
        let op = CoreOp::Call { callee: instance.function, args: values };
        let types = result.form.parts();
        match self.lowering.gpu.functions[instance.function].result {
            Type::Void => self.build.effect(op),
            ty if types.len() == 1 => result.parts.push(self.build.value(op, ty)),
            ty => {
                let tuple = self.build.value(op, ty);
                let parts =
                    (0..).zip(&types).map(|(index, &(ty, _))| self.build.value(CoreOp::Element { tuple, index }, ty));
                result.parts.extend(parts);
            }
        }
        if !types.iter().any(|(ty, _)| matches!(ty, Type::Ptr { space: Space::Private, .. })) {
            result.scope = 0;
        }
        Ok(result)
    }

    fn inline(&mut self, caller: &Frame, source: &Source, mut args: Vec<Operand>) -> Lowered<Operand> {
        self.lowering.active.push(source.id);
        let (at, next) = (self.build.loc, self.guesses.frames.len() + 1);
        let id = *self.guesses.frames.entry((caller.id, source.id, at.span)).or_insert(next);
        let mut call = caller.call;
        if !source.is_library {
            let callee = format!("{}.{}", source.function.owner, source.function.name);
            call = Some(self.lowering.gpu.calls.push(InlinedCall { callee, at }));
            args.iter_mut().for_each(|arg| arg.is_element = false);
        }
        let mut frame = Frame::root(source, args);
        (frame.id, frame.call) = (id, call);
        let result =
            if source.returns_at_end { self.inline_straight(&mut frame)? } else { self.inline_block(&mut frame)? };
        self.build.loc = at;
        self.lowering.active.pop();
        Ok(result)
    }

    fn inline_straight(&mut self, frame: &mut Frame) -> Lowered<Operand> {
        let (insts, result) = match &frame.source.body.insts[..] {
            [before @ .., Inst { op: Op::Java(JavaOp::Return { value }), .. }] => (before, *value),
            insts => (insts, None),
        };
        self.insts(frame, insts)?;
        Ok(result.map_or_else(Operand::erased, |value| frame.operand(value)))
    }

    fn inline_block(&mut self, frame: &mut Frame) -> Lowered<Operand> {
        let (source, label) = (frame.source, self.build.function.new_label());
        let result =
            self.declare(Place::Returned(frame.id), source.function.result, Some(&source.function.name), None)?;
        frame.exit = Some((label, result.clone()));
        let (body, _) =
            self.region(false, &mut |translator| translator.insts(frame, &source.body.insts).map(|()| None))?;
        self.build.effect(CoreOp::Block { label, body });
        self.read(&result, source.function.result)
    }

    pub(super) fn leave(&mut self, frame: &Frame, value: Option<Value>) -> Lowered<()> {
        let mut value = value.map_or_else(Operand::erased, |value| frame.operand(value));
        if let Some((label, result)) = &frame.exit {
            self.write(result, value)?;
            self.build.effect(CoreOp::Break { label: *label });
            return Ok(());
        }
        self.need_reference(&mut value);
        self.guesses.must_inline |= value.scope > 0;
        let form = self.join(&self.guesses.form(Place::Returned(0)), &value.form)?;
        let earlier = replace(&mut self.guesses.at(Place::Returned(0)).form, form.clone());
        self.guesses.were_wrong |= earlier != form && earlier != Form::Unset;
        let value = match self.coerce(value, &form)?.parts[..] {
            [] => None,
            [part] => Some(part),
            ref parts => {
                let ty = self.lowering.gpu.tuple_type(parts.iter().map(|&part| self.build.type_of(part)).collect());
                Some(self.build.value(CoreOp::Tuple { elements: parts.into() }, ty))
            }
        };
        self.build.effect(JavaOp::Return { value });
        Ok(())
    }
}

/// An F16 or BF16 goes by value, until the callee turns out to need the reference.
fn snapshot_param(arg: &Operand) -> Param {
    match arg.form.half_reference() {
        Some((_, scalar)) => Param { form: Form::Plain(scalar.into()), is_snapshot: true },
        None => Param { form: arg.form.clone(), is_snapshot: arg.snapshot.is_some() },
    }
}
