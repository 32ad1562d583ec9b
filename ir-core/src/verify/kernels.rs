//! A kernel's parameters, and the launch that it is specialised for.

use super::{Checked, each, require, stages};
use crate::diagnostic::Diagnostic;
use crate::ir::{AddedParam, Argument, Body, Geometry, Kernel, LaunchFacts, Module, Pointee, Scalar, Space, Type};
use alloc::vec::Vec;

pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    if !stages::is_device(module) {
        return Ok(());
    }
    let mut is_kernel = module.functions.side(false);
    each("kernel", module.kernels.values(), |_, entry| {
        require(!core::mem::replace(&mut is_kernel[entry.function], true), "two kernels share a function")?;
        kernel(module, entry)
    })
}

fn kernel(module: &Module, kernel: &Kernel) -> Checked {
    let function = &module.functions[kernel.function];
    require(function.result == Type::Void && function.body != Body::None, "a kernel has a body, and no result")?;
    let types = function.params.iter().map(|&param| function.type_of(param)).collect::<Vec<_>>();
    let count = types.len().checked_sub(kernel.added.len()).ok_or("an added parameter is missing")?;
    let (arguments, added) = types.split_at(count);
    let is_argument = |ty: &Type| match ty {
        Type::Scalar { scalar } => !matches!(scalar, Scalar::F16 | Scalar::BF16),
        _ => matches!(ty, Type::Ptr { space: Space::Global, pointee: Pointee::Struct { .. } }),
    };
    require(arguments.iter().all(is_argument), "a kernel takes primitives and buffers")?;
    for (param, &ty) in kernel.added.iter().zip(added) {
        let fits = match param {
            AddedParam::GlobalSize { .. } => ty == Type::INT,
            AddedParam::TensorMap { .. } => matches!(ty, Type::Ptr { space: Space::Global, .. }),
        };
        require(fits, "an added parameter has the wrong type")?;
    }
    kernel.geometry.iter().try_for_each(geometry)?;
    kernel.facts.iter().try_for_each(|known| facts(module, known, arguments))
}

fn geometry(geometry: &Geometry) -> Checked {
    require(!geometry.group.contains(&0), "a group is empty")?;
    require(
        geometry.items.iter().chain(&geometry.group).all(|&size| i32::try_from(size).is_ok()),
        "an id would not fit an `int`",
    )
}

fn facts(module: &Module, facts: &LaunchFacts, types: &[Type]) -> Checked {
    facts.geometry.iter().try_for_each(geometry)?;
    let device = &facts.device;
    let limits = [&[device.compute_units, device.max_group_size][..], &device.max_group, &device.max_groups].concat();
    require(!limits.contains(&0), "the device can run nothing")?;
    require(facts.arguments.len() == types.len(), "the facts do not list each argument")?;
    let fits = |(position, (argument, &ty)): (usize, (&Argument, &Type))| match (argument, ty) {
        (Argument::Unknown, _) | (Argument::Null, Type::Ptr { .. }) => true,
        (Argument::Scalar { value }, _) => ty == value.ty().into(),
        (Argument::Buffer { sizes, same_as }, Type::Ptr { pointee: Pointee::Struct { layout }, .. }) => {
            let count = module.layouts[layout].size_members().count();
            let is_earlier_buffer =
                |same: u32| matches!(facts.arguments[..position].get(same as usize), Some(Argument::Buffer { .. }));
            sizes.as_ref().is_none_or(|sizes| sizes.len() == count) && same_as.is_none_or(is_earlier_buffer)
        }
        _ => false,
    };
    require(facts.arguments.iter().zip(types).enumerate().all(fits), "a fact does not suit its argument")
}
