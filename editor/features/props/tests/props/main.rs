//! Drawing props, giving them anchors, and seeing them held.

mod anchors;
mod composites;
mod drawing;
#[path = "../../../../../tests/harness.rs"]
mod harness;
mod holding;
mod layout;
mod paths;
mod reshape;
mod text;
mod workspace;

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use maquette_draw::Primitive;
use maquette_geom::Color;
use maquette_scene::{Anchor, Kind, PIXELS_PER_METRE, Shape};
use maquette_workbench::registry::Registry;

use crate::harness::Harness;

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_props::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// A point of a prop, given in its pixels.
fn px(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0) / PIXELS_PER_METRE
}

/// The hammer in Attach mode, with its grip selected.
fn attaching() -> Harness {
    let mut app = Harness::sample("hammer");
    app.click("Attach");
    app
}

impl Harness {
    #[track_caller]
    fn shape(&self, name: &str) -> &Shape {
        let Kind::Shape(shape) = &self.node(name).node.kind else {
            panic!("{name} is not a shape")
        };
        shape
    }

    #[track_caller]
    fn anchor(&self, name: &str) -> Anchor {
        let Kind::Anchor(anchor) = self.node(name).node.kind else {
            panic!("{name} is not an anchor")
        };
        anchor
    }

    /// A shape's points in the world, in pixels, to the nearest tenth.
    fn corners(&self, name: &str) -> Vec<[f32; 2]> {
        let world = self.node(name).world_from_node;
        let place = |at: Vec2| {
            (world.transform_point3(at.extend(0.0)).truncate() * PIXELS_PER_METRE * 10.0).round()
                / 10.0
        };
        self.shape(name)
            .outline
            .path()
            .knots()
            .map(|knot| place(knot.at).to_array())
            .collect()
    }

    fn has(&self, label: &str) -> bool {
        self.editor.locate(label).is_some()
    }

    fn primitives(&mut self) -> Vec<Primitive> {
        self.editor
            .frame()
            .list
            .iter()
            .map(|clipped| clipped.primitive.clone())
            .collect()
    }

    /// Whether the origin's white ring is drawn.
    fn marks_origin(&mut self) -> bool {
        let origin = self.pixel(Vec3::ZERO);
        self.primitives().iter().any(|primitive| {
            matches!(primitive, Primitive::Quad { rect, border: Color::WHITE, .. } if rect.centre().distance(origin) < 0.5)
        })
    }

    /// Whether any text, in a widget or on a canvas, has this in it.
    fn draws_text(&mut self, wanted: &str) -> bool {
        let is_text = |primitive: &&Primitive| matches!(primitive, Primitive::Text { .. });
        self.primitives()
            .iter()
            .filter(is_text)
            .any(|text| format!("{text:?}").contains(wanted))
    }
}
