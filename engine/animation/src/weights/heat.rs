//! Automatic weights, by the bone heat of Baran and Popović, "Automatic Rigging and Animation of 3D Characters".
//!
//! Each vertex is warmed by the nearest bone that it can see from inside the mesh, and the heat spreads over the
//! surface. A bone's weight is the temperature that the surface settles at while only that bone is hot. So a
//! hand takes no weight from the hip that it hangs beside.

use glam::Vec3;
use maquette_geom::{Influence, Ray, TriMesh};
use maquette_scene::{Address, Cancelled, Document, Progress};

use super::{shares, strongest, surface::Surface};

/// How many of the nearest bones a vertex looks for.
const MOST_TRIED: usize = 6;
/// How strongly a vertex that sees no bone is tied to the nearest. It follows its neighbours if it has any that do.
const UNSEEN: f64 = 1e-3;

/// How many times more strongly a vertex is tied to its bone than in the paper, where a paw takes a share of the nose.
const GRIP: f64 = 4.0;
/// The temperature that is taken off every weight, so that a bone's reach ends somewhere.
const CHILL: f64 = 0.02;

/// What a joint moves, in the world.
pub struct BoneShape {
    origin: Vec3,
    /// The joints under it.
    ends: Vec<Vec3>,
    /// The bone that leads to it, from the joint above.
    incoming: Vec3,
}

impl BoneShape {
    /// The shape of each of some joints, as they stand.
    pub fn of_all(document: &Document, joints: &[Address]) -> Vec<Self> {
        let origin = |joint: &Address| Vec3::from(document.world_from_node(joint).translation);
        let mut shapes = Vec::from_iter(joints.iter().map(|joint| Self {
            origin: origin(joint),
            ends: Vec::new(),
            incoming: Vec3::ZERO,
        }));
        for (index, joint) in joints.iter().enumerate() {
            let parent = document.parent_joint(joint);
            if let Some(parent) = joints
                .iter()
                .position(|other| Some(other) == parent.as_ref())
            {
                let end = shapes[index].origin;
                shapes[index].incoming = end - shapes[parent].origin;
                shapes[parent].ends.push(end);
            }
        }
        shapes
    }

    /// The last joint of a limb has no end, so its bone goes straight on for most of the way to the skin.
    /// A root that lies outside the skin, as on the ground between the feet, has no bone.
    fn segments(&self, skin: &TriMesh) -> Vec<[Vec3; 2]> {
        let ray = |direction| {
            skin.hit(Ray {
                origin: self.origin,
                direction,
            })
        };
        let is_outside = || {
            Vec3::AXES
                .into_iter()
                .any(|axis| ray(axis).or(ray(-axis)).is_none())
        };
        let enters = |end: &Vec3| {
            (end - self.origin).try_normalize().is_none_or(|way| {
                ray(way).is_some_and(|to_skin| to_skin < end.distance(self.origin))
            })
        };
        if self.incoming == Vec3::ZERO
            && !self.ends.is_empty()
            && self.ends.iter().all(enters)
            && is_outside()
        {
            return Vec::new();
        }
        let Some(direction) = self
            .incoming
            .try_normalize()
            .filter(|_| self.ends.is_empty())
        else {
            return [self.origin]
                .iter()
                .chain(&self.ends)
                .map(|&end| [self.origin, end])
                .collect();
        };
        let room = skin
            .hit(Ray {
                origin: self.origin,
                direction,
            })
            .unwrap_or(0.1 * self.incoming.length());
        vec![[self.origin, self.origin + direction * 0.8 * room]]
    }
}

/// The influences of some bones on each vertex of a mesh that is in the same space. There must be at least one
/// bone, and no more than 65,536.
pub fn automatic(
    mesh: &TriMesh,
    bones: &[BoneShape],
    progress: &Progress,
) -> Result<Vec<Influence>, Cancelled> {
    let surface = Surface::new(mesh);
    let bones = Vec::from_iter(bones.iter().map(|bone| bone.segments(&surface.mesh)));
    let count = surface.areas.len();
    let (mut nearest, mut couplings) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for vertex in 0..count {
        progress.report(0.2 * vertex as f32 / count as f32)?;
        let (sources, coupling) = heat_sources(&surface, vertex, &bones);
        nearest.push(sources);
        couplings.push(coupling);
    }
    // Until the end, weights are kept as they are and not as shares, so that those of later bones compare with them.
    let mut weights = vec![Vec::new(); count];
    for bone in (0..bones.len()).filter(|bone| nearest.iter().any(|sources| sources.contains(bone)))
    {
        progress.report(0.2 + 0.8 * bone as f32 / bones.len() as f32)?;
        let sources =
            Vec::from_iter(nearest.iter().map(|sources| {
                f64::from(u8::from(sources.contains(&bone))) / sources.len() as f64
            }));
        for (weights, temperature) in weights
            .iter_mut()
            .zip(surface.equilibrium(&couplings, &sources))
        {
            weights.extend(
                (temperature > CHILL).then_some((bone as u16, (temperature - CHILL) as f32)),
            );
        }
    }
    let influences = Vec::from_iter(weights.into_iter().zip(nearest).map(|(weights, nearest)| {
        Some(strongest(weights))
            .filter(|it| shares(it).next().is_some())
            .unwrap_or(strongest([(nearest[0] as u16, 1.0)]))
    }));
    Ok(surface
        .joined
        .iter()
        .map(|&vertex| influences[vertex as usize])
        .collect())
}

/// The bones that warm a vertex, and how strongly. There are several if they are equally near, as at a joint.
fn heat_sources(surface: &Surface, vertex: usize, bones: &[Vec<[Vec3; 2]>]) -> (Vec<usize>, f64) {
    let (at, normal) = (surface.mesh.positions()[vertex], surface.normals[vertex]);
    let hair = (surface.mesh.bounds().size().max_element() * 1e-4).max(1e-9);
    let way_to = |&[from, to]: &[Vec3; 2]| {
        let along = (at - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        from.lerp(to, along.clamp(0.0, 1.0)) - at
    };
    let by_length = |a: &Vec3, b: &Vec3| a.length_squared().total_cmp(&b.length_squared());
    let ways = bones.iter().map(|segments| {
        segments
            .iter()
            .map(way_to)
            .min_by(by_length)
            .unwrap_or(Vec3::MAX)
    });
    let mut ways = Vec::from_iter(ways.enumerate());
    ways.sort_by(|a, b| by_length(&a.1, &b.1));
    let is_seen = |way: Vec3| {
        let direction = way.normalize_or(-normal);
        let ray = Ray {
            origin: at + direction * hair,
            direction,
        };
        direction.dot(normal) < 0.1
            && surface
                .mesh
                .hit(ray)
                .is_none_or(|distance| distance >= way.length() - 2.0 * hair)
    };
    let seen = ways
        .iter()
        .take(MOST_TRIED)
        .find(|&&(_, way)| way != Vec3::MAX && is_seen(way));
    let &(_, way) = seen.unwrap_or(&ways[0]);
    let tied = ways
        .iter()
        .filter(|(_, other)| other.abs_diff_eq(way, 10.0 * hair));
    let coupling = GRIP * surface.areas[vertex] / f64::from(way.length().max(hair)).powi(2);
    (
        tied.map(|&(bone, _)| bone).collect(),
        (coupling * if seen.is_some() { 1.0 } else { UNSEEN }).max(1e-12),
    )
}
