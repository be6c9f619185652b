//! What the editor and the add-on say to each other.
//!
//! A message is two little-endian 32-bit lengths, then JSON of the first, then *attachments* of the
//! second: the arrays to which that JSON refers. Most messages are change sets. They list the
//! properties of objects and materials that have new values, and count the change sets that their
//! sender has `seen`, which is how those are acknowledged.

use std::{
    collections::BTreeMap,
    io::{self, Read, Write},
    mem::discriminant,
    path::PathBuf,
};

use bytemuck::Pod;
use maquette_geom::Color;
use maquette_scene::{Address, ResourceId};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// It rises with any change that an installed add-on would not understand.
pub const VERSION: u32 = 1;

const LONGEST_JSON: u32 = 64 << 20;
const LONGEST_ATTACHMENTS: u32 = 1 << 30;

/// The most objects that a link holds. Blender slows down badly with more.
pub const MOST_OBJECTS: usize = 20_000;

/// One property of an object or a material, in Blender's terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// Only an object that is new, or that has become another kind, is sent this.
    Kind(ObjectKind),
    /// The object that a new one is a duplicate of.
    Like(Address),
    Name(String),
    Parent(Option<Address>),
    /// From the object's space to its parent's, by columns.
    Matrix([f32; 12]),
    /// Whether it and all above it are shown.
    Visible(bool),
    Tint(Color),
    /// The name of its shape, which follows from that shape's content.
    Mesh(String),
    /// One for each part of its shape.
    Materials(Vec<Option<ResourceId>>),
    Light(LightKind),
    /// That of a light or a material.
    Color(Color),
    /// In watts, or for a sun in watts to the square metre.
    Power(f32),
    /// In metres. Zero sets no limit.
    Reach(f32),
    /// The whole angle of a spot's beam.
    Cone(f32),
    Softness(f32),
    Shadows(bool),
    FieldOfView(f32),
    Metallic(f32),
    Roughness(f32),
    Specular(f32),
    /// A colour and its strength.
    Emission(Color, f32),
    OneSided(bool),
    /// The key of a picture, as are the next three.
    ColorMap(Option<String>),
    MetalRoughMap(Option<String>),
    NormalMap(Option<String>),
    EmissionMap(Option<String>),
    /// The offset, the scale and the angle of a Mapping node.
    Placement([f32; 5]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ObjectKind {
    Group,
    Mesh,
    Walkmesh,
    Light,
    Camera,
    /// Something that Blender has no equal of, such as an anchor. It can still be moved.
    Marker,
    /// A node that is not shared, but is above one that is. It cannot be changed.
    Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Sun,
    Point,
    Spot,
}

/// Some properties, each at most once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub Vec<Property>);

/// The objects that changed. `None` means that one was deleted.
pub type ObjectChanges = BTreeMap<Address, Option<Properties>>;
pub type MaterialChanges = BTreeMap<ResourceId, Properties>;

/// The editor's first message.
#[derive(Serialize)]
pub struct Welcome {
    pub version: u32,
    pub title: String,
    /// The time of the latest change from Blender that the document has.
    pub heard: f64,
}

/// Any later message of the editor's.
#[derive(Default, Serialize)]
pub struct ToBlender {
    /// How many change sets the editor has sent, with any that this is.
    pub number: u64,
    pub seen: u64,
    /// What a scene finds its document by. It changes with Save As.
    pub document: String,
    /// Whether it lists every object, so that any other is gone.
    pub is_whole: bool,
    pub objects: ObjectChanges,
    pub materials: MaterialChanges,
    /// The whole of each material that an object is given, in case the other side lacks it.
    pub library: MaterialChanges,
    pub meshes: BTreeMap<String, MeshRecord>,
    pub pictures: BTreeMap<String, PictureRecord>,
    /// The editor's name for each mesh that Blender has sent, by Blender's.
    pub mesh_names: BTreeMap<String, String>,
    /// The table for the walkmeshes that are in it.
    pub surfaces: Vec<maquette_scene::Surface>,
    /// The objects to select and frame.
    pub focus: Option<Vec<Address>>,
}

/// A message of the add-on's.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct FromBlender {
    pub number: u64,
    pub seen: u64,
    /// When the changes were made, in seconds since 1970.
    pub time: f64,
    /// Whether they are part of the same drag as the last.
    pub continues: bool,
    /// The `.blend` that the scene is saved in, if any.
    pub file: PathBuf,
    pub objects: ObjectChanges,
    /// After a break: the whole of each object that changed, in case the editor has lost it.
    pub spares: BTreeMap<Address, Properties>,
    /// After a break: the objects that the scene has.
    pub shared: Vec<Address>,
    pub materials: MaterialChanges,
    pub library: MaterialChanges,
    pub meshes: BTreeMap<String, MeshRecord>,
    pub pictures: BTreeMap<String, PictureRecord>,
    /// Things to tell the user.
    pub notices: Vec<String>,
}

/// The arrays of a mesh. Texture coordinates start from the bottom of the picture.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MeshRecord {
    pub positions: Span,
    /// The vertex of each corner of each face. The next four have an entry for each, or none.
    pub corners: Span,
    pub normals: Span,
    pub uvs: Vec<Span>,
    pub lightmap_uvs: Span,
    /// In linear light, with alpha.
    pub colors: Span,
    /// To Blender: how many corners each face has.
    pub sizes: Span,
    /// From Blender: the corners of each triangle.
    pub triangles: Span,
    /// The part of each face or triangle or, in a walkmesh, its surface.
    pub slots: Span,
    pub is_walkmesh: bool,
    /// Whether the objects that have it should share one datablock.
    pub is_shared: bool,
    /// From Blender: the name of the editor's shape that it was made from, if it is still that.
    pub alias: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PictureRecord {
    pub name: String,
    /// The bytes of its file. Without them, its key is the path of that.
    pub data: Option<Span>,
}

/// The start and the length of some bytes of the attachments.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Span(usize, usize);

#[derive(Default)]
pub struct Attachments {
    bytes: Vec<u8>,
    /// How many have been taken. Spans that overlap could make a small message fill any memory.
    taken: usize,
}

impl Property {
    /// Whether the two differ by no more than a conversion there and back would make them.
    pub fn is_near(&self, other: &Self) -> bool {
        use Property::{Cone, FieldOfView, Matrix, Placement, Power, Reach, Softness};
        let are_near = |ours: &[f32], theirs: &[f32], least: f32| {
            let size = ours
                .iter()
                .fold(least, |size, number| size.max(number.abs()));
            (ours.iter().zip(theirs)).all(|(a, b)| (a - b).abs() <= size * 1e-4)
        };
        match (self, other) {
            (Matrix(a), Matrix(b)) => {
                (a.chunks(3).zip(b.chunks(3))).all(|(a, b)| are_near(a, b, 1e-6))
            }
            (Placement(a), Placement(b)) => are_near(a, b, 1.0),
            (&Power(a), &Power(b))
            | (&Reach(a), &Reach(b))
            | (&Cone(a), &Cone(b))
            | (&Softness(a), &Softness(b))
            | (&FieldOfView(a), &FieldOfView(b)) => are_near(&[a], &[b], 0.1),
            _ => self == other,
        }
    }

    pub fn picture(&self) -> Option<&String> {
        match self {
            Self::ColorMap(key)
            | Self::MetalRoughMap(key)
            | Self::NormalMap(key)
            | Self::EmissionMap(key) => key.as_ref(),
            _ => None,
        }
    }
}

/// Defines a method that finds the value of one property.
macro_rules! getters {
    ($($name:ident: $variant:ident -> $value:ty),*) => {
        $(pub fn $name(&self) -> Option<&$value> {
            self.0.iter().find_map(|property| match property {
                Property::$variant(value) => Some(value),
                _ => None,
            })
        })*
    };
}

impl Properties {
    getters! {
        kind: Kind -> ObjectKind,
        like: Like -> Address,
        name: Name -> String,
        parent: Parent -> Option<Address>,
        matrix: Matrix -> [f32; 12],
        mesh: Mesh -> String,
        materials: Materials -> Vec<Option<ResourceId>>
    }

    /// Takes in newer values.
    pub fn update(&mut self, newer: &Self) {
        for property in &newer.0 {
            self.0
                .retain(|old| discriminant(old) != discriminant(property));
            self.0.push(property.clone());
        }
    }

    /// Those that another list lacks, or has with other values.
    pub fn beyond(&self, known: &Self) -> Self {
        Self(
            self.0
                .iter()
                .filter(|it| !known.0.contains(it))
                .cloned()
                .collect(),
        )
    }

    /// These, but with the value from `actual` wherever that is as good as the same.
    pub fn settled_on(&self, actual: Option<&Self>) -> Self {
        let actual = actual.map_or(&[][..], |it| &it.0);
        let settle = |told: &Property| {
            actual
                .iter()
                .find(|it| it.is_near(told))
                .unwrap_or(told)
                .clone()
        };
        Self(self.0.iter().map(settle).collect())
    }
}

impl Attachments {
    pub fn add<T: Pod>(&mut self, items: &[T]) -> Span {
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
        Span(self.bytes.len() - size_of_val(items), size_of_val(items))
    }

    pub fn take<T: Pod>(&mut self, Span(start, length): Span) -> Result<Vec<T>, String> {
        self.taken = self.taken.saturating_add(length);
        let bytes = self.bytes.get(start..).and_then(|rest| rest.get(..length));
        let bytes = bytes
            .filter(|_| self.taken <= self.bytes.len() && length.is_multiple_of(size_of::<T>()));
        let bytes =
            bytes.ok_or_else(|| format!("it has no array of {length} bytes at byte {start}"))?;
        let mut items = vec![T::zeroed(); length / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut items).copy_from_slice(bytes);
        Ok(items)
    }
}

/// Reads one message. One that makes no sense is [`io::ErrorKind::InvalidData`].
pub fn read<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<(T, Attachments)> {
    let mut lengths = [[0; 4]; 2];
    stream.read_exact(lengths.as_flattened_mut())?;
    let [json, attachments] = lengths.map(u32::from_le_bytes);
    check_lengths(json as usize, attachments as usize)?;
    // Memory is taken as the bytes arrive, and not because a length says so.
    let mut section = |length: u32| {
        let mut bytes = Vec::new();
        let count = stream.take(length.into()).read_to_end(&mut bytes)?;
        (count == length as usize)
            .then_some(bytes)
            .ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))
    };
    let (json, bytes) = (section(json)?, section(attachments)?);
    Ok((
        serde_json::from_slice(&json).map_err(invalid)?,
        Attachments { bytes, taken: 0 },
    ))
}

pub fn write(
    stream: &mut impl Write,
    message: &impl Serialize,
    attachments: &Attachments,
) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    check_lengths(json.len(), attachments.bytes.len())?;
    let lengths = [json.len(), attachments.bytes.len()].map(|length| (length as u32).to_le_bytes());
    stream.write_all(&[lengths.as_flattened(), &json].concat())?;
    stream.write_all(&attachments.bytes)
}

pub fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

fn check_lengths(json: usize, attachments: usize) -> io::Result<()> {
    if json > LONGEST_JSON as usize || attachments > LONGEST_ATTACHMENTS as usize {
        return Err(invalid(
            "one change can have at most 1 GiB of meshes and pictures, and 64 MiB besides",
        ));
    }
    Ok(())
}
