//! The shape of the control flow, and which registers are live where.

use super::walk::{self, Few};
use ir_core::exec::code::{Code, Kind, Reg};
use ir_core::ir::{BlockId, Table};
use std::collections::HashSet;

const ENTRY: BlockId = BlockId(0);

/// Drops the blocks that nothing reaches and the registers that nothing mentions. Afterwards an edge leads to the same
/// or an earlier block only if it closes a loop.
pub(in crate::jit) fn tidy(code: &mut Code) {
    let (mut is_seen, mut order) = (code.blocks.side(false), Vec::new());
    let unvisited = |block| walk::successors(&code.blocks[block].exit).into_iter().copied().collect::<Few<_>>();
    let mut path = vec![(ENTRY, unvisited(ENTRY))];
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push((next, unvisited(next))),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    let mut numbers = code.blocks.side(ENTRY);
    (0..).zip(order.iter().rev()).for_each(|(number, &block)| numbers[block] = BlockId(number));

    let (mut kinds, mut names) = (Table::<Reg, Kind>::default(), code.kinds.side(None));
    let mut renamed = |reg| *names[reg].get_or_insert_with(|| kinds.push(code.kinds[reg]));
    code.params.iter_mut().for_each(|param| *param = renamed(*param));
    let blocks = order.iter().rev().map(|&id| {
        let mut block = std::mem::take(&mut code.blocks[id]);
        walk::successors_mut(&mut block.exit).into_iter().for_each(|next| *next = numbers[*next]);
        walk::rename(&mut block, &mut renamed);
        block.loop_entry = None;
        block
    });
    code.blocks = blocks.collect();
    code.kinds = kinds;
}

pub(in crate::jit) fn predecessors(code: &Code) -> Table<BlockId, Few<BlockId>> {
    let mut predecessors = code.blocks.side(Few::new());
    for (id, block) in code.blocks.iter() {
        walk::successors(&block.exit).into_iter().for_each(|&next| predecessors[next].push(id));
    }
    predecessors
}

/// Which blocks of tidy code lie between the start and the end of a loop.
pub(super) fn loops(code: &Code) -> Table<BlockId, bool> {
    let mut end = ENTRY;
    let is_inside = |(block, from): (BlockId, &Few<BlockId>)| {
        end = from.iter().copied().fold(end, BlockId::max);
        block <= end && block != ENTRY
    };
    predecessors(code).iter().map(is_inside).collect()
}

/// For each block, the registers that may be read after its start before they are written.
pub(in crate::jit) fn liveness(code: &Code, is_wanted: &dyn Fn(Reg) -> bool) -> Table<BlockId, Vec<Reg>> {
    let (mut written_in, mut exposed_in) = (code.kinds.side(Few::new()), code.kinds.side(Vec::new()));
    for (id, block) in code.blocks.iter() {
        let steps = block.steps.iter().map(|step| (walk::operands(&step.action), step.to.iter().collect()));
        for (reads, writes) in steps.chain([(walk::exit_operands(&block.exit), walk::results(&block.exit))]) {
            for &reg in reads {
                if written_in[reg].last() != Some(&id) {
                    exposed_in[reg].push(id);
                }
            }
            writes.into_iter().for_each(|&reg| written_in[reg].push(id));
        }
    }
    let (predecessors, mut live) = (predecessors(code), code.blocks.side(Vec::new()));
    let mut writer = code.blocks.side(None);
    for reg in code.kinds.ids().filter(|&reg| is_wanted(reg)) {
        written_in[reg].iter().for_each(|&block| writer[block] = Some(reg));
        while let Some(block) = exposed_in[reg].pop() {
            if live[block].last() != Some(&reg) {
                live[block].push(reg);
                exposed_in[reg].extend(predecessors[block].iter().filter(|&&from| writer[from] != Some(reg)));
            }
        }
    }
    live
}

/// Which registers of tidy code are written once, before every read. Such a register is a value.
pub(in crate::jit) fn values(code: &Code) -> Table<Reg, bool> {
    let mut writes = code.kinds.side(0u32);
    code.blocks
        .values()
        .flat_map(walk::definitions)
        .chain(code.params.iter().copied())
        .for_each(|reg| writes[reg] += 1);
    let mut is_value: Table<Reg, bool> = writes.values().map(|&count| count == 1).collect();
    code.params.iter().for_each(|&param| writes[param] = 0);
    for &reg in &liveness(code, &|reg| writes[reg] == 1)[ENTRY] {
        is_value[reg] = false;
    }
    is_value
}

/// The blocks from which `block` is reached without going on past the start of one that `stops`, itself included.
pub(in crate::jit) fn reaching(
    predecessors: &Table<BlockId, Few<BlockId>>,
    block: BlockId,
    stops: &dyn Fn(BlockId) -> bool,
) -> HashSet<BlockId> {
    let (mut found, mut pending) = (HashSet::new(), vec![block]);
    while let Some(block) = pending.pop() {
        if found.insert(block) && !stops(block) {
            pending.extend(&predecessors[block]);
        }
    }
    found
}
