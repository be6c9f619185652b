//! Commands for pictures, and for artwork that has been kept from SVG.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Mat2, Vec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::{Bitmap, Transform};
use maquette_interchange::artwork_as_shapes;
use maquette_scene::{
    Address, Artwork, Document, EditError, FileError, Graph, Kind, Linked, Node, NodeId,
    PIXELS_PER_METRE, Picture, Placed, Position, Resource, Selection, Transaction, embed_image,
    read_bytes, split_stretch,
};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit, describe},
    edits::naming::{at_top_level, file_stem},
    error::{CommandError, CommandResult, Reason, require},
    files::{
        dialog::FileDialog,
        paths::{PICTURES, file_name},
        work::bring_in,
    },
    menus::{Action, NamedCommand, ScriptInfo},
    viewport::picking::landing,
};
use serde::{Deserialize, Serialize};

/// Copies a picture into the drawing, at its own size if that fits the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddPicture(pub Option<PathBuf>);

impl NamedCommand for AddPicture {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "add.picture_of",
        example: r#""label.png""#,
        summary: "Copies a picture into the drawing, in the middle of the view.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("add.picture", "Picture…", Self(None)).icon(Icon::ImagePlus)]
    }
}

impl Command for AddPicture {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Picture", "Choose", PICTURES);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            let at = landing(bench, None);
            let room = bench.view().map_or(1.0, |it| {
                it.viewpoint.pixel_size(at) * it.viewpoint.rect().size().min_element() * 0.8
            });
            bring_in(bench, path, read_picture, move |_, image| {
                let size = size_of_picture(&image);
                PlacePicture {
                    size: size * (room / size.max_element()).min(1.0),
                    image,
                    at,
                }
            });
        }
        Ok(())
    }
}

/// Gives the selected pictures another file. Each keeps its width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ReplacePicture(pub Option<PathBuf>);

impl NamedCommand for ReplacePicture {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "picture.replace",
            "Replace Picture…",
            Self(None),
        )]
    }
}

impl Command for ReplacePicture {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            active(bench).is_some_and(|it| matches!(it.node.kind, Kind::Picture(_))),
            "Select a picture",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Picture", "Choose", PICTURES);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            bring_in(bench, path, read_picture, |_, image| SetPicture(image));
        }
        Ok(())
    }
}

/// Makes the selected artwork into shapes, text and pictures, and says what those lack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BreakApart;

impl NamedCommand for BreakApart {
    fn actions() -> Vec<Action> {
        vec![Action::new("arrange.break_apart", "Break Artwork Apart", Self).icon(Icon::Ungroup)]
    }
}

impl Command for BreakApart {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_artwork(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (placed, artwork) = selected_artwork(bench)?;
        let stretch = split_stretch(placed.world_from_node).map_or(Mat2::IDENTITY, |it| it.0);
        let parts = artwork_as_shapes(artwork, stretch)
            .map_err(|error| CommandError::Refused(error.cause))?;
        bench.edit(
            &PutParts(placed.address.clone(), Arc::new(parts.document)),
            None,
        )?;
        // The lines that the notes name are those of a source that nobody sees.
        let losses = parts
            .notes
            .iter()
            .map(|note| note.rsplit_once(" (").map_or(&**note, |it| it.0));
        losses.for_each(|loss| bench.toast(Severity::Warning, loss));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct PlacePicture {
    image: Linked<Bitmap>,
    at: Vec3,
    size: Vec2,
}

impl Edit for PlacePicture {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let picture = Picture {
            image: tx.share_resource(Resource::Image(self.image.clone())),
            size: self.size,
            crisp: false,
        };
        Ok(Some(vec![at_top_level(
            tx,
            &file_stem(&self.image.path),
            Kind::Picture(picture),
            Transform::at(self.at),
        )?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", file_stem(&self.image.path))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
struct SetPicture(Linked<Bitmap>);

impl Edit for SetPicture {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let (image, size) = (
            tx.share_resource(Resource::Image(self.0.clone())),
            size_of_picture(&self.0),
        );
        for address in targets.iter() {
            tx.edit(address, |node| {
                if let Kind::Picture(picture) = &mut node.kind {
                    (picture.image, picture.size) = (image, size * picture.size.x / size.x);
                }
            })?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Replace the picture of {}", describe(graph, targets))
    }
}

/// Makes a node a group of another document's nodes.
#[derive(Clone, Debug, PartialEq)]
struct PutParts(Address, Arc<Document>);

impl Edit for PutParts {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let id = tx.own_id(&self.0)?;
        tx.edit(&self.0, |node| node.kind = Kind::Group)?;
        // A graft would keep the parts' places in the world, and theirs are within the group.
        let mut pending = vec![(NodeId::ROOT, id)];
        while let Some((original, copy)) = pending.pop() {
            for child in self.1.children(original) {
                let mut node = Node::clone(self.1.node(child).ok_or(EditError::Gone)?);
                if let Kind::Picture(picture) = &mut node.kind {
                    picture.image = tx.share_resource(
                        self.1
                            .resource(picture.image)
                            .ok_or(EditError::Gone)?
                            .clone(),
                    );
                }
                pending.push((child, tx.insert(Position::LastIn(copy), node)?));
            }
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Break {} apart", describe(graph, targets))
    }
}

fn active(bench: &Workbench) -> Option<&Placed> {
    let tab = bench.tab()?;
    Some(&tab.graph()[tab.graph().find(tab.selection().active()?)?]).filter(|it| !it.locked)
}

fn selected_artwork(bench: &Workbench) -> Result<(&Placed, &Artwork), Reason> {
    match active(bench) {
        Some(placed) if let Kind::Artwork(artwork) = &placed.node.kind => Ok((placed, artwork)),
        _ => Err("Select artwork that has been kept from an SVG drawing"),
    }
}

fn read_picture(path: &Path) -> Result<Linked<Bitmap>, FileError> {
    let name = file_name(path);
    let image = embed_image(&name, read_bytes(path)?.into());
    match &image.content {
        Ok(_) => Ok(image),
        Err(cause) => Err(FileError::new(
            path,
            cause.trim_start_matches(&format!("{name}: ")),
        )),
    }
}

/// In metres, at one of its pixels to a prop's.
fn size_of_picture(image: &Linked<Bitmap>) -> Vec2 {
    image
        .content
        .as_ref()
        .map_or(Vec2::ONE, |bitmap| bitmap.size().as_vec2())
        / PIXELS_PER_METRE
}
