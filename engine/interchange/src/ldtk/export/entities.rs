//! The JSON of entities, and of the fields that they and levels have.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use maquette_geom::{Color, Rect};
use maquette_scene::{Address, Class, Kind, Placed, Slot, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::{
    Export,
    contents::{Contents, whole_pixels},
    definitions::names,
    items, with,
};
use crate::{
    json_text::number,
    ldtk::{
        IID, in_pixels, level_key,
        records::{
            Definitions, EntityDefinition, FieldDefinition, LayerDefinition, LayerType, Pixels,
        },
        text_of,
        values::{self, Site, Written},
    },
    plan::{self, PIXELS_FROM_METRES},
};

/// What is written of one level's entities and fields.
#[derive(Default)]
pub struct Inhabitants {
    /// By the `uid` of each layer's definition.
    pub entities: BTreeMap<i64, Vec<Json>>,
    pub fields: Json,
}

/// Where an entity is written.
struct Home<'a> {
    slot: Slot,
    level: usize,
    layer: &'a LayerDefinition,
    definition: &'a EntityDefinition,
    /// The stored entity that it is or is a copy of, and the place of that one's level.
    stored: Option<(usize, &'a Json)>,
    iid: String,
}

/// What the values of fields can refer to.
struct Targets<'a> {
    definitions: &'a Definitions,
    by_address: FxHashMap<&'a Address, Json>,
    /// The stored entities, by their `iid`.
    stored: &'a FxHashMap<&'a str, (usize, &'a Json)>,
}

impl<'a> Export<'a> {
    /// Returns the entities and the fields of each level.
    pub(super) fn entities(
        &mut self,
        definitions: &Definitions,
        levels: &mut [Contents],
    ) -> Vec<Inhabitants> {
        for level in &mut *levels {
            for layer in &definitions.layers {
                let stored = level
                    .source
                    .filter(|_| level.is_original)
                    .and_then(|(_, source)| source.level.layer(layer.uid));
                let iid = stored.map_or_else(
                    || self.new_iid((&level.iid, layer.uid)),
                    |stored| stored.iid.clone(),
                );
                level.layer_iids.insert(layer.uid, iid);
            }
        }
        let stored =
            FxHashMap::from_iter(self.stored.iter().enumerate().flat_map(|(place, level)| {
                let entities = items(&level["layerInstances"])
                    .iter()
                    .flat_map(|layer| items(&layer["entityInstances"]));
                entities.filter_map(move |entity| Some((entity["iid"].as_str()?, (place, entity))))
            }));
        let (graph, homes) = (self.graph, self.homes(definitions, levels, &stored));
        let reference = |home: &Home| {
            let level = &levels[home.level];
            json!({"entityIid": home.iid, "layerIid": level.layer_iids[&home.layer.uid], "levelIid": level.iid, "worldIid": self.project.worlds[level.world].iid})
        };
        let by_address = homes
            .iter()
            .map(|home| (&graph[home.slot].address, reference(home)))
            .collect();
        let targets = Targets {
            definitions,
            by_address,
            stored: &stored,
        };

        let mut all = Vec::from_iter(levels.iter().map(|level| {
            let site = Site {
                origin: Vec2::ZERO,
                cell_side: self.project.record.default_grid_size.0 as f32,
            };
            let old = level
                .source
                .map(|(place, _)| &self.stored[place]["fieldInstances"]);
            Inhabitants {
                fields: self.fields(
                    &targets,
                    &graph[level.top],
                    &definitions.level_fields,
                    old,
                    site,
                ),
                ..Inhabitants::default()
            }
        }));
        for home in &homes {
            let entity = self.entity(&targets, home, &levels[home.level]);
            all[home.level]
                .entities
                .entry(home.layer.uid)
                .or_default()
                .push(entity);
        }
        all
    }

    fn homes<'d>(
        &mut self,
        definitions: &'d Definitions,
        levels: &[Contents],
        stored: &FxHashMap<&str, (usize, &'d Json)>,
    ) -> Vec<Home<'d>> {
        let (graph, mut homes, mut by_class) = (self.graph, Vec::new(), FxHashMap::default());
        for (own_level, level) in levels.iter().enumerate() {
            for &(slot, layer) in &level.entities {
                let (node, place) = (
                    &*graph[slot].node,
                    in_pixels(graph[slot].world_from_node.translation),
                );
                let Some(definition) = node.class().and_then(|class| {
                    let find = || {
                        definitions
                            .entities
                            .iter()
                            .find(|it| names(&it.identifier, &class.id, &class.former_ids))
                    };
                    *by_class.entry(&class.id).or_insert_with(find)
                }) else {
                    continue;
                };
                let stored = text_of(node, IID)
                    .and_then(|iid| stored.get(iid).copied())
                    .filter(|(_, it)| it["defUid"] == definition.uid);
                let own = layer
                    .and_then(|uid| definitions.layer(uid))
                    .filter(|it| it.of_type == LayerType::Entities);
                let mut all = definitions
                    .layers
                    .iter()
                    .filter(|it| it.of_type == LayerType::Entities);
                let suited = own
                    .filter(|it| stored.is_some() || it.takes(definition))
                    .or(all.clone().find(|it| it.takes(definition)));
                let Some(layer) = suited.or(own).or(all.next()) else {
                    continue;
                };
                // An entity that has been dragged out of its level and onto another belongs to that one.
                let stays = definition.allow_out_of_bounds
                    || level
                        .bounds()
                        .expanded(layer.grid_size.0 as f32 * 0.5 - 0.25)
                        .contains(place);
                let level = (!stays)
                    .then(|| {
                        levels
                            .iter()
                            .position(|other| other.bounds().contains(place))
                    })
                    .flatten();
                homes.push(Home {
                    slot,
                    level: level.unwrap_or(own_level),
                    layer,
                    definition,
                    stored,
                    iid: String::new(),
                });
            }
        }
        // Of an entity and its copies, one that is still in its own level keeps the `iid`.
        let mut claimed = FxHashSet::default();
        for must_be_at_home in [true, false] {
            for home in homes.iter_mut().filter(|home| home.iid.is_empty()) {
                let level = &levels[home.level];
                let is_at_home =
                    |place| level.is_original && level.source.is_some_and(|(own, _)| own == place);
                let iid = home
                    .stored
                    .filter(|&(place, _)| !must_be_at_home || is_at_home(place))
                    .and_then(|(_, it)| it["iid"].as_str());
                match iid.filter(|&iid| claimed.insert(iid)) {
                    Some(iid) => home.iid = iid.into(),
                    None if must_be_at_home => {}
                    None => home.iid = self.new_iid(&graph[home.slot].address),
                }
            }
        }
        homes
    }

    fn entity(&mut self, targets: &Targets, home: &Home, level: &Contents) -> Json {
        let (graph, definition, side) = (self.graph, home.definition, home.layer.grid_size.0);
        let placed = &graph[home.slot];
        let layer_offset = home.layer.offset() + self.offset_of(level, home.layer);
        let corner = (level.corner + layer_offset).as_vec2();
        let origin = in_pixels(placed.world_from_node.translation) - corner;
        let old = home.stored.map(|(_, json)| json);
        let old_size = old.and_then(|old| {
            Some(IVec2::new(
                old["width"].as_i64()? as i32,
                old["height"].as_i64()? as i32,
            ))
        });
        let mut size = old_size.unwrap_or(Pixels::pair([definition.width, definition.height]));
        let mut pivot = origin - definition.origin_from_pivot(home.layer);
        if let Some(bounds) = self
            .ground_of(home.slot)
            .filter(|_| definition.is_resizable())
        {
            size = whole_pixels(bounds.size()).max(IVec2::ONE);
            pivot = bounds.min - corner + definition.pivot() * size.as_vec2();
        }
        let (pivot, class) = (whole_pixels(pivot), placed.node.class());
        let title = class.map_or("", Class::title);
        if placed
            .node
            .name
            .strip_prefix(title)
            .is_none_or(|rest| !rest.trim().bytes().all(|it| it.is_ascii_digit()))
        {
            self.notes
                .add_for("The names of entities were left out", &placed.node);
        }
        self.note_fields(placed, |key| {
            class
                .and_then(|class| class.field(key))
                .is_some_and(|field| field.game.is_none())
        });

        let site = Site {
            origin,
            cell_side: side as f32,
        };
        let fields = self.fields(
            targets,
            placed,
            &definition.field_defs,
            old.map(|old| &old["fieldInstances"]),
            site,
        );
        let mut entity = old.cloned().unwrap_or_else(|| {
            let pivot = [definition.pivot_x.0, definition.pivot_y.0].map(number);
            json!({"__identifier": definition.identifier, "__pivot": pivot, "__tags": definition.tags, "defUid": definition.uid})
        });
        if entity["fieldInstances"] != fields {
            entity = with(entity, looks(targets.definitions, definition, &fields));
        }
        let has_moved = entity["px"] != json!(pivot);
        if has_moved {
            // An entity whose pivot is on the far edge of a cell is in that cell.
            let inside = pivot - IVec2::from(definition.pivot().cmpeq(Vec2::ONE));
            entity = with(entity, json!({"px": pivot, "__grid": inside / side}));
        }
        let stored_corner = home
            .stored
            .map(|(place, _)| self.project.levels[place].corner);
        let in_world = self
            .corner_in_world(level)
            .filter(|&corner| has_moved || Some(corner) != stored_corner);
        if let Some(place) = in_world.map(|corner| corner + layer_offset + pivot) {
            entity = with(entity, json!({"__worldX": place.x, "__worldY": place.y}));
        }
        with(
            entity,
            json!({"iid": home.iid, "width": size.x, "height": size.y, "fieldInstances": fields}),
        )
    }

    /// The box around an entity's outline, in pixels.
    fn ground_of(&mut self, entity: Slot) -> Option<Rect> {
        let outline = &self.graph[self.graph.outline_of(entity)?];
        let Kind::Shape(shape) = &outline.node.kind else {
            return None;
        };
        let page_from_shape =
            glam::Affine2::from_scale(PIXELS_FROM_METRES) * plan::flatten(outline.world_from_node);
        if !matches!(shape.outline, maquette_scene::Outline::Rectangle { .. })
            || page_from_shape.x_axis.y.abs() > 1e-2
        {
            self.notes.add_for(
                "Outlines that are not upright rectangles became the box around them",
                &self.graph[entity].node,
            );
        }
        Some(shape.outline.path().transformed(page_from_shape).bounds())
            .filter(|bounds| !bounds.is_empty())
    }

    /// The field instances of a level or an entity. `old` has those that it was stored with, if it was.
    fn fields(
        &mut self,
        targets: &Targets,
        owner: &Placed,
        definitions: &[FieldDefinition],
        old: Option<&Json>,
        site: Site,
    ) -> Json {
        let mut instances = old.map_or(&[][..], items).to_vec();
        for definition in definitions {
            let class = owner.node.class();
            let of_class = class.and_then(|class| {
                class
                    .fields
                    .iter()
                    .find(|it| names(&definition.identifier, &it.key, &it.former_keys))
            });
            let own = owner.node.fields.get(&of_class.map_or_else(
                || level_key(&definition.identifier),
                |field| field.key.clone(),
            ));
            let place = instances
                .iter()
                .position(|it| it["defUid"] == definition.uid);
            let stored = place.map(|place| {
                values::read(definition, &instances[place]["__value"], site, &|iid| {
                    targets.stored.get(iid).map(|_| Address::root())
                })
            });
            let is_new_field =
                old.is_none() || definition.uid >= self.project.record.next_uid.into();
            let is_unset = definition.can_be_null
                && definition.default_override.is_null()
                && !definition.is_array;
            let value = match (own, of_class, &stored) {
                (Some(own), ..) => own.clone(),
                (None, _, Some(Value::None)) | (None, None, Some(_)) => continue,
                (None, _, None) if !is_new_field => continue,
                (None, _, None) if is_unset => Value::None,
                (None, Some(field), _) => field.default.clone(),
                (None, None, None) if definition.is_array => Value::List(Vec::new()),
                (None, None, None) => values::default_of(definition),
            };
            let mut is_lost = false;
            let written = values::write(
                targets.definitions,
                definition,
                &value,
                site,
                &mut |target| {
                    let target = self.document.referent(&owner.address, target)?;
                    is_lost |= !targets.by_address.contains_key(&target);
                    targets.by_address.get(&target).cloned()
                },
            );
            let leads_somewhere = value.references().next().is_some();
            let where_it_is = || format!("`{}` of “{}”", definition.identifier, owner.node.name);
            if is_lost {
                self.notes.add(
                    "References to anything but entities were left out",
                    where_it_is,
                );
            }
            let is_same = |written: &Written| {
                place.is_some_and(|place| {
                    is_same_value(&instances[place]["__value"], &written.value, targets)
                })
            };
            match written {
                _ if !leads_somewhere && stored.as_ref() == Some(&value) => {}
                Some(written) if is_same(&written) => {}
                Some(written) => {
                    let instance =
                        instance_of(targets.definitions, definition, written, own.is_none());
                    match place {
                        Some(place) => instances[place] = with(instances[place].take(), instance),
                        None => instances.push(instance),
                    }
                    if targets
                        .definitions
                        .layers
                        .iter()
                        .any(|layer| layer.biome_field_uid == Some(definition.uid))
                        && old.is_some()
                    {
                        self.notes.add(
                            "The tiles of rules stay those of the level's old biome",
                            where_it_is,
                        );
                    }
                }
                None => self.notes.add(
                    "Values that their field's type cannot hold were left out",
                    where_it_is,
                ),
            }
        }
        instances.into()
    }
}

/// Whether a stored value says what a new one does. A stored reference may lead nowhere.
fn is_same_value(stored: &Json, new: &Json, targets: &Targets) -> bool {
    match (stored, new) {
        (Json::Array(stored), Json::Array(new)) => {
            stored.len() == new.len()
                && stored
                    .iter()
                    .zip(new)
                    .all(|(a, b)| is_same_value(a, b, targets))
        }
        (Json::Object(_), Json::Null) => stored["entityIid"]
            .as_str()
            .is_some_and(|iid| !targets.stored.contains_key(iid)),
        (Json::Number(stored), Json::Number(new)) => stored.as_f64() == new.as_f64(),
        _ => stored == new,
    }
}

/// `is_default` says that its owner has no value of its own.
fn instance_of(
    definitions: &Definitions,
    field: &FieldDefinition,
    written: Written,
    is_default: bool,
) -> Json {
    let first = written.value.get(0).unwrap_or(&written.value);
    let tile = match definitions.enum_of(field) {
        Some(choices) if field.editor_display_mode == "EntityTile" => choices
            .values
            .iter()
            .find(|it| *first == it.id)
            .map(|it| &it.tile_rect),
        _ => Some(first).filter(|_| field.item_type() == "Tile"),
    };
    let follows_default = !field.is_array
        && (written.value.is_null() || is_default && !field.default_override.is_null());
    json!({
        "__identifier": field.identifier, "__type": field.type_name, "__tile": tile, "__value": written.value, "defUid": field.uid,
        "realEditorValues": if follows_default { Vec::new() } else { written.editor_values },
    })
}

/// The tile and the colour that LDtk shows an entity with, which some of its fields can choose.
fn looks(definitions: &Definitions, entity: &EntityDefinition, fields: &Json) -> Json {
    let instance =
        |field: &FieldDefinition| items(fields).iter().find(|it| it["defUid"] == field.uid);
    let tiles = entity
        .field_defs
        .iter()
        .filter(|field| field.editor_display_mode == "EntityTile");
    let tile = tiles
        .filter_map(instance)
        .map(|it| &it["__tile"])
        .find(|tile| !tile.is_null());
    let color = entity
        .field_defs
        .iter()
        .filter(|field| field.use_for_smart_color)
        .find_map(|field| {
            let value = &instance(field)?["__value"];
            let value = value.get(0).unwrap_or(value).as_str()?;
            match definitions.enum_of(field) {
                Some(choices) => choices
                    .values
                    .iter()
                    .find(|it| it.id == value)?
                    .color
                    .map(|rgb| values::spell_color(Color::rgb(rgb as u32 & 0xFF_FFFF))),
                None => (field.item_type() == "Color").then(|| value.to_owned()),
            }
        });
    json!({"__tile": tile.unwrap_or(&entity.tile_rect), "__smartColor": color.as_ref().unwrap_or(&entity.color)})
}
