//! Lays out each structured op as branches.

use crate::ir::{
    BinaryOp, Block, BlockId, Builder, Case, CompareOp, CoreOp, Def, Edge, Function, Inst, ItemMut, JavaOp, Label, Op,
    Region, Table, Type, Value,
};
use crate::sort;
use alloc::vec;
use alloc::vec::Vec;

pub(super) fn build(function: &mut Function, body: Region) -> Table<BlockId, Block> {
    let (exits, returns_nothing) = (function.labels.side(None), function.result == Type::Void);
    let builder = Builder::new(function, Default::default());
    let mut flow = Flow { builder, blocks: Table::default(), order: Vec::new(), open: None, handler: None, exits };
    flow.builder.loc = flow.builder.function.span.into();
    let entry = flow.block(None);
    flow.blocks[entry].is_reached = true;
    flow.start(entry);
    flow.region(body);
    flow.end(if returns_nothing { JavaOp::Return { value: None }.into() } else { CoreOp::Unreachable.into() });
    flow.finish()
}

struct Flow<'f> {
    /// Holds the instructions of the open block.
    builder: Builder<'f>,
    blocks: Table<BlockId, Draft>,
    /// The blocks that control reaches, in the order in which they were started.
    order: Vec<BlockId>,
    open: Option<BlockId>,
    handler: Option<BlockId>,
    exits: Table<Label, Option<Exits>>,
}

struct Draft {
    block: Block,
    is_reached: bool,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
struct Exits {
    after: BlockId,
    again: BlockId,
}

impl Flow<'_> {
    fn region(&mut self, region: Region) -> Option<Value> {
        for inst in region.insts {
            if self.open.is_none() {
                break;
            }
            self.inst(inst);
        }
        region.result
    }

    fn inst(&mut self, Inst { result, op, loc }: Inst) {
        self.builder.loc = loc;
        match op {
            Op::Core(CoreOp::Declare { var, init: Some(value) }) => self.builder.write(var, value),
            Op::Core(CoreOp::Declare { init: None, .. }) => {}
            Op::Core(CoreOp::If { test, then, otherwise }) => self.conditional(test, [then, otherwise], result),
            Op::Core(CoreOp::While { label, body_first, test, body, update }) => {
                self.repeat(label, body_first, [test, body, update]);
            }
            Op::Core(CoreOp::For { label, index: Def(index), start, compare, end, step, plain, body, .. }) => {
                let [head, inside, again, after] = [Some(index), None, None, None].map(|param| self.block(param));
                self.jump(head, Some(start));
                self.start(head);
                let goes_on = self.builder.compare(compare, index, end);
                self.branch(goes_on, inside, after);
                self.exits[label] = Some(Exits { after, again });
                self.fill(inside, body, again);
                if self.start(again) {
                    self.builder.loc = loc;
                    let add = JavaOp::Binary { op: BinaryOp::Add, lhs: index, rhs: step, plain };
                    let next = self.builder.value(add, self.builder.type_of(index));
                    self.jump(head, Some(next));
                }
                self.start(after);
            }
            Op::Core(CoreOp::Switch { label, selector, cases }) => self.switch(label, selector, cases),
            Op::Core(CoreOp::Block { label, body }) => {
                let after = self.block(None);
                self.exits[label] = Some(Exits { after, again: after });
                self.region(body);
                self.jump(after, None);
                self.start(after);
            }
            Op::Core(CoreOp::Break { label }) => self.leave(self.exits[label].map(|exits| exits.after)),
            Op::Core(CoreOp::Continue { label }) => self.leave(self.exits[label].map(|exits| exits.again)),
            Op::Java(JavaOp::Try { body, caught: Def(caught), handler }) => self.guard(body, caught, handler),
            op if op.leaves() => self.end(op),
            op => self.builder.insts.push(Inst { result, op, loc }),
        }
    }

    fn conditional(&mut self, test: Value, [then, otherwise]: [Region; 2], result: Option<Value>) {
        let [taken, after] = [None, result].map(|param| self.block(param));
        let has_else = result.is_some() || !otherwise.insts.is_empty();
        let skipped = if has_else { self.block(None) } else { after };
        self.branch(test, taken, skipped);
        self.fill(taken, then, after);
        if has_else {
            self.fill(skipped, otherwise, after);
        }
        self.start(after);
    }

    fn repeat(&mut self, label: Label, body_first: bool, [test, body, update]: [Region; 3]) {
        let [head, inside, again, after] = [None; 4].map(|param| self.block(param));
        self.exits[label] = Some(Exits { after, again });
        let decide = |flow: &mut Self| {
            if flow.start(head) {
                match flow.region(test) {
                    Some(goes_on) => flow.branch(goes_on, inside, after),
                    None => flow.jump(inside, None),
                }
            }
        };
        let work = |flow: &mut Self| {
            flow.fill(inside, body, again);
            flow.fill(again, update, head);
        };
        if body_first {
            self.jump(inside, None);
            work(self);
            decide(self);
        } else {
            self.jump(head, None);
            decide(self);
            work(self);
        }
        self.start(after);
    }

    fn switch(&mut self, label: Label, selector: Value, cases: Vec<Case>) {
        let starts: Vec<BlockId> = (0..=cases.len()).map(|_| self.block(None)).collect();
        let after = starts[cases.len()];
        self.exits[label] = Some(Exits { after, again: after });
        let default = cases.iter().position(|case| case.is_default).map_or(after, |index| starts[index]);
        let keyed = cases.iter().zip(&starts).flat_map(|(case, &start)| case.keys.iter().map(move |&key| (key, start)));
        let mut keys: Vec<_> = keyed.collect();
        sort::ascending(&mut keys);
        self.search(selector, &keys, default);
        for (case, ends) in cases.into_iter().zip(starts.windows(2)) {
            self.fill(ends[0], case.body, ends[1]);
        }
        self.start(after);
    }

    /// A binary search of the sorted `keys`.
    fn search(&mut self, selector: Value, keys: &[(i32, BlockId)], default: BlockId) {
        match keys {
            [] => self.jump(default, None),
            &[(key, case)] => {
                let is_key = self.builder.compare_to(CompareOp::Eq, selector, key.into());
                self.branch(is_key, case, default);
            }
            _ => {
                let (low, high) = keys.split_at(keys.len() / 2);
                let halves = [low, high].map(|half| (self.block(None), half));
                let is_low = self.builder.compare_to(CompareOp::Lt, selector, high[0].0.into());
                self.branch(is_low, halves[0].0, halves[1].0);
                for (block, half) in halves {
                    self.start(block);
                    self.search(selector, half, default);
                }
            }
        }
    }

    fn guard(&mut self, body: Region, caught: Value, handler: Region) {
        let [inside, catch, after] = [None, Some(caught), None].map(|param| self.block(param));
        self.jump(inside, None);
        let outer = self.handler.replace(catch);
        self.fill(inside, body, after);
        self.handler = outer;
        self.blocks[catch].is_reached = true;
        self.fill(catch, handler, after);
        self.start(after);
    }

    /// Lays out `region` from `start`, if control gets there, and goes on to `next` with what it yields.
    fn fill(&mut self, start: BlockId, region: Region, next: BlockId) {
        if self.start(start) {
            let yielded = self.region(region).filter(|_| !self.blocks[next].block.params.is_empty());
            self.jump(next, yielded);
        }
    }

    fn block(&mut self, param: Option<Value>) -> BlockId {
        let block = Block { params: param.into_iter().collect(), ..Block::default() };
        self.blocks.push(Draft { block, is_reached: false })
    }

    /// Opens `block`, unless nothing has jumped to it.
    fn start(&mut self, block: BlockId) -> bool {
        self.open = self.blocks[block].is_reached.then_some(block);
        self.order.extend(self.open);
        self.blocks[block].block.handler = self.handler;
        self.open.is_some()
    }

    fn edge(&mut self, block: BlockId, arg: Option<Value>) -> Edge {
        self.blocks[block].is_reached |= self.open.is_some();
        Edge { block, args: arg.map_or(Vec::new(), |arg| vec![arg]) }
    }

    fn jump(&mut self, block: BlockId, arg: Option<Value>) {
        let to = self.edge(block, arg);
        self.end(CoreOp::Jump { to }.into());
    }

    fn branch(&mut self, test: Value, then: BlockId, otherwise: BlockId) {
        let (then, otherwise) = (self.edge(then, None), self.edge(otherwise, None));
        self.end(CoreOp::Branch { test, then, otherwise }.into());
    }

    fn leave(&mut self, target: Option<BlockId>) {
        match target {
            Some(block) => self.jump(block, None),
            None => self.end(CoreOp::Unreachable.into()),
        }
    }

    fn end(&mut self, op: Op) {
        self.builder.effect(op);
        let insts = core::mem::take(&mut self.builder.insts);
        if let Some(open) = self.open.take() {
            self.blocks[open].block.insts = insts;
        }
    }

    fn finish(mut self) -> Table<BlockId, Block> {
        let mut numbers = self.blocks.side(BlockId(0));
        for (number, &block) in (0..).zip(&self.order) {
            numbers[block] = BlockId(number);
        }
        let renumbered = self.order.iter().map(|&id| {
            let mut block = core::mem::take(&mut self.blocks[id].block);
            block.handler = block.handler.map(|handler| numbers[handler]);
            if let Some(last) = block.insts.last_mut() {
                last.op.for_each_item_mut(|item| {
                    if let ItemMut::BlockId(target) = item {
                        *target = numbers[*target];
                    }
                });
            }
            block
        });
        renumbered.collect()
    }
}
