//! Checked code: names are resolved, conversions are explicit, and Java's shorthands are spelt out.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::failure::Failure;
use super::symbols::{ClassId, FieldId, LocalId, MethodId};
use super::types::Type;
use crate::ir::{BinaryOp, CompareOp, Const, KernelKind, Scalar, UnaryOp};
use crate::span::Span;
use crate::syntax::ast::{Name, Primitive};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Scalar(Const),
    Text(Rc<[u16]>),
}

#[derive(Default)]
pub(crate) struct Body {
    /// Without `this`.
    pub parameters: Vec<LocalId>,
    /// The variables whose scope follows no nesting: those of patterns, and those that cases of a switch share.
    pub bindings: Vec<LocalId>,
    pub statements: Vec<Stmt>,
    /// Each label's name in the source, if it has one.
    pub labels: Vec<Option<Name>>,
    /// The methods and the instance fields that the code names, apart from its lambdas.
    pub calls: Vec<MethodId>,
    pub fields: Vec<FieldId>,
    /// Whether some part is `Failed`.
    pub has_failures: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub usize);

pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

pub(crate) enum StmtKind {
    /// It opens no scope, since every variable has its own id.
    Block(Vec<Stmt>),
    Declare(LocalId, Option<Expr>),
    Expr(Expr),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    /// On an `int`. Cases fall through.
    Switch {
        label: Label,
        selector: Expr,
        cases: Vec<Case>,
    },
    Labeled(Label, Box<Stmt>),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
    Throw(Expr),
    TryCatch(Box<Stmt>, Vec<Catch>),
    TryFinally(Box<Stmt>, Box<Stmt>),
    /// In a constructor, gives `this` the enclosing instance and the variables that a superclass captures.
    Enclose {
        class: ClassId,
        outer: Option<Expr>,
    },
    Failed(Failure),
}

pub(crate) struct Loop {
    pub label: Label,
    pub form: LoopForm,
    pub init: Vec<Stmt>,
    pub test: Expr,
    pub update: Vec<Stmt>,
    pub body: Stmt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoopForm {
    While,
    Do,
    For,
}

pub(crate) struct Case {
    pub keys: Vec<i32>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}

pub(crate) struct Catch {
    pub types: Vec<Type>,
    pub variable: LocalId,
    pub body: Stmt,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

pub(crate) enum ExprKind {
    Constant(Constant),
    Null,
    ClassLiteral(Type),
    Read(Place),
    Assign(Place, Box<Expr>),
    /// Stores `value`, in which `Current` is what the place held. A postfix update yields that.
    Update {
        place: Place,
        value: Box<Expr>,
        is_postfix: bool,
    },
    Current,
    Unary(UnaryOp, Box<Expr>),
    /// Operators applied from the left. It is flat, so that a long sum is no deep tree.
    Chain(Box<Expr>, Vec<Step>),
    /// Strings, none of them null.
    Concat(Vec<Expr>),
    AndThen(Box<Expr>, Box<Expr>),
    OrElse(Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    /// Between primitive types.
    Convert(Box<Expr>),
    /// To the expression's type. It is checked unless the operand's erasure is a subtype already.
    Cast(Box<Expr>),
    /// The cast that erasure needs, which can be left out where the type does not matter.
    Unerase(Box<Expr>),
    InstanceOf(Box<Expr>, Type),
    /// Gives a pattern variable its value, and is true.
    Bind(LocalId, Box<Expr>),
    Call(Box<Call>),
    New(Box<New>),
    NewArray(Vec<Expr>),
    ArrayOf(Vec<Expr>),
    ArrayLength(Box<Expr>),
    Sequence(Vec<Stmt>, Box<Expr>),
    /// Launches a static method, or the body of a lambda, which then takes its captured variables as arguments.
    Dispatch {
        kernel: MethodId,
        kind: KernelKind,
        arguments: Vec<Expr>,
    },
    Failed(Failure),
}

pub(crate) enum Place {
    Local(LocalId),
    /// With no object if it is static.
    Field(Option<Box<Expr>>, FieldId),
    Element(Box<Expr>, Box<Expr>),
}

pub(crate) struct Step {
    pub operator: Operator,
    /// What the value so far is converted to first; `None` for references.
    pub left: Option<Primitive>,
    pub right: Expr,
}

#[derive(Clone, Copy)]
pub(crate) enum Operator {
    Binary(BinaryOp),
    Compare(CompareOp),
}

pub(crate) struct Call {
    pub method: MethodId,
    pub receiver: Option<Expr>,
    pub arguments: Vec<Expr>,
    /// A call through `super`, which no override replaces.
    pub is_exact: bool,
}

pub(crate) struct New {
    pub class: ClassId,
    /// The enclosing instance of an inner member class.
    pub outer: Option<Expr>,
    /// `None` for a lambda, and for an object that later code constructs.
    pub constructor: Option<MethodId>,
    pub arguments: Vec<Expr>,
}

pub(crate) fn scalar(primitive: Primitive) -> Scalar {
    match primitive {
        Primitive::Boolean => Scalar::Bool,
        Primitive::Byte => Scalar::Byte,
        Primitive::Short => Scalar::Short,
        Primitive::Char => Scalar::Char,
        Primitive::Int => Scalar::Int,
        Primitive::Long => Scalar::Long,
        Primitive::Float => Scalar::Float,
        Primitive::Double => Scalar::Double,
    }
}

impl StmtKind {
    pub(crate) fn at(self, span: Span) -> Stmt {
        Stmt { kind: self, span }
    }
}

impl ExprKind {
    pub(crate) fn typed(self, ty: Type, span: Span) -> Expr {
        Expr { kind: self, ty, span }
    }
}

impl Expr {
    pub(crate) fn scalar(value: impl Into<Const>, primitive: Primitive, span: Span) -> Expr {
        ExprKind::Constant(Constant::Scalar(value.into())).typed(Type::Primitive(primitive), span)
    }

    pub(crate) fn int(value: i32, span: Span) -> Expr {
        Expr::scalar(value, Primitive::Int, span)
    }

    pub(crate) fn boolean(value: bool, span: Span) -> Expr {
        Expr::scalar(value, Primitive::Boolean, span)
    }

    pub(crate) fn null(span: Span) -> Expr {
        ExprKind::Null.typed(Type::Null, span)
    }

    pub(crate) fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }

    pub(crate) fn scalar_constant(&self) -> Option<Const> {
        if let Constant::Scalar(value) = self.constant()? { Some(*value) } else { None }
    }

    /// Whether this is the constant `value`.
    pub(crate) fn is(&self, value: bool) -> bool {
        self.scalar_constant() == Some(value.into())
    }

    /// This expression under an operation that takes only it.
    pub(crate) fn wrap(self, operation: fn(Box<Expr>) -> ExprKind, ty: Type) -> Expr {
        let span = self.span;
        operation(Box::new(self)).typed(ty, span)
    }

    pub(crate) fn and_then(self, next: Expr) -> Expr {
        let span = self.span.to(next.span);
        ExprKind::AndThen(Box::new(self), Box::new(next)).typed(Type::BOOLEAN, span)
    }

    /// `a && b && ..`, as a balanced tree.
    pub(crate) fn all(mut tests: Vec<Expr>, span: Span) -> Expr {
        if tests.len() > 1 {
            let later = tests.split_off(tests.len() / 2);
            return Expr::all(tests, span).and_then(Expr::all(later, span));
        }
        tests.pop().unwrap_or_else(|| Expr::boolean(true, span))
    }

    pub(crate) fn after(self, statements: Vec<Stmt>) -> Expr {
        let (ty, span) = (self.ty.clone(), self.span);
        ExprKind::Sequence(statements, Box::new(self)).typed(ty, span)
    }

    /// The statement that evaluates this and drops the value.
    pub(crate) fn statement(self) -> Stmt {
        let span = self.span;
        StmtKind::Expr(self.still_erased()).at(span)
    }

    pub(crate) fn still_erased(self) -> Expr {
        if let ExprKind::Unerase(inner) = self.kind { *inner } else { self }
    }

    pub(crate) fn store(self, place: Place) -> Stmt {
        let (ty, span) = (self.ty.clone(), self.span);
        ExprKind::Assign(place, Box::new(self)).typed(ty, span).statement()
    }

    pub(crate) fn guarding(self, then: Stmt) -> Stmt {
        let span = self.span;
        StmtKind::If(self, Box::new(then), None).at(span)
    }
}
