//! The methods that Java writes for records and enums.

use alloc::vec;

use super::*;
use crate::front::symbols::{FieldId, FieldOrigin};
use crate::syntax::ast::BinaryOp;

impl Checker<'_> {
    pub(super) fn implied_body(&mut self, origin: &MethodOrigin, span: Span) -> Checked<Stmt> {
        let fields = self.program.members(self.scope.class).fields.clone();
        let is_implied = |&field: &FieldId| !matches!(self.program[field].origin, FieldOrigin::Declared(_));
        let fields: Vec<FieldId> = fields.into_iter().filter(is_implied).collect();
        let parameter = self.frame.body.parameters.first().copied();
        let result = match (origin, parameter) {
            (MethodOrigin::RecordAccessor(field), _) => self.own_field(*field, span)?,
            (MethodOrigin::RecordToString, _) => self.record_text(&fields, span)?,
            (MethodOrigin::RecordHashCode, _) => self.record_hash(&fields, span)?,
            (MethodOrigin::RecordEquals, Some(other)) => self.record_equals(&fields, other, span)?,
            (MethodOrigin::EnumValueOf, Some(name)) => return self.enum_value_of(&fields, name, span),
            _ => {
                let constants = fields.iter().map(|&field| self.own_field(field, span)).collect::<Checked<_>>()?;
                ExprKind::ArrayOf(constants).typed(self.frame.result.clone(), span)
            }
        };
        Ok(StmtKind::Return(Some(result)).at(span))
    }

    fn own_field(&mut self, field: FieldId, span: Span) -> Checked<Expr> {
        let object = self.this(self.scope.class, span).ok();
        self.field(object, field, span).map(|variable| self.read(variable, span))
    }

    fn record_text(&mut self, fields: &[FieldId], span: Span) -> Checked<Expr> {
        let mut text = self.text(&format!("{}[", self.program[self.scope.class].name), span);
        for (position, &field) in fields.iter().enumerate() {
            let label =
                self.text(&format!("{}{}=", if position > 0 { ", " } else { "" }, self.program[field].name), span);
            let value = self.own_field(field, span)?;
            text = self.concatenate(text, label).and_then(|text| self.concatenate(text, value))?;
        }
        let end = self.text("]", span);
        self.concatenate(text, end)
    }

    fn record_hash(&mut self, fields: &[FieldId], span: Span) -> Checked<Expr> {
        let mut hash = Expr::int(0, span);
        for &field in fields {
            let value = self.own_field(field, span)?;
            let helper = self.helper_class(&value.ty);
            let own = self.call_static(&helper, "hashCode", vec![value], span)?;
            let scaled = self.binary(BinaryOp::Mul, hash, Expr::int(31, span))?;
            hash = self.binary(BinaryOp::Add, scaled, own)?;
        }
        Ok(hash)
    }

    fn record_equals(&mut self, fields: &[FieldId], other: LocalId, span: Span) -> Checked<Expr> {
        let record = Type::raw(self.scope.class);
        let is_record = ExprKind::InstanceOf(self.read_local(other, span).into(), record.clone());
        let mut tests = vec![is_record.typed(Type::BOOLEAN, span)];
        for &field in fields {
            let object = self.read_local(other, span).wrap(ExprKind::Cast, record.clone());
            let (mine, theirs) = (self.own_field(field, span)?, self.field(Some(object), field, span)?);
            let (helper, is_primitive) = (self.helper_class(&mine.ty), mine.ty.primitive().is_some());
            let both = vec![mine, self.read(theirs, span)];
            tests.push(if is_primitive {
                let order = self.call_static(&helper, "compare", both, span)?;
                self.binary(BinaryOp::Eq, order, Expr::int(0, span))?
            } else {
                self.call_static(&helper, "equals", both, span)?
            });
        }
        Ok(Expr::all(tests, span))
    }

    /// The class whose static methods hash and compare values of this type.
    fn helper_class(&mut self, ty: &Type) -> Type {
        if ty.is_reference() { self.program.known(known::OBJECTS) } else { self.program.boxed(ty) }
    }

    fn enum_value_of(&mut self, constants: &[FieldId], name: LocalId, span: Span) -> Checked<Stmt> {
        let mut statements = Vec::new();
        for &constant in constants {
            let (given, own) = (self.read_local(name, span), self.text(&self.program[constant].name.clone(), span));
            let found = StmtKind::Return(Some(self.own_field(constant, span)?)).at(span);
            statements.push(self.call_on(given, "equals", vec![own])?.guarding(found));
        }
        let start = self.text(&format!("No enum constant {}.", self.program[self.scope.class].qualified), span);
        let given = self.read_local(name, span);
        let message = self.concatenate(start, given)?;
        statements.push(self.raise(known::ILLEGAL_ARGUMENT, vec![message], span)?);
        Ok(StmtKind::Block(statements).at(span))
    }
}
