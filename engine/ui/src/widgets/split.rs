//! Two panes with a line between them that can be dragged.

use accesskit::Role;

use crate::{
    Cursor, Key, Size, Style, Ui, WidgetId,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

/// Fills its parent with a side pane of a remembered size and a main pane that takes the rest.
#[must_use]
#[derive(Clone, Copy)]
pub struct Split<'a> {
    label: &'a str,
    axis: usize,
    side_is_first: bool,
    default_size: f32,
    least_side: f32,
    least_main: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Side,
    Main,
}

/// The size of the side pane when a drag began.
struct Grabbed(f32);

impl<'a> Split<'a> {
    /// The label names the splitter, and the size is remembered under it.
    pub fn left(label: &'a str, width: f32) -> Self {
        Self {
            label,
            axis: 0,
            side_is_first: true,
            default_size: width,
            least_side: 120.0,
            least_main: 160.0,
        }
    }

    pub fn right(label: &'a str, width: f32) -> Self {
        Self {
            side_is_first: false,
            ..Self::left(label, width)
        }
    }

    pub fn bottom(label: &'a str, height: f32) -> Self {
        Self {
            axis: 1,
            least_side: 60.0,
            ..Self::right(label, height)
        }
    }

    pub fn min_sizes(self, side: f32, main: f32) -> Self {
        Self {
            least_side: side,
            least_main: main,
            ..self
        }
    }

    /// Calls `content` once for each pane, inside a column that fills it.
    pub fn show(self, ui: &mut Ui, mut content: impl FnMut(&mut Ui, Pane)) {
        let id = ui.id((Role::Splitter, self.label));
        let size = self.resize(ui, id);
        let panes = if self.side_is_first {
            [Pane::Side, Pane::Main]
        } else {
            [Pane::Main, Pane::Side]
        };
        let style = if self.axis == 0 {
            Style::row()
        } else {
            Style::column()
        };
        ui.node(id, Spec::new(style.fill()), |ui| {
            for pane in panes {
                if pane == panes[1] {
                    self.splitter(ui, id.child(Role::Splitter));
                }
                let style = match pane {
                    Pane::Side => self.strip(Size::Fixed(size), self.least_side),
                    Pane::Main => self.strip(Size::Fill(1.0), self.least_main),
                };
                ui.node(id.child(pane as u8), Spec::new(style.clipped()), |ui| {
                    content(ui, pane)
                });
            }
        });
    }

    /// Follows the splitter, and returns the size that the side pane should have.
    fn resize(&self, ui: &mut Ui, id: WidgetId) -> f32 {
        let memory = WidgetId::ROOT.child(self.label);
        let splitter = id.child(Role::Splitter);
        let size = ui
            .tree
            .split_sizes
            .get(&memory)
            .copied()
            .unwrap_or(self.default_size);
        let Some(signal) = ui.signal(splitter) else {
            return size;
        };
        let scale = ui.tree.scale;
        let shown = ui.rect(id.child(Pane::Side as u8)).size()[self.axis] / scale;
        let most = ui.rect(id).size()[self.axis] / scale - self.least_main;
        let growth = if self.side_is_first { 1.0 } else { -1.0 };
        let moved = |from: f32, by: f32| (from + by * growth).min(most).max(self.least_side);
        let grabbed = ui
            .take_state(splitter)
            .unwrap_or_else(|| Box::new(Grabbed(shown)));
        let size = match signal {
            Signal::Drag { from, to } => {
                let size = moved(grabbed.0, (to - from)[self.axis] / scale);
                ui.keep_state(splitter, Some(grabbed));
                size
            }
            Signal::DragCancel => grabbed.0,
            Signal::Click(click) if click.count == 2 => self.default_size,
            Signal::Key(Key::Left | Key::Up, _) => moved(shown, -ui.theme.sizes.indent),
            Signal::Key(..) => moved(shown, ui.theme.sizes.indent),
            _ => size,
        };
        ui.tree.split_sizes.insert(memory, size);
        size
    }

    fn splitter(&self, ui: &mut Ui, id: WidgetId) {
        let is_active = ui.is_hovered(id) || ui.tree.focus.current == Some(id);
        let color = if is_active {
            ui.theme.colors.accent
        } else {
            ui.theme.colors.divider
        };
        let mut spec = Spec::new(self.strip(Size::Fixed(1.0), 1.0).background(color))
            .named(Role::Splitter, self.label)
            .senses(Sense::Drag, Focus::Keyboard)
            .keys(|key, _| matches!(key, Key::Left | Key::Right | Key::Up | Key::Down));
        spec.behaviour.reach = (ui.theme.row_height() / 8.0).round();
        spec.behaviour.cursor = [Cursor::ResizeHorizontal, Cursor::ResizeVertical][self.axis];
        ui.leaf(id, spec);
    }

    /// A column that spans the split and has this size along it.
    fn strip(&self, size: Size, least: f32) -> Style {
        let mut style = Style::column().fill();
        style.layout.size[self.axis] = size;
        style.layout.min[self.axis] = Some(least);
        style
    }
}
