//! Layout mode as it is in a 3D level, where rooms are snapped together.

use maquette_draw::Icon;
use maquette_scene::{Node, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::{Select, SelectAll, SelectNone},
    mode::{InspectorStyle, Mode, ModeInfo, selection_status},
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    widgets::{controls::named_icon_well, menus::entries_ui},
};

use crate::{
    rooms::{
        commands::{FlipRooms, PickUp, TurnRooms},
        index::room_plan,
        state::held,
    },
    tools::rooms::LayRooms,
};

pub struct RoomMode;

impl Mode for RoomMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.layout",
            title: "Layout",
            menu_title: "Layout Mode",
            icon: Icon::LayoutGrid,
            introduction_key: "rooms",
            introduction: "Take a room from the kit and bring it to an orange arrow. A door appears where two rooms meet.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &LayRooms
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    /// In a level, Layout works on rooms, unless it is made of tiles or a tile layer is selected.
    fn suits(&self, tab: &Tab) -> bool {
        let active = (tab.selection().active()).and_then(|address| tab.document().resolve(address));
        let is_of_tiles = active
            .is_some_and(|node| node.tiles().is_some() || node.piece().is_some())
            || room_plan(tab).rooms.is_empty() && tab.node_index().layers().next().is_some();
        tab.tooling.workspace == Workspace::Level && !is_of_tiles
    }

    fn edits_inside(&self, _: &Tab, node: Option<&Node>) -> bool {
        node.is_some_and(|node| node.room.is_some())
    }

    fn always_snaps(&self) -> bool {
        true
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        if tab.preview.is_some() {
            return None;
        }
        if command.is::<SelectNone>() {
            return held(tab).map(|_| PickUp(None).into());
        }
        if command.is::<SelectAll>() {
            let rooms = room_plan(tab).rooms.iter().map(|room| room.id.into());
            return Some(Select::Only(rooms.collect()).into());
        }
        // The keys that flip and turn tiles do the same to rooms. Checking the key rank first saves
        // searching the menus for every command.
        let tiles = (command.key_rank() == 1).then(|| tab.registry.find_running(command));
        match tiles??.name {
            "layout.flip_x" => Some(FlipRooms(0).into()),
            "layout.flip_y" => Some(FlipRooms(1).into()),
            "layout.turn" => Some(TurnRooms(1.0).into()),
            _ => None,
        }
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Unfiltered
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        named_icon_well(
            ui,
            bench,
            "tools",
            &["rooms.select", "rooms.entry_point"],
            out,
        );
        let names = ["rooms.turn", "rooms.flip", "edit.duplicate", "rooms.merge"];
        named_icon_well(ui, bench, "rooms", &names, out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Rooms"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        vec![self.info().title.to_owned(), selection_status(view.tab)]
    }
}
