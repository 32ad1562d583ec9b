//! What the planners need to know of one work-item's code: its accesses, its bulk, and how often each part runs.

use crate::analysis::{
    Address, Dependence, Effect, Ids, Numbers, Reference, defined_in, effect, is_barrier, is_check, is_loop,
};
use crate::ir::{Axis, CoreOp, Function, GpuOp, Inst, JavaOp, Layout, LayoutId, Op, Region, Space, Table, Type, Value};
use crate::optimize::counted::Counted;
use crate::optimize::scalar::Setting;
use crate::span::Span;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// The length assumed for a loop whose own is not known.
const GUESSED_TRIPS: f64 = 32.0;

/// What a barrier costs, in ordinary instructions.
const BARRIER_COST: f64 = 8.0;

pub(super) struct Survey<'m> {
    pub(super) numbers: Numbers<'m>,
    pub(super) dependence: Dependence,
    /// Those of global and local memory.
    pub(super) accesses: Vec<Access>,
    pub(super) shares: Vec<Share>,
    /// What the lengths of loops depend on.
    pub(super) loops: Ids,
    /// What the branches and loops around barriers depend on.
    pub(super) barriers: Ids,
    /// What the checks depend on.
    pub(super) checks: Ids,
    /// Whether running a work-item twice could show: it reads or replaces what it writes, prints, or uses an atomic.
    pub(super) must_run_once: bool,
    /// Whether memory is reached other than by `accesses`.
    pub(super) has_atomics: bool,
    /// The greatest weight of an access.
    heaviest: f64,
}

/// The part of a work-item's needs that depends on exactly `ids`. A thread pays for it once for each of their values.
#[derive(Default)]
pub(super) struct Share {
    pub(super) ids: Ids,
    pub(super) size: u32,
    /// Executed instructions, apart from accesses and the sums that make their addresses.
    pub(super) work: f64,
    /// Words of variables, private arrays, and loaded values that are held across a barrier or a loop.
    pub(super) registers: u32,
    pub(super) local_bytes: u64,
}

pub(super) struct Access {
    pub(super) reference: Reference,
    pub(super) span: Span,
    pub(super) size: i64,
    /// How often a work-item makes it.
    pub(super) weight: f64,
    pub(super) ids: Ids,
    /// What the branches and loops around it depend on.
    pub(super) control: Ids,
    /// The bytes from one work-item's place to the next one's along each axis, where that is constant.
    pub(super) strides: [Option<i64>; 3],
    /// The bytes from an aligned address to the root.
    pub(super) lead: i64,
    /// Whether its place is computed in real numbers from the ids of several axes, as in the rotation of a picture.
    pub(super) is_warped: bool,
    pub(super) place: Place,
    /// The position in the kernel's body of the statement that holds it.
    pub(super) statement: usize,
    /// The index of each counted loop around it.
    loops: Vec<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Directly in the kernel's body.
    Top,
    /// Directly in a loop, and moved by nothing in it but the index. `is_repeated` if an outer loop returns to it.
    Loop {
        counted: Counted,
        is_repeated: bool,
    },
    Elsewhere,
}

impl<'m> Survey<'m> {
    /// `ids` are the atoms along which strides are wanted.
    pub(super) fn of(function: &Function, setting: Setting<'m>, ids: [Option<Value>; 3]) -> Self {
        let numbers = Numbers::of(function, setting.layouts, setting.ids);
        let dependence = Dependence::of(function, function.nested(), &numbers);
        let survey = Self {
            numbers,
            dependence,
            accesses: Vec::new(),
            shares: Vec::new(),
            loops: Ids::NONE,
            barriers: Ids::NONE,
            checks: Ids::NONE,
            must_run_once: false,
            has_atomics: false,
            heaviest: 0.0,
        };
        let mut surveyor = Surveyor {
            function,
            layouts: setting.layouts,
            ids,
            survey,
            indices: Vec::new(),
            statement: 0,
            phase: 0,
            loaded: HashMap::new(),
            sources: function.values.side(Source::Ids),
        };
        surveyor.region(
            function.nested(),
            &Context { weight: 1.0, control: Ids::NONE, place: Place::Top, inside: HashSet::new() },
        );
        surveyor.survey
    }

    /// A thread's total of `need`, when it has `counts` different values of each of the six ids.
    pub(super) fn total(&self, counts: [u32; 6], need: impl Fn(&Share) -> f64) -> f64 {
        self.shares.iter().map(|share| need(share) * instances(share.ids, counts)).sum()
    }

    /// Whether the loop that holds `access` reaches its buffer at that one place only, and in every iteration.
    pub(super) fn is_only_access_in_its_loop(&self, access: &Access) -> bool {
        let Place::Loop { counted, .. } = access.place else { return false };
        let is_rival =
            |other: &&Access| other.is_in_loop(counted.index) && other.reference.may_share_root(&access.reference);
        let is_alike = |other: &Access| {
            (other.address(), other.reference.ty) == (access.address(), access.reference.ty)
                && other.counted().map(|own| own.index) == Some(counted.index)
        };
        !self.has_atomics && self.accesses.iter().filter(is_rival).all(is_alike)
    }

    /// Whether `access` is made about as often as any.
    pub(super) fn matters(&self, access: &Access) -> bool {
        8.0 * access.weight >= self.heaviest
    }

    /// Whether a thread with `counts` keeps to the registers and the code that a GPU runs well with.
    pub(super) fn fits_a_thread(&self, counts: [u32; 6]) -> bool {
        const MAX_ITEMS: u32 = 64;
        const MAX_SIZE: f64 = 6000.0;
        const MAX_REGISTERS: f64 = 72.0;
        counts.iter().product::<u32>() <= MAX_ITEMS
            && self.total(counts, |share| share.size.into()) <= MAX_SIZE
            && self.total(counts, |share| share.registers.into()) <= MAX_REGISTERS
    }
}

/// How many times a thread with `counts` different values of each id makes something that depends on `ids`.
pub(super) fn instances(ids: Ids, counts: [u32; 6]) -> f64 {
    (0..6)
        .filter(|&dimension| ids.meets(Ids::dimension(dimension)))
        .map(|dimension| f64::from(counts[dimension]))
        .product()
}

impl Access {
    pub(super) fn address(&self) -> Option<&Address> {
        self.reference.address.as_ref()
    }

    pub(super) fn counted(&self) -> Option<Counted> {
        match self.place {
            Place::Loop { counted, .. } => Some(counted),
            Place::Top | Place::Elsewhere => None,
        }
    }

    pub(super) fn is_in_loop(&self, index: Value) -> bool {
        self.loops.contains(&index)
    }

    pub(super) fn varies_along(&self, axis: usize) -> bool {
        self.strides[axis] != Some(0)
    }

    pub(super) fn is_contiguous_along(&self, axis: usize) -> bool {
        self.strides[axis].is_some_and(|stride| stride.abs() == self.size)
    }

    /// The bytes from one iteration's place to the next one's.
    pub(super) fn step(&self) -> i64 {
        self.counted().map_or(0, |counted| self.reference.stride(counted.index).saturating_mul(counted.step))
    }

    /// The widest aligned vector, in bytes, that could serve a thread's neighbouring work-items along `id`.
    pub(super) fn widest(&self, id: Option<Value>, numbers: &Numbers) -> i64 {
        let Some(address) = self.address().filter(|_| !self.control.meets(Ids::LOCAL)) else { return self.size };
        let others = numbers.alignment(&address.bytes.filtered(|atom, _| Some(atom) != id));
        self.size.max(others.min(16))
    }
}

struct Surveyor<'a, 'm> {
    function: &'a Function,
    layouts: &'m Table<LayoutId, Layout>,
    ids: [Option<Value>; 3],
    survey: Survey<'m>,
    /// The index of each loop around the present instruction, if it has one.
    indices: Vec<Option<Value>>,
    statement: usize,
    /// The barriers and loops met so far.
    phase: u32,
    /// The phase of each load that has not been counted as held.
    loaded: HashMap<Value, u32>,
    sources: Table<Value, Source>,
}

/// What makes a value differ between work-items. A later kind hides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Ids,
    /// A real number that follows from the ids of several axes, made an integer.
    Coordinate,
    /// Memory, or a variable.
    Data,
}

struct Context {
    weight: f64,
    control: Ids,
    place: Place,
    /// What the loop of `place` defines.
    inside: HashSet<Value>,
}

impl Surveyor<'_, '_> {
    fn region(&mut self, region: &Region, context: &Context) {
        for (position, inst) in region.insts.iter().enumerate() {
            if matches!(context.place, Place::Top) {
                self.statement = position;
            }
            let ids = self.survey.dependence.inst(inst);
            self.count(inst, ids, context);
            self.count_held(inst);
            if let Some(result) = inst.result.filter(|_| ids.meets(Ids::LOCAL)) {
                self.sources[result] = self.source(inst, ids);
            }
            let regions = inst.op.regions();
            if regions.is_empty() {
                continue;
            }
            let mut inner =
                Context { control: context.control | ids, place: Place::Elsewhere, inside: HashSet::new(), ..*context };
            let depth = self.indices.len();
            if is_loop(inst) {
                self.survey.loops = self.survey.loops | ids;
                let counted = Counted::of(inst, &self.survey.numbers).map(|(counted, _)| counted);
                let most = self
                    .survey
                    .numbers
                    .trips(&inst.op)
                    .map(|trips| trips.high)
                    .filter(|&most| most < i32::MAX as i128 / 2);
                inner.weight *= most.map_or(GUESSED_TRIPS, |most| most as f64);
                self.indices.push(counted.map(|counted| counted.index));
                if let Some(counted) = counted {
                    (inner.place, inner.inside) = (Place::Loop { counted, is_repeated: false }, defined_in(inst));
                }
            }
            regions.into_iter().for_each(|region| self.region(region, &inner));
            self.indices.truncate(depth);
        }
    }

    fn source(&self, inst: &Inst, ids: Ids) -> Source {
        let is_integer = |value| self.function.type_of(value).is_integer();
        let own = match inst.op {
            Op::Gpu(GpuOp::Load { .. }) | Op::Core(CoreOp::Read { .. }) => Source::Data,
            Op::Java(JavaOp::Convert { value })
                if !is_integer(value) && inst.result.is_some_and(is_integer) && (ids & Ids::LOCAL).count() > 1 =>
            {
                Source::Coordinate
            }
            _ => Source::Ids,
        };
        inst.op.operands().into_iter().map(|operand| self.sources[operand]).fold(own, Source::max)
    }

    fn count(&mut self, inst: &Inst, ids: Ids, context: &Context) {
        let mut own = Share { ids, size: 1, work: context.weight, ..Share::default() };
        let result = inst.result.map(|result| (result, self.function.type_of(result)));
        match (&inst.op, result) {
            (Op::Core(CoreOp::Declare { var, .. }), _) => {
                own.registers = self.function.vars[*var].ty.bytes().div_ceil(4).max(1)
            }
            (Op::Gpu(GpuOp::Alloc { count, .. }), Some((_, Type::Ptr { space, pointee }))) => {
                let bytes = pointee.size(self.layouts).saturating_mul((*count).into());
                if space == Space::Local {
                    own.local_bytes = bytes
                } else {
                    own.registers = (bytes / 4).min(1 << 16) as u32
                }
            }
            (Op::Core(CoreOp::Read { .. } | CoreOp::Write { .. } | CoreOp::Constant { .. }), _)
            | (_, Some((_, Type::Ptr { .. }))) => own.work = 0.0,
            (_, Some((result, ty))) if ty.is_integer() && self.survey.numbers.form(result).factor(result) == 0 => {
                own.work = 0.0
            }
            _ if is_check(inst) => self.survey.checks = self.survey.checks | ids | context.control,
            _ if is_barrier(inst) => {
                own.work *= BARRIER_COST;
                self.survey.barriers = self.survey.barriers | context.control;
            }
            (op, _) if effect(op) == Effect::Any => (self.survey.must_run_once, self.survey.has_atomics) = (true, true),
            _ => {}
        }
        let reference = Reference::of(self.function, &self.survey.numbers, inst);
        if let Some(reference) = reference.filter(|reference| reference.space != Space::Private) {
            own.work = 0.0;
            let is_written = reference.root().is_none_or(|root| self.survey.dependence.is_written(root));
            self.survey.must_run_once |= !reference.is_store && is_written;
            let access = self.access(reference, inst.loc.span, ids, context);
            self.survey.must_run_once =
                self.survey.must_run_once || access.reference.is_store && self.may_replace(&access);
            self.survey.heaviest = self.survey.heaviest.max(access.weight);
            self.survey.accesses.push(access);
        }
        self.add(own);
    }

    /// Whether a work-item could store twice at the place of `store`.
    fn may_replace(&self, store: &Access) -> bool {
        let stays = |index: &Option<Value>| index.is_none_or(|index| store.reference.stride(index) == 0);
        let mut earlier = self.survey.accesses.iter().map(|other| &other.reference);
        self.indices.iter().any(stays) || earlier.any(|other| other.is_store && other.may_overlap(&store.reference))
    }

    fn count_held(&mut self, inst: &Inst) {
        for operand in inst.op.operands() {
            if self.loaded.get(&operand).is_some_and(|&phase| phase < self.phase) {
                self.loaded.remove(&operand);
                let registers = self.function.type_of(operand).bytes().div_ceil(4);
                self.add(Share { ids: self.survey.dependence.value(operand), registers, ..Share::default() });
            }
        }
        self.phase += u32::from(is_barrier(inst) || is_loop(inst));
        if let (Op::Gpu(GpuOp::Load { .. }), Some(result)) = (&inst.op, inst.result) {
            self.loaded.insert(result, self.phase);
        }
    }

    fn add(&mut self, own: Share) {
        match self.survey.shares.iter_mut().find(|share| share.ids == own.ids) {
            None => self.survey.shares.push(own),
            Some(share) => {
                share.size += own.size;
                share.work += own.work;
                share.registers = share.registers.saturating_add(own.registers);
                share.local_bytes = share.local_bytes.saturating_add(own.local_bytes);
            }
        }
    }

    fn access(&self, reference: Reference, span: Span, ids: Ids, context: &Context) -> Access {
        let dependence = &self.survey.dependence;
        let bytes = reference.address.as_ref().map(|address| &address.bytes);
        let strides = core::array::from_fn(|axis| {
            let (bytes, id) = (bytes?, self.ids[axis]);
            let is_regular = bytes
                .terms
                .iter()
                .all(|term| Some(term.0) == id || !dependence.value(term.0).meets(Ids::local(Axis::ALL[axis])));
            is_regular.then(|| id.map_or(0, |id| bytes.factor(id)))
        });
        let place = match (context.place, bytes) {
            (Place::Loop { counted, .. }, Some(bytes))
                if bytes.terms.iter().all(|term| term.0 == counted.index || !context.inside.contains(&term.0)) =>
            {
                let is_repeated = self.indices.iter().any(|index| index.is_none_or(|index| bytes.factor(index) == 0));
                Place::Loop { counted, is_repeated }
            }
            (Place::Top, Some(_)) => Place::Top,
            _ => Place::Elsewhere,
        };
        let mut atoms = bytes.iter().flat_map(|bytes| &bytes.terms).map(|term| term.0);
        let is_warped = atoms.any(|atom| self.sources[atom] == Source::Coordinate);
        let lead = reference.root().map_or(0, |root| self.survey.numbers.lead(self.function, root));
        let size = reference.ty.bytes().max(1).into();
        Access {
            reference,
            span,
            size,
            weight: context.weight,
            ids,
            control: context.control,
            strides,
            lead,
            is_warped,
            place,
            statement: self.statement,
            loops: self.indices.iter().flatten().copied().collect(),
        }
    }
}
