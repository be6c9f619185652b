//! Godot's tile sets. One of those has a grid, so the layers of one file that have the same grid share one,
//! and it holds all of our sets that they use.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
    rc::Rc,
};

use glam::{IVec2, UVec2, Vec2};
use maquette_geom::{Alpha, FillRule, Flip, Path, PathGeometry, Pen};
use maquette_scene::{
    Address, AnimationFrame, Atlas, Collider, Document, Graph, Placed, ResourceId, Slot, Tile,
    TileGrid, TileSet, Value,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{
    layers::Grid,
    tile_pages::{self, Page},
};
use crate::{
    godot::{
        context::Context,
        metadata::{self, COLLISION_FIELD},
        resources::{Properties, Ref},
        syntax,
    },
    picture,
};

/// How long Godot shows a frame that is to be held for ever, in seconds.
const FOR_EVER: f32 = 1e6;

/// The tile sets that one scene has had so far, each with what its layers have in common.
#[derive(Default)]
pub struct TileSets(FxHashMap<Address, Vec<(Likeness, Rc<Converted>)>>);

/// A grid, and whether every tile collides.
type Likeness = (TileGrid, bool);

pub struct Converted {
    pub resource: Ref,
    /// Whether any tile reaches outside its cell.
    pub has_overlaps: bool,
    /// For each of our tiles: its source, its cell there, and whether Godot's own flips suit it.
    tiles: FxHashMap<(ResourceId, u32), (u16, UVec2, bool)>,
}

/// What is needed to write the tiles of one of our sets.
struct Source<'a> {
    set: &'a TileSet,
    atlas: &'a Atlas,
    likeness: Likeness,
    /// The key of each field that any tile has. Godot knows it by its place in this list.
    keys: &'a [&'a String],
    /// Each index with the bits of a way that it is laid.
    flips: &'a BTreeSet<(u32, u32)>,
}

impl TileSets {
    pub fn for_layer(
        &mut self,
        document: &Document,
        graph: &Graph,
        layer: Slot,
        context: &mut Context,
    ) -> Rc<Converted> {
        let (holder, likeness) = (graph[layer].address.holder(), likeness_of(&graph[layer]));
        let of_holder = self.0.entry(holder.clone()).or_default();
        if let Some((_, known)) = of_holder.iter().find(|(it, _)| Some(*it) == likeness) {
            return known.clone();
        }
        let mut used = BTreeMap::<ResourceId, BTreeSet<(u32, u32)>>::new();
        for slot in graph.subtree(graph.find(&holder).unwrap_or(Slot::ROOT)) {
            let placed = &graph[slot];
            if likeness_of(placed) == likeness && placed.address.holder() == holder {
                for (_, tile) in placed.node.tiles().into_iter().flat_map(|it| it.iter()) {
                    let flips = used.entry(tile.set).or_default();
                    flips.extend((tile.flip.bits() != 0).then_some((tile.index, tile.flip.bits())));
                }
            }
        }
        let likeness = likeness.expect("the node is a tile layer");
        let converted = Rc::new(convert(
            document,
            &graph[layer].address,
            likeness,
            &used,
            context,
        ));
        of_holder.push((likeness, converted.clone()));
        converted
    }
}

impl Converted {
    /// The source, the two coordinates in it and the alternative by which a cell names a tile.
    pub fn cell(&self, tile: Tile) -> Option<[u16; 4]> {
        let &(source, cell, takes_flags) = self.tiles.get(&(tile.set, tile.index))?;
        let alternative = tile.flip.bits() << if takes_flags { 12 } else { 0 };
        Some([source, cell.x as u16, cell.y as u16, alternative as u16])
    }
}

/// Whether a node is a tile layer in which some tile collides.
pub fn has_solid_tile(document: &Document, placed: &Placed) -> bool {
    let Some((layer, (_, is_solid))) = placed.node.tiles().zip(likeness_of(placed)) else {
        return false;
    };
    let mut seen = FxHashSet::default();
    layer.iter().any(|(_, tile)| {
        seen.insert((tile.set, tile.index))
            && (document.tile_set(&placed.address, tile.set))
                .is_some_and(|set| !collision(set, tile.index, IVec2::ONE, is_solid).is_empty())
    })
}

fn likeness_of(placed: &Placed) -> Option<Likeness> {
    let is_solid = placed.node.fields.get(COLLISION_FIELD) == Some(&Value::Bool(true));
    Some((placed.node.tiles()?.grid(), is_solid))
}

fn convert(
    document: &Document,
    layer: &Address,
    likeness @ (grid, _): Likeness,
    used: &BTreeMap<ResourceId, BTreeSet<(u32, u32)>>,
    context: &mut Context,
) -> Converted {
    let sets = Vec::from_iter(used.iter().filter_map(|(&id, flips)| {
        Some((
            id,
            document.tile_set(layer, id)?,
            document.atlas(layer, id)?,
            flips,
        ))
    }));
    let mut values = BTreeMap::<&String, Vec<&Value>>::new();
    for (key, value) in sets
        .iter()
        .flat_map(|(_, set, ..)| set.tile_fields.values().flatten())
    {
        values.entry(key).or_default().push(value);
    }
    let mut properties = Grid::new(grid).properties();
    properties.set("physics_layer_0/collision_layer", "1");
    let mut names = FxHashSet::default();
    for (number, (key, values)) in values.iter().enumerate() {
        let name = syntax::string(&metadata::free_identifier(key, &mut names));
        properties.set(format!("custom_data_layer_{number}/name"), name);
        properties.set(
            format!("custom_data_layer_{number}/type"),
            variant_type(values).to_string(),
        );
    }

    let keys = Vec::from_iter(values.into_keys());
    let (mut tiles, mut has_overlaps, mut sources) = (FxHashMap::default(), false, Vec::new());
    for &(id, set, atlas, flips) in &sets {
        if !set.terrains.is_empty() {
            let what = "The terrain brushes of tile sets were left out";
            context.notes.add(what, || format!("“{}”", set.name));
        }
        let source = Source {
            set,
            atlas,
            likeness,
            keys: &keys,
            flips,
        };
        for page in tile_pages::pages(set, atlas, &mut context.notes) {
            let Some(written) = source.write(&page, context) else {
                continue;
            };
            let count = sources.len() as u16;
            sources.push(written);
            has_overlaps |= page.size != grid.cell.as_ivec2() || set.offset != IVec2::ZERO;
            let takes_flags = source.takes_flags(&page);
            let cells = page.tiles.iter();
            tiles.extend(
                cells.map(|(&index, &(cell, _))| ((id, index), (count, cell, takes_flags))),
            );
        }
    }
    let name = sets.first().map_or("tiles", |(_, set, ..)| &set.name);
    // Godot takes a source away from one tile set when it is given to another.
    let owner = FxBuildHasher.hash_one((&properties, &sources));
    for (number, source) in sources.into_iter().enumerate() {
        let source = (context.resources).owned_text(name, "TileSetAtlasSource", source, owner);
        properties.set(format!("sources/{number}"), source);
    }
    Converted {
        resource: context.resources.text(name, "TileSet", properties),
        has_overlaps,
        tiles,
    }
}

impl Source<'_> {
    fn write(&self, page: &Page, context: &mut Context) -> Option<Properties> {
        let bytes = picture::to_png(&page.picture(self.atlas)?, Alpha::Blend)?;
        let mut out = Properties::default()
            .with("resource_name", syntax::string(&self.set.name))
            .with(
                "texture",
                context.resources.picture(&self.set.name, "png", bytes),
            )
            .with("texture_region_size", syntax::vector2i(page.size));
        let mut names = FxHashSet::default();
        for (key, value) in &self.set.fields {
            let name = metadata::free_identifier(key, &mut names);
            out.set(format!("metadata/{name}"), metadata::plain_value(value));
        }
        for (&index, (cell, frames)) in &page.tiles {
            let tile = format!("{}:{}", cell.x, cell.y);
            if !frames.is_empty() {
                out.set(
                    format!("{tile}/animation_columns"),
                    page.columns.to_string(),
                );
            }
            for (number, frame) in frames.iter().enumerate() {
                out.set(
                    format!("{tile}/animation_frame_{number}/duration"),
                    syntax::float(seconds(frame)),
                );
            }
            let flips = self
                .flips
                .range((index, 0)..=(index, 7))
                .map(|&(_, bits)| bits);
            for bits in [0]
                .into_iter()
                .chain(flips.filter(|_| !self.takes_flags(page)))
            {
                self.write_tile(
                    &format!("{tile}/{bits}"),
                    index,
                    page,
                    Flip::from_bits(bits),
                    &mut out,
                );
            }
        }
        Some(out)
    }

    /// Writes a tile as it is laid in one way.
    fn write_tile(&self, key: &str, index: u32, page: &Page, flip: Flip, out: &mut Properties) {
        out.set(key, "0");
        for (name, is_on) in [
            ("flip_h", flip.x),
            ("flip_v", flip.y),
            ("transpose", flip.swap),
        ] {
            if is_on {
                out.set(format!("{key}/{name}"), "true");
            }
        }
        let origin = self.texture_origin(flip.size(page.size));
        if origin != IVec2::ZERO {
            out.set(format!("{key}/texture_origin"), syntax::vector2i(origin));
        }
        let [x, y] = [IVec2::X, IVec2::Y].map(|axis| flip.apply(axis).as_vec2());
        let polygons = collision(self.set, index, page.size, self.likeness.1);
        for (number, polygon) in polygons.into_iter().enumerate() {
            let corners = polygon
                .iter()
                .map(|at| x * at.x + y * at.y - origin.as_vec2());
            out.set(
                format!("{key}/physics_layer_0/polygon_{number}/points"),
                syntax::points2(corners),
            );
        }
        for (field, value) in self.set.tile_fields.get(&index).into_iter().flatten() {
            if let Ok(number) = self.keys.binary_search(&field) {
                out.set(
                    format!("{key}/custom_data_{number}"),
                    metadata::plain_value(value),
                );
            }
        }
    }

    /// Our tiles stand on the bottom left corner of their cell, and Godot's are centred on it.
    fn texture_origin(&self, size: IVec2) -> IVec2 {
        let spare = self.likeness.0.cell.as_ivec2() - size;
        spare * IVec2::new(1, -1) / 2 - self.set.offset
    }

    /// Godot's flips turn a tile about the middle of its cell, and ours about its own. Where those
    /// differ, each way that a tile is laid becomes an alternative of that tile.
    fn takes_flags(&self, page: &Page) -> bool {
        page.size.x == page.size.y && self.texture_origin(page.size) == IVec2::ZERO
    }
}

pub fn seconds(frame: &AnimationFrame) -> f32 {
    match frame.milliseconds {
        0 => FOR_EVER,
        milliseconds => milliseconds as f32 / 1000.0,
    }
}

/// The polygons that a tile collides with, from the middle of its picture. One that has no shapes of its
/// own is solid all over if `is_solid`, if its `collision` field is true, or if its `terrain` is a wall.
pub fn collision(set: &TileSet, index: u32, size: IVec2, is_solid: bool) -> Vec<Vec<Vec2>> {
    let half = size.as_vec2() * 0.5;
    let Some(colliders) = set.colliders.get(&index).filter(|it| !it.is_empty()) else {
        let is_wall =
            matches!(set.field(index, "terrain"), Some(Value::Text(it)) if it.ends_with("wall"));
        let is_solid =
            is_solid || is_wall || set.field(index, COLLISION_FIELD) == Some(&Value::Bool(true));
        let corners = [
            -half,
            half * Vec2::new(1.0, -1.0),
            half,
            half * Vec2::new(-1.0, 1.0),
        ];
        return Vec::from_iter(is_solid.then(|| corners.into()));
    };
    // Godot takes only polygons that do not cross themselves, so a line is given a pixel's width.
    let geometries = colliders.iter().flat_map(|collider| match collider {
        Collider::Polygon(corners) => vec![PathGeometry {
            path: Path::polygon(corners.iter().copied()),
            fill: Some(FillRule::NonZero),
            stroke: None,
        }],
        Collider::Polyline(corners) => {
            Vec::from_iter(corners.windows(2).map(|ends| PathGeometry {
                path: Path::polyline(ends.iter().copied()),
                fill: None,
                stroke: Some(Pen::round(1.0)),
            }))
        }
    });
    let islands = geometries.flat_map(|geometry| PathGeometry::silhouette(&[geometry], 0.1));
    let rounded = |corner: Vec2| ((corner - half) * 100.0).round() / 100.0;
    let outer_rings = islands.filter_map(|rings| rings.into_iter().next());
    outer_rings
        .map(|ring| ring.into_iter().map(rounded).collect())
        .collect()
}

/// The number in Godot's `Variant.Type` that suits all of some values. Zero takes any value.
fn variant_type(values: &[&Value]) -> u8 {
    const INT: u8 = 2;
    const FLOAT: u8 = 3;
    let types = values.iter().map(|value| match value {
        Value::Bool(_) => 1,
        &&Value::Number(number) if metadata::is_whole(number) => INT,
        Value::Number(_) => FLOAT,
        Value::Text(_) => 4,
        Value::Color(_) => 20,
        _ => 0,
    });
    let common = |a: u8, b: u8| match (a.min(b), a.max(b)) {
        (INT, FLOAT) => FLOAT,
        _ if a == b => a,
        _ => 0,
    };
    types.reduce(common).unwrap_or(0)
}
