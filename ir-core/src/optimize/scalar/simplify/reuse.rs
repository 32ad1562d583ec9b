//! The values at hand: of expressions already computed, of variables, and of memory.

use crate::analysis::{Address, Affine, Effect, Terms, effect};
use crate::ir::{CoreOp, Function, GpuOp, Inst, Op, Space, Table, Type, Value, Var};
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use hashbrown::HashMap;

/// How many places in changeable memory are tracked, since every store is compared with each.
const TRACKED_PLACES: usize = 256;

pub(super) struct Reuse {
    /// Values whose region has ended. Entries that hold them are ignored, which saves undoing them.
    expired: Table<Value, bool>,
    /// The results of `core.read`.
    reads: Table<Value, bool>,
    expressions: HashMap<Expression, Value>,
    /// The first integer with these terms, and its constant.
    anchors: HashMap<(Terms, Type), (Value, i64)>,
    variables: Table<Var, Option<Value>>,
    /// The definitions that folding looks through.
    definitions: HashMap<Value, Op>,
    /// Whether a parameter is a buffer that nothing writes.
    read_only: Table<Value, bool>,
    constant_memory: HashMap<(Address, Type), Value>,
    memory: Vec<(Address, Type, Value)>,
}

#[derive(PartialEq)]
struct Expression(Op, Type);

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.operands().hash(hasher);
        match self.0 {
            Op::Core(CoreOp::Constant { value }) => value.hash(hasher),
            Op::Gpu(GpuOp::Lane { lane, .. }) => lane.hash(hasher),
            _ => self.1.hash(hasher),
        }
    }
}

impl Reuse {
    pub(super) fn new(function: &Function) -> Self {
        Self {
            expired: Table::default(),
            reads: Table::default(),
            expressions: HashMap::new(),
            anchors: HashMap::new(),
            variables: function.vars.side(None),
            definitions: HashMap::new(),
            read_only: read_only_buffers(function),
            constant_memory: HashMap::new(),
            memory: Vec::new(),
        }
    }

    pub(super) fn end_scope(&mut self, insts: &[Inst]) {
        for inst in insts {
            if let Some(result) = inst.result {
                *self.expired.entry(result) = true;
            }
        }
    }

    pub(super) fn expire(&mut self, value: Value) {
        *self.expired.entry(value) = true;
    }

    fn in_scope(&self, value: Value) -> bool {
        self.expired.get(value) != Some(&true)
    }

    pub(super) fn expression(&self, op: &Op, ty: Type) -> Option<Value> {
        self.expressions.get(&Expression(op.clone(), ty)).copied().filter(|&value| self.in_scope(value))
    }

    pub(super) fn remember(&mut self, op: Op, ty: Type, value: Value) {
        if is_transparent(&op) {
            self.definitions.insert(value, op.clone());
        }
        self.expressions.insert(Expression(op, ty), value);
    }

    /// How `value` was made, if it is a cast, a vector or a tuple, or a part of one.
    pub(super) fn definition(&self, value: Value) -> Option<&Op> {
        self.definitions.get(&value)
    }

    /// An earlier integer with the terms of `form`, and how far `form` is above it. Failing that, `value` becomes one.
    pub(super) fn anchor(&mut self, form: Affine, ty: Type, value: Value) -> Option<(Value, i64)> {
        let key = (form.terms, ty);
        let known = self.anchors.get(&key).filter(|(anchor, _)| self.in_scope(*anchor));
        if let Some(&(anchor, constant)) = known {
            return Some((anchor, form.constant - constant));
        }
        self.anchors.insert(key, (value, form.constant));
        None
    }

    pub(super) fn variable(&self, var: Var) -> Option<Value> {
        self.variables[var].filter(|&value| self.in_scope(value))
    }

    pub(super) fn set_variable(&mut self, var: Var, value: Option<Value>) {
        self.variables[var] = value;
    }

    pub(super) fn mark_read(&mut self, value: Value) {
        *self.reads.entry(value) = true;
    }

    pub(super) fn is_read(&self, value: Value) -> bool {
        self.reads.get(value) == Some(&true)
    }

    /// What is known to be at `address`. Failing that, `loaded` is from now on.
    pub(super) fn load(&mut self, address: Address, ty: Type, loaded: Value) -> Option<Value> {
        if self.read_only.get(address.root) == Some(&true) {
            let key = (address, ty);
            let known = self.constant_memory.get(&key).copied().filter(|&value| self.in_scope(value));
            self.constant_memory.insert(key, known.unwrap_or(loaded));
            return known;
        }
        let holds =
            |(place, held, value): &&(Address, Type, Value)| *place == address && *held == ty && self.in_scope(*value);
        let known = self.memory.iter().rfind(holds).map(|entry| entry.2);
        if known.is_none() {
            self.track(address, ty, loaded);
        }
        known
    }

    pub(super) fn store(&mut self, address: Option<Address>, ty: Type, value: Value) {
        let Some(address) = address else { return self.forget_memory() };
        self.memory.retain(|(place, held, _)| place.is_apart(held.bytes(), &address, ty.bytes()));
        self.track(address, ty, value);
    }

    fn track(&mut self, address: Address, ty: Type, value: Value) {
        if self.memory.len() == TRACKED_PLACES {
            self.memory.drain(..TRACKED_PLACES / 2);
        }
        self.memory.push((address, ty, value));
    }

    pub(super) fn forget_memory(&mut self) {
        self.memory.clear();
    }
}

fn is_transparent(op: &Op) -> bool {
    use crate::ir::JavaOp::{Bitcast, Convert};
    matches!(
        op,
        Op::Core(CoreOp::Tuple { .. } | CoreOp::Null)
            | Op::Gpu(GpuOp::Pack { .. } | GpuOp::Lane { .. })
            | Op::Java(Convert { .. } | Bitcast { .. })
    )
}

/// The buffer parameters from which pointers lead only to loads.
fn read_only_buffers(function: &Function) -> Table<Value, bool> {
    let mut roots = function.values.side(None);
    let mut read_only = function.values.side(false);
    for &param in &function.params {
        roots[param] = Some(param);
        read_only[param] = matches!(function.type_of(param), Type::Ptr { space: Space::Global, .. });
    }
    function.walk(&mut |inst| match (&inst.op, inst.result) {
        (Op::Gpu(GpuOp::Member { base, .. } | GpuOp::Offset { base, .. } | GpuOp::At { base, .. }), Some(result)) => {
            roots[result] = roots[*base];
        }
        (Op::Gpu(GpuOp::Load { .. } | GpuOp::Size { .. }), _) => {}
        (op, _)
            if effect(op) == Effect::None
                && inst.result.is_some_and(|result| function.type_of(result).lanes().is_some()) => {}
        (op, _) => {
            let yielded = op.regions().into_iter().filter_map(|region| region.result);
            op.operands()
                .into_iter()
                .chain(yielded)
                .filter_map(|value| roots[value])
                .for_each(|root| read_only[root] = false);
        }
    });
    read_only
}
