//! Random tile kernels. Their inputs are small integers, and no result passes 2²⁴, so every order gives the same bits.

use super::{kernel, launch};
use fastrand::Rng;
use ir_core::driver::{Array, Input, Launch};
use ir_core::ir::{Const, Scalar};
use std::fmt::Write;

const PARAMETERS: &str =
    "Tensor2DF32 a, Tensor2DF16 g, Tensor2DF16 h, TensorF32 v, Tensor2DF32 out, Tensor2DF16 narrow";
const LARGEST_INPUT: f64 = 2.0;

pub(super) struct Case {
    pub java: String,
    pub launch: Launch,
}

/// The largest tile extent, in bits, and the most blocks along each axis.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub extent_bits: u32,
    pub blocks: u32,
}

/// An axis of a tile, and the index at which tiles are usually loaded along it.
#[derive(Clone, Copy, PartialEq)]
struct Axis {
    extent: u32,
    index: &'static str,
}

type Shape = [Axis; 2];

/// A Java expression, and a bound on its elements.
#[derive(Clone)]
struct Tile(String, f64);

struct Generator {
    random: Rng,
    scale: Scale,
    body: String,
    variables: Vec<(Shape, Tile)>,
    names: u32,
}

const UNIT: Axis = Axis { extent: 1, index: "0" };

impl Case {
    pub(super) fn generate(seed: u64, scale: Scale) -> Self {
        let mut random = Rng::with_seed(seed);
        let new = || Generator { random: random.fork(), scale, body: String::new(), variables: Vec::new(), names: 0 };
        std::iter::repeat_with(new).find_map(Generator::case).unwrap()
    }
}

impl Generator {
    fn case(mut self) -> Option<Case> {
        let indices =
            self.pick(&[["row", "column"], ["row", "column"], ["2 * row", "column"], ["2 * row + 1", "4 * column"]]);
        let shape = indices.map(|index| self.axis(index));
        let [down, across] = [(); 2].map(|()| self.random.u32(1..=self.scale.blocks));
        let (range, ids) = match self.random.u8(..4) {
            0 => (format!("global={} local=1", down * across), format!("BIDX() % {down}, column = BIDX() / {down}")),
            _ => (format!("global={down},{across} local=1,1"), "BIDX(), column = BIDY()".into()),
        };
        self.line(format!("int row = {ids};"));
        let Tile(result, bound) = self.tile(shape, 3);
        let [row, column] = shape.map(|axis| axis.index);
        self.line(format!("store(out, index({row}, {column}), Tile.add({result}, 0f));"));
        if self.random.u8(..3) == 0 {
            self.line(format!("store(narrow, index({column}, {row}), Tile.add(Tile.transpose({result}), 0f));"));
        }

        let mut launch = launch(&range);
        let side = (down * shape[0].extent).max(across * shape[1].extent).max(16);
        for (name, element) in [
            ("a", Scalar::Float),
            ("g", Scalar::F16),
            ("h", Scalar::F16),
            ("v", Scalar::Float),
            ("out", Scalar::Float),
            ("narrow", Scalar::F16),
        ] {
            let shape = (0..if name == "v" { 1 } else { 2 }).map(|_| self.ragged(side)).collect();
            launch.arguments.push((name.into(), Input::Data(std::sync::Arc::new(self.array(element, shape)))));
        }
        (bound < f64::from(1 << 24)).then(|| Case { java: kernel(PARAMETERS, &self.body), launch })
    }

    fn tile(&mut self, shape: Shape, depth: u32) -> Tile {
        let known = self.variables.iter().filter(|(other, _)| *other == shape).map(|(_, tile)| tile.clone());
        if let Some(tile) = self.random.choice(Vec::from_iter(known)).filter(|_| self.random.u8(..3) == 0) {
            return tile;
        }
        let Tile(expression, bound) = if depth == 0 { self.leaf(shape) } else { self.operation(shape, depth - 1) };
        let name = self.declare(&expression);
        self.variables.push((shape, Tile(name.clone(), bound)));
        Tile(name, bound)
    }

    fn leaf(&mut self, shape: Shape) -> Tile {
        let ([rows, columns], extents) = (shape, extents(shape));
        let size = rows.extent * columns.extent;
        match self.random.u8(..8) {
            0 => Tile(format!("Tile.full({extents}, 2f)"), 2.0),
            1 => Tile(format!("Tile.reshape(Tile.arange({size}, -3, 1), {extents})"), f64::from(size + 3)),
            2 => Tile(format!("Tile.reshape(load(v, {}, {size}), {extents})", columns.index), LARGEST_INPUT),
            choice => self.load(["a", "g", "h"][usize::from(choice % 3)], shape),
        }
    }

    fn load(&mut self, tensor: &str, shape @ [rows, columns]: Shape) -> Tile {
        let (row, column) = (rows.index, columns.index);
        let text = match self.random.u8(..12) {
            0..4 => format!("Tile.transpose(load({tensor}, index({column}, {row}), {}))", extents([columns, rows])),
            4 => format!("load({tensor}, index({row} - 1, {column} + 1), {})", extents(shape)),
            _ => format!("load({tensor}, index({row}, {column}), {})", extents(shape)),
        };
        Tile(text, LARGEST_INPUT)
    }

    fn operation(&mut self, shape @ [rows, columns]: Shape, depth: u32) -> Tile {
        if let Some(axis) = shape.iter().position(|&axis| axis == UNIT).filter(|_| self.random.bool()) {
            let mut source = shape;
            source[axis] = self.axis("0");
            let (Tile(tile, bound), op) = (self.tile(source, depth), self.pick(&["sum", "min", "max"]));
            return Tile(format!("Tile.{op}({tile}, {axis})"), bound * f64::from(source[axis].extent));
        }
        match self.random.u8(..10) {
            0..3 => {
                let other = self.pick(&[shape, [rows, UNIT], [UNIT, columns]]);
                let (Tile(lhs, left), Tile(rhs, right)) = (self.tile(shape, depth), self.tile(other, depth));
                let (op, bound) = self.pick(&[("add", left + right), ("sub", left + right), ("mul", left * right)]);
                Tile(format!("Tile.{op}({lhs}, {rhs})"), bound)
            }
            3 => {
                let Tile(tile, bound) = self.tile([columns, rows], depth);
                Tile(format!("Tile.transpose({tile})"), bound)
            }
            4 => {
                let (Tile(tile, bound), split) =
                    (self.tile(shape, depth), 1 << self.random.u32(..=columns.extent.ilog2()));
                let cube = format!("Tile.reshape({tile}, shape({}, {split}, {}))", rows.extent, columns.extent / split);
                let order = self.pick(&["0, 2, 1", "2, 0, 1", "1, 0, 2"]);
                Tile(format!("Tile.reshape(Tile.permute({cube}, dimMap({order})), {})", extents(shape)), bound)
            }
            5 => {
                let inner = self.axis("0");
                let [Tile(a, left), Tile(b, right), Tile(sums, start)] =
                    [[rows, inner], [inner, columns], shape].map(|shape| self.tile(shape, depth.min(1)));
                Tile(format!("Tile.mma({a}, {b}, {sums})"), start + left * right * f64::from(inner.extent))
            }
            6 => {
                let head = self.pick(&["if (row != column)", "for (int # = 0; # <= row % 3; #++)"]);
                self.repeat(shape, depth, head, 3, |generator, sums| {
                    let Tile(term, bound) = generator.tile(shape, depth);
                    Tile(format!("Tile.sub({term}, {sums})"), bound)
                })
            }
            _ => {
                let index = self.pick(&["k", "k", "k", "k + column - 1"]);
                let (inner, first, trips) = (self.axis(index), self.random.u32(..2), self.random.u32(1..6));
                let head = format!("for (int k : irange({first}, {}))", first + trips);
                let second = self.random.bool().then(|| self.declare(&format!("Tile.zeros({})", extents(shape))));
                let Tile(sums, bound) = self.repeat(shape, depth, &head, trips, |generator, sums| {
                    if let Some(second) = &second {
                        let Tile(next, _) = generator.product([rows, inner, columns], second);
                        generator.line(format!("{second} = {next};"));
                    }
                    generator.product([rows, inner, columns], sums)
                });
                Tile(second.map_or(sums.clone(), |second| format!("Tile.sub({sums}, {second})")), 2.0 * bound)
            }
        }
    }

    /// `sums` plus a product of two loads, and a bound on that product.
    fn product(&mut self, [rows, inner, columns]: [Axis; 3], sums: &str) -> Tile {
        let tensors = self.pick(&[["g", "h"], ["h", "h"], ["h", "g"], ["a", "a"], ["g", "a"]]);
        let (Tile(a, left), Tile(b, right)) =
            (self.load(tensors[0], [rows, inner]), self.load(tensors[1], [inner, columns]));
        Tile(format!("Tile.mma({a}, {b}, {sums})"), left * right * f64::from(inner.extent))
    }

    /// A variable that `update` sets under `head`, at most `trips` times. It gives a bound on what each adds.
    fn repeat(
        &mut self,
        shape: Shape,
        depth: u32,
        head: &str,
        trips: u32,
        update: impl FnOnce(&mut Self, &str) -> Tile,
    ) -> Tile {
        let Tile(first, start) = self.tile(shape, depth.min(1));
        let (name, outer) = (self.declare(&first), self.variables.len());
        self.line(format!("{} {{", head.replace('#', &format!("{name}Trip"))));
        let Tile(next, growth) = update(self, &name);
        self.line(format!("{name} = {next};\n}}"));
        self.variables.truncate(outer);
        Tile(name, start + growth * f64::from(trips))
    }

    fn axis(&mut self, index: &'static str) -> Axis {
        let most = self.scale.extent_bits;
        Axis { extent: 1 << self.random.u32(..=most).max(self.random.u32(..=most)), index }
    }

    /// A size near `side`, with rows that are aligned more often than not.
    fn ragged(&mut self, side: u32) -> u64 {
        self.random.u32(side * 3 / 4..=side).next_multiple_of(self.pick(&[1, 2, 8, 8, 8, 64])).into()
    }

    fn array(&mut self, element: Scalar, shape: Vec<u64>) -> Array {
        let values =
            [-2, -1, 0, 1, 2].map(|value: i32| Const::from(value as f32).convert(element).bits().to_le_bytes());
        let mut bytes = Vec::new();
        for _ in 0..shape.iter().product::<u64>() {
            bytes.extend_from_slice(&self.pick(&values)[..element.size() as usize]);
        }
        Array { element, shape, bytes }
    }

    fn declare(&mut self, expression: &str) -> String {
        self.names += 1;
        self.line(format!("Tile t{} = {expression};", self.names));
        format!("t{}", self.names)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn line(&mut self, text: String) {
        writeln!(self.body, "{text}").unwrap();
    }
}

fn extents([rows, columns]: Shape) -> String {
    format!("shape({}, {})", rows.extent, columns.extent)
}
