//! Things that are wrong with a document but do not stop it from opening.

pub mod review;

use std::{collections::BTreeMap, path::Path};

use maquette_scene::{
    Address, Document, Graph, Kind, Linked, Mesh, Placed, Resource, ResourceId, Shape, Slot,
    Workspace,
};

pub use self::review::Review;
use crate::{
    features::{
        level::{
            checks::rooms::RoomProblems,
            edits::material::{Change as MaterialChange, MaterialEdit},
        },
        puzzle::checks::PuzzleProblems,
    },
    workbench::{
        edits::{Edit, PrefabEdit},
        node_index::{NodeIndex, is_off_origin},
    },
};

/// Something wrong with one node or, if that is the root, with the document as a whole.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Whether it makes `maquette check` answer no.
    pub severity: Severity,
    /// Stable, for scripts.
    pub code: &'static str,
    /// A sentence for the user.
    pub message: String,
    /// What to select in order to mend it. The root stands for the whole document.
    pub node: Address,
    /// The title of a way out, and the edit to make to the node.
    pub(crate) fix: Option<(&'static str, Edit)>,
    /// Of a walkmesh, the ones at fault.
    pub(crate) elements: Option<maquette_nav::Selection>,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The document works, but probably not as it was meant to.
    Warning,
    /// A game could not use the document as it is.
    Error,
}

/// Every problem of a document. `file` is where it is saved.
pub fn check(document: &Document, file: Option<&Path>) -> Vec<Problem> {
    let graph = Graph::new(document);
    let all = Vec::from_iter(graph.subtree(Slot::ROOT));
    let (mut node_index, mut problems) = (NodeIndex::default(), Problems::default());
    node_index.update(document, &graph, &all);
    problems.update(document, file, &graph, &node_index, &all);
    if document.workspace() == Workspace::Level {
        problems.reviewed = review::review(document, file, &graph, &mut None).0;
    }
    problems.iter().cloned().collect()
}

/// A document's problems, kept current by checking only the nodes that change.
#[derive(Default)]
pub(crate) struct Problems {
    of_document: Vec<Problem>,
    of_puzzles: PuzzleProblems,
    of_rooms: RoomProblems,
    of_nodes: BTreeMap<Slot, Problem>,
    /// What a worker found, which may be a moment behind.
    pub reviewed: Vec<Problem>,
}

impl Problems {
    /// The spawn points of the level that stairs would mean by a name.
    pub fn spawns_in(&self, graph: &Graph, file: Option<&Path>, level: &str) -> Vec<String> {
        self.of_puzzles
            .destinations
            .entrances(graph, file, level)
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    pub fn count(&self) -> usize {
        self.of_document.len()
            + self.of_nodes.len()
            + self.of_puzzles.iter().count()
            + self.of_rooms.found.len()
            + self.reviewed.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.of_nodes
            .values()
            .chain(&self.of_document)
            .chain(self.of_puzzles.iter())
            .chain(&self.of_rooms.found)
            .chain(&self.reviewed)
    }

    pub fn update(
        &mut self,
        document: &Document,
        file: Option<&Path>,
        graph: &Graph,
        node_index: &NodeIndex,
        touched: &[Slot],
    ) {
        self.of_document = check_prop(document, graph, node_index);
        self.of_rooms.update(&node_index.survey);
        self.of_puzzles
            .update(document, file, graph, node_index, touched);
        for &slot in touched {
            match graph
                .get(slot)
                .and_then(|placed| check_node(document, placed))
            {
                Some(problem) => self.of_nodes.insert(slot, problem),
                None => self.of_nodes.remove(&slot),
            };
        }
    }
}

fn check_prop(document: &Document, graph: &Graph, node_index: &NodeIndex) -> Vec<Problem> {
    let Some(area) = node_index
        .drawn_area(graph)
        .filter(|_| document.workspace() == Workspace::Prop)
    else {
        return Vec::new();
    };
    let warning = |code, message: &str, fix| Problem {
        elements: None,
        severity: Severity::Warning,
        code,
        message: message.to_owned(),
        node: Address::root(),
        fix: Some(fix),
    };
    let no_grip = node_index.first_grip(graph).is_none().then(|| {
        let fix = Edit::AddAnchor(Address::root(), area.centre().extend(0.0));
        warning(
            "no_grip",
            "The prop has no grip, so nothing can hold it",
            ("Add a Grip", fix),
        )
    });
    let off_origin = is_off_origin(area).then(|| {
        warning(
            "off_origin",
            "The prop is away from its origin",
            ("Center It", Edit::CentreProp),
        )
    });
    no_grip.into_iter().chain(off_origin).collect()
}

/// Why a shape draws nothing, if it does not.
fn emptiness(shape: &Shape) -> Option<&'static str> {
    let has_stroke = shape.stroke.is_some() && shape.pen.width > 0.0;
    let size = shape.outline.path().bounds().size();
    match shape.fill {
        _ if size.max_element() <= 0.0 => Some("has no size"),
        None if !has_stroke => Some("has neither fill nor stroke"),
        _ => (!has_stroke && size.min_element() <= 0.0).then_some("has no area and no stroke"),
    }
}

/// Why some tiles of a set cannot be drawn, if they cannot.
fn fault_of_set(document: &Document, address: &Address, id: ResourceId) -> Option<String> {
    let set = document.tile_set(address, id)?;
    let lost =
        set.images()
            .into_iter()
            .find_map(|image| match document.resource_for(address, image)? {
                Resource::Image(image) => image.content.as_ref().err(),
                _ => None,
            });
    let is_overfull = document
        .atlas(address, id)?
        .is_overfull
        .then_some("its tiles do not fit in 8,192 by 8,192 pixels");
    Some(format!(
        "cannot show all of the tile set “{}”: {}",
        set.name,
        lost.map(String::as_str).or(is_overfull)?
    ))
}

fn has_lost_a_bone(document: &Document, address: &Address, mesh: &Mesh) -> Option<bool> {
    let Resource::Skin(skin) = document.resource_for(address, mesh.skin?)? else {
        return None;
    };
    let is_lost = Vec::from_iter(
        skin.bones
            .iter()
            .map(|bone| document.resolve(&address.beside(bone.node)).is_none()),
    );
    let influences = document.triangles(address, mesh.source)?.influences();
    let mut shares = influences
        .iter()
        .flat_map(|of| of.bones.into_iter().zip(of.weights));
    Some(
        is_lost.contains(&true)
            && shares.any(|(bone, weight)| {
                weight > 0.0 && is_lost.get(usize::from(bone)) == Some(&true)
            }),
    )
}

fn check_node(document: &Document, placed: &Placed) -> Option<Problem> {
    let Placed { address, node, .. } = placed;
    let resource = |id| document.resource_for(address, id);
    let problem = |severity, code, what: String, fix: Option<_>| Problem {
        elements: None,
        severity,
        code,
        message: format!("“{}” {what}", node.name),
        node: address.clone(),
        // A part of a linked file is mended in that file.
        fix: fix.filter(|_| address.own().is_some()),
    };
    match &node.kind {
        Kind::Group | Kind::Anchor(_) | Kind::Joint(_) | Kind::Walkmesh(_) => None,
        Kind::Entity(class) => node.class().is_none().then(|| {
            problem(
                Severity::Warning,
                "unknown_class",
                format!("is of the class `{class}`, which this Maquette does not know"),
                None,
            )
        }),
        Kind::Tiles(layer) => layer
            .sets()
            .iter()
            .find_map(|&set| fault_of_set(document, address, set))
            .map(|what| problem(Severity::Error, "missing_tiles", what, None)),
        Kind::Sprite(tile) => fault_of_set(document, address, tile.set)
            .map(|what| problem(Severity::Error, "missing_tiles", what, None)),
        Kind::Reference(reference) => {
            let Resource::Image(Linked {
                content: Err(cause),
                ..
            }) = resource(reference.image)?
            else {
                return None;
            };
            Some(problem(
                Severity::Warning,
                "missing_reference",
                format!("has lost its picture: {cause}"),
                Some(("Delete", Edit::Delete)),
            ))
        }
        Kind::Shape(shape) => emptiness(shape).map(|why| {
            let what = format!("{why}, so it draws nothing");
            problem(
                Severity::Warning,
                "empty_shape",
                what,
                Some(("Delete", Edit::Delete)),
            )
        }),
        Kind::Mesh(mesh) if has_lost_a_bone(document, address, mesh) == Some(true) => {
            let what = "is bent by a bone that has been deleted".to_owned();
            Some(problem(Severity::Warning, "missing_bone", what, None))
        }
        Kind::Mesh(mesh) => {
            let Resource::Material(material) = resource(mesh.material?)? else {
                return None;
            };
            let pictures = [
                (
                    material.texture,
                    "texture",
                    "missing_texture",
                    "Remove Texture",
                    MaterialChange::Texture(None),
                ),
                (
                    material.lightmap,
                    "lightmap",
                    "missing_lightmap",
                    "Remove Lightmap",
                    MaterialChange::NoLightmap,
                ),
            ];
            pictures
                .into_iter()
                .find_map(|(image, what, code, title, change)| {
                    let Resource::Image(Linked {
                        content: Err(cause),
                        ..
                    }) = resource(image?)?
                    else {
                        return None;
                    };
                    let fix = (title, Edit::Material(MaterialEdit::Change(change)));
                    Some(problem(
                        Severity::Error,
                        code,
                        format!("has lost its {what}: {cause}"),
                        Some(fix),
                    ))
                })
        }
        Kind::Instance(instance) => match resource(instance.prefab())? {
            Resource::Prefab(Linked {
                content: Err(cause),
                ..
            }) => {
                let what = format!("has lost its file: {cause}");
                Some(problem(
                    Severity::Error,
                    "missing_file",
                    what,
                    Some(("Delete", Edit::Delete)),
                ))
            }
            Resource::Prefab(Linked {
                content: Ok(file), ..
            }) => instance
                .overridden()
                .any(|part| file.resolve(part).is_none())
                .then(|| {
                    let what = "has edits to parts that its file no longer has".to_owned();
                    problem(
                        Severity::Warning,
                        "stale_override",
                        what,
                        Some((
                            "Forget Them",
                            Edit::Prefab(PrefabEdit::ForgetStaleOverrides),
                        )),
                    )
                }),
            _ => None,
        },
    }
}
