//! The widgets as tests, scripts and screen readers see them.

use accesskit::Role;
use maquette_geom::Rect;

use crate::{
    Tree, WidgetId,
    node::{Content, Node},
};

#[derive(Clone, Debug, PartialEq)]
pub struct WidgetInfo {
    pub id: WidgetId,
    pub role: Role,
    pub label: String,
    /// The text of a field, or the choice of a drop-down.
    pub value: String,
    /// The part that is not scrolled or clipped away.
    pub rect: Rect,
    pub enabled: bool,
    /// Selected, checked or expanded. `None` if it is mixed or has no such state.
    pub selected: Option<bool>,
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

    /// Describes each widget that is cut off, other than by scrolling, and each text that ends in an
    /// ellipsis. The names in rows, tabs and text fields are the user's, and may be of any length.
    pub fn layout_faults(&self) -> Vec<String> {
        let nodes = self
            .layers
            .iter()
            .flat_map(|layer| self.nodes.subtree(layer.root));
        let faults = nodes.filter_map(|(id, node)| {
            let within =
                |test: fn(&Node) -> bool| self.nodes.lineage(id).any(|(_, above)| test(above));
            let is_users = within(|node| {
                matches!(
                    node.role,
                    Role::Tab | Role::TreeItem | Role::ListItem | Role::TextInput
                )
            });
            let lost = (node.clip.min - node.rect.min).max(node.rect.max - node.clip.max);
            let is_cut = lost.x > 0.0 || lost.y > 0.0 && !within(|node| node.style.layout.scrolls);
            match &node.content {
                Content::Text(text) if text.squeezed.is_some() && !text.wraps && !is_users => {
                    Some(format!("“{}” is shortened", text.string))
                }
                Content::Text(text) if is_cut => Some(format!("“{}” is cut off", text.string)),
                _ => (is_cut && !node.label.is_empty() && node.role != Role::Tab)
                    .then(|| format!("“{}” is cut off", node.label)),
            }
        });
        faults.collect()
    }

    /// The topmost visible widget with this label. A control wins over text that only names it.
    pub fn find(&self, label: &str) -> Option<WidgetInfo> {
        (self.widgets().into_iter())
            .filter(|widget| widget.label == label)
            .min_by_key(|widget| {
                matches!(
                    widget.role,
                    Role::Label | Role::Region | Role::Dialog | Role::Menu | Role::Tooltip
                )
            })
    }
}
