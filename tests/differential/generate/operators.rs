//! Every operator and conversion of one type, straight from the data to the output.
//!
//! In a random expression, a wrong operator is mostly hidden by those around it.

use super::Generator;
use ir_core::ir::Scalar::{self, BF16, Bool, Byte, Char, Double, F16, Float, Int, Long, Short};

const ITEMS: u32 = 300;

const COMPARISONS: &[&str] = &["a < b", "a <= b", "a > b", "a >= b", "a == b", "a != b", "!(a < b)", "!(a == b)"];
const NUMBERS: &[&str] = &["a + b", "a - b", "a * b", "-a", "Math.min(a, b)", "Math.max(a, b)", "Math.abs(a)"];
const INTEGERS: &[&str] = &[
    "a / (b | 1)",
    "a % (b | 1)",
    "a / 8",
    "a % 8",
    "a / -7",
    "a & b",
    "a | b",
    "a ^ b",
    "~a",
    "a << b",
    "a >> b",
    "a >>> b",
    "a << 5",
    "a >> 5",
    "a >>> 5",
];
const REALS: &[&str] = &["a / b", "a % b", "Math.sqrt(a)", "Math.floor(a)", "Math.ceil(a)", "Math.rint(a)"];

impl Generator {
    pub(super) fn operators(&mut self) {
        let ty = self.pick(&[Int, Int, Long, Long, Float, Double, Byte, Short, Char]);
        self.case.global = vec![ITEMS];
        self.surround(false, |generator| {
            for (name, buffer) in [("a", "left"), ("b", "right")] {
                generator.buffer(buffer, ty, ITEMS);
                generator.line(format!("{ty} {name} = {buffer}.array(own);"));
            }
            for operation in NUMBERS.iter().chain(if ty.is_floating() { REALS } else { INTEGERS }) {
                generator.declare(promoted(ty), &format!("({}) ({operation})", promoted(ty)));
            }
            for comparison in COMPARISONS {
                generator.declare(Bool, comparison);
            }
            for to in [Byte, Short, Char, Int, Long, Float, Double, F16, BF16] {
                generator.declare(to, &Self::converted("a", ty, to));
            }
        });
    }
}

fn promoted(ty: Scalar) -> Scalar {
    if ty.size() < 4 { Int } else { ty }
}
