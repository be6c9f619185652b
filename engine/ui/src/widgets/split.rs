//! Two panes with a line between them that can be dragged.

use accesskit::Role;
use serde::{Deserialize, Serialize};

use crate::{
    Cursor, Edit, Key, Size, Style, Ui, WidgetId,
    node::{Focus, Sense},
    signal::Signal,
    ui::Spec,
};

/// Fills its parent with a side pane of some size and a main pane that takes the rest.
#[must_use]
#[derive(Clone, Copy)]
pub struct Split<'a> {
    label: &'a str,
    edge: Edge,
    /// Without one, the panes are alike.
    usual_size: Option<f32>,
    least_side: f32,
    least_main: f32,
}

/// The side of a split that its side pane is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Edge {
    /// The left.
    Left,
    /// The right.
    Right,
    /// The top.
    Top,
    /// The bottom.
    Bottom,
}

/// The two halves of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    /// The one that keeps its size.
    Side,
    /// The one that takes the rest.
    Main,
}

/// The size of the side pane when a drag began: as it was shown, and as it had been chosen.
struct Grabbed(f32, Option<f32>);

impl Edge {
    /// Every edge.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// 0 for the edges that lie along X from each other, and 1 for Y.
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }

    /// Whether a pane there comes before the main one.
    pub fn is_first(self) -> bool {
        matches!(self, Self::Left | Self::Top)
    }
}

impl<'a> Split<'a> {
    /// The label names the splitter.
    pub fn new(label: &'a str, edge: Edge, usual_size: impl Into<Option<f32>>) -> Self {
        Self {
            label,
            edge,
            usual_size: usual_size.into(),
            least_side: 120.0,
            least_main: 160.0,
        }
    }

    /// Sets how small each pane can be made.
    pub fn min_sizes(self, side: f32, main: f32) -> Self {
        Self {
            least_side: side,
            least_main: main,
            ..self
        }
    }

    /// Calls `content` once for each pane, inside a column that fills it. The tree remembers the
    /// size under the label.
    pub fn show(self, ui: &mut Ui, content: impl FnMut(&mut Ui, Pane)) {
        let memory = WidgetId::ROOT.child(self.label);
        let chosen = ui.tree.split_sizes.get(&memory).copied().flatten();
        if let Some(Edit::Set(size) | Edit::Update(size)) = self.show_at(ui, chosen, content) {
            ui.tree.split_sizes.insert(memory, size);
        }
    }

    /// [`show`](Self::show), for a caller that keeps the size itself. `None` is the usual size.
    pub fn show_at(
        self,
        ui: &mut Ui,
        chosen: Option<f32>,
        mut content: impl FnMut(&mut Ui, Pane),
    ) -> Option<Edit<Option<f32>>> {
        let id = ui.id((Role::Splitter, self.label));
        let change = self.resize(ui, id, chosen);
        let size = match change {
            Some(Edit::Set(size) | Edit::Update(size)) => size,
            _ => chosen,
        };
        let size = size
            .or(self.usual_size)
            .map_or(Size::Fill(1.0), Size::Fixed);
        let panes = if self.edge.is_first() {
            [Pane::Side, Pane::Main]
        } else {
            [Pane::Main, Pane::Side]
        };
        let style = [Style::row(), Style::column()][self.edge.axis()];
        ui.node(id, Spec::new(style.fill()), |ui| {
            for pane in panes {
                if pane == panes[1] {
                    self.splitter(ui, id.child(Role::Splitter));
                }
                let style = match pane {
                    Pane::Side => self.strip(size, self.least_side),
                    Pane::Main => self.strip(Size::Fill(1.0), self.least_main),
                };
                ui.node(id.child(pane as u8), Spec::new(style.clipped()), |ui| {
                    content(ui, pane)
                });
            }
        });
        change
    }

    /// Follows the splitter. A drag that is abandoned sets the size that it began with.
    fn resize(&self, ui: &mut Ui, id: WidgetId, chosen: Option<f32>) -> Option<Edit<Option<f32>>> {
        let splitter = id.child(Role::Splitter);
        let signal = ui.signal(splitter)?;
        let (scale, axis) = (ui.tree.scale, self.edge.axis());
        let shown = ui.rect(id.child(Pane::Side as u8)).size()[axis] / scale;
        let most = ui.rect(id).size()[axis] / scale - self.least_main;
        let growth = if self.edge.is_first() { 1.0 } else { -1.0 };
        let moved = |from: f32, by: f32| Some((from + by * growth).min(most).max(self.least_side));
        let grabbed = ui
            .take_state(splitter)
            .unwrap_or_else(|| Box::new(Grabbed(shown, chosen)));
        Some(match signal {
            Signal::Drag { from, to } => {
                let size = moved(grabbed.0, (to - from)[axis] / scale);
                ui.keep_state(splitter, Some(grabbed));
                Edit::Update(size)
            }
            Signal::DragEnd => Edit::Set(chosen),
            Signal::DragCancel => Edit::Set(grabbed.1),
            Signal::Click(click) if click.count == 2 => Edit::Set(None),
            Signal::Key(Key::Left | Key::Up, _) => Edit::Set(moved(shown, -ui.theme.sizes.indent)),
            Signal::Key(..) => Edit::Set(moved(shown, ui.theme.sizes.indent)),
            _ => return None,
        })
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
        spec.behaviour.cursor =
            [Cursor::ResizeHorizontal, Cursor::ResizeVertical][self.edge.axis()];
        ui.leaf(id, spec);
    }

    /// A column that spans the split and has this size along it.
    fn strip(&self, size: Size, least: f32) -> Style {
        let mut style = Style::column().fill();
        style.layout.size[self.edge.axis()] = size;
        style.layout.min[self.edge.axis()] = Some(least);
        style
    }
}
