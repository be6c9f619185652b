//! The nodes that commands act on.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Address;

/// Addresses in the order in which they were picked. Clones share their storage.
#[derive(Clone, Debug, Default)]
pub struct Selection(Arc<Members>);

#[derive(Debug, Default)]
struct Members {
    ordered: Vec<Address>,
    set: FxHashSet<Address>,
}

impl Selection {
    /// How many nodes are selected.
    pub fn len(&self) -> usize {
        self.0.ordered.len()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.0.ordered.is_empty()
    }

    /// The nodes, in the order that they were selected.
    pub fn iter(&self) -> std::slice::Iter<'_, Address> {
        self.0.ordered.iter()
    }

    /// Whether a node is itself selected.
    pub fn contains(&self, address: &Address) -> bool {
        self.0.set.contains(address)
    }

    /// The node picked last, which lends its axes to local transforms.
    pub fn active(&self) -> Option<&Address> {
        self.0.ordered.last()
    }
}

impl FromIterator<Address> for Selection {
    fn from_iter<I: IntoIterator<Item = Address>>(addresses: I) -> Self {
        let mut set = FxHashSet::default();
        let ordered = addresses
            .into_iter()
            .filter(|address| set.insert(address.clone()))
            .collect();
        Self(Arc::new(Members { ordered, set }))
    }
}

impl From<Address> for Selection {
    fn from(address: Address) -> Self {
        [address].into_iter().collect()
    }
}

impl From<&Address> for Selection {
    fn from(address: &Address) -> Self {
        address.clone().into()
    }
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.ordered == other.0.ordered
    }
}
