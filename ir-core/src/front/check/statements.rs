//! Statements, and whether each can complete normally.

use alloc::boxed::Box;
use alloc::vec;

use super::*;
use crate::syntax::ast::StmtKind as Form;

/// A statement that jumps can leave.
pub(super) struct Target {
    pub label: Label,
    pub kind: TargetKind,
    pub names: Vec<Name>,
    pub is_broken: bool,
    pub is_continued: bool,
}

pub(super) enum TargetKind {
    Loop,
    Switch,
    Labeled,
    SwitchExpression { target: Option<Type>, yields: Vec<(Span, Expr)> },
}

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &ast::Block) -> Stmt {
        StmtKind::Block(self.scoped(|checker| checker.statements(&block.statements))).at(block.span)
    }

    pub(super) fn statements(&mut self, statements: &[ast::Stmt]) -> Vec<Stmt> {
        let mut checked = Vec::with_capacity(statements.len());
        for statement in statements {
            if !self.frame.is_alive && !matches!(statement.kind, Form::Error) {
                self.report(Diagnostic::error(statement.span, "unreachable statement"));
            }
            checked.push(self.statement(statement));
        }
        checked
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt) -> Stmt {
        self.frame.is_alive = true;
        self.attempt(statement.span, |checker| checker.statement_form(statement))
    }

    /// A branch or a loop's body, with the pattern variables that `test` gives it when it has the value `when`.
    pub(super) fn guarded(&mut self, statement: &ast::Stmt, test: &Expr, when: bool) -> Stmt {
        self.scoped(|checker| {
            checker.introduce(test, when);
            checker.statement(statement)
        })
    }

    fn statement_form(&mut self, statement: &ast::Stmt) -> Checked<Stmt> {
        let span = statement.span;
        match &statement.kind {
            Form::Empty => Ok(StmtKind::Block(Vec::new()).at(span)),
            Form::Block(block) => Ok(self.block(block)),
            Form::Local(variables) => Ok(self.locals(variables, span)),
            Form::LocalType(decl) => {
                self.local_class(decl);
                Ok(StmtKind::Block(Vec::new()).at(span))
            }
            Form::Expr(expr) => self.expression_statement(expr),
            Form::If { condition, then, otherwise } => {
                Ok(self.if_statement(condition, then, otherwise.as_deref(), span))
            }
            Form::While { .. } | Form::DoWhile { .. } | Form::For { .. } | Form::ForEach { .. } => {
                self.loop_statement(statement, Vec::new())
            }
            Form::Switch(switch) => self.switch_statement(switch, span),
            Form::Labeled { .. } => self.labeled(statement, Vec::new()),
            Form::Break(label) => self.jump(label.as_ref(), false, span),
            Form::Continue(label) => self.jump(label.as_ref(), true, span),
            Form::Return(value) => Ok(self.return_statement(value.as_ref(), span)),
            Form::Yield(value) => self.yield_statement(value, span),
            Form::Throw(exception) => Ok(self.throw(exception, span)),
            Form::Try(attempt) => Ok(self.try_statement(attempt, span)),
            Form::Synchronized { lock, body } => self.synchronized(lock, body, span),
            Form::Assert { condition, message } => self.assertion(condition, message.as_deref(), span),
            Form::ConstructorCall { is_super, outer, arguments } => {
                self.constructor_call(*is_super, outer.as_deref(), arguments, span)
            }
            Form::Error => Err(Failure::reported(span)),
        }
    }

    /// A program has one thread, so a lock is only evaluated.
    fn synchronized(&mut self, lock: &ast::Expr, body: &ast::Block, span: Span) -> Checked<Stmt> {
        let lock = self.value(lock)?;
        if !lock.ty.is_reference() {
            return invalid(lock.span, format!("`synchronized` needs an object, not `{}`", self.show(&lock.ty)));
        }
        let lock = self.require_non_null(lock)?;
        Ok(StmtKind::Block(vec![lock.statement(), self.block(body)]).at(span))
    }

    /// Assertions are off, as they are by default on the JVM.
    fn assertion(&mut self, condition: &ast::Expr, message: Option<&ast::Expr>, span: Span) -> Checked<Stmt> {
        self.condition(condition);
        if let Some(Err(failure)) = message.map(|message| self.value(message)) {
            self.record(failure);
        }
        Ok(StmtKind::Block(Vec::new()).at(span))
    }

    pub(super) fn expression_statement(&mut self, expr: &ast::Expr) -> Checked<Stmt> {
        if !expr.has_effect() {
            return invalid(expr.span, "this expression is not a statement: its value is never used");
        }
        self.expression(expr, None).map(Expr::statement)
    }

    fn locals(&mut self, variables: &[ast::Variable], span: Span) -> Stmt {
        match variables {
            [only] => self.local_declaration(only).1,
            _ => {
                StmtKind::Block(variables.iter().map(|variable| self.local_declaration(variable).1).collect()).at(span)
            }
        }
    }

    /// The variable is declared even if its initialiser fails.
    pub(super) fn local_declaration(&mut self, variable: &ast::Variable) -> (LocalId, Stmt) {
        let (name, modifiers) = (&variable.name, &variable.modifiers);
        let (local, value) = if matches!(variable.ty.kind, ast::TypeKind::Inferred) {
            let value = match variable.initializer.as_ref().map(|value| self.value(value)) {
                Some(Ok(Expr { ty: Type::Null, .. })) | None => {
                    invalid(name.span, "`var` needs an initialiser that has a type")
                }
                Some(value) => value,
            };
            let value = self.contain(value, &Type::failed(), variable.span);
            (self.declare(name, value.ty.clone(), modifiers), Some(value))
        } else {
            let ty = self.resolve(&variable.ty);
            let local = self.declare(name, ty.clone(), modifiers);
            self.program[local].has_written_type = true;
            let value = variable.initializer.as_ref().map(|value| {
                let checked = self.expect(value, &ty);
                self.contain(checked, &ty, value.span)
            });
            (local, value)
        };
        if modifiers.has(Modifier::Final) && self.program.holds_constants(&self.program[local].ty) {
            self.program[local].constant = value.as_ref().and_then(Expr::constant).cloned();
        }
        (local, StmtKind::Declare(local, value).at(variable.span))
    }

    fn if_statement(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Stmt,
        otherwise: Option<&ast::Stmt>,
        span: Span,
    ) -> Stmt {
        let test = self.condition(condition);
        let then = Box::new(self.guarded(then, &test, true));
        let then_completes = core::mem::replace(&mut self.frame.is_alive, true);
        let otherwise = otherwise.map(|otherwise| Box::new(self.guarded(otherwise, &test, false)));
        if then_completes != self.frame.is_alive {
            self.introduce(&test, then_completes);
        }
        self.frame.is_alive |= then_completes;
        StmtKind::If(test, then, otherwise).at(span)
    }

    /// Checks `inside` as something that jumps can leave, and gives what the jumps did.
    pub(super) fn with_target<T>(
        &mut self,
        kind: TargetKind,
        names: Vec<Name>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (T, Target) {
        let label = self.new_label(names.first().cloned());
        self.frame.targets.push(Target { label, kind, names, is_broken: false, is_continued: false });
        let result = inside(self);
        let depth = self.frame.targets.len() - 1;
        (result, self.frame.targets.remove(depth))
    }

    fn labeled(&mut self, statement: &ast::Stmt, mut names: Vec<Name>) -> Checked<Stmt> {
        match &statement.kind {
            Form::Labeled { label, body } => {
                if self.frame.targets.iter().flat_map(|target| &target.names).chain(&names).any(|it| *it == label.name)
                {
                    return invalid(label.span, format!("the label `{}` is already in use", label.name));
                }
                names.push(label.name.clone());
                self.labeled(body, names)
            }
            Form::While { .. } | Form::DoWhile { .. } | Form::For { .. } | Form::ForEach { .. } => {
                self.loop_statement(statement, names)
            }
            _ => {
                let (body, target) =
                    self.with_target(TargetKind::Labeled, names, |checker| checker.statement(statement));
                self.frame.is_alive |= target.is_broken;
                Ok(StmtKind::Labeled(target.label, Box::new(body)).at(statement.span))
            }
        }
    }

    fn jump(&mut self, name: Option<&ast::Ident>, is_continue: bool, span: Span) -> Checked<Stmt> {
        let is_inside = |target: &&mut Target| !matches!(target.kind, TargetKind::SwitchExpression { .. });
        let found =
            self.frame.targets.iter_mut().rev().take_while(is_inside).find(|target| match (name, &target.kind) {
                (Some(name), _) => target.names.contains(&name.name),
                (None, TargetKind::Switch) => !is_continue,
                (None, kind) => matches!(kind, TargetKind::Loop),
            });
        let kind = match (found, name) {
            (Some(target), _) if !is_continue => {
                target.is_broken = true;
                StmtKind::Break(target.label)
            }
            (Some(target @ Target { kind: TargetKind::Loop, .. }), _) => {
                target.is_continued = true;
                StmtKind::Continue(target.label)
            }
            (None, Some(name)) => return invalid(name.span, format!("cannot find the label `{}`", name.name)),
            _ if is_continue => return invalid(span, "`continue` needs a loop"),
            _ => return invalid(span, "`break` needs a loop or a switch statement"),
        };
        self.frame.is_alive = false;
        Ok(kind.at(span))
    }

    pub(super) fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> Stmt {
        let result = self.frame.result.clone();
        let in_switch =
            self.frame.targets.iter().any(|target| matches!(target.kind, TargetKind::SwitchExpression { .. }));
        let in_initializer = self.frame.owner == self.scope.class
            && self.scope.method.is_some_and(|method| matches!(self.program[method].origin, MethodOrigin::Initializer));
        let statement = self.attempt(span, |checker| {
            let value = match (value, &result) {
                _ if in_initializer => return invalid(span, "`return` cannot leave an initialiser"),
                _ if in_switch => return invalid(span, "`return` cannot leave a switch expression"),
                (None, Type::Void) => None,
                (None, _) => {
                    return invalid(span, format!("`return` needs a value of type `{}`", checker.show(&result)));
                }
                (Some(value), Type::Void) => return invalid(value.span, "this code returns `void`, not a value"),
                (Some(value), _) => Some(checker.value_for(value, Some(&result)).and_then(|it| checker.returned(it))?),
            };
            Ok(StmtKind::Return(value).at(span))
        });
        self.frame.is_alive = false;
        statement
    }

    pub(super) fn returned(&mut self, value: Expr) -> Checked<Expr> {
        let (found, result) = (value.ty.clone(), self.frame.result.clone());
        let value = self.assign(value, &result)?;
        self.frame.returned.push(if found.is_reference() && result.is_reference() { found } else { value.ty.clone() });
        Ok(value)
    }
}
