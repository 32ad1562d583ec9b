//! What the lowering reads off the definitions of values: their ops, constants and lists of axes.

use crate::ir::{CoreOp, Function, Loc, Op, TileOp, Value};
use alloc::vec::Vec;
use hashbrown::HashMap;

#[derive(Default)]
pub(super) struct Definitions {
    /// The ops without regions, by their results.
    ops: HashMap<Value, (Op, Loc)>,
    uses: HashMap<Value, u32>,
}

impl Definitions {
    pub(super) fn of(function: &Function) -> Self {
        let mut all = Self::default();
        function.walk(&mut |inst| {
            let result = inst.result.filter(|_| inst.op.regions().is_empty());
            all.ops.extend(result.map(|result| (result, (inst.op.clone(), inst.loc))));
        });
        function
            .region()
            .into_iter()
            .for_each(|body| body.for_each_use(&mut |value| *all.uses.entry(value).or_default() += 1));
        all
    }

    pub(super) fn op(&self, value: Value) -> Option<&Op> {
        self.ops.get(&value).map(|(op, _)| op)
    }

    pub(super) fn is_used_once(&self, value: Value) -> bool {
        self.uses.get(&value) == Some(&1)
    }

    pub(super) fn loc(&self, value: Value) -> Option<Loc> {
        self.ops.get(&value).map(|&(_, loc)| loc)
    }

    pub(super) fn tile_op(&self, value: Value) -> Option<&TileOp> {
        match self.op(value)? {
            Op::Tile(op) => Some(op),
            _ => None,
        }
    }

    /// The value of a constant integer or boolean.
    pub(super) fn constant(&self, value: Value) -> Option<i64> {
        match self.op(value)? {
            Op::Core(CoreOp::Constant { value }) => value.as_integer(),
            _ => None,
        }
    }

    /// The entries of a list of axes. Any other value is a list of itself.
    pub(super) fn entries(&self, list: Value) -> Vec<Value> {
        match self.tile_op(list) {
            Some(TileOp::Axes { values }) => values.clone(),
            _ => [list].into(),
        }
    }

    /// The entries of a list that is known to hold axis numbers.
    pub(super) fn axes(&self, list: Value) -> Vec<usize> {
        self.entries(list).into_iter().map(|entry| self.constant(entry).unwrap_or(0) as usize).collect()
    }
}
