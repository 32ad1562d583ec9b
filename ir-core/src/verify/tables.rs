//! The ids and types in a module's tables, and in the signatures of its functions.

use super::{Checked, each, require, stages};
use crate::diagnostic::Diagnostic;
use crate::ir::{Builtin, Class, Function, Id, Item, Module, Pointee, Scalar, Space, Table, Type};
use alloc::vec::Vec;

pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    each("tuple", module.tuples.values(), |_, tuple| {
        require(!tuple.elements.is_empty(), "a tuple has elements")?;
        tuple.elements.iter().try_for_each(|&element| {
            require(!matches!(element, Type::Tuple { .. }), "tuples do not nest")?;
            value_type(module, element)
        })
    })?;
    each("class", module.classes.values(), |_, entry| class(module, entry))?;
    let supertypes = |class: &Class| class.superclass.iter().chain(&class.interfaces).map(|id| id.index()).collect();
    let order = dependency_order(module.classes.values().map(supertypes).collect());
    each("class", order.placed, |_, placed| require(placed, "a class cannot be its own supertype"))?;
    each("global", module.globals.values(), |_, global| {
        exists(&module.classes, global.class)?;
        value_type(module, global.ty)
    })?;
    each("selector", module.selectors.values(), |_, selector| {
        require(matches!(selector.params.first(), Some(Type::Object { .. })), "the first parameter is the receiver")?;
        selector.params.iter().try_for_each(|&param| value_type(module, param))?;
        result_type(module, selector.result)
    })?;
    each("hook", &module.hooks, |_, hook| exists(&module.functions, hook.function))?;
    each("call", module.calls.values(), |index, call| {
        require(call.at.call.is_none_or(|outer| outer.index() < index), "a call's location names only earlier calls")
    })?;
    each("kernel", module.kernels.values(), |_, kernel| exists(&module.functions, kernel.function))
}

pub(super) fn exists<K: Id, V>(table: &Table<K, V>, id: K) -> Checked {
    require(table.get(id).is_some(), "an id names nothing")
}

fn class(module: &Module, class: &Class) -> Checked {
    require(!stages::is_device(module), "device code has no classes")?;
    class.superclass.iter().chain(&class.interfaces).try_for_each(|&id| exists(&module.classes, id))?;
    class.fields.iter().map(|field| field.ty).chain(class.element).try_for_each(|ty| value_type(module, ty))?;
    class.methods.iter().try_for_each(|method| exists(&module.selectors, method.selector))?;
    let functions = class.methods.iter().map(|method| method.function);
    functions.chain(class.initializer).try_for_each(|id| exists(&module.functions, id))?;
    class.layout.into_iter().try_for_each(|id| exists(&module.layouts, id))?;
    match class.device_type {
        Some(Type::Object { .. } | Type::Ptr { .. } | Type::Tuple { .. }) => {
            Err("a class's device type is a plain value")
        }
        ty => ty.map_or(Ok(()), |ty| well_formed(module, ty)),
    }
}

fn well_formed(module: &Module, ty: Type) -> Checked {
    match ty {
        Type::Object { class } => exists(&module.classes, class),
        Type::Vector { element, lanes } => {
            require(element != Scalar::Bool && matches!(lanes, 2 | 4 | 8 | 16), "a vector has 2, 4, 8 or 16 numbers")
        }
        Type::Ptr { pointee: Pointee::Struct { layout }, .. } => exists(&module.layouts, layout),
        Type::Tuple { tuple } => exists(&module.tuples, tuple),
        _ => Ok(()),
    }
}

fn result_type(module: &Module, ty: Type) -> Checked {
    well_formed(module, ty)?;
    require(stages::allows_type(module, ty), "a type does not belong in this stage")
}

pub(super) fn value_type(module: &Module, ty: Type) -> Checked {
    require(ty != Type::Void, "a value cannot be `void`")?;
    result_type(module, ty)
}

/// The slots of values and variables are checked where they are defined, since a pass may leave unused ones.
pub(super) fn signature(module: &Module, function: &Function) -> Checked {
    result_type(module, function.result)?;
    for &param in &function.params {
        exists(&function.values, param)?;
        value_type(module, function.type_of(param))?;
    }
    let count = function.params.len();
    require(function.read_only.iter().all(|&position| (position as usize) < count), "`read_only` names no parameter")?;
    let Some(builtin) = &function.builtin else { return Ok(()) };
    require(!stages::is_device(module), "device code has no builtins")?;
    let counts = match builtin {
        Builtin::Op { op } => {
            let mut is_closed = stages::allows_builtin(op);
            op.for_each_item(|item| is_closed &= matches!(item, Item::Value(value) if value.index() < count));
            return require(is_closed, "a builtin's op computes from the method's parameters alone");
        }
        Builtin::Create { space, layout } => {
            exists(&module.layouts, *layout)?;
            return require(*space != Space::Global, "only local and private memory can be created");
        }
        Builtin::View { .. } | Builtin::AtomicIncrement { .. } | Builtin::Text => 1..=1,
        Builtin::Get { .. } => 1..=2,
        Builtin::Set { .. } | Builtin::Printf => 2..=3,
        Builtin::LoadVector { .. } | Builtin::SetBits | Builtin::SetLane { .. } | Builtin::Concat => 2..=2,
        Builtin::StoreVector { .. } => 3..=3,
        Builtin::Print { .. } => 0..=2,
    };
    require(counts.contains(&count), "the number of parameters does not suit the builtin")
}

pub(super) struct Order {
    /// Each node after those that it needs.
    pub sorted: Vec<usize>,
    /// A node that is in a cycle, or needs one that is, has no place.
    pub placed: Vec<bool>,
}

/// Sorts a graph without recursion. `needs` lists each node's dependencies.
pub(super) fn dependency_order(needs: Vec<Vec<usize>>) -> Order {
    let mut dependents = alloc::vec![Vec::new(); needs.len()];
    needs.iter().enumerate().for_each(|(node, needed)| needed.iter().for_each(|&other| dependents[other].push(node)));
    let mut waiting = needs.iter().map(Vec::len).collect::<Vec<_>>();
    let mut sorted = (0..needs.len()).filter(|&node| waiting[node] == 0).collect::<Vec<_>>();
    let mut next = 0;
    while let Some(&node) = sorted.get(next) {
        for &dependent in &dependents[node] {
            waiting[dependent] -= 1;
            sorted.extend((waiting[dependent] == 0).then_some(dependent));
        }
        next += 1;
    }
    Order { sorted, placed: waiting.into_iter().map(|count| count == 0).collect() }
}
