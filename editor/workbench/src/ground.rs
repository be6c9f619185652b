//! The ground: every walkmesh of a document, joined into one surface that can be stood on.

use std::sync::Arc;

use maquette_nav::Level;
use maquette_scene::{Kind, Placed, Walkmesh};

use crate::tab::Tab;

/// A tab's cached ground, with the revision of the graph that it was computed from.
#[derive(Default)]
pub struct Ground(Option<(u64, Arc<Level>)>);

impl Ground {
    /// The ground as it was last computed, which may lag behind the document.
    pub fn known(&self) -> Option<&Arc<Level>> {
        self.0.as_ref().map(|(_, level)| level)
    }

    pub fn revision(&self) -> Option<u64> {
        self.0.as_ref().map(|(revision, _)| *revision)
    }
}

/// The ground of the document as it now is. It is worked out on this thread if it is out of date.
pub fn ground_now(tab: &mut Tab) -> Arc<Level> {
    let revision = tab.graph().revision();
    let known = (tab.state_mut::<Ground>().0.take()).filter(|(known, _)| *known == revision);
    let level = known.map_or_else(
        || Arc::new(Level::new(tab.graph(), tab.document().surfaces())),
        |(_, level)| level,
    );
    tab.state_mut::<Ground>().0 = Some((revision, level.clone()));
    level
}

/// Caches the ground that a worker has computed for the current version of the document.
pub fn take_ground(tab: &mut Tab, level: Level) {
    let revision = tab.graph().revision();
    let ground = tab.state_mut::<Ground>();
    if ground.revision() != Some(revision) {
        ground.0 = Some((revision, Arc::new(level)));
    }
}

pub fn walkmeshes_of(tab: &Tab) -> impl Iterator<Item = (&Placed, &Walkmesh)> {
    tab.node_index()
        .walkmeshes()
        .filter_map(|slot| match &tab.graph()[slot].node.kind {
            Kind::Walkmesh(mesh) => Some((&tab.graph()[slot], mesh)),
            _ => None,
        })
}
