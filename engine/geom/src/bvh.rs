//! A bounding volume hierarchy that follows edits.
//!
//! A few changes re-insert their leaves, so moving one object costs a walk down the tree. Many
//! changes, or a tree that insertions have made too deep, rebuild it by median splits.

use crate::{Aabb, Ray};

const NONE: u32 = u32::MAX;

/// Finds boxes by place. Keys are small integers, such as the slots of an arena.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    cells: Vec<Cell>,
    unused: Vec<u32>,
    root: Option<u32>,
    leaf_of_key: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    bounds: Aabb,
    parent: u32,
    /// A leaf holds `[key, NONE]`.
    children: [u32; 2],
}

impl Cell {
    fn key(&self) -> Option<u32> {
        (self.children[1] == NONE).then_some(self.children[0])
    }
}

impl Bvh {
    /// A box around everything.
    pub fn bounds(&self) -> Aabb {
        self.root.map_or(Aabb::EMPTY, |root| self.cell(root).bounds)
    }

    /// Gives each key its box, in order. An empty box removes the key.
    pub fn update(&mut self, changes: &[(u32, Aabb)]) {
        let cells = self.cells.len() - self.unused.len();
        if changes.len() > 8 + cells / 16 {
            return self.rebuild(changes);
        }
        let deepest_allowed = 32 + 2 * cells.max(1).ilog2();
        for (index, &(key, bounds)) in changes.iter().enumerate() {
            self.remove(key);
            if is_placeable(bounds) && self.insert(key, bounds) > deepest_allowed {
                return self.rebuild(&changes[index + 1..]);
            }
        }
    }

    /// Calls `visit` with each key whose box, and every box around it, passes `test`.
    pub fn query(&self, mut test: impl FnMut(Aabb) -> bool, mut visit: impl FnMut(u32)) {
        let mut pending = Vec::from_iter(self.root);
        while let Some(index) = pending.pop() {
            let cell = self.cell(index);
            if test(cell.bounds) {
                match cell.key() {
                    Some(key) => visit(key),
                    None => pending.extend(cell.children),
                }
            }
        }
    }

    /// The nearest key along a ray, and its distance. `hit` gives the exact distance to a key.
    pub fn nearest(&self, ray: Ray, mut hit: impl FnMut(u32) -> Option<f32>) -> Option<(u32, f32)> {
        let nearest = std::cell::Cell::new(None::<(u32, f32)>);
        let limit = || {
            nearest
                .get()
                .map_or(f32::INFINITY, |(_, distance)| distance)
        };
        self.query(
            |bounds| {
                ray.hit_aabb(bounds)
                    .is_some_and(|distance| distance <= limit())
            },
            |key| {
                if let Some(distance) = hit(key).filter(|&distance| distance < limit()) {
                    nearest.set(Some((key, distance)));
                }
            },
        );
        nearest.get()
    }

    fn cell(&self, index: u32) -> &Cell {
        &self.cells[index as usize]
    }

    fn allocate(&mut self, bounds: Aabb, children: [u32; 2]) -> u32 {
        let cell = Cell {
            bounds,
            parent: NONE,
            children,
        };
        let index = self.unused.pop().unwrap_or_else(|| {
            self.cells.push(cell);
            self.cells.len() as u32 - 1
        });
        self.cells[index as usize] = cell;
        match cell.key() {
            Some(key) => *grow_to(&mut self.leaf_of_key, key, NONE) = index,
            None => children
                .iter()
                .for_each(|&child| self.cells[child as usize].parent = index),
        }
        index
    }

    /// Returns the depth of the new leaf.
    fn insert(&mut self, key: u32, bounds: Aabb) -> u32 {
        let leaf = self.allocate(bounds, [key, NONE]);
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return 0;
        };
        // Edge length, unlike surface area, also tells flat and thin boxes apart.
        let girth = |bounds: Aabb| bounds.size().element_sum();
        let cost = |cell: &Cell| 2.0 * girth(cell.bounds.union(bounds)) - girth(cell.bounds);
        let mut depth = 1;
        while self.cell(sibling).key().is_none() {
            let [left, right] = self.cell(sibling).children;
            sibling = if cost(self.cell(left)) <= cost(self.cell(right)) {
                left
            } else {
                right
            };
            depth += 1;
        }
        let Cell {
            parent,
            bounds: sibling_bounds,
            ..
        } = *self.cell(sibling);
        let pair = self.allocate(bounds.union(sibling_bounds), [sibling, leaf]);
        self.replace_child(parent, sibling, pair);
        depth
    }

    fn remove(&mut self, key: u32) {
        let leaf = std::mem::replace(grow_to(&mut self.leaf_of_key, key, NONE), NONE);
        if leaf == NONE {
            return;
        }
        self.unused.push(leaf);
        let pair = self.cell(leaf).parent;
        if pair == NONE {
            self.root = None;
            return;
        }
        self.unused.push(pair);
        let Cell {
            parent,
            children: [left, right],
            ..
        } = *self.cell(pair);
        self.replace_child(parent, pair, if left == leaf { right } else { left });
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.cells[new as usize].parent = parent;
        if parent == NONE {
            self.root = Some(new);
            return;
        }
        let children = &mut self.cells[parent as usize].children;
        children[usize::from(children[1] == old)] = new;
        let mut ancestor = parent;
        while ancestor != NONE {
            let Cell {
                parent,
                children: [left, right],
                ..
            } = *self.cell(ancestor);
            self.cells[ancestor as usize].bounds =
                self.cell(left).bounds.union(self.cell(right).bounds);
            ancestor = parent;
        }
    }

    fn rebuild(&mut self, changes: &[(u32, Aabb)]) {
        let mut by_key: Vec<Aabb> = (self.leaf_of_key.iter())
            .map(|&leaf| {
                if leaf == NONE {
                    Aabb::EMPTY
                } else {
                    self.cell(leaf).bounds
                }
            })
            .collect();
        for &(key, bounds) in changes {
            *grow_to(&mut by_key, key, Aabb::EMPTY) = bounds;
        }
        let mut leaves: Vec<(u32, Aabb)> = (0..)
            .zip(by_key)
            .filter(|&(_, bounds)| is_placeable(bounds))
            .collect();
        *self = Self {
            cells: Vec::with_capacity(2 * leaves.len()),
            ..Self::default()
        };
        self.root = (!leaves.is_empty()).then(|| self.build(&mut leaves));
    }

    fn build(&mut self, leaves: &mut [(u32, Aabb)]) -> u32 {
        if let [(key, bounds)] = *leaves {
            return self.allocate(bounds, [key, NONE]);
        }
        let spread = Aabb::from_points(leaves.iter().map(|(_, bounds)| bounds.centre())).size();
        let axis = spread.max_position();
        let place = |bounds: &Aabb| bounds.min[axis] + bounds.max[axis];
        let middle = leaves.len() / 2;
        leaves.select_nth_unstable_by(middle, |a, b| place(&a.1).total_cmp(&place(&b.1)));
        let (low, high) = leaves.split_at_mut(middle);
        let children = [self.build(low), self.build(high)];
        self.allocate(
            children
                .iter()
                .map(|&child| self.cell(child).bounds)
                .collect(),
            children,
        )
    }
}

/// A box that has overflowed would spoil every box around it.
fn is_placeable(bounds: Aabb) -> bool {
    !bounds.is_empty() && bounds.size().is_finite()
}

fn grow_to<T: Copy>(items: &mut Vec<T>, index: u32, filler: T) -> &mut T {
    if items.len() <= index as usize {
        items.resize(index as usize + 1, filler);
    }
    &mut items[index as usize]
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::Vec3;

    use super::*;

    fn point(rng: &mut Rng) -> Vec3 {
        Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 20.0
    }

    #[test]
    fn answers_match_brute_force_through_random_edits() {
        for seed in 0..20 {
            let mut rng = Rng::with_seed(seed);
            let (mut bvh, mut boxes) = (Bvh::default(), [Aabb::EMPTY; 300]);
            for _ in 0..100 {
                let count = if rng.u8(..10) == 0 {
                    150
                } else {
                    rng.usize(1..6)
                };
                let changes = Vec::from_iter((0..count).map(|_| {
                    let min = point(&mut rng);
                    let bounds = Aabb {
                        min,
                        max: min + point(&mut rng) * 0.2,
                    };
                    (
                        rng.u32(..300),
                        if rng.u8(..4) == 0 {
                            Aabb::EMPTY
                        } else {
                            bounds
                        },
                    )
                }));
                changes
                    .iter()
                    .for_each(|&(key, bounds)| boxes[key as usize] = bounds);
                bvh.update(&changes);

                let origin = point(&mut rng);
                let ray = Ray {
                    origin,
                    direction: point(&mut rng) - origin,
                };
                let distance = |key: u32| ray.hit_aabb(boxes[key as usize]);
                let mut found = Vec::new();
                bvh.query(
                    |bounds| ray.hit_aabb(bounds).is_some(),
                    |key| found.push(key),
                );
                found.sort_unstable();

                assert_eq!(
                    found,
                    Vec::from_iter((0..300).filter(|&key| distance(key).is_some()))
                );
                assert_eq!(
                    bvh.nearest(ray, distance).map(|(_, distance)| distance),
                    (0..300).filter_map(distance).reduce(f32::min),
                );
                assert_eq!(bvh.bounds(), boxes.into_iter().collect());
            }
        }
    }
}
