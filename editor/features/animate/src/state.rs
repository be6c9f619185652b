//! What a tab remembers while it is being animated. None of it is saved with the document.

use std::{cell::Cell, collections::BTreeSet, sync::Arc, time::Duration};

use maquette_animation::KeySet;
use maquette_scene::{Address, Clip, Document, ResourceId};
use maquette_workbench::{
    Workbench,
    error::{Reason, require},
    tab::Tab,
};

use crate::{keying::Unkeyed, mode::AnimateMode, skin::Brush, timeline::view::TimelineView};

pub struct AnimateState {
    /// The clip that the user chose. Undo may have taken it away.
    pub chosen: Option<ResourceId>,
    /// Where the playhead is, in seconds.
    pub time: f32,
    /// When the playhead last moved on, or `None` while it is paused.
    pub ticked: Option<Duration>,
    /// Whether playing starts again at the end.
    pub repeats: bool,
    /// Whether posing makes keys by itself.
    pub keys_automatically: bool,
    pub selected: KeySet,
    pub unkeyed: Unkeyed,
    /// The joints that stay where they are while others are posed.
    pub pins: BTreeSet<Address>,
    pub view: TimelineView,
    /// The clip and the time that the timeline was last fitted to. It is fitted again only when keys outgrow it.
    pub fitted: Cell<Option<(ResourceId, f32)>>,
    pub brush: Brush,
}

/// The clip that is being edited.
#[derive(Clone)]
pub struct Current {
    pub id: ResourceId,
    pub clip: Arc<Clip>,
}

impl AnimateState {
    /// The clip that was chosen or, if there is no such clip, the first.
    pub fn current(&self, document: &Document) -> Option<Current> {
        let chosen = self.chosen.and_then(|id| Some((id, document.clip(id)?)));
        let (id, clip) = chosen.or_else(|| animations(document).into_iter().next())?;
        Some(Current {
            id,
            clip: clip.clone(),
        })
    }
}

impl Default for AnimateState {
    fn default() -> Self {
        Self {
            chosen: None,
            time: 0.0,
            ticked: None,
            repeats: true,
            keys_automatically: true,
            selected: KeySet::default(),
            unkeyed: Unkeyed::default(),
            pins: BTreeSet::new(),
            view: TimelineView::default(),
            fitted: Cell::default(),
            brush: Brush::default(),
        }
    }
}

/// The document's own clips that are not poses, in order of name.
pub fn animations(document: &Document) -> Vec<(ResourceId, &Arc<Clip>)> {
    let mut clips = Vec::from_iter(document.clips().filter(|(_, clip)| !clip.is_pose()));
    clips.sort_by_key(|&(_, clip)| &clip.name);
    clips
}

pub fn state(tab: &Tab) -> &AnimateState {
    tab.state()
}

pub fn state_mut(bench: &mut Workbench) -> Result<&mut AnimateState, Reason> {
    Ok(bench.active_tab()?.state_mut())
}

pub fn current(tab: &Tab) -> Option<Current> {
    state(tab).current(tab.document())
}

/// The active tab, if it is in Animate mode.
pub fn animating(bench: &Workbench) -> Result<&Tab, Reason> {
    let tab = bench.require_tab()?;
    require(
        tab.tooling.mode.is::<AnimateMode>(),
        "This is done in Animate mode",
    )
    .map(|()| tab)
}

/// The active tab and its clip, if it is in Animate mode and has one.
pub fn editing(bench: &Workbench) -> Result<(&Tab, Current), Reason> {
    let tab = animating(bench)?;
    Ok((tab, current(tab).ok_or("There is no clip yet")?))
}

/// The frames in a second of a tab's clip, or of the one that it would get.
pub fn frame_rate(tab: &Tab) -> f32 {
    current(tab)
        .map_or(Clip::USUAL_FRAME_RATE, |current| current.clip.frame_rate)
        .into()
}
