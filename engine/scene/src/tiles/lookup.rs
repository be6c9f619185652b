//! Finding a document's tile sets and their atlases.

use std::sync::Arc;

use crate::{Address, Atlas, Document, Kind, Node, Resource, ResourceId, TileSet, Tiles};

impl Document {
    /// The document's own tile sets, in order of name.
    pub fn tile_sets(&self) -> Vec<(ResourceId, &TileSet)> {
        let mut sets = Vec::from_iter(
            self.resources()
                .filter_map(|(id, _)| Some((id, self.tile_set(&Address::root(), id)?))),
        );
        sets.sort_by_key(|(_, set)| &set.name);
        sets
    }

    /// A tile set as the node at an address sees it.
    pub fn tile_set(&self, address: &Address, id: ResourceId) -> Option<&TileSet> {
        match self.resource_for(address, id)? {
            Resource::TileSet(set) => Some(set),
            _ => None,
        }
    }

    /// The pictures of [that tile set](Self::tile_set), ready to draw.
    pub fn atlas(&self, address: &Address, id: ResourceId) -> Option<&Arc<Atlas>> {
        let set = self.tile_set(address, id)?;
        let picture = |image| match self.resource_for(address, image)? {
            Resource::Image(image) => image.content.as_deref().ok(),
            _ => None,
        };
        Some(
            set.atlas
                .0
                .get_or_init(|| Arc::new(Atlas::new(&set.source, set.offset, picture))),
        )
    }
}

impl From<TileSet> for Resource {
    fn from(set: TileSet) -> Self {
        Self::TileSet(Arc::new(set))
    }
}

impl Node {
    /// Its tiles, if it is a layer of them.
    pub fn tiles(&self) -> Option<&Tiles> {
        if let Kind::Tiles(tiles) = &self.kind {
            Some(tiles)
        } else {
            None
        }
    }
}
