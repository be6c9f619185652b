//! Filled and stroked paths: their triangles, their extent and what lies on them.

use glam::{Affine2, Vec2};
use lyon_tessellation::{self as lyon, BuffersBuilder, VertexBuffers};
use serde::{Deserialize, Serialize};

use crate::{
    Frustum, Path, Rect,
    path::{from_lyon, to_lyon},
};

/// The area that a path covers when it is filled, stroked or both. It has no colours.
#[derive(Clone, Debug, PartialEq)]
pub struct PathGeometry {
    /// The outline.
    pub path: Path,
    /// How it is filled, if it is.
    pub fill: Option<FillRule>,
    /// How it is stroked, if it is.
    pub stroke: Option<Pen>,
}

/// Which points are inside a path that overlaps itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FillRule {
    /// Those that it winds around on balance.
    #[default]
    NonZero,
    /// Those that it winds around an odd number of times.
    EvenOdd,
}

/// The form of a stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// From side to side.
    pub width: f32,
    /// The form of open ends.
    pub cap: Cap,
    /// The form of corners.
    pub join: Join,
    /// The longest mitre, in widths. A longer one is bevelled.
    pub mitre_limit: f32,
}

/// The end of a stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cap {
    /// A half disc.
    #[default]
    Round,
    /// Cut off at the end point.
    Butt,
    /// Cut off half a width beyond the end point.
    Square,
}

/// The corner of a stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Join {
    /// An arc.
    #[default]
    Round,
    /// A point, or a bevel if that would be over the mitre limit.
    Mitre,
    /// Cut straight across.
    Bevel,
}

/// Indexed triangles in a plane, wound either way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tessellation {
    /// The corners.
    pub vertices: Vec<Vec2>,
    /// How each vertex moves as half the stroke's width grows by one. Zero for a fill.
    pub spreads: Vec<Vec2>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Pen {
    /// One with round ends and corners.
    pub const fn round(width: f32) -> Self {
        Self {
            width,
            cap: Cap::Round,
            join: Join::Round,
            mitre_limit: 4.0,
        }
    }
}

impl PathGeometry {
    /// The path and half a stroke around it: the path's size as a person would measure it.
    pub fn bounds(&self) -> Rect {
        self.path.bounds().expanded(self.half_width())
    }

    /// A rectangle that also holds any mitres and square caps.
    pub fn ink_bounds(&self) -> Rect {
        let reach = match self.stroke {
            Some(Pen {
                join: Join::Mitre,
                mitre_limit,
                ..
            }) => mitre_limit.max(1.5),
            _ => 1.5,
        };
        self.path.bounds().expanded(self.half_width() * reach)
    }

    /// Whether a tighter tolerance would give other triangles.
    pub fn is_curved(&self) -> bool {
        self.path.knots().any(|knot| !knot.is_corner())
            || self.stroke.is_some_and(|pen| {
                pen.join == Join::Round
                    || pen.cap == Cap::Round && self.path.contours.iter().any(|c| !c.closed)
            })
    }

    /// Triangles of the fill, within `tolerance` of its true edge.
    pub fn tessellate_fill(&self, tolerance: f32) -> Tessellation {
        let Some(rule) = self.fill else {
            return Tessellation::default();
        };
        let rule = match rule {
            FillRule::NonZero => lyon::FillRule::NonZero,
            FillRule::EvenOdd => lyon::FillRule::EvenOdd,
        };
        self.tessellate(tolerance, |path, _, out| {
            let options = lyon::FillOptions::tolerance(LYON_TOLERANCE).with_fill_rule(rule);
            let mut out = BuffersBuilder::new(out, |vertex: lyon::FillVertex| {
                (vertex.position(), Vec2::ZERO)
            });
            lyon::FillTessellator::new().tessellate_path(path, &options, &mut out)
        })
    }

    /// Triangles of the stroke, within `tolerance` of its true edge. They overlap where the stroke
    /// crosses itself.
    pub fn tessellate_stroke(&self, tolerance: f32) -> Tessellation {
        let Some(pen) = self.stroke else {
            return Tessellation::default();
        };
        self.tessellate(tolerance, |path, scale, out| {
            let mut options = lyon::StrokeOptions::tolerance(LYON_TOLERANCE)
                .with_line_width(pen.width * scale)
                .with_line_cap(match pen.cap {
                    Cap::Round => lyon::LineCap::Round,
                    Cap::Butt => lyon::LineCap::Butt,
                    Cap::Square => lyon::LineCap::Square,
                })
                .with_line_join(match pen.join {
                    Join::Round => lyon::LineJoin::Round,
                    Join::Mitre => lyon::LineJoin::Miter,
                    Join::Bevel => lyon::LineJoin::Bevel,
                });
            // lyon allows mitres twice as long as SVG does for the same limit.
            options.miter_limit = pen.mitre_limit.max(1.0) * 0.5;
            let mut out = BuffersBuilder::new(out, |vertex: lyon::StrokeVertex| {
                (vertex.position(), from_lyon(vertex.normal().to_point()))
            });
            lyon::StrokeTessellator::new().tessellate_path(path, &options, &mut out)
        })
    }

    /// How far a point is from the path: zero on the fill or the stroke.
    pub fn distance(&self, point: Vec2, tolerance: f32) -> f32 {
        let (mut winding, mut nearest) = (0, f32::INFINITY);
        for contour in &self.path.contours {
            let corners = contour.flatten(tolerance);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let rises = to.y > point.y;
                if (from.y > point.y) != rises
                    && ((to - from).perp_dot(point - from) > 0.0) == rises
                {
                    winding += if rises { 1 } else { -1 };
                }
            }
            for edge in corners.windows(2) {
                nearest = nearest.min(crate::distance_to_segment(point, edge[0], edge[1]));
            }
        }
        match self.fill {
            Some(FillRule::NonZero) if winding != 0 => 0.0,
            Some(FillRule::EvenOdd) if winding % 2 != 0 => 0.0,
            _ => (nearest - self.half_width()).max(0.0),
        }
    }

    /// Whether the outline, lying in the XY plane, passes through a frustum.
    pub fn outline_touches(&self, frustum: &Frustum, tolerance: f32) -> bool {
        self.path.contours.iter().any(|contour| {
            let corners = contour.flatten(tolerance);
            corners
                .windows(2)
                .any(|edge| frustum.touches(&[edge[0].extend(0.0), edge[1].extend(0.0)]))
        })
    }

    fn half_width(&self) -> f32 {
        self.stroke.map_or(0.0, |pen| pen.width * 0.5)
    }

    /// lyon's epsilons suit pixels, not metres, so it is handed a centred, pixel-sized copy.
    fn tessellate(
        &self,
        tolerance: f32,
        run: impl FnOnce(&lyon::path::Path, f32, &mut Buffers) -> lyon::TessellationResult,
    ) -> Tessellation {
        let bounds = self.bounds();
        let scale = LYON_TOLERANCE / tolerance.max(bounds.size().max_element() * 1e-6);
        let scaled = self.path.transformed(
            Affine2::from_scale(Vec2::splat(scale)) * Affine2::from_translation(-bounds.centre()),
        );
        let mut buffers = Buffers::new();
        if !scaled.is_finite() || run(&to_lyon_path(&scaled), scale, &mut buffers).is_err() {
            return Tessellation::default();
        }
        let restore = |(vertex, spread)| (from_lyon(vertex) / scale + bounds.centre(), spread);
        let (vertices, spreads) = buffers.vertices.into_iter().map(restore).unzip();
        Tessellation {
            vertices,
            spreads,
            indices: buffers.indices,
        }
    }
}

const LYON_TOLERANCE: f32 = 0.1;

type Buffers = VertexBuffers<(lyon::math::Point, Vec2), u32>;

fn to_lyon_path(path: &Path) -> lyon::path::Path {
    let mut builder = lyon::path::Path::builder();
    for contour in &path.contours {
        let Some(first) = contour.knots.first() else {
            continue;
        };
        builder.begin(to_lyon(first.at));
        for segment in contour.segments() {
            let [_, first, second, to] = segment.0.map(to_lyon);
            if segment.is_straight() {
                builder.line_to(to);
            } else {
                builder.cubic_bezier_to(first, second, to);
            }
        }
        builder.end(contour.closed);
    }
    builder.build()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn area(triangles: &Tessellation) -> f32 {
        let areas = triangles.indices.chunks(3).map(|corners| {
            let [a, b, c] = [0, 1, 2].map(|corner| triangles.vertices[corners[corner] as usize]);
            (b - a).perp_dot(c - a).abs() / 2.0
        });
        areas.sum()
    }

    #[test]
    fn the_fill_rule_decides_whether_an_inner_contour_is_a_hole() {
        let mut path = Path::rounded_rectangle(Vec2::splat(0.04), Vec2::ZERO);
        path.contours
            .extend(Path::rounded_rectangle(Vec2::splat(0.02), Vec2::ZERO).contours);
        for (rule, covered, gap) in [
            (FillRule::NonZero, 16e-4, 0.0),
            (FillRule::EvenOdd, 12e-4, 0.01),
        ] {
            let geometry = PathGeometry {
                path: path.clone(),
                fill: Some(rule),
                stroke: None,
            };
            assert!((area(&geometry.tessellate_fill(1e-4)) - covered).abs() < 1e-7);
            assert!((geometry.distance(Vec2::ZERO, 1e-4) - gap).abs() < 1e-7);
        }
    }

    #[test]
    fn a_sharp_mitre_stays_inside_the_ink_bounds() {
        for spread in 1..40 {
            let path = Path::polyline([Vec2::ZERO, Vec2::X, vec2(0.0, spread as f32 * 0.03)]);
            let pen = Pen {
                join: Join::Mitre,
                cap: Cap::Square,
                ..Pen::round(0.1)
            };
            let geometry = PathGeometry {
                path,
                fill: None,
                stroke: Some(pen),
            };
            let vertices = geometry.tessellate_stroke(1e-3).vertices;
            assert!(!vertices.is_empty());
            assert!(
                vertices
                    .iter()
                    .all(|&vertex| geometry.ink_bounds().contains(vertex))
            );
        }
    }
}
