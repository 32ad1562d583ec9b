//! Operators, casts and lambdas.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use super::{Parsed, Parser};
use crate::span::Span;
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

/// The precedence of `<` and of `instanceof`.
const RELATIONAL: u8 = 7;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(Self::assignment)
    }

    /// A node that runs from `start` to here.
    pub(super) fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// `ArrayInitializer | Expression`
    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        if self.at(Kind::OpenBrace) { self.array_initializer(self.span(), None) } else { self.assignment() }
    }

    /// `{ [Initializer {, Initializer}] [,] }`
    pub(super) fn array_initializer(&mut self, start: Span, ty: Option<Box<Type>>) -> Parsed<Expr> {
        let elements = self.braced_list(Self::initializer)?;
        Ok(self.node(start, ExprKind::ArrayInit { ty, elements }))
    }

    /// `Binary [? Expression : Expression | AssignmentOperator Expression]`
    fn assignment(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let left = self.binary(1)?;
        if self.at(Kind::Question) {
            return self.conditional(start, left);
        }
        let Some((op, length)) = self.assignment_operator(self.position) else { return Ok(left) };
        self.deepen()?;
        self.skip(length);
        let value = Box::new(self.expression()?);
        Ok(self.node(start, ExprKind::Assign { op, target: Box::new(left), value }))
    }

    fn conditional(&mut self, start: Span, condition: Expr) -> Parsed<Expr> {
        self.deepen()?;
        self.skip(1);
        let then = Box::new(self.expression()?);
        self.expect(Kind::Colon)?;
        let otherwise = Box::new(self.expression()?);
        Ok(self.node(start, ExprKind::Conditional { condition: Box::new(condition), then, otherwise }))
    }

    /// `Unary {Operator Unary | instanceof Pattern}`, for operators that bind at least as tightly as `weakest`.
    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let start = self.span();
        let mut left = self.unary()?;
        loop {
            left = match self.binary_operator().map(|(op, _)| precedence(op)) {
                Some(level) if level >= weakest => self.chain(start, left, level)?,
                None if self.at(Kind::Instanceof) && RELATIONAL >= weakest => self.instance_of(start, left)?,
                _ => return Ok(left),
            };
        }
    }

    /// All the operators of one precedence that follow `first`.
    fn chain(&mut self, start: Span, first: Expr, level: u8) -> Parsed<Expr> {
        let mut rest = Vec::with_capacity(1);
        while let Some((op, length)) = self.binary_operator().filter(|&(op, _)| precedence(op) == level) {
            // Each short circuit becomes a region around the ones before it.
            if rest.is_empty() || matches!(op, BinaryOp::And | BinaryOp::Or) {
                self.deepen()?;
            }
            self.skip(length);
            rest.push((op, self.nested(|parser| parser.binary(level + 1))?));
        }
        Ok(self.node(start, ExprKind::Binary { first: Box::new(first), rest }))
    }

    fn instance_of(&mut self, start: Span, operand: Expr) -> Parsed<Expr> {
        self.deepen()?;
        self.skip(1);
        let pattern = Box::new(self.pattern()?);
        Ok(self.node(start, ExprKind::InstanceOf { operand: Box::new(operand), pattern }))
    }

    /// The binary operator here, and the number of its tokens.
    fn binary_operator(&self) -> Option<(BinaryOp, usize)> {
        let op = match self.kind() {
            Kind::Star => BinaryOp::Mul,
            Kind::Slash => BinaryOp::Div,
            Kind::Percent => BinaryOp::Rem,
            Kind::Plus => BinaryOp::Add,
            Kind::Minus => BinaryOp::Sub,
            Kind::ShiftLeft => BinaryOp::Shl,
            Kind::Less => BinaryOp::Lt,
            Kind::LessEqual => BinaryOp::Le,
            Kind::Equal => BinaryOp::Eq,
            Kind::NotEqual => BinaryOp::Ne,
            Kind::Ampersand => BinaryOp::BitAnd,
            Kind::Caret => BinaryOp::BitXor,
            Kind::Bar => BinaryOp::BitOr,
            Kind::AndAnd => BinaryOp::And,
            Kind::OrOr => BinaryOp::Or,
            Kind::Greater => {
                return match self.angle_run(self.position) {
                    (1, false) => Some((BinaryOp::Gt, 1)),
                    (1, true) => Some((BinaryOp::Ge, 2)),
                    (2, false) => Some((BinaryOp::Shr, 2)),
                    (3, false) => Some((BinaryOp::UnsignedShr, 3)),
                    _ => None,
                };
            }
            _ => return None,
        };
        Some((op, 1))
    }

    /// The assignment operator at `index`, and the number of its tokens.
    pub(super) fn assignment_operator(&self, index: usize) -> Option<(Option<BinaryOp>, usize)> {
        let op = match self.kind_at(index) {
            Kind::Assign => return Some((None, 1)),
            Kind::StarAssign => BinaryOp::Mul,
            Kind::SlashAssign => BinaryOp::Div,
            Kind::PercentAssign => BinaryOp::Rem,
            Kind::PlusAssign => BinaryOp::Add,
            Kind::MinusAssign => BinaryOp::Sub,
            Kind::ShiftLeftAssign => BinaryOp::Shl,
            Kind::AmpersandAssign => BinaryOp::BitAnd,
            Kind::CaretAssign => BinaryOp::BitXor,
            Kind::BarAssign => BinaryOp::BitOr,
            Kind::Greater => {
                return match self.angle_run(index) {
                    (2, true) => Some((Some(BinaryOp::Shr), 3)),
                    (3, true) => Some((Some(BinaryOp::UnsignedShr), 4)),
                    _ => None,
                };
            }
            _ => return None,
        };
        Some((Some(op), 1))
    }

    /// How many `>` touch each other from `index` on, and whether a `=` touches the last.
    fn angle_run(&self, index: usize) -> (usize, bool) {
        let count = 1 + (1..3).take_while(|ahead| self.is_joined(index + ahead, Kind::Greater)).count();
        (count, self.is_joined(index + count, Kind::Assign))
    }

    /// `PrefixOperator Unary | Lambda | Cast | Postfix`
    fn unary(&mut self) -> Parsed<Expr> {
        match self.kind() {
            Kind::Plus => self.prefix(UnaryOp::Plus),
            Kind::Minus => self.prefix(UnaryOp::Negate),
            Kind::Tilde => self.prefix(UnaryOp::Complement),
            Kind::Bang => self.prefix(UnaryOp::Not),
            Kind::PlusPlus => self.prefix(UnaryOp::PreIncrement),
            Kind::MinusMinus => self.prefix(UnaryOp::PreDecrement),
            _ if self.at_lambda() => self.lambda(),
            Kind::OpenParen if self.at_cast() => self.cast(),
            _ => self.postfix(),
        }
    }

    fn prefix(&mut self, op: UnaryOp) -> Parsed<Expr> {
        let start = self.span();
        self.skip(1);
        let negates_number = op == UnaryOp::Negate && self.at(Kind::Number);
        let operand = Box::new(if negates_number { self.literal(true)? } else { self.nested(Self::unary)? });
        Ok(self.node(start, ExprKind::Unary { op, operand }))
    }

    /// `( Type {& Type} ) Unary`
    fn cast(&mut self) -> Parsed<Expr> {
        let start = self.span();
        self.skip(1);
        let mut types = self.separated(Kind::Ampersand, Self::ty)?;
        let ty = Box::new(match types.len() {
            1 => types.remove(0),
            _ => Type { span: self.since(types[0].span), kind: TypeKind::Intersection(types) },
        });
        self.expect(Kind::CloseParen)?;
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(self.node(start, ExprKind::Cast { ty, operand }))
    }

    /// `(Identifier | ( [LambdaParameter {, LambdaParameter}] )) -> (Block | Expression)`
    fn lambda(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let parameters = match self.kind() {
            Kind::OpenParen => self.parenthesized_list(Self::lambda_parameter)?,
            _ => vec![self.lambda_parameter()?],
        };
        self.expect(Kind::Arrow)?;
        let body = match self.kind() {
            Kind::OpenBrace => LambdaBody::Block(self.nested(Self::block)?),
            _ => LambdaBody::Expr(self.expression()?),
        };
        Ok(self.node(start, ExprKind::Lambda(Rc::new(Lambda { parameters, body }))))
    }

    /// `Identifier | Parameter`
    fn lambda_parameter(&mut self) -> Parsed<Parameter> {
        if !matches!(self.peek(1), Kind::Comma | Kind::CloseParen | Kind::Arrow) {
            return self.nested(Self::parameter);
        }
        let name = self.identifier()?;
        let ty = Type { kind: TypeKind::Inferred, span: name.span };
        Ok(Parameter { modifiers: Modifiers::default(), ty, variadic: false, span: name.span, name })
    }
}

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Or => 1,
        And => 2,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Eq | Ne => 6,
        Lt | Le | Gt | Ge => RELATIONAL,
        Shl | Shr | UnsignedShr => 8,
        Add | Sub => 9,
        Mul | Div | Rem => 10,
    }
}
