//! Walkmesh mode, in which the vertices, edges and faces of one walkmesh are edited.

use glam::{Affine3A, Mat3, Vec3};
use maquette_draw::Icon;
use maquette_nav as nav;
use maquette_scene::{Kind, Node, Selection, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    commands::{Command, Reason, Select, ToolingCommand, require},
    edits::Edit,
    ground::walkmeshes_of,
    modes::{Mode, ModeInfo, ruler_status, snap_status},
    panels::InspectorStyle,
    tab::Tab,
    tooling::Tooling,
    tools,
    tools::{BoxSelect, Move, Rotate, Ruler, Scale, Tool},
    transform_target::TransformTarget,
    units::decimal,
    viewport::View,
    widgets::{
        controls::{icon_well, named_icon_well},
        menus::entries_ui,
    },
};

use crate::{
    commands::{WalkmeshCommand, move_elements},
    edits::{Movement, describe_elements},
    operations::Operation,
    state::{WalkmeshModeState, edited_mesh, element_target, is_editable, selected_vertices},
    tools::{DrawFace, EditMesh, FillFaces, FindPath, PaintFaces, Probe},
};

/// The tools that it shares with Arrange mode come before its own, and the ruler after them.
const SHARED_TOOLS: [&dyn Tool; 5] = [&tools::Select, &Move, &Rotate, &Scale, &BoxSelect];
const OWN_TOOLS: [&dyn Tool; 5] = [&DrawFace, &PaintFaces, &FillFaces, &FindPath, &Probe];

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
        self.available(tab).is_ok()
            && node.is_some_and(|node| matches!(node.kind, Kind::Walkmesh(_)))
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        [&SHARED_TOOLS[..], &OWN_TOOLS, &[&Ruler]].concat()
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn frames_walkmeshes(&self) -> bool {
        true
    }

    /// The selection's own mesh, or the only one that there is, is made ready to be edited.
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

    fn meaning(&self, command: &Command, tab: &Tab) -> Option<Command> {
        meaning(command, tab).filter(|_| tab.preview.is_none())
    }

    fn objection(&self, tab: &Tab, edit: &Edit) -> Option<Reason> {
        (edited_mesh(tab).is_some() && !matches!(edit, Edit::SetField(..)))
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

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
        let action = |tool| match OWN_TOOLS.contains(&tool) {
            true => bench.registry.action_for(WalkmeshCommand::Tool(tool)),
            false => bench.registry.action_for(ToolingCommand::Tool(tool)),
        };
        icon_well(
            ui,
            bench,
            "tools",
            self.tools(tab).into_iter().map(action),
            out,
        );
        let elements = ["walkmesh.vertices", "walkmesh.edges", "walkmesh.faces"];
        named_icon_well(ui, bench, "elements", &elements, out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<Command>) {
        entries_ui(ui, bench, bench.registry.submenu("Edit Walkmesh"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let (tab, state) = (view.tab, view.tab.state::<WalkmeshModeState>());
        let mut parts = ruler_status(view).unwrap_or_else(|| {
            vec![
                self.info().title.to_owned(),
                tab.tooling.tool.title().to_owned(),
                describe_elements(&state.elements),
                snap_status(tab),
            ]
        });
        parts.extend((state.path()).map(|path| format!("Path {} m", decimal(path.length, 1))));
        parts
    }
}

/// What a general command stands for in Walkmesh mode.
fn meaning(command: &Command, tab: &Tab) -> Option<Command> {
    let walkmesh_mode = tab.state::<WalkmeshModeState>();
    let moving = |edit: &Edit| {
        let about = |pivot: Vec3, linear| {
            Affine3A::from_translation(pivot)
                * Affine3A::from_mat3(linear)
                * Affine3A::from_translation(-pivot)
        };
        let (verb, change) = match *edit {
            Edit::Move(offset) => ("Move", Affine3A::from_translation(offset)),
            Edit::Rotate { rotation, pivot } => ("Rotate", about(pivot, Mat3::from_quat(rotation))),
            Edit::Scale {
                factors,
                axes,
                pivot,
            } => (
                "Scale",
                about(
                    pivot,
                    Mat3::from_quat(axes)
                        * Mat3::from_diagonal(factors)
                        * Mat3::from_quat(axes.inverse()),
                ),
            ),
            _ => return None,
        };
        move_elements(tab, verb, Movement::By(change))
    };
    // With one mesh to edit there is no need to say which.
    let sole = || {
        let mut meshes = walkmeshes_of(tab).filter(|(placed, _)| is_editable(placed));
        let (only, _) = meshes
            .next()
            .filter(|_| meshes.next().is_none() && edited_mesh(tab).is_none())?;
        Some(
            WalkmeshCommand::Select(
                only.address.clone(),
                nav::Selection::none(walkmesh_mode.elements.element()),
            )
            .into(),
        )
    };
    Some(match command {
        Command::Undo | Command::Edit(Edit::Delete) if !walkmesh_mode.draft.is_empty() => {
            WalkmeshCommand::Draft(walkmesh_mode.draft[..walkmesh_mode.draft.len() - 1].to_vec())
                .into()
        }
        Command::Select(Select::None) if !walkmesh_mode.draft.is_empty() => {
            WalkmeshCommand::Draft(Vec::new()).into()
        }
        Command::Select(Select::None)
            if tab.tooling.tool.is::<FindPath>() && !walkmesh_mode.ends.is_empty() =>
        {
            WalkmeshCommand::Ends(Vec::new()).into()
        }
        Command::Select(Select::None) if walkmesh_mode.probe.is_some() => {
            WalkmeshCommand::Probe(None).into()
        }
        Command::Select(Select::All) if let Some(sole) = sole() => {
            Command::All(vec![sole, WalkmeshCommand::SelectAll.into()])
        }
        _ if let Some(WalkmeshCommand::Operate(operation)) = command.downcast()
            && !operation.needs_elements() =>
        {
            Command::All(vec![sole()?, command.clone()])
        }
        Command::Select(Select::All) => WalkmeshCommand::SelectAll.into(),
        Command::Select(Select::Invert) => WalkmeshCommand::SelectInverse.into(),
        Command::Edit(Edit::Delete) if edited_mesh(tab).is_some() => {
            WalkmeshCommand::Operate(Operation::Delete).into()
        }
        Command::Edit(Edit::DropToFloor) => WalkmeshCommand::Operate(Operation::DropToFloor).into(),
        Command::Edit(edit) => moving(edit)?.into(),
        Command::Revise(edit) => Command::Revise(moving(edit)?),
        _ => return None,
    })
}
