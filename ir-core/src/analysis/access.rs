//! Which references a kernel reads or writes through, worked out from the code.
//!
//! What is done through a reference is also done through every reference that it may have come from: its base, the
//! values written to its variable, the arguments of its parameter. Reading a buffer's size does not count.

use crate::ir::{
    AddedParam, CoreOp, FuncId, Function, GpuOp, Inst, JavaOp, KernelId, Module, Op, TileOp, Type, Value, Var,
};
use alloc::vec::Vec;
use hashbrown::HashMap;

/// A buffer that is only written keeps the elements that the kernel skips, so it still needs its old contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
}

/// Something in a function that can hold a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Value(Value),
    Var(Var),
    Result,
}

type Node = (FuncId, Holder);

/// The access through each reference of a `gpu` or `optimized` module.
#[derive(Debug, Default)]
pub struct Accesses {
    found: HashMap<Node, Access>,
    /// The same, leaving out atomics.
    plain: HashMap<Node, Access>,
}

impl Access {
    const READ: Self = Self { reads: true, writes: false };
    const WRITE: Self = Self { reads: false, writes: true };
    const BOTH: Self = Self { reads: true, writes: true };

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

impl Accesses {
    pub fn of(module: &Module) -> Self {
        let mut graph = Graph::default();
        for (id, function) in module.functions.iter() {
            function.walk(&mut |inst| graph.add(module, id, function, inst));
        }
        for kernel in module.kernels.values() {
            for added in &kernel.added {
                if let AddedParam::TensorMap { map } = added {
                    let buffer = module.functions[kernel.function].params.get(map.argument as usize);
                    graph.uses.extend(buffer.map(|&buffer| ((kernel.function, Holder::Value(buffer)), Access::READ)));
                }
            }
        }
        let plain = graph.spread(graph.uses.clone());
        Self { found: graph.spread([&graph.uses[..], &graph.atomics].concat()), plain }
    }

    /// Whether the kernel both loads from and stores to one of its buffers.
    pub fn rereads(&self, module: &Module, kernel: KernelId) -> bool {
        let function = module.kernels[kernel].function;
        let mut params = module.functions[function].params.iter();
        params.any(|&param| self.plain.get(&(function, Holder::Value(param))) == Some(&Access::BOTH))
    }

    pub fn through(&self, function: FuncId, holder: Holder) -> Access {
        self.found.get(&(function, holder)).copied().unwrap_or_default()
    }

    /// One entry for each parameter of the kernel's function. A scalar's is empty.
    pub fn parameters(&self, module: &Module, kernel: KernelId) -> Vec<Access> {
        let function = module.kernels[kernel].function;
        module.functions[function].params.iter().map(|&param| self.through(function, Holder::Value(param))).collect()
    }
}

#[derive(Default)]
struct Graph {
    origins: HashMap<Node, Vec<Node>>,
    uses: Vec<(Node, Access)>,
    atomics: Vec<(Node, Access)>,
}

impl Graph {
    fn spread(&self, mut uses: Vec<(Node, Access)>) -> HashMap<Node, Access> {
        let mut found = HashMap::<Node, Access>::new();
        while let Some((node, access)) = uses.pop() {
            let known = found.entry(node).or_default();
            if known.union(access) != *known {
                *known = known.union(access);
                uses.extend(self.origins.get(&node).into_iter().flatten().map(|&origin| (origin, access)));
            }
        }
        found
    }

    fn add(&mut self, module: &Module, id: FuncId, function: &Function, inst: &Inst) {
        let refers = |value: Value| matches!(function.type_of(value), Type::Ptr { .. } | Type::Tuple { .. });
        let node = |value: Value| (id, Holder::Value(value));
        let mut flow = |to: Node, from: Node| self.origins.entry(to).or_default().push(from);
        let result = inst.result.filter(|&result| refers(result)).map(node);
        match (&inst.op, result) {
            (&Op::Core(CoreOp::Declare { var, init: Some(value) } | CoreOp::Write { var, value }), _) => {
                if refers(value) {
                    flow((id, Holder::Var(var)), node(value));
                }
            }
            (&Op::Core(CoreOp::Read { var }), Some(result)) => flow(result, (id, Holder::Var(var))),
            (&Op::Java(JavaOp::Return { value: Some(value) }), _) => flow((id, Holder::Result), node(value)),
            (Op::Core(CoreOp::Call { callee, args }), _) => {
                for (&param, &arg) in module.functions[*callee].params.iter().zip(args) {
                    flow((*callee, Holder::Value(param)), node(arg));
                }
                if let Some(result) = result {
                    flow(result, (*callee, Holder::Result));
                }
            }
            (op, Some(result)) => {
                let yielded = op.regions().into_iter().filter_map(|region| region.result);
                for origin in op.operands().into_iter().chain(yielded).filter(|&origin| refers(origin)) {
                    flow(result, node(origin));
                }
            }
            (_, None) => {}
        }
        let uses = if matches!(inst.op, Op::Gpu(GpuOp::Atomic { .. })) { &mut self.atomics } else { &mut self.uses };
        for_each_access(&inst.op, &mut |reference, access| {
            if refers(reference) {
                uses.push((node(reference), access));
            }
        });
    }
}

/// The operands through which `op` itself touches memory.
pub fn for_each_access(op: &Op, visitor: &mut dyn FnMut(Value, Access)) {
    match *op {
        Op::Gpu(GpuOp::Load { base, .. }) => visitor(base, Access::READ),
        Op::Gpu(GpuOp::Store { base, .. }) => visitor(base, Access::WRITE),
        Op::Gpu(GpuOp::Atomic { base, .. }) => visitor(base, Access::BOTH),
        Op::Gpu(GpuOp::Copy { to, from }) => {
            visitor(to, Access::WRITE);
            visitor(from, Access::READ);
        }
        Op::Tile(TileOp::Cuda { .. }) => op.operands().into_iter().for_each(|operand| visitor(operand, Access::BOTH)),
        Op::Tile(ref tile) => {
            tile.reads().into_iter().for_each(|tensor| visitor(tensor, Access::READ));
            tile.writes().into_iter().for_each(|tensor| visitor(tensor, Access::WRITE));
        }
        _ => {}
    }
}
