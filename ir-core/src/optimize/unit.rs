//! One kernel, as the passes see it.

use super::scalar::{Setting, simplify};
use super::{Options, Remark};
use crate::analysis::{IdRanges, Numbers};
use crate::ir::{Argument, DeviceLimits, Function, Geometry, Kernel, Layout, LayoutId, Pointee, Table, Type, Value};
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;

/// A kernel with no calls. If it has launch facts, the pointer parameters that it uses are different buffers.
pub(super) struct Unit<'m> {
    pub(super) function: &'m mut Function,
    pub(super) kernel: &'m mut Kernel,
    pub(super) layouts: &'m Table<LayoutId, Layout>,
    pub(super) device: DeviceLimits,
    pub(super) options: Options,
    pub(super) remarks: Remarks<'m>,
}

/// Takes the remarks of one pass.
pub(super) struct Remarks<'m> {
    pub(super) pass: &'static str,
    pub(super) list: &'m mut Vec<Remark>,
}

impl<'m> Unit<'m> {
    pub(super) fn geometry(&self) -> Option<Geometry> {
        self.kernel.geometry
    }

    pub(super) fn ids(&self) -> IdRanges {
        IdRanges::new(self.geometry())
    }

    pub(super) fn setting(&self) -> Setting<'m> {
        Setting { layouts: self.layouts, ids: self.ids(), distinct_buffers: self.kernel.facts.is_some() }
    }

    pub(super) fn simplify(&mut self) {
        let setting = self.setting();
        simplify(self.function, setting);
    }

    pub(super) fn numbers(&self) -> Numbers<'m> {
        Numbers::of(self.function, self.layouts, self.ids())
    }

    /// The bytes in the buffer parameter `root`.
    pub(super) fn buffer_bytes(&self, root: Value) -> Option<u64> {
        let Type::Ptr { pointee: Pointee::Struct { layout }, .. } = self.function.type_of(root) else { return None };
        Some(self.layouts[layout].total_size(self.sizes(root)?, self.layouts))
    }

    /// The size members of the buffer parameter `root`.
    pub(super) fn sizes(&self, root: Value) -> Option<&[u64]> {
        let position = self.function.params.iter().position(|&param| param == root)?;
        match self.kernel.facts.as_ref()?.arguments.get(position)? {
            Argument::Buffer { sizes, .. } => sizes.as_deref(),
            _ => None,
        }
    }
}

impl Remarks<'_> {
    pub(super) fn applied(&mut self, span: Span, message: impl Into<String>) {
        self.add(Remark { pass: self.pass, applied: true, message: message.into(), span });
    }

    pub(super) fn declined(&mut self, span: Span, message: impl Into<String>) {
        self.add(Remark { pass: self.pass, applied: false, message: message.into(), span });
    }

    /// Copies of one piece of Java would repeat a remark, and a later round may succeed where an earlier declined.
    fn add(&mut self, remark: Remark) {
        let same_place = |old: &Remark| old.pass == remark.pass && old.span == remark.span;
        self.list.retain(|old| old.applied || !same_place(old));
        if !self.list.iter().any(|old| same_place(old) && (!remark.applied || old.message == remark.message)) {
            self.list.push(remark);
        }
    }
}
