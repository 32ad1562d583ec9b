//! Folds constants and copies, and drops the branches and steps that this leaves dead.

use super::{flow, walk};
use ir_core::exec::code::{Action, Block, Callee, Code, Exit, HostAction, KernelAction, Kind, Reg};
use ir_core::exec::host::{Heap, object};
use ir_core::ir::{BlockId, ClassId, CompareOp, FuncId, Table};

/// A folded branch can leave a register with one write, which the next round can then fold.
const ROUNDS: usize = 8;

/// Leaves the code [tidy](flow::tidy). Loads of what is constant in `heap` are folded too.
pub(in crate::jit) fn simplify(code: &mut Code, heap: Option<&Heap>) {
    flow::tidy(code);
    for _ in 0..ROUNDS {
        let before = code.blocks.len();
        let known = code.kinds.side(Known::Nothing);
        let mut folder = Folder { heap, is_value: flow::values(code), kinds: &code.kinds, known, has_branched: false };
        code.blocks.values_mut().for_each(|block| folder.block(block));
        let has_branched = folder.has_branched;
        if has_branched {
            flow::tidy(code);
        }
        drop_dead_steps(code);
        join_blocks(code);
        flow::tidy(code);
        if !has_branched && code.blocks.len() == before {
            break;
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Constant(u64),
    /// It holds what this value does.
    Copy(Reg),
    Instance(ClassId),
}

struct Folder<'a> {
    heap: Option<&'a Heap>,
    kinds: &'a Table<Reg, Kind>,
    is_value: Table<Reg, bool>,
    /// Of a value, this holds everywhere. Of another register, it holds to the end of the current block.
    known: Table<Reg, Known>,
    has_branched: bool,
}

impl Folder<'_> {
    fn block(&mut self, block: &mut Block) {
        for step in &mut block.steps {
            walk::operands_mut(&mut step.action).into_iter().for_each(|reg| self.forward(reg));
            let Some(to) = step.to else { continue };
            if let Some(bits) = self.fold(&step.action, self.kinds[to]) {
                step.action = Action::Constant(bits);
            }
            self.known[to] = match step.action {
                Action::Constant(bits) => Known::Constant(bits),
                Action::Move(from) if self.is_value[from] && self.kinds[from] == self.kinds[to] => Known::Copy(from),
                Action::Host(HostAction::New { class, .. }) => Known::Instance(class),
                _ => Known::Nothing,
            };
        }
        walk::exit_operands_mut(&mut block.exit).into_iter().for_each(|reg| self.forward(reg));
        match &mut block.exit {
            &mut Exit::Branch { test, then, otherwise } => {
                if let Some(bits) = self.constant(test) {
                    block.exit = Exit::Jump(if bits == 0 { otherwise } else { then });
                    self.has_branched = true;
                }
            }
            Exit::Call { callee, .. } => {
                if let Callee::Computed(target) = *callee
                    && let Some(function) = self.constant(target).and_then(|bits| u32::try_from(bits).ok())
                {
                    *callee = Callee::Known(FuncId(function));
                }
            }
            _ => {}
        }
        walk::definitions(block).filter(|&reg| !self.is_value[reg]).for_each(|reg| self.known[reg] = Known::Nothing);
    }

    fn forward(&self, reg: &mut Reg) {
        if let Known::Copy(source) = self.known[*reg] {
            *reg = source;
        }
    }

    fn constant(&self, reg: Reg) -> Option<u64> {
        match self.known[reg] {
            Known::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    fn fold(&self, action: &Action, kind: Kind) -> Option<u64> {
        match *action {
            Action::Load { ty, place, is_constant: true } => match self.known[place.base] {
                Known::Instance(class) if place.offset == object::CLASS => Some(class.0.into()),
                Known::Constant(base) if self.kinds[place.base] == Kind::Object => {
                    self.heap?.field(base, place.offset, kind)
                }
                Known::Constant(table) => {
                    let index = place.index.map_or(Some(0), |index| self.constant(index))?;
                    self.heap?.get(ty, table + u64::from(place.offset) + index * u64::from(ty.size()))
                }
                _ => None,
            },
            Action::Compare { op, lhs, rhs, .. }
                if matches!(self.known[lhs], Known::Instance(_)) && self.constant(rhs) == Some(0) =>
            {
                Some((op == CompareOp::Ne).into())
            }
            _ if walk::operands(action).into_iter().all(|&reg| self.constant(reg).is_some()) => {
                action.evaluate(|reg| self.constant(reg).unwrap_or_default())
            }
            _ => None,
        }
    }
}

fn drop_dead_steps(code: &mut Code) {
    let mut uses = code.kinds.side(0u32);
    code.blocks.values().flat_map(walk::uses).for_each(|reg| uses[reg] += 1);
    // The block in which a later step writes a register before any reads it.
    let mut overwritten_in = code.kinds.side(None);
    for (id, block) in code.blocks.ids().zip(code.blocks.values_mut()).collect::<Vec<_>>().into_iter().rev() {
        block.steps.reverse();
        block.steps.retain(|step| {
            let is_read = step.to.is_some_and(|to| overwritten_in[to].replace(id) != Some(id) && uses[to] > 0);
            let is_needed = is_read || has_effect(&step.action);
            for &reg in walk::operands(&step.action) {
                if is_needed { overwritten_in[reg] = None } else { uses[reg] -= 1 }
            }
            is_needed
        });
        block.steps.reverse();
    }
}

fn has_effect(action: &Action) -> bool {
    match action {
        Action::Host(action) => !matches!(action, HostAction::New { .. }),
        Action::Kernel(action) => {
            !matches!(action, KernelAction::Id(..) | KernelAction::Alloc(_) | KernelAction::Aligned { .. })
        }
        _ => matches!(action, Action::Store { .. }),
    }
}

/// A block takes in the one that it jumps to, if no other leads there. And a jump to a lone branch becomes that branch,
/// which each side of `&&` can then fold.
fn join_blocks(code: &mut Code) {
    let mut entries: Table<BlockId, usize> = flow::predecessors(code).values().map(|from| from.len()).collect();
    for id in code.blocks.ids() {
        while let Exit::Jump(next) = code.blocks[id].exit
            && next > id
        {
            let taken = match &code.blocks[next] {
                _ if entries[next] == 1 => std::mem::take(&mut code.blocks[next]),
                lone @ Block { steps, exit: Exit::Branch { then, otherwise, .. }, .. } if steps.is_empty() => {
                    entries[next] -= 1;
                    [*then, *otherwise].into_iter().for_each(|side| entries[side] += 1);
                    lone.clone()
                }
                _ => break,
            };
            let block = &mut code.blocks[id];
            block.steps.extend(taken.steps);
            (block.exit, block.site) = (taken.exit, taken.site);
            block.is_cold |= taken.is_cold;
        }
    }
}
