//! Why a command cannot be run, or has failed.

use maquette_scene::{EditError, FileError};

/// Why a command cannot be run now, as its disabled menu item says.
pub type Reason = &'static str;

pub const NO_DOCUMENT: Reason = "No document is open";
pub const NO_SELECTION: Reason = "Nothing is selected";
pub const IN_ARRANGE: Reason = "This is done in Arrange mode";
pub const IN_CHARACTER: Reason = "This is done in the Character Editor";

pub type CommandResult = Result<(), CommandError>;

/// Why a command did nothing. Its text is shown to the user.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The command does not apply to what is open or selected.
    #[error("{0}")]
    Unavailable(Reason),
    /// The document's rules do not allow the edit.
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    File(#[from] FileError),
    /// A script's argument is not of the command's type.
    #[error("{cause} (its argument looks like {example})")]
    BadArgument {
        cause: Box<ron::Error>,
        example: &'static str,
    },
    /// The command was tried and failed, for this reason.
    #[error("{0}")]
    Refused(String),
}

impl CommandError {
    pub fn refused(cause: impl ToString) -> Self {
        Self::Refused(cause.to_string())
    }
}

impl From<Reason> for CommandError {
    fn from(reason: Reason) -> Self {
        Self::Unavailable(reason)
    }
}

/// Gives the reason as an error unless the condition holds.
pub fn require(condition: bool, reason: Reason) -> Result<(), Reason> {
    condition.then_some(()).ok_or(reason)
}
