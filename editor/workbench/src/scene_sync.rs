//! Keeps a render scene in step with a graph.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
    sync::Arc,
};

use glam::Affine3A;
use maquette_draw::{Body, Item, RenderScene};
use maquette_geom::{Color, Viewpoint};
use maquette_scene::{Bake, Drawable, Graph, Kind, Slot};
use smallvec::SmallVec;

use crate::{
    composites::{Composites, Drawn, Order},
    objects::lighting::{AmbientRule, cleared, lighting},
    registry::Registry,
};

/// A render scene that follows a graph. A node has an item for its drawable, another for any solid
/// under that, or one for each batch of its sprites.
#[derive(Default)]
pub struct SceneSync {
    pub render_scene: RenderScene,
    composites: Composites,
    /// The render scene slots of the ghost and then of each graph slot, sorted by key. An item that
    /// keeps its key keeps its slot, which lets the render scene see how little of it has changed.
    places: Vec<SmallVec<[(Key, u32); 1]>>,
    unused: Vec<u32>,
    places_given: u32,
    undrawn: Vec<Slot>,
    /// The nodes that are drawn elsewhere than they are, each with the move in the world that takes it there.
    displaced: BTreeMap<Slot, Affine3A>,
    /// The walkmeshes that are shown. Their items are given, and not derived from drawables.
    with_edit_mesh: BTreeSet<Slot>,
    lights: BTreeSet<Slot>,
    /// The room whose ambient light and fog override the level's.
    room: Option<Slot>,
    ambient_rules: &'static [AmbientRule],
    /// Whether the level is being looked at as a whole, and so has no fog and no gloom.
    is_overview: bool,
    /// The bake that the items have on them.
    bake: Option<Arc<Bake>>,
    /// A bake that is under way, which is shown in place of the document's.
    unfinished_bake: Option<Arc<Bake>>,
}

/// Tells one node's items apart.
type Key = [i32; 3];

impl SceneSync {
    /// Starts with an empty scene.
    pub fn new(registry: &'static Registry) -> Self {
        Self {
            ambient_rules: registry.all(),
            ..Self::default()
        }
    }

    pub fn of(registry: &'static Registry, graph: &Graph) -> Self {
        let mut scene_sync = Self::new(registry);
        scene_sync.follow(graph, &Vec::from_iter(graph.subtree(Slot::ROOT)));
        scene_sync
    }

    pub fn composites(&self) -> &Composites {
        &self.composites
    }

    /// Shows the pictures that the composites have [ordered](Composites::orders).
    pub fn take_pictures(&mut self, graph: &Graph, pictures: Vec<Drawn>) {
        let slots = pictures
            .into_iter()
            .filter_map(|drawn| self.composites.take(drawn));
        let slots = Vec::from_iter(slots.filter(|slot| !self.undrawn.contains(slot)));
        self.follow_slots(graph, &slots);
    }

    pub fn follow(&mut self, graph: &Graph, touched: &[Slot]) {
        let mut regrouped = self.composites.follow(graph, touched);
        if !regrouped.is_empty() {
            regrouped.retain(|slot| !self.undrawn.contains(slot));
            regrouped.extend(touched);
            regrouped.sort_unstable();
            regrouped.dedup();
        }
        let touched = if regrouped.is_empty() {
            touched
        } else {
            &regrouped
        };
        let bake = self.unfinished_bake.as_ref().or(graph.bake());
        if bake.map(Arc::as_ptr) == self.bake.as_ref().map(Arc::as_ptr) {
            return self.follow_slots(graph, touched);
        }
        self.bake = bake.cloned();
        let undrawn = BTreeSet::from_iter(&self.undrawn);
        let drawn = graph
            .subtree(Slot::ROOT)
            .filter(|slot| !undrawn.contains(slot));
        let all = BTreeSet::from_iter(drawn.chain(touched.iter().copied()));
        self.follow_slots(graph, &Vec::from_iter(all));
    }

    /// Shows a bake that is under way or, with `None`, goes back to the document's.
    pub fn show_unfinished_bake(&mut self, graph: &Graph, bake: Option<Arc<Bake>>) {
        self.unfinished_bake = bake;
        self.follow(graph, &[]);
    }

    fn follow_slots(&mut self, graph: &Graph, touched: &[Slot]) {
        let bake = self.bake.clone();
        let (mut changes, mut relights) = (Vec::with_capacity(touched.len()), false);
        for &slot in touched {
            relights |= self.lights.remove(&slot) || slot == Slot::ROOT || Some(slot) == self.room;
            relights |= graph.get(slot).is_some_and(|placed| placed.node.is_light())
                && self.lights.insert(slot);
            let shown = graph.get(slot).filter(|placed| placed.visible);
            if self.with_edit_mesh.contains(&slot)
                && shown.is_some_and(|placed| matches!(placed.node.kind, Kind::Walkmesh(_)))
            {
                continue;
            }
            self.with_edit_mesh.remove(&slot);
            if let Some((placed, pictures)) = shown.zip(self.composites.shown(slot)) {
                let items = Vec::from_iter(pictures.iter().flat_map(|it| items(it, placed.rank)));
                self.assign(Some(slot), items.into_iter(), &mut changes);
                continue;
            }
            let lit = shown.zip(bake.as_ref()).and_then(|(placed, bake)| {
                placed
                    .drawables()
                    .find_map(|drawable| bake.light(&placed.address, drawable))
            });
            let items = shown.into_iter().flat_map(|placed| {
                placed.drawables().flat_map(|drawable| {
                    // A node has at most one drawable of each kind.
                    let lit = lit
                        .as_ref()
                        .filter(|&lit| discriminant(lit) == discriminant(drawable));
                    items(lit.unwrap_or(drawable), placed.rank)
                })
            });
            self.assign(Some(slot), items, &mut changes);
        }
        self.render_scene.update(changes);
        if relights {
            self.relight(graph);
        }
    }

    pub fn take_atmosphere_from(&mut self, graph: &Graph, room: Option<Slot>) {
        if std::mem::replace(&mut self.room, room) != room {
            self.relight(graph);
        }
    }

    /// Takes away the level's fog and gloom, or gives them back.
    pub fn set_overview(&mut self, graph: &Graph, is_overview: bool) {
        if std::mem::replace(&mut self.is_overview, is_overview) != is_overview {
            self.relight(graph);
        }
    }

    fn relight(&mut self, graph: &Graph) {
        let room = self.room.and_then(|slot| graph.get(slot));
        let lighting = lighting(self.ambient_rules, graph, room, self.lights.iter().copied());
        self.render_scene.set_lighting(lighting.map(|lighting| {
            if self.is_overview {
                cleared(lighting)
            } else {
                lighting
            }
        }));
    }

    /// Shows drawables in place of whatever a node has.
    pub fn replace(&mut self, slot: Slot, drawable: Option<&Drawable>, rank: u64) {
        let mut changes = Vec::new();
        self.assign(
            Some(slot),
            drawable
                .into_iter()
                .flat_map(|drawable| items(drawable, rank)),
            &mut changes,
        );
        self.render_scene.update(changes);
    }

    /// Removes nodes from the render scene, and restores those that the previous call removed.
    pub fn leave_undrawn(&mut self, graph: &Graph, slots: Vec<Slot>) {
        let before = std::mem::take(&mut self.undrawn);
        self.follow(graph, &before);
        let mut changes = Vec::new();
        slots
            .iter()
            .for_each(|&slot| self.assign(Some(slot), std::iter::empty(), &mut changes));
        self.render_scene.update(changes);
        self.undrawn = slots;
    }

    /// Draws some nodes, with all under them, at these places in the world. It undoes the last call.
    pub fn displace(&mut self, graph: &Graph, places: &[(Slot, Affine3A)]) {
        let mut touched = BTreeSet::from_iter(std::mem::take(&mut self.displaced).into_keys());
        for &(top, world_from_node) in places {
            let shift = world_from_node * graph[top].world_from_node.inverse();
            self.displaced
                .extend(graph.subtree(top).map(|slot| (slot, shift)));
        }
        touched.extend(self.displaced.keys());
        self.follow_slots(graph, &Vec::from_iter(touched));
    }

    /// Shows a walkmesh as these items, or hides it if there are none.
    pub fn show_edit_mesh(&mut self, slot: Slot, items: Vec<Item>) {
        let has_changed = if items.is_empty() {
            self.with_edit_mesh.remove(&slot)
        } else {
            self.with_edit_mesh.insert(slot)
        };
        // With no change and no items, the slot may belong to another node by now.
        if has_changed || !items.is_empty() {
            let mut changes = Vec::new();
            self.assign(Some(slot), items.into_iter(), &mut changes);
            self.render_scene.update(changes);
        }
    }

    pub fn has_edit_mesh(&self, slot: Slot) -> bool {
        self.with_edit_mesh.contains(&slot)
    }

    /// Shows preview items that belong to no node, replacing the previous ones.
    pub fn show_ghost(&mut self, items: Vec<Item>) {
        let mut changes = Vec::new();
        self.assign(None, items.into_iter(), &mut changes);
        self.render_scene.update(changes);
    }

    fn assign(
        &mut self,
        owner: Option<Slot>,
        items: impl Iterator<Item = Item>,
        changes: &mut Vec<(u32, Option<Item>)>,
    ) {
        let index = owner.map_or(0, |slot| slot.index() as usize + 1);
        if self.places.len() <= index {
            self.places.resize(index + 1, SmallVec::new());
        }
        let mut items = SmallVec::<[_; 2]>::from_iter(items.map(|item| (key(&item), item)));
        items.sort_unstable_by_key(|&(key, _)| key);
        if let Some(&shift) = owner.and_then(|slot| self.displaced.get(&slot)) {
            items
                .iter_mut()
                .for_each(|(_, item)| item.world_from_local = shift * item.world_from_local);
        }
        let mut old = std::mem::take(&mut self.places[index])
            .into_iter()
            .peekable();
        let mut freed = Vec::new();
        for (key, item) in items {
            freed.extend(std::iter::from_fn(|| old.next_if(|&(old, _)| old < key)));
            let place = old
                .next_if(|&(old, _)| old == key)
                .map(|(_, place)| place)
                .or_else(|| self.unused.pop());
            let place = place.unwrap_or_else(|| {
                self.places_given += 1;
                self.places_given - 1
            });
            self.places[index].push((key, place));
            changes.push((place, Some(item)));
        }
        for (_, place) in freed.into_iter().chain(old) {
            self.unused.push(place);
            changes.push((place, None));
        }
    }
}

/// What a viewport would show of a graph.
pub fn render_scene_of(registry: &'static Registry, graph: &Graph) -> RenderScene {
    SceneSync::of(registry, graph).render_scene
}

/// The same, with its composites drawn for one view.
pub fn render_scene_for(
    registry: &'static Registry,
    graph: &Graph,
    view: Viewpoint,
) -> RenderScene {
    let mut scene_sync = SceneSync::of(registry, graph);
    let orders = scene_sync.composites.orders(&[view]);
    scene_sync.take_pictures(graph, orders.into_iter().map(Order::draw).collect());
    scene_sync.render_scene
}

pub fn items(drawable: &Drawable, rank: u64) -> impl Iterator<Item = Item> {
    let (whole, batches, &world_from_local) = match drawable {
        Drawable::Path {
            geometry,
            world_from_local,
            fill,
            pattern,
            stroke,
            ..
        } => (
            Some(Body::Path {
                geometry: geometry.clone(),
                fill: *fill,
                pattern: pattern.clone(),
                stroke: *stroke,
            }),
            None,
            world_from_local,
        ),
        Drawable::Mesh {
            mesh,
            world_from_local,
            color,
            texture,
        } => (
            Some(Body::Mesh {
                mesh: mesh.clone(),
                color: *color,
                texture: texture.clone(),
            }),
            None,
            world_from_local,
        ),
        Drawable::Terrain {
            landscape,
            world_from_local,
            color,
        } => (
            Some(Body::Terrain {
                landscape: landscape.clone(),
                color: *color,
            }),
            None,
            world_from_local,
        ),
        Drawable::Sprites {
            tile_sprites,
            world_from_local,
            color,
        } => (
            None,
            Some(tile_sprites.batches().map(|batch| Body::Sprites {
                sprites: batch.clone(),
                color: *color,
            })),
            world_from_local,
        ),
    };
    whole
        .into_iter()
        .chain(batches.into_iter().flatten())
        .map(move |body| Item {
            body,
            world_from_local,
            rank,
        })
}

fn key(item: &Item) -> Key {
    match &item.body {
        Body::Path { .. } | Body::Terrain { .. } => [0; 3],
        Body::Mesh { .. } => [1; 3],
        Body::EditMeshBatch { batch, .. } => [2, batch.order, 0],
        Body::Sprites { sprites, .. } => sprites.order,
    }
}

/// Whether a drawing is all so dark that it needs a light background, as most icons are.
pub fn is_dark(graph: &Graph) -> bool {
    let is_dim =
        |color: &Color| color.0[..3].iter().all(|&channel| channel < 0x48) || color.alpha() == 0;
    let mut drawables = graph
        .iter()
        .filter(|(_, placed)| !matches!(placed.node.kind, Kind::Artwork(_)))
        .flat_map(|(_, placed)| placed.drawables())
        .peekable();
    // Artwork has no colours to go by, and is usually made for a white page.
    let has_artwork = || {
        graph
            .iter()
            .any(|(_, placed)| matches!(placed.node.kind, Kind::Artwork(_)))
    };
    (drawables.peek().is_some() || has_artwork()) && drawables.all(|drawable| matches!(drawable, Drawable::Path { fill, stroke, .. } if is_dim(fill) && is_dim(stroke)))
}
