//! Kernels whose work-items meet at barriers and share local memory.

use super::Generator;
use super::affine::Nest;
use crate::case::Planted;
use ir_core::ir::Scalar::{self, Bool, Float, Int};

impl Generator {
    /// Free-form statements between barriers, under control flow that is the same in all of a group.
    pub(super) fn phases(&mut self) {
        let rank = self.pick(&[1, 1, 2]);
        let most = [64, 8][rank - 1];
        self.case.local = (0..rank).map(|_| self.size(most)).collect();
        self.case.global = (0..rank).map(|_| self.size(most * 2)).collect();
        self.surround(true, |generator| {
            let element = generator.shared("shared");
            generator.line("int lane = LIY() * LSX() + LIX();");
            generator.know("lane", Int, false);
            generator.phase_list(element, 2, false);
            generator.exchange(element);
        });
    }

    fn phase_list(&mut self, element: Scalar, nesting: u32, in_loop: bool) {
        for _ in 0..self.random.u32(1..=3) {
            match (self.random.u32(..16), nesting.checked_sub(1)) {
                (0..3, Some(inner)) => {
                    let (i, count) = (self.name("i"), self.uniform(|generator| generator.index(4, 1)));
                    self.block(&format!("for (int {i} = 0; {i} <= ({count}); {i}++)"), |generator| {
                        generator.know(&i, Int, true);
                        generator.phase_list(element, inner, true);
                    });
                }
                (3..6, Some(inner)) => {
                    let test = self.group_test();
                    self.block(&format!("if ({test})"), |generator| generator.phase_list(element, inner, in_loop));
                }
                (6, _) => {
                    let (test, jump) =
                        (self.group_test(), if in_loop { self.pick(&["break", "continue"]) } else { "return" });
                    self.line(format!("if ({test}) {jump};"));
                }
                (7, _) if self.case.planted == Planted::Nothing && self.one_in(2) => self.plant_group_fault(),
                (8..11, _) => self.statements(1, 2),
                _ => self.exchange(element),
            }
        }
    }

    fn plant_group_fault(&mut self) {
        if self.one_in(2) {
            return self.plant_fault();
        }
        self.case.planted = Planted::Anywhere;
        let test = self.expression(Bool, 1);
        self.line(format!("if ({test}) barrier();"));
    }

    /// A test on which a group agrees, sometimes for a reason that no analysis sees.
    fn group_test(&mut self) -> String {
        match self.random.u32(..6) {
            0 => "GIX() < GSX()".into(),
            1 => "(GIX() / LSX() + (lane * lane + lane) % 2) % 2 == 0".into(),
            _ => self.uniform(|generator| generator.expression(Bool, 2)),
        }
    }

    fn uniform(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        self.scoped(|generator| {
            generator.scope.is_uniform = true;
            make(generator)
        })
    }

    /// Every work-item offers a value, and takes some other's.
    fn exchange(&mut self, element: Scalar) {
        let (value, group) = (self.expression(element, 2), self.case.local.iter().product::<u32>());
        let other = match self.random.u32(..4) {
            0 => format!("{} - lane", group - 1),
            1 => format!("(lane + {}) % {group}", self.random.u32(..40)),
            _ => self.index(group, 1),
        };
        // On one line, so that shrinking never leaves a race.
        let taken = self.name("v");
        self.line(format!(
            "shared.array(lane, {value}); barrier(); {element} {taken} = shared.array({other}); barrier();"
        ));
        self.line(format!("digest.array(own, digest.array(own) * 31 + (long) ({taken} * 64));"));
        self.know(taken, element, false);
    }

    fn shared(&mut self, name: &str) -> Scalar {
        let element = self.pick(&[Int, Float]);
        self.shared_of(name, element);
        element
    }

    fn shared_of(&mut self, name: &str, element: Scalar) {
        let ty = if element == Int { "SharedInts" } else { "SharedFloats" };
        self.line(format!("{ty} {name} = {ty}.createLocal();"));
    }

    /// Rounds in which a group fills local memory and reads it back, all by random affine subscripts.
    pub(super) fn panels(&mut self) {
        self.begin_nest();
        let local =
            self.pick(&[&[32][..], &[64], &[128], &[256], &[48], &[8, 8], &[16, 4], &[16, 16], &[32, 8], &[6, 10]]);
        let (group, rounds) = (local.iter().product::<u32>(), self.pick(&[1u32, 1, 2, 2, 3, 34]));
        self.work = (self.work / group / rounds.isqrt()).clamp(1, 32);
        let groups = self.share(local.len());
        (self.case.global, self.case.local) =
            (groups.iter().zip(local).map(|(count, size)| count * size).collect(), local.into());
        for ((&count, &size), axis) in groups.iter().zip(local).zip(['X', 'Y']) {
            self.count(&format!("LI{axis}()"), size);
            self.count(&format!("BI{axis}()"), count);
        }
        let ty = self.shared("left");
        self.shared_of("right", ty);
        let nest = self.nest(ty, 1);
        let (lanes, depth) =
            (self.scope.counters.iter().step_by(2).cloned().collect::<Vec<_>>(), self.pick(&[1, 2, 4, 8]));
        let each = self.pick(&[1, 1, 2, 4]);
        self.accumulator(&nest);
        if self.one_in(3) {
            self.private_cells(&nest);
        }
        self.block(&format!("for (int round = 0; round < {rounds}; round++)"), |generator| {
            generator.count("round", rounds);
            ["left", "right"].into_iter().for_each(|name| generator.fill_panel(name, &nest, each));
            generator.line("barrier();");
            generator.counted_loop(depth, |generator| {
                let counters = [&lanes[..], &generator.scope.counters[generator.scope.counters.len() - 1..]].concat();
                generator.accumulate(&nest, |generator, _| {
                    format!(
                        "{}.array({})",
                        generator.pick(&["left", "right"]),
                        generator.subscript(&counters, group * each).0
                    )
                });
            });
            if generator.one_in(4) {
                generator.own_store(&nest);
            }
            generator.line("barrier();");
        });
        self.own_store(&nest);
    }

    /// Writes `each` elements for every work-item, and leaves no gap.
    fn fill_panel(&mut self, name: &str, nest: &Nest, each: u32) {
        let group = self.case.local.iter().product::<u32>();
        let lane = self.pick(&["(LIY() * LSX() + LIX())", "(LIY() * LSX() + LIX())", "(LIX() * LSY() + LIY())"]);
        let index = if self.one_in(2) { format!("{lane} * {each} + part") } else { format!("part * {group} + {lane}") };
        self.block(&format!("for (int part = 0; part < {each}; part++)"), |generator| {
            generator.count("part", each);
            let load = generator.input_load(nest.ty);
            let value = match generator.random.u32(..8) {
                0 => format!("({}) ? {load} : 1", generator.nest_test(nest)),
                1 => generator.sum(),
                _ => load,
            };
            generator.line(format!("{name}.array({index}, {value});"));
        });
    }

    pub(super) fn tree_reduction(&mut self) {
        self.scope.is_plain = true;
        let (group, groups) = (self.pick(&[8, 32, 64, 128, 128, 256, 256, 512]), self.size(24));
        let groups = groups.min((4 * self.work).div_ceil(group));
        let items = group * groups - if self.one_in(3) { self.random.u32(..group) } else { 0 };
        (self.case.global, self.case.local) = (vec![items], vec![group]);
        let element = self.shared("shared");
        self.input("in", element, items);
        self.line("int lane = LIX();");
        let value = self.over(&[("in.array(GIX())", element)], element, 1);
        self.line(match items % group {
            0 => format!("shared.array(lane, {value});"),
            _ => format!("shared.array(lane, GIX() < in.length() ? {value} : 0);"),
        });
        let size = if self.one_in(2) { "LSX()".into() } else { group.to_string() };
        let (head, test, other) = match self.random.u32(..4) {
            0 => (
                format!("for (int stride = 1; stride < {size}; stride *= 2)"),
                "lane % (2 * stride) == 0",
                "lane + stride",
            ),
            1 => (
                format!("for (int stride = {size} >> 1; stride >= 1; stride >>= 1)"),
                "lane < stride",
                "2 * stride - 1 - lane",
            ),
            _ => (format!("for (int stride = {size} / 2; stride > 0; stride /= 2)"), "lane < stride", "lane + stride"),
        };
        let combined = self.combine(element, "shared.array(lane)", &format!("shared.array({other})"));
        self.block(&head, |generator| {
            generator.line("barrier();");
            generator
                .block(&format!("if ({test})"), |generator| generator.line(format!("shared.array(lane, {combined});")));
        });
        if self.one_in(3) {
            self.buffer("out", element, group * groups);
            self.line("barrier();");
            self.line(format!("out.array(GIX(), shared.array(0) - shared.array(lane ^ {}));", group / 4 + 1));
        } else {
            self.buffer("out", element, groups);
            self.line("if (lane == 0) out.array(BIX(), shared.array(0));");
        }
    }

    /// Steps in which each work-item combines its element with one at a fixed distance, as in a scan or a sort.
    pub(super) fn scan(&mut self) {
        self.scope.is_plain = true;
        let group = self.pick(&[32, 64, 64, 128, 256]);
        let items = group * self.size((4 * self.work / group).clamp(1, 24));
        (self.case.global, self.case.local) = (vec![items], vec![group]);
        let element = self.shared("shared");
        self.buffer("data", element, items);
        self.line("int lane = LIX();");
        self.line("shared.array(lane, data.array(GIX()));");
        for _ in 0..self.random.u32(1..=2) {
            let head = match self.random.u32(..4) {
                0 => "for (int step = 1; step < LSX(); step *= 2)".into(),
                1 => format!("for (int step = {}; step > 0; step /= 2)", group / 2),
                _ => format!("for (int step = {}; step > 0; step = 0)", self.random.u32(1..group)),
            };
            let (test, other) = self.pick(&[
                ("lane >= step", "lane - step"),
                ("lane >= step", "lane - step"),
                ("lane + step < LSX()", "lane + step"),
                ("lane < step && lane + step < LSX()", "lane + step"),
                ("true", "lane ^ step"),
                ("(lane & step) == 0", "lane ^ step"),
                ("true", "(lane + step) % LSX()"),
                ("true", "step"),
                ("lane % 2 == 1", "LSX() - 1 - lane"),
            ]);
            let (combined, place) =
                (self.combine(element, "own", "other"), self.pick(&["lane", "lane", "lane", "lane", "lane ^ 1"]));
            let guard = self.pick(&["true", "true", test]);
            self.block(&head, |generator| {
                generator.line("barrier();");
                generator
                    .line(format!("{element} own = shared.array(lane), other = {test} ? shared.array({other}) : 1;"));
                generator.line("barrier();");
                generator.line(format!("if ({guard}) shared.array({place}, {combined});"));
            });
        }
        let last = self.pick(&["lane", "lane", "0", "LSX() - 1"]);
        self.line("barrier();");
        self.line(format!("data.array(GIX(), shared.array({last}));"));
    }

    pub(super) fn tiled_product(&mut self) {
        self.scope.is_plain = true;
        let tile = self.pick(&[4, 8, 16, 16]);
        let [rows, columns, depth] =
            [self.work.isqrt() / 2, self.work.isqrt() / 2, 32].map(|most| tile * self.size((most / tile).clamp(1, 5)));
        let depth = if rows * columns <= 256 && self.one_in(2) { tile * (31 + self.size(4)) } else { depth };
        (self.case.global, self.case.local) = (vec![columns, rows], vec![tile, tile]);
        let element = self.shared("left");
        self.shared_of("right", element);
        self.input("a", element, rows * depth);
        self.buffer("b", element, depth * columns);
        self.buffer("c", element, rows * columns);
        let (n, k) = (self.given("n", columns), self.given("depth", depth));
        let (row, column, y, x) = ("GIY()", "GIX()", "LIY()", "LIX()");
        let sum = self.declare(element, "0");
        let term =
            self.term(element, &format!("left.array({y} * {tile} + k)"), &format!("right.array(k * {tile} + {x})"));
        let next = self.combine(element, &sum, &term);
        self.block(&format!("for (int t = 0; t < {k} / {tile}; t++)"), |generator| {
            generator.line(format!("left.array({y} * {tile} + {x}, a.array({row} * {k} + t * {tile} + {x}));"));
            generator.line(format!("right.array({y} * {tile} + {x}, b.array((t * {tile} + {y}) * {n} + {column}));"));
            generator.line("barrier();");
            generator.line(format!("for (int k = 0; k < {tile}; k++) {sum} = {next};"));
            generator.line("barrier();");
        });
        self.line(format!("c.array({row} * {n} + {column}, {sum});"));
    }
}
