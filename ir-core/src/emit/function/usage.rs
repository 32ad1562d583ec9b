//! How a function uses each of its values, variables and labels.

use crate::ir::{CoreOp, Function, Inst, Item, JavaOp, Label, Op, Region, Scalar, Table, Value, Var};

pub(super) struct Usage {
    pub values: Table<Value, Uses>,
    /// How often each variable is declared, read or written.
    pub mentions: Table<Var, u32>,
    pub is_broken: Table<Label, bool>,
    regions: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub count: u32,
    /// Whether a region inside the one that defines it uses it.
    pub is_nested: bool,
    /// Whether the next instruction just stores or returns it.
    pub is_stored_next: bool,
    /// Whether it is rounded to F16 or BF16, which makes it a call of theirs that must not fuse.
    pub is_halved: bool,
    region: u32,
}

impl Usage {
    pub(super) fn of(function: &Function, body: &Region) -> Self {
        let mut usage = Self {
            values: function.values.side(Uses::default()),
            mentions: function.vars.side(0),
            is_broken: function.labels.side(false),
            regions: 0,
        };
        function.params.iter().for_each(|&param| usage.values[param].region = 1);
        usage.region(function, body);
        usage
    }

    fn region(&mut self, function: &Function, region: &Region) {
        self.regions += 1;
        let here = self.regions;
        let mut last = None;
        for inst in &region.insts {
            self.note(function, inst, last);
            inst.op.for_each_item(|item| match item {
                Item::Value(value) => self.count(value, here),
                Item::Var(var) => self.mentions[var] += 1,
                Item::Region(inner) => self.region(function, inner),
                _ => {}
            });
            last = inst.result;
            if let Some(result) = last {
                self.values[result].region = here;
            }
        }
        if let Some(result) = region.result {
            self.count(result, here);
        }
    }

    fn count(&mut self, value: Value, region: u32) {
        let uses = &mut self.values[value];
        uses.count += 1;
        uses.is_nested |= uses.region != region;
    }

    fn note(&mut self, function: &Function, inst: &Inst, last: Option<Value>) {
        match inst.op {
            Op::Core(CoreOp::Declare { init: Some(value), .. } | CoreOp::Write { value, .. })
            | Op::Java(JavaOp::Return { value: Some(value) }) => {
                self.values[value].is_stored_next |= last == Some(value)
            }
            Op::Java(JavaOp::Convert { value }) => {
                let to = inst.result.and_then(|result| function.type_of(result).lanes());
                self.values[value].is_halved |= matches!(to, Some((Scalar::F16 | Scalar::BF16, _)));
            }
            Op::Core(CoreOp::Break { label }) => self.is_broken[label] = true,
            _ => {}
        }
    }
}
