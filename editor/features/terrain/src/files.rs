//! Height maps in and out, and pictures for the terrain's materials.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_interchange::height_map::{self, EXTENSIONS, Encoded, HeightMap};
use maquette_scene::{FileError, Outputs};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason},
    files::{
        dialog::{FileDialog, NewFile},
        paths::PICTURES,
        work::{bring_in, or_alert, read_picture},
    },
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use crate::{
    ground::Ground,
    layers::{ChangeLayer, LayerChange},
    making::{Start, begin_with, in_level},
};

/// Adds a terrain that has a height map's heights, a metre apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImportHeights(pub Option<PathBuf>);

impl NamedCommand for ImportHeights {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.import",
        example: r#""heights.png""#,
        summary: "Adds a terrain from a height map.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("terrain.import", "Import Height Map…", Self(None)).icon(Icon::Import)]
    }
}

impl Command for ImportHeights {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Some(path) = FileDialog::reading("Import a Height Map", "Import", EXTENSIONS)
            .path(bench, &self.0, Self)?
        else {
            return Ok(());
        };
        let id = bench.require_tab()?.id;
        bench
            .jobs
            .read("Reading the height map".to_owned(), bench.now, move |_| {
                let read = height_map::read(&path).and_then(|HeightMap { levels, notes }| {
                    // A height map does not say its scale. These proportions suit most, and the inspector changes them.
                    let size = (levels.area().end.max_element() - 1) as f32;
                    Ok((
                        Start::new(levels, size, size / 4.0)
                            .map_err(|cause| FileError::new(&path, cause))?,
                        notes,
                    ))
                });
                or_alert(
                    read,
                    "Cannot import the height map".to_owned(),
                    move |bench, (start, notes)| {
                        if bench.find(id).is_none() {
                            return;
                        }
                        bench.activate(Some(id));
                        match begin_with(bench, start) {
                            Ok(()) => notes
                                .into_iter()
                                .for_each(|note| bench.toast(Severity::Info, note)),
                            Err(error) => bench.toast(Severity::Error, error),
                        }
                    },
                )
            });
        Ok(())
    }
}

/// Writes the terrain's heights as a height map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ExportHeights(pub Option<PathBuf>);

impl NamedCommand for ExportHeights {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.export",
        example: r#""heights.png""#,
        summary: "Writes the terrain's heights as a 16-bit PNG or RAW file.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("terrain.export", "Export Height Map…", Self(None)).icon(Icon::Download)]
    }
}

impl Command for ExportHeights {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Ground::of(bench.require_tab()?)
            .map(drop)
            .ok_or("The level has no terrain")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::writing(
            "Export a Height Map",
            "Export",
            EXTENSIONS,
            NewFile::after(bench.tab(), "png"),
        );
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let tab = bench.require_tab()?;
        let (document, field) = (
            tab.document().clone(),
            Ground::of(tab)
                .ok_or("The level has no terrain")?
                .terrain
                .field
                .clone(),
        );
        bench.jobs.write("Writing the height map".to_owned(), bench.now, move || {
            let written = height_map::encode(&field, &path).and_then(|Encoded { bytes, heights }| Outputs::new(&document, &path)?.write(&bytes).map(|()| heights));
            or_alert(written, "Cannot export the height map".to_owned(), |bench, [black, white]| {
                bench.toast(Severity::Info, format!("Exported the heights. Black is {black:.2} m, and white is {white:.2} m."));
            })
        });
        Ok(())
    }
}

/// Gives the layer that has an index a picture from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseLayerPicture(pub usize, pub Option<PathBuf>);

impl Command for ChooseLayerPicture {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (dialog, layer) = (
            FileDialog::reading("Choose a Texture", "Choose", PICTURES),
            self.0,
        );
        if let Some(path) = dialog.path(bench, &self.1, move |path| Self(layer, path))? {
            bring_in(bench, path, read_picture, move |_, picture| {
                ChangeLayer(layer, LayerChange::Picture(picture))
            });
        }
        Ok(())
    }
}
