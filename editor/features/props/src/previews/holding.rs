//! The holding preview's state machine: a stick figure that stands or walks with the prop.
//!
//! One thing at a time writes the holding hand's target. The walk does, until a drag of the cyan
//! ring pauses it and takes over. The prop follows the solved wrist, never the target.

pub mod commands;
pub mod picture;

use std::{cell::OnceCell, time::Duration};

use glam::{Vec2, Vec3};
use maquette_draw::{RenderScene, ViewId};
use maquette_geom::{Camera, Rect, Viewpoint};
use maquette_scene::{Address, Anchor, Hands, PIXELS_PER_METRE, Slot, Workspace};
use maquette_ui::{Button, Event, Key};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    node_index::grip,
    tab::Tab,
    tab_file::TabId,
    viewport::{navigation::zoom_factor, painter::Painter, style::ViewportStyle},
};

use self::picture::Picture;
use super::gait::{CYCLE, Hand, Motion, Pose};
use crate::{
    modes::AttachMode,
    previews::holding::commands::{MovePreviewCamera, ReachFor},
};

pub const HOLDING: ViewId = ViewId(1);

/// The radius of the cyan ring, in handle radii.
const RING: f32 = 2.4;

/// The preview's state. It belongs to the editor and not to a document, so props can be compared in one walk.
pub struct Holding {
    is_wanted: bool,
    chosen_hand: Hand,
    motion: Motion,
    playback: Playback,
    /// Where the user has put a hand, in the figure's pixels.
    reach: Option<(Hand, Vec2)>,
    camera: Camera,
    rect: Rect,
    /// What the camera was last fitted to. A change in it fits the camera again.
    fitted_to: Option<Framed>,
    /// What the fit was last checked against, or `None` once the user has moved the camera.
    checked: Option<(Camera, Contents)>,
    pointer: Option<Vec2>,
    drag: Option<Drag>,
    picture: OnceCell<Picture>,
}

/// The graph's revision, the motion and the reach, which decide how much room the prop needs.
type Contents = (u64, Motion, Option<(Hand, Vec2)>);

#[derive(PartialEq)]
struct Framed {
    rect: Rect,
    hand: Hand,
    tab: TabId,
    grip: Option<Address>,
}

#[derive(Clone, Copy, PartialEq)]
enum Playback {
    /// The walk is playing. `since` is when it was, or would have been, at the start of its cycle.
    Playing {
        since: Duration,
    },
    Paused {
        at: Duration,
    },
}

#[derive(Clone, Copy)]
enum Drag {
    /// The hand's target is being dragged. `offset` is from the pointer to it on screen, and
    /// `before` is what Escape goes back to.
    Target {
        offset: Vec2,
        before: Option<Vec2>,
    },
    Pan(Button),
}

impl Holding {
    pub fn show(&mut self) {
        (self.is_wanted, self.fitted_to) = (true, None);
    }

    /// Whether a tab is in the state that offers the preview.
    pub fn suits(tab: &Tab) -> bool {
        tab.tooling.mode.is::<AttachMode>() && tab.document().workspace() == Workspace::Prop
    }

    pub fn is_shown(&self, tab: &Tab) -> bool {
        self.is_wanted && Self::suits(tab)
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.playback, Playback::Playing { .. })
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn motion(&self) -> Motion {
        self.motion
    }

    /// The hand that holds the prop. A one-handed grip overrules the user's choice.
    pub fn hand(&self, tab: &Tab) -> Hand {
        forced_hand(tab).unwrap_or(self.chosen_hand)
    }

    pub fn holds_something(tab: &Tab) -> bool {
        held(tab).is_some()
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(self.camera, self.rect)
    }

    pub fn render_scene(&self) -> &RenderScene {
        self.picture.get_or_init(Picture::new).render_scene()
    }

    /// Where the cyan ring is in the window, if it is shown.
    pub fn target_on_screen(&self, tab: &Tab, now: Duration) -> Option<Vec2> {
        held(tab)?;
        let target = self.pose(now).hands[self.hand(tab) as usize].target;
        self.viewpoint()
            .project((target * self.motion.mirror() / PIXELS_PER_METRE).extend(0.0))
    }

    /// Brings the render scene and the camera up to date.
    pub fn update(&mut self, tab: &Tab, now: Duration, rect: Rect, style: &ViewportStyle) {
        let hand = self.hand(tab);
        self.reach.take_if(|(reaching, _)| *reaching != hand);
        self.rect = rect;
        let (pose, held) = (self.pose(now), held(tab));
        let mut picture = self.picture.take().unwrap_or_else(Picture::new);
        let grip = held.map(|(slot, _)| tab.graph()[slot].address.clone());
        let framed = Some(Framed {
            rect,
            hand,
            tab: tab.id,
            grip,
        });
        let contents = (tab.graph().revision(), self.motion, self.reach);
        self.checked.take_if(|(camera, _)| *camera != self.camera);
        let is_stale =
            self.checked.is_some_and(|(_, checked)| checked != contents) && self.drag.is_none();
        if self.fitted_to != framed || is_stale {
            let hull = picture.hull(tab, self.motion, pose, hand, held);
            let is_seen = |&point: &Vec3| {
                self.viewpoint()
                    .project(point)
                    .is_some_and(|at| rect.contains(at))
            };
            if self.fitted_to != framed || !hull.iter().all(is_seen) {
                self.camera.frame(hull, rect.size(), 0.88);
            }
            (self.fitted_to, self.checked) = (framed, Some((self.camera, contents)));
        }
        picture.draw(tab, self.motion, pose, hand, held, style);
        self.picture = picture.into();
    }

    pub fn paint(&self, tab: &Tab, now: Duration, style: &ViewportStyle, painter: &mut Painter) {
        let ground = |x| Vec3::new(x, -6.0, 0.0) / PIXELS_PER_METRE;
        painter.world_line(
            ground(-190.0),
            ground(190.0),
            style.line_width,
            style.text.faded(0.14),
        );
        if let Some(at) = self.target_on_screen(tab, now) {
            let is_hot = self
                .pointer
                .is_some_and(|pointer| self.is_on_ring(style, at, pointer))
                || matches!(self.drag, Some(Drag::Target { .. }));
            painter.ring(
                at,
                style.handle_radius * RING,
                style.px(if is_hot { 4.0 } else { 2.5 }),
                style.hand_target,
            );
        }
    }

    pub fn handle(
        &mut self,
        tab: &Tab,
        now: Duration,
        style: &ViewportStyle,
        event: &Event,
        out: &mut Vec<AnyCommand>,
    ) {
        let (view, previous) = (self.viewpoint(), self.pointer);
        match *event {
            Event::PointerMoved(to) => self.pointer = Some(to),
            Event::PointerLeft if self.drag.is_none() => self.pointer = None,
            _ => {}
        }
        let Some(pointer) = self.pointer else { return };
        let in_world = |pixel| view.unproject(pixel, Vec3::ZERO);
        // The solver is never mirrored, so the pointer must be.
        let mirror = self.motion.mirror();
        let reach = |pixel: Vec2| {
            in_world(pixel.clamp(view.rect().min, view.rect().max)).truncate()
                * mirror
                * PIXELS_PER_METRE
        };
        let mut camera = self.camera;

        match (event, self.drag) {
            (&Event::ButtonPressed(button), None) => {
                let target = self
                    .target_on_screen(tab, now)
                    .filter(|&at| button == Button::Left && self.is_on_ring(style, at, pointer));
                let before = self.reach.map(|(_, at)| at);
                self.drag = Some(target.map_or(Drag::Pan(button), |at| Drag::Target {
                    offset: at - pointer,
                    before,
                }));
                target
                    .into_iter()
                    .for_each(|at| out.push(ReachFor(Some(reach(at))).into()));
            }
            (Event::PointerMoved(_), Some(Drag::Target { offset, .. })) => {
                out.push(ReachFor(Some(reach(pointer + offset))).into())
            }
            (Event::PointerMoved(_), Some(Drag::Pan(_))) => {
                camera.target += in_world(previous.unwrap_or(pointer)) - in_world(pointer)
            }
            (Event::ButtonReleased(Button::Left), Some(Drag::Target { .. })) => self.drag = None,
            (Event::ButtonReleased(released), Some(Drag::Pan(button))) if *released == button => {
                self.drag = None
            }
            (
                Event::FocusChanged(false)
                | Event::KeyPressed {
                    key: Key::Escape, ..
                },
                Some(drag),
            ) => {
                self.drag = None;
                if let Drag::Target { before, .. } = drag {
                    out.push(ReachFor(before).into());
                }
            }
            (&Event::Scrolled(scroll), _) => {
                camera.zoom(in_world(pointer), zoom_factor(style, scroll))
            }
            (&Event::Pinched(factor), _) => {
                camera.zoom(in_world(pointer), factor.clamp(0.01, 100.0))
            }
            _ => {}
        }
        if camera != self.camera {
            out.push(MovePreviewCamera(camera).into());
        }
    }

    /// Whether the pointer is on the ring. It gets more slack while the ring swings with the arm.
    fn is_on_ring(&self, style: &ViewportStyle, ring: Vec2, pointer: Vec2) -> bool {
        pointer.distance(ring)
            <= style.handle_radius * RING
                + style.hit_radius * if self.is_playing() { 2.5 } else { 0.5 }
    }

    /// How far into its cycle the walk is.
    fn time(&self, now: Duration) -> Duration {
        match self.playback {
            Playback::Playing { since } => Duration::from_nanos(
                (now.saturating_sub(since).as_nanos() % CYCLE.as_nanos()) as u64,
            ),
            Playback::Paused { at } => at,
        }
    }

    fn pose(&self, now: Duration) -> Pose {
        let mut pose = self.motion.pose(self.time(now).div_duration_f32(CYCLE));
        if let Some((hand, target)) = self.reach {
            pose.hands[hand as usize].target = target;
        }
        pose
    }
}

impl Default for Holding {
    fn default() -> Self {
        Self {
            is_wanted: true,
            chosen_hand: Hand::Right,
            motion: Motion::FrontPose,
            playback: Playback::Paused { at: Duration::ZERO },
            reach: None,
            camera: Camera::PLAN,
            rect: Rect::default(),
            fitted_to: None,
            checked: None,
            pointer: None,
            drag: None,
            picture: OnceCell::new(),
        }
    }
}

/// The selected anchor, if it is a grip.
fn held(tab: &Tab) -> Option<(Slot, Anchor)> {
    let slot = tab.graph().find(tab.selection().active()?)?;
    Some((slot, grip(&tab.graph()[slot])?))
}

fn forced_hand(tab: &Tab) -> Option<Hand> {
    match held(tab)?.1.hands {
        Hands::Both => None,
        Hands::Left => Some(Hand::Left),
        Hands::Right => Some(Hand::Right),
    }
}

/// The active tab, if it is showing the holding preview.
pub fn previewed(bench: &Workbench) -> Option<&Tab> {
    bench
        .tab()
        .filter(|tab| bench.state::<Holding>().is_shown(tab))
}
