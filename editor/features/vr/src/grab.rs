//! Holding the selection in one hand or two, as the edits that gizmos make.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec3Swizzles};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{extend_step, revise},
    edit::AnyEdit,
    edits::transform::{Move, Rotate, Scale},
    hooks::objection_to_edit,
    tab::Tab,
    transform_target::TransformTarget,
};

/// How far the held point must go, in real metres, or turn, before a grab is more than a click.
const LEAST_TRAVEL: f32 = 0.02;
const LEAST_TURN: f32 = 0.05;
/// A thing keeps its height until it is raised by this share of its distance from the hand.
const HEIGHT_DETENT: f32 = 0.04;
/// A thing stays upright until the hand has tilted this far.
const TILT_DETENT: f32 = FRAC_PI_4;
const SCALE_STEP: f32 = 0.1;

/// The poses of the hands that are closed.
pub type Grips = [Option<Affine3A>; 2];

pub struct Grab {
    target: TransformTarget,
    /// The point that the laser took hold of, where it was then.
    held: Vec3,
    /// The hands when the last one closed or opened, and the change that had been made by then.
    start: (Grips, Change),
    total: Change,
    height_detent: f32,
    has_moved: bool,
    has_tilted: bool,
}

/// A turn and a scaling about the pivot, and a move of that.
#[derive(Clone, Copy)]
struct Change {
    offset: Vec3,
    rotation: Quat,
    factor: f32,
}

/// What two hands have done: the move of the point between them, their turn about Z, and their spread.
pub struct Spread {
    pub from: Vec3,
    pub to: Vec3,
    pub turn: f32,
    pub factor: f32,
}

impl Grab {
    pub fn new(target: TransformTarget, held: Vec3, grips: Grips) -> Self {
        let reach = grips
            .iter()
            .flatten()
            .map(|hand| held.distance(hand.translation.into()))
            .fold(0.0, f32::max);
        Self {
            target,
            held,
            start: (grips, Change::NONE),
            total: Change::NONE,
            height_detent: reach * HEIGHT_DETENT,
            has_moved: false,
            has_tilted: false,
        }
    }

    /// Where the held point is now.
    pub fn point(&self) -> Vec3 {
        self.total.apply(self.target.pivot, self.held)
    }

    /// Follows the hands, and gives the commands that revise the open step to match.
    pub fn follow(&mut self, tab: &Tab, grips: Grips, out: &mut Vec<AnyCommand>) {
        if grips.map(|hand| hand.is_some()) != self.start.0.map(|hand| hand.is_some()) {
            self.start = (grips, self.total);
        }
        let (then, before) = self.start;
        match (then, grips) {
            ([Some(then), None], [Some(now), None]) | ([None, Some(then)], [None, Some(now)]) => {
                self.carry(then, now)
            }
            _ => {
                let Some(Spread {
                    from,
                    to,
                    turn,
                    factor,
                }) = Spread::between(then, grips)
                else {
                    return;
                };
                self.has_moved = true;
                self.total = Change {
                    offset: before.offset + to - from,
                    rotation: Quat::from_rotation_z(turn) * before.rotation,
                    factor: before.factor * factor,
                };
            }
        }
        if self.has_moved {
            let mut edits = self.edits(tab).into_iter();
            out.extend(edits.next().map(revise));
            out.extend(edits.map(extend_step));
        }
    }

    /// Keeps the held point where it is on the laser.
    fn carry(&mut self, then: Affine3A, now: Affine3A) {
        let (before, pivot, motion) = (self.start.1, self.target.pivot, now * then.inverse());
        let turn = Quat::from_mat3a(&motion.matrix3).normalize();
        self.has_tilted |= (turn * Vec3::Z).angle_between(Vec3::Z) > TILT_DETENT;
        let upright = Quat::from_rotation_z(twist_of(turn));
        let turned = Change {
            offset: Vec3::ZERO,
            rotation: if self.has_tilted { turn } else { upright } * before.rotation,
            ..before
        };
        let held = motion.transform_point3(before.apply(pivot, self.held));
        self.total = Change {
            offset: held - turned.apply(pivot, self.held),
            ..turned
        };
        self.has_moved |= held.distance(self.held)
            > LEAST_TRAVEL * now.z_axis.length() + self.height_detent
            || twist_of(turn).abs() > LEAST_TURN;
    }

    /// The edits that make the change, without any that the document does not allow. The last names the step.
    fn edits(&self, tab: &Tab) -> Vec<AnyEdit> {
        let Change {
            offset,
            rotation,
            factor,
        } = self.tidied(tab);
        let pivot = self.target.pivot;
        let turn = (!rotation.is_near_identity()).then(|| {
            Rotate {
                rotation,
                pivot,
                typed: None,
            }
            .into()
        });
        let scale = (factor != 1.0).then(|| {
            Scale {
                factors: Vec3::splat(factor),
                axes: Quat::IDENTITY,
                pivot: pivot + offset,
            }
            .into()
        });
        let is_allowed =
            |edit: &AnyEdit| objection_to_edit(tab, &**edit, tab.selection()).is_none();
        let shift = Move(offset).into();
        // Alone, it is refused with its reason. After a turn it would only extend the step, unasked.
        if !is_allowed(&shift) {
            return vec![shift];
        }
        [
            turn.filter(is_allowed),
            Some(shift),
            scale.filter(is_allowed),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The change, on the grid and in steps if snapping is on.
    fn tidied(&self, tab: &Tab) -> Change {
        let (tooling, mut change) = (&tab.tooling, self.total);
        if change.offset.z.abs() < self.height_detent {
            change.offset.z = 0.0;
        }
        if !tooling.snap {
            return change;
        }
        let step = f32::from(tooling.rotation_step).to_radians();
        let [z, y, x] = <[f32; 3]>::from(change.rotation.to_euler(EulerRot::ZYX))
            .map(|angle| (angle / step).round() * step);
        change.rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        change.factor = (change.factor / SCALE_STEP).round().max(1.0) * SCALE_STEP;
        // Floors are not on the grid, so in height it is the distance that snaps.
        let anchor = change.apply(self.target.pivot, self.target.anchor).xy();
        let correction = anchor.map(|metres| tooling.grid.snap(metres)) - anchor;
        change.offset =
            (change.offset.xy() + correction).extend(tooling.grid.snap(change.offset.z));
        change
    }
}

impl Change {
    const NONE: Self = Self {
        offset: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        factor: 1.0,
    };

    fn apply(self, pivot: Vec3, point: Vec3) -> Vec3 {
        pivot + self.offset + self.rotation * (point - pivot) * self.factor
    }
}

impl Spread {
    /// One hand turns by its wrist, and does not spread. There is none if other hands are closed than were.
    pub fn between(then: Grips, now: Grips) -> Option<Self> {
        match (then, now) {
            ([Some(a), Some(b)], [Some(c), Some(d)]) => {
                let [a, b, c, d] = [a, b, c, d].map(|hand| Vec3::from(hand.translation));
                let (then, now) = ((b - a).xy(), (d - c).xy());
                let spread = Self {
                    from: a.midpoint(b),
                    to: c.midpoint(d),
                    turn: then.perp_dot(now).atan2(then.dot(now)),
                    factor: c.distance(d) / a.distance(b),
                };
                spread.factor.is_normal().then_some(spread)
            }
            ([Some(then), None], [Some(now), None]) | ([None, Some(then)], [None, Some(now)]) => {
                Some(Self {
                    from: then.translation.into(),
                    to: now.translation.into(),
                    turn: twist_of(Quat::from_mat3a(&(now * then.inverse()).matrix3)),
                    factor: 1.0,
                })
            }
            _ => None,
        }
    }
}

/// The part of a rotation that is about Z.
fn twist_of(rotation: Quat) -> f32 {
    2.0 * (rotation.z * rotation.w.signum()).atan2(rotation.w.abs())
}
