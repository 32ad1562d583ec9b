//! `new`, with inner, local and anonymous classes.

use crate::sort;
use alloc::boxed::Box;
use alloc::vec;

use super::calls::{Argument, Callee, Invocation};
use super::*;
use crate::front::symbols::{Nesting, Qualifier, Signature};
use crate::syntax::ast::TypeDeclKind;

/// What is to be done with a constructor, once its arguments are ready.
pub(super) struct Creation {
    /// `outer` in `outer.new Inner()` and in `outer.super()`.
    pub outer: Option<Expr>,
    pub purpose: Purpose,
}

pub(super) enum Purpose {
    New,
    Anonymous(Rc<ast::TypeDecl>),
    /// `this(..)` or `super(..)`.
    Chain,
}

impl Checker<'_> {
    pub(super) fn begin_new<'a>(&mut self, new: &'a ast::New, span: Span) -> Checked<Box<Invocation<'a>>> {
        let outer = new.outer.as_ref().map(|outer| self.value(outer)).transpose()?;
        let last = if let ast::TypeKind::Named(segments) = &new.ty.kind { segments.last() } else { None };
        let ty = match (&outer, last) {
            (Some(outer), Some(last)) => {
                let ty = self.program.select_type(Qualifier::Type(outer.ty.clone()), &last.name.name).into_type();
                let arguments = last.arguments.iter().flatten().map(|argument| self.resolve(argument)).collect();
                ty.class().map_or(ty, |class| self.program.inner_type(class, arguments, &outer.ty))
            }
            _ => self.resolve(&new.ty),
        };
        self.require_present(&ty, new.ty.span)?;
        let is_diamond = last.and_then(|last| last.arguments.as_ref()).is_some() && ty.arguments().is_empty();
        let ty = if is_diamond { self.diamond(&ty) } else { ty };
        if ty.class().is_some_and(|class| self.program[class].kind() == TypeDeclKind::Enum) {
            return invalid(span, "an enum cannot be instantiated");
        }
        let arguments = self.arguments(&new.arguments)?;
        self.begin_creation(ty, outer, new.body.as_ref(), arguments, span)
    }

    /// `C<>`, as inference takes it.
    pub(super) fn diamond(&self, ty: &Type) -> Type {
        ty.class().map_or(ty.clone(), |class| {
            Type::generic(class, vec![Type::Any; self.program[class].type_parameters.len()])
        })
    }

    pub(super) fn begin_creation<'a>(
        &mut self,
        ty: Type,
        outer: Option<Expr>,
        body: Option<&Rc<ast::TypeDecl>>,
        arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Checked<Box<Invocation<'a>>> {
        let Some(class) = ty.class() else { return invalid(span, format!("cannot instantiate `{}`", self.show(&ty))) };
        if body.is_none() && (self.program[class].is_interface() || self.program[class].has(Modifier::Abstract)) {
            return invalid(span, format!("`{}` is abstract, so it cannot be instantiated", self.program[class].name));
        }
        let purpose = body.cloned().map_or(Purpose::New, Purpose::Anonymous);
        self.begin_construction(class, &ty, Creation { outer, purpose }, arguments, span)
    }

    pub(super) fn begin_construction<'a>(
        &mut self,
        class: ClassId,
        ty: &Type,
        creation: Creation,
        arguments: Vec<Argument<'a>>,
        span: Span,
    ) -> Checked<Box<Invocation<'a>>> {
        let name = ast::Ident { name: self.program[class].name.clone(), span };
        let class = if self.program[class].is_interface() { self.known_class(known::OBJECT, span)? } else { class };
        let constructors = self.program.constructors(class);
        let mut invocation = self.choose(&constructors, ty, &name, arguments, span)?;
        invocation.callee = Callee::Constructor(creation);
        Ok(invocation)
    }

    pub(super) fn finish_creation(
        &mut self,
        creation: Creation,
        constructor: MethodId,
        arguments: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Checked<Expr> {
        let class = self.program[constructor].class;
        self.note_creation(class);
        self.frame.body.calls.push(constructor);
        self.note_exceptions_of(constructor, None, span);
        let is_chained = matches!(creation.purpose, Purpose::Chain);
        let outer = match creation.outer {
            Some(outer) => Some(self.require_non_null(outer)?),
            None if is_chained && class == self.scope.class => None,
            None => self.enclosing_instance(class, is_chained, span)?,
        };
        let new = match creation.purpose {
            Purpose::New => New { class, outer, constructor: Some(constructor), arguments },
            Purpose::Chain => return self.chain_to(constructor, outer, arguments, span),
            Purpose::Anonymous(decl) => self.anonymous_class(&decl, ty.clone(), constructor, outer, arguments, span)?,
        };
        self.program.refuse_mapped_supertype(new.class, span)?;
        let ty = if new.class == class { ty } else { Type::raw(new.class) };
        Ok(ExprKind::New(Box::new(new)).typed(ty, span))
    }

    /// The instance that a new object of `class` belongs to, if that is an inner class.
    fn enclosing_instance(&mut self, class: ClassId, is_chained: bool, span: Span) -> Checked<Option<Expr>> {
        let Some(wanted) = self.program[class].outer.filter(|_| self.program[class].nesting == Nesting::Inner) else {
            return Ok(None);
        };
        let mut enclosing = self.program.enclosing_classes(self.scope.class).into_iter().skip(usize::from(is_chained));
        let found = enclosing.find(|&candidate| self.program.is_subclass(candidate, wanted));
        let name = self.program[class].name.clone();
        self.this(found.unwrap_or(wanted), span).map(Some).map_err(|failure| {
            let help = format!("`{name}` is an inner class, which needs one: declare it `static`");
            failure.diagnostic.with_help(help).into()
        })
    }

    /// The call of another constructor on `this`.
    fn chain_to(&mut self, method: MethodId, outer: Option<Expr>, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        let class = self.program[method].class;
        let call = Call { method, receiver: Some(self.this(self.scope.class, span)?), arguments, is_exact: true };
        let call = ExprKind::Call(Box::new(call)).typed(Type::Void, span);
        Ok(if class == self.scope.class { call } else { call.after(vec![StmtKind::Enclose { class, outer }.at(span)]) })
    }

    /// Its constructor passes on its arguments, of which the superclass's enclosing instance is the first.
    fn anonymous_class(
        &mut self,
        decl: &Rc<ast::TypeDecl>,
        supertype: Type,
        inherited: MethodId,
        outer: Option<Expr>,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<New> {
        let class = self.program.enter_local_class(decl, self.scope.class, self.frame.owner);
        self.program.set_supertypes(class, vec![supertype]);
        // Its initialisers may throw anything.
        self.frame.throwable.push(Type::Any);
        let has_outer = outer.is_some();
        arguments.splice(0..0, outer);
        let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let body = self.inside_local_class(class, |program| {
            let mut checker = Checker::new(program, Scope::of(class), Type::Void);
            checker.frame.body.parameters = parameters.iter().map(|ty| checker.temporary(ty.clone(), span)).collect();
            let locals = checker.frame.body.parameters.clone();
            let mut values: Vec<Expr> = locals.into_iter().map(|local| checker.read_local(local, span)).collect();
            let outer = has_outer.then(|| values.remove(0));
            checker.note_creation(checker.program[inherited].class);
            let mut statements = vec![checker.chain_to(inherited, outer, values, span)?.statement()];
            statements.extend(checker.initialize_fields(span)?);
            Checked::Ok(checker.finish_body(statements))
        })?;
        let signature = Signature { parameters: parameters.into(), variadic: false, result: Type::Void };
        let constructor = self.program.define_method(class, "<init>".into(), signature, body);
        self.program[constructor].is_constructor = true;
        Ok(New { class, outer: None, constructor: Some(constructor), arguments })
    }

    pub(super) fn local_class(&mut self, decl: &Rc<ast::TypeDecl>) {
        let class = self.program.enter_local_class(decl, self.scope.class, self.frame.owner);
        match self.scope.classes.insert(decl.name.name.clone(), class) {
            Some(first) => self.program.report_duplicate("class", &decl.name, self.program[first].span),
            None => self.declared.push(Declared::Class(decl.name.name.clone())),
        }
        self.inside_local_class(class, |_| ());
    }

    /// Checks the whole of a local class now, while the block's names are at hand, and then runs `more`.
    fn inside_local_class<T>(&mut self, class: ClassId, more: impl FnOnce(&mut Program) -> T) -> T {
        let empty = Scope::of(self.scope.class);
        self.program.lend_scope(class, core::mem::replace(&mut self.scope, empty));
        self.program.check_class(class);
        let result = more(self.program);
        if let Some(scope) = self.program.take_scope(class) {
            self.scope = scope;
        }
        result
    }
}

impl Program {
    /// What an instance of a class holds of the code around it: an enclosing `this`, and local variables.
    pub(in crate::front) fn captures(&self, class: ClassId) -> Vec<LocalId> {
        if self[class].nesting == Nesting::Inner {
            return self[class].outer.map(|outer| self[outer].this).into_iter().collect();
        }
        let (mut seen, mut pending, mut captures) = (hashbrown::HashSet::new(), vec![class], Vec::new());
        while let Some(next) = pending.pop() {
            if seen.insert(next) {
                captures.extend(&self[next].uses);
                pending.extend(&self[next].creates);
            }
        }
        sort::ascending(&mut captures);
        captures.dedup();
        captures
    }
}
