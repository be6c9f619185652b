//! A table of text that is edited as a spreadsheet is. Only the cells in view exist.

mod clipboard;

use std::ops::Range;

use accesskit::Role;
use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Color;

use super::text_field::Typing;
use crate::{
    Density, Key, Label, Modifiers, Style, Ui, WidgetId,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

/// Fills its parent with rows and columns. The first column names the rows, and is always in view.
#[must_use]
pub struct Grid<'a> {
    label: &'a str,
    /// The title and the width of each column.
    columns: &'a [(String, f32)],
    rows: usize,
    cell: &'a dyn Fn(usize, usize) -> String,
    sorted: Option<(usize, bool)>,
}

/// The selected cells of a grid, which its caller keeps.
#[derive(Clone, Debug, Default)]
pub struct GridCursor {
    /// The row and the column that typing goes to.
    at: [usize; 2],
    /// The opposite corner of the selection.
    anchor: [usize; 2],
    /// How many columns have scrolled out of view. The pointer scrolls by fractions of one.
    scrolled: f32,
    /// Whether it has moved since it was last scrolled into view.
    has_moved: bool,
    takes_focus: bool,
}

/// What the user has done in a grid.
#[derive(Clone, Debug, PartialEq)]
pub enum GridEvent {
    /// The title of this column was clicked.
    Sort(usize),
    /// Cells were typed, erased or pasted. A paste can reach past the last row and column.
    Fill {
        /// The row and the column of the first cell.
        at: [usize; 2],
        /// The new texts, row by row.
        texts: Vec<Vec<String>>,
    },
}

impl GridCursor {
    /// The row and the column that typing goes to.
    pub fn at(&self) -> [usize; 2] {
        self.at
    }

    /// Selects one cell, and scrolls to it.
    pub fn go_to(&mut self, at: [usize; 2]) {
        (self.at, self.anchor, self.has_moved) = (at, at, true);
    }

    /// Moves the keyboard to the grid in the next build.
    pub fn focus(&mut self) {
        self.takes_focus = true;
    }

    /// The selected rows, or with 1 the selected columns.
    fn span(&self, axis: usize) -> Range<usize> {
        self.at[axis].min(self.anchor[axis])..self.at[axis].max(self.anchor[axis]) + 1
    }

    fn move_to(&mut self, at: [usize; 2], extends: bool) {
        let anchor = if extends { self.anchor } else { at };
        (self.at, self.anchor, self.has_moved) = (at, anchor, true);
    }
}

impl<'a> Grid<'a> {
    /// `columns` has the title and the width of each, and there must be two or more. `cell` gives the
    /// text at a row and a column.
    pub fn new(
        label: &'a str,
        columns: &'a [(String, f32)],
        rows: usize,
        cell: &'a dyn Fn(usize, usize) -> String,
    ) -> Self {
        Self {
            label,
            columns,
            rows,
            cell,
            sorted: None,
        }
    }

    /// Marks the column that the rows are sorted by, and whether that is in descending order.
    pub fn sorted(self, sorted: Option<(usize, bool)>) -> Self {
        Self { sorted, ..self }
    }

    /// Declares it, and says what has happened.
    pub fn show(self, ui: &mut Ui, cursor: &mut GridCursor) -> Option<GridEvent> {
        let id = ui.id((Role::Grid, self.label));
        let mut typing = ui.take_state::<Typing>(id);
        if std::mem::take(&mut cursor.takes_focus) {
            ui.focus(id);
        }
        self.keep_inside(cursor);
        let mut event = ui
            .signal(id)
            .and_then(|signal| self.react(ui, id, signal, cursor, &mut typing));
        self.keep_inside(cursor);

        let (rect, height) = (ui.rect(id), f64::from(ui.pixels(ui.theme.row_height())));
        let mut offset = ui.tree.nodes.get(id).map_or(0.0, |node| node.scroll.offset);
        if rect.size().y > 0.0 && std::mem::take(&mut cursor.has_moved) {
            let top = cursor.at[0] as f64 * height;
            offset = offset.max(top + height - f64::from(rect.size().y)).min(top);
            cursor.scrolled = cursor.scrolled.min(cursor.at[1] as f32 - 1.0);
            while self
                .in_view(ui, id, cursor)
                .last()
                .is_some_and(|&(last, _)| last < cursor.at[1])
            {
                cursor.scrolled += 1.0;
            }
        }
        offset = offset
            .min(self.rows as f64 * height - f64::from(rect.size().y))
            .max(0.0);
        let first = (offset.round() / height) as usize;
        let rows =
            first..(((offset + f64::from(rect.size().y)) / height) as usize + 1).min(self.rows);
        let columns = self.in_view(ui, id, cursor);

        ui.group(
            (self.label, "grid"),
            Style::column().fill().clipped(),
            |ui| {
                event = event.take().or(self.titles_ui(ui, &columns));
                let mut spec = Spec::new(Style::column().fill().scrolling())
                    .named(Role::Grid, self.label)
                    .senses(Sense::Slide, Focus::Always)
                    .keys(wants_key)
                    .measuring();
                // On a touch screen, choosing a cell should not bring up the keyboard.
                spec.behaviour.types = typing.is_some() || ui.theme.density != Density::Touch;
                spec.behaviour.pans = true;
                ui.node(id, spec, |ui| {
                    rows.clone()
                        .for_each(|row| self.row_ui(ui, id, row, &columns, cursor, &mut typing));
                });
                self.scroll_bar_ui(ui, id, columns.len(), cursor);
            },
        );
        let scroll = &mut ui.tree.nodes[id].scroll;
        let before = *scroll;
        scroll.offset = offset;
        scroll.unbuilt =
            [rows.start, self.rows.saturating_sub(rows.end)].map(|count| count as f64 * height);
        ui.tree.stale.layout |= *scroll != before;
        ui.keep_state(id, typing);
        event
    }

    fn keep_inside(&self, cursor: &mut GridCursor) {
        for corner in [&mut cursor.at, &mut cursor.anchor] {
            *corner = [
                corner[0].min(self.rows.saturating_sub(1)),
                corner[1].clamp(1, self.columns.len() - 1),
            ];
        }
        cursor.scrolled = cursor.scrolled.clamp(0.0, (self.columns.len() - 2) as f32);
    }

    /// The columns that fit, each with its width. There are always two, and the second may be narrowed.
    fn in_view(&self, ui: &Ui, id: WidgetId, cursor: &GridCursor) -> Vec<(usize, f32)> {
        let mut room = ui.rect(id).size().x / ui.scale() - ui.theme.sizes.scroll_bar;
        let mut columns = Vec::new();
        for column in [0]
            .into_iter()
            .chain(cursor.scrolled as usize + 1..self.columns.len())
        {
            let width = ui.pixels(self.columns[column].1) / ui.scale();
            if width > room && columns.len() >= 2 {
                break;
            }
            columns.push((column, width.min(room).max(1.0)));
            room -= width;
        }
        columns
    }

    fn cell_at(&self, ui: &Ui, id: WidgetId, cursor: &GridCursor, at: Vec2) -> [usize; 2] {
        let (inside, columns) = (at - ui.rect(id).min, self.in_view(ui, id, cursor));
        let down = f64::from(inside.y) + ui.tree.nodes[id].scroll.offset;
        let mut right = 0.0;
        let under = columns.iter().find(|&&(_, width)| {
            right += width * ui.scale();
            inside.x < right
        });
        let row = (down / f64::from(ui.pixels(ui.theme.row_height()))) as usize;
        [
            row,
            under
                .or(columns.last())
                .map_or(1, |&(column, _)| column.max(columns[1].0)),
        ]
    }

    fn react(
        &self,
        ui: &mut Ui,
        id: WidgetId,
        signal: Signal,
        cursor: &mut GridCursor,
        typing: &mut Option<Box<Typing>>,
    ) -> Option<GridEvent> {
        let at = cursor.at;
        let is_outside = match signal {
            Signal::Press(press) => self.cell_at(ui, id, cursor, press.at) != at,
            Signal::Key(Key::Tab, _) | Signal::Pan(_) => true,
            _ => false,
        };
        let Some(state) = typing else {
            return self.react_while_selecting(ui, id, signal, cursor, typing);
        };
        let signal = if is_outside {
            signal
        } else {
            ui.edit(id, state, signal)?
        };
        let typed = typing
            .take()?
            .commit()
            .filter(|_| !matches!(signal, Signal::Key(Key::Escape, _)));
        let signal = match signal {
            Signal::Key(Key::Enter, _) => Signal::Key(Key::Down, Modifiers::default()),
            other => other,
        };
        self.react_while_selecting(ui, id, signal, cursor, typing);
        Some(GridEvent::Fill {
            at,
            texts: vec![vec![typed?]],
        })
    }

    fn react_while_selecting(
        &self,
        ui: &mut Ui,
        id: WidgetId,
        signal: Signal,
        cursor: &mut GridCursor,
        typing: &mut Option<Box<Typing>>,
    ) -> Option<GridEvent> {
        let ([row, column], (rows, columns)) = (cursor.at, (cursor.span(0), cursor.span(1)));
        let corner = [rows.start, columns.start];
        let mut start_typing = |ui: &mut Ui| {
            *typing = (row < self.rows).then(|| ui.start_typing(&(self.cell)(row, column)));
        };
        match signal {
            Signal::Insert(text) if text.contains(['\t', '\n']) => {
                return Some(GridEvent::Fill {
                    at: corner,
                    texts: clipboard::parse(&text),
                });
            }
            // The platform clears the composed text whenever a caret goes away.
            Signal::Preedit(text, _) if text.is_empty() => {}
            Signal::Insert(_) | Signal::Preedit(..) => {
                start_typing(ui);
                cursor.go_to([row, column]);
                ui.edit(id, typing.as_mut()?, signal);
            }
            Signal::Press(press) if press.count == 2 => start_typing(ui),
            Signal::Key(Key::Enter | Key::Function(2), _) => start_typing(ui),
            Signal::Press(press) => cursor.move_to(
                self.cell_at(ui, id, cursor, press.at),
                press.modifiers.shift,
            ),
            Signal::Drag { to, .. } => cursor.move_to(self.cell_at(ui, id, cursor, to), true),
            Signal::Pan(pixels) => cursor.scrolled -= pixels / ui.pixels(self.columns[1].1),
            Signal::Key(Key::Char('v'), Modifiers { ctrl: true, .. }) => {
                ui.tree.effects.request_paste = true
            }
            _ if self.rows == 0 => {}
            Signal::Key(Key::Delete | Key::Backspace, _) => {
                let texts = vec![vec![String::new(); columns.len()]; rows.len()];
                return Some(GridEvent::Fill { at: corner, texts });
            }
            Signal::Key(Key::Char('a'), Modifiers { ctrl: true, .. }) => {
                (cursor.anchor, cursor.at) = ([self.rows, self.columns.len()], [0, 1]);
            }
            Signal::Key(Key::Char('c'), Modifiers { ctrl: true, .. }) => {
                let texts =
                    rows.map(|row| columns.clone().map(move |column| (self.cell)(row, column)));
                ui.tree.effects.copy = Some(clipboard::write(texts));
            }
            Signal::Key(key, modifiers) => {
                let page = (ui.rect(id).size().y / ui.pixels(ui.theme.row_height())) as usize;
                let to = match key {
                    Key::Up => [row.saturating_sub(1), column],
                    Key::Down => [row + 1, column],
                    Key::PageUp => [row.saturating_sub(page), column],
                    Key::PageDown => [row + page, column],
                    Key::Tab if modifiers.shift => [row, column - 1],
                    Key::Left => [row, column - 1],
                    Key::Right | Key::Tab => [row, column + 1],
                    Key::Home => [if modifiers.ctrl { 0 } else { row }, 1],
                    Key::End => [
                        if modifiers.ctrl { self.rows } else { row },
                        self.columns.len(),
                    ],
                    _ => return None,
                };
                cursor.move_to(to, modifiers.shift && key != Key::Tab);
            }
            _ => {}
        }
        None
    }

    fn titles_ui(&self, ui: &mut Ui, columns: &[(usize, f32)]) -> Option<GridEvent> {
        let (theme, mut event) = (ui.theme, None);
        ui.group(
            "titles",
            Style::row().fill_width().background(theme.colors.chrome),
            |ui| {
                for &(column, width) in columns {
                    let (id, title) = (ui.id(column), &self.columns[column].0);
                    if ui.response(id).clicked() {
                        event = Some(GridEvent::Sort(column));
                    }
                    let style =
                        cell_style(ui, width).background(ui.reactive(id, Color::TRANSPARENT));
                    let label = format!("Sort by {title}");
                    ui.node(
                        id,
                        Spec::new(style)
                            .named(Role::GridCell, &label)
                            .senses(Sense::Click, Focus::Never),
                        |ui| {
                            Label::caption(title).strong().show(ui);
                            if let Some((_, descends)) =
                                self.sorted.filter(|&(sorted, _)| sorted == column)
                            {
                                ui.icon(
                                    if descends {
                                        Icon::ChevronDown
                                    } else {
                                        Icon::ChevronUp
                                    },
                                    theme.colors.text_muted,
                                );
                            }
                        },
                    );
                }
            },
        );
        event
    }

    fn row_ui(
        &self,
        ui: &mut Ui,
        grid: WidgetId,
        row: usize,
        columns: &[(usize, f32)],
        cursor: &GridCursor,
        typing: &mut Option<Box<Typing>>,
    ) {
        let colors = &ui.theme.colors;
        let stripe = colors
            .background
            .mix(colors.text, if row % 2 == 1 { 0.03 } else { 0.0 });
        ui.group(row, Style::row().fill_width().background(stripe), |ui| {
            for &(column, width) in columns {
                let (text, is_current) = ((self.cell)(row, column), cursor.at == [row, column]);
                let is_selected = cursor.span(0).contains(&row) && cursor.span(1).contains(&column);
                let style = cell_style(ui, width)
                    .background(if is_selected {
                        colors.selected
                    } else {
                        Color::TRANSPARENT
                    })
                    .border(if is_current {
                        colors.focus
                    } else {
                        Color::TRANSPARENT
                    });
                let label = format!("{} of {}", self.columns[column].0, (self.cell)(row, 0));
                let spec = Spec::new(style)
                    .named(Role::GridCell, &label)
                    .value(&text)
                    .selected(Some(is_selected));
                ui.node(ui.id(column), spec, |ui| {
                    match typing.as_deref_mut().filter(|_| is_current) {
                        Some(typing) => ui.field_text(grid, Some(typing), "", ""),
                        None if column == 0 => _ = Label::caption(&text).muted().show(ui),
                        None => _ = Label::caption(&text).show(ui),
                    }
                });
            }
        });
    }

    fn scroll_bar_ui(&self, ui: &mut Ui, grid: WidgetId, shown: usize, cursor: &mut GridCursor) {
        if shown == self.columns.len() {
            return;
        }
        let (id, theme) = (grid.child(Role::ScrollBar), ui.theme);
        let (track, most) = (ui.rect(id), (self.columns.len() - 2) as f32);
        let thumb = (track.size().x / (most + 1.0)).max(ui.pixels(48.0));
        let travel = (track.size().x - thumb).max(1.0);
        if let Some(Signal::Press(crate::signal::Click { at, .. }) | Signal::Drag { to: at, .. }) =
            ui.signal(id)
        {
            cursor.scrolled =
                (((at.x - track.min.x - thumb / 2.0) / travel).clamp(0.0, 1.0) * most).round();
        }
        let left = cursor.scrolled.floor() / most.max(1.0) * travel / ui.scale();
        let style = Style::row()
            .fill_width()
            .height(theme.small_target())
            .padding_each(left, 0.0, 0.0, 0.0);
        let spec = Spec::new(style)
            .named(Role::ScrollBar, "Columns")
            .senses(Sense::Slide, Focus::Never);
        ui.node(id, spec.measuring(), |ui| {
            let color = if ui.is_hovered(id) {
                theme.colors.text_muted
            } else {
                theme.colors.text_disabled
            };
            ui.part(
                Style::row()
                    .width(thumb / ui.scale())
                    .height(5.0)
                    .radius(2.5)
                    .background(color),
                |_| {},
            );
        });
    }
}

fn cell_style(ui: &Ui, width: f32) -> Style {
    Style::row()
        .width(width)
        .height(ui.theme.row_height())
        .padding(ui.theme.sizes.gap, 0.0)
        .clipped()
}

/// Undo and redo are left for the keymap, since the history is the caller's.
fn wants_key(key: Key, modifiers: Modifiers) -> bool {
    match key {
        Key::Char('a' | 'c' | 'v' | 'x') => !modifiers.alt,
        Key::Char(_) | Key::Space | Key::Tab => !modifiers.ctrl && !modifiers.alt,
        Key::Function(number) => number == 2,
        Key::Menu | Key::Other => false,
        _ => true,
    }
}
