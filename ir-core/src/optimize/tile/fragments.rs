//! What sets the Tensor API apart: a fragment's shape follows from its use, and a fragment can change in place.

use super::rewrite::{Outcome, Rewrite, error};
use super::shape::{Place, Shape, Shapes};
use super::tensors::Tensors;
use super::variables::{copies, copy};
use crate::analysis::{Interval, Numbers, is_loop, written_by};
use crate::diagnostic::Diagnostic;
use crate::ir::{Builder, CoreOp, Function, Inst, Op, TileOp, Type, Value, Var, Window};
use crate::optimize::unit::Unit;
use crate::span::Span;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// Gives each `t = Tensor.load(..)` of the older spelling the shape and layout that `t` was created with.
pub(super) fn complete_loads(function: &mut Function) {
    let mut formats = HashMap::<Place, (Value, Value)>::new();
    function.walk(&mut |inst| match (&inst.op, inst.result, copy(function, inst)) {
        (&Op::Tile(TileOp::Fragment { shape, column_major }), Some(result), _) => {
            formats.insert(result.into(), (shape, column_major));
        }
        (_, _, Some([to, from])) => {
            if let Some(&format) = formats.get(&from).or(formats.get(&to)) {
                formats.extend([(to, format), (from, format)]);
            }
        }
        _ => {}
    });
    function.walk_mut(&mut |inst| {
        if let Op::Tile(TileOp::LoadFragment { shape: shape @ None, column_major, .. }) = &mut inst.op {
            (*shape, *column_major) = inst.result.and_then(|result| formats.get(&Place::from(result))).copied().unzip();
        }
    });
}

/// The fragments that reach a product as its first and as its second factor.
pub(super) struct Factors([HashSet<Place>; 2]);

impl Factors {
    pub(super) fn of(function: &Function) -> Self {
        let (mut first, mut second) = (Vec::new(), Vec::new());
        function.walk(&mut |inst| {
            if let Op::Tile(TileOp::Mma { a, b, .. }) = inst.op {
                first.push(a.into());
                second.push(b.into());
            }
        });
        let copies = copies(function);
        Self([first, second].map(|roots| copies.reach(roots)))
    }

    /// Which of (M, N, K) count the rows and the columns of `fragment`.
    pub(super) fn axes(&self, fragment: Value) -> [usize; 2] {
        match self.0.each_ref().map(|factors| factors.contains(&Place::from(fragment))) {
            [true, _] => [0, 2],
            [false, true] => [2, 1],
            [false, false] => [0, 1],
        }
    }
}

/// Turns each change in place into writes of all the variables that refer to that fragment.
pub(super) fn remove_assignments(function: &mut Function, shapes: &mut Shapes) -> Outcome {
    let mut targets = Vec::new();
    function.walk(&mut |inst| {
        if let Op::Tile(TileOp::Assign { target, .. }) = inst.op {
            targets.push(Place::from(target));
        }
    });
    let copies = copies(function);
    let mut families = HashMap::new();
    for (family, target) in targets.into_iter().enumerate() {
        if !families.contains_key(&target) {
            families.extend(copies.reach([target].into()).into_iter().map(|place| (place, family)));
        }
    }
    Assignments { shapes, families, references: BTreeMap::new(), clock: 0 }.run(function)
}

struct Assignments<'s> {
    shapes: &'s mut Shapes,
    /// Places of one family may refer to the same fragment. Places of none never see a change.
    families: HashMap<Place, usize>,
    /// The places in scope.
    references: BTreeMap<Place, Reference>,
    /// Counts instructions and fragments.
    clock: usize,
}

#[derive(Clone, Copy)]
struct Reference {
    /// Where its fragment is kept.
    var: Var,
    /// Equal for references that certainly share a fragment.
    fragment: usize,
    declared: usize,
    last_use: usize,
    /// A change that may or may not have been to its fragment.
    doubt: Option<Span>,
}

impl Rewrite for Assignments<'_> {
    fn inst(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        let copied = copy(builder.function, &inst);
        let source = copied.and_then(|[_, from]| self.references.get(&from)).map(|reference| reference.fragment);
        let fragment = source.unwrap_or_else(|| self.tick());
        if let Some([_, from]) = copied {
            self.mention(builder, from)?;
        }
        let mut current = HashMap::new();
        for operand in inst.op.operands() {
            if let Some(var) = self.mention(builder, operand.into())? {
                current.insert(operand, self.read(builder, var));
            }
        }
        let target = if let Op::Tile(TileOp::Assign { target, .. }) = inst.op { Some(target) } else { None };
        inst.op.map_operands(|value| current.get(&value).copied().unwrap_or(value));
        match (&inst.op, target) {
            (&Op::Tile(TileOp::Assign { value, .. }), Some(target)) => {
                self.assign(builder, target.into(), value);
                return Ok(());
            }
            (&Op::Core(CoreOp::Declare { var, .. }), _) => self.declare(var.into(), var, fragment),
            (&Op::Core(CoreOp::Write { var, .. }), _) => {
                self.references.entry(var.into()).and_modify(|reference| reference.fragment = fragment);
            }
            _ => self.nested(builder, &mut inst)?,
        }
        let result = inst.result;
        builder.insts.push(inst);
        if let Some(result) = result.filter(|&result| self.families.contains_key(&Place::from(result))) {
            let name = builder.function.values[result].name.clone();
            let var = builder.declare(name.as_deref(), result);
            self.shapes.set(var, self.shapes.get(result));
            self.declare(result.into(), var, fragment);
        }
        Ok(())
    }
}

impl Assignments<'_> {
    fn nested(&mut self, builder: &mut Builder, inst: &mut Inst) -> Outcome {
        let (start, written) = (self.tick(), written_by(inst));
        let repeats = is_loop(inst);
        for region in inst.op.regions_mut() {
            self.forget(&written);
            self.region(builder, region)?;
            self.references.retain(|_, reference| reference.declared < start);
        }
        self.forget(&written);
        let used_again = self.references.values().filter(|reference| repeats && reference.last_use > start);
        used_again
            .filter_map(|reference| reference.doubt)
            .next()
            .map_or(Ok(()), |change| Err(ambiguous(builder, change)))
    }

    fn assign(&mut self, builder: &mut Builder, target: Place, value: Value) {
        let fragment = self.references.get(&target).map(|reference| reference.fragment);
        for (place, reference) in &mut self.references {
            if Some(reference.fragment) == fragment {
                builder.write(reference.var, value);
            } else if self.families.get(place) == self.families.get(&target) {
                reference.doubt = Some(builder.loc.span);
            }
        }
    }

    /// Notes a use of `place`, and says where its fragment is kept.
    fn mention(&mut self, builder: &Builder, place: Place) -> Outcome<Option<Var>> {
        let now = self.tick();
        let Some(reference) = self.references.get_mut(&place) else { return Ok(None) };
        reference.last_use = now;
        reference.doubt.map_or(Ok(Some(reference.var)), |change| Err(ambiguous(builder, change)))
    }

    fn read(&mut self, builder: &mut Builder, var: Var) -> Value {
        let value = builder.value(CoreOp::Read { var }, Type::Tile);
        self.shapes.set(value, self.shapes.get(var));
        value
    }

    fn declare(&mut self, place: Place, var: Var, fragment: usize) {
        if self.families.contains_key(&place) {
            let declared = self.tick();
            self.references.insert(place, Reference { var, fragment, declared, last_use: 0, doubt: None });
        }
    }

    fn forget(&mut self, vars: &[Var]) {
        for &var in vars {
            let unknown = self.tick();
            self.references.entry(var.into()).and_modify(|reference| reference.fragment = unknown);
        }
    }

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }
}

fn ambiguous(builder: &Builder, change: Span) -> Diagnostic {
    error(builder, "whether this Tensor is the one that was changed in place depends on the path taken")
        .with_label(change, "changed here")
        .with_help("keep each Tensor that `fill` or `mma` changes in one variable")
}

/// Gives bounds to each fragment's window whose rows are known not to run on into the next. It then reads and writes
/// the same elements as before, and can be treated as a tile of a matrix.
pub(super) fn bound_windows(unit: &mut Unit, tensors: &Tensors, shapes: &Shapes) -> Outcome {
    Bounds { numbers: unit.numbers(), tensors, shapes }.run(unit.function)
}

struct Bounds<'a> {
    numbers: Numbers<'a>,
    tensors: &'a Tensors<'a>,
    shapes: &'a Shapes,
}

impl Rewrite for Bounds<'_> {
    fn inst(&mut self, builder: &mut Builder, mut inst: Inst) -> Outcome {
        if let (&mut Op::Tile(TileOp::Read { ref mut window }), Some(tile))
        | (&mut Op::Tile(TileOp::Write { ref mut window, tile }), _) = (&mut inst.op, inst.result)
            && window.bounds.is_none()
        {
            let bounds = self.matrix(builder.function, window, &self.shapes.get(tile));
            window.bounds = bounds.map(|bounds| bounds.map(|bound| builder.constant(bound)));
        }
        self.keep(builder, inst)
    }
}

impl Bounds<'_> {
    fn matrix(&self, function: &Function, window: &Window, shape: &Shape) -> Option<[i64; 2]> {
        let stride = self.numbers.integer_value(window.stride).filter(|&stride| stride > 0 && shape.rank() == 2)?;
        let length = i64::try_from(self.tensors.get(function, window.tensor)?.known_length()?).ok()?;
        let fits = |origin, axis, bound: i64| {
            self.numbers.range(origin).within(Interval::new(0, bound - i64::from(shape.extent(axis))))
        };
        let rows = length / stride;
        (fits(window.column, 1, stride) && (length % stride == 0 || fits(window.row, 0, rows)))
            .then_some([rows, stride])
    }
}
