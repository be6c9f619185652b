//! Finding what a layout has got wrong, for tests that go through every screen.

use accesskit::Role;

use crate::{
    Density, Tree, WidgetId,
    node::{Content, Node, Sense},
};

/// In logical pixels.
const SMALLEST_TOUCH_TARGET: f32 = 44.0;

impl Tree {
    /// Describes each widget that is cut off other than by scrolling, each text that ends in an
    /// ellipsis, and each control that has no label, lies over another or is too small for a finger.
    pub fn layout_faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for layer in &self.layers {
            let nodes = || self.nodes.subtree(layer.root);
            faults.extend(nodes().filter_map(|(id, node)| self.clipping(id, node)));
            let controls = Vec::from_iter(
                nodes().filter(|(_, node)| is_control(node) && !node.visible_rect().is_empty()),
            );
            for (index, &(id, node)) in controls.iter().enumerate() {
                faults.extend(
                    node.label
                        .is_empty()
                        .then(|| format!("a {:?} has no label", node.role)),
                );
                faults.extend(self.smallness(node));
                let under = controls[..index].iter().filter(|&&(other, under)| {
                    under.visible_rect().intersects(node.visible_rect())
                        && !self.nodes.is_within(id, other)
                });
                faults.extend(
                    under.map(|(_, under)| format!("“{}” lies over “{}”", node.label, under.label)),
                );
            }
        }
        faults
    }

    /// The names in rows, tabs and text fields are the user's, and may be of any length.
    fn clipping(&self, id: WidgetId, node: &Node) -> Option<String> {
        let within = |test: fn(&Node) -> bool| self.nodes.lineage(id).any(|(_, above)| test(above));
        let is_users = within(|node| {
            matches!(
                node.role,
                Role::Tab | Role::TreeItem | Role::ListBoxOption | Role::TextInput | Role::GridCell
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
    }

    /// A splitter is a line, but takes a finger from a whole target's width around it.
    fn smallness(&self, node: &Node) -> Option<String> {
        let size = (node.rect.size() / self.scale).round();
        let is_small = self.theme.density == Density::Touch
            && node.behaviour.reach == 0.0
            && size.min_element() < SMALLEST_TOUCH_TARGET;
        is_small.then(|| format!("“{}” is only {}×{}", node.label, size.x, size.y))
    }
}

fn is_control(node: &Node) -> bool {
    !matches!(node.behaviour.sense, Sense::Nothing | Sense::Canvas(_))
        && !matches!(node.role, Role::GenericContainer | Role::Dialog)
}
