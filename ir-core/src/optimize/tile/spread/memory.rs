//! Reads and writes of tensors: in vectors where they are aligned, and never past an edge.

use super::Spread;
use super::team::{Registers, View, count, lanes_of, load_vector, pack, vector_type};
use crate::ir::{BinaryOp, Builder, CompareOp, Const, CoreOp, GpuOp, Scalar, Value, Window};
use crate::optimize::tile::layout::{Layout, vector_bits};
use crate::optimize::tile::rewrite::{Outcome, error};
use crate::optimize::tile::shape::Shape;
use crate::optimize::tile::tensors::Tensor;

/// The neighbouring bytes that a warp should access at once. The cache puts a line together from several reads, but
/// each write of a part of one travels alone.
const READ_RUN_BYTES: u32 = 32;
const WRITE_RUN_BYTES: u32 = 128;

/// A window, as one thread goes through its part of it.
#[derive(Clone)]
pub(super) struct Access {
    window: Window,
    elements: Value,
    element: Scalar,
    /// The array's length, which is the only bound of a window that has no others.
    length: Value,
    /// `int` if that is enough: it is cheaper, and NVRTC splits some vector stores that have a `long` index.
    index: Scalar,
    vector_bits: u8,
    /// Where each vector starts, by the vector's number: its index in the tile, its row and its column.
    pub vectors: Layout,
    pub rows: Layout,
    pub columns: Layout,
    /// Its row and its column in the window, which may have gaps.
    offsets: [Layout; 2],
}

impl<'a> Spread<'a> {
    pub(super) fn read(
        &mut self,
        builder: &mut Builder,
        tile: Value,
        window: Window,
        wanted: &Layout,
    ) -> Outcome<Registers> {
        let (shape, tensor) = (self.tiles.shapes.get(tile), self.tensor(builder, window)?);
        let layout = wanted.coalesced(vector_bits(tensor.element), run_bits(&shape, &tensor, READ_RUN_BYTES));
        let access = self.access(builder, window, &shape, &layout, self.alignment(&tensor, window))?;
        let loaded = self.allocate(builder, tile, layout);
        self.repeat_parts(builder, &access, |builder, part| {
            let vector = self.load_part(builder, &access, part);
            let lanes = lanes_of(builder, vector);
            loaded.set_vector(builder, part, &lanes);
        });
        Ok(if loaded.layout.threads == wanted.threads {
            loaded
        } else {
            self.team.exchange(builder, &loaded, wanted.clone())
        })
    }

    /// One vector, or zeros if it does not exist.
    pub(super) fn load_part(&self, builder: &mut Builder, access: &Access, part: Value) -> Value {
        let (index, test) = self.locate(builder, access, part);
        let then = builder.yielding(|builder| load_vector(builder, access.elements, index, access.vector_bits));
        let otherwise = builder.yielding(|builder| {
            let zero = builder.constant(Const::zero(access.element));
            pack(builder, &alloc::vec![zero; 1 << access.vector_bits], access.element)
        });
        builder.value(CoreOp::If { test, then, otherwise }, vector_type(access.element, access.vector_bits))
    }

    pub(super) fn write(&mut self, builder: &mut Builder, window: Window, tile: Value) -> Outcome {
        let (shape, tensor) = (self.tiles.shapes.get(tile), self.tensor(builder, window)?);
        let (alignment, run_bits) = (self.alignment(&tensor, window), run_bits(&shape, &tensor, WRITE_RUN_BYTES));
        let layout = self.plan.natural(self.tiles, tile).coalesced(alignment, run_bits);
        let view = self.view(builder, tile, &layout)?;
        let access = self.access(builder, window, &shape, &layout, alignment)?;
        // In a loop a write may meet itself, from other threads, unless tiles lie on a grid.
        let is_at = |origin, axis: usize| self.tiles.trailing_zeros(origin) >= shape.0[axis].into();
        let is_on_grid =
            shape.rank() == 1 || window.bounds.is_some() && is_at(window.row, 0) && is_at(window.column, 1);
        let is_ordered = self.tiles.is_shared(window.tensor) || self.loops > 0 && !is_on_grid;
        if is_ordered {
            self.team.barrier(builder);
        }
        self.lead(builder, |builder| {
            self.team.once(builder, &layout, |builder| self.write_parts(builder, &access, &view));
        });
        if is_ordered {
            self.team.barrier(builder);
        }
        Ok(())
    }

    fn write_parts(&self, builder: &mut Builder, access: &Access, view: &View) {
        self.repeat_parts(builder, access, |builder, part| {
            let (index, is_inside) = self.locate(builder, access, part);
            let lanes = view.vector_at(builder, access.vector_bits, part);
            let (value, aligned) = (pack(builder, &lanes, access.element), access.vector_bits > 0);
            builder.when(is_inside, |builder| {
                builder.effect(GpuOp::Store { base: access.elements, index, value, aligned })
            });
        });
    }

    fn repeat_parts(&self, builder: &mut Builder, access: &Access, fill: impl FnOnce(&mut Builder, Value)) {
        let bits = access.vectors.slot_bits();
        count(builder, "part", 0..1 << bits, self.team.unrolls_over(bits + access.vector_bits), fill);
    }

    fn tensor(&self, builder: &Builder, window: Window) -> Outcome<Tensor<'a>> {
        self.tiles.tensors.get(builder.function, window.tensor).ok_or_else(|| error(builder, "this is not a tensor"))
    }

    /// The bits of the widest vector that is aligned, and lies wholly inside the tensor or wholly outside.
    fn alignment(&self, tensor: &Tensor, window: Window) -> u8 {
        let zeros = |value| self.tiles.trailing_zeros(value);
        let edge =
            window.bounds.map_or(tensor.known_length().map_or(0, u64::trailing_zeros), |[_, columns]| zeros(columns));
        let widest = if tensor.is_aligned() && self.team.thread_bits > 0 { vector_bits(tensor.element) } else { 0 };
        edge.min(zeros(window.stride)).min(zeros(window.column)).min(widest.into()) as u8
    }

    /// The low slots of `layout` must be in order.
    pub(super) fn access(
        &self,
        builder: &mut Builder,
        window: Window,
        shape: &Shape,
        layout: &Layout,
        alignment: u8,
    ) -> Outcome<Access> {
        let tensor = self.tensor(builder, window)?;
        let column_gaps = self.tiles.gaps(window.column, shape.column_bits());
        let row_gaps = self.tiles.gaps(window.row, shape.bits() - shape.column_bits());
        let vector_bits =
            layout.vector_bits().min(column_gaps.map_or(shape.column_bits(), |gaps| gaps.0)).min(alignment);
        let vectors = layout.vectors(vector_bits);
        let [rows, columns] =
            [shape.column_bits()..shape.bits(), 0..shape.column_bits()].map(|field| vectors.coordinate(field));
        let offsets = [(&rows, row_gaps), (&columns, column_gaps)].map(|(axis, gaps)| {
            axis.renamed(|bit| Some(bit + gaps.filter(|&(piece, _)| bit >= piece).map_or(0, |(_, gap)| gap)))
        });
        Ok(Access {
            window,
            elements: tensor.elements(builder),
            element: tensor.element,
            length: tensor.length(builder),
            index: if tensor.known_length().is_some_and(|length| length <= i32::MAX as u64) {
                Scalar::Int
            } else {
                Scalar::Long
            },
            vector_bits,
            offsets,
            rows,
            columns,
            vectors,
        })
    }

    /// The index of a vector in the tensor's array, and whether it exists.
    fn locate(&self, builder: &mut Builder, access: &Access, part: Value) -> (Value, Value) {
        let Window { row, column, stride, bounds, .. } = access.window;
        let [row, column] = [(row, &access.offsets[0]), (column, &access.offsets[1])].map(|(origin, layout)| {
            let offset = self.team.place(builder, layout, part);
            add_int(builder, origin, offset)
        });
        let start = builder.binary(BinaryOp::Mul, row, stride);
        let index = builder.binary(BinaryOp::Add, start, column);
        let exists = match bounds {
            Some([rows, columns]) => {
                let (has_row, has_column) = (is_below(builder, row, rows), is_below(builder, column, columns));
                builder.binary(BinaryOp::And, has_row, has_column)
            }
            None => is_below(builder, index, access.length),
        };
        (builder.convert(index, access.index), exists)
    }
}

impl Access {
    /// The same, `distance` rows or columns further on.
    pub(super) fn moved(&self, builder: &mut Builder, axis: usize, distance: Value) -> Self {
        let mut moved = self.clone();
        let origin = if axis == 0 { &mut moved.window.row } else { &mut moved.window.column };
        *origin = add_int(builder, *origin, distance);
        moved
    }
}

fn run_bits(shape: &Shape, tensor: &Tensor, bytes: u32) -> u8 {
    shape.column_bits().min((bytes / tensor.element.size()).ilog2() as u8)
}

fn add_int(builder: &mut Builder, long: Value, int: Value) -> Value {
    let widened = builder.convert(int, Scalar::Long);
    builder.binary(BinaryOp::Add, long, widened)
}

/// `0 <= value && value < limit`.
fn is_below(builder: &mut Builder, value: Value, limit: Value) -> Value {
    let (low, high) = (builder.compare_to(CompareOp::Ge, value, 0), builder.compare(CompareOp::Lt, value, limit));
    builder.binary(BinaryOp::And, low, high)
}
