//! The messages of a session, and their limits.
//!
//! A guest opens one QUIC stream, says [`Hello`], and from then on sends [`ToHost`] and receives
//! [`ToGuest`]. Each message is its length in four bytes, and then its Postcard encoding. Either side
//! fetches a file by sending its hash on a new stream. Speech goes in datagrams.

use glam::{Affine3A, Vec3};
use maquette_geom::Camera;
use maquette_scene::Address;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{SyncError, invitation::Secret, store::Hash};

/// It is raised whenever a message, or the text of a part, changes.
pub const VERSION: u32 = 1;
/// The most guests that one host takes.
pub const MOST_GUESTS: usize = 64;
pub const LARGEST_HELLO: usize = 1 << 10;
pub const LARGEST_MESSAGE: usize = 256 << 20;
/// The limit for a viewer, whose messages are only ever presence.
pub const LARGEST_PRESENCE: usize = 64 << 10;
pub const LARGEST_EDIT: usize = 200 << 20;
pub const LARGEST_FILE: usize = 512 << 20;
pub const LARGEST_SPEECH: usize = 400;
/// A guest who sends more than this is read more slowly.
pub const MESSAGES_PER_SECOND: f64 = 1000.0;
pub const BYTES_PER_SECOND: f64 = (64 << 20) as f64;
/// Datagrams beyond this are dropped.
pub const DATAGRAMS_PER_SECOND: f64 = 120.0;
const LONGEST_NAME: usize = 40;

/// What somebody may do in a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Has the document's file, and invites the others.
    Host,
    /// Can change the document.
    Editor,
    /// Can look, point and talk.
    Viewer,
}

/// Names a person for as long as they stay connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PersonId(pub u32);

/// Somebody in a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Who they are.
    pub id: PersonId,
    /// What they call themselves.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// The number of their colour, which nobody else present has.
    pub color: u8,
}

/// What somebody is doing at the moment. None of it is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// The point in the world that their pointer is on.
    pub pointer: Option<Vec3>,
    /// What they look through.
    #[serde(with = "whole_camera")]
    pub camera: Option<Camera>,
    /// The first few nodes that they have selected.
    pub selection: Vec<Address>,
    /// Where in the world those nodes are, while they are being dragged. Otherwise it is empty.
    pub dragged: Vec<Affine3A>,
    /// Where in the world their head is, and then each hand, while they wear a headset. Otherwise it is empty.
    pub body: Vec<Affine3A>,
    /// Whether they are in the voice chat.
    pub voice: VoiceState,
}

/// Somebody's part in the voice chat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum VoiceState {
    /// They neither hear nor speak.
    #[default]
    Off,
    /// They hear, and have shut their microphone.
    Muted,
    /// They hear, and are not speaking now.
    Listening,
    /// They are speaking.
    Speaking,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub secret: Secret,
    pub name: String,
    /// The same each time that one guest connects, so that the host can tell a return from an arrival.
    pub token: Secret,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToHost {
    /// An update of the CRDT, the files that it needs, and a number that is higher than the last.
    Update {
        number: u64,
        update: Vec<u8>,
        files: Vec<Hash>,
    },
    Presence(Presence),
    /// Asks for the document's file to be brought up to date, if the host does that unattended.
    Save,
    /// The answer to [`ToGuest::SaveWanted`]. Only the host's own connection may send it.
    Saved(PersonId),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToGuest {
    /// The first message of every connection.
    Welcome {
        you: Person,
        /// The document as it was shared.
        base: Hash,
        /// Every update so far, as one.
        update: Vec<u8>,
        /// The version of the host's CRDT.
        version: Vec<u8>,
        files: Vec<Hash>,
    },
    Update {
        update: Vec<u8>,
        files: Vec<Hash>,
    },
    /// The guest's updates up to this number are on the host's disk.
    Acknowledged(u64),
    People(Vec<Person>),
    Presence(PersonId, Presence),
    SaveWanted(PersonId),
    Saved,
    /// The last message, with the reason. The guest does not try again.
    Refused(String),
}

impl Presence {
    /// The most nodes of a selection that are shown to others.
    pub const MOST_SELECTED: usize = 64;

    pub(crate) fn is_valid(&self) -> bool {
        self.pointer.is_none_or(Vec3::is_finite)
            && self.camera.is_none_or(|camera| camera.is_valid())
            && self.selection.len() <= Self::MOST_SELECTED
            && self
                .selection
                .iter()
                .all(|address| address.ids().len() <= 20)
            && self.dragged.len() <= self.selection.len()
            && self.body.len() <= 3
            && self
                .dragged
                .iter()
                .chain(&self.body)
                .all(Affine3A::is_finite)
    }
}

impl ToHost {
    /// Says what is wrong with a message from a guest, if anything is.
    pub fn check(&self) -> Result<(), SyncError> {
        match self {
            Self::Presence(presence) if !presence.is_valid() => {
                Err(SyncError::malformed("its presence is out of range"))
            }
            Self::Saved(_) => Err(SyncError::malformed("only the host may send it")),
            _ => Ok(()),
        }
    }
}

impl ToGuest {
    /// The files that must be fetched before the message is acted on.
    pub fn files(&self) -> &[Hash] {
        match self {
            Self::Welcome { files, .. } | Self::Update { files, .. } => files,
            _ => &[],
        }
    }
}

/// A name as it is shown: on one line, and not too long.
pub fn tidy_name(name: &str) -> String {
    match String::from_iter(
        name.trim()
            .chars()
            .filter(|letter| !letter.is_control())
            .take(LONGEST_NAME),
    ) {
        name if name.is_empty() => "Guest".into(),
        name => name,
    }
}

/// A message with its length in front.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).expect("a message is plain data");
    let length = (frame.len() - 4) as u32;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    frame
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SyncError> {
    postcard::from_bytes(bytes).map_err(|_| SyncError::malformed("it is damaged"))
}

/// A camera leaves out a usual lens when it is written, which only a format with field names can read back.
mod whole_camera {
    use glam::Vec3;
    use maquette_geom::{Camera, Lens, Projection};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    type Parts = (Vec3, [f32; 3], Projection, Lens);

    pub fn serialize<S: Serializer>(
        camera: &Option<Camera>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let parts = |it: Camera| -> Parts {
            (
                it.target,
                [it.yaw, it.pitch, it.distance],
                it.projection,
                it.lens,
            )
        };
        camera.map(parts).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Camera>, D::Error> {
        let camera = |(target, [yaw, pitch, distance], projection, lens): Parts| Camera {
            target,
            yaw,
            pitch,
            distance,
            projection,
            lens,
        };
        Ok(Option::deserialize(deserializer)?.map(camera))
    }
}
