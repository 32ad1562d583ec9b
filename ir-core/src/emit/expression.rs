//! C expressions as text that knows its precedence, and which of its casts C would supply by itself.

use crate::ir::Const;
use alloc::rc::Rc;
use core::fmt;
use ecow::{EcoString, eco_format};

/// C's levels of precedence, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Conditional,
    OrElse,
    AndThen,
    Or,
    Xor,
    And,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// Its text has the C type of the value that it stands for, up to C's promotion of narrow integers.
#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub text: EcoString,
    pub level: Level,
    pub form: Form,
    /// How to write it as a compound assignment.
    pub update: Option<Rc<Update>>,
}

/// What lies under an expression's outermost operator, where some contexts can do without that operator.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Opaque,
    Constant(Const),
    /// A cast to `int` that C's promotions make by themselves.
    Promoted(Rc<Expr>),
    /// A cast that C makes in an assignment, and beside an operand that has the wider type.
    Widened(Rc<Expr>),
    /// A cast back from the unsigned type in which the arithmetic wraps.
    Unsigned(Rc<Expr>),
    /// A cast of an id, which has an unsigned type of the target's choice.
    Id(Rc<Expr>),
    /// The address of this place.
    Address(Rc<Expr>),
    /// A test whose negation is this.
    Opposite(Rc<Expr>),
}

/// `target operator= operand`.
#[derive(Clone, Debug)]
pub(super) struct Update {
    pub target: EcoString,
    pub operator: &'static str,
    pub operand: EcoString,
}

impl Expr {
    pub(super) fn new(text: impl Into<EcoString>, level: Level) -> Self {
        Self { text: text.into(), level, form: Form::Opaque, update: None }
    }

    /// A name, or anything else that binds as tightly.
    pub(super) fn name(text: impl Into<EcoString>) -> Self {
        Self::new(text, Level::Postfix)
    }

    pub(super) fn call(function: &str, args: &[Expr]) -> Self {
        Self::name(concat(&[function, "(", &list(args), ")"]))
    }

    pub(super) fn binary(lhs: &Expr, operator: &'static str, rhs: &Expr) -> Self {
        let level = level_of(operator);
        // Few readers know how the bitwise operators rank, or `&&` against `||`.
        let clarified = |operand: &Expr| match level {
            Level::Or | Level::Xor | Level::And if operand.level != Level::Shift || level != Level::Or => Level::Prefix,
            Level::Shift => Level::Prefix,
            Level::Equality => Level::Shift,
            Level::OrElse => Level::Or,
            _ => level,
        };
        let chains = lhs.level == level && !matches!(level, Level::Equality | Level::Relation);
        let left = if chains { lhs.text.clone() } else { lhs.within(clarified(lhs)) };
        let is_logical = matches!(level, Level::AndThen | Level::OrElse);
        let right = match rhs.level == level {
            true if is_logical => rhs.text.clone(),
            true => rhs.parenthesised(),
            false => rhs.within(clarified(rhs)),
        };
        Self::new(concat(&[&left, " ", operator, " ", &right]), level)
    }

    pub(super) fn conditional(test: &Expr, then: &Expr, otherwise: &Expr) -> Self {
        let text = concat(&[&test.within(Level::OrElse), " ? ", &then.within(Level::OrElse), " : ", &otherwise.text]);
        Self::new(text, Level::Conditional)
    }

    pub(super) fn prefixed(&self, operator: &str) -> Self {
        let would_merge = operator == "-" && self.text.starts_with('-');
        let operand = self.within(if would_merge { Level::Postfix } else { Level::Prefix });
        Self::new(concat(&[operator, &operand]), Level::Prefix)
    }

    pub(super) fn suffixed(&self, suffix: &str) -> Self {
        Self::name(concat(&[&self.within(Level::Postfix), suffix]))
    }

    pub(super) fn cast(&self, ty: &str) -> Self {
        self.prefixed(&concat(&["(", ty, ")"]))
    }

    /// A cast that `form` says when to leave out.
    pub(super) fn soft_cast(self, ty: &str, form: fn(Rc<Expr>) -> Form) -> Self {
        let cast = self.cast(ty);
        Self { form: form(Rc::new(self)), ..cast }
    }

    pub(super) fn address(self) -> Self {
        let address = self.prefixed("&");
        Self { form: Form::Address(Rc::new(self)), ..address }
    }

    /// What a pointer points at.
    pub(super) fn pointee(self) -> Self {
        match self.form {
            Form::Address(place) => Rc::unwrap_or_clone(place),
            _ => self.prefixed("*"),
        }
    }

    pub(super) fn member(&self, name: &str) -> Self {
        match &self.form {
            Form::Address(place) => place.suffixed(&concat(&[".", name])),
            _ => self.suffixed(&concat(&["->", name])),
        }
    }

    /// `self[index]`.
    pub(super) fn element(&self, index: &Expr) -> Self {
        match (&self.form, index.integer()) {
            (Form::Address(place), Some(0)) => (**place).clone(),
            (_, Some(index)) => self.subscripted(&eco_format!("{index}")),
            (_, None) => match index.unwidened() {
                Expr { form: Form::Id(id), .. } => self.subscripted(&id.text),
                index => self.subscripted(&index.text),
            },
        }
    }

    fn subscripted(&self, index: &str) -> Self {
        Self::name(concat(&[&self.within(Level::Postfix), "[", index, "]"]))
    }

    pub(super) fn negated(&self) -> Self {
        match &self.form {
            Form::Opposite(opposite) => (**opposite).clone(),
            _ => Self { form: Form::Opposite(Rc::new(self.clone())), ..self.prefixed("!") },
        }
    }

    /// The value of an integer or boolean constant.
    pub(super) fn integer(&self) -> Option<i64> {
        match self.form {
            Form::Constant(constant) => constant.as_integer(),
            _ => None,
        }
    }

    /// As an operand of arithmetic.
    pub(super) fn promoted(&self) -> &Self {
        match &self.form {
            Form::Promoted(inner) => inner,
            _ => self,
        }
    }

    /// As a subscript, or beside an operand that has its type.
    pub(super) fn unwidened(&self) -> &Self {
        match &self.form {
            Form::Promoted(inner) | Form::Widened(inner) => inner,
            _ => self,
        }
    }

    /// As what is assigned, returned or passed to something of its own type.
    pub(super) fn assigned(&self) -> &Self {
        match &self.form {
            Form::Unsigned(inner) | Form::Id(inner) => inner,
            _ => self.unwidened(),
        }
    }

    /// The statement that stores `value` in this place.
    pub(super) fn assignment(&self, value: &Expr) -> EcoString {
        match value.update.as_deref().filter(|update| update.target == self.text) {
            Some(Update { operator: sign @ ("+" | "-"), operand, .. }) if operand == "1" => {
                self.suffixed(&sign.repeat(2)).text
            }
            Some(Update { operator, operand, .. }) => concat(&[&self.text, " ", operator, "= ", operand]),
            None => concat(&[&self.text, " = ", &value.assigned().text]),
        }
    }

    /// The text, in parentheses if it binds more loosely than `level`.
    fn within(&self, level: Level) -> EcoString {
        if self.level < level { self.parenthesised() } else { self.text.clone() }
    }

    fn parenthesised(&self) -> EcoString {
        concat(&["(", &self.text, ")"])
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

pub(super) fn list(items: &[Expr]) -> EcoString {
    let Some((first, rest)) = items.split_first() else { return EcoString::new() };
    rest.iter().fold(first.text.clone(), |list, item| list + ", " + item.text.as_str())
}

/// Most of the printer's text is made here, at a fraction of the cost of `format!`.
pub(super) fn concat(parts: &[&str]) -> EcoString {
    let mut text = EcoString::with_capacity(parts.iter().map(|part| part.len()).sum());
    parts.iter().for_each(|part| text.push_str(part));
    text
}

fn level_of(operator: &str) -> Level {
    match operator {
        "*" | "/" | "%" => Level::Product,
        "+" | "-" => Level::Sum,
        "<<" | ">>" => Level::Shift,
        "==" | "!=" => Level::Equality,
        "&" => Level::And,
        "^" => Level::Xor,
        "|" => Level::Or,
        "&&" => Level::AndThen,
        "||" => Level::OrElse,
        _ => Level::Relation,
    }
}
