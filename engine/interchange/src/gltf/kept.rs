//! What a file says that a document has no place for, which is kept to be written back.
//!
//! A node holds it as JSON in a private field, and a material in its `kept`. A number that the
//! document has rounded is written back only while the document still says the same.

use std::collections::BTreeMap;

use maquette_scene::{MORPH_PREFIX, Material, Node, Value as Field};
use serde_json::Value;

use super::{
    schema::{
        self, Camera, EMISSIVE_STRENGTH, Extensions, GLOSS, Light, SPECULAR, Sampler, UNLIT,
        Variant, is_default, records,
    },
    units::Units,
};

/// The start of the key of the field that holds what is kept of a glTF file.
pub const PREFIX: &str = "gltf:";

const FIELD: &str = "gltf:kept";

records! {
    Kept {} {
        /// Those of the node itself.
        extensions: Extensions,
        mesh: Leftovers,
        /// The mesh's name, if the node's is another.
        mesh_name: Option<String>,
        /// The mesh's weights, if the node has its own.
        mesh_weights: Option<Vec<f32>>,
        primitive: Leftovers,
        /// The name that the node was given as a primitive of its parent's mesh.
        part: Option<String>,
        light: Option<Light>,
        camera: Option<Camera>,
        /// The scene that the root or a group stands for.
        scene: Option<KeptScene>,
        /// The indices of further scenes that list the node.
        also_in: Vec<usize>,
        /// Only a root has this.
        file: KeptFile,
    }
    Leftovers {} {
        extensions: Extensions,
        extras: Value,
    }
    KeptScene {} {
        index: usize,
        /// The root's name is that of the file, so the scene's is here.
        name: Option<String>,
        extensions: Extensions,
    }
    KeptFile {} {
        extensions: Extensions,
        asset_extensions: Extensions,
        required: Vec<String>,
        /// The root's fields that were `extras` of the file, and not of its scene.
        fields: Vec<String>,
        /// Those that were `extras` of its `asset`.
        asset_fields: Vec<String>,
        variants: Vec<Variant>,
        /// By their names.
        animations: BTreeMap<String, Leftovers>,
        units: Units,
    }
    KeptSurface {} {
        /// The `index` of each of its textures counts `textures`.
        record: schema::Material,
        /// Those of extensions come first, and go with the material's kept maps.
        textures: Vec<KeptTexture>,
        /// The name that the material was given because its record has none.
        given_name: Option<String>,
        /// Whether it stands for the material of a primitive that names none.
        is_implied: bool,
        /// The variants in which the material stays as it is.
        own_variants: Vec<String>,
        /// Which kept maps show a specular-glossiness material's colour, and its metal and roughness.
        stand_ins: [Option<usize>; 2],
    }
    KeptTexture {} {
        name: Option<String>,
        texture: Leftovers,
        image: Leftovers,
        sampler: Option<Sampler>,
    }
}

impl Kept {
    /// Empty if the node has no such field, or that has been spoilt.
    pub fn of(node: &Node) -> Self {
        match node.fields.get(FIELD) {
            Some(Field::Text(json)) => serde_json::from_str(json).unwrap_or_default(),
            _ => Self::default(),
        }
    }

    /// Changes what is kept of a node.
    pub fn edit(node: &mut Node, change: impl FnOnce(&mut Self)) {
        let mut kept = Self::of(node);
        change(&mut kept);
        if is_default(&kept) {
            node.fields.remove(FIELD);
        } else {
            (node.fields).insert(FIELD.to_owned(), Field::Text(schema::to_text(&kept)));
        }
    }
}

impl KeptSurface {
    pub fn of(material: &Material) -> Option<Self> {
        serde_json::from_str(&material.kept.as_ref()?.json).ok()
    }
}

impl Leftovers {
    /// `read` names the extensions whose meaning the document holds in another way.
    pub fn new(extensions: &Extensions, extras: &Value, read: &[&str]) -> Self {
        let mut extensions = extensions.clone();
        extensions.retain(|name, _| !read.contains(&name.as_str()));
        Self {
            extensions,
            extras: extras.clone(),
        }
    }
}

/// Whether a field is one that no export shows as a user's: what is kept, or a morph target's weight.
pub fn is_bookkeeping(key: &str) -> bool {
    [PREFIX, MORPH_PREFIX, crate::SVG_PREFIX]
        .iter()
        .any(|prefix| key.starts_with(prefix))
}

/// Whether a material has variants, or extensions that change its look and are only kept.
pub fn has_undrawn_parts(material: &Material) -> bool {
    let is_drawn =
        |name: &String| [EMISSIVE_STRENGTH, GLOSS, SPECULAR, UNLIT].contains(&name.as_str());
    material
        .kept
        .as_ref()
        .is_some_and(|kept| !kept.variants.is_empty())
        || KeptSurface::of(material)
            .is_some_and(|kept| !kept.record.extensions.keys().all(is_drawn))
}

/// The key under which to keep an extension that the file's root has a part of too. What it says
/// elsewhere may count on that part, so it is written only along with the very same.
pub fn tied_key(name: &str, root_part: &Value) -> String {
    format!(
        "{name}#{:08x}",
        crc32fast::hash(root_part.to_string().as_bytes())
    )
}

/// The name of the extension that is kept under a key.
pub fn name_in(key: &str) -> &str {
    key.split_once('#').map_or(key, |(name, _)| name)
}
