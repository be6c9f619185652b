//! Turning what the user does into steps.
//!
//! A gesture runs from one idle moment to the next. If all its commands have names it is kept as
//! those, which work on any selection in any window. Otherwise it is kept as its input, with the
//! pointer aimed at labels and at points of the world, so that it does not depend on pixels either.

use std::{mem, time::Duration};

use glam::{Vec2, Vec3};
use maquette_geom::Camera;
use maquette_ui::{Button, Event, Key, Modifiers};
use maquette_workbench::{
    Workbench,
    commands::{Command, ToolingCommand, feature::Recording},
    keys::Shortcut,
};

use super::{
    Step, to_script,
    to_script::{of_command, of_edit, of_selection, registered, with},
};
use crate::macros::Macros;

/// Presses that are further apart than this are never a double click.
const PAUSE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Recorder {
    /// The mode, tool and selection that the recording began with.
    preamble: Vec<Step>,
    steps: Vec<Step>,
    gesture: Gesture,
    /// The one that the steps so far leave.
    camera: Option<Camera>,
    last_press: Duration,
    /// The input of the last gesture, if that was a click that a second could double.
    last_click: Vec<Step>,
}

#[derive(Default)]
struct Gesture {
    commands: Vec<Step>,
    has_nameless_command: bool,
    /// What the drag that is under way comes to, if that has a name.
    revision: Option<Vec<Step>>,
    /// The selection's, before anything moved.
    pivot: Option<Vec3>,
    input: Vec<Step>,
    /// The one that its points of the world were seen through.
    camera: Option<Camera>,
    buttons_down: usize,
    held: Modifiers,
}

/// Where the pointer is, in the terms that will last best.
pub enum PointerTarget {
    World(Vec3, Camera),
    Widget {
        label: String,
        /// From its middle, if it matters where on the widget the pointer is.
        offset: Option<Vec2>,
        /// The step that brings its panel to the front.
        showing: Option<Step>,
    },
    Pixel(Vec2),
}

impl Recorder {
    pub fn new(bench: &Workbench) -> Self {
        let is_state = |command: &&Command| match command {
            Command::Feature(command) => command.recording() == Recording::State,
            _ => matches!(
                command,
                Command::Tooling(ToolingCommand::Mode(_) | ToolingCommand::Tool(_))
            ),
        };
        let commands = bench.registry.actions().map(|(_, action)| &action.command);
        let mut state = Vec::from_iter(commands.filter(is_state));
        state.retain(|command| {
            command.is_on(bench) == Some(true) && command.available(bench).is_ok()
        });
        state.sort_by_key(|command| !matches!(command, Command::Tooling(ToolingCommand::Mode(_))));
        let selection = bench
            .tab()
            .filter(|tab| !tab.selection().is_empty())
            .and_then(|tab| of_selection(tab, "select.unless_any"));
        Self {
            preamble: selection
                .into_iter()
                .chain(
                    state
                        .into_iter()
                        .filter_map(|command| registered(bench.registry, command)),
                )
                .collect(),
            ..Self::default()
        }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Call it before the event is acted on.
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

    pub fn end_gesture(&mut self) {
        let mut gesture = mem::take(&mut self.gesture);
        gesture.hold(Modifiers::default());
        if gesture.has_nameless_command {
            if let Some(camera) = gesture
                .camera
                .filter(|&camera| self.camera.replace(camera) != Some(camera))
            {
                self.steps.extend(with("view.set_camera", &camera));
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

    fn say(&mut self, steps: Option<Vec<Step>>) {
        self.has_nameless_command |= steps.is_none();
        self.commands.extend(steps.into_iter().flatten());
    }
}

/// Runs a command that comes straight from the user.
pub fn run_and_record(bench: &mut Workbench, command: Command) {
    if bench.state::<Macros>().recorder.is_none() || to_script::is_passing(&command) {
        return bench.run(command);
    }
    let is_passing_or_selects = |command: &Command| {
        to_script::is_passing(command)
            || matches!(command, Command::Select(_) | Command::ContextMenu(_))
    };
    let selects = registered(bench.registry, &command).is_none()
        && match &command {
            Command::All(commands) => commands.iter().all(is_passing_or_selects),
            one => is_passing_or_selects(one),
        };
    let pivot = bench
        .state::<Macros>()
        .recorder
        .as_ref()
        .and_then(|recorder| recorder.gesture.pivot)
        .or_else(|| Some(bench.tab()?.transform_target()?.pivot));
    let (steps, modals) = (of_command(bench, &command, pivot), bench.modals.len());
    let selected = bench
        .tab()
        .filter(|_| selects)
        .map(|tab| tab.selection().clone());
    let result = bench.run_and_note(command.clone());
    let Some(mut recorder) = bench.state_mut::<Macros>().recorder.take() else {
        return;
    };
    let gesture = &mut recorder.gesture;
    match (result, command, bench.tab()) {
        (Err(cause), ..) => bench.toast(maquette_ui::Severity::Warning, cause),
        // What the dialog is answered with will be the step.
        _ if bench.modals.len() > modals => {}
        (_, Command::Revise(edit), Some(tab)) => {
            (gesture.revision, gesture.pivot) = (of_edit(tab, &edit, pivot), pivot);
            gesture.has_nameless_command |= gesture.revision.is_none();
        }
        (_, Command::Commit, _) => gesture
            .commands
            .extend(gesture.revision.take().into_iter().flatten()),
        (_, Command::RollBack, _) => gesture.revision = None,
        (_, _, Some(tab)) if selects => {
            let step = (selected.as_ref() != Some(tab.selection()))
                .then(|| of_selection(tab, "select.paths"))
                .flatten();
            // A box that is being dragged selects at every move.
            gesture.commands.pop_if(|last| {
                step.is_some()
                    && matches!(last, Step::CommandWith(name, _) if name == "select.paths")
            });
            gesture.commands.extend(step);
        }
        _ => gesture.say(steps),
    }
    bench.state_mut::<Macros>().recorder = Some(recorder);
}
