//! Expressions of a given type, with only the parentheses that Java needs.

use super::Generator;
use crate::case::type_name;
use ir_core::ir::Scalar::{self, BF16, Bool, Byte, Char, Double, F16, Float, Int, Long, Short};

const ASSIGNMENT: u8 = 0;
const CONDITIONAL: u8 = 1;
const PREFIX: u8 = 12;
const PRIMARY: u8 = 13;

const INTS: &[&str] =
    &["0", "1", "-1", "2", "31", "32", "33", "255", "-128", "65536", "0x7fffffff", "0x80000000", "0x40000000"];
const LONGS: &[&str] =
    &["0L", "-1L", "63L", "0x80000000L", "0xffffffffL", "0x7fffffffffffffffL", "0x8000000000000000L"];
const REALS: &[&str] =
    &["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.1", "1e-40", "3e38", "65520.0", "2147483648.0", "16777217.0"];

/// Java text and its precedence.
struct Text(String, u8);

impl Text {
    fn within(self, level: u8) -> String {
        if self.1 < level { format!("({})", self.0) } else { self.0 }
    }

    fn cast(self, ty: Scalar) -> Self {
        Self(format!("({ty}) {}", self.within(PREFIX)), PREFIX)
    }

    fn binary(self, operator: &str, rhs: Self) -> Self {
        let levels = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >> >>>", "+ -", "* / %"];
        let level = 2 + levels.iter().position(|level| level.split(' ').any(|word| word == operator)).unwrap() as u8;
        Self(format!("{} {operator} {}", self.within(level), rhs.within(level + 1)), level)
    }

    fn call(function: &str, args: impl IntoIterator<Item = Text>) -> Self {
        Self(format!("{function}({})", args.into_iter().map(|arg| arg.0).collect::<Vec<_>>().join(", ")), PRIMARY)
    }

    fn atom(text: impl Into<String>) -> Self {
        let text = text.into();
        let level = if text.starts_with(['-', '(']) { PREFIX } else { PRIMARY };
        Self(text, level)
    }

    fn converted(self, from: Scalar, to: Scalar) -> Self {
        match (from, to) {
            _ if from == to => self,
            (Bool, _) => Self(format!("{} ? 1 : 0", self.within(CONDITIONAL + 1)), CONDITIONAL).converted(Int, to),
            (F16, _) => Self::call("F16.f16ToFloat", [self]).converted(Float, to),
            (BF16, _) => Self::call("BF16.bfloat162float", [self]).converted(Float, to),
            (_, Bool) => self.binary(">", Self::atom("0")),
            (_, F16 | BF16) => Self::call(&format!("{}.of", type_name(to)), [self.converted(from, Float)]),
            _ => self.cast(to),
        }
    }
}

impl Generator {
    /// An expression that binds as tightly as an operand or a receiver must.
    pub(super) fn operand(&mut self, ty: Scalar, depth: u32) -> String {
        self.text(ty, depth).within(PRIMARY)
    }

    pub(super) fn expression(&mut self, ty: Scalar, depth: u32) -> String {
        let level = if matches!(ty, F16 | BF16) { PRIMARY } else { ASSIGNMENT };
        self.text(ty, depth).within(level)
    }

    pub(super) fn converted(text: &str, from: Scalar, to: Scalar) -> String {
        Text::atom(text).converted(from, to).within(PRIMARY)
    }

    pub(super) fn literal(&mut self, ty: Scalar) -> String {
        let is_edge = !self.scope.is_plain && self.one_in(2);
        let small = self.random.i32(-9..20);
        let real = if is_edge { self.pick(REALS).into() } else { format!("{:?}", f64::from(small) * 0.3125) };
        match ty {
            Bool => self.random.bool().to_string(),
            Int if is_edge => self.pick(INTS).into(),
            Int => small.to_string(),
            Long if is_edge => self.pick(LONGS).into(),
            Long => format!("{small}L"),
            Byte | Short | Char => format!("({ty}) {}", self.literal(Int)),
            Float => real + "f",
            Double => real,
            F16 | BF16 => format!("{}.of({real}f)", type_name(ty)),
        }
    }

    /// An index below `length`, whatever the data.
    pub(super) fn index(&mut self, length: u32, depth: u32) -> String {
        let ty = if self.one_in(6) { Long } else { Int };
        let (value, number) = (self.text(ty, depth), |number: u32| Text::atom(number.to_string()));
        match self.random.u32(..4) {
            0 => value.binary("&", number((1 << length.ilog2()) - 1)),
            1 => value.binary("&", number(i32::MAX as u32)).binary("%", number(length)),
            2 => Text::call("Math.floorMod", [value, number(length)]),
            _ => Text::call("Math.min", [Text::call("Math.max", [value, number(0)]), number(length - 1)]),
        }
        .0
    }

    /// An operator and a right operand that can update a variable of a numeric type.
    pub(super) fn update(&mut self, ty: Scalar, depth: u32) -> (&'static str, String) {
        let real = self.pick(&[Float, Double]);
        let (operator, operand) = match ty {
            Bool => (self.pick(&["&", "|", "^"]), self.text(Bool, depth)),
            _ if ty.is_floating() || self.one_in(8) => (self.pick(&["+", "-", "*", "/"]), self.text(real, depth)),
            _ => self.integer_operation(ty, depth),
        };
        (operator, operand.0)
    }

    fn text(&mut self, ty: Scalar, depth: u32) -> Text {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let special = match self.random.u32(..20) {
            0 => Some(self.conditional(ty, depth)),
            1 | 2 => {
                let from = self.any_type();
                Some(self.text(from, depth).converted(from, ty))
            }
            3 => Some(self.leaf(ty)),
            _ if self.scope.is_plain => None,
            4..7 => self.load(ty, depth),
            _ if self.scope.is_uniform => None,
            7 => self.assignment(ty, depth),
            8 | 9 => self.call(ty, depth),
            _ => None,
        };
        special.unwrap_or_else(|| match ty {
            Bool => self.test(depth),
            Byte | Short | Char => self.text(Int, depth + 1).cast(ty),
            Int | Long => self.integer(ty, depth),
            Float | Double => self.real(ty, depth),
            F16 | BF16 => self.half(ty, depth),
        })
    }

    fn leaf(&mut self, ty: Scalar) -> Text {
        let (is_uniform, any_type) = (self.scope.is_uniform, self.one_in(4));
        let values: Vec<_> =
            self.scope.values.iter().filter(|known| known.is_uniform || !is_uniform).cloned().collect();
        let known =
            self.pick_where(&values, |known| any_type || known.ty == ty).or_else(|| self.pick_where(&values, |_| true));
        match known.filter(|_| !self.one_in(5)) {
            Some(known) => Text::atom(known.text).converted(known.ty, ty),
            None => Text::atom(self.literal(ty)),
        }
    }

    fn conditional(&mut self, ty: Scalar, depth: u32) -> Text {
        let [test, then, otherwise] = [Bool, ty, ty].map(|ty| self.text(ty, depth));
        Text(format!("{} ? {} : {}", test.within(CONDITIONAL + 1), then.0, otherwise.within(CONDITIONAL)), CONDITIONAL)
    }

    fn load(&mut self, ty: Scalar, depth: u32) -> Option<Text> {
        let (is_uniform, Self { scope, .. }) = (self.scope.is_uniform, &*self);
        let (arrays, outputs) = (scope.arrays.clone(), scope.outputs.clone());
        if !is_uniform && self.one_in(3) {
            // An F16 element is a reference, which a later store would change under the variable that holds it.
            let output = self.pick_where(&outputs, |output| !matches!(output.element, F16 | BF16))?;
            let slot = self.slot(output.slots);
            return Some(Text::atom(format!("{}.array({slot})", output.name)).converted(output.element, ty));
        }
        let array = self.pick_where(&arrays, |array| !(is_uniform && array.is_private))?;
        let values = self.scope.values.clone();
        let guarded = self.pick_where(&values, |known| known.ty == Int && (known.is_uniform || !is_uniform));
        let element = match guarded.filter(|_| self.one_in(3)) {
            Some(index) => {
                let (name, index, other) = (&array.name, index.text, self.literal(array.element));
                Text(
                    format!("{index} >= 0 && {index} < {} ? {name}.array({index}) : {other}", array.length),
                    CONDITIONAL,
                )
            }
            None => Text::atom(format!("{}.array({})", array.name, self.index(array.length, depth))),
        };
        Some(element.converted(array.element, ty))
    }

    /// The index of one of this work-item's own elements.
    pub(super) fn slot(&mut self, slots: u32) -> String {
        let slot =
            if self.one_in(4) { format!("({})", self.index(slots, 0)) } else { self.random.u32(..slots).to_string() };
        format!("own * {slots} + {slot}")
    }

    fn assignment(&mut self, ty: Scalar, depth: u32) -> Option<Text> {
        let values = self.scope.values.clone();
        let name =
            self.pick_where(&values, |known| known.is_assignable && known.ty == ty && !matches!(ty, F16 | BF16))?.text;
        let step = self.pick(&["++", "--"]);
        Some(match self.random.u32(..4) {
            0 if ty != Bool => Text(format!("{name}{step}"), PREFIX),
            1 if ty != Bool => Text(format!("{step}{name}"), PREFIX - 1),
            2 => Text(format!("{name} = {}", self.text(ty, depth).0), ASSIGNMENT),
            _ => {
                let (operator, operand) = self.update(ty, depth);
                Text(format!("{name} {operator}= {operand}"), ASSIGNMENT)
            }
        })
        .map(|text| Text::atom(text.within(PRIMARY)))
    }

    fn call(&mut self, ty: Scalar, depth: u32) -> Option<Text> {
        let (methods, outputs) = (self.methods.clone(), self.scope.outputs.clone());
        let has_output = |name: &String| outputs.iter().any(|output| output.name == *name);
        let method = self.pick_where(&methods, |method| method.output.as_ref().is_none_or(has_output))?;
        let mut args: Vec<_> = method.parameters.iter().map(|&ty| self.text(ty, depth)).collect();
        args.extend(method.output.into_iter().flat_map(|output| [Text::atom(output), Text::atom("own")]));
        Some(Text::call(&method.name, args).converted(method.result, ty))
    }

    fn test(&mut self, depth: u32) -> Text {
        match self.random.u32(..8) {
            0 => Text(format!("!{}", self.text(Bool, depth).within(PREFIX)), PREFIX),
            1..4 => {
                let operator = self.pick(&["&&", "&&", "||", "||", "&", "|", "^", "==", "!="]);
                self.text(Bool, depth).binary(operator, self.text(Bool, depth))
            }
            _ => {
                let (ty, operator) = (
                    self.pick(&[Int, Int, Int, Long, Float, Double, Byte, Char]),
                    self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                );
                self.text(ty, depth).binary(operator, self.text(ty, depth))
            }
        }
    }

    fn integer(&mut self, ty: Scalar, depth: u32) -> Text {
        let boxed = if ty == Int { "Integer" } else { "Long" };
        match self.random.u32(..14) {
            0 => Text(format!("{}{}", self.pick(&["-", "~"]), self.text(ty, depth).within(PRIMARY)), PREFIX),
            1 => Text::call(self.pick(&["Math.min", "Math.max"]), [ty, ty].map(|ty| self.text(ty, depth))),
            2 => Text::call("Math.abs", [self.text(ty, depth)]),
            3 => {
                let name = self.pick(&["bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "reverse"]);
                Text::call(&format!("{boxed}.{name}"), [self.text(ty, depth)]).cast(ty)
            }
            4 if ty == Int => Text::call("Float.floatToIntBits", [self.text(Float, depth)]),
            _ => {
                let promoted = if ty == Int { self.pick(&[Int, Int, Int, Int, Byte, Short, Char]) } else { Long };
                let lhs = self.text(promoted, depth);
                let right = if ty == Long && self.one_in(3) { Int } else { ty };
                let (operator, rhs) = self.integer_operation(right, depth);
                lhs.binary(operator, rhs)
            }
        }
    }

    fn integer_operation(&mut self, ty: Scalar, depth: u32) -> (&'static str, Text) {
        let operator = self.pick(&["+", "+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]);
        let operand = match operator {
            "/" | "%" if self.one_in(2) => Text::atom(self.pick(&["2", "3", "4", "7", "16", "-1", "-8", "1000"])),
            "/" | "%" => self.text(ty, depth).binary("|", Text::atom("1")),
            _ if self.one_in(4) => Text::atom(self.literal(ty)),
            _ => self.text(ty, depth),
        };
        (operator, operand)
    }

    fn real(&mut self, ty: Scalar, depth: u32) -> Text {
        match self.random.u32(..12) {
            0 => Text(format!("-{}", self.text(ty, depth).within(PRIMARY)), PREFIX),
            1 => Text::call(self.pick(&["Math.min", "Math.max"]), [ty, ty].map(|ty| self.text(ty, depth))),
            2 => {
                let name = self.pick(&["Math.abs", "Math.sqrt", "Math.floor", "Math.ceil", "Math.rint"]);
                Text::call(name, [self.text(ty, depth)]).cast(ty)
            }
            3 if !self.scope.is_plain => Text::call("Math.fma", [ty, ty, ty].map(|ty| self.text(ty, depth))),
            _ => {
                let operator = self.pick(&["+", "+", "+", "-", "-", "*", "*", "*", "/", "%"]);
                let other = if self.one_in(5) { self.pick(&[Int, Long, Float]) } else { ty };
                let sides = if self.one_in(2) { [ty, other] } else { [other, ty] };
                let [lhs, rhs] = sides.map(|ty| self.text(ty, depth));
                lhs.binary(operator, rhs)
            }
        }
    }

    fn half(&mut self, ty: Scalar, depth: u32) -> Text {
        let name = self.pick(&["add", "add", "sub", "mul", "mul", "div"]);
        let left = if self.one_in(5) { Float } else { ty };
        Text::call(&format!("{}.{name}", type_name(ty)), [left, ty].map(|ty| self.text(ty, depth)))
    }
}
