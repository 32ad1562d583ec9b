//! Literals, names, calls, `new`, and what may follow them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::types::primitive;
use super::{Parsed, Parser};
use crate::span::Span;
use crate::syntax::ast::*;
use crate::syntax::literal;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `Primary {Suffix}`
    pub(super) fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let mut expression = self.primary()?;
        while self.at_suffix() {
            self.deepen()?;
            let kind = self.suffix(expression)?;
            expression = self.node(start, kind);
        }
        Ok(expression)
    }

    fn at_suffix(&self) -> bool {
        match self.kind() {
            // `outer.super(..)` is a statement.
            Kind::Dot => self.peek(1) != Kind::Super || self.peek(2) != Kind::OpenParen,
            kind => matches!(kind, Kind::OpenBracket | Kind::ColonColon | Kind::PlusPlus | Kind::MinusMinus),
        }
    }

    /// `. Selector | [ Expression ] | :: [TypeArguments] (Identifier | new) | ++ | --`
    fn suffix(&mut self, target: Expr) -> Parsed<ExprKind> {
        let kind = self.kind();
        self.skip(1);
        match kind {
            Kind::Dot => self.selector(target),
            Kind::OpenBracket => {
                let index = Box::new(self.expression()?);
                self.expect(Kind::CloseBracket)?;
                Ok(ExprKind::Index { array: Box::new(target), index })
            }
            Kind::ColonColon => {
                self.type_arguments()?;
                let name = if self.at(Kind::New) { self.take_name() } else { self.identifier()? };
                Ok(ExprKind::MethodRef { target: Box::new(target), name })
            }
            Kind::PlusPlus => Ok(ExprKind::Unary { op: UnaryOp::PostIncrement, operand: Box::new(target) }),
            _ => Ok(ExprKind::Unary { op: UnaryOp::PostDecrement, operand: Box::new(target) }),
        }
    }

    /// `Call | Identifier | New | this | super | class`
    fn selector(&mut self, target: Expr) -> Parsed<ExprKind> {
        match self.kind() {
            Kind::New => Ok(self.creation(Some(target))?.kind),
            Kind::This => Ok(ExprKind::This(Some(self.qualifier(target)?))),
            Kind::Super => Ok(ExprKind::Super(Some(self.qualifier(target)?))),
            Kind::Class => Ok(ExprKind::ClassLiteral(self.qualifier(target)?)),
            kind if kind == Kind::Less || self.peek(1) == Kind::OpenParen => self.call(Some(target)),
            _ => Ok(ExprKind::Field { target: Box::new(target), name: self.identifier()? }),
        }
    }

    /// Takes `this`, `super` or `class`, and reads the expression before it as the type that it must be.
    fn qualifier(&mut self, mut target: Expr) -> Parsed<Box<Type>> {
        self.skip(1);
        let span = target.span;
        let mut segments = Vec::new();
        loop {
            match target.kind {
                ExprKind::Type(ty) if segments.is_empty() => return Ok(ty),
                ExprKind::Field { target: outer, name } => {
                    segments.push(TypeSegment { name, arguments: None });
                    target = *outer;
                }
                ExprKind::Name(name) => {
                    segments.push(TypeSegment { name: Ident { name, span: target.span }, arguments: None });
                    segments.reverse();
                    return Ok(Box::new(Type { kind: TypeKind::Named(segments), span }));
                }
                _ => return Err(self.error(span, "expected the name of a type")),
            }
        }
    }

    /// `Literal | ( Expression ) | New | Switch | this | super | Call | Identifier | Type`
    fn primary(&mut self) -> Parsed<Expr> {
        use Kind::*;
        let start = self.span();
        let kind = match self.kind() {
            Number | CharLiteral | StringLiteral | TextBlock | True | False | Null => return self.literal(false),
            OpenParen => return self.parenthesized(),
            New => return self.creation(None),
            Switch => self.switch(true).map(ExprKind::Switch),
            This => self.expect(This).map(|()| ExprKind::This(None)),
            Super if matches!(self.peek(1), Dot | ColonColon) => self.expect(Super).map(|()| ExprKind::Super(None)),
            Identifier if self.peek(1) == OpenParen => self.call(None),
            Identifier if !self.at_type_operand() => Ok(ExprKind::Name(self.take_name().name)),
            Identifier => self.type_operand(),
            kind if (kind == Void || primitive(kind).is_some()) && matches!(self.peek(1), Dot | OpenBracket) => {
                self.type_operand()
            }
            _ => Err(self.expected("an expression")),
        }?;
        Ok(self.node(start, kind))
    }

    /// `Type`, before `::` or `.class`.
    fn type_operand(&mut self) -> Parsed<ExprKind> {
        let ty = Box::new(self.ty()?);
        match (self.kind(), self.peek(1)) {
            (Kind::ColonColon, _) | (Kind::Dot, Kind::Class) => Ok(ExprKind::Type(ty)),
            _ => Err(self.expected("`.class` or `::`")),
        }
    }

    /// `( Expression )`
    pub(super) fn parenthesized(&mut self) -> Parsed<Expr> {
        self.expect(Kind::OpenParen)?;
        let expression = self.expression()?;
        self.expect(Kind::CloseParen)?;
        Ok(expression)
    }

    pub(super) fn literal(&mut self, negated: bool) -> Parsed<Expr> {
        let span = self.span();
        let text = self.tokens.text(self.token_at(self.position));
        let value = match self.kind() {
            Kind::Number => literal::number(text, negated),
            Kind::CharLiteral => literal::character(text),
            Kind::StringLiteral => literal::string(text),
            Kind::TextBlock => literal::text_block(text),
            Kind::Null => Ok(Literal::Null),
            kind => Ok(Literal::Boolean(kind == Kind::True)),
        };
        self.skip(1);
        let value = value.map_err(|message| self.error(span, message))?;
        Ok(Expr { kind: ExprKind::Literal(value), span })
    }

    /// `[TypeArguments] Identifier Arguments`
    fn call(&mut self, target: Option<Expr>) -> Parsed<ExprKind> {
        let (type_arguments, name) = (self.type_arguments()?, self.identifier()?);
        Ok(ExprKind::Call(Box::new(Call { target, type_arguments, name, arguments: self.arguments()? })))
    }

    /// `( [Expression {, Expression}] )`
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.parenthesized_list(Self::expression)
    }

    /// `new [TypeArguments] ElementType (Arguments [ClassBody] | ArrayCreation)`
    fn creation(&mut self, outer: Option<Expr>) -> Parsed<Expr> {
        let start = self.span();
        self.skip(1);
        self.type_arguments()?;
        let ty = self.element_type()?;
        self.skip_annotations();
        if outer.is_none() && (self.at(Kind::OpenBracket) || !matches!(ty.kind, TypeKind::Named(_))) {
            return self.array_creation(start, ty);
        }
        let (arguments, body) = (self.arguments()?, self.anonymous_class()?);
        Ok(self.node(start, ExprKind::New(Box::new(New { outer, ty, arguments, body }))))
    }

    /// `[ Expression ] {[ Expression ]} {[]} | [] {[]} ArrayInitializer`
    fn array_creation(&mut self, start: Span, mut ty: Type) -> Parsed<Expr> {
        if !self.at(Kind::OpenBracket) {
            return Err(self.expected("`[`"));
        }
        let mut lengths = Vec::new();
        while self.peek(1) != Kind::CloseBracket && self.eat(Kind::OpenBracket) {
            lengths.push(self.expression()?);
            self.expect(Kind::CloseBracket)?;
            ty = self.array_of(ty)?;
            self.skip_annotations();
        }
        let ty = Box::new(self.dimensions(ty)?);
        if lengths.is_empty() {
            return self.array_initializer(start, Some(ty));
        }
        Ok(self.node(start, ExprKind::NewArray { ty, lengths }))
    }
}
