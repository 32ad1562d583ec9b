//! Moves the local memory of a block that is one warp into its threads' registers.
//!
//! Thread `t` holds the elements `t`, `t + 32` and so on, and gets any other by a shuffle. Without a race, no other
//! thread has changed that element since the last barrier, so the shuffle can stand wherever the whole warp passes.

use crate::analysis::{Numbers, Reference, is_barrier};
use crate::ir::{
    BinaryOp, Builder, CompareOp, CoreOp, Function, GpuOp, Inst, Op, Region, ShuffleMode, Space, Type, Value, Var,
    WARP_SIZE,
};
use crate::optimize::rewrite::rewrite_region;
use alloc::vec::Vec;
use hashbrown::HashMap;

const WARP: i64 = WARP_SIZE as i64;

/// The element `row * 32 + lane`, plus the thread's number if it `follows_thread`.
#[derive(Clone, Copy)]
struct Element {
    root: Value,
    row: i64,
    lane: i64,
    follows_thread: bool,
}

impl Element {
    /// `None` unless registers can serve the access: it is such an element, and the thread's own if it is stored.
    fn of(reference: &Reference, thread: Option<Value>) -> Option<Self> {
        let address = reference.address.as_ref()?;
        let index = address.bytes.divided_exactly(reference.ty.scalar()?.size().into())?;
        let follows_thread = match index.terms[..] {
            [] => false,
            [(atom, 1)] if Some(atom) == thread => true,
            _ => return None,
        };
        let element = Self {
            root: address.root,
            row: index.constant.div_euclid(WARP),
            lane: index.constant.rem_euclid(WARP),
            follows_thread,
        };
        (!reference.is_store || element.is_own()).then_some(element)
    }

    fn is_own(self) -> bool {
        self.follows_thread && self.lane == 0
    }
}

/// How many of a kernel's accesses would need a shuffle, if registers can serve all of its local memory.
pub(super) fn needed_shuffles(function: &Function, numbers: &Numbers, thread: Option<Value>) -> Option<usize> {
    let is_local = |&value: &Value| matches!(function.type_of(value), Type::Ptr { space: Space::Local, .. });
    let is_reached_otherwise = function.nested().any(&mut |inst| {
        !matches!(
            inst.op,
            Op::Gpu(GpuOp::Load { .. } | GpuOp::Store { .. } | GpuOp::Member { .. } | GpuOp::Offset { .. })
        ) && inst.op.operands().iter().any(is_local)
    });
    let (mut types, mut count) = (HashMap::new(), 0);
    for reference in
        Reference::all(function, numbers, function.nested()).iter().filter(|reference| reference.space == Space::Local)
    {
        let element = Element::of(reference, thread)?;
        (*types.entry(element.root).or_insert(reference.ty) == reference.ty).then_some(())?;
        count += usize::from(!element.is_own());
    }
    (!is_reached_otherwise && count > 0).then_some(count)
}

/// The whole warp reaches each barrier, and [`needed_shuffles`] has an answer. Barriers stay if they order global memory.
pub(super) fn replace_local_memory(function: &mut Function, numbers: &Numbers, thread: Value, keeps_barriers: bool) {
    function.edit_body(|function, body| {
        let mut builder = Builder::new(function, function.span.into());
        let mut held = HashMap::new();
        for store in Reference::all(builder.function, numbers, body)
            .iter()
            .filter(|store| store.is_store && store.space == Space::Local)
        {
            if let Some(element) = Element::of(store, Some(thread)) {
                held.entry((element.root, element.row)).or_insert_with(|| {
                    let (name, zero) = (builder.function.values[element.root].name.clone(), builder.zero(store.ty));
                    builder.declare(name.as_deref(), zero)
                });
            }
        }
        let declarations = builder.insts;
        Registers { numbers, thread, held, keeps_barriers }.converged(function, body);
        body.insts.splice(0..0, declarations);
    });
}

struct Registers<'a> {
    numbers: &'a Numbers<'a>,
    thread: Value,
    /// The variable for each row of each array.
    held: HashMap<(Value, i64), Var>,
    keeps_barriers: bool,
}

impl Registers<'_> {
    /// A region that the whole warp runs.
    fn converged(&self, function: &mut Function, region: &mut Region) {
        let mut builder = Builder::new(function, Default::default());
        for mut inst in core::mem::take(&mut region.insts) {
            builder.loc = inst.loc;
            if inst.any(&mut is_barrier) {
                inst.op.regions_mut().into_iter().for_each(|inner| self.converged(builder.function, inner));
                builder.insts.extend((self.keeps_barriers || !is_barrier(&inst)).then_some(inst));
                continue;
            }
            let (mut statement, mut shuffles) = (Region::from(Vec::from([inst])), Vec::new());
            rewrite_region(builder.function, &mut statement, &mut |builder, inst| {
                self.replace(builder, inst, &mut shuffles)
            });
            builder.insts.extend(shuffles.into_iter().chain(statement.insts));
        }
        region.insts = builder.insts;
    }

    fn replace(&self, builder: &mut Builder, mut inst: Inst, shuffles: &mut Vec<Inst>) {
        let reference =
            Reference::of(builder.function, self.numbers, &inst).filter(|reference| reference.space == Space::Local);
        if let Some((reference, element)) =
            reference.and_then(|own| Element::of(&own, Some(self.thread)).map(|element| (own, element)))
        {
            if reference.is_store {
                return builder.write(self.held[&(element.root, element.row)], reference.value);
            }
            let own = self.read(builder, element, 0, reference.ty);
            let (mut is_own, mut theirs) = (builder.constant(element.is_own()), own);
            if !element.is_own() {
                shuffles
                    .append(&mut builder.region(|builder| theirs = self.shuffle(builder, element, reference.ty)).insts);
            }
            if !element.follows_thread {
                is_own = builder.compare_to(CompareOp::Eq, self.thread, element.lane);
            }
            inst.op = CoreOp::Select { test: is_own, then: own, otherwise: theirs }.into();
        }
        builder.insts.push(inst);
    }

    /// The thread's own element, some `rows` further on.
    fn read(&self, builder: &mut Builder, element: Element, rows: i64, ty: Type) -> Value {
        match self.held.get(&(element.root, element.row + rows)) {
            Some(&var) => builder.read(var),
            None => builder.zero(ty),
        }
    }

    fn shuffle(&self, builder: &mut Builder, element: Element, ty: Type) -> Value {
        let (mut value, mut lane) = (self.read(builder, element, 0, ty), builder.constant(element.lane as i32));
        if element.follows_thread {
            // The first threads serve the last, whose elements are in the next row.
            let (wraps, next) = (builder.compare(CompareOp::Lt, self.thread, lane), self.read(builder, element, 1, ty));
            value = builder.select(wraps, next, value);
            let moved = builder.binary(BinaryOp::Add, self.thread, lane);
            lane = builder.binary_by(BinaryOp::And, moved, WARP - 1);
        }
        builder.value(GpuOp::Shuffle { mode: ShuffleMode::From, value, lane }, ty)
    }
}
