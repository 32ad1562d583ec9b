//! From a schema's builder calls, or its `schema()` method, to a list of members for each interface.

use crate::sort;
use alloc::vec::Vec;
use alloc::{format, vec};

use hashbrown::HashMap;

use crate::diagnostic::Diagnostic;
use crate::front::Program;
use crate::front::symbols::{ClassId, MemberKind, Scope, did_you_mean};
use crate::front::typed::Constant;
use crate::front::types::Type;
use crate::ir::Extent;
use crate::span::Span;
use crate::syntax::ast::{self, BinaryOp, Call, Expr, ExprKind, Ident, LambdaBody, StmtKind};

type Described<T> = Result<T, Diagnostic>;

/// What one schema says of its interface, and of the structs in it.
pub(super) struct Description {
    pub root: ClassId,
    pub shapes: HashMap<ClassId, Shape>,
}

pub(super) struct Shape {
    pub class: ClassId,
    pub span: Span,
    pub entries: Vec<Entry>,
    /// Padding that no member has followed yet.
    pub pad: u64,
    /// The entries that the last `arrayLen` made, and its `stride`.
    sizes: Vec<u32>,
    stride: u64,
}

pub(super) struct Entry {
    pub name: Ident,
    /// As the accessor has it.
    pub ty: Type,
    pub extent: Extent,
    pub pad: u64,
}

impl Program {
    /// Reads `Schema.of(X.class [, lambda])`, which stands in `owner`.
    pub(super) fn describe(&mut self, owner: ClassId, call: &Call) -> Described<Description> {
        let mut reader = Reader { program: self, owner, shapes: HashMap::new() };
        let [literal, rest @ ..] = &call.arguments[..] else { return Err(unreadable(call.name.span)) };
        let root = reader.class_literal(literal)?;
        match rest {
            [] => reader.schema_method(root, call.name.span)?,
            [lambda] => reader.lambda(root, lambda)?,
            _ => return Err(unreadable(call.name.span)),
        }
        Ok(Description { root, shapes: reader.shapes })
    }
}

struct Reader<'a> {
    program: &'a mut Program,
    /// The class whose constants are in scope.
    owner: ClassId,
    shapes: HashMap<ClassId, Shape>,
}

impl Reader<'_> {
    /// `b -> b.field("x").array("y", 4)`, or a block of such chains.
    fn lambda(&mut self, class: ClassId, expression: &Expr) -> Described<()> {
        let ExprKind::Lambda(lambda) = &expression.kind else { return Err(unreadable(expression.span)) };
        let mut shape = Shape::new(class, expression.span);
        match &lambda.body {
            LambdaBody::Expr(chain) => self.chain(&mut shape, chain)?,
            LambdaBody::Block(block) => {
                for chain in expressions(block) {
                    self.chain(&mut shape, chain?)?;
                }
            }
        }
        self.shapes.insert(class, shape);
        Ok(())
    }

    fn chain(&mut self, shape: &mut Shape, mut expression: &Expr) -> Described<()> {
        let mut calls = Vec::new();
        while let ExprKind::Call(call) = &expression.kind {
            calls.push(call);
            expression = call.target.as_ref().ok_or_else(|| unreadable(expression.span))?;
        }
        if !matches!(expression.kind, ExprKind::Name(_)) {
            return Err(unreadable(expression.span));
        }
        calls.into_iter().rev().try_for_each(|call| self.builder_call(shape, call))
    }

    fn builder_call(&mut self, shape: &mut Shape, call: &Call) -> Described<()> {
        let (arguments, nested) = match call.arguments.split_last() {
            Some((last, rest)) if matches!(last.kind, ExprKind::Lambda(_)) => (rest, Some(last)),
            _ => (&call.arguments[..], None),
        };
        match (&*call.name.name, arguments) {
            ("field" | "withField" | "atomic", [_]) | ("fields" | "withFields", [_, ..]) => {
                arguments.iter().try_for_each(|name| self.add_named(shape, name, Extent::One))?;
            }
            ("array" | "withArray", [name, length] | [name, length, _]) => {
                let length = self.count(length, 1)?;
                self.add_named(shape, name, Extent::Fixed { length })?;
            }
            ("array", [name]) if !shape.sizes.is_empty() => self.add_named(shape, name, shape.bound())?,
            ("array", [name]) => {
                return Err(Diagnostic::error(name.span, "this array needs a length, or an `arrayLen` before it"));
            }
            ("arrayLen", [_, ..]) => {
                let names = arguments.iter().map(|name| self.name(name)).collect::<Described<Vec<_>>>()?;
                self.add_sizes(shape, names)?;
            }
            ("stride", [count]) => shape.stride = self.count(count, 1)?,
            ("pad", [bytes]) => shape.pad += self.count(bytes, 0)?,
            ("struct" | "union" | "withDeps", [_]) if nested.is_some() => {}
            _ => return Err(unreadable(call.name.span)),
        }
        let Some(nested) = nested else { return Ok(()) };
        let class = match &arguments[0] {
            literal @ Expr { kind: ExprKind::ClassLiteral(_), .. } => self.class_literal(literal)?,
            name => {
                let name = self.name(name)?;
                let message = format!("`{}` is not a struct, so it has no members to describe", name.name);
                self.accessor_type(shape.class, &name)?
                    .class()
                    .ok_or_else(|| Diagnostic::error(nested.span, message))?
            }
        };
        // A half is a scalar here, whatever is said of its `value`.
        if self.program.half_scalar(class).is_some() { Ok(()) } else { self.lambda(class, nested) }
    }

    /// `default void schema() { id(); pad(4); array(width() * height()); }`
    fn schema_method(&mut self, class: ClassId, span: Span) -> Described<()> {
        let methods = self.program.methods_named(class, "schema");
        let declaration = methods.first().and_then(|&method| self.program[method].decl().cloned());
        let Some(body) = declaration.as_ref().and_then(|declaration| declaration.body.as_ref()) else {
            return Err(Diagnostic::error(
                span,
                "a schema needs a builder lambda, or a `default void schema()` method",
            ));
        };
        let mut shape = Shape::new(class, body.span);
        for expression in expressions(body) {
            let expression = expression?;
            let ExprKind::Call(call) = &expression.kind else { return Err(unreadable(expression.span)) };
            match &call.arguments[..] {
                [] => self.add(&mut shape, call.name.clone(), Extent::One)?,
                [bytes] if &*call.name.name == "pad" => shape.pad += self.count(bytes, 0)?,
                [length] => {
                    let extent = self.product(&mut shape, length)?;
                    self.add(&mut shape, call.name.clone(), extent)?;
                }
                _ => return Err(unreadable(expression.span)),
            }
        }
        self.shapes.insert(class, shape);
        Ok(())
    }

    /// An array's length in a `schema()` method: a product of size getters and constants.
    fn product(&mut self, shape: &mut Shape, length: &Expr) -> Described<Extent> {
        let factors = match &length.kind {
            ExprKind::Binary { first, rest } if rest.iter().all(|(op, _)| *op == BinaryOp::Mul) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, factor)| factor)).collect()
            }
            _ => vec![length],
        };
        let (mut getters, mut stride) = (Vec::new(), 1u64);
        for factor in factors {
            match &factor.kind {
                ExprKind::Call(call) if call.arguments.is_empty() => getters.push(call.name.clone()),
                _ => stride = stride.saturating_mul(self.count(factor, 1)?),
            }
        }
        self.add_sizes(shape, getters)?;
        shape.stride = stride;
        Ok(if shape.sizes.is_empty() { Extent::Fixed { length: stride } } else { shape.bound() })
    }

    /// Several arrays may share a size.
    fn add_sizes(&mut self, shape: &mut Shape, names: Vec<Ident>) -> Described<()> {
        (shape.sizes, shape.stride) = (Vec::new(), 1);
        for name in names {
            let known = shape.entries.iter().position(|it| it.name.name == name.name && it.extent == Extent::Size);
            shape.sizes.push(known.unwrap_or(shape.entries.len()) as u32);
            if known.is_none() {
                self.add(shape, name, Extent::Size)?;
            }
        }
        Ok(())
    }

    fn add_named(&mut self, shape: &mut Shape, name: &Expr, extent: Extent) -> Described<()> {
        let name = self.name(name)?;
        self.add(shape, name, extent)
    }

    fn add(&mut self, shape: &mut Shape, name: Ident, extent: Extent) -> Described<()> {
        if let Some(first) = shape.entries.iter().find(|entry| entry.name.name == name.name) {
            let error = Diagnostic::error(name.span, format!("`{}` is in the schema twice", name.name));
            return Err(error.with_label(first.name.span, "first here"));
        }
        let ty = self.accessor_type(shape.class, &name)?;
        shape.entries.push(Entry { name, ty, extent, pad: core::mem::take(&mut shape.pad) });
        Ok(())
    }

    /// What the member's getter returns, or else what its setter takes.
    fn accessor_type(&mut self, class: ClassId, name: &Ident) -> Described<Type> {
        let mut methods = self.program.methods_named(class, &name.name);
        methods.retain(|&mut method| !self.program[method].is_static);
        sort::by_key(&mut methods, |&method| !self.program[method].is_abstract);
        let signatures: Vec<_> = methods.into_iter().map(|method| self.program.signature(method)).collect();
        let result = signatures.iter().map(|signature| &signature.result).find(|&result| *result != Type::Void);
        result.or_else(|| signatures.first()?.parameters.last()).cloned().ok_or_else(|| {
            let message = format!("`{}` has no accessor named `{}`", self.program[class].name, name.name);
            did_you_mean(
                Diagnostic::error(name.span, message),
                &name.name,
                self.program.member_names(class, MemberKind::Method),
            )
        })
    }

    fn class_literal(&mut self, expression: &Expr) -> Described<ClassId> {
        let ExprKind::ClassLiteral(written) = &expression.kind else { return Err(unreadable(expression.span)) };
        let ty = self.program.resolve_type(&Scope::of(self.owner), written);
        ty.class().ok_or_else(|| {
            Diagnostic::error(written.span, format!("cannot find an interface named `{}`", self.program.show(&ty)))
        })
    }

    fn constant(&mut self, expression: &Expr) -> Described<Constant> {
        self.program.constant_in(self.owner, expression).map_err(|failure| *failure.diagnostic)
    }

    fn name(&mut self, expression: &Expr) -> Described<Ident> {
        let span = expression.span;
        match self.constant(expression)? {
            Constant::Text(text) => Ok(Ident { name: alloc::string::String::from_utf16_lossy(&text).into(), span }),
            Constant::Scalar(_) => Err(Diagnostic::error(span, "expected the name of an accessor")),
        }
    }

    fn count(&mut self, expression: &Expr, least: u64) -> Described<u64> {
        let value = match self.constant(expression)? {
            Constant::Scalar(value) => value.as_integer().and_then(|value| u64::try_from(value).ok()),
            Constant::Text(_) => None,
        };
        let message = || format!("expected a whole number from {least} to {}", i32::MAX);
        let value = value.filter(|value| (least..=i32::MAX as u64).contains(value));
        value.ok_or_else(|| Diagnostic::error(expression.span, message()))
    }
}

impl Shape {
    fn new(class: ClassId, span: Span) -> Shape {
        Shape { class, span, entries: Vec::new(), pad: 0, sizes: Vec::new(), stride: 1 }
    }

    fn bound(&self) -> Extent {
        Extent::Bound { sizes: self.sizes.clone(), stride: self.stride }
    }
}

/// The statements of a block that may hold only calls.
fn expressions(block: &ast::Block) -> impl Iterator<Item = Described<&Expr>> {
    block.statements.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Empty => None,
        StmtKind::Expr(expression) => Some(Ok(expression)),
        _ => Some(Err(unreadable(statement.span))),
    })
}

fn unreadable(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is not something that a schema can hold")
        .with_note("a schema is read at compile time: it is a series of builder calls, with constants for arguments")
}
