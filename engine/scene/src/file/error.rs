//! What went wrong with a file, and where.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// Names a file, a place in it when there is one, and a cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// Where in it, if that is known.
    pub place: Option<Place>,
    /// What is wrong.
    pub cause: String,
}

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The column, if that is known.
    pub column: Option<usize>,
}

impl FileError {
    /// An error of the file as a whole.
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self {
            path: path.to_owned(),
            place: None,
            cause: cause.to_string(),
        }
    }

    /// The same error at a line and, if it is known, a column.
    pub fn at(self, line: usize, column: Option<usize>) -> Self {
        Self {
            place: Some(Place { line, column }),
            ..self
        }
    }

    /// `action` completes "cannot …", as in "read it".
    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let message = error.to_string();
        let cause = message
            .split(" (os error")
            .next()
            .unwrap_or_default()
            .to_lowercase();
        Self::new(path, format!("cannot {action}: {cause}"))
    }

    /// A RON syntax or type error, with its place.
    pub fn ron(path: &Path, error: &ron::error::SpannedError) -> Self {
        let start = error.span.start;
        Self::new(path, &error.code).at(start.line, Some(start.col))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(Place { line, column }) = self.place {
            write!(f, ", line {line}")?;
            column
                .iter()
                .try_for_each(|column| write!(f, ", column {column}"))?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for FileError {}
