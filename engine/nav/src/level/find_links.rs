//! Finding where a walker could jump, drop or climb.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use maquette_geom::Ray;
use maquette_scene::{Cancelled, Graph, Progress};

use super::{Level, Link, LinkKind, Place, links::HIGHEST_JUMP};
use crate::Side;

/// These are in metres. A jump is measured between the edges of the walkmesh.
const LONGEST_JUMP: f32 = 3.0;

const DEEPEST_DROP: f32 = 4.0;
/// Two links whose ends are both this near are one.
const SPACING: f32 = 5.0;
/// A link must spare a walk that is this much longer than itself.
const LEAST_SAVING: f32 = 8.0;

impl Level {
    /// The links that would spare a long walk or lead somewhere new, besides those that the level has. A ladder
    /// is anything with that word in its name.
    pub fn find_links(&self, graph: &Graph, progress: &Progress) -> Result<Vec<Link>, Cancelled> {
        let mut candidates = self.ladders(graph);
        let mut leaps = Vec::new();
        for (index, side) in (0..self.ground.cells.len() as u32)
            .flat_map(Side::of_face)
            .enumerate()
        {
            progress.report(0.5 * index as f32 / (3 * self.ground.cells.len()) as f32)?;
            if self.ground.across(side).is_none() {
                let [from, to] = [side, side.next()].map(|side| self.ground.pivot(side).at);
                let (outward, count) = (
                    -(to - from).xy().perp().normalize_or_zero().extend(0.0),
                    from.distance(to).ceil(),
                );
                let starts = (0..count as u32)
                    .map(|step| from.lerp(to, (step as f32 + 0.5) / count) - outward * 0.05);
                leaps.extend(starts.filter_map(|start| self.leap(graph, start, outward)));
            }
        }
        leaps.sort_by(|a, b| {
            a.ends[0]
                .distance(a.ends[1])
                .total_cmp(&b.ends[0].distance(b.ends[1]))
        });
        candidates.extend(leaps);

        let mut links = self.links.clone();
        for (index, link) in candidates.iter().enumerate() {
            progress.report(0.5 + 0.5 * index as f32 / candidates.len() as f32)?;
            let is_near = |a: Vec3, b: Vec3| {
                a.xy().distance(b.xy()) < SPACING && (a.z - b.z).abs() < HIGHEST_JUMP / 2.0
            };
            let [from, to] = link.ends;
            let is_alike = |&Link {
                                ends: [start, end],
                                is_two_way,
                                ..
                            }: &Link| {
                is_near(start, from) && is_near(end, to)
                    || is_two_way && is_near(start, to) && is_near(end, from)
            };
            let on_foot = || self.walk(self.locate(from)?, self.locate(to)?);
            if !links.iter().any(is_alike)
                && on_foot().is_none_or(|path| path.length > from.distance(to) + LEAST_SAVING)
            {
                links.push(*link);
            }
        }
        Ok(links.split_off(self.links.len()))
    }

    /// The link to the first ground that lies outwards from a point of an edge, if nothing is in the way.
    fn leap(&self, graph: &Graph, from: Vec3, outward: Vec3) -> Option<Link> {
        const STEP: f32 = 0.25;
        let landing = (1..=(LONGEST_JUMP / STEP) as u8).find_map(|step| {
            let over = from + outward * STEP * f32::from(step) + Vec3::Z * HIGHEST_JUMP;
            self.under(over)
                .filter(|place| from.z - place.point.z <= DEEPEST_DROP)
        });
        let to = landing?.point;

        let is_scenery = |slot| graph[slot].node.has_surface() || graph[slot].solid.is_some();
        let is_blocked = |start: Vec3, end: Vec3| {
            let hit = (end - start).try_normalize().and_then(|direction| {
                graph.cast(
                    Ray {
                        origin: start,
                        direction,
                    },
                    &is_scenery,
                )
            });
            hit.is_some_and(|hit| hit.point().distance(start) < start.distance(end))
        };
        // The body goes across at the height of the upper end, and from there down to each.
        let level = from.z.max(to.z);
        let across = [0.3, 1.0, 1.7].map(|lift| [from, to].map(|end| end.with_z(level + lift)));
        let down = [from, to].map(|end| [end.with_z(level + 1.7), end + Vec3::Z * 0.3]);
        let is_clear = across
            .into_iter()
            .chain(down)
            .all(|[start, end]| !is_blocked(start, end));
        is_clear.then(|| Link::between([from, to]))
    }

    fn ladders(&self, graph: &Graph) -> Vec<Link> {
        let named = graph.iter().filter(|(_, placed)| {
            placed.visible
                && !placed.node.is_a(Link::CLASS)
                && placed.node.name.to_lowercase().contains("ladder")
        });
        let ladder = |slot| {
            let bounds = graph.extent(slot, Affine3A::IDENTITY);
            // A ladder's rails often stand a metre over the floor that it leads to.
            let near = |height: f32, reach| {
                self.nearest(bounds.centre().with_z(height))
                    .filter(|place: &Place| {
                        place.point.distance(bounds.centre().with_z(height)) < reach
                    })
            };
            let ends = [
                near(bounds.min.z, 1.5)?.point,
                near(bounds.max.z, 2.0)?.point,
            ];
            Some(Link::between(ends)).filter(|link| link.kind == LinkKind::Ladder)
        };
        named.filter_map(|(slot, _)| ladder(slot)).collect()
    }
}
