//! Objects, as shapes, sprites and entities.

use glam::{Quat, Vec2, Vec3};
use maquette_geom::{Color, Path, Transform};
use maquette_scene::{Class, FileError, Kind, Node, NodeId, Outline, PIXELS_PER_METRE, Value};

use super::{Importer, layers::read_presence, sets::Found};
use crate::{
    plan::PIXELS_FROM_METRES,
    tiled::{OBJECT_COLOR, alignment, element::Element, kept, marking, stand_in_name},
};

const SHAPES: [&str; 6] = ["point", "ellipse", "capsule", "polygon", "polyline", "text"];
const USED: [&str; 12] = [
    "name", "type", "class", "x", "y", "width", "height", "rotation", "gid", "visible", "opacity",
    "template",
];

/// Where an object is in its layer, in pixels with Y down.
#[derive(Clone, Copy)]
struct Pose {
    /// What it turns about: the top left corner of a shape, or the bottom left of a tile.
    origin: Vec2,
    size: Vec2,
    /// Clockwise.
    angle: f32,
}

impl Pose {
    /// Where an offset from the origin ends up.
    fn point(self, offset: Vec2) -> Vec2 {
        self.origin + Vec2::from_angle(self.angle).rotate(offset)
    }

    fn transform_at(self, offset: Vec2) -> Transform {
        Transform {
            translation: (self.point(offset) / PIXELS_FROM_METRES + 0.0).extend(0.0),
            rotation: Quat::from_rotation_z(0.0 - self.angle),
            scale: Vec3::ONE,
        }
    }
}

impl Importer<'_, '_> {
    pub(super) fn objects(&mut self, layer: &Element, parent: NodeId) -> Result<(), FileError> {
        let color = layer.color("color")?.unwrap_or(OBJECT_COLOR);
        let mut objects = Vec::new();
        for object in layer.all("object") {
            objects.push((object.number("y")?.unwrap_or(0.0), object));
        }
        if layer.get("draworder") != Some("index") {
            objects.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        }
        for (place, (_, object)) in objects.iter().enumerate() {
            self.report(place as f32 / objects.len() as f32)?;
            let (whole, tile) = self.complete(object)?;
            let node = self.object(&whole, tile, color)?;
            self.insert(object, parent, node)?;
        }
        Ok(())
    }

    fn object(
        &mut self,
        element: &Element,
        tile: Option<Found>,
        color: Color,
    ) -> Result<Node, FileError> {
        let mut node = Node::new("", Kind::Group);
        node.fields = kept::fields_of(element, &[&USED[..], &SHAPES].concat(), &mut self.notes)?;
        read_presence(element, &mut node)?;
        let pose = self.pose(element, tile)?;
        let tile_fields = tile.and_then(|tile| self.sets.of(tile).tile_fields.get(&tile.index));
        let class = element
            .class()
            .or(tile_fields.and_then(|fields| kept::text(fields, "class")));
        if let Some(class) = class
            .and_then(Class::named)
            .filter(|class| class.is_piece())
        {
            let inherited = class
                .fields
                .iter()
                .filter_map(|field| tile_fields?.get_key_value(field.key));
            for (key, value) in inherited {
                node.fields
                    .entry(key.clone())
                    .or_insert_with(|| value.clone());
            }
            let has_own_look = match tile {
                Some(tile) => !self.sets.shows_entities(tile),
                None => ["polygon", "polyline", "text"]
                    .iter()
                    .any(|tag| element.child(tag).is_some()),
            };
            if has_own_look {
                self.note(
                    "Entities have their class's look, not their object's",
                    element,
                );
            }
            self.make_entity(element, class, pose, tile.is_some(), &mut node);
        } else {
            if let Some(class) = element.class() {
                kept::put(&mut node.fields, "class", Value::Text(class.into()));
            }
            match tile {
                Some(tile) => self.make_sprite(element, tile, pose, &mut node),
                None => self.make_shape(element, pose, color, &mut node)?,
            }
        }
        node.name = (element
            .given("name")
            .unwrap_or(stand_in_name(&node, element.class())))
        .to_owned();
        Ok(node)
    }

    fn pose(&self, element: &Element, tile: Option<Found>) -> Result<Pose, FileError> {
        let number = |key| {
            element
                .number(key)
                .map(|number| number.unwrap_or(0.0) as f32)
        };
        let mut pose = Pose {
            origin: Vec2::new(number("x")?, number("y")?),
            size: Vec2::new(number("width")?, number("height")?),
            angle: number("rotation")?.to_radians(),
        };
        if let Some(tile) = tile {
            let natural = self.sets.size_of(self.tx, tile).as_vec2();
            pose.size = Vec2::select(pose.size.cmpeq(Vec2::ZERO), natural, pose.size);
            pose.origin = pose.point(-alignment(&self.sets.of(tile).fields) * pose.size);
        }
        Ok(pose)
    }

    fn make_entity(
        &mut self,
        element: &Element,
        class: &Class,
        pose: Pose,
        is_tile: bool,
        node: &mut Node,
    ) {
        let middle = pose.point(pose.size * Vec2::new(0.5, if is_tile { -0.5 } else { 0.5 }));
        node.kind = Kind::Entity(class.id.to_owned());
        node.transform = Transform::at((middle / PIXELS_FROM_METRES).extend(0.0));
        let cell = Vec2::splat(Class::CELL as f32);
        let fills_a_cell =
            pose.size == cell && middle.rem_euclid(cell).abs_diff_eq(cell * 0.5, 0.01);
        if pose.size != Vec2::ZERO && !(fills_a_cell && pose.angle == 0.0) {
            self.note(
                "Objects that became entities were each put upright in one 16 × 16 cell",
                element,
            );
        }
        for field in &class.fields {
            let Some(given) = node.fields.get(field.key) else {
                continue;
            };
            // A property that was given no type in Tiled is text.
            let typed = match (given, &field.default) {
                (Value::Text(text), Value::Number(_)) => {
                    text.trim().parse().ok().map(Value::Number)
                }
                _ => None,
            };
            match field.accept(typed.as_ref().unwrap_or(given)) {
                Some(value) if value == field.default => _ = node.fields.remove(field.key),
                Some(value) => _ = node.fields.insert(field.key.into(), value),
                None => {
                    let what = format!(
                        "A `{}` that a {} cannot have counts as the default",
                        field.key, class.title
                    );
                    self.note(&what, element);
                }
            }
        }
    }

    fn make_sprite(&mut self, element: &Element, found: Found, pose: Pose, node: &mut Node) {
        let tile = self.tile(found, element);
        let scale = pose.size / self.sets.size_of(self.tx, found).as_vec2();
        // Tiled scales a tile before it swaps its axes.
        let scale = if tile.flip.swap {
            Vec2::new(scale.y, scale.x)
        } else {
            scale
        };
        node.kind = Kind::Sprite(tile);
        node.transform = Transform {
            scale: scale.extend(1.0),
            ..pose.transform_at(Vec2::ZERO)
        };
    }

    fn make_shape(
        &mut self,
        element: &Element,
        pose: Pose,
        color: Color,
        node: &mut Node,
    ) -> Result<(), FileError> {
        let form = (element.children.iter()).find(|child| SHAPES.contains(&child.tag.as_str()));
        let tag = form.map_or("rectangle", |form| &form.tag);
        let corners = form.map_or(Ok(Vec::new()), Element::points)?.into_iter();
        let corners =
            corners.map(|[x, y]| Vec2::new(x as f32, y as f32) / PIXELS_FROM_METRES + 0.0);
        let size = pose.size.abs() / PIXELS_PER_METRE;
        let outline = match tag {
            "polygon" if corners.len() > 1 => Some(Path::polygon(corners).into()),
            "polyline" if corners.len() > 1 => Some(Path::polyline(corners).into()),
            "polygon" | "polyline" | "point" => None,
            _ if size.min_element() == 0.0 => None,
            "ellipse" => Some(Outline::Ellipse { size }),
            "capsule" => Some(Outline::Rectangle {
                size,
                corner_radius: size.min_element() * 0.5,
            }),
            _ => Some(Outline::Rectangle {
                size,
                corner_radius: 0.0,
            }),
        };
        if let Some(text) = form.filter(|_| tag == "text") {
            kept::put(&mut node.fields, "text", Value::Text(text.text.clone()));
            kept::keep_attributes(text, &[], "text.", &mut self.notes, &mut node.fields)?;
            self.note("Text is kept, but shown as its box", element);
        }
        let is_centred = matches!(
            outline,
            Some(Outline::Ellipse { .. } | Outline::Rectangle { .. })
        );
        node.transform = pose.transform_at(if is_centred {
            pose.size * 0.5
        } else {
            Vec2::ZERO
        });
        if outline.is_none() || tag == "capsule" {
            kept::put(&mut node.fields, kept::KIND, Value::Text(tag.into()));
        }
        match outline {
            Some(outline) => node.kind = Kind::Shape(marking(outline, color)),
            None => {
                let lengths = [("width", pose.size.x), ("height", pose.size.y)];
                for (key, length) in lengths.into_iter().filter(|&(_, length)| length != 0.0) {
                    kept::put(&mut node.fields, key, Value::Number(length.into()));
                }
            }
        }
        Ok(())
    }
}
