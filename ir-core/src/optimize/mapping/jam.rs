//! Runs several work-items in one thread, statement by statement.
//!
//! Each instruction is made once for every combination of the ids that it depends on, so whatever work-items have in
//! common is shared. They stay together through control flow on which they agree, and take turns through the rest.

use crate::analysis::{Dependence, Ids, Numbers, jump_target};
use crate::ir::{CoreOp, Function, GpuOp, IdKind, Inst, ItemMut, Label, Op, Region, Value, Var};
use crate::optimize::scalar::Setting;
use alloc::vec::Vec;
use hashbrown::HashMap;

/// The values that one thread's work-items have for the local ids along x, y and z, and then for the group ids.
pub(super) type ItemIds = [Vec<Value>; 6];

/// One of a thread's work-items: a position in each list of [`ItemIds`].
type Item = [u8; 6];

/// `body` reads no global ids and does not return. Its barriers do not depend on local ids. Items that differ in
/// `fastest` of the six ids get neighbouring instructions.
pub(super) fn jam(function: &mut Function, body: &Region, ids: &ItemIds, fastest: usize, setting: Setting) -> Region {
    let mut numbers = Numbers::new(function, setting.layouts, setting.ids);
    numbers.survey(function, body, &mut |_, _| {});
    let dependence = Dependence::of(function, body, &numbers);
    let mut items = Vec::from([[0; 6]]);
    for dimension in (0..6).rev().filter(|&dimension| dimension != fastest).chain([fastest]) {
        let along = |item: Item| {
            (0..ids[dimension].len() as u8)
                .map(move |at| core::array::from_fn(|other| if other == dimension { at } else { item[other] }))
        };
        items = items.into_iter().flat_map(along).collect();
    }
    Jam { function, dependence, ids, values: HashMap::new(), vars: HashMap::new(), labels: HashMap::new() }
        .region(body, &items)
}

struct Jam<'a> {
    function: &'a mut Function,
    dependence: Dependence,
    ids: &'a ItemIds,
    values: HashMap<(Value, Item), Value>,
    vars: HashMap<(Var, Item), Var>,
    labels: HashMap<Label, Label>,
}

/// What is left of `item` for something that depends only on `ids`.
fn seen_by(ids: Ids, item: Item) -> Item {
    core::array::from_fn(|dimension| if ids.meets(Ids::dimension(dimension)) { item[dimension] } else { 0 })
}

impl Jam<'_> {
    /// `items` are all the combinations of some ids, and agree in the others.
    fn region(&mut self, region: &Region, items: &[Item]) -> Region {
        let mut insts = Vec::new();
        let mut rest = &region.insts[..];
        while let Some(first) = rest.first() {
            let ids = self.dependence.inst(first);
            let together = rest.split_off(..if self.starts_with_guard(rest) { 2 } else { 1 }).unwrap_or_default();
            let leads = |item: &&Item| (0..6).all(|at| ids.meets(Ids::dimension(at)) || item[at] == items[0][at]);
            for &item in items.iter().filter(leads) {
                let sharers =
                    || items.iter().copied().filter(|&other| seen_by(ids, other) == seen_by(ids, item)).collect();
                insts.extend(together.iter().filter_map(|inst| self.inst(inst, item, &sharers)));
            }
        }
        Region { insts, result: region.result.map(|result| self.value(result, items[0])) }
    }

    /// Whether `insts` start with the `&&` and the `if` of `if (near && a[i] > a[j]) swap(i, j)`. Were another work-item's
    /// stores to come between the two, what the test has loaded would be loaded again.
    fn starts_with_guard(&self, insts: &[Inst]) -> bool {
        let [guard, guarded, ..] = insts else { return false };
        let ids = self.dependence.inst(guard);
        matches!((&guard.op, &guarded.op), (Op::Core(CoreOp::If { .. }), Op::Core(CoreOp::If { test, .. })) if guard.result == Some(*test))
            && ids.meets(Ids::RACY)
            && ids == self.dependence.inst(guarded)
    }

    /// `inst` for `item` and the `sharers` that agree with it.
    fn inst(&mut self, inst: &Inst, item: Item, sharers: &dyn Fn() -> Vec<Item>) -> Option<Inst> {
        if let Op::Gpu(GpuOp::Id { kind: kind @ (IdKind::Local | IdKind::Group), axis }) = inst.op {
            let dimension = axis as usize + if kind == IdKind::Group { 3 } else { 0 };
            self.bind(inst.result?, item, self.ids[dimension][usize::from(item[dimension])]);
            return None;
        }
        let mut copy = inst.clone();
        let declares_var = matches!(inst.op, Op::Core(CoreOp::Declare { .. }));
        copy.op.for_each_item_mut(|part| match part {
            ItemMut::Value(value) => *value = self.value(*value, item),
            ItemMut::Def(value) => *value = self.define(*value, item),
            ItemMut::Var(var) => {
                let key = (*var, seen_by(self.dependence.var(*var), item));
                if declares_var {
                    let slot = self.function.vars[*var].clone();
                    self.vars.insert(key, self.function.vars.push(slot));
                }
                *var = self.vars.get(&key).copied().unwrap_or(*var);
            }
            ItemMut::Label(label) => {
                if jump_target(&inst.op).is_none() {
                    self.labels.insert(*label, self.function.new_label());
                }
                *label = self.labels.get(label).copied().unwrap_or(*label);
            }
            ItemMut::Region(region) => *region = self.region(region, &sharers()),
            _ => {}
        });
        copy.result = inst.result.map(|result| self.define(result, item));
        Some(copy)
    }

    fn value(&self, value: Value, item: Item) -> Value {
        self.values.get(&(value, seen_by(self.dependence.value(value), item))).copied().unwrap_or(value)
    }

    fn bind(&mut self, old: Value, item: Item, new: Value) {
        self.values.insert((old, seen_by(self.dependence.value(old), item)), new);
    }

    fn define(&mut self, old: Value, item: Item) -> Value {
        let slot = self.function.values[old].clone();
        let new = self.function.values.push(slot);
        self.bind(old, item, new);
        new
    }
}
