//! Walks over syntax, for the questions that must be answered before, or without, type checking.

use crate::syntax::ast::*;

/// The statements of a body, nested ones too, but not those inside expressions and classes.
pub(super) fn statements<'a>(list: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for statement in list {
        visit(statement);
        let mut one = |inner| statements(core::slice::from_ref(inner), visit);
        match &statement.kind {
            StmtKind::Block(block) | StmtKind::Synchronized { body: block, .. } => {
                block.statements.iter().for_each(one)
            }
            StmtKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).for_each(|branch| one(branch)),
            StmtKind::For { init, body, .. } => init.iter().chain([&**body]).for_each(one),
            StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::ForEach { body, .. }
            | StmtKind::Labeled { body, .. } => one(body),
            StmtKind::Switch(switch) => switch.cases.iter().flat_map(|case| &case.body).for_each(one),
            StmtKind::Try(attempt) => {
                let handlers = attempt.catches.iter().map(|catch| &catch.body);
                let blocks = [&attempt.body].into_iter().chain(handlers).chain(&attempt.finally);
                blocks.flat_map(|block| &block.statements).for_each(one);
            }
            _ => {}
        }
    }
}

/// The calls that statements make for their effect, also inside lambdas and classes that they create.
pub(super) fn calls<'a>(list: &'a [Stmt], visit: &mut dyn FnMut(&'a Call)) {
    statements(list, &mut |statement| match &statement.kind {
        StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) | StmtKind::Yield(expr) => calls_in(expr, visit),
        StmtKind::Local(variables) => {
            variables.iter().flat_map(|it| &it.initializer).for_each(|it| calls_in(it, visit))
        }
        StmtKind::LocalType(class) => calls_in_class(class, visit),
        _ => {}
    });
}

pub(super) fn calls_in<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Call)) {
    match &expr.kind {
        ExprKind::Call(call) => {
            visit(call);
            call.target.iter().chain(&call.arguments).for_each(|operand| calls_in(operand, visit));
        }
        ExprKind::New(new) => {
            new.arguments.iter().for_each(|argument| calls_in(argument, visit));
            new.body.iter().for_each(|class| calls_in_class(class, visit));
        }
        ExprKind::Lambda(lambda) => match &lambda.body {
            LambdaBody::Expr(expr) => calls_in(expr, visit),
            LambdaBody::Block(block) => calls(&block.statements, visit),
        },
        ExprKind::Cast { operand, .. } | ExprKind::Assign { value: operand, .. } => calls_in(operand, visit),
        ExprKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].into_iter().for_each(|it| calls_in(it, visit))
        }
        ExprKind::ArrayInit { elements, .. } => elements.iter().for_each(|element| calls_in(element, visit)),
        ExprKind::Switch(switch) => switch.cases.iter().for_each(|case| calls(&case.body, visit)),
        _ => {}
    }
}

fn calls_in_class<'a>(class: &'a TypeDecl, visit: &mut dyn FnMut(&'a Call)) {
    for member in &class.members {
        match member {
            Member::Type(nested) => calls_in_class(nested, visit),
            member => calls_in_member(member, visit),
        }
    }
}

/// Without those of a member class.
pub(super) fn calls_in_member<'a>(member: &'a Member, visit: &mut dyn FnMut(&'a Call)) {
    match member {
        Member::Field(field) => field.initializer.iter().for_each(|value| calls_in(value, visit)),
        Member::Method(method) => method.body.iter().for_each(|body| calls(&body.statements, visit)),
        Member::Initializer { block, .. } => calls(&block.statements, visit),
        Member::Type(_) | Member::Unread(_) => {}
    }
}
