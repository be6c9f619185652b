//! Dividing triangles in two by the surface area heuristic.

use glam::Vec3A;

/// How many places along each axis are tried.
const BINS: usize = 16;

#[derive(Clone, Copy)]
pub struct Item {
    pub triangle: u32,
    pub bounds: Bounds,
}

/// A box that fits SIMD registers.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

/// Reorders at least two items into the two groups that rays will be quickest to search.
pub fn split(items: &mut [Item]) -> [&mut [Item]; 2] {
    let middles = items.iter().map(|item| Bounds {
        min: item.bounds.middle(),
        max: item.bounds.middle(),
    });
    let Bounds { min, max } = middles.fold(Bounds::EMPTY, Bounds::union);
    let scale = BINS as f32 / (max - min).max(Vec3A::splat(1e-20));
    let bin_of = |item: &Item, axis: usize| {
        (((item.bounds.middle() - min) * scale)[axis] as usize).min(BINS - 1)
    };
    let mut bins = [[(Bounds::EMPTY, 0_usize); BINS]; 3];
    for item in &*items {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (bounds, count) = &mut bins[bin_of(item, axis)];
            (*bounds, *count) = (bounds.union(item.bounds), *count + 1);
        }
    }

    // A leaf costs the same however few of its four lanes are used.
    let running_cost = |(bounds, count): &mut (Bounds, usize), bin: &(Bounds, usize)| {
        (*bounds, *count) = (bounds.union(bin.0), *count + bin.1);
        Some(if *count == 0 {
            f32::INFINITY
        } else {
            bounds.area() * count.div_ceil(4) as f32
        })
    };
    let mut best = (f32::INFINITY, 0, 0);
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = [0.0; BINS];
        let from_top = bins.iter().rev().scan((Bounds::EMPTY, 0), running_cost);
        above
            .iter_mut()
            .rev()
            .zip(from_top)
            .for_each(|(slot, cost)| *slot = cost);
        for (last, below) in bins[..BINS - 1]
            .iter()
            .scan((Bounds::EMPTY, 0), running_cost)
            .enumerate()
        {
            if below + above[last + 1] < best.0 {
                best = (below + above[last + 1], axis, last);
            }
        }
    }

    let (cost, axis, last) = best;
    let mut count = 0;
    for index in 0..items.len() {
        if bin_of(&items[index], axis) <= last {
            items.swap(index, count);
            count += 1;
        }
    }
    // Triangles that all have one middle can be divided anywhere.
    let count = if cost.is_finite() {
        count
    } else {
        items.len() / 2
    };
    items.split_at_mut(count).into()
}

impl Bounds {
    const EMPTY: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
    };

    pub fn of(items: &[Item]) -> Self {
        items
            .iter()
            .map(|item| item.bounds)
            .fold(Self::EMPTY, Self::union)
    }

    /// Half the area of its sides.
    pub fn area(self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn middle(self) -> Vec3A {
        self.min.midpoint(self.max)
    }
}
