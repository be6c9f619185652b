//! Where an event goes once the widgets have had it: a canvas, a game, or the keymap.

use std::mem;

use maquette_draw::ViewId;
use maquette_ui::{Event, Key, Routed};

use super::Editor;
use crate::{
    commands::{Command, registry},
    files::{FileCommand, purpose_of_drop},
    keys::Shortcut,
    layout::PALETTE,
    panes::PANE_VIEWS,
    previews::{HOLDING, Play},
    tab::Tab,
};

impl Editor {
    /// Acts on what the widgets left of an event. Returns whether the panels may be out of date.
    pub(super) fn route(&mut self, routed: Routed, event: Event) -> bool {
        let was_busy = self.bench.viewport.is_busy() || self.bench.holding.is_dragging();
        let mut commands = Vec::new();
        let now = self.bench.now;
        if let Some(event) = event_for(HOLDING, routed, &event)
            && let Some((holding, tab, look)) = self.bench.holding_mut()
        {
            holding.handle(tab, now, look, event, &mut commands);
        }
        if let Some(event) = event_for(PALETTE, routed, &event) {
            self.bench
                .palette
                .handle(&self.bench.look, event, &mut commands);
        }
        let mut is_for_game = false;
        if let Some(play) = self.bench.tab_mut().and_then(Tab::play_mut) {
            is_for_game = routed != Routed::Used
                && matches!(event, Event::KeyPressed { key, .. } if Play::claims(key, self.tree.modifiers()));
            let command = play.handle(now, &event, is_for_game).map(Command::Play);
            commands.extend(command.filter(|command| command.available(&self.bench).is_ok()));
        }
        let has_news = self.bench.step_walk();
        if let Some(walk) = self.bench.tab_mut().and_then(Tab::walk_mut) {
            is_for_game = routed != Routed::Used
                && matches!(event, Event::KeyPressed { key, .. } if Play::claims(key, self.tree.modifiers()));
            commands.extend(
                walk.handle(&event, self.tree.modifiers(), is_for_game)
                    .map(Command::Walk),
            );
        }
        let has_switched = self.follow_pointer(routed, &event);
        // Keys go to the active pane, whichever has the focus.
        let pane = match routed {
            Routed::Canvas(id) if PANE_VIEWS.contains(&id) => id,
            _ => PANE_VIEWS[0],
        };
        if let Some(event) = event_for(pane, routed, &event) {
            let mut viewport = mem::take(&mut self.bench.viewport);
            if let Some(view) = self.bench.view() {
                viewport.handle(
                    &view,
                    self.bench.now,
                    self.tree.modifiers(),
                    event,
                    &mut commands,
                );
            }
            self.bench.viewport = viewport;
        }
        match event {
            Event::KeyPressed { key, .. }
                if routed != Routed::Used && !was_busy && !is_for_game =>
            {
                commands.extend(self.shortcut(key))
            }
            Event::Pasted(text) if routed == Routed::Unused => commands.push(Command::Pasted(text)),
            Event::FileDropped(path) => {
                commands.push(FileCommand::Chosen(purpose_of_drop(&path), path).into())
            }
            Event::CloseRequested => {
                self.commit_typing();
                commands.push(FileCommand::Quit.into());
            }
            _ => {}
        }
        let changed = !commands.is_empty()
            || has_switched
            || has_news
            || was_busy
            || self.bench.viewport.is_busy();
        commands
            .into_iter()
            .for_each(|command| self.bench.run(command));
        self.bench.follow_walker();
        changed
    }

    /// The command for a key. One that cannot run now does nothing, as its greyed menu item would.
    fn shortcut(&mut self, key: Key) -> Option<Command> {
        if let Some(command) = self
            .bench
            .view()
            .and_then(|view| view.tool().key(&view, key))
        {
            return Some(command);
        }
        let pressed = Shortcut::pressed(key, self.tree.modifiers());
        let mut bound = registry::actions()
            .iter()
            .map(|(_, action)| action)
            .filter(|action| action.keys.contains(&pressed))
            .peekable();
        bound.peek()?;
        self.commit_typing();
        // A mode has keys of its own, which come before the others.
        let available = bound
            .map(|action| &action.command)
            .filter(|command| command.available(&self.bench).is_ok());
        available
            .min_by_key(|command| {
                !matches!(
                    command,
                    Command::Layout(_) | Command::Walkmesh(_) | Command::Walk(_)
                )
            })
            .cloned()
    }

    /// What has been typed into a field counts before a save, or anything else that a key does.
    fn commit_typing(&mut self) {
        if self.tree.is_typing() {
            self.tree.commit_edit();
            self.build();
        }
    }
}

/// An event as one canvas should see it. The pointer being elsewhere counts as its leaving.
fn event_for(canvas: ViewId, routed: Routed, event: &Event) -> Option<&Event> {
    match event {
        Event::KeyReleased { .. }
        | Event::ModifiersChanged(_)
        | Event::FocusChanged(_)
        | Event::PointerLeft
        | Event::Woken => Some(event),
        _ if routed == Routed::Canvas(canvas) => Some(event),
        Event::PointerMoved(_) => Some(&Event::PointerLeft),
        _ => None,
    }
}
