//! The keyboard focus, and the way of a key from the focused widget outwards.

use accesskit::Role;
use maquette_draw::ViewId;

use crate::{
    Button, Key, Routed, Tree, WidgetId,
    node::{Anchor, Focus, Layer, LayerKind, Node, Sense, root_of},
    signal::{Click, Signal},
};

#[derive(Default)]
pub(crate) struct FocusState {
    pub current: Option<WidgetId>,
    /// The side window that the user is working in, if it is not the main one. It is the focused
    /// widget's, and stays the same while no widget has the focus.
    pub window: Option<u8>,
    /// The keyboard moved it last, so it shows as a ring.
    pub is_visible: bool,
    /// A widget to scroll into view after the next layout.
    pub to_reveal: Option<WidgetId>,
    /// The canvas or list that last had it, and gets it back when an edit ends.
    home: Option<WidgetId>,
    /// The root of each open dialog or popup, with the focus to restore when it closes.
    traps: Vec<(WidgetId, Option<WidgetId>)>,
}

impl Tree {
    /// Moves the focus to the first tab stop of the next region, or the previous with Shift held.
    pub fn focus_next_region(&mut self) {
        let scope = self.focus_scope();
        let windows = self.layers.iter().filter(|layer| {
            layer.root == scope.root
                || (layer.kind, scope.kind) == (LayerKind::Base, LayerKind::Base)
        });
        let regions: Vec<_> = (windows.flat_map(|layer| self.nodes.subtree(layer.root)))
            .filter(|&(id, node)| node.role == Role::Region && !self.tab_stops(id).is_empty())
            .map(|(id, _)| id)
            .collect();
        let current = self.focus.current.and_then(|focused| {
            let (region, _) = self
                .nodes
                .lineage(focused)
                .find(|(id, _)| regions.contains(id))?;
            Some(region)
        });
        if let Some(region) = neighbour(&regions, current, self.modifiers.shift) {
            self.set_focus(self.main_stop(region));
            self.show_focus(true);
        }
    }

    /// Where the focus goes as it enters a panel or a window.
    pub(crate) fn main_stop(&self, root: WidgetId) -> Option<WidgetId> {
        let stops = self.tab_stops(root);
        let home = stops.iter().find(|&&id| self.focus.home == Some(id));
        home.or_else(|| stops.iter().find(|&&id| can_be_home(&self.nodes[id])))
            .or_else(|| {
                stops.iter().find(|&&id| {
                    self.nodes[id].role == Role::Tab && self.nodes[id].selected == Some(true)
                })
            })
            .or(stops.first())
            .copied()
    }

    /// The view of the canvas that has the focus, if one does.
    pub fn focused_canvas(&self) -> Option<ViewId> {
        self.canvas_of(self.focus.current?)
    }

    /// Whether a field has the keyboard.
    pub fn is_typing(&self) -> bool {
        self.focused_field().is_some()
    }

    /// Has the field being edited, if any, report its text in the next build, as before a save.
    pub fn commit_edit(&mut self) {
        self.send_to_field(Signal::Commit);
    }

    pub(crate) fn set_focus(&mut self, to: Option<WidgetId>) {
        if self.focus.current != to {
            self.send_to_field(Signal::Blur);
            self.focus.current = to;
            self.focus.to_reveal = to;
            self.stale.build = true;
            self.stale.paint = true;
        }
    }

    /// Gives the focus back to the canvas or list that last had it, if that is in the same window.
    pub(crate) fn release_focus(&mut self) {
        let is_trapped = self.focus_scope().kind != LayerKind::Base;
        let is_near = |&home: &WidgetId| self.nodes.is_within(home, root_of(self.focus.window));
        self.set_focus(self.focus.home.filter(|home| !is_trapped && is_near(home)));
    }

    pub(crate) fn show_focus(&mut self, is_visible: bool) {
        self.stale.paint |= self.focus.is_visible != is_visible;
        self.focus.is_visible = is_visible;
    }

    /// The layer that the focus cannot leave.
    pub(crate) fn focus_scope(&self) -> Layer {
        let window = self
            .focus
            .current
            .filter(|&id| self.layer_of(id) == Some(LayerKind::Base))
            .and_then(|id| self.nodes.lineage(id).last());
        let base = Layer {
            root: window.map_or(root_of(self.focus.window), |(root, _)| root),
            kind: LayerKind::Base,
            anchor: Anchor::Window,
        };
        self.layers
            .iter()
            .copied()
            .rfind(traps_focus)
            .unwrap_or(base)
    }

    pub(crate) fn focus_on_press(&mut self, control: Option<WidgetId>) {
        let taker = control.and_then(|id| {
            let (id, node) = self
                .nodes
                .lineage(id)
                .find(|(_, node)| node.behaviour.focus != Focus::Never)?;
            (node.behaviour.focus == Focus::Always).then_some(id)
        });
        if taker.is_some() {
            self.set_focus(taker);
        } else if self.focus_scope().kind == LayerKind::Modal {
            // Typing should go on working after a click beside a dialog's field.
            self.commit_edit();
        } else {
            self.release_focus();
        }
    }

    /// Follows dialogs that have opened or closed and widgets that have gone, after a build.
    pub(crate) fn settle_focus(&mut self, mut before: Option<WidgetId>) {
        (self.focus.window).take_if(|&mut number| self.nodes.get(root_of(Some(number))).is_none());
        while let Some((_, restored)) = self
            .focus
            .traps
            .pop_if(|(root, _)| self.nodes.get(*root).is_none())
        {
            before = restored;
            if self
                .focus
                .current
                .is_none_or(|id| self.nodes.get(id).is_none())
            {
                self.set_focus(restored);
            }
        }
        let scope = self.focus_scope();
        let is_new =
            traps_focus(&scope) && self.focus.traps.iter().all(|(root, _)| *root != scope.root);
        if is_new {
            self.focus.traps.push((scope.root, before));
            self.close_menu();
        }

        let is_usable =
            |id: &WidgetId| self.nodes.is_within(*id, scope.root) && !self.nodes[*id].disabled;
        if let Some(id) = self.focus.current.filter(is_usable) {
            if scope.kind == LayerKind::Base && can_be_home(&self.nodes[id]) {
                self.focus.home = Some(id);
            }
            return;
        }
        let first = |wanted: fn(&Node) -> bool| {
            let (id, _) = self
                .nodes
                .subtree(scope.root)
                .find(|(_, node)| !node.disabled && wanted(node))?;
            Some(id)
        };
        let fallback = match scope.kind {
            LayerKind::Base => self
                .focus
                .home
                .filter(is_usable)
                .or_else(|| first(|node| node.role == Role::Canvas)),
            LayerKind::Modal => first(|node| node.behaviour.types)
                .or_else(|| first(|node| node.role == Role::DefaultButton))
                .or_else(|| first(|node| node.behaviour.focus != Focus::Never)),
            _ => None,
        };
        self.set_focus(fallback);
    }

    pub(crate) fn send_to_field(&mut self, signal: Signal) -> Routed {
        let Some(field) = self.focused_field() else {
            return Routed::Unused;
        };
        self.send(field, signal);
        Routed::Used
    }

    pub(crate) fn route_key(&mut self, key: Key, text: Option<&str>) -> Routed {
        if let Some(view) = self.focused_canvas() {
            return Routed::Canvas(view);
        }
        let modifiers = self.modifiers;
        // Windows reports AltGr as Ctrl with Alt.
        if modifiers.ctrl == modifiers.alt
            && let Some(text) = text.filter(|text| !text.chars().all(char::is_control))
            && self.is_typing()
        {
            return self.send_to_field(Signal::Insert(text.to_owned()));
        }
        let is_plain = !modifiers.ctrl && !modifiers.alt;
        if let Some(id) = self.focus.current
            && let Some(node) = self.nodes.get(id)
        {
            if node
                .behaviour
                .keys
                .is_some_and(|wants| wants(key, modifiers))
            {
                self.send(id, Signal::Key(key, modifiers));
                return Routed::Used;
            }
            if is_plain
                && node.behaviour.sense == Sense::Click
                && matches!(key, Key::Space | Key::Enter | Key::Menu)
            {
                self.click_by_key(
                    id,
                    if key == Key::Menu {
                        Button::Right
                    } else {
                        Button::Left
                    },
                );
                return Routed::Used;
            }
        }
        if is_plain && key == Key::Tab {
            let stops = self.tab_stops(self.focus_scope().root);
            self.set_focus(neighbour(&stops, self.focus.current, modifiers.shift));
            self.show_focus(true);
            return Routed::Used;
        }
        self.offer_to_scope(key)
    }

    /// Offers a dialog or popup a key that the focused widget has let pass.
    pub(crate) fn offer_to_scope(&mut self, key: Key) -> Routed {
        let scope = self.focus_scope();
        match (scope.kind, key) {
            (LayerKind::Modal | LayerKind::Popup, Key::Escape) => {
                self.send(scope.root, Signal::Dismiss)
            }
            (LayerKind::Modal, Key::Enter) => {
                let default = self
                    .nodes
                    .subtree(scope.root)
                    .find(|(_, node)| node.role == Role::DefaultButton);
                if let Some((id, _)) = default {
                    self.click_by_key(id, Button::Left);
                }
            }
            (LayerKind::Modal, _) => {}
            _ => return Routed::Unused,
        }
        Routed::Used
    }

    pub(crate) fn click_by_key(&mut self, id: WidgetId, button: Button) {
        if let Some(node) = self.nodes.get(id) {
            let click = Click {
                button,
                at: node.rect.centre(),
                count: 1,
                modifiers: self.modifiers,
            };
            self.send(id, Signal::Click(click));
        }
    }

    pub(crate) fn focused_field(&self) -> Option<WidgetId> {
        self.focus
            .current
            .filter(|&id| self.nodes.get(id).is_some_and(|node| node.behaviour.types))
    }

    fn tab_stops(&self, root: WidgetId) -> Vec<WidgetId> {
        (self.nodes.subtree(root))
            .filter(|(_, node)| node.behaviour.focus != Focus::Never && !node.disabled)
            .map(|(id, _)| id)
            .collect()
    }
}

/// The item after or before `current`, going round at the ends.
pub(crate) fn neighbour(
    items: &[WidgetId],
    current: Option<WidgetId>,
    backwards: bool,
) -> Option<WidgetId> {
    let position = items.iter().position(|&id| Some(id) == current);
    let index = if backwards {
        position.unwrap_or(0) + items.len().checked_sub(1)?
    } else {
        position.map_or(0, |position| position + 1)
    };
    Some(items[index.checked_rem(items.len())?])
}

fn traps_focus(layer: &Layer) -> bool {
    matches!(layer.kind, LayerKind::Modal | LayerKind::Popup)
}

fn can_be_home(node: &Node) -> bool {
    node.behaviour.focus == Focus::Always && !node.behaviour.types
}
