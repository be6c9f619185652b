//! How far a drawing reaches, and how much work it is to draw, before any of that is done.

use glam::Affine2;
use maquette_geom::Rect;
use usvg::{Group, ImageKind, Node, Paint, filtra_types::Primitive};

use super::{affine, rect};

/// The longest side that a filter's region may have, in pixels of the drawing.
pub const LONGEST_FILTER: f32 = 100_000.0;

/// The most work that a drawing may be at its own size. A unit is about one pixel of a flat fill.
pub const MOST_WORK: f32 = 2e10;

/// The most pixels that any one buffer may have.
const MOST_PIXELS: f32 = 128e6;

/// resvg works on at most this many times the canvas's pixels for a filter.
const FILTER_CANVASES: f32 = 25.0;

/// Masks and patterns that use one another can stand for any number of nodes.
const MOST_NODES: usize = 4_000_000;

/// The work that a drawing is, in a form that can be worked out for any size.
#[derive(Default)]
pub struct Load {
    /// What does not depend on the size.
    fixed: f32,
    layers: Vec<Layer>,
    nodes: usize,
    /// The longest side of any filter's region.
    pub longest_filter: f32,
}

/// An area that is worked on.
struct Layer {
    area: f32,
    /// The work for each pixel.
    weight: f32,
    /// How many times the canvas's pixels it can have.
    canvases: f32,
}

impl Load {
    pub fn of(root: &Group) -> Self {
        let mut load = Self::default();
        load.add_group(root, Affine2::IDENTITY, 1.0);
        load
    }

    /// The work of drawing on a canvas of so many pixels, with so many to a square unit. It is
    /// infinite if that would take too much memory.
    pub fn work(&self, density: f32, canvas: f32) -> f32 {
        let of_layer = |layer: &Layer| match (layer.area * density).min(canvas * layer.canvases) {
            pixels if pixels > MOST_PIXELS => f32::INFINITY,
            pixels => pixels * layer.weight,
        };
        self.fixed + 4.0 * canvas + self.layers.iter().map(of_layer).sum::<f32>()
    }

    fn add_group(&mut self, group: &Group, outer: Affine2, mut canvases: f32) {
        let matrix = outer * affine(group.transform());
        let layer = || {
            (group
                .filters_bounding_box()
                .or_else(|| group.layer_bounding_box()))
            .map_or(Rect::EMPTY, |it| rect(it.to_rect()).transformed(matrix))
        };
        for filter in group.filters() {
            canvases = canvases.max(FILTER_CANVASES);
            self.longest_filter = self.longest_filter.max(layer().size().max_element());
            let weight = filter
                .nodes()
                .iter()
                .map(|node| weight_of(&node.primitive))
                .sum();
            self.add_layer(layer(), weight, canvases);
            for node in filter.nodes() {
                if let Primitive::Image(root) = &node.primitive {
                    self.add_group(root, matrix, canvases);
                }
            }
        }
        if group.should_isolate() {
            self.add_layer(layer(), 4.0, canvases);
        }
        let clips = std::iter::successors(group.clip_path(), |clip| clip.clip_path());
        let masks = std::iter::successors(group.mask(), |mask| mask.mask());
        for root in clips.map(|it| it.root()).chain(masks.map(|it| it.root())) {
            self.add_layer(layer(), 4.0, canvases);
            self.add_group(root, matrix, canvases);
        }
        for child in group.children() {
            self.nodes += 1;
            if self.nodes > MOST_NODES {
                self.fixed = f32::INFINITY;
                return;
            }
            self.add_node(child, matrix, canvases);
        }
    }

    fn add_node(&mut self, node: &Node, matrix: Affine2, canvases: f32) {
        match node {
            Node::Group(group) => self.add_group(group, matrix, canvases),
            Node::Text(text) => self.add_group(text.flattened(), matrix, canvases),
            Node::Image(image) => {
                let own = rect(image.bounding_box());
                self.add_layer(own.transformed(matrix), 12.0, canvases);
                match image.kind() {
                    ImageKind::SVG(tree) => self.add_group(tree.root(), matrix, canvases),
                    _ if own.area() > MOST_PIXELS => self.fixed = f32::INFINITY,
                    _ => self.fixed += 4.0 * own.area(),
                }
            }
            Node::Path(path) => {
                self.fixed += 1000.0 + 100.0 * path.data().len() as f32;
                let area = path
                    .stroke_bounding_box()
                    .map_or(Rect::EMPTY, rect)
                    .transformed(matrix);
                let paints = [
                    path.fill().map(|it| it.paint()),
                    path.stroke().map(|it| it.paint()),
                ];
                for paint in paints.into_iter().flatten() {
                    self.add_layer(
                        area,
                        if matches!(paint, Paint::Color(_)) {
                            0.5
                        } else {
                            4.0
                        },
                        canvases,
                    );
                    if let Paint::Pattern(pattern) = paint {
                        // A tile is drawn whole, however little of it shows.
                        let matrix = matrix * affine(pattern.transform());
                        self.add_layer(
                            rect(pattern.rect().to_rect()).transformed(matrix),
                            1.0,
                            f32::INFINITY,
                        );
                        self.add_group(pattern.root(), matrix, f32::INFINITY);
                    }
                }
            }
        }
    }

    fn add_layer(&mut self, area: Rect, weight: f32, canvases: f32) {
        self.layers.push(Layer {
            area: area.area(),
            weight,
            canvases,
        });
    }
}

fn weight_of(primitive: &Primitive<Group>) -> f32 {
    match primitive {
        Primitive::ConvolveMatrix(matrix) => 4.0 + matrix.kernel.len() as f32,
        // The renderer stops at 24 octaves.
        Primitive::Turbulence(noise) => 4.0 + 6.0 * noise.num_octaves.clamp(0, 24) as f32,
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => 16.0,
        Primitive::GaussianBlur(_) | Primitive::DropShadow(_) | Primitive::Morphology(_) => 10.0,
        _ => 4.0,
    }
}

/// Around all that a group may paint before it is clipped or masked, in its own space.
pub fn unclipped_reach(group: &Group) -> Rect {
    let of_child = |child: &Node| match child {
        Node::Group(group) => reach(group),
        Node::Text(text) => reach(text.flattened()),
        other => other.stroke_bounding_box().map_or(Rect::EMPTY, rect),
    };
    match group.filters_bounding_box() {
        Some(region) => rect(region.to_rect()),
        None => group
            .children()
            .iter()
            .map(of_child)
            .fold(Rect::EMPTY, Rect::union),
    }
}

/// Around all that a group may paint, in its parent's space.
pub fn reach(group: &Group) -> Rect {
    let mut painted = unclipped_reach(group);
    if let Some(clip) = group.clip_path() {
        let window = clip.root().bounding_box().map_or(Rect::EMPTY, rect);
        painted = painted.intersection(window.transformed(affine(clip.transform())));
    }
    if let Some(mask) = group.mask() {
        painted = painted.intersection(rect(mask.rect().to_rect()));
    }
    if painted.is_empty() {
        Rect::EMPTY
    } else {
        painted.transformed(affine(group.transform()))
    }
}
