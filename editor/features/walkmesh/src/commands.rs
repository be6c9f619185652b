//! What can be asked of Walkmesh mode.

use glam::Vec3;
use maquette_feature_level::rooms::{room_of, room_plan};
use maquette_nav as nav;
use maquette_nav::{Element, GenerateError, edit, edit::Corner};
use maquette_scene::{Address, Drawable, Kind, Walkmesh, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Request, Workbench,
    commands::{
        Command, Reason, ToolingCommand,
        feature::{FeatureCommand, Recording},
        require,
        tooling::enter_mode,
    },
    edits::Edit,
    ground::{ground_now, walkmeshes_of},
    jobs::JobId,
    modes::Mode,
    tab::Tab,
    tools::Tool,
    units::counted,
};

use super::{
    edits::{Movement, WalkmeshEdit},
    operations::Operation,
    state::Settings,
};
use crate::{
    cache::refresh_walkmeshes,
    hooks::remember_elements,
    mode::WalkmeshMode,
    state::{WalkmeshModeState, edited_index, edited_mesh, select_elements},
    tools::cursor_at,
};

const IN_MODE: Reason = "This is done in Walkmesh mode";
const GENERATING: &str = "Generating a walkmesh";

#[derive(Clone, Debug, PartialEq)]
pub enum WalkmeshCommand {
    Element(Element),
    Tool(&'static dyn Tool),
    /// A mesh, and elements of it.
    Select(Address, nav::Selection),
    SelectAll,
    SelectInverse,
    SelectLinked,
    SelectSameMaterial,
    Operate(Operation),
    MergeMenu,
    Cursor(Vec3),
    Configure(Settings),
    /// The corners of the face that is being drawn.
    Draft(Vec<(Corner, Vec3)>),
    FinishFace,
    Ends(Vec<Vec3>),
    Probe(Option<Vec3>),
    Finalize,
    Generate,
    FromMesh,
}

/// The edit that moves the selected elements, if there are any.
pub fn move_elements(tab: &Tab, verb: &'static str, movement: Movement) -> Option<Edit> {
    let (placed, _) =
        edited_mesh(tab).filter(|_| !tab.state::<WalkmeshModeState>().elements.is_empty())?;
    Some(Edit::from(WalkmeshEdit::Move {
        verb,
        mesh: placed.address.clone(),
        elements: tab.state::<WalkmeshModeState>().elements.clone(),
        movement,
        neighbours: neighbours_of(tab, &placed.address),
    }))
}

/// The walkmeshes that may follow an edit to one. A locked one stays as it is.
fn neighbours_of(tab: &Tab, edited: &Address) -> Vec<Address> {
    let others = walkmeshes_of(tab).map(|(placed, _)| placed);
    let others = others.filter(|other| other.address != *edited && !other.locked);
    others.map(|other| other.address.clone()).collect()
}

impl FeatureCommand for WalkmeshCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let in_mode = || {
            require(
                tab.tooling.mode.is::<WalkmeshMode>() && tab.preview.is_none(),
                IN_MODE,
            )
        };
        let has_mesh = || {
            in_mode().and(require(
                edited_mesh(tab).is_some(),
                "Click a walkmesh that is not hidden or locked",
            ))
        };
        let has_elements = || {
            has_mesh().and(require(
                !tab.state::<WalkmeshModeState>().elements.is_empty(),
                "Select vertices, edges or faces",
            ))
        };
        require(
            tab.tooling.workspace == Workspace::Level,
            "Walkmeshes belong in a level",
        )?;
        match self {
            Self::Select(..) | Self::Configure(_) | Self::Cursor(_) => Ok(()),
            Self::Generate => require(
                !bench.jobs.is_running(bench.state::<GenerateJob>().0),
                "One is being generated",
            ),
            Self::Finalize => require(room_plan(tab).rooms.len() > 1, "It takes two rooms"),
            Self::FromMesh => require(
                tab.common().material.is_some() && tab.selection().len() == 1,
                "Select one mesh",
            ),
            Self::SelectAll | Self::SelectInverse => has_mesh(),
            Self::Operate(operation) if !operation.needs_elements() => has_mesh(),
            Self::MergeMenu => has_mesh(),
            Self::Operate(_) | Self::SelectLinked | Self::SelectSameMaterial => has_elements(),
            _ => in_mode(),
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        let in_mode = tab.tooling.mode.is::<WalkmeshMode>();
        match *self {
            Self::Element(element) => {
                Some(in_mode && tab.state::<WalkmeshModeState>().elements.element() == element)
            }
            Self::Tool(tool) => Some(in_mode && tab.tooling.tool == tool),
            _ => None,
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let command = self.clone();
        let style = bench.style;
        let tab = bench.active_tab()?;
        refresh_walkmeshes(tab, &style);
        match command {
            WalkmeshCommand::Tool(tool) => bench.try_run(ToolingCommand::Tool(tool).into())?,
            WalkmeshCommand::Select(mesh, elements) => {
                enter_if_elsewhere(bench, &WalkmeshMode)?;
                let tab = bench.active_tab()?;
                tab.select(mesh.into());
                select_elements(tab, elements);
            }
            WalkmeshCommand::Element(element) => {
                let converted = edited_index(tab).map(|index| {
                    tab.state::<WalkmeshModeState>().elements.converted(
                        index.mesh(),
                        index.topology(),
                        element,
                    )
                });
                select_elements(tab, converted.unwrap_or(nav::Selection::none(element)));
            }
            WalkmeshCommand::SelectAll
            | WalkmeshCommand::SelectInverse
            | WalkmeshCommand::SelectLinked
            | WalkmeshCommand::SelectSameMaterial => {
                let (index, elements) = (
                    edited_index(tab).ok_or(IN_MODE)?,
                    &tab.state::<WalkmeshModeState>().elements,
                );
                let mut chosen = match command {
                    WalkmeshCommand::SelectLinked => {
                        elements.linked(index.mesh(), index.topology())
                    }
                    WalkmeshCommand::SelectSameMaterial => {
                        elements.same_material(index.mesh(), index.topology())
                    }
                    _ => nav::Selection::all(index.mesh(), elements.element()),
                };
                if command == WalkmeshCommand::SelectInverse {
                    chosen.remove(elements);
                }
                select_elements(tab, chosen);
            }
            WalkmeshCommand::Operate(Operation::DropToFloor) => {
                let (dropped, _) = Operation::DropToFloor
                    .apply(tab)
                    .map_err(|refusal| refusal.0)?;
                let (placed, mesh) = edited_mesh(tab).ok_or(IN_MODE)?;
                let vertices = tab
                    .state::<WalkmeshModeState>()
                    .elements
                    .vertices(mesh)
                    .into_iter();
                let edit = WalkmeshEdit::Drop {
                    mesh: placed.address.clone(),
                    places: vertices
                        .map(|vertex| (vertex, dropped.vertex(vertex)))
                        .collect(),
                    neighbours: neighbours_of(tab, &placed.address),
                };
                bench.try_run(edit.into())?;
            }
            WalkmeshCommand::Operate(operation) => {
                let edited = operation.apply(tab).map_err(|refusal| refusal.0)?;
                let (before, after) = (
                    edited_mesh(tab).map_or(0, |(_, mesh)| mesh.face_count()),
                    edited.0.face_count(),
                );
                replace_edited(bench, operation.title(), edited)?;
                if operation == Operation::Simplify {
                    bench.toast(
                        Severity::Info,
                        format!("{} became {after}.", counted(before as usize, "face")),
                    );
                }
            }
            WalkmeshCommand::MergeMenu => {
                let pointer = bench.viewport.free_pointer();
                bench.screen.menu_at = pointer.unwrap_or(bench.viewport_rect().centre());
                if let Some(cursor) = bench
                    .view()
                    .zip(pointer)
                    .map(|(view, pointer)| cursor_at(&view, pointer))
                {
                    bench.active_tab()?.state_mut::<WalkmeshModeState>().cursor = Some(cursor);
                }
                bench.requests.push(Request::Menu(MERGE_MENU));
            }
            WalkmeshCommand::Cursor(at) => tab.state_mut::<WalkmeshModeState>().cursor = Some(at),
            WalkmeshCommand::Configure(settings) => {
                tab.state_mut::<WalkmeshModeState>().settings = settings
            }
            WalkmeshCommand::Draft(corners) => tab.state_mut::<WalkmeshModeState>().draft = corners,
            WalkmeshCommand::FinishFace => finish_face(bench)?,
            WalkmeshCommand::Ends(ends) => tab.state_mut::<WalkmeshModeState>().ends = ends,
            WalkmeshCommand::Probe(from) => tab.state_mut::<WalkmeshModeState>().probe = from,
            WalkmeshCommand::Finalize => {
                let meshes = ground_now(tab).finalize();
                let message = match meshes.len() {
                    0 => "Every edge that two rooms share is linked already.".to_owned(),
                    count => format!(
                        "Linked the edges that rooms share, in {}.",
                        counted(count, "room")
                    ),
                };
                bench.try_run(WalkmeshEdit::Replace("Finalize", meshes).into())?;
                bench.toast(Severity::Info, message);
            }
            WalkmeshCommand::Generate => generate_walkmesh(bench)?,
            WalkmeshCommand::FromMesh => {
                let placed = &tab.graph()[tab.only_selected().ok_or(IN_MODE)?];
                let (
                    Kind::Mesh(_),
                    Some(Drawable::Mesh {
                        mesh,
                        world_from_local,
                        ..
                    }),
                ) = (&placed.node.kind, &placed.drawable)
                else {
                    return Err("select one mesh".to_owned());
                };
                let in_world = mesh
                    .transformed(*world_from_local)
                    .map_err(|error| error.to_string())?;
                let welded = edit::weld(
                    &in_world,
                    tab.state::<WalkmeshModeState>().settings.material,
                )
                .map_err(|refusal| refusal.0)?;
                let room = room_of(tab, &placed.address);
                bench.try_run(WalkmeshEdit::Add(room, welded).into())?;
                enter_mode(bench, &WalkmeshMode)?;
            }
        }
        Ok(())
    }

    fn copies_scene(&self) -> bool {
        *self == Self::Generate
    }

    fn key_rank(&self) -> i8 {
        2
    }

    fn is_repeatable(&self) -> bool {
        matches!(self, Self::Operate(_))
    }

    fn recording(&self) -> Recording {
        match self {
            Self::Element(_) | Self::Tool(_) => Recording::State,
            _ => Recording::Step,
        }
    }
}

/// Entering a mode ends any drag, even if it is the mode that was on.
fn enter_if_elsewhere(bench: &mut Workbench, mode: &'static dyn Mode) -> Result<(), Reason> {
    let tab = bench.active_tab()?;
    if tab.tooling.mode == mode && tab.preview.is_none() {
        Ok(())
    } else {
        enter_mode(bench, mode)
    }
}

fn replace_edited(
    bench: &mut Workbench,
    title: &'static str,
    (mesh, elements): (Walkmesh, nav::Selection),
) -> Result<(), String> {
    let (placed, _) = edited_mesh(bench.active_tab()?).ok_or(IN_MODE)?;
    let edit = WalkmeshEdit::Replace(title, vec![(placed.address.clone(), mesh)]);
    bench.try_run(edit.into())?;
    let tab = bench.active_tab()?;
    select_elements(tab, elements);
    remember_elements(tab);
    Ok(())
}

/// The face goes into the mesh that is being edited, or else starts a new one.
fn finish_face(bench: &mut Workbench) -> Result<(), String> {
    let tab = bench.active_tab()?;
    let (draft, material) = (
        &tab.state::<WalkmeshModeState>().draft,
        tab.state::<WalkmeshModeState>().settings.material,
    );
    let Some((placed, mesh)) = edited_mesh(tab) else {
        let corners = Vec::from_iter(draft.iter().map(|&(_, at)| Corner::Point(at)));
        let (mesh, _) = edit::draw_face(&Walkmesh::default(), &corners, material)
            .map_err(|refusal| refusal.0)?;
        let room = room_plan(tab)
            .room_at(mesh.bounds().centre())
            .map(|room| room.id);
        return bench.try_run(WalkmeshEdit::Add(room, mesh).into());
    };
    let mesh_from_world = placed.world_from_node.inverse();
    let corners = Vec::from_iter(draft.iter().map(|&(corner, at)| match corner {
        Corner::Point(_) => Corner::Point(mesh_from_world.transform_point3(at)),
        vertex => vertex,
    }));
    let edited = edit::draw_face(mesh, &corners, material).map_err(|refusal| refusal.0)?;
    tab.state_mut::<WalkmeshModeState>().draft.clear();
    replace_edited(bench, "Draw a face", edited)
}

fn generate_walkmesh(bench: &mut Workbench) -> Result<(), Reason> {
    let tab = bench.active_tab()?;
    let (id, document, agent) = (
        tab.id,
        tab.document().clone(),
        tab.state::<WalkmeshModeState>().settings.agent,
    );
    let settings = nav::Settings {
        by_room: !room_plan(tab).rooms.is_empty(),
        ..agent
    };
    let job = bench
        .jobs
        .aside(GENERATING.to_owned(), bench.now, move |progress| {
            let generated = nav::generate(&document, &settings, progress);
            Box::new(move |bench| match generated {
                Err(GenerateError::Cancelled(_)) => {}
                Err(error) => bench.toast(Severity::Warning, error),
                Ok(_) if bench.active != Some(id) => bench.toast(
                    Severity::Warning,
                    "The walkmesh was dropped, since its tab is no longer shown",
                ),
                Ok(generation) => {
                    let note = generation.note().map(|note| format!(" {note}."));
                    let meshes = generation.meshes;
                    let faces = meshes
                        .iter()
                        .map(|generated| generated.mesh.face_count() as usize)
                        .sum();
                    let mode = ToolingCommand::Mode(WalkmeshMode.info().name).into();
                    bench.run(Command::All(vec![
                        mode,
                        WalkmeshEdit::Generated(meshes).into(),
                    ]));
                    bench.toast(
                        Severity::Info,
                        format!(
                            "Generated {}.{}",
                            counted(faces, "face"),
                            note.unwrap_or_default()
                        ),
                    );
                }
            })
        });
    *bench.state_mut() = GenerateJob(Some(job));
    Ok(())
}

/// The job that is under way, since only one may be.
#[derive(Default)]
pub struct GenerateJob(pub Option<JobId>);

/// The key of the menu that M opens.
pub const MERGE_MENU: &str = "merge";
