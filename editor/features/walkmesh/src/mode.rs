//! Walkmesh mode, in which the vertices, edges and faces of walkmeshes are edited.

use glam::{Affine3A, Mat3, Vec3};
use maquette_draw::Icon;
use maquette_nav as nav;
use maquette_nav::InMesh;
use maquette_scene::{Kind, Node, Selection, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        history::Undo,
        select::{InvertSelection, SelectAll, SelectNone},
        steps::{ReviseStep, Sequence, revise},
    },
    edit::{AnyEdit, Edit},
    edits::{
        fields::SetField,
        structure::Delete,
        transform::{DropToFloor, Move, Rotate, Scale},
    },
    error::{Reason, require},
    ground::walkmeshes_of,
    mode::{InspectorStyle, Mode, ModeInfo, snap_status},
    tab::Tab,
    tool::{Tool, ToolInfo, View},
    tooling::Tooling,
    tools::{
        marquee::BoxSelect,
        rotate::RotateTool,
        ruler::{Ruler, ruler_status},
        scale::ScaleTool,
        select::SelectTool,
        translate::MoveTool,
    },
    transform_target::TransformTarget,
    units::decimal,
    widgets::{
        controls::{icon_well, named_icon_well},
        menus::entries_ui,
    },
};

use crate::{
    commands::{
        editing::move_elements,
        selecting::{InvertElements, SelectAllElements, SelectInMeshes},
        tools::{DropProbe, SetDraft, SetPathEnds, UseWalkmeshTool},
    },
    edits::Movement,
    operations::Operation,
    state::{
        SelectedElements, WalkmeshModeState, describe_selected, edited_mesh, element_target,
        is_editable, selected_vertices,
    },
    tools::{EditMesh, Pointing, queries::FindPath},
};

/// The tools that Walkmesh mode shares with Arrange mode. They come before its own, and the ruler
/// after those.
const SHARED_TOOLS: [&dyn Tool; 5] = [&SelectTool, &MoveTool, &RotateTool, &ScaleTool, &BoxSelect];

pub struct WalkmeshMode;

impl Mode for WalkmeshMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.walkmesh",
            title: "Walkmesh",
            menu_title: "Walkmesh Mode",
            icon: Icon::Footprints,
            introduction_key: "walkmesh",
            introduction: "This is where characters can stand. Generate it or edit it, paint its materials, and then Walk on it.",
        }
    }

    fn tool(&self, tooling: &Tooling) -> &'static dyn Tool {
        if SHARED_TOOLS.contains(&tooling.tool) {
            &EditMesh
        } else {
            tooling.tool
        }
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            tab.tooling.workspace == Workspace::Level,
            "Walkmeshes belong in a level",
        )
    }

    fn edits_inside(&self, tab: &Tab, node: Option<&Node>) -> bool {
        let is_walkmesh = |node: &Node| matches!(node.kind, Kind::Walkmesh(_));
        let mut parts = tab
            .only_selected()
            .into_iter()
            .flat_map(|top| tab.graph().subtree(top));
        self.available(tab).is_ok()
            && node.is_some_and(|node| {
                is_walkmesh(node)
                    || node.room.is_some() && parts.any(|part| is_walkmesh(&tab.graph()[part].node))
            })
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        let own = UseWalkmeshTool::ALL.map(|own| own.tool());
        [&SHARED_TOOLS[..], &own, &[&Ruler]].concat()
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn edits_walkmeshes(&self) -> bool {
        true
    }

    /// Selects the selection's own walkmesh, or else the only one that there is.
    fn entered(&self, bench: &mut Workbench) {
        let Some(tab) = bench.tab_mut() else { return };
        let (graph, index) = (tab.graph(), tab.node_index());
        let inside = (tab.only_selected().into_iter()).flat_map(|top| graph.subtree(top));
        let only = (index.walkmeshes()).filter(|_| index.walkmeshes().nth(1).is_none());
        let mesh =
            (inside.chain(only)).find(|&slot| matches!(graph[slot].node.kind, Kind::Walkmesh(_)));
        tab.select(Selection::from_iter(
            mesh.map(|slot| graph[slot].address.clone()),
        ));
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        meaning(command, tab).filter(|_| tab.preview.is_none())
    }

    fn objection(&self, tab: &Tab, edit: &dyn Edit) -> Option<Reason> {
        (edited_mesh(tab).is_some() && !edit.is::<SetField>())
            .then_some("In Walkmesh mode, this acts on selected elements or not at all")
    }

    fn transform_target(&self, tab: &Tab) -> Option<TransformTarget> {
        element_target(tab)
    }

    fn selected_points(&self, tab: &Tab) -> Vec<Vec3> {
        selected_vertices(tab)
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Own
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let (registry, own) = (bench.registry, UseWalkmeshTool::ALL);
        let shared = |tool| (registry.all::<ToolInfo>().iter()).find(|info| info.tool == tool);
        let action = |tool| match own.iter().find(|own| own.tool() == tool) {
            Some(own) => Some(registry.action_for(own.clone())),
            None => Some(registry.named(shared(tool)?.name)),
        };
        icon_well(
            ui,
            bench,
            "tools",
            self.tools(tab).into_iter().filter_map(action),
            out,
        );
        let elements = ["walkmesh.vertices", "walkmesh.edges", "walkmesh.faces"];
        named_icon_well(ui, bench, "elements", &elements, out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Edit Walkmesh"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let (tab, state) = (view.tab, view.tab.state::<WalkmeshModeState>());
        let mut parts = ruler_status(view).unwrap_or_else(|| {
            vec![
                self.info().title.to_owned(),
                tab.tooling.tool.title().to_owned(),
                describe_selected(tab),
                snap_status(tab),
            ]
        });
        parts.extend((state.path()).map(|path| format!("Path {} m", decimal(path.length, 1))));
        parts
    }
}

/// The command that a general one is redirected to in Walkmesh mode.
fn meaning(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    let state = tab.state::<WalkmeshModeState>();
    Some(match state.draft.split_last() {
        Some((_, earlier)) if command.is::<Undo>() || command.is::<Delete>() => {
            SetDraft(earlier.to_vec()).into()
        }
        Some(_) if command.is::<SelectNone>() => SetDraft(Vec::new()).into(),
        _ if command.is::<SelectNone>()
            && tab.tooling.tool.is::<Pointing<FindPath>>()
            && !state.ends.is_empty() =>
        {
            SetPathEnds(Vec::new()).into()
        }
        _ if command.is::<SelectNone>() && state.probe.is_some() => DropProbe(None).into(),
        _ if command.is::<SelectAll>() => match select_sole_mesh(tab) {
            Some(sole) => Sequence(vec![sole, SelectAllElements.into()]).into(),
            None if edited_mesh(tab).is_none() => select_every_mesh(tab),
            None => SelectAllElements.into(),
        },
        _ if command.is::<InvertSelection>() => InvertElements.into(),
        _ if command.is::<Delete>() && edited_mesh(tab).is_some() => Operation::Delete.into(),
        _ if command.is::<DropToFloor>() => Operation::DropToFloor.into(),
        _ if command
            .downcast()
            .is_some_and(|operation: &Operation| !operation.needs_elements()) =>
        {
            Sequence(vec![select_sole_mesh(tab)?, command.clone()]).into()
        }
        _ if let Some(ReviseStep(edit)) = command.downcast() => {
            revise(moving(tab, &edit.clone().into())?)
        }
        _ => moving(tab, command)?.into(),
    })
}

/// The edit that does to the selected elements what a move, a turn or a scaling does to nodes.
fn moving(tab: &Tab, command: &AnyCommand) -> Option<AnyEdit> {
    let about = |pivot: Vec3, linear| {
        Affine3A::from_translation(pivot)
            * Affine3A::from_mat3(linear)
            * Affine3A::from_translation(-pivot)
    };
    let (verb, change) = if let Some(&Move(offset)) = command.downcast() {
        ("Move", Affine3A::from_translation(offset))
    } else if let Some(&Rotate {
        rotation, pivot, ..
    }) = command.downcast()
    {
        ("Rotate", about(pivot, Mat3::from_quat(rotation)))
    } else {
        let &Scale {
            factors,
            axes,
            pivot,
        } = command.downcast()?;
        let linear =
            Mat3::from_quat(axes) * Mat3::from_diagonal(factors) * Mat3::from_quat(axes.inverse());
        ("Scale", about(pivot, linear))
    };
    move_elements(tab, verb, Movement::By(change))
}

/// The command that selects the only mesh that can be edited, if there is just one and it is not selected.
fn select_sole_mesh(tab: &Tab) -> Option<AnyCommand> {
    let mut meshes = walkmeshes_of(tab).filter(|(placed, _)| is_editable(placed));
    let (only, _) = meshes
        .next()
        .filter(|_| meshes.next().is_none() && edited_mesh(tab).is_none())?;
    let none = nav::Selection::none(tab.state::<SelectedElements>().0.element());
    Some(SelectInMeshes(vec![(only.address.clone(), none)]).into())
}

fn select_every_mesh(tab: &Tab) -> AnyCommand {
    let (element, meshes) = (
        tab.state::<SelectedElements>().0.element(),
        walkmeshes_of(tab).filter(|(placed, _)| is_editable(placed)),
    );
    SelectInMeshes(
        meshes
            .map(|(placed, mesh)| (placed.address.clone(), nav::Selection::all(mesh, element)))
            .collect(),
    )
    .into()
}
