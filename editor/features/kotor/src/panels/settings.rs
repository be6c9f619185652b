//! The page of the settings that is about KotOR.

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_kotor::discover;
use maquette_ui::{Label, PushButton, TextField, Ui};
use maquette_workbench::{
    Workbench, command::AnyCommand, commands::settings::ChangeSection, widgets::controls::labelled,
};

use crate::{
    formats::KotorFormat,
    settings::{ChooseGame, KotorSettings},
};

const TARGETS: [(&str, &str); 3] = [
    ("", "The level's own game"),
    ("k1", "KotOR 1"),
    ("k2", "KotOR 2"),
];

/// The installations in the usual places, once they have been looked for.
#[derive(Default)]
pub struct FoundGames(Option<Vec<PathBuf>>);

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let (old, found) = (
        &bench.settings.section::<KotorSettings>(),
        &mut bench.view_state::<FoundGames>().0,
    );
    let mut new = old.clone();
    let note = |ui: &mut Ui, text: &str| _ = Label::new(text).small().wrap().show(ui);
    labelled(ui, "Game", |ui| {
        folder_ui(
            ui,
            "Game folder",
            "The one that a module is in",
            &mut new.game,
        );
        let browses = PushButton::icon_only(Icon::FolderOpen, "Choose its chitin.key")
            .small()
            .show(ui)
            .clicked();
        out.extend(browses.then(|| ChooseGame(None).into()));
    });
    for folder in found
        .get_or_insert_with(discover)
        .iter()
        .filter(|&folder| Some(folder) != old.game.as_ref())
    {
        if PushButton::new(&format!("Use {}", folder.display()))
            .small()
            .show(ui)
            .clicked()
        {
            new.game = Some(folder.clone());
        }
    }
    let in_use = KotorFormat::of(&bench.formats)
        .sources()
        .game
        .map(|game| format!("In use: {}", game.game().title()));
    note(ui, in_use.as_deref().unwrap_or("None is chosen."));
    labelled(ui, "Kits", |ui| {
        folder_ui(ui, "Kits folder", "Beside the .indoor file", &mut new.kits)
    });
    new.defers_rooms = ui
        .check_box("Load rooms only on demand", Some(old.defers_rooms))
        .unwrap_or(old.defers_rooms);
    labelled(ui, "Build for", |ui| {
        let chosen = ui.drop_down(
            "Build for",
            &TARGETS.map(|(_, title)| title),
            TARGETS.iter().position(|&(id, _)| id == old.target),
        );
        chosen
            .into_iter()
            .for_each(|index| new.target = TARGETS[index].0.to_owned());
    });
    for (label, usual, command) in [
        (
            "Launch with",
            "The game's program, Steam or Wine",
            &mut new.launch_command,
        ),
        (
            "Edit with",
            "The program for that kind of file",
            &mut new.editor_command,
        ),
    ] {
        labelled(ui, label, |ui| {
            if let Some(typed) = TextField::new(label, command)
                .placeholder(usual)
                .show(ui)
                .committed
            {
                *command = typed;
            }
        });
    }
    note(
        ui,
        "No shell reads these commands. Quotes keep words together, and {module} stands for the module's name. The editor is given the file last.",
    );
    out.extend((new != *old).then(|| ChangeSection(new).into()));
}

fn folder_ui(ui: &mut Ui, label: &str, usual: &str, folder: &mut Option<PathBuf>) {
    let shown = folder
        .as_deref()
        .map(Path::to_string_lossy)
        .unwrap_or_default();
    if let Some(typed) = TextField::new(label, &shown)
        .placeholder(usual)
        .show(ui)
        .committed
    {
        *folder = std::path::absolute(typed.trim().trim_matches('"')).ok();
    }
}
