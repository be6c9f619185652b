//! A voice chat on this computer's microphone and speaker. The network is the caller's.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use crate::{
    AudioError, Microphone, Speaker,
    mixer::Mixer,
    transmitter::{RATE, Transmitter},
};

/// Blocks beyond this many are dropped, if the computer is too busy to encode them.
const MOST_WAITING: usize = 24;

/// Plays others' speech, and sends the user's, until it is dropped.
pub struct Chat {
    shared: Arc<Shared>,
    microphone: Result<Microphone, AudioError>,
    _speaker: Speaker,
}

#[derive(Default)]
struct Shared {
    mixer: Mutex<Mixer>,
    is_open: AtomicBool,
    is_speaking: AtomicBool,
}

enum Sound {
    Heard(Vec<f32>),
    Played(Vec<f32>),
}

impl Chat {
    /// Whether this build has a voice chat.
    pub const IS_BUILT: bool = true;

    /// Starts with the microphone shut. `send` gets each packet, and `wake` is called when the user
    /// starts or stops speaking.
    pub fn start(
        send: impl Fn(&[u8]) + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, AudioError> {
        let (shared, (pass_on, sounds)) =
            (Arc::<Shared>::default(), mpsc::sync_channel(MOST_WAITING));
        let (playing, echo) = (shared.clone(), pass_on.clone());
        let speaker = Speaker::open(RATE, move |block| {
            playing.mixer().fill(block);
            _ = echo.try_send(Sound::Played(block.to_vec()));
        })?;
        let microphone = Microphone::open(RATE, move |samples| {
            _ = pass_on.try_send(Sound::Heard(samples.to_vec()))
        });
        let sending = shared.clone();
        thread::spawn(move || {
            let mut transmitter = Transmitter::new();
            for sound in sounds {
                match sound {
                    Sound::Played(block) => transmitter.played(&block),
                    Sound::Heard(samples) => {
                        transmitter.hear(&samples, sending.is_open.load(Relaxed), &send)
                    }
                }
                if sending.is_speaking.swap(transmitter.is_speaking(), Relaxed)
                    != transmitter.is_speaking()
                {
                    wake();
                }
            }
        });
        Ok(Self {
            shared,
            microphone,
            _speaker: speaker,
        })
    }

    /// Why the user can only listen, if that is so.
    pub fn microphone_error(&self) -> Option<&AudioError> {
        self.microphone.as_ref().err()
    }

    /// A function to call with each packet that another sends, and a number for who that is.
    pub fn receiver(&self) -> impl Fn(u32, &[u8]) + Send + use<> {
        let shared = Arc::downgrade(&self.shared);
        move |speaker, packet| {
            shared
                .upgrade()
                .iter()
                .for_each(|shared| shared.mixer().receive(speaker, packet))
        }
    }

    /// Opens or shuts the microphone. While it is shut, nothing is sent.
    pub fn set_open(&self, is_open: bool) {
        self.shared.is_open.store(is_open, Relaxed);
    }

    /// Whether speech is being sent.
    pub fn is_speaking(&self) -> bool {
        self.shared.is_speaking.load(Relaxed)
    }
}

impl Shared {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
