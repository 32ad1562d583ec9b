//! What is known when a kernel is dispatched.

use super::{Const, KernelKind};
use alloc::vec::Vec;

/// `WRS()`, on every device.
pub const WARP_SIZE: u32 = 32;

record! {
    /// A range as the program wrote it. Axes past the rank have size 1.
    #[derive(Copy, Eq, Hash)]
    NdRange {
        rank: u8,
        global: [u32; 3],
        /// 0 where the program left the group size unset.
        local: [u32; 3],
        tile: [u32; 3],
        warp: [bool; 3],
    }
}

record! {
    /// The work-items that run, and their groups. The last group along an axis may be partial.
    #[derive(Copy, Eq, Hash)]
    Geometry { items: [u32; 3], group: [u32; 3] }
}

record! {
    /// What a kernel may be specialised on. Buffers are allocated with their layout's aligning lead.
    #[derive(Eq, Hash)]
    LaunchFacts {
        /// The launch as the kernel sees it. Without it, the code serves any range.
        geometry: Option<Geometry>,
        /// One for each of the kernel's arguments.
        arguments: Vec<Argument>,
        device: DeviceLimits,
    }
}

variants! {
    #[derive(Eq, Hash)]
    Argument {
        /// A scalar that stays a parameter.
        Unknown "unknown",
        Scalar "scalar" { value: Const },
        Buffer "buffer" {
            /// The layout's size members, unless the code is to serve any size.
            "sizes" sizes: Option<Vec<u64>>,
            /// The first argument that is this same buffer, if it is an earlier one.
            "same_as" same_as: Option<u32>,
        },
        Null "null",
    }
}

record! {
    /// What the optimiser needs to know of a device.
    #[derive(Copy, Eq, Hash)]
    DeviceLimits {
        /// Whether threads run in warps that coalesce their accesses. A CPU gains nothing from the mapping passes.
        is_gpu: bool,
        /// NVIDIA's compute capability times ten, such as 90, when the code is CUDA.
        cuda_arch: Option<u32>,
        /// Whether `gpu.shuffle` is available, over warps of [`WARP_SIZE`].
        has_shuffles: bool,
        compute_units: u32,
        max_group_size: u32,
        max_group: [u32; 3],
        max_groups: [u32; 3],
        /// Bytes of local memory that a group may declare.
        local_memory: u32,
        /// Whether `float` quotients and roots must go through `double` to be rounded correctly.
        #[serde(default, skip_serializing_if = "core::ops::Not::not")]
        divides_in_double: bool,
    }
}

impl NdRange {
    /// A plain range with one entry of `global` for each axis. `local` may be shorter, or empty.
    pub fn new(global: &[u32], local: &[u32]) -> Self {
        let padded = |sizes: &[u32], rest| core::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(rest));
        let rank = global.len().min(3) as u8;
        Self { rank, global: padded(global, 1), local: padded(local, 0), tile: [1; 3], warp: [false; 3] }
    }

    /// The launch that a kernel sees, by HAT's rule for CUDA.
    pub fn geometry(&self, kind: KernelKind, has_barrier: bool) -> Geometry {
        match kind {
            KernelKind::Items => self.item_geometry(has_barrier),
            KernelKind::Tiles => self.tile_geometry(),
        }
    }

    fn item_geometry(&self, has_barrier: bool) -> Geometry {
        let items: [u32; 3] = core::array::from_fn(|axis| {
            let lanes = if self.warp[axis] { WARP_SIZE } else { 1 };
            self.global[axis].div_ceil(self.tile[axis].max(1)).saturating_mul(lanes)
        });
        let usual = if self.rank == 1 { 256 } else { 16 };
        let group = core::array::from_fn(|axis| match self.local[axis] {
            0 => 1 << items[axis].clamp(1, usual).ilog2(),
            size => size,
        });
        let geometry = Geometry { items, group };
        if has_barrier { geometry.rounded_up() } else { geometry }
    }

    /// One work-item, in a group of its own, for each block.
    fn tile_geometry(&self) -> Geometry {
        let [x, y, z] = core::array::from_fn(|axis| self.global[axis].div_ceil(self.local[axis].max(1)));
        Geometry { items: if self.warp[0] { [x.saturating_mul(y), 1, z] } else { [x, y, z] }, group: [1; 3] }
    }
}

impl Geometry {
    /// Whole groups.
    pub fn of_groups(groups: [u32; 3], group: [u32; 3]) -> Self {
        Self { items: core::array::from_fn(|axis| groups[axis].saturating_mul(group[axis])), group }
    }

    pub fn groups(&self) -> [u32; 3] {
        core::array::from_fn(|axis| self.items[axis].div_ceil(self.group[axis].max(1)))
    }

    pub fn rounded_up(&self) -> Self {
        Self::of_groups(self.groups(), self.group)
    }

    pub fn group_size(&self) -> u64 {
        volume(self.group)
    }

    pub fn item_count(&self) -> u64 {
        volume(self.items)
    }
}

fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().fold(1, |volume, size| volume.saturating_mul(size.into()))
}

impl DeviceLimits {
    /// An H100 under CUDA: the device assumed where launch facts are given and no device is.
    pub const CUDA_GPU: Self = Self {
        is_gpu: true,
        cuda_arch: Some(90),
        has_shuffles: true,
        compute_units: 132,
        max_group_size: 1024,
        max_group: [1024, 1024, 64],
        max_groups: [i32::MAX as u32, 65535, 65535],
        local_memory: 48 * 1024,
        divides_in_double: false,
    };

    /// The same card under OpenCL.
    pub const OPENCL_GPU: Self = Self { cuda_arch: None, has_shuffles: false, ..Self::CUDA_GPU };

    /// Milliner's own `cpu` device.
    pub const CPU: Self = Self {
        is_gpu: false,
        compute_units: 1,
        max_group_size: 4096,
        max_group: [4096; 3],
        max_groups: [i32::MAX as u32; 3],
        local_memory: 16 << 20,
        ..Self::OPENCL_GPU
    };
}
