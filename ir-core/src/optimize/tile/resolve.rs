//! Infers each tile's shape, and turns the loads and stores of both APIs into reads and writes of windows.

use super::definitions::Definitions;
use super::fragments::Factors;
use super::rewrite::{Outcome, Rewrite, error};
use super::shape::{Place, Shape, Shapes};
use super::tensors::{Tensor, Tensors};
use super::variables::copy;
use crate::diagnostic::Diagnostic;
use crate::ir::{BinaryOp, Builder, CoreOp, Function, GpuOp, Inst, JavaOp, Op, Scalar, TileOp, Type, Value, Window};
use crate::limits::MAX_TILE_ELEMENTS;
use alloc::vec::Vec;
use alloc::{format, vec};
use hashbrown::HashSet;

pub(super) fn resolve(function: &mut Function, tensors: &Tensors) -> Outcome<Shapes> {
    let (definitions, factors) = (Definitions::of(function), Factors::of(function));
    let mut resolver = Resolver { tensors, definitions, factors, shapes: Shapes::default() };
    resolver.run(function)?;
    Ok(resolver.shapes)
}

struct Resolver<'a> {
    tensors: &'a Tensors<'a>,
    definitions: Definitions,
    factors: Factors,
    shapes: Shapes,
}

impl Rewrite for Resolver<'_> {
    fn inst(&mut self, builder: &mut Builder, inst: Inst) -> Outcome {
        let types: Vec<Type> =
            inst.op.operands().into_iter().chain(inst.result).map(|value| builder.type_of(value)).collect();
        let declares_axes =
            matches!(inst.op, Op::Core(CoreOp::Declare { var, .. }) if builder.function.vars[var].ty == Type::Axes);
        match (&inst.op, copy(builder.function, &inst)) {
            (Op::Tile(op), _) => return self.tile_op(builder, op, inst.result),
            (_, Some([to, from])) => self.copy(builder, to, from)?,
            _ if declares_axes || types.contains(&Type::Axes) => {
                return Err(error(builder, "a shape or a tile index must be given its value once")
                    .with_help("keep the numbers in `int` variables, and call `index` or `shape` where it is used"));
            }
            _ if types.contains(&Type::Tile) => {
                return Err(error(builder, "a tile can only be kept in a local variable and passed to methods"));
            }
            _ => {}
        }
        self.keep(builder, inst)
    }
}

impl<'a> Resolver<'a> {
    fn tile_op(&mut self, builder: &mut Builder, op: &TileOp, result: Option<Value>) -> Outcome {
        let (op, shape): (Op, _) = match *op {
            TileOp::Axes { .. } | TileOp::Cuda { .. } => (op.clone().into(), None),
            TileOp::Count { tensor, axis, shape } => (self.count(builder, tensor, axis, shape)?.into(), None),
            TileOp::Load { tensor, index, shape: list } => {
                let shape = self.shape(builder, list)?;
                let window = self.tile_window(builder, tensor, index, &shape)?;
                (self.read(builder, window, list, &shape).into(), Some(shape))
            }
            TileOp::Store { tensor, index, tile } => {
                let window = self.tile_window(builder, tensor, index, &self.shape_of(builder, tile)?)?;
                let tile = if window.bounds.is_some() { tile } else { self.flattened(builder, tile) };
                (TileOp::Write { window, tile }.into(), None)
            }
            TileOp::Fragment { shape: list, .. } => {
                let zeros = TileOp::Full { shape: list, value: builder.constant(0f32) };
                (zeros.into(), Some(self.fragment_shape(builder, list, result)?))
            }
            TileOp::LoadFragment { tensor, row, column, stride, shape, column_major } => {
                let unknown = || {
                    error(builder, "this load takes its shape from the Tensor that it is assigned to")
                        .with_help("make that variable with `Tensor.create`, or use `Tensor.loadF16`")
                };
                let (list, column_major) = shape.zip(column_major).ok_or_else(unknown)?;
                let shape = self.fragment_shape(builder, list, result)?;
                let (window, turned) = self.fragment_window(builder, tensor, [row, column, stride], column_major)?;
                let mut op = TileOp::Read { window };
                if turned {
                    op = transposed_op(self.define(builder, op, transposed(&shape)), builder);
                }
                (op.into(), Some(shape))
            }
            TileOp::StoreFragment { tensor, row, column, stride, column_major, mut tile } => {
                let shape = self.matrix(builder, tile)?;
                let (window, turned) = self.fragment_window(builder, tensor, [row, column, stride], column_major)?;
                if turned {
                    let op = transposed_op(tile, builder);
                    tile = self.define(builder, op, transposed(&shape));
                }
                (TileOp::Write { window, tile }.into(), None)
            }
            TileOp::Assign { target, mut value } => {
                let shape = self.shape_of(builder, target)?;
                if builder.type_of(value) != Type::Tile {
                    let list = self.list(builder, &shape);
                    value = self.define(builder, TileOp::Full { shape: list, value }, shape);
                }
                self.copy(builder, target.into(), value.into())?;
                (TileOp::Assign { target, value }.into(), None)
            }
            _ => (op.clone().into(), Some(self.infer(builder, op)?)),
        };
        if let Some((result, shape)) = result.zip(shape) {
            self.shapes.set(result, within_limit(builder, shape)?);
        }
        builder.insts.push(Inst { result, op, loc: builder.loc });
        Ok(())
    }

    /// The shape of an op that does not touch memory.
    fn infer(&self, builder: &Builder, op: &TileOp) -> Outcome<Shape> {
        match *op {
            TileOp::Full { shape, .. } | TileOp::Range { length: shape, .. } => self.shape(builder, shape),
            TileOp::Combine { lhs, rhs, .. } => match [lhs, rhs].map(|side| builder.type_of(side) == Type::Tile) {
                [true, true] => broadcast(builder, &self.shape_of(builder, lhs)?, &self.shape_of(builder, rhs)?),
                [left, _] => self.shape_of(builder, if left { lhs } else { rhs }),
            },
            TileOp::Reduce { tile, axis, .. } => {
                let mut shape = self.shape_of(builder, tile)?;
                let axis = self.constant(builder, axis, "the axis of a reduction")?;
                match usize::try_from(axis).ok().filter(|&axis| axis < shape.rank()) {
                    Some(axis) => shape.0[axis] = 0,
                    None => return Err(error(builder, format!("a tile of shape {shape} has no axis {axis}"))),
                }
                Ok(shape)
            }
            TileOp::Permute { tile, order } => {
                let shape = self.shape_of(builder, tile)?;
                let order = self.constants(builder, order, "an order of axes")?;
                if order.len() != shape.rank() || !(0..order.len() as i64).all(|axis| order.contains(&axis)) {
                    return Err(error(
                        builder,
                        format!("{order:?} is not an order of the axes of a tile of shape {shape}"),
                    ));
                }
                Ok(Shape(order.iter().map(|&axis| shape.0[axis as usize]).collect()))
            }
            TileOp::Reshape { tile, shape } => {
                let (old, new) = (self.shape_of(builder, tile)?, self.shape(builder, shape)?);
                if old.bits() != new.bits() {
                    return Err(error(
                        builder,
                        format!("a tile of shape {old} cannot be reshaped to {new}: their sizes differ"),
                    ));
                }
                Ok(new)
            }
            TileOp::Mma { a, b, sums } => {
                let (a, b, sums) = (self.matrix(builder, a)?, self.matrix(builder, b)?, self.matrix(builder, sums)?);
                if a.0[1] != b.0[0] || sums.0[..] != [a.0[0], b.0[1]] {
                    return Err(error(builder, format!("`mma` cannot multiply {a} by {b} and add {sums}"))
                        .with_help("the shapes must be MxK, KxN and MxN"));
                }
                Ok(sums)
            }
            _ => Err(error(builder, "`tile.read` and `tile.write` exist only inside the lowering of tiles")),
        }
    }

    fn copy(&mut self, builder: &Builder, to: Place, from: Place) -> Outcome {
        let shape = self.shape_of(builder, from)?;
        match self.shapes.0.insert(to, shape.clone()) {
            Some(old) if old != shape => {
                Err(error(builder, format!("a tile of shape {shape} cannot replace one of shape {old} here"))
                    .with_note("a variable keeps its shape through branches and loops"))
            }
            _ => Ok(()),
        }
    }

    fn count(&self, builder: &mut Builder, tensor: Value, axis: Value, list: Value) -> Outcome<JavaOp> {
        let extents = self.tensor(builder, tensor)?.extents(builder);
        let axis = self.constant(builder, axis, "the axis of `numTiles`")?;
        let sizes = self.constants(builder, list, "a tile's extent")?;
        let size = if builder.type_of(list) == Type::Axes { sizes.get(axis as usize) } else { sizes.first() };
        let Some((&extent, &size)) = extents.get(axis as usize).zip(size.filter(|&&size| size > 0)) else {
            return Err(error(
                builder,
                format!("tiles of extents {sizes:?} cannot be counted along axis {axis} of a tensor"),
            ));
        };
        let padded = builder.binary_by(BinaryOp::Add, extent, size - 1);
        Ok(JavaOp::Convert { value: builder.binary_by(BinaryOp::Div, padded, size) })
    }

    /// One index counts through the whole buffer, and two count rows and columns.
    fn tile_window(&self, builder: &mut Builder, tensor: Value, index: Value, shape: &Shape) -> Outcome<Window> {
        let matrix = self.tensor(builder, tensor)?;
        let origin = |builder: &mut Builder, index, bits: u8| {
            let index = builder.convert(index, Scalar::Long);
            builder.binary_by(BinaryOp::Mul, index, 1 << bits)
        };
        match (&self.definitions.entries(index)[..], &shape.0[..]) {
            (&[index], _) => {
                let (zero, column) = (builder.constant(0i64), origin(builder, index, shape.bits()));
                Ok(Window { tensor, row: zero, column, stride: zero, bounds: None })
            }
            (&[row, column], &[row_bits, column_bits]) => {
                let (row, column) = (origin(builder, row, row_bits), origin(builder, column, column_bits));
                let bounds = matrix.extents(builder);
                Ok(Window { tensor, row, column, stride: bounds[1], bounds: Some(bounds) })
            }
            _ => Err(error(
                builder,
                format!("an index of a row and a column needs a tile of two axes, not one of shape {shape}"),
            )),
        }
    }

    fn read(&mut self, builder: &mut Builder, window: Window, list: Value, shape: &Shape) -> TileOp {
        let read = TileOp::Read { window };
        if window.bounds.is_some() || shape.rank() == 1 {
            return read;
        }
        TileOp::Reshape { tile: self.define(builder, read, Shape::of(&[shape.bits()])), shape: list }
    }

    fn flattened(&mut self, builder: &mut Builder, tile: Value) -> Value {
        let flat = Shape::of(&[self.shapes.get(tile).bits()]);
        let shape = self.list(builder, &flat);
        self.define(builder, TileOp::Reshape { tile, shape }, flat)
    }

    /// A column-major matrix is the transpose of the row-major one in the same memory. The flag says so.
    fn fragment_window(
        &self,
        builder: &mut Builder,
        tensor: Value,
        place: [Value; 3],
        layout: Value,
    ) -> Outcome<(Window, bool)> {
        self.tensor(builder, tensor)?;
        let turned = self.constant(builder, layout, "a Tensor's layout")? != 0;
        let [row, column, stride] = place.map(|value| match self.definitions.constant(value) {
            Some(constant) => builder.constant(constant),
            None => builder.convert(value, Scalar::Long),
        });
        let (row, column) = if turned { (column, row) } else { (row, column) };
        Ok((Window { tensor, row, column, stride, bounds: None }, turned))
    }

    fn fragment_shape(&self, builder: &Builder, list: Value, fragment: Option<Value>) -> Outcome<Shape> {
        let product = self.extents(builder, list)?;
        match fragment.filter(|_| product.rank() == 3) {
            Some(fragment) => Ok(Shape::of(&self.factors.axes(fragment).map(|axis| product.0[axis]))),
            None => Err(error(builder, format!("a Tensor's shape is (M, N, K), not {product}"))),
        }
    }

    fn tensor(&self, builder: &Builder, buffer: Value) -> Outcome<Tensor<'a>> {
        if self.tensors.is_null(buffer) || matches!(self.definitions.op(buffer), Some(Op::Core(CoreOp::Null))) {
            return Err(error(builder, "this tensor is null"));
        }
        let tensor = self.tensors.get(builder.function, buffer);
        tensor.ok_or_else(|| error(builder, "tiles are loaded from and stored to arrays of `float`, `F16` or `BF16`"))
    }

    fn define(&mut self, builder: &mut Builder, op: TileOp, shape: Shape) -> Value {
        let value = builder.value(op, Type::Tile);
        self.shapes.set(value, shape);
        value
    }

    fn list(&self, builder: &mut Builder, shape: &Shape) -> Value {
        let values = shape.0.iter().map(|bits| builder.constant(1i32 << bits)).collect();
        builder.value(TileOp::Axes { values }, Type::Axes)
    }

    fn shape_of(&self, builder: &Builder, tile: impl Into<Place>) -> Outcome<Shape> {
        self.shapes
            .0
            .get(&tile.into())
            .cloned()
            .ok_or_else(|| error(builder, "this tile may be null or have no value yet"))
    }

    fn matrix(&self, builder: &Builder, tile: Value) -> Outcome<Shape> {
        let shape = self.shape_of(builder, tile)?;
        if shape.rank() == 2 {
            Ok(shape)
        } else {
            Err(error(builder, format!("a tile of shape {shape} is not a matrix")))
        }
    }

    fn shape(&self, builder: &Builder, list: Value) -> Outcome<Shape> {
        within_limit(builder, self.extents(builder, list)?)
    }

    fn extents(&self, builder: &Builder, list: Value) -> Outcome<Shape> {
        let bits =
            self.constants(builder, list, "a tile's extent")?.into_iter().map(|extent| match u32::try_from(extent) {
                Ok(extent) if extent.is_power_of_two() => Ok(extent.ilog2() as u8),
                _ => Err(error(builder, format!("a tile's extent must be a power of two, and this one is {extent}"))),
            });
        bits.collect::<Outcome<_>>().map(Shape)
    }

    fn constants(&self, builder: &Builder, list: Value, what: &str) -> Outcome<Vec<i64>> {
        self.definitions.entries(list).into_iter().map(|entry| self.constant(builder, entry, what)).collect()
    }

    fn constant(&self, builder: &Builder, value: Value, what: &str) -> Outcome<i64> {
        self.definitions.constant(value).ok_or_else(|| self.not_constant(builder, value, what))
    }

    /// Names the parameter whose value is missing, if that is the cause.
    fn not_constant(&self, builder: &Builder, value: Value, what: &str) -> Diagnostic {
        let (mut pending, mut seen) = (vec![value], HashSet::new());
        while let Some(value) = pending.pop() {
            if builder.function.params.contains(&value) {
                let name = builder.function.values[value].name.as_deref().unwrap_or("?");
                return error(builder, format!("{what} depends on the parameter `{name}`, whose value is not known"))
                    .with_help(format!("describe the launch, as in `--global 1024 --local 64 --arg {name}=64`"));
            }
            match self.definitions.op(value) {
                Some(Op::Gpu(GpuOp::Load { .. })) | None => {}
                Some(op) => pending.extend(op.operands().into_iter().filter(|&operand| seen.insert(operand))),
            }
        }
        error(builder, format!("{what} must be constant at launch"))
            .with_help("use literals, `int` parameters of the kernel, and arithmetic on them")
    }
}

fn broadcast(builder: &Builder, left: &Shape, right: &Shape) -> Outcome<Shape> {
    let pairs = || left.0.iter().zip(&right.0);
    if left.rank() != right.rank() || pairs().any(|(&one, &other)| one != other && one.min(other) > 0) {
        return Err(error(builder, format!("tiles of shapes {left} and {right} cannot be combined"))
            .with_help("they need the same rank, and on each axis equal extents or an extent of 1"));
    }
    Ok(Shape(pairs().map(|(&one, &other)| one.max(other)).collect()))
}

fn within_limit(builder: &Builder, shape: Shape) -> Outcome<Shape> {
    if u32::from(shape.bits()) > MAX_TILE_ELEMENTS.ilog2() {
        return Err(error(builder, format!("a tile of shape {shape} has more than {MAX_TILE_ELEMENTS} elements")));
    }
    Ok(shape)
}

fn transposed(shape: &Shape) -> Shape {
    Shape(shape.0.iter().rev().copied().collect())
}

fn transposed_op(tile: Value, builder: &mut Builder) -> TileOp {
    let values = [1, 0].map(|axis: i32| builder.constant(axis)).into();
    TileOp::Permute { tile, order: builder.value(TileOp::Axes { values }, Type::Axes) }
}
