//! Gives a project the tile sets, layers, entities, fields and enums that a document needs of it.

use std::collections::{BTreeMap, BTreeSet};

use glam::UVec2;
use maquette_geom::{Bitmap, Color};
use maquette_scene::{
    Address, Class, ClassField, Linked, Outputs, Resource, ResourceId, Slot, TileSet, TileSource,
    Value, ValueType, sample_name, spell_link,
};
use serde_json::{Value as Json, json};

use super::{Export, blank, contents::Contents, items, items_mut};
use crate::{
    json_text::number,
    ldtk::{
        UID,
        classes::classes_of,
        records::LayerType,
        sets, solids, uid_of,
        values::{NO_CHOICE, identifier, spell_color},
    },
    picture,
};

/// How the document's tile sets and new layers are written.
#[derive(Default)]
pub struct Sets {
    /// The `uid` of each set, with its columns and LDtk's if it is new and they differ.
    pub by_id: BTreeMap<ResourceId, (i64, Option<[u32; 2]>)>,
    /// The `uid` of the layer that is made for each new tile layer and each set that it uses.
    pub new_layers: BTreeMap<Slot, Vec<i64>>,
}

impl Export<'_> {
    pub(super) fn define(
        &mut self,
        levels: &[Contents],
        definitions: &mut Json,
        outputs: &mut Outputs,
    ) -> Sets {
        for (list, key) in [
            ("tilesets", "relPath"),
            ("externalEnums", "externalRelPath"),
        ] {
            items_mut(definitions, list)
                .iter_mut()
                .for_each(|it| self.respell(it, key));
        }
        let mut sets = self.known_sets(definitions);
        let mut made = BTreeMap::new();
        for level in levels {
            let (mut behind, mut namesakes) = (None, BTreeMap::new());
            for &(slot, uid) in &level.tile_layers {
                behind = uid.or(behind);
                let (placed, None) = (&self.graph[slot], uid) else {
                    continue;
                };
                let Some(tiles) = placed.node.tiles() else {
                    continue;
                };
                let used = BTreeSet::from_iter(tiles.iter().map(|(_, tile)| tile.set));
                if used.is_empty() {
                    self.notes
                        .add_for("New layers that have no tiles were left out", &placed.node);
                }
                for id in used {
                    let Some(set) =
                        self.define_set(&placed.address, id, &mut sets, definitions, outputs)
                    else {
                        self.notes.add_for(
                            "New layers keep only the tiles of sheets that have square tiles",
                            &placed.node,
                        );
                        continue;
                    };
                    let key = (placed.node.name.clone(), tiles.cell.x, set);
                    let count = *namesakes
                        .entry(key.clone())
                        .and_modify(|count| *count += 1)
                        .or_insert(0);
                    let uid = *made.entry((key, count)).or_insert_with(|| {
                        let members = json!({"tilesetDefUid": set, "displayOpacity": number((f64::from(placed.opacity) * 100.0).round() / 100.0)});
                        self.define_layer(&placed.node.name, "Tiles", tiles.cell.x, members, behind, definitions)
                    });
                    sets.new_layers.entry(slot).or_default().push(uid);
                    behind = Some(uid);
                }
            }
        }

        let entities = levels.iter().flat_map(|level| &level.entities);
        let classes = BTreeMap::from_iter(
            entities
                .filter_map(|&(slot, _)| self.graph[slot].node.class())
                .map(|class| (&class.id, class)),
        );
        if !classes.is_empty()
            && self
                .project
                .record
                .defs
                .layers
                .iter()
                .all(|layer| layer.of_type != LayerType::Entities)
        {
            let front = definitions["layers"][0]["uid"].as_i64();
            self.define_layer(
                "Entities",
                "Entities",
                self.document.piece_grid().side,
                json!({}),
                front,
                definitions,
            );
        }
        self.note_changed_classes();
        classes
            .into_values()
            .for_each(|class| self.define_class(class, definitions));
        sets
    }

    /// Finds the sets that the project has. `new` gets what has been chosen of which values are solid.
    fn known_sets(&mut self, new: &mut Json) -> Sets {
        let (definitions, mut sets) = (&self.project.record.defs, Sets::default());
        for (id, set) in self.document.tile_sets() {
            let (Some(uid), Some(&image)) = (uid_of(&set.fields, UID), set.images().first()) else {
                continue;
            };
            let size = self
                .picture(&Address::root(), image)
                .and_then(|picture| Some(picture.content.as_ref().ok()?.size()));
            let as_stored = match (definitions.tile_set(uid), definitions.layer(uid)) {
                (Some(definition), _) => sets::tile_set(definition, image, size),
                (_, Some(layer)) => {
                    let mut layers = items_mut(new, "layers").iter_mut();
                    if let Some(doc) = solids::changed_doc(layer, set)
                        && let Some(json) = layers.find(|it| it["uid"] == uid)
                    {
                        json["doc"] = Some(doc).filter(|doc| !doc.is_empty()).into();
                    }
                    // The `doc` holds whether a swatch collides, but no shape other than its cell.
                    let mut kept = sets::value_set(layer, image);
                    let whole = [solids::whole_cell(layer)];
                    kept.colliders.clone_from(&set.colliders);
                    kept.colliders
                        .retain(|_, shapes| shapes.is_empty() || *shapes == whole);
                    kept
                }
                _ => continue,
            };
            if *set != as_stored {
                self.notes
                    .add("Changes to the project's tile sets were left out", || {
                        format!("“{}”", set.name)
                    });
            }
            sets.by_id.insert(id, (uid, None));
        }
        sets
    }

    fn picture(&self, address: &Address, id: ResourceId) -> Option<&Linked<Bitmap>> {
        match self.document.resource_for(address, id)? {
            Resource::Image(picture) => Some(picture),
            _ => None,
        }
    }

    /// The `uid` of a set, which is defined if it is not yet. Returns `None` if LDtk cannot have it.
    fn define_set(
        &mut self,
        address: &Address,
        id: ResourceId,
        sets: &mut Sets,
        definitions: &mut Json,
        outputs: &mut Outputs,
    ) -> Option<i64> {
        if let Some(&(uid, _)) = sets.by_id.get(&id) {
            return self.project.record.defs.layer(uid).is_none().then_some(uid);
        }
        let set = self.document.tile_set(address, id)?;
        let TileSource::Sheet {
            image,
            size,
            margin,
            spacing,
            transparent,
        } = set.source
        else {
            return None;
        };
        let sheet = self.picture(address, image).filter(|_| size.x == size.y)?;
        let whole = sheet.content.as_ref().ok()?.size();
        let link = match sheet.embedded.is_some() || sample_name(&sheet.path).is_some() {
            true => picture::encode(sheet).map(|(encoding, bytes)| {
                outputs.add_beside(&identifier(&set.name), encoding.extension(), bytes.into())
            })?,
            false => spell_link(Some(self.path), &sheet.path),
        };
        let mut bare = TileSet::new(&set.name, set.source.clone());
        bare.fields.clone_from(&set.fields);
        if *set != bare || transparent.is_some() {
            self.notes.add("New tile sets keep only their pictures: no fields, terrains, animations or collision shapes", || format!("“{}”", set.name));
        }
        let step = size.x + spacing;
        let grid = whole
            .saturating_sub(UVec2::splat(2 * margin))
            .map(|room| room.div_ceil(step).max(1));
        let (uid, name) = (
            self.new_uid(),
            free_name(&set.name, &definitions["tilesets"]),
        );
        let members = json!({
            "uid": uid, "identifier": name, "relPath": link, "pxWid": whole.x, "pxHei": whole.y, "__cWid": grid.x, "__cHei": grid.y,
            "tileGridSize": size.x, "spacing": spacing, "padding": margin,
        });
        definitions["tilesets"]
            .as_array_mut()?
            .push(blank("tile set definition", members));
        let columns = ((whole.x + spacing).saturating_sub(margin) / step).max(1);
        sets.by_id.insert(id, (uid, Some([columns, grid.x])));
        Some(uid)
    }

    /// Adds a layer in front of the one whose `uid` is `behind`, or else at the back.
    fn define_layer(
        &mut self,
        name: &str,
        of_type: &str,
        side: u32,
        members: Json,
        behind: Option<i64>,
        definitions: &mut Json,
    ) -> i64 {
        let (uid, name) = (self.new_uid(), free_name(name, &definitions["layers"]));
        let layer = blank(
            "layer definition",
            json!({"uid": uid, "identifier": name, "__type": of_type, "type": of_type, "gridSize": side}),
        );
        if let Some(layers) = definitions["layers"].as_array_mut() {
            let place = layers
                .iter()
                .position(|layer| layer["uid"].as_i64() == behind);
            layers.insert(place.unwrap_or(layers.len()), super::with(layer, members));
        }
        uid
    }

    /// New classes and fields are added to the project, but those that it has stay as they are.
    fn note_changed_classes(&mut self) {
        let stored = classes_of(&self.project.record.defs, self.path).unwrap_or_default();
        for (old, new) in stored
            .iter()
            .filter_map(|old| Some((old, self.document.class(&old.id)?)))
        {
            let is_same = |old: &ClassField| {
                new.field(&old.key).is_some_and(|new| {
                    old == new || [old, new].map(|it| &it.value_type) == [&ValueType::File; 2]
                })
            };
            if (&old.id, old.tint, old.form) != (&new.id, new.tint, new.form)
                || !old.fields.iter().all(is_same)
            {
                self.notes.add("Changes to the project's entity definitions were left out, other than new fields", || format!("“{}”", old.id));
            }
        }
    }

    fn define_class(&mut self, class: &Class, definitions: &mut Json) {
        let is_its = |it: &Json| {
            it["identifier"]
                .as_str()
                .is_some_and(|name| names(name, &class.id, &class.former_ids))
        };
        let known = items(&definitions["entities"]).iter().position(is_its);
        let mut entity = known.map(|place| definitions["entities"][place].take()).unwrap_or_else(|| {
            let (side, is_box) = (self.document.piece_grid().side, class.has_outline());
            let color = spell_color(class.tint.unwrap_or(Color::WHITE));
            let members = json!({
                "uid": self.new_uid(), "identifier": identifier(&class.id), "color": color, "width": side, "height": side,
                "resizableX": is_box, "resizableY": is_box,
            });
            blank("entity definition", members)
        });
        for field in class.fields.iter().filter(|field| field.game.is_none()) {
            let is_its = |it: &Json| {
                it["identifier"]
                    .as_str()
                    .is_some_and(|name| names(name, &field.key, &field.former_keys))
            };
            if !items(&entity["fieldDefs"]).iter().any(is_its) {
                let field = self.field_definition(field, definitions);
                entity["fieldDefs"]
                    .as_array_mut()
                    .into_iter()
                    .zip([field])
                    .for_each(|(list, field)| list.push(field));
            }
        }
        match (known, definitions["entities"].as_array_mut()) {
            (Some(place), Some(list)) => list[place] = entity,
            (None, Some(list)) => list.push(entity),
            (_, None) => {}
        }
    }

    fn field_definition(&mut self, field: &ClassField, definitions: &mut Json) -> Json {
        let plain = |name: &str, own: &str| (name.to_owned(), format!("F_{own}"));
        let (name, own_name) = match &field.value_type {
            ValueType::Enum(name) => self.define_enum(
                name.trim_end_matches(" or none"),
                field.choices(),
                definitions,
            ),
            ValueType::Flag => plain("Bool", "Bool"),
            ValueType::Text => plain("String", "String"),
            ValueType::Color => plain("Color", "Color"),
            ValueType::File => plain("FilePath", "Path"),
            ValueType::Point => plain("Point", "Point"),
            ValueType::Reference => plain("EntityRef", "EntityRef"),
            number if number.is_whole() => plain("Int", "Int"),
            _ => plain("Float", "Float"),
        };
        let default = match (&field.default, name.as_str()) {
            (&Value::Number(default), "Int") => Some(("V_Int", number(default))),
            (&Value::Number(default), _) => Some(("V_Float", number(default))),
            (&Value::Bool(default), _) => Some(("V_Bool", default.into())),
            (&Value::Color(Color([red, green, blue, _])), _) => {
                Some(("V_Int", u32::from_be_bytes([0, red, green, blue]).into()))
            }
            (Value::Text(text), _)
                if text.is_empty() || text == NO_CHOICE || name == "FilePath" =>
            {
                None
            }
            (Value::Text(text), "String") => Some(("V_String", text.as_str().into())),
            (Value::Text(choice), _) => Some(("V_String", identifier(choice).into())),
            _ => None,
        };
        let (min, max) = match field.value_type {
            ValueType::Number { min, max } | ValueType::Whole { min, max } => {
                (min.map(number), max.map(number))
            }
            _ => (None, None),
        };
        let can_be_null = matches!(&*name, "String" | "FilePath" | "Point" | "EntityRef")
            || field.choices().iter().any(|it| it == NO_CHOICE);
        let members = json!({
            "uid": self.new_uid(), "identifier": identifier(&field.key), "type": own_name, "isArray": field.is_list, "min": min, "max": max,
            "__type": if field.is_list { format!("Array<{name}>") } else { name },
            "canBeNull": can_be_null && default.is_none(),
            "defaultOverride": default.map(|(sort, value)| json!({"id": sort, "params": [value]})),
        });
        blank("field definition", members)
    }

    /// Returns the names that games and LDtk itself have for the type of a field of an enum.
    fn define_enum(
        &mut self,
        name: &str,
        choices: &[String],
        definitions: &mut Json,
    ) -> (String, String) {
        let name = identifier(name);
        for (list, sort) in [("enums", "Local"), ("externalEnums", "Extern")] {
            if let Some(known) = items(&definitions[list])
                .iter()
                .find(|it| it["identifier"] == name)
            {
                return (
                    format!("{sort}Enum.{name}"),
                    format!("F_Enum({})", known["uid"]),
                );
            }
        }
        let values = choices.iter().filter(|choice| *choice != NO_CHOICE);
        let values =
            Vec::from_iter(values.map(
                |choice| json!({"id": identifier(choice), "tileRect": null, "color": 0x9A_A4B8}),
            ));
        let uid = self.new_uid();
        if let Some(list) = definitions["enums"].as_array_mut() {
            list.push(blank(
                "enum definition",
                json!({"uid": uid, "identifier": name, "values": values}),
            ));
        }
        (format!("LocalEnum.{name}"), format!("F_Enum({uid})"))
    }
}

/// Whether an identifier of the project stands for a class or a field that has these names.
pub fn names(identifier_in_project: &str, name: &str, former_names: &[String]) -> bool {
    let mut all = [name]
        .into_iter()
        .chain(former_names.iter().map(String::as_str));
    all.any(|name| name == identifier_in_project || identifier(name) == identifier_in_project)
}

/// An identifier like `name` that none of some definitions has.
fn free_name(name: &str, definitions: &Json) -> String {
    let name = identifier(name);
    let mut candidates = [name.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{name}{number}")));
    candidates
        .find(|name| {
            items(definitions)
                .iter()
                .all(|it| it["identifier"] != *name)
        })
        .expect("not every name is in use")
}
