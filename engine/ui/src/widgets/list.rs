//! A list or tree of any length, of which only the visible rows exist.
//!
//! The list takes the pointer and the keys, not its rows, because a row ceases to exist when it
//! scrolls out of view: in the middle of a drag, for instance.

use std::time::Duration;

use accesskit::Role;
use glam::{Vec2, vec2};
use maquette_geom::Rect;

use crate::{
    Button, Key, Modifiers, Slot, Style, Ui,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

/// Rows of one height. The caller owns the selection, and flattens a tree into rows.
#[must_use]
pub struct List<'a> {
    label: &'a str,
    count: usize,
    role: Role,
    style: Style,
    row_height: Option<f32>,
    cursor: Option<usize>,
    reveal: Option<usize>,
    is_draggable: bool,
    is_deletable: bool,
    focus: Focus,
}

/// Rows are given by index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListEvent {
    /// A single click on a row.
    Clicked {
        /// The row.
        row: usize,
        /// The keys that were held.
        modifiers: Modifiers,
    },
    /// The arrow, page, Home or End keys moved the cursor.
    Moved {
        /// The row that it is now on.
        row: usize,
        /// The keys that were held.
        modifiers: Modifiers,
    },
    /// A double click, or Enter.
    Activated(usize),
    /// Delete, in a list that [takes it](List::deletable).
    Deleted(usize),
    /// A click below the last row.
    ClickedBlank,
    /// A menu was asked for.
    ContextMenu {
        /// The row under the pointer or, from the keyboard, the cursor's row, if any.
        row: Option<usize>,
        /// Where it should open.
        at: Vec2,
    },
    /// A click on a closed chevron, or Right on any row of a tree.
    Expand(usize),
    /// A click on an open chevron, or Left on any row of a tree.
    Collapse(usize),
    /// `target` is `None` below the last row.
    Dropped {
        /// The row that was carried.
        row: usize,
        /// The row that it was let go on, and where on that.
        target: Option<(usize, DropPlace)>,
    },
}

/// Where a carried row would land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropPlace {
    /// Above the target.
    Before,
    /// Inside the target.
    Into,
    /// Below the target.
    After,
}

#[derive(Default)]
struct ListState {
    /// The caller's request in the last build.
    requested: Option<usize>,
    /// A row to scroll to as soon as the list knows its height.
    to_reveal: Option<usize>,
    drag: Option<RowDrag>,
}

struct RowDrag {
    row: usize,
    target: Option<(usize, DropPlace)>,
    is_inside: bool,
    last_scrolled: Duration,
}

/// The list as of the last layout, in physical pixels.
struct Viewport {
    rect: Rect,
    row_height: f64,
    offset: f64,
}

const AUTO_SCROLL_TICK: Duration = Duration::from_millis(16);

impl<'a> List<'a> {
    /// A flat list that fills its parent.
    pub fn new(label: &'a str, count: usize) -> Self {
        Self {
            label,
            count,
            role: Role::ListBox,
            style: Style::column().fill(),
            row_height: None,
            cursor: None,
            reveal: None,
            is_draggable: false,
            is_deletable: false,
            focus: Focus::Always,
        }
    }

    /// A list whose rows have room for chevrons.
    pub fn tree(label: &'a str, count: usize) -> Self {
        Self {
            role: Role::Tree,
            ..Self::new(label, count)
        }
    }

    /// The size and background. It should be a column with no gap or padding.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Gives every row this height, in place of the theme's.
    pub fn row_height(self, height: f32) -> Self {
        Self {
            row_height: Some(height),
            ..self
        }
    }

    /// The row that the keys act on and move from.
    pub fn cursor(self, cursor: Option<usize>) -> Self {
        Self { cursor, ..self }
    }

    /// Scrolls to a row whenever this differs from what the previous build gave.
    pub fn reveal(self, reveal: Option<usize>) -> Self {
        Self { reveal, ..self }
    }

    /// Lets rows be carried and dropped.
    pub fn draggable(self) -> Self {
        Self {
            is_draggable: true,
            ..self
        }
    }

    /// Takes the Delete key from the keymap while it has the focus.
    pub fn deletable(self) -> Self {
        Self {
            is_deletable: true,
            ..self
        }
    }

    /// Leaves the focus where it is, for a list that a search field steers.
    pub fn unfocusable(self) -> Self {
        Self {
            focus: Focus::Never,
            ..self
        }
    }

    /// Declares it, calling `row` for each row in view, and says what the user has done.
    pub fn show(self, ui: &mut Ui, mut row: impl FnMut(&mut Ui, &mut Slot)) -> Option<ListEvent> {
        self.declare(ui, &mut row)
    }

    fn declare(&self, ui: &mut Ui, row: &mut dyn FnMut(&mut Ui, &mut Slot)) -> Option<ListEvent> {
        let id = ui.id((self.role, self.label));
        let mut state = ui.take_state::<ListState>(id).unwrap_or_default();
        let height = self.row_height.unwrap_or(ui.theme.row_height());
        let mut viewport = Viewport {
            rect: ui.rect(id),
            row_height: ui.pixels(height).max(1.0).into(),
            offset: ui.tree.nodes.get(id).map_or(0.0, |node| node.scroll.offset),
        };
        let mut event = ui
            .signal(id)
            .and_then(|signal| self.react(ui.now, signal, &viewport, &mut state));
        self.scroll(ui, &mut state, &mut viewport);

        let first = ((viewport.offset.round() / viewport.row_height) as usize).min(self.count);
        let bottom = viewport.offset + f64::from(viewport.rect.size().y) + 1.0;
        let end = ((bottom / viewport.row_height).ceil() as usize).min(self.count);
        let pointer = ui.tree.pointer.at.filter(|&at| viewport.rect.contains(at));
        let pointed = pointer.map(|at| viewport.position(at));
        let is_hovered = ui
            .tree
            .pointer
            .hot
            .is_some_and(|hot| ui.tree.nodes.is_within(hot, id));
        let has_ring = ui.tree.focus.current == Some(id) && ui.tree.focus.is_visible;
        if let Some(drag) = &mut state.drag {
            (drag.target, drag.is_inside) = (None, pointer.is_some());
        }

        let spec = Spec::new(self.style.scrolling())
            .named(self.role, self.label)
            .senses(
                if self.is_draggable {
                    Sense::Drag
                } else {
                    Sense::Pick
                },
                self.focus,
            )
            .keys(match self.is_deletable {
                true => |key, modifiers| key == Key::Delete || wants_key(key, modifiers),
                false => wants_key,
            });
        ui.node(id, spec.measuring(), |ui| {
            ui.scope.tab_stops = false;
            for index in first..end {
                let within = pointed
                    .filter(|&position| position as usize == index)
                    .map(|position| position.fract() as f32);
                let mut slot = Slot {
                    index,
                    height,
                    in_tree: self.role == Role::Tree,
                    is_hovered: is_hovered && within.is_some() && state.drag.is_none(),
                    has_ring: has_ring && self.cursor == Some(index),
                    held_at: within
                        .filter(|_| state.drag.as_ref().is_some_and(|drag| drag.row != index)),
                    drop_place: None,
                    event: None,
                };
                row(ui, &mut slot);
                event = event.or(slot.event);
                if let Some(drag) = state.drag.as_mut().filter(|_| within.is_some()) {
                    drag.target = slot.drop_place.map(|place| (index, place));
                    drag.is_inside = drag.target.is_some();
                }
            }
        });

        let scroll = &mut ui.tree.nodes[id].scroll;
        let before = *scroll;
        scroll.offset = viewport.offset;
        scroll.unbuilt = [first, self.count - end].map(|rows| rows as f64 * viewport.row_height);
        ui.tree.stale.layout |= *scroll != before;
        ui.keep_state(id, Some(state));
        event
    }

    fn react(
        &self,
        now: Duration,
        signal: Signal,
        viewport: &Viewport,
        state: &mut ListState,
    ) -> Option<ListEvent> {
        let row_at = |at| Some(viewport.position(at) as usize).filter(|&row| row < self.count);
        match signal {
            Signal::Click(click) => match (click.button, row_at(click.at)) {
                (Button::Left, Some(row))
                    if click.count == 2 && click.modifiers == Modifiers::default() =>
                {
                    Some(ListEvent::Activated(row))
                }
                (Button::Left, Some(row)) => Some(ListEvent::Clicked {
                    row,
                    modifiers: click.modifiers,
                }),
                (Button::Left, None) => Some(ListEvent::ClickedBlank),
                (Button::Right, row) => Some(ListEvent::ContextMenu { row, at: click.at }),
                (Button::Middle, _) => None,
            },
            Signal::Drag { from, .. } if state.drag.is_none() => {
                state.drag = Some(RowDrag {
                    row: row_at(from)?,
                    target: None,
                    is_inside: false,
                    last_scrolled: now,
                });
                None
            }
            Signal::DragEnd | Signal::DragCancel => {
                let RowDrag {
                    row,
                    target,
                    is_inside,
                    ..
                } = state.drag.take()?;
                let is_valid =
                    row < self.count && target.is_none_or(|(target, _)| target < self.count);
                (signal == Signal::DragEnd && is_inside && is_valid)
                    .then_some(ListEvent::Dropped { row, target })
            }
            Signal::Key(key, modifiers) => {
                let event = self.key(key, modifiers, viewport)?;
                if let ListEvent::Moved { row, .. } = event {
                    state.to_reveal = Some(row);
                }
                Some(event)
            }
            _ => None,
        }
    }

    fn key(&self, key: Key, modifiers: Modifiers, viewport: &Viewport) -> Option<ListEvent> {
        let last = self.count.checked_sub(1)?;
        let cursor = self.cursor.filter(|&row| row <= last);
        let page = ((f64::from(viewport.rect.size().y) / viewport.row_height) as usize).max(2) - 1;
        let by = |rows: isize| cursor.map_or(0, |row| row.saturating_add_signed(rows).min(last));
        let row = match key {
            Key::Up => by(-1),
            Key::Down => by(1),
            Key::PageUp => by(-page.cast_signed()),
            Key::PageDown => by(page.cast_signed()),
            Key::Home => 0,
            Key::End => last,
            Key::Delete => return cursor.map(ListEvent::Deleted),
            Key::Enter => return cursor.map(ListEvent::Activated),
            Key::Left if self.role == Role::Tree => return cursor.map(ListEvent::Collapse),
            Key::Right if self.role == Role::Tree => return cursor.map(ListEvent::Expand),
            Key::Menu => {
                let below = cursor.map_or(0.0, |row| {
                    (row + 1) as f64 * viewport.row_height - viewport.offset
                });
                let at = viewport.rect.min + vec2(viewport.row_height as f32, below as f32);
                return Some(ListEvent::ContextMenu { row: cursor, at });
            }
            _ => return None,
        };
        Some(ListEvent::Moved { row, modifiers })
    }

    /// Scrolls to a row that was asked for, or on while a row is held near an edge.
    fn scroll(&self, ui: &mut Ui, state: &mut ListState, viewport: &mut Viewport) {
        if state.requested != self.reveal {
            state.requested = self.reveal;
            state.to_reveal = self.reveal.or(state.to_reveal);
        }
        let (height, row_height) = (f64::from(viewport.rect.size().y), viewport.row_height);
        if let Some(row) = state.to_reveal.take_if(|_| height > 0.0) {
            let top = row as f64 * row_height;
            viewport.offset = viewport.offset.max(top + row_height - height).min(top);
        }
        let overflow = (self.count as f64 * row_height - height).max(0.0);
        if let Some(drag) = &mut state.drag
            && let Some(at) = ui.tree.pointer.at
        {
            let y = f64::from(at.y - viewport.rect.min.y);
            let depth = (y - height + row_height).max(0.0) - (row_height - y).max(0.0);
            let elapsed = ui
                .now
                .saturating_sub(drag.last_scrolled)
                .min(2 * AUTO_SCROLL_TICK);
            drag.last_scrolled = ui.now;
            viewport.offset += depth * 20.0 * elapsed.as_secs_f64();
            if (depth < 0.0 && viewport.offset > 0.0) || (depth > 0.0 && viewport.offset < overflow)
            {
                ui.wake_at(ui.now + AUTO_SCROLL_TICK);
            }
        }
        viewport.offset = viewport.offset.clamp(0.0, overflow);
    }
}

impl Viewport {
    /// The index of the row at a point, and as a fraction how far down that row the point is.
    fn position(&self, at: Vec2) -> f64 {
        (f64::from(at.y - self.rect.min.y) + self.offset.round()) / self.row_height
    }
}

fn wants_key(key: Key, modifiers: Modifiers) -> bool {
    use Key::{Down, End, Enter, Home, Left, Menu, PageDown, PageUp, Right, Up};
    let navigates = matches!(
        key,
        Up | Down | Left | Right | Home | End | PageUp | PageDown | Enter | Menu
    );
    navigates && !modifiers.ctrl && !modifiers.alt
}
