//! Typed ids, and the dense tables that they index.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};
use serde::{Deserialize, Serialize};

/// A position in a [`Table`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares a typed id. In text it is its sigil, a name for the reader's sake, and its number: `%sum.3`.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident $sigil:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $crate::ir::Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::ir::part::Part for $name {
            fn write(&self, writer: &mut $crate::ir::text::Writer) {
                writer.id($sigil, $crate::ir::Item::$name(*self), self.0);
            }

            fn read(reader: &mut $crate::ir::text::Reader) -> $crate::ir::text::Parsed<Self> {
                reader.id($sigil).map(|(_, number)| Self(number))
            }

            fn visit<'a>(&'a self, visitor: &mut dyn FnMut($crate::ir::Item<'a>)) {
                visitor($crate::ir::Item::$name(*self));
            }

            fn visit_mut<'a>(&'a mut self, visitor: &mut dyn FnMut($crate::ir::ItemMut<'a>)) {
                visitor($crate::ir::ItemMut::$name(self));
            }
        }
    };
}

/// A vector indexed by a typed id: the arena of the IR, and the side table of an analysis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<K, V> {
    entries: Vec<V>,
    #[serde(skip)]
    key: PhantomData<K>,
}

impl<K: Id, V> Table<K, V> {
    pub fn push(&mut self, value: V) -> K {
        self.entries.push(value);
        K::new(self.entries.len() - 1)
    }

    /// The id that the next [`push`](Self::push) returns.
    pub fn next_id(&self) -> K {
        K::new(self.entries.len())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.entries.get(key.index())
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = K> + use<K, V> {
        (0..self.entries.len()).map(K::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> {
        self.entries.iter().enumerate().map(|(index, value)| (K::new(index), value))
    }

    pub fn values(&self) -> core::slice::Iter<'_, V> {
        self.entries.iter()
    }

    pub fn values_mut(&mut self) -> core::slice::IterMut<'_, V> {
        self.entries.iter_mut()
    }

    /// A side table with one entry for each of this table's.
    pub fn side<W: Clone>(&self, initial: W) -> Table<K, W> {
        core::iter::repeat_n(initial, self.len()).collect()
    }

    /// The entry of `key`, after growing the table with defaults to hold it.
    pub fn entry(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        if key.index() >= self.entries.len() {
            self.entries.resize_with(key.index() + 1, V::default);
        }
        &mut self[key]
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), key: PhantomData }
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self { entries: values.into_iter().collect(), key: PhantomData }
    }
}

impl<K: Id, V> Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.entries[key.index()]
    }
}

impl<K: Id, V> IndexMut<K> for Table<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.entries[key.index()]
    }
}
