//! Makes a well-typed kernel from a seed. It ends, has no race, and has no fault but one that is planted.

mod affine;
mod cursors;
mod expressions;
mod groups;
mod nests;
mod operators;
mod ranges;
mod statements;

use crate::case::{Argument, Case, Class, Planted, type_name};
use fastrand::Rng;
use ir_core::ir::Scalar::{self, BF16, Bool, Byte, Char, Double, F16, Float, Int, Long, Short};

/// Each as often as it should be chosen.
const ELEMENTS: &[Scalar] = &[Int, Int, Int, Float, Float, Float, Long, Double, Byte, Short, Char, F16, F16, BF16];

/// How many times a nest's innermost statement runs, as a power of two, and the weight of that choice.
const WORK: &[(u32, usize)] = &[(7, 60), (10, 70), (12, 40), (13, 16), (14, 10), (16, 3), (18, 1)];

type Shape = (&'static str, usize, fn(&mut Generator));

/// The kinds of kernel, and their weights.
const SHAPES: &[Shape] = &[
    ("free", 8, Generator::free_form),
    ("operators", 1, Generator::operators),
    ("cursors", 3, Generator::cursors),
    ("phases", 3, Generator::phases),
    ("affine", 8, Generator::affine),
    ("sweeps", 3, Generator::sweeps),
    ("orbit", 1, Generator::orbit),
    ("scan", 2, Generator::scan),
    ("panels", 3, Generator::panels),
    ("vectors", 1, Generator::vectors),
    ("elementwise", 3, Generator::elementwise),
    ("stencil", 2, Generator::stencil),
    ("transpose", 1, Generator::transpose),
    ("rows", 5, Generator::row_reduction),
    ("product", 3, Generator::product),
    ("tiled", 1, Generator::tiled_product),
    ("tree", 2, Generator::tree_reduction),
];

pub(crate) fn shape_names() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().map(|shape| shape.0)
}

/// `shape` and `work` override the seed's choices from [`SHAPES`] and [`WORK`].
pub(crate) fn generate(seed: u64, shape: Option<&str>, work: Option<u32>) -> Case {
    let mut random = Rng::with_seed(seed);
    let chosen = weighted(&mut random, SHAPES, |shape| shape.1);
    let &(shape, _, fill) = SHAPES.iter().find(|named| Some(named.0) == shape).unwrap_or(chosen);
    let work = 1 << work.unwrap_or(weighted(&mut random, WORK, |work| work.1).0);
    let case = Case {
        seed,
        shape,
        body: Vec::new(),
        methods: Vec::new(),
        global: Vec::new(),
        local: Vec::new(),
        arguments: Vec::new(),
        is_wild: false,
        planted: Planted::Nothing,
    };
    let mut generator =
        Generator { random, case, work, scope: Scope::default(), methods: Vec::new(), inputs: Vec::new(), names: 0 };
    fill(&mut generator);
    generator.shorten_an_input();
    generator.case
}

fn weighted<'a, T>(random: &mut Rng, choices: &'a [T], weight: fn(&T) -> usize) -> &'a T {
    let repeated: Vec<_> = choices.iter().flat_map(|choice| std::iter::repeat_n(choice, weight(choice))).collect();
    repeated[random.usize(..repeated.len())]
}

struct Generator {
    random: Rng,
    case: Case,
    work: u32,
    scope: Scope,
    methods: Vec<Method>,
    /// The buffers that a nest only reads.
    inputs: Vec<String>,
    names: u32,
}

/// What the code at the current place can use.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<Known>,
    /// The arrays that nobody else writes, so that any element may be read.
    arrays: Vec<Array>,
    /// The buffers in which `slots` elements from `own * slots` belong to this work-item alone.
    outputs: Vec<Output>,
    /// The ids and loop indices of a nest.
    counters: Vec<Counter>,
    /// Its accumulators. A `#` stands for any small index.
    sums: Vec<String>,
    /// The labels of the enclosing loops that a jump may leave.
    loops: Vec<String>,
    /// What `return` takes: `None` where nothing may return, and `Some(None)` in a kernel.
    returns: Option<Option<Scalar>>,
    /// Whether expressions must have the same value in all of a group.
    is_uniform: bool,
    /// Whether expressions stay arithmetic on `values`, as in the nests that the optimiser looks for.
    is_plain: bool,
}

/// A variable, or any other text that is a primary expression.
#[derive(Clone)]
struct Known {
    text: String,
    ty: Scalar,
    is_assignable: bool,
    is_uniform: bool,
}

/// An `int` from 0 to just below `bound`.
#[derive(Clone)]
struct Counter {
    text: String,
    bound: u32,
}

#[derive(Clone)]
struct Array {
    name: String,
    element: Scalar,
    length: u32,
    is_private: bool,
}

#[derive(Clone)]
struct Output {
    name: String,
    element: Scalar,
    slots: u32,
}

#[derive(Clone)]
struct Method {
    name: String,
    parameters: Vec<Scalar>,
    result: Scalar,
    /// The output that it also takes, with `own`, and may write.
    output: Option<String>,
}

impl Generator {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn pick_where<T: Clone>(&mut self, choices: &[T], test: impl Fn(&T) -> bool) -> Option<T> {
        self.random.choice(choices.iter().filter(|choice| test(choice)).collect::<Vec<_>>()).cloned()
    }

    fn element(&mut self) -> Scalar {
        self.pick(ELEMENTS)
    }

    fn any_type(&mut self) -> Scalar {
        if self.one_in(8) { Bool } else { self.element() }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, line: impl Into<String>) {
        self.case.body.push(line.into());
    }

    /// `head { .. }`, where what `fill` declares goes out of scope again.
    fn block(&mut self, head: &str, fill: impl FnOnce(&mut Self)) {
        self.line(format!("{head} {{"));
        self.scoped(fill);
        self.line("}");
    }

    fn scoped<R>(&mut self, fill: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.scope.clone();
        let result = fill(self);
        self.scope = outer;
        result
    }

    fn know(&mut self, text: impl Into<String>, ty: Scalar, is_uniform: bool) {
        self.scope.values.push(Known { text: text.into(), ty, is_assignable: false, is_uniform });
    }

    fn count(&mut self, text: &str, bound: u32) {
        self.scope.counters.push(Counter { text: text.into(), bound });
        self.know(text, Int, false);
    }

    fn declare(&mut self, ty: Scalar, value: &str) -> String {
        let name = self.name("v");
        self.line(format!("{} {name} = {value};", type_name(ty)));
        self.scope.values.push(Known { text: name.clone(), ty, is_assignable: true, is_uniform: false });
        name
    }

    /// Adds an argument, or replaces the one of that name.
    fn argument(&mut self, name: &str, argument: Argument) {
        match self.find_argument(name) {
            Some(known) => *known = argument,
            None => self.case.arguments.push((name.into(), argument)),
        }
    }

    fn find_argument(&mut self, name: &str) -> Option<&mut Argument> {
        self.case.arguments.iter_mut().find(|(known, _)| known == name).map(|(_, argument)| argument)
    }

    fn buffer(&mut self, name: &str, element: Scalar, length: u32) {
        self.argument(name, Argument::Buffer { class: Class::Array(element), length });
    }

    fn same_buffer(&mut self, name: &str, element: Scalar, first: &str) {
        self.argument(name, Argument::Same { class: Class::Array(element), first: first.into() });
    }

    /// Lengthens a buffer to `least` if it is shorter. Returns its length.
    fn grow(&mut self, name: &str, least: u32) -> u32 {
        let Some(Argument::Buffer { length, .. }) = self.find_argument(name) else { panic!("{name} is no buffer") };
        *length = least.max(*length);
        *length
    }

    fn grow_input(&mut self, name: &str, class: Class, length: u32) {
        if self.find_argument(name).is_none() {
            self.argument(name, Argument::Buffer { class, length });
            self.inputs.push(name.into());
        }
        self.grow(name, length);
    }

    /// Now and then takes the last element from an input, so that the kernel may fault.
    fn shorten_an_input(&mut self) {
        let name = self.pick_where(&self.inputs.clone(), |_| true).filter(|_| self.one_in(12));
        if let Some(Argument::Buffer { length, .. }) = name.and_then(|name| self.find_argument(&name)) {
            *length -= 1;
            self.case.planted = Planted::Anywhere;
        }
    }

    /// A scalar argument of any value.
    fn scalar(&mut self) {
        let (ty, name) = (self.pick(&[Int, Int, Float, Float, Long, Double, Byte, Short, Char, Bool]), self.name("s"));
        let value = self.literal(ty);
        self.argument(&name, Argument::Scalar { ty, value });
        self.know(name, ty, true);
    }

    /// A size as the kernel gets it: a literal or an argument.
    fn given(&mut self, name: &str, size: u32) -> String {
        if self.one_in(3) {
            return size.to_string();
        }
        self.argument(name, Argument::Scalar { ty: Int, value: size.to_string() });
        name.into()
    }

    fn store(&mut self, buffer: &str, element: Scalar, index: &str, value: &str) {
        self.line(match element {
            F16 | BF16 => format!("{buffer}.array({index}).value({value}.value());"),
            _ => format!("{buffer}.array({index}, {value});"),
        });
    }
}
