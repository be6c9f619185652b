//! Identities. They are random, so that two people's additions to one file can be merged.

use std::{fmt, num::NonZeroU64, path::Path, str::FromStr};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(NonZeroU64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:x}", self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let number = u64::from_str_radix(text, 16).ok().and_then(NonZeroU64::new);
                number.map(Self).ok_or_else(|| {
                    format!("`{text}` is not an id: write up to 16 hexadecimal digits, not all zero")
                })
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    };
}

id! {
    /// Names a node within its document.
    NodeId
}

id! {
    /// Names a resource within its document.
    ResourceId
}

impl NodeId {
    /// The node that every document starts with. It is a group that cannot be moved or removed.
    pub const ROOT: Self = Self(NonZeroU64::MIN);
}

impl ResourceId {
    /// The id of a document's project. Like the next four, it is longer than any random id.
    pub const PROJECT: Self = Self(NonZeroU64::MAX);
    /// The id of the classes that a document carries.
    pub const CLASSES: Self = Self(NonZeroU64::MIN.saturating_add(u64::MAX - 2));

    /// The id of the picture of a document's sky, if that is a file.
    pub const SKY: Self = Self(NonZeroU64::MIN.saturating_add(u64::MAX - 3));

    /// The id of a document's baked light.
    pub const BAKE: Self = Self(NonZeroU64::MIN.saturating_add(u64::MAX - 4));

    /// The id of a resource of which a document has only one. Two people who each add it then agree.
    pub(crate) fn of_singleton(name: &str) -> Self {
        Self(twelve_digits(fnv(NodeId::ROOT, name)))
    }

    /// Whether it is the id of a file that some class looks like.
    pub fn is_look(self) -> bool {
        self.0.get() >> 62 == 1
    }

    /// The id under which a document holds the file that some class looks like.
    pub(crate) fn of_look(file: &Path) -> Self {
        let hash = fnv(NodeId::ROOT, &file.to_string_lossy());
        Self(NonZeroU64::MIN.saturating_add(hash >> 2 | 1 << 62))
    }
}

/// A source of new ids. Tests and scripts seed it, so that their files repeat.
#[derive(Clone, Debug)]
pub struct Ids {
    random: fastrand::Rng,
    follows_names: bool,
    /// How many nodes have had each parent and name, by their hash.
    namesakes: FxHashMap<u64, u64>,
}

impl Ids {
    /// A source that gives the same ids each time.
    pub fn seeded(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            follows_names: false,
            namesakes: FxHashMap::default(),
        }
    }

    /// Gives a node an id that follows from its name and those above it. Another program's file has no
    /// ids, and this way the edits made to an instance of it survive that file being saved again.
    pub fn by_name() -> Self {
        Self {
            follows_names: true,
            ..Self::seeded(0)
        }
    }

    /// An independent source, for a worker to take away.
    pub fn fork(&mut self) -> Self {
        Self {
            random: self.random.fork(),
            ..self.clone()
        }
    }

    pub(crate) fn node(
        &mut self,
        parent: NodeId,
        name: &str,
        is_free: impl Fn(NodeId) -> bool,
    ) -> NodeId {
        loop {
            let id = if self.follows_names {
                let namesakes = self.namesakes.entry(fnv(parent, name)).or_default();
                *namesakes += 1;
                twelve_digits(
                    fnv(parent, name).wrapping_add(namesakes.wrapping_mul(0x9E37_79B9_7F4A_7C15)),
                )
            } else {
                self.next()
            };
            if is_free(NodeId(id)) {
                return NodeId(id);
            }
        }
    }

    pub(crate) fn resource(&mut self) -> ResourceId {
        ResourceId(self.next())
    }

    /// Always twelve digits, so that ids line up in a file.
    fn next(&mut self) -> NonZeroU64 {
        NonZeroU64::MIN.saturating_add(self.random.u64(1 << 44..(1 << 48) - 1))
    }
}

fn twelve_digits(number: u64) -> NonZeroU64 {
    NonZeroU64::MIN.saturating_add((1 << 44) + number % ((1 << 48) - (1 << 44) - 1))
}

/// Saved files depend on these numbers, so it is a hash that no dependency can change.
fn fnv(parent: NodeId, name: &str) -> u64 {
    let bytes = parent.0.get().to_le_bytes().into_iter().chain(name.bytes());
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}
