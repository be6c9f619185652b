//! Where a clip has a node at any time, without playing the whole clip.

use glam::Affine3A;
use maquette_geom::Transform;
use maquette_scene::{Address, Channel, Clip, Document, Track};
use rustc_hash::FxHashMap;

/// The transforms that playing one of a document's own clips would give its nodes.
pub struct Sampler<'a> {
    document: &'a Document,
    tracks: FxHashMap<&'a Address, Vec<&'a Track>>,
}

impl<'a> Sampler<'a> {
    /// Indexes the tracks of a clip that move transforms.
    pub fn new(document: &'a Document, clip: &'a Clip) -> Self {
        let (mut tracks, is_pose) = (FxHashMap::<_, Vec<_>>::default(), clip.is_pose());
        for track in clip
            .tracks
            .iter()
            .filter(|track| track.channel.is_transform())
        {
            if !(is_pose
                && track.channel == Channel::Position
                && document.stays_when_posed(&track.target))
            {
                tracks.entry(&track.target).or_default().push(track);
            }
        }
        Self { document, tracks }
    }

    /// The nodes whose transforms the clip has keys for, in no useful order.
    pub fn keyed(&self) -> impl Iterator<Item = &'a Address> {
        self.tracks.keys().copied()
    }

    /// Whether the clip has keys for a node's own transform.
    pub fn is_keyed(&self, address: &Address) -> bool {
        self.tracks.contains_key(address)
    }

    /// A node's transform in its parent.
    pub fn local(&self, address: &Address, time: f32) -> Transform {
        let Some(node) = self.document.resolve(address) else {
            return Transform::IDENTITY;
        };
        let mut transform = node.transform;
        for track in self.tracks.get(address).into_iter().flatten() {
            track
                .channel
                .write_transform(track.value_at(time), &mut transform);
        }
        node.joint()
            .map_or(transform, |joint| joint.clamp(transform))
    }

    /// The product of the transforms of a chain of nodes, each of which is the parent of the next.
    pub fn along(&self, chain: &[Address], time: f32) -> Affine3A {
        chain.iter().fold(Affine3A::IDENTITY, |above, address| {
            above * self.local(address, time).to_affine()
        })
    }

    /// A node's transform, through all its parents.
    pub fn world_from_node(&self, address: &Address, time: f32) -> Affine3A {
        self.along(&lineage(self.document, address), time)
    }
}

/// The nodes from the root down to one.
pub(crate) fn lineage(document: &Document, address: &Address) -> Vec<Address> {
    let mut lineage = Vec::from_iter(
        [address.clone()]
            .into_iter()
            .chain(document.ancestors(address)),
    );
    lineage.reverse();
    lineage
}
