//! Describes a matrix to Hopper's copy engine.

use super::Memory;
use crate::device::driver::{Result, check_range};
use cudarc::driver::sys::{self, CUtensorMap};
use ir_core::emit::manifest::TensorMapRole;

const HALF_BYTES: u64 = 2;

pub(super) fn encode(memory: &Memory, matrix: &TensorMapRole) -> Result<CUtensorMap> {
    let &TensorMapRole { offset, rows, columns, stride, box_side, .. } = matrix;
    let row_bytes = u64::from(stride) * HALF_BYTES;
    check_range(
        memory.size(),
        offset,
        u64::from(rows.saturating_sub(1)) * row_bytes + u64::from(columns) * HALF_BYTES,
    )?;
    let mut map = CUtensorMap { opaque: [0; 16] };
    // SAFETY: each array has an entry for both axes, but for the strides, which leave out the first.
    unsafe {
        sys::cuTensorMapEncodeTiled(
            &mut map,
            sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            2,
            (memory.address() + offset) as *mut _,
            [columns.into(), rows.into()].as_ptr(),
            [row_bytes].as_ptr(),
            [box_side; 2].as_ptr(),
            [1; 2].as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    }
    .result()?;
    Ok(map)
}
