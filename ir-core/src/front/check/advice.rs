//! What to write instead, for the mistakes of those who come to HAT from C or from plain Java.

use alloc::string::String;

use super::*;
use crate::sort;

/// The names of CUDA and OpenCL, each with HAT's.
const C_NAMES: [(&str, &str); 10] = [
    ("threadIdx", "LIX"),
    ("blockIdx", "BIX"),
    ("blockDim", "LSX"),
    ("gridDim", "BSX"),
    ("__syncthreads", "barrier"),
    ("get_global_id", "GIX"),
    ("get_global_size", "GSX"),
    ("get_local_id", "LIX"),
    ("get_local_size", "LSX"),
    ("get_group_id", "BIX"),
];

/// A longer list of a class's methods would be no help.
const MOST_LISTED: usize = 16;

pub(super) fn for_c_name(name: &str) -> Option<String> {
    C_NAMES.iter().find(|(c, _)| *c == name).map(|(_, hat)| format!("in HAT this is `KernelContext.{hat}()`"))
}

impl Checker<'_> {
    pub(super) fn advice_on_indexing(&mut self, ty: &Type) -> Option<String> {
        let class = ty.class()?;
        let methods = ["array", "get", "charAt"];
        let getter = methods.into_iter().find(|name| !self.program.methods_named(class, name).is_empty())?;
        let setter = if getter == "array" { ", and write with `.array(i, value)`" } else { "" };
        Some(format!("read an element with `.{getter}(i)`{setter}"))
    }

    /// F16, BF16 and the vectors have methods in place of operators.
    pub(super) fn advice_on_operator(&mut self, symbol: &str, left: &Type, right: &Type) -> Option<String> {
        let (_, name) =
            [("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "div")].into_iter().find(|it| it.0 == symbol)?;
        let methods: Vec<_> = [left, right]
            .into_iter()
            .filter_map(Type::class)
            .flat_map(|it| self.program.methods_named(it, name))
            .collect();
        let method = methods.into_iter().find(|&method| self.program[method].is_static)?;
        Some(format!("write `{}.{name}(a, b)`", self.program[self.program[method].class].name))
    }

    pub(super) fn advice_on_mismatch(&mut self, found: &Type, wanted: &Type) -> Option<String> {
        let is_half =
            |program: &mut Program, ty: &Type| ty.class().is_some_and(|it| program.inherits(it, "hat.types.F16"));
        Some(String::from(match () {
            () if found.is_number() && *wanted == Type::BOOLEAN => "compare it with zero: `!= 0`",
            () if *found == Type::BOOLEAN && wanted.is_number() => "choose a number: `test ? 1 : 0`",
            () if wanted.is_number() && is_half(self.program, found) => "widen it with `F16.f16ToFloat(..)`",
            () if found.is_number() && is_half(self.program, wanted) => "round it with `F16.of(..)`",
            () => return None,
        }))
    }

    /// The methods that a small class declares.
    pub(super) fn list_methods(&mut self, class: ClassId) -> Option<String> {
        let methods = self.program.methods(class);
        let mut names: Vec<String> = methods.iter().map(|&method| format!("`{}`", self.program[method].name)).collect();
        sort::ascending(&mut names);
        names.dedup();
        (1..=MOST_LISTED).contains(&names.len()).then(|| format!("it declares {}", names.join(", ")))
    }
}
