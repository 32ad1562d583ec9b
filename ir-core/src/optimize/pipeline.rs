//! The order of the passes.

use super::unit::{Remarks, Unit};
use super::{Level, Options, Remark, mapping, scalar, tile, vector};
use crate::analysis::calls::Calls;
use crate::analysis::is_loop;
use crate::diagnostic::Diagnostic;
use crate::ir::{DeviceLimits, Function, KernelId, Module};
use crate::limits::MAX_INLINED_SIZE;
use alloc::format;
use alloc::vec::Vec;

/// Unrolling one level of a nest can show the length of the next.
const UNROLL_ROUNDS: usize = 4;

pub(super) struct Pipeline<'a> {
    module: &'a mut Module,
    options: Options,
    observe: &'a mut dyn FnMut(&'static str, &Module),
    remarks: Vec<Remark>,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        options: Options,
        observe: &'a mut dyn FnMut(&'static str, &Module),
    ) -> Self {
        Self { module, options, observe, remarks: Vec::new() }
    }

    pub(super) fn run(mut self) -> Result<Vec<Remark>, Diagnostic> {
        let Options { level, checked, float, .. } = self.options;
        if !checked {
            self.on_functions("uncheck", scalar::remove_all_checks);
        }
        self.on_functions("narrow", |function| {
            scalar::narrow(function, float);
            scalar::remove_dead_code(function);
        });
        let has_facts = self.module.kernels.values().any(|kernel| kernel.facts.is_some());
        for kernel in self.module.kernels.ids() {
            if tile::uses_tiles(self.module, self.module.kernels[kernel].function) {
                self.lower_tiles(kernel)?;
            } else if level == Level::Full && has_facts && self.specialise(kernel) {
                self.tune(kernel);
            }
        }
        self.inline_reporting_calls();
        self.on_module("fit", mapping::fit);
        self.on_module("prove", |module| scalar::prove(module, !has_facts && !checked));
        Ok(self.remarks)
    }

    /// A real device needs this at every level, and `emit` refuses a kernel that is too large for it. OpenCL on a CPU
    /// needs its barriers in the kernel even without checks.
    fn inline_reporting_calls(&mut self) {
        let (module, calls) = (&*self.module, Calls::of(self.module));
        let calls_barriers = calls.called.iter().any(|&callee| calls.effects[callee].barriers);
        let needy = module.kernels.iter().filter(|(_, kernel)| {
            let is_for_cpu = kernel.facts.as_ref().is_some_and(|facts| !facts.device.is_gpu);
            is_for_cpu && calls_barriers || calls.needs_inlining(module, kernel.function)
        });
        for kernel in needy.map(|(id, _)| id).collect::<Vec<_>>() {
            self.on_module("inline", |module| scalar::inline(module, module.kernels[kernel].function));
        }
    }

    /// Tiles have no line-for-line translation, so every level does this.
    fn lower_tiles(&mut self, kernel: KernelId) -> Result<(), Diagnostic> {
        if !self.specialise(kernel) {
            let function = &self.module.functions[self.module.kernels[kernel].function];
            let message = format!("`{}` works on tiles, and is too large for its calls to be inlined", function.name);
            return Err(Diagnostic::error(function.span, message));
        }
        self.on_kernel(kernel, "tile", tile::lower)
    }

    /// Makes the kernel one simplified function, if it is not too large.
    fn specialise(&mut self, kernel: KernelId) -> bool {
        let function = self.module.kernels[kernel].function;
        if !self.on_module("inline", |module| scalar::inline(module, function)) {
            let message = format!(
                "translated line for line: with its calls inlined it would nest too deep or pass {MAX_INLINED_SIZE} ops"
            );
            Remarks { pass: "inline", list: &mut self.remarks }.declined(self.module.functions[function].span, message);
            return false;
        }
        self.on_kernel(kernel, "specialise", scalar::specialise);
        self.on_kernel(kernel, "simplify", |unit| {
            unit.simplify();
            scalar::remove_exits(unit.function);
            unit.simplify();
        });
        true
    }

    fn tune(&mut self, kernel: KernelId) {
        for _ in 0..UNROLL_ROUNDS {
            let unrolled = self.on_loops(kernel, "unroll", scalar::unroll);
            if !self.improve(kernel, "registers", scalar::promote_arrays) && !unrolled {
                break;
            }
        }
        if self.module.kernels[kernel].facts.as_ref().is_some_and(|facts| facts.device.is_gpu) {
            self.on_loops(kernel, "speculate", scalar::speculate);
            self.on_kernel(kernel, "reshape", mapping::reshape);
            self.on_loops(kernel, "hoist", scalar::hoist);
            self.on_kernel(kernel, "map", mapping::map);
            self.on_loops(kernel, "unroll", scalar::unroll_rows);
            self.on_loops(kernel, "widen", vector::widen_loops);
            self.on_kernel(kernel, "vectorise", vector::vectorise);
            self.on_loops(kernel, "prefetch", mapping::prefetch);
            self.on_loops(kernel, "bounded", scalar::unroll_bounded_loops);
        } else {
            self.on_loops(kernel, "hoist", scalar::hoist);
        }
        self.on_loops(kernel, "loop-checks", scalar::move_checks_out_of_loops);
    }

    /// As `improve`, for a pass that has nothing to do without loops.
    fn on_loops(&mut self, kernel: KernelId, pass: &'static str, run: fn(&mut Unit) -> bool) -> bool {
        let function = &self.module.functions[self.module.kernels[kernel].function];
        function.nested().any(&mut is_loop) && self.improve(kernel, pass, run)
    }

    /// Runs a pass that says whether it changed anything, and simplifies what it leaves.
    fn improve(&mut self, kernel: KernelId, pass: &'static str, run: fn(&mut Unit) -> bool) -> bool {
        self.on_kernel(kernel, pass, |unit| {
            let changed = run(unit);
            if changed {
                unit.simplify();
            }
            changed
        })
    }

    fn on_module<R>(&mut self, pass: &'static str, run: impl FnOnce(&mut Module) -> R) -> R {
        let outcome = run(self.module);
        (self.observe)(pass, self.module);
        outcome
    }

    fn on_functions(&mut self, pass: &'static str, run: impl Fn(&mut Function)) {
        self.on_module(pass, |module| module.functions.values_mut().for_each(run));
    }

    fn on_kernel<R>(&mut self, kernel: KernelId, pass: &'static str, run: impl FnOnce(&mut Unit) -> R) -> R {
        let Module { kernels, functions, layouts, .. } = &mut *self.module;
        let kernel = &mut kernels[kernel];
        let outcome = run(&mut Unit {
            function: &mut functions[kernel.function],
            device: kernel.facts.as_ref().map_or(DeviceLimits::CPU, |facts| facts.device),
            kernel,
            layouts,
            options: self.options,
            remarks: Remarks { pass, list: &mut self.remarks },
        });
        (self.observe)(pass, self.module);
        outcome
    }
}
