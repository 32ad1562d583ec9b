//! Which method overrides which, and what a lambda must implement.

use super::*;
use crate::front::types::Substitution;

impl Program {
    /// Whether two methods take the same parameters when both are seen as members of `class`.
    pub(in crate::front) fn same_parameters(&mut self, class: ClassId, a: MethodId, b: MethodId) -> bool {
        let (first, second) = (self.signature(a), self.signature(b));
        if first.parameters.len() != second.parameters.len() {
            return false;
        }
        let this = self.this_type(class);
        let seen_from_class = [a, b].map(|method| Substitution::for_member(self, &this, self[method].class));
        first.parameters.iter().zip(second.parameters.iter()).all(|(first, second)| {
            let inherited = [seen_from_class[0].apply(first), seen_from_class[1].apply(second)];
            self.erasure(first) == self.erasure(second) || self.erasure(&inherited[0]) == self.erasure(&inherited[1])
        })
    }

    /// What a call of `method` runs on an instance of `class`. An abstract result means that nothing implements it.
    pub(in crate::front) fn implementation(&mut self, class: ClassId, method: MethodId) -> MethodId {
        let name = self[method].name.clone();
        if self[class].decl.is_none() {
            // A lambda's types are inferred, and may be narrower than those that its interface declares.
            let arity = self.signature(method).parameters.len();
            let own = self.declared_methods(class, &name).first().copied();
            let own = own.filter(|&own| self.signature(own).parameters.len() == arity);
            let interface = self.supertypes(class).all.get(1).and_then(Type::class).unwrap_or(self[method].class);
            let inherited = self.implementation(interface, method);
            return own
                .filter(|_| self[inherited].is_abstract)
                .unwrap_or_else(|| self.or_from_object(class, inherited));
        }
        let mut candidates = self.methods_named(class, &name).into_iter();
        let found =
            candidates.find(|&it| it == method || !self[it].is_static && self.same_parameters(class, it, method));
        found.unwrap_or(method)
    }

    /// An interface may declare a method of `Object` again, as `Comparator` does `equals`.
    fn or_from_object(&mut self, class: ClassId, method: MethodId) -> MethodId {
        let Some(object) = self.known(known::OBJECT).class().filter(|_| self[method].is_abstract) else {
            return method;
        };
        let mut candidates = self.declared_methods(object, &self[method].name.clone()).into_iter();
        candidates.find(|&candidate| self.same_parameters(class, candidate, method)).unwrap_or(method)
    }

    /// The abstract methods that `class` declares or inherits.
    pub(in crate::front) fn abstract_methods(&mut self, class: ClassId) -> Vec<MethodId> {
        let mut found = Vec::new();
        for ancestor in self.lineage(class) {
            for method in self.read_methods(ancestor, &|_| false).in_order.clone() {
                if self[method].is_abstract
                    && self.implementation(class, method) == method
                    && self.or_from_object(class, method) == method
                {
                    found.push(method);
                }
            }
        }
        found
    }

    /// The one abstract method of a functional interface.
    pub(in crate::front) fn functional_method(&mut self, interface: ClassId) -> Option<MethodId> {
        if let Some(known) = self[interface].functional_method {
            return known;
        }
        let methods = if self[interface].is_interface() { self.abstract_methods(interface) } else { Vec::new() };
        *self[interface].functional_method.insert(if let [method] = methods[..] { Some(method) } else { None })
    }
}
