//! Makes a document of a project: a group for each level, with a node for each of its layers.

use std::path::Path;

use glam::{IVec2, UVec2, Vec2};
use maquette_geom::{Bitmap, Color, Flip, Pen, Transform};
use maquette_scene::{
    Address, Cutout, Document, EditError, Fields, FileError, Ids, Kind, Linked, Loaded, Node,
    NodeId, Outline, PIXELS_PER_METRE, PieceGrid, Position, Progress, Resource, ResourceId, Shape,
    Tile, TileSet, TileSource, Tiles, Transaction, Value, Workspace, load_image, resolve_link,
};
use rustc_hash::FxHashMap;

use super::{
    BACKGROUND, IID, LAYER, LEVEL, RULES,
    classes::classes_of,
    in_metres, level_key, planes,
    project::{LevelSource, Project},
    records::{
        Definitions, Entity, Field, FieldDefinition, Layer, LayerDefinition, LayerType, Level,
        Pixels,
    },
    rules::Rules,
    sets,
    values::{self, Site},
};
use crate::{
    notes::Notes,
    tree::{self, Failure},
};

/// The most tiles that can lie on one another in a layer of tiles.
const DEEPEST_STACK: usize = 256;
/// The most pixels that the tile sets of a project can come to.
const MOST_TEXELS: u64 = 512 << 20;

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let project = Project::read(path)?;
    let (classes, mut notes) = (classes_of(&project.record.defs, path)?, Notes::default());
    let document = Document::build(Workspace::TileMap, &tree::name_of(path), ids, |tx| {
        project
            .resources()
            .for_each(|resource| _ = tx.add_resource(resource));
        let mut importer = Importer {
            tx,
            path,
            definitions: &project.record.defs,
            notes: &mut notes,
            pictures: FxHashMap::default(),
            sets: FxHashMap::default(),
            entities: FxHashMap::default(),
            owners: Vec::new(),
            texels: 0,
        };
        importer.describe_root(&project)?;
        importer.tile_sets()?;
        for picture in classes.iter().filter_map(|class| class.look.file()) {
            let (_, picture) = importer.picture(picture);
            importer.tx.link_look(Resource::Image(picture));
        }
        importer.tx.set_carried_classes(classes);
        for (done, source) in project.levels.iter().enumerate() {
            progress.report(done as f32 / project.levels.len() as f32)?;
            let in_level = |Failure(cause)| {
                Failure(format!("the level “{}”: {cause}", source.level.identifier))
            };
            importer.level(&project, source).map_err(in_level)?;
        }
        importer.fill_fields()
    });
    Ok(Loaded {
        document: document.map_err(|Failure(cause)| FileError::new(path, cause))?,
        notes: notes.into_sentences(),
    })
}

struct Importer<'a, 'tx> {
    tx: &'a mut Transaction<'tx>,
    path: &'a Path,
    definitions: &'a Definitions,
    notes: &'a mut Notes,
    pictures: FxHashMap<std::path::PathBuf, (ResourceId, Linked<Bitmap>)>,
    /// By the `uid` of a tile set or of an IntGrid.
    sets: FxHashMap<i64, ResourceId>,
    /// By their `iid`.
    entities: FxHashMap<&'a str, NodeId>,
    /// The levels and entities, whose fields are filled in once all that they refer to is there.
    owners: Vec<(NodeId, &'a [FieldDefinition], &'a [Field], Site)>,
    texels: u64,
}

impl<'a> Importer<'a, '_> {
    fn describe_root(&mut self, project: &Project) -> Result<(), EditError> {
        self.tx.edit(&Address::root(), |root| {
            root.fields.insert(
                PieceGrid::FIELD.into(),
                Value::Number(project.record.default_grid_size.0.into()),
            );
            root.fields.insert(
                Document::LINK_ORIGIN.into(),
                Value::Text(format!("{}-links", project.name)),
            );
        })
    }

    fn picture(&mut self, file: &Path) -> (ResourceId, Linked<Bitmap>) {
        if !self.pictures.contains_key(file) {
            let picture = load_image(file);
            self.pictures.insert(
                file.to_owned(),
                (
                    self.tx.add_resource(Resource::Image(picture.clone())),
                    picture,
                ),
            );
        }
        self.pictures[file].clone()
    }

    /// Adds a set whose atlas takes about so many pixels.
    fn add_set(&mut self, set: TileSet, texels: u64) -> Result<ResourceId, Failure> {
        set.check().map_err(|cause| {
            Failure(format!(
                "the tile set “{}” cannot be used: {cause}",
                set.name
            ))
        })?;
        self.texels += texels.min(8192 * 8192);
        if self.texels > MOST_TEXELS {
            return Err(Failure(format!(
                "its pictures come to over {} megapixels",
                MOST_TEXELS >> 20
            )));
        }
        Ok(self.tx.add_resource(set.into()))
    }

    fn tile_sets(&mut self) -> Result<(), Failure> {
        let definitions = self.definitions;
        let atlas_for = |side: i32, count: u64| {
            (count + 1).saturating_mul(u64::from((side as u32).next_multiple_of(16)).pow(2))
        };
        for definition in &definitions.tilesets {
            let Some(link) = &definition.rel_path else {
                continue;
            };
            let (image, picture) = self.picture(&resolve_link(self.path, link));
            let size = picture.content.ok().map(|bitmap| bitmap.size());
            let count = size.map_or(0, |_| definition.grid().as_u64vec2().element_product());
            let id = self.add_set(
                sets::tile_set(definition, image, size),
                atlas_for(definition.tile_grid_size.0, count),
            )?;
            self.sets.insert(definition.uid, id);
        }
        for layer in definitions
            .layers
            .iter()
            .filter(|layer| layer.of_type == LayerType::IntGrid)
        {
            let too_large = || {
                Failure(format!(
                    "the layer “{}” has too many values for cells of its size",
                    layer.identifier
                ))
            };
            let image = self.tx.add_resource(Resource::Image(
                sets::swatches(layer).ok_or_else(too_large)?,
            ));
            let id = self.add_set(
                sets::value_set(layer, image),
                atlas_for(layer.grid_size.0, layer.int_grid_values.len() as u64),
            )?;
            self.sets.insert(layer.uid, id);
        }
        Ok(())
    }

    fn level(&mut self, project: &Project, source: &'a LevelSource) -> Result<(), Failure> {
        let level = &source.level;
        let mut node = Node::new(&level.identifier, Kind::Group);
        node.transform = Transform::at(in_metres((source.corner + source.shift).as_vec2()));
        node.fields.insert(LEVEL.into(), Value::Bool(true));
        node.fields
            .insert(IID.into(), Value::Text(level.iid.clone()));
        if project.worlds.len() > 1 {
            node.name = format!("{}/{}", project.worlds[source.world].name, level.identifier);
        }
        let id = self.tx.insert(Position::LastIn(NodeId::ROOT), node)?;
        let site = Site {
            origin: Vec2::ZERO,
            cell_side: project.record.default_grid_size.0 as f32,
        };
        self.owners.push((
            id,
            &self.definitions.level_fields,
            &level.field_instances,
            site,
        ));
        self.background(level, id)?;
        level
            .layers()
            .iter()
            .rev()
            .try_for_each(|layer| self.layer(level, layer, id))
    }

    fn background(&mut self, level: &Level, parent: NodeId) -> Result<(), Failure> {
        let add = |tx: &mut Transaction, name, kind, transform, part: &str| {
            let mut node = Node::new(name, kind).with_transform(transform);
            node.locked = true;
            node.fields
                .insert(BACKGROUND.into(), Value::Text(part.into()));
            tx.insert(Position::LastIn(parent), node)
        };
        let size = level.size().as_vec2();
        let outline = Outline::Rectangle {
            size: size / PIXELS_PER_METRE,
            corner_radius: 0.0,
        };
        let shape = Shape {
            fill: level.bg_color.parse().ok(),
            stroke: None,
            ..Shape::new(outline)
        };
        add(
            self.tx,
            "Background",
            Kind::Shape(shape),
            Transform::at(in_metres(size * 0.5)),
            "color",
        )?;

        let (Some(link), Some(placement)) = (&level.bg_rel_path, &level.bg_placement) else {
            return Ok(());
        };
        let (image, picture) = self.picture(&resolve_link(self.path, link));
        let [left, top, width, height] = placement.crop_rect;
        let area =
            [Vec2::new(left, top), Vec2::new(width, height)].map(|pair| pair.round().as_uvec2());
        let shown = Vec2::new(width, height) * placement.scale;
        if picture.content.is_err()
            || area[1].min_element() == 0
            || !(1.0..1e8).contains(&shown.min_element())
        {
            self.notes.add(
                "Background pictures that cannot be read are kept, but not shown",
                || link.clone(),
            );
            return Ok(());
        }
        let source = TileSource::Pictures(
            [(
                0,
                Cutout {
                    image,
                    area: Some(area),
                },
            )]
            .into(),
        );
        let mut set = TileSet::new(format!("{} background", level.identifier), source);
        set.fields
            .insert(BACKGROUND.into(), Value::Text("picture".into()));
        let tile = Tile::new(
            self.add_set(set, area[1].as_u64vec2().element_product())?,
            0,
        );
        let transform = Transform {
            scale: (shown / area[1].as_vec2()).extend(1.0),
            ..Transform::at(in_metres(placement.top_left_px + shown.with_x(0.0)))
        };
        add(
            self.tx,
            "Background picture",
            Kind::Sprite(tile),
            transform,
            "picture",
        )?;
        Ok(())
    }

    fn layer(&mut self, level: &'a Level, layer: &'a Layer, parent: NodeId) -> Result<(), Failure> {
        let definitions = self.definitions;
        let Some(definition) = definitions.layer(layer.layer_def_uid) else {
            return Ok(());
        };
        let offset = (definition.offset() + layer.offset()).as_vec2();
        let mut node = Node::new(&definition.identifier, Kind::Group)
            .with_transform(Transform::at(in_metres(offset)));
        (node.visible, node.opacity) = (
            layer.visible,
            definition.display_opacity.clamp(0.0, 1.0) as f32,
        );
        let (mut generated, uid) = (node.clone(), Value::Number(definition.uid as f64));
        node.fields.insert(LAYER.into(), uid.clone());

        let set = definitions
            .set_of(definition, layer)
            .and_then(|set| Some((set, *self.sets.get(&set.uid)?)));
        let rules = Rules::of(definitions, Some(level), layer).zip(set);
        if set.is_none() && layer.grid_tiles.len() + layer.auto_layer_tiles.len() > 0 {
            self.notes
                .add("Tiles of LDtk's own icons are kept, but not shown", || {
                    format!("“{}”", definition.identifier)
                });
        }
        match (definition.of_type, set) {
            (LayerType::Entities, _) => {
                let id = self.tx.insert(Position::LastIn(parent), node)?;
                layer
                    .entity_instances
                    .iter()
                    .try_for_each(|entity| self.entity(definition, entity, id))?;
            }
            (LayerType::IntGrid, _) => {
                // As in LDtk, the tiles that its rules make are shown in place of its colours.
                node.opacity *= f32::from(rules.is_none());
                let values = (0..)
                    .zip(&layer.int_grid_csv)
                    .filter(|&(_, &value)| value > 0);
                let tiles = values.map(|(number, &value)| (layer.cell(number), value as u32, 0));
                self.tile_layer(definition, self.sets[&definition.uid], tiles, node, parent)?;
            }
            (LayerType::Tiles, Some((set, id))) => {
                node.transform = Transform::at(in_metres(offset + definition.tile_shift(set)));
                let side = IVec2::splat(definition.grid_size.0);
                let tiles = layer
                    .grid_tiles
                    .iter()
                    .map(|tile| (Pixels::pair(tile.px).div_euclid(side), tile.t, tile.f));
                self.tile_layer(definition, id, tiles, node, parent)?;
            }
            (LayerType::Tiles | LayerType::AutoLayer, _) => {}
        }
        if let Some((rules, (_, set))) = rules {
            if definition.of_type == LayerType::IntGrid {
                generated.name += " tiles";
            }
            generated.locked = true;
            generated.fields.insert(RULES.into(), uid);
            let group = self.tx.insert(Position::LastIn(parent), generated)?;
            planes::fill(
                self.tx,
                group,
                &rules,
                set,
                &Vec::from_iter(rules.stored()),
                None,
            )?;
        }
        Ok(())
    }

    /// Adds a layer of tiles, each a cell, an index and flips. Those that lie on others go in its children.
    fn tile_layer(
        &mut self,
        definition: &LayerDefinition,
        set: ResourceId,
        tiles: impl Iterator<Item = (IVec2, u32, u8)>,
        mut node: Node,
        parent: NodeId,
    ) -> Result<(), Failure> {
        let empty = Tiles::new(UVec2::splat(definition.grid_size.0 as u32));
        let mut stack = vec![empty.clone()];
        for (cell, index, flips) in tiles {
            let refused = |cause| {
                Failure(format!(
                    "cell ({}, {}) of “{}”: {cause}",
                    cell.x, cell.y, definition.identifier
                ))
            };
            let depth = stack
                .iter()
                .take_while(|layer| layer.get(cell).is_some())
                .count();
            if depth == DEEPEST_STACK {
                return Err(refused("it has over 256 tiles"));
            }
            stack.resize(stack.len().max(depth + 1), empty.clone());
            stack[depth]
                .set(
                    cell,
                    Some(Tile {
                        set,
                        index,
                        flip: Flip::from_bits(u32::from(flips & 3)),
                    }),
                )
                .map_err(refused)?;
        }
        let set_name = self
            .tx
            .tile_set(&Address::root(), set)
            .map(|set| Value::Text(set.name.clone()));
        let only_set = Fields::from_iter(set_name.map(|name| (Tiles::ONLY_SET.into(), name)));
        node.kind = Kind::Tiles(stack.remove(0));
        node.fields.extend(only_set.clone());
        let id = self.tx.insert(Position::LastIn(parent), node)?;
        for (tiles, depth) in stack.into_iter().zip(2..) {
            let mut node = Node::new(
                format!("{} {depth}", definition.identifier),
                Kind::Tiles(tiles),
            );
            node.fields.clone_from(&only_set);
            self.tx.insert(Position::LastIn(id), node)?;
        }
        Ok(())
    }

    fn entity(
        &mut self,
        layer: &LayerDefinition,
        entity: &'a Entity,
        parent: NodeId,
    ) -> Result<(), Failure> {
        let definition = self
            .definitions
            .entities
            .iter()
            .find(|it| it.uid == entity.def_uid);
        let definition = definition
            .ok_or_else(|| Failure(format!("no entity has the `uid` {}", entity.def_uid)))?;
        let pivot = Pixels::pair(entity.px).as_vec2();
        let origin = pivot + definition.origin_from_pivot(layer);
        let mut node = Node::new(
            &definition.identifier,
            Kind::Entity(definition.identifier.clone()),
        );
        node.transform = Transform::at(in_metres(origin));
        node.fields
            .insert(IID.into(), Value::Text(entity.iid.clone()));
        let id = self.tx.insert(Position::LastIn(parent), node)?;
        self.entities.insert(&entity.iid, id);
        let site = Site {
            origin,
            cell_side: layer.grid_size.0 as f32,
        };
        self.owners
            .push((id, &definition.field_defs, &entity.field_instances, site));
        if definition.is_resizable() {
            let size = Pixels::pair([entity.width, entity.height])
                .max(IVec2::ONE)
                .as_vec2();
            let color = definition.color.parse().unwrap_or(Color::WHITE);
            let shape = Shape {
                fill: Some(color.faded(0.22)),
                stroke: Some(color),
                pen: Pen::round(PIXELS_PER_METRE.recip()),
                ..Shape::new(Outline::Rectangle {
                    size: size / PIXELS_PER_METRE,
                    corner_radius: 0.0,
                })
            };
            let middle = pivot + (0.5 - definition.pivot()) * size - origin;
            let outline = Node::new("Outline", Kind::Shape(shape))
                .with_transform(Transform::at(in_metres(middle)));
            self.tx.insert(Position::LastIn(id), outline)?;
        }
        Ok(())
    }

    fn fill_fields(self) -> Result<(), Failure> {
        let node_of = |iid: &str| self.entities.get(iid).map(|&id| id.into());
        for (id, definitions, fields, site) in self.owners {
            self.tx.edit(&id.into(), |node| {
                for field in fields {
                    let Some(definition) = definitions.iter().find(|it| it.uid == field.def_uid)
                    else {
                        continue;
                    };
                    let (key, value) = (
                        &definition.identifier,
                        values::read(definition, &field.value, site, &node_of),
                    );
                    match node.own_class().and_then(|class| class.field(key)) {
                        Some(field) if value == field.default || value == Value::None => {}
                        Some(_) => _ = node.fields.insert(key.clone(), value),
                        None => _ = node.fields.insert(level_key(key), value),
                    }
                }
            })?;
        }
        Ok(())
    }
}
