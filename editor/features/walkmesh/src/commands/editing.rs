//! Changing the mesh that is being edited.

use maquette_feature_level::rooms::index::room_plan;
use maquette_nav as nav;
use maquette_nav::{InMesh, edit, edit::Corner};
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

use super::{KEY_RANK, has_elements, has_mesh, in_mode, indexed_tab};
use crate::{
    edits::{Movement, WalkmeshEdit},
    operations::Operation,
    state::{WalkmeshModeState, edited_mesh, edited_meshes, remember_elements, select_in_meshes},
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
        let (mut results, mut refusal) = (Vec::new(), None);
        let mut selected = Vec::new();
        for edited in edited_meshes(tab) {
            // One of several meshes may have nothing that the operation applies to.
            let (address, result) = (edited.placed.address.clone(), self.apply(tab, edited));
            selected.push((
                address.clone(),
                result
                    .as_ref()
                    .map_or(&**edited.elements, |(_, elements)| elements)
                    .clone(),
            ));
            match result {
                Ok((mesh, _)) => results.push((edited, address, mesh)),
                Err(cause) => refusal = Some(cause),
            }
        }
        if let Some(refusal) = refusal.filter(|_| results.is_empty()) {
            return Err(CommandError::refused(refusal));
        }
        if *self == Self::DropToFloor {
            let places = results.into_iter().map(|(it, address, new)| {
                (
                    address,
                    it.elements
                        .vertices(it.mesh)
                        .into_iter()
                        .map(|vertex| (vertex, new.vertex(vertex)))
                        .collect(),
                )
            });
            let edit = WalkmeshEdit::Drop {
                places: places.collect(),
                neighbours: unlocked_meshes(tab),
            };
            return bench.try_run(edit);
        }
        let [before, after] = results
            .iter()
            .fold([0; 2], |[before, after], (it, _, new)| {
                [before + it.mesh.face_count(), after + new.face_count()]
            });
        let meshes = results
            .into_iter()
            .map(|(_, address, mesh)| (address, mesh))
            .collect();
        replace(bench, self.title(), meshes, selected)?;
        if *self == Self::Simplify {
            bench.toast(
                Severity::Info,
                format!("{} became {after}.", counted(before as usize, "face")),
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
        let (address, (mesh, elements)) = (
            placed.address.clone(),
            edit::draw_face(mesh, &corners, material).map_err(CommandError::refused)?,
        );
        tab.state_mut::<WalkmeshModeState>().draft.clear();
        replace(
            bench,
            "Draw a face",
            vec![(address.clone(), mesh)],
            vec![(address, elements)],
        )
    }
}

/// The edit that moves the selected elements, if there are any.
pub fn move_elements(tab: &Tab, verb: &'static str, movement: Movement) -> Option<AnyEdit> {
    let selected = edited_meshes(tab)
        .into_iter()
        .filter(|it| !it.elements.is_empty());
    let elements =
        Vec::from_iter(selected.map(|it| (it.placed.address.clone(), it.elements.clone())));
    (!elements.is_empty()).then(|| {
        WalkmeshEdit::Move {
            verb,
            elements,
            movement,
            neighbours: unlocked_meshes(tab),
        }
        .into()
    })
}

/// The walkmeshes that may follow an edit to another.
fn unlocked_meshes(tab: &Tab) -> Vec<Address> {
    walkmeshes_of(tab)
        .filter(|(placed, _)| !placed.locked)
        .map(|(placed, _)| placed.address.clone())
        .collect()
}

/// Replaces some meshes as one step, and selects elements of the new ones.
fn replace(
    bench: &mut Workbench,
    title: &'static str,
    meshes: Vec<(Address, Walkmesh)>,
    selected: Vec<(Address, nav::Selection)>,
) -> CommandResult {
    bench.try_run(WalkmeshEdit::Replace(title, meshes))?;
    let tab = bench.active_tab()?;
    select_in_meshes(tab, selected);
    remember_elements(tab);
    Ok(())
}
