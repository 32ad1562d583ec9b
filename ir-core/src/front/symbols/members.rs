//! Finding fields and methods by name, inherited ones included.

use super::*;

impl Program {
    /// `class` and its supertypes: superclasses first, nearest first.
    pub(crate) fn lineage(&mut self, class: ClassId) -> Vec<ClassId> {
        [class].into_iter().chain(self.supertypes(class).all.iter().filter_map(Type::class)).collect()
    }

    pub(crate) fn field_named(&mut self, class: ClassId, name: &str) -> Option<FieldId> {
        self.members(class).field_names.get(name).copied().or_else(|| {
            let supertypes = self.supertypes(class);
            supertypes.all.iter().filter_map(Type::class).find_map(|ancestor| {
                self.members(ancestor)
                    .field_names
                    .get(name)
                    .copied()
                    .filter(|&field| self[field].access != Access::Private)
            })
        })
    }

    pub(in crate::front) fn declared_methods(&mut self, class: ClassId, name: &str) -> Vec<MethodId> {
        self.members(class).method_names.get(name).cloned().unwrap_or_default()
    }

    /// The methods of that name that a class declares or inherits, without those that are overridden.
    pub(crate) fn methods_named(&mut self, class: ClassId, name: &str) -> Vec<MethodId> {
        let mut found = self.declared_methods(class, name);
        for ancestor in self.supertypes(class).all.iter().filter_map(Type::class) {
            let nearer = found.len();
            for method in self.declared_methods(ancestor, name) {
                if self[method].access == Access::Private || self[method].is_static && self[ancestor].is_interface() {
                    continue;
                }
                match (0..nearer).find(|&position| self.same_parameters(class, found[position], method)) {
                    None => found.push(method),
                    // Interfaces come in no particular order, so the overrider may be the later one.
                    Some(position) => {
                        let other = self[found[position]].class;
                        if self[other].is_interface() && self.is_subclass(ancestor, other) {
                            found[position] = method;
                        }
                    }
                }
            }
        }
        found
    }

    /// Whether the class has members from the library, and that may lack some of them.
    pub(in crate::front) fn is_partly_bundled(&mut self, class: ClassId) -> bool {
        self.is_bundled(class)
            || self.lineage(class).into_iter().any(|it| {
                let is_complete = known::COMPLETE.contains(&&*self[it].qualified);
                self.is_bundled(it) && !is_complete && self[it].qualified.starts_with("java.")
            })
    }

    /// The names to suggest in place of a field or a method that `class` does not have.
    pub(in crate::front) fn member_names(&mut self, class: ClassId, methods: bool) -> Vec<Name> {
        let mut names = Vec::new();
        for ancestor in self.lineage(class) {
            let members = self.members(ancestor);
            if methods {
                names.extend(members.method_names.keys().cloned());
            } else {
                names.extend(members.field_names.keys().cloned());
            }
        }
        names
    }
}
