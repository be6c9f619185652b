//! What some edits did, for code that must make up for them.

use std::{collections::BTreeSet, sync::Arc};

use crate::{Address, Document, Instance, Kind, Node, Transaction, patch::Patch};

/// The nodes and resources that some edits replaced. Each method takes the document as those left it.
pub struct Replaced(Patch);

/// One node before and after. It has no `old` if it was added, and no `new` if it was removed.
pub struct Difference {
    /// Where it is.
    pub address: Address,
    /// What it was.
    pub old: Option<Arc<Node>>,
    /// What it is now.
    pub new: Option<Arc<Node>>,
}

impl Transaction<'_> {
    /// Makes some edits, and also returns what they replaced.
    pub fn recording<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> (T, Replaced) {
        let (result, patch) = self.noting(edits);
        (result, Replaced(patch))
    }
}

impl Replaced {
    /// Whether any resource was added, changed or removed.
    pub fn has_resources(&self) -> bool {
        !self.0.resources.is_empty()
    }

    /// The whole document as it was.
    pub fn document_before(&self, document: &Document) -> Document {
        let mut before = document.clone();
        self.0.clone().apply(&mut before);
        before
    }

    /// The nodes that were written, in order of address. An edit to a part of an instance is listed as a
    /// difference in that part, and not in the instance's overrides.
    pub fn differences(&self, document: &Document) -> Vec<Difference> {
        let mut differences = Vec::new();
        for (&id, old) in &self.0.nodes {
            let (address, mut old, new) =
                (Address::from(id), old.clone(), document.node(id).cloned());
            if let (Some(was), Some(is)) = (&old, &new)
                && let (Kind::Instance(before), Kind::Instance(after)) = (&was.kind, &is.kind)
                && before.prefab == after.prefab
            {
                differences.extend(of_parts(document, &address, before, after));
                old = Some(Arc::new(Node {
                    kind: is.kind.clone(),
                    ..Node::clone(was)
                }));
            }
            differences.push(Difference { address, old, new });
        }
        differences.sort_by(|a, b| a.address.cmp(&b.address));
        differences
    }
}

impl Difference {
    /// The node before and after, unless it was added or removed.
    pub fn both(&self) -> Option<(&Node, &Node)> {
        self.old.as_deref().zip(self.new.as_deref())
    }

    /// Whether it now hangs from another node.
    pub fn is_reparented(&self) -> bool {
        self.both()
            .is_some_and(|(old, new)| (old.parent, &old.mount) != (new.parent, &new.mount))
    }
}

fn of_parts(
    document: &Document,
    holder: &Address,
    before: &Instance,
    after: &Instance,
) -> Vec<Difference> {
    let parts = BTreeSet::from_iter(before.overridden().chain(after.overridden()));
    let changed = parts
        .into_iter()
        .filter(|&part| before.overrides.get(part) != after.overrides.get(part));
    let difference = |part: &Address| {
        let base = document.file_of(holder)?.resolve(part)?;
        let [old, new] = [before, after].map(|instance| {
            let edited = instance
                .overrides
                .get(part)
                .map(|edit| Arc::new(edit.apply(&base)));
            edited.or(Some(base.clone()))
        });
        Some(Difference {
            address: holder.join(part),
            old,
            new,
        })
    };
    changed.filter_map(difference).collect()
}
