//! Removes a store that a later one replaces before anything could read it.

use crate::analysis::{Effect, Numbers, Reference, effect, is_shuffle};
use crate::optimize::unit::Unit;
use alloc::vec::Vec;

/// How many later stores are remembered, since every access is compared with each.
const TRACKED_STORES: usize = 128;

pub(crate) fn remove_dead_stores(unit: &mut Unit, numbers: &Numbers) {
    unit.function.edit_body(|function, body| {
        body.for_each_region_mut(&mut |region| {
            let mut later: Vec<Reference> = Vec::new();
            region.insts.reverse();
            region.insts.retain(|inst| {
                if let Some(store) = Reference::of(function, numbers, inst).filter(|store| store.is_store) {
                    let is_replaced =
                        later.iter().any(|other| store.distance_to(other) == Some(0) && other.ty == store.ty);
                    if is_replaced {
                        unit.remarks.applied(inst.loc.span, "not stored, since a later store replaces it unread");
                    } else if later.len() < TRACKED_STORES {
                        later.push(store);
                    }
                    return !is_replaced;
                }
                inst.walk(&mut |inner| match Reference::of(function, numbers, inner) {
                    Some(load) => later.retain(|store| load.is_store || !load.may_overlap(store)),
                    None if inner.op.leaves() || effect(&inner.op) == Effect::Any && !is_shuffle(inner) => {
                        later.clear()
                    }
                    None => {}
                });
                true
            });
            region.insts.reverse();
        })
    });
}
