//! The syntax tree of a Java 25 file. No tree is deeper than [`crate::limits::MAX_NESTING`].
//!
//! Declarations and lambdas are shared through `Rc`, so that a symbol table can keep them without a lifetime.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::span::Span;

/// An identifier's text, with Unicode escapes decoded. Most need no allocation.
pub type Name = ecow::EcoString;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Debug)]
pub struct CompilationUnit {
    /// Empty for the unnamed package.
    pub package: Vec<Ident>,
    pub imports: Vec<Import>,
    /// A file with a method or field outside any class has one type, an implicit class that holds everything.
    pub types: Vec<Rc<TypeDecl>>,
}

#[derive(Debug)]
pub struct Import {
    pub kind: ImportKind,
    /// Without a final `*`.
    pub path: Vec<Ident>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Single,
    OnDemand,
    Static,
    StaticOnDemand,
    Module,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Public,
    Protected,
    Private,
    Static,
    Abstract,
    Final,
    Native,
    Synchronized,
    Transient,
    Volatile,
    Strictfp,
    Default,
    Sealed,
    NonSealed,
}

/// The modifiers as written: implied ones are not added.
#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    bits: u16,
    pub annotations: Vec<Annotation>,
}

impl Modifiers {
    pub fn has(&self, modifier: Modifier) -> bool {
        self.bits & 1 << modifier as u16 != 0
    }

    pub(super) fn insert(&mut self, modifier: Modifier) {
        self.bits |= 1 << modifier as u16;
    }

    /// The annotation whose name ends in `simple_name`.
    pub fn annotation(&self, simple_name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.is_named(simple_name))
    }
}

#[derive(Clone, Debug)]
pub struct Annotation {
    pub path: Vec<Ident>,
    /// `@A(x)` has one argument, named `value`.
    pub arguments: Rc<[(Ident, AnnotationValue)]>,
    pub span: Span,
}

impl Annotation {
    pub fn is_named(&self, simple_name: &str) -> bool {
        self.path.last().is_some_and(|last| &*last.name == simple_name)
    }

    pub fn argument(&self, name: &str) -> Option<&AnnotationValue> {
        self.arguments.iter().find(|(key, _)| &*key.name == name).map(|(_, value)| value)
    }
}

#[derive(Debug)]
pub enum AnnotationValue {
    Expr(Expr),
    Annotation(Annotation),
    Array(Vec<AnnotationValue>),
}

#[derive(Debug)]
pub struct TypeDecl {
    pub kind: TypeDeclKind,
    pub modifiers: Modifiers,
    /// Empty for an anonymous class. An implicit class is named after its file.
    pub name: Ident,
    pub type_parameters: Vec<TypeParameter>,
    /// A class's `extends`. An anonymous class's supertype is in the expression that creates it.
    pub superclass: Option<Type>,
    /// `implements`, or an interface's `extends`.
    pub interfaces: Vec<Type>,
    pub permits: Vec<Type>,
    /// A record's header.
    pub components: Vec<Parameter>,
    pub constants: Vec<Rc<EnumConstant>>,
    pub members: Vec<Member>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDeclKind {
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
    Anonymous,
    /// The class of a compact source file, or of bare methods.
    Implicit,
}

#[derive(Debug)]
pub struct TypeParameter {
    pub name: Ident,
    pub bounds: Vec<Type>,
}

#[derive(Debug)]
pub struct EnumConstant {
    pub name: Ident,
    pub arguments: Vec<Expr>,
    pub body: Option<Rc<TypeDecl>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Member {
    /// `int a, b[];` gives two.
    Field(Rc<Variable>),
    Method(Rc<MethodDecl>),
    Initializer {
        is_static: bool,
        block: Rc<Block>,
    },
    Type(Rc<TypeDecl>),
    /// The name of a method or a constructor that an outline passed over, with the span of its whole text.
    Unread(Ident),
}

/// One declarator of a field, local variable or resource.
#[derive(Debug)]
pub struct Variable {
    pub modifiers: Modifiers,
    /// With any brackets that follow the name.
    pub ty: Type,
    pub name: Ident,
    pub initializer: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub struct MethodDecl {
    pub kind: MethodKind,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<TypeParameter>,
    /// `void` for a constructor.
    pub result: Type,
    pub name: Ident,
    /// Without a receiver parameter.
    pub parameters: Vec<Parameter>,
    pub throws: Vec<Type>,
    pub body: Option<Block>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Method,
    Constructor,
    /// A record's constructor with no parameter list.
    CompactConstructor,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub modifiers: Modifiers,
    /// An array type when `variadic`; `Inferred` for a lambda's parameter with no type.
    pub ty: Type,
    pub variadic: bool,
    pub name: Ident,
    pub span: Span,
}

/// A type as written. Annotations on types are dropped.
#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Void,
    Primitive(Primitive),
    /// `a.b.C<T>.D`: never empty.
    Named(Vec<TypeSegment>),
    Array(Box<Type>),
    /// `?`, `? extends T` or `? super T`.
    Wildcard {
        upper: Option<Box<Type>>,
        lower: Option<Box<Type>>,
    },
    /// `A & B` in a cast.
    Intersection(Vec<Type>),
    /// `var`.
    Inferred,
}

#[derive(Clone, Debug)]
pub struct TypeSegment {
    pub name: Ident,
    /// Empty for `<>`.
    pub arguments: Option<Vec<Type>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Empty,
    Block(Block),
    Local(Vec<Variable>),
    LocalType(Rc<TypeDecl>),
    Expr(Expr),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    While {
        condition: Expr,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    /// `init` is one `Local`, or any number of `Expr`s.
    For {
        init: Vec<Stmt>,
        condition: Option<Box<Expr>>,
        update: Vec<Expr>,
        body: Box<Stmt>,
    },
    ForEach {
        variable: Box<Variable>,
        iterable: Expr,
        body: Box<Stmt>,
    },
    Switch(Box<Switch>),
    Labeled {
        label: Ident,
        body: Box<Stmt>,
    },
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Return(Option<Expr>),
    Yield(Expr),
    Throw(Expr),
    Try(Box<Try>),
    Synchronized {
        lock: Expr,
        body: Block,
    },
    Assert {
        condition: Expr,
        message: Option<Box<Expr>>,
    },
    /// `this(..)`, `super(..)` or `outer.super(..)`.
    ConstructorCall {
        is_super: bool,
        outer: Option<Box<Expr>>,
        arguments: Vec<Expr>,
    },
    /// Text that did not parse, and has been reported.
    Error,
}

#[derive(Debug)]
pub struct Try {
    pub resources: Vec<Resource>,
    pub body: Block,
    pub catches: Vec<Catch>,
    pub finally: Option<Block>,
}

#[derive(Debug)]
pub enum Resource {
    Declared(Box<Variable>),
    Existing(Expr),
}

#[derive(Debug)]
pub struct Catch {
    pub types: Vec<Type>,
    pub name: Ident,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub struct Switch {
    pub selector: Expr,
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub struct Case {
    pub labels: Vec<CaseLabel>,
    pub guard: Option<Expr>,
    /// `->`, which never falls through, and not `:`.
    pub arrow: bool,
    /// After an arrow, one statement: an expression is a `Yield` in a switch expression and an `Expr` otherwise.
    pub body: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub enum CaseLabel {
    /// A constant, an enum constant's name, or `null`.
    Constant(Expr),
    Pattern(Pattern),
    Default,
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

impl Pattern {
    pub fn ty(&self) -> &Type {
        let (PatternKind::Type { ty, .. } | PatternKind::Record { ty, .. }) = &self.kind;
        ty
    }
}

#[derive(Debug)]
pub enum PatternKind {
    /// `T name`, or `T` alone after `instanceof`. A lone `_` has an `Inferred` type and no name.
    Type {
        ty: Type,
        name: Option<Ident>,
    },
    Record {
        ty: Type,
        components: Vec<Pattern>,
    },
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// Whether it may stand as a statement: an assignment, an increment, a call or a `new`.
    pub fn has_effect(&self) -> bool {
        match &self.kind {
            ExprKind::Unary { op, .. } => {
                !matches!(op, UnaryOp::Plus | UnaryOp::Negate | UnaryOp::Complement | UnaryOp::Not)
            }
            kind => matches!(kind, ExprKind::Assign { .. } | ExprKind::Call(_) | ExprKind::New(_)),
        }
    }
}

/// Parentheses leave no node.
#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(Name),
    /// `this` or `Outer.this`.
    This(Option<Box<Type>>),
    /// `super` or `Outer.super`, as the target of a `Field`, `Call` or `MethodRef`.
    Super(Option<Box<Type>>),
    /// A type that cannot be read as a name (`int[]`, `List<T>`), as the target of a `MethodRef`.
    Type(Box<Type>),
    ClassLiteral(Box<Type>),
    /// `target.name`, where `target` may turn out to be a package or a type.
    Field {
        target: Box<Expr>,
        name: Ident,
    },
    Index {
        array: Box<Expr>,
        index: Box<Expr>,
    },
    Call(Box<Call>),
    New(Box<New>),
    /// `new T[a][b][]`: `ty` is the whole array's type.
    NewArray {
        ty: Box<Type>,
        lengths: Vec<Expr>,
    },
    /// `new T[] {a, b}`, or with no `ty` the bare `{a, b}` of an initialiser.
    ArrayInit {
        ty: Option<Box<Type>>,
        elements: Vec<Expr>,
    },
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    /// `first op a op b ...`: operators of one precedence, applied from the left. `rest` is never empty.
    Binary {
        first: Box<Expr>,
        rest: Vec<(BinaryOp, Expr)>,
    },
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Cast {
        ty: Box<Type>,
        operand: Box<Expr>,
    },
    InstanceOf {
        operand: Box<Expr>,
        pattern: Box<Pattern>,
    },
    Lambda(Rc<Lambda>),
    /// `target::name`; a constructor's name is `new`.
    MethodRef {
        target: Box<Expr>,
        name: Ident,
    },
    Switch(Box<Switch>),
}

#[derive(Debug)]
pub struct Call {
    pub target: Option<Expr>,
    pub type_arguments: Vec<Type>,
    pub name: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Debug)]
pub struct New {
    /// `outer.new Inner()`.
    pub outer: Option<Expr>,
    pub ty: Type,
    pub arguments: Vec<Expr>,
    pub body: Option<Rc<TypeDecl>>,
}

#[derive(Debug)]
pub struct Lambda {
    pub parameters: Vec<Parameter>,
    pub body: LambdaBody,
}

#[derive(Debug)]
pub enum LambdaBody {
    Expr(Expr),
    Block(Block),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    /// `2147483648`, legal only after a minus, is `i32::MIN`; likewise for `Long`.
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Char(u16),
    /// UTF-16, since a Java string may hold a lone surrogate.
    String(Rc<[u16]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    UnsignedShr,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}
