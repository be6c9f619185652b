//! Exporting a prop's clips as a sprite sheet.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_interchange::sprite_sheet::Sheet;
use maquette_scene::{Document, InputRole, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason, require},
    files::{
        dialog::{FileDialog, NewFile, stem_of},
        paths::file_name,
        work::or_alert,
    },
    formats::Embeds,
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::state::animations;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ExportSheet(pub Option<PathBuf>);

impl NamedCommand for ExportSheet {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.export_sheet_to",
        example: r#""lantern-sheet.png""#,
        summary: "Writes every frame of a prop's clips as one picture, with a JSON list of them beside it.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.export_sheet", "Export Sprite Sheet…", Self(None))
                .icon(Icon::LayoutGrid),
        ]
    }
}

impl Command for ExportSheet {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let document = bench.require_tab()?.document();
        require(
            document.workspace() == Workspace::Prop,
            "Sprite sheets are made of props",
        )?;
        require(!animations(document).is_empty(), "There is no clip yet")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let name = format!("{}-sheet.png", stem_of(bench.require_tab()?));
        let dialog = FileDialog::writing(
            "Export a Sprite Sheet",
            "Export",
            &["png"],
            NewFile {
                name,
                ..NewFile::after(None, "png")
            },
        );
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            draw(bench, bench.require_tab()?.document().clone(), path);
        }
        Ok(())
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        self.0.is_some().then(|| {
            (
                tab.document().clone(),
                Embeds::Scene(&[InputRole::TileSheet]),
            )
        })
    }
}

fn draw(bench: &mut Workbench, document: Document, path: PathBuf) {
    let name = file_name(&path);
    bench
        .jobs
        .read(format!("Drawing {name}"), bench.now, move |progress| {
            let drawn = Sheet::draw(&document, None, progress);
            or_alert(
                drawn,
                format!("{name} was not saved"),
                move |bench, sheet| write(bench, sheet, document, path),
            )
        });
}

fn write(bench: &mut Workbench, sheet: Sheet, document: Document, path: PathBuf) {
    let name = file_name(&path);
    bench
        .jobs
        .write(format!("Saving {name}"), bench.now, move || {
            or_alert(
                sheet.write(&document, &path),
                format!("{name} was not saved"),
                move |bench, ()| {
                    bench.toast(
                        Severity::Info,
                        format!(
                            "Saved {name} with {} frames, and their list as JSON",
                            sheet.frame_count()
                        ),
                    );
                },
            )
        });
}
