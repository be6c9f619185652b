//! A grid of cards that can be carried away, of which only the visible rows exist.

use std::hash::Hash;

use accesskit::Role;
use glam::Vec2;

use crate::{
    Button, Key, List, Style, Ui, WidgetId,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

/// What has happened to a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CardEvent {
    /// It was clicked.
    Clicked,
    /// A double click, or Enter.
    Activated,
    /// A menu was asked for at this point.
    ContextMenu(Vec2),
    /// It is being dragged, and the pointer is here. `Dropped` or `Cancelled` follows.
    Carried(Vec2),
    /// It was carried and let go.
    Dropped,
    /// Carrying it was given up.
    Cancelled,
}

impl Ui<'_> {
    /// Fills its parent with as many columns of cells as fit. `cell` declares a
    /// [card](Self::card) by its index. The arrow keys, Home and End move the focus among them.
    pub fn card_grid(
        &mut self,
        label: &str,
        count: usize,
        size: Vec2,
        mut cell: impl FnMut(&mut Ui, usize),
    ) {
        let (id, sizes) = (self.id((Role::Grid, label)), &self.theme.sizes);
        let room = self.rect(id).size().x / self.tree.scale - sizes.padding - sizes.scroll_bar;
        let columns = (((room + sizes.gap) / (size.x + sizes.gap)) as usize).max(1);
        let height = size.y + sizes.gap;
        let row = Style::row()
            .fill_width()
            .height(height)
            .padding_each(sizes.padding, 0.0, 0.0, sizes.gap)
            .gap(sizes.gap);
        // The card that a key has moved to may not exist until the next build has scrolled to it.
        let wanted = self.take_state::<usize>(id).map(|index| *index);
        let mut next = None;
        self.node(id, Spec::new(Style::column().fill()).measuring(), |ui| {
            List::new(label, count.div_ceil(columns))
                .row_height(height)
                .unfocusable()
                .reveal(wanted.map(|index| index / columns))
                .show(ui, |ui, slot| {
                    let first = slot.index() * columns;
                    ui.group(first, row, |ui| {
                        ui.scope.tab_stops = true;
                        for index in first..count.min(first + columns) {
                            let place = ui.scope.children;
                            cell(ui, index);
                            let Some(&card) = ui.tree.nodes[ui.scope.parent].children.get(place)
                            else {
                                continue;
                            };
                            if wanted == Some(index) {
                                ui.focus(card);
                                ui.tree.show_focus(true);
                            }
                            if let Some(Signal::Key(key, _)) = ui.signal(card) {
                                next = moved(key, index, columns, count);
                            }
                        }
                    });
                });
        });
        self.tree.stale.build |= next.is_some();
        self.keep_state(id, next.map(Box::new));
    }

    /// A box that can be clicked, opened, or dragged to somewhere else in the window.
    pub fn card(
        &mut self,
        key: impl Hash,
        label: &str,
        style: Style,
        selected: bool,
        content: impl FnOnce(&mut Self),
    ) -> (WidgetId, Option<CardEvent>) {
        let id = self.id(key);
        let is_for_grid = matches!(self.signal, Some((_, Signal::Key(key, _))) if is_movement(key));
        let signal = if is_for_grid { None } else { self.signal(id) };
        let event = signal.and_then(|signal| match signal {
            Signal::Click(click) if click.button == Button::Right => {
                Some(CardEvent::ContextMenu(click.at))
            }
            Signal::Click(click) if click.count == 2 => Some(CardEvent::Activated),
            Signal::Click(_) => Some(CardEvent::Clicked),
            Signal::Key(Key::Enter, _) => Some(CardEvent::Activated),
            Signal::Key(..) => Some(CardEvent::ContextMenu(self.rect(id).centre())),
            Signal::Drag { to, .. } => Some(CardEvent::Carried(to)),
            Signal::DragEnd => Some(CardEvent::Dropped),
            Signal::DragCancel => Some(CardEvent::Cancelled),
            _ => None,
        });
        if event == Some(CardEvent::Clicked) {
            self.focus(id);
        }
        let resting = if selected {
            self.theme.colors.selected
        } else {
            style.look.background
        };
        let mut spec = Spec::new(style.background(self.reactive(id, resting)))
            .named(Role::GridCell, label)
            .selected(Some(selected))
            .senses(Sense::Drag, Focus::Keyboard)
            .keys(|key, held| {
                matches!(key, Key::Enter | Key::Menu) || is_movement(key) && !held.ctrl && !held.alt
            });
        spec.behaviour.is_carried = true;
        self.node(id, spec, content);
        (id, event)
    }
}

fn is_movement(key: Key) -> bool {
    moved(key, 0, 1, 1).is_some()
}

/// The cell that a key leads to from another, if it is a key that moves.
fn moved(key: Key, from: usize, columns: usize, count: usize) -> Option<usize> {
    let to = match key {
        Key::Left => from.saturating_sub(1),
        Key::Right => from + 1,
        Key::Up => from.checked_sub(columns).unwrap_or(from),
        Key::Down => from + columns,
        Key::Home => 0,
        Key::End => count,
        _ => return None,
    };
    Some(to.min(count - 1))
}
