//! The microphone and the recogniser, or in a build without speech the refusals that stand for them.

#[cfg(not(feature = "speech"))]
pub use self::absent::{Ear, download, read};
#[cfg(feature = "speech")]
pub use self::present::{Ear, download, read};

#[cfg(feature = "speech")]
mod present {
    use std::{
        path::{Path, PathBuf},
        sync::{
            Arc, Mutex, PoisonError,
            mpsc::{self, Receiver, RecvTimeoutError},
        },
        thread,
        time::{Duration, Instant},
    };

    use maquette_audio::Microphone;
    use maquette_scene::Progress;
    use maquette_speech::{LONGEST, RATE, Recogniser};

    /// How often a recording looks whether it has been cancelled.
    const TICK: Duration = Duration::from_millis(100);
    /// How long a recording goes on after its end, for the sound that is still on its way.
    const LAG: Duration = Duration::from_millis(200);

    /// Keeps the model that was read last. A clone shares it.
    #[derive(Clone, Default)]
    pub struct Ear(Arc<Mutex<Option<(PathBuf, Recogniser)>>>);

    impl Ear {
        /// Records until something comes from `ended`, and reads the model meanwhile.
        pub fn record<T>(
            &self,
            model: &Path,
            ended: &Receiver<T>,
            progress: &Progress,
        ) -> Result<(Vec<f32>, T), String> {
            let (sender, blocks) = mpsc::channel();
            let microphone = Microphone::open(RATE, move |block| _ = sender.send(block.to_vec()))
                .map_err(|error| error.to_string())?;
            let (ear, model, started) = (self.clone(), model.to_owned(), Instant::now());
            // Any failure comes again when the model is needed.
            thread::spawn(move || ear.with(&model, |_| Ok(())));
            while started.elapsed().as_secs() < u64::from(LONGEST) && !progress.is_cancelled() {
                match ended.recv_timeout(TICK) {
                    Ok(end) => {
                        thread::sleep(LAG);
                        drop(microphone);
                        return Ok((blocks.try_iter().flatten().collect(), end));
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            Err(format!(
                "The microphone is off again: a sentence lasts at most {LONGEST} seconds."
            ))
        }

        pub fn transcribe(
            &self,
            model: &Path,
            samples: &[f32],
            hint: &str,
            progress: &Progress,
        ) -> Result<Vec<String>, String> {
            self.with(model, |recogniser| {
                recogniser.transcribe(samples, hint, progress)
            })
        }

        fn with<T>(
            &self,
            model: &Path,
            work: impl FnOnce(&Recogniser) -> Result<T, String>,
        ) -> Result<T, String> {
            let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let loaded = match kept.take().filter(|(folder, _)| folder == model) {
                Some(loaded) => loaded,
                None => (
                    model.to_owned(),
                    Recogniser::load(model).map_err(|error| error.to_string())?,
                ),
            };
            work(&kept.insert(loaded).1)
        }
    }

    pub fn read(recording: &Path) -> Result<Vec<f32>, String> {
        maquette_speech::read_wav(recording).map_err(|error| error.to_string())
    }

    pub fn download(folder: &Path, progress: &Progress) -> Result<(), String> {
        maquette_speech::download(&maquette_speech::hub(), folder, progress)
            .map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "speech"))]
mod absent {
    use std::{path::Path, sync::mpsc::Receiver};

    use maquette_scene::Progress;

    use crate::listening::NO_SPEECH;

    #[derive(Clone, Default)]
    pub struct Ear(());

    impl Ear {
        pub fn record<T>(
            &self,
            _: &Path,
            _: &Receiver<T>,
            _: &Progress,
        ) -> Result<(Vec<f32>, T), String> {
            Err(NO_SPEECH.to_owned())
        }

        pub fn transcribe(
            &self,
            _: &Path,
            _: &[f32],
            _: &str,
            _: &Progress,
        ) -> Result<Vec<String>, String> {
            Err(NO_SPEECH.to_owned())
        }
    }

    pub fn read(_: &Path) -> Result<Vec<f32>, String> {
        Err(NO_SPEECH.to_owned())
    }

    pub fn download(_: &Path, _: &Progress) -> Result<(), String> {
        Err(NO_SPEECH.to_owned())
    }
}
