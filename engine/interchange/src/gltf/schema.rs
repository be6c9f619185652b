//! The parts of glTF's JSON that are read or written. Nothing in them has been checked.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub const BASIS: &str = "KHR_texture_basisu";
pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub const GLOSS: &str = "KHR_materials_pbrSpecularGlossiness";
pub const LIGHTMAP: &str = "MOZ_lightmap";
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const LIGHTS: &str = "KHR_lights_punctual";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const POINTER: &str = "KHR_animation_pointer";
pub const SPECULAR: &str = "KHR_materials_specular";
pub const TRANSFORM: &str = "KHR_texture_transform";
pub const UNLIT: &str = "KHR_materials_unlit";
pub const VARIANTS: &str = "KHR_materials_variants";
pub const WEBP: &str = "EXT_texture_webp";

/// The key in a mesh's `extras` under which most programs name its morph targets.
pub const TARGET_NAMES: &str = "targetNames";

/// The accessor of each attribute, by its name.
pub type Attributes = BTreeMap<String, usize>;

/// What each extension adds to a record, by its name.
pub type Extensions = serde_json::Map<String, Value>;

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

pub const VERTEX_BUFFER: u32 = 34962;
pub const INDEX_BUFFER: u32 = 34963;

pub const POINTS: u32 = 0;
pub const LINES: u32 = 1;
pub const LINE_LOOP: u32 = 2;
pub const LINE_STRIP: u32 = 3;
pub const TRIANGLES: u32 = 4;
pub const TRIANGLE_STRIP: u32 = 5;
pub const TRIANGLE_FAN: u32 = 6;

pub const NEAREST: u32 = 9728;
pub const LINEAR: u32 = 9729;
pub const NEAREST_MIPMAP_NEAREST: u32 = 9984;
pub const LINEAR_MIPMAP_NEAREST: u32 = 9985;
pub const NEAREST_MIPMAP_LINEAR: u32 = 9986;
pub const LINEAR_MIPMAP_LINEAR: u32 = 9987;
pub const REPEAT: u32 = 10497;
pub const CLAMP_TO_EDGE: u32 = 33071;
pub const MIRRORED_REPEAT: u32 = 33648;

/// Declares records, each as its required fields and then its optional ones. glTF forbids empty
/// lists, so an optional field is left out while it has its default.
macro_rules! records {
    ($($name:ident { $($required:tt)* } { $($(#[$meta:meta])* $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub struct $name {
            $($required)*
            $($(#[$meta])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $kind,)*
        }
    )*};
}
pub(super) use records;

records! {
    Root { pub asset: Asset, } {
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        cameras: Vec<Camera>,
        extensions: RootExtensions,
        extras: Value,
    }
    RootExtensions {} {
        #[serde(rename = "KHR_lights_punctual")]
        lights: Lights,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
        #[serde(flatten)]
        others: Extensions,
    }
    Lights {} {
        lights: Vec<Light>,
    }
    Light {} {
        name: Option<String>,
        r#type: String,
        color: Option<Vec3>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Option<Spot>,
        extensions: Extensions,
        extras: Value,
    }
    Spot {} {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }
    Variants {} {
        variants: Vec<Variant>,
    }
    Variant {} {
        name: Option<String>,
        extensions: Extensions,
        extras: Value,
    }
    VariantMappings {} {
        mappings: Vec<VariantMapping>,
    }
    VariantMapping { pub material: usize, pub variants: Vec<usize>, } {}
    Camera {} {
        name: Option<String>,
        r#type: String,
        perspective: Option<Perspective>,
        orthographic: Option<Orthographic>,
        extensions: Extensions,
        extras: Value,
    }
    Perspective {} {
        yfov: f32,
        aspect_ratio: Option<f32>,
        znear: f32,
        zfar: Option<f32>,
        extensions: Extensions,
        extras: Value,
    }
    Orthographic {} {
        xmag: f32,
        ymag: f32,
        znear: Option<f32>,
        zfar: f32,
        extensions: Extensions,
        extras: Value,
    }
    Asset { pub version: String, } {
        generator: Option<String>,
        copyright: Option<String>,
        extensions: Extensions,
        extras: Value,
    }
    Scene {} {
        name: Option<String>,
        nodes: Vec<usize>,
        extensions: Extensions,
        extras: Value,
    }
    Node {} {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<DMat4>,
        translation: Option<DVec3>,
        rotation: Option<Quat>,
        scale: Option<Vec3>,
        mesh: Option<usize>,
        weights: Vec<f32>,
        skin: Option<usize>,
        camera: Option<usize>,
        extensions: Extensions,
        extras: Value,
    }
    Mesh { pub primitives: Vec<Primitive>, } {
        name: Option<String>,
        weights: Vec<f32>,
        extensions: Extensions,
        extras: Value,
    }
    Primitive { pub attributes: Attributes, } {
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: Extensions,
        extras: Value,
    }
    Skin { pub joints: Vec<usize>, } {
        name: Option<String>,
        inverse_bind_matrices: Option<usize>,
    }
    Animation { pub channels: Vec<Channel>, pub samplers: Vec<Curve>, } {
        name: Option<String>,
        extensions: Extensions,
        extras: Value,
    }
    Channel { pub sampler: usize, pub target: Target, } {}
    Target { pub path: String, } {
        node: Option<usize>,
        extensions: Extensions,
    }
    Curve { pub input: usize, pub output: usize, } {
        interpolation: Interpolation,
    }
    Material {} {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: Vec3,
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: Extensions,
        extras: Value,
    }
    MetallicRoughness {} {
        base_color_factor: Option<Vec4>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
        extensions: Extensions,
        extras: Value,
    }
    SpecularGlossiness {} {
        diffuse_factor: Option<Vec4>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<Vec3>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    TextureUse { pub index: usize, } {
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: Extensions,
        extras: Value,
    }
    TextureTransform {} {
        offset: Vec2,
        rotation: f32,
        scale: Option<Vec2>,
        tex_coord: Option<u32>,
    }
    Texture {} {
        name: Option<String>,
        source: Option<usize>,
        sampler: Option<usize>,
        extensions: Extensions,
        extras: Value,
    }
    Sampler {} {
        name: Option<String>,
        mag_filter: Option<u32>,
        min_filter: Option<u32>,
        wrap_s: Option<u32>,
        wrap_t: Option<u32>,
        extensions: Extensions,
        extras: Value,
    }
    Image {} {
        name: Option<String>,
        mime_type: Option<String>,
        uri: Option<String>,
        buffer_view: Option<usize>,
        extensions: Extensions,
        extras: Value,
    }
    Accessor { pub component_type: u32, pub count: usize, pub r#type: String, } {
        buffer_view: Option<usize>,
        byte_offset: usize,
        normalized: bool,
        #[serde(skip_deserializing)]
        min: Vec<f32>,
        #[serde(skip_deserializing)]
        max: Vec<f32>,
        sparse: Option<Sparse>,
    }
    Sparse { pub count: usize, pub indices: SparsePart, pub values: SparsePart, } {}
    SparsePart { pub buffer_view: usize, } {
        byte_offset: usize,
        component_type: u32,
    }
    BufferView { pub buffer: usize, pub byte_length: usize, } {
        byte_offset: usize,
        byte_stride: Option<usize>,
        target: Option<u32>,
        extensions: Extensions,
    }
    Buffer { pub byte_length: usize, } {
        uri: Option<String>,
        extensions: Extensions,
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

/// The `type` of an accessor whose elements have this many numbers.
pub fn element_type(numbers: usize) -> &'static str {
    match numbers {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

/// Adds a record to its list, and returns the index by which others refer to it.
pub fn append<T>(list: &mut Vec<T>, record: T) -> usize {
    list.push(record);
    list.len() - 1
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What an extension adds to a record, unless that is missing or makes no sense.
pub fn extension<T: DeserializeOwned>(extensions: &Extensions, name: &str) -> Option<T> {
    T::deserialize(extensions.get(name)?).ok()
}

/// A record as JSON. Going by way of text keeps 0.1 from being widened to 0.10000000149.
pub fn to_json(record: &impl Serialize) -> Value {
    to_text(record).parse().unwrap_or_default()
}

pub fn to_text(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only text for keys")
}
