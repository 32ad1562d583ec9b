//! Merges accesses to neighbouring elements into aligned ones of up to 16 bytes.
//!
//! A merged load stands where the first of its parts did, and a merged store where the last did.

use super::WIDEST;
use crate::analysis::{Effect, Interval, Numbers, Reference, Terms, effect};
use crate::ir::{BinaryOp, Builder, Function, GpuOp, Inst, Op, Region, Scalar, Space, Type, Value};
use crate::optimize::unit::{Remarks, Unit};
use crate::sort;
use alloc::format;
use alloc::vec::Vec;
use hashbrown::{HashMap, HashSet};

/// An access is not moved past more accesses than this that it must be compared with.
const MAX_CROSSED: usize = 256;

pub(super) struct Merger<'m> {
    pub(super) numbers: Numbers<'m>,
    /// The bytes from its root at which each load may start.
    reach: HashMap<Value, Interval>,
    /// The bytes in each buffer that nothing writes. Only there may a load take in elements that are not its own.
    sizes: HashMap<Value, u64>,
    /// Whether this pass merges stores or loads.
    stores: bool,
}

/// An aligned stretch of memory: its root, the terms of its address, its elements, and its number among those alike.
type Stretch = (Value, Terms, Scalar, i64);

/// Accesses that fall in one aligned stretch of memory, in their order.
struct Cluster {
    element: Scalar,
    width: i64,
    parts: Vec<Part>,
    /// How many obstacles came before its first part.
    since: usize,
}

struct Part {
    position: usize,
    reference: Reference,
    /// Bytes from the start of the stretch.
    offset: i64,
}

/// What takes the place of an access.
enum Change {
    /// The wide access, and the lane of it that this one was.
    Leads {
        ty: Type,
        lane: i64,
        values: Vec<Value>,
    },
    Follows {
        leader: usize,
        lane: i64,
    },
}

impl<'m> Merger<'m> {
    pub(super) fn new(unit: &Unit<'m>) -> Self {
        let (function, layouts) = (&*unit.function, unit.layouts);
        let mut numbers = Numbers::new(function, layouts, unit.ids());
        let (mut reach, mut written) = (HashMap::new(), HashSet::new());
        numbers.survey(function, function.nested(), &mut |numbers, inst| match (&inst.op, inst.result) {
            (&Op::Gpu(GpuOp::Load { base, index, .. }), Some(value)) => {
                reach.extend(
                    numbers.element(function, base, index).map(|address| (value, numbers.range_of(&address.bytes))),
                );
            }
            (op, _) if matches!(effect(op), Effect::Stores | Effect::Any) => {
                let is_buffer =
                    |&pointer: &Value| matches!(function.type_of(pointer), Type::Ptr { space: Space::Global, .. });
                written.extend(
                    op.operands()
                        .into_iter()
                        .filter(is_buffer)
                        .map(|pointer| numbers.address(pointer).map(|address| address.root)),
                );
            }
            _ => {}
        });
        let unwritten =
            function.params.iter().filter(|&&root| !written.contains(&None) && !written.contains(&Some(root)));
        let sizes = unwritten.filter_map(|&root| Some((root, unit.buffer_bytes(root)?))).collect();
        Self { numbers, reach, sizes, stores: false }
    }

    pub(super) fn merge_accesses(&mut self, unit: &mut Unit) {
        // Loads move up and stores down. In one pass, a pair could cross without either seeing the other.
        for stores in [false, true] {
            self.stores = stores;
            unit.function.edit_body(|function, body| {
                body.for_each_region_mut(&mut |region| self.region(function, region, &mut unit.remarks))
            });
        }
        unit.function.walk_mut(&mut |inst| {
            if let Op::Gpu(GpuOp::Alloc { align, .. }) = &mut inst.op {
                *align = (*align).max(WIDEST as u32);
            }
        });
    }

    fn region(&mut self, function: &mut Function, region: &mut Region, remarks: &mut Remarks) {
        let mut changes = HashMap::new();
        for cluster in self.clusters(function, region).into_iter().filter(|cluster| cluster.parts.len() > 1) {
            self.divide(cluster.element, &cluster.parts.iter().collect::<Vec<_>>(), 0, cluster.width, &mut changes);
        }
        if changes.is_empty() {
            return;
        }
        let mut builder = Builder::new(function, Default::default());
        let mut vectors = HashMap::new();
        for (position, mut inst) in core::mem::take(&mut region.insts).into_iter().enumerate() {
            builder.loc = inst.loc;
            let (leader, lane) = match changes.remove(&position) {
                None => {
                    builder.insts.push(inst);
                    continue;
                }
                Some(Change::Follows { leader, lane }) => (leader, lane),
                Some(Change::Leads { ty, lane, values }) => {
                    let verb = if self.stores { "stored" } else { "loaded" };
                    remarks.applied(inst.loc.span, format!("{verb} {} bytes at a time", ty.bytes()));
                    let known = builder.insts.len();
                    vectors.extend(wide_access(&mut builder, &inst, ty, lane, values).map(|vector| (position, vector)));
                    builder.insts[known..].iter().for_each(|new| self.numbers.define(builder.function, new));
                    (position, lane)
                }
            };
            if let Some(&vector) = vectors.get(&leader) {
                inst.op = GpuOp::Lane { vector, lane: lane as u8 }.into();
                builder.insts.push(inst);
            }
        }
        region.insts = builder.insts;
    }

    fn clusters(&self, function: &Function, region: &Region) -> Vec<Cluster> {
        let mut clusters: Vec<Cluster> = Vec::new();
        let mut open: HashMap<Stretch, usize> = HashMap::new();
        // What an access must not be moved past if they overlap.
        let mut obstacles: Vec<Reference> = Vec::new();
        for (position, inst) in region.insts.iter().enumerate() {
            let reference = Reference::of(function, &self.numbers, inst);
            if let Some(reference) = reference.clone().filter(|reference| reference.is_store == self.stores)
                && let Some((key, width, offset)) = self.stretch(function, &reference)
            {
                let joins = |&at: &usize| {
                    let crossed = &obstacles[clusters[at].since..];
                    let is_clear = |moved: &Reference| {
                        crossed.iter().all(|other| {
                            other.value == moved.value && other.address == moved.address && other.is_store
                                || !other.may_overlap(moved)
                        })
                    };
                    let is_repeat = clusters[at].parts.iter().any(|part| part.offset == offset);
                    crossed.len() <= MAX_CROSSED
                        && !is_repeat
                        && if self.stores {
                            clusters[at].parts.iter().all(|part| is_clear(&part.reference))
                        } else {
                            is_clear(&reference)
                        }
                };
                let at = open.get(&key).copied().filter(joins).unwrap_or_else(|| {
                    clusters.push(Cluster { element: key.2, width, parts: Vec::new(), since: obstacles.len() });
                    clusters.len() - 1
                });
                open.insert(key, at);
                clusters[at].parts.push(Part { position, reference, offset });
            }
            inst.walk(&mut |inner| {
                if effect(&inner.op) == Effect::Any || inner.op.leaves() {
                    open.clear();
                }
                obstacles.extend(
                    Reference::of(function, &self.numbers, inner).filter(|other| other.is_store || self.stores),
                );
            });
        }
        clusters
    }

    /// Which aligned stretch a scalar access falls in, its width, and where in it.
    fn stretch(&self, function: &Function, reference: &Reference) -> Option<(Stretch, i64, i64)> {
        let element =
            reference.ty.scalar().filter(|&scalar| scalar != Scalar::Bool && reference.space != Space::Private)?;
        let address = reference.address.as_ref()?;
        let width = self.numbers.alignment(&address.bytes).min(WIDEST);
        let start = address.bytes.constant + self.numbers.lead(function, address.root);
        let key = (address.root, address.bytes.terms.clone(), element, start.div_euclid(width));
        (start % i64::from(element.size()) == 0).then_some((key, width, start.rem_euclid(width)))
    }

    /// Merges the `parts` in the `width` bytes from `start` as one access, or else tries each half.
    fn divide(&self, element: Scalar, parts: &[&Part], start: i64, width: i64, changes: &mut HashMap<usize, Change>) {
        let size = i64::from(element.size());
        if parts.len() < 2 || width < (2 * size).max(4) {
            return;
        }
        let (low, high): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(|part| part.offset < start + width / 2);
        let is_full = parts.len() as i64 * size == width;
        if low.is_empty() || high.is_empty() || !(is_full || !self.stores && self.is_in_bounds(parts[0], start, width))
        {
            self.divide(element, &low, start, width / 2, changes);
            return self.divide(element, &high, start + width / 2, width / 2, changes);
        }
        let leader = parts[if self.stores { parts.len() - 1 } else { 0 }];
        let lane = |part: &Part| (part.offset - start) / size;
        changes.extend(
            parts.iter().map(|part| (part.position, Change::Follows { leader: leader.position, lane: lane(part) })),
        );
        let mut in_order = parts.to_vec();
        sort::by_key(&mut in_order, |part| part.offset);
        let values = in_order.iter().map(|part| part.reference.value).collect();
        changes.insert(
            leader.position,
            Change::Leads { ty: Type::Vector { element, lanes: (width / size) as u8 }, lane: lane(leader), values },
        );
    }

    /// Whether the lanes that nothing asked for are inside such a buffer too.
    fn is_in_bounds(&self, part: &Part, start: i64, width: i64) -> bool {
        let size = part.reference.root().and_then(|root| self.sizes.get(&root));
        size.zip(self.reach.get(&part.reference.value)).is_some_and(|(&size, reach)| {
            reach
                .plus(Interval::new(start - part.offset, start - part.offset + width - 1))
                .within(Interval::below(size))
        })
    }
}

/// Appends the wide form of `inst`, whose own element is `lane`. Returns the vector if it is a load.
fn wide_access(builder: &mut Builder, inst: &Inst, ty: Type, lane: i64, values: Vec<Value>) -> Option<Value> {
    let Op::Gpu(GpuOp::Load { base, index, .. } | GpuOp::Store { base, index, .. }) = inst.op else { return None };
    let index = builder.binary_by(BinaryOp::Sub, index, lane);
    if inst.result.is_some() {
        return Some(builder.value(GpuOp::Load { base, index, aligned: true }, ty));
    }
    let value = builder.value(GpuOp::Pack { lanes: values }, ty);
    builder.effect(GpuOp::Store { base, index, value, aligned: true });
    None
}
