//! Merging the data of each kind of node.

use std::sync::Arc;

use maquette_terrain::{Area, Raster};

use super::{Merger, Sides, merge_fields};
use crate::{Instance, Kind, Terrain, Tiles, Walkmesh};

impl Merger<'_> {
    pub(super) fn kind(&mut self, sides: Sides<&Kind>) -> Kind {
        let merged = sides
            .agreed()
            .cloned()
            .or_else(|| self.kind_by_parts(sides));
        merged.unwrap_or_else(|| self.pick(&sides.ours.name().to_lowercase(), sides).clone())
    }

    /// Returns `None` if the kind must be taken whole.
    fn kind_by_parts(&mut self, sides: Sides<&Kind>) -> Option<Kind> {
        Some(match (sides.base, sides.ours, sides.theirs) {
            (Kind::Shape(base), Kind::Shape(ours), Kind::Shape(theirs)) => {
                let (sides, mut merged) = (Sides { base, ours, theirs }, ours.clone());
                merge_fields!(self, sides, merged; outline: "outline", fill: "fill", gradient: "fill", fill_rule: "fill",
                    stroke: "stroke", stroke_gradient: "stroke", dash: "dashes", stroke_behind: "stroke",
                    pen: "stroke", thickness: "thickness");
                Kind::Shape(merged)
            }
            (Kind::Mesh(base), Kind::Mesh(ours), Kind::Mesh(theirs)) => {
                let (sides, mut merged) = (Sides { base, ours, theirs }, *ours);
                merge_fields!(self, sides, merged; material: "material", tint: "colour");
                (merged.source, merged.skin) =
                    self.pick("geometry", sides.map(|side| (side.source, side.skin)));
                Kind::Mesh(merged)
            }
            (Kind::Instance(base), Kind::Instance(ours), Kind::Instance(theirs)) => {
                let sides = Sides { base, ours, theirs };
                Kind::Instance(Instance {
                    prefab: self.pick("linked file", sides.map(|side| side.prefab)),
                    overrides: self.entries(sides.map(|side| &side.overrides), |_| "parts".into()),
                })
            }
            (Kind::Tiles(base), Kind::Tiles(ours), Kind::Tiles(theirs)) => {
                Kind::Tiles(self.tiles(Sides { base, ours, theirs })?)
            }
            (Kind::Terrain(base), Kind::Terrain(ours), Kind::Terrain(theirs)) => {
                Kind::Terrain(self.terrain(Sides { base, ours, theirs })?)
            }
            (Kind::Walkmesh(base), Kind::Walkmesh(ours), Kind::Walkmesh(theirs)) => {
                Kind::Walkmesh(self.walkmesh(Sides { base, ours, theirs })?)
            }
            _ => return None,
        })
    }

    fn tiles(&mut self, sides: Sides<&Tiles>) -> Option<Tiles> {
        let mut merged = sides.ours.clone();
        merge_fields!(self, sides, merged; cell: "grid", orientation: "grid", tint: "colour");
        for cell in sides.theirs.differing_cells(sides.base) {
            merged
                .set(cell, self.pick("tiles", sides.map(|side| side.get(cell))))
                .ok()?;
        }
        Some(merged)
    }

    /// Where both sides sculpted or painted one spot, their strokes add up.
    fn terrain(&mut self, sides: Sides<&Terrain>) -> Option<Terrain> {
        let frames = sides.map(|side| {
            (
                side.field.area(),
                side.field.setup().step(),
                side.materials.len(),
            )
        });
        if frames.ours != frames.base || frames.theirs != frames.base {
            return None;
        }
        let (reliefs, mut field) = (
            sides.map(|side| side.field.sculpted()),
            (*sides.ours.field).clone(),
        );
        let mut relief = reliefs.ours.clone();
        let mut changed = add_samples(
            reliefs.map(|side| &side.levels),
            &mut relief.levels,
            |sum| sum.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
        );
        let to_byte = |sum: i64| sum.clamp(0, 255) as u8;
        changed = changed.union(add_samples(
            reliefs.map(|side| &side.holes),
            &mut relief.holes,
            to_byte,
        ));
        for (layer, mask) in relief.masks.iter_mut().enumerate() {
            changed = changed.union(add_samples(
                reliefs.map(|side| &side.masks[layer]),
                mask,
                to_byte,
            ));
        }
        field.sculpt(changed, |old| *old = relief);
        let (setup, materials) = self.pick(
            "roads, water or layers",
            sides.map(|side| (side.field.setup(), &side.materials)),
        );
        field.set_up(|old| old.clone_from(setup)).ok()?;
        Some(Terrain {
            field: Arc::new(field),
            materials: materials.clone(),
        })
    }

    /// Vertices and faces are known only by their numbers, so both sides must have kept the same triangles.
    fn walkmesh(&mut self, sides: Sides<&Walkmesh>) -> Option<Walkmesh> {
        let has_same_triangles = |side: &Walkmesh| {
            side.vertex_count() == sides.base.vertex_count()
                && (side.faces().map(|face| face.corners))
                    .eq(sides.base.faces().map(|face| face.corners))
        };
        if !has_same_triangles(sides.ours) || !has_same_triangles(sides.theirs) {
            return None;
        }
        let vertices = sides.theirs.changed_vertices(sides.base).flatten();
        let moved = sides.ours.with_vertices(vertices.map(|index| {
            (
                index,
                self.pick("vertices", sides.map(|side| side.vertex(index))),
            )
        }));
        let faces = sides.theirs.changed_faces(sides.base).flatten();
        (moved.ok()?.with_faces(faces.map(|index| {
            (
                index,
                *self.pick("faces", sides.map(|side| side.face(index))),
            )
        })))
        .ok()
    }
}

/// Adds their changes to `merged`, which starts as ours. Returns an area that holds all that changed.
fn add_samples<T: Copy + Eq + Into<i64>>(
    sides: Sides<&Raster<T>>,
    merged: &mut Raster<T>,
    narrow: impl Fn(i64) -> T,
) -> Area {
    let mut changed = Area::EMPTY;
    for place in sides.theirs.differing(sides.base) {
        let chunks = sides.map(|side| side.chunk(place));
        let chunk = chunks.agreed().cloned().unwrap_or_else(|| {
            Arc::new(std::array::from_fn(|index| {
                let Sides { base, ours, theirs } = chunks.map(|chunk| chunk[index].into());
                narrow(ours + theirs - base)
            }))
        });
        merged.set_chunk(place, chunk);
        changed = changed.union(Area::of_chunk(place));
    }
    changed
}
