//! The one line of text that lets somebody into a session.

use std::{fmt, str::FromStr};

use hex::FromHex;
use ring::rand::{SystemRandom, generate};

use crate::SyncError;

/// Sixteen bytes that cannot be guessed, or a hash of that length.
pub type Secret = [u8; 16];

const SCHEME: &str = "maquette://";

/// Its text is `maquette://ADDRESS/KEY/SECRET`, with a room after the address if that is a relay's.
#[derive(Clone, PartialEq, Eq)]
pub struct Invitation {
    pub(crate) address: String,
    pub(crate) room: Option<Secret>,
    /// The hash of the host's public key, by which a guest knows that it has reached the right computer.
    pub(crate) fingerprint: Secret,
    pub(crate) secret: Secret,
}

impl Invitation {
    /// The name or the address, with a port, that it leads to.
    pub fn address(&self) -> &str {
        &self.address
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}", self.address)?;
        (self.room.iter().chain([&self.fingerprint, &self.secret]))
            .try_for_each(|part| write!(f, "/{}", hex::encode(part)))
    }
}

/// It leaves out the secret, so that no log has it.
impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Invitation({})", self.address)
    }
}

impl FromStr for Invitation {
    type Err = SyncError;

    fn from_str(text: &str) -> Result<Self, SyncError> {
        let rest = text
            .trim()
            .strip_prefix(SCHEME)
            .ok_or(SyncError::BadInvitation("it must start with maquette://"))?;
        let mut parts = rest.split('/');
        let address = parts.next().unwrap_or_default().to_owned();
        let parts: Result<Vec<_>, _> = parts.map(Secret::from_hex).collect();
        let (room, fingerprint, secret) = match parts.as_deref() {
            Ok(&[fingerprint, secret]) => (None, fingerprint, secret),
            Ok(&[room, fingerprint, secret]) => (Some(room), fingerprint, secret),
            _ => {
                return Err(SyncError::BadInvitation(
                    "it has been cut short or changed, so copy all of it again",
                ));
            }
        };
        Ok(Self {
            address,
            room,
            fingerprint,
            secret,
        })
    }
}

/// Bytes from the system's source of secure randomness.
pub fn new_secret() -> Secret {
    generate(&SystemRandom::new())
        .expect("the system has a source of randomness")
        .expose()
}
