//! The affine kernels that the optimiser remaps, in random shapes, element types and operators.

use super::Generator;
use crate::case::{Argument, Class, type_name};
use ir_core::ir::Scalar::{self, BF16, Bool, F16, Float, Int};

impl Generator {
    pub(super) fn elementwise(&mut self) {
        self.begin_nest();
        self.case.is_wild = self.one_in(2);
        let (items, result) = (self.share(1)[0].min(40_000), self.element());
        let range = self.range(&[("i", items)]);
        let n = &range.sizes[0];
        let mut loads = Vec::new();
        for name in &["a", "b", "c"][..self.random.usize(1..=3)] {
            let element = if self.one_in(3) { self.element() } else { result };
            let (stride, shift) = (self.pick(&[1, 1, 1, 1, 2, 3, 4]), self.pick(&[0, 0, 0, 0, 1, 4]));
            self.input(name, element, items * stride + shift);
            match self.random.u32(..12) {
                0 => loads.push((format!("{name}.array({n} - 1 - i)"), element)),
                1 => loads.push((format!("{name}.array(i / 2)"), element)),
                2 => loads.push((format!("{name}.array(i * 7 % {n})"), element)),
                _ => loads.extend(
                    (0..stride).map(|lane| (format!("{name}.array({stride} * i + {})", lane + shift), element)),
                ),
            }
        }
        let width = self.pick(&[1, 1, 1, 1, 2, 3]);
        self.buffer("out", result, items * width);
        if width == 1 && self.one_in(2) {
            self.same_buffer("again", result, "out");
            loads.push((format!("{}.array(i)", self.pick(&["again", "out"])), result));
        }
        self.know("i", Int, false);
        self.guarded(&range, |generator| {
            let loads: Vec<_> = loads.iter().map(|(text, ty)| (text.as_str(), *ty)).collect();
            for lane in 0..width {
                let value = generator.over(&loads, result, 2);
                let test = if generator.one_in(6) { generator.over(&loads, Bool, 1) } else { "true".into() };
                let index = format!("{width} * i + {lane}");
                generator.block(&format!("if ({test})"), |generator| generator.store("out", result, &index, &value));
            }
        });
    }

    /// HAT's own vectors, at places that are aligned or not.
    pub(super) fn vectors(&mut self) {
        self.begin_nest();
        let (items, shift) = (self.share(1)[0].div_ceil(4).min(10_000), self.pick(&[0, 0, 1, 4]));
        let range = self.range(&[("i", items)]);
        self.grow_input("in", Class::Padded, 4 * items + shift);
        self.argument("out", Argument::Buffer { class: Class::Padded, length: 4 * items });
        self.guarded(&range, |generator| {
            let (operation, lane) =
                (generator.pick(&["add", "sub", "mul", "div"]), generator.pick(&["x", "y", "z", "w"]));
            let other =
                generator.pick(&["out.float4View(4 * i)", "in.float4View(i)", "Float4.of(a.w(), a.x(), 2f, i)"]);
            generator.line(format!("Float4 a = in.float4View(4 * i + {shift});"));
            generator.line(format!("Float4.MutableImpl b = Float4.makeMutable(Float4.{operation}(a, {other}));"));
            let value =
                generator.over(&[("a.y()", Float), ("b.z()", Float), ("out.array(4 * i + 1)", Float)], Float, 2);
            generator.line(format!("b.{lane}({value});"));
            generator.line("out.storeFloat4View(b, 4 * i);");
            if generator.one_in(2) {
                generator.line("out.array(4 * i + 2, out.array(4 * i + 3) - a.x());");
            }
        });
    }

    /// A loop that ends on its data or at a limit, as Mandelbrot's does.
    pub(super) fn orbit(&mut self) {
        self.begin_nest();
        let (items, limit) = (self.size(200), 40 + self.size(100));
        let (range, limit) = (self.range(&[("i", items)]), self.given("limit", limit));
        self.input("in", Float, items);
        self.buffer("out", Int, items);
        self.guarded(&range, |generator| {
            let mut tests = ["x < 30".into(), format!("steps {} {limit}", generator.pick(&["<", "<", "<="]))];
            generator.random.shuffle(&mut tests);
            let first = generator.pick(&["0", "0", "1", "i % 9", "i * 3"]);
            generator.line(format!("int steps = {first};"));
            generator.line("float x = 0, c = in.array(i);");
            let mut body = vec![
                generator.pick(&["x += c * c / 4;", "x = x * x + 0.25f + c / 100;", "x += c + steps % 2;"]),
                generator.pick(&[
                    "steps++;",
                    "steps++;",
                    "steps += 2;",
                    "steps += 1 + i % 2;",
                    "steps += x > 3 ? 3 : 1;",
                ]),
            ];
            body.extend(generator.pick(&[None, None, Some("if (steps == i) break;"), Some("out.array(i, steps);")]));
            generator.random.shuffle(&mut body);
            body.extend(generator.pick(&[None, None, Some("if (x < 1) continue; x += 0.01f;")]));
            generator.block(&format!("while ({})", tests.join(" && ")), |generator| {
                body.into_iter().for_each(|line| generator.line(line))
            });
            generator.line("out.array(i, out.array(i) * 31 + steps * 1000 + (int) x);");
        });
    }

    pub(super) fn stencil(&mut self) {
        self.begin_nest();
        self.work /= 4;
        let (sizes, radius) = (self.share(2), self.pick(&[1, 1, 2]));
        let (width, height) = (sizes[0], sizes[1]);
        let (element, ty) = (self.element(), self.pick(&[Float, Float, Int]));
        let range = self.range(&[("x", width), ("y", height)]);
        let (w, h) = (&range.sizes[0], &range.sizes[1]);
        let (r, border) = (self.given("radius", radius), self.random.u32(..5));
        let margin = if border == 0 { 2 * radius } else { 0 };
        self.input("in", element, (width + margin) * (height + margin));
        self.buffer("weights", ty, (2 * radius + 1).pow(2));
        self.buffer("out", ty, width * height);
        let (test, index) = match border {
            0 => (None, format!("(y + dy + {r}) * ({w} + 2 * {r}) + x + dx + {r}")),
            1 => {
                (None, format!("Math.min(Math.max(y + dy, 0), {h} - 1) * {w} + Math.min(Math.max(x + dx, 0), {w} - 1)"))
            }
            2 => (None, format!("(y + dy + 2 * {h}) % {h} * {w} + (x + dx + 2 * {w}) % {w}")),
            3 => (
                Some(format!("x + dx >= 0 && x + dx < {w} && y + dy >= 0 && y + dy < {h}")),
                format!("(y + dy) * {w} + x + dx"),
            ),
            _ => (None, format!("(y + dy) * {w} + x + dx")),
        };
        let inside = if border == 4 {
            format!("x >= {r} && y >= {r} && x < {w} - {r} && y < {h} - {r}")
        } else {
            format!("x < {w} && y < {h}")
        };
        let value = Self::converted(&format!("in.array({index})"), element, ty);
        let term = self.term(ty, &value, &format!("weights.array((dy + {r}) * (2 * {r} + 1) + dx + {r})"));
        let next = self.combine(ty, "sum", &term);
        self.block(&format!("if ({inside})"), |generator| {
            generator.line(format!("{ty} sum = 0;"));
            generator.block(&format!("for (int dy = -{r}; dy <= {r}; dy++)"), |generator| {
                generator.block(&format!("for (int dx = -{r}; dx <= {r}; dx++)"), |generator| {
                    generator
                        .line(format!("{}sum = {next};", test.map_or(String::new(), |test| format!("if ({test}) "))));
                });
            });
            let result = generator.finished(ty);
            generator.line(format!("out.array(y * {w} + x, {result});"));
        });
    }

    pub(super) fn transpose(&mut self) {
        self.begin_nest();
        let (sizes, element) = (self.share(2), self.element());
        let least = self.pick(&[1, 32, 35]);
        let (width, height) = (sizes[0].clamp(least, 300), sizes[1].clamp(least, 300));
        let range = self.range(&[("x", width), ("y", height)]);
        let (w, h) = (&range.sizes[0], &range.sizes[1]);
        self.input("in", element, width * height);
        self.buffer("other", element, width * height);
        self.buffer("out", element, width * height);
        let mut indices = [format!("y * {w} + x"), format!("x * {h} + y")];
        self.random.shuffle(&mut indices);
        let (load, other) = (format!("in.array({})", indices[0]), format!("other.array({})", self.pick(&indices)));
        let value = if self.one_in(2) { load } else { self.combine(element, &load, &other) };
        self.guarded(&range, |generator| generator.store("out", element, &indices[1], &value));
    }

    /// A work-item walks a row, or a column: a matrix-vector product, or the several passes of a softmax.
    pub(super) fn row_reduction(&mut self) {
        self.begin_nest();
        let (sizes, ty) = (self.share(2), self.pick(&[Float, Float, Float, Int, Int, F16, Scalar::Double]));
        let rows = sizes[0].clamp(self.pick(&[1, 1, 32, 35]), 300);
        let columns = sizes[1].clamp(self.pick(&[2, 33, 40, 64, 131]), 300);
        let range = self.range(&[("row", rows)]);
        let (m, n) = (&range.sizes[0], self.given("columns", columns));
        self.input("a", ty, rows * columns);
        self.buffer("x", ty, columns);
        self.buffer("out", ty, rows * columns);
        self.buffer("totals", ty, rows);
        let is_column = self.one_in(4);
        let at = |j: &str| if is_column { format!("({j}) * {m} + row") } else { format!("row * {n} + {j}") };
        self.guarded(&range, |generator| {
            let firsts = [
                generator.literal(ty),
                generator.literal(ty),
                format!("a.array({})", at("0")),
                format!("out.array({})", at("0")),
            ];
            let first = generator.pick(&firsts);
            generator.line(format!("{} sum = {first}, other = sum;", type_name(ty)));
            for _ in 0..generator.pick(&[1, 1, 2, 3]) {
                let (start, step) = (generator.pick(&[0, 0, 0, 1]), if generator.one_in(10) { 2 } else { 1 });
                generator.block(&format!("for (int j = {start}; j < {n}; j += {step})"), |generator| {
                    let near =
                        generator.pick(&["j", "j", "j", "j", "j", "j", "j - 1", "0"][..if start == 0 { 6 } else { 8 }]);
                    for _ in 0..generator.pick(&[1, 1, 2]) {
                        let cell = format!("{}.array({})", generator.pick(&["a", "a", "out"]), at(near));
                        generator.row_statement(ty, &cell, &at("j"));
                    }
                });
            }
            let last = if generator.one_in(8) { format!("out.array({})", at("1")) } else { "other".into() };
            let result = generator.finished(ty);
            let result = generator.combine(ty, &result, &last);
            generator.store("totals", ty, "row", &result);
        });
    }

    fn row_statement(&mut self, ty: Scalar, cell: &str, index: &str) {
        let (sum, term) = (self.pick(&["sum", "sum", "other"]), self.term(ty, cell, "x.array(j)"));
        let next = self.combine(ty, sum, &term);
        match self.random.u32(..10) {
            0..3 => {
                let value = self.combine(ty, cell, sum);
                self.store("out", ty, index, &value);
            }
            3 if ty != F16 => self.line(format!("if ({cell} >= sum) {{ sum = {cell}; other = j; }}")),
            4 => {
                let skipped = self.pick(&["row", "row", "0", "row + 1"]);
                self.line(format!("if (j != {skipped}) {sum} = {next};"));
            }
            _ => self.line(format!("{sum} = {next};")),
        }
    }

    pub(super) fn product(&mut self) {
        self.begin_nest();
        let sizes = self.share(2);
        let depth = 12 + self.size(24);
        let [rows, columns] = [sizes[0], sizes[1]].map(|size| (size / 3 + 10).min(200));
        let ty = self.pick(&[Float, Float, Float, Int, F16, BF16, Scalar::Long]);
        let has_column_loop = self.one_in(3);
        let is_turned = !has_column_loop && self.one_in(2);
        let axes = if is_turned { [("j", columns), ("i", rows)] } else { [("i", rows), ("j", columns)] };
        let range = self.range(&axes[..2 - usize::from(has_column_loop)]);
        let m = &range.sizes[usize::from(is_turned)];
        let n =
            if has_column_loop { self.given("columns", columns) } else { range.sizes[usize::from(!is_turned)].clone() };
        let k = self.given("depth", depth);
        self.input("a", ty, rows * depth);
        if rows == columns && self.one_in(2) {
            self.same_buffer("b", ty, "a")
        } else {
            self.buffer("b", ty, depth * columns)
        }
        self.buffer("c", ty, rows * columns);
        let a = if self.one_in(4) { format!("a.array(k * {m} + i)") } else { format!("a.array(i * {k} + k)") };
        let b = if self.one_in(4) { format!("b.array(j * {k} + k)") } else { format!("b.array(k * {n} + j)") };
        let (term, cell) = (self.term(ty, &a, &b), format!("i * {n} + j"));
        let first = if self.one_in(4) { format!("c.array({cell})") } else { self.literal(ty) };
        let next = self.combine(ty, "sum", &term);
        let end = if self.one_in(10) { format!("Math.min(i, {k})") } else { k };
        let body = |generator: &mut Self| {
            generator.line(format!("{} sum = {first};", type_name(ty)));
            generator.block(&format!("for (int k = 0; k < {end}; k++)"), |generator| {
                generator.line(format!("sum = {next};"))
            });
            let result = generator.finished(ty);
            generator.store("c", ty, &cell, &result);
        };
        if has_column_loop {
            self.guarded(&range, |generator| generator.block(&format!("for (int j = 0; j < {n}; j++)"), body));
        } else {
            self.guarded(&range, body);
        }
    }

    pub(super) fn begin_nest(&mut self) {
        self.scope.is_plain = true;
        self.scalar();
    }

    pub(super) fn input(&mut self, name: &str, element: Scalar, length: u32) {
        self.grow_input(name, Class::Array(element), length);
    }

    /// An expression in which `operands` are the likeliest leaves.
    pub(super) fn over(&mut self, operands: &[(&str, Scalar)], ty: Scalar, depth: u32) -> String {
        self.scoped(|generator| {
            operands.repeat(3).into_iter().for_each(|(text, ty)| generator.know(text, ty, false));
            generator.expression(ty, depth)
        })
    }

    /// What is stored of `sum`.
    fn finished(&mut self, ty: Scalar) -> String {
        if self.one_in(2) {
            return "sum".into();
        }
        let other = self.operand(ty, 1);
        self.combine(ty, "sum", &other)
    }

    /// One term of a reduction.
    pub(super) fn term(&mut self, ty: Scalar, a: &str, b: &str) -> String {
        match ty {
            _ if self.one_in(3) => self.combine(ty, a, b),
            Float if self.one_in(4) => format!("({a} / (float) Math.sqrt({b} * {b} + 1))"),
            F16 | BF16 => format!("{}.mul({a}, {b})", type_name(ty)),
            _ => format!("({a} * {b})"),
        }
    }

    /// Two operands under an operator that need be neither commutative nor associative.
    pub(super) fn combine(&mut self, ty: Scalar, a: &str, b: &str) -> String {
        let text = match (ty, self.random.u32(..8)) {
            (F16 | BF16, choice) => {
                return format!("{}.{}({a}, {b})", type_name(ty), if choice < 6 { "add" } else { "sub" });
            }
            (_, 0) => format!("Math.{}({a}, {b})", self.pick(&["min", "max"])),
            (_, 1) => format!("({b} - {a})"),
            (_, 2) if ty.is_integer() => format!("({a} * 31 ^ {b})"),
            (_, 2) => format!("({a} * 0.75f + {b})"),
            _ => format!("({a} + {b})"),
        };
        if ty.size() < 4 { format!("({ty}) {text}") } else { text }
    }
}
