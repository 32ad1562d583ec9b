//! `java`: Java's types and behaviour.

use crate::ir::{Case, ClassId, Def, FuncId, GlobalId, Label, Region, SelectorId, Value};
use alloc::string::String;
use alloc::vec::Vec;

variants! {
    /// Arithmetic takes operands of its result's type, after Java's promotions, and works lane by lane on vectors.
    /// `plain` says that C's operator is proved to give the same result: nothing wraps, a shift count is in range, a
    /// division is not `MIN_VALUE / -1`. Only the last pass sets it.
    JavaOp {
        Unary "" { op: UnaryOp, value: Value, plain: bool },
        /// A shift's count is an `int`. Integer division by zero throws in host code; in device code it gives an
        /// unspecified value, and a `gpu.check` guards it.
        Binary "" { op: BinaryOp, lhs: Value, "," rhs: Value, plain: bool },
        /// References compare only for equality.
        Compare "" { op: CompareOp, lhs: Value, "," rhs: Value },
        Math "" { op: MathOp, args: Vec<Value> },
        /// Java's cast between scalars. F16 and BF16 convert by way of `float`.
        Convert "convert" { value: Value },
        /// The same bits as another type of the same size.
        Bitcast "bitcast" { value: Value },
        Return "return" { value: Option<Value> },

        /// A call whose target is known. `checks_receiver` makes it throw if the first argument is null.
        Invoke "invoke" { callee: FuncId, args: Vec<Value>, checks_receiver: bool },
        InvokeVirtual "invoke_virtual" { selector: SelectorId, args: Vec<Value> },
        /// The interned `String` of these UTF-16 units.
        String "string" { text: Vec<u16> },
        ClassLiteral "class" { class: ClassId },
        /// A zeroed object, on which a constructor is then invoked.
        New "new" { class: ClassId },
        /// A zeroed array of the result's type.
        NewArray "new_array" { length: Value },
        ArrayLength "array_length" { array: Value },
        ArrayGet "array_get" { array: Value, "," index: Value },
        ArraySet "array_set" { array: Value, "," index: Value, "=" value: Value },
        /// `field` counts among those that `class` declares.
        GetField "get_field" { object: Value, "," class: ClassId, field: u32 },
        SetField "set_field" { object: Value, "," class: ClassId, field: u32, "=" value: Value },
        GetStatic "get_static" { global: GlobalId },
        SetStatic "set_static" { global: GlobalId, "=" value: Value },
        /// Runs the class's initializer unless it has started. No other op does.
        Initialize "initialize" { class: ClassId },
        InstanceOf "instance_of" { value: Value, "," class: ClassId },
        /// A checked cast to the result's class. A value is usable as any of its supertypes without one.
        Cast "cast" { value: Value },
        Throw "throw" { exception: Value },
        /// `handler` gets every exception from `body`, and throws again those that it does not want.
        Try "try" { body: Region, "catch" caught: Def, handler: Region },
        /// Java that names something which Milliner does not have. Reaching it ends the program with the message, and
        /// a kernel that holds it is refused.
        Unsupported "unsupported" { message: String },

        If "if" { test: Value, then: Region, "else" otherwise: Region },
        /// The other regions see the values and variables of `init`.
        For "for" { label: Label, init: Region, "while" test: Region, "update" update: Region, "do" body: Region },
        While "while" { label: Label, test: Region, "do" body: Region },
        Do "do" { label: Label, body: Region, "while" test: Region },
        /// As `core.switch`. A switch expression writes a variable and breaks.
        Switch "switch" { label: Label, selector: Value, cases: Vec<Case> },
        Conditional "conditional" { test: Value, then: Region, "else" otherwise: Region },
        AndThen "and_then" { lhs: Value, rhs: Region },
        OrElse "or_else" { lhs: Value, rhs: Region },
    }
}

keywords! {
    UnaryOp {
        Neg "neg",
        /// `!` on a boolean, `~` on an integer.
        Not "not",
    }
}

keywords! {
    BinaryOp {
        Add "add",
        Sub "sub",
        Mul "mul",
        Div "div",
        Rem "rem",
        And "and",
        Or "or",
        Xor "xor",
        Shl "shl",
        Shr "shr",
        UShr "ushr",
    }
}

keywords! {
    CompareOp {
        Eq "eq",
        Ne "ne",
        Lt "lt",
        Le "le",
        Gt "gt",
        Ge "ge",
    }
}

keywords! {
    /// The functions of `java.lang.Math`, `Integer` and `Long` that hardware or a C library has. On `float` operands
    /// a transcendental function is the accurate float one.
    MathOp {
        Abs "abs",
        Min "min",
        Max "max",
        Sqrt "sqrt",
        Fma "fma",
        Floor "floor",
        Ceil "ceil",
        Rint "rint",
        CopySign "copy_sign",
        Exp "exp",
        Expm1 "expm1",
        Log "log",
        Log10 "log10",
        Log1p "log1p",
        Pow "pow",
        Cbrt "cbrt",
        Hypot "hypot",
        Sin "sin",
        Cos "cos",
        Tan "tan",
        Asin "asin",
        Acos "acos",
        Atan "atan",
        Atan2 "atan2",
        Sinh "sinh",
        Cosh "cosh",
        Tanh "tanh",
        /// The hardware's approximations, on `float`.
        NativeExp "native_exp",
        NativeSin "native_sin",
        NativeCos "native_cos",
        NativeTan "native_tan",
        /// The three counts are `int`, also of a `long`.
        BitCount "bit_count",
        LeadingZeros "leading_zeros",
        TrailingZeros "trailing_zeros",
        ReverseBits "reverse_bits",
    }
}

impl CompareOp {
    /// The comparison with its operands exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
        }
    }

    /// The opposite comparison of integers. NaN makes it wrong for floats.
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }
}

impl MathOp {
    /// Whether every device gives the same bits for floats.
    pub fn is_exact(self) -> bool {
        use MathOp::*;
        matches!(self, Abs | Min | Max | Sqrt | Fma | Floor | Ceil | Rint | CopySign)
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Fma => 3,
            Self::Min | Self::Max | Self::CopySign | Self::Pow | Self::Hypot | Self::Atan2 => 2,
            _ => 1,
        }
    }
}
