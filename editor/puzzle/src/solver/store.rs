//! Every state that a search has met, with the cheapest known way to it.
//!
//! Memory decides which levels can be solved, so this is not a `HashMap`. Records lie in chunks
//! that never move, and the index is four bytes a slot and is rebuilt from them, so growing never
//! holds two copies of anything.

use std::hint::black_box;

use super::{Reason, watch::Watch};

/// The number of a state, in the order of discovery.
pub(super) type Node = u32;

/// The words of a record before its key: the parent and the cost.
const HEADER_WORDS: usize = 2;
/// Set in the cost of a node that has been expanded at that cost.
const CLOSED: u32 = 1 << 31;
const CHUNK_WORDS: usize = 1 << 14;
const WARMED_AT_ONCE: usize = 32;
const MIN_SLOTS: usize = 1 << 8;
const MAX_SLOTS: usize = 1 << 31;

pub(super) struct Store {
    record_words: usize,
    /// The base-two logarithm of the records in a chunk.
    chunk_shift: u32,
    chunks: Vec<Vec<u32>>,
    length: usize,
    /// Open addressing over a power of two. A slot is 0 when empty. Otherwise its low bits hold a
    /// node plus one, and the bits to spare hold some of the hash, to save a look at the record.
    slots: Vec<u32>,
}

impl Store {
    pub fn new(key_words: usize) -> Self {
        let record_words = HEADER_WORDS + key_words;
        let chunk_shift = (CHUNK_WORDS / record_words).max(1).ilog2();
        Self {
            record_words,
            chunk_shift,
            chunks: Vec::new(),
            length: 0,
            slots: Vec::new(),
        }
    }

    #[inline]
    pub fn find(&self, key: &[u32]) -> Option<Node> {
        let mask = self.slots.len().checked_sub(1)? as u32;
        let (mut index, tag) = locate(key, mask);
        loop {
            let slot = self.slots[index as usize];
            if slot == 0 {
                return None;
            }
            let node = (slot & mask) - 1;
            // Keys are a few words long, where a loop beats a call to `memcmp`.
            if slot & !mask == tag && self.key(node).iter().zip(key).all(|(a, b)| a == b) {
                return Some(node);
            }
            index = (index + 1) & mask;
        }
    }

    /// Brings into the cache what [`Self::find`] will read for these keys, laid end to end.
    ///
    /// A large search mostly waits for memory. The loads in each loop here do not depend on one
    /// another, so they wait at the same time.
    pub fn warm(&self, keys: &[u32]) {
        let Some(mask) = self.slots.len().checked_sub(1).map(|mask| mask as u32) else {
            return;
        };
        let key_words = self.record_words - HEADER_WORDS;
        for keys in keys.chunks(WARMED_AT_ONCE * key_words) {
            let mut places = [(0, 0); WARMED_AT_ONCE];
            for (place, key) in places.iter_mut().zip(keys.chunks(key_words)) {
                *place = locate(key, mask);
            }
            let slots = places.map(|(index, _)| self.slots[index as usize]);
            let mut nodes = [0; WARMED_AT_ONCE];
            for ((node, slot), (_, tag)) in nodes.iter_mut().zip(slots).zip(places) {
                *node = if slot & !mask == tag {
                    (slot & mask).saturating_sub(1)
                } else {
                    0
                };
            }
            self.warm_nodes(&nodes);
        }
    }

    /// Brings the records of these nodes into the cache.
    pub fn warm_nodes(&self, nodes: &[Node]) {
        black_box(nodes.iter().fold(0, |all, &node| all ^ self.cost(node)));
    }

    /// Adds a key that is not here yet. The first node is its own parent.
    pub fn add(
        &mut self,
        watch: &mut Watch,
        key: &[u32],
        parent: Node,
        cost: u32,
    ) -> Result<Node, Reason> {
        if self.length >= self.slots.len() / 8 * 5 {
            self.grow_index(watch)?;
        }
        let chunk = self.length >> self.chunk_shift;
        if chunk == self.chunks.len() {
            let words = self.record_words << self.chunk_shift;
            watch.claim(words * size_of::<u32>() + 3 * size_of::<Vec<u32>>())?;
            self.chunks.push(Vec::with_capacity(words));
        }
        self.chunks[chunk].extend([parent, cost]);
        self.chunks[chunk].extend_from_slice(key);

        let node = self.length as Node;
        self.length += 1;
        self.index(node, locate(key, self.slots.len() as u32 - 1));
        watch.states += 1;
        Ok(node)
    }

    #[inline]
    pub fn key(&self, node: Node) -> &[u32] {
        &self.record(node)[HEADER_WORDS..]
    }

    #[inline]
    pub fn cost(&self, node: Node) -> u32 {
        self.record(node)[1] & !CLOSED
    }

    /// Whether the node has been expanded since its cost last fell.
    #[inline]
    pub fn is_closed(&self, node: Node) -> bool {
        self.record(node)[1] & CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self, node: Node) {
        let (chunk, start) = self.address(node);
        self.chunks[chunk][start + 1] |= CLOSED;
    }

    /// Records a cheaper way to a node, which opens it again.
    pub fn reroute(&mut self, node: Node, parent: Node, cost: u32) {
        let (chunk, start) = self.address(node);
        self.chunks[chunk][start..][..HEADER_WORDS].copy_from_slice(&[parent, cost]);
    }

    /// The nodes after the first that lead to `node`, ending with it.
    pub fn path_to(&self, mut node: Node) -> Vec<Node> {
        let mut path = Vec::new();
        while node != 0 {
            path.push(node);
            node = self.record(node)[0];
        }
        path.reverse();
        path
    }

    #[inline]
    fn address(&self, node: Node) -> (usize, usize) {
        let within = node as usize & ((1 << self.chunk_shift) - 1);
        (
            node as usize >> self.chunk_shift,
            within * self.record_words,
        )
    }

    #[inline]
    fn record(&self, node: Node) -> &[u32] {
        let (chunk, start) = self.address(node);
        &self.chunks[chunk][start..start + self.record_words]
    }

    fn grow_index(&mut self, watch: &mut Watch) -> Result<(), Reason> {
        if self.slots.len() >= MAX_SLOTS {
            return Err(Reason::MemoryLimit);
        }
        let slots = (self.slots.len() * 2).max(MIN_SLOTS);
        watch.claim((slots - self.slots.len()).saturating_mul(size_of::<u32>()))?;
        drop(std::mem::take(&mut self.slots));
        self.slots = vec![0; slots];
        let mask = slots as u32 - 1;
        for first in (0..self.length).step_by(WARMED_AT_ONCE) {
            let nodes = first as Node..self.length.min(first + WARMED_AT_ONCE) as Node;
            let mut places = [(0, 0); WARMED_AT_ONCE];
            for (place, node) in places.iter_mut().zip(nodes.clone()) {
                *place = locate(self.key(node), mask);
            }
            black_box(places.map(|(index, _)| self.slots[index as usize]));
            for (place, node) in places.into_iter().zip(nodes) {
                self.index(node, place);
            }
            watch.tick(WARMED_AT_ONCE * self.record_words)?;
        }
        Ok(())
    }

    #[inline]
    fn index(&mut self, node: Node, (mut index, tag): (u32, u32)) {
        let mask = self.slots.len() as u32 - 1;
        while self.slots[index as usize] != 0 {
            index = (index + 1) & mask;
        }
        self.slots[index as usize] = tag | (node + 1);
    }
}

/// The first slot to try for a key, and the tag that its slot carries.
#[inline]
fn locate(key: &[u32], mask: u32) -> (u32, u32) {
    let hash = key.iter().fold(0_u64, |hash, &word| {
        let product = (hash ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 32)
    });
    let hash = (hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32;
    (hash & mask, hash & !mask)
}
