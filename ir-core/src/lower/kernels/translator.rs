//! Walks a method's instructions, and builds their device code.

use super::access::Copies;
use super::form::{Form, Operand};
use super::instance::{Effects, Shared};
use super::snapshots::{Clock, Place};
use super::source::Source;
use super::variables::{Binding, Guesses};
use super::{Lowered, Lowering};
use crate::ir::{
    Builder, CallId, Case, Const, CoreOp, Def, FuncId, Function, Inst, JavaOp, Label, Loc, Op, Region, Table, Type,
    Value, Var,
};
use crate::limits;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::{replace, take};
use hashbrown::HashMap;

/// One attempt at one device function.
pub(super) struct Translator<'a, 'm> {
    pub lowering: &'a mut Lowering<'m>,
    pub build: Builder<'a>,
    pub guesses: &'a mut Guesses,
    pub is_kernel: bool,
    /// Allocations that go before the body.
    pub prologue: Vec<Inst>,
    /// For each enclosing region, whether it repeats.
    pub scopes: Vec<bool>,
    /// The greatest depth reached, in called methods too.
    pub deepest: usize,
    pub known: Table<Value, Option<Known>>,
    pub clock: Clock,
    pub effects: Effects,
    pub shared: Vec<(Shared, Value)>,
    pub copies: Copies,
    /// The library method that the user called, while its body is being inlined.
    pub library_call: Option<FuncId>,
}

/// How a device value was made, where that lets a later op be plainer.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Constant(Const),
    /// `(long) value` of an `int`.
    Widened(Value),
    /// The bits of `value` as another type.
    Bitcast(Value),
    /// The address of `base[index]`.
    Element {
        base: Value,
        index: Value,
    },
}

/// The method being walked: the function's own, or one inlined into it.
pub(super) struct Frame<'s> {
    pub source: &'s Source,
    /// The same in every attempt; 0 for the function's own method.
    pub id: usize,
    pub call: Option<CallId>,
    /// The device value of each value that is nothing but that, as most are.
    plain: Table<Value, Option<(Value, Type)>>,
    others: HashMap<Value, Operand>,
    pub variables: Table<Var, Option<Binding>>,
    labels: Table<Label, Label>,
    /// The block that an inlined `return` leaves, and the variable that takes its value.
    pub exit: Option<(Label, Binding)>,
}

impl<'s> Frame<'s> {
    pub(super) fn root(source: &'s Source, args: Vec<Operand>) -> Self {
        let Function { params, values, vars, labels, .. } = &source.function;
        let (plain, variables, labels) = (values.side(None), vars.side(None), labels.side(Label(0)));
        let mut frame =
            Self { source, id: 0, call: None, plain, others: HashMap::new(), variables, labels, exit: None };
        params.iter().zip(args).for_each(|(&param, arg)| frame.set(param, arg));
        frame
    }

    pub(super) fn set(&mut self, value: Value, operand: Operand) {
        match operand {
            Operand { form: Form::Plain(ty), is_element: false, scope: 0, snapshot: None, ref parts } => {
                self.plain[value] = Some((parts[0], ty));
            }
            _ => _ = self.others.insert(value, operand),
        }
    }

    pub(super) fn operand(&self, value: Value) -> Operand {
        match self.plain[value] {
            Some((plain, ty)) => Operand::new(Form::Plain(ty), &[plain]),
            None => self.others.get(&value).cloned().unwrap_or_default(),
        }
    }

    pub(super) fn binding(&self, var: Var) -> &Binding {
        self.variables[var].as_ref().expect("a variable is declared before its use")
    }

    pub(super) fn type_of(&self, value: Option<Value>) -> Type {
        value.map_or(Type::Void, |value| self.source.function.type_of(value))
    }
}

/// A region, and what it yields unless it leaves.
pub(super) type Arm = (Region, Option<Operand>);

impl<'a, 'm> Translator<'a, 'm> {
    pub(super) fn new(
        lowering: &'a mut Lowering<'m>,
        function: &'a mut Function,
        guesses: &'a mut Guesses,
        is_kernel: bool,
    ) -> Self {
        let loc = function.span.into();
        Self {
            lowering,
            build: Builder::new(function, loc),
            guesses,
            is_kernel,
            prologue: Vec::new(),
            scopes: Vec::new(),
            deepest: 0,
            known: Table::default(),
            clock: Clock::default(),
            effects: Effects::default(),
            shared: Vec::new(),
            copies: Copies::default(),
            library_call: None,
        }
    }

    /// The region that `fill` builds.
    pub(super) fn region(
        &mut self,
        repeats: bool,
        fill: &mut dyn FnMut(&mut Self) -> Lowered<Option<Operand>>,
    ) -> Lowered<Arm> {
        self.descend(1)?;
        let (outer, loc) = (take(&mut self.build.insts), self.build.loc);
        self.scopes.push(repeats);
        let yielded = fill(self)?.filter(|_| !self.has_left());
        self.scopes.pop();
        self.build.loc = loc;
        self.lowering.depth -= 1;
        Ok((replace(&mut self.build.insts, outer).into(), yielded))
    }

    /// Goes `levels` deeper. The caller comes back up.
    pub(super) fn descend(&mut self, levels: usize) -> Lowered<()> {
        self.lowering.depth += levels;
        self.deepest = self.deepest.max(self.lowering.depth);
        if self.lowering.depth > limits::MAX_IR_NESTING {
            return Err(self.refuse("nest statements and calls so deeply"));
        }
        Ok(())
    }

    pub(super) fn has_left(&self) -> bool {
        self.build.insts.last().is_some_and(|last| last.op.leaves())
    }

    pub(super) fn insts(&mut self, frame: &mut Frame, insts: &[Inst]) -> Lowered<()> {
        self.build.insts.reserve(insts.len());
        for inst in insts {
            if self.has_left() {
                break;
            }
            if !frame.source.is_library {
                self.build.loc = Loc { span: inst.loc.span, call: frame.call };
            }
            self.spend(1)?;
            if self.scalar_inst(frame, inst) {
                continue;
            }
            let operand = self.inst(frame, inst)?;
            if let Some(result) = inst.result {
                self.name(frame, &operand, &frame.source.function.values[result].name);
                frame.set(result, operand);
            }
        }
        Ok(())
    }

    /// Translates `inst` if it only moves or computes plain scalars, which needs no [`Operand`].
    #[inline(never)]
    fn scalar_inst(&mut self, frame: &mut Frame, inst: &Inst) -> bool {
        let plain = |value: Value| frame.plain[value].map(|(plain, _)| plain);
        let ty = frame.type_of(inst.result);
        let translated = match inst.op {
            Op::Core(CoreOp::Constant { value }) => self.constant(value),
            Op::Core(CoreOp::Read { var }) => match frame.variables[var] {
                Some(Binding::FixedScalar(value)) => value,
                Some(Binding::Scalar(var)) => self.build.read(var),
                _ => return false,
            },
            Op::Java(JavaOp::Binary { op, lhs, rhs, plain: is_plain })
                if let (Some(lhs), Some(rhs)) = (plain(lhs), plain(rhs)) =>
            {
                self.compute_value(JavaOp::Binary { op, lhs, rhs, plain: is_plain }.into(), ty)
            }
            _ => return false,
        };
        if let Some(result) = inst.result {
            self.name_value(frame, translated, &frame.source.function.values[result].name);
            frame.plain[result] = Some((translated, self.build.type_of(translated)));
        }
        true
    }

    pub(super) fn spend(&mut self, instructions: usize) -> Lowered<()> {
        self.lowering.budget = self.lowering.budget.saturating_sub(instructions);
        if self.lowering.budget == 0 {
            return Err(self.too_large("expand to", limits::MAX_KERNEL_INSTRUCTIONS, "instructions"));
        }
        Ok(())
    }

    /// Gives the operand's main part the name of the user's variable, unless it has one.
    pub(super) fn name(&mut self, frame: &Frame, operand: &Operand, name: &Option<String>) {
        if matches!(operand.form, Form::Plain(_) | Form::Reference { .. } | Form::Array { .. }) {
            self.name_value(frame, operand.parts[0], name);
        }
    }

    pub(super) fn name_value(&mut self, frame: &Frame, value: Value, name: &Option<String>) {
        if name.is_some() && !frame.source.is_library && !self.is_named(value) {
            self.build.function.values[value].name = name.clone();
        }
    }

    /// Those ops that recurse come first, and each has a function of its own, to keep this stack frame small.
    fn inst(&mut self, frame: &mut Frame, inst: &Inst) -> Lowered<Operand> {
        match &inst.op {
            Op::Core(CoreOp::If { test, then, otherwise }) => {
                self.conditional(frame, inst.result, *test, [then, otherwise])
            }
            Op::Core(op @ (CoreOp::While { .. } | CoreOp::For { .. })) => self.repetition(frame, op),
            Op::Core(op @ (CoreOp::Switch { .. } | CoreOp::Block { .. })) => self.labelled(frame, op),
            Op::Core(CoreOp::Call { .. }) | Op::Java(JavaOp::Invoke { .. } | JavaOp::InvokeVirtual { .. }) => {
                self.invoke(frame, inst)
            }
            Op::Core(op) => self.core(frame, inst, op),
            Op::Java(op) => self.java(frame, inst, op),
            op => Err(self.host_only(op)),
        }
    }

    fn core(&mut self, frame: &mut Frame, inst: &Inst, op: &CoreOp) -> Lowered<Operand> {
        match *op {
            CoreOp::Null => return Ok(Operand::new(Form::Null, &[])),
            CoreOp::Select { .. } if frame.type_of(inst.result).scalar().is_some() => {
                return self.arithmetic(frame, inst);
            }
            CoreOp::Read { var } => return self.read_variable(frame, var),
            CoreOp::Declare { var, init } => self.declare_variable(frame, var, init.map(|init| frame.operand(init)))?,
            CoreOp::Write { var, value } => self.write_variable(frame, var, frame.operand(value))?,
            CoreOp::Break { label } => self.build.effect(CoreOp::Break { label: frame.labels[label] }),
            CoreOp::Continue { label } => self.build.effect(CoreOp::Continue { label: frame.labels[label] }),
            CoreOp::Unreachable => self.build.effect(CoreOp::Unreachable),
            _ => return Err(self.host_only(&inst.op)),
        }
        Ok(Operand::erased())
    }

    fn java(&mut self, frame: &mut Frame, inst: &Inst, op: &JavaOp) -> Lowered<Operand> {
        let ty = frame.type_of(inst.result);
        match *op {
            JavaOp::Compare { op, lhs, rhs } if frame.type_of(Some(lhs)).scalar().is_none() => {
                self.compare_references(op, [frame.operand(lhs), frame.operand(rhs)])
            }
            JavaOp::Unary { .. } | JavaOp::Binary { .. } | JavaOp::Compare { .. } | JavaOp::Math { .. } => {
                self.arithmetic(frame, inst)
            }
            JavaOp::Convert { .. } | JavaOp::Bitcast { .. } => self.arithmetic(frame, inst),
            JavaOp::Return { value } => self.leave(frame, value).map(|()| Operand::erased()),
            JavaOp::Cast { value } => Ok(frame.operand(value)),
            JavaOp::Initialize { .. } | JavaOp::ClassLiteral { .. } => Ok(Operand::erased()),
            JavaOp::String { ref text } => Ok(super::printing::literal(String::from_utf16_lossy(text))),
            JavaOp::GetStatic { global } => self.read_static(global),
            JavaOp::NewArray { length } => self.new_array(frame, inst.result, length),
            JavaOp::ArrayLength { array } => self.array_length(frame.operand(array)),
            JavaOp::ArrayGet { array, index } => {
                let index = self.value(frame, index)?;
                self.array_get(frame.operand(array), index, ty)
            }
            JavaOp::ArraySet { array, index, value } => self.array_set(frame, array, index, value),
            _ => Err(self.host_only(&inst.op)),
        }
    }

    /// The device value of a Java scalar.
    pub(super) fn value(&mut self, frame: &Frame, value: Value) -> Lowered<Value> {
        match frame.plain[value] {
            Some((plain, _)) => Ok(plain),
            None => self.plain(frame.operand(value), frame.type_of(Some(value))),
        }
    }

    fn arithmetic(&mut self, frame: &Frame, inst: &Inst) -> Lowered<Operand> {
        let op = self.with_operands(&inst.op, &mut |translator, value| translator.value(frame, value))?;
        Ok(self.compute(op, frame.type_of(inst.result)))
    }

    /// A copy of `op` with each operand translated.
    pub(super) fn with_operands(
        &mut self,
        op: &Op,
        translate: &mut dyn FnMut(&mut Self, Value) -> Lowered<Value>,
    ) -> Lowered<Op> {
        let (mut op, mut outcome) = (op.clone(), Ok(()));
        op.map_operands(|value| match outcome {
            Ok(()) => translate(self, value).map_err(|error| outcome = Err(error)).unwrap_or(value),
            Err(_) => value,
        });
        outcome.map(|()| op)
    }

    fn conditional(
        &mut self,
        frame: &mut Frame,
        result: Option<Value>,
        test: Value,
        arms: [&Region; 2],
    ) -> Lowered<Operand> {
        let test = self.value(frame, test)?;
        let place = result.map(|result| Place::Result(frame.id, result));
        let mut arm = |translator: &mut Self, holds: bool| {
            let region = arms[usize::from(!holds)];
            translator.insts(frame, &region.insts)?;
            Ok(region.result.map_or_else(Operand::erased, |value| frame.operand(value)))
        };
        // As in Java, what `if (DEBUG)` guards need not be fit for a kernel.
        match self.constant_of(test).filter(|_| self.library_call.is_some() || !self.is_named(test)) {
            Some(truth) => arm(self, truth.bits() != 0),
            None => self.branch(test, place, &mut arm),
        }
    }

    /// A region of statements, or a loop's test.
    fn statements(&mut self, frame: &mut Frame, region: &Region, repeats: bool) -> Lowered<Region> {
        let (translated, yielded) = self.region(repeats, &mut |translator| {
            translator.insts(frame, &region.insts)?;
            let result = region.result.filter(|_| !translator.has_left());
            result.map(|test| translator.value(frame, test).map(|test| translator.operand_of(test))).transpose()
        })?;
        Ok(Region { result: yielded.map(|test| test.parts[0]), ..translated })
    }

    fn label(&mut self, frame: &mut Frame, label: Label) -> Label {
        let translated = self.build.function.labels.push(frame.source.function.labels[label].clone());
        frame.labels[label] = translated;
        translated
    }

    fn repetition(&mut self, frame: &mut Frame, op: &CoreOp) -> Lowered<Operand> {
        let start = self.clock.enter_loop();
        let op = match *op {
            CoreOp::While { label, body_first, ref test, ref body, ref update } => CoreOp::While {
                label: self.label(frame, label),
                body_first,
                test: self.statements(frame, test, true)?,
                body: self.statements(frame, body, true)?,
                update: self.statements(frame, update, true)?,
            },
            CoreOp::For { label, index: Def(counter), start, compare, end, step, unroll, ref body, .. } => {
                let (start, end, step) = (self.value(frame, start)?, self.value(frame, end)?, self.value(frame, step)?);
                let index = self.build.function.values.push(frame.source.function.values[counter].clone());
                frame.set(counter, self.operand_of(index));
                let (label, body) = (self.label(frame, label), self.statements(frame, body, true)?);
                CoreOp::For { label, index: Def(index), start, compare, end, step, plain: false, unroll, body }
            }
            _ => unreachable!("only loops come here"),
        };
        self.leave_loop(start);
        self.build.effect(op);
        Ok(Operand::erased())
    }

    fn labelled(&mut self, frame: &mut Frame, op: &CoreOp) -> Lowered<Operand> {
        let op = match *op {
            CoreOp::Block { label, ref body } => {
                CoreOp::Block { label: self.label(frame, label), body: self.statements(frame, body, false)? }
            }
            CoreOp::Switch { label, selector, ref cases } => {
                let (label, selector) = (self.label(frame, label), self.value(frame, selector)?);
                let mut translated = Vec::new();
                for Case { keys, is_default, body } in cases {
                    let body = self.statements(frame, body, false)?;
                    translated.push(Case { keys: keys.clone(), is_default: *is_default, body });
                }
                CoreOp::Switch { label, selector, cases: translated }
            }
            _ => unreachable!("only blocks and switches come here"),
        };
        self.build.effect(op);
        Ok(Operand::erased())
    }

    pub(super) fn operand_of(&self, value: Value) -> Operand {
        Operand::new(Form::Plain(self.build.type_of(value)), &[value])
    }

    pub(super) fn constant(&mut self, constant: impl Into<Const>) -> Value {
        let constant = constant.into();
        let value = self.build.constant(constant);
        *self.known.entry(value) = Some(Known::Constant(constant));
        value
    }

    pub(super) fn constant_of(&self, value: Value) -> Option<Const> {
        if let Some(Known::Constant(constant)) = *self.known.get(value)? { Some(constant) } else { None }
    }

    pub(super) fn is_named(&self, value: Value) -> bool {
        self.build.function.values[value].name.is_some()
    }

    /// How a temporary was made. A named value is used as it is, since the C declares it.
    pub(super) fn origin(&self, value: Value) -> Option<Known> {
        self.known.get(value)?.filter(|_| !self.is_named(value))
    }
}
