//! The widgets as AccessKit's nodes, and its requests as input.

use accesskit::{
    Action, ActionData, ActionRequest, Live, NodeId, Role, TextPosition, TextSelection, Toggled,
    TreeId, TreeInfo, TreeUpdate,
};
use glam::Vec2;

use crate::{
    Button, Event, Key, Modifiers, Tree, WidgetId,
    node::{Focus, Node, Sense, root_of},
    signal::Signal,
};

struct Description<'a> {
    tree: &'a Tree,
    /// Of the window, in the tree's plane.
    origin: Vec2,
    nodes: Vec<(NodeId, accesskit::Node)>,
}

impl Tree {
    /// The whole of a side window, or with `None` of the main one, which has this title.
    pub fn describe(&self, window: Option<u8>, title: &str) -> TreeUpdate {
        let root = root_of(window);
        let mut description = Description {
            tree: self,
            origin: self
                .nodes
                .get(root)
                .map_or(Vec2::ZERO, |node| node.rect.min),
            nodes: Vec::new(),
        };
        let mut children = Vec::new();
        for layer in &self.layers {
            let node = &self.nodes[layer.root];
            if layer.root == root {
                node.children
                    .iter()
                    .for_each(|&child| description.add(child, &mut children));
            } else if self.side_window_at(node.rect.min).map(|side| side.number) == window {
                description.add(layer.root, &mut children);
            }
        }
        let mut top = accesskit::Node::new(Role::Window);
        top.set_children(children);
        top.set_label(
            window
                .and(self.nodes.get(root))
                .map_or(title, |node| &node.label),
        );
        let mut nodes = description.nodes;
        nodes.push((NodeId(root.0), top));
        let highlighted = self.menu.as_ref().and_then(|menu| menu.highlighted);
        let focus = highlighted
            .or(self
                .focus
                .current
                .map(|id| self.cursor_row(id).unwrap_or(id)))
            .map(|id| NodeId(id.0));
        TreeUpdate {
            focus: focus
                .filter(|focus| nodes.iter().any(|(id, _)| id == focus))
                .unwrap_or(NodeId(root.0)),
            nodes,
            tree: Some(TreeInfo::new(NodeId(root.0))),
            tree_id: TreeId::ROOT,
        }
    }

    /// Does what a user would, so that a screen reader can do neither more nor less.
    pub(crate) fn assist(&mut self, request: &ActionRequest, out: &mut Vec<Event>) {
        let id = WidgetId(request.target_node.0);
        if self.nodes.get(id).is_none_or(|node| node.disabled) {
            return;
        }
        self.reveal(id);
        self.lay_out_if_stale();
        let at = self.nodes[id].visible_rect().centre();
        let click = |button| {
            [
                Event::PointerMoved(at),
                Event::ButtonPressed(button),
                Event::ButtonReleased(button),
            ]
        };
        let press = |key| Event::KeyPressed {
            key,
            physical: key,
            text: None,
            repeat: false,
        };
        match request.action {
            Action::Click => return out.extend(click(Button::Left)),
            Action::ShowContextMenu => return out.extend(click(Button::Right)),
            Action::ScrollIntoView => return out.push(Event::Woken),
            _ => {}
        }
        let stop = self
            .nodes
            .lineage(id)
            .find(|(_, node)| node.behaviour.focus != Focus::Never);
        self.set_focus(stop.map(|(id, _)| id).or(self.focus.current));
        self.show_focus(true);
        out.push(Event::Woken);
        match (request.action, &request.data) {
            (Action::Increment, _) => out.push(press(Key::Up)),
            (Action::Decrement, _) => out.push(press(Key::Down)),
            (Action::SetValue, Some(ActionData::Value(text))) => out.extend([
                Event::ModifiersChanged(Modifiers {
                    ctrl: true,
                    ..Modifiers::default()
                }),
                press(Key::Char('a')),
                Event::ModifiersChanged(self.modifiers),
                Event::ImeCommit(text.to_string()),
                press(Key::Enter),
            ]),
            (Action::SetTextSelection, Some(ActionData::SetTextSelection(selection))) => {
                let text = &self.nodes[id].value;
                let ends = [selection.anchor, selection.focus].map(|end| {
                    let letters = text.chars().take(end.character_index);
                    letters.map(char::len_utf8).sum()
                });
                self.send_to_field(Signal::Select(ends));
            }
            _ => {}
        }
    }

    /// A list has the focus for its rows.
    fn cursor_row(&self, list: WidgetId) -> Option<WidgetId> {
        let is_chosen = |node: &Node| {
            matches!(node.role, Role::TreeItem | Role::ListBoxOption) && node.selected == Some(true)
        };
        self.nodes
            .subtree(list)
            .find(|(_, node)| is_chosen(node))
            .map(|(id, _)| id)
    }
}

impl Description<'_> {
    /// A box that only arranges others leaves them to its parent.
    fn add(&mut self, id: WidgetId, siblings: &mut Vec<NodeId>) {
        let node = &self.tree.nodes[id];
        if node.role == Role::GenericContainer {
            return node
                .children
                .iter()
                .for_each(|&child| self.add(child, siblings));
        }
        let mut children = Vec::new();
        node.children
            .iter()
            .for_each(|&child| self.add(child, &mut children));
        let mut described = translate(node, self.origin);
        described.set_children(children);
        if node.behaviour.types {
            self.add_text(id, &mut described);
        }
        self.nodes.push((NodeId(id.0), described));
        siblings.push(NodeId(id.0));
    }

    /// The platforms read a field's text from its runs, and count its caret in characters.
    fn add_text(&mut self, id: WidgetId, field: &mut accesskit::Node) {
        let text = &self.tree.nodes[id].value;
        let run_id = NodeId(id.child(Role::TextRun).0);
        let mut run = accesskit::Node::new(Role::TextRun);
        run.set_value(&**text);
        run.set_character_lengths(Vec::from_iter(
            text.chars().map(|letter| letter.len_utf8() as u8),
        ));
        self.nodes.push((run_id, run));
        field.push_child(run_id);
        if let Some(ends) = self.tree.selection_in(id) {
            let [anchor, focus] = ends.map(|byte| TextPosition {
                node: run_id,
                character_index: text[..text.floor_char_boundary(byte)].chars().count(),
            });
            field.set_text_selection(TextSelection { anchor, focus });
        }
    }
}

fn translate(node: &Node, origin: Vec2) -> accesskit::Node {
    let mut out = accesskit::Node::new(node.role);
    let [min, max] = [node.rect.min, node.rect.max].map(|corner| (corner - origin).as_dvec2());
    out.set_bounds(accesskit::Rect::new(min.x, min.y, max.x, max.y));
    match node.role {
        Role::Label => out.set_value(&*node.label),
        _ => out.set_label(&*node.label),
    }
    match node.role {
        _ if node.value.is_empty() => {}
        Role::MenuItem | Role::MenuItemCheckBox => out.set_keyboard_shortcut(&*node.value),
        Role::Tab | Role::Tooltip => out.set_description(&*node.value),
        _ => out.set_value(&*node.value),
    }
    match (node.role, node.selected) {
        (Role::CheckBox, None) => out.set_toggled(Toggled::Mixed),
        (Role::Alert | Role::Status, _) => out.set_live(Live::Polite),
        (Role::Dialog, _) => out.set_modal(),
        (_, None) => {}
        (Role::CheckBox | Role::MenuItemCheckBox | Role::Button, Some(is_on)) => {
            out.set_toggled(is_on.into())
        }
        (Role::DisclosureTriangle | Role::MenuItem | Role::ComboBox, Some(is_open)) => {
            out.set_expanded(is_open)
        }
        (_, Some(is_selected)) => out.set_selected(is_selected),
    }
    let is_row = matches!(node.role, Role::TreeItem | Role::ListBoxOption);
    let is_clickable = is_row
        || !matches!(node.behaviour.sense, Sense::Nothing | Sense::Canvas(_))
            && node.role != Role::Dialog;
    for (action, is_offered) in [
        (Action::Click, is_clickable),
        (
            Action::ShowContextMenu,
            is_row || matches!(node.role, Role::Tab | Role::GridCell),
        ),
        (
            Action::Focus,
            is_clickable || node.behaviour.focus != Focus::Never,
        ),
        (Action::SetValue, node.behaviour.types),
        (Action::SetTextSelection, node.behaviour.types),
        (Action::Increment, node.role == Role::SpinButton),
        (Action::Decrement, node.role == Role::SpinButton),
        (Action::ScrollIntoView, true),
    ] {
        if is_offered && !node.disabled {
            out.add_action(action);
        }
    }
    if node.disabled {
        out.set_disabled();
    }
    out
}
