//! Checks that a module is well formed, and holds only what its stage allows.
//!
//! IR text and JSON can say anything, so nothing here trusts an id before it has been checked. Later stages index
//! tables and match on types without asking again.

mod calls;
mod device;
mod host;
mod kernels;
mod layouts;
mod ops;
mod scopes;
mod stages;
mod tables;
mod tile;

use crate::diagnostic::Diagnostic;
use crate::ir::{Function, Inst, Module, Type, Value, text};
use crate::span::Span;
use alloc::format;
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

/// Reports the first rule that the module breaks.
pub fn verify(module: &Module) -> Result<Verified<'_>, Diagnostic> {
    layouts::check(module)?;
    tables::check(module)?;
    for (id, function) in module.functions.iter() {
        tables::signature(module, function)
            .map_err(|rule| in_function(function, None, rule).with_note(format!("it is @{}", id.0)))?;
    }
    host::check_methods(module)?;
    for function in module.functions.values() {
        scopes::check(Context { module, function })?;
    }
    kernels::check(module)?;
    if stages::is_device(module) {
        calls::check(module)?;
    }
    Ok(Verified(module))
}

/// The error is the rule that is broken.
type Checked = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

/// Checks each entry of one of the module's tables.
fn each<T>(
    table: &str,
    entries: impl IntoIterator<Item = T>,
    mut check: impl FnMut(usize, T) -> Checked,
) -> Result<(), Diagnostic> {
    entries.into_iter().enumerate().try_for_each(|(index, entry)| {
        check(index, entry)
            .map_err(|rule| Diagnostic::error(Span::default(), format!("invalid IR in {table} {index}: {rule}")))
    })
}

fn in_function(function: &Function, inst: Option<&Inst>, rule: &str) -> Diagnostic {
    let name = &function.name;
    let Some(inst) = inst else { return Diagnostic::error(function.span, format!("invalid IR in `{name}`: {rule}")) };
    let result = inst.result.map(|result| format!("%{} = ", result.0)).unwrap_or_default();
    Diagnostic::error(
        inst.loc.span,
        format!("invalid IR in `{name}`, at `{result}{}`: {rule}", text::op_name(&inst.op)),
    )
}

/// A function whose signature is valid, in a module whose tables are.
#[derive(Clone, Copy)]
struct Context<'m> {
    module: &'m Module,
    function: &'m Function,
}

impl Context<'_> {
    fn ty(self, value: Value) -> Type {
        self.function.type_of(value)
    }

    fn result(self, inst: &Inst) -> Type {
        inst.result.map_or(Type::Void, |result| self.ty(result))
    }

    fn expect(self, value: Value, ty: Type) -> Checked {
        require(fits(self.ty(value), ty), "an operand has the wrong type")
    }

    fn expect_all(self, values: &[Value], types: impl ExactSizeIterator<Item = Type>) -> Checked {
        require(values.len() == types.len(), "the number of operands is wrong")?;
        values.iter().zip(types).try_for_each(|(&value, ty)| self.expect(value, ty))
    }

    /// The result of a call of `callee`.
    fn call(self, callee: &Function, args: &[Value]) -> Result<Type, &'static str> {
        self.expect_all(args, callee.params.iter().map(|&param| callee.type_of(param)))?;
        Ok(callee.result)
    }
}

/// Generics are erased, so any reference fits where another is wanted.
fn fits(found: Type, wanted: Type) -> bool {
    found == wanted || matches!((found, wanted), (Type::Object { .. }, Type::Object { .. }))
}
