//! Variables that loops move about and use as subscripts. Many stay in range for a reason that can be proved, and many
//! only just leave it.

use super::Generator;
use crate::case::Planted;
use ir_core::ir::Scalar::{Int, Long};

const ITEMS: u32 = 40;

impl Generator {
    pub(super) fn cursors(&mut self) {
        let length = self.pick(&[8, 16, 21, 64]);
        self.case.global = vec![ITEMS];
        self.case.planted = Planted::Anywhere;
        self.buffer("table", Int, length);
        self.buffer("digest", Long, ITEMS);
        let end = length + self.pick(&[0, 0, 0, 0, 1]) - self.pick(&[0, 0, 1]);
        let low = self.pick(&["0", "0", "1", "GIX() & 3", "GIX() % 5 - 1"]);
        self.line(format!("int low = {low}, high = {end}, fuel = 0;"));
        self.line("long all = GIX();");
        (0..self.random.u32(1..=2)).for_each(|_| self.cursor_loop(length, 1));
        self.line("digest.array(GIX(), all + low + high);");
    }

    fn cursor_loop(&mut self, length: u32, nesting: u32) {
        let test = self.pick(&["low < high", "low < high", "low < high", "low <= high", "low + 1 < high", "high > 0"]);
        let (head, tail) = match self.random.u32(..6) {
            0 => ("do {".into(), format!("}} while ({test} && fuel++ < 30);")),
            1 => (format!("for (; {test} && fuel++ < 30; {}) {{", self.cursor_move(length)), "}".into()),
            _ => (format!("while ({test} && fuel++ < 30) {{"), "}".into()),
        };
        self.line(head);
        for _ in 0..self.random.u32(2..=4) {
            let (one, other) = (self.cursor_move(length), self.cursor_move(length));
            let index =
                self.pick(&["low", "low", "high - 1", "(low + high) >>> 1", "(low + high) / 2", "high", "low + 1"]);
            match self.random.u32(..9) {
                0 => self.line(format!("{one};")),
                1 | 2 => self.line(format!("if ((all & 1) == 0) {one}; else {other};")),
                3 => {
                    let jump = self.pick(&["break", "continue"]);
                    self.line(format!("if ((all & 6) == 0) {{ {one}; {jump}; }}"));
                }
                4 if nesting > 0 => self.cursor_loop(length, nesting - 1),
                _ => self.line(format!("all = all * 31 + table.array({index});")),
            }
        }
        self.line(tail);
    }

    fn cursor_move(&mut self, length: u32) -> String {
        let around = format!("low = (low + 3) % {length}");
        let moves =
            ["low++", "high--", "high /= 2", "low *= 2", "low = ((low + high) >>> 1) + 1", "high = (low + high) >>> 1"];
        if self.one_in(8) { around } else { self.pick(&moves).into() }
    }
}
