//! Lets a feature answer what is typed in the palette, besides the commands that match it.

use crate::{Workbench, command::AnyCommand};

/// Reads the palette's text as a sentence.
pub struct Interpreter {
    /// What the empty palette says while the interpreter has something to work on.
    pub prompt: fn(&Workbench) -> Option<&'static str>,
    /// Reads some text, or returns `None` if it is no sentence. It is called whenever the palette is
    /// declared, so it should emit a command for any long work.
    pub read: fn(&Workbench, &str, &mut Vec<AnyCommand>) -> Option<Reading>,
}

/// What an [`Interpreter`] makes of some text.
pub struct Reading {
    /// What the sentence would do, or what is unclear about it. It is `None` until that is known.
    pub meaning: Option<Result<String, String>>,
    /// Whether the text is worded as a sentence, and so is unlikely to be a search for a command.
    pub is_worded: bool,
    /// The command that acts on the sentence.
    pub command: AnyCommand,
}
