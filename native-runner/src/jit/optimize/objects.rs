//! Keeps the fields of objects that do not escape in registers.
//!
//! Registers that are copied to each other form a *family*. It is replaced if its objects are only made, loaded from,
//! stored to and compared with null. A copy then copies the fields, so no field may change after one. The register that
//! held the object is left saying only whether it is null.

use super::{flow, walk};
use ir_core::exec::code::{Action, Code, HostAction, Kind, Place, Reg, Step};
use ir_core::exec::host::{Heap, object};
use ir_core::ir::{BlockId, Table};
use std::collections::{BTreeMap, HashMap};

/// A field's offset, and what is loaded from it. A family of several classes may have two fields at one offset.
type Field = (u32, Kind);

#[derive(Default)]
struct Family {
    fields: Vec<Field>,
    makes_objects: bool,
    escapes: bool,
    /// Whether a member holds an object that is in the heap already, where others may change it.
    has_constant: bool,
    has_changing_field: bool,
}

/// Whether it has replaced any.
pub(super) fn replace(code: &mut Code, heap: &Heap) -> bool {
    let heads = heads(code);
    let mut families = survey(code, &heads);
    families.retain(|_, it| it.makes_objects && !it.escapes && !(it.has_constant && it.has_changing_field));
    let mut parts: HashMap<Reg, Vec<(Field, Reg)>> = HashMap::new();
    for (reg, head) in heads.iter() {
        if let Some(family) = families.get(head) {
            code.kinds[reg] = Kind::LONG;
            parts.insert(reg, family.fields.iter().map(|&field| (field, code.kinds.push(field.1))).collect());
        }
    }
    for block in code.blocks.values_mut() {
        for step in std::mem::take(&mut block.steps) {
            let site = step.site;
            let mut write = |to, action| block.steps.push(Step { to, action, site });
            rewrite(step, &parts, &code.kinds, heap, &mut write);
        }
    }
    !parts.is_empty()
}

/// For each register, the one that stands for its family.
fn heads(code: &Code) -> Table<Reg, Reg> {
    fn find(heads: &mut Table<Reg, Reg>, mut reg: Reg) -> Reg {
        while heads[reg] != reg {
            heads[reg] = heads[heads[reg]];
            reg = heads[reg];
        }
        reg
    }
    let mut heads: Table<Reg, Reg> = code.kinds.ids().collect();
    for step in code.blocks.values().flat_map(|block| &block.steps) {
        if let (Some(to), &Action::Move(from)) = (step.to, &step.action) {
            let (to, from) = (find(&mut heads, to), find(&mut heads, from));
            heads[to] = from;
        }
    }
    code.kinds.ids().map(|reg| find(&mut heads, reg)).collect()
}

fn survey(code: &Code, heads: &Table<Reg, Reg>) -> BTreeMap<Reg, Family> {
    let mut families: Table<Reg, Family> = code.kinds.ids().map(|_| Family::default()).collect();
    let (is_value, predecessors) = (flow::values(code), flow::predecessors(code));
    let (mut is_null, mut made_in) = (code.kinds.side(false), code.kinds.side(None));
    let mut escaping = code.params.clone();
    for (id, block) in code.blocks.iter() {
        escaping.extend(walk::exit_operands(&block.exit).into_iter().chain(walk::results(&block.exit)));
        for (index, step) in block.steps.iter().enumerate() {
            match (step.to, &step.action) {
                (_, Action::Move(_)) => {}
                (Some(to), &Action::Constant(bits)) => {
                    is_null[to] = bits == 0 && is_value[to];
                    families[heads[to]].has_constant |= bits != 0;
                }
                (Some(to), Action::Host(HostAction::New { .. })) => {
                    made_in[to] = is_value[to].then_some(id);
                    families[heads[to]].makes_objects = true;
                }
                (to, &Action::Compare { rhs, .. }) if is_null[rhs] => escaping.extend(to),
                (Some(to), &Action::Load { place: Place { base, index: None, offset }, is_constant, .. }) => {
                    let (family, field) = (&mut families[heads[base]], (offset, code.kinds[to]));
                    family.has_changing_field |= !is_constant;
                    if !family.fields.contains(&field) {
                        family.fields.push(field);
                    }
                    escaping.push(to);
                }
                (_, &Action::Store { place: Place { base, index: None, .. }, value, .. }) => {
                    let family = &mut families[heads[base]];
                    let is_fresh = |made| !is_copied_before(code, &predecessors, base, made, (id, index));
                    family.escapes = family.escapes || !made_in[base].is_some_and(is_fresh);
                    escaping.push(value);
                }
                (to, action) => escaping.extend(walk::operands(action).into_iter().copied().chain(to)),
            }
        }
    }
    escaping.into_iter().for_each(|reg| families[heads[reg]].escapes = true);
    families.ids().zip(families.values_mut().map(std::mem::take)).collect()
}

/// Whether `object`, made in the block `made`, may have been copied by the time of a step.
fn is_copied_before(
    code: &Code,
    predecessors: &Table<BlockId, walk::Few<BlockId>>,
    object: Reg,
    made: BlockId,
    (block, index): (BlockId, usize),
) -> bool {
    let copies = |steps: &[Step]| steps.iter().any(|step| step.action == Action::Move(object));
    let earlier = predecessors[block].iter().filter(|_| block != made);
    let mut earlier = earlier.flat_map(|&from| flow::reaching(predecessors, from, &|block| block == made));
    copies(&code.blocks[block].steps[..index]) || earlier.any(|block| copies(&code.blocks[block].steps))
}

fn rewrite(
    Step { to, action, .. }: Step,
    parts: &HashMap<Reg, Vec<(Field, Reg)>>,
    kinds: &Table<Reg, Kind>,
    heap: &Heap,
    write: &mut dyn FnMut(Option<Reg>, Action),
) {
    let part = |place: Place, like: Reg| {
        let found = parts[&place.base].iter().find(|(field, _)| *field == (place.offset, kinds[like]));
        found.map(|&(_, part)| part)
    };
    match (to.and_then(|to| parts.get(&to)), &action) {
        (Some(fields), &Action::Host(HostAction::New { class, .. })) => {
            write(to, Action::Constant(1));
            for &((offset, _), part) in fields {
                write(Some(part), Action::Constant(if offset == object::CLASS { class.0.into() } else { 0 }));
            }
        }
        (Some(fields), &Action::Constant(address)) => {
            write(to, Action::Constant((address != 0).into()));
            for &((offset, kind), part) in fields {
                write(Some(part), Action::Constant(heap.field(address, offset, kind).unwrap_or(0)));
            }
        }
        (Some(fields), Action::Move(from)) => {
            fields.iter().zip(&parts[from]).for_each(|(to, from)| write(Some(to.1), Action::Move(from.1)));
            write(to, action);
        }
        (_, &Action::Load { place, .. }) if parts.contains_key(&place.base) => {
            to.and_then(|to| part(place, to)).into_iter().for_each(|part| write(to, Action::Move(part)));
        }
        (_, &Action::Store { place, value, .. }) if parts.contains_key(&place.base) => {
            part(place, value).into_iter().for_each(|part| write(Some(part), Action::Move(value)));
        }
        _ => write(to, action),
    }
}
