//! The holding preview's render scene: the posed figure, with the prop layered among its limbs.

use glam::{Affine3A, Vec3};
use maquette_draw::{Body, Item, RenderScene};
use maquette_geom::{Aabb, Color};
use maquette_scene::{Anchor, Drawable, Slot};
use maquette_workbench::{
    node_index::is_drawn, scene_sync, tab::Tab, tab_file::TabId, transform_target::rigid_frame,
    viewport::style::ViewportStyle,
};

use crate::previews::{
    gait::{Hand, Motion, Pose},
    stickman::{Part, Stickman},
};

/// How many moments of a walk are sampled to fit the camera.
const FITTED_PHASES: usize = 32;

pub struct Picture {
    stickman: Stickman,
    render_scene: RenderScene,
    drawn: Option<Drawn>,
}

/// The inputs that decide what is in the render scene.
#[derive(PartialEq)]
struct Drawn(
    TabId,
    u64,
    Motion,
    Pose,
    Hand,
    Option<(Slot, Anchor)>,
    Color,
);

impl Picture {
    pub fn new() -> Self {
        Self {
            stickman: Stickman::load(),
            render_scene: RenderScene::default(),
            drawn: None,
        }
    }

    pub fn render_scene(&self) -> &RenderScene {
        &self.render_scene
    }

    /// Redraws the scene if anything has changed. The figure's shapes take the first slots, and the
    /// prop's the rest.
    pub fn draw(
        &mut self,
        tab: &Tab,
        motion: Motion,
        pose: Pose,
        hand: Hand,
        held: Option<(Slot, Anchor)>,
        style: &ViewportStyle,
    ) {
        let drawn = Some(Drawn(
            tab.id,
            tab.graph().revision() + tab.composites().pictures_taken(),
            motion,
            pose,
            hand,
            held,
            style.text,
        ));
        if self.drawn == drawn {
            return;
        }
        self.drawn = drawn;
        self.stickman.take_pose(&pose);
        let mut items = Vec::new();
        let mut push =
            |drawable: &Drawable, layer: i8, picture_from_world: Affine3A, color: Option<Color>| {
                for mut item in scene_sync::items(
                    drawable,
                    ((i64::from(layer) + 64) as u64) << 32 | items.len() as u64,
                ) {
                    item.world_from_local = picture_from_world * item.world_from_local;
                    if let Body::Path { stroke, .. } = &mut item.body {
                        // In one plane, rank alone decides what is in front.
                        item.world_from_local.translation.z = 0.0;
                        *stroke = color.unwrap_or(*stroke);
                    }
                    items.push(item);
                }
            };
        for (part, placed) in self.stickman.shapes() {
            let is_far = matches!(part, Part::Arm(side) | Part::Leg(side) if Some(side) == motion.far_side());
            let color = if is_far {
                style.text.mix(style.preview_background, 0.45)
            } else {
                style.text
            };
            placed.drawables().for_each(|drawable| {
                push(drawable, layer(part, motion), mirror(motion), Some(color))
            });
        }
        if let Some((grip, anchor)) = held {
            // A tie goes to the prop, since it is pushed later.
            let layer = layer(Part::Arm(hand), motion) + anchor.z_offset;
            let picture_from_prop = self.picture_from_prop(tab, motion, hand, grip);
            prop_drawables(tab).for_each(|drawable| push(drawable, layer, picture_from_prop, None));
        }
        let slots = 0..self.render_scene.slot_count().max(items.len() as u32);
        self.render_scene.update(
            slots.zip(
                items
                    .into_iter()
                    .map(Some)
                    .chain(std::iter::repeat(None::<Item>)),
            ),
        );
    }

    /// Points around the figure and the prop, now and through the whole of the motion.
    pub fn hull(
        &mut self,
        tab: &Tab,
        motion: Motion,
        now: Pose,
        hand: Hand,
        held: Option<(Slot, Anchor)>,
    ) -> Vec<Vec3> {
        let prop: Aabb = prop_drawables(tab)
            .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
            .collect();
        let mut points = Vec::new();
        for pose in (0..FITTED_PHASES)
            .map(|step| motion.pose(step as f32 / FITTED_PHASES as f32))
            .chain([now])
        {
            self.stickman.take_pose(&pose);
            let drawables = self
                .stickman
                .shapes()
                .flat_map(|(_, placed)| placed.drawables());
            points.extend(
                drawables
                    .map(|drawable| drawable.bounds_in(mirror(motion)))
                    .collect::<Aabb>()
                    .corners(),
            );
            if let Some((grip, _)) = held.filter(|_| !prop.is_empty()) {
                points.extend(
                    prop.transformed(self.picture_from_prop(tab, motion, hand, grip))
                        .corners(),
                );
            }
        }
        points
    }

    fn picture_from_prop(&self, tab: &Tab, motion: Motion, hand: Hand, grip: Slot) -> Affine3A {
        mirror(motion)
            * Anchor::align(
                self.stickman.world_from_wrist(hand),
                rigid_frame(tab.graph(), grip),
            )
    }
}

/// The drawables of the prop. The preview is flat, so a shape's solid is left out.
fn prop_drawables(tab: &Tab) -> impl Iterator<Item = &Drawable> {
    let drawn = tab.graph().iter().filter(|(_, placed)| is_drawn(placed));
    drawn.flat_map(|(slot, placed)| {
        tab.composites()
            .shown(slot)
            .unwrap_or(placed.drawable.as_slice())
    })
}

fn mirror(motion: Motion) -> Affine3A {
    Affine3A::from_scale(motion.mirror().extend(1.0))
}

/// The drawing order of a part, from back to front. Parts are two apart, so that a Z offset of 1
/// passes no other limb.
fn layer(part: Part, motion: Motion) -> i8 {
    match part {
        Part::Arm(side) if Some(side) == motion.far_side() => 0,
        Part::Leg(side) if Some(side) == motion.far_side() => 2,
        Part::Body => 4,
        Part::Leg(_) => 6,
        Part::Arm(_) => 8,
    }
}
