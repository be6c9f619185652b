//! Hashes that are the same on every machine, since bakes keep them.

use serde::Serialize;
use twox_hash::XxHash64;

/// A hash of all that a value holds.
pub fn hash_of(value: &impl Serialize) -> u64 {
    XxHash64::oneshot(0, &postcard::to_stdvec(value).expect("it is plain data"))
}

/// Spreads each bit of a word over all the others.
pub fn mix(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x85EB_CA6B);
    let word = (word ^ word >> 13).wrapping_mul(0xC2B2_AE35);
    word ^ word >> 16
}
