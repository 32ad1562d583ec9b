//! What the type arguments of a variable forbid: writing through a wildcard, and testing for arguments at run time.
//!
//! Inference leaves a wildcard or `Object` where it gives up, so only types that the source spells out are held to this.

use super::calls::{Argument, Callee, Invocation};
use super::*;
use crate::front::types::Variance;

impl Checker<'_> {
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
        let (Type::Class(from, None), Some(class)) = (&value.ty, ty.class()) else { return Ok(()) };
        let mut own = ty.arguments().iter().take(self.program[class].own_type_parameters());
        if own.any(|argument| !matches!(argument, Type::Any | Type::Wildcard(..)))
            && self.has_written_type(value)
            && self.program[*from].type_parameters.is_empty()
            && !self.program.is_subclass(*from, class)
            && self.program.unknown_ancestor(&value.ty).is_none()
        {
            let error = Diagnostic::error(span, format!("the type arguments of `{}` cannot be tested", self.show(ty)));
            return Err(error.with_help("they are erased at run time: write `?` for each").into());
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
