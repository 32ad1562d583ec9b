//! Takes hot calls over from the interpreter of host code.
//!
//! Every function, compiled or not, is an [`Entry`] that finds its arguments in one array and leaves its result there.
//! So compiled code calls interpreted code as it calls itself, and only what runs long is ever compiled.

mod host;

use super::compiler::{Compiler, signature};
use super::optimize::{Optimizer, flow};
use super::translate::MEMORY;
use cranelift_codegen::ir::{InstBuilder, types};
use cranelift_codegen::isa::CallConv;
use ir_core::exec::code::{Action, Code, Exit, Kind, Service, SiteId, Step};
use ir_core::exec::host::{Native, Outcome, Unwinding};
use ir_core::exec::{DeviceError, Machine};
use ir_core::ir::{BlockId, ClassId, FuncId, Hook, Module, Table};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::ptr;

/// Gives 0, or 1 if the call is unwinding. `frames` are the roots of its compiled callers.
type Entry = unsafe extern "C" fn(engine: &Engine, frames: *const Frame, function: u64) -> u64;

/// The stack that Java's calls may take. The rest is for the compiler and the drivers, which the deepest call may need.
const JAVA_STACK_BYTES: usize = super::STACK_BYTES / 2;

/// The most arguments of a service that is not a dispatch.
const SERVICE_ARGUMENTS: usize = 8;

pub(super) struct Engine {
    threshold: u64,
    entries: Table<FuncId, Cell<Entry>>,
    is_compiled: Table<FuncId, Cell<bool>>,
    arguments: Vec<Cell<u64>>,
    /// The parameters of each function.
    arities: Table<FuncId, usize>,
    /// While compiled code runs, the machine that it took over from.
    machine: Cell<*mut ()>,
    /// While compiled code waits for the machine, its roots.
    frames: Cell<*const Frame>,
    /// The objects that compiled loops have as constants.
    held: RefCell<Vec<u64>>,
    /// What the last request came to, as an entry would give it.
    status: Cell<u64>,
    stack_limit: Cell<usize>,
    /// Calls [`serve`], and keeps every register: a loop then pays nothing for a slow path that it does not take.
    gateway: Cell<*const u8>,
    compiler: RefCell<Compiler>,
    optimizer: RefCell<Optimizer>,
}

/// On the machine's stack, followed by `count` objects.
#[repr(C)]
struct Frame {
    caller: *const Frame,
    count: usize,
}

/// What compiled code asks of the machine, with its operands and result in the array of arguments.
#[derive(Clone, Copy)]
enum Request {
    Serve {
        service: Service,
        arity: usize,
    },
    /// `(length)`
    New(ClassId),
    /// `(buffer, offset)`
    Touch {
        writes: bool,
    },
    /// A call that is too rare for a faster way.
    Call(FuncId),
    /// The call at the site is unwinding.
    Pass,
    Throw,
    /// Gives the exception, and goes on unwinding if there is none.
    Catch,
    Overflow,
    Unreachable,
}

impl Engine {
    pub(super) fn new(module: &Module, threshold: u64) -> Result<Self, DeviceError> {
        let arities: Table<FuncId, usize> = module.functions.values().map(|function| function.params.len()).collect();
        Ok(Self {
            threshold,
            entries: arities.side(Cell::new(interpret as Entry)),
            is_compiled: arities.side(Cell::new(false)),
            arguments: vec![Cell::new(0); arities.values().copied().fold(SERVICE_ARGUMENTS, usize::max)],
            arities,
            machine: Cell::new(ptr::null_mut()),
            frames: Cell::new(ptr::null()),
            held: RefCell::default(),
            status: Cell::new(0),
            stack_limit: Cell::new(0),
            gateway: Cell::new(ptr::null()),
            compiler: RefCell::new(Compiler::new()?),
            optimizer: RefCell::default(),
        })
    }

    /// The whole function, for this call and all later ones.
    fn compile_function(&self, machine: &mut Machine, function: FuncId) -> Result<Entry, Unwinding> {
        if !self.is_compiled[function].get() {
            let code = machine.program.fresh_code(function).ok_or_else(|| machine.out_of_memory())?;
            self.entries[function].set(self.compile(machine, code, false)?);
            self.is_compiled[function].set(true);
        }
        Ok(self.entries[function].get())
    }

    /// The rest of one call, from a loop on. Its registers are constants, and with them most lengths and classes.
    fn compile_rest(
        &self,
        machine: &mut Machine,
        code: &Code,
        from: BlockId,
        registers: &[u64],
    ) -> Result<Entry, Unwinding> {
        let mut rest = Code { params: Vec::new(), ..code.clone() };
        let entry = &mut rest.blocks[BlockId(0)];
        entry.exit = Exit::Jump(from);
        for &reg in &flow::liveness(code, &|_| true)[from] {
            let bits = registers[reg.0 as usize];
            entry.steps.push(Step { to: Some(reg), action: Action::Constant(bits), site: entry.site });
            self.held.borrow_mut().extend((code.kinds[reg] == Kind::Object).then_some(bits));
        }
        self.compile(machine, rest, true)
    }

    fn compile(&self, machine: &mut Machine, mut code: Code, runs_once: bool) -> Result<Entry, Unwinding> {
        self.optimizer.borrow_mut().optimize(&mut machine.program, &mut code, runs_once);
        let mut compiler = self.compiler.borrow_mut();
        let compiled = self.open_gateway(&mut compiler).and_then(|()| {
            let signature = signature(compiler.c_convention(), 3, 1);
            let heap = &machine.program.heap;
            compiler.compile(signature, |builder, constants| host::translate(builder, constants, &code, self, heap))
        });
        let address = compiled.map_err(|error| machine.fail(error.into()))?;
        // SAFETY: the function was given the signature of an entry.
        Ok(unsafe { std::mem::transmute::<*const u8, Entry>(address) })
    }

    fn open_gateway(&self, compiler: &mut Compiler) -> Result<(), DeviceError> {
        if self.gateway.get().is_null() {
            let inner = signature(compiler.c_convention(), 3, 1);
            self.gateway.set(compiler.compile(signature(CallConv::PreserveAll, 2, 0), |builder, _| {
                let (block, inner) = (builder.create_block(), builder.import_signature(inner));
                builder.append_block_params_for_function_params(block);
                builder.switch_to_block(block);
                let addresses = [serve as *const () as i64, ptr::from_ref(self) as i64, self.status.as_ptr() as i64];
                let [serve, engine, status] = addresses.map(|address| builder.ins().iconst(types::I64, address));
                let args = [&[engine], builder.block_params(block)].concat();
                let call = builder.ins().call_indirect(inner, serve, &args);
                let outcome = builder.inst_results(call)[0];
                builder.ins().store(MEMORY, outcome, status, 0);
                builder.ins().return_(&[]);
            })?);
        }
        Ok(())
    }

    fn enter(&self, machine: &mut Machine, entry: Entry, function: FuncId) -> Outcome {
        let outer = self.machine.replace(ptr::from_mut(machine).cast());
        if outer.is_null() {
            self.stack_limit.set((&raw const outer as usize).saturating_sub(JAVA_STACK_BYTES));
        }
        // SAFETY: the code was compiled for this engine and this machine's heap, and checks every access.
        let status = unsafe { entry(self, self.frames.get(), function.0.into()) };
        self.machine.set(outer);
        if status == 0 { Ok(self.arguments[0].get()) } else { Err(Unwinding) }
    }

    /// Lends the machine back, for compiled code with the roots `frames`. Gives the status.
    ///
    /// # Safety
    /// The caller is compiled code that [`enter`](Self::enter) is running.
    unsafe fn ask(&self, frames: *const Frame, work: impl FnOnce(&mut Machine) -> Outcome) -> u64 {
        let outer = self.frames.replace(frames);
        // SAFETY: `enter` holds the machine's one borrow, and does not use it until the code returns.
        let outcome = work(unsafe { &mut *self.machine.get().cast::<Machine>() });
        self.frames.set(outer);
        outcome.map(|value| self.arguments[0].set(value)).is_err().into()
    }

    fn arguments(&self, count: usize) -> SmallVec<[u64; SERVICE_ARGUMENTS]> {
        self.arguments[..count].iter().map(Cell::get).collect()
    }

    fn handle(&self, machine: &mut Machine, request: Request, site: SiteId) -> Outcome {
        let [first, second] = [0, 1].map(|index| self.arguments[index].get());
        let outcome = match request {
            Request::Serve { service, arity } => machine.serve(service, &self.arguments(arity)),
            Request::New(class) => machine.allocate(class, first),
            Request::Touch { writes } => machine.touch(first, second, writes).map(|_| 0),
            Request::Call(function) => machine.call(function, &self.arguments(self.arities[function])),
            Request::Pass => Err(Unwinding),
            Request::Throw => {
                machine.throw(first, site);
                return Err(Unwinding);
            }
            Request::Catch => return machine.catch().ok_or(Unwinding),
            Request::Overflow => {
                let limit = self.stack_limit.replace(0);
                let thrown = machine.call_hook(Hook::StackOverflow, &[]);
                self.stack_limit.set(limit);
                return thrown.and(Err(Unwinding));
            }
            Request::Unreachable => Err(machine.unreachable()),
        };
        outcome.inspect_err(|Unwinding| machine.passed(site))
    }
}

/// The entry of a function that has not been compiled.
unsafe extern "C" fn interpret(engine: &Engine, frames: *const Frame, function: u64) -> u64 {
    let function = FuncId(function as u32);
    // SAFETY: only compiled code calls an entry that is not itself compiled.
    unsafe { engine.ask(frames, |machine| machine.call(function, &engine.arguments(engine.arities[function]))) }
}

/// Gives 1 if the arguments do not suit `System.arraycopy`.
unsafe extern "C" fn copy_elements(engine: &Engine) -> u64 {
    // SAFETY: only compiled code calls this, while `enter` holds the machine's one borrow and does not use it.
    let machine = unsafe { &mut *engine.machine.get().cast::<Machine>() };
    (!machine.program.heap.copy_elements(std::array::from_fn(|index| engine.arguments[index].get()))).into()
}

unsafe extern "C" fn serve(engine: &Engine, frames: *const Frame, &(request, site): &(Request, SiteId)) -> u64 {
    // SAFETY: only compiled code calls the gateway.
    unsafe { engine.ask(frames, |machine| engine.handle(machine, request, site)) }
}

impl Native for Engine {
    fn threshold(&self) -> u64 {
        self.threshold
    }

    fn finish(
        &self,
        machine: &mut Machine,
        function: FuncId,
        code: &Code,
        from: BlockId,
        registers: &[u64],
    ) -> Outcome {
        let held = self.held.borrow().len();
        let entry = if from == BlockId(0) {
            self.arguments
                .iter()
                .zip(&code.params)
                .for_each(|(argument, param)| argument.set(registers[param.0 as usize]));
            self.compile_function(machine, function)
        } else {
            self.compile_rest(machine, code, from, registers)
        };
        let outcome = entry.and_then(|entry| self.enter(machine, entry, function));
        self.held.borrow_mut().truncate(held);
        outcome
    }

    fn roots(&self, roots: &mut Vec<u64>) {
        roots.extend(self.held.borrow().iter());
        let mut frame = self.frames.get();
        // SAFETY: each frame of the chain is on the stack of a call that is waiting, and its prologue has filled it.
        unsafe {
            while let Some(&Frame { caller, count }) = frame.as_ref() {
                roots.extend(std::slice::from_raw_parts(frame.add(1).cast::<u64>(), count));
                frame = caller;
            }
        }
    }
}
