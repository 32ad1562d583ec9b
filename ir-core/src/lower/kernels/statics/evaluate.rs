//! Runs a class's initializer at compile time, as far as it computes only with numbers and arrays of them.

use super::Static;
use crate::ir::{
    BinaryOp, Builtin, ClassId, Const, CoreOp, Def, FuncId, GpuOp, Id, Inst, JavaOp, Label, Op, Region, Type, Value,
    Var, eval,
};
use crate::limits;
use crate::lower::kernels::Lowering;
use crate::lower::kernels::source::Source;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The calls and regions that the evaluation may be inside at once.
const MAX_DEPTH: usize = 64;

pub(super) fn initialize(lowering: &mut Lowering, class: ClassId) {
    Evaluator { lowering, steps: limits::MAX_INITIALIZER_STEPS, depth: 0 }.initialize(class);
}

struct Evaluator<'a, 'm> {
    lowering: &'a mut Lowering<'m>,
    steps: usize,
    depth: usize,
}

/// A value that is missing is unknown.
struct Frame<'s> {
    source: &'s Source,
    values: HashMap<Value, Static>,
    vars: HashMap<Var, Static>,
}

/// Why an instruction did not go on to the next.
enum Stop {
    Break(Label),
    Continue(Label),
    Return(Option<Static>),
    /// Only the host can run it.
    Unknown,
}

type Evaluated = Result<Option<Static>, Stop>;

impl Frame<'_> {
    fn get(&self, value: Value) -> Result<Static, Stop> {
        self.values.get(&value).cloned().ok_or(Stop::Unknown)
    }

    fn scalar(&self, value: Value) -> Result<Const, Stop> {
        if let Static::Scalar(constant) = self.get(value)? { Ok(constant) } else { Err(Stop::Unknown) }
    }

    fn index(&self, value: Value) -> Result<usize, Stop> {
        self.scalar(value)?.as_integer().and_then(|index| index.try_into().ok()).ok_or(Stop::Unknown)
    }
}

impl Evaluator<'_, '_> {
    /// A statement that cannot be run is skipped, and what it might have changed is forgotten.
    fn initialize(&mut self, class: ClassId) {
        let Some(initializer) = self.lowering.java.classes[class].initializer else { return };
        if self.depth >= MAX_DEPTH || !self.lowering.statics.started.insert(class) {
            return;
        }
        let source = self.lowering.source(initializer);
        let mut frame = Frame { source: &source, values: HashMap::new(), vars: HashMap::new() };
        self.depth += 1;
        for inst in &source.body.insts {
            if self.run(&mut frame, inst).is_err() {
                inst.walk(&mut |inner| self.forget(&mut frame, inner));
            }
        }
        self.depth -= 1;
    }

    fn forget(&mut self, frame: &mut Frame, inst: &Inst) {
        let statics = &mut self.lowering.statics;
        let held = match inst.op {
            Op::Core(CoreOp::Write { var, .. } | CoreOp::Declare { var, .. }) => frame.vars.remove(&var),
            Op::Core(CoreOp::Read { var }) => frame.vars.get(&var).cloned(),
            Op::Java(JavaOp::SetStatic { global, .. }) => statics.globals.remove(&global),
            Op::Java(JavaOp::GetStatic { global }) => statics.globals.get(&global).cloned(),
            _ => None,
        };
        let used =
            inst.op.operands().into_iter().chain(inst.op.regions().into_iter().filter_map(|region| region.result));
        for touched in used.filter_map(|value| frame.values.get(&value)).chain(&held) {
            if let Static::Array(array) = *touched {
                statics.with_rows(array).into_iter().for_each(|part| statics.arrays[part] = None);
            }
        }
    }

    fn region(&mut self, frame: &mut Frame, region: &Region) -> Evaluated {
        self.spend(1)?;
        if self.depth >= MAX_DEPTH {
            return Err(Stop::Unknown);
        }
        self.depth += 1;
        let outcome = region.insts.iter().try_for_each(|inst| self.run(frame, inst));
        self.depth -= 1;
        outcome?;
        region.result.map(|value| frame.get(value)).transpose()
    }

    fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::Unknown)?;
        Ok(())
    }

    fn run(&mut self, frame: &mut Frame, inst: &Inst) -> Result<(), Stop> {
        self.spend(1)?;
        let ty = inst.result.map_or(Type::Void, |result| frame.source.function.type_of(result));
        let value = match &inst.op {
            Op::Core(CoreOp::Call { callee, args }) | Op::Java(JavaOp::Invoke { callee, args, .. }) => {
                let args = args.iter().map(|&arg| frame.get(arg)).collect::<Result<_, _>>()?;
                self.call(*callee, args)?
            }
            Op::Core(op) => self.core(frame, op)?,
            Op::Java(JavaOp::Return { value }) => {
                return Err(Stop::Return(value.map(|value| frame.get(value)).transpose()?));
            }
            Op::Java(op) if let Some(outcome) = self.storage(frame, op, inst.result) => outcome?,
            op => Some(compute(op, ty, &|value| frame.values.get(&value))?),
        };
        frame.values.extend(inst.result.zip(value));
        Ok(())
    }

    fn call(&mut self, callee: FuncId, args: Vec<Static>) -> Evaluated {
        let method = &self.lowering.java.functions[callee];
        match &method.builtin {
            Some(Builtin::Op { op }) => {
                let ty = self.lowering.device_type(method.result).ok_or(Stop::Unknown)?;
                return compute(op, ty, &|position| args.get(position.index())).map(Some);
            }
            None if method.region().is_some() => {}
            _ => return Err(Stop::Unknown),
        }
        let source = self.lowering.source(callee);
        let values = source.function.params.iter().copied().zip(args).collect();
        match self.region(&mut Frame { source: &source, values, vars: HashMap::new() }, &source.body) {
            Err(Stop::Return(value)) => Ok(value),
            outcome => outcome,
        }
    }

    fn core(&mut self, frame: &mut Frame, op: &CoreOp) -> Evaluated {
        let (label, outcome) = match *op {
            CoreOp::Constant { value } => return Ok(Some(Static::Scalar(value))),
            CoreOp::Read { var } => return frame.vars.get(&var).cloned().ok_or(Stop::Unknown).map(Some),
            CoreOp::Declare { init: None, .. } => return Ok(None),
            CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value } => {
                frame.vars.insert(var, frame.get(value)?);
                return Ok(None);
            }
            CoreOp::If { test, ref then, ref otherwise } => {
                return self.region(frame, if frame.scalar(test)?.bits() != 0 { then } else { otherwise });
            }
            CoreOp::Break { label } => return Err(Stop::Break(label)),
            CoreOp::Continue { label } => return Err(Stop::Continue(label)),
            CoreOp::While { label, .. } | CoreOp::For { label, .. } => (label, self.repeat(frame, op)),
            CoreOp::Block { label, ref body } => (label, self.region(frame, body).map(drop)),
            CoreOp::Switch { label, selector, ref cases } => {
                let key = frame.scalar(selector)?.bits() as i32;
                let listed = cases.iter().position(|case| case.keys.contains(&key));
                let first = listed.or_else(|| cases.iter().position(|case| case.is_default)).unwrap_or(cases.len());
                (label, cases[first..].iter().try_for_each(|case| self.region(frame, &case.body).map(drop)))
            }
            _ => return Err(Stop::Unknown),
        };
        match outcome {
            Err(Stop::Break(left)) if left == label => Ok(None),
            outcome => outcome.map(|()| None),
        }
    }

    fn repeat(&mut self, frame: &mut Frame, op: &CoreOp) -> Result<(), Stop> {
        match *op {
            CoreOp::While { label, mut body_first, ref test, ref body, ref update } => {
                while core::mem::take(&mut body_first) || self.region(frame, test)? == Some(Static::Scalar(true.into()))
                {
                    self.round(frame, label, body)?;
                    self.region(frame, update)?;
                }
            }
            CoreOp::For { label, index: Def(index), start, compare, end, step, ref body, .. } => {
                let (mut next, end, step) = (frame.scalar(start)?, frame.scalar(end)?, frame.scalar(step)?);
                while eval::compare(compare, next.ty(), next.bits(), end.bits()) {
                    frame.values.insert(index, Static::Scalar(next));
                    self.round(frame, label, body)?;
                    let bits = eval::binary(BinaryOp::Add, next.ty(), next.bits(), step.bits());
                    next = Const::from_bits(next.ty(), bits.ok_or(Stop::Unknown)?);
                }
            }
            _ => unreachable!("only loops come here"),
        }
        Ok(())
    }

    fn round(&mut self, frame: &mut Frame, label: Label, body: &Region) -> Result<(), Stop> {
        match self.region(frame, body) {
            Err(Stop::Continue(continued)) if continued == label => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    /// `None` unless `op` concerns fields or arrays.
    fn storage(&mut self, frame: &Frame, op: &JavaOp, result: Option<Value>) -> Option<Evaluated> {
        let java = self.lowering.java;
        Some(match *op {
            JavaOp::Initialize { .. } => Ok(None),
            JavaOp::Cast { value } => frame.get(value).map(Some),
            JavaOp::GetStatic { global } if java.globals[global].is_final => {
                self.initialize(java.globals[global].class);
                self.lowering.statics.globals.get(&global).cloned().ok_or(Stop::Unknown).map(Some)
            }
            JavaOp::SetStatic { global, value } if java.globals[global].is_final => frame.get(value).map(|value| {
                self.lowering.statics.globals.insert(global, value);
                None
            }),
            JavaOp::NewArray { length } => self.new_array(frame, result, length),
            JavaOp::ArrayLength { array } => {
                self.array(frame, array).map(|array| Some(Static::Scalar((array.len() as i32).into())))
            }
            JavaOp::ArrayGet { array, index } => {
                self.element(frame, array, index).and_then(|element| element.clone().ok_or(Stop::Unknown).map(Some))
            }
            JavaOp::ArraySet { array, index, value } => frame.get(value).and_then(|value| {
                *self.element(frame, array, index)? = Some(value);
                Ok(None)
            }),
            _ => return None,
        })
    }

    /// An array of primitives, or of arrays of them.
    fn new_array(&mut self, frame: &Frame, array: Option<Value>, length: Value) -> Evaluated {
        let function = &frame.source.function;
        let element =
            array.and_then(|array| self.lowering.element_type(function.type_of(array))).ok_or(Stop::Unknown)?;
        let innermost = self.lowering.element_type(element).unwrap_or(element).scalar().ok_or(Stop::Unknown)?;
        let zero = Static::Scalar(Const::zero(innermost));
        let elements = match array.and_then(|array| frame.source.made.columns(array)) {
            Some(columns) => {
                let rows = (0..frame.index(length)?).map(|_| self.filled(frame.index(columns)?, Some(zero.clone())));
                rows.collect::<Result<_, _>>()?
            }
            None => return self.filled(frame.index(length)?, element.scalar().map(|_| zero)),
        };
        Ok(Some(self.keep(elements)))
    }

    fn filled(&mut self, length: usize, element: Option<Static>) -> Evaluated {
        if length > limits::MAX_PRIVATE_ARRAY as usize {
            return Err(Stop::Unknown);
        }
        self.spend(length + 1)?;
        Ok(Some(self.keep(alloc::vec![element; length])))
    }

    fn keep(&mut self, elements: Vec<Option<Static>>) -> Static {
        let arrays = &mut self.lowering.statics.arrays;
        arrays.push(Some(elements));
        Static::Array(arrays.len() - 1)
    }

    fn array(&mut self, frame: &Frame, array: Value) -> Result<&mut Vec<Option<Static>>, Stop> {
        let Static::Array(array) = frame.get(array)? else { return Err(Stop::Unknown) };
        self.lowering.statics.arrays[array].as_mut().ok_or(Stop::Unknown)
    }

    fn element(&mut self, frame: &Frame, array: Value, index: Value) -> Result<&mut Option<Static>, Stop> {
        self.array(frame, array)?.get_mut(frame.index(index)?).ok_or(Stop::Unknown)
    }
}

/// Arithmetic on scalars, and the making of vectors.
fn compute<'v>(op: &Op, ty: Type, operand: &dyn Fn(Value) -> Option<&'v Static>) -> Result<Static, Stop> {
    let scalar = |value| if let Static::Scalar(constant) = *operand(value)? { Some(constant) } else { None };
    let value = match (op, ty) {
        (Op::Gpu(GpuOp::Pack { lanes }), _) => {
            lanes.iter().map(|&lane| scalar(lane)).collect::<Option<_>>().map(Static::Vector)
        }
        (_, Type::Scalar { scalar: ty }) => eval::fold(op, ty, &scalar).map(Static::Scalar),
        _ => None,
    };
    value.ok_or(Stop::Unknown)
}
