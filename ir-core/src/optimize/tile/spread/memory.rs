//! Reads and writes of tensors: in vectors where they are aligned, and never past an edge.

use super::Spread;
use super::team::{Registers, View, store_as};
use crate::ir::{BinaryOp, Builder, CompareOp, Const, CoreOp, GpuOp, Scalar, Type, Value, Window};
use crate::optimize::tile::layout::Layout;
use crate::optimize::tile::rewrite::{Outcome, error};
use crate::optimize::tile::shape::Shape;
use alloc::vec::Vec;

/// A window, as one thread goes through its part of it.
struct Access {
    window: Window,
    elements: Value,
    element: Scalar,
    /// The array's length, which is the only bound of a window that has no others.
    length: Value,
    vector_bits: u8,
    /// Where each vector starts, by the vector's number.
    rows: Layout,
    columns: Layout,
}

impl Spread<'_> {
    pub(super) fn read(
        &mut self,
        builder: &mut Builder,
        tile: Value,
        window: Window,
        wanted: &Layout,
    ) -> Outcome<Registers> {
        let shape = self.tiles.shapes.get(tile);
        let layout = self.coalescing(wanted, &shape);
        let access = self.access(builder, window, &shape, &layout)?;
        let loaded = self.allocate(builder, tile, layout);
        self.team.repeat(builder, "part", access.rows.slot_bits(), |builder, part| {
            let (index, is_inside) = self.locate(builder, &access, part);
            let lanes = 1 << access.vector_bits;
            let ty = if lanes > 1 { Type::Vector { element: access.element, lanes } } else { access.element.into() };
            let then = builder.yielding(|builder| {
                builder.value(GpuOp::Load { base: access.elements, index, aligned: lanes > 1 }, ty)
            });
            let otherwise = builder.yielding(|builder| {
                let zero = builder.constant(Const::zero(access.element));
                pack(builder, alloc::vec![zero; lanes.into()], access.element)
            });
            let vector = builder.value(CoreOp::If { test: is_inside, then, otherwise }, ty);
            for lane in 0..lanes {
                let value =
                    if lanes > 1 { builder.value(GpuOp::Lane { vector, lane }, access.element) } else { vector };
                let first = builder.binary_by(BinaryOp::Mul, part, lanes.into());
                let slot = builder.binary_by(BinaryOp::Add, first, lane.into());
                store_as(builder, loaded.array, slot, value);
            }
        });
        Ok(if loaded.layout.threads == wanted.threads {
            loaded
        } else {
            self.team.exchange(builder, &loaded, wanted.clone())
        })
    }

    pub(super) fn write(&mut self, builder: &mut Builder, window: Window, tile: Value) -> Outcome {
        let shape = self.tiles.shapes.get(tile);
        let layout = self.coalescing(&self.plan.natural(self.tiles, tile), &shape);
        let view = self.view(builder, tile, &layout)?;
        let access = self.access(builder, window, &shape, &layout)?;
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
        self.team.repeat(builder, "part", access.rows.slot_bits(), |builder, part| {
            let (index, is_inside) = self.locate(builder, access, part);
            let lanes = (0..1 << access.vector_bits).map(|lane| {
                let value = view.lane(access.vector_bits, lane).float_at(builder, part);
                builder.convert(value, access.element)
            });
            let lanes = lanes.collect();
            let (value, aligned) = (pack(builder, lanes, access.element), access.vector_bits > 0);
            builder.when(is_inside, |builder| {
                builder.effect(GpuOp::Store { base: access.elements, index, value, aligned })
            });
        });
    }

    /// `layout` if memory is fast in it, and otherwise one in which it is.
    fn coalescing(&self, layout: &Layout, shape: &Shape) -> Layout {
        if layout.coalesces(shape.column_bits()) {
            layout.sorted()
        } else {
            Layout::blocked(shape.bits(), self.team.thread_bits)
        }
    }

    fn access(&self, builder: &mut Builder, window: Window, shape: &Shape, layout: &Layout) -> Outcome<Access> {
        let tensor = self
            .tiles
            .tensors
            .get(builder.function, window.tensor)
            .ok_or_else(|| error(builder, "this is not a tensor"))?;
        // A vector must be aligned, and lie wholly inside the tensor or wholly outside.
        let zeros = |value| self.tiles.trailing_zeros(value);
        let edge =
            window.bounds.map_or(tensor.known_length().map_or(0, u64::trailing_zeros), |[_, columns]| zeros(columns));
        let alignment = if tensor.is_aligned() && self.team.thread_bits > 0 {
            edge.min(zeros(window.stride)).min(zeros(window.column))
        } else {
            0
        };
        let vector_bits = u32::from(layout.vector_bits().min(shape.column_bits())).min(alignment) as u8;
        let vectors = Layout { slots: layout.slots[vector_bits.into()..].into(), threads: layout.threads.clone() };
        Ok(Access {
            window,
            elements: tensor.elements(builder),
            element: tensor.element,
            length: tensor.length(builder),
            vector_bits,
            rows: vectors.coordinate(shape.column_bits()..shape.bits()),
            columns: vectors.coordinate(0..shape.column_bits()),
        })
    }

    /// The index of a vector in the tensor's array, and whether it exists.
    fn locate(&self, builder: &mut Builder, access: &Access, part: Value) -> (Value, Value) {
        let Window { row, column, stride, bounds, .. } = access.window;
        let [row, column] = [(row, &access.rows), (column, &access.columns)].map(|(origin, layout)| {
            let offset = self.team.place(builder, layout, part);
            let offset = builder.convert(offset, Scalar::Long);
            builder.binary(BinaryOp::Add, origin, offset)
        });
        let start = builder.binary(BinaryOp::Mul, row, stride);
        let index = builder.binary(BinaryOp::Add, start, column);
        let Some([rows, columns]) = bounds else { return (index, is_below(builder, index, access.length)) };
        let (has_row, has_column) = (is_below(builder, row, rows), is_below(builder, column, columns));
        (index, builder.binary(BinaryOp::And, has_row, has_column))
    }
}

/// `0 <= value && value < limit`.
fn is_below(builder: &mut Builder, value: Value, limit: Value) -> Value {
    let (low, high) = (builder.compare_to(CompareOp::Ge, value, 0), builder.compare(CompareOp::Lt, value, limit));
    builder.binary(BinaryOp::And, low, high)
}

fn pack(builder: &mut Builder, lanes: Vec<Value>, element: Scalar) -> Value {
    match lanes[..] {
        [only] => only,
        _ => {
            let ty = Type::Vector { element, lanes: lanes.len() as u8 };
            builder.value(GpuOp::Pack { lanes }, ty)
        }
    }
}
