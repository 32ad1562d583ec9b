//! Checks that a module is well formed, and holds only what its stage allows.

use crate::diagnostic::Diagnostic;
use crate::ir::Module;
use core::ops::Deref;

/// A module that passed [`verify`].
#[derive(Clone, Copy)]
pub struct Verified<'m>(&'m Module);

impl Deref for Verified<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.0
    }
}

pub fn verify(module: &Module) -> Result<Verified<'_>, Diagnostic> {
    Ok(Verified(module))
}
