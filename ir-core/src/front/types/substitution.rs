//! Putting types in place of type variables, and erasure.

use super::*;

#[derive(Clone, Default)]
pub(crate) struct Substitution {
    pairs: Vec<(TypeVariableId, Type)>,
    /// The members of a raw type are erased.
    is_raw: bool,
}

impl Substitution {
    /// From a class's type parameters to the arguments of `ty`.
    pub(crate) fn of(program: &Program, ty: &Type) -> Substitution {
        let parameters = ty.class().map_or(&[][..], |class| &program[class].type_parameters);
        let pairs = parameters.iter().copied().zip(ty.arguments().iter().cloned()).collect();
        Substitution { pairs, is_raw: !parameters.is_empty() && ty.arguments().is_empty() }
    }

    /// For the members that `owner` declares, when they are reached through a value of type `receiver`.
    pub(crate) fn for_member(program: &mut Program, receiver: &Type, owner: ClassId) -> Substitution {
        if program[owner].type_parameters.is_empty() {
            return Substitution::default();
        }
        let seen_as = program.as_super(receiver, owner).unwrap_or(Type::raw(owner));
        Substitution::of(program, &seen_as)
    }

    /// Whether it leaves every type as it is.
    pub(crate) fn is_empty(&self) -> bool {
        self.pairs.is_empty() && !self.is_raw
    }

    pub(crate) fn bind(&mut self, variable: TypeVariableId, ty: Type) {
        self.pairs.push((variable, ty));
    }

    pub(crate) fn apply(&self, ty: &Type) -> Type {
        match ty {
            _ if self.pairs.is_empty() => ty.clone(),
            Type::Variable(variable) => {
                self.pairs.iter().find(|(bound, _)| bound == variable).map_or(ty, |(_, ty)| ty).clone()
            }
            Type::Class(class, Some(arguments)) => {
                Type::generic(*class, arguments.iter().map(|argument| self.apply(argument)).collect())
            }
            Type::Array(element) => self.apply(element).array(),
            Type::Wildcard(variance, bound) => Type::wildcard(*variance, self.apply(bound)),
            _ => ty.clone(),
        }
    }

    pub(crate) fn apply_or_erase(&self, program: &mut Program, ty: &Type) -> Type {
        if self.is_raw { program.erasure(ty) } else { self.apply(ty) }
    }
}

impl Program {
    pub(crate) fn erasure(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Class(class, _) => Type::raw(*class),
            Type::Array(element) => self.erasure(element).array(),
            Type::Variable(variable) => {
                let bound = self.bounds(*variable).first().cloned().unwrap_or(Type::Any);
                self.erasure(&bound)
            }
            Type::Wildcard(Variance::Extends, bound) => self.erasure(bound),
            Type::Any | Type::Wildcard(Variance::Super, _) => self.known(known::OBJECT),
            _ => ty.clone(),
        }
    }

    /// The type of what is read from a member that was `declared` so, and whose substituted type is `ty`. In place of
    /// Java's capture conversion, a wildcard stands for its bound.
    pub(crate) fn readable(&mut self, ty: Type, declared: &Type) -> Type {
        match ty {
            Type::Wildcard(Variance::Extends, bound) => (*bound).clone(),
            Type::Any | Type::Wildcard(Variance::Super, _) => self.erasure(declared),
            Type::Array(element) if !element.is_reference() => Type::Array(element),
            Type::Array(element) => self.readable((*element).clone(), declared.element().unwrap_or(&Type::Any)).array(),
            ty => ty,
        }
    }

    /// The type of what may be written to such a member, or passed for such a parameter.
    pub(crate) fn writable(&mut self, ty: Type, declared: &Type) -> Type {
        match ty {
            Type::Wildcard(_, bound) => (*bound).clone(),
            ty => self.readable(ty, declared),
        }
    }
}
