//! One kernel in machine code, and a launch of it.

use super::elementary;
use super::group::{self, ALIGNMENT, ARGUMENTS, GROUP, GROUPS, SCRATCH, SIZE, Scratch};
use crate::jit::compiler::{Compiler, signature};
use crate::jit::lanes::LANES;
use crate::jit::optimize::{inline, select_short_branches, simplify, size, walk};
use crate::jit::translate::{Dialect, MEMORY, Translator, type_of};
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, StackSlotData, StackSlotKind, Value, types};
use ir_core::exec::code::{Action, Block, Callee, Code, Exit, KernelAction, Reg, SiteId, Step, Violation};
use ir_core::exec::kernel::{KernelCode, Prints};
use ir_core::exec::{Failure, FaultKind, Report};
use ir_core::ir::{BlockId, DeviceLimits, Geometry, KernelId, Module, Scalar};
use ir_core::limits::MAX_INLINED_SIZE;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Runs the group that `words` describes.
type Entry = unsafe extern "C" fn(words: *const u64, worker: &mut Worker) -> u64;

/// A launch that takes less than this is not worth waking other cores for.
const WORTH_SHARING: Duration = Duration::from_micros(100);

/// A thread takes this fraction of its share of the groups at a time, so that all end together.
const HELPINGS: u64 = 16;

/// The steps that a conditional may compute for lanes that do not need them.
const SELECTED_STEPS: usize = 12;
/// A larger kernel would take too long to compile twice over.
const LOCKSTEP_SIZE: usize = 5000;

pub(super) struct Program {
    kernel: KernelCode,
    entry: Entry,
    scratch: Scratch,
    /// The work-items in a bundle.
    width: usize,
    /// The time that one core took for a group in the last launch.
    group_seconds: f64,
    _compiler: Compiler,
}

/// The groups of a launch, which threads take in order. So the first group with a fault always runs.
struct Queue {
    entry: Entry,
    groups: [u64; 3],
    count: u64,
    helping: u64,
    next: AtomicU64,
    found: Mutex<Vec<(u64, Found)>>,
}

/// What one thread needs to run groups.
struct Worker<'a> {
    /// Only a kernel that prints has these, and it runs on one thread so that it prints in order.
    printer: Option<(&'a KernelCode, &'a mut Prints)>,
    words: Vec<u64>,
    _scratch: Vec<u8>,
    fault: Option<Found>,
}

type Found = (FaultKind, [u32; 3], SiteId);

/// What a work-item tells its worker. The values that go with it start with its ids.
enum Notice {
    Print { format: u32 },
    Fault(Violation, SiteId),
}

impl Program {
    pub(super) fn new(module: &Module) -> Result<Self, Failure> {
        let mut kernel = KernelCode::new(module, DeviceLimits::CPU.local_memory)?;
        let mut code = elementary::expand(inlined(&mut kernel)?);
        simplify(&mut code, None);
        while select_short_branches(&mut code, SELECTED_STEPS) {
            simplify(&mut code, None);
        }
        let is_narrow = module.kernels[KernelId(0)].geometry.is_some_and(|it| (it.group[0] as usize) < LANES);
        // In lockstep, a step that is the same in all lanes is done once.
        let counts_each_step = kernel.prints() || kernel.has_atomics;
        let width = if is_narrow || counts_each_step || size(&code) > LOCKSTEP_SIZE { 1 } else { LANES };
        let (mut code, scratch) = group::loop_over_items(code, &kernel, width);
        simplify(&mut code, None);
        let mut compiler = Compiler::new()?;
        let address = compiler.compile(signature(compiler.c_convention(), 2, 1), |builder, constants| {
            let mut out = Translator::new(builder, constants, &code);
            out.set(code.params[0], out.parameter(0));
            out.body(&mut Kernel { worker: out.parameter(1) });
        })?;
        // SAFETY: the function was given the signature of an entry.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        Ok(Self { kernel, entry, scratch, width, group_seconds: f64::INFINITY, _compiler: compiler })
    }

    /// `args` hold the addresses of buffers that suit the kernel's facts.
    pub(super) fn run(&mut self, geometry: &Geometry, args: &[u64], report: &mut Report) {
        let groups = geometry.groups().map(u64::from);
        let mut words = vec![0; ARGUMENTS];
        words[SIZE..][..3].copy_from_slice(&geometry.group.map(u64::from));
        words[GROUPS..][..3].copy_from_slice(&groups);
        words.extend(args.iter().zip(&self.kernel.leads).map(|(&arg, lead)| if arg == 0 { 0 } else { arg + lead }));
        let bundles = Geometry { items: geometry.group, group: [self.width as u32, 1, 1] }.groups();
        let alive = if self.kernel.synchronizes { bundles.into_iter().map(u64::from).product() } else { 1 };
        let bytes = self.scratch.local + self.scratch.bundle * alive;

        let count = groups.iter().product::<u64>();
        let is_brief = self.group_seconds * (count as f64) < WORTH_SHARING.as_secs_f64();
        let threads = if is_brief || self.kernel.prints() { 1 } else { count.min(rayon::current_num_threads() as u64) };
        let (helping, next, found) = (count.div_ceil(threads * HELPINGS), AtomicU64::new(0), Mutex::default());
        let (queue, mut prints) = (Queue { entry: self.entry, groups, count, helping, next, found }, Prints::default());
        let mut own_share = || {
            let start = Instant::now();
            let done = queue.drain(Worker { printer: Some((&self.kernel, &mut prints)), ..Worker::new(&words, bytes) });
            (done > 0).then(|| start.elapsed().as_secs_f64() / done as f64)
        };
        let seconds = match threads {
            1 => own_share(),
            _ => rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| _ = queue.drain(Worker::new(&words, bytes))));
                own_share()
            }),
        };
        self.group_seconds = seconds.unwrap_or(self.group_seconds);
        let first = queue.found.into_inner().unwrap_or_default().into_iter().min_by_key(|&(group, _)| group);
        let fault = first.map(|(_, (kind, item, site))| self.kernel.fault(kind, item, &[site]));
        self.kernel.report(prints, fault, report);
    }
}

/// The kernel with every call inlined, so that a barrier or an id is never in another function.
fn inlined(kernel: &mut KernelCode) -> Result<Code, Failure> {
    let mut code = kernel.functions[kernel.entry].as_deref().cloned().unwrap_or_default();
    let (mut at, mut grown) = (BlockId(0), 0);
    while let Some(block) = code.blocks.get(at) {
        if let Exit::Call { callee: Callee::Known(callee), .. } = block.exit
            && let Some(callee) = &kernel.functions[callee]
        {
            inline::inline(&mut code, at, callee, &mut kernel.sites);
            grown += size(callee);
        } else if matches!(block.exit, Exit::Shuffle { .. }) {
            return Err(Failure::refused("the CPU has no warps to shuffle in".into()));
        }
        if grown > MAX_INLINED_SIZE {
            return Err(Failure::refused(format!(
                "with its calls inlined, the kernel has over {MAX_INLINED_SIZE} steps"
            )));
        }
        at.0 += 1;
    }
    Ok(code)
}

impl Queue {
    /// Gives the number of groups that `worker` ran.
    fn drain(&self, mut worker: Worker) -> u64 {
        let take = || Some(self.next.fetch_add(self.helping, Ordering::Relaxed)).filter(|&first| first < self.count);
        let mut done = 0;
        for group in std::iter::from_fn(take).flat_map(|first| first..self.count.min(first + self.helping)) {
            done += 1;
            if let Some(fault) = worker.run(self.entry, group, self.groups) {
                self.next.store(self.count, Ordering::Relaxed);
                self.found.lock().unwrap_or_else(PoisonError::into_inner).push((group, fault));
                break;
            }
        }
        done
    }
}

impl Worker<'_> {
    fn new(words: &[u64], bytes: u64) -> Self {
        let (mut words, mut scratch) = (words.to_vec(), vec![0; (bytes + ALIGNMENT) as usize]);
        words[SCRATCH] = (scratch.as_mut_ptr() as u64).next_multiple_of(ALIGNMENT);
        Self { printer: None, words, _scratch: scratch, fault: None }
    }

    fn run(&mut self, entry: Entry, group: u64, [x, y, _]: [u64; 3]) -> Option<Found> {
        self.words[GROUP..][..3].copy_from_slice(&[group % x, group / x % y, group / x / y]);
        // SAFETY: the words name live buffers and scratch memory of the size that the code was built for. The code
        // checks each access that is not proved, unless the user has turned checks off.
        unsafe { entry(self.words.as_ptr(), self) };
        self.fault.take()
    }
}

/// # Safety
/// `values` holds `count` words.
unsafe extern "C" fn notify(worker: &mut Worker, notice: &Notice, values: *const u64, count: usize) -> u64 {
    // SAFETY: the code has just stored them.
    let values = unsafe { std::slice::from_raw_parts(values, count) };
    match *notice {
        Notice::Print { format } => {
            if let Some((kernel, prints)) = &mut worker.printer {
                kernel.print(prints, format, values);
            }
        }
        Notice::Fault(violation, site) => {
            let item = [0, 1, 2].map(|axis| values[axis] as u32);
            worker.fault = Some((violation.kind(&|Reg(index)| values[index as usize]), item, site));
        }
    }
    0
}

struct Kernel {
    worker: Value,
}

impl Dialect for Kernel {
    fn step(&mut self, out: &mut Translator, step: &Step) -> Option<Value> {
        match step.action {
            Action::Kernel(KernelAction::Id(..)) => return Some(out.ins().iconst(types::I32, 0)),
            Action::Kernel(KernelAction::Copy { to, from, bytes }) => copy(out, to, from, bytes),
            Action::Kernel(KernelAction::AtomicAdd { ty, place, value }) => {
                let (address, value) = (out.address(ty, place), out.get(value));
                return Some(out.ins().atomic_rmw(type_of(ty), MEMORY, AtomicRmwOp::Add, address, value));
            }
            Action::Kernel(KernelAction::Print { format, ref args }) => {
                self.notify(out, Notice::Print { format }, args)
            }
            _ => {}
        }
        None
    }

    fn exit(&mut self, out: &mut Translator, block: &Block) {
        if let Exit::Fault { violation, .. } = block.exit {
            let regs: Vec<Reg> = walk::exit_operands(&block.exit).into_iter().copied().collect();
            let positional = match violation {
                Violation::Index { .. } => Violation::Index { index: Reg(3), length: Reg(4) },
                other => other,
            };
            self.notify(out, Notice::Fault(positional, block.site), &regs);
        }
        out.give(0);
    }
}

impl Kernel {
    fn notify(&self, out: &mut Translator, notice: Notice, regs: &[Reg]) {
        let slot = out.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * regs.len() as u32,
            3,
        ));
        let values = out.ins().stack_addr(types::I64, slot, 0);
        out.spill(values, regs);
        let words = [notify as *const () as u64, out.constants.keep(notice), regs.len() as u64];
        let [function, notice, count] = words.map(|word| out.word(word));
        out.call_c(function, &[self.worker, notice, values, count]);
    }
}

/// The bytes of a struct that are copied in line.
const SMALL_STRUCT: u32 = 64;

fn copy(out: &mut Translator, to: Reg, from: Reg, bytes: u32) {
    unsafe extern "C" fn copy_bytes(to: *mut u8, from: *const u8, bytes: usize) -> u64 {
        // SAFETY: each points at a checked struct of that size.
        unsafe { std::ptr::copy(from, to, bytes) };
        0
    }
    let [to, from] = [to, from].map(|reg| out.get(reg));
    if bytes > SMALL_STRUCT {
        let [function, bytes] = [copy_bytes as *const () as u64, bytes.into()].map(|word| out.word(word));
        out.call_c(function, &[to, from, bytes]);
        return;
    }
    let ty = [Scalar::Long, Scalar::Int, Scalar::Short]
        .into_iter()
        .find(|ty| bytes.is_multiple_of(ty.size()))
        .unwrap_or(Scalar::Byte);
    for offset in (0..bytes as i32).step_by(ty.size() as usize) {
        let part = out.load(ty, from, offset);
        out.store(ty, to, offset, part);
    }
}
