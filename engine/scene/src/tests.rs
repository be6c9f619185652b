//! Tests of the crate as a whole.

mod change_sets;
mod classes;
mod files;
mod instances;
mod random_edits;
mod rigs;

use std::path::Path;

use crate::{Document, FileError, Progress, from_text};

fn parse(text: &str) -> Result<Document, FileError> {
    from_text(text, Path::new("test.level"), &Progress::default())
}
