//! Layout mode on rooms: placing what is held, and selecting and dragging whole rooms.

pub mod marks;

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};
use maquette_scene::{Address, NodeId, Selection};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    commands::{select::Select, steps::revise},
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{handle::Lock, marquee, translate},
    viewport::{
        overlay,
        painter::{Label, Painter},
    },
};

pub use self::marks::paint_links;
use crate::{
    edits::rooms::ShiftRooms,
    rooms::{
        commands::{PlaceHeld, SelectConnectedRooms, TurnRooms},
        display::point_at_height,
        footprint::Hook,
        index::{room_of, room_plan},
        state::{Held, RoomModeState},
    },
};

/// How near two hooks must come to snap, in metres. Within half this distance, the room also turns
/// to fit.
const SNAP_REACH: f32 = 2.0;

pub struct LayRooms;

impl Tool for LayRooms {
    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        if view.tab.state::<RoomModeState>().held.is_some() {
            return Some(Box::new(Placing));
        }
        let Some(target) = target(view, press) else {
            return Some(marquee::begin(press, marquee::boxed_nodes));
        };
        if target
            .own()
            .is_none_or(|id| room_plan(view.tab).room(id).is_none())
        {
            return translate::drag_object(view, press, out);
        }
        let selection = if view.tab.selection().contains(&target) {
            view.tab.selection().clone()
        } else {
            target.into()
        };
        let dragging = Dragging::new(view, &selection, press.surface?);
        out.push(Select::Only(selection).into());
        Some(Box::new(dragging))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        if view.tab.state::<RoomModeState>().held.is_some() {
            // The second click of a double click would put a room on top of the first.
            return Some(Vec::from_iter(
                (!press.is_double).then(|| PlaceHeld(press.at).into()),
            ));
        }
        let target = target(view, press);
        let room = target
            .as_ref()
            .and_then(|address| room_of(view.tab, address));
        Some(match room {
            _ if press.modifiers.shift || press.modifiers.ctrl => {
                vec![Select::Toggle(target.into_iter().collect()).into()]
            }
            Some(room) if press.is_double => vec![
                Select::Only(Address::from(room).into()).into(),
                SelectConnectedRooms.into(),
            ],
            _ => vec![Select::Only(target.into_iter().collect()).into()],
        })
    }

    fn wheel(&self, view: &View, notches: f32) -> Option<AnyCommand> {
        view.tab
            .state::<RoomModeState>()
            .held
            .is_some()
            .then(|| TurnRooms(-notches).into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        overlay::selection(view, painter);
        if let Some(pointer) = pointer.filter(|_| view.tab.state::<RoomModeState>().held.is_none())
        {
            overlay::hover(view, pointer, painter);
        }
        marks::paint_hooks_and_overlaps(view, painter);
        let state = view.tab.state::<RoomModeState>();
        if let Some(near) =
            pointer.filter(|_| state.is_flipped && matches!(state.held, Some(Held::Piece(_))))
        {
            painter.label(Label::Readout {
                near,
                text: "Mirrored".to_owned(),
            });
        }
    }

    fn cursor(&self, view: &View) -> Option<Cursor> {
        view.tab
            .state::<RoomModeState>()
            .held
            .is_some()
            .then_some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match view.tab.state::<RoomModeState>().held {
            Some(_) => &[
                ("Click", "Place"),
                ("Wheel", "Turn"),
                ("Ctrl+Wheel", "Zoom"),
                ("X", "Flip"),
                ("Esc", "Put down"),
            ],
            None => &[
                ("Drag", "Move"),
                ("Double click", "Select connected"),
                ("X Y Z", "Flip, turn"),
            ],
        }
    }
}

/// An entity under the pointer, or else the room there, or else any other object.
fn target(view: &View, press: &Press) -> Option<Address> {
    let front = press.under.first()?;
    let is_entity = view.tab.document().resolve(front)?.class().is_some();
    Some(
        room_of(view.tab, front)
            .filter(|_| !is_entity)
            .map_or(front.clone(), Address::from),
    )
}

/// A press with something held. If the pointer slips, that is still placed, where the button is
/// released.
struct Placing;

impl Gesture for Placing {
    fn update(&mut self, _: &View, _: &DragInput) -> Option<AnyCommand> {
        None
    }

    fn finish(&self, _: &View, input: &DragInput) -> Option<AnyCommand> {
        Some(PlaceHeld(input.pointer).into())
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Release", "Place")]
    }
}

struct Dragging {
    held: Vec3,
    /// The free hooks of the rooms that are being dragged, as they were at the press.
    ours: Vec<Hook>,
    /// The free hooks of the rooms that stay, as they were at the press.
    theirs: Vec<Hook>,
    offset: Vec3,
    /// The quarter turns clockwise that the wheel has given them.
    turns: f32,
    is_snapped: bool,
}

impl Dragging {
    fn new(view: &View, selection: &Selection, held: Vec3) -> Self {
        let plan = room_plan(view.tab);
        let moves = |room: NodeId| selection.contains(&room.into());
        let parting = plan
            .joins
            .iter()
            .filter(|[(a, _), (b, _)]| moves(*a) != moves(*b));
        let free = Vec::from_iter(plan.open.iter().chain(parting.flatten()));
        let hooks = |moving| {
            free.iter()
                .filter(|(room, _)| moves(*room) == moving)
                .map(|(_, hook)| hook.clone())
                .collect()
        };
        Self {
            held,
            ours: hooks(true),
            theirs: hooks(false),
            offset: Vec3::ZERO,
            turns: 0.0,
            is_snapped: false,
        }
    }

    /// Where the drag puts the rooms, unless they snap. They turn about the whole metre nearest to
    /// where they are held, so that they stay on the grid.
    fn change(&self) -> Affine3A {
        let pivot = self.held.round();
        Affine3A::from_translation(pivot + self.offset)
            * Affine3A::from_rotation_z(self.turns.round() * -FRAC_PI_2)
            * Affine3A::from_translation(-pivot)
    }

    fn snap(&self) -> Option<Affine3A> {
        let change = self.change();
        let pairs = self
            .ours
            .iter()
            .flat_map(|ours| self.theirs.iter().map(move |theirs| (ours, theirs)));
        let costs = pairs.map(|(ours, theirs)| {
            let distance = (change.transform_point3(ours.at) - theirs.at)
                .truncate()
                .length();
            let turning = if change.transform_vector3(ours.outward).dot(theirs.outward) < -0.99 {
                0.0
            } else {
                SNAP_REACH * 0.5
            };
            (distance + turning, ours, theirs)
        });
        let (_, ours, theirs) = costs
            .filter(|(cost, ..)| *cost < SNAP_REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(ours.onto(theirs))
    }
}

impl Gesture for Dragging {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (typed, axes) = (input.values(), input.lock.map_or(vec![0, 1], Lock::axes));
        let pulled = point_at_height(view, input.pointer, self.held.z)
            .map_or(self.offset, |at| at - self.held);
        self.offset = Vec3::ZERO;
        for (index, axis) in axes.into_iter().enumerate() {
            self.offset[axis] = match &typed {
                Some(values) => values.get(index).copied().unwrap_or(0.0),
                None => view.tab.tooling.grid.snap(pulled[axis]),
            };
        }
        let snapped = (typed.is_none() && input.lock.is_none() && !input.modifiers.ctrl)
            .then(|| self.snap())
            .flatten();
        self.is_snapped = snapped.is_some();
        let change = snapped.unwrap_or(self.change());
        Some(revise(ShiftRooms("Move", change)))
    }

    fn wheel(&mut self, notches: f32) -> bool {
        self.turns -= notches;
        true
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let units = view.tab.units();
        let offset = self
            .offset
            .to_array()
            .map(|metres| units.number(metres))
            .join(", ");
        Some(if self.is_snapped {
            "Joined".to_owned()
        } else {
            format!("{offset} {}", units.symbol)
        })
    }

    fn hints(&self) -> &'static [Hint] {
        &[
            ("Wheel", "Turn"),
            ("X Y Z", "Lock axis"),
            ("Ctrl", "Ignore hooks"),
        ]
    }
}
