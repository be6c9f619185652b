//! Each walkmesh as Walkmesh mode picks and draws it. A change updates only the faces that it
//! touched.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Affine3A;
use maquette_draw::{Body, Dot, EditMeshBatch, Facet, Item};
use maquette_geom::Color;
use maquette_nav::{Edge, Element, InMesh, Level, MeshIndex, Selection, Side, normal};
use maquette_scene::{Address, Kind, Placed, Slot, Surfaces};
use maquette_workbench::{
    ground::Ground, overlays::Overlay, tab::Tab, viewport::style::ViewportStyle,
};

use crate::state::{SelectedElements, edited_meshes, probe_landing};

/// The number of faces in one batch.
const PATCH: u32 = 256;
/// The most faces in a square metre before they are marked as too dense.
const MOST_FACES_IN_A_METRE: usize = 24;
const UNKNOWN: Color = Color::rgb(0xE85FC8);
const REACHED: Color = Color::rgb(0x4CD07A);
/// The colour of a face that is cut off. It is dark as well as red, so that colour-blind users can
/// tell it too.
const CUT_OFF: Color = Color::rgb(0x8A2230);
const BLOCKED: Color = Color::rgb(0x3A3F4C);
const DENSE: Color = Color::rgb(0xFF8A2A);

const MATERIALS: Overlay = Overlay::on("overlay.materials", "Show Walkmesh Materials");
const PERIMETER: Overlay = Overlay::on("overlay.perimeter", "Show Perimeter");
const TRANSITIONS: Overlay = Overlay::on("overlay.transitions", "Show Room Transitions");
const ISLANDS: Overlay = Overlay::off("overlay.islands", "Show Islands");
const DENSITY: Overlay = Overlay::off("overlay.density", "Show Over-dense Regions");
const X_RAY: Overlay = Overlay {
    keys: "Alt+Z",
    ..Overlay::off("overlay.x_ray", "X-Ray the Walkmesh")
};
pub const OVERLAYS: [Overlay; 6] = [MATERIALS, PERIMETER, TRANSITIONS, ISLANDS, DENSITY, X_RAY];

const ISLAND_COLORS: [Color; 6] = [
    REACHED,
    Color::rgb(0xFFB020),
    Color::rgb(0xE85FC8),
    Color::rgb(0x4C9AFF),
    Color::rgb(0xFF6B6B),
    Color::rgb(0xB58CFF),
];

#[derive(Default)]
pub struct WalkmeshCache {
    meshes: BTreeMap<Slot, CachedMesh>,
    style: Option<EditStyle>,
    /// It is no part of the style, so that changing it makes no batch again.
    shows_dots: bool,
    /// The ground and the options that the meshes' tints were made from.
    tinted: Option<(Arc<Level>, Tinting)>,
}

struct CachedMesh {
    address: Address,
    index: MeshIndex,
    world_from_mesh: Affine3A,
    selection: Option<Arc<Selection>>,
    /// A colour for each face, if one takes the place of its material's.
    tints: Vec<Option<Color>>,
    patches: Vec<Arc<EditMeshBatch>>,
}

/// The inputs that decide how every face looks.
#[derive(PartialEq)]
struct EditStyle {
    surfaces: Surfaces,
    viewport: ViewportStyle,
    colours: bool,
    perimeter: bool,
    transitions: bool,
    x_ray: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Tinting {
    islands: bool,
    density: bool,
    /// The island that the test sphere is on.
    reached: Option<usize>,
}

impl WalkmeshCache {
    pub fn index(&self, slot: Slot) -> Option<&MeshIndex> {
        self.meshes.get(&slot).map(|cached| &cached.index)
    }

    /// Catches up with a tab, and returns the new items of each slot whose picture has changed.
    pub fn follow(&mut self, tab: &Tab, viewport: &ViewportStyle) -> Vec<(Slot, Vec<Item>)> {
        let (graph, tooling) = (tab.graph(), &tab.tooling);
        let is_shown = |slot: &Slot| tooling.mode.edits_walkmeshes() && graph[*slot].visible;
        let shown = BTreeSet::from_iter(tab.node_index().walkmeshes().filter(is_shown));
        let gone = self.meshes.extract_if(.., |slot, cached| {
            !shown.contains(slot) || graph[*slot].address != cached.address
        });
        let mut changes = Vec::from_iter(gone.map(|(slot, _)| (slot, Vec::new())));
        if shown.is_empty() {
            return changes;
        }
        let style = EditStyle {
            surfaces: tab.document().surfaces().clone(),
            viewport: *viewport,

            colours: MATERIALS.is_shown(tab),
            perimeter: PERIMETER.is_shown(tab),
            transitions: TRANSITIONS.is_shown(tab),
            x_ray: X_RAY.is_shown(tab),
        };
        let tinting = Tinting {
            islands: ISLANDS.is_shown(tab),
            density: DENSITY.is_shown(tab),
            reached: probe_landing(tab).map(|place| place.island),
        };
        let ground = tab
            .state::<Ground>()
            .known()
            .filter(|_| tinting != Tinting::default());
        let tinted = ground.map(|level| (level.clone(), tinting));
        let key = |tinted: &Option<(Arc<Level>, Tinting)>| {
            tinted
                .as_ref()
                .map(|(level, tinting)| (Arc::as_ptr(level), *tinting))
        };
        let retints = key(&tinted) != key(&self.tinted) || shown.len() != self.meshes.len();
        let mut tints = tinted
            .as_ref()
            .filter(|_| retints)
            .map(|(level, tinting)| tinting.apply(level))
            .unwrap_or_default();
        let (restyles, edited) = (self.style.as_ref() != Some(&style), edited_meshes(tab));
        let shows_dots = tab.state::<SelectedElements>().0.element() == Element::Vertex;
        let toggles_dots = std::mem::replace(&mut self.shows_dots, shows_dots) != shows_dots;
        for slot in shown {
            let placed = &graph[slot];
            let cached = self
                .meshes
                .entry(slot)
                .or_insert_with(|| CachedMesh::new(placed));
            let selection = edited
                .iter()
                .find(|it| it.slot == slot)
                .map(|it| it.elements.clone());
            let mut stale = cached.follow(placed, selection);
            if retints {
                stale.extend(cached.retint(tints.remove(&placed.address).unwrap_or_default()));
            }
            let has_moved = std::mem::replace(&mut cached.world_from_mesh, placed.world_from_node)
                != placed.world_from_node;
            if cached.redraw(&style, (!restyles).then_some(stale))
                || has_moved
                || toggles_dots
                || !tab.has_edit_mesh(slot)
            {
                changes.push((slot, cached.items(viewport, shows_dots, placed.rank)));
            }
        }
        (self.style, self.tinted) = (Some(style), tinted);
        changes
    }
}

impl Tinting {
    fn apply(self, level: &Level) -> BTreeMap<Address, Vec<Option<Color>>> {
        let shows_islands = self.islands || self.reached.is_some();
        let blank = |part: &maquette_nav::Part| {
            vec![shows_islands.then_some(BLOCKED); part.mesh.face_count() as usize]
        };
        let mut tints = Vec::from_iter(level.parts().iter().map(blank));
        let islands = level
            .islands()
            .iter()
            .enumerate()
            .filter(|_| shows_islands)
            .map(|(index, island)| {
                let color = match self.reached {
                    Some(reached) => {
                        if reached == index {
                            REACHED
                        } else {
                            CUT_OFF
                        }
                    }
                    None if index == 0 => ISLAND_COLORS[0],
                    None => ISLAND_COLORS[1 + (index - 1) % (ISLAND_COLORS.len() - 1)],
                };
                (&island.faces, color)
            });
        let dense = if self.density {
            level.dense_regions(MOST_FACES_IN_A_METRE)
        } else {
            Vec::new()
        };
        for (faces, color) in islands.chain(dense.iter().map(|region| (&region.faces, DENSE))) {
            faces
                .iter()
                .for_each(|id| tints[id.part][id.face as usize] = Some(color));
        }
        level
            .parts()
            .iter()
            .map(|part| part.address.clone())
            .zip(tints)
            .collect()
    }
}

impl CachedMesh {
    fn new(placed: &Placed) -> Self {
        Self {
            address: placed.address.clone(),
            index: MeshIndex::default(),
            world_from_mesh: placed.world_from_node,
            selection: None,
            tints: Vec::new(),
            patches: Vec::new(),
        }
    }

    /// Catches up with the mesh and its selection, and returns the faces that may look different.
    fn follow(&mut self, placed: &Placed, selection: Option<Arc<Selection>>) -> Vec<u32> {
        let Kind::Walkmesh(mesh) = &placed.node.kind else {
            return Vec::new();
        };
        let is_cut_down = mesh.face_count() < self.index.mesh().face_count();
        let mut stale = self.index.update(mesh);
        let topology = self.index.topology();
        stale.extend(mesh.face_count().checked_sub(1).filter(|_| is_cut_down));
        if stale.len() > PATCH as usize * 4 {
            stale = (0..mesh.face_count()).step_by(PATCH as usize).collect();
        }
        // A face's perimeter depends on its neighbours.
        stale.extend(Vec::from_iter(
            stale
                .iter()
                .flat_map(|&face| topology.neighbours(face))
                .flatten(),
        ));
        let [old, new] = [&self.selection, &selection].map(Option::as_ref);
        if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) {
            for (one, other) in [(old, new), (new, old)] {
                let Some(mut only) = one.map(|one| Selection::clone(one)) else {
                    continue;
                };
                other.into_iter().for_each(|other| only.remove(other));
                stale.extend(only.touched_faces(mesh, topology));
            }
        }
        self.selection = selection;
        stale
    }

    /// Replaces the tints, and returns the faces whose tints have changed.
    fn retint(&mut self, tints: Vec<Option<Color>>) -> Vec<u32> {
        let old = std::mem::replace(&mut self.tints, tints);
        let faces = 0..old.len().max(self.tints.len());
        faces
            .filter(|&face| old.get(face) != self.tints.get(face))
            .map(|face| face as u32)
            .collect()
    }

    /// Rebuilds the batches of the stale faces, or with `None` of all. Returns whether there were
    /// any.
    fn redraw(&mut self, style: &EditStyle, stale: Option<Vec<u32>>) -> bool {
        let count = self.index.mesh().face_count();
        let (had, patches) = (self.patches.len() as u32, count.div_ceil(PATCH));
        let stale = match stale {
            Some(faces) => BTreeSet::from_iter(
                faces
                    .into_iter()
                    .map(|face| face / PATCH)
                    .chain(had..patches),
            ),
            None => (0..patches).collect(),
        };
        self.patches.truncate(patches as usize);
        for &patch in stale.range(..patches) {
            let faces = patch * PATCH..count.min((patch + 1) * PATCH);
            let batch = Arc::new(EditMeshBatch::new(
                patch as i32,
                faces.map(|face| self.facet(style, face)).collect(),
            ));
            match self.patches.get_mut(patch as usize) {
                Some(old) => *old = batch,
                None => self.patches.push(batch),
            }
        }
        !stale.is_empty() || had != patches
    }

    fn items(&self, viewport: &ViewportStyle, shows_dots: bool, rank: u64) -> Vec<Item> {
        let body = |batch: &Arc<EditMeshBatch>| Body::EditMeshBatch {
            batch: batch.clone(),
            highlight: shows_dots.then_some(viewport.selection),
            scale: viewport.scale,
        };
        self.patches
            .iter()
            .map(|batch| Item {
                body: body(batch),
                world_from_local: self.world_from_mesh,
                rank,
            })
            .collect()
    }

    fn facet(&self, style: &EditStyle, index: u32) -> Facet {
        let (mesh, viewport) = (self.index.mesh(), &style.viewport);
        let face = mesh.face(index);
        let corners = mesh.triangle(face);
        let (is_vertex_selected, is_edge_selected) = match self.selection.as_deref() {
            None => ([false; 3], [false; 3]),
            Some(Selection::Faces(faces)) => ([false; 3], [faces.contains(&index); 3]),
            Some(Selection::Edges(edges)) => (
                [false; 3],
                Edge::of_face(face).map(|edge| edges.contains(&edge)),
            ),
            Some(Selection::Vertices(vertices)) => {
                let has = face.corners.map(|corner| vertices.contains(&corner));
                (has, [0, 1, 2].map(|edge| has[edge] && has[(edge + 1) % 3]))
            }
        };
        let own = style
            .surfaces
            .get(face.material)
            .map_or(UNKNOWN, |surface| surface.color);
        let color = self
            .tints
            .get(index as usize)
            .copied()
            .flatten()
            .or(style.colours.then_some(own));
        // Slopes are darker, and the underside darkest.
        let shade = 0.62 + 0.28 * normal(corners).z.max(-1.0);
        let fill = match color {
            _ if is_edge_selected == [true; 3] => viewport
                .selection
                .mix(Color::BLACK, 0.28)
                .faded(if color.is_some() { 1.0 } else { 0.6 }),
            Some(color) => Color::rgb(0x161A23).mix(color, shade * 0.72),
            None => Color::TRANSPARENT,
        };
        let is_walkable = |face: u32| style.surfaces.is_walkable(mesh.face(face).material);
        let edges = Side::of_face(index).map(|side| {
            let is_rim = || {
                is_walkable(index)
                    && !self
                        .index
                        .topology()
                        .across(side)
                        .is_some_and(|other| is_walkable(other.face()))
            };
            match side.transition(mesh) {
                _ if is_edge_selected[side.index()] => (
                    viewport.selection,
                    matches!(self.selection.as_deref(), Some(Selection::Edges(_))),
                ),
                Some(_) if style.transitions => (viewport.hand_target, true),
                _ if style.perimeter && is_rim() => (Color::WHITE.faded(0.85), true),
                _ => (
                    Color::WHITE.faded(if color.is_some() { 0.25 } else { 0.7 }),
                    false,
                ),
            }
        });
        let dots = is_vertex_selected.map(|is_selected| {
            if is_selected {
                Dot::Highlighted
            } else {
                Dot::Plain
            }
        });
        Facet {
            corners,
            fill,
            edges: edges.map(|(color, _)| color),
            is_bold: edges.map(|(_, is_bold)| is_bold),
            is_rim: Side::of_face(index).map(|side| self.index.topology().across(side).is_none()),
            dots,
            is_x_ray: style.x_ray || is_edge_selected == [true; 3],
        }
    }
}
