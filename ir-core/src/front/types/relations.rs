//! Subtyping, casting, promotion and least upper bounds.

use alloc::vec;

use super::*;
use crate::front::symbols::TypeVariable;

/// Whether a primitive converts to another without a cast.
pub(crate) fn widens(from: Primitive, to: Primitive) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Primitive::Boolean, _) | (_, Primitive::Boolean | Primitive::Char) => false,
        _ => (from as u8) < to as u8,
    }
}

/// The type in which Java computes with two numbers.
pub(crate) fn promote(a: Primitive, b: Primitive) -> Primitive {
    [a, b].into_iter().fold(Primitive::Int, |widest, next| if widens(widest, next) { next } else { widest })
}

impl Program {
    pub(crate) fn is_subclass(&mut self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.supertypes(class).all.iter().any(|ty| ty.class() == Some(ancestor))
    }

    /// `ty` seen as its supertype `ancestor`: an `ArrayList<String>` as a `Collection` is a `Collection<String>`.
    pub(crate) fn as_super(&mut self, ty: &Type, ancestor: ClassId) -> Option<Type> {
        match ty {
            Type::Class(class, _) if *class == ancestor => Some(ty.clone()),
            Type::Class(class, _) => {
                let found = self.supertypes(*class).all.iter().find(|it| it.class() == Some(ancestor))?.clone();
                Some(Substitution::of(self, ty).apply_or_erase(self, &found))
            }
            Type::Variable(variable) => self.bounds(*variable).iter().find_map(|bound| self.as_super(bound, ancestor)),
            Type::Wildcard(Variance::Extends, bound) => self.as_super(bound, ancestor),
            _ => None,
        }
    }

    /// The classes whose members a value of this type has.
    pub(crate) fn classes_of(&mut self, ty: &Type) -> Vec<ClassId> {
        match ty {
            Type::Class(class, _) => vec![*class],
            Type::Variable(variable) if !self.bounds(*variable).is_empty() => {
                self.bounds(*variable).iter().flat_map(|bound| self.classes_of(bound)).collect()
            }
            Type::Variable(_) | Type::Array(_) => self.known(known::OBJECT).class().into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Subtyping among references, ignoring type arguments. A type variable as `to` stands for its erasure.
    pub(crate) fn is_subtype(&mut self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            _ if from == to => true,
            _ if !from.is_reference() || !to.is_reference() => false,
            (Type::Null, _) => true,
            (_, Type::Null) => false,
            _ if self.is_known(to, known::OBJECT) => true,
            (_, Type::Variable(_) | Type::Any | Type::Wildcard(..)) => {
                let erased = self.erasure(to);
                self.is_subtype(from, &erased)
            }
            (Type::Array(from), Type::Array(to)) => self.is_subtype(from, to),
            (Type::Array(_), _) => self.is_known(to, known::CLONEABLE) || self.is_known(to, known::SERIALIZABLE),
            (Type::Variable(variable), _) => self.bounds(*variable).iter().any(|bound| self.is_subtype(bound, to)),
            (_, Type::Class(class, _)) => self.as_super(from, *class).is_some(),
            _ => false,
        }
    }

    /// The unknown type that leaves it open whether `from` is a subtype of `to`.
    pub(crate) fn doubt(&mut self, from: &Type, to: &Type) -> Option<Name> {
        if !from.is_reference() || !to.is_reference() {
            return from.unknown().cloned();
        }
        from.unknown().or(to.unknown()).cloned().or_else(|| self.unknown_ancestor(from))
    }

    /// A supertype or a bound of `ty` that the program does not have.
    pub(crate) fn unknown_ancestor(&mut self, ty: &Type) -> Option<Name> {
        match ty {
            Type::Class(class, _) => self.supertypes(*class).unknown.clone(),
            Type::Variable(variable) => self.bounds(*variable).iter().find_map(|bound| self.unknown_ancestor(bound)),
            _ => ty.unknown().cloned(),
        }
    }

    /// Whether the type arguments of `from` certainly rule out `to`, as `List<String>` does `Collection<Integer>`.
    pub(crate) fn arguments_conflict(&mut self, from: &Type, to: &Type) -> bool {
        let Some(seen) = to.class().filter(|_| !to.arguments().is_empty()).and_then(|it| self.as_super(from, it))
        else {
            return false;
        };
        seen.arguments().iter().zip(to.arguments()).any(|pair| match pair {
            (given @ Type::Class(a, _), wanted @ Type::Class(b, _)) => a != b || self.arguments_conflict(given, wanted),
            (given @ Type::Class(..), Type::Wildcard(Variance::Extends, bound)) if bound.class().is_some() => {
                !self.is_subtype(given, bound) && self.doubt(given, bound).is_none()
            }
            _ => false,
        })
    }

    /// Whether some object could have both reference types.
    pub(crate) fn is_castable(&mut self, from: &Type, to: &Type) -> bool {
        let (from, to) = (self.erasure(from), self.erasure(to));
        match (&from, &to) {
            _ if self.is_subtype(&from, &to) || self.is_subtype(&to, &from) => true,
            (Type::Array(from), Type::Array(to)) => from.is_reference() && self.is_castable(from, to),
            (&Type::Class(a, _), &Type::Class(b, _)) => {
                let open = |class: ClassId, other| self[class].is_interface() && !self.is_final(other);
                open(a, b) || open(b, a) || self.doubt(&from, &to).or(self.doubt(&to, &from)).is_some()
            }
            _ => from.is_reference() && to.is_reference() && self.doubt(&from, &to).is_some(),
        }
    }

    /// The nearest type that two reference types share.
    pub(crate) fn least_upper_bound(&mut self, a: &Type, b: &Type) -> Type {
        match (a, b) {
            _ if a == b => return a.clone(),
            (Type::Null, other) | (other, Type::Null) => return other.clone(),
            (unknown @ Type::Unknown(_), _) | (_, unknown @ Type::Unknown(_)) => return unknown.clone(),
            (Type::Array(a), Type::Array(b)) if a.is_reference() && b.is_reference() => {
                return self.least_upper_bound(a, b).array();
            }
            _ => {}
        }
        let ancestors: Vec<ClassId> = self.classes_of(a).into_iter().flat_map(|class| self.lineage(class)).collect();
        let shared: Vec<ClassId> = ancestors.into_iter().filter(|&class| self.as_super(b, class).is_some()).collect();
        let mut nearest = Vec::new();
        for &class in &shared {
            if shared.iter().any(|&other| other != class && self.is_subclass(other, class)) {
                continue;
            }
            let (Some(a), Some(b)) = (self.as_super(a, class), self.as_super(b, class)) else { continue };
            let arguments = a.arguments().iter().zip(b.arguments()).map(|(a, b)| self.common_argument(a, b));
            nearest.push(Type::generic(class, arguments.collect()));
        }
        self.intersection(nearest)
    }

    fn common_argument(&mut self, a: &Type, b: &Type) -> Type {
        if a == b {
            return a.clone();
        }
        // Erased, since the bound of `Comparable<Integer>` and `Comparable<String>` would never end.
        let (a, b) = (self.erasure(a), self.erasure(b));
        let mut lineage = a.class().map(|class| self.lineage(class)).unwrap_or_default().into_iter();
        let shared = lineage.find(|&class| !self.is_class(class, known::OBJECT) && self.as_super(&b, class).is_some());
        shared.map_or(Type::Any, |class| Type::wildcard(Variance::Extends, Type::raw(class)))
    }

    pub(crate) fn intersection(&mut self, parts: Vec<Type>) -> Type {
        match &parts[..] {
            [] => self.known(known::OBJECT),
            [only] => only.clone(),
            _ => {
                let name = self.show_all(&parts).replace(", ", " & ");
                Type::Variable(TypeVariable::bounded(name.into(), parts.into()).add_to(self))
            }
        }
    }
}
