//! Jumps and exceptions. A `finally` block is built once: what was under way is noted, and resumed after it.

use super::*;
use crate::ir::{BinaryOp, CompareOp, Def, Region};

pub(super) enum Enclosing {
    Label(Label),
    Finally(Finally),
}

pub(super) struct Finally {
    /// The block that ends where `finally` begins.
    label: ir::Label,
    /// 0 after normal completion, -1 after an exception, and else the number of an exit, from 1.
    pending: ir::Var,
    result: Option<ir::Var>,
    exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Break(Label),
    Continue(Label),
    Return,
}

const THROWN: i32 = -1;

impl FunctionBuilder<'_, '_> {
    pub(super) fn exit(&mut self, exit: Exit, value: Option<Value>) {
        let next = self.enclosing.iter_mut().rev().find(|enclosing| match enclosing {
            Enclosing::Label(label) => exit == Exit::Break(*label) || exit == Exit::Continue(*label),
            Enclosing::Finally(_) => true,
        });
        let Some(Enclosing::Finally(finally)) = next else {
            return match exit {
                Exit::Break(label) => self.ir.effect(CoreOp::Break { label: label.into() }),
                Exit::Continue(label) => self.ir.effect(CoreOp::Continue { label: label.into() }),
                Exit::Return => self.ir.effect(JavaOp::Return { value }),
            };
        };
        let position = finally.exits.iter().position(|known| *known == exit).unwrap_or_else(|| {
            finally.exits.push(exit);
            finally.exits.len() - 1
        });
        if let Some((result, value)) = finally.result.zip(value) {
            self.ir.write(result, value);
        }
        let number = self.ir.constant(position as i32 + 1);
        self.ir.write(finally.pending, number);
        self.ir.effect(CoreOp::Break { label: finally.label });
    }

    pub(super) fn try_finally(&mut self, body: &Stmt, finally: &Stmt) {
        let throwable = self.module.program.known(known::THROWABLE);
        let (normal, nothing) = (self.ir.constant(0), self.placeholder(&throwable));
        let (pending, thrown) = (self.ir.declare(None, normal), self.ir.declare(None, nothing));
        let returned = Some(self.ir.function.result).filter(|&ty| ty != ir::Type::Void);
        let result = returned.map(|ty| self.ir.function.new_var(None, ty));
        result.into_iter().for_each(|var| self.ir.effect(CoreOp::Declare { var, init: None }));
        let label = self.ir.function.new_label();
        self.enclosing.push(Enclosing::Finally(Finally { label, pending, result, exits: Vec::new() }));
        let body = self.region(|builder| {
            builder.attempt(body, |builder, caught| {
                let number = builder.ir.constant(THROWN);
                builder.ir.write(pending, number);
                builder.ir.write(thrown, caught);
            });
        });
        self.ir.effect(CoreOp::Block { label, body });
        let Some(Enclosing::Finally(Finally { exits, .. })) = self.enclosing.pop() else { return };
        self.statement(finally);
        if self.has_left() {
            return;
        }
        self.when_pending(pending, THROWN, |builder| {
            let exception = builder.ir.read(thrown);
            builder.ir.effect(JavaOp::Throw { exception });
        });
        for (number, exit) in (1..).zip(exits) {
            self.when_pending(pending, number, |builder| {
                let value = result.filter(|_| exit == Exit::Return).map(|result| builder.ir.read(result));
                builder.exit(exit, value);
            });
        }
    }

    fn when_pending(&mut self, pending: ir::Var, number: i32, resume: impl FnOnce(&mut Self)) {
        let pending = self.ir.read(pending);
        let test = self.ir.compare_to(CompareOp::Eq, pending, number.into());
        let then = self.region(resume);
        self.ir.effect(JavaOp::If { test, then, otherwise: Region::default() });
    }

    fn attempt(&mut self, body: &Stmt, handle: impl FnOnce(&mut Self, Value)) {
        let body = self.region(|builder| builder.statement(body));
        let throwable = self.module.program.known(known::THROWABLE);
        let throwable = self.module.ty(&throwable);
        let caught = self.ir.function.new_value(throwable);
        let handler = self.region(|builder| handle(builder, caught));
        self.ir.effect(JavaOp::Try { body, caught: Def(caught), handler });
    }

    pub(super) fn try_catch(&mut self, body: &Stmt, catches: &[Catch]) {
        self.attempt(body, |builder, caught| {
            let label = builder.ir.function.new_label();
            let body = builder.region(|builder| {
                catches.iter().for_each(|catch| builder.catch(catch, caught, label));
                builder.ir.effect(JavaOp::Throw { exception: caught });
            });
            builder.ir.effect(CoreOp::Block { label, body });
        });
    }

    fn catch(&mut self, catch: &Catch, caught: Value, handled: ir::Label) {
        let mut test = None;
        for ty in &catch.types {
            let class = self.module.class(ty);
            let matches = self.ir.value(JavaOp::InstanceOf { value: caught, class }, ir::Type::BOOL);
            test = Some(test.map_or(matches, |earlier| self.ir.binary(BinaryOp::Or, earlier, matches)));
        }
        let Some(test) = test else { return };
        let then = self.region(|builder| {
            let (throwable, ty) =
                (builder.module.program.known(known::THROWABLE), builder.module.program[catch.variable].ty.clone());
            let value = builder.cast(caught, &throwable, &ty);
            builder.declaration_of(catch.variable, Some(value));
            builder.statement(&catch.body);
            if !builder.has_left() {
                builder.ir.effect(CoreOp::Break { label: handled });
            }
        });
        self.ir.effect(JavaOp::If { test, then, otherwise: Region::default() });
    }
}
