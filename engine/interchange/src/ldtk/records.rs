//! The parts of LDtk's JSON that are understood, under the names that its schema gives them.

mod numbers;

use glam::{IVec2, Vec2};
use serde::Deserialize;
use serde_json::Value as Json;

pub use self::numbers::{Fraction, Pixels, Side};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectRecord {
    #[serde(default)]
    pub iid: String,
    #[serde(default)]
    pub next_uid: u32,
    pub default_grid_size: Side,
    #[serde(default)]
    pub external_levels: bool,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub dummy_world_iid: String,
    pub defs: Definitions,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub iid: String,
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definitions {
    /// From the front to the back.
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TileSetDefinition>,
    pub enums: Vec<EnumDefinition>,
    #[serde(default)]
    pub external_enums: Vec<EnumDefinition>,
    #[serde(default)]
    pub level_fields: Vec<FieldDefinition>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum LayerType {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub identifier: String,
    #[serde(rename = "type")]
    pub of_type: LayerType,
    pub doc: Option<String>,
    pub grid_size: Side,
    #[serde(default = "one")]
    pub display_opacity: f64,
    #[serde(default)]
    pub px_offset_x: Pixels,
    #[serde(default)]
    pub px_offset_y: Pixels,
    #[serde(default)]
    pub required_tags: Vec<String>,
    #[serde(default)]
    pub excluded_tags: Vec<String>,
    #[serde(default)]
    pub int_grid_values: Vec<GridValue>,
    #[serde(default)]
    pub auto_rule_groups: Vec<RuleGroup>,
    pub auto_source_layer_def_uid: Option<i64>,
    pub auto_tiles_killed_by_other_layer_uid: Option<i64>,
    pub tileset_def_uid: Option<i64>,
    pub auto_tileset_def_uid: Option<i64>,
    pub biome_field_uid: Option<i64>,
    #[serde(default)]
    pub tile_pivot_x: Fraction,
    #[serde(default)]
    pub tile_pivot_y: Fraction,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GridValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: String,
    #[serde(default)]
    pub group_uid: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuleGroup {
    pub uid: i64,
    pub active: bool,
    #[serde(default)]
    pub is_optional: bool,
    #[serde(default)]
    pub required_biome_values: Vec<String>,
    /// It is 0 if any of those values will do, and 1 if all are needed.
    #[serde(default)]
    pub biome_requirement_mode: u8,
    pub rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Rule {
    pub uid: i64,
    pub active: bool,
    pub size: u8,
    pub pattern: Vec<i32>,
    /// The tiles that it chooses among. Each choice is one tile, or the tiles of a stamp.
    pub tile_rects_ids: Vec<Vec<u32>>,
    /// What projects from before LDtk 1.5 have instead.
    pub tile_ids: Option<Vec<u32>>,
    pub tile_mode: String,
    #[serde(default = "one")]
    pub alpha: f64,
    #[serde(default = "one")]
    pub chance: f64,
    pub break_on_match: bool,
    pub flip_x: bool,
    pub flip_y: bool,
    pub x_modulo: Pixels,
    pub y_modulo: Pixels,
    pub x_offset: Pixels,
    pub y_offset: Pixels,
    pub checker: String,
    pub tile_x_offset: Pixels,
    pub tile_y_offset: Pixels,
    pub tile_random_x_min: Pixels,
    pub tile_random_x_max: Pixels,
    pub tile_random_y_min: Pixels,
    pub tile_random_y_max: Pixels,
    pub pivot_x: Fraction,
    pub pivot_y: Fraction,
    pub out_of_bounds_value: Option<i32>,
    pub perlin_active: bool,
    pub perlin_seed: f64,
    pub perlin_scale: f64,
    pub perlin_octaves: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileSetDefinition {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: Pixels,
    pub px_hei: Pixels,
    pub tile_grid_size: Side,
    pub spacing: u16,
    pub padding: u16,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
    #[serde(default)]
    pub cached_pixel_data: Json,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
pub struct EnumDefinition {
    pub identifier: String,
    pub values: Vec<EnumValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumValue {
    pub id: String,
    #[serde(default)]
    pub tile_rect: Json,
    pub color: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: i64,
    pub identifier: String,
    pub width: Pixels,
    pub height: Pixels,
    pub color: String,
    pub pivot_x: Fraction,
    pub pivot_y: Fraction,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub resizable_x: bool,
    #[serde(default)]
    pub resizable_y: bool,
    #[serde(default)]
    pub export_to_toc: bool,
    #[serde(default)]
    pub allow_out_of_bounds: bool,
    #[serde(default)]
    pub tile_rect: Json,
    pub field_defs: Vec<FieldDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldDefinition {
    pub uid: i64,
    pub identifier: String,
    /// The type as games see it, such as `Array<LocalEnum.Item>`.
    #[serde(rename = "__type")]
    pub type_name: String,
    pub is_array: bool,
    pub can_be_null: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    #[serde(default)]
    pub default_override: Json,
    pub tileset_uid: Option<i64>,
    #[serde(default)]
    pub editor_display_mode: String,
    #[serde(default)]
    pub use_for_smart_color: bool,
    #[serde(default)]
    pub export_to_toc: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub iid: String,
    pub world_x: Pixels,
    pub world_y: Pixels,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: Pixels,
    pub px_hei: Pixels,
    #[serde(rename = "__bgColor")]
    pub bg_color: String,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub bg_placement: Option<Placement>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// From the front to the back. A level that has a file of its own has them only there.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    pub crop_rect: [f32; 4],
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub layer_def_uid: i64,
    pub iid: String,
    #[serde(rename = "__cWid")]
    pub columns: u16,
    #[serde(rename = "__cHei")]
    pub rows: u16,
    pub px_offset_x: Pixels,
    pub px_offset_y: Pixels,
    pub visible: bool,
    #[serde(default)]
    pub optional_rules: Vec<i64>,
    #[serde(default)]
    pub seed: i32,
    pub override_tileset_uid: Option<i64>,
    pub int_grid_csv: Vec<i32>,
    pub auto_layer_tiles: Vec<TileRecord>,
    pub grid_tiles: Vec<TileRecord>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct TileRecord {
    pub px: [Pixels; 2],
    /// Its flips: 1 across, and 2 down.
    pub f: u8,
    /// Its index in its set.
    pub t: u32,
    /// The number of its cell, after the `uid` of its rule if it has one.
    #[serde(default)]
    pub d: Vec<i64>,
    #[serde(default = "one")]
    pub a: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    pub iid: String,
    pub def_uid: i64,
    pub px: [Pixels; 2],
    pub width: Pixels,
    pub height: Pixels,
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub def_uid: i64,
    #[serde(rename = "__value")]
    pub value: Json,
}

impl Definitions {
    pub fn layer(&self, uid: i64) -> Option<&LayerDefinition> {
        self.layers.iter().find(|layer| layer.uid == uid)
    }

    pub fn tile_set(&self, uid: i64) -> Option<&TileSetDefinition> {
        self.tilesets.iter().find(|set| set.uid == uid)
    }

    pub fn all_enums(&self) -> impl Iterator<Item = &EnumDefinition> {
        self.enums.iter().chain(&self.external_enums)
    }

    /// The enum that a field chooses from, if it does.
    pub fn enum_of(&self, field: &FieldDefinition) -> Option<&EnumDefinition> {
        let (_, name) = field.item_type().split_once("Enum.")?;
        self.all_enums().find(|it| it.identifier == name)
    }

    /// The set that the tiles of a layer are from.
    pub fn set_of(
        &self,
        definition: &LayerDefinition,
        layer: &Layer,
    ) -> Option<&TileSetDefinition> {
        self.tile_set(
            layer
                .override_tileset_uid
                .or(definition.tileset_def_uid)
                .or(definition.auto_tileset_def_uid)?,
        )
    }
}

impl LayerDefinition {
    pub fn offset(&self) -> IVec2 {
        Pixels::pair([self.px_offset_x, self.px_offset_y])
    }

    /// How far a tile of a set is drawn from where it would stand on its cell's bottom left corner.
    pub fn tile_shift(&self, set: &TileSetDefinition) -> Vec2 {
        let pivot = Vec2::new(self.tile_pivot_x.0 as f32, self.tile_pivot_y.0 as f32);
        ((pivot - Vec2::Y) * (self.grid_size.0 - set.tile_grid_size.0) as f32).round()
    }

    /// Whether it is a layer of entities that lets one of a definition in.
    pub fn takes(&self, entity: &EntityDefinition) -> bool {
        let has_any = |tags: &[String]| tags.iter().any(|tag| entity.tags.contains(tag));
        self.of_type == LayerType::Entities
            && (self.required_tags.is_empty() || has_any(&self.required_tags))
            && !has_any(&self.excluded_tags)
    }
}

impl TileSetDefinition {
    /// Its columns and rows. A tile that the picture has only a part of counts too.
    pub fn grid(&self) -> IVec2 {
        let room = Pixels::pair([self.px_wid, self.px_hei]) - 2 * i32::from(self.padding);
        ((room + self.step() - 1) / self.step()).max(IVec2::ONE)
    }

    /// The column and the row of a tile.
    pub fn place_of(&self, index: u32) -> IVec2 {
        let (index, columns) = (index.min(1 << 19) as i32, self.grid().x);
        IVec2::new(index % columns, index / columns)
    }

    /// The top left corner of a tile in the picture.
    pub fn corner_of(&self, index: u32) -> IVec2 {
        self.place_of(index)
            .saturating_mul(IVec2::splat(self.step()))
            .saturating_add(IVec2::splat(self.padding.into()))
    }

    /// Whether a tile hides all that is under it.
    pub fn is_opaque(&self, index: u32) -> bool {
        let flags = self.cached_pixel_data["opaqueTiles"]
            .as_str()
            .unwrap_or_default();
        flags.as_bytes().get(index as usize) == Some(&b'1')
    }

    fn step(&self) -> i32 {
        self.tile_grid_size.0 + i32::from(self.spacing)
    }
}

impl EntityDefinition {
    pub fn pivot(&self) -> Vec2 {
        Vec2::new(self.pivot_x.0 as f32, self.pivot_y.0 as f32)
    }

    pub fn is_resizable(&self) -> bool {
        self.resizable_x || self.resizable_y
    }

    /// From an entity's pivot to the middle of the cell that LDtk puts it in, which is its node's origin.
    pub fn origin_from_pivot(&self, layer: &LayerDefinition) -> Vec2 {
        (0.5 - self.pivot()) * layer.grid_size.0 as f32
    }
}

impl FieldDefinition {
    /// The type of its value or, if it is an array, of each item.
    pub fn item_type(&self) -> &str {
        let inner = self
            .type_name
            .strip_prefix("Array<")
            .and_then(|rest| rest.strip_suffix('>'));
        inner.unwrap_or(&self.type_name)
    }
}

impl Level {
    pub fn size(&self) -> IVec2 {
        Pixels::pair([self.px_wid, self.px_hei]).max(IVec2::ONE)
    }

    pub fn layers(&self) -> &[Layer] {
        self.layer_instances.as_deref().unwrap_or_default()
    }

    pub fn layer(&self, uid: i64) -> Option<&Layer> {
        self.layers()
            .iter()
            .find(|layer| layer.layer_def_uid == uid)
    }
}

impl Layer {
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.columns.into(), self.rows.into())
    }

    pub fn offset(&self) -> IVec2 {
        Pixels::pair([self.px_offset_x, self.px_offset_y])
    }

    /// The cell that has a number, counting in reading order.
    pub fn cell(&self, number: i64) -> IVec2 {
        let (number, columns) = (
            number.clamp(0, i32::MAX.into()) as i32,
            i32::from(self.columns.max(1)),
        );
        IVec2::new(number % columns, number / columns)
    }
}

fn one() -> f64 {
    1.0
}
