//! Reshape mode on a mesh: choosing flat faces, to give them a material.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_geom::TriMesh;
use maquette_scene::{Drawable, Kind, Slot, Workspace};

use crate::{
    command::AnyCommand,
    commands::select::Select,
    elements::{Elements, SelectElements},
    tab::Tab,
    tool::{Hint, Press, View},
    viewport::painter::Painter,
};

/// The most selected triangles that are highlighted.
const MOST_SHADED: usize = 4000;

pub const HINTS: &[Hint] = &[("Click", "Select a face"), ("Shift+Click", "Add or remove")];

/// In Reshape mode, the selected triangles of the selected mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectedFaces(pub BTreeSet<u32>);

impl Elements for SelectedFaces {}

pub fn click(view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
    let (slot, mut face) = face_at(view, press.at)?;
    if (press.modifiers.shift || press.modifiers.ctrl) && view.tab.only_selected() == Some(slot) {
        face = &view.tab.state::<SelectedFaces>().0 ^ &face;
    }
    let mesh = view.tab.graph()[slot].address.clone();
    Some(vec![
        Select::Only(mesh.into()).into(),
        SelectElements(SelectedFaces(face)).into(),
    ])
}

pub fn paint(view: &View, painter: &mut Painter) {
    let Some((mesh, world_from_mesh)) = view
        .tab
        .only_selected()
        .and_then(|slot| mesh_in(view.tab, slot))
    else {
        return;
    };
    let faces = view
        .tab
        .state::<SelectedFaces>()
        .0
        .range(..mesh.triangles().len() as u32);
    for &triangle in faces.take(MOST_SHADED) {
        let corners = mesh
            .corners(triangle)
            .map(|at| view.viewpoint.project(world_from_mesh.transform_point3(at)));
        if let [Some(a), Some(b), Some(c)] = corners {
            painter.polygon(&[a, b, c], view.style.selection.faded(0.35));
        }
    }
}

fn face_at(view: &View, pixel: Vec2) -> Option<(Slot, BTreeSet<u32>)> {
    let graph = view.tab.graph();
    let hits = graph.pick(&view.viewpoint, pixel, 0.0);
    let slot = hits.iter().find(|hit| !graph[hit.slot].locked)?.slot;
    let (mesh, world_from_mesh) = mesh_in(view.tab, slot)?;
    let (triangle, _) = mesh.hit_index(
        view.viewpoint
            .ray(pixel)
            .transformed(world_from_mesh.inverse()),
    )?;
    Some((slot, mesh.flat_face(triangle)))
}

fn mesh_in(tab: &Tab, slot: Slot) -> Option<(&Arc<TriMesh>, Affine3A)> {
    let placed = &tab.graph()[slot];
    match (&placed.node.kind, &placed.drawable) {
        _ if tab.tooling.workspace != Workspace::Level || placed.is_skinned() => None,
        (
            Kind::Mesh(_),
            Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }),
        ) => Some((mesh, *world_from_local)),
        _ => None,
    }
}
