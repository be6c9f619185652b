//! Small glTF files, made by hand, and ways to look at what they become.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::prelude::{BASE64_STANDARD, Engine};
use maquette_geom::TriMesh;
use maquette_scene::{
    Address, Clip, Document, EditError, Graph, Kind, Loaded, Material, Mesh, Resource, Transaction,
};
use serde_json::{Value, json};

use crate::folder::{Folder, load, named, refusal};

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node, "a", with a mesh of one triangle whose positions are accessor 0.
    pub fn triangle() -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "nodes": [{"name": "a", "mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [],
                "bufferViews": [],
            }),
            binary: Vec::new(),
        };
        file.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 3.0]]);
        file
    }

    /// The triangle with a texture, two bones and an animation.
    pub fn character() -> Self {
        let mut file = Self::triangle();
        file.attribute("TEXCOORD_0", "VEC2", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        file.attribute("WEIGHTS_0", "VEC4", &[[1.0, 0.0, 0.0, 0.0]; 3]);
        let bones = file.accessor("VEC4", 5121, 3, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
        file.primitive()["attributes"]["JOINTS_0"] = bones.into();
        file.primitive()["indices"] = file.accessor("SCALAR", 5121, 3, &[0, 1, 2]).into();
        file.primitive()["material"] = 0.into();
        let binds = [0.0, -2.0].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y));
        let binds = file.floats("MAT4", &binds.map(|bind| bind.to_cols_array()));
        let times = file.floats("SCALAR", &[[0.0], [2.0]]);
        let places = file.floats("VEC3", &[[0.0, 2.0, 0.0], [4.0, 2.0, 0.0]]);
        let picture = file.view(&picture(image::ImageFormat::Png));
        file.with(json!({
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [
                {"name": "a", "mesh": 0, "skin": 0},
                {"name": "hip", "children": [2]},
                {"name": "knee", "translation": [0, 2, 0]},
            ],
            "skins": [{"joints": [1, 2], "inverseBindMatrices": binds}],
            "animations": [{
                "samplers": [{"input": times, "output": places}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}],
            }],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": picture}],
        }))
    }

    /// Replaces lists at the top of the file.
    pub fn with(mut self, lists: Value) -> Self {
        for (key, value) in lists.as_object().unwrap() {
            self.json[key] = value.clone();
        }
        self
    }

    /// Sets or adds the value at a JSON pointer.
    pub fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = self.json.pointer_mut(parent).unwrap();
        match key.parse::<usize>() {
            Ok(index) => parent[index] = value,
            Err(_) => parent[key] = value,
        }
        self
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let record =
            json!({"bufferView": view, "componentType": component, "count": count, "type": kind});
        self.push("accessors", record)
    }

    pub fn floats<const N: usize>(&mut self, kind: &str, elements: &[[f32; N]]) -> usize {
        let bytes = elements
            .as_flattened()
            .iter()
            .flat_map(|part| part.to_le_bytes());
        self.accessor(kind, 5126, elements.len(), &Vec::from_iter(bytes))
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, kind: &str, elements: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(kind, elements).into();
    }

    pub fn text(&self) -> String {
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&self.binary)
        );
        self.text_with_buffer(&uri)
    }

    pub fn text_with_buffer(&self, uri: &str) -> String {
        let buffers = json!([{"byteLength": self.binary.len(), "uri": uri}]);
        self.clone().set("/buffers", buffers).json.to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let buffers = json!([{"byteLength": self.binary.len()}]);
        let mut text = self
            .clone()
            .set("/buffers", buffers)
            .json
            .to_string()
            .into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len())];
        let [first, second] = [
            [word(text.len()), *b"JSON"],
            [word(self.binary.len()), *b"BIN\0"],
        ];
        [
            header.concat(),
            first.concat(),
            text,
            second.concat(),
            self.binary.clone(),
        ]
        .concat()
    }

    pub fn load(&self) -> Loaded {
        load("a.gltf", self.text()).unwrap()
    }

    pub fn refusal(&self) -> String {
        refusal("a.gltf", self.text())
    }

    fn push(&mut self, list: &str, record: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(record);
        list.len() - 1
    }
}

/// Two pixels: a solid red one, and a green one that is mostly clear.
pub fn picture(format: image::ImageFormat) -> Vec<u8> {
    let pixels = image::RgbaImage::from_raw(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 64]).unwrap();
    let mut file = std::io::Cursor::new(Vec::new());
    pixels.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn mesh_of(document: &Document, name: &str) -> Mesh {
    match named(document, name).kind {
        Kind::Mesh(mesh) => mesh,
        ref other => panic!("{name} is a {}", other.name()),
    }
}

pub fn triangles_of(document: &Document, name: &str) -> Arc<TriMesh> {
    let source = mesh_of(document, name).source;
    document
        .triangles(&Address::root(), source)
        .unwrap()
        .clone()
}

pub fn material_of<'a>(document: &'a Document, name: &str) -> &'a Material {
    match document.resource(mesh_of(document, name).material.unwrap()) {
        Some(Resource::Material(material)) => material,
        other => panic!("{other:?}"),
    }
}

pub fn image_of<'a>(
    document: &'a Document,
    name: &str,
) -> &'a maquette_scene::Linked<maquette_geom::Bitmap> {
    match document.resource(material_of(document, name).texture.unwrap()) {
        Some(Resource::Image(image)) => image,
        other => panic!("{other:?}"),
    }
}

pub fn clip(document: &Document, name: &str) -> Clip {
    let mut clips = document.clips_of(&Address::root());
    Clip::clone(clips.find(|clip| clip.name == name).unwrap())
}

/// Every node of a name, even within instances.
pub fn addresses(document: &Document, name: &str) -> Vec<Address> {
    let graph = Graph::new(document);
    let namesakes = graph.iter().filter(|(_, placed)| placed.node.name == name);
    namesakes
        .map(|(_, placed)| placed.address.clone())
        .collect()
}

/// The document as one of its own clips has it at a time.
pub fn played(document: &Document, name: &str, time: f32) -> Document {
    let mut copy = document.clone();
    copy.alter(|tx| tx.play(&Address::root(), &clip(document, name), time))
        .unwrap();
    copy
}

/// One of the models in `tests/fixtures/models`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/fixtures/models")
        .join(name)
}

/// The fixture that has one of everything.
pub fn showcase() -> Document {
    load("a.gltf", fs::read(fixture("traits.gltf")).unwrap())
        .unwrap()
        .document
}

/// The JSON of a document's export, and the notes on it.
pub fn exported(document: &Document) -> (Value, Vec<String>) {
    let folder = Folder::new();
    let (_, notes) = folder.round_trip(document, "b.gltf");
    (folder.text("b.gltf").parse().unwrap(), notes)
}

/// The first record in one of a file's lists that has a name.
pub fn record<'a>(file: &'a Value, list: &str, name: &str) -> &'a Value {
    let mut records = file[list].as_array().unwrap().iter();
    records.find(|record| record["name"] == name).unwrap()
}

/// Changes the material of a mesh.
pub fn restyle(document: &mut Document, name: &str, change: impl FnOnce(&mut Material)) {
    let (id, mut material) = (
        mesh_of(document, name).material.unwrap(),
        material_of(document, name).clone(),
    );
    change(&mut material);
    let edit = |tx: &mut Transaction| {
        tx.set_resource(id, Resource::Material(material));
        Ok::<_, EditError>(())
    };
    document.alter(edit).unwrap();
}
