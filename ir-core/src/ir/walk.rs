//! Walks over operands, regions and instructions.

use super::part::Part;
use super::{Body, Function, Inst, Item, ItemMut, Op, Region, Value};
use smallvec::SmallVec;

impl Op {
    /// Everything that the op itself mentions or holds, in the order of its text. It does not enter regions.
    pub fn for_each_item<'a>(&'a self, mut visitor: impl FnMut(Item<'a>)) {
        self.visit(&mut visitor);
    }

    pub fn for_each_item_mut<'a>(&'a mut self, mut visitor: impl FnMut(ItemMut<'a>)) {
        self.visit_mut(&mut visitor);
    }

    /// The values that the op uses, apart from those used inside its regions.
    pub fn operands(&self) -> SmallVec<[Value; 4]> {
        let mut operands = SmallVec::new();
        self.for_each_operand(|value| operands.push(value));
        operands
    }

    pub fn for_each_operand(&self, mut visitor: impl FnMut(Value)) {
        self.for_each_item(|item| {
            if let Item::Value(value) = item {
                visitor(value);
            }
        });
    }

    pub fn map_operands(&mut self, mut replace: impl FnMut(Value) -> Value) {
        self.for_each_item_mut(|item| {
            if let ItemMut::Value(value) = item {
                *value = replace(*value);
            }
        });
    }

    #[inline]
    pub fn regions(&self) -> SmallVec<[&Region; 4]> {
        let mut regions = SmallVec::new();
        self.for_each_region(&mut |region| regions.push(region));
        regions
    }

    #[inline]
    pub fn regions_mut(&mut self) -> SmallVec<[&mut Region; 4]> {
        let mut regions = SmallVec::new();
        self.for_each_region_mut(&mut |region| regions.push(region));
        regions
    }

    #[inline]
    pub fn for_each_region<'a>(&'a self, visitor: &mut dyn FnMut(&'a Region)) {
        if self.has_regions() {
            self.for_each_item(|item| {
                if let Item::Region(region) = item {
                    visitor(region);
                }
            });
        }
    }

    #[inline]
    pub fn for_each_region_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(&'a mut Region)) {
        if self.has_regions() {
            self.for_each_item_mut(|item| {
                if let ItemMut::Region(region) = item {
                    visitor(region);
                }
            });
        }
    }
}

impl Inst {
    /// This instruction, then those nested in it.
    pub fn walk<'a>(&'a self, visitor: &mut dyn FnMut(&'a Inst)) {
        visitor(self);
        self.op.for_each_region(&mut |region| region.walk(visitor));
    }

    pub fn walk_mut(&mut self, visitor: &mut dyn FnMut(&mut Inst)) {
        visitor(self);
        self.op.for_each_region_mut(&mut |region| region.walk_mut(visitor));
    }

    /// Whether this instruction, or one nested in it, passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Inst) -> bool) -> bool {
        let mut found = test(self);
        self.op.for_each_region(&mut |region| found = found || region.any(test));
        found
    }

    /// Every use of a value here or in nested regions, their results included.
    pub fn for_each_use(&self, visitor: &mut dyn FnMut(Value)) {
        self.op.for_each_item(|item| match item {
            Item::Value(value) => visitor(value),
            Item::Region(region) => region.for_each_use(visitor),
            _ => {}
        });
    }

    pub fn map_uses(&mut self, replace: &mut dyn FnMut(Value) -> Value) {
        self.op.for_each_item_mut(|item| match item {
            ItemMut::Value(value) => *value = replace(*value),
            ItemMut::Region(region) => region.map_uses(replace),
            _ => {}
        });
    }
}

impl Region {
    /// Every instruction, nested ones too, each before those inside it.
    pub fn walk<'a>(&'a self, visitor: &mut dyn FnMut(&'a Inst)) {
        self.insts.iter().for_each(|inst| inst.walk(visitor));
    }

    pub fn walk_mut(&mut self, visitor: &mut dyn FnMut(&mut Inst)) {
        self.insts.iter_mut().for_each(|inst| inst.walk_mut(visitor));
    }

    /// This region and those nested in it, each after those inside it.
    pub fn for_each_region_mut(&mut self, visitor: &mut dyn FnMut(&mut Region)) {
        for inst in &mut self.insts {
            inst.op.for_each_region_mut(&mut |region| region.for_each_region_mut(visitor));
        }
        visitor(self);
    }

    pub fn any(&self, test: &mut dyn FnMut(&Inst) -> bool) -> bool {
        self.insts.iter().any(|inst| inst.any(test))
    }

    pub fn for_each_use(&self, visitor: &mut dyn FnMut(Value)) {
        self.insts.iter().for_each(|inst| inst.for_each_use(visitor));
        self.result.into_iter().for_each(visitor);
    }

    pub fn map_uses(&mut self, replace: &mut dyn FnMut(Value) -> Value) {
        self.insts.iter_mut().for_each(|inst| inst.map_uses(replace));
        self.result = self.result.map(replace);
    }

    /// The number of instructions, nested ones too.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// Whether the last instruction [leaves](Op::leaves).
    pub fn leaves(&self) -> bool {
        self.insts.last().is_some_and(|inst| inst.op.leaves())
    }
}

impl Function {
    /// Every instruction of a nested or flat body.
    pub fn walk<'a>(&'a self, visitor: &mut dyn FnMut(&'a Inst)) {
        match &self.body {
            Body::None => {}
            Body::Nested(region) => region.walk(visitor),
            Body::Flat(blocks) => blocks.values().flat_map(|block| &block.insts).for_each(visitor),
        }
    }

    pub fn walk_mut(&mut self, visitor: &mut dyn FnMut(&mut Inst)) {
        match &mut self.body {
            Body::None => {}
            Body::Nested(region) => region.walk_mut(visitor),
            Body::Flat(blocks) => blocks.values_mut().flat_map(|block| &mut block.insts).for_each(visitor),
        }
    }
}
