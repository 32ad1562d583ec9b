//! Turns Java's statements into the forms that passes can reason about: `core`'s structured ops, named values and
//! counted loops.

mod counted;
mod nested;
mod unused;
mod variables;

pub(super) use nested::lower_nested;

use crate::ir::{Function, Table, Value};

/// Rewrites a nested body, of host or device code. It may run again, to find the counted loops that inlining exposes.
pub fn structure(function: &mut Function) {
    function.edit_body(lower_nested);
    tidy(function);
}

/// [`structure`] for a body that has none of Java's nested ops.
pub(super) fn tidy(function: &mut Function) {
    function.edit_body(|function, body| {
        variables::name_single_assignments(function, body);
        let counters = counted::count_loops(function, body);
        if counters.values().any(|&counts| counts) {
            variables::remove_unread_writes(body, &counters);
            variables::name_single_assignments(function, body);
        }
        unused::remove_unused(function, body);
    });
    function.compact();
}

/// What stands for each value whose definition has been removed.
#[derive(Default)]
struct Replacements(Table<Value, Option<Value>>);

impl Replacements {
    fn insert(&mut self, removed: Value, replacement: Value) {
        *self.0.entry(removed) = Some(replacement);
    }

    fn of(&self, value: Value) -> Value {
        self.0.get(value).copied().flatten().unwrap_or(value)
    }
}
