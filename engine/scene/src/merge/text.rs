//! The differences between two texts, and merging them.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Merger, Sides};

/// A longer run of changed lines is one splice, since comparing its words could take quadratic time.
const MAX_BYTES_BY_WORD: usize = 16 << 10;

fn is_in_a_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// One place at which a text differs from an earlier version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice<'a> {
    /// The bytes of the earlier version that are replaced.
    pub range: Range<usize>,
    /// What replaces them.
    pub bytes: &'a [u8],
}

impl<'a> Splice<'a> {
    /// The splices that turn one text into another, from first to last. Each replaces whole
    /// words, so that two changes to one name or number overlap.
    pub fn between(old: &[u8], new: &'a [u8]) -> Vec<Self> {
        let whole = Self {
            range: 0..old.len(),
            bytes: new,
        };
        let changed_lines = whole.divided(old, |before, _| before == b'\n');
        let by_words = |lines: Self| {
            if lines.range.len().max(lines.bytes.len()) > MAX_BYTES_BY_WORD {
                return vec![lines];
            }
            lines.divided(old, |before, after| {
                !(is_in_a_word(before) && is_in_a_word(after))
            })
        };
        changed_lines.into_iter().flat_map(by_words).collect()
    }

    /// Cuts both versions wherever `is_boundary` says so of two neighbouring bytes, and returns
    /// a splice for each run of pieces that differ.
    fn divided(&self, old: &[u8], is_boundary: fn(u8, u8) -> bool) -> Vec<Self> {
        let pieces = |text| Vec::from_iter(<[u8]>::chunk_by(text, |&a, &b| !is_boundary(a, b)));
        let (was, is) = (pieces(&old[self.range.clone()]), pieces(self.bytes));
        let length = |pieces: &[&[u8]]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
        let (mut splices, mut before, mut after) = (Vec::new(), 0..self.range.start, 0..0);
        for step in capture_diff_slices(Algorithm::Myers, &was, &is) {
            before = before.end..before.end + length(&was[step.old_range()]);
            after = after.end..after.end + length(&is[step.new_range()]);
            if step.tag() != DiffTag::Equal {
                splices.push(Self {
                    range: before.clone(),
                    bytes: &self.bytes[after.clone()],
                });
            }
        }
        splices
    }

    /// Leaves out the letters at each end that stay the same.
    pub fn trimmed(self, old: &[u8]) -> Self {
        let is_inside_a_letter = |byte: Option<&u8>| byte.is_some_and(|byte| byte & 0xC0 == 0x80);
        let (was, is) = (&old[self.range.clone()], self.bytes);
        let mut head = was.iter().zip(is).take_while(|(a, b)| a == b).count();
        while head > 0 && is_inside_a_letter(is.get(head)) {
            head -= 1;
        }
        let tails = was[head..].iter().rev().zip(is[head..].iter().rev());
        let mut tail = tails.take_while(|(a, b)| a == b).count();
        while is_inside_a_letter(is.get(is.len() - tail)) {
            tail -= 1;
        }
        Self {
            range: self.range.start + head..self.range.end - tail,
            bytes: &is[head..is.len() - tail],
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}

impl Merger<'_> {
    /// Makes both sides' splices. Where they overlap, only ours is made.
    pub(super) fn text(&mut self, sides: Sides<&[u8]>) -> Vec<u8> {
        let (mut splices, mut theirs) = (
            Splice::between(sides.base, sides.ours),
            Splice::between(sides.base, sides.theirs),
        );
        theirs.retain(|splice| !splices.contains(splice));
        if theirs
            .extract_if(.., |splice| {
                splices.iter().any(|ours| ours.overlaps(splice))
            })
            .count()
            > 0
        {
            self.contested.insert("text".into());
        }
        splices.append(&mut theirs);
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let (mut merged, mut taken) = (Vec::new(), 0);
        for Splice { range, bytes } in splices {
            merged.extend(sides.base[taken..range.start].iter().chain(bytes));
            taken = range.end;
        }
        merged.extend(&sides.base[taken..]);
        merged
    }
}
