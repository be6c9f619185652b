//! Gives the keyboard to the text that is being typed, and ends the typing when the user goes on.

use std::time::Duration;

use glam::Vec2;
use maquette_geom::Rect;
use maquette_ui::{Button, Event, Key, Routed};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        clipboard::{CopyNodes, CutNodes, PasteText},
        select::SelectAll,
    },
    hooks::{AppHook, Input, TabHook, ViewportHook},
    modes::arrange::ArrangeMode,
    panes::PANE_VIEWS,
    tab::Tab,
    tool::Tool,
    viewport::{DOUBLE_CLICK, Viewport},
};

use super::{
    commands::{StopTyping, Type},
    fonts,
    tool::{TextTool, text_among},
    typing::{Target, Typing},
};

/// When and where the left button last went down in the viewport.
#[derive(Default)]
pub struct LastPress(Option<(Duration, Vec2)>);

pub struct TextHooks;

impl ViewportHook for TextHooks {
    fn tool(&self, tab: &Tab) -> Option<&'static dyn Tool> {
        Typing::of(tab).map(|_| &TextTool as _)
    }
}

impl TabHook for TextHooks {
    fn selection_changed(&self, tab: &mut Tab) {
        *Typing::of_mut(tab) = None;
    }

    fn mode_changed(&self, tab: &mut Tab) {
        *Typing::of_mut(tab) = None;
    }

    fn document_changed(&self, tab: &mut Tab) {
        let Some(typing) = Typing::of(tab).filter(|it| matches!(it.target, Target::Node(_))) else {
            return;
        };
        let placed = typing.placed(tab).filter(|it| it.visible && !it.locked);
        let text = placed.and_then(|it| it.node.as_text().cloned());
        match (Typing::of_mut(tab), text) {
            (Some(typing), Some(text)) => typing.follow(&text),
            (typing, _) => *typing = None,
        }
    }
}

impl AppHook for TextHooks {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
        let is_in_viewport = matches!(input.routed, Routed::Canvas(id) if PANE_VIEWS.contains(&id));
        if is_in_viewport && *input.event == Event::ButtonPressed(Button::Left) {
            out.extend(start_on_double_click(bench));
        }
        let is_free = input.routed != Routed::Used && bench.modals.is_empty() && !bench.is_busy();
        let Some(typing) = bench.tab().and_then(Typing::of).filter(|_| is_free) else {
            return;
        };
        let modifiers = input.modifiers;
        let command: Option<AnyCommand> = match input.event {
            Event::ImePreedit { text, .. } => Some(Type::Preedit(text.clone()).into()),
            Event::ImeCommit(text) => Some(Type::Words(text.clone()).into()),
            // The input method has the keys while it is composing.
            Event::KeyPressed { .. } if !typing.preedit.is_empty() => None,
            Event::KeyPressed { key, text, .. } => match key {
                Key::Escape => Some(StopTyping.into()),
                Key::Enter if modifiers.ctrl => Some(StopTyping.into()),
                Key::Left
                | Key::Right
                | Key::Up
                | Key::Down
                | Key::Home
                | Key::End
                | Key::Enter
                | Key::Backspace
                | Key::Delete => Some(Type::Key(*key, modifiers).into()),
                Key::Function(_) | Key::Menu => return,
                // Windows reports AltGr as Ctrl and Alt together.
                _ if modifiers.ctrl && !(modifiers.alt && text.is_some()) => return,
                _ => text
                    .clone()
                    .filter(|it| !it.contains(char::is_control))
                    .map(|it| Type::Words(it).into()),
            },
            _ => return,
        };
        input.is_claimed = true;
        out.extend(command);
    }

    fn before_panels(&self, bench: &mut Workbench) {
        fonts::list_when_needed(bench);
    }

    fn before_painting(&self, bench: &mut Workbench) {
        bench.screen.caret = bench.view().and_then(|view| {
            let typing = Typing::of(view.tab)?;
            let project = |at: Vec2| {
                view.viewpoint.project(
                    typing
                        .world_from_text(view.tab)
                        .transform_point3(at.extend(0.0)),
                )
            };
            Some(
                Rect::from_points([project(typing.caret().foot)?, project(typing.caret().head)?])
                    .expanded(1.0),
            )
        });
    }

    fn finish_input(&self, bench: &mut Workbench) {
        if bench.tab().and_then(Typing::of).is_some() {
            bench.run(StopTyping);
        }
    }
}

/// While a text is being typed, the clipboard's commands and Select All act on its letters.
pub fn meaning_while_typing(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    let typing = Typing::of(tab)?;
    let meant = if let Some(PasteText(text)) = command.downcast() {
        Type::Words(text.clone())
    } else if command.is::<CopyNodes>() {
        Type::Copy
    } else if command.is::<CutNodes>() {
        Type::Cut
    } else {
        command
            .is::<SelectAll>()
            .then(|| Type::Select(0..typing.buffer.text().len()))?
    };
    Some(meant.into())
}

/// Notes a press. The second of a double click on the selected text starts typing in it.
fn start_on_double_click(bench: &mut Workbench) -> Option<AnyCommand> {
    let press = (bench.now, bench.state::<Viewport>().free_pointer()?);
    let (then, place) = bench.state_mut::<LastPress>().0.replace(press)?;
    let view = bench
        .view()
        .filter(|view| view.tab.tooling.mode.is::<ArrangeMode>() && view.tool().drags_objects())?;
    if press.0.saturating_sub(then) > DOUBLE_CLICK
        || place.distance(press.1) > view.style.hit_radius
    {
        return None;
    }
    let mut under = view.selectable_at(press.1).0;
    under.retain(|address| view.tab.selection().contains(address));
    text_among(&view, &under).map(Into::into)
}
