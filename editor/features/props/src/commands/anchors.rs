//! Adding anchors, and putting props in sockets.

use std::path::PathBuf;

use glam::{Affine3A, Vec2, Vec3};
use maquette_draw::Icon;
use maquette_scene::{Address, Kind, Placed, Role, Workspace};
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::modes::enter_mode,
    edits::prefabs::Site,
    error::{CommandResult, NO_SELECTION, Reason, require},
    files::{dialog::FileDialog, placing::place_file},
    menus::{Action, NamedCommand, ScriptInfo},
    node_index::is_anchor,
    viewport::picking::landing,
};
use serde::{Deserialize, Serialize};

use crate::{edits::anchors::InsertAnchor, modes::AttachMode};

/// What a new anchor belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnchorHost {
    Document,
    Selected,
    Node(Address),
}

/// Adds an anchor at a pixel, or else in the middle of what it is added to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddAnchor(pub AnchorHost, pub Option<Vec2>);

impl NamedCommand for AddAnchor {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("attach.add", "Add Anchor", Self(AnchorHost::Document, None))
                .icon(Icon::Anchor),
            Action::new(
                "attach.add_to_selected",
                "Add Anchor to Selection",
                Self(AnchorHost::Selected, None),
            ),
        ]
    }
}

impl Command for AddAnchor {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let has_host = bench
            .require_tab()?
            .selected()
            .any(|placed| !is_anchor(placed));
        require(
            self.0 != AnchorHost::Selected || has_host,
            "Select an object in the hierarchy",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(host, pixel) = self;
        let tab = bench.require_tab()?;
        let graph = tab.graph();
        let object = tab.selected().filter(|placed| !is_anchor(placed)).last();
        let object = object.map(|placed| placed.address.clone());
        let parent = match host {
            // Only a prop is held as a whole. Elsewhere an anchor is most likely for what is selected.
            AnchorHost::Document => object
                .filter(|_| pixel.is_none() && tab.tooling.workspace != Workspace::Prop)
                .unwrap_or(Address::root()),
            AnchorHost::Selected => object.ok_or(NO_SELECTION)?,
            AnchorHost::Node(address) => address.clone(),
        };
        let at = match graph.find(&parent).filter(|_| parent != Address::root()) {
            _ if pixel.is_some() => landing(bench, *pixel),
            Some(slot) => graph.extent(slot, Affine3A::IDENTITY).centre(),
            None => (tab.node_index().drawn_area(graph))
                .map_or(Vec3::ZERO, |area| area.centre().extend(0.0)),
        };
        enter_mode(bench, &AttachMode)?;
        bench.edit(&InsertAnchor(parent, at), None)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HoldProp(pub Option<PathBuf>);

impl NamedCommand for HoldProp {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "attach.hold_path",
        example: r#""sample:hammer""#,
        summary: "Has the selected socket hold a file by its grip.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("attach.hold", "Hold a Prop…", Self(None)).icon(Icon::Hand)]
    }
}

impl Command for HoldProp {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_socket(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog =
            FileDialog::reading("Choose a Prop to Hold", "Hold", &bench.formats.openable());
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            place_file(bench, path, Site::Socket(selected_socket(bench)?));
        }
        Ok(())
    }
}

/// Shows or hides the origin, and the anchors that are not selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleMarkers;

impl NamedCommand for ToggleMarkers {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "attach.toggle_markers",
            "Show Other Markers",
            Self,
        )]
    }
}

impl Command for ToggleMarkers {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.screen.shows_other_markers)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.screen.shows_other_markers ^= true;
        Ok(())
    }
}

fn selected_socket(bench: &Workbench) -> Result<Address, Reason> {
    let placed = bench
        .tab()
        .and_then(|tab| Some(&tab.graph()[tab.only_selected()?]));
    let is_socket = |placed: &&Placed| matches!(placed.node.kind, Kind::Anchor(anchor) if anchor.role == Role::Socket);
    Ok(placed
        .filter(is_socket)
        .ok_or("Select a socket")?
        .address
        .clone())
}
