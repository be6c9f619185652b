//! Objects that are entities in cells, which are called pieces.
//!
//! `door`, `player` and `spawn` are classes in many games, so the name alone makes no entity.

use glam::{UVec2, Vec2};
use maquette_geom::Transform;
use maquette_scene::{
    Address, Class, ClassField, FileError, Kind, Node, Orientation, PieceGrid, PieceSet, Value,
};

use super::{Importer, objects::Pose, sets::Found};
use crate::{
    plan::PIXELS_FROM_METRES,
    tiled::{
        element::Element,
        kept, links,
        original::{Original, shape_of, tile_as_template},
    },
    tree,
};

impl Importer<'_, '_> {
    /// Whether the map is one of our exports, or else has square cells and the pieces' telltale class.
    /// Unless those are the size of the pieces' sprites, its tiles must be made for pieces too.
    pub(super) fn is_made_of_pieces(&mut self) -> Result<bool, FileError> {
        let suits = self
            .square_side()
            .is_some_and(|side| side == PieceSet::SPRITE_SIDE || self.sets.has_ground());
        Ok(self.sets.has_entities()
            || suits && self.has_object_of(PieceSet::built_in().telltale_class)?)
    }

    /// Gives the pieces of a map that has any the map's cells, unless it names a size for them.
    pub(super) fn size_pieces(&mut self) -> Result<(), FileError> {
        let Some(side) = self
            .square_side()
            .filter(|&side| self.has_pieces && side != PieceGrid::USUAL.side)
        else {
            return Ok(());
        };
        let size = |root: &mut Node| {
            _ = root
                .fields
                .entry(PieceGrid::FIELD.into())
                .or_insert(Value::Number(side.into()))
        };
        (self.tx.edit(&Address::root(), size))
            .map_err(|error| self.map.error(tree::cause_of(error)))
    }

    fn square_side(&self) -> Option<u32> {
        let side = self.grid.cell.x;
        (self.grid.orientation == Orientation::Orthogonal && self.grid.cell == UVec2::splat(side))
            .then_some(side)
    }

    /// The class of the entity that an object is, if it is one.
    pub(super) fn entity_class(
        &self,
        object: &Element,
        tile: Option<Found>,
        pose: Pose,
    ) -> Option<&'static Class> {
        let class = Class::named(self.class_of(object, tile)?).filter(|class| class.is_piece())?;
        let is_small = (pose.size.abs() / self.tx.piece_grid().side as f32)
            .round()
            .max_element()
            <= 1.0;
        let is_piece = match tile {
            Some(tile) if self.sets.shows_entities(tile) => true,
            // An entity has its class's look, so another picture gives way only in a map made for pieces.
            Some(_) => self.has_pieces && is_small && self.sets.has_ground(),
            None => {
                let is_plain = |shape: &Element| matches!(&*shape.tag, "point" | "ellipse");
                self.has_pieces && is_small && shape_of(object).is_none_or(is_plain)
            }
        };
        is_piece.then_some(class)
    }

    /// `own` is the object as the map has it, and `whole` has what its template adds.
    pub(super) fn make_entity(
        &mut self,
        [own, whole]: [&Element; 2],
        class: &Class,
        tile: Option<Found>,
        pose: Pose,
        node: &mut Node,
    ) {
        let middle = pose.point(pose.size * Vec2::new(0.5, tile.map_or(0.5, |_| -0.5)));
        let grid = self.tx.piece_grid();
        let place = grid.middle_of(grid.cell_at((middle / PIXELS_FROM_METRES).extend(0.0)));
        node.kind = Kind::Entity(class.id.to_owned());
        node.transform = Transform::at(place);

        let of_tile = tile.and_then(|tile| self.sets.fields_of(tile)).cloned();
        let of_tile = of_tile.unwrap_or_default();
        let is_exported = tile.is_some_and(|tile| self.sets.shows_entities(tile));
        for field in &class.fields {
            if let Some(value) = of_tile.get(&field.key) {
                (node.fields.entry(field.key.clone())).or_insert_with(|| value.clone());
            }
            self.type_field(whole, class, field, is_exported, node);
        }
        if tile.is_some() && !is_exported {
            let what =
                "Entities are shown with their class's look, and keep their tile for an export";
            self.note(what, whole);
        }

        let cell_middle = (place.truncate() * PIXELS_FROM_METRES * 2.0).round() / 2.0;
        let fills_cell = pose.size == Vec2::splat(grid.side as f32)
            && pose.angle == 0.0
            && middle == cell_middle;
        let is_flipped = tile.is_some_and(|tile| tile.gid.0 != tile.gid.number());
        if is_exported && fills_cell && !is_flipped && own.get("template").is_none() {
            return;
        }
        let base = tile_as_template(&of_tile, &mut self.notes);
        let mut original = Original::new(own, &links::merged(whole, &base));
        original
            .0
            .set("middle", format!("{},{}", cell_middle.x, cell_middle.y));
        self.name_tile(tile, &mut original);
        original.keep(&mut node.fields);
    }

    /// Gives one of an entity's fields the type that its class wants.
    fn type_field(
        &mut self,
        object: &Element,
        class: &Class,
        field: &ClassField,
        is_exported: bool,
        node: &mut Node,
    ) {
        let Some(given) = node.fields.get(&field.key) else {
            return;
        };
        // A property that was given no type in Tiled is text.
        let number = match (given, &field.default) {
            (Value::Text(text), Value::Number(_)) => text.trim().parse().ok().map(Value::Number),
            _ => None,
        };
        match field.accept(number.as_ref().unwrap_or(given)) {
            // An export spells out the defaults, which an entity leaves unsaid.
            Some(value) if is_exported && value == field.default => {
                _ = node.fields.remove(&field.key)
            }
            Some(value) if number.is_some() => {
                node.fields.insert(field.key.clone(), value);
                let key = format!("type.{}", field.key);
                kept::put(&mut node.fields, &key, Value::Text("string".into()));
            }
            Some(_) => {}
            None => {
                let (key, title) = (&field.key, class.title());
                let what = format!("A `{key}` that a {title} cannot have counts as the default");
                self.note(&what, object);
            }
        }
    }
}
