//! A 3D level as JSON, for any engine: its entities, rooms and walkmesh, with its scenery in a GLB beside it.
//!
//! Everything is in the world's space, and in the axes of glTF so that the two files agree.

mod records;

use std::collections::BTreeMap;

use glam::Vec3;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Class, Document, FileError, Graph, Kind, Outputs, Slot, Value, ValueType,
};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use crate::{
    anchor,
    gltf::{self, Axes},
    json::{Number, with_points_on_one_line},
    notes::Notes,
    objects::{self, Area},
    piece::TOO_LARGE,
    tree,
};

/// Rises when a game that reads the last version could misread this one.
const VERSION: u32 = 1;

struct Writer<'a> {
    document: &'a Document,
    graph: &'a Graph,
    /// The nodes that the file lists.
    listed: FxHashSet<Slot>,
}

pub fn export(document: &Document, mut outputs: Outputs) -> Result<Vec<String>, FileError> {
    let (graph, path) = (Graph::new(document), outputs.path().to_owned());
    let (model, mut sentences) = gltf::scenery(document, &graph, &path)?;
    let mut notes = Notes::default();
    let writer = Writer::new(document, &graph, &mut notes);
    let slots = graph.iter().map(|(slot, _)| slot);
    let slots = slots.filter(|slot| writer.listed.contains(slot));
    let (entities, nodes) =
        (slots.map(|slot| writer.node(slot))).partition(|node| node.class.is_some());
    let classes = graph.iter().filter_map(|(_, placed)| placed.node.class());
    let classes = BTreeMap::from_iter(classes.map(|class| (&*class.id, class)));
    let level = records::Level {
        format: "maquette-level",
        version: VERSION,
        name: &document.root().name,
        units: "metres",
        axes: "+X right, +Y up, -Z forward",
        model: outputs.add_beside(&tree::name_of(&path), "glb", model),
        side_files: outputs.receipts(),
        fields: writer.fields(Slot::ROOT),
        classes: (classes
            .into_iter()
            .map(|(id, class)| (id, class_record(class))))
        .collect(),
        entities,
        nodes,
        walkmesh: writer.walkmesh(),
    };
    let text = serde_json::to_string_pretty(&level).expect("records have only text for keys");
    outputs.write(with_points_on_one_line(&text).as_bytes())?;
    sentences.extend(notes.into_sentences());
    Ok(sentences)
}

impl<'a> Writer<'a> {
    fn new(document: &'a Document, graph: &'a Graph, notes: &mut Notes) -> Self {
        let mut listed = objects::referents(document, graph);
        listed.remove(&Slot::ROOT);
        for (slot, placed) in graph.iter() {
            let node = &placed.node;
            let is_marker = matches!(node.kind, Kind::Entity(_) | Kind::Anchor(_));
            if is_marker
                || node.room.is_some()
                || !node.fields.keys().all(|key| gltf::is_bookkeeping(key))
            {
                listed.insert(slot);
            }
            if !placed.world_from_node.is_finite() && listed.remove(&slot) {
                notes.add_for(TOO_LARGE, node);
            }
        }
        Self {
            document,
            graph,
            listed,
        }
    }

    fn id(&self, slot: Slot) -> Option<String> {
        (self.listed.contains(&slot)).then(|| self.graph[slot].address.to_string())
    }

    fn node(&self, slot: Slot) -> records::Node<'a> {
        let (placed, node) = (&self.graph[slot], &self.graph[slot].node);
        let (transform, _) = Transform::decompose(placed.world_from_node, node.transform);
        let transform = Axes::Gltf.transform(transform);
        // The model has noted already whatever an outline loses.
        let area = Area::of(self.graph, slot, &mut Notes::default()).map(|area| {
            let corner = |at: &glam::Vec2| {
                point(
                    placed
                        .world_from_node
                        .transform_point3(at.extend(area.floor)),
                )
            };
            let is_mirrored = placed.world_from_node.matrix3.determinant() < 0.0;
            let polygons = area.polygons.iter().map(|polygon| match is_mirrored {
                true => polygon.iter().rev().map(corner).collect(),
                false => polygon.iter().map(corner).collect(),
            });
            records::Area {
                polygons: polygons.collect(),
                height: Number(area.height * placed.world_from_node.z_axis.length()),
            }
        });
        let seen = |&id| self.id(self.graph.find(&placed.address.beside(id))?);
        records::Node {
            id: placed.address.to_string(),
            class: objects::class_id(placed),
            name: &node.name,
            parent: self.graph.ancestors(slot).find_map(|above| self.id(above)),
            position: transform.translation.to_array().map(Number),
            rotation: transform.rotation.to_array().map(Number),
            scale: transform.scale.to_array().map(Number),
            visible: placed.visible,
            fields: self.fields(slot),
            area,
            anchor: match node.kind {
                Kind::Anchor(settings) => Some(records::Anchor {
                    role: anchor::role_name(settings.role),
                    hands: anchor::hands_name(settings.hands),
                    z_offset: settings.z_offset,
                }),
                _ => None,
            },
            room: node.room.as_ref().map(|room| records::Room {
                sees: room.sees.iter().filter_map(seen).collect(),
            }),
        }
    }

    fn fields(&self, slot: Slot) -> records::Fields {
        let fields = self.graph[slot].node.fields_with_defaults().into_iter();
        let fields = fields.filter(|(key, _)| !gltf::is_bookkeeping(key));
        (fields.map(|(key, value)| (key, self.value(slot, &value)))).collect()
    }

    fn value(&self, owner: Slot, value: &Value) -> Json {
        match value {
            Value::List(items) => items.iter().map(|item| self.value(owner, item)).collect(),
            Value::Text(text) => text.as_str().into(),
            &Value::Point(offset) => {
                let address = &self.graph[owner].address;
                json!(point(self.document.point_in_world(address, offset)))
            }
            Value::Node(target) => {
                let found = objects::referent(self.document, self.graph, owner, target);
                let is_level = found == Some(Slot::ROOT);
                let level = is_level.then(|| Address::root().to_string());
                found.and_then(|found| self.id(found)).or(level).into()
            }
            plain => gltf::json_of(plain),
        }
    }

    fn walkmesh(&self) -> records::Walkmesh<'a> {
        let surfaces = self.document.surfaces();
        let level = maquette_nav::Level::new(self.graph, surfaces);
        let (vertices, triangles) = level.ground();
        let triangles = triangles.into_iter().map(|triangle| {
            let part = &level.parts()[triangle.source.part];
            let surface = surfaces.get(part.mesh.face(triangle.source.face).material);
            records::Triangle {
                corners: triangle.corners,
                neighbours: triangle.neighbours.map(|it| it.map_or(-1, i64::from)),
                surface: surface.map_or("", |surface| &surface.name),
                room: part.room.map(|room| room.to_string()),
            }
        });
        records::Walkmesh {
            vertices: vertices.into_iter().map(point).collect(),
            triangles: triangles.collect(),
        }
    }
}

fn point(at: Vec3) -> records::Point {
    Axes::Gltf.vector(at).to_array().map(Number)
}

fn class_record(class: &Class) -> records::Class<'_> {
    let for_any_game = class.fields.iter().filter(|field| field.game.is_none());
    let fields = for_any_game.map(|field| {
        let r#type = match &field.value_type {
            whole if whole.is_whole() => "integer",
            ValueType::Number { .. } | ValueType::Whole { .. } | ValueType::Measure(_) => "number",
            ValueType::Flag => "boolean",
            ValueType::Text => "text",
            ValueType::Color => "color",
            ValueType::Enum(_) => "enum",
            ValueType::File => "file",
            ValueType::Point => "point",
            ValueType::Reference => "reference",
        };
        let record = records::ClassField {
            r#type,
            list: field.is_list,
            values: field.choices(),
        };
        (&*field.key, record)
    });
    records::Class {
        scene: &class.scene,
        fields: fields.collect(),
    }
}
