//! Java's arithmetic on scalars, in C that gives the same bits.

use super::super::Target;
use super::super::expression::{Expr, Form, Level, Update};
use super::Printer;
use crate::ir::{BinaryOp, CompareOp, Const, FloatMode, Inst, JavaOp, MathOp, Scalar, Type, UnaryOp, Value};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use ecow::{EcoString, eco_format};
use smallvec::SmallVec;

impl Printer<'_> {
    pub(super) fn arithmetic(&mut self, inst: &Inst, op: &JavaOp) {
        let operands = inst.op.operands();
        let result = self.result_type(inst);
        let from = operands.first().map_or(Type::Void, |&first| self.type_of(first));
        match (op, from) {
            (&JavaOp::Bitcast { value }, _) => self.bitcast(inst, value),
            (&JavaOp::Compare { op, lhs, rhs }, Type::Ptr { .. }) => {
                let (lhs, rhs) = (self.operand(lhs), self.operand(rhs));
                self.define(inst, self.compare(op, Scalar::Long, &lhs, &rhs));
            }
            (_, Type::Vector { .. }) => self.lane_by_lane(inst, op, &operands),
            (_, Type::Scalar { scalar }) => {
                let is_halved = inst.result.is_some_and(|result| self.usage.values[result].is_halved);
                if is_halved && scalar == Scalar::Float && self.unfused(inst, op) {
                    return;
                }
                let args: SmallVec<[_; 3]> = operands.iter().map(|&operand| self.operand(operand)).collect();
                match result.scalar().and_then(|to| self.apply(op, scalar, to, &args)) {
                    Some(expr) if matches!(expr.form, Form::Promoted(_) | Form::Widened(_)) => {
                        self.define_cheap(inst, expr)
                    }
                    Some(expr) => self.define(inst, expr),
                    None => self.unprintable(inst),
                }
            }
            _ => self.unprintable(inst),
        }
    }

    /// `op` on scalars of type `from`, with a result of type `to`.
    pub(super) fn apply(&self, op: &JavaOp, from: Scalar, to: Scalar, args: &[Expr]) -> Option<Expr> {
        Some(match (op, args) {
            (&JavaOp::Unary { op, plain, .. }, [value]) => self.unary(op, from, value, plain),
            (&JavaOp::Binary { op, plain, .. }, [lhs, rhs]) => self.binary(op, from, lhs, rhs, plain),
            (&JavaOp::Compare { op, .. }, [lhs, rhs]) => self.compare(op, from, lhs, rhs),
            (&JavaOp::Math { op, .. }, _) => self.math(op, from, args)?,
            (JavaOp::Convert { .. }, [value]) => self.convert(value.clone(), from, to),
            _ => return None,
        })
    }

    /// Prints a sum on its way to F16 or BF16 so that no product fuses with it. Says whether `op` was one.
    fn unfused(&mut self, inst: &Inst, op: &JavaOp) -> bool {
        let &JavaOp::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs, .. } = op else { return false };
        let sum = match self.target {
            _ if self.unit.module.float != FloatMode::Default => return false,
            Target::Cuda => Expr::call(&format!("__f{op}_rn"), &[self.operand(lhs), self.operand(rhs)]),
            // OpenCL fuses only within one expression.
            Target::OpenCl => Expr::binary(&self.repeatable(lhs), operator(op), &self.repeatable(rhs)),
        };
        self.define(inst, sum);
        true
    }

    pub(super) fn constant(&self, value: Const) -> Expr {
        let ty = value.ty();
        let suffix = if ty == Scalar::Long { self.spelling.long_suffix } else { "" };
        let expr = match (ty, value.as_integer()) {
            (Scalar::Bool, _) => Expr::name(if value.bits() == 0 { "false" } else { "true" }),
            // The literal without its sign would have a wider type.
            (Scalar::Int | Scalar::Long, Some(least)) if ty.bounds().is_some_and(|bounds| bounds.0 == least) => {
                Expr::new(format!("{}{suffix} - 1", least + 1), Level::Sum)
            }
            (_, Some(whole)) => number(eco_format!("{whole}{suffix}")),
            (Scalar::F16 | Scalar::BF16, _) => {
                Expr::name(format!("{:#06x} /* {:?} */", value.bits(), value.as_double() as f32))
            }
            _ if value.as_double().is_infinite() => {
                let infinity = number(if value.as_double() < 0.0 { "-INFINITY" } else { "INFINITY" }.into());
                if ty == Scalar::Double { infinity.cast("double") } else { infinity }
            }
            _ if value.as_double().is_nan() => {
                let bits = if ty == Scalar::Float { Scalar::Int } else { Scalar::Long };
                self.reinterpret(Expr::name(format!("{:#x}", value.bits())).cast(self.spelling.scalar(bits)), bits, ty)
            }
            (Scalar::Float, _) => number(eco_format!("{:?}f", value.as_double() as f32)),
            _ => number(eco_format!("{:?}", value.as_double())),
        };
        Expr { form: Form::Constant(value), ..expr }
    }

    fn unary(&self, op: UnaryOp, ty: Scalar, value: &Expr, plain: bool) -> Expr {
        match (op, ty) {
            (UnaryOp::Not, Scalar::Bool) => value.negated(),
            (UnaryOp::Not, _) => self.narrowed(value.promoted().prefixed("~"), ty),
            (UnaryOp::Neg, Scalar::F16 | Scalar::BF16) => {
                Expr::binary(value, "^", &Expr::name("0x8000")).cast(ty.word())
            }
            (UnaryOp::Neg, Scalar::Int) if self.unit.hides_negation => {
                Expr::call("int_neg", &[value.assigned().clone()])
            }
            (UnaryOp::Neg, Scalar::Int | Scalar::Long) if !plain => {
                self.signed(self.unsigned(value, ty).prefixed("-"), ty)
            }
            (UnaryOp::Neg, _) => self.narrowed(value.promoted().prefixed("-"), ty),
        }
    }

    pub(super) fn binary(&self, op: BinaryOp, ty: Scalar, lhs: &Expr, rhs: &Expr, plain: bool) -> Expr {
        match ty {
            Scalar::F16 | Scalar::BF16 if is_ring(op) => Expr::call(&format!("{ty}_{op}"), &[lhs.clone(), rhs.clone()]),
            Scalar::F16 | Scalar::BF16 => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.convert(side.clone(), ty, Scalar::Float));
                self.convert(self.float_binary(op, Scalar::Float, &lhs, &rhs), Scalar::Float, ty)
            }
            Scalar::Float | Scalar::Double => self.float_binary(op, ty, lhs, rhs),
            Scalar::Int | Scalar::Long | Scalar::Bool => self.integer_binary(op, ty, lhs, rhs, plain),
            Scalar::Byte | Scalar::Short | Scalar::Char => {
                self.narrowed(self.integer_binary(op, Scalar::Int, lhs, rhs, plain), ty)
            }
        }
    }

    fn float_binary(&self, op: BinaryOp, ty: Scalar, lhs: &Expr, rhs: &Expr) -> Expr {
        let is_exact = self.unit.module.float == FloatMode::Exact && self.target == Target::Cuda;
        match op {
            BinaryOp::Rem => Expr::call(&self.real_function("fmod", ty), &[lhs.clone(), rhs.clone()]),
            BinaryOp::Div if ty == Scalar::Float && self.unit.divides_in_double => {
                Expr::call("float_div", &[lhs.clone(), rhs.clone()])
            }
            // These never fuse. A quotient could, once the compiler has made it a product.
            BinaryOp::Mul | BinaryOp::Div if is_exact => {
                Expr::call(&format!("__{}{op}_rn", &ty.word()[..1]), &[lhs.clone(), rhs.clone()])
            }
            _ => updating(lhs, operator(op), rhs.unwidened()),
        }
    }

    fn integer_binary(&self, op: BinaryOp, ty: Scalar, lhs: &Expr, rhs: &Expr, plain: bool) -> Expr {
        let left = lhs.promoted();
        let negated = match (op, lhs.integer(), rhs.integer()) {
            (BinaryOp::Sub, Some(0), _) | (BinaryOp::Mul, Some(-1), _) => Some(rhs),
            (BinaryOp::Mul | BinaryOp::Div, _, Some(-1)) => Some(lhs),
            _ => None,
        };
        if let Some(value) = negated.filter(|_| ty == Scalar::Int && self.unit.hides_negation) {
            return self.unary(UnaryOp::Neg, ty, value, plain);
        }
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => {
                // `i + -1` reads better as `i - 1`.
                let negative =
                    rhs.integer().filter(|&whole| op == BinaryOp::Add && (-i64::from(i32::MAX)..0).contains(&whole));
                let (operator, rhs) = match negative {
                    Some(whole) => ("-", &self.constant(Const::integer(ty, -whole))),
                    None => (operator(op), rhs),
                };
                if plain { updating(left, operator, &beside(rhs)) } else { self.wrapping(lhs, operator, rhs, ty) }
            }
            BinaryOp::Div | BinaryOp::Rem
                if !plain && rhs.integer().is_none_or(|divisor| matches!(divisor, 0 | -1)) =>
            {
                Expr::call(&format!("{ty}_{op}"), &[lhs.assigned().clone(), rhs.assigned().clone()])
            }
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::UShr => {
                let mask = 8 * i64::from(ty.size()) - 1;
                let count = match rhs.integer() {
                    Some(count) => number(eco_format!("{}", count & mask)),
                    None if plain => rhs.promoted().clone(),
                    None => Expr::binary(rhs.assigned(), "&", &number(eco_format!("{mask}"))),
                };
                if op == BinaryOp::UShr || op == BinaryOp::Shl && !plain {
                    self.signed(Expr::binary(&self.unsigned(lhs, ty), operator(op), &count), ty)
                } else {
                    updating(left, operator(op), &count)
                }
            }
            _ => updating(left, operator(op), &beside(rhs)),
        }
    }

    /// Unsigned arithmetic wraps as Java's does, and one unsigned operand makes C convert the other.
    fn wrapping(&self, lhs: &Expr, operator: &'static str, rhs: &Expr, ty: Scalar) -> Expr {
        let is_unsigned = |side: &Expr| matches!(side.form, Form::Unsigned(_));
        let right = self.unsigned(rhs, ty);
        // Compilers warn when they convert a negative constant themselves.
        let beside_unsigned =
            if is_unsigned(rhs) || rhs.integer().is_some_and(i64::is_negative) { right.clone() } else { beside(rhs) };
        let has_unsigned_right = is_unsigned(rhs) || rhs.integer().is_some();
        let wrapped = if has_unsigned_right && !is_unsigned(lhs) && lhs.integer().is_none() {
            Expr::binary(lhs.unwidened(), operator, &right)
        } else {
            Expr::binary(&self.unsigned(lhs, ty), operator, &beside_unsigned)
        };
        let update = Update { target: lhs.promoted().text.clone(), operator, operand: right.text };
        Expr { update: Some(Rc::new(update)), ..self.signed(wrapped, ty) }
    }

    /// An `int` or `long` as the unsigned type of its size.
    pub(super) fn unsigned(&self, value: &Expr, ty: Scalar) -> Expr {
        match (&value.form, value.integer()) {
            (Form::Unsigned(inner), _) => (**inner).clone(),
            (Form::Id(id), _) if self.target == Target::Cuda => (**id).clone(),
            (Form::Id(id), _) => id.cast(self.spelling.unsigned(ty)),
            (_, Some(whole @ 0..)) if ty == Scalar::Long => {
                Expr::name(format!("{whole}u{}", self.spelling.long_suffix))
            }
            (_, Some(whole @ 0..)) => Expr::name(eco_format!("{whole}u")),
            _ => value.unwidened().cast(self.spelling.unsigned(ty)),
        }
    }

    pub(super) fn signed(&self, value: Expr, ty: Scalar) -> Expr {
        value.soft_cast(self.spelling.scalar(ty), Form::Unsigned)
    }

    /// The result of arithmetic in `int`, as a narrower integer if `ty` is one.
    fn narrowed(&self, value: Expr, ty: Scalar) -> Expr {
        if ty.size() < 4 { self.convert(value, Scalar::Int, ty) } else { value }
    }

    pub(super) fn compare(&self, op: CompareOp, ty: Scalar, lhs: &Expr, rhs: &Expr) -> Expr {
        if is_half(ty) {
            let [lhs, rhs] = [lhs, rhs].map(|side| self.convert(side.clone(), ty, Scalar::Float));
            return self.compare(op, Scalar::Float, &lhs, &rhs);
        }
        let test =
            |op: CompareOp| Expr::binary(lhs.promoted(), ["==", "!=", "<", "<=", ">", ">="][op as usize], &beside(rhs));
        let has_opposite = !ty.is_floating() || matches!(op, CompareOp::Eq | CompareOp::Ne);
        Expr { form: if has_opposite { Form::Opposite(Rc::new(test(op.negated()))) } else { Form::Opaque }, ..test(op) }
    }

    pub(super) fn convert(&self, value: Expr, from: Scalar, to: Scalar) -> Expr {
        let through = |middle: Scalar| self.convert(self.convert(value.clone(), from, middle), middle, to);
        let name = self.spelling.scalar(to);
        match (from, to) {
            _ if from == to => value,
            _ if let Form::Constant(constant) = value.form => self.constant(constant.convert(to)),
            (Scalar::F16 | Scalar::BF16, Scalar::Float)
            | (Scalar::Float, Scalar::F16 | Scalar::BF16)
            | (Scalar::Float | Scalar::Double, Scalar::Int | Scalar::Long) => {
                Expr::call(&format!("{from}_to_{to}"), &[value])
            }
            _ if is_half(from) || is_half(to) => through(Scalar::Float),
            _ if from.is_floating() && !to.is_floating() => through(Scalar::Int),
            (_, Scalar::Bool) => self.compare(CompareOp::Ne, from, &value.cast("char"), &Expr::name("0")),
            (Scalar::Double, _) => value.cast(name),
            (_, Scalar::Int) if from.size() < 4 => value.soft_cast(name, Form::Promoted),
            (_, Scalar::Long | Scalar::Float | Scalar::Double) => {
                value.promoted().clone().soft_cast(name, Form::Widened)
            }
            // A compound assignment narrows by itself.
            _ => Expr { update: value.update.clone().filter(|_| from == Scalar::Int), ..value.assigned().cast(name) },
        }
    }

    fn math(&self, op: MathOp, ty: Scalar, args: &[Expr]) -> Option<Expr> {
        use MathOp::{
            Abs, BitCount, LeadingZeros, Max, Min, NativeCos, NativeExp, NativeSin, NativeTan, Pow, ReverseBits,
            TrailingZeros,
        };
        let is_count = matches!(op, BitCount | LeadingZeros | TrailingZeros | ReverseBits);
        if ty.size() < 4 {
            let wide = if is_half(ty) { Scalar::Float } else { Scalar::Int };
            let args: Vec<_> = args.iter().map(|arg| self.convert(arg.clone(), ty, wide)).collect();
            return self.math(op, wide, &args).filter(|_| !is_count).map(|value| self.convert(value, wide, ty));
        }
        let is_fast = self.unit.module.float == FloatMode::Fast;
        let name = match op {
            Min | Max if ty.is_integer() => op.to_string(),
            _ if ty.is_integer() => (is_count || op == Abs).then(|| format!("{ty}_{op}"))?,
            _ if is_count => return None,
            Min | Max if is_fast => self.real_function(&format!("f{op}"), ty),
            Min | Max | Pow => format!("{ty}_{op}"),
            MathOp::Sqrt if ty == Scalar::Float && self.unit.divides_in_double => "float_sqrt".into(),
            Abs => self.real_function("fabs", ty),
            MathOp::CopySign => self.real_function("copysign", ty),
            NativeExp | NativeSin | NativeCos | NativeTan => {
                match (op.word().trim_start_matches("native_"), self.target) {
                    (function, _) if ty == Scalar::Double => function.into(),
                    (function, Target::Cuda) => format!("__{function}f"),
                    (_, Target::OpenCl) => op.to_string(),
                }
            }
            _ => self.real_function(op.word(), ty),
        };
        let is_instruction = matches!(op, Abs | Min | Max | MathOp::Sqrt | MathOp::Fma | MathOp::CopySign);
        if self.unit.is_for_opencl_on_cpu && ty.is_floating() && !is_instruction {
            let opaque = |arg| Expr::call(&format!("{ty}_opaque"), core::slice::from_ref(arg));
            return Some(Expr::call(&name, &args.iter().map(opaque).collect::<Vec<_>>()));
        }
        Some(Expr::call(&name, args))
    }

    fn real_function(&self, name: &str, ty: Scalar) -> String {
        format!("{name}{}", if ty == Scalar::Float { self.spelling.float_suffix } else { "" })
    }

    fn bitcast(&mut self, inst: &Inst, value: Value) {
        let (from, to, value) = (self.type_of(value), self.result_type(inst), self.operand(value));
        let name = self.unit.types.name(to, false);
        let cast = match (from.scalar(), to.scalar()) {
            (Some(from), Some(to)) => self.reinterpret(value, from, to),
            _ if to.lanes().is_some_and(|(element, lanes)| element.size() * u32::from(lanes) < 4) => value.cast(&name),
            _ if self.target == Target::Cuda => Expr::call(&format!("bit_cast<{name}>"), &[value]),
            _ => Expr::call(&format!("as_{name}"), &[value]),
        };
        self.define(inst, cast);
    }

    /// The bits of a scalar as another of the same size.
    pub(super) fn reinterpret(&self, value: Expr, from: Scalar, to: Scalar) -> Expr {
        let joined = |ty: Scalar| self.spelling.scalar(ty).replace(' ', "");
        match self.target {
            _ if from == to => value,
            _ if to.size() < 4 => value.cast(self.spelling.scalar(to)),
            Target::Cuda => Expr::call(&format!("__{}_as_{}", joined(from), joined(to)), &[value]),
            Target::OpenCl => Expr::call(&format!("as_{to}"), &[value]),
        }
    }
}

fn operator(op: BinaryOp) -> &'static str {
    ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>"][op as usize]
}

/// The operations that hardware has for F16 and BF16.
pub(super) fn is_ring(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
}

pub(super) fn is_half(ty: Scalar) -> bool {
    matches!(ty, Scalar::F16 | Scalar::BF16)
}

fn number(text: EcoString) -> Expr {
    let level = if text.starts_with('-') { Level::Prefix } else { Level::Postfix };
    Expr::new(text, level)
}

/// A right operand, without the cast or suffix that the left one's type makes needless.
fn beside(value: &Expr) -> Expr {
    match value.form {
        Form::Constant(constant)
            if constant.ty() == Scalar::Long && (constant.bits() as i64).unsigned_abs() < 1 << 31 =>
        {
            number(eco_format!("{}", constant.bits() as i64))
        }
        _ => value.unwidened().clone(),
    }
}

/// `lhs operator rhs`, which can also be a compound assignment to `lhs`.
fn updating(lhs: &Expr, operator: &'static str, rhs: &Expr) -> Expr {
    let update = Update { target: lhs.text.clone(), operator, operand: rhs.text.clone() };
    Expr { update: Some(Rc::new(update)), ..Expr::binary(lhs, operator, rhs) }
}
