//! Pins, which hold hands and feet in place while the body moves, and move them by inverse kinematics.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3};
use maquette_animation::{KeySet, editing, limb_of, reach};
use maquette_draw::Icon;
use maquette_scene::{
    Address, Channel, Clip, Easing, EditError, Graph, Key, Selection, Track, Transaction,
};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::steps::revise,
    edit::{Applied, Edit, describe},
    edits::transform::Move,
    error::{CommandResult, Reason, require},
    hooks::ViewportHook,
    menus::{Action, NamedCommand},
    tab::Tab,
    tool::{DragInput, Gesture, Hint, View},
    tools::handle::{Handle, HandleId, Shape},
    viewport::painter::Painter,
};
use serde::{Deserialize, Serialize};

use crate::{
    edit::KEY_RANK,
    keys::Selected,
    mode::AnimateMode,
    state::{animating, state, state_mut},
};

/// The most frames that pins can be planted over at once.
const MOST_PLANTED: f32 = 10_000.0;

/// Makes an edit, and then bends the limb of each pinned joint so that the joint is where it was.
///
/// Moving a pinned joint moves its pin, and turning one turns it where it stands.
pub fn holding(
    tx: &mut Transaction,
    pins: &BTreeSet<Address>,
    edit: &dyn Edit,
    graph: &Graph,
    targets: &Selection,
) -> Result<(), EditError> {
    let pins = pins.iter().filter(|pin| tx.resolve(pin).is_some());
    let mut goals = Vec::from_iter(pins.map(|pin| (pin, tx.world_from_node(pin))));
    let (moved, offset) = match (edit.downcast(), edit.downcast()) {
        (Some(MovePin(pin, offset)), _) => (pin.into(), *offset),
        (_, Some(&Move(offset))) => (targets.clone(), offset),
        _ => (Selection::default(), Vec3::ZERO),
    };
    let is_pin_to_move =
        |target: &Address| moved.contains(target) && goals.iter().any(|&(pin, _)| pin == target);
    edit.apply(
        tx,
        graph,
        &targets
            .iter()
            .filter(|target| !is_pin_to_move(target))
            .cloned()
            .collect(),
    )?;
    for (pin, goal) in &mut goals {
        if moved.contains(pin) {
            *goal = Affine3A::from_translation(offset) * *goal;
        } else if targets.contains(pin) && !edit.is::<MovePin>() {
            goal.matrix3 = tx.world_from_node(pin).matrix3;
        }
    }
    goals.retain(|(pin, goal)| tx.resolve(pin).is_some() && tx.world_from_node(pin) != *goal);
    goals
        .into_iter()
        .try_for_each(|(pin, goal)| reach(tx, pin, goal))
}

/// Moves the pin of a joint. It does nothing by itself: [`holding`] bends the limb.
#[derive(Clone, Debug, PartialEq)]
struct MovePin(Address, Vec3);

impl Edit for MovePin {
    fn apply(&self, _: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        Ok(None)
    }

    fn title(&self, graph: &Graph, _: &Selection) -> String {
        format!("Move {}", describe(graph, &(&self.0).into()))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Pins the selected joints or, if they all are pinned, lets them go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePins;

impl NamedCommand for TogglePins {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.toggle_pin", "Pin Hand or Foot", Self)
                .icon(Icon::Pin)
                .keys("P"),
        ]
    }
}

impl Command for TogglePins {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = animating(bench)?;
        let ends_a_limb = |joint: &Address| !limb_of(tab.document(), joint).is_empty();
        let can_be_pinned = !tab.selection().is_empty() && tab.selection().iter().all(ends_a_limb);
        require(can_be_pinned, "Select the joint of a hand or a foot")
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(
            !tab.selection().is_empty()
                && tab
                    .selection()
                    .iter()
                    .all(|joint| state(tab).pins.contains(joint)),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (selection, lets_go) = (
            bench.require_tab()?.selection().clone(),
            self.is_on(bench) == Some(true),
        );
        let pins = &mut state_mut(bench)?.pins;
        pins.retain(|pin| !selection.contains(pin));
        pins.extend(selection.iter().filter(|_| !lets_go).cloned());
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Keys the pinned limbs on every frame from the first selected key to the last, so that their ends stay where
/// they are at the first. Between two keys, a limb would otherwise swing on its joints and let its end slide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlantPins;

impl NamedCommand for PlantPins {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("clip.plant_pins", "Hold Pins Between Selected Keys", Self)
                .icon(Icon::Anchor),
        ]
    }
}

impl Command for PlantPins {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            pinned(animating(bench)?).next().is_some(),
            "Pin a hand or a foot first",
        )?;
        let Selected {
            current,
            span: [first, last],
            ..
        } = Selected::in_active_tab(bench)?;
        require(first < last, "Select keys at two times or more")?;
        require(
            current.clip.frame_at(last - first) <= MOST_PLANTED,
            "Select keys that are at most 10,000 frames apart",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (tab, Selected { current, span, .. }) =
            (bench.require_tab()?, Selected::in_active_tab(bench)?);
        let pins = Vec::from_iter(pinned(tab).cloned());
        let tracks = tab
            .document()
            .clone()
            .alter(|tx| planted(tx, &current.clip, &pins, span))?;
        let plant = |clip: &mut Clip| {
            let replaced = tracks
                .iter()
                .filter_map(|track| current.clip.track(&track.target, &track.channel));
            editing::delete(clip, &KeySet::within(replaced, span[0], span[1]));
            editing::put(clip, &tracks)
        };
        bench.edit(&current.change_keys("Hold pins", plant), None)
    }
}

/// The rotations that hold some joints still over a span of a clip.
fn planted(
    tx: &mut Transaction,
    clip: &Clip,
    pins: &[Address],
    [first, last]: [f32; 2],
) -> Result<Vec<Track>, EditError> {
    let joints = BTreeSet::from_iter(
        pins.iter()
            .flat_map(|pin| limb_of(tx, pin).into_iter().chain([pin.clone()])),
    );
    let mut tracks = Vec::from_iter(
        joints
            .into_iter()
            .map(|joint| Track::new(joint, Channel::Rotation, [])),
    );
    tx.play(&Address::root(), clip, first)?;
    let goals = Vec::from_iter(pins.iter().map(|pin| (pin, tx.world_from_node(pin))));
    let frames = (clip.frame_at(first).round() as u32 + 1..clip.frame_at(last).round() as u32)
        .map(|frame| clip.time_of(frame as f32));
    for time in [first].into_iter().chain(frames).chain([last]) {
        tx.play(&Address::root(), clip, time)?;
        goals
            .iter()
            .try_for_each(|&(pin, goal)| reach(tx, pin, goal))?;
        for track in &mut tracks {
            let value = track
                .channel
                .read(tx, &track.target)
                .ok_or(EditError::Gone)?;
            track.keys.insert(Key::new(time, value, Easing::Bezier));
        }
    }
    Ok(tracks)
}

/// The pinned joints that are still there.
fn pinned(tab: &Tab) -> impl Iterator<Item = &Address> {
    let is_shown = tab.tooling.mode.is::<AnimateMode>() && !state(tab).brush.is_on;
    state(tab)
        .pins
        .iter()
        .filter(move |pin| is_shown && tab.graph().find(pin).is_some())
}

/// Shows each pin, as a handle to drag.
pub struct Pins;

impl ViewportHook for Pins {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let graph = view.tab.graph();
        for slot in pinned(view.tab).filter_map(|pin| graph.find(pin)) {
            if let Some(at) = view
                .viewpoint
                .project(graph[slot].world_from_node.translation.into())
            {
                out.push(Handle {
                    priority: 1,
                    ..Handle::new(HandleId::Pin(slot), Shape::Marker(at), view.style.anchor)
                });
            }
        }
    }

    fn paint_over(&self, view: &View, painter: &mut Painter) {
        let mut pins = Vec::new();
        self.handles(view, &mut pins);
        for pin in pins {
            painter.icon(
                pin.hold_point() + Vec2::new(1.0, -1.0) * 2.4 * view.style.handle_radius,
                Icon::Pin,
                pin.color,
            );
        }
    }

    fn grab(&self, view: &View, handle: HandleId) -> Option<Box<dyn Gesture>> {
        let HandleId::Pin(slot) = handle else {
            return None;
        };
        let placed = view.tab.graph().get(slot)?;
        Some(Box::new(PinDrag {
            joint: placed.address.clone(),
            start: placed.world_from_node.translation.into(),
            offset: Vec3::ZERO,
        }))
    }
}

/// Drags a pin across the screen, or along the axes that are locked.
struct PinDrag {
    joint: Address,
    start: Vec3,
    offset: Vec3,
}

impl Gesture for PinDrag {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let free = view.viewpoint.unproject(input.pointer, self.start) - self.start;
        self.offset = input.lock.map_or(free, |lock| {
            lock.axes()
                .into_iter()
                .map(|axis| free * Vec3::AXES[axis])
                .sum()
        });
        Some(revise(MovePin(self.joint.clone(), self.offset)))
    }

    fn paint(&self, view: &View, _: &DragInput, painter: &mut Painter) -> Option<String> {
        let at = view.viewpoint.project(self.start + self.offset)?;
        painter.ring(
            at,
            view.style.handle_radius * 2.0,
            view.style.line_width,
            view.style.anchor,
        );
        let units = view.tab.units();
        Some(format!(
            "{} {}",
            units.number(self.offset.length()),
            units.symbol
        ))
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        &[("X Y Z", "Lock an axis")]
    }
}
