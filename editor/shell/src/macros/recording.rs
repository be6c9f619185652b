//! Recording the user's actions as the steps of a script.
//!
//! A gesture runs from one idle moment to the next. If all its commands have names, it is recorded
//! as those commands, which work on any selection in any window. Otherwise it is recorded as its
//! input, with the pointer aimed at labels and at points of the world, so that it does not depend
//! on pixels either.

use std::{mem, time::Duration};

use glam::{Vec2, Vec3};
use maquette_geom::Camera;
use maquette_ui::{Button, Event, Key, Modifiers, Severity};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Recording},
    commands::{
        camera::SetCamera,
        modes::EnterMode,
        panes::OpenViewportMenu,
        select::{Select, SelectPaths, SelectUnlessAny, selected_paths},
        steps::{Commit, ReviseStep, RollBack, Sequence},
    },
    keys::Shortcut,
    registry::Registry,
};

use crate::macros::{
    Macros,
    steps::Step,
    to_script::{step_for, step_of_command},
};

/// Presses that are further apart than this are never a double click.
const PAUSE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Recorder {
    /// The mode, tool and selection that the recording began with.
    preamble: Vec<Step>,
    steps: Vec<Step>,
    gesture: Gesture,
    /// The camera that the steps so far have set.
    camera: Option<Camera>,
    last_press: Duration,
    /// The input of the last gesture, if that was a click that could become a double click.
    last_click: Vec<Step>,
}

#[derive(Default)]
struct Gesture {
    commands: Vec<Step>,
    has_nameless_command: bool,
    /// The step that the drag under way amounts to so far, if its edit has a name.
    revision: Option<Step>,
    /// The selection's pivot, from before anything moved.
    pivot: Option<Vec3>,
    input: Vec<Step>,
    /// The camera that the gesture's points of the world were seen through.
    camera: Option<Camera>,
    buttons_down: usize,
    held: Modifiers,
}

/// Where the pointer is, in the form that depends least on the window's layout.
pub enum PointerTarget {
    World(Vec3, Camera),
    Widget {
        label: String,
        /// The pointer's offset from the widget's middle, if that matters.
        offset: Option<Vec2>,
        /// The step that brings the widget's panel to the front.
        showing: Option<Step>,
    },
    Pixel(Vec2),
}

impl Recorder {
    pub fn new(bench: &Workbench) -> Self {
        let commands = bench.registry.actions().map(|(_, action)| &action.command);
        let mut state = Vec::from_iter(commands.filter(|command| {
            command.recording() == Recording::State
                && command.is_on(bench) == Some(true)
                && command.available(bench).is_ok()
        }));
        state.sort_by_key(|command| !command.is::<EnterMode>());
        let selected = bench.tab().filter(|tab| !tab.selection().is_empty());
        let selection = selected.map(|tab| SelectUnlessAny(selected_paths(tab)).into());
        let preamble = selection.into_iter().chain(state.into_iter().cloned());
        Self {
            preamble: preamble
                .filter_map(|command| step_for(bench.registry, command))
                .collect(),
            ..Self::default()
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Notes an event that is about to be acted on.
    pub fn record_event(
        &mut self,
        now: Duration,
        event: &Event,
        modifiers: Modifiers,
        is_typing: bool,
        pointer_target: impl FnOnce(Option<Vec2>) -> Option<PointerTarget>,
    ) {
        let gesture = &mut self.gesture;
        match event {
            &Event::ButtonPressed(button) => {
                if now > mem::replace(&mut self.last_press, now) + PAUSE {
                    gesture.input.push(Step::Wait(0.5));
                } else if gesture.input.is_empty() {
                    gesture.input = mem::take(&mut self.last_click);
                }
                gesture.hold(modifiers);
                gesture.point(pointer_target(None));
                gesture.input.push(Step::Press(button));
                gesture.buttons_down += 1;
            }
            &Event::ButtonReleased(button) if gesture.buttons_down > 0 => {
                gesture.input.push(Step::Release(button));
                gesture.buttons_down -= 1;
            }
            &Event::PointerMoved(to) if gesture.buttons_down > 0 => {
                gesture.hold(modifiers);
                gesture.point(pointer_target(Some(to)));
            }
            Event::KeyPressed {
                text: Some(text), ..
            }
            | Event::ImeCommit(text)
                if is_typing && modifiers.ctrl == modifiers.alt =>
            {
                match gesture.input.last_mut() {
                    Some(Step::Type(typed)) => *typed += text,
                    _ => gesture.input.push(Step::Type(text.clone())),
                }
            }
            &Event::KeyPressed { key, .. } if key != Key::Other => gesture
                .input
                .push(Step::Key(Shortcut { key, modifiers }.to_string())),
            _ => {}
        }
    }

    pub fn end_gesture(&mut self, registry: &Registry) {
        let mut gesture = mem::take(&mut self.gesture);
        gesture.hold(Modifiers::default());
        if gesture.has_nameless_command {
            if let Some(camera) = gesture
                .camera
                .filter(|&camera| self.camera.replace(camera) != Some(camera))
            {
                self.steps.extend(step_for(registry, SetCamera(camera)));
            }
            self.steps.append(&mut gesture.input);
            self.last_click.clear();
        } else if !gesture.input.is_empty() || !gesture.commands.is_empty() {
            self.steps.append(&mut gesture.commands);
            let is_click = gesture
                .input
                .ends_with(&[Step::Press(Button::Left), Step::Release(Button::Left)]);
            self.last_click = if is_click { gesture.input } else { Vec::new() };
        }
    }

    /// The text of the script, unless nothing was done.
    pub fn finish(mut self) -> Option<String> {
        // The gesture that is under way is the one that stops the recording.
        self.steps.append(&mut self.gesture.commands);
        self.steps.first()?;
        let style = ron::ser::PrettyConfig::default().depth_limit(0);
        let lines = self
            .preamble
            .iter()
            .chain(&self.steps)
            .filter_map(|step| ron::ser::to_string_pretty(step, style.clone()).ok());
        Some(format!(
            "[\n{}]\n",
            String::from_iter(lines.map(|line| format!("    {line},\n")))
        ))
    }
}

impl Gesture {
    fn hold(&mut self, modifiers: Modifiers) {
        if mem::replace(&mut self.held, modifiers) != modifiers {
            let names = [
                (modifiers.ctrl, "Ctrl"),
                (modifiers.alt, "Alt"),
                (modifiers.shift, "Shift"),
            ];
            self.input.push(Step::Hold(
                Vec::from_iter(
                    names
                        .iter()
                        .filter(|(is_held, _)| *is_held)
                        .map(|(_, name)| *name),
                )
                .join("+"),
            ));
        }
    }

    fn point(&mut self, pointer_target: Option<PointerTarget>) {
        match pointer_target {
            Some(PointerTarget::World(point, camera)) => {
                self.camera.get_or_insert(camera);
                self.input.push(Step::Aim(point.x, point.y, point.z));
            }
            Some(PointerTarget::Widget {
                label,
                offset,
                showing,
            }) => {
                self.input
                    .extend(showing.filter(|step| !self.input.contains(step)));
                self.input.push(Step::Hover(label));
                self.input
                    .extend(offset.map(|offset| Step::MoveBy(offset.x, offset.y)));
            }
            Some(PointerTarget::Pixel(at)) => self.input.push(Step::MoveTo(at.x, at.y)),
            None => {}
        }
    }
}

/// Runs a command that comes straight from the user, and adds it to any recording.
pub fn run_and_record(bench: &mut Workbench, command: AnyCommand) {
    let recorder = bench.state::<Macros>().recorder.as_ref();
    let Some(recorder) = recorder.filter(|_| command.recording() != Recording::Skipped) else {
        return bench.run(command);
    };
    let pivot = (recorder.gesture.pivot).or_else(|| Some(bench.tab()?.transform_target()?.pivot));
    let (step, modals) = (step_of_command(bench, &command, pivot), bench.modals.len());
    let selected =
        (bench.tab().filter(|_| only_selects(&command))).map(|tab| tab.selection().clone());
    if let Err(cause) = bench.run_for_user(command.clone()) {
        return bench.toast(Severity::Warning, cause);
    }
    // If a dialog has opened, its answer will be the step.
    if bench.modals.len() > modals {
        return;
    }
    let changed = bench.tab().filter(|tab| {
        selected
            .as_ref()
            .is_some_and(|before| before != tab.selection())
    });
    let selecting =
        changed.and_then(|tab| step_for(bench.registry, SelectPaths(selected_paths(tab))));
    let Some(Recorder { gesture, .. }) = &mut bench.state_mut::<Macros>().recorder else {
        return;
    };
    if command.is::<ReviseStep>() {
        gesture.has_nameless_command |= step.is_none();
        (gesture.revision, gesture.pivot) = (step, pivot);
    } else if command.is::<Commit>() {
        gesture.commands.extend(gesture.revision.take());
    } else if command.is::<RollBack>() {
        gesture.revision = None;
    } else if selected.is_some() {
        // A box that is being dragged selects at every move.
        gesture.commands.pop_if(|last| {
            selecting.is_some()
                && matches!(last, Step::CommandWith(name, _) if name == "select.paths")
        });
        gesture.commands.extend(selecting);
    } else {
        gesture.has_nameless_command |= step.is_none();
        gesture.commands.extend(step);
    }
}

/// Whether a command can be recorded as nothing more than the selection that it leaves.
fn only_selects(command: &AnyCommand) -> bool {
    match command.downcast() {
        Some(Sequence(commands)) => commands.iter().all(only_selects),
        None => {
            command.is::<Select>()
                || command.is::<OpenViewportMenu>()
                || command.recording() == Recording::Skipped
        }
    }
}
