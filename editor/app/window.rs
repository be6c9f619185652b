//! The editor in a native window.

use std::{path::PathBuf, sync::Arc, time::Duration};

use directories::ProjectDirs;
use maquette_core::{Config, Editor};
use maquette_draw::Frame;
use maquette_ui::{Effects, Event, Theme};
use maquette_window::{App, Options};

use crate::outcome::{Answer, Outcome};

struct Windowed(Editor);

pub fn run(theme: Theme, files: Vec<PathBuf>) -> Outcome {
    // A word that names no file is most likely a mistyped command, which should not open a window.
    if let Some(word) = files.iter().find(|file| {
        file.extension().is_none() && !file.exists() && !file.to_string_lossy().contains(':')
    }) {
        return Err(format!(
            "`{}` is neither a command nor a file: see `maquette --help`",
            word.display()
        )
        .into());
    }
    let options = Options {
        title: "Maquette".to_owned(),
        ..Options::default()
    };
    maquette_window::run(options, |waker| {
        let wake = Arc::new(move || waker.wake());
        let config = Config {
            theme,
            seed: fastrand::u64(..),
            data_folder: data_folder(),
            wake,
            photographer: Some(crate::render::photograph),
            ..Config::default()
        };
        let mut editor = Editor::new(config);
        files.iter().for_each(|file| editor.open(file));
        Windowed(editor)
    })?;
    Ok(Answer::Yes)
}

fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("MAQUETTE_DATA").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| {
        Some(
            ProjectDirs::from("", "", "Maquette")?
                .data_local_dir()
                .to_owned(),
        )
    })
}

impl App for Windowed {
    fn handle(&mut self, now: Duration, event: Event) -> Effects {
        self.0.handle(now, event)
    }

    fn frame(&mut self, _now: Duration) -> Frame<'_> {
        self.0.frame()
    }
}
