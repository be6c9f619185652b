//! Objects, as shapes and sprites.

use glam::{Affine2, Mat2, Quat, Vec2, Vec3};
use maquette_geom::{Color, Path, Transform};
use maquette_scene::{FileError, Kind, Node, NodeId, Outline, PIXELS_PER_METRE, Shape, Value};

use super::{Importer, layers::read_presence, sets::Found};
use crate::{
    plan::PIXELS_FROM_METRES,
    tiled,
    tiled::{
        DOT, OBJECT_COLOR, alignment,
        cells::Gid,
        element::Element,
        grid::page_from_objects,
        kept::{self, Fields},
        links, marking,
        original::{Original, SHAPES, shape_of},
        stand_in_name,
    },
};

const USED: [&str; 12] = [
    "name", "type", "class", "x", "y", "width", "height", "rotation", "gid", "visible", "opacity",
    "template",
];

/// Where an object is in its layer, in pixels with Y down.
#[derive(Clone, Copy)]
pub struct Pose {
    /// What it turns about: the top left corner of a shape, or the bottom left of a tile.
    origin: Vec2,
    pub size: Vec2,
    /// Clockwise.
    pub angle: f32,
}

impl Pose {
    /// Where an offset from the origin ends up.
    pub fn point(self, offset: Vec2) -> Vec2 {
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

/// The objects of a layer, from back to front. Tiled draws them from the top of the page down, so
/// the layer's `fields` keep their ids as they are listed and as they are stacked, unless in order.
pub fn in_drawing_order<'a>(
    layer: &'a Element,
    fields: &mut Fields,
) -> Result<Vec<&'a Element>, FileError> {
    let mut objects = Vec::new();
    for object in layer.all("object").filter(|_| layer.tag == "objectgroup") {
        let number = |key| object.number(key).map(Option::unwrap_or_default);
        objects.push((number("id")?, number("y")?, object));
    }
    let mut keep = |key, objects: &[(f64, f64, &Element)]| {
        if !objects.is_sorted_by_key(|&(id, ..)| id) {
            let ids = Vec::from_iter(objects.iter().map(|(id, ..)| id.to_string()));
            kept::put(fields, key, Value::Text(ids.join(" ")));
        }
    };
    if layer.get("draworder") != Some("index") {
        keep("listed", &objects);
        objects.sort_by(|a, b| a.1.total_cmp(&b.1));
        keep("stacked", &objects);
    }
    Ok(objects.into_iter().map(|(.., object)| object).collect())
}

impl Importer<'_, '_> {
    pub(super) fn objects(
        &mut self,
        layer: &Element,
        objects: &[&Element],
        parent: NodeId,
    ) -> Result<(), FileError> {
        for (place, object) in objects.iter().enumerate() {
            self.report(place as f32 / objects.len() as f32)?;
            let (node, child) =
                self.object(object, layer.color("color")?.unwrap_or(OBJECT_COLOR))?;
            let number = kept::whole(&node.fields, "id");
            let id = self.insert(object, parent, node)?;
            self.objects.extend(number.map(|number| (number, id)));
            child
                .map(|child| self.insert(object, id, child))
                .transpose()?;
        }
        Ok(())
    }

    /// An object's own class, or else its tile's.
    pub(super) fn class_of<'a>(
        &'a self,
        object: &'a Element,
        tile: Option<Found>,
    ) -> Option<&'a str> {
        object
            .class()
            .or_else(|| kept::text(self.sets.fields_of(tile?)?, "class"))
    }

    /// An object's node, and the child that it has if it is an entity with a shape or a tile.
    fn object(&mut self, own: &Element, color: Color) -> Result<(Node, Option<Node>), FileError> {
        let (element, tile) = self.complete(own)?;
        let mut node = Node::new("", Kind::Group);
        node.fields = kept::fields_of(&element, &[&USED[..], &SHAPES].concat(), &mut self.notes)?;
        read_presence(&element, &mut node)?;
        let pose = self.pose(&element, tile)?;
        let mut original = Original::new(own, &element);
        let own_class = self.own_class(&element, tile);
        if let Some(class) = self
            .entity_class(&element, tile, pose)
            .filter(|_| own_class.is_none())
        {
            self.make_entity([own, &element], class, tile, pose, &mut node);
        } else {
            if let Some(class) = element.class() {
                kept::put(&mut node.fields, "class", Value::Text(class.into()));
            }
            match tile {
                Some(tile) => self.make_sprite(&element, tile, pose, &mut node),
                None => self.make_shape(&element, pose, color, &mut node)?,
            }
            let is_slanted = page_from_objects(self.grid) != Mat2::IDENTITY;
            if is_slanted || !original.is_evident() || own.get("template").is_some() {
                self.name_tile(tile.filter(|_| own.get("gid").is_none()), &mut original);
                original.keep(&mut node.fields);
            }
        }
        if let Some(link) = own.given("template") {
            let link = links::respell(self.map.file(), own, link);
            kept::put_link(&mut node.fields, "template", link);
        }
        let child = (own_class.as_ref())
            .and_then(|class| self.make_own_entity([own, &element], class, tile, &mut node));
        let stand_in = (own_class.as_ref())
            .map_or(stand_in_name(&node, element.class()), |class| class.title())
            .to_owned();
        if element.get("name") == Some(&stand_in) {
            kept::put(&mut node.fields, "name", Value::Text(stand_in.clone()));
        }
        node.name = element.given("name").map_or(stand_in, str::to_owned);
        Ok((node, child))
    }

    /// Notes which tile an object shows, by its set's name and first number and its place there.
    pub(super) fn name_tile(&self, tile: Option<Found>, Original(element): &mut Original) {
        let Some(tile) = tile else { return };
        let set = self.sets.of(tile);
        let mut mark = Element::new("tile")
            .with("name", &set.name)
            .with("id", Gid::new(tile.index, tile.gid.flip()).0);
        if let Some(first) = kept::whole(&set.fields, "firstgid") {
            mark.set("firstgid", first);
        }
        element.children.push(mark);
    }

    fn pose(&self, element: &Element, tile: Option<Found>) -> Result<Pose, FileError> {
        let number = |key| {
            element
                .number(key)
                .map(|number| number.unwrap_or(0.0) as f32)
        };
        let mut pose = Pose {
            origin: page_from_objects(self.grid) * Vec2::new(number("x")?, number("y")?),
            size: Vec2::new(number("width")?, number("height")?),
            angle: number("rotation")?.to_radians(),
        };
        if let Some(tile) = tile {
            let natural = self.sets.size_of(self.tx, tile).as_vec2();
            pose.size = Vec2::select(pose.size.cmpeq(Vec2::ZERO), natural, pose.size);
            pose.origin = pose
                .point(-alignment(&self.sets.of(tile).fields, self.grid.orientation) * pose.size);
        }
        Ok(pose)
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
        let form = shape_of(element);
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
        let mut lettering = None;
        if let Some(text) = form.filter(|_| tag == "text") {
            kept::keep_attributes(text, &[], "text.", &mut self.notes, &mut node.fields)?;
            let (set, ink) = tiled::text::read(text, size)?;
            match set.check() {
                Ok(()) => {
                    lettering = Some(Shape {
                        fill: Some(ink),
                        stroke: None,
                        ..Shape::new(set.into())
                    })
                }
                Err(_) => {
                    kept::put(&mut node.fields, "text", Value::Text(text.text.clone()));
                    self.note(
                        "Text that has no size, or is very long, is kept but not shown",
                        element,
                    );
                }
            }
            if tiled::text::has_undrawn_style(text) {
                self.note(
                    "The underlining, striking out and justifying of text are kept, but not shown",
                    element,
                );
            }
        }
        // A transform cannot slant, so the slant of an isometric map goes into the outline.
        let slant = page_from_objects(self.grid);
        let is_slanted = slant != Mat2::IDENTITY && tag != "text";
        let outline = outline.map(|outline| match is_slanted {
            true => slanted(&outline, slant, pose.size),
            false => outline,
        });
        let is_centred = matches!(
            outline,
            Some(Outline::Ellipse { .. } | Outline::Rectangle { .. })
        );
        node.transform = pose.transform_at(if is_centred {
            pose.size * 0.5
        } else {
            Vec2::ZERO
        });
        if outline.is_none()
            || tag == "capsule"
            || is_slanted && matches!(tag, "rectangle" | "ellipse")
        {
            kept::put(&mut node.fields, kept::KIND, Value::Text(tag.into()));
        }
        match outline {
            Some(outline) => {
                node.kind = Kind::Shape(lettering.unwrap_or_else(|| marking(outline, color)))
            }
            None => {
                node.kind = Kind::Shape(marking(DOT, color));
                let lengths = [("width", pose.size.x), ("height", pose.size.y)];
                for (key, length) in lengths.into_iter().filter(|&(_, length)| length != 0.0) {
                    kept::put(&mut node.fields, key, Value::Number(length.into()));
                }
            }
        }
        Ok(())
    }
}

/// An object's outline as it lies on the page. `size` is that of the object, in pixels.
fn slanted(outline: &Outline, page_from_objects: Mat2, size: Vec2) -> Outline {
    let middle = match outline {
        Outline::Path(_) => Vec2::ZERO,
        _ => size * 0.5,
    };
    let matrix = Affine2::from_scale(PIXELS_FROM_METRES.recip())
        * Affine2::from_mat2(page_from_objects)
        * Affine2::from_translation(middle)
        * Affine2::from_scale(PIXELS_FROM_METRES);
    outline.path().transformed(matrix).into()
}
