//! Every form of `switch`, as a switch on an `int`: the value, an ordinal, or the number of the first case that matches.

use alloc::boxed::Box;
use alloc::vec;

use hashbrown::{HashMap, HashSet};

use super::conversions::{convert, is_int_or_less};
use super::statements::TargetKind;
use super::*;
use crate::front::symbols::{FieldId, FieldOrigin};
use crate::syntax::ast::{BinaryOp, CaseLabel, TypeDeclKind};

/// A switch whose cases are being checked.
struct Selection {
    subject: LocalId,
    ty: Type,
    /// The tests that number the first matching case, where a table of keys will not do.
    tests: Option<Vec<(i32, Expr)>>,
    keys: HashSet<Constant>,
    cases: Vec<Case>,
    takes_null: bool,
    /// Whether a `default`, or a pattern as wide, takes whatever is left.
    is_total: bool,
    /// The types of the patterns that have no guard.
    covered: Vec<Type>,
    /// Those of them that match whatever has the type.
    taken: Vec<Type>,
}

impl Checker<'_> {
    pub(super) fn switch_statement(&mut self, switch: &ast::Switch, span: Span) -> Checked<Stmt> {
        let (checked, target) = self.with_target(TargetKind::Switch, Vec::new(), |it| it.switch(switch, false, span));
        self.frame.is_alive |= target.is_broken || checked.is_err();
        checked
    }

    pub(super) fn switch_expression(
        &mut self,
        switch: &ast::Switch,
        target: Option<&Type>,
        span: Span,
    ) -> Checked<Expr> {
        let kind = TargetKind::SwitchExpression { target: target.cloned(), yields: Vec::new() };
        let was_alive = self.frame.is_alive;
        let (checked, left) = self.with_target(kind, Vec::new(), |checker| checker.switch(switch, true, span));
        let falls_out = core::mem::replace(&mut self.frame.is_alive, was_alive);
        let (mut checked, TargetKind::SwitchExpression { yields, .. }) = (checked?, left.kind) else {
            return Err(Failure::reported(span));
        };
        if (falls_out || yields.is_empty()) && !self.frame.body.has_failures {
            return invalid(span, "every case of a switch expression must end with `yield` or `throw`");
        }
        let arms: Vec<&Expr> = yields.iter().map(|(_, value)| value).collect();
        let ty = if arms.is_empty() { Type::failed() } else { self.common_type(&arms, target, true) };
        let result = self.temporary(ty.clone(), span);
        let mut stores = HashMap::new();
        for (at, value) in yields {
            stores.insert(at, self.arm(value, &ty)?.store(Place::Local(result)));
        }
        insert_stores(&mut checked, left.label, &mut stores);
        Ok(self.read_local(result, span).after(vec![StmtKind::Declare(result, None).at(span), checked]))
    }

    /// The value is stored later, when the type of the whole switch is known.
    pub(super) fn yield_statement(&mut self, value: &ast::Expr, span: Span) -> Checked<Stmt> {
        let found = self.frame.targets.iter().enumerate().rev().find_map(|(depth, it)| match &it.kind {
            TargetKind::SwitchExpression { target, .. } => Some((depth, it.label, target.clone())),
            _ => None,
        });
        let Some((depth, label, target)) = found else { return invalid(span, "`yield` needs a switch expression") };
        let value = self.value_for(value, target.as_ref());
        self.frame.is_alive = false;
        if let TargetKind::SwitchExpression { yields, .. } = &mut self.frame.targets[depth].kind {
            yields.push((span, value?));
        }
        Ok(StmtKind::Break(label).at(span))
    }

    fn switch(&mut self, switch: &ast::Switch, is_expression: bool, span: Span) -> Checked<Stmt> {
        let selector = self.value(&switch.selector)?;
        self.require_present(&selector.ty, selector.span)?;
        if selector.ty.primitive().is_some_and(|primitive| !is_int_or_less(primitive)) {
            return invalid(selector.span, format!("cannot switch on a `{}`", self.show(&selector.ty)));
        }
        let is_modern = switch.cases.iter().flat_map(|case| &case.labels).any(|label| match label {
            CaseLabel::Constant(constant) => matches!(constant.kind, ast::ExprKind::Literal(ast::Literal::Null)),
            label => matches!(label, CaseLabel::Pattern(_)),
        });
        let (ty, mut statements) = (selector.ty.clone(), Vec::new());
        let has_keys = self.program.unboxed(&ty).is_some_and(is_int_or_less) || self.enum_of(&ty).is_some();
        let mut selection = Selection {
            subject: self.hold(selector, &mut statements),
            ty,
            tests: (is_modern || !has_keys).then(Vec::new),
            keys: HashSet::new(),
            cases: Vec::new(),
            takes_null: false,
            is_total: false,
            covered: Vec::new(),
            taken: Vec::new(),
        };
        let label = self.frame.targets.last().map_or(Label(0), |target| target.label);
        self.scoped(|checker| switch.cases.iter().try_for_each(|case| checker.case(&mut selection, case, label)))?;
        if !selection.is_total && (is_expression || is_modern) {
            self.complete_cases(&mut selection, label, span)?;
        }
        self.frame.is_alive |= selection.cases.iter().all(|case| !case.is_default);
        let selector = self.selector(&mut selection, &mut statements, switch.selector.span)?;
        statements.push(StmtKind::Switch { label, selector, cases: selection.cases }.at(span));
        Ok(StmtKind::Block(statements).at(span))
    }

    fn case(&mut self, selection: &mut Selection, case: &ast::Case, label: Label) -> Checked<()> {
        let (mut checked, mut tests) = (Case { keys: Vec::new(), is_default: false, body: Vec::new() }, Vec::new());
        let mark = self.declared.len();
        for written in &case.labels {
            match written {
                CaseLabel::Constant(constant) => {
                    self.case_constant(selection, constant, &mut checked.keys, &mut tests)?
                }
                CaseLabel::Pattern(pattern) => tests.push(self.case_pattern(selection, pattern, case, &mut checked)?),
                CaseLabel::Default if selection.is_total => {
                    return invalid(case.span, "this switch has a default already");
                }
                CaseLabel::Default => (checked.is_default, selection.is_total) = (true, true),
            }
        }
        if let Some(numbered) = selection.tests.as_mut().filter(|_| !tests.is_empty()) {
            let number = selection.cases.len() as i32;
            checked.keys = vec![number];
            numbered.extend(tests.into_iter().map(|test| (number, test)));
        }
        let binds = self.declared.len() > mark;
        if binds && self.frame.is_alive && !selection.cases.is_empty() && !self.frame.body.has_failures {
            self.report(
                Diagnostic::error(case.span, "the case before this one falls through to its pattern")
                    .with_help("end it with `break`"),
            );
        }
        self.frame.is_alive = true;
        checked.body = self.statements(&case.body);
        if case.arrow && self.frame.is_alive {
            match self.frame.targets.last_mut() {
                Some(target @ statements::Target { kind: TargetKind::Switch, .. }) => target.is_broken = true,
                _ if self.frame.body.has_failures => {}
                _ => return invalid(case.span, "this case must end with `yield` or `throw`"),
            }
            checked.body.push(StmtKind::Break(label).at(case.span));
            self.frame.is_alive = false;
        }
        // The variables of a `case ..:` stay in scope for the later ones, but those of its patterns do not.
        if binds {
            self.close_scope(mark);
        }
        for declared in &self.declared[mark..] {
            if let Declared::Variable(name) = declared {
                self.passed_over
                    .extend(self.scope.variables.get(name).filter(|&&it| self.program[it].constant.is_none()));
            }
        }
        selection.cases.push(checked);
        Ok(())
    }

    fn case_constant(
        &mut self,
        selection: &mut Selection,
        written: &ast::Expr,
        keys: &mut Vec<i32>,
        tests: &mut Vec<Expr>,
    ) -> Checked<()> {
        let (span, enumeration) = (written.span, self.enum_of(&selection.ty));
        let value = match (&written.kind, enumeration) {
            (ast::ExprKind::Name(name), Some(class)) => {
                let name = ast::Ident { name: name.clone(), span };
                let field = self.program.field_named(class, &name.name);
                let field = field.ok_or_else(|| self.missing_member(&selection.ty, &name, MemberKind::Field))?;
                self.field(None, field, span).map(|variable| self.read(variable, span))?
            }
            _ => {
                let ty = self.program.unboxed(&selection.ty).map_or(selection.ty.clone(), Type::Primitive);
                let value = self.value(written)?;
                if value.ty == Type::Null { value } else { self.assign(value, &ty)? }
            }
        };
        let key = match &value.kind {
            ExprKind::Null if selection.ty.is_reference() => None,
            ExprKind::Constant(constant) => Some(constant.clone()),
            ExprKind::Read(Place::Field(None, field)) if let Some(ordinal) = self.ordinal(*field) => {
                Some(Constant::Scalar(if enumeration.is_some() { ordinal } else { field.0 as i32 }.into()))
            }
            _ => return invalid(span, "a case label must be a constant"),
        };
        if !key
            .clone()
            .map_or_else(|| !core::mem::replace(&mut selection.takes_null, true), |key| selection.keys.insert(key))
        {
            return invalid(span, "this case label is there already");
        }
        if let (None, Some(Constant::Scalar(key))) = (&selection.tests, &key) {
            keys.push(key.bits() as i32);
            return Ok(());
        }
        let subject = self.read_local(selection.subject, span);
        tests.push(match value.constant() {
            Some(_) => self.boxed(value).and_then(|value| self.call_on(value, "equals", vec![subject]))?,
            None => self.binary(BinaryOp::Eq, subject, value)?,
        });
        Ok(())
    }

    fn case_pattern(
        &mut self,
        selection: &mut Selection,
        pattern: &ast::Pattern,
        case: &ast::Case,
        checked: &mut Case,
    ) -> Checked<Expr> {
        let subject = self.read_local(selection.subject, pattern.span);
        let test = self.matches(subject, pattern, false)?;
        let ty = self.resolve(pattern.ty());
        if let Some(wider) = selection.taken.iter().find(|it| it.class().is_some() && self.program.is_subtype(&ty, it))
        {
            return invalid(pattern.span, format!("an earlier case takes every `{}`", self.show(wider)));
        }
        self.introduce(&test, true);
        if let Some(guard) = &case.guard {
            let guard = self.condition(guard);
            self.introduce(&guard, true);
            return Ok(test.and_then(guard));
        }
        if matches!(pattern.kind, ast::PatternKind::Type { .. }) {
            selection.taken.push(ty.clone());
        }
        if self.covers(pattern, &ty, &selection.ty) && !selection.is_total {
            (checked.is_default, selection.is_total) = (true, true);
        }
        selection.covered.push(ty);
        Ok(test)
    }

    /// A switch that must take every value gets a default, if its cases leave none out.
    fn complete_cases(&mut self, selection: &mut Selection, label: Label, span: Span) -> Checked<()> {
        if let Some(missing) = self.uncovered(&selection.ty, selection, 0) {
            let error = Diagnostic::error(span, format!("this switch does not cover {missing}"));
            return Err(error.with_help("add that case, or a `default`").into());
        }
        match selection.cases.last_mut() {
            Some(last) if selection.tests.is_none() => last.is_default = true,
            last => {
                if let Some(last) = last.filter(|_| self.frame.is_alive) {
                    last.body.push(StmtKind::Break(label).at(span));
                }
                let body = vec![self.raise(known::MATCH_EXCEPTION, vec![Expr::null(span), Expr::null(span)], span)?];
                selection.cases.push(Case { keys: Vec::new(), is_default: true, body });
            }
        }
        Ok(())
    }

    /// Describes a value of `ty` that no case takes. A record pattern counts as taking all of its record.
    fn uncovered(&mut self, ty: &Type, selection: &Selection, depth: usize) -> Option<alloc::string::String> {
        if selection.covered.iter().any(|covered| self.program.is_subtype(ty, covered)) || ty.unknown().is_some() {
            return None;
        }
        if let Some(class) = self.enum_of(ty) {
            let missing = self.program.members(class).fields.iter().copied().find(|&field| {
                let key = self.ordinal(field).map(|ordinal| if depth == 0 { ordinal } else { field.0 as i32 });
                key.is_some_and(|key| !selection.keys.contains(&Constant::Scalar(key.into())))
            });
            return missing.map(|field| format!("`{}`", self.program[field].name));
        }
        let sealed = self.program.classes_of(ty).into_iter().find(|&class| self.program[class].has(Modifier::Sealed));
        let Some(sealed) =
            sealed.filter(|&it| self.program[it].is_interface() || self.program[it].has(Modifier::Abstract))
        else {
            return Some(format!("every `{}`", self.show(ty)));
        };
        // Deeper hierarchies are trusted: a value that nothing takes still throws.
        let permitted = if depth < 4 { self.program.permitted(sealed) } else { Vec::new() };
        permitted.into_iter().find_map(|permitted| {
            let is_possible = !self.program.arguments_conflict(&permitted, ty);
            self.uncovered(&permitted, selection, depth + 1).filter(|_| is_possible)
        })
    }

    fn selector(&mut self, selection: &mut Selection, statements: &mut Vec<Stmt>, span: Span) -> Checked<Expr> {
        let subject = self.read_local(selection.subject, span);
        let Some(tests) = selection.tests.take() else {
            return match self.enum_of(&selection.ty) {
                Some(_) => self.call_on(subject, "ordinal", Vec::new()),
                None => Ok(convert(self.unbox(subject)?, Primitive::Int)),
            };
        };
        if !selection.takes_null {
            statements.push(self.require_non_null(subject)?.statement());
        }
        let (number, found) = (self.hold(Expr::int(-1, span), statements), self.new_label(None));
        self.program[number].is_assigned = true;
        let tests = tests.into_iter().map(|(case, test)| {
            let taken = vec![Expr::int(case, span).store(Place::Local(number)), StmtKind::Break(found).at(span)];
            test.guarding(StmtKind::Block(taken).at(span))
        });
        statements.push(StmtKind::Labeled(found, Box::new(StmtKind::Block(tests.collect()).at(span))).at(span));
        Ok(self.read_local(number, span))
    }

    fn enum_of(&self, ty: &Type) -> Option<ClassId> {
        ty.class().filter(|&class| self.program[class].kind() == TypeDeclKind::Enum)
    }

    fn ordinal(&self, field: FieldId) -> Option<i32> {
        if let FieldOrigin::EnumConstant(ordinal) = self.program[field].origin { Some(ordinal as i32) } else { None }
    }
}

impl Program {
    /// The direct subtypes of a sealed class: those that it names, or else those in its file.
    fn permitted(&mut self, sealed: ClassId) -> Vec<Type> {
        let Some(decl) = self[sealed].decl.clone() else { return Vec::new() };
        if !decl.permits.is_empty() {
            return decl.permits.iter().map(|ty| self.resolve_type(&Scope::of(sealed), ty)).collect();
        }
        let in_file = self.classes_in_file(decl.span.file).into_iter();
        in_file.filter(|&class| class != sealed && self.is_subclass(class, sealed)).map(Type::raw).collect()
    }
}

/// Puts each `yield`'s store before the `break` that stands for it.
fn insert_stores(statement: &mut Stmt, label: Label, stores: &mut HashMap<Span, Stmt>) {
    let span = statement.span;
    let mut visit = |inner: &mut Stmt| insert_stores(inner, label, stores);
    match &mut statement.kind {
        StmtKind::Break(target) if *target == label => {
            let parts = stores.remove(&span).into_iter().chain([StmtKind::Break(label).at(span)]);
            statement.kind = StmtKind::Block(parts.collect());
        }
        StmtKind::Block(statements) => statements.iter_mut().for_each(visit),
        StmtKind::If(_, then, otherwise) => [then].into_iter().chain(otherwise).for_each(|branch| visit(branch)),
        StmtKind::Loop(inner) => visit(&mut inner.body),
        StmtKind::Switch { cases, .. } => cases.iter_mut().flat_map(|case| &mut case.body).for_each(visit),
        StmtKind::Labeled(_, body) => visit(body),
        StmtKind::TryCatch(body, catches) => {
            [&mut **body].into_iter().chain(catches.iter_mut().map(|catch| &mut catch.body)).for_each(visit);
        }
        StmtKind::TryFinally(body, finally) => [body, finally].into_iter().for_each(|part| visit(part)),
        _ => {}
    }
}
