//! Device code to register code. A pointer is a `long`, and a vector is its lanes.

use super::{Allocation, KernelCode};
use crate::diagnostic::Diagnostic;
use crate::exec::code::{Action, Exit, KernelAction, Kind, Lowering, Place, Reg, Violation};
use crate::flat;
use crate::ir::{
    AtomicOp, Axis, BinaryOp, Check, CompareOp, CoreOp, Extent, GpuOp, IdKind, Layout, Member, Module, Op, Pointee,
    Scalar, Type, Value,
};
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

pub(super) fn kernel(module: &Module, code: &mut KernelCode) -> Result<(), Diagnostic> {
    let mut pending = vec![code.entry];
    while let Some(id) = pending.pop() {
        if code.functions[id].is_some() {
            continue;
        }
        let mut function = module.functions[id].clone();
        flat::flatten_function(&mut function, module.stage);
        let lowering = Lowering::new(module, id, &function, &mut code.sites);
        let mut device = Device { code, lowering };
        for (block, inst) in device.lowering.instructions() {
            device.lowering.begin(block, inst, &mut device.code.sites);
            let to = device.lowering.results(inst.result);
            let is_lowered = match &inst.op {
                Op::Gpu(op) => device.op(op, inst.result, &to).is_some(),
                op => device.lowering.common(op, &to),
            };
            if !is_lowered {
                return Err(Diagnostic::error(inst.loc.span, "this op cannot run on the CPU at this stage"));
            }
            if let Op::Core(CoreOp::Call { callee, .. }) = inst.op {
                pending.push(callee);
            }
        }
        code.functions[id] = Some(Rc::new(device.lowering.out.code));
    }
    Ok(())
}

struct Device<'a> {
    code: &'a mut KernelCode,
    lowering: Lowering<'a>,
}

impl<'a> Device<'a> {
    /// `None` for operands of the wrong types.
    fn op(&mut self, op: &GpuOp, result: Option<Value>, to: &[Reg]) -> Option<()> {
        let layouts = &self.lowering.module.layouts;
        match *op {
            GpuOp::Id { kind, axis } => self.act(to, KernelAction::Id(kind, axis)),
            GpuOp::Barrier { .. } => {
                self.code.synchronizes = true;
                self.lowering.out.interrupt(|next| Exit::Barrier { next });
            }
            GpuOp::Alloc { count, align } => {
                let Type::Ptr { space, pointee } = self.lowering.function.type_of(result?) else { return None };
                self.act(to, KernelAction::Alloc(self.code.allocations.len() as u32));
                let bytes = pointee.size(layouts).saturating_mul(count.into());
                self.code.allocations.push(Allocation { space, bytes, align: align.max(pointee.align(layouts)) });
            }
            GpuOp::Member { base, member } => {
                let address = self.member(self.reg(base), self.layout(base)?, member);
                self.lowering.assign(to, &[address]);
            }
            GpuOp::Offset { base, index } => {
                let address =
                    self.lowering.out.advance(self.reg(base), self.reg(index), self.pointee(base)?.size(layouts));
                self.lowering.assign(to, &[address]);
            }
            GpuOp::At { base, bytes } => {
                let lead = self.layout(base).map_or(0, |layout| layout.lead);
                let start = self.lowering.out.binary_by(BinaryOp::Add, self.reg(base), lead.into());
                let address = self.lowering.out.advance(start, self.reg(bytes), 1);
                self.lowering.assign(to, &[address]);
            }
            GpuOp::Size { buffer, member } => self.size(self.reg(buffer), self.layout(buffer)?, member, *to.first()?),
            GpuOp::Load { base, index, aligned } => {
                for (&to, (ty, place)) in to.iter().zip(self.lanes(base, index, to, aligned)) {
                    self.lowering.out.step(Some(to), Action::Load { ty, place, is_constant: false });
                }
            }
            GpuOp::Store { base, index, value, aligned } => {
                let values = self.lowering.regs(value);
                for (&value, (_, place)) in values.iter().zip(self.lanes(base, index, &values, aligned)) {
                    self.lowering.out.store(place, value);
                }
            }
            GpuOp::Copy { to, from } => {
                let bytes = self.pointee(to)?.size(layouts).try_into().ok()?;
                self.code.grain = self.code.grain.min(self.pointee(to)?.align(layouts));
                self.act(&[], KernelAction::Copy { to: self.reg(to), from: self.reg(from), bytes });
            }
            GpuOp::Atomic { op: AtomicOp::Add, base, index, value } => {
                let (ty, place) = self.lanes(base, index, &[self.reg(value)], false).pop()?;
                self.code.has_atomics = true;
                self.act(to, KernelAction::AtomicAdd { ty, place, value: self.reg(value) });
            }
            GpuOp::Pack { ref lanes } => self.lowering.assign(to, &self.lowering.all_regs(lanes)),
            GpuOp::Lane { vector, lane } => self.lowering.assign(to, self.lowering.regs(vector).get(lane.into()..)?),
            GpuOp::Shuffle { mode, value, lane } => {
                let (to, value, lane) = (*to.first()?, self.reg(value), self.reg(lane));
                self.code.synchronizes = true;
                self.lowering.out.interrupt(|next| Exit::Shuffle { to, mode, value, lane, next });
            }
            GpuOp::Check { value, check, ref item } => {
                self.check(self.reg(value), check, item);
                self.lowering.assign(to, &[self.reg(value)]);
            }
            GpuOp::Print { ref format, ref args } => {
                let args = self.lowering.all_regs(args);
                let types = args.iter().map(|&arg| self.lowering.out.kind(arg).scalar()).collect();
                let args = [&self.item(&[])[..], &args].concat();
                self.act(&[], KernelAction::Print { format: self.code.formats.len() as u32, args });
                self.code.formats.push((format.clone(), types));
            }
        }
        Some(())
    }

    fn check(&mut self, value: Reg, check: Check, item: &[Value]) {
        let (is_fine, violation) = match check {
            Check::Index { length } => {
                let length = self.reg(length);
                (self.lowering.out.below(value, length), Violation::Index { index: value, length })
            }
            Check::Divisor => (self.lowering.out.compare_to(CompareOp::Ne, value, 0), Violation::DivisionByZero),
            Check::NotNull => (self.lowering.out.compare_to(CompareOp::Ne, value, 0), Violation::NullReference),
        };
        let after = self.lowering.out.detour(is_fine);
        let item = self.item(item);
        self.lowering.out.end(Exit::Fault { violation, item });
        self.lowering.out.block = after;
    }

    /// The three ids `given`, or else the thread's own.
    fn item(&mut self, given: &[Value]) -> [Reg; 3] {
        [Axis::X, Axis::Y, Axis::Z].map(|axis| match given.get(axis as usize) {
            Some(&id) => self.reg(id),
            None => self.lowering.out.value(Kind::INT, Action::Kernel(KernelAction::Id(IdKind::Global, axis))),
        })
    }

    /// The places of the scalars `lanes`, from `base[index]` on.
    fn lanes(&mut self, base: Value, index: Value, lanes: &[Reg], aligned: bool) -> Vec<(Scalar, Place)> {
        let ty = lanes.first().map_or(Scalar::Int, |&lane| self.lowering.out.kind(lane).scalar());
        let place = Place { base: self.reg(base), index: Some(self.reg(index)), offset: 0 };
        self.code.grain = self.code.grain.min(ty.size());
        if aligned && lanes.len() > 1 {
            self.act(&[], KernelAction::Aligned { ty, place, lanes: lanes.len() as u8 });
        }
        (0..lanes.len() as u32).map(|lane| (ty, Place { offset: lane * ty.size(), ..place })).collect()
    }

    /// The sizes of a null buffer are 0.
    fn size(&mut self, buffer: Reg, layout: &Layout, member: u32, to: Reg) {
        let exists = self.lowering.out.compare_to(CompareOp::Ne, buffer, 0);
        let after = self.lowering.out.new_block();
        self.lowering.out.step(Some(to), Action::Constant(0));
        let is_null = self.lowering.out.split(exists);
        self.lowering.out.code.blocks[is_null].exit = Exit::Jump(after);
        let address = self.member(buffer, layout, member);
        let size = self.lowering.out.load_constant(self.lowering.out.kind(to), Place::at(address, 0));
        self.lowering.out.copy(to, size);
        self.lowering.out.join(after);
    }

    /// The address of a member. Past a bound array, that depends on the sizes in front of it.
    fn member(&mut self, base: Reg, layout: &Layout, member: u32) -> Reg {
        let (layouts, out) = (&self.lowering.module.layouts, &mut self.lowering.out);
        let known = layout.first_bound().map_or(member, |first| first.min(member)) as usize;
        let fixed =
            |member: &Member| out.binary_by(BinaryOp::Add, base, (member.offset + u64::from(layout.lead)) as i64);
        let is_last = known == member as usize;
        let mut addresses: Vec<Reg> =
            layout.members[if is_last { known } else { 0 }..=known].iter().map(fixed).collect();
        for pair in layout.members[known..=member as usize].windows(2) {
            let (factors, count) = match &pair[0].extent {
                Extent::Bound { sizes, stride } => (&sizes[..], *stride),
                Extent::Fixed { length } => (&[][..], *length),
                Extent::One | Extent::Size => (&[][..], 1),
            };
            let mut bytes = out.constant(Kind::LONG, (count * pair[0].ty.size(layouts)) as i64);
            for &factor in factors {
                let kind =
                    if layout.members[factor as usize].ty == Scalar::Long.into() { Kind::LONG } else { Kind::INT };
                let size = out.load_constant(kind, Place::at(addresses[factor as usize], 0));
                let size = out.convert(size, Scalar::Long);
                bytes = out.binary(BinaryOp::Mul, bytes, size);
            }
            let align = i64::from(pair[1].ty.align(layouts));
            let end = out.binary(BinaryOp::Add, addresses[addresses.len() - 1], bytes);
            let padded = out.binary_by(BinaryOp::Add, end, pair[1].pad as i64 + align - 1);
            addresses.push(out.binary_by(BinaryOp::And, padded, -align));
        }
        addresses[addresses.len() - 1]
    }

    fn act(&mut self, to: &[Reg], action: KernelAction) {
        self.lowering.out.step(to.first().copied(), Action::Kernel(action));
    }

    fn reg(&self, value: Value) -> Reg {
        self.lowering.reg(value)
    }

    fn pointee(&self, pointer: Value) -> Option<Pointee> {
        match self.lowering.function.type_of(pointer) {
            Type::Ptr { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    fn layout(&self, pointer: Value) -> Option<&'a Layout> {
        match self.pointee(pointer)? {
            Pointee::Struct { layout } => Some(&self.lowering.module.layouts[layout]),
            Pointee::Scalar { .. } => None,
        }
    }
}
