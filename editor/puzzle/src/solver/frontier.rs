//! The states that are waiting to be expanded, by the length of the best solution they could give.

use std::collections::BTreeMap;

use super::{Reason, store::Node, watch::Watch};

/// An allowance for a bucket's share of the tree.
const BUCKET_BYTES: usize = 96;

/// Buckets are stacks. Among equals the newest state is the nearest to the goal, and in the cache.
#[derive(Default)]
pub(super) struct Frontier {
    buckets: BTreeMap<u32, Vec<Node>>,
}

impl Frontier {
    #[inline]
    pub fn push(&mut self, watch: &mut Watch, bound: u32, node: Node) -> Result<(), Reason> {
        let bucket = self.buckets.entry(bound).or_default();
        if bucket.capacity() == 0 {
            watch.claim(BUCKET_BYTES)?;
        }
        watch.push(bucket, node)
    }

    /// Takes a node with the least bound, which becomes the depth of the search.
    #[inline]
    pub fn pop(&mut self, watch: &mut Watch) -> Option<(u32, Node)> {
        loop {
            let mut bucket = self.buckets.first_entry()?;
            if let Some(node) = bucket.get_mut().pop() {
                watch.depth = watch.depth.max(*bucket.key());
                return Some((*bucket.key(), node));
            }
            watch.release(bucket.remove().capacity() * size_of::<Node>() + BUCKET_BYTES);
        }
    }

    /// Replaces `out` by up to `count` nodes that share the least bound. False if none is left.
    pub fn pop_batch(&mut self, watch: &mut Watch, count: usize, out: &mut Vec<Node>) -> bool {
        out.clear();
        let Some((bound, node)) = self.pop(watch) else {
            return false;
        };
        if let Some(bucket) = self.buckets.get_mut(&bound) {
            out.extend(bucket.drain(bucket.len().saturating_sub(count - 1)..));
        }
        out.push(node);
        true
    }
}
