//! The one frame that a headset is given: the panel, and beside it each eye with its overlay.

use std::f32::consts::TAU;

use glam::{Affine3A, UVec2, Vec2, Vec3, uvec2};
use maquette_draw::{Clipped, Damage, Frame, Grid, Motion, Primitive, SceneView, ViewId};
use maquette_geom::{Color, Rect, Viewpoint};
use maquette_ui::{TextStyle, Tree};
use maquette_workbench::{
    Workbench,
    hooks::ViewportHook,
    overlays::Overlay,
    tool::View,
    viewport::{
        Viewport, overlay,
        painter::{Label, Painter},
        style::ViewportStyle,
    },
};
use maquette_xr::{Layers, Tracking};

use crate::{
    hands::{Activity, Hands},
    teleport::Throw,
    visit::{Visit, camera_at},
    wrist,
};

const EYE_VIEWS: [ViewId; 2] = [ViewId(0), ViewId(1)];
/// The pixels between the parts, so that the runtime's filtering does not mix them.
const GAP: u32 = 4;
/// The width of the laser's dot on the panel, in pixels.
const DOT: f32 = 14.0;
const LANDING_RADIUS: f32 = 0.3;
const REFUSED: Color = Color::rgb(0xE5484D);

pub struct Picture {
    eye_size: UVec2,
    list: Vec<Clipped>,
    damage: Damage,
    overlay: Vec<Primitive>,
    /// Where the laser's dot was last drawn on the panel.
    dot: Rect,
}

/// What both eyes' overlays are made from.
struct Marks<'a> {
    bench: &'a Workbench,
    hands: &'a Hands,
    tracking: &'a Tracking,
    world_from_stage: Affine3A,
    /// The lines that a drag's tool draws in the mirror, put in the world, and the drag's total.
    guides: (Vec<([Vec3; 2], Color)>, Option<String>),
}

impl Picture {
    pub fn new(eye_size: UVec2) -> Self {
        Self {
            eye_size,
            list: Vec::new(),
            damage: Damage::default(),
            overlay: Vec::new(),
            dot: Rect::EMPTY,
        }
    }

    pub fn compose<'a>(
        &'a mut self,
        bench: &'a Workbench,
        visit: Option<&Visit>,
        hands: &'a mut Hands,
        tracking: &Tracking,
    ) -> (Frame<'a>, Layers) {
        let tree = &mut hands.wrist.tree;
        tree.paint();
        self.damage.clone_from(tree.damage());
        tree.clear_damage();
        self.list.clear();
        self.list.extend_from_slice(tree.display_list());

        let (hands, tree) = (&*hands, &hands.wrist.tree);
        self.mark_panel(
            tree.pointer().filter(|_| hands.on_panel.is_some()),
            &bench.style,
        );
        let world_from_stage =
            visit.map_or(Affine3A::IDENTITY, |visit| visit.stage.world_from_stage());
        let marks = Marks {
            bench,
            hands,
            tracking,
            world_from_stage,
            guides: guides_of(bench, hands),
        };
        let left_edge =
            |index: usize| wrist::PIXELS.x + GAP + index as u32 * (self.eye_size.x + GAP);
        let eyes = [0, 1].map(|index| {
            let (eye, size) = tracking.eyes[index].fitted(self.eye_size);
            (eye, Rect::new(Vec2::X * left_edge(index) as f32, size))
        });
        let size = uvec2(left_edge(2), self.eye_size.y.max(wrist::PIXELS.y));
        let mut views = Vec::new();
        for (id, (eye, rect)) in EYE_VIEWS.into_iter().zip(eyes) {
            let viewpoint = Viewpoint::of_eye(
                camera_at(world_from_stage * eye.stage_from_eye),
                rect,
                eye.slopes,
            );
            let scene = scene_of(bench, id, viewpoint);
            self.overlay.push(
                scene.map_or(Primitive::rect(rect, bench.style.background), |_| {
                    Primitive::View { rect, id }
                }),
            );
            marks.paint(viewpoint, &mut self.overlay);
            self.list
                .extend(self.overlay.drain(..).map(|primitive| Clipped {
                    clip: rect,
                    primitive,
                }));
            self.damage.add(rect);
            views.extend(scene);
        }
        let frame = Frame {
            size,
            list: &self.list,
            damage: &self.damage,
            views,
            fonts: tree.fonts(),
        };
        (
            frame,
            Layers {
                eyes,
                panel: hands.wrist.panel,
            },
        )
    }

    /// The runtime draws the panel over the eyes' pictures, so the laser's end must be in the panel's own.
    fn mark_panel(&mut self, pointer: Option<Vec2>, style: &ViewportStyle) {
        let clip = Rect::new(Vec2::ZERO, wrist::PIXELS.as_vec2());
        let dot = pointer.map_or(Rect::EMPTY, |at| Rect::centred(at, Vec2::splat(DOT)));
        for rect in [std::mem::replace(&mut self.dot, dot), dot] {
            if !rect.is_empty() {
                self.damage.add(rect.rounded_out());
            }
        }
        self.list.extend(pointer.map(|_| Clipped {
            clip,
            primitive: Primitive::rounded(dot, DOT, style.hand_target),
        }));
    }
}

impl Marks<'_> {
    fn paint(&self, viewpoint: Viewpoint, out: &mut Vec<Primitive>) {
        let mirror = self.bench.view();
        // Handles have a size on screen, so these are scaled to be as large in the world as the mirror's.
        let density =
            |viewpoint: &Viewpoint| viewpoint.rect().size().y / viewpoint.camera().lens.half_height;
        let ratio = mirror.map_or(1.0, |mirror| {
            density(&viewpoint) / density(&mirror.viewpoint)
        });
        let (own, scale) = (&self.bench.style, density(&viewpoint) / 800.0);
        let style = ViewportStyle {
            gizmo_size: own.gizmo_size * ratio,
            ..magnified(own, scale.max(1.0))
        };
        let mut shape_text = shaper(&self.hands.wrist.tree);
        let painter = &mut Painter::new(viewpoint, &style, &mut shape_text, out);
        if let Some(mirror) = mirror {
            self.paint_tool(
                &View {
                    viewpoint,
                    style: &style,
                    ..mirror
                },
                painter,
            );
        }
        for hand in self.tracking.hands.iter().flatten() {
            overlay::hand(
                self.world_from_stage * hand.stage_from_aim,
                style.px(2.0),
                style.text,
                painter,
            );
        }
        match &self.hands.activity {
            Activity::Teleporting(_, throw) => paint_throw(throw, &style, painter),
            _ => self.paint_laser(&viewpoint, &style, painter),
        }
    }

    /// Draws what the viewport does, without the parts that belong to a screen.
    fn paint_tool(&self, view: &View, painter: &mut Painter) {
        let (hooks, aim) = (
            self.bench.registry.all::<&dyn ViewportHook>(),
            self.hands.aim.as_ref(),
        );
        let pointer = aim
            .filter(|aim| aim.handle.is_none())
            .and_then(|aim| view.viewpoint.project(aim.point));
        hooks
            .iter()
            .for_each(|hook| hook.paint_under(view, painter));
        view.tool().paint(view, pointer, painter);
        hooks.iter().for_each(|hook| hook.paint_over(view, painter));
        for handle in view.handles().iter().filter(|_| !view.tab.is_revising()) {
            handle.paint(
                view.style,
                aim.is_some_and(|aim| aim.handle == Some(handle.id)),
                painter,
            );
        }
        for &([from, to], color) in &self.guides.0 {
            painter.world_line(from, to, view.style.line_width, color);
        }
    }

    fn paint_laser(&self, viewpoint: &Viewpoint, style: &ViewportStyle, painter: &mut Painter) {
        let (hands, Some(hand)) = (self.hands, self.tracking.hands[self.hands.pointing]) else {
            return;
        };
        let start = self.world_from_stage * hand.stage_from_aim;
        let end = match &hands.activity {
            Activity::Pressing(press) => Some(press.point),
            Activity::Grabbing(grab) => Some(grab.point()),
            _ => (hands
                .on_panel
                .map(|point| self.world_from_stage.transform_point3(point)))
            .or(hands.aim.as_ref().map(|aim| aim.point)),
        };
        let end = end.unwrap_or(start.transform_point3(Vec3::NEG_Z * 0.3));
        painter.world_line(
            start.translation.into(),
            end,
            style.px(2.0),
            style.hand_target,
        );
        if let Some(at) = viewpoint.project(end) {
            painter.marker(
                at,
                style.handle_radius * 0.8,
                f32::MAX,
                style.hand_target,
                style.background,
            );
            if let Some(total) = &self.guides.1 {
                painter.label(Label::Name {
                    left: at + style.px(24.0),
                    text: total.clone(),
                    color: style.text,
                });
            }
        }
    }
}

/// The tab's scene, shaded as the mirror shades it.
fn scene_of(bench: &Workbench, id: ViewId, viewpoint: Viewpoint) -> Option<SceneView<'_>> {
    let (tab, style) = (bench.tab()?, &bench.style);
    let grid = Grid {
        step: tab.tooling.grid.metres(),
        line_width: 1.0,
        color: style.grid,
        axes: style.axes,
    };

    Some(SceneView {
        id,
        viewpoint,
        render_scene: tab.render_scene(),
        background: style.background,
        grid: tab.tooling.show_grid.then_some(grid),
        motion: Motion::Moving,
        shading: tab.panes.current().shading,
        edges: Overlay::EDGES.is_shown(tab),
    })
}

/// A drag's guides are drawn in the mirror's pixels, so they are put at the depth of what is dragged.
fn guides_of(bench: &Workbench, hands: &Hands) -> (Vec<([Vec3; 2], Color)>, Option<String>) {
    let (Activity::Pressing(press), Some(mirror)) = (&hands.activity, bench.view()) else {
        return Default::default();
    };
    let (mut drawn, mut shape_text) = (Vec::new(), shaper(&hands.wrist.tree));
    let painter = &mut Painter::new(mirror.viewpoint, mirror.style, &mut shape_text, &mut drawn);
    let total = bench.state::<Viewport>().paint_guides(&mirror, painter);
    let lines = drawn.into_iter().filter_map(|primitive| match primitive {
        Primitive::Line {
            from, to, color, ..
        } => Some((
            [from, to].map(|end| mirror.viewpoint.unproject(end, press.point)),
            color,
        )),
        _ => None,
    });
    (lines.collect(), total)
}

fn paint_throw(throw: &Throw, style: &ViewportStyle, painter: &mut Painter) {
    const SIDES: u8 = 24;
    let color = throw.landing.map_or(REFUSED, |_| style.hand_target);
    let ring = throw.landing.map(|centre| {
        Vec::from_iter((0..=SIDES).map(|side| {
            centre
                + Vec2::from_angle(f32::from(side) * TAU / f32::from(SIDES)).extend(0.0)
                    * LANDING_RADIUS
        }))
    });
    for edge in [&throw.points]
        .into_iter()
        .chain(&ring)
        .flat_map(|points| points.windows(2))
    {
        painter.world_line(edge[0], edge[1], style.px(3.0), color);
    }
}

/// A style for a display with more pixels to the degree.
fn magnified(style: &ViewportStyle, scale: f32) -> ViewportStyle {
    let factor = scale / style.scale;
    ViewportStyle {
        scale,
        handle_radius: style.handle_radius * factor,
        hit_radius: style.hit_radius * factor,
        line_width: style.line_width * factor,
        ..*style
    }
}

/// A frame has one set of fonts, so the eyes' text is shaped with the panel's.
fn shaper(tree: &Tree) -> impl FnMut(&str, TextStyle) -> maquette_draw::Text {
    |text, style| tree.shape(text, style)
}
