//! The drawings that the GPU cannot draw shape by shape, and the pictures that stand in for them.
//!
//! A composite is a node with the flat drawings under it, when those need a filter, a clip, a blend
//! mode or the like. resvg draws it from the very SVG that an export has. An edit draws a draft at
//! once, within a small budget, and a worker then draws it for the zoom in use. Moving it, fading
//! it or panning the view draws nothing.

mod grouping;
mod pictures;

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_geom::Viewpoint;
use maquette_interchange::Painting;
use maquette_scene::{Drawable, Graph, Slot, split_stretch};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    grouping::has_members,
    pictures::{Drawn, Order},
};
use self::{
    grouping::{Need, members_of},
    pictures::{Budget, Pictures},
};

/// Each composite takes a texture and a draw call. In a document with more faded nodes than this,
/// those are faded part by part.
const MOST_FADES: usize = 1000;

/// The composites of a graph.
#[derive(Default)]
pub struct Composites {
    /// The nodes that call for one.
    needs: FxHashMap<Slot, Need>,
    /// By the node at the top of each.
    all: BTreeMap<Slot, Composite>,
    /// The top of the composite that each drawing is in.
    covered: FxHashMap<Slot, Slot>,
    pictures_taken: u64,
}

struct Composite {
    /// Its drawings, from back to front. The first is shown as all of them.
    members: Vec<Slot>,
    source: String,
    /// `None` if it paints nothing.
    pictures: Option<Pictures>,
    drawables: Vec<Drawable>,
}

impl Composites {
    /// Those of a whole graph, as drafts.
    pub fn of(graph: &Graph) -> Self {
        let mut composites = Self::default();
        composites.follow(graph, &Vec::from_iter(graph.subtree(Slot::ROOT)));
        composites
    }

    /// What is shown in place of a node's own drawables, if it is in a composite.
    pub fn shown(&self, slot: Slot) -> Option<&[Drawable]> {
        let composite = &self.all[self.covered.get(&slot)?];
        Some(if composite.members[0] == slot {
            &composite.drawables
        } else {
            &[]
        })
    }

    /// All that is shown of a node.
    pub fn drawables<'a>(
        &'a self,
        graph: &'a Graph,
        slot: Slot,
    ) -> impl Iterator<Item = &'a Drawable> {
        let shown = self.shown(slot);
        let own = graph[slot].drawables().filter(move |_| shown.is_none());
        own.chain(shown.unwrap_or_default())
    }

    /// Follows the changes to a graph. Returns the slots that are now shown in another way.
    pub fn follow(&mut self, graph: &Graph, touched: &[Slot]) -> Vec<Slot> {
        if self.needs.is_empty()
            && !touched
                .iter()
                .filter_map(|&slot| graph.get(slot))
                .any(Need::is_possible)
        {
            return Vec::new();
        }
        let mut affected = FxHashSet::default();
        let tops = touched.iter().filter_map(|slot| self.covered.get(slot));
        for &slot in touched.iter().chain(tops) {
            // Above a node that is known, all are.
            if affected.insert(slot) && graph.get(slot).is_some() {
                _ = graph.ancestors(slot).all(|above| affected.insert(above));
            }
        }
        let mut matters = false;
        for &slot in &affected {
            let need = Need::of(graph, slot);
            matters |= self.needs.remove(&slot).is_some()
                || need.is_some()
                || self.all.contains_key(&slot);
            self.needs.extend(need.map(|need| (slot, need)));
        }
        if matters {
            self.regroup(graph, &affected)
        } else {
            Vec::new()
        }
    }

    /// The pictures that would make some views as sharp as they can be.
    pub fn orders(&self, views: &[Viewpoint]) -> Vec<Order> {
        let pictures = self
            .all
            .iter()
            .filter_map(|(&top, it)| Some((top, it.pictures.as_ref()?)));
        pictures::orders(&Vec::from_iter(pictures), views)
    }

    /// Takes a picture that was ordered, unless it is out of date. Returns the slot that shows it.
    pub fn take(&mut self, drawn: Drawn) -> Option<Slot> {
        let composite = self.all.get_mut(&drawn.top())?;
        let pictures = composite.pictures.as_mut()?;
        pictures.take(drawn)?;
        composite.drawables = pictures.drawables();
        self.pictures_taken += 1;
        Some(composite.members[0])
    }

    /// How many of the pictures that were ordered have been taken.
    pub fn pictures_taken(&self) -> u64 {
        self.pictures_taken
    }

    fn regroup(&mut self, graph: &Graph, affected: &FxHashSet<Slot>) -> Vec<Slot> {
        let has_room = self.needs.values().filter(|need| need.is_fade).count() <= MOST_FADES;
        let needs = self.needs.values().filter(|need| has_room || !need.is_fade);
        let mut tops = Vec::from_iter(needs.map(|need| need.top));
        tops.sort_unstable_by_key(|&top| graph[top].rank);
        tops.dedup();
        let is_stale = |top: &&Slot| affected.contains(top) || !self.all.contains_key(top);
        let budget = Budget::for_drafts(tops.iter().filter(is_stale).count());

        let (mut old, mut changed) = (std::mem::take(&mut self.all), Vec::new());
        self.covered.clear();
        for top in tops {
            let is_free = |slot: &Slot| !self.covered.contains_key(slot);
            let composite = match old.remove(&top) {
                Some(same) if !affected.contains(&top) && same.members.iter().all(is_free) => {
                    Some(same)
                }
                before => {
                    changed.extend(before.iter().flat_map(|it| &it.members));
                    let composite = Composite::new(graph, top, &is_free, before, budget);
                    changed.extend(composite.iter().flat_map(|it| &it.members));
                    composite
                }
            };
            if let Some(composite) = composite {
                self.covered
                    .extend(composite.members.iter().map(|&slot| (slot, top)));
                self.all.insert(top, composite);
            }
        }
        changed.extend(old.into_values().flat_map(|it| it.members));
        changed
    }
}

impl Composite {
    fn new(
        graph: &Graph,
        top: Slot,
        is_free: &dyn Fn(&Slot) -> bool,
        before: Option<Self>,
        budget: Budget,
    ) -> Option<Self> {
        let (height, members) = members_of(graph, top, is_free)?;
        let placed = &graph[top];
        let (stretch, world_from_local) =
            split_stretch(placed.world_from_node * Affine3A::from_translation(Vec3::Z * height))?;
        let source = Painting::source(graph, top, stretch, &members);
        let mut pictures = match before {
            Some(before) if before.source == source => before.pictures,
            before => Painting::new(&source).and_then(|painting| {
                Pictures::draft(
                    Arc::new(painting),
                    before.and_then(|it| it.pictures),
                    budget,
                )
            }),
        };
        let drawables = pictures.as_mut().map_or(Vec::new(), |pictures| {
            (pictures.world_from_local, pictures.opacity) = (world_from_local, placed.opacity);
            pictures.drawables()
        });
        Some(Self {
            members,
            source,
            pictures,
            drawables,
        })
    }
}
