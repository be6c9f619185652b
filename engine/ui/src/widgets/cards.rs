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
    /// Fills its parent with as many columns of cells as fit. `cell` declares one by its index.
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
        self.node(id, Spec::new(Style::column().fill()).measuring(), |ui| {
            List::new(label, count.div_ceil(columns))
                .row_height(height)
                .unfocusable()
                .show(ui, |ui, slot| {
                    let first = slot.index() * columns;
                    ui.group(first, row, |ui| {
                        ui.scope.tab_stops = true;
                        (first..count.min(first + columns)).for_each(|index| cell(ui, index));
                    });
                });
        });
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
        let event = self.signal(id).and_then(|signal| match signal {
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
            .keys(|key, _| matches!(key, Key::Enter | Key::Menu));
        spec.behaviour.is_carried = true;
        self.node(id, spec, content);
        (id, event)
    }
}
