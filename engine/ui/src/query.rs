//! The widgets as tests, scripts and screen readers see them.

use accesskit::Role;
use maquette_geom::Rect;

use crate::{Tree, WidgetId};

/// One widget, as it stands now.
#[derive(Clone, Debug, PartialEq)]
pub struct WidgetInfo {
    /// Its identity.
    pub id: WidgetId,
    /// What kind of control it is.
    pub role: Role,
    /// What a screen reader calls it.
    pub label: String,
    /// The text of a field, or the choice of a drop-down.
    pub value: String,
    /// The part that is not scrolled or clipped away.
    pub rect: Rect,
    /// Whether it can be used.
    pub enabled: bool,
    /// Selected, checked or expanded. `None` if it is mixed or has no such state.
    pub selected: Option<bool>,
    /// Whether it has the keyboard.
    pub focused: bool,
}

impl Tree {
    /// The visible widgets, topmost layer first, and within a layer as they were declared.
    pub fn widgets(&self) -> Vec<WidgetInfo> {
        (self.layers.iter().rev())
            .flat_map(|layer| self.nodes.subtree(layer.root))
            .filter(|(_, node)| {
                node.role != Role::GenericContainer && !node.visible_rect().is_empty()
            })
            .map(|(id, node)| WidgetInfo {
                id,
                role: node.role,
                label: node.label.clone(),
                value: node.value.clone(),
                rect: node.visible_rect(),
                enabled: !node.disabled,
                selected: node.selected,
                focused: self.focus.current == Some(id),
            })
            .collect()
    }

    /// Has the next build scroll to a control, if there is one with this label.
    pub fn scroll_to_label(&mut self, label: &str) {
        let mut nodes = self
            .layers
            .iter()
            .rev()
            .flat_map(|layer| self.nodes.subtree(layer.root));
        self.focus.to_reveal = nodes
            .find(|(_, node)| node.label == label && node.role != Role::Label)
            .map(|(id, _)| id);
    }

    /// The control under the pointer, if [`find`](Self::find) finds it by its label.
    pub fn hovered(&self) -> Option<WidgetInfo> {
        let (id, node) = self
            .nodes
            .lineage(self.pointer.hot?)
            .find(|(_, node)| !node.label.is_empty())?;
        self.find(&node.label).filter(|found| found.id == id)
    }

    /// The topmost visible widget with this label. A control wins over text that only names it.
    pub fn find(&self, label: &str) -> Option<WidgetInfo> {
        (self.widgets().into_iter())
            .filter(|widget| widget.label == label)
            .min_by_key(|widget| {
                matches!(
                    widget.role,
                    Role::Label
                        | Role::Window
                        | Role::Region
                        | Role::Dialog
                        | Role::Menu
                        | Role::Tooltip
                )
            })
    }
}
