//! The mode that stands in for Reshape mode while a mesh is selected.

use glam::{Affine3A, Mat3, Quat, Vec3};
use maquette_draw::Icon;
use maquette_geom::Aabb;
use maquette_model::{Element, Elements};
use maquette_scene::Workspace;
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        select::{InvertSelection, SelectAll, SelectNone},
        steps::ReviseStep,
    },
    edits::{
        structure::Delete,
        transform::{Move, Rotate, Scale},
    },
    elements::SelectElements,
    mode::{Mode, ModeInfo, selection_status, snap_status},
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    tools::{faces::SelectedFaces, rotate::RotateTool, scale::ScaleTool, translate::MoveTool},
    transform_target::{TransformTarget, rigid_frame},
    units::counted_as,
    widgets::{controls::named_icon_well, menus::entries_ui},
};

use super::{
    commands::SelectParts,
    operation::{Operate, Operation},
    state::{reshapable, selected, selected_points, subject},
    tools::{EditParts, MeshTool},
};

pub struct MeshMode;

impl Mode for MeshMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.reshape",
            title: "Reshape",
            menu_title: "Reshape Mode",
            icon: Icon::Spline,
            introduction_key: "reshape_mesh",
            introduction: "Pick vertices, edges or faces with 1, 2 and 3, and move them. The other tools extrude, inset, bevel and cut.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &EditParts
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn suits(&self, tab: &Tab) -> bool {
        reshapable(tab).is_some()
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        let gizmos: [&dyn Tool; 3] = [&MoveTool, &RotateTool, &ScaleTool];
        gizmos
            .into_iter()
            .chain(MeshTool::ALL.map(MeshTool::tool))
            .collect()
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let (subject, elements) = (subject(tab).ok()?, selected(tab));
        let all = || subject.model().elements_where(elements.element(), |_| true);
        let parts = match command.downcast() {
            Some(SelectElements(SelectedFaces(triangles)))
                if elements.element() == Element::Face
                    && tab.selection().contains(&subject.address) =>
            {
                subject.faces_of(triangles.iter().copied())
            }
            Some(_) => Elements::none(elements.element()),
            None if command.is::<SelectAll>() => all(),
            None if command.is::<InvertSelection>() => {
                all().combined(elements, |_, is_selected| !is_selected)
            }
            None if command.is::<SelectNone>() && !elements.is_empty() => {
                Elements::none(elements.element())
            }
            None => {
                let dragged = command
                    .downcast()
                    .map(|ReviseStep(edit)| AnyCommand::from(edit.clone()));
                let operation = operation_for(dragged.as_ref().unwrap_or(command))?;
                return Some(
                    Operate {
                        operation,
                        revises: dragged.is_some(),
                    }
                    .into(),
                );
            }
        };
        Some(SelectParts(parts).into())
    }

    fn transform_target(&self, tab: &Tab) -> Option<TransformTarget> {
        let points = selected_points(tab);
        let (anchor, bounds) = (*points.first()?, Aabb::from_points(points.iter().copied()));
        let local_axes = Quat::from_mat3a(&rigid_frame(tab.graph(), tab.only_selected()?).matrix3);
        Some(TransformTarget {
            anchor,
            local_axes,
            bounds,
            ..TransformTarget::at(bounds.centre())
        })
    }

    fn selected_points(&self, tab: &Tab) -> Vec<Vec3> {
        selected_points(tab)
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        let tools = [
            "tool.move",
            "tool.rotate",
            "tool.scale",
            "mesh.extrude_tool",
            "mesh.inset_tool",
            "mesh.bevel_tool",
            "mesh.cut_tool",
        ];
        named_icon_well(ui, bench, "tools", &tools, out);
        named_icon_well(
            ui,
            bench,
            "elements",
            &["mesh.vertices", "mesh.edges", "mesh.faces"],
            out,
        );
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Mesh"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let tab = view.tab;
        let parts = if selected(tab).is_empty() {
            selection_status(tab)
        } else {
            describe_parts(selected(tab))
        };
        vec![
            self.info().title.to_owned(),
            tab.tooling.tool.title().to_owned(),
            parts,
            snap_status(tab),
        ]
    }
}

pub fn describe_parts(elements: &Elements) -> String {
    let (one, many) = match elements.element() {
        Element::Vertex => ("vertex", "vertices"),
        Element::Edge => ("edge", "edges"),
        Element::Face => ("face", "faces"),
    };
    counted_as(elements.len(), one, many)
}

/// The operation that does to parts what a command does to nodes.
fn operation_for(command: &AnyCommand) -> Option<Operation> {
    let about = |pivot: Vec3, linear| {
        Affine3A::from_translation(pivot)
            * Affine3A::from_mat3(linear)
            * Affine3A::from_translation(-pivot)
    };
    if let Some(&Move(offset)) = command.downcast() {
        Some(Operation::Transform(Affine3A::from_translation(offset)))
    } else if let Some(&Rotate {
        rotation, pivot, ..
    }) = command.downcast()
    {
        Some(Operation::Transform(about(
            pivot,
            Mat3::from_quat(rotation),
        )))
    } else if let Some(&Scale {
        factors,
        axes,
        pivot,
    }) = command.downcast()
    {
        let linear =
            Mat3::from_quat(axes) * Mat3::from_diagonal(factors) * Mat3::from_quat(axes.inverse());
        Some(Operation::Transform(about(pivot, linear)))
    } else if command.is::<Delete>() {
        Some(Operation::Delete)
    } else {
        command.downcast().cloned()
    }
}
