//! What a level holds, counted: for the table of objects, the grouped hierarchy and the statistics.

use std::{cell::OnceCell, collections::BTreeMap, sync::Arc};

use glam::{UVec2, Vec3};
use maquette_geom::Bitmap;
use maquette_scene::{Address, Document, Drawable, Graph, Kind, NodeId, Placed, Resource, Slot};
use maquette_workbench::{files::paths::file_name, tab::Tab};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rooms::{index::room_plan, plan::Plan};

/// A count of a level's objects and textures. It is taken between steps, so during a drag it names
/// nodes as they were.
pub struct SceneStats {
    /// The revision of the graph that was counted.
    pub revision: u64,
    /// The objects, in the hierarchy's order.
    pub objects: Vec<ObjectStats>,
    /// The pictures on meshes, largest first.
    pub textures: Vec<Picture>,
}

/// A node, with whatever is under it that is not counted on its own.
///
/// An instance stands for the meshes and shapes of its file. The entities and further instances in
/// that file are objects of their own, as is any part that is on a layer.
pub struct ObjectStats {
    pub address: Address,
    pub name: String,
    pub type_name: String,
    /// The room that the object is, is under, or stands in.
    pub room: Option<NodeId>,
    /// The layer that the object is on, by itself or through a node above it.
    pub layer: Option<String>,
    pub tag: String,
    pub position: Vec3,
    pub triangles: usize,
}

pub struct Picture {
    pub name: String,
    pub size: UVec2,
    /// The first object that uses the picture.
    pub user: Address,
}

/// What a node's descendants inherit from it.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    owner: Option<usize>,
    room: Option<NodeId>,
    layer: Option<&'a str>,
    is_in_entity: bool,
}

impl SceneStats {
    pub fn of(document: &Document, graph: &Graph, plan: &Plan) -> Self {
        let (mut objects, mut textures) = (Vec::<ObjectStats>::new(), Vec::new());
        let (mut names, mut seen) = (FxHashMap::default(), FxHashSet::default());
        name_pictures(document, &mut names, &mut FxHashSet::default());
        let tops = graph.children(Slot::ROOT).rev();
        let mut pending = Vec::from_iter(tops.map(|slot| (slot, Inherited::default())));
        while let Some((slot, mut inherited)) = pending.pop() {
            let placed = &graph[slot];
            let Placed { address, node, .. } = placed;
            inherited.layer = node.layer().or(inherited.layer);
            inherited.room = address
                .own()
                .filter(|_| node.room.is_some())
                .or(inherited.room);
            let is_entity = matches!(node.kind, Kind::Entity(_));
            let is_folder =
                node.kind == Kind::Group && node.room.is_none() && node.layer().is_none();
            let stands_apart = address.own().is_some()
                || matches!(node.kind, Kind::Entity(_) | Kind::Instance(_))
                || node.layer().is_some();
            if stands_apart && !is_folder && (is_entity || !inherited.is_in_entity) {
                let position = placed.world_from_node.translation.into();
                inherited.owner = Some(objects.len());
                objects.push(ObjectStats {
                    address: address.clone(),
                    name: node.name.clone(),
                    type_name: node.type_name().to_owned(),
                    room: inherited.room.or_else(|| Some(plan.room_at(position)?.id)),
                    layer: inherited.layer.map(str::to_owned),
                    tag: node.tag().unwrap_or_default().to_owned(),
                    position,
                    triangles: 0,
                });
            }
            inherited.is_in_entity |= is_entity;
            pending.extend(graph.children(slot).rev().map(|child| (child, inherited)));

            // An entity's own drawable is only its marker.
            let Some(owner) = inherited.owner.filter(|_| !is_entity) else {
                continue;
            };
            for drawable in placed.drawables() {
                let Drawable::Mesh { mesh, texture, .. } = drawable else {
                    continue;
                };
                objects[owner].triangles += mesh.triangles().len();
                let bitmaps = texture
                    .iter()
                    .flat_map(|texture| texture.lightmap.iter().chain([&texture.bitmap]));
                for bitmap in bitmaps.filter(|bitmap| seen.insert(Arc::as_ptr(bitmap))) {
                    textures.extend(names.remove(&Arc::as_ptr(bitmap)).map(|name| Picture {
                        name,
                        size: bitmap.size(),
                        user: objects[owner].address.clone(),
                    }));
                }
            }
        }
        textures.sort_by_key(|picture| std::cmp::Reverse(picture.bytes()));
        Self {
            revision: graph.revision(),
            objects,
            textures,
        }
    }

    pub fn triangles(&self) -> usize {
        self.objects.iter().map(|object| object.triangles).sum()
    }

    /// Counts the triangles of each room, with all that stands in it. The key `None` counts what is
    /// in no room.
    pub fn triangles_by_room(&self) -> BTreeMap<Option<NodeId>, usize> {
        let mut rooms = BTreeMap::new();
        for object in &self.objects {
            *rooms.entry(object.room).or_default() += object.triangles;
        }
        rooms
    }

    pub fn texture_bytes(&self) -> usize {
        self.textures.iter().map(Picture::bytes).sum()
    }
}

impl Picture {
    /// The memory that the picture takes, uncompressed and with its mipmaps.
    pub fn bytes(&self) -> usize {
        self.size.x as usize * self.size.y as usize * 4 * 4 / 3
    }
}

fn name_pictures(
    document: &Document,
    names: &mut FxHashMap<*const Bitmap, String>,
    visited: &mut FxHashSet<*const Document>,
) {
    for (_, resource) in document.resources() {
        match resource {
            Resource::Image(image) if let Ok(bitmap) = &image.content => {
                names.insert(Arc::as_ptr(bitmap), file_name(&image.path));
            }
            Resource::Prefab(prefab)
                if let Ok(file) = &prefab.content
                    && visited.insert(Arc::as_ptr(file)) =>
            {
                name_pictures(file, names, visited)
            }
            _ => {}
        }
    }
}

/// A tab's statistics, once they have been asked for. They are not counted again during a drag.
#[derive(Default)]
pub struct StatsCache(OnceCell<SceneStats>);

pub fn stats_of(tab: &Tab) -> &SceneStats {
    let cache = &tab.state::<StatsCache>().0;
    cache.get_or_init(|| SceneStats::of(tab.document(), tab.graph(), room_plan(tab)))
}
