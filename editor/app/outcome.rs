//! How a command ends, and how it speaks.

use std::{error::Error, fmt::Display, io::Write};

/// An error is input that cannot be used, and exits with status 2.
pub type Outcome<T = Answer> = Result<T, Box<dyn Error>>;

/// Exit status 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    /// Errors were found, or pictures differ.
    No,
}

/// Writes a line of the result. Unlike `println!`, it does not panic when a pipe has closed.
pub fn print(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

/// As `eprintln!`, which would panic when a pipe has closed and leave the work half done.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($format)*);
    }};
}
pub(crate) use say;
