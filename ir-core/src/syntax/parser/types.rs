//! Types, modifiers and annotations.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Parsed, Parser};
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `ElementType {[]}`
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            let element = parser.element_type()?;
            parser.dimensions(element)
        })
    }

    /// `Type | var`
    pub(super) fn local_type(&mut self) -> Parsed<Type> {
        let span = self.span();
        if self.peek(1) == Kind::Identifier && self.eat_word("var") {
            return Ok(Type { kind: TypeKind::Inferred, span });
        }
        self.ty()
    }

    /// `{Annotation} (void | Primitive | Segment {. Segment})`
    pub(super) fn element_type(&mut self) -> Parsed<Type> {
        self.skip_annotations();
        let start = self.span();
        let kind = if self.eat(Kind::Void) {
            TypeKind::Void
        } else if let Some(primitive) = primitive(self.kind()) {
            self.skip(1);
            TypeKind::Primitive(primitive)
        } else if self.at(Kind::Identifier) {
            let mut segments = vec![self.type_segment()?];
            while self.at(Kind::Dot) && matches!(self.peek(1), Kind::Identifier | Kind::At) {
                self.skip(1);
                segments.push(self.type_segment()?);
            }
            TypeKind::Named(segments)
        } else {
            return Err(self.expected("a type"));
        };
        Ok(Type { kind, span: self.since(start) })
    }

    /// `{Annotation} Identifier [TypeArguments]`
    fn type_segment(&mut self) -> Parsed<TypeSegment> {
        self.skip_annotations();
        let name = self.identifier()?;
        let arguments = if self.at(Kind::Less) { Some(self.type_arguments()?) } else { None };
        Ok(TypeSegment { name, arguments })
    }

    /// `{{Annotation} []}`
    pub(super) fn dimensions(&mut self, mut ty: Type) -> Parsed<Type> {
        while let Some(end) = self.after_dimension(self.position) {
            self.position = end;
            ty = self.array_of(ty)?;
        }
        Ok(ty)
    }

    pub(super) fn array_of(&mut self, element: Type) -> Parsed<Type> {
        self.deepen()?;
        Ok(Type { span: self.since(element.span), kind: TypeKind::Array(Box::new(element)) })
    }

    /// `[< [TypeArgument {, TypeArgument}] >]`
    pub(super) fn type_arguments(&mut self) -> Parsed<Vec<Type>> {
        if !self.eat(Kind::Less) || self.eat(Kind::Greater) {
            return Ok(Vec::new());
        }
        let arguments = self.separated(Kind::Comma, Self::type_argument)?;
        self.expect(Kind::Greater)?;
        Ok(arguments)
    }

    /// `Type | ? [extends Type | super Type]`
    fn type_argument(&mut self) -> Parsed<Type> {
        self.skip_annotations();
        let start = self.span();
        if !self.eat(Kind::Question) {
            return self.ty();
        }
        let upper = if self.eat(Kind::Extends) { Some(Box::new(self.ty()?)) } else { None };
        let lower = if self.eat(Kind::Super) { Some(Box::new(self.ty()?)) } else { None };
        Ok(Type { kind: TypeKind::Wildcard { upper, lower }, span: self.since(start) })
    }

    /// `[< TypeParameter {, TypeParameter} >]`
    pub(super) fn type_parameters(&mut self) -> Parsed<Vec<TypeParameter>> {
        if !self.eat(Kind::Less) {
            return Ok(Vec::new());
        }
        let parameters = self.separated(Kind::Comma, Self::type_parameter)?;
        self.expect(Kind::Greater)?;
        Ok(parameters)
    }

    /// `{Annotation} Identifier [extends Type {& Type}]`
    fn type_parameter(&mut self) -> Parsed<TypeParameter> {
        self.skip_annotations();
        let name = self.identifier()?;
        let bounds = if self.eat(Kind::Extends) { self.separated(Kind::Ampersand, Self::ty)? } else { Vec::new() };
        Ok(TypeParameter { name, bounds })
    }

    /// `[keyword Type {, Type}]`
    pub(super) fn type_list(&mut self, keyword: &str) -> Parsed<Vec<Type>> {
        if self.eat_word(keyword) { self.separated(Kind::Comma, Self::ty) } else { Ok(Vec::new()) }
    }

    /// `{Annotation | Modifier}`
    pub(super) fn modifiers(&mut self) -> Parsed<Modifiers> {
        let mut modifiers = Modifiers::default();
        loop {
            if self.at(Kind::At) && self.peek(1) != Kind::Interface {
                modifiers.annotations.push(self.annotation()?);
            } else if let Some(modifier) = self.modifier() {
                if modifiers.has(modifier) {
                    self.error(self.span(), "repeated modifier");
                }
                modifiers.insert(modifier);
                self.skip(if modifier == Modifier::NonSealed { 3 } else { 1 });
            } else {
                return Ok(modifiers);
            }
        }
    }

    fn modifier(&self) -> Option<Modifier> {
        Some(match self.kind() {
            Kind::Public => Modifier::Public,
            Kind::Protected => Modifier::Protected,
            Kind::Private => Modifier::Private,
            Kind::Static => Modifier::Static,
            Kind::Abstract => Modifier::Abstract,
            Kind::Final => Modifier::Final,
            Kind::Native => Modifier::Native,
            Kind::Synchronized => Modifier::Synchronized,
            Kind::Transient => Modifier::Transient,
            Kind::Volatile => Modifier::Volatile,
            Kind::Strictfp => Modifier::Strictfp,
            Kind::Default => Modifier::Default,
            _ if self.at_word("sealed") && self.peek(1) != Kind::Dot => Modifier::Sealed,
            _ if self.at_word("non") && self.peek(1) == Kind::Minus && self.is_word(self.position + 2, "sealed") => {
                Modifier::NonSealed
            }
            _ => return None,
        })
    }

    pub(super) fn skip_annotations(&mut self) {
        self.position = self.after_annotations(self.position);
    }

    /// `@ Identifier {. Identifier} [( [Argument {, Argument}] )]`
    fn annotation(&mut self) -> Parsed<Annotation> {
        let start = self.span();
        self.expect(Kind::At)?;
        let path = self.separated(Kind::Dot, Self::identifier)?;
        let has_arguments = self.at(Kind::OpenParen);
        let arguments = if has_arguments { self.parenthesized_list(Self::annotation_argument)? } else { Vec::new() };
        Ok(Annotation { path, arguments: arguments.into(), span: self.since(start) })
    }

    /// `[Identifier =] AnnotationValue`
    fn annotation_argument(&mut self) -> Parsed<(Ident, AnnotationValue)> {
        let mut name = Ident { name: "value".into(), span: self.span() };
        if self.peek(1) == Kind::Assign {
            name = self.identifier()?;
            self.skip(1);
        }
        Ok((name, self.nested(Self::annotation_value)?))
    }

    /// `Annotation | { [AnnotationValue {, AnnotationValue}] } | Expression`
    pub(super) fn annotation_value(&mut self) -> Parsed<AnnotationValue> {
        match self.kind() {
            Kind::At => self.annotation().map(AnnotationValue::Annotation),
            Kind::OpenBrace => self.braced_list(Self::annotation_value).map(AnnotationValue::Array),
            _ => self.expression().map(AnnotationValue::Expr),
        }
    }
}

pub(super) fn primitive(kind: Kind) -> Option<Primitive> {
    Some(match kind {
        Kind::Boolean => Primitive::Boolean,
        Kind::Byte => Primitive::Byte,
        Kind::Short => Primitive::Short,
        Kind::Char => Primitive::Char,
        Kind::Int => Primitive::Int,
        Kind::Long => Primitive::Long,
        Kind::Float => Primitive::Float,
        Kind::Double => Primitive::Double,
        _ => return None,
    })
}
