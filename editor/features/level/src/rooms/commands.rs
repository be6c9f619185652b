//! The commands of Layout mode on rooms, and of the Visibility panel.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Camera;
use maquette_scene::{NodeId, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::{camera::SteerCamera, modes::enter_mode},
    docking::show_panel,
    edits::transform::Flip,
    error::{CommandResult, Reason, require},
    ground::ground_now,
    menus::{Action, NamedCommand},
    tab::Tab,
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use crate::{
    edits::rooms::{PlaceRoom, SetEntry, ShiftRooms},
    mode::RoomMode,
    rooms::{
        display::{VISIBILITY, held_at},
        index::{room_plan, selected_rooms},
        state::{Held, RoomModeState, held},
    },
};

/// The camera's distance from an empty level when a room is picked up, in metres.
const OVERVIEW_DISTANCE: f32 = 40.0;

/// Picks up a room of the kit or the entry point, which a click then places. `None` puts it down.
#[derive(Clone, Debug, PartialEq)]
pub struct PickUp(pub Option<Held>);

impl Command for PickUp {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        lays_out_rooms(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if let Some(Held::Piece(_)) = self.0 {
            zoom_out_if_empty(bench);
        }
        let state = bench.active_tab()?.state_mut::<RoomModeState>();
        (state.held, state.carried_to, state.is_flipped) = (self.0.clone(), None, false);
        enter_mode(bench, &RoomMode)?;
        bench.requests.push(Request::FocusViewport);
        Ok(())
    }
}

/// Chooses whether a click places the entry point or selects rooms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UseRoomTool {
    pub places_entry: bool,
}

impl NamedCommand for UseRoomTool {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "rooms.select",
                "Select Rooms",
                Self {
                    places_entry: false,
                },
            )
            .icon(Icon::MousePointer2),
            Action::new(
                "rooms.entry_point",
                "Place Entry Point",
                Self { places_entry: true },
            )
            .icon(Icon::PersonStanding),
        ]
    }
}

impl Command for UseRoomTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        lays_out_rooms(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(
            tab.tooling.mode.is::<RoomMode>()
                && held(tab) == self.places_entry.then_some(&Held::Entry),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        PickUp(self.places_entry.then_some(Held::Entry)).run(bench)
    }
}

/// Updates the drag of a card from the kit, which is now over this pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct CarryCard(pub Held, pub Vec2);

impl Command for CarryCard {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        zoom_out_if_empty(bench);
        let (Self(held, at), rects) = (self.clone(), bench.screen.pane_rects);
        let tab = bench.active_tab()?;
        let state = tab.state_mut::<RoomModeState>();
        state.is_flipped &= state.held.as_ref() == Some(&held);
        (state.held, state.carried_to) = (Some(held), Some(at));
        if let Some(pane) = tab.shown_panes().find(|&pane| rects[pane].contains(at)) {
            tab.panes.activate(pane);
        }
        Ok(())
    }
}

/// Places the card that is being dragged.
#[derive(Clone, Debug, PartialEq)]
pub struct DropCard;

impl Command for DropCard {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if let Some(at) = bench
            .active_tab()?
            .state_mut::<RoomModeState>()
            .carried_to
            .take()
        {
            place_held(bench, at)?;
        }
        PickUp(None).run(bench)
    }
}

/// Places what is held, at a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceHeld(pub Vec2);

impl Command for PlaceHeld {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        place_held(bench, self.0)
    }
}

/// Turns what is held, or else the selected rooms, by quarter turns clockwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnRooms(pub f32);

impl NamedCommand for TurnRooms {
    fn actions() -> Vec<Action> {
        vec![Action::new("rooms.turn", "Turn Rooms Clockwise", Self(1.0)).icon(Icon::RotateCw)]
    }
}

impl Command for TurnRooms {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        if held(tab).is_some() {
            Ok(())
        } else {
            has_selected_rooms(bench)
        }
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let turns = self.0;
        if held(tab).is_some() {
            tab.state_mut::<RoomModeState>().turns += turns;
            return Ok(());
        }
        let rooms = selected_rooms(tab);
        match room_plan(tab).turn(&rooms, turns) {
            Some(change) => bench.try_run(ShiftRooms("Turn", change))?,
            None => bench.toast(Severity::Info, "No other turn keeps its doorways joined. Drag it away, and turn it with the wheel."),
        }
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

/// Flips what is held, or else the selected rooms along an axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipRooms(pub usize);

impl NamedCommand for FlipRooms {
    fn actions() -> Vec<Action> {
        vec![Action::new("rooms.flip", "Flip Rooms", Self(0)).icon(Icon::FlipVertical2)]
    }
}

impl Command for FlipRooms {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        if held(tab).is_some() {
            Ok(())
        } else {
            has_selected_rooms(bench)
        }
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        if held(tab).is_none() {
            return bench.try_run(Flip(self.0));
        }
        tab.state_mut::<RoomModeState>().is_flipped ^= true;
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectConnectedRooms;

impl NamedCommand for SelectConnectedRooms {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "rooms.select_connected",
            "Select Connected Rooms",
            Self,
        )]
    }
}

impl Command for SelectConnectedRooms {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_selected_rooms(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let mut connected = Vec::<NodeId>::new();
        for room in selected_rooms(tab) {
            if !connected.contains(&room) {
                connected.extend(room_plan(tab).spread(room, |_| true));
            }
        }
        tab.select(connected.into_iter().rev().map(NodeId::into).collect());
        Ok(())
    }
}

/// Switches whether only what the selected room sees is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleVisibilityPreview;

impl NamedCommand for ToggleVisibilityPreview {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("visibility.toggle_preview", "Preview Selected Room", Self).icon(Icon::Eye),
        ]
    }
}

impl Command for ToggleVisibilityPreview {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_rooms(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<RoomModeState>().previews)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.state_mut::<RoomModeState>().previews ^= true;
        show_panel(bench, VISIBILITY);
        Ok(())
    }
}

pub(super) fn lays_out_rooms(bench: &Workbench) -> Result<(), Reason> {
    let tooling = &bench.require_tab()?.tooling;
    require(
        tooling.workspace == Workspace::Level || tooling.mode.is::<RoomMode>(),
        "Rooms are laid out in a level",
    )
}

pub(super) fn has_rooms(bench: &Workbench) -> Result<(), Reason> {
    require(
        !room_plan(bench.require_tab()?).rooms.is_empty(),
        "There are no rooms",
    )
}

fn has_selected_rooms(bench: &Workbench) -> Result<(), Reason> {
    require(
        !selected_rooms(bench.require_tab()?).is_empty(),
        "Select a room",
    )
}

/// Moves the camera of an empty level back, so that a whole room can be seen.
fn zoom_out_if_empty(bench: &mut Workbench) {
    let empty = bench.tab().filter(|tab| tab.graph().bounds().is_empty());
    if let Some(camera) = empty
        .map(Tab::camera)
        .filter(|camera| camera.distance < OVERVIEW_DISTANCE)
    {
        bench.run(SteerCamera(Camera {
            distance: OVERVIEW_DISTANCE,
            ..camera
        }));
    }
}

fn place_held(bench: &mut Workbench, pixel: Vec2) -> CommandResult {
    let tab = bench.active_tab()?;
    if let Some(Held::Entry) = tab.state::<RoomModeState>().held {
        ground_now(tab);
    }
    let view = bench
        .view()
        .filter(|view| view.viewpoint.rect().contains(pixel));
    match view.and_then(|view| held_at(&view, pixel)) {
        None => Ok(()),
        Some((Held::Piece(piece), site)) => {
            let holder = bench.active_tab()?.file.origin.path();
            if holder.is_some_and(|path| piece.file.leads_to(path)) {
                return Err("a room cannot be placed inside its own file".into());
            }
            bench.try_run(PlaceRoom(piece, site))
        }
        Some((Held::Entry, site)) => {
            bench.active_tab()?.state_mut::<RoomModeState>().held = None;
            bench.try_run(SetEntry(site))
        }
    }
}
