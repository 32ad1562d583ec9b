//! Kernels on the CPU: their register code, and the reference interpreter that runs it.

mod group;
mod interpreter;
mod lower;
mod memory;
mod races;

pub use interpreter::Interpreter;

use super::code::{Code, SiteId, Sites};
use super::{Failure, Fault, FaultKind, Printed, Report};
use crate::diagnostic::Diagnostic;
use crate::ir::{Const, FuncId, KernelId, Module, Pointee, Scalar, Space, Table, Type};
use crate::limits::{MAX_PRINTED_BYTES, MAX_PRIVATE_BYTES};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

/// A kernel as register code.
pub struct KernelCode {
    pub entry: FuncId,
    /// The kernel's own function, and those that it calls.
    pub functions: Table<FuncId, Option<Rc<Code>>>,
    pub sites: Sites,
    pub allocations: Vec<Allocation>,
    /// For each parameter, the bytes of a buffer's lead that the code does not expect.
    pub leads: Vec<u64>,
    /// Whether work-items wait for each other, at barriers or shuffles.
    pub synchronizes: bool,
    pub has_atomics: bool,
    /// The size of the smallest scalar that it loads or stores.
    grain: u32,
    formats: Vec<(String, Vec<Scalar>)>,
    module: Module,
    name: String,
}

/// What one `gpu.alloc` makes. Nothing recurses, so a group or work-item has one instance of it at a time.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub space: Space,
    pub bytes: u64,
    pub align: u32,
}

/// What the work-items of one launch print, up to the limit of a real device.
#[derive(Debug, Default)]
pub struct Prints {
    records: Vec<([u32; 3], Printed)>,
    bytes: usize,
    dropped: u64,
}

impl KernelCode {
    /// The first kernel of a module at the gpu stage or later.
    pub fn new(module: &Module, local_memory: u32) -> Result<Self, Failure> {
        let kernel =
            module.kernels.get(KernelId(0)).ok_or_else(|| Failure::refused("the module has no kernel".into()))?;
        let function = &module.functions[kernel.function];
        let lead = |&param| match function.type_of(param) {
            Type::Ptr { pointee: Pointee::Struct { layout }, .. } => {
                module.layouts[layout].aligning_lead().saturating_sub(module.layouts[layout].lead).into()
            }
            _ => 0,
        };
        let mut code = Self {
            entry: kernel.function,
            functions: module.functions.side(None),
            sites: Sites::default(),
            allocations: Vec::new(),
            leads: function.params.iter().map(lead).collect(),
            synchronizes: false,
            has_atomics: false,
            grain: 8,
            formats: Vec::new(),
            module: module.clone(),
            name: kernel.name.clone(),
        };
        lower::kernel(module, &mut code)?;
        for (space, limit) in [(Space::Local, local_memory.into()), (Space::Private, MAX_PRIVATE_BYTES)] {
            let allocations = code.allocations.iter().filter(|allocation| allocation.space == space);
            let bytes = allocations.fold(0u64, |sum, allocation| sum.saturating_add(allocation.bytes));
            if bytes > limit {
                let message = format!("`{}` needs {bytes} bytes of {space} memory, and the CPU has {limit}", code.name);
                return Err(Diagnostic::error(function.span, message).into());
            }
        }
        Ok(code)
    }

    /// `stack` holds the site of the fault, then those of the calls that led there.
    pub fn fault(&self, kind: FaultKind, item: [u32; 3], stack: &[SiteId]) -> Fault {
        Fault { kernel: self.name.clone(), kind, item, trace: self.sites.trace(&self.module, stack) }
    }

    /// `values` are the work-item's three ids, then the format's arguments.
    pub fn print(&self, prints: &mut Prints, format: u32, values: &[u64]) {
        let (item, args) = ([0, 1, 2].map(|axis| values[axis] as u32), &values[3..]);
        let (format, types) = &self.formats[format as usize];
        prints.bytes += 16 + 8 * args.len();
        if prints.bytes > MAX_PRINTED_BYTES {
            prints.dropped += 1;
        } else {
            let args = types.iter().zip(args).map(|(&ty, &bits)| Const::from_bits(ty, bits)).collect();
            prints.records.push((item, Printed { format: format.clone(), args }));
        }
    }

    pub fn prints(&self) -> bool {
        !self.formats.is_empty()
    }

    /// Adds the outcome of a launch to `report`. Where nothing orders the work-items, they print in order of id.
    pub fn report(&self, mut prints: Prints, fault: Option<Fault>, report: &mut Report) {
        if !self.synchronizes && !self.has_atomics {
            prints.records.sort_by_key(|&([x, y, z], _)| [z, y, x]);
        }
        report.printed.extend(prints.records.into_iter().map(|(_, printed)| printed));
        report.dropped += prints.dropped;
        report.fault = fault;
    }
}
