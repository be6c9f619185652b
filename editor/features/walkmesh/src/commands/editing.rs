//! Changing the mesh that is being edited.

use maquette_feature_level::rooms::index::room_plan;
use maquette_nav as nav;
use maquette_nav::{edit, edit::Corner};
use maquette_scene::{Address, Walkmesh};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::AnyEdit,
    error::{CommandError, CommandResult, Reason},
    ground::walkmeshes_of,
    menus::{Action, NamedCommand},
    tab::Tab,
    units::counted,
    viewport::Viewport,
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use super::{IN_MODE, KEY_RANK, has_elements, has_mesh, in_mode, indexed_tab};
use crate::{
    edits::{Movement, WalkmeshEdit},
    operations::Operation,
    state::{SelectedElements, WalkmeshModeState, edited_mesh, remember_elements, select_elements},
    tools::cursor_at,
};

/// The key of the menu that M opens.
pub const MERGE_MENU: &str = "merge";

impl NamedCommand for Operation {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("walkmesh.split_face", "Split Face", Self::SplitFaces).keys("Shift+S"),
            Action::new("walkmesh.split_edge", "Split Edge", Self::SplitEdges).keys("S"),
            Action::new("walkmesh.flip_edge", "Flip Edge", Self::FlipEdges).keys("U"),
            Action::new("walkmesh.extrude", "Extrude", Self::Extrude).keys("Shift+E"),
            Action::new("walkmesh.bevel", "Bevel", Self::Bevel).keys("Shift+B"),
            Action::new("walkmesh.make_face", "Make Face", Self::MakeFace).keys("Shift+D").after_separator(),
            Action::new("walkmesh.fill_hole", "Fill Hole", Self::FillHoles).keys("Alt+F"),
            Action::new("walkmesh.bridge", "Bridge", Self::Bridge).keys("J"),
            Action::new("walkmesh.flip_normal", "Flip Normal", Self::FlipNormals).keys("Shift+N").after_separator(),
            Action::new("walkmesh.clear_transition", "Clear Transition", Self::Lead(None)),
            Action::new("walkmesh.simplify", "Simplify", Self::Simplify),
            Action::new("walkmesh.dissolve", "Dissolve", Self::Dissolve).keys("X"),
            Action::new("walkmesh.delete", "Delete Faces", Self::Delete),
        ]
    }
}

impl Operation {
    /// The merge actions, which have a submenu of their own.
    pub fn merges() -> [Action; 3] {
        [
            Action::new(
                "walkmesh.merge_at_centre",
                "Merge at Centre",
                Self::MergeAtCentre,
            ),
            Action::new(
                "walkmesh.merge_at_cursor",
                "Merge at Cursor",
                Self::MergeAtCursor,
            ),
            Action::new(
                "walkmesh.merge_by_distance",
                "Merge by Distance",
                Self::MergeByDistance,
            ),
        ]
    }
}

impl Command for Operation {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        if self.needs_elements() {
            has_elements(bench)
        } else {
            has_mesh(bench)
        }
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = indexed_tab(bench)?;
        let (edited, elements) = self.apply(tab).map_err(CommandError::refused)?;
        let (placed, mesh) = edited_mesh(tab).ok_or(IN_MODE)?;
        if *self == Self::DropToFloor {
            let places = elements
                .vertices(mesh)
                .into_iter()
                .map(|vertex| (vertex, edited.vertex(vertex)));
            let edit = WalkmeshEdit::Drop {
                mesh: placed.address.clone(),
                places: places.collect(),
                neighbours: neighbours_of(tab, &placed.address),
            };
            return bench.try_run(edit);
        }
        let (before, after) = (mesh.face_count() as usize, edited.face_count());
        replace_edited(bench, self.title(), (edited, elements))?;
        if *self == Self::Simplify {
            bench.toast(
                Severity::Info,
                format!("{} became {after}.", counted(before, "face")),
            );
        }
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenMergeMenu;

impl NamedCommand for OpenMergeMenu {
    fn actions() -> Vec<Action> {
        vec![Action::new("walkmesh.merge", "Merge Menu at Pointer", Self).keys("M")]
    }
}

impl Command for OpenMergeMenu {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_mesh(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        indexed_tab(bench)?;
        let pointer = bench.state::<Viewport>().free_pointer();
        bench.screen.menu_at = pointer.unwrap_or(bench.viewport_rect().centre());
        if let Some(cursor) = bench
            .view()
            .zip(pointer)
            .map(|(view, pointer)| cursor_at(&view, pointer))
        {
            bench.active_tab()?.state_mut::<WalkmeshModeState>().cursor = Some(cursor);
        }
        bench.requests.push(Request::Menu(MERGE_MENU));
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Adds the face that has been drawn to the mesh that is being edited, or else starts a new mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct FinishFace;

impl Command for FinishFace {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = indexed_tab(bench)?;
        let state = tab.state::<WalkmeshModeState>();
        let (draft, material) = (&state.draft, state.settings.material);
        let Some((placed, mesh)) = edited_mesh(tab) else {
            let corners = Vec::from_iter(draft.iter().map(|&(_, at)| Corner::Point(at)));
            let (mesh, _) = edit::draw_face(&Walkmesh::default(), &corners, material)
                .map_err(CommandError::refused)?;
            let room = room_plan(tab)
                .room_at(mesh.bounds().centre())
                .map(|room| room.id);
            return bench.try_run(WalkmeshEdit::Add(room, mesh));
        };
        let mesh_from_world = placed.world_from_node.inverse();
        let corners = Vec::from_iter(draft.iter().map(|&(corner, at)| match corner {
            Corner::Point(_) => Corner::Point(mesh_from_world.transform_point3(at)),
            vertex => vertex,
        }));
        let edited = edit::draw_face(mesh, &corners, material).map_err(CommandError::refused)?;
        tab.state_mut::<WalkmeshModeState>().draft.clear();
        replace_edited(bench, "Draw a face", edited)
    }
}

/// The edit that moves the selected elements, if there are any.
pub fn move_elements(tab: &Tab, verb: &'static str, movement: Movement) -> Option<AnyEdit> {
    let SelectedElements(elements) = tab.state();
    let (placed, _) = edited_mesh(tab).filter(|_| !elements.is_empty())?;
    Some(
        WalkmeshEdit::Move {
            verb,
            mesh: placed.address.clone(),
            elements: elements.clone(),
            movement,
            neighbours: neighbours_of(tab, &placed.address),
        }
        .into(),
    )
}

/// The walkmeshes that may follow an edit to one. A locked one stays as it is.
fn neighbours_of(tab: &Tab, edited: &Address) -> Vec<Address> {
    let others = walkmeshes_of(tab).map(|(placed, _)| placed);
    let others = others.filter(|other| other.address != *edited && !other.locked);
    others.map(|other| other.address.clone()).collect()
}

fn replace_edited(
    bench: &mut Workbench,
    title: &'static str,
    (mesh, elements): (Walkmesh, nav::Selection),
) -> CommandResult {
    let (placed, _) = edited_mesh(bench.active_tab()?).ok_or(IN_MODE)?;
    let edit = WalkmeshEdit::Replace(title, vec![(placed.address.clone(), mesh)]);
    bench.try_run(edit)?;
    let tab = bench.active_tab()?;
    select_elements(tab, elements);
    remember_elements(tab);
    Ok(())
}
