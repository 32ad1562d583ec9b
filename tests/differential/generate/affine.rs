//! Loop nests with random affine subscripts. They come close to what the optimiser looks for, and often just miss it:
//! a loop may carry a value through memory, end early, or store where a later iteration loads.

use super::{Counter, Generator};
use crate::case::{Argument, Class, type_name};
use ir_core::ir::Scalar::{self, BF16, Bool, Byte, Double, F16, Float, Int, Long, Short};

/// The most elements in an input.
const MAX_LENGTH: u32 = 1 << 15;

/// What the statements of one nest share.
#[derive(Clone)]
pub(super) struct Nest {
    pub ty: Scalar,
    /// The names of the output, in which each work-item owns a row or a column.
    outputs: Vec<&'static str>,
    /// The work-item's number, and how many there are.
    own: (String, u32),
    owns_column: bool,
    /// The counters from this one on belong to loops.
    first_loop: usize,
    /// The iterations that further loops may have.
    work: u32,
}

impl Generator {
    pub(super) fn affine(&mut self) {
        self.begin_nest();
        let rank = self.pick(&[1, 1, 1, 2, 2, 2, 3]);
        let has_loops = !self.one_in(4);
        let mut sizes = self.share(rank + usize::from(has_loops));
        let work = if has_loops { sizes.remove(rank) } else { 1 };
        let loops = if has_loops { self.pick(&[1, 1, 1, 2]) } else { 0 };
        self.nest_over(sizes, work, loops);
    }

    /// Few work-items, each of which goes over a long row several times.
    pub(super) fn sweeps(&mut self) {
        self.begin_nest();
        let (items, length, loops) = (self.size(self.work.isqrt()), 31 + self.size(160), self.random.u32(1..=3));
        self.nest_over(vec![items], length, loops);
    }

    fn nest_over(&mut self, sizes: Vec<u32>, work: u32, loops: u32) {
        let axes: Vec<_> = ["x", "y", "z"].into_iter().zip(sizes).collect();
        let range = self.range(&axes);
        self.guarded(&range, |generator| {
            axes.iter().for_each(|&(name, size)| generator.count(name, size));
            let ty = generator.pick(&[Float, Float, Float, Float, Int, Int, F16, F16, BF16, Double, Long, Short, Byte]);
            let nest = generator.nest(ty, work);
            generator.accumulator(&nest);
            generator.nest_statements(&nest);
            (0..loops).for_each(|_| generator.nest_loop(&nest));
            if loops == 0 || !generator.one_in(3) {
                generator.own_store(&nest);
            }
        });
    }

    /// A nest for the work-item that the counters in scope name.
    pub(super) fn nest(&mut self, ty: Scalar, work: u32) -> Nest {
        let mut ids = self.scope.counters.clone();
        if self.one_in(3) {
            self.random.shuffle(&mut ids);
        }
        let number = |(inner, count): (String, u32), id: &Counter| {
            (format!("{} * {count} + {inner}", id.text), count * id.bound)
        };
        let own = ids.iter().fold(("0".into(), 1), number);
        self.buffer("out", ty, own.1);
        self.argument("pitch", Argument::Scalar { ty: Int, value: "1".into() });
        let mut outputs = vec!["out"];
        if self.one_in(5) {
            self.same_buffer("twin", ty, "out");
            outputs.push("twin");
        }
        Nest { ty, outputs, own, owns_column: self.one_in(3), first_loop: ids.len(), work }
    }

    fn nest_statements(&mut self, nest: &Nest) {
        for _ in 0..self.pick(&[0, 0, 1, 1, 1, 2, 3]) {
            match self.random.u32(..20) {
                0..5 => self.accumulate(nest, Self::any_load),
                5..9 => self.own_store(nest),
                9 | 10 => self.accumulator(nest),
                11 | 12 => {
                    let test = self.nest_test(nest);
                    self.block(&format!("if ({test})"), |generator| generator.nest_body(nest));
                }
                17 if !matches!(nest.ty, F16 | BF16) => self.keep_best(nest),
                13 => self.nest_jump(nest),
                14 => self.loaded_counter(),
                15 => self.private_cells(nest),
                16 if self.one_in(3) => self.tick(),
                _ if nest.work > 1 => {
                    let work = nest.work.min(self.pick(&[3, 4, 64]));
                    self.nest_loop(&Nest { work, ..nest.clone() });
                }
                _ => self.accumulate(nest, Self::any_load),
            }
        }
    }

    fn nest_body(&mut self, nest: &Nest) {
        self.nest_statements(nest);
        if self.one_in(2) { self.accumulate(nest, Self::any_load) } else { self.own_store(nest) }
    }

    fn nest_loop(&mut self, nest: &Nest) {
        let trips = if !self.one_in(3) { nest.work } else { self.size(nest.work) };
        let inner = Nest { work: nest.work / trips, ..nest.clone() };
        self.counted_loop(trips, |generator| {
            if inner.work > 1 && !generator.one_in(4) {
                generator.accumulator(&inner);
                generator.nest_loop(&inner);
                generator.own_store(&inner);
            } else {
                generator.nest_body(&inner);
            }
        });
    }

    /// A loop whose counter stays below `trips`.
    pub(super) fn counted_loop(&mut self, trips: u32, fill: impl FnOnce(&mut Self)) {
        let (i, counters) = (self.name("i"), self.scope.counters.clone());
        let (end, other) = (self.given(&format!("{i}End"), trips), self.pick(&counters).text);
        let head = match self.random.u32(..24) {
            0 => format!("int {i} = {end} - 1; {i} >= 0; {i}--"),
            1 => format!("int {i} = 1; {i} < {end}; {i}++"),
            2 => format!("int {i} = 0; {i} < {end}; {i} += {}", self.random.u32(2..5)),
            3 => format!("int {i} = 0; {i} <= Math.min({other}, {end} - 1); {i}++"),
            4 => format!("int {i} = {other} % 4; {i} < {end}; {i} += {}", self.pick(&[1, 4])),
            5 => format!("int {i} = 0; {i} <= {end} - 1; {i}++"),
            _ => format!("int {i} = 0; {i} < {end}; {i}++"),
        };
        self.block(&format!("for ({head})"), |generator| {
            generator.count(&i, trips);
            generator.scope.loops.push(i);
            fill(generator);
        });
    }

    pub(super) fn accumulator(&mut self, nest: &Nest) {
        let first = if self.one_in(4) { self.any_load(nest) } else { self.literal(nest.ty) };
        let name = self.name("sum");
        self.line(format!("{} {name} = {first};", type_name(nest.ty)));
        self.scope.sums.push(name);
    }

    pub(super) fn accumulate(&mut self, nest: &Nest, load: impl Fn(&mut Self, &Nest) -> String) {
        let (sum, a, b) = (self.sum(), load(self, nest), load(self, nest));
        let term = self.term(nest.ty, &a, &b);
        let next = self.combine(nest.ty, &sum, &term);
        self.line(format!("{sum} = {next};"));
    }

    /// Most often the innermost.
    pub(super) fn sum(&mut self) -> String {
        let sums = self.scope.sums.clone();
        let sum = if self.one_in(3) { self.pick(&sums) } else { sums.last().unwrap().clone() };
        sum.replace('#', &self.random.u32(..2).to_string())
    }

    pub(super) fn own_store(&mut self, nest: &Nest) {
        let (output, index) = (self.pick(&nest.outputs), self.own_index(nest));
        let (sum, load) = (self.sum(), self.any_load(nest));
        let value = match self.random.u32(..6) {
            0 => self.over(&[(&sum, nest.ty), (&load, nest.ty)], nest.ty, 2),
            1 => self.combine(nest.ty, &format!("{output}.array({index})"), &load),
            2 | 3 => self.combine(nest.ty, &sum, &load),
            _ => sum,
        };
        self.store(output, nest.ty, &index, &value);
    }

    /// An element of the work-item's own row or column, which grows to hold it.
    fn own_index(&mut self, nest: &Nest) -> String {
        let (own, items) = &nest.own;
        let loops = self.scope.counters[nest.first_loop..].to_vec();
        let (slot, slots) = self.subscript(&loops, (4 * MAX_LENGTH / items).max(1));
        let pitch = self.grow("out", items * slots) / items;
        self.argument("pitch", Argument::Scalar { ty: Int, value: pitch.to_string() });
        if nest.owns_column { format!("({slot}) * {items} + {own}") } else { format!("({own}) * pitch + {slot}") }
    }

    fn any_load(&mut self, nest: &Nest) -> String {
        if self.one_in(8) {
            return format!("{}.array({})", self.pick(&nest.outputs), self.own_index(nest));
        }
        self.input_load(nest.ty)
    }

    pub(super) fn input_load(&mut self, ty: Scalar) -> String {
        let (index, length) = self.subscript(&self.scope.counters.clone(), MAX_LENGTH);
        if self.one_in(12) {
            self.grow_input("points", Class::Points, length);
            return Self::converted(&format!("points.array({index}).{}()", self.pick(&["x", "y", "z"])), Float, ty);
        }
        let element = if self.one_in(8) { self.element() } else { ty };
        let name = format!("{element}{}", self.pick(&["A", "B", "C"]));
        self.grow_input(&name, Class::Array(element), length);
        Self::converted(&format!("{name}.array({index})"), element, ty)
    }

    /// A sum of multiples of some of `counters`, and the length, at most `most`, that it stays below.
    pub(super) fn subscript(&mut self, counters: &[Counter], most: u32) -> (String, u32) {
        let mut chosen: Vec<_> = counters.iter().filter(|_| !self.one_in(counters.len().max(3) as u32)).collect();
        self.random.shuffle(&mut chosen);
        let (mut terms, mut length) = (Vec::new(), 1);
        for Counter { text, bound } in chosen {
            let factor = match self.random.u32(..12) {
                0 | 1 => 1,
                2 => length + self.pick(&[1, 2, 3, 4]),
                _ => length,
            };
            if u64::from(length) + u64::from(factor) * u64::from(bound - 1) <= most.into() {
                length += factor * (bound - 1);
                terms.push(if self.one_in(12) {
                    format!("({} - {text}) * {factor}", bound - 1)
                } else {
                    format!("{text} * {factor}")
                });
            }
        }
        let shift = self.pick(&[0, 0, 0, 0, 0, 0, 1, 2, 4]).min(most - length);
        terms.reverse();
        terms.push(shift.to_string());
        (terms.join(" + "), length + shift)
    }

    pub(super) fn nest_test(&mut self, nest: &Nest) -> String {
        if self.one_in(3) {
            let load = self.input_load(nest.ty);
            return self.over(&[(&load, nest.ty)], Bool, 1);
        }
        let (value, length) = self.subscript(&self.scope.counters.clone(), MAX_LENGTH);
        let edge = self.pick(&[0, 1, length / 2, length.saturating_sub(2), length - 1]);
        match self.random.u32(..6) {
            0 => format!("({value}) % {} == 0", self.random.u32(2..5)),
            _ => format!("{value} {} {edge}", self.pick(&["<", "<", "<=", ">", ">=", "==", "!="])),
        }
    }

    /// Keeps an extreme in one accumulator, and its place in another.
    fn keep_best(&mut self, nest: &Nest) {
        let (best, place, load) = (self.sum(), self.sum(), self.input_load(nest.ty));
        let (test, counter) = (self.pick(&["<", ">", ">="]), self.scope.counters.last().unwrap().text.clone());
        self.line(format!("if ({load} {test} {best}) {{ {best} = {load}; {place} = ({}) {counter}; }}", nest.ty));
    }

    fn nest_jump(&mut self, nest: &Nest) {
        let jump = if self.scope.loops.is_empty() {
            "return"
        } else {
            self.pick(&["break", "continue", "continue", "return"])
        };
        let test = self.nest_test(nest);
        self.line(format!("if ({test}) {jump};"));
    }

    /// A counter from memory, whose range no analysis knows. Tame data lies in -64..64.
    fn loaded_counter(&mut self) {
        let (index, length) = self.subscript(&self.scope.counters.clone(), MAX_LENGTH);
        self.grow_input("offsets", Class::Array(Int), length);
        let name = self.name("offset");
        self.line(format!("int {name} = (offsets.array({index}) + 64) / 32;"));
        self.count(&name, 4);
    }

    /// Accumulators in a private array, under a short loop or at fixed places.
    pub(super) fn private_cells(&mut self, nest: &Nest) {
        if matches!(nest.ty, F16 | BF16) {
            return self.accumulator(nest);
        }
        let (name, ty, cells) = (self.name("cells"), nest.ty, self.pick(&[2, 3, 4]));
        self.line(format!("{ty}[] {name} = new {ty}[{cells}];"));
        self.counted_loop(cells, |generator| {
            let i = &generator.scope.counters.last().unwrap().text;
            generator.scope.sums.push(format!("{name}[{i}]"));
            generator.accumulate(nest, |generator, nest| generator.input_load(nest.ty));
        });
        self.scope.sums.push(format!("{name}[#]"));
    }

    /// An effect that shows how often a statement ran.
    fn tick(&mut self) {
        self.argument("ticks", Argument::Buffer { class: Class::Ticks, length: 1 });
        self.line("ticks.atomicCountInc();");
    }
}
