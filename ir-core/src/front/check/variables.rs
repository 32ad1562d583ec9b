//! What a name in an expression means: a local, a field, a type or a package. Also `this`, and what classes capture.

use alloc::boxed::Box;

use super::*;
use crate::front::symbols::{FieldId, Nesting, Qualifier};
use crate::front::types::Substitution;
use crate::syntax::ast::ExprKind as Syntax;

pub(super) struct Variable {
    pub place: Place,
    /// As seen through the object's type arguments, so perhaps a wildcard.
    pub ty: Type,
    pub declared: Type,
    pub constant: Option<Constant>,
}

/// What stands before a dot.
pub(super) enum Meaning {
    Variable(Variable),
    Value(Expr),
    Type(Type),
    Package(Name),
}

/// What a member is reached through.
pub(super) enum Receiver {
    Value(Expr),
    Type(Type),
}

impl Receiver {
    pub(super) fn ty(&self) -> &Type {
        match self {
            Receiver::Value(value) => &value.ty,
            Receiver::Type(ty) => ty,
        }
    }

    pub(super) fn as_type(&self) -> Option<&Type> {
        if let Receiver::Type(ty) = self { Some(ty) } else { None }
    }
}

impl From<Qualifier> for Meaning {
    fn from(qualifier: Qualifier) -> Meaning {
        match qualifier {
            Qualifier::Package(name) => Meaning::Package(name),
            Qualifier::Type(ty) => Meaning::Type(ty),
        }
    }
}

impl Checker<'_> {
    pub(super) fn named_value(&mut self, expr: &ast::Expr) -> Checked<Expr> {
        match self.variable_or_value(expr)? {
            Ok(Variable { place: Place::Field(_, field), .. }) if self.is_forward_reference(expr, field) => {
                let error = Diagnostic::error(
                    expr.span,
                    format!("`{}` is read before its declaration", self.program[field].name),
                );
                Err(error.with_label(self.program[field].span, "declared here").into())
            }
            Ok(variable) => Ok(self.read(variable, expr.span)),
            Err(value) => Ok(value),
        }
    }

    /// Whether an initialiser names a field that is initialised after it.
    fn is_forward_reference(&self, expr: &ast::Expr, field: FieldId) -> bool {
        let (field, method) = (&self.program[field], self.scope.method.map(|method| &self.program[method]));
        matches!(expr.kind, Syntax::Name(_))
            && field.class == self.scope.class
            && field.span.start > expr.span.start
            && method
                .is_some_and(|it| matches!(it.origin, MethodOrigin::Initializer) && it.is_static == field.is_static)
    }

    /// The left side of an assignment. A plain one, unlike `+=`, may be what first gives a final variable its value.
    pub(super) fn assignable(&mut self, expr: &ast::Expr, is_plain: bool) -> Checked<Variable> {
        let Ok(variable) = self.variable_or_value(expr)? else {
            let error = Diagnostic::error(expr.span, "only a variable, a field or an array's element can be assigned");
            let Syntax::Call(call) = &expr.kind else { return Err(error.into()) };
            let before = if call.arguments.is_empty() { "" } else { "i, " };
            return Err(error
                .with_help(format!("pass the value to the setter: `{}({before}value)`", call.name.name))
                .into());
        };
        let (name, declared_at) = match variable.place {
            Place::Local(local) => {
                let is_captured = self.program[local].owner != self.frame.owner;
                let local = &mut self.program[local];
                local.is_assigned = true;
                if is_captured {
                    let message = format!("cannot assign to `{}` inside a lambda or a local class", local.name);
                    return Err(Diagnostic::error(expr.span, message).with_label(local.span, "declared here").into());
                }
                (Some(local.name.clone()).filter(|_| local.is_final && !is_plain), local.span)
            }
            Place::Field(_, field) => {
                let is_blank = is_plain && self.may_initialize(field);
                let field = &self.program[field];
                (Some(field.name.clone()).filter(|_| field.is_final && !is_blank), field.span)
            }
            Place::Element(..) => return Ok(variable),
        };
        name.map_or(Ok(variable), |name| Err(flow::assigns_final(&name, expr.span, declared_at).into()))
    }

    fn may_initialize(&self, field: FieldId) -> bool {
        let field = &self.program[field];
        let method = self.scope.method.map(|method| &self.program[method]);
        let initializes = method.is_some_and(|method| {
            (method.is_constructor || matches!(method.origin, MethodOrigin::Initializer))
                && method.is_static == field.is_static
        });
        initializes && field.class == self.frame.owner && field.is_blank_final()
    }

    fn variable_or_value(&mut self, expr: &ast::Expr) -> Checked<Result<Variable, Expr>> {
        let meaning = match &expr.kind {
            Syntax::Name(name) => match self.find_variable(name, expr.span)? {
                Some(variable) => Meaning::Variable(variable),
                None => return Err(self.missing_name(name, MemberKind::Field, expr.span)),
            },
            _ => self.meaning(expr)?,
        };
        match meaning {
            Meaning::Variable(variable) => Ok(Ok(variable)),
            Meaning::Value(value) => Ok(Err(value)),
            Meaning::Type(ty) => {
                self.require_present(&ty, expr.span)?;
                invalid(expr.span, format!("expected a value, found the type `{}`", self.show(&ty)))
            }
            Meaning::Package(name) => Err(self.missing_qualifier(&name, true, expr.span)),
        }
    }

    pub(super) fn receiver(&mut self, expr: &ast::Expr) -> Checked<Receiver> {
        match self.meaning(expr)? {
            Meaning::Variable(variable) => Ok(Receiver::Value(self.read(variable, expr.span))),
            Meaning::Value(value) => Ok(Receiver::Value(value)),
            Meaning::Type(ty) => self.require_present(&ty, expr.span).map(|()| Receiver::Type(ty)),
            Meaning::Package(name) => Err(self.missing_qualifier(&name, false, expr.span)),
        }
    }

    fn meaning(&mut self, expr: &ast::Expr) -> Checked<Meaning> {
        match &expr.kind {
            Syntax::Name(name) => Ok(match self.find_variable(name, expr.span)? {
                Some(variable) => Meaning::Variable(variable),
                None => self.program.start_qualifier(&self.scope, name).into(),
            }),
            Syntax::Field { target, name } => {
                let meaning = self.meaning(target)?;
                self.select(meaning, target.span, name)
            }
            Syntax::Index { array, index } => self.element(array, index).map(Meaning::Variable),
            Syntax::Type(ty) => Ok(Meaning::Type(self.resolve(ty))),
            Syntax::Super(class) => self.super_value(class.as_deref(), expr.span).map(Meaning::Value),
            _ => self.value(expr).map(Meaning::Value),
        }
    }

    fn select(&mut self, target: Meaning, target_span: Span, name: &ast::Ident) -> Checked<Meaning> {
        let object = match target {
            Meaning::Variable(variable) => self.read(variable, target_span),
            Meaning::Value(value) => value,
            Meaning::Package(package) => {
                return Ok(self.program.select_type(Qualifier::Package(package), &name.name).into());
            }
            Meaning::Type(ty) => return self.select_static(ty, name),
        };
        self.require_present(&object.ty, object.span)?;
        if object.ty.element().is_some() && &*name.name == "length" {
            return Ok(Meaning::Value(object.wrap(ExprKind::ArrayLength, Type::INT)));
        }
        let classes = self.program.classes_of(&object.ty);
        let Some(field) = classes.into_iter().find_map(|class| self.program.field_named(class, &name.name)) else {
            return Err(self.missing_member(&object.ty, name, MemberKind::Field));
        };
        if self.program[field].is_static && !matches!(object.kind, ExprKind::Read(Place::Local(_))) {
            let value = self.field(None, field, name.span).map(|variable| self.read(variable, name.span))?;
            return Ok(Meaning::Value(value.after(alloc::vec![object.statement()])));
        }
        self.field(Some(object), field, name.span).map(Meaning::Variable)
    }

    fn select_static(&mut self, ty: Type, name: &ast::Ident) -> Checked<Meaning> {
        self.require_present(&ty, name.span)?;
        if let Some(field) = ty.class().and_then(|class| self.program.field_named(class, &name.name)) {
            return self.field(None, field, name.span).map(Meaning::Variable);
        }
        match ty.class().and_then(|class| self.program.member_type(class, &name.name)) {
            Some(nested) => Ok(Meaning::Type(Type::raw(nested))),
            None => Err(self.missing_member(&ty, name, MemberKind::Field)),
        }
    }

    pub(super) fn field(&mut self, object: Option<Expr>, id: FieldId, span: Span) -> Checked<Variable> {
        let field = &self.program[id];
        let (class, name, access) = (field.class, field.name.clone(), field.access);
        let object = object.filter(|_| !field.is_static);
        if object.is_none() && !field.is_static {
            return invalid(span, format!("the field `{name}` is not static, so it needs an object"));
        }
        if !self.program.can_access(self.scope.class, class, access) {
            return invalid(span, format!("the field `{name}` of `{}` is {access}", self.program[class].name));
        }
        let home = self.program[id].span.file;
        if home != span.file && !self.program.sources.is_bundled(home) {
            self.program.field_uses.insert((span.file, home));
        }
        let declared = self.program.field_type(id);
        let Some(object) = object else {
            let constant = self.program.field_constant(id);
            return Ok(Variable { place: Place::Field(None, id), ty: declared.clone(), declared, constant });
        };
        self.frame.body.fields.push(id);
        let ty = Substitution::for_member(self.program, &object.ty, class).apply_or_erase(self.program, &declared);
        Ok(Variable { place: Place::Field(Some(Box::new(object)), id), ty, declared, constant: None })
    }

    pub(super) fn read(&mut self, variable: Variable, span: Span) -> Expr {
        if let Some(constant) = variable.constant {
            return ExprKind::Constant(constant).typed(variable.ty, span);
        }
        let ty = self.program.readable(variable.ty, &variable.declared);
        self.unerase(ExprKind::Read(variable.place).typed(variable.declared, span), ty)
    }

    pub(super) fn local(&mut self, local: LocalId) -> Variable {
        if self.passed_over.remove(&local) {
            self.frame.body.bindings.push(local);
        }
        let Local { ty, constant, owner, .. } = &self.program[local];
        let variable =
            Variable { place: Place::Local(local), ty: ty.clone(), declared: ty.clone(), constant: constant.clone() };
        if variable.constant.is_none() {
            for class in self.classes_between(Some(*owner)) {
                self.program[class].uses.push(local);
            }
        }
        variable
    }

    pub(super) fn read_local(&mut self, local: LocalId, span: Span) -> Expr {
        let variable = self.local(local);
        self.read(variable, span)
    }

    /// Notes that this code instantiates or extends `class`, and so needs whatever that captures.
    pub(super) fn note_creation(&mut self, class: ClassId) {
        if self.program[class].nesting == Nesting::Capturing {
            for creator in self.classes_between(self.program[class].parent) {
                self.program[creator].creates.push(class);
            }
        }
    }

    /// The lambdas and local classes around this code that lie inside `owner`.
    fn classes_between(&self, owner: Option<ClassId>) -> Vec<ClassId> {
        let around = core::iter::successors(Some(self.frame.owner), |&class| self.program[class].parent);
        let inside = around.take_while(|&class| Some(class) != owner);
        inside.filter(|&class| self.program[class].nesting == Nesting::Capturing).collect()
    }

    fn find_variable(&mut self, name: &Name, span: Span) -> Checked<Option<Variable>> {
        let mut local = self.scope.variables.get(name).copied();
        let (mut enclosing, mut can_capture) = (Some(self.scope.class), true);
        while let (None, Some(class)) = (local, enclosing) {
            if let Some(field) = self.program.field_named(class, name) {
                return self.unqualified_field(class, field, span).map(Some);
            }
            can_capture &= self.program[class].nesting != Nesting::Static && !self.is_static_in(class);
            local = self.program.enclosing_scope(class).and_then(|scope| scope.variables.get(name).copied());
            enclosing = self.program[class].outer;
        }
        if let Some(local) = local {
            if !can_capture && self.program[local].constant.is_none() {
                return invalid(
                    span,
                    format!("static code cannot use the local variable `{name}` of the code around it"),
                );
            }
            return Ok(Some(self.local(local)));
        }
        let (named, on_demand) = self.program.static_imports(span.file, name);
        for class in named.iter().chain(on_demand.iter()).filter_map(Type::class) {
            if let Some(field) = self.program.field_named(class, name).filter(|&it| self.program[it].is_static) {
                return self.field(None, field, span).map(Some);
            }
        }
        Ok(None)
    }

    fn unqualified_field(&mut self, class: ClassId, field: FieldId, span: Span) -> Checked<Variable> {
        let object = (!self.program[field].is_static).then(|| self.this(class, span));
        let object = if self.is_before_construction { object.transpose()? } else { object.and_then(Result::ok) };
        let constant = self.program.field_constant(field);
        Ok(Variable { constant, ..self.field(object, field, span)? })
    }

    /// Whether the member of `class` that holds this code is static.
    fn is_static_in(&self, class: ClassId) -> bool {
        if class == self.scope.class {
            return self.scope.is_static;
        }
        let inner = self.program.enclosing_classes(self.scope.class);
        let inner = inner.into_iter().find(|&inner| self.program[inner].outer == Some(class));
        inner.is_none_or(|inner| {
            self.program[inner].nesting == Nesting::Static
                || self.program.enclosing_scope(inner).is_some_and(|scope| scope.is_static)
        })
    }

    /// The instance of `class`, which is this code's own or encloses it.
    pub(super) fn this(&mut self, class: ClassId, span: Span) -> Checked<Expr> {
        if self.is_before_construction && class == self.scope.class {
            return invalid(span, "the object cannot be used before `this(..)` or `super(..)` has constructed it");
        }
        for enclosing in self.program.enclosing_classes(self.scope.class) {
            if self.is_static_in(enclosing) {
                break;
            } else if enclosing == class {
                return Ok(self.read_local(self.program[class].this, span));
            }
        }
        invalid(span, format!("there is no instance of `{}` here: this code is static", self.program[class].name))
    }

    /// `super`, `Outer.super` or `Interface.super`.
    fn super_value(&mut self, written: Option<&ast::Type>, span: Span) -> Checked<Expr> {
        let named = written.map(|ty| self.resolve_present(ty)).transpose()?.and_then(|ty| ty.class());
        let interface = named.filter(|&class| self.program[class].is_interface());
        let class = named.filter(|_| interface.is_none()).unwrap_or(self.scope.class);
        let (this, supertypes) = (self.this(class, span)?, self.program.supertypes(class));
        match interface.or(supertypes.superclass).and_then(|parent| self.program.as_super(&this.ty, parent)) {
            Some(ty) if interface.is_some() || !self.extends_unknown(class) => Ok(this.wrap(ExprKind::Cast, ty)),
            _ => match &supertypes.unknown {
                Some(name) => Err(self.unknown(name, span)),
                None => invalid(span, "there is no such supertype"),
            },
        }
    }

    pub(super) fn extends_unknown(&mut self, class: ClassId) -> bool {
        let supertypes = self.program.supertypes(class);
        let names_superclass = self.program[class].decl.as_ref().is_some_and(|decl| decl.superclass.is_some());
        supertypes.unknown.is_some()
            && names_superclass
            && supertypes.superclass.is_none_or(|class| self.program.is_class(class, known::OBJECT))
    }
}
