//! Recording a script, saving it and playing one. None of these commands is itself recorded.

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_scene::write_atomically;
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::{CommandResult, Reason, require},
    files::{
        dialog::{FileDialog, NewFile},
        paths::file_name,
        work::or_alert,
    },
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

use crate::macros::{Macros, Replay, recording::Recorder, script::Macro};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleRecording;

impl NamedCommand for ToggleRecording {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("script.record", "Record Script", Self)
                .icon(Icon::CircleDot)
                .keys("F9"),
        ]
    }
}

impl Command for ToggleRecording {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_scripts(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Macros>().recorder.is_some())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        match bench
            .state_mut::<Macros>()
            .recorder
            .take()
            .map(Recorder::finish)
        {
            None => bench.state_mut::<Macros>().recorder = Some(Recorder::new(bench)),
            Some(None) => bench.toast(Severity::Info, "Nothing was recorded."),
            Some(Some(text)) => {
                let macros = bench.state_mut::<Macros>();
                macros.latest = Macro::parse(Path::new("the recording"), &text).ok();
                macros.recorded = Some(text);
                bench.try_run(SaveRecording(None))?;
            }
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveRecording(pub Option<PathBuf>);

impl NamedCommand for SaveRecording {
    fn actions() -> Vec<Action> {
        vec![Action::new("script.save", "Save Recording…", Self(None)).icon(Icon::Save)]
    }
}

impl Command for SaveRecording {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.state::<Macros>().recorded.is_some(),
            "Nothing has been recorded",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let new_file = NewFile::after(bench.tab(), "ron");
        let dialog = FileDialog::writing("Save the Recording", "Save", &["ron"], new_file);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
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
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayScript(pub Option<PathBuf>);

impl NamedCommand for PlayScript {
    fn actions() -> Vec<Action> {
        vec![Action::new("script.play", "Play Script…", Self(None)).icon(Icon::Play)]
    }
}

impl Command for PlayScript {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_play(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Play a Script", "Play", &["ron"]);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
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
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayAgain;

impl NamedCommand for PlayAgain {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("script.again", "Play Script Again", Self)
                .icon(Icon::Repeat)
                .keys("Shift+F9"),
        ]
    }
}

impl Command for PlayAgain {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_play(bench)?;
        require(
            bench.state::<Macros>().latest.is_some(),
            "No script has been recorded or played",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if let Some(script) = bench.state::<Macros>().latest.clone() {
            play_macro(bench, script);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn has_scripts(bench: &Workbench) -> Result<(), Reason> {
    require(bench.kiosk.is_none(), "A kiosk has no scripts")
}

fn can_play(bench: &Workbench) -> Result<(), Reason> {
    let macros = bench.state::<Macros>();
    has_scripts(bench)?;
    require(macros.recorder.is_none(), "Stop recording first")?;
    require(macros.replay.is_none(), "A script is playing")
}

fn play_macro(bench: &mut Workbench, script: Macro) {
    let (due, macros) = (bench.now, bench.state_mut::<Macros>());
    macros.latest = Some(script.clone());
    macros.replay = Some(Replay {
        length: script.steps_left(),
        script,
        due,
        clipboard: String::new(),
    });
}
