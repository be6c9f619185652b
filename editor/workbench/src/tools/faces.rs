//! Reshape mode on a mesh: choosing flat faces, to give them a material.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec2};
use maquette_geom::TriMesh;
use maquette_scene::{Drawable, Kind, Slot, Workspace};

use crate::{
    Workbench,
    commands::{Command, Select, feature::FeatureCommand},
    hooks::TabHook,
    tab::Tab,
    tools::{Hint, Press},
    viewport::{Painter, View},
};

/// Past this many, the rest of the selected triangles are not shaded.
const MOST_SHADED: usize = 4000;

pub const HINTS: &[Hint] = &[("Click", "Select a face"), ("Shift+Click", "Add or remove")];

pub fn click(view: &View, press: &Press) -> Option<Vec<Command>> {
    let (slot, mut face) = face_at(view, press.at)?;
    if (press.modifiers.shift || press.modifiers.ctrl) && view.tab.only_selected() == Some(slot) {
        face = &view.tab.state::<SelectedFaces>().0 ^ &face;
    }
    let mesh = view.tab.graph()[slot].address.clone();
    Some(vec![
        Select::Only(mesh.into()).into(),
        SelectFaces(face).into(),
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

/// In Reshape mode, the selected triangles of the selected mesh.
#[derive(Default)]
pub struct SelectedFaces(pub BTreeSet<u32>);

/// Selects triangles of the selected mesh.
#[derive(Debug, PartialEq)]
pub struct SelectFaces(pub BTreeSet<u32>);

impl FeatureCommand for SelectFaces {
    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        *bench.active_tab()?.state_mut() = SelectedFaces(self.0.clone());
        Ok(())
    }
}

/// Deselects the faces whenever their numbers may have lost their meaning.
pub struct FaceHooks;

impl TabHook for FaceHooks {
    fn reloaded(&self, tab: &mut Tab, _: &mut Tab) {
        deselect(tab);
    }

    fn selection_changed(&self, tab: &mut Tab) {
        deselect(tab);
    }

    fn mode_changed(&self, tab: &mut Tab) {
        deselect(tab);
    }

    fn history_moved(&self, tab: &mut Tab) {
        deselect(tab);
    }
}

fn deselect(tab: &mut Tab) {
    tab.state_mut::<SelectedFaces>().0.clear();
}
