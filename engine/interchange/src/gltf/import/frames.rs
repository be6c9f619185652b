//! Where a file's nodes are, in double precision, and how they move when the origin does.
//!
//! A far model may owe its distance to the translation of any node, or to its vertices. So a node
//! that stands far from the new origin has its own origin shifted there, and what it holds is
//! shifted back. All vectors here are in glTF's axes.

use glam::{DAffine3, DVec3, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{accessors::Accessor, data::Data, hierarchy::Hierarchy};
use crate::{
    gltf::{schema, space::unit_rotation},
    origin,
};

/// How many of a primitive's vertices are looked at to tell where it is.
const SAMPLES: usize = 16;

/// The lists have an entry for each node of the file.
pub struct Frames<'a> {
    parents: &'a [Option<usize>],
    /// The point of the file that becomes the document's origin.
    pub origin: DVec3,
    pub world_from_node: Vec<DAffine3>,
    /// The point of each node's own space that becomes its origin.
    pub shifts: Vec<DVec3>,
}

impl<'a> Frames<'a> {
    pub fn new(data: &Data, hierarchy: &'a Hierarchy) -> Self {
        let nodes = &data.root.nodes;
        let mut world_from_node = vec![DAffine3::IDENTITY; nodes.len()];
        let (mut points, mut samples) = (Vec::new(), FxHashMap::default());
        for &index in &hierarchy.order {
            let above = hierarchy.parents[index].map(|parent| world_from_node[parent]);
            let world = above.unwrap_or_default() * parent_from_node(&nodes[index]);
            world_from_node[index] = world;
            if hierarchy.is_bone[index] {
                points.push(world.translation);
            } else if let (Some(mesh), None) = (nodes[index].mesh, nodes[index].skin) {
                let vertices = (samples.entry(mesh))
                    .or_insert_with(|| sample_vertices(data, mesh).unwrap_or_default());
                points.extend(vertices.iter().map(|&at| world.transform_point3(at)));
            }
        }
        let origin = origin::choose(points);

        let channels = (data.root.animations.iter()).flat_map(|animation| &animation.channels);
        let animated = FxHashSet::from_iter(channels.filter_map(|channel| channel.target.node));
        let shift = |(index, node): (usize, &schema::Node)| {
            let world = world_from_node[index];
            let is_pivot = hierarchy.is_bone[index] || animated.contains(&index);
            let holds_any = node.mesh.is_some() || !node.children.is_empty();
            let is_far =
                origin != DVec3::ZERO && world.translation.distance(origin) > origin.length() / 2.0;
            (is_far && holds_any && !is_pivot && node.skin.is_none())
                .then(|| world.inverse().transform_point3(origin))
                .filter(|shift| shift.is_finite())
                .unwrap_or_default()
        };
        Self {
            parents: &hierarchy.parents,
            shifts: nodes.iter().enumerate().map(shift).collect(),
            origin,
            world_from_node,
        }
    }

    /// What a node's translation becomes.
    pub fn translation(&self, index: usize, node: &schema::Node) -> Vec3 {
        self.in_parent(
            index,
            parent_from_node(node).transform_point3(self.shifts[index]),
        )
    }

    /// What a point in the space of a node's parent becomes.
    pub fn in_parent(&self, index: usize, point: DVec3) -> Vec3 {
        let shift = self.parents[index].map_or(self.origin, |parent| self.shifts[parent]);
        (point - shift).as_vec3()
    }
}

fn parent_from_node(node: &schema::Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(matrix),
        None => DAffine3::from_scale_rotation_translation(
            node.scale.unwrap_or(Vec3::ONE).as_dvec3(),
            (unit_rotation(node.rotation.unwrap_or(Quat::IDENTITY)).as_dquat()).normalize(),
            node.translation.unwrap_or_default(),
        ),
    }
}

/// A few vertices of a mesh. Whatever is wrong with it is reported when it is read whole.
fn sample_vertices(data: &Data, mesh: usize) -> Option<Vec<DVec3>> {
    let primitive = data.root.meshes.get(mesh)?.primitives.first()?;
    let positions = Accessor::open(data, *primitive.attributes.get("POSITION")?, &[3], "").ok()?;
    let count = positions.count();
    let some = positions.pick((0..count).step_by(count.div_ceil(SAMPLES).max(1)));
    let widen = |at| Vec3::from_array(at).as_dvec3();
    Some(some.ok()?.into_iter().map(widen).collect())
}
