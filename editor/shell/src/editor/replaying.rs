//! The editor's side of recording and playing scripts.

use std::{mem, time::Duration};

use glam::{Vec2, Vec3};
use maquette_ui::{Event, Key, Role, Severity};
use maquette_workbench::{docking::commands::ShowPanel, panes::PANE_VIEWS};

use super::Editor;
use crate::{
    headless::HeadlessDriver,
    macros::{Macros, recording::PointerTarget, steps::HostRequest, to_script::step_for},
};

/// The most steps that are played between two frames, so that the window stays responsive during a
/// long script.
const MOST_STEPS: usize = 32;

impl Editor {
    pub(crate) fn pointer(&self) -> Option<Vec2> {
        self.tree.pointer()
    }

    /// Projects a point to a pixel of the active pane. Pointer events at that pixel then go to the
    /// pane, even if the window is too small to show the point or something covers it.
    pub(crate) fn aim_at(&mut self, point: Vec3) -> Option<Vec2> {
        let at = self.viewpoint()?.project(point)?;
        self.tree
            .lend_pixel(PANE_VIEWS[self.bench.tab()?.panes.active()], at);
        Some(at)
    }

    pub(crate) fn scroll_to(&mut self, label: &str) {
        self.tree.scroll_to_label(label);
        self.build();
    }

    pub(super) fn record_event(&mut self, event: &Event) {
        if let Some(mut recorder) = self.bench.state_mut::<Macros>().recorder.take() {
            recorder.record_event(
                self.bench.now,
                event,
                self.tree.modifiers(),
                self.tree.is_typing(),
                |to| self.pointer_target(to),
            );
            self.bench.state_mut::<Macros>().recorder = Some(recorder);
        }
    }

    pub(super) fn end_gesture_if_idle(&mut self) {
        let (tree, bench) = (&self.tree, &mut self.bench);
        let registry = bench.registry;
        let is_idle =
            !tree.is_engaged() && !tree.is_typing() && !bench.is_busy() && bench.modals.is_empty();
        bench
            .state_mut::<Macros>()
            .recorder
            .iter_mut()
            .filter(|_| is_idle)
            .for_each(|recorder| recorder.end_gesture(registry));
    }

    /// Filters the user's input while a script has the pointer and the keys. Escape or a press
    /// stops the script.
    pub(super) fn keep_from_replay(&mut self, event: Event) -> Event {
        match event {
            _ if self.bench.state::<Macros>().replay.is_none() => event,
            Event::KeyPressed {
                key: Key::Escape, ..
            }
            | Event::ButtonPressed(_)
            | Event::Touched { .. } => {
                self.bench.state_mut::<Macros>().replay = None;
                self.bench.interrupt();
                self.bench.toast(Severity::Info, "The script was stopped.");
                self.pending.push_back(Event::FocusChanged(false));
                Event::Woken
            }
            Event::Resized { .. }
            | Event::Side(..)
            | Event::Occluded(_)
            | Event::CloseRequested => event,
            _ => Event::Woken,
        }
    }

    pub(super) fn replay_some(&mut self) {
        let Some(mut replay) = self.bench.state_mut::<Macros>().replay.take() else {
            return;
        };
        let (began, lead, title) = (
            self.bench.now,
            mem::take(&mut self.lead),
            self.title.clone(),
        );
        let held = self.held;
        let mut driver =
            HeadlessDriver::borrowing(self, began, held, mem::take(&mut replay.clipboard));
        let mut outcome = Ok(());
        for _ in 0..MOST_STEPS {
            let bench = &driver.editor.bench;
            if outcome.is_err()
                || bench.jobs.foremost().is_some() && !bench.is_busy()
                || bench.state::<Macros>().replay.is_some()
            {
                break;
            }
            outcome = replay
                .script
                .advance(&mut driver, |driver, request| match request {
                    // A script must not resize the user's window.
                    HostRequest::Resize(_) => Ok(()),
                    HostRequest::Screenshot(path) => {
                        driver.run("view.screenshot_to", &format!("{path:?}"))
                    }
                });
        }
        let (ended, has_quit) = (driver.now(), driver.effects().quit);
        (replay.clipboard, replay.due) = (driver.clipboard, ended + Duration::from_millis(1));
        (self.lead, self.bench.now, self.title, self.effects.quit) =
            (lead + (ended - began), ended, title, has_quit);
        match outcome {
            Err(error) => {
                self.bench.interrupt();
                self.bench.alert("The script has stopped", error);
            }
            Ok(()) if replay.script.steps_left() > 0 => {
                _ = self
                    .bench
                    .state_mut::<Macros>()
                    .replay
                    .get_or_insert(replay)
            }
            Ok(()) => {}
        }
        self.build();
    }

    /// Describes what is under the pointer or, if it is moving, under its destination `to`.
    fn pointer_target(&self, to: Option<Vec2>) -> Option<PointerTarget> {
        let at = to.or(self.tree.pointer())?;
        let is_on_pane = self
            .tree
            .hovered_canvas()
            .is_some_and(|id| PANE_VIEWS.contains(&id));
        let is_carried_there =
            |rect: maquette_geom::Rect| self.tree.is_dragging() && rect.contains(at);
        if let Some(viewpoint) = self
            .viewpoint()
            .filter(|viewpoint| is_on_pane || is_carried_there(viewpoint.rect()))
        {
            let camera = *viewpoint.camera();
            return Some(PointerTarget::World(
                viewpoint.unproject(at, camera.target),
                camera,
            ));
        }
        if self.tree.is_carrying() {
            return None;
        }
        Some(match self.tree.hovered() {
            Some(widget) => {
                let is_by_place = to.is_some()
                    || matches!(widget.role, Role::Canvas | Role::Slider | Role::TreeItem);
                let panel = self
                    .panels
                    .dock
                    .panel_at(at)
                    .filter(|_| self.bench.modals.is_empty() && !self.tree.is_engaged());
                PointerTarget::Widget {
                    label: widget.label,
                    offset: is_by_place.then(|| at - widget.rect.centre()),
                    showing: panel
                        .and_then(|panel| step_for(self.bench.registry, ShowPanel(panel))),
                }
            }
            None => PointerTarget::Pixel(at),
        })
    }
}
