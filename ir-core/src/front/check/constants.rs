//! Constant expressions and constant fields.

use alloc::string::ToString;

use super::*;
use crate::front::symbols::{FieldId, Lazy};
use crate::ir::{Const, Scalar, eval};

/// Past this depth, a constant's earlier siblings are evaluated first, so that a long chain needs no deep stack.
const DEEP: u32 = 32;

/// The stack that evaluating one constant takes, in levels of an expression.
const LEVELS_PER_CONSTANT: u32 = 3;

impl Program {
    /// The value of a constant expression that stands in a static member of `class`.
    pub(crate) fn constant_in(&mut self, class: ClassId, expr: &ast::Expr) -> Checked<Constant> {
        // Schemas are full of these, and checking one would read the class `String`.
        if let ast::ExprKind::Literal(ast::Literal::String(text)) = &expr.kind {
            return Ok(Constant::Text(text.clone()));
        }
        let not_constant = || Diagnostic::error(expr.span, "this must be a compile-time constant").into();
        if !may_be_constant(expr) {
            return Err(not_constant());
        }
        let value = Checker::new(self, Scope { is_static: true, ..Scope::of(class) }, Type::Void).value(expr)?;
        value.constant().cloned().ok_or_else(not_constant)
    }

    pub(crate) fn field_constant(&mut self, field: FieldId) -> Option<Constant> {
        match &self[field].constant {
            Lazy::Done(constant) => return constant.clone(),
            Lazy::Running => return None,
            Lazy::Pending => {}
        }
        self[field].constant = Lazy::Running;
        let constant = self.evaluate_field(field);
        self[field].constant = Lazy::Done(constant.clone());
        constant
    }

    fn evaluate_field(&mut self, field: FieldId) -> Option<Constant> {
        let variable = self[field].variable().filter(|_| self[field].is_final)?.clone();
        let initializer = variable.initializer.as_ref().filter(|initializer| may_be_constant(initializer))?;
        let (class, ty) = (self[field].class, self.field_type(field));
        if !self.holds_constants(&ty) || self.field_has_builtin(field) {
            return None;
        }
        if self.dependency_depth > DEEP && !core::mem::replace(&mut self[class].constants_swept, true) {
            for &earlier in self.members(class).fields.iter().take_while(|&&earlier| earlier != field) {
                self.field_constant(earlier);
            }
        }
        let scope = Scope::of_field(self, field);
        self.dependency_depth += LEVELS_PER_CONSTANT;
        let value = Checker::new(self, scope, Type::Void).expect(initializer, &ty);
        self.dependency_depth -= LEVELS_PER_CONSTANT;
        let value = value.map_err(|failure| {
            self.diagnostics.extend((failure.kind == FailureKind::Invalid).then_some(*failure.diagnostic));
        });
        value.ok()?.constant().cloned()
    }

    pub(super) fn holds_constants(&self, ty: &Type) -> bool {
        ty.primitive().is_some() || self.is_known(ty, known::STRING)
    }
}

/// Whether an expression has the form of a constant. Checking such a one declares nothing.
fn may_be_constant(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Literal(_) | ast::ExprKind::Name(_) => true,
        ast::ExprKind::Field { target: operand, .. }
        | ast::ExprKind::Unary { operand, .. }
        | ast::ExprKind::Cast { operand, .. } => may_be_constant(operand),
        ast::ExprKind::Binary { first, rest } => {
            may_be_constant(first) && rest.iter().all(|(_, it)| may_be_constant(it))
        }
        ast::ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().all(|part| may_be_constant(part))
        }
        _ => false,
    }
}

/// `None` for a division by zero, which is left to throw at run time.
pub(super) fn fold(operator: Operator, left: Const, right: Const) -> Option<Const> {
    match operator {
        Operator::Binary(op) => {
            Some(Const::from_bits(left.ty(), eval::binary(op, left.ty(), left.bits(), right.bits())?))
        }
        Operator::Compare(op) => Some(eval::compare(op, left.ty(), left.bits(), right.bits()).into()),
    }
}

/// A constant as concatenation shows it. Floats are left to the library, which alone knows how Java prints them.
pub(super) fn text_of(constant: &Constant) -> Option<Rc<[u16]>> {
    let text = match constant {
        Constant::Text(text) => return Some(text.clone()),
        Constant::Scalar(value) if value.ty() == Scalar::Char => return Some(Rc::new([value.bits() as u16])),
        Constant::Scalar(value) if value.ty() == Scalar::Bool => (value.bits() != 0).to_string(),
        Constant::Scalar(value) => value.as_integer()?.to_string(),
    };
    Some(text.encode_utf16().collect())
}
