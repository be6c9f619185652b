//! The operations on selected elements. They give the engine's mesh edits the user's settings, in
//! the mesh's own space.

use glam::Vec3;
use maquette_geom::Ray;
use maquette_nav::{
    InMesh, Refusal, Selection, edit,
    edit::{Edited, Merge},
};
use maquette_scene::NodeId;
use maquette_workbench::tab::Tab;
use serde::{Deserialize, Serialize};

use crate::{
    cache::WalkmeshCache,
    state::{EditedMesh, WalkmeshModeState},
};

/// Drop to Floor starts this far over a vertex, in metres, so that it also lifts one that has sunk.
const HEADROOM: f32 = 0.5;

/// A command that changes the selected elements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    MergeAtCentre,
    MergeAtCursor,
    MergeByDistance,
    SplitFaces,
    SplitEdges,
    FlipEdges,
    Extrude,
    Bevel,
    Dissolve,
    Delete,
    MakeFace,
    FillHoles,
    Bridge,
    FlipNormals,
    Simplify,
    DropToFloor,
    Paint(u32),
    /// Fills from a face with the current material.
    Flood(u32),
    /// Marks a transition to a room, or clears it.
    Lead(Option<NodeId>),
}

impl Operation {
    /// The title of the operation's step in the history.
    pub fn title(self) -> &'static str {
        match self {
            Self::MergeAtCentre | Self::MergeAtCursor | Self::MergeByDistance => "Merge vertices",
            Self::SplitFaces => "Split faces",
            Self::SplitEdges => "Split edges",
            Self::FlipEdges => "Flip edges",
            Self::Extrude => "Extrude",
            Self::Bevel => "Bevel",
            Self::Dissolve => "Dissolve",
            Self::Delete => "Delete faces",
            Self::MakeFace => "Make a face",
            Self::FillHoles => "Fill holes",
            Self::Bridge => "Bridge",
            Self::FlipNormals => "Flip normals",
            Self::Simplify => "Simplify",
            Self::DropToFloor => "Drop vertices",
            Self::Paint(_) | Self::Flood(_) => "Paint faces",
            Self::Lead(Some(_)) => "Mark a transition",
            Self::Lead(None) => "Clear a transition",
        }
    }

    /// Whether the operation needs a selection. The others act on the whole mesh when nothing is
    /// selected.
    pub fn needs_elements(self) -> bool {
        !matches!(
            self,
            Self::Simplify | Self::MergeByDistance | Self::Flood(_)
        )
    }

    pub fn apply(
        self,
        tab: &Tab,
        EditedMesh {
            slot,
            placed,
            mesh,
            elements,
        }: EditedMesh,
    ) -> Edited {
        let refusal = |reason: &str| Refusal(reason.to_owned());
        let index = tab
            .state::<WalkmeshCache>()
            .index(slot)
            .ok_or_else(|| refusal("select a walkmesh"))?;
        let (elements, settings, topology) = (
            &**elements,
            tab.state::<WalkmeshModeState>().settings,
            index.topology(),
        );
        let mesh_from_world = placed.world_from_node.inverse();
        let local = |metres: f32| metres * mesh_from_world.matrix3.x_axis.length();
        match self {
            Self::MergeAtCentre => edit::merge(mesh, elements, Merge::AtCentre),
            Self::MergeAtCursor => {
                let cursor = tab.state::<WalkmeshModeState>().cursor.ok_or_else(|| {
                    refusal("cannot merge at the cursor: click or point at a place first")
                })?;
                edit::merge(
                    mesh,
                    elements,
                    Merge::At(mesh_from_world.transform_point3(cursor)),
                )
            }
            Self::MergeByDistance => {
                let all = elements
                    .is_empty()
                    .then(|| Selection::all(mesh, elements.element()));
                edit::merge(
                    mesh,
                    all.as_ref().unwrap_or(elements),
                    Merge::ByDistance(local(settings.tolerance)),
                )
            }
            Self::SplitFaces => edit::split_faces(mesh, elements),
            Self::SplitEdges => edit::split_edges(mesh, elements),
            Self::FlipEdges => edit::flip_edges(mesh, elements),
            Self::Extrude => edit::extrude(
                mesh,
                elements,
                edit::extrusion_direction(mesh, topology, elements) * local(settings.extrusion),
                tab.document().surfaces(),
            ),
            Self::Bevel => edit::bevel(mesh, elements, local(settings.bevel)),
            Self::Dissolve => edit::dissolve(mesh, elements),
            Self::Delete => edit::delete(mesh, elements),
            Self::MakeFace => edit::face_from_vertices(mesh, elements, settings.material),
            Self::FillHoles => edit::fill_holes(mesh, elements),
            Self::Bridge => edit::bridge(mesh, elements),
            Self::FlipNormals => edit::flip_normals(mesh, elements),
            Self::Simplify => edit::simplify(mesh, elements, local(settings.tolerance)),
            Self::Paint(material) => edit::paint(mesh, elements, material),
            Self::Flood(face) => Ok((
                edit::flood_fill(mesh, topology, face, settings.material)?.0,
                elements.clone(),
            )),
            Self::Lead(room) => edit::set_transition(mesh, elements, room),
            Self::DropToFloor => {
                let graph = tab.graph();
                let floor = |vertex| {
                    let origin = placed.world_from_node.transform_point3(mesh.vertex(vertex))
                        + Vec3::Z * HEADROOM;
                    let hit = graph.cast(
                        Ray {
                            origin,
                            direction: Vec3::NEG_Z,
                        },
                        &|slot| graph[slot].node.has_surface(),
                    )?;
                    Some((vertex, mesh_from_world.transform_point3(hit.point())))
                };
                let moves = Vec::from_iter(elements.vertices(mesh).into_iter().filter_map(floor));
                if moves.is_empty() {
                    return Err(refusal("cannot drop these: there is no floor under them"));
                }
                Ok((
                    mesh.with_vertices(moves).map_err(Refusal)?,
                    elements.clone(),
                ))
            }
        }
    }
}
