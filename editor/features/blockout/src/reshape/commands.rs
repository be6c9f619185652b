//! Selecting parts of a mesh, and choosing what to do to them.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_model::{Element, Elements};
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::modes::choose_tool,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use super::{
    operation::{Operate, Operation},
    state::{Reshaping, select, selected, subject},
    tools::MeshTool,
};

/// These commands' keys win over those of the camera and the tools, while a mesh is being reshaped.
const KEY_RANK: i8 = 4;

/// Selects parts of the mesh that is being reshaped, by their numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SelectParts(pub Elements);

impl NamedCommand for SelectParts {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "mesh.select",
        example: "Faces([0, 2])",
        summary: "In Reshape mode, selects `Vertices`, `Faces`, or `Edges` as pairs of vertices, by their numbers.",
    });
}

impl Command for SelectParts {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            subject(bench.require_tab()?)?.model().has(&self.0),
            "The mesh has no such part",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        select(bench.active_tab()?, self.0.clone());
        Ok(())
    }
}

/// Selects the parts of a kind whose middles are nearest to some points of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectAt(pub Element, pub Vec<Vec3>);

impl NamedCommand for SelectAt {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "mesh.select_at",
        example: "(Face, [(0, 0, 1)])",
        summary: "In Reshape mode, selects the `Vertex`, `Edge` or `Face` whose middle is nearest to each point.",
    });
}

impl Command for SelectAt {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let subject = subject(tab)?;
        let model_from_world = subject.world_from_model(tab).inverse();
        let found = self.1.iter().map(|&point| {
            subject
                .model()
                .element_near(self.0, model_from_world.transform_point3(point))
        });
        select(
            tab,
            found.fold(Elements::none(self.0), |all, one| {
                all.combined(&one, |_, _| true)
            }),
        );
        Ok(())
    }
}

/// Chooses what a click picks. The selection becomes the parts of that kind within it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChooseElement(pub Element);

impl NamedCommand for ChooseElement {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("mesh.vertices", "Pick Vertices", Self(Element::Vertex)).icon(Icon::CircleDot).keys("1"),
            Action::new("mesh.edges", "Pick Edges", Self(Element::Edge)).icon(Icon::Slash).keys("2"),
            Action::new("mesh.faces", "Pick Faces", Self(Element::Face)).icon(Icon::Square).keys("3"),
        ]
    }
}

impl Command for ChooseElement {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        subject(bench.require_tab()?).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(selected(bench.tab()?).element() == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        if selected(tab).element() != self.0 {
            let model = subject(tab)?.model();
            let vertices = model.vertices_of(selected(tab));
            select(
                tab,
                model.elements_where(self.0, |vertex| vertices.contains(&vertex)),
            );
        }
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChooseMeshTool(pub MeshTool);

impl NamedCommand for ChooseMeshTool {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("mesh.extrude_tool", "Extrude Tool", Self(MeshTool::Extrude)).icon(Icon::ArrowUpFromLine).keys("X"),
            Action::new("mesh.inset_tool", "Inset Tool", Self(MeshTool::Inset)).icon(Icon::SquareSquare).keys("I"),
            Action::new("mesh.bevel_tool", "Bevel Tool", Self(MeshTool::Bevel)).icon(Icon::Octagon).keys("B"),
            Action::new("mesh.cut_tool", "Cut Tool", Self(MeshTool::Cut)).icon(Icon::Slice).keys("K"),
        ]
    }
}

impl Command for ChooseMeshTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        subject(bench.require_tab()?).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.tool == self.0.tool())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Ok(choose_tool(bench, self.0.tool())?)
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Does what a tool does without a drag: by the inspector's distance or, for a cut, across the middle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperateAsSet(pub MeshTool);

impl NamedCommand for OperateAsSet {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("mesh.extrude", "Extrude by the Distance", Self(MeshTool::Extrude)),
            Action::new("mesh.inset", "Inset by the Distance", Self(MeshTool::Inset)),
            Action::new("mesh.bevel", "Bevel by the Distance", Self(MeshTool::Bevel)),
            Action::new("mesh.halve", "Cut in Half", Self(MeshTool::Cut)),
        ]
    }
}

impl OperateAsSet {
    fn command(&self, bench: &Workbench) -> Result<Operate, Reason> {
        let tab = bench.require_tab()?;
        let subject = subject(tab)?;
        let operation = self
            .0
            .operation(tab.state::<Reshaping>().distance)
            .unwrap_or_else(|| {
                let (model, world_from_model) = (subject.model(), subject.world_from_model(tab));
                let chosen = model
                    .vertices_of(selected(tab))
                    .into_iter()
                    .map(|vertex| model.positions()[vertex as usize]);
                let bounds = Some(maquette_geom::Aabb::from_points(chosen))
                    .filter(|it| it.size().max_element() > 0.0)
                    .unwrap_or(model.bounds());
                let across =
                    world_from_model.transform_vector3(Vec3::AXES[bounds.size().max_position()]);
                Operation::Cut(world_from_model.transform_point3(bounds.centre()), across)
            });
        Ok(Operate {
            operation,
            revises: false,
        })
    }
}

impl Command for OperateAsSet {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.command(bench)?.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(self.command(bench)?)
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetDistance(pub f32);

impl NamedCommand for SetDistance {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "mesh.set_distance",
        example: "0.1",
        summary: "Sets the distance that `mesh.extrude`, `mesh.inset` and `mesh.bevel` use.",
    });
}

impl Command for SetDistance {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        require(self.0.is_finite(), "The distance must be a finite number")?;
        bench.active_tab()?.state_mut::<Reshaping>().distance = self.0;
        Ok(())
    }
}
