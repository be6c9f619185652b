//! How a step is shown between the world before it and the world after. The rules know nothing of this.

use std::time::Duration;

use glam::{IVec2, Vec2};
use maquette_puzzle::{Event, EventKind, PieceId};

use super::{Pose, REPEAT};

/// How long a step is shown for. It is as long as a held key takes to repeat, so that walking is even.
const DURATION: Duration = REPEAT;
/// The share of a step after which a key waits for the step to end.
const LATE: f32 = 0.6;
/// The share of a step that a box spends reaching the water, before it sinks.
const AFLOAT: f32 = 0.6;
/// How long the rings of a splash spread for.
const RIPPLE: Duration = Duration::from_millis(280);

/// The step that is being shown.
pub struct Tween {
    started: Duration,
    /// The time that it was last drawn for.
    pub now: Duration,
    /// How each piece was before the step, by its number.
    before: Vec<Pose>,
    events: Vec<Event>,
    /// The cell that a swung body goes around.
    pivot: IVec2,
}

/// How a piece is drawn at one moment.
#[derive(Clone, PartialEq)]
pub struct Look {
    pub pose: Pose,
    /// How far it is from the middle of its pose's cell, in cells.
    pub offset: Vec2,
    pub scale: Vec2,
    pub opacity: f32,
}

impl Look {
    pub fn still(pose: Pose) -> Self {
        Self {
            pose,
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            opacity: 1.0,
        }
    }
}

impl Tween {
    pub fn new(now: Duration, before: Vec<Pose>, events: Vec<Event>, pivot: IVec2) -> Self {
        Self {
            started: now,
            now,
            before,
            events,
            pivot,
        }
    }

    /// When the pieces come to rest.
    pub fn end(&self) -> Duration {
        self.started + DURATION
    }

    /// Whether it has nothing more to show.
    pub fn is_over(&self) -> bool {
        self.now >= self.end() && self.ripples().next().is_none()
    }

    /// Whether the step is so nearly over at a time that cutting it short would only look like a stutter.
    pub fn is_late(&self, now: Duration) -> bool {
        (self.started + DURATION.mul_f32(LATE)..self.end()).contains(&now)
    }

    /// How a piece looks on its way to a pose, and any second picture of it that lies over that.
    pub fn looks(&self, piece: PieceId, after: Pose) -> (Look, Option<Look>) {
        let (before, along) = (&self.before[piece.0], self.along());
        let Some(from) = before.cell.filter(|_| along < 1.0 && *before != after) else {
            return (Look::still(after), None);
        };
        if let Some(cell) = self.event_of(piece, is_splash).map(|event| event.cell) {
            let sunk = ((along - AFLOAT) / (1.0 - AFLOAT)).max(0.0);
            let offset = self.way(piece, from, cell, (along / AFLOAT).min(1.0));
            let sinking = Look {
                offset,
                scale: Vec2::splat(1.0 - 0.4 * sunk),
                opacity: 1.0 - sunk,
                ..Look::still(before.clone())
            };
            return (
                Look {
                    opacity: sunk,
                    ..Look::still(after)
                },
                Some(sinking),
            );
        }
        // A door slides up out of its frame, or down into it.
        let door = |closed: Pose, shut: f32| Look {
            offset: Vec2::Y * (shut - 1.0) / 2.0,
            scale: Vec2::new(1.0, shut),
            ..Look::still(closed)
        };
        match (before.state.as_str(), after.state.as_str(), after.cell) {
            ("closed", "open", _) => (Look::still(after), Some(door(before.clone(), 1.0 - along))),
            ("open", "closed", _) => (Look::still(before.clone()), Some(door(after, along))),
            (.., Some(to)) => (
                Look {
                    offset: (from - to).as_vec2() + self.way(piece, from, to, along),
                    ..Look::still(after)
                },
                None,
            ),
            (.., None) => (
                Look {
                    scale: Vec2::splat(1.0 + 0.5 * along),
                    opacity: 1.0 - along,
                    ..Look::still(before.clone())
                },
                None,
            ),
        }
    }

    /// The cell of each splash whose rings are spreading, and how far they have got, from 0 to 1.
    pub fn ripples(&self) -> impl Iterator<Item = (IVec2, f32)> {
        let spread = self
            .now
            .saturating_sub(self.started + DURATION.mul_f32(AFLOAT))
            .div_duration_f32(RIPPLE);
        let splashes = self
            .events
            .iter()
            .filter(move |event| is_splash(event.kind) && spread < 1.0);
        splashes.map(move |event| (event.cell, spread))
    }

    fn along(&self) -> f32 {
        self.now
            .saturating_sub(self.started)
            .div_duration_f32(DURATION)
    }

    /// How far a piece has come from one cell on its way to another: straight, or around the player if it was swung.
    fn way(&self, piece: PieceId, from: IVec2, to: IVec2, along: f32) -> Vec2 {
        let straight = (to - from).as_vec2() * along;
        let Some(swing) = self.event_of(piece, |kind| matches!(kind, EventKind::Swung { .. }))
        else {
            return straight;
        };
        let [start, end] = [from, swing.cell].map(|cell| (cell - self.pivot).as_vec2());
        let arc = Vec2::from_angle(start.angle_to(end) * along).rotate(start) - start;
        // It may go on from where the swing ends.
        arc + (to - swing.cell).as_vec2() * along
    }

    fn event_of(&self, piece: PieceId, test: impl Fn(EventKind) -> bool) -> Option<&Event> {
        self.events
            .iter()
            .find(|event| event.piece == Some(piece) && test(event.kind))
    }
}

fn is_splash(kind: EventKind) -> bool {
    matches!(kind, EventKind::WaterFilled | EventKind::Lost)
}
