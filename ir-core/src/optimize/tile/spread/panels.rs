//! Slices of a product's two factors in local memory, where every thread of the team can read them.

use super::team::{Team, pack};
use crate::ir::{BinaryOp, Builder, GpuOp, Scalar, Value};
use crate::optimize::mapping::ids::scale_and_add;
use crate::optimize::tile::layout::VECTOR_BYTES;
use crate::optimize::tile::shape::Shape;

/// An element's place in a factor: its row of the first or its column of the second, and its depth.
pub(super) type Position = [Value; 2];

#[derive(Clone, Copy)]
pub(super) struct Panels {
    /// What tensor cores take the factors as, if they multiply.
    pub input: Option<Scalar>,
    pub depth_bits: u8,
    pub sides: [Panel; 2],
    /// The elements that both take.
    pub size: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Panel {
    start: u32,
    stride: u32,
    /// Whether its rows in memory run across the depth, not along it.
    pub across: bool,
}

impl Panels {
    /// The deepest that fit `room` bytes, or else the shallowest. Tensor cores read rows that run either way, so
    /// theirs run as the factors' do. Plain arithmetic wants them across.
    pub(super) fn fitting(sums: &Shape, input: Option<Scalar>, across: [bool; 2], most_bits: u8, room: u32) -> Self {
        let across = if input.is_some() { across } else { [true; 2] };
        let least = input.map_or(0, instruction_depth_bits);
        let of_depth = |bits| Self::new(sums, input, across, bits);
        let choices = (least..=most_bits).map(of_depth);
        choices.take_while(|panels| panels.bytes() <= room).last().unwrap_or_else(|| of_depth(least))
    }

    fn new(sums: &Shape, input: Option<Scalar>, across: [bool; 2], depth_bits: u8) -> Self {
        let vector = VECTOR_BYTES / input.unwrap_or(Scalar::Float).size();
        let mut size = 0;
        let sides = [0, 1].map(|side| {
            let (outer, depth, across) = (sums.extent(side), 1 << depth_bits, across[side]);
            let (rows, length) = if across { (depth, outer) } else { (outer, depth) };
            // Padding starts each row in other banks. A warp reads eight neighbours from each of four rows of TF32.
            let padding = if across && input.is_some() { 8 } else { vector };
            let panel = Panel { start: size, stride: length.next_multiple_of(vector) + padding, across };
            size += rows * panel.stride;
            panel
        });
        Self { input, depth_bits, sides, size }
    }

    pub(super) fn element(&self) -> Scalar {
        self.input.unwrap_or(Scalar::Float)
    }

    pub(super) fn bytes(&self) -> u32 {
        self.size * self.element().size()
    }

    /// Room for `copies` of the panels, one after another.
    pub(super) fn allocate(&self, builder: &mut Builder, team: &mut Team, copies: u32) -> Value {
        team.scratch(builder, self.element(), copies * self.size)
    }

    /// Stores an aligned run of one factor's elements, which goes `across` the depth or along it.
    pub(super) fn put(
        &self,
        builder: &mut Builder,
        base: Value,
        side: usize,
        at: Position,
        run: &[Value],
        across: bool,
    ) {
        let (panel, element) = (self.sides[side], self.element());
        let (lanes, distance) = match across == panel.across {
            true => (VECTOR_BYTES / element.size(), VECTOR_BYTES / element.size()),
            false => (1, panel.stride),
        };
        let first = panel.index(builder, at);
        for (number, lanes) in (0..).zip(run.chunks(lanes as usize)) {
            let index = builder.binary_by(BinaryOp::Add, first, (number * distance).into());
            let (value, aligned) = (pack(builder, lanes, element), lanes.len() > 1);
            builder.effect(GpuOp::Store { base, index, value, aligned });
        }
    }
}

impl Panel {
    pub(super) fn index(&self, builder: &mut Builder, [outer, depth]: Position) -> Value {
        let (row, column) = if self.across { (depth, outer) } else { (outer, depth) };
        let index = scale_and_add(builder, row, self.stride, column);
        builder.binary_by(BinaryOp::Add, index, self.start.into())
    }
}

/// How deep one `mma.sync` goes.
pub(super) fn instruction_depth_bits(input: Scalar) -> u8 {
    if input == Scalar::F16 { 4 } else { 3 }
}
