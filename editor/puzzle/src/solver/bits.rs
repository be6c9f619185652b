//! Fields of any width up to 32 bits, laid end to end in words.

/// The width of a field that holds any value up to `max`.
pub(super) fn width_for(max: usize) -> u32 {
    usize::BITS - max.leading_zeros()
}

pub(super) struct BitWriter<'a> {
    words: std::slice::IterMut<'a, u32>,
    pending: u64,
    pending_bits: u32,
}

pub(super) struct BitReader<'a> {
    words: std::slice::Iter<'a, u32>,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(words: &'a mut [u32]) -> Self {
        Self {
            words: words.iter_mut(),
            pending: 0,
            pending_bits: 0,
        }
    }

    #[inline]
    pub fn write(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            *self.words.next().expect("the key has room for its fields") = self.pending as u32;
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Stores the last word, if it is only partly filled.
    #[inline]
    pub fn finish(mut self) {
        if let Some(word) = self.words.next() {
            *word = self.pending as u32;
        }
    }
}

impl<'a> BitReader<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        Self {
            words: words.iter(),
            pending: 0,
            pending_bits: 0,
        }
    }

    #[inline]
    pub fn read(&mut self, width: u32) -> u32 {
        if self.pending_bits < width {
            let word = self.words.next().expect("the key holds every field");
            self.pending |= u64::from(*word) << self.pending_bits;
            self.pending_bits += 32;
        }
        let value = self.pending & ((1 << width) - 1);
        self.pending >>= width;
        self.pending_bits -= width;
        value as u32
    }
}
