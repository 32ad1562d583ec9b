//! Cranelift, and the memory that holds what it compiles.

use cranelift_codegen::ir::{AbiParam, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};
use ir_core::exec::DeviceError;
use std::any::Any;
use std::mem::ManuallyDrop;

/// Its code lasts as long as it does.
pub(super) struct Compiler {
    module: ManuallyDrop<JITModule>,
    constants: Constants,
}

/// Data that compiled code points at.
#[derive(Default)]
pub(super) struct Constants(Vec<Box<dyn Any>>);

impl Constants {
    /// Gives the address that `value` now has.
    pub(super) fn keep<T: 'static>(&mut self, value: T) -> u64 {
        let boxed = Box::new(value);
        let address = &raw const *boxed as u64;
        self.0.push(boxed);
        address
    }
}

impl Compiler {
    pub(super) fn new() -> Result<Self, DeviceError> {
        let flags = [
            ("opt_level", "speed"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failed)?;
        Ok(Self { module: ManuallyDrop::new(JITModule::new(builder)), constants: Constants::default() })
    }

    /// The convention of `extern "C"`.
    pub(super) fn c_convention(&self) -> CallConv {
        self.module.isa().default_call_conv()
    }

    /// Compiles the function that `build` writes, and gives its address.
    pub(super) fn compile(
        &mut self,
        signature: Signature,
        build: impl FnOnce(&mut FunctionBuilder, &mut Constants),
    ) -> Result<*const u8, DeviceError> {
        let id = self.module.declare_anonymous_function(&signature).map_err(failed)?;
        let (mut context, mut scratch) = (self.module.make_context(), FunctionBuilderContext::new());
        context.func.signature = signature;
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        build(&mut builder, &mut self.constants);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        self.module.define_function(id, &mut context).map_err(failed)?;
        self.module.finalize_definitions().map_err(failed)?;
        Ok(self.module.get_finalized_function(id))
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and whoever owns the compiler runs its code only while borrowing it.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}

/// Of a function that takes and gives 64-bit words.
pub(super) fn signature(call_conv: CallConv, params: usize, results: usize) -> Signature {
    let words = |count| vec![AbiParam::new(types::I64); count];
    Signature { params: words(params), returns: words(results), call_conv }
}

fn failed(error: ModuleError) -> DeviceError {
    DeviceError(format!("cannot make machine code for this CPU: {error:?}"))
}
