//! Conversions: in assignments and calls, in casts, and to text.

use alloc::vec;

use super::*;
use crate::front::types::widens;

impl Checker<'_> {
    /// Checks an expression where a `target` is wanted, and converts it as an assignment does.
    pub(super) fn expect(&mut self, expr: &ast::Expr, target: &Type) -> Checked<Expr> {
        let value = self.value_for(expr, Some(target))?;
        self.assign(value, target)
    }

    pub(super) fn assign(&mut self, value: Expr, target: &Type) -> Checked<Expr> {
        self.check_type_arguments(&value, target)?;
        let value = match self.narrowed_constant(&value, target) {
            Some(narrow) => convert(value, narrow),
            None => value,
        };
        self.coerce(value, target)
    }

    /// The type narrower than `int` that `target` is or boxes, if `value` is a constant that fits it.
    pub(super) fn narrowed_constant(&mut self, value: &Expr, target: &Type) -> Option<Primitive> {
        let constant = value.scalar_constant().filter(|_| value.ty.primitive().is_some_and(is_int_or_less))?;
        let narrow = self.program.unboxed(target).filter(|&to| is_int_or_less(to) && to != Primitive::Int)?;
        (constant.convert(scalar(narrow)).as_integer() == constant.as_integer()).then_some(narrow)
    }

    /// Whether a `from` may be passed for a `to`, with or without boxing.
    pub(super) fn converts(&mut self, from: &Type, to: &Type, boxing: bool) -> bool {
        match (from, to) {
            (Type::Primitive(from), Type::Primitive(to)) => widens(*from, *to),
            (Type::Primitive(_), _) if boxing => {
                let boxed = self.program.boxed(from);
                self.program.is_subtype(&boxed, to)
            }
            (_, Type::Primitive(to)) if boxing => self.program.unboxed(from).is_some_and(|from| widens(from, *to)),
            _ => self.program.is_subtype(from, to),
        }
    }

    /// Widens, boxes or unboxes. A reference keeps its own type.
    pub(super) fn coerce(&mut self, value: Expr, target: &Type) -> Checked<Expr> {
        if value.ty == *target {
            return Ok(value);
        }
        if !self.converts(&value.ty, target, true) {
            return Err(self.mismatch(&value, target));
        }
        match (&value.ty, target) {
            (_, Type::Primitive(to)) => Ok(convert(self.unbox(value)?, *to)),
            (Type::Primitive(_), _) => self.boxed(value),
            (Type::Null, _) => {
                let null = ExprKind::Null.typed(self.program.erasure(target), value.span);
                Ok(if matches!(value.kind, ExprKind::Null) { null } else { null.after(vec![value.statement()]) })
            }
            _ if matches!(&value.kind, ExprKind::Unerase(erased) if self.program.is_subtype(&erased.ty, target)) => {
                Ok(value.still_erased())
            }
            _ => {
                let (from, to) = (self.program.erasure(&value.ty), self.program.erasure(target));
                // Only a type with several bounds erases to less than it is.
                Ok(if self.program.is_subtype(&from, &to) { value } else { value.wrap(ExprKind::Cast, to) })
            }
        }
    }

    pub(super) fn mismatch(&mut self, value: &Expr, target: &Type) -> Failure {
        let doubt = self.program.doubt(&value.ty, target).or(target.unknown().cloned());
        if let Some(name) = doubt {
            return self.unknown(&name, value.span);
        }
        let (found, wanted) = (self.show(&value.ty), self.show(target));
        let error = Diagnostic::error(value.span, format!("expected `{wanted}`, found `{found}`"));
        if value.ty.is_number() && target.is_number() {
            let is_literal = value.constant().is_some() && (found.as_str(), wanted.as_str()) == ("double", "float");
            let help = if is_literal {
                "write the literal with an `f`, as in `1.5f`".into()
            } else {
                format!("add a cast: `({wanted})`")
            };
            return error.with_label(value.span, "this conversion could lose information").with_help(help).into();
        }
        let error = error.with_label(value.span, format!("this has the type `{found}`"));
        error.or_help(self.advice_on_mismatch(&value.ty, target)).into()
    }

    pub(super) fn boxed(&mut self, value: Expr) -> Checked<Expr> {
        if value.ty.is_reference() {
            return Ok(value);
        }
        let (class, span) = (self.program.boxed(&value.ty), value.span);
        self.call_static(&class, "valueOf", vec![value], span)
    }

    /// A box's primitive value. Any other value is left as it is.
    pub(super) fn unbox(&mut self, value: Expr) -> Checked<Expr> {
        self.require_present(&value.ty, value.span)?;
        match self.program.unboxed(&value.ty).filter(|_| value.ty.is_reference()) {
            Some(primitive) => self.call_on(value, &format!("{}Value", known::keyword(primitive)), Vec::new()),
            None => Ok(value),
        }
    }

    pub(super) fn cast(&mut self, value: Expr, target: Type, span: Span) -> Checked<Expr> {
        let value = Expr { span, ..value };
        let is_boolean = |primitive| primitive == Primitive::Boolean;
        match (&value.ty, &target) {
            _ if value.ty == target && value.constant().is_some() => return Ok(value),
            (Type::Primitive(from), Type::Primitive(to)) if is_boolean(*from) == is_boolean(*to) => {
                return Ok(convert(value, *to));
            }
            (Type::Primitive(_), _) if self.converts(&value.ty, &target, true) => {
                return Ok(self.boxed(value)?.wrap(ExprKind::Cast, target));
            }
            (Type::Primitive(_), _) => {}
            (_, Type::Primitive(_)) if self.converts(&value.ty, &target, true) => return self.coerce(value, &target),
            (_, Type::Primitive(_)) => {
                let boxed = self.program.boxed(&target);
                if self.program.is_subtype(&boxed, &value.ty) {
                    return self.unbox(value.wrap(ExprKind::Cast, boxed));
                }
            }
            _ if self.program.is_castable(&value.ty, &target) => {
                if !self.program.is_subtype(&value.ty, &target) {
                    self.require_present(&target, span)?;
                }
                return Ok(value.still_erased().wrap(ExprKind::Cast, target));
            }
            _ => {}
        }
        self.require_present(&value.ty, span)?;
        self.require_present(&target, span)?;
        invalid(span, format!("cannot cast `{}` to `{}`", self.show(&value.ty), self.show(&target)))
    }

    /// Gives the type `ty` to a value whose declaration erases to less.
    pub(super) fn unerase(&mut self, value: Expr, ty: Type) -> Expr {
        if value.ty == ty {
            return value;
        }
        let (declared, wanted) = (self.program.erasure(&value.ty), self.program.erasure(&ty));
        if declared == wanted || wanted.unknown().is_some() {
            Expr { ty, ..value }
        } else {
            Expr { ty: declared, ..value }.wrap(ExprKind::Unerase, ty)
        }
    }

    /// An operand of string concatenation, as a string that is not null.
    pub(super) fn stringify(&mut self, value: Expr) -> Checked<Expr> {
        let (string, span) = (self.program.known(known::STRING), value.span);
        if let Some(text) = value.constant().and_then(constants::text_of) {
            return Ok(ExprKind::Constant(Constant::Text(text)).typed(string, span));
        }
        let value = match (&value.kind, &value.ty) {
            (ExprKind::Concat(_), _) => return Ok(value),
            (_, Type::Primitive(_)) => value,
            // `valueOf(char[])` would give the characters.
            _ => value.still_erased().wrap(ExprKind::Cast, self.program.known(known::OBJECT)),
        };
        self.call_static(&string, "valueOf", vec![value], span)
    }
}

pub(super) fn is_int_or_less(primitive: Primitive) -> bool {
    widens(primitive, Primitive::Int)
}

/// Java's cast between primitive types.
pub(super) fn convert(value: Expr, to: Primitive) -> Expr {
    match value.scalar_constant() {
        _ if value.ty == Type::Primitive(to) => value,
        Some(constant) => Expr::scalar(constant.convert(scalar(to)), to, value.span),
        None => value.wrap(ExprKind::Convert, Type::Primitive(to)),
    }
}
