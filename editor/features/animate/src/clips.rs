//! Commands for whole clips.

use std::sync::Arc;

use maquette_animation::{KeySet, PortableClip, editing};
use maquette_draw::Icon;
use maquette_feature_rig::skeleton_top;
use maquette_scene::{Clip, ClipEvent, ResourceId, Slot};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::modes::enter_mode,
    error::{CommandError, CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    mode::Mode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Clipboard, SetClip},
    keying::{Unkeyed, free_name},
    mode::AnimateMode,
    state::{AnimateState, animations, editing, state},
    timeline::view::TimelineView,
    transport::{GoTo, show},
};

/// The most names that a message lists.
const MOST_LISTED: usize = 4;

/// Makes an empty clip, with a name if one is given, and starts editing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CreateClip(pub Option<String>);

impl NamedCommand for CreateClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.create",
        example: r#""Nod""#,
        summary: "Makes an empty clip of this name, and enters Animate mode at time 0.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("clip.new", "New Clip", Self(None)).icon(Icon::Plus)]
    }
}

impl Command for CreateClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        AnimateMode.available(bench.require_tab()?)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let name = self.0.as_deref().map_or_else(
            || Ok(free_name(tab.document(), "Clip")),
            |name| new_name(tab, name),
        )?;
        add(
            bench,
            format!("Add the clip {name}"),
            Clip::new(name, Vec::new()),
        )
    }
}

/// Starts editing the document's clip of this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EditClip(pub String);

impl NamedCommand for EditClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.edit",
        example: r#""Walk""#,
        summary: "Enters Animate mode with the clip of this name, at time 0.",
    });
}

impl Command for EditClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        AnimateMode.available(bench.require_tab()?)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let clips = animations(bench.require_tab()?.document());
        let found = clips
            .iter()
            .find(|(_, clip)| clip.name == self.0)
            .map(|&(id, _)| id);
        let id = found.ok_or_else(|| {
            CommandError::Refused(format!("this document has no clip “{}” of its own", self.0))
        })?;
        OpenClip(id).run(bench)
    }
}

/// Starts editing the clip with this id.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenClip(pub ResourceId);

impl Command for OpenClip {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        enter_mode(bench, &AnimateMode)?;
        choose(bench.active_tab()?, self.0);
        GoTo(0.0).run(bench)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RenameClip(pub String);

impl NamedCommand for RenameClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.rename",
        example: r#""Bow""#,
        summary: "Renames the clip that is being edited.",
    });
}

impl Command for RenameClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, current) = editing(bench)?;
        if self.0.trim() == current.clip.name {
            return Ok(());
        }
        let name = new_name(tab, &self.0)?;
        // The clips are in order of name, so the first may be another from now on.
        bench.active_tab()?.state_mut::<AnimateState>().chosen = Some(current.id);
        bench.edit(
            &current.describe("Rename a clip", |clip| clip.name = name),
            None,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetFrameRate(pub u16);

impl NamedCommand for SetFrameRate {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.set_frame_rate",
        example: "12",
        summary: "Sets the frames in a second of the clip. Its keys keep their times.",
    });
}

impl Command for SetFrameRate {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.edit(
            &editing(bench)?
                .1
                .describe("Set the frame rate", |clip| clip.frame_rate = self.0),
            None,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DuplicateClip;

impl NamedCommand for DuplicateClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.duplicate", "Duplicate Clip", Self).icon(Icon::CopyPlus)]
    }
}

impl Command for DuplicateClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, current) = editing(bench)?;
        let copy = Clip {
            name: free_name(tab.document(), &current.clip.name),
            ..Clip::clone(&current.clip)
        };
        add(
            bench,
            format!("Duplicate the clip {}", current.clip.name),
            copy,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeleteClip;

impl NamedCommand for DeleteClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.delete", "Delete Clip", Self).icon(Icon::Trash2)]
    }
}

impl Command for DeleteClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.edit(&editing(bench)?.1.remove(), None)
    }
}

/// Keeps the part of the clip from one time to another, in seconds. `None` stands for the playhead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrimClip(pub Option<f32>, pub Option<f32>);

impl NamedCommand for TrimClip {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.trim",
        example: "(0.25, 1.0)",
        summary: "Keeps the part of the clip between two times, which then starts at 0.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "clip.trim_start",
                "Trim Before Playhead",
                Self(None, Some(Clip::LONGEST)),
            )
            .icon(Icon::ArrowLeftToLine),
            Action::new(
                "clip.trim_end",
                "Trim After Playhead",
                Self(Some(0.0), None),
            )
            .icon(Icon::ArrowRightToLine),
        ]
    }
}

impl Command for TrimClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.span(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (span, (tab, current)) = (self.span(bench)?, editing(bench)?);
        let time = state(tab).time.clamp(span[0], span[1]) - span[0];
        let trim = |clip: &mut Clip| {
            editing::trim(clip, span);
            KeySet::default()
        };
        bench.edit(
            &current.change_keys(format!("Trim {}", current.clip.name), trim),
            None,
        )?;
        GoTo(time).run(bench)
    }
}

impl TrimClip {
    fn span(&self, bench: &Workbench) -> Result<[f32; 2], Reason> {
        let (tab, current) = editing(bench)?;
        let duration = current.clip.duration();
        let span =
            [self.0, self.1].map(|time| time.unwrap_or(state(tab).time).clamp(0.0, duration));
        require(span[0] < span[1], "Nothing of the clip would be left")?;
        require(span != [0.0, duration], "Put the playhead inside the clip").map(|()| span)
    }
}

/// Adds an event at the playhead, with a name if one is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddEvent(pub Option<String>);

impl NamedCommand for AddEvent {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.add_event_named",
        example: r#""footstep""#,
        summary: "Adds an event of this name at the playhead.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("clip.add_event", "Add Event", Self(None)).icon(Icon::Flag)]
    }
}

impl Command for AddEvent {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, current) = editing(bench)?;
        let event = ClipEvent {
            time: state(tab).time,
            name: self.0.clone().unwrap_or("event".to_owned()),
        };
        bench.edit(
            &current.change_events("Add an event", |events| events.push(event)),
            None,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleLooping;

impl NamedCommand for ToggleLooping {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "clip.toggle_looping",
            "Loops in the Game",
            Self,
        )]
    }
}

impl Command for ToggleLooping {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(editing(bench).is_ok_and(|(_, current)| current.clip.loops))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.edit(
            &editing(bench)?
                .1
                .describe("Set looping", |clip| clip.loops ^= true),
            None,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyClip;

impl NamedCommand for CopyClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.copy", "Copy Clip", Self).icon(Icon::Copy)]
    }
}

impl Command for CopyClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, current) = editing(bench)?;
        let portable = PortableClip::new(tab.document(), &current.clip);
        bench.toast(
            Severity::Info,
            format!(
                "Copied “{}”. Paste Clip gives it to another rig",
                portable.name()
            ),
        );
        bench.state_mut::<Clipboard>().clip = Some(Arc::new(portable));
        Ok(())
    }
}

/// Gives the copied clip to the selected skeleton or, with nothing selected, to whatever has its names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PasteClip;

impl NamedCommand for PasteClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.paste", "Paste Clip", Self).icon(Icon::ClipboardPaste)]
    }
}

impl Command for PasteClip {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        AnimateMode.available(bench.require_tab()?)?;
        require(
            bench.state::<Clipboard>().clip.is_some(),
            "Copy a clip first",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, copied) = (
            bench.require_tab()?,
            bench.state::<Clipboard>().clip.clone(),
        );
        let (graph, Some(copied)) = (tab.graph(), copied) else {
            return Ok(());
        };
        let selected = tab
            .selection()
            .active()
            .and_then(|address| graph.find(address));
        let top = selected
            .filter(|&slot| !graph[slot].is_skinned())
            .map_or(Slot::ROOT, |slot| skeleton_top(graph, slot));
        let nodes = Vec::from_iter(
            graph
                .subtree(top)
                .filter(|&slot| slot != Slot::ROOT)
                .map(|slot| graph[slot].address.clone()),
        );
        let (clip, unmatched) = copied.fitted(tab.document(), &nodes);
        if clip.tracks.is_empty() {
            return Err(CommandError::Refused(format!(
                "nothing here has the names that the clip moves: {}",
                listed(&unmatched)
            )));
        }
        let name = free_name(tab.document(), &clip.name);
        add(
            bench,
            format!("Paste the clip {name}"),
            Clip { name, ..clip },
        )?;
        if !unmatched.is_empty() {
            bench.toast(
                Severity::Warning,
                format!(
                    "Nothing here matches {}, so their keys were left out",
                    listed(&unmatched)
                ),
            );
        }
        Ok(())
    }
}

/// Makes a clip the one that is edited.
pub fn choose(tab: &mut Tab, id: ResourceId) {
    let state = tab.state_mut::<AnimateState>();
    (state.chosen, state.selected, state.unkeyed) =
        (Some(id), KeySet::default(), Unkeyed::default());
    state.view = TimelineView {
        shows_curves: state.view.shows_curves,
        ..TimelineView::default()
    };
    let time = state.time;
    show(tab, time);
}

fn add(bench: &mut Workbench, title: String, clip: Clip) -> CommandResult {
    enter_mode(bench, &AnimateMode)?;
    bench.edit(&SetClip::add(title, clip), None)?;
    GoTo(0.0).run(bench)
}

/// A name that a clip may be given, or why it may not.
fn new_name(tab: &Tab, name: &str) -> Result<String, CommandError> {
    let name = name.trim();
    require(!name.is_empty(), "a clip needs a name")?;
    match tab.document().clips().any(|(_, clip)| clip.name == name) {
        true => Err(CommandError::Refused(format!(
            "there is already a clip or a pose called “{name}”"
        ))),
        false => Ok(name.to_owned()),
    }
}

fn listed(names: &[&str]) -> String {
    let shown = Vec::from_iter(
        names
            .iter()
            .take(MOST_LISTED)
            .map(|name| format!("“{name}”")),
    )
    .join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
