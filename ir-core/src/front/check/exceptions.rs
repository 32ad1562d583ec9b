//! `throw` and `try`. Resources become nested `try`s.

use alloc::boxed::Box;
use alloc::vec;

use super::*;
use crate::syntax::ast::BinaryOp;

impl Checker<'_> {
    pub(super) fn throw(&mut self, exception: &ast::Expr, span: Span) -> Stmt {
        let throwable = self.program.known(known::THROWABLE);
        let checked = self.value(exception);
        self.frame.throwable.extend(checked.iter().map(|value| value.ty.clone()));
        match &checked {
            Ok(Expr { kind: ExprKind::Read(Place::Local(local)), .. }) if self.caught.contains(local) => {}
            Ok(value) => self.frame.thrown.push((value.ty.clone(), span)),
            Err(_) => {}
        }
        let checked = checked.and_then(|value| self.coerce(value, &throwable));
        self.frame.is_alive = false;
        StmtKind::Throw(self.contain(checked, &throwable, span)).at(span)
    }

    pub(super) fn try_statement(&mut self, attempt: &ast::Try, span: Span) -> Stmt {
        let (mark, first_throwable) = (self.frame.thrown.len(), self.frame.throwable.len());
        let mut checked = self.scoped(|checker| checker.with_resources(&attempt.resources, &attempt.body));
        let mut completes = self.frame.is_alive;
        let mut catches = Vec::new();
        let mut handled = Vec::new();
        let clauses: Vec<_> =
            attempt.catches.iter().map(|clause| self.caught_types(clause, &mut handled, first_throwable)).collect();
        self.handle_exceptions(mark, &handled);
        for (clause, types) in attempt.catches.iter().zip(clauses) {
            catches.push(self.scoped(|checker| checker.catch(clause, types)));
            completes |= self.frame.is_alive;
        }
        if !catches.is_empty() {
            checked = StmtKind::TryCatch(Box::new(checked), catches).at(span);
        }
        if let Some(finally) = &attempt.finally {
            self.frame.is_alive = true;
            let pending = self.frame.thrown.split_off(mark);
            checked = StmtKind::TryFinally(Box::new(checked), Box::new(self.block(finally))).at(span);
            if self.frame.is_alive {
                self.frame.thrown.extend(pending);
            }
            completes &= self.frame.is_alive;
        }
        self.frame.is_alive = completes;
        checked
    }

    /// The types that a clause names, which join those that are `handled` already.
    fn caught_types(&mut self, clause: &ast::Catch, handled: &mut Vec<Type>, first_throwable: usize) -> Vec<Type> {
        let first = handled.len();
        for written in &clause.types {
            let ty = self.resolve(written);
            self.program.require_exception(&ty, written.span);
            if let Some(wider) = handled.iter().find(|it| ty.class().is_some() && self.program.is_subtype(&ty, it)) {
                let message = format!("`{}` is caught already, as `{}`", self.show(&ty), self.show(wider));
                self.report(Diagnostic::error(written.span, message).with_help("catch the narrower exception first"));
            } else if self.is_never_thrown(&ty, first_throwable) {
                let message = format!("nothing in this `try` throws `{}`", self.show(&ty));
                self.report(Diagnostic::error(written.span, message).with_help("remove the clause"));
            }
            handled.push(ty);
        }
        handled[first..].to_vec()
    }

    /// Nothing can throw an exception of an unknown class, so a clause for one catches nothing.
    fn catch(&mut self, clause: &ast::Catch, mut types: Vec<Type>) -> Catch {
        let throwable = self.program.known(known::THROWABLE);
        let unknown = types.first().cloned().unwrap_or(throwable);
        types.retain(|ty| ty.class().is_some());
        let ty = types.iter().cloned().reduce(|a, b| self.program.least_upper_bound(&a, &b)).unwrap_or(unknown);
        let variable = self.declare(&clause.name, ty, &ast::Modifiers::default());
        self.program[variable].is_final = clause.types.len() > 1;
        self.caught.insert(variable);
        self.frame.is_alive = true;
        Catch { types, variable, body: self.block(&clause.body) }
    }

    fn with_resources(&mut self, resources: &[ast::Resource], body: &ast::Block) -> Stmt {
        let Some((first, rest)) = resources.split_first() else { return self.block(body) };
        let (mut statements, span) = (Vec::new(), body.span);
        let resource = match first {
            ast::Resource::Declared(variable) => {
                let (local, declaration) = self.local_declaration(variable);
                self.program[local].is_final = true;
                statements.push(declaration);
                local
            }
            ast::Resource::Existing(expr) => {
                let value = self.value(expr);
                let value = self.contain(value, &Type::failed(), expr.span);
                self.hold(value, &mut statements)
            }
        };
        statements.push(self.attempt(span, |checker| {
            // Each resource nests the typed code three levels deeper.
            let body = checker.deeper(3, span, |checker| Ok(checker.with_resources(rest, body)))?;
            checker.closing(resource, body, span)
        }));
        StmtKind::Block(statements).at(span)
    }

    /// Runs `body` and closes the resource. If both throw, the body's exception suppresses the other.
    fn closing(&mut self, resource: LocalId, body: Stmt, span: Span) -> Checked<Stmt> {
        let (throwable, closeable) = (self.program.known(known::THROWABLE), self.program.known(known::AUTO_CLOSEABLE));
        let value = self.read_local(resource, self.program[resource].span);
        self.coerce(value, &closeable)?;
        let mut statements = Vec::new();
        let primary = self.hold(ExprKind::Null.typed(throwable.clone(), span), &mut statements);
        self.program[primary].is_assigned = true;
        let [caught, second] = [(); 2].map(|()| self.temporary(throwable.clone(), span));
        let catching = |body, variable, handler| {
            let catch = Catch { types: vec![throwable.clone()], variable, body: StmtKind::Block(handler).at(span) };
            StmtKind::TryCatch(Box::new(body), vec![catch]).at(span)
        };
        let note = self.read_local(caught, span).store(Place::Local(primary));
        let body = catching(body, caught, vec![note, StmtKind::Throw(self.read_local(caught, span)).at(span)]);

        let (first, suppressed) = (self.read_local(primary, span), self.read_local(second, span));
        let suppress = self.call_on(first, "addSuppressed", vec![suppressed])?.statement();
        let quietly = catching(self.close(resource, span)?, second, vec![suppress]);
        let choice =
            StmtKind::If(self.is_present(primary, span)?, quietly.into(), Some(self.close(resource, span)?.into()));
        let cleanup = self.is_present(resource, span)?.guarding(choice.at(span));
        statements.push(StmtKind::TryFinally(Box::new(body), Box::new(cleanup)).at(span));
        Ok(StmtKind::Block(statements).at(span))
    }

    fn close(&mut self, resource: LocalId, span: Span) -> Checked<Stmt> {
        let value = self.read_local(resource, span);
        self.call_on(value, "close", Vec::new()).map(Expr::statement)
    }

    fn is_present(&mut self, local: LocalId, span: Span) -> Checked<Expr> {
        let value = self.read_local(local, span);
        self.binary(BinaryOp::Ne, value, Expr::null(span))
    }
}
