//! What files are chosen for.

use std::path::PathBuf;

use maquette_workbench::{
    Workbench,
    commands::{
        Reason,
        feature::{FeatureCommand, Recording},
    },
    files::purpose::FilePurpose,
    formats::Formats,
};

use crate::macros::{MacroCommand, Macros, play_script, save_recording};

/// A script to play.
#[derive(Debug, PartialEq)]
pub struct PlayMacro;

impl FilePurpose for PlayMacro {
    fn words(&self) -> (&'static str, &'static str) {
        ("Play a Script", "Play")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        vec!["ron"]
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        play_script(bench, path);
    }

    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        MacroCommand::Stop
            .available(bench)
            .and(bench.state::<Macros>().can_play())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Where the latest recording is saved.
#[derive(Debug, PartialEq)]
pub struct SaveRecording;

impl FilePurpose for SaveRecording {
    fn words(&self) -> (&'static str, &'static str) {
        ("Save the Recording", "Save")
    }

    fn extensions(&self, _: &Formats) -> Vec<&'static str> {
        vec!["ron"]
    }

    fn use_file(&self, bench: &mut Workbench, path: PathBuf) {
        save_recording(bench, path);
    }

    fn writes(&self) -> bool {
        true
    }

    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.state::<Macros>().can_save()
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
