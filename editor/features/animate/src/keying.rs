//! Turning poses into keys.
//!
//! In Animate mode every edit is first tried on the pose. One that changes only what a clip can move is a pose
//! itself: it is taken back, and its values become keys. Any other edit is made to the document as usual.

use std::{cell::RefCell, f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Quat, Vec4};
use maquette_animation::{KeySet, editing::set_key};
use maquette_draw::Icon;
use maquette_scene::{
    Address, Channel, Clip, Difference, Document, EditError, JointKind, Key, Node, Replaced,
    Selection, Transaction, Version,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::Edit,
    edits::{
        naming::Names,
        transform::{Move, Resize, Rotate, Scale},
    },
    error::{CommandResult, Reason, require},
    hooks::{EditHook, Edited, Editing, TabHook},
    menus::{Action, NamedCommand, ScriptInfo},
    mode::Mode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{
    clips::choose,
    edit::{KEY_RANK, SetClip},
    mode::AnimateMode,
    pins,
    skin::is_skin_edit,
    state::{AnimateState, animating, current, state, state_mut},
    transport::pause,
};

/// The value that a pose gives one channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Posed {
    target: Address,
    channel: Channel,
    value: Vec4,
}

/// What has been posed while automatic keys are off. It lasts until it is keyed, or the playhead moves.
#[derive(Default)]
pub struct Unkeyed {
    /// What each gesture did, with the version of the document that it was made on.
    steps: Vec<(Version, Vec<Posed>)>,
    /// What the gesture under way has done. An edit hook fills it in, and those cannot change a tab.
    open: RefCell<Vec<Posed>>,
}

pub struct Keying;

impl Unkeyed {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether the last thing that was done in a tab is among these.
    pub fn is_latest_in(&self, tab: &Tab) -> bool {
        self.steps
            .last()
            .is_some_and(|(version, _)| *version == tab.history().version())
    }

    pub fn apply(&self, tx: &mut Transaction) {
        for Posed {
            target,
            channel,
            value,
        } in self.finished().chain(&*self.open.borrow())
        {
            // The node may have gone since.
            _ = tx.posing(|tx| tx.edit(target, |node| channel.write(*value, node)));
        }
    }

    fn finished(&self) -> impl Iterator<Item = &Posed> {
        self.steps.iter().flat_map(|(_, values)| values)
    }
}

impl EditHook for Keying {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        if !editing.tooling.mode.is::<AnimateMode>()
            || !editing.edit.can_be_a_pose()
            || editing.edit.is::<SetClip>()
            || is_skin_edit(editing.edit)
        {
            return editing.apply(tx);
        }
        let state = editing.states.get::<AnimateState>();
        state.unkeyed.open.take();
        let Some(mut values) = tx.trial(|tx| try_on_pose(tx, editing))? else {
            return editing.apply(tx);
        };
        let stages = if state.keys_automatically && state.time > 0.0 {
            stages_of_turn(tx, editing, &mut values)?
        } else {
            Vec::new()
        };
        if !state.keys_automatically {
            state.unkeyed.open.replace(values);
        } else if !values.is_empty() {
            let current = state.current(tx);
            let mut clip = current
                .as_ref()
                .map_or_else(|| new_clip(tx), |current| Clip::clone(&current.clip));
            let tracks = values
                .iter()
                .filter_map(|posed| clip.track(&posed.target, &posed.channel));
            let earlier = tracks.filter_map(|track| {
                track
                    .times()
                    .filter(|&time| time < state.time - Key::SAME_TIME)
                    .last()
            });
            let start = earlier.fold(0.0, f32::max);
            for (done, stage) in (1_u16..).zip(&stages) {
                let share = f32::from(done) / (stages.len() + 1) as f32;
                set_keys(tx, &mut clip, stage, start + (state.time - start) * share);
            }
            set_keys(tx, &mut clip, &values, state.time);
            match current {
                Some(current) => tx.set_resource(current.id, clip.into()),
                None => _ = tx.add_resource(clip.into()),
            }
        }
        Ok(None)
    }
}

impl TabHook for Keying {
    fn step_opening(&self, tab: &mut Tab, _: &dyn Edit, _: &Selection) {
        pause(tab);
    }

    fn edited(&self, tab: &mut Tab, edit: &dyn Edit) {
        if let Some(edit) = edit.downcast::<SetClip>() {
            let is_added =
                |(_, clip): &(_, &Arc<Clip>)| edit.added().is_some_and(|it| Arc::ptr_eq(it, clip));
            let added = tab.document().clips().find(is_added).map(|(id, _)| id);
            if let Some(id) = added {
                choose(tab, id);
            }
            if let Some(keys) = &edit.selects {
                tab.state_mut::<AnimateState>().selected = keys.clone();
            }
        } else if !state(tab).keys_automatically {
            tab.pose_again();
        }
    }

    fn step_committed(&self, tab: &mut Tab) {
        let (version, values) = (tab.history().version(), state(tab).unkeyed.open.take());
        if !values.is_empty() {
            tab.state_mut::<AnimateState>()
                .unkeyed
                .steps
                .push((version, values));
        }
    }

    fn step_rolled_back(&self, tab: &mut Tab) {
        if !state(tab).unkeyed.open.take().is_empty() {
            tab.pose_again();
        }
    }

    fn mode_changed(&self, tab: &mut Tab) {
        let state = tab.state_mut::<AnimateState>();
        (state.unkeyed, state.ticked, state.brush.is_on) = (Unkeyed::default(), None, false);
    }

    fn workspace_changed(&self, tab: &mut Tab) {
        self.mode_changed(tab);
    }

    fn tool_chosen(&self, tab: &mut Tab) {
        tab.state_mut::<AnimateState>().brush.is_on = false;
    }
}

/// Keys channels at the playhead, as they are shown. With `None` it keys what the selection is moved by, and all
/// that has been posed but not keyed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KeySelection(pub Option<Channel>);

impl NamedCommand for KeySelection {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.key_channel",
        example: "Opacity",
        summary: "Keys one channel of the selection: Position, Rotation, Scale, Opacity, LightColor, LightStrength or Morph(\"name\").",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.key", "Key the Selection", Self(None))
                .icon(Icon::Diamond)
                .keys("K"),
        ]
    }
}

impl Command for KeySelection {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = animating(bench)?;
        let has_tracks = current(tab).is_some_and(|current| !current.clip.tracks.is_empty());
        require(
            has_tracks || !tab.selection().is_empty() || !state(tab).unkeyed.is_empty(),
            "Select something to key",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        pause(bench.active_tab()?);
        let tab = bench.require_tab()?;
        let (shown, time) = (tab.shown_document(), state(tab).time);
        let read = |(target, channel): (Address, Channel)| {
            Some(Posed {
                value: channel.read(shown, &target)?,
                target,
                channel,
            })
        };
        let values = Vec::from_iter(self.channels(tab).into_iter().filter_map(read));
        let key = |clip: &mut Clip| set_keys(tab.document(), clip, &values, time);
        let edit = match current(tab) {
            Some(current) => current.change_keys("Key", key),
            None => {
                let mut clip = new_clip(tab.document());
                key(&mut clip);
                SetClip::add("Key", clip)
            }
        };
        let is_keyed = |posed: &Posed| {
            values
                .iter()
                .any(|it| (&it.target, &it.channel) == (&posed.target, &posed.channel))
        };
        let steps = &mut state_mut(bench)?.unkeyed.steps;
        steps
            .iter_mut()
            .for_each(|(_, posed)| posed.retain(|posed| !is_keyed(posed)));
        steps.retain(|(_, posed)| !posed.is_empty());
        bench.edit(&edit, None)
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

impl KeySelection {
    fn channels(&self, tab: &Tab) -> Vec<(Address, Channel)> {
        let of_nodes = tab.selected().flat_map(|placed| {
            let channels = self
                .0
                .clone()
                .map_or_else(|| usual_channels(&placed.node), |channel| vec![channel]);
            channels
                .into_iter()
                .map(|channel| (placed.address.clone(), channel))
        });
        let mut channels = Vec::from_iter(of_nodes);
        if self.0.is_none() {
            let (clip, selection) = (current(tab).map(|current| current.clip), tab.selection());
            let tracks = clip.iter().flat_map(|clip| &clip.tracks);
            let keyed =
                tracks.filter(|track| selection.is_empty() || selection.contains(&track.target));
            channels.extend(keyed.map(|track| (track.target.clone(), track.channel.clone())));
            channels.extend(
                state(tab)
                    .unkeyed
                    .finished()
                    .map(|posed| (posed.target.clone(), posed.channel.clone())),
            );
        }
        channels.sort();
        channels.dedup();
        channels
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleAutoKey;

impl NamedCommand for ToggleAutoKey {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.toggle_auto_key", "Key Automatically", Self)
                .icon(Icon::CircleDot)
                .keys("Shift+K"),
        ]
    }
}

impl Command for ToggleAutoKey {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        animating(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(state(bench.tab()?).keys_automatically)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        // A pose that is left unkeyed would hide the keys that are made from now on.
        if !state(bench.require_tab()?).unkeyed.is_empty() {
            KeySelection(None).run(bench)?;
        }
        state_mut(bench)?.keys_automatically ^= true;
        Ok(())
    }
}

/// Takes back the last gesture that has not been keyed.
#[derive(Clone, Debug, PartialEq)]
pub struct UndoUnkeyed;

impl Command for UndoUnkeyed {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.interrupt();
        state_mut(bench)?.unkeyed.steps.pop();
        bench.active_tab()?.pose_again();
        Ok(())
    }
}

/// An empty clip, with a name that none of a document's has.
pub fn new_clip(document: &Document) -> Clip {
    Clip::new(free_name(document, "Clip"), Vec::new())
}

pub fn free_name(document: &Document, wanted: &str) -> String {
    Names::among(document.clips().map(|(_, clip)| clip.name.clone())).claim(wanted)
}

/// Makes an edit on the pose. Returns the values that it changed, or `None` if it did more than pose.
fn try_on_pose(tx: &mut Transaction, editing: Editing) -> Result<Option<Vec<Posed>>, EditError> {
    AnimateMode.pose(editing.states, tx);
    // A clip cannot change the size of a shape, so the handles that would do that scale it.
    let edit = editing
        .edit
        .downcast::<Resize>()
        .map_or(editing.edit, |Resize(scale)| scale);
    let pins = &editing.states.get::<AnimateState>().pins;
    let pose = |tx: &mut Transaction| {
        tx.posing(|tx| pins::holding(tx, pins, edit, editing.graph, editing.targets))
    };
    let (result, replaced) = tx.recording(pose);
    result?;
    // These may have to shear a shape as well, and are poses all the same.
    let always_poses = edit.is::<Move>() || edit.is::<Rotate>() || edit.is::<Scale>();
    Ok(changed_values(tx, &replaced, always_poses))
}

/// The poses on the way of a typed turn, if it is too far for the short way between two keys. A whole turn changes
/// nothing, so what it moves on the way is added to the values at its `end`.
fn stages_of_turn(
    tx: &mut Transaction,
    editing: Editing,
    end: &mut Vec<Posed>,
) -> Result<Vec<Vec<Posed>>, EditError> {
    const MOST_QUARTERS: f32 = 400.0;
    let Some(&Rotate {
        typed: Some(turn),
        pivot,
        ..
    }) = editing.edit.downcast()
    else {
        return Ok(Vec::new());
    };
    let quarters = (turn.length() / FRAC_PI_2 - 1e-3).ceil();
    let count = if quarters > 2.0 && quarters <= MOST_QUARTERS {
        quarters as u16
    } else {
        0
    };
    let mut stages = Vec::new();
    for done in 1..count {
        let edit = &Rotate {
            rotation: Quat::from_scaled_axis(turn * f32::from(done) / quarters),
            pivot,
            typed: None,
        };
        let mut part = editing;
        part.edit = edit;
        stages.extend(tx.trial(|tx| try_on_pose(tx, part))?);
    }
    // A stage that is itself a whole turn changes nothing either.
    let moved = stages.first().cloned().unwrap_or_default();
    let unturned = tx.trial(|tx| {
        AnimateMode.pose(editing.states, tx);
        let read = |posed: Posed| {
            Some(Posed {
                value: posed.channel.read(tx, &posed.target)?,
                ..posed
            })
        };
        Vec::from_iter(moved.into_iter().filter_map(read))
    });
    for values in stages.iter_mut().chain([end]) {
        for posed in &unturned {
            if !values
                .iter()
                .any(|it| (&it.target, &it.channel) == (&posed.target, &posed.channel))
            {
                values.push(posed.clone());
            }
        }
    }
    Ok(stages)
}

fn changed_values(
    document: &Document,
    replaced: &Replaced,
    ignores_the_rest: bool,
) -> Option<Vec<Posed>> {
    let mut values = Vec::new();
    for difference @ Difference { address, .. } in &replaced.differences(document) {
        let (old, new) = difference.both()?;
        let (mut old_posed, mut new_posed) = (old.clone(), new.clone());
        for channel in Channel::all_of(document, address) {
            if let Some(value) = channel
                .of_node(new)
                .filter(|&value| Some(value) != channel.of_node(old))
            {
                channel.write(value, &mut old_posed);
                channel.write(value, &mut new_posed);
                values.push(Posed {
                    target: address.clone(),
                    channel,
                    value,
                });
            }
        }
        if old_posed != new_posed && !ignores_the_rest {
            return None;
        }
    }
    (ignores_the_rest || !replaced.has_resources()).then_some(values)
}

/// Returns the keys that were set. A channel's first key, if it is later than the start, gets another at the start
/// with the value that the document has, so that there is a motion at once.
fn set_keys(document: &Document, clip: &mut Clip, values: &[Posed], time: f32) -> KeySet {
    clip.is_edited = true;
    for Posed {
        target,
        channel,
        value,
    } in values
    {
        let at_start = channel
            .read(document, target)
            .filter(|_| time > 0.0 && clip.track(target, channel).is_none());
        at_start
            .into_iter()
            .for_each(|start| set_key(clip, target, channel, 0.0, start));
        set_key(clip, target, channel, time, *value);
    }
    KeySet::within(
        values
            .iter()
            .filter_map(|posed| clip.track(&posed.target, &posed.channel)),
        time,
        time,
    )
}

/// What a node of its kind is usually moved by.
fn usual_channels(node: &Node) -> Vec<Channel> {
    use Channel::{LightColor, LightStrength, Position, Rotation, Scale};
    match node.joint().map(|joint| joint.kind) {
        Some(JointKind::Hinge | JointKind::Ball | JointKind::Universal) => vec![Rotation],
        Some(JointKind::Prismatic) => vec![Position],
        Some(JointKind::Free | JointKind::Fixed) => vec![Position, Rotation],
        None if node.is_light() => vec![Position, Rotation, LightColor, LightStrength],
        None => vec![Position, Rotation, Scale],
    }
}
