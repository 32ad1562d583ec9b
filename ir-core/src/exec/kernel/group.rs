//! Interprets the work-items of a launch, a group at a time.

use super::memory::{Extent, Memory};
use super::races::{Effect, Races};
use super::{KernelCode, Prints};
use crate::exec::code::{Action, Exit, KernelAction, Reg, SiteId, Step, Violation};
use crate::exec::stack::{Stack, read_scalar, write_scalar};
use crate::exec::{Fault, FaultKind};
use crate::ir::{BinaryOp, BlockId, FuncId, Geometry, IdKind, Scalar, ShuffleMode, Space, WARP_SIZE, eval};
use alloc::boxed::Box;
use alloc::vec::Vec;

pub(super) struct Run<'a> {
    pub(super) kernel: &'a KernelCode,
    pub(super) geometry: Geometry,
    pub(super) args: Vec<u64>,
    pub(super) memory: Memory,
    pub(super) races: Option<Races>,
    pub(super) prints: Prints,
    pub(super) fuel: u64,
}

#[derive(Default)]
struct Thread {
    stack: Stack,
    item: [u32; 3],
    /// Which instance of private memory is its own.
    instance: usize,
    is_waiting: bool,
}

type Ran<T = ()> = Result<T, Box<Fault>>;

impl Run<'_> {
    pub(super) fn all_groups(&mut self) -> Ran {
        let mut threads = Vec::new();
        cells(self.geometry.groups()).try_for_each(|group| self.group(group, &mut threads))
    }

    fn group(&mut self, group: [u32; 3], threads: &mut Vec<Thread>) -> Ran {
        self.memory.areas.iter_mut().filter(|area| area.space == Space::Local).for_each(|area| area.forget(0));
        if let Some(races) = &mut self.races {
            races.start_group();
        }
        let Geometry { items, group: size } = self.geometry;
        let origin: [u32; 3] = core::array::from_fn(|axis| group[axis] * size[axis]);
        let mut count = 0;
        for local in cells(core::array::from_fn(|axis| size[axis].min(items[axis] - origin[axis]))) {
            let instance = if self.kernel.synchronizes { count } else { 0 };
            count = instance + 1;
            threads.resize_with(threads.len().max(count), Thread::default);
            let thread = &mut threads[instance];
            (thread.item, thread.instance) = (core::array::from_fn(|axis| origin[axis] + local[axis]), instance);
            self.enter(&mut thread.stack, self.kernel.entry, &self.args);
            self.advance(thread)?;
        }
        let threads = &mut threads[..count];
        while threads.iter().any(|thread| thread.is_waiting) {
            self.release(threads)?;
            threads.iter_mut().filter(|thread| !thread.is_waiting).try_for_each(|thread| self.advance(thread))?;
        }
        Ok(())
    }

    fn enter(&self, stack: &mut Stack, function: FuncId, args: &[u64]) {
        if let Some(code) = &self.kernel.functions[function] {
            stack.push(function, code.clone(), args);
        }
    }

    /// Lets the warps that wait at a shuffle go on, or else the whole group from its barrier.
    fn release(&mut self, threads: &mut [Thread]) -> Ran {
        let is_shuffling = |thread: &Thread| matches!(thread.exit(), Some(Exit::Shuffle { .. }));
        if !threads.iter().any(is_shuffling) {
            self.require_together(threads, FaultKind::DivergentBarrier)?;
            threads.iter_mut().for_each(Thread::wake);
            if let Some(races) = &mut self.races {
                races.pass_barrier();
            }
            return Ok(());
        }
        for warp in threads.chunks_mut(WARP_SIZE as usize).filter(|warp| warp.iter().any(is_shuffling)) {
            self.require_together(warp, FaultKind::BrokenPromise("all of a warp reaches a shuffle"))?;
            let Some(&Exit::Shuffle { to, mode, value, lane, .. }) = warp[0].exit() else { continue };
            let values: Vec<u64> = warp.iter().map(|thread| thread.stack[value]).collect();
            for (own, thread) in warp.iter_mut().enumerate() {
                let lane = thread.stack[lane] as usize % WARP_SIZE as usize;
                let source = match mode {
                    ShuffleMode::From => lane,
                    ShuffleMode::Down => own + lane,
                    ShuffleMode::Xor => own ^ lane,
                };
                thread.stack[to] = *values.get(source).unwrap_or(&values[own]);
                thread.wake();
            }
        }
        Ok(())
    }

    /// All must wait at one place, by way of the same calls.
    fn require_together(&self, threads: &[Thread], kind: FaultKind) -> Ran {
        let Some(first) = threads.iter().find(|thread| thread.is_waiting) else { return Ok(()) };
        fn path(thread: &Thread) -> impl Iterator<Item = BlockId> {
            thread.stack.calls.iter().map(|call| call.block)
        }
        match first.stack.position() {
            Some((code, at)) if !threads.iter().all(|thread| path(thread).eq(path(first))) => {
                Err(self.fault(first, code.blocks[at].site, kind))
            }
            _ => Ok(()),
        }
    }

    /// Runs a thread until it ends or waits.
    fn advance(&mut self, thread: &mut Thread) -> Ran {
        while let Some((code, mut at)) = thread.stack.position() {
            let block = loop {
                let block = &code.blocks[at];
                for step in &block.steps {
                    self.step(thread, step).map_err(|kind| self.fault(thread, step.site, kind))?;
                }
                let left = self.fuel.checked_sub(block.steps.len() as u64 + 1);
                self.fuel = left.ok_or_else(|| self.fault(thread, block.site, FaultKind::OutOfFuel))?;
                let Some(next) = thread.stack.follow(block) else { break block };
                at = next;
            };
            let stack = &mut thread.stack;
            stack.go(at);
            match block.exit {
                Exit::Return(ref values) => {
                    let values = stack.read(values);
                    stack.pop();
                    stack.resume(&values);
                }
                Exit::Call { callee, ref args, .. } => {
                    let (callee, args) = (stack.callee(callee), stack.read(args));
                    self.enter(stack, callee, &args);
                }
                Exit::Barrier { .. } | Exit::Shuffle { .. } => {
                    thread.is_waiting = true;
                    break;
                }
                Exit::Fault { violation, item } => {
                    let (kind, item) = (violation.kind(&|reg| stack[reg]), item.map(|id| stack[id] as u32));
                    return Err(self.kernel.fault(kind, item, &stack.sites(block.site)).into());
                }
                _ => return Err(self.fault(thread, block.site, FaultKind::BrokenPromise("this is never reached"))),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, thread: &mut Thread, step: &Step) -> Result<(), FaultKind> {
        let stack = &thread.stack;
        let value = match step.action {
            Action::Load { ty, place, is_constant } => {
                let extent = self.locate(thread, ty, stack.address(ty, place))?;
                if !is_constant {
                    self.watch(thread, &extent, step.site, Effect::Read)?;
                }
                self.read(ty, &extent)?
            }
            Action::Store { ty, place, value } => {
                let extent = self.locate(thread, ty, stack.address(ty, place))?;
                let changes = self.write(ty, &extent, stack[value]) != stack[value];
                self.watch(thread, &extent, step.site, Effect::Write { changes })?;
                0
            }
            Action::Kernel(ref action) => self.act(thread, action, step.site)?,
            ref action if action.breaks_promise(stack) => {
                return Err(FaultKind::BrokenPromise("C's operator is Java's"));
            }
            ref action => action.evaluate(|reg| stack[reg]).unwrap_or_default(),
        };
        if let Some(to) = step.to {
            thread.stack[to] = value;
        }
        Ok(())
    }

    fn act(&mut self, thread: &Thread, action: &KernelAction, site: SiteId) -> Result<u64, FaultKind> {
        let stack = &thread.stack;
        match *action {
            KernelAction::Id(kind, axis) => {
                let axis = axis as usize;
                let (item, size) = (thread.item[axis], self.geometry.group[axis]);
                let id = match kind {
                    IdKind::Global => item,
                    IdKind::Local => item % size,
                    IdKind::Group => item / size,
                    IdKind::GlobalSize => self.geometry.items[axis],
                    IdKind::LocalSize => size,
                    IdKind::Groups => self.geometry.groups()[axis],
                };
                return Ok(eval::canonical(Scalar::Int, id.into()));
            }
            KernelAction::Alloc(number) => {
                let area = &mut self.memory.areas[number as usize];
                if area.space == Space::Private {
                    area.forget(thread.instance);
                }
                return Ok(Memory::pointer(number as usize));
            }
            KernelAction::Copy { to, from, bytes } => {
                let [to, from] = [to, from].map(|pointer| self.memory.locate(stack[pointer], bytes, thread.instance));
                self.copy(thread, &to?, &from?, site)?;
            }
            KernelAction::AtomicAdd { ty, place, value } => {
                let extent = self.locate(thread, ty, stack.address(ty, place))?;
                self.watch(thread, &extent, site, Effect::Atomic)?;
                let sum = eval::binary(BinaryOp::Add, ty, self.read(ty, &extent)?, stack[value]);
                return Ok(self.write(ty, &extent, sum.unwrap_or_default()));
            }
            KernelAction::Aligned { ty, place, lanes } => {
                let (address, size) = (stack.address(ty, place), ty.size() * u32::from(lanes));
                let area = self.memory.locate(address, size, thread.instance)?.area;
                let is_guaranteed = self.kernel.allocations.get(area).is_none_or(|allocation| allocation.align >= size);
                if !is_guaranteed || !address.is_multiple_of(size.into()) {
                    return Err(FaultKind::BrokenPromise("a vector is aligned"));
                }
            }
            KernelAction::Print { format, ref args } => self.kernel.print(&mut self.prints, format, &stack.read(args)),
        }
        Ok(0)
    }

    /// A struct may be copied while parts of it are unwritten. They are then unwritten in the copy.
    fn copy(&mut self, thread: &Thread, to: &Extent, from: &Extent, site: SiteId) -> Result<(), FaultKind> {
        let source = &self.memory.areas[from.area];
        let bytes = source.bytes[from.range.clone()].to_vec();
        let written = source.written.get(from.range.clone()).map(<[bool]>::to_vec);
        let target = &mut self.memory.areas[to.area];
        let changes = target.bytes[to.range.clone()] != bytes;
        target.bytes[to.range.clone()].copy_from_slice(&bytes);
        match (target.written.get_mut(to.range.clone()), written) {
            (Some(target), Some(written)) => target.copy_from_slice(&written),
            _ => target.set_written(to.range.clone(), true),
        }
        self.watch(thread, from, site, Effect::Read)?;
        self.watch(thread, to, site, Effect::Write { changes })
    }

    #[inline]
    fn locate(&self, thread: &Thread, ty: Scalar, address: u64) -> Result<Extent, FaultKind> {
        self.memory.locate(address, ty.size(), thread.instance)
    }

    #[inline]
    fn read(&self, ty: Scalar, extent: &Extent) -> Result<u64, FaultKind> {
        let area = &self.memory.areas[extent.area];
        if area.is_unwritten(extent.range.clone()) {
            return Err(FaultKind::Unwritten { space: area.space });
        }
        Ok(read_scalar(ty, &area.bytes[extent.range.start..]))
    }

    /// Gives the old value.
    #[inline]
    fn write(&mut self, ty: Scalar, extent: &Extent, value: u64) -> u64 {
        let area = &mut self.memory.areas[extent.area];
        let old = read_scalar(ty, &area.bytes[extent.range.start..]);
        write_scalar(ty, &mut area.bytes[extent.range.start..], value);
        area.set_written(extent.range.clone(), true);
        old
    }

    #[inline]
    fn watch(&mut self, thread: &Thread, extent: &Extent, site: SiteId, effect: Effect) -> Result<(), FaultKind> {
        let Some(races) = &mut self.races else { return Ok(()) };
        let space = self.memory.areas[extent.area].space;
        races.record(space, extent, thread.item, site, effect).map_err(|other| FaultKind::Race {
            space,
            writes: effect != Effect::Read,
            other_writes: other.effect != Effect::Read,
            other_item: other.item,
            other: self
                .kernel
                .sites
                .places(&self.kernel.module, &[other.site])
                .next()
                .map(|(_, loc)| loc.span)
                .unwrap_or_default(),
        })
    }

    fn fault(&self, thread: &Thread, site: SiteId, kind: FaultKind) -> Box<Fault> {
        self.kernel.fault(kind, thread.item, &thread.stack.sites(site)).into()
    }
}

impl Thread {
    /// Where it waits.
    fn exit(&self) -> Option<&Exit> {
        self.stack.calls.last().map(|call| &call.code.blocks[call.block].exit)
    }

    fn wake(&mut self) {
        if let Some(&(Exit::Barrier { next } | Exit::Shuffle { next, .. })) = self.exit() {
            self.stack.go(next);
        }
        self.is_waiting = false;
    }
}

impl Violation {
    /// `read` gives the values of registers.
    pub fn kind(self, read: &dyn Fn(Reg) -> u64) -> FaultKind {
        match self {
            Self::Index { index, length } => {
                FaultKind::Index { index: read(index) as i64, length: read(length) as i64 }
            }
            Self::DivisionByZero => FaultKind::DivisionByZero,
            Self::NullReference => FaultKind::NullReference,
            Self::DivergentBarrier => FaultKind::DivergentBarrier,
        }
    }
}

/// The positions in a box, with x changing fastest.
fn cells([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..z).flat_map(move |z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])))
}
