//! How a command ends, and how it prints.

use std::{error::Error, fmt::Display, io::Write};

/// The result of a command. An error is input that cannot be used, and exits with status 2.
pub type Outcome<T = Answer> = Result<T, Box<dyn Error>>;

/// The answer of a command that ran: exit status 0 for yes, and 1 for no.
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

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when a pipe has closed.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($format)*);
    }};
}
pub(crate) use say;
