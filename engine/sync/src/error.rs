//! Why a session cannot start or go on.

use maquette_scene::{Cancelled, FileError};

/// Its text is shown to the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyncError {
    /// The text is not an invitation.
    #[error("that is not an invitation: {0}")]
    BadInvitation(&'static str),
    /// An address cannot be listened on.
    #[error("cannot listen on {0}: {1}")]
    Listen(String, String),
    /// Nothing answers at an address.
    #[error(
        "{0} does not answer: check that it is running, and that no firewall keeps UDP from it"
    )]
    Unreachable(String),
    /// Whoever answers does not have the key that the invitation names.
    #[error("the computer at {0} is not the one that made this invitation")]
    WrongHost(String),
    /// The host has turned the guest away, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The connection broke.
    #[error("the connection failed: {0}")]
    Lost(String),
    /// The other side sent something that breaks the protocol.
    #[error("a message was refused: {0}")]
    Malformed(String),
    /// One of the session's own files cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl SyncError {
    pub(crate) fn lost(cause: impl ToString) -> Self {
        Self::Lost(cause.to_string())
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
