//! `tile`: operations on whole tiles and on a warp's matrices, and the tensor-core instructions that they become.

use crate::ir::Value;
use alloc::vec::Vec;

variants! {
    /// A tile holds floats. Its shape is not in its type: the optimiser infers it once the launch is known. Where an
    /// op takes `axes`, an `int` stands for a list of one. A `tensor` points to a buffer with one bound array.
    ///
    /// No pass before their lowering may move, merge or drop these ops, or the variables that hold tiles.
    TileOp {
        /// An `int` for each axis: a shape, a position, or an order of axes.
        Axes "axes" { values: Vec<Value> },
        /// How many tiles of `shape` cover `tensor` along `axis`.
        Count "count" { tensor: Value, "," axis: Value, "," shape: Value },
        /// `index` counts in tiles. Elements outside the tensor are zero.
        Load "load" { tensor: Value, "," index: Value, "," shape: Value },
        /// Elements outside the tensor are dropped.
        Store "store" { tensor: Value, "," index: Value, "=" tile: Value },

        Full "full" { shape: Value, "," value: Value },
        /// `start + i * step`, computed in `int`.
        Range "range" { length: Value, "," start: Value, "," step: Value },
        /// Element by element. Either side may be a `float`, and extents of 1 broadcast.
        Combine "combine" { op: TileArithmetic, lhs: Value, "," rhs: Value },
        /// The axis stays, with extent 1.
        Reduce "reduce" { op: TileArithmetic, tile: Value, "," axis: Value },
        /// The result's axis `k` is the axis `order[k]` of `tile`.
        Permute "permute" { tile: Value, "," order: Value },
        Reshape "reshape" { tile: Value, "," shape: Value },
        /// `a * b + sums`, as matrices.
        Mma "mma" { a: Value, "," b: Value, "," sums: Value },

        /// A warp's matrix of zeros. `shape` is the product's (M, N, K), and the fragment's place in `mma` picks two.
        Fragment "fragment" { shape: Value, "," column_major: Value },
        /// Without a `shape` and a layout, it takes those of the variable that it is written to.
        LoadFragment "load_fragment" {
            tensor: Value,
            "," row: Value,
            "," column: Value,
            "," stride: Value,
            "," shape: Option<Value>,
            "," column_major: Option<Value>,
        },
        StoreFragment "store_fragment" {
            tensor: Value,
            "," row: Value,
            "," column: Value,
            "," stride: Value,
            "," column_major: Value,
            "=" tile: Value,
        },
        /// Changes a fragment in place, to another or to a `float`.
        Assign "assign" { target: Value, "=" value: Value },

        /// What the loads and stores of both APIs become, early in the lowering.
        Read "read" { window: Window },
        Write "write" { window: Window, "=" tile: Value },

        /// One instruction of an NVIDIA GPU. These alone outlive the lowering.
        Cuda "cuda" { op: CudaOp },
    }
}

keywords! {
    TileArithmetic {
        Add "add",
        Sub "sub",
        Mul "mul",
        Div "div",
        /// The quotient, rounded up to a whole number.
        CeilDiv "ceil_div",
        Min "min",
        Max "max",
    }
}

record! {
    /// Where a tile lies in a buffer: its element (r, c) is at `(row + r) * stride + column + c`. All are `long`s.
    #[derive(Copy)]
    Window {
        tensor: Value,
        row: Value,
        column: Value,
        stride: Value,
        /// The rows and columns that exist. Without them, whatever falls in the buffer's array exists.
        bounds: Option<[Value; 2]>,
    }
}

variants! {
    /// An address in local memory is an `int`. A *gate* is the address of an `mbarrier`. `sums` points to private
    /// floats, which an instruction updates from index `at` on.
    CudaOp {
        /// The address of a pointer to local memory.
        Address "address" { pointer: Value },
        /// `ldmatrix`: a vector of two F16 values from each of two or four 8 by 8 matrices in local memory.
        LoadMatrices "load_matrices" { base: Value, "," index: Value, transposed: bool },
        /// `mma.sync` on 16 by 8 sums. `a` and `b` are vectors of F16, or of floats to be rounded to TF32.
        WarpMma "warp_mma" { sums: Value, "," at: Value, "," a: Value, "," b: Value },
        /// `wgmma` on 64 by `columns` sums, 16 deep. `a` and `b` are descriptors of F16 matrices in local memory,
        /// whose rows run along the depth unless they are `across` it.
        GroupMma "group_mma" { sums: Value, at: u32, columns: u32, "," a: Value, a_across: bool, "," b: Value, b_across: bool },
        /// Comes before a batch of `GroupMma`s.
        GroupFence "group_fence",
        /// Ends the batch.
        GroupCommit "group_commit",
        /// Waits until at most `pending` batches run.
        GroupWait "group_wait" { pending: u32 },
        /// Keeps the C compiler from moving uses of `count` sums across this point.
        Pin "pin" { sums: Value, "," count: u32 },
        /// A gate whose phase ends after `arrivals` arrivals.
        GateInit "gate_init" { gate: Value, "," arrivals: u32 },
        GateArrive "gate_arrive" { gate: Value },
        /// Arrives, and holds the phase open until `bytes` have been copied.
        GateExpect "gate_expect" { gate: Value, "," bytes: u32 },
        /// Waits for the end of the phase of this parity.
        GateWait "gate_wait" { gate: Value, "," parity: Value },
        /// Starts to copy one box of a tensor map, a kernel parameter, and counts its bytes at `gate`.
        CopyBox "copy_box" { to: Value, "=" map: Value, "," row: Value, "," column: Value, "," gate: Value },
        WarpBarrier "warp_barrier",
        /// A barrier for the first `threads` threads of the group.
        PartBarrier "part_barrier" { threads: u32 },
        /// Has the compiler use so few registers that `groups` groups fit a multiprocessor.
        Residents "residents" { groups: u32 },
        /// Gives each thread of this warpgroup `count` registers.
        Registers "registers" { count: u32, more: bool },
    }
}

record! {
    /// A row-major F16 matrix in a buffer, as Hopper's copy engine sees it. It is read in square boxes, which are
    /// swizzled over 128 bytes and hold zeros past the matrix's edges.
    #[derive(Copy, Eq)]
    TensorMap {
        /// The kernel's parameter that points to the buffer.
        argument: u32,
        /// Bytes from that pointer to the first element.
        offset: u64,
        rows: u32,
        columns: u32,
        /// Elements from one row to the next.
        stride: u32,
    }
}

impl TensorMap {
    /// The rows and the columns of a box.
    pub const BOX: u32 = 64;
    /// The most rows or columns, which leaves room in an `int` for positions outside them.
    pub const MAX_EXTENT: u32 = 1 << 29;
}

impl TileOp {
    /// The buffer whose elements the op reads.
    pub fn reads(&self) -> Option<Value> {
        match self {
            Self::Load { tensor, .. } | Self::LoadFragment { tensor, .. } => Some(*tensor),
            Self::Read { window } => Some(window.tensor),
            _ => None,
        }
    }

    /// The buffer whose elements the op writes.
    pub fn writes(&self) -> Option<Value> {
        match self {
            Self::Store { tensor, .. } | Self::StoreFragment { tensor, .. } => Some(*tensor),
            Self::Write { window, .. } => Some(window.tensor),
            _ => None,
        }
    }
}
