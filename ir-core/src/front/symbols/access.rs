//! Who may use a member.

use core::fmt;

use super::*;
use crate::syntax::ast::Modifier;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Private,
    Package,
    Protected,
    Public,
}

impl Access {
    pub(crate) fn of(modifiers: &ast::Modifiers, in_interface: bool) -> Access {
        match () {
            () if modifiers.has(Modifier::Private) => Access::Private,
            () if modifiers.has(Modifier::Protected) => Access::Protected,
            () if modifiers.has(Modifier::Public) || in_interface => Access::Public,
            () => Access::Package,
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["private", "package-private", "protected", "public"][*self as usize])
    }
}

impl Program {
    /// Whether code in `user` may use a member of `owner`. The library trusts itself, and may overstate `protected`.
    pub(in crate::front) fn can_access(&mut self, user: ClassId, owner: ClassId, access: Access) -> bool {
        match access {
            Access::Public => true,
            _ if self.is_bundled(user) => true,
            Access::Private => self.outermost(user) == self.outermost(owner),
            _ if self.package_of(user) == self.package_of(owner) => true,
            Access::Package => false,
            Access::Protected => {
                self.is_bundled(owner)
                    || self
                        .enclosing_classes(user)
                        .into_iter()
                        .any(|class| self.is_subclass(class, owner) || self.supertypes(class).unknown.is_some())
            }
        }
    }

    pub(in crate::front) fn can_call(&mut self, user: ClassId, method: MethodId) -> bool {
        let Method { class, access, is_constructor, .. } = self[method];
        // An anonymous subclass may call a protected constructor from anywhere.
        is_constructor && access == Access::Protected || self.can_access(user, class, access)
    }

    fn outermost(&self, class: ClassId) -> ClassId {
        core::iter::successors(Some(class), |&class| self[class].outer).last().unwrap_or(class)
    }

    fn package_of(&self, class: ClassId) -> &str {
        self[self.outermost(class)].qualified.rsplit_once('.').map_or("", |(package, _)| package)
    }
}
