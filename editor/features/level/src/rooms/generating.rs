//! Commands that work on a whole layout: choosing its kit, generating it, and suggesting its links.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use glam::Affine3A;
use maquette_draw::Icon;
use maquette_scene::{NodeId, Progress, Reader};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::camera::FrameAll,
    error::{CommandResult, Reason},
    files::dialog::FileDialog,
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    tab_file::TabId,
};
use serde::{Deserialize, Serialize};

use crate::{
    edits::{rooms::AddLayout, visibility::SetVisibility},
    rooms::{
        commands::{has_rooms, lays_out_rooms},
        generate::generate,
        kit,
        kit::{Kit, read_kit},
        piece::Piece,
        sight::suggest,
        state::RoomModeState,
    },
};

/// Takes the kit from a file that holds a whole one, or from the folder of one of its rooms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChooseKit(pub Option<PathBuf>);

impl NamedCommand for ChooseKit {
    fn actions() -> Vec<Action> {
        vec![Action::new("rooms.choose_kit", "Choose a Kit…", Self(None)).icon(Icon::FolderOpen)]
    }
}

impl Command for ChooseKit {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let extensions = [
            "level", "prop", "glb", "gltf", "json", "mod", "rim", "erf", "lyt",
        ];
        let folder = bench
            .formats
            .added()
            .find_map(|format| format.kits_folder());
        let title = "Choose a Room of a Kit, a Holocron Kit or a Module";
        let dialog = FileDialog {
            folder: folder.filter(|_| bench.kiosk.is_none()),
            ..FileDialog::reading(title, "Choose", &extensions)
        };
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            read_kit(bench, Some(path));
        }
        Ok(())
    }
}

/// Takes the kit from a folder, or with `None` goes back to the built-in one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UseKit(pub Option<PathBuf>);

impl NamedCommand for UseKit {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "rooms.use_kit",
        example: r#""kits/castle""#,
        summary: "Takes the rooms of a folder as the kit.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("rooms.built_in_kit", "Use the Built-in Kit", Self(None)).icon(Icon::House),
        ]
    }
}

impl Command for UseKit {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        read_kit(bench, self.0.clone());
        Ok(())
    }
}

/// Sets the seed, and the number of rooms to generate.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigureGenerator(pub u32, pub usize);

impl Command for ConfigureGenerator {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let kit = bench.state_mut::<Kit>();
        (kit.seed, kit.count) = (self.0, self.1.clamp(2, Kit::MOST_ROOMS));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenerateLayout;

impl NamedCommand for GenerateLayout {
    fn actions() -> Vec<Action> {
        vec![Action::new("rooms.generate", "Generate Layout", Self).icon(Icon::Dices)]
    }
}

impl Command for GenerateLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        lays_out_rooms(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (id, kit) = (bench.require_tab()?.id, bench.state::<Kit>());
        let (seed, count, pieces) = (kit.seed, kit.count, kit.pieces.clone());
        edit_later(
            bench,
            id,
            "Generating a layout",
            move |progress| {
                let pieces = if pieces.is_empty() {
                    kit::read(Reader::NATIVE, None, progress).ok()?.0
                } else {
                    pieces
                };
                generate(&pieces, seed, count, progress).ok()
            },
            add_layout,
        );
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenerateLayoutFrom(pub u32, pub usize);

impl NamedCommand for GenerateLayoutFrom {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "rooms.generate_from",
        example: "(7, 12)",
        summary: "Generates a layout from a seed, with this many rooms.",
    });
}

impl Command for GenerateLayoutFrom {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        ConfigureGenerator(self.0, self.1).run(bench)?;
        bench.try_run(GenerateLayout)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuggestVisibility;

impl NamedCommand for SuggestVisibility {
    fn actions() -> Vec<Action> {
        vec![Action::new("visibility.suggest", "Suggest Links", Self).icon(Icon::Lightbulb)]
    }
}

impl Command for SuggestVisibility {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_rooms(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (id, document) = (tab.id, tab.document().clone());
        edit_later(
            bench,
            id,
            "Looking for lines of sight",
            move |progress| suggest(&document, progress).ok(),
            |bench, links| bench.run(SetVisibility("Suggest visibility", links)),
        );
        Ok(())
    }
}

/// Adds a generated layout. It takes the place of the last one if nothing has been done since, so that seeds can be tried.
fn add_layout(bench: &mut Workbench, pieces: Vec<(Arc<Piece>, Affine3A)>) {
    let tops = |tab: &Tab| BTreeSet::from_iter(tab.document().children(NodeId::ROOT));
    let Some(tab) = bench.tab_mut() else { return };
    let (before, version) = (tops(tab), tab.history().version());
    let last = tab
        .state_mut::<RoomModeState>()
        .generated
        .take()
        .filter(|(left, _)| *left == version);
    let in_place_of = last.map(|(_, added)| added).unwrap_or_default();
    bench.run(AddLayout {
        pieces,
        in_place_of,
    });
    bench.run(FrameAll);
    if let Some(tab) = bench.tab_mut() {
        let added = Vec::from_iter(tops(tab).difference(&before).copied());
        tab.state_mut::<RoomModeState>().generated = Some((tab.history().version(), added));
    }
}

/// Computes an edit on a worker. `work` returns `None` if it was cancelled.
fn edit_later<T: Send + 'static>(
    bench: &mut Workbench,
    tab: TabId,
    title: &'static str,
    work: impl FnOnce(&Progress) -> Option<T> + Send + 'static,
    apply: fn(&mut Workbench, T),
) {
    bench
        .jobs
        .aside(title.to_owned(), bench.now, move |progress| {
            let edit = work(progress);
            Box::new(move |bench| match edit {
                Some(_) if bench.active != Some(tab) => bench.toast(
                    Severity::Warning,
                    format!("{title} was dropped, since its tab is no longer shown"),
                ),
                Some(edit) => apply(bench, edit),
                None => {}
            })
        });
}
