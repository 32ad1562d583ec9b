//! `switch`, and patterns.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Parsed, Parser};
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// `switch ( Expression ) { {Case} }`
    pub(super) fn switch(&mut self, is_expression: bool) -> Parsed<Box<Switch>> {
        let selector = self.head(Kind::Switch)?;
        let open = self.span();
        self.expect(Kind::OpenBrace)?;
        let mut cases: Vec<Case> = Vec::new();
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End) && !self.at_member() {
            let case = self.nested(|parser| parser.case(is_expression))?;
            if cases.first().is_some_and(|first| first.arrow != case.arrow) {
                self.error(case.span, "one `switch` cannot have both `case ->` and `case :`");
            }
            cases.push(case);
        }
        self.close_brace(open);
        Ok(Box::new(Switch { selector, cases }))
    }

    /// `(default | case Label {, Label} [when Expression]) (-> Rule | : {BlockStatement})`
    fn case(&mut self, is_expression: bool) -> Parsed<Case> {
        let start = self.span();
        if !self.at(Kind::Default) && !self.eat(Kind::Case) {
            return Err(self.expected("`case`, `default` or `}`"));
        }
        let arrow = self.find_case_arrow();
        let outer_arrow = core::mem::replace(&mut self.case_arrow, arrow);
        let labels = self.separated(Kind::Comma, Self::case_label)?;
        let guard = if self.eat_word("when") { Some(self.expression()?) } else { None };
        self.case_arrow = outer_arrow;
        let arrow = self.eat(Kind::Arrow);
        let body = if arrow {
            vec![self.case_rule(is_expression)?]
        } else if self.eat(Kind::Colon) {
            self.block_statements(&[Kind::Case, Kind::Default])
        } else {
            return Err(self.expected("`:` or `->`"));
        };
        Ok(Case { labels, guard, arrow, body, span: self.since(start) })
    }

    /// `default | Pattern | Expression`
    fn case_label(&mut self) -> Parsed<CaseLabel> {
        if self.eat(Kind::Default) {
            Ok(CaseLabel::Default)
        } else if self.at_pattern() {
            self.pattern().map(CaseLabel::Pattern)
        } else {
            self.expression().map(CaseLabel::Constant)
        }
    }

    /// `Block | ThrowStatement | Expression ;`
    fn case_rule(&mut self, is_expression: bool) -> Parsed<Stmt> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::OpenBrace | Kind::Throw => return Ok(*self.statement()?),
            _ if is_expression => StmtKind::Yield(self.expression()?),
            _ => StmtKind::Expr(self.statement_expression()?),
        };
        self.semicolon()?;
        Ok(Stmt { kind, span: self.since(start) })
    }

    /// `_ | Modifiers Type [Identifier] | Type ( [Pattern {, Pattern}] )`
    pub(super) fn pattern(&mut self) -> Parsed<Pattern> {
        let start = self.span();
        let kind = if self.eat_word("_") {
            PatternKind::Type { ty: Type { kind: TypeKind::Inferred, span: start }, name: None }
        } else {
            self.modifiers()?;
            let ty = self.local_type()?;
            if self.at(Kind::OpenParen) {
                PatternKind::Record { ty, components: self.parenthesized_list(|parser| parser.nested(Self::pattern))? }
            } else {
                PatternKind::Type { ty, name: self.at(Kind::Identifier).then(|| self.take_name()) }
            }
        };
        Ok(Pattern { kind, span: self.since(start) })
    }
}
