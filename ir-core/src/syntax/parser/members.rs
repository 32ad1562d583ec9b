//! Fields, methods, constructors and their parameters.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Parsed, Parser};
use crate::span::Span;
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `; | Modifiers (Block | TypeDeclaration | Constructor | Method | Fields)`
    pub(super) fn member(&mut self, class: Option<&Ident>, members: &mut Vec<Member>) -> Parsed<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        if self.at(Kind::Unread) {
            members.push(Member::Unread(self.unread_method()));
            return Ok(());
        }
        let start = self.span();
        let modifiers = self.modifiers()?;
        if self.at(Kind::OpenBrace) {
            let is_static = modifiers.has(Modifier::Static);
            members.push(Member::Initializer { is_static, block: Rc::new(self.block()?) });
        } else if self.is_type_declaration(self.position) {
            members.push(Member::Type(self.type_declaration(modifiers, start)?));
        } else {
            let type_parameters = self.type_parameters()?;
            let (kind, ty) = self.member_type(class)?;
            if kind == MethodKind::Method && self.peek(1) != Kind::OpenParen && !matches!(ty.kind, TypeKind::Void) {
                let fields = self.declarators(&modifiers, &ty, start)?;
                members.extend(fields.into_iter().map(|field| Member::Field(Rc::new(field))));
                return self.semicolon();
            }
            members.push(Member::Method(self.method(kind, modifiers, type_parameters, ty, start)?));
        }
        Ok(())
    }

    /// Its name follows the second tab.
    fn unread_method(&mut self) -> Ident {
        let text = &self.tokens.text(self.token_at(self.position))[1..];
        let name = text.find('\t').map_or("", |tab| &text[tab + 1..]);
        let name = &name[..name.bytes().position(|byte| byte == b'(').unwrap_or_default()];
        let method = Ident { name: name.into(), span: self.span() };
        self.skip(1);
        method
    }

    /// A text that holds one method or constructor of `class`.
    pub(in crate::syntax) fn lone_method(mut self, class: &Ident) -> Option<Rc<MethodDecl>> {
        let mut members = Vec::new();
        self.member(Some(class), &mut members).ok()?;
        if let Member::Method(method) = members.pop()? { Some(method) } else { None }
    }

    /// What comes before a member's name: a type, or for a constructor nothing.
    fn member_type(&mut self, class: Option<&Ident>) -> Parsed<(MethodKind, Type)> {
        let names_class = class.is_some_and(|class| self.at_word(&class.name));
        let kind = match (self.kind(), self.peek(1)) {
            (Kind::Identifier, Kind::OpenParen) if names_class => MethodKind::Constructor,
            (Kind::Identifier, Kind::OpenBrace) if names_class => MethodKind::CompactConstructor,
            (Kind::Identifier, Kind::OpenParen) => {
                return Err(self.error(self.span(), "a method needs a result type, and a call must be inside a method"));
            }
            (Kind::Identifier | Kind::Void | Kind::At, _) => return Ok((MethodKind::Method, self.ty()?)),
            (kind, _) if super::types::primitive(kind).is_some() => return Ok((MethodKind::Method, self.ty()?)),
            _ => return Err(self.expected("a class, method or field")),
        };
        Ok((kind, Type { kind: TypeKind::Void, span: self.span() }))
    }

    /// `Identifier [Parameters] {[]} [throws ..] [default AnnotationValue] (Block | ;)`
    fn method(
        &mut self,
        kind: MethodKind,
        modifiers: Modifiers,
        type_parameters: Vec<TypeParameter>,
        result: Type,
        start: Span,
    ) -> Parsed<Rc<MethodDecl>> {
        let name = self.identifier()?;
        let parameters = if kind == MethodKind::CompactConstructor { Vec::new() } else { self.parameters()? };
        let result = self.nested(|parser| parser.dimensions(result))?;
        let throws = self.type_list("throws")?;
        if self.eat(Kind::Default) {
            self.annotation_value()?;
        }
        let body = match self.kind() {
            Kind::OpenBrace => Some(self.block()?),
            Kind::Semicolon => self.semicolon().map(|()| None)?,
            _ => return Err(self.expected("`{` or `;`")),
        };
        let span = self.since(start);
        Ok(Rc::new(MethodDecl { kind, modifiers, type_parameters, result, name, parameters, throws, body, span }))
    }

    /// `( [Parameter {, Parameter}] )`
    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let mut parameters = self.parenthesized_list(|parser| parser.nested(Self::parameter))?;
        parameters.retain(|parameter| &*parameter.name.name != "this");
        if let Some(early) = parameters.iter().rev().skip(1).find(|parameter| parameter.variadic) {
            return Err(self.error(early.span, "only the last parameter can take a variable number of arguments"));
        }
        Ok(parameters)
    }

    /// `Modifiers Type [...] (Identifier {[]} | [Identifier .] this)`
    pub(super) fn parameter(&mut self) -> Parsed<Parameter> {
        let start = self.span();
        let modifiers = self.modifiers()?;
        let mut ty = self.local_type()?;
        self.skip_annotations();
        let variadic = self.eat(Kind::Ellipsis);
        if variadic {
            ty = self.array_of(ty)?;
        }
        if self.peek(1) == Kind::Dot && self.peek(2) == Kind::This {
            self.skip(2);
        }
        let name = if self.at(Kind::This) { self.take_name() } else { self.identifier()? };
        Ok(Parameter { modifiers, ty: self.dimensions(ty)?, variadic, name, span: self.since(start) })
    }

    /// `Declarator {, Declarator}`
    pub(super) fn declarators(&mut self, modifiers: &Modifiers, ty: &Type, start: Span) -> Parsed<Vec<Variable>> {
        let mut variables = alloc::vec![self.declarator(modifiers.clone(), ty.clone(), start)?];
        while self.eat(Kind::Comma) {
            if matches!(ty.kind, TypeKind::Inferred) {
                return Err(self.error(self.span(), "`var` declares one variable at a time"));
            }
            variables.push(self.declarator(modifiers.clone(), ty.clone(), self.span())?);
        }
        Ok(variables)
    }

    /// `Identifier {[]} [= Initializer]`
    pub(super) fn declarator(&mut self, modifiers: Modifiers, ty: Type, start: Span) -> Parsed<Variable> {
        let name = self.identifier()?;
        let ty = self.nested(|parser| parser.dimensions(ty))?;
        let initializer = if self.eat(Kind::Assign) { Some(self.nested(Self::initializer)?) } else { None };
        Ok(Variable { modifiers, ty, name, initializer, span: self.since(start) })
    }
}
