//! The messages that are being shown for a moment. The toast widget draws them.

use std::time::Duration;

use maquette_geom::Rect;

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// News that needs no action.
    Info,
    /// Something that may need attention.
    Warning,
    /// Something that failed.
    Error,
}

#[derive(Default)]
pub(crate) struct Toasts {
    /// Oldest first.
    pub shown: Vec<Toast>,
    /// The room that this build has set aside for them, if it has.
    pub room: Option<Rect>,
}

pub(crate) struct Toast {
    pub severity: Severity,
    pub message: String,
    /// Counted from the first build that shows it, and held off while the pointer is on it.
    pub expires: Option<Duration>,
}
