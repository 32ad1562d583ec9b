//! Files, imports and type declarations.

use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use super::{Failed, Parsed, Parser};
use crate::span::Span;
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `[Package] {Import} ({Member} | Module)`
    pub(in crate::syntax) fn compilation_unit(&mut self, implicit_name: &Name) -> CompilationUnit {
        let start = self.span();
        let mut unit = CompilationUnit { package: Vec::new(), imports: Vec::new(), types: Vec::new() };
        let mut members = Vec::new();
        while !self.at(Kind::End) {
            let first = self.position;
            if let Err(Failed) = self.top_level_item(&mut unit, &mut members) {
                self.recover(first);
            }
        }
        let types = members.iter().map(|member| if let Member::Type(ty) = member { Some(ty.clone()) } else { None });
        unit.types = types.collect::<Option<_>>().unwrap_or_else(|| {
            let name = Ident { name: implicit_name.clone(), span: start };
            vec![Rc::new(TypeDecl { members, ..empty_type(TypeDeclKind::Implicit, name, self.since(start)) })]
        });
        unit
    }

    fn top_level_item(&mut self, unit: &mut CompilationUnit, members: &mut Vec<Member>) -> Parsed<()> {
        let keyword = self.after_annotations(self.position);
        if self.position == 0 && self.kind_at(keyword) == Kind::Package {
            self.position = keyword + 1;
            unit.package = self.separated(Kind::Dot, Self::identifier)?;
            self.semicolon()
        } else if self.at(Kind::Import) {
            unit.imports.push(self.import()?);
            self.semicolon()
        } else if let Some(end) = self.after_module(keyword) {
            self.position = end;
            Ok(())
        } else {
            self.member(None, members)
        }
    }

    /// `[open] module Name { ... }`, whose directives mean nothing to us.
    fn after_module(&self, start: usize) -> Option<usize> {
        let keyword = start + usize::from(self.is_word(start, "open"));
        let mut index = self.is_word(keyword, "module").then_some(keyword + 1)?;
        while matches!(self.kind_at(index), Kind::Identifier | Kind::Dot) {
            index += 1;
        }
        self.after_brackets(index).filter(|_| self.kind_at(index) == Kind::OpenBrace)
    }

    /// `import [static | module] Identifier {. Identifier} [. *]`
    fn import(&mut self) -> Parsed<Import> {
        let start = self.span();
        self.skip(1);
        let is_module = self.peek(1) == Kind::Identifier && self.eat_word("module");
        let is_static = self.eat(Kind::Static);
        let mut path = vec![self.identifier()?];
        let mut on_demand = false;
        while !on_demand && self.eat(Kind::Dot) {
            on_demand = self.eat(Kind::Star);
            if !on_demand {
                path.push(self.identifier()?);
            }
        }
        let kind = match (is_static, on_demand) {
            _ if is_module => ImportKind::Module,
            (false, false) => ImportKind::Single,
            (false, true) => ImportKind::OnDemand,
            (true, false) => ImportKind::Static,
            (true, true) => ImportKind::StaticOnDemand,
        };
        Ok(Import { kind, path, span: self.since(start) })
    }

    /// `Keyword Identifier [TypeParameters] [Components] [extends ..] [implements ..] [permits ..] ClassBody`
    pub(super) fn type_declaration(&mut self, modifiers: Modifiers, start: Span) -> Parsed<Rc<TypeDecl>> {
        let kind = match self.kind() {
            Kind::Class => TypeDeclKind::Class,
            Kind::Interface => TypeDeclKind::Interface,
            Kind::Enum => TypeDeclKind::Enum,
            Kind::At => TypeDeclKind::Annotation,
            _ => TypeDeclKind::Record,
        };
        self.skip(if kind == TypeDeclKind::Annotation { 2 } else { 1 });
        let mut declaration = TypeDecl { modifiers, ..empty_type(kind, self.identifier()?, start) };
        declaration.type_parameters = self.type_parameters()?;
        if kind == TypeDeclKind::Record {
            declaration.components = self.parameters()?;
        }
        if kind == TypeDeclKind::Class && self.eat(Kind::Extends) {
            declaration.superclass = Some(self.ty()?);
        }
        declaration.interfaces =
            self.type_list(if kind == TypeDeclKind::Interface { "extends" } else { "implements" })?;
        declaration.permits = self.type_list("permits")?;
        self.class_body(declaration)
    }

    /// `[ClassBody]`, after `new` or an enum constant.
    pub(super) fn anonymous_class(&mut self) -> Parsed<Option<Rc<TypeDecl>>> {
        if !self.at(Kind::OpenBrace) {
            return Ok(None);
        }
        let name = Ident { name: "".into(), span: self.span() };
        self.class_body(empty_type(TypeDeclKind::Anonymous, name, self.span())).map(Some)
    }

    /// `{ [EnumConstants ;] {Member} }`
    fn class_body(&mut self, mut declaration: TypeDecl) -> Parsed<Rc<TypeDecl>> {
        let open = self.span();
        self.expect(Kind::OpenBrace)?;
        if declaration.kind == TypeDeclKind::Enum {
            declaration.constants = self.nested(Self::enum_constants)?;
        }
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End) {
            let first = self.position;
            if let Err(Failed) = self.nested(|parser| parser.member(Some(&declaration.name), &mut declaration.members))
            {
                self.recover(first);
            }
        }
        self.close_brace(open);
        declaration.span = self.since(declaration.span);
        Ok(Rc::new(declaration))
    }

    /// `[EnumConstant {, EnumConstant}] [,]`
    fn enum_constants(&mut self) -> Parsed<Vec<Rc<EnumConstant>>> {
        let mut constants = Vec::new();
        loop {
            if matches!(self.kind(), Kind::Identifier | Kind::At) {
                constants.push(Rc::new(self.enum_constant()?));
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        if !self.at(Kind::CloseBrace) {
            self.semicolon()?;
        }
        Ok(constants)
    }

    /// `{Annotation} Identifier [Arguments] [ClassBody]`
    fn enum_constant(&mut self) -> Parsed<EnumConstant> {
        self.skip_annotations();
        let name = self.identifier()?;
        let arguments = if self.at(Kind::OpenParen) { self.arguments()? } else { Vec::new() };
        let body = self.anonymous_class()?;
        Ok(EnumConstant { span: self.since(name.span), name, arguments, body })
    }
}

fn empty_type(kind: TypeDeclKind, name: Ident, span: Span) -> TypeDecl {
    TypeDecl {
        kind,
        modifiers: Modifiers::default(),
        name,
        type_parameters: Vec::new(),
        superclass: None,
        interfaces: Vec::new(),
        permits: Vec::new(),
        components: Vec::new(),
        constants: Vec::new(),
        members: Vec::new(),
        span,
    }
}
