//! Branches, loops and jumps. A `goto` is printed only where Java has a labelled jump, or C no better form.

use super::super::expression::Expr;
use super::super::statement::{Line, Statement};
use super::super::types::declaration;
use super::Printer;
use super::folding::Folded;
use crate::analysis::access::Holder;
use crate::analysis::{is_barrier, is_shuffle};
use crate::ir::{BinaryOp, Case, CoreOp, Inst, Item, Label, Op, Region, Scalar, Value};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use ecow::{EcoString, eco_format};

/// A statement that jumps can name.
pub(super) struct Exit {
    label: Label,
    /// For each [`Jump`], whether C's keyword binds to this statement.
    binds: [bool; 2],
    /// Whether C's `continue` would skip statements that belong between two iterations.
    has_epilogue: bool,
    /// For each [`Jump`], the C label once a `goto` needs it.
    labels: [Option<EcoString>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Jump {
    Break,
    Continue,
}

/// A printed region.
struct Arm {
    statements: Vec<Statement>,
    result: Option<Box<(Expr, Folded)>>,
}

const LOOP: [bool; 2] = [true, true];
const SWITCH: [bool; 2] = [true, false];
const BLOCK: [bool; 2] = [false, false];

impl Printer<'_> {
    pub(super) fn control(&mut self, inst: &Inst, op: &CoreOp, previous: Option<&Inst>) {
        match *op {
            CoreOp::If { test, ref then, ref otherwise } => self.choice(inst, test, then, otherwise),
            CoreOp::While { label, body_first, ref test, ref body, ref update } => {
                self.while_loop(inst, label, body_first, [test, body, update], previous);
            }
            CoreOp::For { label, ref body, .. } => self.for_loop(inst, label, body),
            CoreOp::Switch { label, selector, ref cases } => self.switch(inst, label, selector, cases),
            CoreOp::Block { label, ref body } => self.block(inst, label, body),
            _ => self.unprintable(inst),
        }
    }

    pub(super) fn jump(&mut self, label: Label, jump: Jump) {
        let Some(index) = self.exits.iter().rposition(|exit| exit.label == label) else { return };
        let is_nearest = self.exits.iter().rposition(|exit| exit.binds[jump as usize]) == Some(index);
        let (keyword, place) = [("break;", "end"), ("continue;", "next")][jump as usize];
        if is_nearest && !(jump == Jump::Continue && self.exits[index].has_epilogue) {
            return self.jump_statement(keyword);
        }
        let hint = self.function.labels[label].as_ref().map_or(place.into(), |name| eco_format!("{name}_{place}"));
        let name = self.exits[index].labels[jump as usize].get_or_insert_with(|| self.namer.invent(&hint));
        let text = eco_format!("goto {name};");
        self.jump_statement(text);
    }

    /// Prints a region whose names last until the caller closes their scope.
    fn open_region(&mut self, region: &Region) -> Arm {
        let outer = (mem::take(&mut self.out), self.folding.enter(), self.hoists);
        self.hoists = self.hoists && region.any(&mut is_barrier);
        self.insts(&region.insts);
        let result = region.result.filter(|_| !region.leaves()).map(|result| self.yielded(result));
        self.folding.exit(outer.1);
        self.hoists = outer.2;
        Arm { statements: mem::replace(&mut self.out, outer.0), result }
    }

    #[inline(never)]
    fn yielded(&mut self, result: Value) -> Box<(Expr, Folded)> {
        self.folding.suspend();
        Box::new((self.operand(result), self.folding.suspend()))
    }

    fn region(&mut self, region: &Region) -> Arm {
        let scope = self.namer.open();
        let arm = self.open_region(region);
        self.namer.close(scope);
        arm
    }

    /// Prints a region that jumps can leave. Returns it with the C label that must follow the statement, if any.
    fn body(
        &mut self,
        label: Label,
        binds: [bool; 2],
        has_epilogue: bool,
        body: &Region,
    ) -> (Vec<Statement>, Option<EcoString>) {
        self.exits.push(Exit { label, binds, has_epilogue, labels: [None, None] });
        let mut statements = Vec::from_iter((binds == LOOP).then(|| self.reentry(body)).flatten());
        statements.append(&mut self.open_region(body).statements);
        let [end, next] = self.exits.pop().map(|exit| exit.labels).unwrap_or_default();
        // C++ lets no `goto` pass a declaration that stays in scope.
        if next.is_some() && statements.iter().any(|statement| matches!(statement, Statement::Line(_))) {
            statements = [Statement::braces(Line::default(), statements)].into();
        }
        statements.extend(next.as_deref().map(c_label));
        (statements, end)
    }

    fn choice(&mut self, inst: &Inst, test: Value, then: &Region, otherwise: &Region) {
        let head = self.choice_head(inst, test);
        let arms = [self.region(then), self.region(otherwise)];
        self.join(inst, head, arms);
    }

    /// The test, and the result's name. That is taken before the arms take theirs, so that none of them hides it.
    #[inline(never)]
    fn choice_head(&mut self, inst: &Inst, test: Value) -> Box<(Expr, Folded, Option<EcoString>)> {
        let test = self.operand(test);
        self.flush_for(inst);
        if inst.result.is_none() {
            self.flush_costly();
        }
        let named = inst.result.filter(|&result| self.function.values[result].name.is_some());
        let name = named.map(|result| self.name_value(result, "t"));
        Box::new((test, self.folding.suspend(), name))
    }

    #[inline(never)]
    #[expect(clippy::boxed_local, reason = "the box keeps the frames of nested branches small")]
    fn join(&mut self, inst: &Inst, head: Box<(Expr, Folded, Option<EcoString>)>, mut arms: [Arm; 2]) {
        let (test, folded, name) = *head;
        self.begin(inst.loc);
        self.folding.absorb(folded);
        let Some(result) = inst.result else { return self.branch(&test, arms) };
        let ty = self.type_name(Holder::Value(result));
        if arms.iter().all(|arm| arm.statements.is_empty())
            && let [Arm { result: Some(then), .. }, Arm { result: Some(otherwise), .. }] = arms
        {
            let value = conditional(&test, &then.0, &otherwise.0, self.type_of(result).scalar());
            self.folding.absorb(then.1);
            self.folding.absorb(otherwise.1);
            let Some(name) = name else { return self.define(inst, value) };
            self.declare(&ty, &name, Some(&value));
            return self.bind(result, Expr::name(name));
        }
        let name = Expr::name(name.unwrap_or_else(|| self.namer.invent("t")));
        self.declare(&ty, &name.text, None);
        let head = self.folding.suspend();
        for arm in &mut arms {
            if let Some(value) = arm.result.take() {
                self.begin(inst.loc);
                self.folding.absorb(value.1);
                arm.statements.push(Statement::Expression(self.located(name.assignment(&value.0))));
            }
        }
        self.begin(inst.loc);
        self.folding.absorb(head);
        self.branch(&test, arms);
        self.bind(result, name);
    }

    fn branch(&mut self, test: &Expr, arms: [Arm; 2]) {
        let [mut then, mut otherwise] = arms.map(|arm| arm.statements);
        let mut test = test.clone();
        if then.is_empty() && !otherwise.is_empty() {
            test = test.negated();
            mem::swap(&mut then, &mut otherwise);
        }
        self.out.push(Statement::If { test: self.located(test.text), then, otherwise });
    }

    fn while_loop(
        &mut self,
        inst: &Inst,
        label: Label,
        body_first: bool,
        regions: [&Region; 3],
        previous: Option<&Inst>,
    ) {
        let [test, body, update] = regions;
        let init = self.loop_init(inst, previous);
        let scope = self.namer.open();
        let (test, update) = (self.open_region(test), self.open_region(update).statements);
        let is_clause = update.iter().all(|statement| matches!(statement, Statement::Expression(_)));
        let has_epilogue = if body_first { !update.is_empty() || !test.statements.is_empty() } else { !is_clause };
        let (body, end) = self.body(label, LOOP, has_epilogue, body);
        self.namer.close(scope);
        self.begin(inst.loc);
        if body_first {
            self.do_statement(body, update, test);
        } else {
            self.while_statement(init && is_clause, test, body, update, is_clause);
        }
        self.out.extend(end.as_deref().map(c_label));
    }

    /// Flushes for a loop. Says whether the last statement declares a variable that only the loop uses.
    #[inline(never)]
    fn loop_init(&mut self, inst: &Inst, previous: Option<&Inst>) -> bool {
        let printed = self.out.len();
        self.flush_for(inst);
        self.flush_costly();
        let Some(&Op::Core(CoreOp::Declare { var, init: Some(_) })) = previous.map(|inst| &inst.op) else {
            return false;
        };
        let mut mentions = 1;
        inst.walk(&mut |inst| {
            inst.op.for_each_item(|item| mentions += u32::from(matches!(item, Item::Var(v) if v == var)))
        });
        !self.hoists && printed == self.out.len() && mentions == self.usage.mentions[var]
    }

    /// The test of a loop. Where it needs statements, they end in a `break`, and the test that is left is `None`.
    fn loop_test(&mut self, test: Arm) -> (Vec<Statement>, Option<Expr>) {
        let Arm { mut statements, result } = test;
        let Some((test, folded)) = result.map(|result| *result) else { return (statements, None) };
        self.folding.absorb(folded);
        if statements.is_empty() {
            return (statements, Some(test));
        }
        let then = [Statement::Jump(self.located("break;"))].into();
        statements.push(Statement::If { test: self.located(test.negated().text), then, otherwise: Vec::new() });
        (statements, None)
    }

    #[inline(never)]
    fn while_statement(
        &mut self,
        takes_init: bool,
        test: Arm,
        mut body: Vec<Statement>,
        mut update: Vec<Statement>,
        is_clause: bool,
    ) {
        let (mut statements, test) = self.loop_test(test);
        statements.append(&mut body);
        let mut head = self.located("");
        if !is_clause || update.is_empty() {
            statements.append(&mut update);
            head.text = eco_format!("while ({})", test.map_or("true".into(), |test| test.text));
        } else {
            let init = if takes_init { self.out.pop() } else { None };
            let mut clause = |statement: Statement| match statement {
                Statement::Expression(line) | Statement::Line(line) => {
                    head.origin.extend(&line.origin);
                    line.text
                }
                _ => EcoString::new(),
            };
            let init = init.map_or(";".into(), &mut clause);
            let update = update.into_iter().map(clause).collect::<Vec<_>>().join(", ");
            head.text =
                eco_format!("for ({init}{}; {update})", test.map_or(EcoString::new(), |test| eco_format!(" {test}")));
        }
        self.out.push(Statement::braces(head, statements));
    }

    #[inline(never)]
    fn do_statement(&mut self, mut body: Vec<Statement>, update: Vec<Statement>, test: Arm) {
        let head = self.located("do");
        let (statements, test) = self.loop_test(test);
        body.extend(update.into_iter().chain(statements));
        let tail = self.located(eco_format!("while ({});", test.map_or("true".into(), |test| test.text)));
        self.out.push(Statement::Braces { head, body, tail: Some(tail) });
    }

    fn for_loop(&mut self, inst: &Inst, label: Label, body: &Region) {
        let scope = self.namer.open();
        let head = self.for_head(inst);
        let (body, end) = self.body(label, LOOP, false, body);
        self.namer.close(scope);
        self.out.push(Statement::braces(head, body));
        self.out.extend(end.as_deref().map(c_label));
    }

    #[inline(never)]
    fn for_head(&mut self, inst: &Inst) -> Line {
        let Op::Core(CoreOp::For { index, start, compare, end, step, plain, unroll, .. }) = inst.op else {
            return Line::default();
        };
        let start = self.operand(start);
        // C evaluates these two in every iteration, so nothing in the loop, or in another work-item, may change them.
        self.flush_for(inst);
        let (end, step) = (self.loaded(end), self.loaded(step));
        self.flush_costly();
        let ty = self.type_of(index.0).scalar().unwrap_or(Scalar::Int);
        let hoists = self.hoists;
        self.hoists = hoists && inst.any(&mut is_barrier);
        let name = Expr::name(self.name_value(index.0, "i"));
        let mut init = name.text.clone();
        if self.hoists {
            self.declare(self.spelling.scalar(ty), &init, None);
        } else {
            init = declaration(self.spelling.scalar(ty), &init);
            if unroll {
                self.line("#pragma unroll");
            } else if inst.op.regions()[0].insts.iter().any(is_shuffle) {
                // Each iteration waits for a shuffle, so unrolling further would only slow the compile.
                self.line("#pragma unroll 4");
            }
        }
        self.hoists = hoists;
        let (test, next) =
            (self.compare(compare, ty, &name, &end), self.binary(BinaryOp::Add, ty, &name, &step, plain));
        let head = self.located(eco_format!("for ({init} = {}; {test}; {})", start.assigned(), name.assignment(&next)));
        self.bind(index.0, name);
        head
    }

    fn switch(&mut self, inst: &Inst, label: Label, selector: Value, cases: &[Case]) {
        let head = self.switch_head(inst, selector);
        self.exits.push(Exit { label, binds: SWITCH, has_epilogue: false, labels: [None, None] });
        let mut body = Vec::new();
        for case in cases {
            let statements = self.region(&case.body).statements;
            body.push(Statement::braces(self.case_head(case), statements));
        }
        self.out.push(Statement::braces(head, body));
        let [end, _] = self.exits.pop().map(|exit| exit.labels).unwrap_or_default();
        self.out.extend(end.as_deref().map(c_label));
    }

    #[inline(never)]
    fn switch_head(&mut self, inst: &Inst, selector: Value) -> Line {
        let selector = self.operand(selector);
        self.flush_for(inst);
        self.flush_costly();
        self.located(eco_format!("switch ({})", selector.promoted()))
    }

    #[inline(never)]
    fn case_head(&self, case: &Case) -> Line {
        let keys = case.keys.iter().map(|&key| eco_format!("case {}:", self.constant(key.into())));
        Line::bare(keys.chain(case.is_default.then(|| "default:".into())).collect::<Vec<_>>().join(" "))
    }

    fn block(&mut self, inst: &Inst, label: Label, body: &Region) {
        if !self.usage.is_broken[label] {
            return self.insts(&body.insts);
        }
        self.flush_for(inst);
        self.flush_costly();
        let scope = self.namer.open();
        let (body, end) = self.body(label, BLOCK, false, body);
        self.namer.close(scope);
        self.out.push(Statement::braces(Line::default(), body));
        self.out.extend(end.as_deref().map(c_label));
    }
}

/// `test ? then : otherwise`, or the `&&` or `||` that it was in Java.
fn conditional(test: &Expr, then: &Expr, otherwise: &Expr, ty: Option<Scalar>) -> Expr {
    let truth = |arm: &Expr| arm.integer().filter(|_| ty == Some(Scalar::Bool));
    match (truth(then), truth(otherwise)) {
        (_, Some(0)) => Expr::binary(test, "&&", then),
        (Some(1), _) => Expr::binary(test, "||", otherwise),
        (Some(0), _) => Expr::binary(&test.negated(), "&&", otherwise),
        (_, Some(1)) => Expr::binary(&test.negated(), "||", then),
        _ => Expr::conditional(test, then, otherwise),
    }
}

fn c_label(name: &str) -> Statement {
    Statement::Line(Line::bare(eco_format!("{name}:;")))
}
