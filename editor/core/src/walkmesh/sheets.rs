//! Each walkmesh as Walkmesh mode picks and draws it. Following a change costs what it touched.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Affine3A;
use maquette_draw::{Body, Chart, Dot, Facet, Item};
use maquette_geom::Color;
use maquette_nav::{Edge, Element, Level, MeshIndex, Selection, Side, normal};
use maquette_scene::{Address, Kind, Placed, Slot, Surfaces};

use crate::{
    modes::{Mode, Overlay},
    tab::Tab,
    viewport::Look,
};

/// The faces in one chart.
const PATCH: u32 = 256;
/// More faces than this to a square metre are over-dense.
const MOST_FACES_IN_A_METRE: usize = 24;
const UNKNOWN: Color = Color::rgb(0xE85FC8);
const REACHED: Color = Color::rgb(0x4CD07A);
/// A face that is cut off is red as well as dark, which shows to any eye.
const CUT_OFF: Color = Color::rgb(0x8A2230);
const BLOCKED: Color = Color::rgb(0x3A3F4C);
const DENSE: Color = Color::rgb(0xFF8A2A);
const ISLANDS: [Color; 6] = [
    REACHED,
    Color::rgb(0xFFB020),
    Color::rgb(0xE85FC8),
    Color::rgb(0x4C9AFF),
    Color::rgb(0xFF6B6B),
    Color::rgb(0xB58CFF),
];

#[derive(Default)]
pub struct Sheets {
    sheets: BTreeMap<Slot, Sheet>,
    style: Option<Style>,
    /// The ground and the options that the sheets' tints were made from.
    tinted: Option<(Arc<Level>, Tinting)>,
}

struct Sheet {
    address: Address,
    index: MeshIndex,
    world_from_mesh: Affine3A,
    selection: Option<Arc<Selection>>,
    /// By face, in place of its material's colour.
    tints: Vec<Option<Color>>,
    patches: Vec<Arc<Chart>>,
}

/// All that decides how every face looks.
#[derive(PartialEq)]
struct Style {
    surfaces: Surfaces,
    look: Look,
    element: Element,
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

impl Sheets {
    pub fn index(&self, slot: Slot) -> Option<&MeshIndex> {
        self.sheets.get(&slot).map(|sheet| &sheet.index)
    }

    /// Returns the new items of each slot whose picture has changed.
    fn follow(&mut self, tab: &Tab, look: &Look) -> Vec<(Slot, Vec<Item>)> {
        let (graph, tooling) = (tab.graph(), &tab.tooling);
        let is_shown = |slot: &Slot| tooling.mode == Mode::Walkmesh && graph[*slot].visible;
        let shown = BTreeSet::from_iter(tab.landmarks().walkmeshes().filter(is_shown));
        let gone = self.sheets.extract_if(.., |slot, sheet| {
            !shown.contains(slot) || graph[*slot].address != sheet.address
        });
        let mut changes = Vec::from_iter(gone.map(|(slot, _)| (slot, Vec::new())));
        if shown.is_empty() {
            return changes;
        }
        let style = Style {
            surfaces: tab.document().surfaces().clone(),
            look: *look,
            element: tab.meshing.elements.element(),
            colours: tooling.shows(Overlay::Materials),
            perimeter: tooling.shows(Overlay::Perimeter),
            transitions: tooling.shows(Overlay::Transitions),
            x_ray: tooling.shows(Overlay::XRay),
        };
        let tinting = Tinting {
            islands: tooling.shows(Overlay::Islands),
            density: tooling.shows(Overlay::Density),
            reached: tab.meshing.landing().map(|place| place.island),
        };
        let ground = tab
            .meshing
            .ground
            .as_ref()
            .filter(|_| tinting != Tinting::default());
        let tinted = ground.map(|(_, level)| (level.clone(), tinting));
        let key = |tinted: &Option<(Arc<Level>, Tinting)>| {
            tinted
                .as_ref()
                .map(|(level, tinting)| (Arc::as_ptr(level), *tinting))
        };
        let retints = key(&tinted) != key(&self.tinted) || shown.len() != self.sheets.len();
        let mut tints = tinted
            .as_ref()
            .filter(|_| retints)
            .map(|(level, tinting)| tinting.apply(level))
            .unwrap_or_default();
        let restyles = self.style.as_ref() != Some(&style);
        for slot in shown {
            let placed = &graph[slot];
            let sheet = self
                .sheets
                .entry(slot)
                .or_insert_with(|| Sheet::new(placed));
            let selection =
                (tab.only_selected() == Some(slot)).then(|| tab.meshing.elements.clone());
            let mut stale = sheet.follow(placed, selection);
            if retints {
                stale.extend(sheet.retint(tints.remove(&placed.address).unwrap_or_default()));
            }
            let has_moved = std::mem::replace(&mut sheet.world_from_mesh, placed.world_from_node)
                != placed.world_from_node;
            if sheet.redraw(&style, (!restyles).then_some(stale))
                || has_moved
                || !tab.is_charted(slot)
            {
                changes.push((slot, sheet.items(look, placed.rank)));
            }
        }
        (self.style, self.tinted) = (Some(style), tinted);
        changes
    }
}

impl Tab {
    /// Call it before the viewport is used or shown.
    pub fn refresh_walkmeshes(&mut self, look: &Look) {
        if self.tooling.mode == Mode::Walkmesh {
            self.survey_ground();
        }
        let mut sheets = std::mem::take(&mut self.meshing.sheets);
        for (slot, items) in sheets.follow(self, look) {
            self.show_charts(slot, items);
        }
        self.meshing.sheets = sheets;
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
                    None if index == 0 => ISLANDS[0],
                    None => ISLANDS[1 + (index - 1) % (ISLANDS.len() - 1)],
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

impl Sheet {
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

    /// Returns the faces that may look different.
    fn follow(&mut self, placed: &Placed, selection: Option<Arc<Selection>>) -> Vec<u32> {
        let Kind::Walkmesh(mesh) = &placed.node.kind else {
            return Vec::new();
        };
        let is_cut_down = mesh.face_count() < self.index.mesh().face_count();
        let mut stale = self.index.update(mesh);
        let topology = self.index.topology();
        if is_cut_down || stale.len() > PATCH as usize * 4 {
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

    /// Returns the faces whose tints have changed.
    fn retint(&mut self, tints: Vec<Option<Color>>) -> Vec<u32> {
        let old = std::mem::replace(&mut self.tints, tints);
        let faces = 0..old.len().max(self.tints.len());
        faces
            .filter(|&face| old.get(face) != self.tints.get(face))
            .map(|face| face as u32)
            .collect()
    }

    /// Makes the charts of some faces again, or of all. Returns whether there were any.
    fn redraw(&mut self, style: &Style, stale: Option<Vec<u32>>) -> bool {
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
            let chart = Arc::new(Chart::new(
                patch as i32,
                faces.map(|face| self.facet(style, face)).collect(),
            ));
            match self.patches.get_mut(patch as usize) {
                Some(old) => *old = chart,
                None => self.patches.push(chart),
            }
        }
        !stale.is_empty() || had != patches
    }

    fn items(&self, look: &Look, rank: u64) -> Vec<Item> {
        let body = |chart: &Arc<Chart>| Body::Chart {
            chart: chart.clone(),
            highlight: look.selection,
            scale: look.scale,
        };
        self.patches
            .iter()
            .map(|chart| Item {
                body: body(chart),
                world_from_local: self.world_from_mesh,
                rank,
            })
            .collect()
    }

    fn facet(&self, style: &Style, index: u32) -> Facet {
        let (mesh, look) = (self.index.mesh(), &style.look);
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
            _ if is_edge_selected == [true; 3] => look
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
                _ if is_edge_selected[side.index()] => {
                    (look.selection, style.element == Element::Edge)
                }
                Some(_) if style.transitions => (look.hand_target, true),
                _ if style.perimeter && is_rim() => (Color::WHITE.faded(0.85), true),
                _ => (
                    Color::WHITE.faded(if color.is_some() { 0.25 } else { 0.7 }),
                    false,
                ),
            }
        });
        let dots = is_vertex_selected.map(|is_selected| match style.element {
            Element::Vertex if is_selected => Dot::Highlighted,
            Element::Vertex => Dot::Plain,
            Element::Edge | Element::Face => Dot::None,
        });
        Facet {
            corners,
            fill,
            edges: edges.map(|(color, _)| color),
            is_bold: edges.map(|(_, is_bold)| is_bold),
            dots,
            is_x_ray: style.x_ray || is_edge_selected == [true; 3],
        }
    }
}
