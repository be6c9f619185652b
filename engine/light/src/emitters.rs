//! Choosing a glowing triangle by how much light it is likely to give to a point.
//!
//! The triangles are the leaves of a tree. Each step down takes one of four branches in proportion to
//! its power over its squared distance, so the lights of other rooms are seldom tried.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

/// Marks a child that is a triangle.
const LEAF: u32 = 1 << 31;

/// A triangle that glows.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub triangle: u32,
    pub corners: [Vec3A; 3],
    pub power: f32,
}

#[derive(Default)]
pub struct Emitters {
    nodes: Vec<Node>,
    /// Where each triangle hangs.
    leaves: FxHashMap<u32, Branch>,
}

/// A node, and one of its lanes.
type Branch = (usize, usize);

#[derive(Clone, Copy)]
struct Node {
    centres: [Vec4; 3],
    radii_squared: Vec4,
    /// They are shares of the node's own, and zero in spare lanes.
    powers: Vec4,
    children: [u32; 4],
    parent: Option<Branch>,
}

impl Emitters {
    pub fn new(mut emitters: Vec<Emitter>) -> Self {
        let mut tree = Self::default();
        if !emitters.is_empty() {
            tree.add_node(&mut emitters, None);
        }
        tree
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// A triangle for a point, and the chance that it had. `number` is below 1.
    pub fn choose(&self, point: Vec3A, mut number: f32) -> (u32, f32) {
        let (mut child, mut chance) = (0, 1.0);
        while child & LEAF == 0 {
            let node = &self.nodes[child as usize];
            let weights @ [a, b, c, d] = node.weights(point).to_array();
            let (starts, total) = (Vec4::new(0.0, a, a + b, a + b + c), a + b + c + d);
            let target = number.min(0.999_999) * total;
            let lane = ((starts.cmple(Vec4::splat(target)).bitmask() | 1).ilog2() & 3) as usize;
            number = (target - starts.to_array()[lane]) / weights[lane];
            (child, chance) = (node.children[lane], chance * (weights[lane] / total));
        }
        (child ^ LEAF, chance)
    }

    /// The chance that [`choose`](Self::choose) gives a triangle.
    pub fn chance_of(&self, point: Vec3A, triangle: u32) -> f32 {
        let Some(&leaf) = self.leaves.get(&triangle) else {
            return 0.0;
        };
        let branches = std::iter::successors(Some(leaf), |&(node, _)| self.nodes[node].parent);
        let shares = branches.map(|(node, lane)| {
            let weights = self.nodes[node].weights(point);
            weights[lane] / weights.element_sum()
        });
        shares.product()
    }

    fn add_node(&mut self, emitters: &mut [Emitter], parent: Option<Branch>) -> u32 {
        let power =
            |emitters: &[Emitter]| emitters.iter().map(|emitter| emitter.power).sum::<f32>();
        let (index, total) = (self.nodes.len(), power(emitters));
        // Rounding may lead to a spare lane, which then names some triangle that has no chance.
        let spare = LEAF | emitters[0].triangle;
        self.nodes.push(Node {
            centres: [Vec4::ZERO; 3],
            radii_squared: Vec4::ONE,
            powers: Vec4::ZERO,
            children: [spare; 4],
            parent,
        });
        let quarters = halve(emitters)
            .into_iter()
            .flat_map(halve)
            .filter(|group| !group.is_empty());
        for (lane, group) in quarters.enumerate() {
            let (min, max) = bounds(group);
            let node = &mut self.nodes[index];
            (0..3).for_each(|axis| node.centres[axis][lane] = min.midpoint(max)[axis]);
            node.radii_squared[lane] = (max - min).length_squared() / 4.0;
            node.powers[lane] = power(group) / total;
            self.nodes[index].children[lane] = match group {
                [only] => {
                    self.leaves.insert(only.triangle, (index, lane));
                    LEAF | only.triangle
                }
                _ => self.add_node(group, Some((index, lane))),
            };
        }
        index as u32
    }
}

impl Node {
    #[inline]
    fn weights(&self, point: Vec3A) -> Vec4 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.centres[axis] - point[axis]);
        self.powers / (x * x + y * y + z * z).max(self.radii_squared)
    }
}

/// Divides emitters across the longest side of their box.
fn halve(emitters: &mut [Emitter]) -> [&mut [Emitter]; 2] {
    let (min, max) = bounds(emitters);
    let axis = (max - min).max_position();
    let place = |emitter: &Emitter| emitter.corners.iter().sum::<Vec3A>()[axis];
    emitters.sort_by(|a, b| place(a).total_cmp(&place(b)));
    emitters.split_at_mut(emitters.len() / 2).into()
}

fn bounds(emitters: &[Emitter]) -> (Vec3A, Vec3A) {
    let corners = emitters.iter().flat_map(|emitter| emitter.corners);
    corners.fold((Vec3A::MAX, Vec3A::MIN), |(min, max), at| {
        (min.min(at), max.max(at))
    })
}
