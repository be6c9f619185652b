//! The editor in a native window.

use std::{path::PathBuf, sync::Arc, time::Duration};

use directories::ProjectDirs;
use maquette_draw::Frame;
use maquette_shell::{Config, Editor};
use maquette_sync::Invitation;
use maquette_ui::{Effects, Event, Theme, TreeUpdate};
use maquette_window::{App, Backend, Options, PresentMode};
use maquette_workbench::{
    consent::Consent,
    formats::Formats,
    kiosk::{Kiosk, profile::Profile},
    settings::Settings,
};

use crate::{
    cli::Cli,
    outcome::{Answer, Outcome, say},
};

struct Windowed(Editor);

pub fn run(formats: &Formats, cli: &Cli) -> Outcome {
    let (files, idle_timeout) = (&cli.files, Duration::from_secs(cli.idle.into()));
    let mut kiosk = cli
        .kiosk
        .as_deref()
        .map(|folder| Kiosk::new(folder, idle_timeout))
        .transpose()?;
    if let (Some(kiosk), Some(name)) = (&mut kiosk, &cli.profile) {
        kiosk.profile = Some(Profile::load(formats.registry, name)?);
    }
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
    let invitation: Option<Invitation> = cli.join.as_deref().map(str::parse).transpose()?;
    let folders = user_folders();
    let mut settings = folders
        .as_ref()
        .map(|(settings, _)| Settings::load(formats.registry, &settings.join("settings.ron")))
        .unwrap_or_default();
    settings.temporary_appearance = cli.appearance.chosen();
    if kiosk.is_some() && settings.operator_key.is_empty() {
        settings.operator_key = fastrand::u32(100_000..1_000_000).to_string();
        settings.save()?;
        say!(
            "note: the operator's key is {}; change `operator_key` in the settings file",
            settings.operator_key
        );
    }
    // A game that has been moved since must not keep the editor from starting.
    if let Err(error) = cli.folders.or_else(settings.section()).apply_to(formats) {
        settings.notice = Some(format!(
            "KotOR's folders in the settings cannot be used: {error}"
        ));
    }
    let chosen = |choices: &[&str], choice: &str| {
        choices
            .iter()
            .position(|known| *known == choice)
            .unwrap_or(0)
    };
    let options = Options {
        present_mode: [
            PresentMode::Mailbox,
            PresentMode::Fifo,
            PresentMode::Immediate,
        ][chosen(&Settings::PRESENT_MODES, &settings.present_mode)],
        backend: [
            Backend::Automatic,
            Backend::Vulkan,
            Backend::Metal,
            Backend::Dx12,
            Backend::OpenGl,
        ][chosen(&Settings::BACKENDS, &settings.backend)],
        is_full_screen: kiosk.is_some(),
        ..Options::default()
    };
    // A kiosk has lists of its own, so that visitors see none of the operator's files.
    let data_folder = kiosk
        .as_ref()
        .map(|kiosk| kiosk.folder().join(".maquette"))
        .or(folders.map(|(_, data)| data));
    let folder = kiosk.as_ref().map_or_else(
        || Config::default().folder,
        |kiosk| kiosk.folder().to_owned(),
    );
    // Nor may visitors export what the operator has agreed to.
    let consent = match kiosk {
        Some(_) => Consent::default(),
        None => cli.output.consent(),
    };
    #[cfg(windows)]
    close_own_console();
    maquette_window::run(options, |waker| {
        let wake = Arc::new(move || waker.wake());
        let config = Config {
            theme: Theme::default(),
            seed: fastrand::u64(..),
            settings,
            kiosk,
            folder,
            data_folder,
            cache_folder: None,
            consent,
            wake,
            screenshot_renderer: Some(crate::render::render_screenshot),
        };
        let mut editor = Editor::new(formats.clone(), config);
        files.iter().for_each(|file| editor.open(file));
        if let Some(invitation) = &invitation {
            _ = editor.run(
                "session.join_with",
                &format!("{:?}", invitation.to_string()),
            );
        }
        cli.play.iter().for_each(|script| editor.play(script));
        if cli.vr
            && let Err(error) = editor.run("vr.toggle", "")
        {
            say!("error: {error}");
        }
        Windowed(editor)
    })?;
    Ok(Answer::Yes)
}

/// Closes the console that Windows opens for a program started by a double click. A terminal that
/// the program was started from stays attached.
#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "the standard library has no way to leave a console"
)]
fn close_own_console() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(list: *mut u32, capacity: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }
    // SAFETY: The list has room for the one id that is asked for.
    if unsafe { GetConsoleProcessList(&mut 0, 1) } == 1 {
        FreeConsole();
    }
}

/// The folders for the settings and for other data. `MAQUETTE_DATA` overrides both.
pub fn user_folders() -> Option<(PathBuf, PathBuf)> {
    let chosen = std::env::var_os("MAQUETTE_DATA").filter(|folder| !folder.is_empty());
    chosen
        .map(|folder| (folder.clone().into(), folder.into()))
        .or_else(|| {
            let usual = ProjectDirs::from("", "", "Maquette")?;
            Some((
                usual.config_dir().to_owned(),
                usual.data_local_dir().to_owned(),
            ))
        })
}

impl App for Windowed {
    fn handle(&mut self, now: Duration, event: Event) -> Effects {
        self.0.handle(now, event)
    }

    fn frame(&mut self, _now: Duration) -> Frame<'_> {
        self.0.frame()
    }

    fn describe(&self, window: Option<u8>) -> TreeUpdate {
        self.0.describe(window)
    }

    fn shown(&mut self, taken: Duration) {
        self.0.note_frame(taken);
    }
}
