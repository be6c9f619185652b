//! Scripts: RON lists of steps, which can be recorded and played.

pub mod purposes;
pub mod recording;
pub mod steps;
pub mod to_script;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::Duration,
};

use maquette_scene::{FileError, read_text, write_atomically};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    commands::{
        Reason,
        feature::{FeatureCommand, Recording},
        require,
    },
    files::{Purpose, choosing::browse, file_name, or_alert},
};
use ron::value::RawValue;

pub use self::{
    recording::{PointerTarget, Recorder},
    steps::{HostRequest, Step},
};
use crate::macros::purposes::SaveRecording;

/// The steps that are still to be played, with their line numbers.
#[derive(Clone)]
pub struct Macro {
    path: PathBuf,
    steps: VecDeque<(usize, Step)>,
}

#[derive(Default)]
pub struct Macros {
    pub recorder: Option<Recorder>,
    pub replay: Option<Replay>,
    /// The text of the latest recording.
    recorded: Option<String>,
    /// The one that was last recorded or played.
    latest: Option<Macro>,
}

/// A script being played in the window.
pub struct Replay {
    pub script: Macro,
    pub length: usize,
    /// When the next step may be taken.
    pub due: Duration,
    pub clipboard: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MacroCommand {
    ToggleRecording,
    PlayAgain,
    Stop,
}

impl Macro {
    /// A script with a mistake anywhere does nothing at all.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(path, &read_text(path)?)
    }

    /// Zero once it has been played to its end.
    pub fn steps_left(&self) -> usize {
        self.steps.len()
    }

    fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        let error = |error| FileError::ron(path, &error);
        let steps: Vec<Step> = ron::from_str(text).map_err(error)?;
        let sources: Vec<&RawValue> = ron::from_str(text).map_err(error)?;
        let offsets = sources
            .iter()
            .map(|source| source.trim().get_ron().as_ptr().addr() - text.as_ptr().addr());
        let line_starts = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let lines = offsets.map(|offset| line_starts.partition_point(|&start| start < offset) + 1);
        Ok(Self {
            path: path.to_owned(),
            steps: lines.zip(steps).collect(),
        })
    }
}

impl Macros {
    pub fn can_play(&self) -> Result<(), Reason> {
        require(self.recorder.is_none(), "Stop recording first")?;
        require(self.replay.is_none(), "A script is playing")
    }

    pub fn can_save(&self) -> Result<(), Reason> {
        require(self.recorded.is_some(), "Nothing has been recorded")
    }
}

impl FeatureCommand for MacroCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.kiosk.is_none(), "A kiosk has no scripts")?;
        match *self {
            Self::PlayAgain => {
                bench.state::<Macros>().can_play()?;
                require(
                    bench.state::<Macros>().latest.is_some(),
                    "No script has been recorded or played",
                )
            }
            _ => Ok(()),
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        match *self {
            MacroCommand::ToggleRecording => {
                match bench
                    .state_mut::<Macros>()
                    .recorder
                    .take()
                    .map(Recorder::finish)
                {
                    None => bench.state_mut::<Macros>().recorder = Some(Recorder::new(bench)),
                    Some(None) => bench.toast(Severity::Info, "Nothing was recorded."),
                    Some(Some(text)) => {
                        bench.state_mut::<Macros>().latest =
                            Macro::parse(Path::new("the recording"), &text).ok();
                        bench.state_mut::<Macros>().recorded = Some(text);
                        browse(bench, Purpose::Feature(&SaveRecording));
                    }
                }
            }
            MacroCommand::PlayAgain => bench
                .state::<Macros>()
                .latest
                .clone()
                .into_iter()
                .for_each(|script| play_macro(bench, script)),
            MacroCommand::Stop => {
                bench.state_mut::<Macros>().replay = None;
                bench.interrupt();
            }
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub fn play_script(bench: &mut Workbench, path: PathBuf) {
    let name = file_name(&path);
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |_| {
            or_alert(
                Macro::read(&path),
                format!("Cannot read {name}"),
                play_macro,
            )
        });
}

pub fn save_recording(bench: &mut Workbench, path: PathBuf) {
    let (text, name) = (
        bench.state::<Macros>().recorded.clone().unwrap_or_default(),
        file_name(&path),
    );
    bench
        .jobs
        .write(format!("Saving {name}"), bench.now, move || {
            or_alert(
                write_atomically(&path, text.as_bytes()),
                format!("Cannot save {name}"),
                move |bench, ()| bench.toast(Severity::Info, format!("Saved {name}")),
            )
        });
}

fn play_macro(bench: &mut Workbench, script: Macro) {
    bench.state_mut::<Macros>().latest = Some(script.clone());
    bench.state_mut::<Macros>().replay = Some(Replay {
        length: script.steps_left(),
        script,
        due: bench.now,
        clipboard: String::new(),
    });
}
