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

    /// All that the class itself declares, without its constructors.
    pub(in crate::front) fn methods(&mut self, class: ClassId) -> Vec<MethodId> {
        self.read_methods(class, &|_| true).in_order.clone()
    }

    pub(in crate::front) fn constructors(&mut self, class: ClassId) -> Vec<MethodId> {
        let name = self[class].name.clone();
        self.read_methods(class, &|unread| *unread == *name).constructors.clone()
    }

    pub(in crate::front) fn declared_methods(&mut self, class: ClassId, name: &str) -> Overloads {
        self.read_methods(class, &|unread| unread == name).by_name.get(name).cloned().unwrap_or_default()
    }

    /// The methods of that name that a class declares or inherits, without those that are overridden.
    pub(crate) fn methods_named(&mut self, class: ClassId, name: &str) -> Overloads {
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
                self.is_bundled(it) && !is_complete && self.is_from_jdk(it)
            })
    }

    /// The names to suggest in place of a field or a method that `class` does not have.
    pub(in crate::front) fn member_names(&mut self, class: ClassId, kind: MemberKind) -> Vec<Name> {
        let mut names = Vec::new();
        for ancestor in self.lineage(class) {
            let (members, methods) = (self.members(ancestor), &self[ancestor].methods);
            match kind {
                MemberKind::Field => names.extend(members.field_names.keys().cloned()),
                MemberKind::Method => {
                    names.extend(methods.by_name.keys().chain(methods.unread.iter().map(|it| &it.name)).cloned());
                }
            }
        }
        names
    }
}
