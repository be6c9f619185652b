//! Sorts the nodes of a document into levels, and notes those that a project has no place for.

use std::collections::BTreeMap;

use glam::{IVec2, Mat3A, Vec2};
use maquette_geom::Rect;
use maquette_scene::{Document, Kind, Orientation, PieceGrid, Placed, Slot, Tiles, Value};
use rustc_hash::FxHashSet;

use super::Export;
use crate::ldtk::{
    BACKGROUND, IID, LAYER, LEVEL, PREFIX, RULES, auto_layers::level_size, in_pixels, level_key,
    project::LevelSource, records::Pixels, text_of, uid_of,
};

/// The nodes of one level.
pub struct Contents<'a> {
    pub top: Slot,
    /// The stored level that it is or is a copy of, and the place of that in the project.
    pub source: Option<(usize, &'a LevelSource)>,
    pub is_original: bool,
    pub iid: String,
    pub world: usize,
    /// Its top left corner in the document, in pixels.
    pub corner: IVec2,
    pub size: IVec2,
    /// The nodes that stand for the project's layers, by the `uid` of each one's definition.
    pub layers: BTreeMap<i64, Slot>,
    /// The groups that hold what rules have made, in the same way.
    pub generated: BTreeMap<i64, Slot>,
    /// All of its tile layers from the back to the front, each with its `uid` if the project has it.
    pub tile_layers: Vec<(Slot, Option<i64>)>,
    /// Each with the `uid` of the layer that it is in, if any.
    pub entities: Vec<(Slot, Option<i64>)>,
    /// The `iid` of each of its layers, by the `uid` of its definition.
    pub layer_iids: BTreeMap<i64, String>,
}

impl Contents<'_> {
    pub fn bounds(&self) -> Rect {
        Rect::new(self.corner.as_vec2(), self.size.as_vec2())
    }
}

impl<'a> Export<'a> {
    pub(super) fn contents(&mut self) -> Vec<Contents<'a>> {
        let graph = self.graph;
        let is_level = |&slot: &Slot| {
            let node = &graph[slot].node;
            node.kind == Kind::Group
                && (node.fields.contains_key(IID)
                    || node.fields.get(LEVEL) == Some(&Value::Bool(true)))
        };
        let mut tops = Vec::from_iter(graph.subtree(Slot::ROOT).skip(1).filter(is_level));
        tops.retain(|&top| {
            !graph
                .ancestors(top)
                .any(|above| above != Slot::ROOT && is_level(&above))
        });
        tops.extend((tops.is_empty() && self.project.name.is_empty()).then_some(Slot::ROOT));
        let mut claimed = FxHashSet::default();
        let mut levels = Vec::from_iter(tops.iter().map(|&top| self.gather(top, &mut claimed)));

        if tops != [Slot::ROOT] {
            self.note_fields(&graph[Slot::ROOT], |key| {
                key == PieceGrid::FIELD || key == Document::LINK_ORIGIN
            });
            let mut outside = self.empty(Slot::ROOT);
            self.sort_into(&mut outside, &FxHashSet::from_iter(tops));
            for (slot, _) in outside.tile_layers {
                self.notes.add_for(
                    "Tile layers that are in no level were left out",
                    &graph[slot].node,
                );
            }
            for (slot, _) in outside.entities {
                let place = in_pixels(graph[slot].world_from_node.translation);
                match levels
                    .iter_mut()
                    .find(|level| level.bounds().contains(place))
                {
                    Some(level) => level.entities.push((slot, None)),
                    None => self.notes.add_for(
                        "Entities that are in no level were left out",
                        &graph[slot].node,
                    ),
                }
            }
        }
        levels
    }

    /// Notes the fields of a node that are neither `kept` nor of our own making.
    pub(super) fn note_fields(&mut self, placed: &Placed, is_kept: impl Fn(&str) -> bool) {
        let is_ours = |key: &str| {
            key.starts_with(PREFIX) || key.starts_with("tiled.") || key == Tiles::ONLY_SET
        };
        for key in placed
            .node
            .fields
            .keys()
            .filter(|key| !is_ours(key) && !is_kept(key))
        {
            self.notes.add(
                "Fields that the project does not define were left out",
                || format!("`{key}` of “{}”", placed.node.name),
            );
        }
    }

    fn empty(&self, top: Slot) -> Contents<'a> {
        Contents {
            top,
            source: None,
            is_original: false,
            iid: String::new(),
            world: 0,
            corner: whole_pixels(in_pixels(self.graph[top].world_from_node.translation)),
            size: IVec2::ONE,
            layers: BTreeMap::new(),
            generated: BTreeMap::new(),
            tile_layers: Vec::new(),
            entities: Vec::new(),
            layer_iids: BTreeMap::new(),
        }
    }

    /// `claimed` has the places of the stored levels that an earlier node has been taken for.
    fn gather(&mut self, top: Slot, claimed: &mut FxHashSet<usize>) -> Contents<'a> {
        let (graph, project, mut level) = (self.graph, self.project, self.empty(top));
        let placed = &graph[top];
        let place = text_of(&placed.node, IID).and_then(|iid| project.place_of(iid));
        level.source = place.map(|place| (place, &project.levels[place]));
        level.is_original = place.is_some_and(|place| claimed.insert(place));
        level.world = level.source.map_or(0, |(_, source)| source.world);
        level.iid = match level.source.filter(|_| level.is_original) {
            Some((_, source)) => source.level.iid.clone(),
            None => self.new_iid(&placed.address),
        };
        let fields = &project.record.defs.level_fields;
        self.note_fields(placed, |key| {
            [LEVEL, PieceGrid::FIELD].contains(&key)
                || fields.iter().any(|it| level_key(&it.identifier) == key)
        });
        if !placed.node.visible || placed.node.locked {
            self.notes.add_for(
                "Locks, and the hiding of anything but layers, were left out",
                &placed.node,
            );
        }
        self.sort_into(&mut level, &FxHashSet::default());

        let children = Vec::from_iter(graph.children(top).map(|child| graph[child].node.clone()));
        match level_size(&children).or(level.source.map(|(_, source)| source.level.size())) {
            Some(size) => level.size = size,
            None => self.fit(&mut level),
        }
        level
    }

    /// Makes a level that has no background just large enough for what is in it.
    fn fit(&self, level: &mut Contents) {
        let (graph, side) = (self.graph, self.document.piece_grid().side as f32);
        let layers = level.tile_layers.iter().filter_map(|&(slot, _)| {
            let (tiles, origin) = (
                graph[slot].node.tiles()?,
                in_pixels(graph[slot].world_from_node.translation),
            );
            let [low, high] = tiles.extent()?;
            Some([low, high + 1].map(|cell| origin + cell.as_vec2() * tiles.cell.as_vec2()))
        });
        let corner = level.corner.as_vec2();
        let entities = level.entities.iter().map(|&(slot, _)| {
            let cell =
                ((in_pixels(graph[slot].world_from_node.translation) - corner) / side).floor();
            [cell, cell + 1.0].map(|cell| corner + cell * side)
        });
        let bounds = Rect::from_points(
            layers
                .chain(entities)
                .flatten()
                .chain([corner, corner + side]),
        );
        level.corner = whole_pixels(bounds.min);
        level.size = whole_pixels(bounds.size());
    }

    /// Goes through what is under a level's top node, other than the subtrees that are `skipped`.
    fn sort_into(&mut self, level: &mut Contents, skipped: &FxHashSet<Slot>) {
        let (graph, definitions) = (self.graph, &self.project.record.defs);
        let mut pending = Vec::from_iter(graph.children(level.top).rev().map(|slot| (slot, None)));
        while let Some((slot, mut layer)) = pending.pop() {
            let (placed, node) = (&graph[slot], &*graph[slot].node);
            let uid =
                |key| uid_of(&node.fields, key).filter(|&uid| definitions.layer(uid).is_some());
            if skipped.contains(&slot) || node.fields.contains_key(BACKGROUND) {
                continue;
            } else if let Some(uid) = uid_of(&node.fields, RULES) {
                level.generated.entry(uid).or_insert(slot);
                continue;
            }
            let own_uid =
                uid(LAYER).filter(|&uid| *level.layers.entry(uid).or_insert(slot) == slot);
            if node.fields.contains_key(LAYER) {
                layer = own_uid;
            }
            match &node.kind {
                Kind::Tiles(tiles)
                    if tiles.orientation != Orientation::Orthogonal
                        || tiles.cell.x != tiles.cell.y =>
                {
                    self.notes.add_for(
                        "Tile layers whose cells are not squares were left out",
                        node,
                    )
                }
                Kind::Tiles(_) => level.tile_layers.push((
                    slot,
                    layer.filter(|uid| graph[level.layers[uid]].node.tiles().is_some()),
                )),
                Kind::Entity(_) if node.class().is_some() => level.entities.push((slot, layer)),
                Kind::Group if own_uid.is_some() || graph.children(slot).len() == 0 => {}
                Kind::Group if self.project.name.is_empty() => {}
                Kind::Group => self.notes.add_for("Groups were dissolved", node),
                Kind::Instance(_) => self.notes.add_copy(node),
                _ => self.notes.add_for(
                    "All but tile layers and entities of known classes was left out",
                    node,
                ),
            }
            let is_entity = matches!(node.kind, Kind::Entity(_));
            if node.tiles().is_some() || node.kind == Kind::Group {
                self.note_fields(placed, |_| false);
            }
            if node.locked || is_entity && !node.visible {
                self.notes.add_for(
                    "Locks, and the hiding of anything but layers, were left out",
                    node,
                );
            }
            let is_upright = placed
                .world_from_node
                .matrix3
                .abs_diff_eq(Mat3A::IDENTITY, 1e-5);
            if !is_upright
                && (node.tiles().is_some()
                    || is_entity && node.piece().is_none() && graph.outline_of(slot).is_none())
            {
                self.notes.add_for(
                    "What is turned or scaled was written upright, at its own size",
                    node,
                );
            }
            let outline = graph.outline_of(slot);
            let is_own = |&child: &Slot| {
                Some(child) != outline
                    && !(is_entity && graph[child].address.holder() == placed.address)
            };
            pending.extend(
                graph
                    .children(slot)
                    .rev()
                    .filter(is_own)
                    .map(|child| (child, layer)),
            );
        }
    }
}

/// The nearest whole pixels that a project can hold.
pub fn whole_pixels(pixels: Vec2) -> IVec2 {
    pixels.round().as_ivec2().clamp(
        IVec2::splat(-Pixels::FARTHEST),
        IVec2::splat(Pixels::FARTHEST),
    )
}
