//! What takes the voice chat's place in a build without it, so that its users need no conditions.

use crate::AudioError;

/// A voice chat, of which this build can have none.
pub enum Chat {}

#[expect(missing_docs, reason = "the real one has them")]
impl Chat {
    pub const IS_BUILT: bool = false;

    pub fn start(_send: impl Fn(&[u8]), _wake: impl Fn()) -> Result<Self, AudioError> {
        Err(AudioError::Failed(
            "voice chat",
            "this build does not have it".into(),
        ))
    }

    pub fn microphone_error(&self) -> Option<&AudioError> {
        match *self {}
    }

    pub fn receiver(&self) -> fn(u32, &[u8]) {
        match *self {}
    }

    pub fn set_open(&self, _is_open: bool) {
        match *self {}
    }

    pub fn is_speaking(&self) -> bool {
        match *self {}
    }
}
