//! One generated kernel with its launch, and the Java program that runs a batch of them.

use ir_core::ir::Scalar;
use std::fmt::Write;

const TEMPLATE: &str = include_str!("Template.java");

#[derive(Clone)]
pub(crate) struct Case {
    pub seed: u64,
    /// What kind of kernel it is, for the statistics.
    pub shape: &'static str,
    /// The kernel's body and the methods that it calls, one statement to a line.
    pub body: Vec<String>,
    pub methods: Vec<String>,
    /// The arguments of `NDRange.of1D` and its kin.
    pub global: Vec<u32>,
    pub local: Vec<u32>,
    pub arguments: Vec<(String, Argument)>,
    /// Whether the data holds extreme values, which would turn a long sum into NaN and so hide its errors.
    pub is_wild: bool,
    pub planted: Planted,
}

/// Where the kernel may fault.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Planted {
    Nothing,
    /// In one expression, which every device must name.
    Expression,
    /// In several places, of which a device may name any.
    Anywhere,
}

#[derive(Clone)]
pub(crate) enum Argument {
    Scalar {
        ty: Scalar,
        value: String,
    },
    Buffer {
        class: Class,
        length: u32,
    },
    /// The buffer of an earlier argument, passed again.
    Same {
        class: Class,
        first: String,
    },
}

/// A buffer's type, which HAT or the template declares.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Array(Scalar),
    /// Floats that can be viewed four at a time.
    Padded,
    /// Structs of three floats.
    Points,
    /// Ints, after an atomic counter.
    Ticks,
}

/// The program that runs the cases whose seeds are its arguments.
pub(crate) fn program(cases: &[Case]) -> String {
    let methods: Vec<_> = cases.iter().flat_map(Case::lines).collect();
    let call =
        |Case { seed, .. }: &Case| format!("if (name.equals(\"{seed}\")) System.out.println(run{seed}(accelerator));");
    let calls: Vec<_> = cases.iter().map(call).collect();
    TEMPLATE.replace("    // CASES\n", &indented(&methods, 1)).replace("            // CALLS\n", &indented(&calls, 3))
}

impl Case {
    pub(crate) fn lines(&self) -> Vec<String> {
        let seed = self.seed;
        let names = self.arguments.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let parameter = |(name, argument): &(String, Argument)| match *argument {
            Argument::Scalar { ty, .. } => format!("{} {name}", type_name(ty)),
            Argument::Buffer { class, .. } | Argument::Same { class, .. } => format!("{} {name}", class.name()),
        };
        let parameters = self.arguments.iter().map(parameter).collect::<Vec<_>>().join(", ");
        let sizes = self.global.iter().chain(&self.local).map(u32::to_string).collect::<Vec<_>>().join(", ");

        let mut lines = self.methods.clone();
        lines.push(format!("@Reflect static void kernel{seed}({parameters}) {{"));
        lines.extend(self.body.iter().cloned());
        lines.extend([
            "}".into(),
            format!("@Reflect static void compute{seed}(ComputeContext cc, {parameters}) {{"),
            format!("cc.dispatchKernel(NDRange.of{}D({sizes}), () -> kernel{seed}({names}));", self.global.len()),
            "}".into(),
            format!("static int run{seed}(Accelerator accelerator) {{"),
        ]);
        let mut checksum = String::from("0");
        for (position, (name, argument)) in (0u64..).zip(&self.arguments) {
            lines.push(match argument {
                Argument::Scalar { ty, value } => format!("{} {name} = {value};", type_name(*ty)),
                Argument::Same { first, .. } => format!("var {name} = {first};"),
                Argument::Buffer { class, length } => {
                    checksum = format!("hash({checksum}, {name})");
                    let start = (seed % 1000 * 16 + position) << 16;
                    let buffer = class.name();
                    format!("var {name} = fill({buffer}.create(accelerator, {length}), {start}, {});", self.is_wild)
                }
            });
        }
        lines.push(format!("accelerator.compute((@Reflect Compute) cc -> compute{seed}(cc, {names}));"));
        lines.extend([format!("return {checksum};"), "}".into()]);
        lines
    }
}

pub(crate) fn indented(lines: &[String], mut depth: usize) -> String {
    let mut text = String::new();
    for line in lines {
        depth -= usize::from(line.starts_with('}'));
        writeln!(text, "{}{line}", "    ".repeat(depth)).unwrap();
        depth += usize::from(line.ends_with('{'));
    }
    text
}

pub(crate) fn type_name(ty: Scalar) -> &'static str {
    match ty {
        Scalar::F16 => "F16",
        Scalar::BF16 => "BF16",
        _ => ty.word(),
    }
}

impl Class {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Array(Scalar::Bool | Scalar::Byte) => "Bytes",
            Self::Array(Scalar::Short) => "Shorts",
            Self::Array(Scalar::Char) => "Chars",
            Self::Array(Scalar::Int) => "S32Array",
            Self::Array(Scalar::Long) => "Longs",
            Self::Array(Scalar::Float) => "F32Array",
            Self::Array(Scalar::Double) => "Doubles",
            Self::Array(Scalar::F16) => "F16Array",
            Self::Array(Scalar::BF16) => "BF16Array",
            Self::Padded => "F32ArrayPadded",
            Self::Points => "Points",
            Self::Ticks => "Ticks",
        }
    }
}
