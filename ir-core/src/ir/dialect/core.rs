//! `core`: what any language needs.

use crate::ir::{BlockId, ClassId, CompareOp, Const, Def, FuncId, Label, Region, Value, Var};
use alloc::vec::Vec;

variants! {
    CoreOp {
        Constant "constant" { value: Const },
        /// The null object or device reference.
        Null "null",
        /// Brings a variable into scope. Without `init` it holds no value until it is written.
        Declare "var" { var: Var, "=" init: Option<Value> },
        Read "read" { var: Var },
        Write "write" { var: Var, "=" value: Value },
        Tuple "tuple" { elements: Vec<Value> },
        Element "element" { tuple: Value, "," index: u32 },
        /// `if test { a } else { b }` with both sides already computed.
        Select "select" { test: Value, "," then: Value, "," otherwise: Value },
        Call "call" { callee: FuncId, args: Vec<Value> },
        /// An instance of a lambda's class, whose fields hold the captures.
        Closure "closure" { class: ClassId, captures: Vec<Value> },

        /// Has a result if its regions yield one. A region that leaves yields nothing.
        If "if" { test: Value, then: Region, "else" otherwise: Region },
        /// `test`, `body`, `update`, until `test` yields false. `continue` goes to `update`, and `body_first` skips the
        /// first test. The three regions do not see each other's values.
        While "while" { label: Label, body_first: bool, test: Region, "do" body: Region, "update" update: Region },
        /// `for (index = start; index compare end; index += step)`, on `int` or `long`, with Java's wrap-around.
        /// `plain` says that the step never wraps.
        For "for" {
            label: Label,
            index: Def,
            "=" start: Value,
            compare: CompareOp,
            end: Value,
            "step" step: Value,
            plain: bool,
            /// Asks the target's compiler to unroll the loop completely.
            unroll: bool,
            body: Region,
        },
        /// Enters the case that lists the `int` selector, else the default, and falls through to those after it.
        Switch "switch" { label: Label, selector: Value, cases: Vec<Case> },
        /// A scope that `break` can leave.
        Block "block" { label: Label, body: Region },
        Break "break" { label: Label },
        Continue "continue" { label: Label },
        /// Control never gets here.
        Unreachable "unreachable",

        Jump "jump" { to: Edge },
        Branch "branch" { test: Value, then: Edge, "else" otherwise: Edge },
    }
}

record! {
    /// Cases do not see each other's values and variables.
    Case { keys: Vec<i32>, is_default: bool, body: Region }
}

record! {
    Edge { block: BlockId, args: Vec<Value> }
}
