//! The report buffer: global memory in which a kernel records its first fault and what it prints.
//!
//! It is an array of little-endian 32-bit words. The host zeroes the header before a launch.
//!
//! | Word | Holds |
//! |---|---|
//! | 0 | The number of the site that faulted first, or 0 |
//! | 1 to 3 | That work-item's global ids |
//! | 4, 5 and 6, 7 | The index and the length, as `long`s |
//! | 8 | How many words of printed records were asked for |
//! | 10 on | Records: a site's number, three ids, and two words for each argument |

use crate::ir::{Const, Scalar};
use crate::limits::MAX_PRINTED_BYTES;
use crate::span::Span;
use alloc::string::String;
use alloc::vec::Vec;

pub(crate) const ITEM_WORD: usize = 1;
pub(crate) const INDEX_WORD: usize = 4;
pub(crate) const LENGTH_WORD: usize = 6;
pub(crate) const CURSOR_WORD: usize = 8;
pub(crate) const HEADER_WORDS: usize = 10;
/// The words of a printed record before its arguments.
pub(crate) const RECORD_WORDS: usize = 4;
pub(crate) const CAPACITY_WORDS: usize = MAX_PRINTED_BYTES / 4;

/// What the numbers in one kernel's report buffer mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportLayout {
    /// Site `n` is at index `n - 1`.
    pub sites: Vec<Site>,
    /// Whether barriers or atomics order the work-items' printing, so that records must stay as they arrived.
    pub is_ordered: bool,
}

/// A place in a kernel that can fault or print.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub kind: SiteKind,
    pub span: Span,
    /// The calls that lead there, innermost first: the method called, and where.
    pub calls: Vec<(String, Span)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SiteKind {
    Index,
    Divisor,
    Null,
    Barrier,
    Print { format: String, args: Vec<Scalar> },
}

/// What a launch left in its report buffer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report<'a> {
    pub fault: Option<RecordedFault<'a>>,
    pub printed: Vec<Printed<'a>>,
    /// Whether records were dropped because the buffer was full.
    pub overflowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedFault<'a> {
    pub site: &'a Site,
    pub item: [u32; 3],
    /// These two are 0 unless the site checks an index.
    pub index: i64,
    pub length: i64,
}

/// One call of `String.format`, for the host to make.
#[derive(Clone, Debug, PartialEq)]
pub struct Printed<'a> {
    pub item: [u32; 3],
    pub format: &'a str,
    pub args: Vec<Const>,
}

impl ReportLayout {
    /// The bytes to zero before a launch, and to fetch first after it. While they stay zero, nothing happened.
    pub const HEADER_BYTES: usize = 4 * HEADER_WORDS;

    /// Whether the kernel has checks, and does not only print.
    pub fn can_fault(&self) -> bool {
        self.sites.iter().any(|site| !matches!(site.kind, SiteKind::Print { .. }))
    }

    /// The bytes to allocate.
    pub fn size(&self) -> usize {
        let prints = self.sites.iter().any(|site| matches!(site.kind, SiteKind::Print { .. }));
        Self::HEADER_BYTES + if prints { MAX_PRINTED_BYTES } else { 0 }
    }

    /// The bytes that [`read`](Self::read) needs, judging by the header.
    pub fn used(&self, header: &[u8]) -> usize {
        (Self::HEADER_BYTES + 4 * (word(header, CURSOR_WORD) as usize).min(CAPACITY_WORDS)).min(self.size())
    }

    pub fn read(&self, bytes: &[u8]) -> Report<'_> {
        let fault = self.site(word(bytes, 0)).map(|site| RecordedFault {
            site,
            item: item(bytes, ITEM_WORD),
            index: long(bytes, INDEX_WORD) as i64,
            length: long(bytes, LENGTH_WORD) as i64,
        });
        let end = self.used(bytes).min(bytes.len()) / 4;
        let mut printed = Vec::new();
        let mut at = HEADER_WORDS;
        // The first record that does not fit leaves a zero in place of its site.
        while let Some(Site { kind: SiteKind::Print { format, args }, .. }) = self.site(word(bytes, at))
            && at + RECORD_WORDS + 2 * args.len() <= end
        {
            let words = (at + RECORD_WORDS..).step_by(2);
            let values = args.iter().zip(words).map(|(&ty, word)| Const::from_bits(ty, long(bytes, word)));
            printed.push(Printed { item: item(bytes, at + ITEM_WORD), format, args: values.collect() });
            at += RECORD_WORDS + 2 * args.len();
        }
        if !self.is_ordered {
            // This keeps each work-item's pieces of a line together, and makes the output the same on every run.
            printed.sort_by_key(|&Printed { item: [x, y, z], .. }| [z, y, x]);
        }
        Report { fault, printed, overflowed: word(bytes, CURSOR_WORD) as usize > CAPACITY_WORDS }
    }

    fn site(&self, number: u32) -> Option<&Site> {
        self.sites.get(number.checked_sub(1)? as usize)
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    bytes.as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word))
}

fn long(bytes: &[u8], index: usize) -> u64 {
    u64::from(word(bytes, index)) | u64::from(word(bytes, index + 1)) << 32
}

fn item(bytes: &[u8], index: usize) -> [u32; 3] {
    core::array::from_fn(|axis| word(bytes, index + axis))
}
