//! The JSON of a level's layers.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use maquette_scene::Slot;
use serde_json::{Value as Json, json};

use super::{
    Export, blank,
    contents::{Contents, whole_pixels},
    definitions::Sets,
    items, with,
};
use crate::{
    json_text::number,
    ldtk::{
        auto_layers::cells_of,
        in_pixels,
        project::MOST_CELLS,
        records::{Definitions, Layer, LayerDefinition, LayerType, Pixels, TileSetDefinition},
        rules::{Ground, Rules, cells},
    },
};

/// The index and the flips of each tile in the cells of a layer, by row and then column.
type Stacks = BTreeMap<(i32, i32), Vec<(u32, u8)>>;

/// What the document has in one layer of a level.
struct Filling {
    /// In pixels, besides the offset of its definition.
    offset: IVec2,
    size: IVec2,
    stacks: Stacks,
}

impl Export<'_> {
    /// The layers of a level, from the front to the back. `entities` are by the `uid` of their layer.
    pub(super) fn layers(
        &mut self,
        definitions: &Definitions,
        sets: &Sets,
        level: &Contents,
        uid: &Json,
        mut entities: BTreeMap<i64, Vec<Json>>,
    ) -> Result<Vec<Json>, String> {
        let stored_level = level.source.map(|(_, source)| &source.level);
        let mut fillings = BTreeMap::new();
        for definition in &definitions.layers {
            fillings.insert(
                definition.uid,
                self.filling(definitions, sets, level, definition)?,
            );
        }
        self.note_order(level);
        let stored_json = level.source.map_or(&[][..], |(place, _)| {
            items(&self.stored[place]["layerInstances"])
        });
        let mut layers = Vec::new();
        for definition in &definitions.layers {
            let (filling, stored) = (
                &fillings[&definition.uid],
                stored_level.and_then(|it| it.layer(definition.uid)),
            );
            let blank_layer = Layer {
                layer_def_uid: definition.uid,
                ..Layer::default()
            };
            let (record, size) = (stored.unwrap_or(&blank_layer), filling.size);
            let set = definitions.set_of(definition, record);
            let mut layer = match stored_json
                .iter()
                .find(|it| it["layerDefUid"] == definition.uid)
            {
                Some(old) => old.clone(),
                None => blank("layer", described(definition, set)),
            };
            if stored.is_some() {
                self.respell(&mut layer, "__tilesetRelPath");
            }
            if stored.is_none_or(|stored| stored.offset() != filling.offset) {
                let (own, total) = (filling.offset, filling.offset + definition.offset());
                layer = with(
                    layer,
                    json!({"pxOffsetX": own.x, "pxOffsetY": own.y, "__pxTotalOffsetX": total.x, "__pxTotalOffsetY": total.y}),
                );
            }
            layer = with(
                layer,
                json!({"iid": level.layer_iids[&definition.uid], "__cWid": size.x, "__cHei": size.y}),
            );
            if stored.is_none() || !level.is_original {
                layer["levelId"] = uid.clone();
            }
            self.write_presence(sets, level, definition, &mut layer);

            let value_at = |filling: &Filling, cell: IVec2| {
                filling
                    .stacks
                    .get(&(cell.y, cell.x))
                    .and_then(|stack| stack.last())
                    .map(|&(index, _)| index as i32)
            };
            let is_resized = size != record.size();
            match (definition.of_type, set) {
                (LayerType::Entities, _) => {
                    layer["entityInstances"] =
                        entities.remove(&definition.uid).unwrap_or_default().into()
                }
                (LayerType::IntGrid, _) => {
                    let values = Vec::from_iter(
                        cells(IVec2::ZERO, size - 1)
                            .map(|cell| value_at(filling, cell).unwrap_or(0)),
                    );
                    if is_resized
                        || !values
                            .iter()
                            .copied()
                            .eq(record.int_grid_csv.iter().map(|&value| value.max(0)))
                    {
                        layer["intGridCsv"] = values.into();
                    }
                }
                (LayerType::Tiles, Some(set))
                    if is_resized || filling.stacks != stacks_of(definition, record) =>
                {
                    let tiles = filling.stacks.iter().flat_map(|(&(y, x), stack)| {
                        let at = IVec2::new(x, y) * definition.grid_size.0;
                        stack.iter().map(move |&(index, flips)| {
                            tile(
                                set,
                                at,
                                index,
                                flips,
                                1.0,
                                json!([i64::from(y) * i64::from(size.x) + i64::from(x)]),
                            )
                        })
                    });
                    layer["gridTiles"] = tiles.collect();
                }
                _ => {}
            }
            if let Some(rules) = Rules::of(definitions, stored_level, record) {
                let (source, cover) = (
                    &fillings[&rules.source_uid],
                    definition
                        .auto_tiles_killed_by_other_layer_uid
                        .and_then(|uid| fillings.get(&uid)),
                );
                let ground = Ground {
                    size: source.size,
                    value: &|cell| value_at(source, cell).unwrap_or(0),
                    is_covered: &|cell| cover.is_some_and(|cover| value_at(cover, cell).is_some()),
                };
                let (tiles, has_changed) = rules.tiles(&ground, [IVec2::ZERO, size - 1]);
                if has_changed || is_resized {
                    let tiles = tiles.iter().map(|it| {
                        tile(
                            rules.set,
                            it.at,
                            it.index,
                            it.flips,
                            it.alpha,
                            json!([it.rule, it.cell.y * size.x + it.cell.x]),
                        )
                    });
                    layer["autoLayerTiles"] = tiles.collect();
                }
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    /// The offset that a layer has in a level, besides that of its definition.
    pub(super) fn offset_of(&self, level: &Contents, definition: &LayerDefinition) -> IVec2 {
        let stored = level
            .source
            .and_then(|(_, source)| source.level.layer(definition.uid));
        let (Some(stored), Some(&slot)) = (
            stored,
            level
                .layers
                .get(&definition.uid)
                .or(level.generated.get(&definition.uid)),
        ) else {
            return stored.map(Layer::offset).unwrap_or_default();
        };
        self.place_in(
            level,
            slot,
            definition,
            self.project.record.defs.set_of(definition, stored),
        ) - definition.offset()
    }

    /// Where the grid of a layer's node starts in its level, in pixels.
    fn place_in(
        &self,
        level: &Contents,
        slot: Slot,
        definition: &LayerDefinition,
        set: Option<&TileSetDefinition>,
    ) -> IVec2 {
        let shift = set
            .filter(|_| definition.of_type == LayerType::Tiles)
            .map_or(Vec2::ZERO, |set| definition.tile_shift(set));
        whole_pixels(
            in_pixels(self.graph[slot].world_from_node.translation)
                - shift
                - level.corner.as_vec2(),
        )
    }

    fn filling(
        &mut self,
        definitions: &Definitions,
        sets: &Sets,
        level: &Contents,
        definition: &LayerDefinition,
    ) -> Result<Filling, String> {
        let (graph, side) = (self.graph, IVec2::splat(definition.grid_size.0));
        let stored = level
            .source
            .and_then(|(_, source)| source.level.layer(definition.uid));
        let set = definitions.set_of(definition, stored.unwrap_or(&Layer::default()));
        let is_its = |&&(slot, uid): &&(Slot, Option<i64>)| {
            uid == Some(definition.uid)
                || sets
                    .new_layers
                    .get(&slot)
                    .is_some_and(|uids| uids.contains(&definition.uid))
        };
        let nodes = Vec::from_iter(level.tile_layers.iter().filter(is_its));
        let offset = match nodes.first() {
            // A new layer's cells are numbered from its level's corner, so only what is left is an offset.
            Some(&&(slot, _)) if stored.is_none() => -(definition.offset()
                - self.place_in(level, slot, definition, set))
            .rem_euclid(side),
            _ => self.offset_of(level, definition),
        };
        let moved = Layer {
            px_offset_x: Pixels(offset.x),
            px_offset_y: Pixels(offset.y),
            ..Layer::default()
        };
        let is_as_stored = |stored: &&Layer| {
            stored.offset() == offset
                && level
                    .source
                    .is_some_and(|(_, source)| source.level.size() == level.size)
        };
        let size = stored
            .filter(is_as_stored)
            .map_or_else(|| cells_of(level.size, definition, &moved), Layer::size);
        if size.as_i64vec2().element_product() > MOST_CELLS {
            return Err(format!(
                "the layers of “{}” would have over {MOST_CELLS} cells",
                graph[level.top].node.name
            ));
        }

        let own_set = if definition.of_type == LayerType::IntGrid {
            Some(definition.uid)
        } else {
            set.map(|set| set.uid)
        };
        let is_shown = definition.of_type == LayerType::IntGrid
            || set.is_some_and(|set| set.rel_path.is_some());
        let mut stacks = stored
            .filter(|_| !is_shown)
            .map(|stored| stacks_of(definition, stored))
            .unwrap_or_default();
        for &(slot, uid) in nodes {
            let (node, place) = (
                &*graph[slot].node,
                self.place_in(level, slot, definition, set) - offset - definition.offset(),
            );
            let Some(tiles) = node.tiles() else { continue };
            if place % side != IVec2::ZERO
                || tiles.cell.as_ivec2() != side
                || tiles.tint != maquette_geom::Color::WHITE
            {
                self.notes.add_for(
                    "Layers were put on the project's grid, and lost any tint",
                    node,
                );
            }
            for (cell, tile) in tiles.iter() {
                let cell = cell + place.div_euclid(side);
                let Some(&(_, columns)) = sets
                    .by_id
                    .get(&tile.set)
                    .filter(|(uid, _)| Some(*uid) == own_set)
                else {
                    // A new layer is written as one for each of its sets.
                    uid.inspect(|_| {
                        self.notes.add_for(
                            "Tiles of another set than their layer's were left out",
                            node,
                        )
                    });
                    continue;
                };
                if cell.cmplt(IVec2::ZERO).any() || cell.cmpge(size).any() {
                    self.notes.add_for("Tiles outside their level were left out: enlarge its Background to keep them", node);
                    continue;
                } else if tile.flip.swap && definition.of_type == LayerType::Tiles {
                    self.notes
                        .add_for("Tiles that are turned were only flipped", node);
                }
                let index = columns.map_or(tile.index, |[ours, theirs]| {
                    tile.index / ours * theirs + tile.index % ours
                });
                stacks
                    .entry((cell.y, cell.x))
                    .or_default()
                    .push((index, tile.flip.bits() as u8 & 3));
            }
        }
        Ok(Filling {
            offset,
            size,
            stacks,
        })
    }

    /// Says whether a layer is shown, and notes the changes to it that its definition would have to hold.
    fn write_presence(
        &mut self,
        sets: &Sets,
        level: &Contents,
        definition: &LayerDefinition,
        layer: &mut Json,
    ) {
        let graph = self.graph;
        let (own, generated) = (
            level.layers.get(&definition.uid),
            level.generated.get(&definition.uid),
        );
        let is_its = |slot: &&Slot| {
            sets.new_layers
                .get(slot)
                .is_some_and(|uids| uids.contains(&definition.uid))
        };
        let new = level.tile_layers.iter().map(|(slot, _)| slot).find(is_its);
        let nodes = Vec::from_iter(
            [own, generated, new]
                .into_iter()
                .flatten()
                .map(|&slot| &*graph[slot].node),
        );
        if let Some(node) = nodes.iter().find(|node| layer["visible"] != node.visible) {
            layer["visible"] = node.visible.into();
        }
        let is_faded = generated.or(own).is_some_and(|&slot| {
            (f64::from(graph[slot].node.opacity) - definition.display_opacity.clamp(0.0, 1.0)).abs()
                > 1e-3
        });
        if is_faded
            || own
                .or(generated)
                .is_some_and(|&slot| graph[slot].node.name != definition.identifier)
        {
            self.notes.add_for(
                "The names and the opacity of the project's layers stay as they were",
                nodes[0],
            );
        }
        let is_shown = definition.of_type != LayerType::Tiles
            || self
                .project
                .record
                .defs
                .tilesets
                .iter()
                .any(|set| layer["__tilesetDefUid"] == set.uid && set.rel_path.is_some());
        let was_there = level
            .source
            .is_some_and(|(_, source)| source.level.layer(definition.uid).is_some());
        if was_there && is_shown && own.is_none() && definition.of_type != LayerType::AutoLayer {
            self.notes.add(
                "Layers that were deleted stay, empty, since every level has every layer",
                || format!("“{}”", definition.identifier),
            );
        }
    }

    fn note_order(&mut self, level: &Contents) {
        let layers = self.project.record.defs.layers.iter().rev();
        let slots =
            layers.filter_map(|it| level.layers.get(&it.uid).or(level.generated.get(&it.uid)));
        if !slots.is_sorted_by_key(|&slot| self.graph[slot].rank) {
            self.notes.add_for(
                "The order of the project's layers stays as it was",
                &self.graph[level.top].node,
            );
        }
    }
}

/// What a new layer of a level repeats of its definition.
fn described(definition: &LayerDefinition, set: Option<&TileSetDefinition>) -> Json {
    let of_type = ["IntGrid", "Entities", "Tiles", "AutoLayer"][definition.of_type as usize];
    json!({
        "__identifier": definition.identifier, "__type": of_type, "__gridSize": definition.grid_size.0, "layerDefUid": definition.uid,
        "__opacity": number(definition.display_opacity), "__tilesetDefUid": set.map(|set| set.uid), "__tilesetRelPath": set.map(|set| &set.rel_path),
    })
}

fn stacks_of(definition: &LayerDefinition, layer: &Layer) -> Stacks {
    let mut stacks = Stacks::new();
    for tile in &layer.grid_tiles {
        let cell = Pixels::pair(tile.px).div_euclid(IVec2::splat(definition.grid_size.0));
        stacks
            .entry((cell.y, cell.x))
            .or_default()
            .push((tile.t, tile.f & 3));
    }
    stacks
}

/// `owner` is the number of its cell, after the `uid` of its rule if it has one.
fn tile(
    set: &TileSetDefinition,
    at: IVec2,
    index: u32,
    flips: u8,
    alpha: f64,
    owner: Json,
) -> Json {
    json!({"px": at, "src": set.corner_of(index), "f": flips, "t": index, "d": owner, "a": number(alpha)})
}
