//! The clips of a document and of all its instances, which only its graph can list.

use std::sync::Arc;

use super::Graph;
use crate::{Address, Clip, Document};

impl Document {
    /// The clips and poses of the document and then those of its instances, each with its holder.
    /// Where those of one name move the same thing, the earlier one shows.
    pub fn all_clips<'a>(
        &'a self,
        graph: &'a Graph,
    ) -> impl Iterator<Item = (Address, &'a Arc<Clip>)> {
        let instances = graph
            .iter()
            .filter(|(_, placed)| placed.node.linked_file().is_some());
        let holders = [Address::root()]
            .into_iter()
            .chain(instances.map(|(_, it)| it.address.clone()));
        holders.flat_map(|holder| {
            self.clips_of(&holder)
                .map(move |clip| (holder.clone(), clip))
        })
    }
}
