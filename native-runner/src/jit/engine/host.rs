//! What host code adds to the translation: calls, exceptions, allocation, buffers, and roots for the collector.

use super::{Engine, Frame, Request};
use crate::jit::compiler::{Constants, signature};
use crate::jit::optimize::{flow, walk};
use crate::jit::translate::{Dialect, MEMORY, Translator};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, StackSlotData, StackSlotKind, Value, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use ir_core::exec::Page;
use ir_core::exec::code::{Action, Block, Callee, Catch, Code, Exit, HostAction, Kind, Reg, Service, SiteId, Step};
use ir_core::exec::host::{Heap, object};
use ir_core::ir::{BlockId, ClassId, Intrinsic, Scalar};
use std::collections::BTreeSet;

pub(super) fn translate(
    builder: &mut FunctionBuilder,
    constants: &mut Constants,
    code: &Code,
    engine: &Engine,
    heap: &Heap,
) {
    let out = &mut Translator::new(builder, constants, code);
    let mut host = Host { engine, heap, frames: out.parameter(1) };
    if code.blocks.values().any(|block| matches!(block.exit, Exit::Call { next: Some(_), .. })) {
        host.check_stack(out);
    }
    host.push_frame(out, &roots(code));
    host.receive(out, &code.params);
    out.body(&mut host);
}

struct Host<'a> {
    engine: &'a Engine,
    heap: &'a Heap,
    /// The roots of this call and its callers.
    frames: Value,
}

/// The objects that are needed after something that may collect garbage. They never move, so it is enough to store
/// each where it is written.
fn roots(code: &Code) -> BTreeSet<Reg> {
    let is_object = |reg: Reg| code.kinds[reg] == Kind::Object;
    let (live_in, mut roots) = (flow::liveness(code, &is_object), BTreeSet::new());
    for block in code.blocks.values() {
        let mut live: BTreeSet<Reg> =
            walk::successors(&block.exit).into_iter().flat_map(|&next| &live_in[next]).copied().collect();
        walk::results(&block.exit).into_iter().for_each(|result| _ = live.remove(result));
        if matches!(block.exit, Exit::Call { .. }) {
            roots.extend(&live);
        }
        live.extend(walk::exit_operands(&block.exit).into_iter().filter(|&&reg| is_object(reg)));
        for step in block.steps.iter().rev() {
            step.to.iter().for_each(|to| _ = live.remove(to));
            if matches!(step.action, Action::Host(HostAction::New { .. } | HostAction::Serve { .. })) {
                roots.extend(&live);
            }
            live.extend(walk::operands(&step.action).into_iter().filter(|&&reg| is_object(reg)));
        }
    }
    roots
}

impl Dialect for Host<'_> {
    fn step(&mut self, out: &mut Translator, step: &Step) -> Option<Value> {
        let Action::Host(action) = &step.action else { return None };
        match *action {
            HostAction::New { class, bytes } => {
                let bytes = out.word(bytes.into());
                return Some(self.allocate(out, class, None, bytes, step.site));
            }
            HostAction::Serve { service: Service::NewArray(class), ref args } => {
                let length = out.bits(args[0]);
                let elements = out.ins().imul_imm_u(length, i64::from(self.heap.element_size(class)));
                let padded = out.ins().iadd_imm_u(elements, 2 * i64::from(object::HEADER) - 1);
                let bytes = out.ins().band_imm_s(padded, -i64::from(object::HEADER));
                return Some(self.allocate(out, class, Some(length), bytes, step.site));
            }
            HostAction::Serve { service: service @ Service::Intrinsic(Intrinsic::ArrayCopy), ref args } => {
                // Strings make many short copies, and a request would cost more than each.
                let [function, engine] =
                    [super::copy_elements as *const () as u64, std::ptr::from_ref(self.engine) as u64]
                        .map(|word| out.word(word));
                self.send(out, args);
                let is_refused = out.call_c(function, &[engine]);
                let after = out.rarely(is_refused);
                self.demand(out, Request::Serve { service, arity: args.len() }, step.site);
                out.ins().jump(after, &[]);
                out.builder.switch_to_block(after);
            }
            HostAction::BufferLoad { ty, buffer, offset } => {
                let address = self.touch(out, buffer, offset, Page::Clean, step.site);
                return Some(out.load(ty, address, 0));
            }
            HostAction::BufferStore { ty, buffer, offset, value } => {
                let (address, value) = (self.touch(out, buffer, offset, Page::Changed, step.site), out.get(value));
                out.store(ty, address, 0, value);
            }
            HostAction::Serve { service, ref args } => {
                self.send(out, args);
                self.demand(out, Request::Serve { service, arity: args.len() }, step.site);
                self.receive(out, step.to.as_slice());
            }
        }
        None
    }

    fn exit(&mut self, out: &mut Translator, block: &Block) {
        match block.exit {
            Exit::Return(ref values) => {
                self.send(out, values);
                out.give(0);
            }
            Exit::Call { callee, ref args, ref results, next, catch } => {
                self.send(out, args);
                self.call(out, block, callee, results, next, catch);
            }
            Exit::Throw { exception, catch } => {
                self.send(out, &[exception]);
                self.request(out, Request::Throw, block.site);
                self.unwind(out, catch);
            }
            _ => {
                self.request(out, Request::Unreachable, block.site);
                out.give(1);
            }
        }
    }
}

impl Host<'_> {
    fn check_stack(&self, out: &mut Translator) {
        let (pointer, limit) =
            (out.ins().get_stack_pointer(types::I64), read(out, self.engine.stack_limit.as_ptr() as u64));
        let is_full = out.ins().icmp(IntCC::UnsignedLessThan, pointer, limit);
        let after = out.rarely(is_full);
        self.request(out, Request::Overflow, SiteId::default());
        out.give(1);
        out.builder.switch_to_block(after);
    }

    fn push_frame(&mut self, out: &mut Translator, roots: &BTreeSet<Reg>) {
        if roots.is_empty() {
            return;
        }
        let bytes = size_of::<Frame>() + 8 * roots.len();
        let slot =
            out.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3));
        let words = [self.frames, out.word(roots.len() as u64)]
            .into_iter()
            .chain(std::iter::repeat_n(out.word(0), roots.len()));
        for (offset, word) in (0..).step_by(8).zip(words) {
            out.ins().stack_store(types::I64, word, slot, offset);
        }
        for (offset, &root) in (size_of::<Frame>() as i32..).step_by(8).zip(roots) {
            out.roots[root] = Some((slot, offset));
        }
        self.frames = out.ins().stack_addr(types::I64, slot, 0);
    }

    fn call(
        &self,
        out: &mut Translator,
        block: &Block,
        callee: Callee,
        results: &[Reg],
        next: Option<BlockId>,
        catch: Option<Catch>,
    ) {
        let usual = match callee {
            Callee::Known(function) if block.is_cold => {
                self.request(out, Request::Call(function), block.site);
                next.map(|_| self.if_unwinding(out))
            }
            _ => {
                let function = match callee {
                    Callee::Known(function) => out.word(function.0.into()),
                    Callee::Computed(target) => out.bits(target),
                };
                let (entries, distance) =
                    (self.engine.entries.values().as_slice().as_ptr(), out.ins().ishl_imm_u(function, 3));
                let place = out.ins().iadd_imm_u(distance, entries as i64);
                let (entry, engine) =
                    (out.load(Scalar::Long, place, 0), out.word(std::ptr::from_ref(self.engine) as u64));
                let status = out.call_c(entry, &[engine, self.frames, function]);
                let usual = next.map(|_| out.rarely(status));
                self.request(out, Request::Pass, block.site);
                usual
            }
        };
        self.unwind(out, catch);
        if let Some((usual, next)) = usual.zip(next) {
            out.builder.switch_to_block(usual);
            self.receive(out, results);
            out.jump(next);
        }
    }

    /// Goes to the handler, or leaves the function.
    fn unwind(&self, out: &mut Translator, catch: Option<Catch>) {
        let Some(catch) = catch else { return out.give(1) };
        self.demand(out, Request::Catch, SiteId::default());
        self.receive(out, &[catch.exception]);
        out.jump(catch.block);
    }

    fn allocate(
        &self,
        out: &mut Translator,
        class: ClassId,
        length: Option<Value>,
        bytes: Value,
        site: SiteId,
    ) -> Value {
        let (origin, made) = (out.word(self.heap.origin()), out.builder.declare_var(types::I64));
        let [start, limit] =
            [object::CURSOR, object::LIMIT].map(|offset| out.load(Scalar::Long, origin, offset as i32));
        let end = out.ins().iadd(start, bytes);
        let is_full = out.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
        let (usual, after) = (out.rarely(is_full), out.builder.create_block());
        let (arguments, count) = (out.word(self.arguments()), length.unwrap_or_else(|| out.word(0)));
        out.store(Scalar::Long, arguments, 0, count);
        self.demand(out, Request::New(class), site);
        let served = read(out, self.arguments());
        out.builder.def_var(made, served);
        out.ins().jump(after, &[]);

        out.builder.switch_to_block(usual);
        let class = out.ins().iconst(types::I32, i64::from(class.0));
        out.store(Scalar::Long, origin, object::CURSOR as i32, end);
        out.store(Scalar::Int, start, object::CLASS as i32, class);
        if let Some(length) = length {
            out.ins().istore32(MEMORY, length, start, object::LENGTH as i32);
        }
        out.builder.def_var(made, start);
        out.ins().jump(after, &[]);
        out.builder.switch_to_block(after);
        out.builder.use_var(made)
    }

    /// The address of a place in a buffer, once its page is at least as `needed`.
    fn touch(&self, out: &mut Translator, buffer: Reg, offset: Reg, needed: Page, site: SiteId) -> Value {
        let [storage, pages] = [object::BUFFER_STORAGE, object::BUFFER_PAGES].map(|field| {
            match out.known(buffer).and_then(|buffer| self.heap.field(buffer, field, Kind::LONG)) {
                Some(address) => out.word(address),
                None => {
                    let buffer = out.get(buffer);
                    out.load(Scalar::Long, buffer, field as i32)
                }
            }
        });
        let distance = out.get(offset);
        let page = out.ins().ushr_imm_u(distance, i64::from(Page::BITS));
        let place = out.ins().iadd(pages, page);
        let state = out.ins().uload8(types::I32, MEMORY, place, 0);
        let is_unfit = out.ins().icmp_imm_u(IntCC::UnsignedLessThan, state, needed as i64);
        let after = out.rarely(is_unfit);
        self.send(out, &[buffer, offset]);
        self.demand(out, Request::Touch { writes: needed == Page::Changed }, site);
        out.ins().jump(after, &[]);
        out.builder.switch_to_block(after);
        out.ins().iadd(storage, distance)
    }

    fn request(&self, out: &mut Translator, request: Request, site: SiteId) {
        let request = out.constants.keep((request, site));
        let (request, gateway) = (out.word(request), out.word(self.engine.gateway.get() as u64));
        let signature = out.builder.import_signature(signature(CallConv::PreserveAll, 2, 0));
        out.ins().call_indirect(signature, gateway, &[self.frames, request]);
    }

    /// A request whose failure nothing catches.
    fn demand(&self, out: &mut Translator, request: Request, site: SiteId) {
        self.request(out, request, site);
        let after = self.if_unwinding(out);
        out.give(1);
        out.builder.switch_to_block(after);
    }

    /// Goes on where the last request failed, and gives the block for when it did not.
    fn if_unwinding(&self, out: &mut Translator) -> ir::Block {
        let status = read(out, self.engine.status.as_ptr() as u64);
        out.rarely(status)
    }

    fn arguments(&self) -> u64 {
        self.engine.arguments.as_ptr() as u64
    }

    fn send(&self, out: &mut Translator, regs: &[Reg]) {
        let arguments = out.word(self.arguments());
        out.spill(arguments, regs);
    }

    fn receive(&self, out: &mut Translator, regs: &[Reg]) {
        let arguments = out.word(self.arguments());
        for (offset, &reg) in (0..).step_by(8).zip(regs) {
            let value = out.load(out.scalar(reg), arguments, offset);
            out.set(reg, value);
        }
    }
}

/// The word at a known address.
fn read(out: &mut Translator, address: u64) -> Value {
    let address = out.word(address);
    out.load(Scalar::Long, address, 0)
}
