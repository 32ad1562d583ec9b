//! Gives code fresh values, variables and labels: to copy it, to inline it, or to drop the numbers that are unused.

use super::{Body, Function, Inst, ItemMut, Label, Module, Region, Value, Var};
use hashbrown::HashMap;

/// Maps what copied code defines to fresh ids. Values and variables defined outside it stay, unless they are bound.
#[derive(Clone, Default)]
pub struct Renaming {
    values: HashMap<Value, Value>,
    vars: HashMap<Var, Var>,
    labels: HashMap<Label, Label>,
}

impl Renaming {
    /// Makes later copies use `new` for `old`.
    pub fn bind(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    pub fn bind_var(&mut self, old: Var, new: Var) {
        self.vars.insert(old, new);
    }

    pub fn value(&self, old: Value) -> Value {
        self.values.get(&old).copied().unwrap_or(old)
    }

    pub fn var(&self, old: Var) -> Var {
        self.vars.get(&old).copied().unwrap_or(old)
    }

    /// A copy of `inst` within its own function.
    pub fn copy(&mut self, inst: &Inst, function: &mut Function) -> Inst {
        let mut copy = inst.clone();
        self.inst(&mut copy, None, function);
        copy
    }

    /// A copy of `region` for `target`. `source` is the function that it comes from, if that is another.
    pub fn copy_region(&mut self, region: &Region, source: Option<&Function>, target: &mut Function) -> Region {
        let mut copy = region.clone();
        self.region(&mut copy, source, target);
        copy
    }

    fn region(&mut self, region: &mut Region, source: Option<&Function>, target: &mut Function) {
        for inst in &mut region.insts {
            self.inst(inst, source, target);
        }
        region.result = region.result.map(|value| self.value(value));
    }

    fn inst(&mut self, inst: &mut Inst, source: Option<&Function>, target: &mut Function) {
        let declares_var = matches!(inst.op, super::Op::Core(super::CoreOp::Declare { .. }));
        let declares_label = !inst.op.leaves();
        inst.op.for_each_item_mut(|item| match item {
            ItemMut::Value(value) => *value = self.value(*value),
            ItemMut::Def(value) => self.define(value, source, target),
            ItemMut::Var(var) => {
                // A flat body has no scopes, so its variables need no declaration.
                if declares_var || source.is_some() && !self.vars.contains_key(var) {
                    let slot = source.unwrap_or(target).vars[*var].clone();
                    self.vars.insert(*var, target.vars.push(slot));
                }
                *var = self.var(*var);
            }
            ItemMut::Label(label) => {
                if declares_label {
                    let name = source.unwrap_or(target).labels[*label].clone();
                    self.labels.insert(*label, target.labels.push(name));
                }
                *label = self.labels.get(label).copied().unwrap_or(*label);
            }
            ItemMut::Region(region) => self.region(region, source, target),
            _ => {}
        });
        if let Some(result) = &mut inst.result {
            self.define(result, source, target);
        }
    }

    fn define(&mut self, value: &mut Value, source: Option<&Function>, target: &mut Function) {
        let slot = source.unwrap_or(target).values[*value].clone();
        let fresh = target.values.push(slot);
        self.values.insert(*value, fresh);
        *value = fresh;
    }
}

impl Function {
    /// Numbers values, variables and labels in the order of their definitions, and forgets the unused ones. The text
    /// of a compact function reads back to an equal function. A flat body's blocks must come after those that define
    /// their values.
    pub fn compact(&mut self) {
        let source = Function {
            values: core::mem::take(&mut self.values),
            vars: core::mem::take(&mut self.vars),
            labels: core::mem::take(&mut self.labels),
            ..Function::default()
        };
        let mut renaming = Renaming { values: HashMap::with_capacity(source.values.len()), ..Renaming::default() };
        let source = Some(&source);
        let (mut params, mut body) = (core::mem::take(&mut self.params), core::mem::take(&mut self.body));
        params.iter_mut().for_each(|param| renaming.define(param, source, self));
        match &mut body {
            Body::None => {}
            Body::Nested(region) => renaming.region(region, source, self),
            Body::Flat(blocks) => {
                for block in blocks.values_mut() {
                    block.params.iter_mut().for_each(|param| renaming.define(param, source, self));
                    block.insts.iter_mut().for_each(|inst| renaming.inst(inst, source, self));
                }
            }
        }
        (self.params, self.body) = (params, body);
    }
}

impl Module {
    /// [Compacts](Function::compact) every function.
    pub fn compact(&mut self) {
        self.functions.values_mut().for_each(Function::compact);
    }
}
