//! Walks a body: each value, variable and label is defined once, and used only where it is in scope.

use super::tables::{exists, value_type};
use super::{Checked, Context, in_function, ops, require, stages};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Block, BlockId, Body, CoreOp, Edge, GpuOp, Inst, Item, JavaOp, Label, Op, Region, Space, Stage, Table, Type, Value,
    Var,
};
use crate::limits;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// What passes may nest around code that is at the limit.
pub(super) const MAX_DEPTH: usize = limits::MAX_IR_NESTING + 64;

type Walked = Result<(), Box<Diagnostic>>;

pub(super) fn check(context: Context) -> Result<(), Diagnostic> {
    let function = context.function;
    let mut scopes = Scopes {
        context,
        values: function.values.side(State::Undefined),
        vars: function.vars.side(State::Undefined),
        labels: function.labels.side(false),
        open: Vec::new(),
        targets: Vec::new(),
        depth: 0,
    };
    scopes.body().map_err(|error| *error)
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undefined,
    Visible,
    Ended,
}

enum Name {
    Value(Value),
    Var(Var),
}

struct Scopes<'m> {
    context: Context<'m>,
    values: Table<Value, State>,
    vars: Table<Var, State>,
    /// Whether each label has been defined.
    labels: Table<Label, bool>,
    /// The visible names, in the order of their definitions.
    open: Vec<Name>,
    /// The labels that can be jumped to, and whether each is a loop's.
    targets: Vec<(Label, bool)>,
    depth: usize,
}

impl Scopes<'_> {
    fn blame(&self, inst: Option<&Inst>, checked: Checked) -> Walked {
        checked.map_err(|rule| in_function(self.context.function, inst, rule).into())
    }

    fn body(&mut self) -> Walked {
        let Context { module, function } = self.context;
        let params = function.params.iter().try_for_each(|&param| self.define(param));
        self.blame(None, params)?;
        match (&function.body, module.stage) {
            (Body::None, _) => self.blame(None, require(!stages::is_device(module), "a device function has a body")),
            (Body::Flat(blocks), Stage::Flat) => self.blocks(blocks),
            (Body::Flat(_), _) | (_, Stage::Flat) => {
                self.blame(None, Err("only the flat stage has blocks, and it has only blocks"))
            }
            (Body::Nested(body), _) => {
                self.blame(None, require(body.result.is_none(), "a function's body yields nothing"))?;
                self.region(None, body)?;
                self.blame(
                    None,
                    require(function.result == Type::Void || !runs_off_end(body), "it can end without a result"),
                )
            }
        }
    }

    /// The caller ends the region's scope.
    fn region(&mut self, parent: Option<&Inst>, region: &Region) -> Walked {
        self.depth += 1;
        self.blame(None, require(self.depth <= MAX_DEPTH, "regions nest too deeply"))?;
        self.insts(&region.insts)?;
        self.depth -= 1;
        self.blame(parent, region.result.map_or(Ok(()), |result| self.uses(Item::Value(result))))
    }

    fn insts(&mut self, insts: &[Inst]) -> Walked {
        for (index, inst) in insts.iter().enumerate() {
            let entered = require(!inst.op.leaves() || index + 1 == insts.len(), "nothing follows an op that leaves");
            let entered = entered.and_then(|()| self.enter(inst));
            self.blame(Some(inst), entered)?;
            if !inst.op.regions().is_empty() {
                self.regions(inst)?;
            }
            let left = inst.result.map_or(Ok(()), |result| self.define(result));
            self.blame(
                Some(inst),
                left.and_then(|()| ops::check(self.context, inst)).and_then(|()| self.is_placed(inst)),
            )?;
        }
        Ok(())
    }

    fn enter(&mut self, inst: &Inst) -> Checked {
        let Context { module, function } = self.context;
        require(stages::allows(module, &inst.op), "the op does not belong in this stage")?;
        inst.loc.call.map_or(Ok(()), |call| exists(&module.calls, call))?;
        if let Op::Core(CoreOp::Declare { var, .. }) = inst.op
            && module.stage != Stage::Flat
        {
            require(self.vars.get(var) == Some(&State::Undefined), "a variable is listed, and declared once")?;
            self.vars[var] = State::Visible;
            self.open.push(Name::Var(var));
        }
        let mut checked = Ok(());
        inst.op.for_each_item(|item| {
            checked = checked.and_then(|()| match (item, &inst.op) {
                (Item::Label(label), Op::Core(CoreOp::Continue { .. })) => {
                    require(self.targets.contains(&(label, true)), "`continue` is in the body of its loop")
                }
                (Item::Label(label), Op::Core(CoreOp::Break { .. })) => require(
                    self.targets.iter().any(|&(target, _)| target == label),
                    "`break` is in the body of its target",
                ),
                (Item::Label(label), _) => {
                    exists(&function.labels, label)?;
                    require(!core::mem::replace(&mut self.labels[label], true), "a label is defined once")
                }
                _ => self.uses(item),
            });
        });
        checked
    }

    fn uses(&self, item: Item) -> Checked {
        let Context { module, function } = self.context;
        match item {
            Item::Value(value) => {
                require(self.values.get(value) == Some(&State::Visible), "a value is used out of its scope")
            }
            Item::Var(var) => {
                exists(&function.vars, var)?;
                value_type(module, function.vars[var].ty)?;
                require(
                    module.stage == Stage::Flat || self.vars[var] == State::Visible,
                    "a variable is used out of its scope",
                )
            }
            Item::FuncId(id) => exists(&module.functions, id),
            Item::ClassId(id) => exists(&module.classes, id),
            Item::GlobalId(id) => exists(&module.globals, id),
            Item::SelectorId(id) => exists(&module.selectors, id),
            Item::LayoutId(id) => exists(&module.layouts, id),
            Item::KernelId(id) => exists(&module.kernels, id),
            Item::TupleId(id) => exists(&module.tuples, id),
            Item::CallId(id) => exists(&module.calls, id),
            Item::Label(_) | Item::BlockId(_) | Item::Def(_) | Item::Region(_) => Ok(()),
        }
    }

    fn define(&mut self, value: Value) -> Checked {
        require(self.values.get(value) == Some(&State::Undefined), "a value is listed, and defined once")?;
        self.values[value] = State::Visible;
        self.open.push(Name::Value(value));
        value_type(self.context.module, self.context.ty(value))
    }

    fn close(&mut self, kept: usize) {
        for name in self.open.drain(kept..) {
            match name {
                Name::Value(value) => self.values[value] = State::Ended,
                Name::Var(var) => self.vars[var] = State::Ended,
            }
        }
    }

    /// A value that an op binds is for the regions after it.
    fn regions(&mut self, inst: &Inst) -> Walked {
        let (outer, mut label, mut parts) = (self.open.len(), None, Vec::new());
        inst.op.for_each_item(|item| match item {
            Item::Label(declared) => label = Some(declared),
            Item::Def(_) | Item::Region(_) => parts.push(item),
            _ => {}
        });
        let body = loop_body(&inst.op);
        for part in parts {
            let Item::Region(region) = part else {
                let defined = if let Item::Def(value) = part { self.define(value) } else { Ok(()) };
                self.blame(Some(inst), defined)?;
                continue;
            };
            let (kept, targets) = (self.open.len(), self.targets.len());
            if body.is_none_or(|body| core::ptr::eq(body, region)) {
                self.targets.extend(label.map(|label| (label, body.is_some())));
            }
            self.region(Some(inst), region)?;
            self.targets.truncate(targets);
            if !matches!(&inst.op, Op::Java(JavaOp::For { init, .. }) if core::ptr::eq(init, region)) {
                self.close(kept);
            }
        }
        self.close(outer);
        Ok(())
    }

    fn is_placed(&self, inst: &Inst) -> Checked {
        let Context { module, function } = self.context;
        if let (Op::Gpu(GpuOp::Alloc { .. }), Type::Ptr { space: Space::Local, .. }) =
            (&inst.op, self.context.result(inst))
        {
            let is_kernel =
                module.kernels.values().any(|kernel| core::ptr::eq(&module.functions[kernel.function], function));
            return require(is_kernel && self.depth <= 1, "local memory is allocated at the top level of a kernel");
        }
        Ok(())
    }

    /// Blocks are in source order, so a value is visible to all that comes after it.
    fn blocks(&mut self, blocks: &Table<BlockId, Block>) -> Walked {
        let starts = blocks.get(BlockId(0)).is_some_and(|entry| entry.params.is_empty());
        self.blame(None, require(starts, "block 0 is the entry, and has no parameters"))?;
        for block in blocks.values() {
            let params = block.params.iter().try_for_each(|&param| self.define(param));
            self.blame(None, params)?;
            self.insts(&block.insts)?;
        }
        blocks.values().try_for_each(|block| self.blame(block.insts.last(), self.exits(blocks, block)))
    }

    fn exits(&self, blocks: &Table<BlockId, Block>, block: &Block) -> Checked {
        let context = self.context;
        let edge = |edge: &Edge| {
            exists(blocks, edge.block)?;
            context.expect_all(&edge.args, blocks[edge.block].params.iter().map(|&param| context.ty(param)))
        };
        if let Some(handler) = block.handler {
            exists(blocks, handler)?;
            let catches =
                matches!(blocks[handler].params[..], [caught] if matches!(context.ty(caught), Type::Object { .. }));
            require(catches, "a handler's one parameter is the exception")?;
        }
        match block.insts.last().map(|last| &last.op) {
            Some(Op::Core(CoreOp::Jump { to })) => edge(to),
            Some(Op::Core(CoreOp::Branch { then, otherwise, .. })) => edge(then).and(edge(otherwise)),
            last => require(last.is_some_and(Op::leaves), "a block ends in an op that leaves"),
        }
    }
}

fn loop_body(op: &Op) -> Option<&Region> {
    match op {
        Op::Core(CoreOp::While { body, .. } | CoreOp::For { body, .. })
        | Op::Java(JavaOp::For { body, .. } | JavaOp::While { body, .. } | JavaOp::Do { body, .. }) => Some(body),
        _ => None,
    }
}

fn runs_off_end(region: &Region) -> bool {
    match region.insts.last().map(|last| &last.op) {
        Some(Op::Core(CoreOp::If { then, otherwise, .. }) | Op::Java(JavaOp::If { then, otherwise, .. })) => {
            runs_off_end(then) || runs_off_end(otherwise)
        }
        _ => !region.leaves(),
    }
}
