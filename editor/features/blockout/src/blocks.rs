//! Adding boxes, walls, stairs and arches.

pub mod tool;

use glam::{EulerRot, Quat, Vec3};
use maquette_draw::Icon;
use maquette_geom::{Boolean, Transform};
use maquette_model::Shape;
use maquette_scene::{
    Address, EditError, Graph, Kind, Mesh, MeshSource, NodeId, Resource, Selection, Transaction,
    Value,
};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    edit::{Applied, Edit},
    edits::naming::{Names, at_top_level},
    error::CommandResult,
    menus::{NamedCommand, ScriptInfo},
    registry::Registry,
    tool::ToolInfo,
};
use serde::{Deserialize, Serialize};

use self::tool::{ARCH_TOOL, BOX_TOOL, STAIRS_TOOL, WALL_TOOL};
use crate::{
    cutters::attach,
    geometry::{KEEPS_TEXTURE_SCALE, mesh_of},
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    registry.tab_state::<BlockSettings>();
    registry.script_command::<AddBlock>();
    registry.tool(ToolInfo { name: "tool.box", title: "Box Tool", icon: Icon::Cuboid, keys: "Shift+B", tool: BOX_TOOL });
    registry.tool(ToolInfo { name: "tool.wall", title: "Wall Tool", icon: Icon::BrickWall, keys: "Shift+W", tool: WALL_TOOL });
    registry.tool(ToolInfo { name: "tool.stairs", title: "Stairs Tool", icon: Icon::ChartNoAxesColumnIncreasing, keys: "Shift+S", tool: STAIRS_TOOL });
    registry.tool(ToolInfo { name: "tool.arch", title: "Arch Tool", icon: Icon::Rainbow, keys: "Shift+U", tool: ARCH_TOOL });
}

/// The measures that a drag does not give, in metres. As a command, it makes them the tab's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockSettings {
    /// How far a box or a flight of stairs stands out from the surface that it is drawn on.
    pub height: f32,
    /// The height of a wall or an arch.
    pub wall_height: f32,
    /// The thickness of a wall, and the width of an arch's piers.
    pub thickness: f32,
    /// The most that one step may rise.
    pub step: f32,
    /// Whether a box or an arch is cut through the mesh that it is drawn on.
    pub cuts: bool,
}

impl Default for BlockSettings {
    fn default() -> Self {
        Self {
            height: 1.0,
            wall_height: 3.0,
            thickness: 0.25,
            step: 0.2,
            cuts: false,
        }
    }
}

impl Command for BlockSettings {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        *bench.active_tab()?.state_mut() = *self;
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Adds a block, with its origin at one of its bottom corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddBlock {
    pub shape: Shape,
    pub at: Vec3,
    pub size: Vec3,
    /// In degrees, about X, then Y, then Z.
    #[serde(default)]
    pub rotation: Vec3,
    /// If it is empty, the block is named after its shape.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The mesh that it is subtracted from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cuts: Option<Address>,
}

impl NamedCommand for AddBlock {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "block.add",
        example: "(shape: Stairs(5), at: (0, 0, 0), size: (1, 2, 1), rotation: (0, 0, 90))",
        summary: "Adds a `Box`, `Stairs(steps)`, an `Arch(pier width)` or an `Archway` by a bottom corner. It may have a `name`.",
    });
}

impl AddBlock {
    fn name(&self) -> &str {
        match self.shape {
            _ if !self.name.is_empty() => &self.name,
            Shape::Box => "Box",
            Shape::Stairs(_) => "Stairs",
            Shape::Arch(_) => "Arch",
            Shape::Archway => "Archway",
        }
    }
}

impl Edit for AddBlock {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let refusal = |cause: maquette_model::ModelError| EditError::Invalid {
            name: self.name().to_owned(),
            reason: cause.to_string(),
        };
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        let mut model = self.shape.model(self.size).map_err(refusal)?;
        model.lay_textures(rotation.inverse() * self.at);
        let geometry = tx.add_resource(Resource::Geometry(
            model.to_mesh().map_err(refusal)?.0.into(),
        ));
        let mesh = Kind::Mesh(Mesh::new(MeshSource::Geometry(geometry)));
        let id = at_top_level(
            tx,
            self.name(),
            mesh,
            Transform {
                rotation,
                ..Transform::at(self.at)
            },
        )?;
        let host = self.cuts.as_ref().map(|host| tx.own_id(host)).transpose()?;
        let name = Names::under(tx, host.unwrap_or(NodeId::ROOT)).claim(self.name());
        tx.edit(&id.into(), |node| {
            node.fields
                .insert(KEEPS_TEXTURE_SCALE.to_owned(), Value::Bool(true));
            if host.is_some() {
                node.name = name;
            }
        })?;
        if let Some(host) = host {
            tx.node(host)
                .and_then(|node| mesh_of(node))
                .ok_or(EditError::Gone)?;
            attach(tx, host, &[id], Boolean::Subtract)?;
        }
        Ok(Some(vec![id]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {}", self.name())
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
