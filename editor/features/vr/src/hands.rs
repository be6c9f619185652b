//! The controllers' state machine: from poses and buttons to commands.
//!
//! One hand points, and the other wears the panel. They do one thing at a time.

use std::f32::consts::FRAC_PI_6;

use glam::{Affine3A, Vec2, Vec3};
use maquette_ui::{Button, Event, Modifiers, Scroll};
use maquette_workbench::{
    Workbench,
    assets::drag_drop::{CarryAsset, PutAssetBack},
    command::AnyCommand,
    commands::{history::Undo, select::Select, steps::Commit},
    edits::transform::Move,
    ground::ground_now,
    tools::marquee::is_room_itself,
    transform_target::TransformTarget,
    viewport::Viewport,
    workbench::Request,
};
use maquette_xr::{Controller, Tracking};

use crate::{
    grab::{Grab, Grips, Spread},
    laser::{Aim, Press, ray_of},
    posture::VrSettings,
    teleport::Throw,
    visit::Visit,
    wrist::Wrist,
};

const TURN_STEP: f32 = FRAC_PI_6;
/// A stick acts when it is pushed this far, and can act again once it has come back to `RELEASED`.
const PUSHED: f32 = 0.7;
const RELEASED: f32 = 0.3;
/// How far the panel scrolls in a frame with the stick right over, in pixels.
const SCROLL_SPEED: f32 = 12.0;
/// The most rounds of declaring the panel in one frame. Each delivers one response.
const MOST_ROUNDS: usize = 8;

pub struct Hands {
    pub wrist: Wrist,
    pub activity: Activity,
    /// What the laser meets in the scene, while it is free to.
    pub aim: Option<Aim>,
    /// Where the laser meets the panel, on the stage.
    pub on_panel: Option<Vec3>,
    /// The hand that has the laser now. It is the other one while the preferred one is lost.
    pub pointing: usize,
    /// Whether anything has happened that the window's panels should show.
    pub has_acted: bool,
    preferred: usize,
    before: [Option<Controller>; 2],
    /// Whether each stick has been back to its middle since it last acted.
    is_stick_free: [bool; 2],
}

#[derive(Default)]
pub enum Activity {
    #[default]
    Idle,
    /// The trigger is held on the panel, or has dragged an asset off it.
    OnPanel,
    Pressing(Press),
    Grabbing(Box<Grab>),
    /// The whole model is held, by these hands as they were in the last frame.
    HoldingModel(Grips),
    /// The hand of this number is choosing where to go.
    Teleporting(usize, Throw),
}

/// One frame's poses, with what they act on. Without a tab there is only the panel.
struct Moment<'a> {
    bench: &'a mut Workbench,
    visit: Option<&'a mut Visit>,
    tracking: &'a Tracking,
}

impl Hands {
    pub fn new(bench: &Workbench) -> Self {
        let mut hands = Self {
            wrist: Wrist::new(bench),
            activity: Activity::Idle,
            aim: None,
            on_panel: None,
            pointing: 0,
            has_acted: false,
            preferred: 0,
            before: [None; 2],
            is_stick_free: [false; 2],
        };
        hands.follow_settings(&bench.settings.section());
        hands
    }

    pub fn follow_settings(&mut self, settings: &VrSettings) {
        self.preferred = usize::from(!settings.vr_left_handed);
    }

    /// Whether a step may be open that a hand will end.
    pub fn is_dragging(&self) -> bool {
        matches!(
            self.activity,
            Activity::OnPanel | Activity::Pressing(_) | Activity::Grabbing(_)
        )
    }

    /// Lets go, after something else has rolled the step back.
    pub fn forget_drag(&mut self) {
        if self.is_dragging() {
            self.activity = Activity::Idle;
            self.wrist.carried = None;
            self.wrist
                .send(Default::default(), Event::FocusChanged(false));
        }
    }

    /// Abandons what the hands are doing. A button that is down does nothing until it is pressed again.
    pub fn cancel(&mut self, bench: &mut Workbench) {
        if self.is_dragging() {
            self.forget_drag();
            // This interrupts whatever else is open too.
            self.run(bench, vec![PutAssetBack.into()]);
        }
        (self.activity, self.before) = (Activity::Idle, [None; 2]);
    }

    pub fn follow(
        &mut self,
        bench: &mut Workbench,
        visit: Option<&mut Visit>,
        tracking: &Tracking,
    ) {
        let is_lost = |hand: usize| {
            self.before[hand]
                .is_some_and(|before| before.trigger || before.grip || before.stick.y > RELEASED)
                && tracking.hands[hand].is_none()
        };
        let goes_back = (0..2).any(|hand| self.has_pressed(tracking, hand, |it| it.back));
        let is_idle = matches!(self.activity, Activity::Idle);
        if !is_idle && (goes_back || is_lost(0) || is_lost(1)) {
            self.cancel(bench);
        } else if goes_back && !bench.is_busy() {
            self.run(bench, vec![Undo.into()]);
        }
        if matches!(self.activity, Activity::Idle) {
            self.pointing = if tracking.hands[self.preferred].is_some() {
                self.preferred
            } else {
                1 - self.preferred
            };
        }
        let mut moment = Moment {
            bench,
            visit,
            tracking,
        };
        self.use_panel(&mut moment);
        self.aim = None;
        self.activity = match std::mem::take(&mut self.activity) {
            Activity::OnPanel => self.when_on_panel(&mut moment),
            activity => self.in_scene(&mut moment, activity).unwrap_or_default(),
        };
        for (is_free, hand) in self.is_stick_free.iter_mut().zip(tracking.hands) {
            *is_free |= hand.is_some_and(|hand| hand.stick.length() < RELEASED);
        }
        self.before = tracking.hands;
    }

    /// Makes the laser the panel's pointer.
    fn use_panel(
        &mut self,
        Moment {
            bench, tracking, ..
        }: &mut Moment,
    ) {
        let (now, is_held) = (bench.now, matches!(self.activity, Activity::OnPanel));
        let wearer = tracking.hands[1 - self.pointing]
            .filter(|_| is_held || matches!(self.activity, Activity::Idle));
        self.wrist.wear(
            wearer.map(|hand| hand.stage_from_aim),
            tracking.stage_from_head(),
        );
        let hand = tracking.hands[self.pointing].unwrap_or_default();
        let met = self.wrist.meet(ray_of(hand.stage_from_aim));
        let inside = met.filter(|(_, pixel)| {
            self.wrist
                .panel
                .is_some_and(|panel| panel.pixels.contains(*pixel))
        });
        self.on_panel = inside.map(|(point, _)| point);
        match if is_held { met } else { inside } {
            Some((_, pixel)) => self.wrist.send(now, Event::PointerMoved(pixel)),
            None if is_held => {}
            None => self.wrist.send(now, Event::PointerLeft),
        }
        if inside.is_some() && hand.stick.y.abs() > RELEASED {
            self.is_stick_free[self.pointing] = false;
            self.wrist.send(
                now,
                Event::Scrolled(Scroll::Pixels(Vec2::Y * hand.stick.y * SCROLL_SPEED)),
            );
        }
        if inside.is_some()
            && self.has_pressed(tracking, self.pointing, |it| it.trigger)
            && !bench.is_busy()
        {
            self.activity = Activity::OnPanel;
            self.wrist.send(now, Event::ButtonPressed(Button::Left));
        }
        if self.wrist.panel.is_some() {
            self.build_panel(bench);
        }
    }

    fn build_panel(&mut self, bench: &mut Workbench) {
        for _ in 0..MOST_ROUNDS {
            let mut commands = Vec::new();
            self.wrist.build(bench, &mut commands);
            let is_settled = commands.is_empty() && !self.wrist.tree.wants_build();
            self.run(bench, commands);
            if is_settled {
                break;
            }
        }
    }

    fn when_on_panel(&mut self, moment: &mut Moment) -> Activity {
        if let Some(path) = self.wrist.carried.clone() {
            // The laser must not meet the asset's own ghost.
            moment
                .bench
                .tab_mut()
                .into_iter()
                .for_each(|tab| tab.roll_back());
            self.aim = self.take_aim(moment);
            let pixel = self
                .aim
                .as_ref()
                .zip(moment.bench.view())
                .and_then(|(aim, mirror)| mirror.viewpoint.project(aim.point));
            self.run(
                moment.bench,
                vec![CarryAsset(path, pixel.unwrap_or(Vec2::NEG_ONE)).into()],
            );
        }
        if moment.tracking.hands[self.pointing].is_some_and(|hand| hand.trigger) {
            return Activity::OnPanel;
        }
        self.wrist
            .send(moment.bench.now, Event::ButtonReleased(Button::Left));
        self.build_panel(moment.bench);
        self.wrist.carried = None;
        Activity::Idle
    }

    /// Goes on with an activity, or starts one. `None` is the same as being idle.
    fn in_scene(&mut self, moment: &mut Moment, activity: Activity) -> Option<Activity> {
        let (tracking, stage) = (moment.tracking, moment.visit.as_ref()?.stage);
        let in_world = |hand: Controller| stage.world_from_stage() * hand.stage_from_aim;
        let closed = tracking.hands.map(|hand| hand.filter(|hand| hand.grip));
        let mut out = Vec::new();
        let next = match activity {
            Activity::Idle | Activity::OnPanel => self.when_idle(moment, &mut out),
            // Escape in the window has ended it.
            Activity::Pressing(_) if !moment.bench.state::<Viewport>().is_busy() => None,
            Activity::Pressing(mut press) => {
                let hand = tracking.hands[self.pointing]?;
                match hand.trigger {
                    true => press.follow(moment.bench, in_world(hand), &mut out),
                    false => press.release(moment.bench, &mut out),
                }
                hand.trigger.then_some(Activity::Pressing(press))
            }
            Activity::Grabbing(_) if closed == [None; 2] => {
                out.push(Commit.into());
                None
            }
            Activity::Grabbing(mut grab) => {
                grab.follow(
                    moment.bench.tab()?,
                    closed.map(|hand| hand.map(in_world)),
                    &mut out,
                );
                Some(Activity::Grabbing(grab))
            }
            Activity::HoldingModel(then) => {
                let now = closed.map(|hand| Some(hand?.stage_from_aim));
                if let Some(Spread {
                    from,
                    to,
                    turn,
                    factor,
                }) = Spread::between(then, now)
                {
                    moment.visit.as_mut()?.stage = stage.dragged(from, to, turn, factor);
                }
                (now != [None; 2]).then_some(Activity::HoldingModel(now))
            }
            Activity::Teleporting(hand, throw)
                if tracking.hands[hand]?.stick.length() < RELEASED =>
            {
                moment.visit.as_mut()?.teleport(
                    moment.bench,
                    tracking.stage_from_head(),
                    throw.landing?,
                );
                self.has_acted = true;
                None
            }
            Activity::Teleporting(hand, _) => {
                let tab = moment.bench.tab_mut()?;
                let ground = ground_now(tab);
                Some(Activity::Teleporting(
                    hand,
                    Throw::new(tab.graph(), &ground, in_world(tracking.hands[hand]?)),
                ))
            }
        };
        self.run(moment.bench, out);
        next
    }

    fn when_idle(&mut self, moment: &mut Moment, out: &mut Vec<AnyCommand>) -> Option<Activity> {
        let tracking = moment.tracking;
        if let Some(teleporting) = self.use_sticks(moment) {
            return Some(teleporting);
        }
        let presses =
            self.on_panel.is_none() && self.has_pressed(tracking, self.pointing, |it| it.trigger);
        if presses {
            moment
                .visit
                .as_mut()?
                .mirror(moment.bench, tracking.stage_from_head());
        }
        self.aim = self.take_aim(moment);
        // Somebody may be dragging with the mouse.
        if moment.bench.is_busy() {
            return None;
        }
        let (visit, closes) = (moment.visit.as_ref()?, |hand| {
            self.has_pressed(tracking, hand, |it| it.grip)
        });
        let hand = visit.stage.world_from_stage() * tracking.hands[self.pointing]?.stage_from_aim;
        if presses {
            let modifiers = Modifiers {
                shift: self.wrist.holds_shift,
                ..Modifiers::default()
            };
            return Press::begin(moment.bench, self.aim.as_ref()?, hand, modifiers, out)
                .map(Activity::Pressing);
        }
        let grab = closes(self.pointing)
            .then(|| self.take_hold(moment.bench, hand, out))
            .flatten();
        let holds_model = visit.is_model && (closes(0) || closes(1));
        grab.map(|grab| Activity::Grabbing(grab.into()))
            .or(holds_model.then_some(Activity::HoldingModel([None; 2])))
    }

    /// Turns by a step for a stick that is pushed aside, and starts to teleport for one that is pushed forward.
    fn use_sticks(&mut self, moment: &mut Moment) -> Option<Activity> {
        let pushed = |hand: usize| {
            let stick = moment.tracking.hands[hand]?.stick;
            (self.is_stick_free[hand] && stick.length() > PUSHED).then_some((hand, stick))
        };
        let ((hand, stick), visit) = ((0..2).find_map(pushed)?, moment.visit.as_mut()?);
        self.is_stick_free[hand] = false;
        if stick.x.abs() > stick.y.abs() {
            visit.stage = visit.stage.turned(
                moment.tracking.stage_from_head(),
                TURN_STEP.copysign(-stick.x),
            );
        }
        (stick.y >= stick.x.abs()).then(|| Activity::Teleporting(hand, Throw::default()))
    }

    fn take_aim(&self, moment: &Moment) -> Option<Aim> {
        let hand = moment.tracking.hands[self.pointing].filter(|_| self.on_panel.is_none())?;
        let world_from_hand = moment.visit.as_ref()?.stage.world_from_stage() * hand.stage_from_aim;
        Some(Aim::new(&moment.bench.view()?, world_from_hand))
    }

    /// Grabs what the laser meets, with the rest of the selection if it is a part of that.
    fn take_hold(
        &self,
        bench: &Workbench,
        world_from_hand: Affine3A,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Grab> {
        let (aim, view) = (self.aim.as_ref()?, bench.view()?);
        let (tab, graph) = (view.tab, view.tab.graph());
        let selection = if aim.handle.is_some() || view.holds_any(&aim.under) {
            tab.selection().clone()
        } else {
            // A room must be selected first, or a grab that missed would take the floor away.
            let front = aim.under.first()?;
            graph
                .find(front)
                .filter(|&slot| !is_room_itself(graph, slot))?;
            front.clone().into()
        };
        let is_allowed =
            tab.preview.is_none() && tab.tooling.mode.objection(tab, &Move(Vec3::ZERO)).is_none();
        let target = TransformTarget::of(graph, &selection).filter(|_| is_allowed)?;
        out.push(Select::Only(selection).into());
        let mut grips = [None; 2];
        grips[self.pointing] = Some(world_from_hand);
        Some(Grab::new(target, aim.point, grips))
    }

    /// Whether a button has gone down since the last frame.
    fn has_pressed(
        &self,
        tracking: &Tracking,
        hand: usize,
        button: fn(Controller) -> bool,
    ) -> bool {
        (
            self.before[hand].map(button),
            tracking.hands[hand].map(button),
        ) == (Some(false), Some(true))
    }

    /// Runs commands as the user's. What the window is told of them, the panel is too.
    fn run(&mut self, bench: &mut Workbench, commands: Vec<AnyCommand>) {
        self.has_acted |= !commands.is_empty();
        let known = bench.requests.len();
        commands.into_iter().for_each(|command| bench.run(command));
        for request in bench.requests.iter().skip(known) {
            if let Request::Toast(severity, message) = request {
                self.wrist.tree.toast(*severity, message);
            }
        }
    }
}
