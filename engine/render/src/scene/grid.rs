//! The grid, as lines laid out on the CPU.
//!
//! A shader over the whole view would be simpler, but a CPU adapter pays for every pixel that it
//! visits, and most are between the lines.

use bytemuck::{Pod, Zeroable};
use glam::{DVec4, Vec2, Vec3};
use maquette_draw::{Grid, SceneView};
use maquette_geom::{Color, Projection, Viewpoint};

use crate::{
    gpu::{Gpu, ListBuffer},
    pipelines::{Layer, Pipeline, Quality},
    pixels, vertex_layouts,
};

/// Lines fade out as their spacing falls from the second of these to the first, in line widths.
const CROWDED: [f32; 2] = [8.0, 24.0];
/// How far a grid seen at a slant reaches, in distances from the camera to its target.
const REACH: f32 = 2.5;
/// A slanting line is drawn in this many pieces, since it fades along its length.
const PIECES: u32 = 12;
const GLAZE_OPACITY: f32 = 0.2;
const AXIS_OPACITY: f32 = 0.4;
const MOST_STRANDS: f32 = 8.0;
const MOST_LINES: i64 = 2048;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    clip_position: Vec3,
    color: [u8; 4],
}

const _: () = assert!(size_of::<Vertex>() as u64 == vertex_layouts::GRID.array_stride);

pub struct GridLines {
    laid_out: Option<(Viewpoint, Grid)>,
    vertices: ListBuffer,
    vertex_count: u32,
}

impl GridLines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            laid_out: None,
            vertices: ListBuffer::new(gpu, "grid", wgpu::BufferUsages::VERTEX),
            vertex_count: 0,
        }
    }

    pub fn update(&mut self, gpu: &mut Gpu, scene: &SceneView) {
        let viewpoint = &scene.viewpoint;
        let grid = scene.grid.map(|grid| Grid {
            color: as_glaze(grid.color, scene.background),
            ..grid
        });
        let wanted = grid.map(|grid| (*viewpoint, grid));
        if self.laid_out != wanted {
            let layout = grid.and_then(|grid| LinePlanner::new(viewpoint, grid));
            let vertices = layout.map_or(Vec::new(), |layout| layout.vertices());
            self.vertices.replace(gpu, &vertices);
            self.vertex_count = vertices.len() as u32;
            self.laid_out = wanted;
        }
    }

    pub fn draw(&self, gpu: &mut Gpu, pass: &mut wgpu::RenderPass, quality: Quality) {
        if self.vertex_count > 0 {
            pass.set_pipeline(gpu.pipelines.get(Pipeline::Scene(Layer::Grid, quality)));
            pass.set_vertex_buffer(0, self.vertices.slice());
            pass.draw(0..self.vertex_count, 0..1);
            gpu.stats.draw_calls += 1;
        }
    }
}

struct LinePlanner<'a> {
    viewpoint: &'a Viewpoint,
    grid: Grid,
    /// The world axes that span the grid's plane.
    axes: [usize; 2],
    centre: Vec3,
    radius: f32,
    /// The spacing of the finest lines that can be seen, in steps.
    finest: i64,
    /// Gives depth from clip X, clip Y and 1. A grid that squarely faces the viewer has none: it is
    /// a backdrop, behind everything.
    depth: Option<Vec3>,
}

/// One line of the grid.
struct Line {
    /// Its point nearest to the centre.
    middle: Vec3,
    along: Vec3,
    /// The way to the next line that is at least as prominent. An axis has none.
    to_peer: Option<Vec3>,
    color: Color,
}

impl<'a> LinePlanner<'a> {
    /// Returns `None` where there is nothing to see.
    fn new(viewpoint: &'a Viewpoint, grid: Grid) -> Option<Self> {
        let camera = viewpoint.camera();
        let facing = (0..3).find(|&axis| {
            camera.projection == Projection::Orthographic && camera.forward()[axis].abs() == 1.0
        });
        let normal = facing.unwrap_or(2);
        let mut centre = camera.target;
        centre[normal] = 0.0;
        let pixel = viewpoint.pixel_size(camera.target);
        let (radius, spacing, depth) = if facing.is_some() {
            let radius = viewpoint.rect().size().length() * 0.5 * pixel;
            (radius, CROWDED[0] * pixel, None)
        } else {
            let scale = (camera.eye().z.abs() / camera.distance).max(1.0);
            let radius = REACH * camera.distance * scale;
            let spacing = CROWDED[1] * pixel * scale;
            (radius, spacing, Some(depth_of_ground(viewpoint)?))
        };
        let is_roomy =
            |&steps: &i64| steps as f32 * grid.step >= spacing * grid.line_width.max(1.0);
        Some(Self {
            viewpoint,
            grid,
            axes: [(normal + 1) % 3, (normal + 2) % 3],
            centre,
            radius,
            finest: spacings().find(is_roomy)?,
            depth,
        })
    }

    fn vertices(&self) -> Vec<Vertex> {
        let [first, second] = self.axes;
        let mut lines = Vec::from_iter(self.lines(first, second).chain(self.lines(second, first)));
        lines.sort_by_key(|line| line.to_peer.is_none());
        let mut vertices = Vec::new();
        for line in lines {
            self.add_line(&line, &mut vertices);
        }
        vertices
    }

    fn lines(&self, along: usize, across: usize) -> impl Iterator<Item = Line> {
        let spacing = self.finest as f64 * f64::from(self.grid.step);
        let [first, last] = [-self.radius, self.radius]
            .map(|offset| (f64::from(self.centre[across] + offset) / spacing) as i64);
        (first..=last.min(first.saturating_add(MOST_LINES))).map(move |index| {
            let mut middle = self.centre;
            middle[across] = (index as f64 * spacing) as f32;
            let steps = index.saturating_mul(self.finest);
            let prominence = spacings().take_while(|spacing| steps % spacing == 0).last();
            let to_peer = (prominence.filter(|_| index != 0))
                .map(|steps| Vec3::AXES[across] * (steps as f32 * self.grid.step));
            Line {
                middle,
                along: Vec3::AXES[along],
                to_peer,
                color: match to_peer {
                    Some(_) => self.grid.color,
                    None => self.grid.axes[along].faded(AXIS_OPACITY),
                },
            }
        })
    }

    fn add_line(&self, line: &Line, out: &mut Vec<Vertex>) {
        let half_length = (self.radius.powi(2) - line.middle.distance_squared(self.centre)).sqrt();
        let pieces = if self.depth.is_some() { PIECES } else { 1 };
        let joint = |index: u32| {
            line.middle + line.along * half_length * (2.0 * index as f32 / pieces as f32 - 1.0)
        };
        let view = self.viewpoint.rect().expanded(self.grid.line_width + 1.0);
        for piece in 0..pieces {
            let (from, to) = (joint(piece), joint(piece + 1));
            let Some([start, end]) = self.viewpoint.project_segment(from, to) else {
                continue;
            };
            let Some(span) = pixels::span_inside(view, start, end) else {
                continue;
            };
            let sideways = (end - start).normalize_or_zero().perp();
            let [first, last] = [from, to].map(|at| self.opacity(line, at, sideways));
            let ends = span.map(|along| {
                let opacity = first + (last - first) * along;
                (start.lerp(end, along), line.color.faded(opacity))
            });
            if ends.iter().any(|(_, color)| color.alpha() > 0) {
                self.add_strands(ends, sideways, out);
            }
        }
    }

    /// `sideways` is the direction on screen that crosses the line.
    fn opacity(&self, line: &Line, at: Vec3, sideways: Vec2) -> f32 {
        let room = line.to_peer.and_then(|to_peer| {
            let [here, there] = self.viewpoint.project_segment(at, at + to_peer)?;
            Some((there - here).dot(sideways).abs() / self.grid.line_width.max(1.0))
        });
        let uncrowded = room.map_or(1.0, |room| ramp(CROWDED, room));
        match self.depth {
            Some(_) => uncrowded * ramp([1.0, 0.25], at.distance(self.centre) / self.radius),
            None => uncrowded,
        }
    }

    /// A GPU's lines are one pixel wide, so a wider one is several side by side.
    fn add_strands(&self, ends: [(Vec2, Color); 2], sideways: Vec2, out: &mut Vec<Vertex>) {
        let size = self.viewpoint.rect().size();
        let strands = self.grid.line_width.round().clamp(1.0, MOST_STRANDS);
        for strand in 0..strands as u32 {
            let offset = sideways * (strand as f32 - (strands - 1.0) * 0.5);
            out.extend(ends.map(|(at, color)| {
                let clip_position = match self.depth {
                    // A backdrop's lines run through the middles of pixels, so they are crisp.
                    None => {
                        pixels::clip_position(size, (at + offset + 0.01).floor() + 0.5).extend(0.0)
                    }
                    Some(depth) => {
                        // A line is as deep at its edges as in its middle. Sinking it by the
                        // ground's rise over one pixel keeps both edges under a floor.
                        let rise = (depth.truncate().abs() * 2.0 / size).element_sum();
                        let clip = pixels::clip_position(size, at + offset);
                        clip.extend(depth.dot(clip.extend(1.0)) - rise)
                    }
                };
                Vertex {
                    clip_position,
                    color: color.0,
                }
            }));
        }
    }
}

/// A translucent colour that looks like `color` over the background. A colour that is calm there
/// would be harsh, if it were opaque, over a mesh that lies under the grid.
fn as_glaze(color: Color, background: Color) -> Color {
    let under = background.to_unit();
    let glaze = under + (color.to_unit() - under) / GLAZE_OPACITY;
    let is_a_colour = glaze.min_element() >= 0.0 && glaze.max_element() <= 1.0;
    if is_a_colour && color.is_opaque() && background.is_opaque() {
        Color::from_unit(glaze.with_w(GLAZE_OPACITY))
    } else {
        color
    }
}

/// The spacings that the grid coarsens through, in steps. Each divides the next.
fn spacings() -> impl Iterator<Item = i64> {
    (0..16).flat_map(|power| [1, 5].map(|lead| lead * 10_i64.pow(power)))
}

/// The ground's depth, which is linear across the screen. Returns `None` if it is seen edge on.
fn depth_of_ground(viewpoint: &Viewpoint) -> Option<Vec3> {
    let world_from_clip = viewpoint.clip_from_world().as_dmat4().inverse();
    let plane = world_from_clip.transpose() * DVec4::Z;
    let depth = (plane / -plane.z).as_vec4();
    Some(Vec3::new(depth.x, depth.y, depth.w)).filter(|depth| depth.abs().element_sum() < 1e4)
}

/// Rises smoothly from 0 to 1 as `value` goes from one end to the other.
fn ramp([from, to]: [f32; 2], value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}
