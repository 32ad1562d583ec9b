//! Loops. An enhanced `for` becomes a plain one.

use alloc::boxed::Box;
use alloc::vec;

use super::statements::TargetKind;
use super::*;
use crate::syntax::ast::{BinaryOp, StmtKind as Form};

/// How an enhanced `for` steps through its elements.
struct Traversal {
    init: Vec<Stmt>,
    test: Expr,
    element: Expr,
    update: Vec<Stmt>,
}

impl Checker<'_> {
    pub(super) fn loop_statement(&mut self, statement: &ast::Stmt, names: Vec<Name>) -> Checked<Stmt> {
        let mark = self.declared.len();
        let (checked, target) = self.with_target(TargetKind::Loop, names, |checker| checker.loop_form(statement));
        self.close_scope(mark);
        let (checked, reaches_test) = checked.inspect_err(|_| self.frame.is_alive = true)?;
        self.frame.is_alive = target.is_broken || (reaches_test || target.is_continued) && !checked.test.is(true);
        if !target.is_broken {
            self.introduce(&checked.test, false);
        }
        Ok(StmtKind::Loop(Box::new(Loop { label: target.label, ..*checked })).at(statement.span))
    }

    /// Also says whether control can get to the test without a `continue`.
    fn loop_form(&mut self, statement: &ast::Stmt) -> Checked<(Box<Loop>, bool)> {
        let (mut init, mut updates) = (Vec::new(), Vec::new());
        let (form, test, body) = match &statement.kind {
            Form::While { condition, body } => {
                let test = self.condition(condition);
                let body = self.loop_body(body, &test);
                (LoopForm::While, test, body)
            }
            Form::DoWhile { body, condition } => {
                let body = self.scoped(|checker| checker.statement(body));
                (LoopForm::Do, self.condition(condition), body)
            }
            Form::For { init: written, condition, update, body } => {
                init = self.statements(written);
                let test = condition.as_ref().map_or(Expr::boolean(true, statement.span), |it| self.condition(it));
                let body = self.loop_body(body, &test);
                self.introduce(&test, true);
                updates
                    .extend(update.iter().map(|it| self.attempt(it.span, |checker| checker.expression_statement(it))));
                (LoopForm::For, test, body)
            }
            Form::ForEach { variable, iterable, body } => return Ok((self.for_each(variable, iterable, body)?, true)),
            _ => return Err(Failure::reported(statement.span)),
        };
        let reaches_test = form != LoopForm::Do || self.frame.is_alive;
        Ok((Box::new(Loop { label: Label(0), form, init, test, update: updates, body }), reaches_test))
    }

    fn loop_body(&mut self, body: &ast::Stmt, test: &Expr) -> Stmt {
        if test.is(false) {
            self.report(Diagnostic::error(body.span, "unreachable statement"));
        }
        self.guarded(body, test, true)
    }

    fn for_each(&mut self, variable: &ast::Variable, iterable: &ast::Expr, body: &ast::Stmt) -> Checked<Box<Loop>> {
        let traversal = self.value(iterable).and_then(|iterable| self.traverse(iterable));
        let ty = match (&variable.ty.kind, &traversal) {
            (ast::TypeKind::Inferred, Ok(traversal)) => traversal.element.ty.clone(),
            (ast::TypeKind::Inferred, Err(_)) => Type::failed(),
            _ => self.resolve(&variable.ty),
        };
        let local = self.declare(&variable.name, ty.clone(), &variable.modifiers);
        let body = self.statement(body);
        let Traversal { init, test, element, update } = traversal?;
        let declaration = StmtKind::Declare(local, Some(self.assign(element, &ty)?)).at(variable.span);
        let body = StmtKind::Block(vec![declaration, body]).at(variable.span);
        Ok(Box::new(Loop { label: Label(0), form: LoopForm::For, init, test, update, body }))
    }

    fn traverse(&mut self, mut iterable: Expr) -> Checked<Traversal> {
        let (mut init, span) = (Vec::new(), iterable.span);
        self.require_present(&iterable.ty, span).or_else(|failure| iterable.ty.element().map(|_| ()).ok_or(failure))?;
        if let ExprKind::Call(call) = &mut iterable.kind
            && self.program[call.method].annotation("Counted").is_some()
            && self.program.is_bundled(self.program[call.method].class)
            && let Some(end) = call.arguments.pop()
        {
            let index = self.hold(call.arguments.pop().unwrap_or(Expr::int(0, span)), &mut init);
            let end = self.hold(end, &mut init);
            let (end, element) = (self.read_local(end, span), self.read_local(index, span));
            return self.count(init, index, end, element);
        }
        if let Some(element) = iterable.ty.element().cloned() {
            let array = self.hold(iterable, &mut init);
            let end = self.read_local(array, span).wrap(ExprKind::ArrayLength, Type::INT);
            let (end, index) = (self.hold(end, &mut init), self.hold(Expr::int(0, span), &mut init));
            let place = Place::Element(self.read_local(array, span).into(), self.read_local(index, span).into());
            let end = self.read_local(end, span);
            return self.count(init, index, end, ExprKind::Read(place).typed(element, span));
        }
        let required = self.program.known(known::ITERABLE);
        if !self.program.is_subtype(&iterable.ty, &required) && self.program.doubt(&iterable.ty, &required).is_none() {
            return invalid(span, format!("`for` needs an array or an `Iterable`, not `{}`", self.show(&iterable.ty)));
        }
        let iterator = self.call_on(iterable, "iterator", Vec::new())?;
        let iterator = self.hold(iterator, &mut init);
        let [test, element] = ["hasNext", "next"].map(|name| {
            let iterator = self.read_local(iterator, span);
            self.call_on(iterator, name, Vec::new())
        });
        Ok(Traversal { init, test: test?, element: element?, update: Vec::new() })
    }

    fn count(&mut self, init: Vec<Stmt>, index: LocalId, end: Expr, element: Expr) -> Checked<Traversal> {
        let span = end.span;
        self.program[index].is_assigned = true;
        let (current, variable) = (self.read_local(index, span), self.local(index));
        let test = self.binary(BinaryOp::Lt, current, end)?;
        let update = self.update(variable, BinaryOp::Add, Expr::int(1, span), false, span)?;
        Ok(Traversal { init, test, element, update: vec![update.statement()] })
    }
}
