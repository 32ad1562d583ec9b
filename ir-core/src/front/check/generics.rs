//! What generic types forbid beyond their erasures.
//!
//! Inference leaves a wildcard or `Object` where it gives up, so only types that the source spells out are held to most of it.

use core::mem::discriminant;

use super::calls::{Argument, Callee, Invocation};
use super::*;
use crate::front::types::Variance;

impl Checker<'_> {
    /// Refuses a `List<String>` for a `List<Integer>`, and a `String` for a `T`.
    pub(super) fn check_type_arguments(&mut self, value: &Expr, target: &Type) -> Checked<()> {
        let conflicts = match *target {
            Type::Variable(variable) if self.program[variable].is_declared() => {
                let is_sure = matches!(value.kind, ExprKind::Constant(_))
                    || self.is_new_object(value)
                    || self.has_written_type(value);
                is_sure && !self.may_be_variable(&value.ty, target)
            }
            Type::Class(class, Some(ref wanted)) => {
                self.program.arguments_conflict(&value.ty, target)
                    || self.has_written_type(value)
                        && self.program.as_super(&value.ty, class).is_some_and(|seen| {
                            seen.arguments()
                                .iter()
                                .zip(wanted.iter())
                                .any(|(given, wanted)| self.excludes(wanted, given))
                        })
            }
            _ => false,
        };
        if conflicts { Err(self.mismatch(value, target)) } else { Ok(()) }
    }

    fn is_new_object(&self, value: &Expr) -> bool {
        matches!(&value.kind, ExprKind::New(new) if new.constructor.is_some())
    }

    fn may_be_variable(&mut self, ty: &Type, variable: &Type) -> bool {
        match *ty {
            Type::Variable(own) => {
                ty == variable || self.program.bounds(own).iter().any(|bound| self.may_be_variable(bound, variable))
            }
            _ => matches!(ty, Type::Unknown(_)),
        }
    }

    /// Whether the type argument `wanted` surely does not contain `given`.
    fn excludes(&mut self, wanted: &Type, given: &Type) -> bool {
        let is_exact = |ty: &Type| match *ty {
            Type::Variable(variable) => self.program[variable].is_declared(),
            _ => matches!(ty, Type::Class(..) | Type::Array(_)),
        };
        match (wanted, given) {
            (Type::Wildcard(Variance::Super, bound), Type::Class(..)) if bound.class().is_some() => {
                !self.program.is_subtype(bound, given) && self.program.doubt(bound, given).is_none()
            }
            _ => is_exact(wanted) && is_exact(given) && discriminant(wanted) != discriminant(given),
        }
    }

    /// Refuses `list.add(x)` on a `List<? extends T>`, whose elements may be of any subtype.
    pub(super) fn check_arguments_to_wildcards(&mut self, invocation: &Invocation, call: &ast::Call) -> Checked<()> {
        let Callee::Method { receiver: Some(receiver), .. } = &invocation.callee else { return Ok(()) };
        for (position, (argument, written)) in invocation.arguments.iter().zip(&call.arguments).enumerate() {
            if let Argument::Typed(value) = argument
                && self.is_unwritable(receiver, invocation.choice.parameter(position), written)
                && let Ok(overloads) = self.member_candidates(&receiver.ty, &call.name)
                && overloads.into_iter().filter(|&it| self.program.takes(it, call.arguments.len())).count() == 1
            {
                return Err(self.unwritable(receiver, value.span));
            }
        }
        Ok(())
    }

    /// Likewise `box.item = x`.
    pub(super) fn check_store_to_wildcard(&mut self, variable: &variables::Variable, value: &ast::Expr) -> Checked<()> {
        match &variable.place {
            Place::Field(Some(object), _) if self.is_unwritable(object, &variable.ty, value) => {
                Err(self.unwritable(object, value.span))
            }
            _ => Ok(()),
        }
    }

    /// Refuses `object instanceof List<String>`.
    pub(super) fn check_testable(&mut self, value: &Expr, ty: &Type, span: Span) -> Checked<()> {
        let Type::Class(from, None) = value.ty else { return Ok(()) };
        let is_erased = match *ty {
            Type::Class(class, _) => {
                let mut own = ty.arguments().iter().take(self.program[class].own_type_parameters());
                own.any(|argument| !matches!(argument, Type::Any | Type::Wildcard(..)))
                    && !self.program.is_subclass(from, class)
            }
            _ => matches!(ty, Type::Variable(_)),
        };
        if is_erased
            && self.has_written_type(value)
            && self.program[from].type_parameters.is_empty()
            && self.program.unknown_ancestor(&value.ty).is_none()
        {
            let error = Diagnostic::error(span, format!("`{}` cannot be tested at run time", self.show(ty)));
            return Err(error.with_help("type arguments are erased: test for a class, with `?` for each").into());
        }
        Ok(())
    }

    fn is_unwritable(&mut self, object: &Expr, member: &Type, value: &ast::Expr) -> bool {
        use ast::ExprKind::{Call, Conditional, Literal, Switch};
        // `null` fits any type, and a generic call can return whatever is wanted.
        matches!(member, Type::Any | Type::Wildcard(Variance::Extends, _))
            && !matches!(value.kind, Literal(ast::Literal::Null) | Call(_) | Conditional { .. } | Switch(_))
            && self.has_written_type(object)
    }

    fn unwritable(&self, object: &Expr, span: Span) -> Failure {
        let message = format!("only `null` can be put into a `{}`", self.show(&object.ty));
        Diagnostic::error(span, message).with_note("the wildcard stands for one type, which is not known here").into()
    }

    fn has_written_type(&mut self, value: &Expr) -> bool {
        match value.kind {
            _ if self.program.is_bundled(self.scope.class) => false,
            ExprKind::Read(Place::Local(local)) => self.program[local].has_written_type,
            ExprKind::Read(Place::Field(_, field)) => self.program.field_type(field) == value.ty,
            _ => false,
        }
    }
}
