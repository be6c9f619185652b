//! The states that are waiting to be expanded, by the length of the best solution they could give.

use std::collections::BTreeMap;

use super::Reason;
use super::store::Node;
use super::watch::Watch;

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
        if bucket.len() == bucket.capacity() {
            let (old, extra) = (bucket.capacity(), (bucket.capacity() / 2).max(16));
            // The old and the new allocation may both exist while the bucket is copied.
            watch.claim(bytes(old + extra))?;
            bucket.reserve_exact(extra);
            watch.release(bytes(old));
        }
        bucket.push(node);
        Ok(())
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
            watch.release(bytes(bucket.remove().capacity()));
        }
    }
}

fn bytes(capacity: usize) -> usize {
    if capacity == 0 {
        0
    } else {
        capacity * size_of::<Node>() + BUCKET_BYTES
    }
}
