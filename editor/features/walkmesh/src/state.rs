//! Walkmesh mode: what is selected in a mesh, and what is known of the level's ground.
//!
//! One mesh is edited at a time. It is the selected node, and a click on another selects that.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::Aabb;
use maquette_nav as nav;
use maquette_nav::{Element, MeshIndex, Path, Place, edit::Corner};
use maquette_scene::{Kind, Placed, Version, Walkmesh};
use maquette_workbench::{
    elements::Elements,
    ground::Ground,
    tab::Tab,
    transform_target::{TransformTarget, rigid_frame},
};

use super::cache::WalkmeshCache;

const MOST_REMEMBERED: usize = 128;

/// What a tab remembers in Walkmesh mode. None of it is saved with the document.
pub struct WalkmeshModeState {
    pub settings: Settings,
    /// Where the pointer last clicked or opened a menu, in the world.
    pub cursor: Option<Vec3>,
    /// The corners of the face that is being drawn, each with its place in the world.
    pub draft: Vec<(Corner, Vec3)>,
    /// The ends of the path, as far as they have been placed.
    pub ends: Vec<Vec3>,
    /// Where the test sphere was dropped from.
    pub probe: Option<Vec3>,
    pub path: Option<(Query, Option<Path>)>,
    /// What was selected in recent states of the document, so that undo can bring it back.
    remembered: Vec<(Version, SelectedElements)>,
}

/// The ground's revision, and the ends of a path.
type Query = (u64, [Vec3; 2]);

/// The settings of Walkmesh mode's tools and operations. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The material that the brush, the fill and new faces use.
    pub material: u32,
    pub brush_radius: f32,
    pub extrusion: f32,
    pub bevel: f32,
    /// The distance for merging by distance, and for simplifying.
    pub tolerance: f32,
    pub agent: nav::Settings,
}

impl Default for WalkmeshModeState {
    fn default() -> Self {
        let agent = nav::Settings::default();
        Self {
            settings: Settings {
                material: agent.material,
                brush_radius: 0.0,
                extrusion: 1.0,
                bevel: 0.25,
                tolerance: 0.05,
                agent,
            },
            cursor: None,
            draft: Vec::new(),
            ends: Vec::new(),
            probe: None,
            path: None,
            remembered: Vec::new(),
        }
    }
}

impl WalkmeshModeState {
    pub fn path(&self) -> Option<&Path> {
        self.path.as_ref()?.1.as_ref()
    }

    /// Notes what is selected in a state of the document.
    pub fn remember(&mut self, version: Version, elements: SelectedElements) {
        self.remembered.retain(|(known, _)| *known != version);
        self.remembered
            .drain(..self.remembered.len().saturating_sub(MOST_REMEMBERED));
        self.remembered.push((version, elements));
    }

    /// What was selected in a state of the document, if that is remembered.
    pub fn recall(&self, version: Version) -> Option<SelectedElements> {
        let (_, elements) = self
            .remembered
            .iter()
            .find(|(known, _)| *known == version)?;
        Some(elements.clone())
    }
}

/// The selected elements of the selected mesh. Their kind is the one that clicks select.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectedElements(pub Arc<nav::Selection>);

impl Default for SelectedElements {
    fn default() -> Self {
        Self(Arc::new(nav::Selection::none(Element::Face)))
    }
}

impl Elements for SelectedElements {
    fn forget(&mut self) {
        if !self.0.is_empty() {
            self.0 = Arc::new(nav::Selection::none(self.0.element()));
        }
    }
}

pub fn is_editable(placed: &Placed) -> bool {
    placed.visible && !placed.locked
}

/// The mesh that Walkmesh mode is editing.
pub fn edited_mesh(tab: &Tab) -> Option<(&Placed, &Walkmesh)> {
    let placed = &tab.graph()[tab
        .only_selected()
        .filter(|_| tab.tooling.mode.edits_walkmeshes())?];
    match &placed.node.kind {
        Kind::Walkmesh(mesh) if is_editable(placed) => Some((placed, mesh)),
        _ => None,
    }
}

pub fn edited_index(tab: &Tab) -> Option<&MeshIndex> {
    edited_mesh(tab).and(tab.state::<WalkmeshCache>().index(tab.only_selected()?))
}

/// Where the selected vertices are in the world.
pub fn selected_vertices(tab: &Tab) -> Vec<Vec3> {
    let Some((placed, mesh)) = edited_mesh(tab) else {
        return Vec::new();
    };
    let vertices = tab.state::<SelectedElements>().0.vertices(mesh).into_iter();
    vertices
        .map(|vertex| placed.world_from_node.transform_point3(mesh.vertex(vertex)))
        .collect()
}

/// The selected elements, as the gizmos see them.
pub fn element_target(tab: &Tab) -> Option<TransformTarget> {
    let (placed, mesh) = edited_mesh(tab)?;
    let vertices = selected_vertices(tab);
    Some(TransformTarget {
        pivot: placed
            .world_from_node
            .transform_point3(tab.state::<SelectedElements>().0.centre(mesh)?),
        anchor: *vertices.first()?,
        local_axes: Quat::from_mat3a(&rigid_frame(tab.graph(), tab.only_selected()?).matrix3),
        world_from_box: Affine3A::IDENTITY,
        bounds: Aabb::from_points(vertices),
    })
}

pub fn path_between(tab: &Tab, from: Vec3, to: Vec3) -> Option<Path> {
    let ground = tab.state::<Ground>().known()?;
    ground.path(ground.locate(from)?, ground.locate(to)?)
}

/// Where the test sphere has landed.
pub fn probe_landing(tab: &Tab) -> Option<Place> {
    let from = tab.state::<WalkmeshModeState>().probe?;
    tab.state::<Ground>().known()?.under(from)
}

/// Selects elements of the mesh that is being edited.
pub fn select_elements(tab: &mut Tab, elements: nav::Selection) {
    tab.select_elements(SelectedElements(Arc::new(elements)));
}

/// Notes what is selected in the document's present state, so that undo can bring it back.
pub fn remember_elements(tab: &mut Tab) {
    let (version, elements) = (
        tab.history().version(),
        tab.state::<SelectedElements>().clone(),
    );
    tab.state_mut::<WalkmeshModeState>()
        .remember(version, elements);
}
