//! Walkmesh mode: what is selected in a mesh, and what is known of the level's ground.
//!
//! The selected node is the mesh that was clicked last. Elements of other meshes can be selected along with its own.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::Aabb;
use maquette_nav as nav;
use maquette_nav::{Element, InMesh, MeshIndex, Path, Place, edit::Corner};
use maquette_scene::{Address, Kind, Placed, Slot, Version, Walkmesh};
use maquette_workbench::{
    elements::Elements,
    ground::Ground,
    tab::Tab,
    transform_target::{TransformTarget, rigid_frame},
};

use super::cache::WalkmeshCache;
use crate::edits::{centre_of, describe_elements};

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

/// The elements that are selected in other meshes than the selected one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OtherElements(pub BTreeMap<Address, Arc<nav::Selection>>);

impl Elements for OtherElements {
    fn forget(&mut self) {
        self.0.clear();
    }
}

/// A mesh that is being edited, with its selected elements.
#[derive(Clone, Copy)]
pub struct EditedMesh<'a> {
    pub slot: Slot,
    pub placed: &'a Placed,
    pub mesh: &'a Walkmesh,
    pub elements: &'a Arc<nav::Selection>,
}

/// Every mesh that is being edited. The selected one is last.
pub fn edited_meshes(tab: &Tab) -> Vec<EditedMesh<'_>> {
    let Some((own, _)) = edited_mesh(tab) else {
        return Vec::new();
    };
    let all = tab
        .state::<OtherElements>()
        .0
        .iter()
        .chain([(&own.address, &tab.state::<SelectedElements>().0)]);
    let edited = all.filter_map(|(address, elements)| {
        let slot = tab.graph().find(address)?;
        let placed = &tab.graph()[slot];
        match &placed.node.kind {
            Kind::Walkmesh(mesh) if is_editable(placed) => Some(EditedMesh {
                slot,
                placed,
                mesh,
                elements,
            }),
            _ => None,
        }
    });
    edited.collect()
}

/// How many elements are selected in all meshes, in words.
pub fn describe_selected(tab: &Tab) -> String {
    let others = tab.state::<OtherElements>().0.values();
    describe_elements(
        others
            .chain([&tab.state::<SelectedElements>().0])
            .map(Arc::as_ref),
    )
}

/// Selects elements of some meshes, and the last of those meshes that has any.
pub fn select_in_meshes(tab: &mut Tab, mut selected: Vec<(Address, nav::Selection)>) {
    let Some(own) = selected
        .iter()
        .rposition(|(_, elements)| !elements.is_empty())
        .or(selected.len().checked_sub(1))
    else {
        return;
    };
    let (address, elements) = selected.remove(own);
    tab.select(address.into());
    select_elements(tab, elements);
    let others = selected
        .into_iter()
        .filter(|(_, elements)| !elements.is_empty());
    tab.select_elements(OtherElements(
        others
            .map(|(address, elements)| (address, Arc::new(elements)))
            .collect(),
    ));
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
    let in_world = |EditedMesh {
                        placed,
                        mesh,
                        elements,
                        ..
                    }| {
        Vec::from_iter(
            elements
                .vertices(mesh)
                .into_iter()
                .map(|vertex| placed.world_from_node.transform_point3(mesh.vertex(vertex))),
        )
    };
    edited_meshes(tab)
        .into_iter()
        .rev()
        .flat_map(in_world)
        .collect()
}

/// The selected elements, as the gizmos see them.
pub fn element_target(tab: &Tab) -> Option<TransformTarget> {
    let (edited, vertices) = (edited_meshes(tab), selected_vertices(tab));
    Some(TransformTarget {
        pivot: centre_of(
            edited
                .iter()
                .map(|it| (it.mesh, it.placed.world_from_node, &**it.elements)),
        )?,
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
