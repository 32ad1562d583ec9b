//! Which facts to compile a kernel for.
//!
//! Code is specialised on everything at first. Only a fact that keeps taking new values becomes a parameter again, so a
//! model that cycles through a few shapes has a variant for each, and a time step costs no further compile.

use crate::exec::compiled::{Compiled, serves};
use crate::ir::{Argument, Geometry, LaunchFacts};
use alloc::vec::Vec;

/// How many values of one fact get code of their own. Knowing a float gains little, and knowing a shape much.
const FLOATS: usize = 1;
const INTEGERS: usize = 3;
const SHAPES: usize = 6;
/// Past this many variants it is the combinations that keep changing, and every fact that has changed is given up.
const COMBINATIONS: usize = 12;
/// The most variants kept, of a kernel that cannot do without its facts.
const KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Variants {
    /// With the facts that each assumes. The one used last comes first.
    compiled: Vec<(LaunchFacts, Compiled)>,
    geometries: Vec<Option<Geometry>>,
    /// For each argument, the values that have caused a compile.
    arguments: Vec<Vec<Argument>>,
}

impl Variants {
    /// Makes the variant that serves `facts` the current one, if there is one.
    pub(super) fn select(&mut self, facts: &LaunchFacts) -> bool {
        let exact = self.compiled.iter().position(|(assumed, _)| assumed == facts);
        let found = exact.or_else(|| self.compiled.iter().position(|(assumed, _)| serves(assumed, facts)));
        found.map(|index| self.compiled[..=index].rotate_right(1)).is_some()
    }

    pub(super) fn current(&self) -> &Compiled {
        &self.compiled[0].1
    }

    /// What to assume in a new variant for `facts`.
    pub(super) fn plan(&mut self, facts: &LaunchFacts) -> LaunchFacts {
        let most = if self.compiled.len() < COMBINATIONS { usize::MAX } else { 1 };
        self.arguments.resize(facts.arguments.len(), Vec::new());
        let arguments = facts.arguments.iter().zip(&mut self.arguments).map(|(argument, seen)| match *argument {
            Argument::Scalar { value } => {
                let limit = if value.ty().is_floating() { FLOATS } else { INTEGERS };
                if is_steady(seen, argument, limit.min(most)) { argument.clone() } else { Argument::Unknown }
            }
            Argument::Buffer { same_as, .. } if !is_steady(seen, argument, SHAPES.min(most)) => {
                Argument::Buffer { sizes: None, same_as }
            }
            _ => argument.clone(),
        });
        let arguments = arguments.collect();
        let geometry = facts.geometry.filter(|_| is_steady(&mut self.geometries, &facts.geometry, SHAPES.min(most)));
        LaunchFacts { geometry, arguments, device: facts.device }
    }

    /// As `plan`, for a kernel on tiles. It is many times slower without its shapes, so it never gives those up.
    pub(super) fn plan_keeping_shapes(&mut self, facts: &LaunchFacts) -> LaunchFacts {
        let is_scalar = |argument: &Argument| matches!(argument, Argument::Scalar { .. } | Argument::Unknown);
        let has_these_shapes = |(assumed, _): &(LaunchFacts, Compiled)| {
            let mut pairs = assumed.arguments.iter().zip(&facts.arguments);
            assumed.geometry == facts.geometry && pairs.all(|(old, new)| is_scalar(old) || old == new)
        };
        if !self.compiled.iter().any(has_these_shapes) {
            return facts.clone();
        }
        let planned = self.plan(facts).arguments.into_iter().zip(&facts.arguments);
        let arguments = planned.map(|(planned, exact)| if is_scalar(exact) { planned } else { exact.clone() });
        LaunchFacts { arguments: arguments.collect(), ..facts.clone() }
    }

    /// Makes `compiled` the current variant. Gives the one that it displaces.
    pub(super) fn add(&mut self, assumed: LaunchFacts, compiled: Compiled) -> Option<Compiled> {
        self.compiled.insert(0, (assumed, compiled));
        (self.compiled.len() > KEPT).then(|| self.compiled.remove(KEPT).1)
    }
}

/// Notes `value`, and says whether there have been no more than `limit` different ones.
fn is_steady<T: Clone + PartialEq>(seen: &mut Vec<T>, value: &T, limit: usize) -> bool {
    if seen.len() <= limit && !seen.contains(value) {
        seen.push(value.clone());
    }
    seen.len() <= limit
}
