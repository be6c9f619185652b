//! Layout mode's state: what is being painted, with which tool, and where.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, IVec2, Vec2, Vec3};
use maquette_puzzle::documents::{level_of, levels};
use maquette_scene::{
    Address, Document, Kind, Placed, ResourceId, Slot, Tiles, Value, WangSet, Workspace,
};
use maquette_workbench::{elements::Elements, tab::Tab, tool::View};
use serde::{Deserialize, Serialize};

use super::stamp::{Area, Stamp};

/// The group that new entities go in, if their level has one.
const ENTITIES: &str = "Entities";

/// What a tab remembers while tiles are painted. None of it is saved with the document.
#[derive(Default)]
pub struct TileModeState {
    /// The tile sets that there were when the open step began, if it adds one.
    pub sets_before: Vec<ResourceId>,
    pub tool: LayoutTool,
    pub paint: Paint,
    /// The layer that was chosen last. It may have been deleted since.
    pub layer: Option<Address>,
    /// The tile set that was chosen for the palette. It may have been removed since.
    pub set: Option<ResourceId>,
    /// Whether the cell selection includes every layer and the entities, or only the chosen layer.
    pub selects_all_layers: bool,
    /// The paint, layer, cell and graph revision that the ghost was last made from.
    pub ghost: Option<(Paint, Address, IVec2, u64)>,
}

/// The selected cells of the chosen layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectedCells(pub Option<Area>);

impl Elements for SelectedCells {
    /// Cells are places on a grid, so they keep their meaning whatever changes.
    fn forget(&mut self) {}
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayoutTool {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Erase,
    Pick,
    Select,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Paint {
    #[default]
    Nothing,
    Stamp(Arc<Stamp>),
    Wang(WangBrush),
    /// A class, and the fields that differ from its defaults.
    Entity(String, BTreeMap<String, Value>),
}

/// One colour of one of a tile set's terrains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WangBrush {
    pub set: ResourceId,
    pub terrain: usize,
    pub colour: u8,
}

/// A tile layer as tools see it.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub slot: Slot,
    pub placed: &'a Placed,
    pub tiles: &'a Tiles,
}

impl LayoutTool {
    pub const ALL: [Self; 7] = [
        Self::Brush,
        Self::Line,
        Self::Rectangle,
        Self::Fill,
        Self::Erase,
        Self::Pick,
        Self::Select,
    ];

    pub fn title(self) -> &'static str {
        [
            "Brush",
            "Line",
            "Rectangle",
            "Fill",
            "Erase",
            "Pick",
            "Select",
        ][self as usize]
    }

    pub fn paints(self) -> bool {
        matches!(
            self,
            Self::Brush | Self::Line | Self::Rectangle | Self::Fill
        )
    }
}

impl WangBrush {
    pub fn terrain(self, document: &Document) -> Option<&WangSet> {
        document
            .tile_set(&Address::root(), self.set)?
            .terrains
            .get(self.terrain)
    }
}

impl Layer<'_> {
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        self.tiles.cell_at(
            self.placed
                .world_from_node
                .inverse()
                .transform_point3(point),
        )
    }

    /// The cell under a pixel, unless the layer is seen edge-on.
    pub fn cell_under(&self, view: &View, pixel: Vec2) -> Option<IVec2> {
        let ray = view
            .viewpoint
            .ray(pixel)
            .transformed(self.placed.world_from_node.inverse());
        Some(
            self.tiles
                .cell_at(ray.at(ray.hit_plane(Vec3::ZERO, Vec3::Z)?)),
        )
    }

    /// Where a point of the layer's plane of pixels is in the world.
    pub fn in_world(&self, pixel: Vec2) -> Vec3 {
        (self.placed.world_from_node * Tiles::NODE_FROM_PIXELS).transform_point3(pixel.extend(0.0))
    }

    /// The middle of a cell, in the world.
    pub fn middle(&self, cell: IVec2) -> Vec3 {
        self.placed
            .world_from_node
            .transform_point3(self.tiles.middle(cell))
    }

    /// The name of the one tile set that it takes, if it takes only one.
    pub fn only_set(&self) -> Option<&str> {
        match self.placed.node.fields.get(Tiles::ONLY_SET)? {
            Value::Text(name) => Some(name),
            _ => None,
        }
    }

    /// Whether the two layers have the same grid, so that a cell is in the same place on both.
    pub fn lines_up_with(&self, other: &Layer) -> bool {
        self.tiles.grid() == other.tiles.grid()
            && self
                .placed
                .world_from_node
                .abs_diff_eq(other.placed.world_from_node, 1e-5)
    }
}

/// The top node of the level being worked on: that of the selection, or else of the chosen layer.
pub fn active_level(tab: &Tab) -> Slot {
    let graph = tab.graph();
    let inside = [
        tab.selection().active(),
        tab.state::<TileModeState>().layer.as_ref(),
    ]
    .into_iter()
    .flatten()
    .filter_map(|address| graph.find(address));
    inside
        .map(|slot| level_of(graph, slot))
        .find(|&top| top != Slot::ROOT)
        .unwrap_or_else(|| levels(graph)[0])
}

/// A level's tile layers that can be painted on, from back to front.
pub fn tile_layers(tab: &Tab, level: Slot) -> Vec<Layer<'_>> {
    let graph = tab.graph();
    let slots = tab
        .node_index()
        .layers()
        .filter(|&slot| !graph[slot].node.fields.contains_key(Tiles::GENERATED))
        .filter(|&slot| level == Slot::ROOT || level_of(graph, slot) == level);
    let mut layers = Vec::from_iter(slots.filter_map(|slot| {
        Some(Layer {
            slot,
            placed: &graph[slot],
            tiles: graph[slot].node.tiles()?,
        })
    }));
    layers.sort_by_key(|layer| layer.placed.rank);
    layers
}

/// The layer of a level that paint goes on: the chosen one, or else one of the same name.
pub fn layer_in(tab: &Tab, level: Slot) -> Option<Layer<'_>> {
    let chosen = tab
        .state::<TileModeState>()
        .layer
        .as_ref()
        .and_then(|address| Some((address, tab.document().resolve(address)?)));
    let likeness = |layer: &Layer| {
        chosen.as_ref().map(|(address, node)| {
            (
                layer.placed.address == **address,
                layer.placed.node.name == node.name,
            )
        })
    };
    tile_layers(tab, level)
        .into_iter()
        .rev()
        .max_by_key(likeness)
}

pub fn active_layer(tab: &Tab) -> Option<Layer<'_>> {
    layer_in(tab, active_level(tab))
}

/// A level's entities, from back to front.
pub fn entities_of(tab: &Tab, level: Slot) -> Vec<&Placed> {
    let graph = tab.graph();
    let own = tab
        .node_index()
        .marked()
        .filter(|&slot| graph[slot].node.own_class().is_some());
    let slots = (tab.node_index().entities().chain(own))
        .filter(|&slot| level == Slot::ROOT || level_of(graph, slot) == level);
    let mut entities = Vec::from_iter(slots.map(|slot| &graph[slot]));
    entities.sort_by_key(|placed| (placed.node.class().map(|class| class.level), placed.rank));
    entities
}

/// The parent for a level's new entities: the group that is named for them, or else the frontmost
/// that has objects in it.
pub fn entity_parent(tab: &Tab, level: Slot) -> &Placed {
    let graph = tab.graph();
    let is_object = |slot: Slot| {
        matches!(
            graph[slot].node.kind,
            Kind::Entity(_) | Kind::Shape(_) | Kind::Sprite(_)
        )
    };
    let holds_objects = |&slot: &Slot| {
        let group = &graph[slot];
        tab.document().workspace() == Workspace::TileMap
            && group.node.kind == Kind::Group
            && group.visible
            && !group.locked
            && graph.children(slot).next().is_some_and(is_object)
    };
    let named = graph
        .children(level)
        .find(|&child| graph[child].node.name == ENTITIES);
    &graph[named
        .or_else(|| graph.children(level).rfind(holds_objects))
        .unwrap_or(level)]
}

/// The middle of a layer's cell, in the space of another node.
pub fn middle_under(parent: &Placed, layer: Layer, cell: IVec2) -> Vec3 {
    parent
        .world_from_node
        .inverse()
        .transform_point3(layer.middle(cell))
        .with_z(0.0)
}

/// The level of a collection that a pixel is on, or else the one being worked on.
pub fn level_under(view: &View, pixel: Vec2) -> Slot {
    let (graph, current) = (view.tab.graph(), active_level(view.tab));
    if current == Slot::ROOT {
        return current;
    }
    let is_under = |&top: &Slot| {
        view.viewpoint
            .project_aabb(graph.extent(top, Affine3A::IDENTITY))
            .contains(pixel)
    };
    [current]
        .into_iter()
        .chain(levels(graph))
        .find(is_under)
        .unwrap_or(current)
}

/// The layer that paint at a pixel goes on, and the cell there.
pub fn cell_under<'a>(view: &View<'a>, pixel: Vec2) -> Option<(Layer<'a>, IVec2)> {
    let layer = layer_in(view.tab, level_under(view, pixel))?;
    Some((layer, layer.cell_under(view, pixel)?))
}
