//! Where an event goes: to the widgets, and then to a canvas, a game or the keymap.

use std::{mem, time::Duration};

use maquette_ui::{Effects, Event, Key, Modifiers, Routed};
use maquette_workbench::{
    assets::{Assets, drag_drop::PutAssetBack},
    command::AnyCommand,
    commands::{
        clipboard::PasteText,
        history::{Redo, Undo},
        steps::Commit,
    },
    docking::follow_side_window,
    files::{placing::command_for_drop, saving::Quit, watching::look_at_files},
    hooks::Input,
    keys::Shortcut,
    kiosk::reset::{kiosk_reset_due, reset_kiosk},
    panels::{Canvas, main_view},
    panes::PANE_VIEWS,
    tab::Tab,
    viewport::Viewport,
    workbench::Request,
};

use super::Editor;
use crate::{modals::settings::SettingsDialog, tours::pointing};

/// What the names start with of the actions whose keys work while the viewport is covered.
const NEEDS_NO_VIEWPORT: [&str; 7] = [
    "file.",
    "help.",
    "script.",
    "edit.undo",
    "edit.redo",
    "edit.settings",
    "view.next_panel",
];

impl Editor {
    /// Handles an event that happened at `now`, and returns what the platform should do as a
    /// result.
    pub fn handle(&mut self, now: Duration, event: Event) -> Effects {
        let now = now + self.lead;
        self.bench.now = now;
        let event = self.keep_from_replay(event);
        let event = pointing::filter_input(&mut self.bench, event);
        let is_input = matches!(
            event,
            Event::Touched { .. }
                | Event::PointerMoved(_)
                | Event::ButtonPressed(_)
                | Event::KeyPressed { .. }
                | Event::Scrolled(_)
        );
        if let Some(kiosk) = self.bench.kiosk.as_mut().filter(|_| is_input) {
            kiosk.last_input = Some(now);
        } else if kiosk_reset_due(&self.bench).is_some_and(|due| due <= now) {
            self.act_on(Event::FocusChanged(false));
            self.commit_typing();
            reset_kiosk(&mut self.bench);
            self.bench.requests.push(Request::Latch);
            self.build();
        }
        let event = match event {
            Event::Resized { size, scale } => {
                self.window = (size, scale);
                self.resized()
            }
            Event::ModifiersChanged(held) => {
                self.held = held;
                self.modifiers_changed()
            }
            Event::FocusChanged(false) => {
                self.held = Modifiers::default();
                event
            }
            other => other,
        };
        self.pending.extend(self.tree.touch(now, event));
        while let Some(event) = self
            .pending
            .pop_front()
            .or_else(|| pointing::demonstrate(&mut self.bench, self.tree.pointer()))
        {
            let loses_modifiers = event == Event::FocusChanged(false)
                && self.bench.screen.latched != Modifiers::default();
            self.record_event(&event);
            self.act_on(event);
            self.end_gesture_if_idle();
            self.pending
                .extend(loses_modifiers.then(|| self.modifiers_changed()));
        }
        self.replay_some();
        self.answer()
    }

    pub(super) fn modifiers_changed(&self) -> Event {
        let (held, latched) = (self.held, self.bench.screen.latched);
        Event::ModifiersChanged(Modifiers {
            ctrl: held.ctrl || latched.ctrl,
            shift: held.shift || latched.shift,
            alt: held.alt || latched.alt,
        })
    }

    fn act_on(&mut self, event: Event) {
        let now = self.bench.now;
        if let Event::Side(number, event) = event {
            follow_side_window(&mut self.bench, number, event);
            return self.build();
        }
        if let (Event::KeyPressed { key, .. }, Some(dialog)) = (
            &event,
            self.bench
                .modals
                .last_mut()
                .and_then(|dialog| dialog.downcast_mut::<SettingsDialog>()),
        ) && dialog.is_binding()
        {
            let change = dialog.bind(&self.bench.settings, *key, self.tree.modifiers());
            change
                .into_iter()
                .for_each(|command| self.bench.run(command));
            return self.build();
        }
        if let Event::Occluded(is_hidden) = event {
            self.is_on_screen = !is_hidden;
        }
        if event == Event::FocusChanged(true) {
            self.bench.state_mut::<Assets>().outdate();
            look_at_files(&mut self.bench);
            self.bench.tab_mut().into_iter().for_each(Tab::check_again);
        }
        pointing::note_click(&mut self.bench, &self.tree, &event);
        let routed = self.tree.handle(now, &event);

        if self.tree.wants_build() {
            self.build();
        }
        let mut changed = self.route(routed, event);
        // A card that scrolls out of view during a drag cannot report the end of that drag.
        if self.bench.state::<Assets>().carried().is_some() && !self.is_dragging_a_widget() {
            self.bench.run(PutAssetBack);
            changed = true;
        }
        // A field that disappears during a scrub cannot report the end of that scrub.
        if self.bench.is_busy() && !self.is_dragging_on_a_canvas() && !self.is_dragging_a_widget() {
            self.bench.run(Commit);
            changed = true;
        }
        while !self.bench.is_busy()
            && let Some(outcome) = self.bench.jobs.poll()
        {
            outcome(&mut self.bench);
            changed = true;
        }
        if changed {
            self.build();
        }
    }

    /// A headset has widgets of its own, and hands that hold things.
    fn is_dragging_a_widget(&self) -> bool {
        let mut hooks = self.bench.app_hooks();
        self.tree.is_dragging() || hooks.any(|hook| hook.is_dragging_elsewhere(&self.bench))
    }

    fn is_dragging_on_a_canvas(&self) -> bool {
        let mut canvases = self.bench.registry.all::<&dyn Canvas>().iter();
        self.bench.state::<Viewport>().is_busy()
            || canvases.any(|canvas| canvas.is_dragging(&self.bench))
    }

    /// Handles an event that the widgets have already seen. Returns whether the panels may be out
    /// of date.
    fn route(&mut self, routed: Routed, event: Event) -> bool {
        let was_busy = self.is_dragging_on_a_canvas();
        let mut commands = Vec::new();
        let mut input = Input {
            event: &event,
            routed,
            modifiers: self.tree.modifiers(),
            is_claimed: false,
            needs_build: false,
        };
        for hook in self.bench.app_hooks() {
            hook.handle(&mut self.bench, &mut input, &mut commands);
        }
        let Input {
            is_claimed,
            needs_build,
            ..
        } = input;
        let has_switched = self.follow_pointer(routed, &event);
        // Keys go to the active pane, whichever pane has the focus.
        let pane = match routed {
            Routed::Canvas(id) if PANE_VIEWS.contains(&id) => id,
            _ => PANE_VIEWS[0],
        };
        if let Some(event) = input.event_for(pane) {
            let mut viewport = mem::take(self.bench.state_mut::<Viewport>());
            if let Some(view) = self.bench.view() {
                viewport.handle(
                    &view,
                    self.bench.now,
                    self.tree.modifiers(),
                    event,
                    &mut commands,
                );
            }
            *self.bench.state_mut() = viewport;
        }
        match event {
            Event::KeyPressed { key, physical, .. }
                if routed != Routed::Used && !was_busy && !is_claimed =>
            {
                commands.extend(self.shortcut(key, physical))
            }
            Event::Pasted(text)
                if routed == Routed::Unused && self.bench.tab().and_then(main_view).is_none() =>
            {
                commands.push(PasteText(text).into())
            }
            Event::Tapped(fingers @ 2..=3) if self.bench.modals.is_empty() => {
                let command: AnyCommand = if fingers == 2 {
                    Undo.into()
                } else {
                    Redo.into()
                };
                commands.extend(command.available(&self.bench).is_ok().then_some(command));
            }
            Event::FileDropped(path) => commands.push(command_for_drop(path)),
            Event::CloseRequested => {
                self.commit_typing();
                commands.push(Quit.into());
            }
            _ => {}
        }
        let changed = !commands.is_empty()
            || has_switched
            || needs_build
            || was_busy
            || self.bench.state::<Viewport>().is_busy();
        self.run_commands(commands);
        for hook in self.bench.app_hooks() {
            hook.handled(&mut self.bench);
        }
        changed
    }

    /// The command for a key. One that cannot run now does nothing, as its greyed menu item would.
    fn shortcut(&mut self, key: Key, physical: Key) -> Option<AnyCommand> {
        let cover = self.bench.tab().and_then(main_view);
        let view = self.bench.view().filter(|_| cover.is_none());
        if let Some(command) = view.and_then(|view| view.tool().key(&view, key)) {
            return Some(command);
        }
        let bound_to = |pressed: Shortcut| {
            let actions = self
                .bench
                .registry
                .actions()
                .map(|(_, action)| action)
                .filter(|action| self.bench.permits(action))
                .filter(|action| {
                    cover.is_none_or(|cover| {
                        let mut starts = NEEDS_NO_VIEWPORT.iter().chain([&cover.own_actions]);
                        starts.any(|start| action.name.starts_with(start))
                    })
                });
            Vec::from_iter(
                actions.filter(|action| action.bound_keys(&self.bench.settings).contains(&pressed)),
            )
        };
        let bound = Shortcut::meanings(key, physical, self.tree.modifiers())
            .map(bound_to)
            .find(|bound| !bound.is_empty())?;
        self.commit_typing();
        let commands = || bound.iter().map(|action| &action.command);
        let explains = |command: &&AnyCommand| {
            self.bench
                .tab()
                .is_some_and(|tab| command.explains_refusal(tab))
        };
        let available = commands().filter(|command| command.available(&self.bench).is_ok());
        (available.min_by_key(|command| -command.key_rank()))
            .or_else(|| commands().find(explains))
            .cloned()
    }

    /// Commits what has been typed into a field, so that it counts before a save or anything else
    /// that a key does.
    fn commit_typing(&mut self) {
        if self.tree.is_typing() {
            self.tree.commit_edit();
            self.build();
        }
    }
}
