//! The local and private memory that a function declares.

use super::{Function, GpuOp, Inst, Layout, LayoutId, Op, Pointee, Space, Table, Type, Value};
use alloc::vec::Vec;

/// One `gpu.alloc`.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub pointer: Value,
    pub space: Space,
    pub element: Pointee,
    pub count: u32,
    pub align: u32,
}

impl Allocation {
    pub fn of(function: &Function, inst: &Inst) -> Option<Self> {
        let (&Op::Gpu(GpuOp::Alloc { count, align }), Some(pointer)) = (&inst.op, inst.result) else { return None };
        let Type::Ptr { space, pointee: element } = function.type_of(pointer) else { return None };
        Some(Self { pointer, space, element, count, align })
    }

    pub fn bytes(&self, layouts: &Table<LayoutId, Layout>) -> u64 {
        self.element.size(layouts).saturating_mul(self.count.into())
    }
}

impl Function {
    pub fn allocations(&self) -> Vec<Allocation> {
        let mut all = Vec::new();
        self.walk(&mut |inst| all.extend(Allocation::of(self, inst)));
        all
    }
}
