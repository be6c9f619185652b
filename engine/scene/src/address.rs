//! Names for nodes that may lie inside instances.

use std::{borrow::Borrow, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::NodeId;

/// The instances passed through, then the node. Selections and references hold these.
///
/// Its text form is the ids with `/` between them.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address(SmallVec<[NodeId; 2]>);

impl Address {
    /// The address of the document's root.
    pub fn root() -> Self {
        NodeId::ROOT.into()
    }

    /// The node's id, if it belongs to the document itself rather than to an instance's file.
    pub fn own(&self) -> Option<NodeId> {
        (self.0.len() == 1).then(|| self.0[0])
    }

    /// The node of the document itself that this is, or is a part of.
    pub fn outermost(&self) -> NodeId {
        self.0[0]
    }

    /// The instance whose file the node is in, or the root if that is the document itself.
    pub fn holder(&self) -> Self {
        match self.split().1 {
            [] => Self::root(),
            instances => Self::from_ids(instances),
        }
    }

    /// Something of the file that this instance links to. The root stands for the document itself.
    pub fn join(&self, inner: &Self) -> Self {
        Self(self.as_holder().iter().chain(&inner.0).copied().collect())
    }

    /// The address within the outermost instance's file, unless the node is the document's own.
    pub(crate) fn within_outermost(&self) -> Option<Self> {
        (self.0.len() > 1).then(|| Self::from_ids(&self.0[1..]))
    }

    /// The instances to go into to reach this one's file: none for the root.
    pub(crate) fn as_holder(&self) -> &[NodeId] {
        if self.own() == Some(NodeId::ROOT) {
            &[]
        } else {
            &self.0
        }
    }

    pub(crate) fn from_ids(ids: &[NodeId]) -> Self {
        debug_assert!(!ids.is_empty());
        Self(ids.into())
    }

    /// The instances that it passes through, and then the node.
    pub fn ids(&self) -> &[NodeId] {
        &self.0
    }

    /// The node, then the instances that lead to it.
    pub(crate) fn split(&self) -> (NodeId, &[NodeId]) {
        let (&node, instances) = self.0.split_last().expect("an address is never empty");
        (node, instances)
    }

    /// Another node of the same file.
    pub fn beside(&self, node: NodeId) -> Self {
        Self(self.split().1.iter().copied().chain([node]).collect())
    }

    /// A node of the file that this instance links to.
    pub(crate) fn inside(&self, node: NodeId) -> Self {
        Self(self.0.iter().copied().chain([node]).collect())
    }
}

impl From<NodeId> for Address {
    fn from(id: NodeId) -> Self {
        Self(smallvec![id])
    }
}

impl Borrow<[NodeId]> for Address {
    fn borrow(&self) -> &[NodeId] {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (node, instances) = self.split();
        instances
            .iter()
            .try_for_each(|instance| write!(f, "{instance}/"))?;
        write!(f, "{node}")
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split('/')
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}
