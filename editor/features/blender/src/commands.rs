//! The commands of the Blender menu, and the link's few widgets.

use std::{
    path::{Path, PathBuf},
    sync::atomic::Ordering,
    thread,
    time::Duration,
};

use maquette_draw::Icon;
use maquette_feature_level::rooms::contents::RoomContents;
use maquette_scene::{Address, Workspace};
use maquette_ui::{Label, PushButton, Severity, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::settings::ChangeSection,
    error::{CommandError, CommandResult, Reason, require},
    files::work::or_alert,
    menus::{Action, NamedCommand},
    tab::Tab,
    widgets::{controls::labelled, menus::item_ui},
};
use serde::{Deserialize, Serialize};

use crate::{
    link::{self, Link, LinkState},
    post::{self, CARDS},
    program::{BlenderSettings, Running, write_scripts},
    shape,
};

const NO_PROGRAMS: Reason = "This editor starts no other programs";

/// How long a Blender that still has the document's scene gets to connect, before another is started.
const GRACE: Duration = Duration::from_millis(800);

/// How long a Blender that has been started gets to connect.
const PATIENCE: Duration = Duration::from_secs(120);

/// Shares the selection with Blender, or the whole document if nothing is selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenLink {
    starts_blender: bool,
}

impl NamedCommand for OpenLink {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "blender.edit",
                "Edit in Blender",
                Self {
                    starts_blender: true,
                },
            )
            .icon(Icon::Cable),
            Action::new(
                "blender.wait",
                "Wait for Blender",
                Self {
                    starts_blender: false,
                },
            ),
        ]
    }
}

impl Command for OpenLink {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        post::folder(bench).ok_or(NO_PROGRAMS)?;
        let is_solid = matches!(
            bench.require_tab()?.document().workspace(),
            Workspace::Level | Workspace::Character
        );
        require(is_solid, "This is for levels and characters")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let (folder, tab) = (
            post::folder(bench).ok_or(NO_PROGRAMS)?,
            bench.require_tab()?,
        );
        let wants_start = self.starts_blender
            && !link_of(tab).is_some_and(is_connected)
            && !bench.jobs.is_running(tab.state::<LinkState>().launch);
        let program = wants_start.then(|| bench.settings.section::<BlenderSettings>().program());
        let program = program.transpose().map_err(CommandError::Refused)?;
        let scripts = prepare(&folder)?;

        let document = tab.document();
        let whole = |it: &Address| {
            document
                .parent_of(it)
                .filter(|_| shape::is_part(document, it))
                .unwrap_or(it.clone())
        };
        let mut tops = Vec::from_iter(
            RoomContents::of(tab, tab.selection())
                .with(tab.selection())
                .iter()
                .map(whole),
        );
        let focus = Vec::from_iter(tab.selection().iter().map(whole));
        tops.extend(focus.is_empty().then(Address::root));
        link::share(bench, tops, focus)?;
        program.map_or(Ok(()), |program| launch(bench, program, &scripts))
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Starts Blender, on the `.blend` that the active tab's scene was last saved in.
fn launch(bench: &mut Workbench, program: PathBuf, scripts: &Path) -> CommandResult {
    let state = bench.require_tab()?.state::<LinkState>();
    let (link, script) = (
        state.link.as_ref().ok_or("There is no link")?,
        scripts.join("launch.py"),
    );
    let (document, is_connected) = (link.post.document.clone(), link.is_connected.clone());
    let blend = state
        .memory
        .as_ref()
        .map(|memory| memory.blend.clone())
        .filter(|blend| blend.is_file());
    let job = bench
        .jobs
        .aside("Starting Blender".to_owned(), bench.now, move |progress| {
            // Once the link is closed, this is the flag's last owner.
            let is_over = || {
                is_connected.load(Ordering::Relaxed)
                    || std::sync::Arc::strong_count(&is_connected) == 1
            };
            thread::sleep(GRACE);
            let options = Vec::from_iter(blend.iter().map(|blend| blend.as_os_str()));
            let result = match is_over() || progress.is_cancelled() {
                true => Ok(()),
                false => Running::start(&program, &options, &script, &[document.as_ref()])
                    .and_then(|blender| blender.watch_until(progress, PATIENCE, is_over)),
            };
            or_alert(result, "Cannot link to Blender".to_owned(), |_, ()| {})
        });
    bench.active_tab()?.state_mut::<LinkState>().launch = Some(job);
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloseLink;

impl NamedCommand for CloseLink {
    fn actions() -> Vec<Action> {
        vec![Action::new("blender.stop", "Stop the Link to Blender", Self).icon(Icon::Unplug)]
    }
}

impl Command for CloseLink {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            link_of(bench.require_tab()?).is_some(),
            "This document is not linked to Blender",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<LinkState>().close();
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Installs the add-on in the user's Blender, for when that is not started from here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstallAddOn;

impl NamedCommand for InstallAddOn {
    fn actions() -> Vec<Action> {
        vec![Action::new("blender.install", "Install the Blender Add-on", Self).after_separator()]
    }
}

impl Command for InstallAddOn {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        post::folder(bench).map(drop).ok_or(NO_PROGRAMS)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let program = bench
            .settings
            .section::<BlenderSettings>()
            .program()
            .map_err(CommandError::Refused)?;
        let script = prepare(&post::folder(bench).ok_or(NO_PROGRAMS)?)?.join("install.py");
        bench.jobs.aside(
            "Installing the add-on".to_owned(),
            bench.now,
            move |progress| {
                let blender = Running::start(&program, &["--background".as_ref()], &script, &[]);
                or_alert(
                    blender.and_then(|blender| blender.finish(progress)),
                    "Cannot install the add-on".to_owned(),
                    |bench, ()| {
                        bench.toast(
                            Severity::Info,
                            "The add-on is installed. Blender has it when it next starts",
                        );
                    },
                )
            },
        );
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Writes out the scripts and the add-on, and returns their folder.
fn prepare(folder: &Path) -> Result<PathBuf, CommandError> {
    let scripts = folder.join("scripts");
    write_scripts(&scripts, &folder.join(CARDS))
        .map_err(|error| maquette_scene::FileError::io(&scripts, "write it", &error))?;
    Ok(scripts)
}

fn link_of(tab: &Tab) -> Option<&Link> {
    tab.state::<LinkState>().link.as_ref()
}

fn is_connected(link: &Link) -> bool {
    link.is_connected.load(Ordering::Relaxed)
}

/// Shows that a tab has a link, as a button that stops it.
pub fn badge(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(is_connected) = link_of(tab).map(is_connected) else {
        return;
    };
    let title = if is_connected {
        "Linked to Blender: Click to Stop"
    } else {
        "Waiting for Blender: Click to Stop"
    };
    if PushButton::icon_only(Icon::Cable, title)
        .selected(is_connected)
        .show(ui)
        .clicked()
    {
        out.push(CloseLink.into());
    }
}

pub fn selection_menu_ui(ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
    let action = bench.registry.named("blender.edit");
    if action.command.available(bench).is_ok() {
        item_ui(ui, bench, action, out);
    }
}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let chosen = bench
        .settings
        .section::<BlenderSettings>()
        .blender
        .unwrap_or_default();
    labelled(ui, "Program", |ui| {
        let typed = TextField::new("Blender program", &chosen.to_string_lossy())
            .placeholder("Look in the usual places")
            .show(ui)
            .committed;
        let settings = typed.map(|typed| BlenderSettings {
            blender: std::path::absolute(typed.trim().trim_matches('"')).ok(),
        });
        out.extend(settings.map(|settings| ChangeSection(settings).into()));
    });
    Label::new("Blender 3.4 or later, for Edit in Blender and for opening a .blend.")
        .small()
        .wrap()
        .show(ui);
}
