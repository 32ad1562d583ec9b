//! The optimiser: from the gpu stage to code for whole groups of hardware threads.
//!
//! Without launch facts it only drops needless checks and proves arithmetic plain, so general code reads like its Java.

mod counted;
mod mapping;
mod pipeline;
mod remark;
mod rewrite;
mod scalar;
mod tile;
mod unit;
mod vector;

pub use remark::Remark;
pub(crate) use tile::uses_tiles;

use crate::diagnostic::Diagnostic;
use crate::ir::{FloatMode, Module, Stage};
use alloc::vec::Vec;
use pipeline::Pipeline;

/// How many plans [`Options::plan`] chooses among.
pub const PLANS: u8 = Variation::ALL.len() as u8;

/// How a plan departs from the cost model's choice.
#[derive(Clone, Copy, PartialEq)]
enum Variation {
    Chosen,
    FewerItems,
    MoreItems,
    Unstaged,
    OtherBlocks,
    OneItem,
}

impl Variation {
    const ALL: [Self; 6] =
        [Self::Chosen, Self::FewerItems, Self::MoreItems, Self::Unstaged, Self::OtherBlocks, Self::OneItem];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Level {
    /// `-O0`: the line-for-line translation.
    Literal,
    #[default]
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub level: Level,
    /// Whether faults are detected.
    pub checked: bool,
    pub float: FloatMode,
    /// 0 is the cost model's own choice. The others, below [`PLANS`], vary it for `--tune`; all give the same results.
    pub plan: u8,
}

impl Options {
    fn variation(&self) -> Variation {
        Variation::ALL[usize::from(self.plan % PLANS)]
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { level: Level::Full, checked: true, float: FloatMode::Default, plan: 0 }
    }
}

/// Optimises a verified gpu-stage module. A kernel with [facts](crate::ir::Kernel::facts) must be its only one.
///
/// `observe` sees the module after each pass, valid and runnable under its kernel's geometry.
pub fn optimize(
    module: &mut Module,
    options: &Options,
    observe: &mut dyn FnMut(&'static str, &Module),
) -> Result<Vec<Remark>, Diagnostic> {
    module.float = options.float;
    adopt_facts(module);
    let remarks = Pipeline::new(module, *options, observe).run()?;
    module.stage = Stage::Optimized;
    module.compact();
    Ok(remarks)
}

/// Code for a launch runs the geometry that was asked for, on buffers that start with their lead.
fn adopt_facts(module: &mut Module) {
    for kernel in module.kernels.ids() {
        if let Some(facts) = &module.kernels[kernel].facts {
            module.kernels[kernel].geometry = facts.geometry;
            module.adopt_leads(kernel);
        }
    }
}
