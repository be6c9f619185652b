//! The text of a script, places in it, and what is said about them.

use std::{fmt, ops::Range};

/// The most errors and warnings that one compilation gives.
pub const MOST_DIAGNOSTICS: usize = 100;

/// A script's text, and the name that messages give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its file's name or path.
    pub name: String,
    /// Its text, with lines that end in `\n`.
    pub text: String,
}

/// A stretch of a source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Something wrong at a span, in a source that the caller knows.
#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Span,
    pub cause: String,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it keeps the script from being compiled.
    pub severity: Severity,
    /// The name of the source that it is in, which may be an included one.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character within that line, from 1.
    pub column: usize,
    /// The bytes of the source that are at fault.
    pub bytes: Range<usize>,
    /// What is wrong, in lower case.
    pub cause: String,
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The script compiles, but may not do what was meant.
    Warning,
    /// The script does not compile.
    Error,
}

impl Source {
    /// The longest source that is compiled, in bytes. The games' longest has a third of a million.
    pub const LONGEST: usize = 16 << 20;

    /// A source with a name.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }

    pub(crate) fn at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub(crate) fn diagnose(&self, severity: Severity, Fault { span, cause }: Fault) -> Diagnostic {
        let before = &self.text[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Diagnostic {
            severity,
            file: self.name.clone(),
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            bytes: span.range(),
            cause,
        }
    }
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault {
            span: self,
            cause: cause.into(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            file,
            line,
            column,
            cause,
            ..
        } = self;
        write!(formatter, "{file}, line {line}, column {column}: {cause}")
    }
}

impl std::error::Error for Diagnostic {}
