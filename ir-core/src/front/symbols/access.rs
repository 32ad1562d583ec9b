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
    /// Whether code in `user` may use a member of `owner`. The library trusts itself, and `protected` is not enforced.
    pub(in crate::front) fn can_access(&self, user: ClassId, owner: ClassId, access: Access) -> bool {
        match access {
            _ if self.is_bundled(user) => true,
            Access::Private => self.outermost(user) == self.outermost(owner),
            Access::Package => self.package_of(user) == self.package_of(owner),
            Access::Protected | Access::Public => true,
        }
    }

    fn outermost(&self, class: ClassId) -> ClassId {
        core::iter::successors(Some(class), |&class| self[class].outer).last().unwrap_or(class)
    }

    fn package_of(&self, class: ClassId) -> &str {
        self[self.outermost(class)].qualified.rsplit_once('.').map_or("", |(package, _)| package)
    }
}
