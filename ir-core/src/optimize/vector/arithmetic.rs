//! Gathers independent ops of one kind into an op on a vector, where a target has one that is faster.
//!
//! F16 and BF16 arithmetic comes in pairs. A correctly rounded `float` division or square root branches to a slow path for
//! extreme operands, and nothing overlaps across a branch; four of them together need only one.

use crate::analysis::{Effect, Numbers, Reference, defined_in_loops, effect};
use crate::ir::{BinaryOp, Builder, CoreOp, FloatMode, Function, GpuOp, Inst, JavaOp, MathOp, Op, Scalar, Type, Value};
use crate::optimize::unit::Unit;
use alloc::collections::VecDeque;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// How far ahead to look for partners.
const WINDOW: usize = 192;

/// The ops that can be gathered with each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind {
    /// Without one, a square root.
    op: Option<BinaryOp>,
    element: Scalar,
}

impl Kind {
    pub(super) fn of(function: &Function, inst: &Inst, float: FloatMode) -> Option<Self> {
        let op = match inst.op {
            Op::Java(JavaOp::Binary { op, .. }) => Some(op),
            Op::Java(JavaOp::Math { op: MathOp::Sqrt, .. }) => None,
            _ => return None,
        };
        let element = function.type_of(inst.result?).scalar()?;
        let gains = match element {
            Scalar::Float => matches!(op, None | Some(BinaryOp::Div)) && float != FloatMode::Fast,
            Scalar::F16 | Scalar::BF16 => matches!(op, Some(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)),
            _ => false,
        };
        gains.then_some(Self { op, element })
    }

    pub(super) fn lanes(self) -> usize {
        if self.element == Scalar::Float { 4 } else { 2 }
    }
}

pub(super) fn gather_arithmetic(unit: &mut Unit, numbers: &Numbers) {
    let float = unit.options.float;
    if !unit.function.nested().any(&mut |inst| Kind::of(unit.function, inst, float).is_some()) {
        return;
    }
    let mut gatherer = Gatherer { numbers, float, in_loops: defined_in_loops(unit.function), lanes: HashMap::new() };
    unit.function.walk(&mut |inst| gatherer.note(inst));
    unit.function.edit_body(|function, body| {
        body.for_each_region_mut(&mut |region| {
            let mut rest = VecDeque::from(core::mem::take(&mut region.insts));
            let mut builder = Builder::new(function, Default::default());
            while let Some(first) = rest.pop_front() {
                let Some((kind, partners)) = gatherer.partners(builder.function, &first, &rest) else {
                    builder.insts.push(first);
                    continue;
                };
                unit.remarks.applied(first.loc.span, format!("computed {} at a time", partners.len() + 1));
                let mut group = Vec::from([first]);
                for (removed, position) in with_inputs(&rest, &partners).into_iter().enumerate() {
                    let list = if partners.contains(&position) { &mut group } else { &mut builder.insts };
                    list.extend(rest.remove(position - removed));
                }
                gatherer.build_vector_op(&mut builder, kind, group);
            }
            region.insts = builder.insts;
        })
    });
}

struct Gatherer<'m> {
    numbers: &'m Numbers<'m>,
    float: FloatMode,
    in_loops: HashSet<Value>,
    /// The vector and lane of each value that is one.
    lanes: HashMap<Value, (Value, u8)>,
}

impl Gatherer<'_> {
    fn note(&mut self, inst: &Inst) {
        if let (&Op::Gpu(GpuOp::Lane { vector, lane }), Some(result)) = (&inst.op, inst.result) {
            self.lanes.insert(result, (vector, lane));
        }
    }

    /// The positions in `rest` of the ops to gather with `first`.
    fn partners(&self, function: &Function, first: &Inst, rest: &VecDeque<Inst>) -> Option<(Kind, Vec<usize>)> {
        // Outside loops, other threads hide a division's branch, and the target's own op takes fewer instructions.
        let repeats = self.in_loops.contains(&first.result?);
        let kind = Kind::of(function, first, self.float).filter(|kind| repeats || kind.element != Scalar::Float)?;
        let mut ready = self.ready(function, kind, first, rest).peekable();
        let nearest = *ready.peek()?;
        let partners = match kind.lanes() {
            2 => [ready.find(|&position| self.pack_freely(first, &rest[position])).unwrap_or(nearest)].into(),
            lanes => ready.take(lanes - 1).collect(),
        };
        Some((kind, partners))
    }

    /// Whether no operand would have to be taken out of one word and put in another.
    fn pack_freely(&self, low: &Inst, high: &Inst) -> bool {
        low.op.operands().iter().zip(&high.op.operands()).all(|(low, high)| {
            match (self.lanes.get(low), self.lanes.get(high)) {
                (Some(&(vector, lane)), Some(&other)) if low != high => lane % 2 == 0 && other == (vector, lane + 1),
                (low, high) => low == high,
            }
        })
    }

    /// The positions in `rest` of the ops of `kind` whose operands could all be computed before `first`.
    fn ready(
        &self,
        function: &Function,
        kind: Kind,
        first: &Inst,
        rest: &VecDeque<Inst>,
    ) -> impl Iterator<Item = usize> {
        let mut later: HashSet<_> = first.result.into_iter().collect();
        let (mut written, mut stores) = (HashSet::new(), Vec::<Reference>::new());
        let can_pass = |inst: &&Inst| !inst.any(&mut |inner| inner.op.leaves() || effect(&inner.op) == Effect::Any);
        rest.iter().take(WINDOW).take_while(can_pass).enumerate().filter_map(move |(position, inst)| {
            let is_ready = inst.op.operands().iter().all(|operand| !later.contains(operand));
            let own_kind = Kind::of(function, inst, self.float);
            let can_move = match (&inst.op, Reference::of(function, self.numbers, inst)) {
                (Op::Core(CoreOp::Read { var }), _) => !written.contains(var),
                (_, Some(load)) => !load.is_store && !stores.iter().any(|store| store.may_overlap(&load)),
                (op, None) => effect(op) == Effect::None && own_kind.is_none(),
            };
            later.extend(inst.result.filter(|_| !(is_ready && can_move)));
            inst.walk(&mut |inner| match inner.op {
                Op::Core(CoreOp::Declare { var, .. } | CoreOp::Write { var, .. }) => written.extend([var]),
                _ => stores.extend(Reference::of(function, self.numbers, inner).filter(|store| store.is_store)),
            });
            (is_ready && own_kind == Some(kind)).then_some(position)
        })
    }

    /// Spare lanes repeat the last.
    fn build_vector_op(&mut self, builder: &mut Builder, kind: Kind, group: Vec<Inst>) {
        let ty = Type::Vector { element: kind.element, lanes: kind.lanes() as u8 };
        builder.loc = group[0].loc;
        let (mut op, mut side) = (group[0].op.clone(), 0);
        op.map_operands(|_| {
            let lanes = (0..kind.lanes()).map(|lane| group[lane.min(group.len() - 1)].op.operands()[side]).collect();
            side += 1;
            builder.value(GpuOp::Pack { lanes }, ty)
        });
        let vector = builder.value(op, ty);
        for (inst, lane) in group.into_iter().zip(0..) {
            let inst = Inst { op: GpuOp::Lane { vector, lane }.into(), ..inst };
            self.note(&inst);
            builder.insts.push(inst);
        }
    }
}

/// `partners`, and the positions of what they need from `rest`, in order.
fn with_inputs(rest: &VecDeque<Inst>, partners: &[usize]) -> Vec<usize> {
    let mut needed = HashSet::new();
    let mut is_needed = |position: &usize| {
        let inst = &rest[*position];
        let is_needed = partners.contains(position) || inst.result.is_some_and(|result| needed.contains(&result));
        needed.extend(inst.op.operands().into_iter().filter(|_| is_needed));
        is_needed
    };
    let mut positions: Vec<_> = (0..=partners.last().copied().unwrap_or(0)).rev().filter(&mut is_needed).collect();
    positions.reverse();
    positions
}
