//! What a document shows to the light.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_geom::{Aabb, Alpha, Color, Lamp, Ray, Sky, Source, Texture, TriMesh};
use maquette_scene::{Address, Atmosphere, Drawable, Graph, Kind, Node, Probe, Slot, Value};

use crate::{hash::hash_of, world::World};

/// The meshes and the lights of a level.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The meshes that stand still.
    pub parts: Vec<Part>,
    /// The suns, point lights and spots.
    pub lamps: Vec<Lamp>,
    /// The light from far away.
    pub sky: Option<Sky>,
    /// The light of an even sky, besides that one. With none set and no sky, it is the usual one.
    pub ambient: Option<Color>,
    /// The texels to the metre of a part whose scale is 1.
    pub density: f32,
}

/// One copy of a mesh.
#[derive(Clone, Debug)]
pub struct Part {
    /// What its lightmap is found by.
    pub address: Address,
    /// What messages call it.
    pub name: String,
    /// Its triangles.
    pub mesh: Arc<TriMesh>,
    /// Where it stands.
    pub world_from_local: Affine3A,
    /// Multiplies the texture.
    pub color: Color,
    /// Its material. One that has a lightmap gives off that light, and is given no other.
    pub texture: Texture,
    /// Multiplies the density. At zero it blocks and bounces light, and has no lightmap.
    pub scale: f32,
    /// Whether the backs of its triangles are the side that is lit.
    pub is_inside_out: bool,
}

/// What the fields of a level's root say about baking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Texels to the metre.
    pub density: f32,
    /// Whether meshes that came with lightmaps are given new ones.
    pub relights: bool,
}

impl Settings {
    /// The key of the density.
    pub const DENSITY: &str = "lightmap_density";
    /// The key of whether to relight.
    pub const RELIGHT: &str = "lightmap_relight";
    /// The key by which any node multiplies the density of itself and of all under it.
    pub const SCALE: &str = "lightmap_scale";
    /// The scale of a terrain and its props, unless it sets another. It is large, and has no fine detail.
    const TERRAIN_SCALE: f32 = 0.25;
    /// The least and the greatest density.
    pub const DENSITIES: [f32; 2] = [0.01, 256.0];

    /// Reads a root's fields.
    pub fn of(root: &Node) -> Self {
        let [least, most] = Self::DENSITIES;
        Self {
            density: number(root, Self::DENSITY).map_or(8.0, |density| density.clamp(least, most)),
            relights: root.fields.get(Self::RELIGHT) == Some(&Value::Bool(true)),
        }
    }

    /// The scale of a node's lightmap. It is zero for what may move, and so is lit by probes: skinned
    /// meshes, and entities that are not furniture, unless they set another.
    pub fn scale_of(graph: &Graph, slot: Slot) -> f32 {
        let lineage = [slot].into_iter().chain(graph.ancestors(slot));
        let mut scales = lineage.map(|slot| &graph[slot].node).filter_map(|node| {
            number(node, Self::SCALE).or(match node.kind {
                Kind::Entity(_) if !is_furniture(node) => Some(0.0),
                Kind::Terrain(_) => Some(Self::TERRAIN_SCALE),
                _ => None,
            })
        });
        match graph[slot].is_skinned() {
            true => 0.0,
            false => scales.next().map_or(1.0, |scale| scale.clamp(0.0, 64.0)),
        }
    }
}

impl Scene {
    /// All that a graph shows.
    pub fn of(graph: &Graph) -> Self {
        let root = &graph[Slot::ROOT].node;
        let settings = Settings::of(root);
        let lamps = Vec::from_iter(graph.iter().filter_map(|(_, placed)| placed.lamp()));
        let parts = graph
            .iter()
            .filter_map(|(slot, _)| Part::of(graph, slot, settings));
        Self {
            parts: parts
                .map(|part| Part {
                    is_inside_out: part.is_a_room_for(&lamps),
                    ..part
                })
                .collect(),
            lamps,
            sky: graph.sky().cloned(),
            ambient: Atmosphere::of(root).ambient,
            density: settings.density,
        }
    }

    /// A hash of all that a bake of it depends on.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint_with(&World::of(self))
    }

    /// Whether anything in it gives light. The usual ambient light does not count, since nobody chose it.
    pub fn has_light(&self) -> bool {
        let shines = |light: Vec3| light.max_element() > 0.0;
        self.lamps.iter().any(|lamp| shines(lamp.light()))
            || self.sky.as_ref().is_some_and(|sky| sky.strength > 0.0)
            || self
                .ambient
                .is_some_and(|ambient| shines(ambient.to_linear().truncate()))
            || self
                .parts
                .iter()
                .any(|part| part.texture.glows() || part.texture.lightmap.is_some())
    }

    /// The light of its even sky.
    pub fn ambient_light(&self) -> Vec3 {
        let usual = if self.sky.is_some() {
            Color::BLACK
        } else {
            Atmosphere::USUAL_AMBIENT
        };
        self.ambient.unwrap_or(usual).to_linear().truncate()
    }

    pub(crate) fn fingerprint_with(&self, world: &World) -> u64 {
        hash_of(&(world, self.details(), self.density))
    }

    /// A hash of all but its lamps.
    pub(crate) fn setting_with(&self, world: &World) -> u64 {
        let World {
            meshes,
            objects,
            pictures,
            masks,
            lamps: _,
            sky,
            sky_rotation,
        } = world;
        hash_of(&(
            meshes,
            objects,
            pictures,
            masks,
            sky,
            sky_rotation,
            self.details(),
            self.density,
        ))
    }

    /// What a bake depends on in each part, and a world does not hold.
    fn details(&self) -> Vec<(&Address, f32, u64)> {
        let parts = self.parts.iter();
        parts
            .map(|part| {
                (
                    &part.address,
                    part.scale,
                    hash_of(&(part.mesh.normals(), part.mesh.lightmap_uvs())),
                )
            })
            .collect()
    }
}

impl Part {
    fn of(graph: &Graph, slot: Slot, settings: Settings) -> Option<Self> {
        let placed = &graph[slot];
        let (mesh, world_from_local, color, texture) =
            placed
                .drawables()
                .find_map(|drawable| match &*drawable.simplified() {
                    &Drawable::Mesh {
                        ref mesh,
                        world_from_local,
                        color,
                        ref texture,
                    } => Some((mesh.clone(), world_from_local, color, texture.clone())),
                    _ => None,
                })?;
        let scale = Settings::scale_of(graph, slot);
        if !placed.visible || !mesh.casts_shadows() || mesh.triangles().is_empty() || scale == 0.0 {
            return None;
        }
        let mut texture = texture.unwrap_or_else(Texture::blank);
        texture.lightmap.take_if(|_| settings.relights);
        let is_lit =
            texture.lightmap.is_none() && !texture.factors().is_unlit && !mesh.has_strokes();
        Some(Self {
            address: placed.address.clone(),
            name: placed.node.name.clone(),
            mesh,
            world_from_local,
            color,
            texture,
            scale: if is_lit { scale } else { 0.0 },
            is_inside_out: false,
        })
    }

    /// The box around it in the world.
    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(self.world_from_local)
    }

    /// It is -1 if the lit side of a triangle in the world is the one from which it runs clockwise.
    pub(crate) fn winding(&self) -> f32 {
        let is_mirrored = self.world_from_local.matrix3.determinant() < 0.0;
        if is_mirrored == self.is_inside_out {
            1.0
        } else {
            -1.0
        }
    }

    /// Whether it is a solid with a lamp well inside it, as when one cube is used for a room.
    fn is_a_room_for(&self, lamps: &[Lamp]) -> bool {
        const ELBOW_ROOM: f32 = 0.2;
        const LEAST_WIDTH: f32 = 1.5;
        let bounds = self.bounds();
        let is_roomy = bounds.size().min_element() >= LEAST_WIDTH
            && self.color.is_opaque()
            && !self.is_blended();
        let holds = |origin: Vec3| {
            let distances = Probe::FACINGS.into_iter().map(|direction| {
                let ray = Ray { origin, direction }.transformed(self.world_from_local.inverse());
                let ([a, b, c], distance) = self.mesh.hit_triangle(ray)?;
                ((b - a).cross(c - a).dot(ray.direction) > 0.0 && distance >= ELBOW_ROOM)
                    .then_some(distance)
            });
            let distances = distances.collect::<Option<Vec<_>>>();
            distances.is_some_and(|all| (0..3).all(|axis| all[axis] + all[axis + 3] >= LEAST_WIDTH))
        };
        is_roomy && lamps.iter().any(|lamp| {
            !self.is_fixture_of(lamp) && matches!(lamp.source, Source::Point { at, .. } if bounds.distance_to(at) == 0.0 && holds(at))
        })
    }

    /// Whether light passes through all of it, as through tinted glass or a flame.
    pub(crate) fn is_translucent(&self) -> bool {
        !self.color.is_opaque() || (self.is_blended() && self.texture.glows())
    }

    fn is_blended(&self) -> bool {
        self.texture.sampling.alpha == Alpha::Blend
    }

    /// Whether it is the glowing shade around a lamp, which lets that lamp's light out.
    pub(crate) fn is_fixture_of(&self, lamp: &Lamp) -> bool {
        self.texture.glows()
            && matches!(lamp.source, Source::Point { at, .. } if self.bounds().distance_to(at) <= 0.25)
            && self.bounds().size().max_element() < 3.0
    }
}

/// Whether an entity is solid because its class is. A creature or a door that has been made solid still moves.
fn is_furniture(entity: &Node) -> bool {
    const SOLID: &str = "is_solid";
    let default = entity
        .class()
        .and_then(|class| class.field(SOLID))
        .map(|field| &field.default);
    default == Some(&Value::Bool(true)) && entity.class_value(SOLID) == Some(Value::Bool(true))
}

fn number(node: &Node, key: &str) -> Option<f32> {
    match node.fields.get(key)? {
        &Value::Number(number) => Some(number as f32),
        _ => None,
    }
}
