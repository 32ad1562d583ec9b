//! Keeps tiles in variables only where control flow needs it, so that later steps see values.

use super::rewrite::{Outcome, Rewrite};
use super::shape::{Place, Shapes};
use crate::analysis::written_by;
use crate::ir::{Builder, CoreOp, Function, Inst, Op, Region, TileOp, Type, Value, Var};
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// Turns each `?:` of tiles into a variable, and gives a variable that is overwritten in straight-line code a fresh
/// one, which may have another shape.
pub(super) fn separate(function: &mut Function) -> Outcome {
    Separate::default().run(function)
}

/// Replaces the reads whose tile is known, then removes the tiles and variables that nothing needs.
pub(super) fn forward(function: &mut Function, shapes: &mut Shapes) -> Outcome {
    Forward::default().run(function)?;
    let stored = |inst: &Inst| matches!(inst.op, Op::Tile(TileOp::Write { .. }));
    let mut sources = Graph::default();
    let mut roots = Vec::new();
    function.walk(&mut |inst| {
        let operands = inst.op.operands().into_iter().map(Place::from);
        match (copy(function, inst), inst.result) {
            (Some([to, from]), _) => sources.link(to, from),
            (None, Some(result)) => operands.for_each(|operand| sources.link(result.into(), operand)),
            (None, None) if stored(inst) => roots.extend(operands),
            (None, None) => {}
        }
    });
    let live = sources.reach(roots);
    shapes.0.retain(|place, _| live.contains(place));
    Sweep { live }.run(function)
}

/// The reads of variables whose tiles are still needed once the variable has been written again.
pub(super) fn lasting_reads(function: &Function) -> HashSet<Value> {
    let mut lasting = HashSet::new();
    let mut regions = Vec::from_iter(function.region());
    while let Some(region) = regions.pop() {
        let (mut last_use, mut next_write) = (HashMap::new(), HashMap::new());
        for (position, inst) in region.insts.iter().enumerate().rev() {
            regions.extend(inst.op.regions());
            if let Some([Place::Value(tile), Place::Var(var)]) = copy(function, inst)
                && last_use.get(&tile).zip(next_write.get(&var)).is_some_and(|(used, written)| used >= written)
            {
                lasting.insert(tile);
            }
            inst.for_each_use(&mut |value| _ = last_use.entry(value).or_insert(position));
            next_write.extend(written_by(inst).into_iter().map(|var| (var, position)));
        }
    }
    lasting
}

/// The tile that `inst` copies: where to, and from where.
pub(super) fn copy(function: &Function, inst: &Inst) -> Option<[Place; 2]> {
    let (var, places) = match inst.op {
        Op::Core(CoreOp::Read { var }) => (var, [inst.result?.into(), var.into()]),
        Op::Core(CoreOp::Write { var, value } | CoreOp::Declare { var, init: Some(value) }) => {
            (var, [var.into(), value.into()])
        }
        _ => return None,
    };
    is_tile(function, var).then_some(places)
}

/// Links the places between which tiles are copied, both ways.
pub(super) fn copies(function: &Function) -> Graph<Place> {
    let mut graph = Graph::default();
    function.walk(&mut |inst| copy(function, inst).into_iter().for_each(|[to, from]| graph.join(to, from)));
    graph
}

pub(super) fn is_tile(function: &Function, var: Var) -> bool {
    function.vars[var].ty == Type::Tile
}

pub(super) struct Graph<Node>(HashMap<Node, Vec<Node>>);

impl<Node> Default for Graph<Node> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Node: Copy + Eq + core::hash::Hash> Graph<Node> {
    pub(super) fn link(&mut self, from: Node, to: Node) {
        self.0.entry(from).or_default().push(to);
    }

    pub(super) fn join(&mut self, one: Node, other: Node) {
        self.link(one, other);
        self.link(other, one);
    }

    /// The roots, and whatever they lead to.
    pub(super) fn reach(&self, mut roots: Vec<Node>) -> HashSet<Node> {
        let mut reached = HashSet::new();
        while let Some(node) = roots.pop() {
            if reached.insert(node) {
                roots.extend(self.0.get(&node).into_iter().flatten());
            }
        }
        reached
    }
}

#[derive(Default)]
struct Separate {
    /// The variable that now stands for each one of the source, and the list of instructions that declares it.
    current: HashMap<Var, (Var, usize)>,
    depth: usize,
    nulls: HashSet<Value>,
}

impl Separate {
    fn choose(&mut self, builder: &mut Builder, result: Value, test: Value, mut arms: [Region; 2]) -> Outcome {
        let (var, loc) = (builder.function.new_var(None, Type::Tile), builder.loc);
        self.inst(builder, Inst { result: None, op: CoreOp::Declare { var, init: None }.into(), loc })?;
        for arm in &mut arms {
            let write = arm.result.take().map(|value| CoreOp::Write { var, value });
            arm.insts.extend(write.map(|write| Inst { result: None, op: write.into(), loc }));
        }
        let [then, otherwise] = arms;
        self.inst(builder, Inst { result: None, op: CoreOp::If { test, then, otherwise }.into(), loc })?;
        self.keep(builder, Inst { result: Some(result), op: CoreOp::Read { var }.into(), loc })
    }
}

impl Rewrite for Separate {
    fn inst(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        let tile = inst.result.filter(|&result| builder.type_of(result) == Type::Tile);
        match (&mut inst.op, tile) {
            (Op::Core(CoreOp::If { test, then, otherwise }), Some(result)) => {
                return self.choose(builder, result, *test, [then, otherwise].map(core::mem::take));
            }
            (&mut Op::Core(CoreOp::Select { test, then, otherwise }), Some(result)) => {
                let arms = [then, otherwise].map(|value| Region { insts: Vec::new(), result: Some(value) });
                return self.choose(builder, result, test, arms);
            }
            (Op::Core(CoreOp::Null), Some(result)) => {
                self.nulls.insert(result);
                return Ok(());
            }
            (Op::Core(CoreOp::Declare { var, init }), _) if is_tile(builder.function, *var) => {
                init.take_if(|init| self.nulls.contains(init));
                self.current.insert(*var, (*var, self.depth));
            }
            (Op::Core(CoreOp::Write { var, value }), _) => match self.current.get_mut(var) {
                Some((current, depth)) if *depth == self.depth => {
                    let slot = builder.function.vars[*var].clone();
                    *current = builder.function.vars.push(slot);
                    inst.op = CoreOp::Declare { var: *current, init: Some(*value) }.into();
                }
                Some((current, _)) => *var = *current,
                None => {}
            },
            (Op::Core(CoreOp::Read { var }), _) => *var = self.current.get(var).map_or(*var, |current| current.0),
            _ => {}
        }
        self.depth += 1;
        let outcome = self.keep(builder, inst);
        self.depth -= 1;
        outcome
    }
}

#[derive(Default)]
struct Forward {
    known: HashMap<Var, Value>,
    replaced: HashMap<Value, Value>,
}

impl Rewrite for Forward {
    fn inst(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        inst.op.map_operands(|value| self.replaced.get(&value).copied().unwrap_or(value));
        match copy(builder.function, &inst) {
            Some([Place::Var(var), Place::Value(value)]) => {
                let name = builder.function.vars[var].name.clone();
                let slot = &mut builder.function.values[value];
                slot.name = slot.name.take().or(name);
                self.known.insert(var, value);
            }
            Some([Place::Value(result), Place::Var(var)]) if self.known.contains_key(&var) => {
                self.replaced.insert(result, self.known[&var]);
                return Ok(());
            }
            _ => {
                let written = written_by(&inst);
                for region in inst.op.regions_mut() {
                    self.forget(&written);
                    self.region(builder, region)?;
                }
                self.forget(&written);
            }
        }
        builder.insts.push(inst);
        Ok(())
    }
}

impl Forward {
    fn forget(&mut self, vars: &[Var]) {
        for var in vars {
            self.known.remove(var);
        }
    }
}

struct Sweep {
    live: HashSet<Place>,
}

impl Rewrite for Sweep {
    fn inst(&mut self, builder: &mut Builder, inst: Inst) -> Outcome {
        let made: Option<Place> = match inst.op {
            Op::Core(CoreOp::Declare { var, .. } | CoreOp::Write { var, .. }) => {
                is_tile(builder.function, var).then_some(var.into())
            }
            _ => inst.result.filter(|&result| builder.type_of(result) == Type::Tile).map(Place::from),
        };
        if made.is_some_and(|place| !self.live.contains(&place)) { Ok(()) } else { self.keep(builder, inst) }
    }
}
