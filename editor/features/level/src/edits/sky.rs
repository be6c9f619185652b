//! Choosing the sky of a document.

use std::path::PathBuf;

use maquette_geom::{Bitmap, BuiltInSky};
use maquette_scene::{
    Address, Graph, Linked, Resource, ResourceId, Selection, SkyFields, Transaction, Value,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit},
    error::CommandResult,
    files::{
        dialog::FileDialog,
        paths::PICTURES,
        work::{bring_in, read_picture},
    },
    menus::{NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum SetSky {
    None,
    BuiltIn(BuiltInSky),
    Picture(Linked<Bitmap>),
}

impl Edit for SetSky {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        match self {
            Self::Picture(image) => {
                tx.set_resource(ResourceId::SKY, Resource::Image(image.clone()))
            }
            _ if tx.resource(ResourceId::SKY).is_some() => tx.remove_resource(ResourceId::SKY),
            _ => {}
        }
        tx.edit(&Address::root(), |root| {
            root.fields.remove(SkyFields::SKY);
            if let Self::BuiltIn(sky) = self {
                root.fields.insert(
                    SkyFields::SKY.to_owned(),
                    Value::Text(sky.name().to_owned()),
                );
            }
        })?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Change the sky".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Makes a picture from a file the sky.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ChooseSkyFile(pub Option<PathBuf>);

impl NamedCommand for ChooseSkyFile {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "level.sky_from",
        example: r#""meadow.hdr""#,
        summary: "Lights the document with a panorama.",
    });
}

impl Command for ChooseSkyFile {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Panorama for the Sky", "Choose", PICTURES);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            bring_in(bench, path, read_picture, |_, picture| {
                SetSky::Picture(picture)
            });
        }
        Ok(())
    }
}
