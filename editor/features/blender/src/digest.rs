//! Names that follow from content.

/// A hash that no dependency can change, since a `.blend` keeps these names.
#[derive(Clone, Copy)]
pub struct Digest(pub u64);

impl Digest {
    pub const EMPTY: Self = Self(0xCBF2_9CE4_8422_2325);

    pub fn with<T: bytemuck::NoUninit>(self, items: &[T]) -> Self {
        let (words, rest) = bytemuck::cast_slice::<T, u8>(items).as_chunks();
        let words = words.iter().map(|&word| u64::from_le_bytes(word));
        let rest = rest.iter().map(|&byte| u64::from(byte));
        let mix = |hash: u64, word: u64| {
            (hash ^ word)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(29)
        };
        Self(
            words
                .chain(rest)
                .chain([items.len() as u64])
                .fold(self.0, mix),
        )
    }

    pub fn name(self) -> String {
        format!("{:016x}", self.0)
    }
}
