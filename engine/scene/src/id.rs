//! Identities. They are random, so that two people's additions to one file can be merged.

use std::{fmt, num::NonZeroU64, str::FromStr};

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

/// A source of new ids. Tests and scripts seed it, so that their files repeat.
#[derive(Clone, Debug)]
pub struct Ids(fastrand::Rng);

impl Ids {
    pub fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// An independent source, for a worker to take away.
    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub(crate) fn node(&mut self) -> NodeId {
        NodeId(self.next())
    }

    pub(crate) fn resource(&mut self) -> ResourceId {
        ResourceId(self.next())
    }

    /// Always twelve digits, so that ids line up in a file.
    fn next(&mut self) -> NonZeroU64 {
        NonZeroU64::MIN.saturating_add(self.0.u64(1 << 44..(1 << 48) - 1))
    }
}
