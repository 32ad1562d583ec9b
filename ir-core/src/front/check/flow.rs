//! Definite assignment: no variable is read before it has a value, and none that is final or captured gets a second.

use alloc::vec;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::*;
use crate::front::symbols::{FieldId, Nesting};
use crate::ir::UnaryOp;

pub(super) fn check(program: &mut Program, body: &Body, method: Option<MethodId>) {
    // Code that failed is missing from the body, and its assignments with it.
    if body.has_failures {
        return;
    }
    let mut flow = Flow {
        program,
        state: State::default(),
        slots: HashMap::new(),
        jumps: Vec::new(),
        reassigned: HashSet::new(),
        captured: Vec::new(),
        shared: body.bindings.iter().copied().collect(),
        first_assignments: Vec::new(),
    };
    let blanks = method.map_or_else(Vec::new, |method| flow.blank_finals(method));
    blanks.iter().for_each(|&field| flow.track(Tracked::Field(field)));
    flow.statements(&body.statements);
    flow.land(Jump::Return, 0);
    if let Some(method) = method.filter(|&method| flow.program[method].is_constructor) {
        for field in blanks.into_iter().filter(|&field| flow.state.has(flow.slots[&Tracked::Field(field)])) {
            let at = if flow.program[method].decl().is_some() {
                flow.program[method].span
            } else {
                flow.program[field].span
            };
            flow.program.diagnostics.push(leaves_final(&flow.program[field].name, at));
        }
    }
    for (local, span) in flow.captured {
        if flow.reassigned.remove(&local) {
            let Local { name, span: declared_at, .. } = &flow.program[local];
            let error =
                Diagnostic::error(span, format!("`{name}` changes, so a lambda or a local class cannot use it"));
            let error = error
                .with_label(*declared_at, "declared here")
                .with_help("copy it to a variable that is assigned once");
            flow.program.diagnostics.push(error);
        }
    }
}

pub(super) fn leaves_final(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("initialisation may leave the final field `{name}` unassigned"))
}

pub(super) fn assigns_final(name: &str, span: Span, declared_at: Span) -> Diagnostic {
    Diagnostic::error(span, format!("cannot assign to `{name}`, which is final"))
        .with_label(declared_at, "declared here")
}

struct Flow<'p> {
    program: &'p mut Program,
    state: State,
    /// For each variable declared without a value, the bit for "may be unassigned". The next is for "may be assigned".
    slots: HashMap<Tracked, usize>,
    /// The jumps that have not yet arrived.
    jumps: Vec<(Jump, State)>,
    shared: HashSet<LocalId>,
    reassigned: HashSet<LocalId>,
    captured: Vec<(LocalId, Span)>,
    /// Assignments that are a variable's first unless a loop repeats them.
    first_assignments: Vec<(Tracked, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tracked {
    Local(LocalId),
    Field(FieldId),
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Continue(Label),
    Return,
}

/// A set of possibilities, so that paths join by union. In code that cannot be reached it is empty.
#[derive(Clone, Default)]
struct State(SmallVec<[u64; 2]>);

/// The bits for "may be unassigned".
const UNASSIGNED: u64 = 0x5555_5555_5555_5555;

impl State {
    fn has(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    fn set(&mut self, bit: usize, value: bool) {
        self.0.resize(self.0.len().max(bit / 64 + 1), 0);
        self.0[bit / 64] = self.0[bit / 64] & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
    }

    fn join(&mut self, other: &State) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    /// Follows this path with a `finally` block that ends in the state `finally`.
    fn pass_through(&mut self, finally: &State) {
        for (position, word) in self.0.iter_mut().enumerate() {
            *word &= finally.0.get(position).unwrap_or(&0) | !UNASSIGNED;
        }
    }
}

impl Flow<'_> {
    /// The final fields that a constructor must assign itself. With an initialiser block, any may be its business.
    fn blank_finals(&mut self, method: MethodId) -> Vec<FieldId> {
        let class = self.program[method].class;
        let mut written =
            self.program[method].decl().into_iter().flat_map(|decl| &decl.body).flat_map(|it| &it.statements);
        let delegates = written.any(|it| matches!(it.kind, ast::StmtKind::ConstructorCall { is_super: false, .. }));
        if !self.program[method].is_constructor || delegates || self.program[class].has_initializer_block(false) {
            return Vec::new();
        }
        let mut fields = self.program.members(class).fields.clone();
        fields.retain(|&field| !self.program[field].is_static && self.program[field].is_blank_final());
        fields
    }

    fn track(&mut self, variable: Tracked) {
        let next = 2 * self.slots.len();
        let slot = *self.slots.entry(variable).or_insert(next);
        self.state.set(slot, true);
        self.state.set(slot + 1, false);
    }

    fn take(&mut self) -> State {
        core::mem::take(&mut self.state)
    }

    /// Joins the paths that have jumped to `jump` since there were `mark` jumps.
    fn land(&mut self, jump: Jump, mark: usize) {
        for (_, state) in self.jumps.extract_if(mark.., |(pending, _)| *pending == jump) {
            self.state.join(&state);
        }
    }

    fn leave(&mut self, jump: Jump) {
        let state = self.take();
        self.jumps.push((jump, state));
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        let mark = self.jumps.len();
        match &statement.kind {
            StmtKind::Block(statements) => self.statements(statements),
            StmtKind::Declare(local, None) => self.track(Tracked::Local(*local)),
            StmtKind::Declare(local, Some(value)) => self.declaration(*local, value),
            StmtKind::Expr(value) => self.expression(value),
            StmtKind::If(test, then, otherwise) => {
                let when_false = self.condition(test);
                self.statement(then);
                let after_then = core::mem::replace(&mut self.state, when_false);
                otherwise.iter().for_each(|otherwise| self.statement(otherwise));
                self.state.join(&after_then);
            }
            StmtKind::Loop(repeated) => self.repeat(repeated),
            StmtKind::Switch { label, selector, cases } => {
                self.switch(selector, cases);
                self.land(Jump::Break(*label), mark);
            }
            StmtKind::Labeled(label, body) => {
                self.statement(body);
                self.land(Jump::Break(*label), mark);
            }
            StmtKind::Break(label) => self.leave(Jump::Break(*label)),
            StmtKind::Continue(label) => self.leave(Jump::Continue(*label)),
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.expression(value));
                self.leave(Jump::Return);
            }
            StmtKind::Throw(value) => {
                self.expression(value);
                self.take();
            }
            StmtKind::TryCatch(body, catches) => self.try_catch(body, catches),
            StmtKind::TryFinally(body, finally) => self.try_finally(body, finally),
            StmtKind::Enclose { outer, .. } => outer.iter().for_each(|outer| self.expression(outer)),
            StmtKind::Failed(_) => _ = self.take(),
        }
    }

    /// A variable is in scope, and unassigned, in its own initialiser. It then gives its slot back, unless that is not
    /// the last or another case of a switch sees it.
    fn declaration(&mut self, local: LocalId, value: &Expr) {
        self.track(Tracked::Local(local));
        let slots = self.slots.len();
        self.expression(value);
        self.assign(&Place::Local(local), value.span);
        if self.slots.len() == slots && !self.shared.contains(&local) {
            self.slots.remove(&Tracked::Local(local));
        }
    }

    fn repeat(&mut self, repeated: &Loop) {
        let mark = self.jumps.len();
        self.statements(&repeated.init);
        let (outer_slots, earlier) = (2 * self.slots.len(), self.first_assignments.len());
        let early_exit = (repeated.form != LoopForm::Do).then(|| self.condition(&repeated.test));
        self.statement(&repeated.body);
        self.land(Jump::Continue(repeated.label), mark);
        self.statements(&repeated.update);
        let exit = early_exit.unwrap_or_else(|| self.condition(&repeated.test));
        for (variable, span) in self.first_assignments.split_off(earlier) {
            match self.slots.get(&variable).filter(|&&slot| slot < outer_slots) {
                Some(slot) if self.state.has(slot + 1) => self.reassign(variable, span),
                Some(_) => self.first_assignments.push((variable, span)),
                None => {}
            }
        }
        self.state = exit;
        self.land(Jump::Break(repeated.label), mark);
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) {
        self.expression(selector);
        let mut entry = self.take();
        for case in cases {
            self.state.join(&entry);
            let known = self.slots.len();
            self.statements(&case.body);
            // A jump to a later case passes over this one's declarations.
            (known..self.slots.len()).for_each(|slot| entry.set(2 * slot, true));
        }
        if cases.iter().all(|case| !case.is_default) {
            self.state.join(&entry);
        }
    }

    fn try_catch(&mut self, body: &Stmt, catches: &[Catch]) {
        let (mut entry, outer_slots, earlier) =
            (self.state.clone(), 2 * self.slots.len(), self.first_assignments.len());
        self.statement(body);
        // The exception may come after any assignment.
        let assigned = self.first_assignments[earlier..].iter().filter_map(|(variable, _)| self.slots.get(variable));
        assigned.filter(|&&slot| slot < outer_slots).for_each(|slot| entry.set(slot + 1, true));
        let mut after = self.take();
        for catch in catches {
            self.state = entry.clone();
            self.statement(&catch.body);
            after.join(&self.state);
        }
        self.state = after;
    }

    fn try_finally(&mut self, body: &Stmt, finally: &Stmt) {
        let (entry, mark) = (self.state.clone(), self.jumps.len());
        self.statement(body);
        let (mut after, passing) = (core::mem::replace(&mut self.state, entry), self.jumps.len());
        self.statement(finally);
        self.jumps[mark..passing].iter_mut().for_each(|(_, state)| state.pass_through(&self.state));
        after.pass_through(&self.state);
        self.state = after;
    }

    /// Leaves the state for when `test` is true, and gives that for when it is false.
    fn condition(&mut self, test: &Expr) -> State {
        match &test.kind {
            _ if test.is(true) => State::default(),
            _ if test.is(false) => self.take(),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let when_false = self.condition(operand);
                core::mem::replace(&mut self.state, when_false)
            }
            ExprKind::AndThen(left, right) => {
                let mut when_false = self.condition(left);
                when_false.join(&self.condition(right));
                when_false
            }
            ExprKind::OrElse(left, right) => {
                let when_false = self.condition(left);
                let when_true = core::mem::replace(&mut self.state, when_false);
                let when_false = self.condition(right);
                self.state.join(&when_true);
                when_false
            }
            ExprKind::Conditional(parts) => {
                let otherwise = self.condition(&parts[0]);
                let mut when_false = self.condition(&parts[1]);
                let when_true = core::mem::replace(&mut self.state, otherwise);
                when_false.join(&self.condition(&parts[2]));
                self.state.join(&when_true);
                when_false
            }
            _ => {
                self.expression(test);
                self.state.clone()
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::AndThen(..) | ExprKind::OrElse(..) | ExprKind::Conditional(_) => {
                let when_false = self.condition(expr);
                self.state.join(&when_false);
            }
            ExprKind::Sequence(statements, last) => {
                self.statements(statements);
                self.expression(last);
            }
            ExprKind::Read(place) => {
                self.expressions(place.operands());
                self.read(place, expr.span);
            }
            ExprKind::Assign(place, value) | ExprKind::Update { place, value, .. } => {
                self.expressions(place.operands());
                if matches!(expr.kind, ExprKind::Update { .. }) {
                    self.read(place, expr.span);
                }
                self.expression(value);
                self.assign(place, expr.span);
            }
            ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand)
            | ExprKind::Cast(operand)
            | ExprKind::Unerase(operand)
            | ExprKind::InstanceOf(operand, _)
            | ExprKind::Bind(_, operand)
            | ExprKind::ArrayLength(operand) => self.expression(operand),
            ExprKind::Chain(first, steps) => {
                self.expression(first);
                steps.iter().for_each(|step| self.expression(&step.right));
            }
            ExprKind::Concat(parts)
            | ExprKind::NewArray(parts)
            | ExprKind::ArrayOf(parts)
            | ExprKind::Dispatch { arguments: parts, .. } => self.expressions(parts),
            ExprKind::Call(call) => self.expressions(call.receiver.iter().chain(&call.arguments)),
            ExprKind::New(new) => {
                self.expressions(new.outer.iter().chain(&new.arguments));
                self.capture(new.class, expr.span);
            }
            ExprKind::Constant(_)
            | ExprKind::Null
            | ExprKind::ClassLiteral(_)
            | ExprKind::Current
            | ExprKind::Failed(_) => {}
        }
    }

    fn expressions<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr>) {
        parts.into_iter().for_each(|part| self.expression(part));
    }

    fn capture(&mut self, class: ClassId, span: Span) {
        if self.program[class].nesting == Nesting::Capturing {
            for local in self.program.captures(class) {
                self.read(&Place::Local(local), span);
                self.captured.push((local, span));
            }
        }
    }

    /// The variable that a place is, if it is of a kind that is followed.
    fn variable(&self, place: &Place) -> Option<Tracked> {
        match place {
            Place::Local(local) => Some(Tracked::Local(*local)),
            Place::Field(Some(object), field) => {
                let this = self.program[self.program[*field].class].this;
                let is_own = matches!(object.kind, ExprKind::Read(Place::Local(local)) if local == this);
                Some(Tracked::Field(*field)).filter(|field| is_own && self.slots.contains_key(field))
            }
            _ => None,
        }
    }

    /// Its name, its declaration, and whether it is final.
    fn describe(&self, variable: Tracked) -> (&Name, Span, bool) {
        match variable {
            Tracked::Local(id) => (&self.program[id].name, self.program[id].span, self.program[id].is_final),
            Tracked::Field(id) => (&self.program[id].name, self.program[id].span, true),
        }
    }

    fn read(&mut self, place: &Place, span: Span) {
        let Some(variable) = self.variable(place) else { return };
        let Some(&slot) = self.slots.get(&variable).filter(|&&slot| self.state.has(slot)) else { return };
        let (name, declared_at, _) = self.describe(variable);
        if !name.is_empty() {
            let error = Diagnostic::error(span, format!("`{name}` may not have been assigned here"));
            self.program.diagnostics.push(error.with_label(declared_at, "declared here without a value"));
        }
        self.state.set(slot, false);
    }

    fn assign(&mut self, place: &Place, span: Span) {
        let Some(variable) = self.variable(place) else { return };
        let Some(&slot) = self.slots.get(&variable) else { return self.reassign(variable, span) };
        if self.state.has(slot + 1) {
            self.reassign(variable, span);
        } else {
            self.first_assignments.push((variable, span));
        }
        self.state.set(slot, false);
        self.state.set(slot + 1, true);
    }

    fn reassign(&mut self, variable: Tracked, span: Span) {
        if let (name, declared_at, true) = self.describe(variable) {
            let error = assigns_final(name, span, declared_at);
            self.program.diagnostics.push(error);
        } else if let Tracked::Local(local) = variable {
            self.reassigned.insert(local);
        }
    }
}

impl Place {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Place::Local(_) | Place::Field(None, _) => Vec::new(),
            Place::Field(Some(object), _) => vec![object],
            Place::Element(array, index) => vec![array, index],
        }
    }
}
