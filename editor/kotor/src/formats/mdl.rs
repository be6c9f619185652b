//! MDL and MDX: binary models for the PC, of either game.
//!
//! Each header is kept as bytes, and writing fills in only its offsets and counts, so that fields of
//! unknown meaning survive.

mod edit;
mod keys;
mod light;
mod mesh;
mod read;
mod shift;
mod write;

use glam::{Affine3A, Quat, Vec3};

use self::keys::Controllers;
pub use self::{
    keys::Channel,
    mesh::{ModelMesh, Vertices},
};
use super::bytes::{Record, padded};

/// One of the two games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Game {
    /// *Knights of the Old Republic*.
    #[default]
    K1,
    /// *The Sith Lords*.
    K2,
}

/// A tree of parts, with its animations. It keeps the bytes that it does not understand.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The game that it is written for. Changing this converts it.
    pub game: Game,
    header: Vec<u8>,
    names: Vec<String>,
    parts: Vec<Part>,
    /// The part that a head is animated from.
    animation_root: usize,
    animations: Vec<Animation>,
}

/// A node of a model or of an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    flags: u16,
    number: u16,
    /// An index into the model's names.
    name: u16,
    parent: Option<usize>,
    position: Vec3,
    orientation: Quat,
    controllers: Controllers,
    /// The headers that follow the node's, apart from the mesh's, in the order of [`EXTRAS`].
    extras: Vec<Extra>,
    /// Its triangles, if it has any.
    pub mesh: Option<ModelMesh>,
}

/// A named movement of a model's parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    header: Vec<u8>,
    events: Vec<u8>,
    parts: Vec<Part>,
}

/// The header of one kind of node, and the tables that it points to.
#[derive(Clone, Debug, PartialEq)]
struct Extra {
    flag: u16,
    header: Vec<u8>,
    tables: Vec<Vec<u8>>,
    /// The textures of a light's flares.
    names: Vec<String>,
}

#[derive(Clone, Copy)]
enum Count {
    /// After the offset, once or twice.
    Once,
    Twice,
    OfVertices,
    Fixed(usize),
}

const LIGHT: u16 = 0x2;
const MESH: u16 = 0x20;
const SKIN: u16 = 0x40;
const DANGLY: u16 = 0x100;
const WALK: u16 = 0x200;
const SABER: u16 = 0x800;

/// Where in a header a table's offset is, how its entries are counted, and the size of one.
type TableLayout = (usize, Count, usize);

/// Each kind's flag, the size of its header, and its tables. Those above [`MESH`] follow the mesh.
const EXTRAS: [(u16, usize, &[TableLayout]); 7] = [
    (
        LIGHT,
        92,
        &[
            (16, Count::Twice, 4),
            (28, Count::Twice, 4),
            (40, Count::Twice, 12),
        ],
    ),
    (0x4, 224, &[]),
    (0x10, 36, &[]),
    (
        SKIN,
        100,
        &[
            (20, Count::Once, 4),
            (28, Count::Twice, 16),
            (40, Count::Twice, 12),
            (52, Count::Twice, 4),
        ],
    ),
    (
        DANGLY,
        28,
        &[(0, Count::Twice, 4), (24, Count::OfVertices, 12)],
    ),
    (WALK, 4, &[]),
    (
        SABER,
        20,
        &[
            (0, Count::Fixed(176), 12),
            (4, Count::Fixed(176), 8),
            (8, Count::Fixed(176), 12),
        ],
    ),
];

impl Game {
    /// What the command line and a document's fields call it.
    pub fn id(self) -> &'static str {
        ["k1", "k2"][self as usize]
    }

    /// The game with this [`id`](Self::id), in either case.
    pub fn from_id(id: &str) -> Option<Self> {
        [Self::K1, Self::K2]
            .into_iter()
            .find(|game| game.id().eq_ignore_ascii_case(id))
    }

    /// What people call it.
    pub fn title(self) -> &'static str {
        ["KotOR 1", "KotOR 2"][self as usize]
    }

    /// The game of an MDL, from its first bytes.
    pub fn of_model(mdl: &[u8]) -> Option<Self> {
        let word = mdl.get(12..16)?.u32_at(0);
        [Self::K1, Self::K2]
            .into_iter()
            .find(|game| game.model_words()[0] == word)
    }

    fn model_words(self) -> [u32; 2] {
        [[4273776, 4216096], [4285200, 4216320]][self as usize]
    }

    fn animation_words(self) -> [u32; 2] {
        [[4273392, 4451552], [4284816, 4522928]][self as usize]
    }

    fn mesh_words(self, flags: u16) -> [u32; 2] {
        let words = match flags & (SKIN | DANGLY) {
            SKIN => [[4216592, 4216608], [4216816, 4216832]],
            DANGLY => [[4216640, 4216624], [4216864, 4216848]],
            _ => [[4216656, 4216672], [4216880, 4216896]],
        };
        words[self as usize]
    }
}

impl Model {
    /// The name in its header.
    pub fn name(&self) -> String {
        padded(&self.header[8..40])
    }

    /// The model that it inherits animations from.
    pub fn supermodel(&self) -> Option<String> {
        named(&self.header[136..168])
    }

    /// What inherited position keys are multiplied by.
    pub fn animation_scale(&self) -> f32 {
        self.header.f32_at(132)
    }

    /// Depth first, from the root.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Its parts, for changing.
    pub fn parts_mut(&mut self) -> &mut [Part] {
        &mut self.parts
    }

    /// Its own animations, without those of its supermodel.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// Of one of its own parts, or of its animations'.
    pub fn name_of(&self, part: &Part) -> &str {
        self.names
            .get(usize::from(part.name))
            .map_or("", String::as_str)
    }

    /// A part's transform at rest, through all its parents.
    pub fn model_from_part(&self, index: usize) -> Affine3A {
        let lineage = std::iter::successors(Some(&self.parts[index]), |part| {
            Some(&self.parts[part.parent?])
        });
        lineage.fold(Affine3A::IDENTITY, |below, part| part.place() * below)
    }
}

impl Part {
    /// An earlier part. Only the root has none.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Zero if the file's is no position.
    pub fn position(&self) -> Vec3 {
        if self.position.abs().cmplt(Vec3::splat(1e8)).all() {
            self.position
        } else {
            Vec3::ZERO
        }
    }

    /// Of length 1, whatever the file says.
    pub fn orientation(&self) -> Quat {
        keys::unit(self.orientation)
    }

    /// Whether its mesh is the model's copy of the walkmesh, which is never drawn.
    pub fn is_walkmesh(&self) -> bool {
        self.flags & WALK != 0
    }

    /// Whether it is a light that shines from where it is, and not only ambient light.
    pub fn is_lamp(&self) -> bool {
        const IS_AMBIENT_ONLY: usize = 68;
        self.extras
            .iter()
            .any(|extra| extra.flag == LIGHT && extra.header.u32_at(IS_AMBIENT_ONLY) == 0)
    }

    /// For each vertex of a skin, four parts and their weights.
    pub fn weights(&self) -> Option<Vec<[(usize, f32); 4]>> {
        let skin = self.extras.iter().find(|extra| extra.flag == SKIN)?;
        let slots = Vec::from_iter(skin.tables[0].chunks_exact(4).map(|slot| slot.f32_at(0)));
        let mesh = self.mesh.as_ref()?;
        let (weights, bones) = (
            mesh.attribute(skin.header.size_at(12), 16)?,
            mesh.attribute(skin.header.size_at(16), 16)?,
        );
        let of_vertex = |(weights, bones): (&[u8], &[u8])| {
            [0, 4, 8, 12].map(|at| {
                let part = slots
                    .iter()
                    .position(|&slot| slot >= 0.0 && slot == bones.f32_at(at));
                part.map_or((0, 0.0), |part| (part, weights.f32_at(at)))
            })
        };
        Some(weights.zip(bones).map(of_vertex).collect())
    }
}

impl Animation {
    /// The name that the game plays it by.
    pub fn name(&self) -> String {
        padded(&self.header[8..40])
    }

    /// In seconds.
    pub fn length(&self) -> f32 {
        self.header.f32_at(80)
    }

    /// They match the model's by name. Position keys are added to the rest position.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

/// A name in lower case, unless the field is empty or says `NULL`.
fn named(field: &[u8]) -> Option<String> {
    Some(padded(field).trim().to_ascii_lowercase())
        .filter(|name| !name.is_empty() && name != "null")
}
