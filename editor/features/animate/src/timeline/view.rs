//! What the rest of the feature knows of the timeline.

use maquette_scene::{Address, Channel};
use maquette_workbench::docking::Panel;

pub const PANEL: Panel = Panel("Timeline");

/// What a tab's timeline shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimelineView {
    /// The times at the left and the right edge. With `None` it shows the whole clip.
    pub span: Option<[f32; 2]>,
    /// How many rows are scrolled out at the top.
    pub scroll: f32,
    pub shows_curves: bool,
    /// The channel whose curves were asked for.
    pub curve: Option<(Address, Channel)>,
}
