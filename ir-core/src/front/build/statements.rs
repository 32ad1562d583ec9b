//! Statements.

use super::functions::Binding;
use super::jumps::{Enclosing, Exit};
use super::*;
use crate::ir::Region;

impl FunctionBuilder<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        if self.has_left() {
            return;
        }
        let span = statement.span;
        self.ir.loc = span.into();
        match &statement.kind {
            StmtKind::Block(statements) => self.statements(statements),
            StmtKind::Declare(local, value) => self.declaration(*local, value.as_ref(), span),
            StmtKind::Expr(expr) => _ = self.evaluate(expr),
            StmtKind::If(test, then, otherwise) => self.branch(test, then, otherwise.as_deref()),
            StmtKind::Loop(repeated) => self.repeat(repeated, span),
            StmtKind::Switch { label, selector, cases } => self.switch(*label, selector, cases, span),
            StmtKind::Labeled(label, body) => self.labeled(*label, body),
            StmtKind::Break(label) => self.exit(Exit::Break(*label), None),
            StmtKind::Continue(label) => self.exit(Exit::Continue(*label), None),
            StmtKind::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                self.ir.loc = span.into();
                self.exit(Exit::Return, value);
            }
            StmtKind::Throw(exception) => {
                let exception = self.value(exception);
                self.ir.loc = span.into();
                self.ir.effect(JavaOp::Throw { exception });
            }
            StmtKind::TryCatch(body, catches) => self.try_catch(body, catches),
            StmtKind::TryFinally(body, finally) => self.try_finally(body, finally),
            StmtKind::Enclose { class, outer } => {
                let (outer, this) =
                    (outer.as_ref().map(|outer| self.value(outer)), self.module.program[self.class].this);
                let this = self.local(this);
                self.enclose(this, *class, outer);
            }
            StmtKind::Failed(failure) => self.fail(failure, span),
        }
    }

    pub(super) fn declaration_of(&mut self, local: LocalId, value: Option<Value>) {
        let variable = &self.module.program[local];
        match (value, self.locals.get(&local)) {
            (Some(value), Some(Binding::Variable(var))) => self.ir.write(*var, value),
            (None, Some(_)) => {}
            (Some(value), _) if variable.name.is_empty() && !variable.is_assigned => {
                self.locals.insert(local, Binding::Value(value));
            }
            _ => self.declare(local, value),
        }
    }

    fn declaration(&mut self, local: LocalId, value: Option<&Expr>, span: Span) {
        // Every use of a constant is its value.
        if self.module.program[local].constant.is_none() {
            let value = value.map(|value| self.value(value));
            self.ir.loc = span.into();
            self.declaration_of(local, value);
        }
    }

    fn branch(&mut self, test: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        let (span, test) = (test.span, self.value(test));
        let then = self.region(|builder| builder.statement(then));
        let otherwise = self.region(|builder| otherwise.into_iter().for_each(|otherwise| builder.statement(otherwise)));
        self.ir.loc = span.into();
        self.ir.effect(JavaOp::If { test, then, otherwise });
    }

    /// A region inside the statement that has this label.
    fn region_under(&mut self, label: Label, statements: &[Stmt]) -> Region {
        self.enclosing.push(Enclosing::Label(label));
        let region = self.region(|builder| builder.statements(statements));
        self.enclosing.pop();
        region
    }

    fn labeled(&mut self, label: Label, body: &Stmt) {
        let body = self.region_under(label, core::slice::from_ref(body));
        self.ir.effect(CoreOp::Block { label: label.into(), body });
    }

    fn repeat(&mut self, repeated: &Loop, span: Span) {
        let init = self.region(|builder| builder.statements(&repeated.init));
        let test = self.yielding(&repeated.test);
        let update = self.region(|builder| builder.statements(&repeated.update));
        let body = self.region_under(repeated.label, core::slice::from_ref(&repeated.body));
        let label = repeated.label.into();
        // The loop's own code belongs to its header.
        self.ir.loc = Span { end: repeated.body.span.start.max(span.start), ..span }.into();
        self.ir.effect(match repeated.form {
            LoopForm::While => JavaOp::While { label, test, body },
            LoopForm::Do => JavaOp::Do { label, body, test },
            LoopForm::For => JavaOp::For { label, init, test, update, body },
        });
    }

    fn switch(&mut self, label: Label, selector: &Expr, cases: &[Case], span: Span) {
        let (end, selector) = (selector.span.end, self.value(selector));
        let case = |case: &Case| ir::Case {
            keys: case.keys.clone(),
            is_default: case.is_default,
            body: self.region_under(label, &case.body),
        };
        let cases = cases.iter().map(case).collect();
        self.ir.loc = Span { end: end.max(span.start), ..span }.into();
        self.ir.effect(JavaOp::Switch { label: label.into(), selector, cases });
    }
}

impl From<Label> for ir::Label {
    fn from(label: Label) -> ir::Label {
        ir::Label(label.0 as u32)
    }
}
