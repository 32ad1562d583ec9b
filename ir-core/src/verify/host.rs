//! The types of what only host code holds: objects, methods and the `host` dialect.

use super::ops::{Typed, given, yields};
use super::{Context, each, fits, require};
use crate::diagnostic::Diagnostic;
use crate::ir::{ClassId, HostOp, JavaOp, Module, Type, Value};

/// Each class's functions suit the places that hold them.
pub(super) fn check_methods(module: &Module) -> Result<(), Diagnostic> {
    each("class", module.classes.values(), |_, class| {
        let initializer = class.initializer.map(|id| &module.functions[id]);
        let is_procedure =
            initializer.is_none_or(|function| function.params.is_empty() && function.result == Type::Void);
        require(is_procedure, "an initializer takes and returns nothing")?;
        class.methods.iter().try_for_each(|method| {
            let (selector, function) = (&module.selectors[method.selector], &module.functions[method.function]);
            let mut params = function.params.iter().zip(&selector.params);
            let takes = function.params.len() == selector.params.len()
                && params.all(|(&param, &ty)| fits(function.type_of(param), ty));
            require(takes && fits(function.result, selector.result), "a method does not suit its selector")
        })
    })
}

fn is_object(ty: Type) -> bool {
    matches!(ty, Type::Object { .. })
}

fn element_type(context: Context, array: Type) -> Typed {
    let element = if let Type::Object { class } = array { context.module.classes[class].element } else { None };
    element.ok_or("an array is needed")
}

fn field_type(context: Context, object: Value, class: ClassId, field: u32) -> Typed {
    let field = context.module.classes[class].fields.get(field as usize).ok_or("the class has no such field")?;
    given(is_object(context.ty(object)), field.ty)
}

pub(super) fn objects(context: Context, op: &JavaOp, found: Type) -> Typed {
    let module = context.module;
    let object_result = require(is_object(found), "the result is no object").map(|()| found);
    let element = |array, index| context.expect(index, Type::INT).and(element_type(context, context.ty(array)));
    let store = |value, ty: Typed| context.expect(value, ty?).map(|()| Type::Void);
    match *op {
        JavaOp::Invoke { callee, ref args, checks_receiver } => {
            let has_receiver = args.first().is_some_and(|&receiver| is_object(context.ty(receiver)));
            require(has_receiver || !checks_receiver, "there is no receiver to check")?;
            context.call(&module.functions[callee], args)
        }
        JavaOp::InvokeVirtual { selector, ref args } => {
            let selector = &module.selectors[selector];
            context.expect_all(args, selector.params.iter().copied()).map(|()| selector.result)
        }
        JavaOp::String { .. } | JavaOp::ClassLiteral { .. } | JavaOp::New { .. } => object_result,
        JavaOp::Cast { value } => given(is_object(context.ty(value)), object_result?),
        JavaOp::NewArray { length } => {
            context.expect(length, Type::INT).and(element_type(context, found)).map(|_| found)
        }
        JavaOp::ArrayLength { array } => element_type(context, context.ty(array)).map(|_| Type::INT),
        JavaOp::ArrayGet { array, index } => element(array, index),
        JavaOp::ArraySet { array, index, value } => store(value, element(array, index)),
        JavaOp::GetField { object, class, field } => field_type(context, object, class, field),
        JavaOp::SetField { object, class, field, value } => store(value, field_type(context, object, class, field)),
        JavaOp::GetStatic { global } => Ok(module.globals[global].ty),
        JavaOp::SetStatic { global, value } => store(value, Ok(module.globals[global].ty)),
        JavaOp::InstanceOf { value, .. } => given(is_object(context.ty(value)), Type::BOOL),
        JavaOp::Throw { exception } => given(is_object(context.ty(exception)), Type::Void),
        JavaOp::Try { ref body, caught, ref handler } => {
            [body, handler].into_iter().try_for_each(|region| yields(context, region, Type::Void))?;
            given(is_object(context.ty(caught.0)), Type::Void)
        }
        // It stands for an expression of any type.
        JavaOp::Unsupported { .. } => Ok(found),
        _ => Ok(Type::Void),
    }
}

/// Only the bundled library writes these ops, and IR text is never run as a host program.
pub(super) fn host(context: Context, op: &HostOp, found: Type) -> Typed {
    let is_place = |mapped, offset| is_object(context.ty(mapped)) && context.ty(offset) == Type::LONG;
    match *op {
        HostOp::Load { mapped, offset } => given(is_place(mapped, offset) && found.scalar().is_some(), found),
        HostOp::Store { mapped, offset, value } => {
            given(is_place(mapped, offset) && context.ty(value).scalar().is_some(), Type::Void)
        }
        HostOp::Dispatch { .. } => Ok(Type::Void),
        HostOp::Intrinsic { .. } => Ok(found),
    }
}
