//! The mesh that is being reshaped, and which of its parts are selected.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_geom::TriMesh;
use maquette_model::{Edge, Element, Elements, Model};
use maquette_scene::{Address, Workspace};
use maquette_workbench::{
    commands::modes::mode_named,
    elements,
    error::Reason,
    hooks::TabHook,
    mode::Mode,
    tab::Tab,
    tools::{faces::SelectedFaces, translate::MoveTool},
};

use super::mode::MeshMode;
use crate::{
    cutters::uncut_of,
    geometry::{Polygons, keeps_texture_scale, mesh_of, stretch_of},
};

/// What a tab remembers about reshaping.
pub struct Reshaping {
    subject: Option<Arc<Subject>>,
    /// During a drag, the mesh and the selection as they were at the press.
    pub at_press: Option<(Arc<Subject>, Elements)>,
    /// Why the drag cannot do what the pointer now asks.
    pub refusal: Option<String>,
    /// The distance that Extrude, Inset and Bevel use when they are not dragged.
    pub distance: f32,
}

/// A mesh as it is reshaped.
pub struct Subject {
    /// The node that holds the triangles. For a mesh that has cutters, this is its uncut shape.
    pub address: Address,
    pub triangles: Arc<TriMesh>,
    pub polygons: Polygons,
    pub edges: BTreeMap<Edge, Vec<u32>>,
    pub normals: Vec<Vec3>,
}

/// The selected parts of the subject. Their kind is the one that a click picks.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectedParts(pub Elements);

impl Default for Reshaping {
    fn default() -> Self {
        Self {
            subject: None,
            at_press: None,
            refusal: None,
            distance: 0.1,
        }
    }
}

impl Default for SelectedParts {
    fn default() -> Self {
        Self(Elements::none(Element::Face))
    }
}

impl elements::Elements for SelectedParts {
    fn forget(&mut self) {
        self.0 = Elements::none(self.0.element());
    }
}

impl Subject {
    pub fn model(&self) -> &Model {
        &self.polygons.model
    }

    pub fn world_from_model(&self, tab: &Tab) -> Affine3A {
        self.polygons
            .world_from_model(tab.document().world_from_node(&self.address))
    }

    /// The triangles of some faces.
    pub fn triangles_of<'a>(&'a self, elements: &'a Elements) -> impl Iterator<Item = u32> {
        let is_chosen = move |face: &Option<u32>| matches!((elements, face), (Elements::Faces(faces), Some(face)) if faces.contains(face));
        (0..)
            .zip(&self.polygons.face_of)
            .filter(move |(_, face)| is_chosen(face))
            .map(|(triangle, _)| triangle)
    }

    /// The faces of some triangles.
    pub fn faces_of(&self, triangles: impl IntoIterator<Item = u32>) -> Elements {
        Elements::Faces(
            triangles
                .into_iter()
                .filter_map(|triangle| *self.polygons.face_of.get(triangle as usize)?)
                .collect(),
        )
    }
}

pub fn subject(tab: &Tab) -> Result<&Arc<Subject>, Reason> {
    tab.state::<Reshaping>().subject.as_ref().ok_or(
        match tab.tooling.mode.info().name == MeshMode.info().name {
            true => {
                "Select a mesh of up to 50,000 triangles, with no bones, morph targets or lines"
            }
            false => "Select a mesh in Reshape mode",
        },
    )
}

pub fn selected(tab: &Tab) -> &Elements {
    &tab.state::<SelectedParts>().0
}

/// Where the selected parts' vertices are in the world.
pub fn selected_points(tab: &Tab) -> Vec<Vec3> {
    let Ok(subject) = subject(tab) else {
        return Vec::new();
    };
    let (model, world_from_model) = (subject.model(), subject.world_from_model(tab));
    let vertices = model.vertices_of(selected(tab)).into_iter();
    vertices
        .map(|vertex| world_from_model.transform_point3(model.positions()[vertex as usize]))
        .collect()
}

/// Selects parts, and tells the material panel of the triangles among them.
pub fn select(tab: &mut Tab, elements: Elements) {
    let shown = subject(tab)
        .ok()
        .filter(|subject| tab.selection().contains(&subject.address));
    let triangles = shown
        .into_iter()
        .flat_map(|subject| subject.triangles_of(&elements))
        .collect();
    tab.select_elements(SelectedFaces(triangles));
    tab.select_elements(SelectedParts(elements));
}

/// The node to reshape and its triangles, if the selection is one mesh that can be.
pub fn reshapable(tab: &Tab) -> Option<(Address, &Arc<TriMesh>)> {
    let (document, placed) = (tab.document(), &tab.graph()[tab.only_selected()?]);
    mesh_of(&placed.node)
        .filter(|_| !placed.locked && tab.tooling.workspace == Workspace::Level)?;
    let uncut = placed.address.own().and_then(|id| uncut_of(document, id));
    let address = uncut.map_or_else(|| placed.address.clone(), Address::from);
    let triangles = document.triangles(&address, mesh_of(&*document.resolve(&address)?)?.source)?;
    Model::check_mesh(triangles, Model::MOST_TRIANGLES)
        .ok()
        .map(|()| (address, triangles))
}

/// Keeps the subject in step with the selection and the document.
pub struct StateHook;

impl TabHook for StateHook {
    fn selection_changed(&self, tab: &mut Tab) {
        refresh(tab);
        if tab.state::<Reshaping>().subject.is_some() {
            select(tab, Elements::none(selected(tab).element()));
        }
    }

    fn mode_changed(&self, tab: &mut Tab) {
        refresh(tab);
    }

    fn workspace_changed(&self, tab: &mut Tab) {
        refresh(tab);
    }

    fn document_changed(&self, tab: &mut Tab) {
        refresh(tab);
    }

    fn step_committed(&self, tab: &mut Tab) {
        tab.state_mut::<Reshaping>().at_press = None;
    }

    fn step_rolled_back(&self, tab: &mut Tab) {
        if let Some((_, elements)) = tab.state_mut::<Reshaping>().at_press.take() {
            select_if_there(tab, elements);
        }
    }
}

/// Selects parts, unless the subject has changed so that it lacks some.
pub fn select_if_there(tab: &mut Tab, elements: Elements) {
    if subject(tab).is_ok_and(|subject| subject.model().has(&elements)) {
        select(tab, elements);
    }
}

fn refresh(tab: &mut Tab) {
    // Shapes have a Reshape mode of their own, and the selection says which of the two is meant.
    let name = MeshMode.info().name;
    if tab.tooling.mode.info().name == name
        && let Ok(mode) = mode_named(tab, name)
    {
        tab.tooling.mode = mode;
    }
    let is_on = tab.tooling.mode.is::<MeshMode>();
    if is_on && !MeshMode.tools(tab).contains(&tab.tooling.tool) {
        tab.tooling.tool = &MoveTool;
    }
    let (known, document) = (&tab.state::<Reshaping>().subject, tab.document());
    let wanted = is_on.then(|| reshapable(tab)).flatten();
    let is_same = match (known, &wanted) {
        (Some(known), Some((address, triangles))) => {
            known.address == *address && Arc::ptr_eq(&known.triangles, triangles)
        }
        (None, None) => return,
        _ => false,
    };
    let is_current = |known: &Arc<Subject>| {
        known.polygons.stretch == stretch_of(document, &known.address)
            && document
                .resolve(&known.address)
                .is_some_and(|node| keeps_texture_scale(&node) == known.model().keeps_texture_scale)
    };
    if is_same && known.as_ref().is_some_and(is_current) {
        return;
    }
    let subject = wanted.and_then(|(address, triangles)| {
        let polygons = Polygons::of(document, &address).ok()?;
        let model = &polygons.model;
        let normals = model
            .faces()
            .iter()
            .map(|face| face.normal(model.positions()))
            .collect();
        Some(Arc::new(Subject {
            address,
            triangles: triangles.clone(),
            edges: model.edges(),
            normals,
            polygons,
        }))
    });
    let before = selected(tab).clone();
    tab.state_mut::<Reshaping>().subject = subject;
    select(tab, Elements::none(before.element()));
    if is_same {
        select_if_there(tab, before);
    }
}
