//! The text of functions, regions and instructions.

use super::{Locations, Parsed, Reader, Writer};
use crate::ir::part::Part;
use crate::ir::{Block, BlockId, Body, Def, Function, Id, Inst, Item, ItemMut, Label, Loc, Region, Slot, Table, Value};
use crate::limits;
use alloc::format;
use alloc::vec::Vec;

/// `"Owner" "name" (params) -> result`, then the optional `at`, `read_only`, `builtin`, `var`, `label`, and a body.
impl Part for Function {
    fn write(&self, writer: &mut Writer) {
        self.owner.write(writer);
        self.name.write(writer);
        write_params(&self.params, writer);
        writer.token("->");
        self.result.write(writer);
        write_location(self.span.into(), writer);
        if !self.read_only.is_empty() {
            writer.token("read_only");
            self.read_only.write(writer);
        }
        if let Some(builtin) = &self.builtin {
            writer.token("builtin");
            builtin.write(writer);
        }
        for (var, slot) in self.vars.iter() {
            writer.line();
            writer.token("  var");
            var.write(writer);
            writer.token(":");
            slot.ty.write(writer);
        }
        for (label, _) in self.labels.iter().filter(|(_, name)| name.is_some()) {
            writer.token("label");
            label.write(writer);
        }
        match &self.body {
            Body::None => {}
            Body::Nested(region) => region.write(writer),
            Body::Flat(blocks) => write_blocks(blocks, writer),
        }
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        reader.function.owner = Part::read(reader)?;
        reader.function.name = Part::read(reader)?;
        reader.function.params = read_params(reader)?;
        reader.function.result = reader.after("->")?;
        reader.function.span = read_location(reader)?.span;
        if reader.eat("read_only") {
            reader.function.read_only = Part::read(reader)?;
        }
        if reader.eat("builtin") {
            reader.function.builtin = Some(Part::read(reader)?);
        }
        while reader.eat("var") {
            let (var, slot) = read_slot(reader, "$", reader.function.vars.len())?;
            *reader.function.vars.entry(var) = slot;
        }
        while reader.eat("label") {
            let (name, number) = reader.id("'")?;
            let label = claim(reader, number, reader.function.labels.len())?;
            *reader.function.labels.entry(label) = name;
        }
        let body = match () {
            () if reader.eat("flat") => Body::Flat(read_blocks(reader)?),
            () if reader.at("{") => Body::Nested(Region::read(reader)?),
            () => Body::None,
        };
        Ok(Function { body, ..core::mem::take(&mut reader.function) })
    }
}

/// `%name.3: type`.
impl Part for Def {
    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
        if let Some(slot) = writer.function.and_then(|function| function.values.get(self.0)) {
            writer.token(":");
            slot.ty.write(writer);
        }
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        let (value, slot) = read_slot(reader, "%", reader.function.values.len())?;
        *reader.function.values.entry(value) = slot;
        Ok(Def(value))
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
        visitor(Item::Def(self.0));
    }

    fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
        visitor(ItemMut::Def(&mut self.0));
    }
}

/// `{ instructions yield %value }`.
impl Part for Region {
    fn write(&self, writer: &mut Writer) {
        if self.insts.is_empty() && self.result.is_none() {
            return writer.token("{}");
        }
        writer.token("{");
        writer.depth += 1;
        write_insts(&self.insts, writer);
        if let Some(result) = self.result {
            writer.line();
            writer.token("yield");
            result.write(writer);
        }
        writer.depth -= 1;
        writer.line();
        writer.token("}");
    }

    fn read(reader: &mut Reader) -> Parsed<Self> {
        reader.expect("{")?;
        reader.depth += 1;
        if reader.depth > limits::MAX_IR_NESTING {
            return Err(reader.error(format!("regions nest more than {} deep", limits::MAX_IR_NESTING)));
        }
        let insts = read_insts(reader)?;
        let result = reader.eat("yield").then(|| Value::read(reader)).transpose()?;
        reader.depth -= 1;
        reader.expect("}")?;
        Ok(Region { insts, result })
    }

    #[inline]
    fn has_regions(&self) -> bool {
        true
    }

    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
        visitor(Item::Region(self));
    }

    fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
        visitor(ItemMut::Region(self));
    }
}

fn write_insts(insts: &[Inst], writer: &mut Writer) {
    for inst in insts {
        writer.line();
        writer.stands_for(inst.loc.span);
        if let Some(result) = inst.result {
            Def(result).write(writer);
            writer.token("=");
        }
        inst.op.write(writer);
        write_location(inst.loc, writer);
    }
}

fn read_insts(reader: &mut Reader) -> Parsed<Vec<Inst>> {
    let mut insts = Vec::new();
    while !["}", "yield", "^"].iter().any(|end| reader.at(end)) {
        let result = reader.at("%").then(|| Def::read(reader)).transpose()?.map(|def| def.0);
        let op: crate::ir::Op = if result.is_some() { reader.after("=")? } else { Part::read(reader)? };
        let mut newest = None;
        op.for_each_item(|item| {
            if let Item::Label(label) = item {
                newest = newest.max(Some(label));
            }
        });
        if let Some(Label(number)) = newest {
            let label = claim(reader, number, reader.function.labels.len())?;
            reader.function.labels.entry(label);
        }
        insts.push(Inst { result, op, loc: read_location(reader)? });
    }
    Ok(insts)
}

fn write_blocks(blocks: &Table<BlockId, Block>, writer: &mut Writer) {
    writer.token("flat {");
    for (id, block) in blocks.iter() {
        writer.line();
        id.write(writer);
        write_params(&block.params, writer);
        if let Some(handler) = block.handler {
            writer.token("catch");
            handler.write(writer);
        }
        writer.token(":");
        writer.depth += 1;
        write_insts(&block.insts, writer);
        writer.depth -= 1;
    }
    writer.line();
    writer.token("}");
}

fn read_blocks(reader: &mut Reader) -> Parsed<Table<BlockId, Block>> {
    reader.expect("{")?;
    let mut blocks = Table::default();
    while !reader.eat("}") {
        if BlockId::read(reader)? != blocks.next_id() {
            return Err(reader.error(format!("the block before this must be ^{}", blocks.len())));
        }
        let params = read_params(reader)?;
        let handler = reader.eat("catch").then(|| Part::read(reader)).transpose()?;
        reader.expect(":")?;
        blocks.push(Block { params, handler, insts: read_insts(reader)? });
    }
    Ok(blocks)
}

fn write_params(params: &[Value], writer: &mut Writer) {
    params.iter().copied().map(Def).collect::<Vec<_>>().write(writer);
}

fn read_params(reader: &mut Reader) -> Parsed<Vec<Value>> {
    Ok(Vec::<Def>::read(reader)?.into_iter().map(|def| def.0).collect())
}

fn write_location(loc: Loc, writer: &mut Writer) {
    if writer.locations == Locations::Shown && loc != Loc::default() {
        writer.token(" at");
        loc.write(writer);
    }
}

fn read_location(reader: &mut Reader) -> Parsed<Loc> {
    if reader.eat("at") { Loc::read(reader) } else { Ok(Loc::default()) }
}

fn read_slot<K: Id>(reader: &mut Reader, sigil: &str, known: usize) -> Parsed<(K, Slot)> {
    let (name, number) = reader.id(sigil)?;
    Ok((claim(reader, number, known)?, Slot { name, ty: reader.after(":")? }))
}

/// The id `number`, if its table may grow from `known` entries to hold it.
fn claim<K: Id>(reader: &mut Reader, number: u32, known: usize) -> Parsed<K> {
    let growth = (number as usize).saturating_add(1).saturating_sub(known);
    let room = reader.room.checked_sub(growth);
    reader.room = room.ok_or_else(|| reader.error(format!("the number {number} is too large for so short a text")))?;
    Ok(K::new(number as usize))
}
