//! Blocks and statements.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Failed, Parsed, Parser};
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `{ {BlockStatement} }`
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let open = self.span();
        self.expect(Kind::OpenBrace)?;
        let statements = self.block_statements(&[]);
        self.close_brace(open);
        Ok(Block { statements, span: self.since(open) })
    }

    /// `{BlockStatement}`, up to the end of the block or one of `terminators`.
    pub(super) fn block_statements(&mut self, terminators: &[Kind]) -> Vec<Stmt> {
        let mut statements = Vec::new();
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End)
            && !terminators.contains(&self.kind())
            && !self.at_member()
        {
            let (first, start) = (self.position, self.span());
            let kind = self.nested(Self::block_statement).unwrap_or_else(|Failed| {
                self.recover(first);
                StmtKind::Error
            });
            statements.push(Stmt { kind, span: self.since(start) });
        }
        statements
    }

    /// `Declaration | Statement`
    fn block_statement(&mut self) -> Parsed<StmtKind> {
        if self.at_declaration() { self.declaration() } else { self.statement_kind() }
    }

    fn at_declaration(&self) -> bool {
        matches!(self.kind(), Kind::At | Kind::Abstract | Kind::Strictfp)
            || self.is_type_declaration(self.position)
            || self.at_variable() && !self.at_yield()
    }

    /// `Modifiers (TypeDeclaration | Type Declarators ;)`
    fn declaration(&mut self) -> Parsed<StmtKind> {
        let start = self.span();
        let modifiers = self.modifiers()?;
        if self.is_type_declaration(self.position) {
            return self.type_declaration(modifiers, start).map(StmtKind::LocalType);
        }
        let ty = self.local_type()?;
        let variables = self.declarators(&modifiers, &ty, start)?;
        self.semicolon()?;
        Ok(StmtKind::Local(variables))
    }

    /// The body of an `if`, a loop or a label.
    pub(super) fn statement(&mut self) -> Parsed<Box<Stmt>> {
        let start = self.span();
        if self.at_declaration() {
            return Err(self.error(start, "a declaration needs braces around it here"));
        }
        let kind = self.nested(Self::statement_kind)?;
        Ok(Box::new(Stmt { kind, span: self.since(start) }))
    }

    fn statement_kind(&mut self) -> Parsed<StmtKind> {
        match self.kind() {
            Kind::OpenBrace => self.block().map(StmtKind::Block),
            Kind::If => self.if_statement(),
            Kind::While => self.while_statement(),
            Kind::For => self.for_statement(),
            Kind::Switch => self.switch(false).map(StmtKind::Switch),
            Kind::Try => self.try_statement(),
            Kind::Synchronized => self.synchronized_statement(),
            Kind::Identifier if self.peek(1) == Kind::Colon => self.labeled_statement(),
            _ => self.simple_statement(),
        }
    }

    /// Any statement that ends in a semicolon.
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let kind = match self.kind() {
            Kind::Semicolon => Ok(StmtKind::Empty),
            Kind::Do => self.do_statement(),
            Kind::Break => Ok(StmtKind::Break(self.jump_label())),
            Kind::Continue => Ok(StmtKind::Continue(self.jump_label())),
            Kind::Return if matches!(self.peek(1), Kind::Semicolon | Kind::CloseBrace) => {
                self.skip(1);
                Ok(StmtKind::Return(None))
            }
            Kind::Return => self.operand().map(Some).map(StmtKind::Return),
            Kind::Throw => self.operand().map(StmtKind::Throw),
            Kind::Assert => self.assert_statement(),
            Kind::This | Kind::Super if self.peek(1) == Kind::OpenParen => self.constructor_call(None),
            Kind::Less => self.constructor_call(None),
            _ if self.at_yield() => self.operand().map(StmtKind::Yield),
            _ => self.expression_statement(),
        }?;
        self.semicolon()?;
        Ok(kind)
    }

    /// `yield` starts a statement unless it is used as a variable.
    fn at_yield(&self) -> bool {
        self.at_word("yield")
            && match self.peek(1) {
                Kind::PlusPlus | Kind::MinusMinus => self.peek(2) != Kind::Semicolon,
                Kind::Dot | Kind::OpenBracket => false,
                _ => self.assignment_operator(self.position + 1).is_none(),
            }
    }

    /// `keyword Expression`
    fn operand(&mut self) -> Parsed<Expr> {
        self.skip(1);
        self.expression()
    }

    /// `keyword [Identifier]`
    fn jump_label(&mut self) -> Option<Ident> {
        self.skip(1);
        self.at(Kind::Identifier).then(|| self.take_name())
    }

    /// `keyword ( Expression )`
    pub(super) fn head(&mut self, keyword: Kind) -> Parsed<Expr> {
        self.expect(keyword)?;
        self.parenthesized()
    }

    /// `StatementExpression | Expression . ConstructorCall`
    fn expression_statement(&mut self) -> Parsed<StmtKind> {
        let expression = self.expression()?;
        if self.eat(Kind::Dot) {
            return self.constructor_call(Some(Box::new(expression)));
        }
        self.require_effect(expression).map(StmtKind::Expr)
    }

    /// An assignment, increment, call or `new`.
    pub(super) fn statement_expression(&mut self) -> Parsed<Expr> {
        let expression = self.expression()?;
        self.require_effect(expression)
    }

    fn require_effect(&mut self, expression: Expr) -> Parsed<Expr> {
        match expression.has_effect() {
            true => Ok(expression),
            false if self.at(Kind::Invalid) => Err(Failed),
            false => Err(self.error(expression.span, "this is not a statement: its value would be unused")),
        }
    }

    /// `[TypeArguments] (this | super) Arguments`
    fn constructor_call(&mut self, outer: Option<Box<Expr>>) -> Parsed<StmtKind> {
        self.type_arguments()?;
        let is_super = !self.eat(Kind::This);
        if is_super {
            self.expect(Kind::Super)?;
        }
        Ok(StmtKind::ConstructorCall { is_super, outer, arguments: self.arguments()? })
    }

    /// `assert Expression [: Expression]`
    fn assert_statement(&mut self) -> Parsed<StmtKind> {
        let condition = self.operand()?;
        let message = if self.at(Kind::Colon) { Some(Box::new(self.operand()?)) } else { None };
        Ok(StmtKind::Assert { condition, message })
    }

    /// `Identifier : Statement`
    fn labeled_statement(&mut self) -> Parsed<StmtKind> {
        let label = self.take_name();
        self.skip(1);
        Ok(StmtKind::Labeled { label, body: self.statement()? })
    }

    /// `if ( Expression ) Statement [else Statement]`
    fn if_statement(&mut self) -> Parsed<StmtKind> {
        let condition = self.head(Kind::If)?;
        let then = self.statement()?;
        let otherwise = if self.eat(Kind::Else) { Some(self.statement()?) } else { None };
        Ok(StmtKind::If { condition, then, otherwise })
    }

    /// `while ( Expression ) Statement`
    fn while_statement(&mut self) -> Parsed<StmtKind> {
        Ok(StmtKind::While { condition: self.head(Kind::While)?, body: self.statement()? })
    }

    /// `do Statement while ( Expression )`
    fn do_statement(&mut self) -> Parsed<StmtKind> {
        self.skip(1);
        Ok(StmtKind::DoWhile { body: self.statement()?, condition: self.head(Kind::While)? })
    }

    /// `synchronized ( Expression ) Block`
    fn synchronized_statement(&mut self) -> Parsed<StmtKind> {
        Ok(StmtKind::Synchronized { lock: self.head(Kind::Synchronized)?, body: self.block()? })
    }

    /// `for ( (Variable : Expression | [ForInit] ; [Expression] ; [ForUpdate]) ) Statement`
    fn for_statement(&mut self) -> Parsed<StmtKind> {
        self.skip(1);
        self.expect(Kind::OpenParen)?;
        let mut init = self.for_init()?;
        if let [Stmt { kind: StmtKind::Local(variables), .. }] = &mut init[..]
            && let [Variable { initializer: None, .. }] = variables[..]
            && self.at(Kind::Colon)
        {
            let variable = Box::new(variables.remove(0));
            let iterable = self.operand()?;
            self.expect(Kind::CloseParen)?;
            return Ok(StmtKind::ForEach { variable, iterable, body: self.statement()? });
        }
        self.expect(Kind::Semicolon)?;
        let condition = if self.at(Kind::Semicolon) { None } else { Some(Box::new(self.expression()?)) };
        self.expect(Kind::Semicolon)?;
        let update = self.statement_expressions(Kind::CloseParen)?;
        self.expect(Kind::CloseParen)?;
        Ok(StmtKind::For { init, condition, update, body: self.statement()? })
    }

    /// `Modifiers Type Declarators | StatementExpressions`
    fn for_init(&mut self) -> Parsed<Vec<Stmt>> {
        if !self.at_variable() {
            let expressions = self.statement_expressions(Kind::Semicolon)?.into_iter();
            return Ok(expressions.map(|effect| Stmt { span: effect.span, kind: StmtKind::Expr(effect) }).collect());
        }
        let start = self.span();
        let (modifiers, ty) = (self.modifiers()?, self.local_type()?);
        let kind = StmtKind::Local(self.declarators(&modifiers, &ty, start)?);
        Ok(vec![Stmt { kind, span: self.since(start) }])
    }

    /// `[StatementExpression {, StatementExpression}]`, before `end`.
    fn statement_expressions(&mut self, end: Kind) -> Parsed<Vec<Expr>> {
        if self.at(end) { Ok(Vec::new()) } else { self.separated(Kind::Comma, Self::statement_expression) }
    }

    /// `try [( Resource {; Resource} [;] )] Block {Catch} [finally Block]`
    fn try_statement(&mut self) -> Parsed<StmtKind> {
        self.skip(1);
        let mut resources = Vec::new();
        if self.eat(Kind::OpenParen) {
            resources.push(self.resource()?);
            while self.eat(Kind::Semicolon) && !self.at(Kind::CloseParen) {
                resources.push(self.resource()?);
            }
            self.expect(Kind::CloseParen)?;
        }
        let body = self.block()?;
        let mut catches = Vec::new();
        while self.at(Kind::Catch) {
            catches.push(self.catch_clause()?);
        }
        let finally = if self.eat(Kind::Finally) { Some(self.block()?) } else { None };
        if resources.is_empty() && catches.is_empty() && finally.is_none() {
            self.expected("`catch` or `finally`");
        }
        Ok(StmtKind::Try(Box::new(Try { resources, body, catches, finally })))
    }

    /// `Modifiers Type Declarator | Expression`
    fn resource(&mut self) -> Parsed<Resource> {
        if !self.at_variable() {
            return self.expression().map(Resource::Existing);
        }
        let start = self.span();
        let (modifiers, ty) = (self.modifiers()?, self.local_type()?);
        Ok(Resource::Declared(Box::new(self.declarator(modifiers, ty, start)?)))
    }

    /// `catch ( Modifiers Type {| Type} Identifier ) Block`
    fn catch_clause(&mut self) -> Parsed<Catch> {
        let start = self.span();
        self.skip(1);
        self.expect(Kind::OpenParen)?;
        self.modifiers()?;
        let (types, name) = (self.separated(Kind::Bar, Self::ty)?, self.identifier()?);
        self.expect(Kind::CloseParen)?;
        Ok(Catch { types, name, body: self.block()?, span: self.since(start) })
    }
}
