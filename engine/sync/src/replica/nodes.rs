//! Nodes to registers, and back.

use std::{collections::BTreeSet, ops::Bound, sync::Arc};

use maquette_scene::{Address, Document, Node, NodeId, Part};

use super::{Key, Replica, Write};

impl Replica {
    /// Adds the writes that give the shared document this node or, with `None`, remove it.
    pub(super) fn write_node(&self, id: NodeId, node: Option<&Node>, writes: &mut Vec<Write>) {
        let shared = self.document().node(id);
        let Some(node) = node else {
            return writes.extend(shared.and_then(|_| self.write_gone(Key::NodeGone(id), true)));
        };
        writes.extend(self.write_gone(Key::NodeGone(id), false));
        let parts = match shared.or(self.draft.stated_node(id)) {
            Some(old) => Part::between(old, node),
            None => vec![(Part::Whole, Part::whole_text(id, node))],
        };
        for (part, text) in parts
            .into_iter()
            .filter(|(part, _)| self.is_shared_part(id, part))
        {
            if part == Part::Kind {
                let of_old_kind =
                    self.parts.get(&id).into_iter().flat_map(|parts| {
                        parts.range((Bound::Excluded(Part::Kind), Bound::Unbounded))
                    });
                writes.extend(
                    of_old_kind.map(|part| Write::Register(Key::Node(id, part.clone()), None)),
                );
            }
            writes.push(Write::Register(Key::Node(id, part), Some(text)));
        }
    }

    /// States a node as its registers now have it, given the parts that have changed.
    pub(super) fn follow_node(&mut self, id: NodeId, mut changed: BTreeSet<Part>) {
        changed.retain(|part| self.is_shared_part(id, part));
        for part in &changed {
            let has_register = self.get(&Key::Node(id, part.clone())).is_some();
            let parts = self.parts.entry(id).or_default();
            if has_register {
                parts.insert(part.clone());
            } else {
                parts.remove(part);
            }
        }
        let node = self
            .patched_node(id, &changed)
            .or_else(|| self.rebuilt_node(id));
        self.draft.state_node(id, node.map(Arc::new));
        if self.is_gone(&Key::NodeGone(id)) {
            self.draft.state_node(id, None);
        }
    }

    /// Has the shared document take the paths in the root's fields from this computer's document.
    pub(super) fn keep_path_fields(&mut self, document: &Document) {
        for key in self.links.path_fields() {
            let path = document.root().fields.get(key);
            if self.base.root().fields.get(key) != path {
                let set = |root: &mut Node| match path {
                    Some(path) => _ = root.fields.insert(key.to_owned(), path.clone()),
                    None => _ = root.fields.remove(key),
                };
                _ = self.base.alter(|tx| tx.edit(&Address::root(), set));
                self.draft
                    .state_node(NodeId::ROOT, self.rebuilt_node(NodeId::ROOT).map(Arc::new));
            }
        }
    }

    fn is_shared_part(&self, id: NodeId, part: &Part) -> bool {
        match part {
            Part::Whole => id != NodeId::ROOT,
            Part::Field(key) => {
                id != NodeId::ROOT || !self.links.path_fields().contains(&key.as_str())
            }
            _ => true,
        }
    }

    /// The quick way, which sets only the parts that changed. It gives up where the result could differ
    /// from that of [`rebuilt_node`](Self::rebuilt_node).
    fn patched_node(&self, id: NodeId, changed: &BTreeSet<Part>) -> Option<Node> {
        if changed.contains(&Part::Whole) || changed.contains(&Part::Kind) {
            return None;
        }
        let mut node = Node::clone(self.draft.stated_node(id)?);
        for part in changed {
            part.set(&mut node, &self.get(&Key::Node(id, part.clone()))?)
                .ok()?;
        }
        Some(node)
    }

    /// The base's node with all its registers. One that cannot be used counts for nothing.
    fn rebuilt_node(&self, id: NodeId) -> Option<Node> {
        let mut node = self.base.node(id).map(|node| Node::clone(node));
        for part in self.parts.get(&id).into_iter().flatten() {
            let text = self.get(&Key::Node(id, part.clone()))?;
            match &mut node {
                Some(node) => _ = part.set(node, &text),
                None => {
                    node = Some(
                        Part::read_whole(&text)
                            .ok()
                            .filter(|_| *part == Part::Whole)?,
                    )
                }
            }
        }
        node
    }
}
