//! The types of tile ops.

use crate::ir::{CudaOp, Function, Inst, Op, Pointee, Scalar, Space, TileOp, Type, Value, Window};

/// Whether the operands and the result of a tile op have the types that it needs. Shapes are checked by the lowering.
pub(super) fn check_types(function: &Function, inst: &Inst) -> Result<(), &'static str> {
    let Op::Tile(op) = &inst.op else { return Ok(()) };
    let (types, found) = (Types(function), inst.result.map_or(Type::Void, |value| function.type_of(value)));
    let (operands_fit, result) = match op {
        TileOp::Cuda { op } => types.cuda(op, found),
        _ => types.tile(op),
    };
    if !operands_fit {
        return Err("an operand has the wrong type");
    }
    if found == result { Ok(()) } else { Err("the result has the wrong type") }
}

struct Types<'f>(&'f Function);

impl Types<'_> {
    fn tile(&self, op: &TileOp) -> (bool, Type) {
        let ints = |values: &[Value]| self.all(values, Type::INT);
        let tiles = |values: &[Value]| self.all(values, Type::Tile);
        let axes = |value: Value| matches!(self.0.type_of(value), Type::Axes | Type::INT);
        let operand = |value: Value| matches!(self.0.type_of(value), Type::Tile | Type::FLOAT);
        let flag = |value: Value| self.all(&[value], Type::BOOL);
        let tensor_fits = op.reads().or(op.writes()).is_none_or(|tensor| self.is_buffer(tensor));
        let (fits, result) = match *op {
            TileOp::Axes { ref values } => (ints(values) && (1..=3).contains(&values.len()), Type::Axes),
            TileOp::Count { tensor, axis, shape } => {
                (self.is_buffer(tensor) && ints(&[axis]) && axes(shape), Type::INT)
            }
            TileOp::Load { index, shape, .. } => (axes(index) && axes(shape), Type::Tile),
            TileOp::Store { index, tile, .. } => (axes(index) && tiles(&[tile]), Type::Void),
            TileOp::Full { shape, value } => (axes(shape) && self.all(&[value], Type::FLOAT), Type::Tile),
            TileOp::Range { length, start, step } => (ints(&[length, start, step]), Type::Tile),
            TileOp::Combine { lhs, rhs, .. } => {
                (operand(lhs) && operand(rhs) && (tiles(&[lhs]) || tiles(&[rhs])), Type::Tile)
            }
            TileOp::Reduce { tile, axis, .. } => (tiles(&[tile]) && ints(&[axis]), Type::Tile),
            TileOp::Permute { tile, order: list } | TileOp::Reshape { tile, shape: list } => {
                (tiles(&[tile]) && axes(list), Type::Tile)
            }
            TileOp::Mma { a, b, sums } => (tiles(&[a, b, sums]), Type::Tile),
            TileOp::Fragment { shape, column_major } => (axes(shape) && flag(column_major), Type::Tile),
            TileOp::LoadFragment { row, column, stride, shape, column_major, .. } => {
                (ints(&[row, column, stride]) && shape.is_none_or(axes) && column_major.is_none_or(flag), Type::Tile)
            }
            TileOp::StoreFragment { row, column, stride, column_major, tile, .. } => {
                (ints(&[row, column, stride]) && flag(column_major) && tiles(&[tile]), Type::Void)
            }
            TileOp::Assign { target, value } => (tiles(&[target]) && operand(value), Type::Void),
            TileOp::Read { window } => (self.window(window), Type::Tile),
            TileOp::Write { window, tile } => (self.window(window) && tiles(&[tile]), Type::Void),
            TileOp::Cuda { .. } => (false, Type::Void),
        };
        (fits && tensor_fits, result)
    }

    fn cuda(&self, op: &CudaOp, found: Type) -> (bool, Type) {
        let ints = |values: &[Value]| self.all(values, Type::INT);
        let floats = |sums| self.all(&[sums], Type::Ptr { space: Space::Private, pointee: Scalar::Float.into() });
        let fits = match *op {
            CudaOp::Address { pointer } => {
                return (matches!(self.0.type_of(pointer), Type::Ptr { space: Space::Local, .. }), Type::INT);
            }
            CudaOp::LoadMatrices { base, index, .. } => {
                let halves = Type::Ptr { space: Space::Local, pointee: Scalar::F16.into() };
                let lanes = if found.bytes() == 8 { 4 } else { 8 };
                return (self.all(&[base], halves) && ints(&[index]), Type::Vector { element: Scalar::F16, lanes });
            }
            CudaOp::WarpMma { sums, at, a, b } => {
                let fragments = [a, b].map(|fragment| self.0.type_of(fragment).lanes());
                let are = |element, lanes: u8| fragments == [Some((element, lanes)), Some((element, lanes / 2))];
                floats(sums) && ints(&[at]) && (are(Scalar::F16, 8) || are(Scalar::Float, 4))
            }
            CudaOp::GroupMma { sums, columns, a, b, .. } => {
                floats(sums) && (8..=256).contains(&columns) && columns % 8 == 0 && self.all(&[a, b], Type::LONG)
            }
            CudaOp::Pin { sums, count } => floats(sums) && count <= 256,
            CudaOp::GateInit { gate, .. } | CudaOp::GateArrive { gate } | CudaOp::GateExpect { gate, .. } => {
                ints(&[gate])
            }
            CudaOp::GateWait { gate, parity } => ints(&[gate, parity]),
            CudaOp::CopyBox { to, map, row, column, gate } => {
                ints(&[to, row, column, gate]) && self.0.params.contains(&map)
            }
            CudaOp::GroupFence
            | CudaOp::WarpBarrier
            | CudaOp::GroupCommit
            | CudaOp::GroupWait { .. }
            | CudaOp::PartBarrier { .. }
            | CudaOp::Residents { .. }
            | CudaOp::Registers { .. } => true,
        };
        (fits, Type::Void)
    }

    fn window(&self, window: Window) -> bool {
        self.all(&[window.row, window.column, window.stride], Type::LONG)
            && window.bounds.is_none_or(|bounds| self.all(&bounds, Type::LONG))
    }

    fn is_buffer(&self, value: Value) -> bool {
        matches!(self.0.type_of(value), Type::Ptr { pointee: Pointee::Struct { .. }, .. })
    }

    fn all(&self, values: &[Value], ty: Type) -> bool {
        values.iter().all(|&value| self.0.type_of(value) == ty)
    }
}
