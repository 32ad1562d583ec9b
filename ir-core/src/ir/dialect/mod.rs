//! The dialects, each a closed set of ops.

pub(super) mod core;
pub(super) mod gpu;
pub(super) mod host;
pub(super) mod java;
pub(super) mod tile;

use self::{core::CoreOp, gpu::GpuOp, host::HostOp, java::JavaOp, tile::TileOp};
use super::part::Part;
use super::text::{Parsed, Reader, Writer};
use super::{Item, ItemMut};
use serde::{Deserialize, Serialize};

macro_rules! dialects {
    ($($variant:ident($ops:ty) $prefix:literal),*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Op {
            $($variant($ops)),*
        }

        $(impl From<$ops> for Op {
            fn from(op: $ops) -> Op {
                Op::$variant(op)
            }
        })*

        impl Part for Op {
            fn write(&self, writer: &mut Writer) {
                match self {
                    $(Op::$variant(op) => {
                        writer.token($prefix);
                        op.write(writer);
                    })*
                }
            }

            fn read(reader: &mut Reader) -> Parsed<Self> {
                $(if reader.eat($prefix) {
                    return Part::read(reader).map(Op::$variant);
                })*
                Err(reader.expected("an op"))
            }

            #[inline]
            fn has_regions(&self) -> bool {
                match self {
                    $(Op::$variant(op) => op.has_regions()),*
                }
            }

            fn visit<'a>(&'a self, visitor: &mut dyn FnMut(Item<'a>)) {
                match self {
                    $(Op::$variant(op) => op.visit(visitor)),*
                }
            }

            fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut(ItemMut<'a>)) {
                match self {
                    $(Op::$variant(op) => op.visit_mut(visitor)),*
                }
            }
        }
    };
}

dialects!(Core(CoreOp) "core.", Java(JavaOp) "java.", Gpu(GpuOp) "gpu.", Tile(TileOp) "tile.", Host(HostOp) "host.");

impl Op {
    /// Whether control never goes on to the next instruction.
    pub fn leaves(&self) -> bool {
        matches!(
            self,
            Op::Java(JavaOp::Return { .. } | JavaOp::Throw { .. })
                | Op::Core(
                    CoreOp::Break { .. }
                        | CoreOp::Continue { .. }
                        | CoreOp::Jump { .. }
                        | CoreOp::Branch { .. }
                        | CoreOp::Unreachable
                )
        )
    }
}
