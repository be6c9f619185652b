//! Commands for the selected keys.

use maquette_animation::{KeySet, editing, mirrored, names::twin_of};
use maquette_draw::Icon;
use maquette_scene::{Channel, Clip, Easing, Key, Track};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Clipboard, SetClip},
    state::{Current, editing, state, state_mut},
};

/// The selected keys of the clip that is being edited. There is at least one.
#[derive(Clone)]
pub struct Selected {
    pub current: Current,
    pub keys: KeySet,
    /// The times of the first and the last.
    pub span: [f32; 2],
}

impl Selected {
    pub fn of(current: Current, keys: KeySet) -> Option<Self> {
        Some(Self {
            span: keys.span_in(&current.clip)?,
            current,
            keys,
        })
    }

    pub fn in_active_tab(bench: &Workbench) -> Result<Self, Reason> {
        let (tab, current) = editing(bench)?;
        Self::of(current, state(tab).selected.clone()).ok_or("Select keys on the timeline")
    }

    /// The edit that replaces the keys with what `change` makes of each track of them.
    pub fn replace(&self, title: &str, change: impl FnMut(&Track) -> Track) -> SetClip {
        self.current
            .change_keys(title, |clip| editing::replace(clip, &self.keys, change))
    }

    /// The edit that moves the keys so that the first is at a time.
    pub fn moved_to(&self, start: f32) -> SetClip {
        self.replace("Move keys", |track| self.shifted(track, start))
    }

    /// A track of the keys, shifted as far as it takes to put the first of them all at a time.
    pub fn shifted(&self, track: &Track, start: f32) -> Track {
        editing::retimed(track, [self.span[0]; 2], [start.max(0.0); 2])
    }

    /// The edit that stretches the keys so that the first and the last are at two times.
    pub fn stretched_to(&self, span: [f32; 2]) -> SetClip {
        self.stretched(span, |track| track)
    }

    /// The same, but if both times are frames, so are those of all the keys that have room.
    pub fn stretched_to_frames(&self, span: [f32; 2]) -> SetClip {
        let clip = &self.current.clip;
        let on_frame = |time| clip.time_of(clip.frame_at(time).round());
        let snaps = span
            .iter()
            .all(|&end| (on_frame(end) - end).abs() <= Key::SAME_TIME);
        self.stretched(span, |track| {
            match snaps && track.times().map(on_frame).is_sorted_by(|a, b| a < b) {
                true => track.mapped(|key| Key {
                    time: on_frame(key.time),
                    ..key.clone()
                }),
                false => track,
            }
        })
    }

    /// When all of a clip's keys are stretched, its events keep their places among them.
    fn stretched(&self, to: [f32; 2], adjust: impl Fn(Track) -> Track) -> SetClip {
        let title = if to[0] > to[1] {
            "Reverse keys"
        } else {
            "Scale keys"
        };
        let (from, tracks) = (self.span, &self.current.clip.tracks);
        let is_whole = from[0] < from[1]
            && tracks
                .iter()
                .all(|track| self.keys.times_in(track).len() == track.keys.len());
        self.current.change_keys(title, |clip| {
            for event in clip.events.iter_mut().filter(|_| is_whole) {
                let along = (event.time - from[0]) / (from[1] - from[0]);
                event.time = (to[0] + along * (to[1] - to[0])).clamp(0.0, Clip::LONGEST);
            }
            clip.events.sort_by(|a, b| a.time.total_cmp(&b.time));
            editing::replace(clip, &self.keys, |track| {
                adjust(editing::retimed(track, from, to))
            })
        })
    }

    fn tracks(&self) -> Vec<Track> {
        editing::copy(&self.current.clip, &self.keys)
    }
}

/// Selects these keys, and no others.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectKeys(pub KeySet);

impl Command for SelectKeys {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        state_mut(bench)?.selected = self.0.clone();
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SelectAllKeys;

impl Command for SelectAllKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        SelectKeys(KeySet::all(&editing(bench)?.1.clip.tracks)).run(bench)
    }
}

/// Selects the keys from one time to another. If any nodes are selected, it takes only theirs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectKeysWithin(pub f32, pub f32);

impl NamedCommand for SelectKeysWithin {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.select_keys",
        example: "(0.0, 1.0)",
        summary: "Selects the keys between two times: those of the selected nodes or, with none selected, all.",
    });
}

impl Command for SelectKeysWithin {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, current) = editing(bench)?;
        let takes_all = tab.selection().is_empty();
        let tracks = current
            .clip
            .tracks
            .iter()
            .filter(|track| takes_all || tab.selection().contains(&track.target));
        SelectKeys(KeySet::within(tracks, self.0, self.1)).run(bench)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MoveKeys(pub f32);

impl NamedCommand for MoveKeys {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.move_keys",
        example: "0.25",
        summary: "Moves the selected keys later by this many seconds, but none before the start.",
    });
}

impl Command for MoveKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let selected = Selected::in_active_tab(bench)?;
        require(
            selected.span[1] + self.0 <= Clip::LONGEST,
            "the keys would be later than 1,000,000 seconds",
        )?;
        bench.edit(&selected.moved_to(selected.span[0] + self.0), None)
    }
}

/// Stretches the selected keys by a factor, from the first on. With one below zero they also run backwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ScaleKeys(pub f32);

impl NamedCommand for ScaleKeys {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.scale_keys",
        example: "2.0",
        summary: "Stretches the selected keys by a factor, from the first on. One below zero reverses them.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.reverse_keys", "Reverse in Time", Self(-1.0))
                .icon(Icon::ArrowLeftRight),
            Action::new("clip.slow_keys", "Half as Fast", Self(2.0)),
            Action::new("clip.hasten_keys", "Twice as Fast", Self(0.5)),
        ]
    }
}

impl Command for ScaleKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let [first, last] = Selected::in_active_tab(bench)?.span;
        require(first < last, "Select keys at two times or more")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let selected = Selected::in_active_tab(bench)?;
        let [first, last] = selected.span;
        let end = first + (last - first) * self.0.abs();
        require(
            (first + 0.001..=Clip::LONGEST).contains(&end),
            "that factor leaves the keys no room, or takes too much",
        )?;
        bench.edit(
            &selected.stretched_to(if self.0 < 0.0 {
                [end, first]
            } else {
                [first, end]
            }),
            None,
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeleteKeys;

impl NamedCommand for DeleteKeys {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.delete_keys", "Delete Keys", Self).icon(Icon::Trash2)]
    }
}

impl Command for DeleteKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Selected { current, keys, .. } = Selected::in_active_tab(bench)?;
        let delete = |clip: &mut Clip| {
            editing::delete(clip, &keys);
            KeySet::default()
        };
        bench.edit(&current.change_keys("Delete keys", delete), None)
    }

    fn explains_refusal(&self, _: &Tab) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyKeys {
    /// Whether they are deleted too.
    pub cuts: bool,
}

impl NamedCommand for CopyKeys {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.copy_keys", "Copy Keys", Self { cuts: false }).icon(Icon::Copy)]
    }
}

impl Command for CopyKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Clipboard>().keys = Selected::in_active_tab(bench)?.tracks();
        if self.cuts {
            DeleteKeys.run(bench)
        } else {
            Ok(())
        }
    }
}

/// Puts the copied keys at the playhead. Those of one node go to the selected nodes, if there are any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PasteKeys;

impl NamedCommand for PasteKeys {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.paste_keys", "Paste Keys", Self).icon(Icon::ClipboardPaste)]
    }
}

impl Command for PasteKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        editing(bench)?;
        require(
            !bench.state::<Clipboard>().keys.is_empty(),
            "Copy some keys first",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, copied) = (bench.require_tab()?, &bench.state::<Clipboard>().keys);
        let is_of_one_node = copied.iter().all(|track| track.target == copied[0].target);
        let onto = |target| {
            copied.iter().map(move |track| Track {
                target: Clone::clone(target),
                ..track.clone()
            })
        };
        let mut tracks = match is_of_one_node && !tab.selection().is_empty() {
            true => tab.selection().iter().flat_map(onto).collect(),
            false => copied.clone(),
        };
        let has_channel =
            |track: &Track| Channel::all_of(tab.document(), &track.target).contains(&track.channel);
        tracks.retain(|track| tab.graph().find(&track.target).is_some() && has_channel(track));
        require(
            !tracks.is_empty(),
            "those keys are for things that are not here: Copy Clip matches them by name",
        )?;
        put_at_playhead(bench, "Paste keys", &tracks)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DuplicateKeys;

impl NamedCommand for DuplicateKeys {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.duplicate_keys", "Duplicate Keys at Playhead", Self)
                .icon(Icon::CopyPlus),
        ]
    }
}

impl Command for DuplicateKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        put_at_playhead(
            bench,
            "Duplicate keys",
            &Selected::in_active_tab(bench)?.tracks(),
        )
    }
}

/// Mirrors the selected keys across X. Those of the left and the right side change places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MirrorKeys;

impl NamedCommand for MirrorKeys {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.mirror_keys", "Swap Left and Right", Self).icon(Icon::FlipVertical2)]
    }
}

impl Command for MirrorKeys {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let document = bench.require_tab()?.document();
        let mirror = |track: &Track| {
            mirrored(
                document,
                track,
                &twin_of(document, &track.target).unwrap_or(track.target.clone()),
            )
        };
        let edit = Selected::in_active_tab(bench)?.replace("Mirror keys", mirror);
        bench.edit(&edit, None)
    }
}

/// Sets how the selected keys go on to the next. It gives Bézier keys their automatic slopes back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetEasing(pub Easing);

impl NamedCommand for SetEasing {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.ease_step", "Step", Self(Easing::Step)).icon(Icon::Square),
            Action::new("clip.ease_linear", "Linear", Self(Easing::Linear)).icon(Icon::Diamond),
            Action::new("clip.ease_bezier", "Bézier", Self(Easing::Bezier)).icon(Icon::Circle),
        ]
    }
}

impl Command for SetEasing {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Selected::in_active_tab(bench).map(drop)
    }

    /// It goes by the first of the keys, so that it costs the same however many there are.
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let first = editing(bench).ok().and_then(|(tab, current)| {
            state(tab)
                .selected
                .keys_in(&current.clip)
                .next()
                .map(|(_, key)| key.easing)
        });
        Some(
            first
                .is_some_and(|easing| easing == self.0 || easing.is_curved() && self.0.is_curved()),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let ease = |track: &Track| track.mapped(|key| Key::new(key.time, key.value, self.0));
        bench.edit(
            &Selected::in_active_tab(bench)?.replace("Set easing", ease),
            None,
        )
    }
}

fn put_at_playhead(bench: &mut Workbench, title: &str, tracks: &[Track]) -> CommandResult {
    let (tab, current) = editing(bench)?;
    let start = tracks
        .iter()
        .filter_map(|track| track.times().next())
        .fold(f32::MAX, f32::min);
    let tracks = Vec::from_iter(
        tracks
            .iter()
            .map(|track| editing::retimed(track, [start; 2], [state(tab).time; 2])),
    );
    bench.edit(
        &current.change_keys(title, |clip| editing::put(clip, &tracks)),
        None,
    )
}
