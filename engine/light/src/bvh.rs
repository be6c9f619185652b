//! Finding what a ray meets, four boxes or four triangles at a time.
//!
//! Each node has four children. Boxes and triangles are stored by coordinate, so that each `Vec4`
//! operation is one SIMD instruction on all four.

mod split;

use std::array;

use glam::{Vec2, Vec3, Vec3A, Vec4, vec2};

use self::split::{Bounds, Item, split};

/// Marks a child that is an index into the leaves.
const LEAF: u32 = 1 << 31;
/// How far a triangle reaches past its edges, as a share of its size, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;
/// How many children can wait on a traversal's own stack. More are traversed by recursion.
const STACK: usize = 16;

/// A tree over triangles.
pub struct Bvh {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

/// Where a ray has met a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub triangle: u32,
    pub distance: f32,
    /// The shares of the second and third corners.
    pub shares: Vec2,
}

#[derive(Clone, Copy)]
struct Node {
    /// The least X, Y and Z of each child's box, and then the greatest.
    sides: [Vec4; 6],
    children: [u32; 4],
}

struct Leaf {
    corner: Lanes,
    edges: [Lanes; 2],
    triangles: [u32; 4],
}

/// Four vectors.
#[derive(Clone, Copy)]
struct Lanes([Vec4; 3]);

/// A ray, as each test needs it.
struct Traversal {
    origin: Lanes,
    direction: Lanes,
    inverse: Lanes,
    /// For each axis, the side of a box that the ray enters by, and the one that it leaves by.
    sides: [[usize; 2]; 3],
    reach: f32,
    nearest: Option<Hit>,
}

impl Bvh {
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        let mut bvh = Self {
            nodes: vec![Node::EMPTY],
            leaves: Vec::new(),
        };
        let mut items = Vec::from_iter((0..).zip(triangles).map(|(triangle, corners)| {
            let [a, b, c] = corners.map(Vec3A::from);
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let margin =
                (max - min).max_element() * 2.0 * OVERLAP + min.abs().max(max.abs()) * 1e-6;
            Item {
                triangle,
                bounds: Bounds {
                    min: min - margin,
                    max: max + margin,
                },
            }
        }));
        let mut pending = vec![(0, &mut items[..])];
        while let Some((node, items)) = pending.pop() {
            for (lane, (bounds, items)) in quarter(items).into_iter().enumerate() {
                for axis in 0..3 {
                    bvh.nodes[node].sides[axis][lane] = bounds.min[axis];
                    bvh.nodes[node].sides[axis + 3][lane] = bounds.max[axis];
                }
                bvh.nodes[node].children[lane] = if items.len() <= 4 {
                    bvh.leaves.push(Leaf::new(items, triangles));
                    LEAF | (bvh.leaves.len() as u32 - 1)
                } else {
                    pending.push((bvh.nodes.len(), items));
                    bvh.nodes.push(Node::EMPTY);
                    bvh.nodes.len() as u32 - 1
                };
            }
        }
        bvh
    }

    /// The nearest hit within reach of those that pass a test.
    pub fn nearest(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        reach: f32,
        counts: impl Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        self.trace::<false>(Traversal::new(origin, direction, reach), &counts)
    }

    /// Whether any hit within reach passes a test.
    pub fn is_blocked(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        reach: f32,
        counts: impl Fn(&Hit) -> bool,
    ) -> bool {
        self.trace::<true>(Traversal::new(origin, direction, reach), &counts)
            .is_some()
    }

    fn trace<const ANY: bool>(
        &self,
        mut ray: Traversal,
        counts: &impl Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        self.traverse::<ANY>(0, &mut ray, counts);
        ray.nearest
    }

    fn traverse<const ANY: bool>(
        &self,
        mut child: u32,
        ray: &mut Traversal,
        counts: &impl Fn(&Hit) -> bool,
    ) {
        let (mut waiting, mut count) = ([(0, 0.0); STACK], 0);
        loop {
            if child & LEAF != 0 {
                self.leaves[(child ^ LEAF) as usize].test(ray, counts);
                if ANY && ray.nearest.is_some() {
                    return;
                }
            } else if count + 3 > STACK {
                self.traverse::<ANY>(child, ray, counts);
            } else {
                let node = &self.nodes[child as usize];
                let (mut met, entries) = node.test(ray);
                if met != 0 {
                    let mut take = || {
                        let lane = met.trailing_zeros() as usize;
                        met &= met.wrapping_sub(1);
                        (lane < 4).then(|| (node.children[lane], entries[lane]))
                    };
                    let mut first = take().expect("some lane was met");
                    while let Some(mut other) = take() {
                        if !ANY && other.1 < first.1 {
                            std::mem::swap(&mut first, &mut other);
                        }
                        waiting[count] = other;
                        count += 1;
                    }
                    child = first.0;
                    continue;
                }
            }
            loop {
                let Some(last) = count.checked_sub(1) else {
                    return;
                };
                count = last;
                if waiting[last].1 <= ray.reach {
                    break child = waiting[last].0;
                }
            }
        }
    }
}

/// Up to four groups. The one with the largest box is split first, since most rays meet that.
fn quarter(items: &mut [Item]) -> Vec<(Bounds, &mut [Item])> {
    let mut groups = vec![(Bounds::of(items), items)];
    while groups.len() < 4 {
        let large = (0..groups.len()).filter(|&group| groups[group].1.len() > 4);
        let Some(largest) =
            large.max_by(|&a, &b| groups[a].0.area().total_cmp(&groups[b].0.area()))
        else {
            break;
        };
        let (_, items) = groups.swap_remove(largest);
        groups.extend(split(items).map(|half| (Bounds::of(half), half)));
    }
    groups
}

impl Hit {
    /// Whether it is so near to an edge that the ray may meet the next triangle too.
    pub fn is_on_edge(&self) -> bool {
        self.shares
            .min_element()
            .min(1.0 - self.shares.element_sum())
            < 2.0 * OVERLAP
    }
}

impl Node {
    const EMPTY: Self = {
        let (high, low) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        Self {
            sides: [high, high, high, low, low, low],
            children: [0; 4],
        }
    };

    /// A bit for each box that the ray meets, and the distance at which it enters each.
    #[inline(always)]
    fn test(&self, ray: &Traversal) -> (u32, [f32; 4]) {
        let distance = |axis: usize, end: usize| {
            (self.sides[ray.sides[axis][end]] - ray.origin.0[axis]) * ray.inverse.0[axis]
        };
        let entry = distance(0, 0)
            .max(distance(1, 0))
            .max(distance(2, 0).max(Vec4::ZERO));
        let exit = distance(0, 1)
            .min(distance(1, 1))
            .min(distance(2, 1).min(Vec4::splat(ray.reach)));
        (entry.cmple(exit).bitmask(), entry.to_array())
    }
}

impl Leaf {
    /// The spare lanes have triangles of no area, which no ray meets.
    fn new(own: &[Item], triangles: &[[Vec3; 3]]) -> Self {
        let corners: [_; 4] = array::from_fn(|lane| {
            own.get(lane)
                .map_or([Vec3::ZERO; 3], |item| triangles[item.triangle as usize])
        });
        Self {
            corner: Lanes::of(corners.map(|[a, ..]| a)),
            edges: [1, 2].map(|end| Lanes::of(corners.map(|corners| corners[end] - corners[0]))),
            triangles: array::from_fn(|lane| own.get(lane).map_or(0, |item| item.triangle)),
        }
    }

    /// Möller and Trumbore's test.
    #[inline(always)]
    fn test(&self, ray: &mut Traversal, counts: &impl Fn(&Hit) -> bool) {
        let [first, second] = self.edges;
        let offset = ray.origin.minus(self.corner);
        let (swept, turned) = (ray.direction.cross(second), offset.cross(first));
        let scale = Vec4::ONE / first.dot(swept);
        let (u, v) = (offset.dot(swept) * scale, ray.direction.dot(turned) * scale);
        let distance = second.dot(turned) * scale;
        let least = Vec4::splat(-OVERLAP);
        let is_inside = u.cmpge(least) & v.cmpge(least) & (Vec4::ONE - u - v).cmpge(least);
        let mut met =
            (is_inside & distance.cmpgt(Vec4::ZERO) & distance.cmplt(Vec4::splat(ray.reach)))
                .bitmask();
        while met != 0 {
            let lane = met.trailing_zeros() as usize & 3;
            met &= met - 1;
            let hit = Hit {
                triangle: self.triangles[lane],
                distance: distance[lane],
                shares: vec2(u[lane], v[lane]),
            };
            if hit.distance < ray.reach && counts(&hit) {
                (ray.reach, ray.nearest) = (hit.distance, Some(hit));
            }
        }
    }
}

impl Traversal {
    #[inline(always)]
    fn new(origin: Vec3A, direction: Vec3A, reach: f32) -> Self {
        // An infinite inverse would make no number of a ray that lies in a box's side.
        let inverse = direction
            .recip()
            .clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        Self {
            origin: Lanes::splat(origin),
            direction: Lanes::splat(direction),
            inverse: Lanes::splat(inverse),
            sides: array::from_fn(|axis| {
                if inverse[axis] < 0.0 {
                    [axis + 3, axis]
                } else {
                    [axis, axis + 3]
                }
            }),
            reach: reach.min(f32::MAX),
            nearest: None,
        }
    }
}

impl Lanes {
    fn of(vectors: [Vec3; 4]) -> Self {
        Self(array::from_fn(|axis| {
            vectors.map(|vector| vector[axis]).into()
        }))
    }

    #[inline(always)]
    fn splat(vector: Vec3A) -> Self {
        Self(vector.to_array().map(Vec4::splat))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a - x, b - y, c - z])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        a * x + b * y + c * z
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }
}

#[cfg(test)]
mod tests {
    use maquette_geom::Ray;

    use super::*;

    #[test]
    fn the_tree_finds_what_trying_every_triangle_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        for count in [1, 3, 5, 700] {
            let triangles = Vec::from_iter((0..count).map(|_| {
                let middle = vector();
                [(); 3].map(|()| middle + vector() * 0.4)
            }));
            let (bvh, mut hits) = (Bvh::new(&triangles), 0);
            for _ in 0..2000 {
                let ray = Ray {
                    origin: vector(),
                    direction: vector().normalize(),
                };
                let expected = triangles
                    .iter()
                    .filter_map(|&corners| ray.hit_triangle(corners))
                    .reduce(f32::min);
                let (origin, direction) = (ray.origin.into(), ray.direction.into());
                let found = bvh
                    .nearest(origin, direction, f32::INFINITY, |_| true)
                    .map(|hit| hit.distance);
                assert!(
                    (found.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-3,
                    "{found:?} {expected:?}"
                );
                assert_eq!(
                    bvh.is_blocked(origin, direction, f32::INFINITY, |_| true),
                    expected.is_some()
                );
                hits += usize::from(found.is_some());
            }
            assert!(hits > 0);
        }
    }
}
