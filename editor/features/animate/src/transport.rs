//! Moving the playhead. None of it changes the document.

use maquette_draw::Icon;
use maquette_scene::{Clip, Key};
use maquette_ui::Event;
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::modes::enter_mode,
    error::{CommandResult, Reason, require},
    hooks::{AppHook, Input},
    menus::{Action, NamedCommand, ScriptInfo},
    mode::Mode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::KEY_RANK,
    keying::Unkeyed,
    mode::AnimateMode,
    state::{AnimateState, animating, current, editing, frame_rate, state, state_mut},
};

/// Pauses at a time in seconds, in Animate mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GoTo(pub f32);

impl NamedCommand for GoTo {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "clip.go_to",
        example: "0.5",
        summary: "Puts the playhead at a time in seconds, in Animate mode.",
    });
}

impl Command for GoTo {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        AnimateMode.available(bench.require_tab()?)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        require(
            (0.0..=Clip::LONGEST).contains(&self.0),
            "the time must be from 0 to 1,000,000 seconds",
        )?;
        if animating(bench).is_err() {
            enter_mode(bench, &AnimateMode)?;
        }
        // A drag on the timeline sends this, and must go on. One in the viewport would key the wrong frame.
        if bench.require_tab()?.is_revising() {
            bench.interrupt();
        }
        bench.keep_moving();
        state_mut(bench)?.ticked = None;
        show(bench.active_tab()?, self.0);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Start,
    PreviousKey,
    PreviousFrame,
    NextFrame,
    NextKey,
    End,
}

impl NamedCommand for Step {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.go_to_start", "Go to Start", Self::Start).icon(Icon::SkipBack).after_separator(),
            Action::new("clip.previous_key", "Previous Key", Self::PreviousKey).icon(Icon::StepBack).keys("Alt+,"),
            Action::new("clip.previous_frame", "Previous Frame", Self::PreviousFrame).keys(","),
            Action::new("clip.next_frame", "Next Frame", Self::NextFrame).keys("."),
            Action::new("clip.next_key", "Next Key", Self::NextKey).icon(Icon::StepForward).keys("Alt+."),
            Action::new("clip.go_to_end", "Go to End", Self::End).icon(Icon::SkipForward),
        ]
    }
}

impl Command for Step {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.destination(animating(bench)?)
            .map(drop)
            .ok_or("There is no key that way")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        self.destination(bench.require_tab()?)
            .map_or(Ok(()), |time| GoTo(time).run(bench))
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

impl Step {
    /// The keys that count are those of the selection or, if it has none, all.
    fn destination(self, tab: &Tab) -> Option<f32> {
        let (time, rate, clip) = (
            state(tab).time,
            frame_rate(tab),
            current(tab).map(|current| current.clip),
        );
        let all = || clip.iter().flat_map(|clip| &clip.tracks);
        let is_narrowed = all().any(|track| tab.selection().contains(&track.target));
        let tracks = all().filter(|track| !is_narrowed || tab.selection().contains(&track.target));
        let (before, after) = (time - Key::SAME_TIME, time + Key::SAME_TIME);
        match self {
            Self::Start => Some(0.0),
            Self::PreviousKey => tracks
                .filter_map(|track| Some(track.keys.back_from(before).next()?.time))
                .reduce(f32::max),
            Self::PreviousFrame => Some((before * rate).floor().max(0.0) / rate),
            Self::NextFrame => Some(((after * rate).ceil() / rate).min(Clip::LONGEST)),
            Self::NextKey => tracks
                .filter_map(|track| Some(track.keys.after(after).next()?.time))
                .reduce(f32::min),
            Self::End => Some(clip.as_ref().map_or(0.0, |clip| clip.duration())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play;

impl NamedCommand for Play {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.play", "Play or Pause", Self)
                .icon(Icon::Play)
                .keys("F5"),
        ]
    }
}

impl Command for Play {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            editing(bench)?.1.clip.duration() > 0.0,
            "Make a key at a later frame first",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.interrupt();
        let (now, duration) = (bench.now, editing(bench)?.1.clip.duration());
        let tab = bench.active_tab()?;
        if state(tab).ticked.is_some() {
            pause(tab);
        } else {
            tab.state_mut::<AnimateState>().ticked = Some(now);
            show(
                tab,
                Some(state(tab).time)
                    .filter(|&time| time < duration)
                    .unwrap_or(0.0),
            );
        }
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleRepeat;

impl NamedCommand for ToggleRepeat {
    fn actions() -> Vec<Action> {
        vec![Action::new("clip.toggle_repeat", "Play Over and Over", Self).icon(Icon::Repeat)]
    }
}

impl Command for ToggleRepeat {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        animating(bench).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(state(bench.tab()?).repeats)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        state_mut(bench)?.repeats ^= true;
        Ok(())
    }
}

/// Moves the playhead on while a clip plays.
pub struct Playback;

impl AppHook for Playback {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        let now = bench.now;
        let Some(tab) = bench.tab_mut().filter(|_| *input.event == Event::Woken) else {
            return;
        };
        let Some(then) = state(tab).ticked.filter(|&then| then < now) else {
            return;
        };
        let duration = current(tab).map_or(0.0, |current| current.clip.duration());
        let state = tab.state_mut::<AnimateState>();
        let time = state.time + (now - then).as_secs_f32();
        let goes_on = time < duration || state.repeats && duration > 0.0;
        state.ticked = goes_on.then_some(now);
        show(tab, if goes_on { time % duration } else { duration });
        input.needs_build = true;
        bench.keep_moving();
    }
}

/// Stops any playing, on the nearest frame.
pub fn pause(tab: &mut Tab) {
    if tab.state_mut::<AnimateState>().ticked.take().is_some() {
        show(
            tab,
            (state(tab).time * frame_rate(tab)).round() / frame_rate(tab),
        );
    }
}

/// Shows the clip at a time. A pose that was not keyed is dropped if that is another time.
pub fn show(tab: &mut Tab, time: f32) {
    let state = tab.state_mut::<AnimateState>();
    if std::mem::replace(&mut state.time, time) != time {
        state.unkeyed = Unkeyed::default();
    }
    tab.pose_again();
}
