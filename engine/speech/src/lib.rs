//! Speech to text, by OpenAI's Whisper. It is heavy to build, so the feature `whisper` switches it on.
//!
//! Invariant: sound is never stored or sent anywhere. Only `download` uses a network.

#[cfg(feature = "whisper")]
mod download;
#[cfg(feature = "whisper")]
mod mel;
#[cfg(feature = "whisper")]
mod model;
#[cfg(feature = "whisper")]
mod recogniser;
#[cfg(feature = "whisper")]
mod wav;
#[cfg(feature = "whisper")]
mod weights;

use std::path::Path;

#[cfg(feature = "whisper")]
pub use self::{download::download, recogniser::Recogniser, wav::read_wav};

/// The samples in a second of the sound that is recognised.
pub const RATE: u32 = 16_000;
/// The most seconds of one recording.
pub const LONGEST: u32 = 30;
/// The model that can be downloaded, as the Hugging Face hub names it.
pub const MODEL: &str = "openai/whisper-base";

/// The files of a model, each with the length and the SHA-256 sum that it has in [`MODEL`].
#[rustfmt::skip]
const FILES: [(&str, u64, &str); 3] = [
    ("config.json", 1983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
    ("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
    ("model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
];

/// The first file of a model that a folder lacks, if it lacks any.
pub fn missing_file(folder: &Path) -> Option<&'static str> {
    FILES
        .into_iter()
        .map(|(name, ..)| name)
        .find(|name| !folder.join(name).is_file())
}

/// The size of [`MODEL`], in bytes.
pub fn download_size() -> u64 {
    FILES.iter().map(|(_, size, _)| size).sum()
}

/// The address of the hub, which the variable `HF_ENDPOINT` can change.
pub fn hub() -> String {
    let chosen = std::env::var("HF_ENDPOINT")
        .ok()
        .filter(|address| !address.is_empty());
    chosen
        .as_deref()
        .unwrap_or("https://huggingface.co")
        .trim_end_matches('/')
        .to_owned()
}
