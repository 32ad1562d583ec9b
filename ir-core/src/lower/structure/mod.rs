//! Turns Java's statements into the forms that passes can reason about: `core`'s structured ops, named values and
//! counted loops.

mod counted;
mod nested;
mod unused;
mod variables;

pub(super) use nested::lower_nested;

use crate::ir::Function;

/// Rewrites a nested body, of host or device code. It may run again, to find the counted loops that inlining exposes.
pub fn structure(function: &mut Function) {
    function.edit_body(|function, body| {
        lower_nested(function, body);
        variables::name_single_assignments(function, body);
        let counters = counted::count_loops(function, body);
        if !counters.is_empty() {
            variables::remove_unread_writes(body, &counters);
            variables::name_single_assignments(function, body);
        }
        unused::remove_unused(function, body);
    });
    function.compact();
}
