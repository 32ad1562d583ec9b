//! The bodies of constructors, and the initialisers of classes and objects.

use alloc::boxed::Box;
use alloc::vec;

use super::creation::{Creation, Purpose};
use super::*;
use crate::front::symbols::{FieldId, FieldOrigin};
use crate::syntax::ast::{Member, MethodKind, TypeDeclKind};

impl Checker<'_> {
    pub(super) fn constructor_body(&mut self, constructor: MethodId) -> Vec<Stmt> {
        let (decl, span) = (self.program[constructor].decl().cloned(), self.program[constructor].span);
        let block = decl.as_ref().and_then(|decl| decl.body.as_ref());
        let is_explicit = |statement: &ast::Stmt| matches!(statement.kind, ast::StmtKind::ConstructorCall { .. });
        let mut statements = Vec::new();
        if !block.is_some_and(|block| block.statements.iter().any(is_explicit)) {
            statements.push(self.attempt(span, |checker| checker.constructor_call(true, None, &[], span)));
        }
        statements.extend(block.map(|block| self.block(block)));
        let is_record = self.program[self.scope.class].kind() == TypeDeclKind::Record;
        if is_record && decl.is_none_or(|decl| decl.kind == MethodKind::CompactConstructor) {
            statements.push(self.attempt(span, |checker| checker.store_components(span)));
        }
        statements
    }

    fn store_components(&mut self, span: Span) -> Checked<Stmt> {
        let mut statements = Vec::new();
        let members = self.program.members(self.scope.class);
        for (parameter, &field) in self.frame.body.parameters.clone().into_iter().zip(&members.fields) {
            let place = Place::Field(Some(Box::new(self.this(self.scope.class, span)?)), field);
            statements.push(self.read_local(parameter, span).store(place));
        }
        Ok(StmtKind::Block(statements).at(span))
    }

    /// `this(..)`, or `super(..)` followed by the object's field initialisers.
    pub(super) fn constructor_call(
        &mut self,
        is_super: bool,
        outer: Option<&ast::Expr>,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Checked<Stmt> {
        let own = self.scope.class;
        if !self.scope.method.is_some_and(|method| self.program[method].is_constructor) || self.frame.owner != own {
            return invalid(span, "only a constructor can call `this(..)` or `super(..)`");
        }
        let supertypes = self.program.supertypes(own);
        if let (true, Some(unknown)) = (is_super && self.extends_unknown(own), &supertypes.unknown) {
            return Err(self.unknown(unknown, span));
        }
        let mut statements = Vec::new();
        let has_nothing_to_do =
            |class: ClassId| [known::OBJECT, known::ENUM, known::RECORD].contains(&&*self.program[class].qualified);
        let target = if is_super { supertypes.superclass } else { Some(own) };
        if let Some(class) = target.filter(|&class| !has_nothing_to_do(class) || !arguments.is_empty() || !is_super) {
            let this = self.program.this_type(own);
            let ty = self.program.as_super(&this, class).unwrap_or(Type::raw(class));
            let creation =
                Creation { outer: outer.map(|outer| self.value(outer)).transpose()?, purpose: Purpose::Chain };
            self.is_before_construction = true;
            let arguments = self.arguments(arguments);
            self.is_before_construction = false;
            let invocation = self.begin_construction(class, &ty, creation, arguments?, span)?;
            if Some(invocation.choice.method) == self.scope.method {
                return invalid(span, "this constructor calls itself");
            }
            statements.push(self.complete(invocation, None)?.statement());
        }
        if is_super {
            statements.extend(self.initialize_fields(span)?);
        }
        Ok(StmtKind::Block(statements).at(span))
    }

    pub(super) fn initialize_fields(&mut self, span: Span) -> Checked<Option<Stmt>> {
        let Some(method) = self.program.members(self.scope.class).instance_initializer else { return Ok(None) };
        let call =
            Call { method, receiver: Some(self.this(self.scope.class, span)?), arguments: Vec::new(), is_exact: true };
        Ok(Some(ExprKind::Call(Box::new(call)).typed(Type::Void, span).statement()))
    }

    /// The class's static initialisers, or its instance initialisers, in the order written.
    pub(super) fn initializers(&mut self) -> Vec<Stmt> {
        let (class, is_static) = (self.scope.class, self.scope.is_static);
        let (Some(decl), members) = (self.program[class].decl.clone(), self.program.members(class)) else {
            return Vec::new();
        };
        let mut statements = Vec::new();
        let mut fields = members.fields.iter().copied().skip(decl.components.len());
        for (constant, field) in decl.constants.iter().zip(fields.by_ref()) {
            if is_static {
                statements.push(self.attempt(constant.span, |checker| checker.enum_constant(constant, field)));
            }
        }
        for member in &decl.members {
            match member {
                Member::Field(variable) => {
                    let field = fields.next().filter(|&field| self.program[field].is_static == is_static);
                    let Some((field, value)) = field.zip(variable.initializer.as_ref()) else { continue };
                    if !is_static || self.program.field_constant(field).is_none() {
                        statements.push(self.attempt(value.span, |checker| checker.initialize_field(field, value)));
                    }
                }
                Member::Initializer { is_static: written, block } if *written == is_static => {
                    statements.push(self.block(block));
                    self.frame.is_alive = true;
                }
                _ => {}
            }
        }
        statements
    }

    fn initialize_field(&mut self, field: FieldId, value: &ast::Expr) -> Checked<Stmt> {
        let object = self.this(self.scope.class, value.span).ok().map(Box::new);
        let ty = self.program.field_type(field);
        Ok(self.expect(value, &ty)?.store(Place::Field(object, field)))
    }

    /// The constant has its name and ordinal before its constructor runs.
    fn enum_constant(&mut self, constant: &ast::EnumConstant, field: FieldId) -> Checked<Stmt> {
        let (span, arguments) = (constant.span, self.arguments(&constant.arguments)?);
        let invocation =
            self.begin_creation(Type::raw(self.scope.class), None, constant.body.as_ref(), arguments, span)?;
        let mut created = self.complete(invocation, None)?;
        let (ExprKind::New(new), FieldOrigin::EnumConstant(ordinal)) = (&mut created.kind, &self.program[field].origin)
        else {
            return Err(Failure::reported(span));
        };
        let (constructor, arguments, ordinal) = (new.constructor.take(), core::mem::take(&mut new.arguments), *ordinal);
        let mut statements = Vec::new();
        let object = self.hold(created, &mut statements);
        let base = self.known_class(known::ENUM, span)?;
        for (name, value) in
            [("name", self.text(&constant.name.name, span)), ("ordinal", Expr::int(ordinal as i32, span))]
        {
            let place =
                Place::Field(Some(Box::new(self.read_local(object, span))), self.library_field(base, name, span)?);
            statements.push(value.store(place));
        }
        statements.extend(constructor.map(|method| {
            let call = Call { method, receiver: Some(self.read_local(object, span)), arguments, is_exact: true };
            ExprKind::Call(Box::new(call)).typed(Type::Void, span).statement()
        }));
        statements.push(self.read_local(object, span).store(Place::Field(None, field)));
        Ok(StmtKind::Block(statements).at(span))
    }

    fn library_field(&mut self, class: ClassId, name: &str, span: Span) -> Checked<FieldId> {
        let found = self.program.field_named(class, name);
        found.ok_or_else(|| {
            self.missing_member(&Type::raw(class), &ast::Ident { name: name.into(), span }, MemberKind::Field)
        })
    }

    /// `throw new Class(arguments)`, for an exception that the language raises.
    pub(super) fn raise(&mut self, class: &str, values: Vec<Expr>, span: Span) -> Checked<Stmt> {
        let ty = Type::raw(self.known_class(class, span)?);
        let arguments = values.into_iter().map(calls::Argument::Typed).collect();
        let invocation = self.begin_creation(ty, None, None, arguments, span)?;
        Ok(StmtKind::Block(vec![StmtKind::Throw(self.complete(invocation, None)?).at(span)]).at(span))
    }
}
