//! Finding what a step of a tour points at in the window as it is, and doing the step for the user.

use std::{iter, mem, time::Duration};

use glam::{Vec2, Vec3};
use maquette_geom::Rect;
use maquette_ui::{Button, Event, Role, Tree};
use maquette_workbench::{
    Workbench,
    menus::{Action, Entry, Menu},
    mode::Mode,
    tour::Task,
};

use super::{Beat, Progress, Touring, advance, current};
use crate::panels::touch::MODES;

const TICK: Duration = Duration::from_millis(16);
/// How many ticks Show Me's pointer takes to reach a mark.
const GLIDE: u32 = 36;

/// Moves the marks to where the step's targets now are. Returns whether they moved.
pub fn follow_layout(bench: &mut Workbench, tree: &mut Tree) -> bool {
    let Some(progress) = current(bench) else {
        return false;
    };
    let in_world = |point: Vec3| {
        let at = bench.view()?.viewpoint.project(point)?;
        Some(Rect::centred(
            at.round(),
            Vec2::splat(bench.style.px(26.0).round()),
        ))
    };
    let marks = match progress.task() {
        Task::Read => Vec::new(),
        &Task::Click(at) => Vec::from_iter(in_world(at)),
        &Task::Drag(from, to) => [from, to].into_iter().map_while(in_world).collect(),
        task => Vec::from_iter(first_on_screen(tree, &labels_for(bench, progress, task))),
    };
    if let Task::Control(label) | Task::ControlFor(label, ..) = progress.task() {
        tree.scroll_to_label(label);
    }
    let Touring(progress) = bench.state_mut();
    progress
        .as_mut()
        .is_some_and(|progress| mem::replace(&mut progress.marks, marks.clone()) != marks)
}

/// Takes a step whose control is about to be clicked as done. Call it before the widgets see an event.
pub fn note_click(bench: &mut Workbench, tree: &Tree, event: &Event) {
    if *event == Event::ButtonReleased(Button::Left)
        && let Some(Task::Control(label)) = current(bench).map(Progress::task)
        && tree
            .find(label)
            .zip(tree.pointer())
            .is_some_and(|(control, at)| control.rect.contains(at))
    {
        advance(bench);
    }
}

/// Decides what becomes of the user's input while Show Me has the pointer. A press takes it back.
pub fn filter_input(bench: &mut Workbench, event: Event) -> Event {
    let Touring(progress) = bench.state_mut();
    let Some(progress) = progress
        .as_mut()
        .filter(|progress| !progress.demonstration.is_empty())
    else {
        return event;
    };
    match event {
        Event::PointerMoved(_) | Event::PointerLeft => Event::Woken,
        Event::ButtonPressed(_) | Event::Touched { .. } | Event::KeyPressed { .. } => {
            progress.presses_left = 0;
            // Losing the focus rolls back a drag, and the release lets go of whatever is held.
            let release = |beat: Beat| Beat {
                due: Duration::ZERO,
                event: Event::ButtonReleased(Button::Left),
                ..beat
            };
            progress.demonstration = progress
                .demonstration
                .pop_front()
                .map(release)
                .into_iter()
                .collect();
            Event::FocusChanged(false)
        }
        _ => event,
    }
}

/// The next input of Show Me, if any is due. `pointer` is where the pointer is.
pub fn demonstrate(bench: &mut Workbench, pointer: Option<Vec2>) -> Option<Event> {
    let now = bench.now;
    let progress = bench.state_mut::<Touring>().0.as_mut()?;
    if progress.demonstration.is_empty() && progress.presses_left > 0 {
        progress.presses_left -= 1;
        let (press, release) = (
            progress.marks.first()?.centre(),
            progress.marks.last()?.centre(),
        );
        // The real pointer jumps, since on its way it would open any menu that it crossed.
        let approach = glide(pointer.unwrap_or(press), press).map(|at| (at, Event::Woken));
        let drag = glide(press, release)
            .filter(|_| press != release)
            .map(|at| (at, Event::PointerMoved(at)));
        let beats = approach
            .chain([
                (press, Event::PointerMoved(press)),
                (press, Event::ButtonPressed(Button::Left)),
            ])
            .chain(drag)
            .chain([(release, Event::ButtonReleased(Button::Left))])
            // The user's next click must land where their own pointer is.
            .chain(pointer.map(|home| (release, Event::PointerMoved(home))));
        progress.demonstration = (1..)
            .zip(beats)
            .map(|(tick, (at, event))| Beat {
                due: now + TICK * tick,
                at,
                event,
            })
            .collect();
    }
    progress
        .demonstration
        .pop_front_if(|beat| beat.due <= now)
        .map(|beat| beat.event)
}

fn glide(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    (1..=GLIDE).map(move |tick| {
        let along = tick as f32 / GLIDE as f32;
        from.lerp(to, along * along * (3.0 - 2.0 * along))
    })
}

/// The labels of the controls that do a task, and then of those that lead to them.
fn labels_for<'a>(bench: &'a Workbench, progress: &Progress, task: &'a Task) -> Vec<&'a str> {
    let mut labels = Vec::new();
    if let Task::Button(_, label) | Task::Control(label) | Task::ControlFor(label, ..) = task {
        labels.push(label.as_str());
    }
    let Some(action) = progress.action(bench) else {
        return labels.into_iter().chain(["Inspector"]).collect();
    };
    labels.push(action.title);
    let mut modes = bench
        .registry
        .all::<&dyn Mode>()
        .iter()
        .map(|mode| mode.info());
    if let Some(mode) = modes.find(|mode| mode.name == action.name) {
        labels.extend([mode.title, MODES]);
    }
    labels.extend(
        bench
            .registry
            .menus()
            .find_map(|menu| menus_around(menu, action))
            .into_iter()
            .flatten(),
    );
    labels.into_iter().chain(["Menu"]).collect()
}

/// The titles of the menus that an action is in, from the innermost.
fn menus_around(menu: &Menu, action: &Action) -> Option<Vec<&'static str>> {
    let inner = menu.entries.iter().find_map(|entry| match entry {
        Entry::Command(actions, _) => actions
            .iter()
            .any(|other| other.name == action.name)
            .then(Vec::new),
        Entry::Submenu(submenu) => menus_around(submenu, action),
        _ => None,
    })?;
    Some(inner.into_iter().chain(iter::once(menu.title)).collect())
}

/// Where the first of these labels that is on a control is.
fn first_on_screen(tree: &Tree, labels: &[&str]) -> Option<Rect> {
    let is_control = |role| {
        matches!(
            role,
            Role::Button
                | Role::MenuItem
                | Role::MenuItemCheckBox
                | Role::ComboBox
                | Role::GridCell
                | Role::CheckBox
        )
    };
    let controls = Vec::from_iter(
        tree.widgets()
            .into_iter()
            .filter(|widget| widget.enabled && is_control(widget.role)),
    );
    labels.iter().find_map(|label| {
        Some(
            controls
                .iter()
                .find(|control| control.label == *label)?
                .rect,
        )
    })
}
