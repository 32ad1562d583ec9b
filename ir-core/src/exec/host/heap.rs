//! One heap of objects that never move.
//!
//! A collection marks every word of each live object in a bitmap. The gaps between marks are then allocated in turn, by
//! bumping a cursor, so a dead object costs nothing. On a 64-bit machine a reference is the object's real address.

use super::classes::Shape;
use super::object::{CLASS, CURSOR, FIRST_OBJECT, HEADER, LENGTH, LIMIT};
use crate::exec::code::Kind;
use crate::exec::stack::{read_scalar, write_scalar};
use crate::ir::{ClassId, Scalar, Table};
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// The least that is allocated between collections. It is small enough to stay in the processor's cache.
const MIN_BUDGET: u64 = 1 << 20;
/// Up to this much, memory is cheap, and a collection is put off until it has little to do for what it frees.
const AMPLE_BUDGET: u64 = 32 << 20;
/// How much is zeroed at a time for the cursor to run through.
const CHUNK: u64 = 16 << 10;
/// A larger object gets a place of its own.
const SMALL: u64 = CHUNK / 4;
/// So does an object larger than this, rather than pass over crevices that tiny ones can fill.
const TINY: u64 = 256;
const WORD: u64 = HEADER as u64;

pub struct Heap {
    bytes: Vec<u8>,
    origin: u64,
    /// The most that `bytes` may hold.
    capacity: u64,
    pub(super) shapes: Table<ClassId, Shape>,
    /// The free ranges that only small objects fit, with the lowest last.
    crevices: Vec<Range<u64>>,
    /// The size and start of each other one.
    gaps: BTreeSet<(u64, u64)>,
    /// What may still be allocated before a collection is due.
    budget: u64,
    /// The runtime's own memory, which is never freed.
    statics: Vec<Range<u64>>,
    /// The places in it that hold objects.
    static_roots: Vec<u64>,
    /// A bit for each word that the last collection found in use.
    marks: Vec<u64>,
}

impl Heap {
    pub(super) fn new(shapes: Table<ClassId, Shape>, capacity: u64) -> Self {
        let (mut bytes, mut capacity, mut origin) = (Vec::new(), capacity.max(MIN_BUDGET), 0);
        if cfg!(target_pointer_width = "64") {
            // Only address space is taken until it is used.
            while bytes.try_reserve_exact(capacity as usize).is_err() {
                capacity /= 2;
            }
            origin = bytes.as_ptr() as u64;
        }
        bytes.resize(FIRST_OBJECT as usize, 0);
        let (crevices, gaps, static_roots, marks) = Default::default();
        let statics = Vec::from_iter(core::iter::once(origin..origin + FIRST_OBJECT));
        Self { bytes, origin, capacity, shapes, crevices, gaps, budget: MIN_BUDGET, statics, static_roots, marks }
    }

    /// The address of the first byte.
    pub fn origin(&self) -> u64 {
        self.origin
    }

    pub(super) fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The bytes of each element of an array of `class`.
    pub fn element_size(&self, class: ClassId) -> u32 {
        self.shapes[class].element.map_or(0, |kind| kind.scalar().size())
    }

    /// The scalar at `address`, if that is in the heap.
    pub fn get(&self, ty: Scalar, address: u64) -> Option<u64> {
        let bytes = self.bytes.get(usize::try_from(address.checked_sub(self.origin)?).ok()?..)?;
        Some(read_scalar(ty, bytes.get(..ty.size() as usize)?))
    }

    /// What is at `offset` in a live object or null, if that can be a `kind`. Code that never runs may ask for anything.
    pub fn field(&self, object: u64, offset: u32, kind: Kind) -> Option<u64> {
        let shape = self.shapes.get(ClassId(self.get(Scalar::Int, object).filter(|_| object != 0)? as u32))?;
        let fits = if kind == Kind::Object {
            shape.references.contains(&offset)
        } else {
            u64::from(offset) < self.size_of(object)
        };
        self.get(kind.scalar(), object + u64::from(offset)).filter(|_| fits)
    }

    #[inline]
    pub(super) fn load(&self, ty: Scalar, address: u64) -> u64 {
        read_scalar(ty, &self.bytes[(address - self.origin) as usize..])
    }

    #[inline]
    pub(super) fn store(&mut self, ty: Scalar, address: u64, bits: u64) {
        write_scalar(ty, &mut self.bytes[(address - self.origin) as usize..], bits);
    }

    /// The `long` or the object at `offset` in `object`.
    #[inline]
    pub(super) fn word(&self, object: u64, offset: u32) -> u64 {
        self.load(Scalar::Long, object + u64::from(offset))
    }

    #[inline]
    pub(super) fn class_of(&self, object: u64) -> ClassId {
        ClassId(self.load(Scalar::Int, object + u64::from(CLASS)) as u32)
    }

    #[inline]
    pub(super) fn length_of(&self, object: u64) -> u64 {
        self.load(Scalar::Int, object + u64::from(LENGTH))
    }

    pub(super) fn size_of(&self, object: u64) -> u64 {
        self.shapes[self.class_of(object)].size(self.length_of(object))
    }

    /// The elements of an array of `ty`.
    pub(super) fn elements(&self, array: u64, ty: Scalar) -> impl Iterator<Item = u64> {
        (0..self.length_of(array)).map(move |index| self.load(ty, array + WORD + index * u64::from(ty.size())))
    }

    #[inline]
    pub(super) fn copy(&mut self, from: u64, to: u64, bytes: u64) {
        let (from, to) = (self.indices(from..from + bytes), (to - self.origin) as usize);
        self.bytes.copy_within(from, to);
    }

    /// The bytes of the elements of an array of `ty`.
    pub(super) fn contents(&mut self, array: u64, ty: Scalar) -> &mut [u8] {
        let indices = self.indices(array + WORD..array + WORD + self.length_of(array) * u64::from(ty.size()));
        &mut self.bytes[indices]
    }

    /// `System.arraycopy`. `false` unless both are arrays of one kind of element, and hold the range.
    #[inline]
    pub fn copy_elements(&mut self, [from, from_index, to, to_index, count]: [u64; 5]) -> bool {
        let element_if_it_holds = |array, index: u64| {
            let shape = self.shapes.get(self.class_of(array)).filter(|shape| shape.is_array)?;
            shape.element.filter(|_| index.checked_add(count).is_some_and(|end| end <= self.length_of(array)))
        };
        let element = element_if_it_holds(from, from_index);
        let Some(element) = element.filter(|_| element == element_if_it_holds(to, to_index)) else { return false };
        let size = u64::from(element.scalar().size());
        self.copy(from + WORD + from_index * size, to + WORD + to_index * size, count * size);
        true
    }

    /// Whether to collect before allocating `bytes`.
    pub(super) fn is_due(&self, bytes: u64) -> bool {
        bytes > self.budget && bytes > self.room()
    }

    /// A zeroed object, unless the heap is full.
    pub(super) fn allocate(&mut self, class: ClassId, length: u64) -> Option<u64> {
        let object = self.take(self.shapes[class].size(length))?;
        self.store(Scalar::Int, object + u64::from(CLASS), class.0.into());
        self.store(Scalar::Int, object + u64::from(LENGTH), length);
        Some(object)
    }

    /// Zeroed memory for `count` values that lasts for ever.
    pub(super) fn allocate_static(&mut self, kind: Kind, count: usize) -> Option<u64> {
        let bytes = (u64::from(kind.scalar().size()) * count as u64).next_multiple_of(WORD);
        let start = self.take(bytes)?;
        self.statics.push(start..start + bytes);
        if kind == Kind::Object {
            self.static_roots.extend((start..start + bytes).step_by(WORD as usize));
        }
        Some(start)
    }

    fn room(&self) -> u64 {
        self.load(Scalar::Long, self.origin + LIMIT) - self.load(Scalar::Long, self.origin + CURSOR)
    }

    fn set_cursor(&mut self, free: Range<u64>) {
        self.store(Scalar::Long, self.origin + CURSOR, free.start);
        self.store(Scalar::Long, self.origin + LIMIT, free.end);
    }

    fn take(&mut self, bytes: u64) -> Option<u64> {
        if bytes > self.room() {
            let is_too_small = |free: &Range<u64>| free.end - free.start < bytes;
            while self.crevices.pop_if(|free| bytes <= TINY && is_too_small(free)).is_some() {}
            if bytes > SMALL || self.crevices.last().is_some_and(is_too_small) {
                return self.claim(bytes, bytes).map(|free| free.start);
            }
            let free = self.crevices.pop().map(|free| self.reuse(free)).or_else(|| self.claim(bytes, CHUNK))?;
            self.set_cursor(free);
        }
        let start = self.load(Scalar::Long, self.origin + CURSOR);
        self.store(Scalar::Long, self.origin + CURSOR, start + bytes);
        Some(start)
    }

    /// Zeroes up to `most` bytes of the smallest gap that has `least`, or else that many at the end of the heap.
    fn claim(&mut self, least: u64, most: u64) -> Option<Range<u64>> {
        if let Some(&(size, start)) = self.gaps.range((least, 0)..).next() {
            let end = start + size.min(most);
            self.gaps.remove(&(size, start));
            // A small rest stays empty, or survivors would soon break up the large objects' room.
            self.gaps.extend(Some((start + size - end, end)).filter(|&(rest, _)| rest > SMALL));
            return Some(self.reuse(start..end));
        }
        let start = self.bytes.len() as u64;
        let end = usize::try_from(start + most).ok().filter(|&end| end as u64 <= self.capacity)?;
        self.bytes.try_reserve(end - self.bytes.len()).ok()?;
        grow_zeroed(&mut self.bytes, end);
        self.budget = self.budget.saturating_sub(most);
        Some(self.origin + start..self.origin + start + most)
    }

    fn reuse(&mut self, free: Range<u64>) -> Range<u64> {
        let indices = self.indices(free.clone());
        self.bytes[indices].fill(0);
        self.budget = self.budget.saturating_sub(free.end - free.start);
        free
    }

    /// Frees whatever neither `roots` nor a static leads to.
    pub(super) fn collect(&mut self, mut roots: Vec<u64>) {
        self.marks = vec![0; (self.bytes.len() / WORD as usize).div_ceil(64)];
        for index in 0..self.statics.len() {
            self.mark(self.statics[index].clone());
        }
        roots.extend(self.static_roots.iter().map(|&place| self.load(Scalar::Long, place)));
        // Work is what the next collection will cost: objects and references, but hardly an array of numbers.
        let mut work = WORD * roots.len() as u64;
        while let Some(object) = roots.pop() {
            if object != 0 && !self.is_live(object) {
                work += self.visit(object, &mut roots);
            }
        }
        self.budget = (8 * work).clamp(MIN_BUDGET, AMPLE_BUDGET).max(work).max(self.bytes.len() as u64 / 16);
        self.set_cursor(0..0);
        self.find_gaps();
    }

    /// Marks `object` and adds those that it refers to. Gives the work that it took.
    fn visit(&mut self, object: u64, pending: &mut Vec<u64>) -> u64 {
        let (size, before) = (self.size_of(object), pending.len());
        self.mark(object..object + size);
        let shape = &self.shapes[self.class_of(object)];
        pending.extend(shape.references.iter().map(|&offset| self.word(object, offset)));
        if shape.element == Some(Kind::Object) {
            pending.extend(self.elements(object, Scalar::Long));
        }
        4 * WORD + WORD * (pending.len() - before) as u64 + size / 16
    }

    /// Whether the last collection kept `object`.
    pub(super) fn is_live(&self, object: u64) -> bool {
        let word = ((object - self.origin) / WORD) as usize;
        self.marks[word / 64] >> (word % 64) & 1 == 1
    }

    fn mark(&mut self, range: Range<u64>) {
        let Range { start, end } = self.indices(range);
        let (mut word, end) = (start / WORD as usize, end / WORD as usize);
        while word < end {
            let count = (end - word).min(64 - word % 64);
            self.marks[word / 64] |= u64::MAX >> (64 - count) << (word % 64);
            word += count;
        }
    }

    fn find_gaps(&mut self) {
        let words = self.bytes.len() / WORD as usize;
        // The first word from `word` on whose mark differs from those of `run`.
        let skip = |mut word: usize, run: u64| {
            while word < words {
                match (self.marks[word / 64] ^ run) >> (word % 64) {
                    0 => word += 64 - word % 64,
                    differing => return words.min(word + differing.trailing_zeros() as usize),
                }
            }
            words
        };
        let address = |word: usize| self.origin + word as u64 * WORD;
        let (mut free, mut start) = (Vec::new(), skip(0, u64::MAX));
        while start < words {
            let end = skip(start, 0);
            free.push(address(start)..address(end));
            start = skip(end, u64::MAX);
        }
        let gaps = free.extract_if(.., |gap| gap.end - gap.start > SMALL);
        self.gaps = gaps.map(|gap| (gap.end - gap.start, gap.start)).collect();
        free.reverse();
        self.crevices = free;
    }

    fn indices(&self, range: Range<u64>) -> Range<usize> {
        (range.start - self.origin) as usize..(range.end - self.origin) as usize
    }
}

/// `resize`, by copying: an unoptimised build of that would write one byte at a time.
fn grow_zeroed(bytes: &mut Vec<u8>, length: usize) {
    static ZEROS: [u8; 4096] = [0; 4096];
    while bytes.len() < length {
        bytes.extend_from_slice(&ZEROS[..ZEROS.len().min(length - bytes.len())]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NODE: ClassId = ClassId(0);
    const BYTES: ClassId = ClassId(1);

    /// As the machine does it: with a collection first if one is due, or if the heap is full.
    fn allocate(heap: &mut Heap, class: ClassId, length: u64, root: u64) -> u64 {
        let is_due = heap.is_due(heap.shapes[class].size(length));
        (!is_due).then(|| heap.allocate(class, length)).flatten().unwrap_or_else(|| {
            heap.collect(vec![root]);
            heap.allocate(class, length).unwrap()
        })
    }

    #[test]
    fn a_list_survives_while_garbage_is_reused() {
        let node = Shape { bytes: 24, references: vec![8], ..Shape::default() };
        let bytes = Shape { bytes: HEADER, element: Some(Kind::Scalar(Scalar::Byte)), ..Shape::default() };
        let mut heap = Heap::new([node, bytes].into_iter().collect(), 8 << 20);
        let mut head = 0;
        for number in 0..20_000 {
            let length = number * 7919 % 6000;
            let garbage = allocate(&mut heap, BYTES, length + 1, head);
            assert_eq!(heap.load(Scalar::Byte, garbage + WORD + length), 0);
            heap.store(Scalar::Byte, garbage + WORD + length, 0x55);
            let node = allocate(&mut heap, NODE, 0, head);
            assert_eq!(heap.word(node, 16), 0);
            heap.store(Scalar::Long, node + 8, core::mem::replace(&mut head, node));
            heap.store(Scalar::Long, node + 16, number);
        }
        let nodes = core::iter::successors(Some(head), |&node| Some(heap.word(node, 8)).filter(|&next| next != 0));
        assert!(nodes.map(|node| heap.word(node, 16)).eq((0..20_000).rev()));
        assert_eq!(heap.allocate(BYTES, 8 << 20), None);
    }
}
