//! What can be done to the selected parts of a mesh.

use std::{collections::BTreeSet, sync::Arc};

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::TriMesh;
use maquette_model::{Alignment, Element, Elements, Model, ModelError};
use maquette_scene::{Address, Document, Graph, Selection, Transaction};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit, describe},
    error::{CommandResult, Reason, require},
    formats::Embeds,
    menus::{NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::state::{Reshaping, select, select_if_there, selected, subject};
use crate::{
    cutters::uncut_of,
    geometry::{Polygons, refusal, set_model, set_triangles, unstretched},
};

/// A change to some parts of a mesh. Its lengths, points and directions are the world's.
///
/// As an edit it acts on the whole of each selected mesh. Reshape mode redirects it to [`Operate`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    Extrude(f32),
    Inset(f32),
    Bevel(f32),
    /// Cuts along the plane through a point, with a normal.
    Cut(Vec3, Vec3),
    Delete,
    /// Sets the axis, 0 or 1, of the texture's offset.
    TextureOffset(usize, f32),
    /// Sets the axis, 0 or 1, of the size of one picture.
    TextureSize(usize, f32),
    /// Sets the texture's rotation, in degrees.
    TextureRotation(f32),
    /// Lays the texture upright, one picture to a metre.
    ResetTexture,
    #[serde(skip)]
    Transform(Affine3A),
}

impl NamedCommand for Operation {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "mesh.edit",
        example: "Extrude(0.5)",
        summary: "Changes the selected parts of a mesh in Reshape mode, or else all of each selected mesh. [Block-out](block-out.md#scripts) lists the operations.",
    });
}

impl Operation {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Extrude(_) => "Extrude",
            Self::Inset(_) => "Inset",
            Self::Bevel(_) => "Bevel",
            Self::Cut(..) => "Cut",
            Self::Delete => "Delete faces of",
            Self::Transform(_) => "Reshape",
            _ => "Align the texture of",
        }
    }

    /// Says why it cannot be done to these parts, if it cannot.
    pub fn suits(&self, elements: &Elements) -> Result<(), Reason> {
        match self {
            Self::Cut(..) => Ok(()),
            Self::Bevel(_) | Self::Delete | Self::Transform(..) => {
                require(!elements.is_empty(), "Select vertices, edges or faces")
            }
            _ => require(
                elements.element() == Element::Face && !elements.is_empty(),
                "Select faces",
            ),
        }
    }

    /// Changes a model, and returns the parts to select afterwards.
    fn perform(
        &self,
        model: &mut Model,
        world_from_model: Affine3A,
        elements: &Elements,
    ) -> Result<Elements, ModelError> {
        let faces = match elements {
            Elements::Faces(faces) if !faces.is_empty() => faces.clone(),
            _ => BTreeSet::from_iter(0..model.faces().len() as u32),
        };
        let with = |mut pair: Vec2, axis: usize, value| {
            pair[axis] = value;
            pair
        };
        let model_from_world = world_from_model.inverse();
        match *self {
            Self::Extrude(length) | Self::Inset(length) | Self::Bevel(length)
                if !(-1e5..=1e5).contains(&length) =>
            {
                return Err(ModelError::Unsuitable("the distance must be within 100 km"));
            }
            Self::Inset(..0.0) | Self::Bevel(..0.0) => {
                return Err(ModelError::Unsuitable("the distance cannot be negative"));
            }
            Self::TextureOffset(2.., _) | Self::TextureSize(2.., _) => {
                return Err(ModelError::Unsuitable("a texture's axes are 0 and 1"));
            }
            Self::Extrude(distance) => model.extrude(&faces, distance),
            Self::Inset(distance) => model.inset(&faces, distance)?,
            Self::Bevel(width) => {
                let new = model.bevel(elements, width)?;
                if !new.is_empty() {
                    let vertices = model.vertices_of(&Elements::Faces(new.clone()));
                    return Ok(match elements.element() {
                        Element::Face => Elements::Faces(new),
                        element => {
                            model.elements_where(element, |vertex| vertices.contains(&vertex))
                        }
                    });
                }
            }
            Self::Cut(point, normal) => {
                let normal = world_from_model.matrix3.transpose() * normal;
                return model
                    .cut(&faces, model_from_world.transform_point3(point), normal)
                    .map(Elements::Edges);
            }
            Self::Delete => {
                model.delete(elements);
                return Ok(Elements::none(elements.element()));
            }
            Self::TextureOffset(axis, value) => model.align(&faces, |old| Alignment {
                offset: with(old.offset, axis, value),
                ..old
            }),
            Self::TextureSize(axis, value) => model.align(&faces, |old| Alignment {
                size: with(old.size, axis, value),
                ..old
            }),
            Self::TextureRotation(degrees) => model.align(&faces, |old| Alignment {
                rotation: degrees.to_radians(),
                ..old
            }),
            Self::ResetTexture => model.align(&faces, |_| Alignment::default()),
            Self::Transform(change) => {
                // Taking the product apart keeps a plain move exact, however the mesh is turned.
                let local = match change.matrix3 == glam::Mat3A::IDENTITY {
                    true => Affine3A::from_translation(
                        model_from_world.transform_vector3(change.translation.into()),
                    ),
                    false => model_from_world * change * world_from_model,
                };
                if !local.is_finite() {
                    return Err(ModelError::Unsuitable(
                        "its vertices must stay at finite places",
                    ));
                }
                model.move_vertices(&model.vertices_of(elements), local);
            }
        }
        Ok(elements.clone())
    }
}

impl Edit for Operation {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for target in targets
            .iter()
            .filter(|target| graph.find(target).is_some_and(|slot| !graph[slot].locked))
        {
            let address = target
                .own()
                .and_then(|id| uncut_of(tx, id))
                .map_or_else(|| target.clone(), Address::from);
            let mut polygons = Polygons::of(tx, &address)?;
            let world_from_model = polygons.world_from_model(tx.world_from_node(&address));
            let all = polygons.model.elements_where(Element::Face, |_| true);
            self.perform(&mut polygons.model, world_from_model, &all)
                .map_err(|cause| refusal(tx, target, cause))?;
            set_model(tx, &address, polygons.model, polygons.stretch)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("{} {}", self.verb(), describe(graph, targets))
    }

    fn copies_linked_parts(&self) -> bool {
        true
    }
}

/// Does an operation to the selected parts, and selects what it makes of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Operate {
    pub operation: Operation,
    /// Whether it takes the place of the last in an open step, as each move of a drag does.
    pub revises: bool,
}

impl Command for Operate {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        subject(tab)?;
        let at_press = tab.state::<Reshaping>().at_press.as_ref();
        self.operation
            .suits(at_press.map_or(selected(tab), |(_, elements)| elements))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if !self.revises {
            bench.interrupt();
            let result = self.revise(bench);
            let tab = bench.active_tab()?;
            if result.is_ok() {
                tab.commit()
            } else {
                tab.roll_back()
            }
            return result;
        }
        // A drag may pass through distances that cannot be done. It says so beside the pointer.
        bench.keep_moving();
        let refusal = self.revise(bench).err().map(|cause| cause.to_string());
        bench.active_tab()?.state_mut::<Reshaping>().refusal = refusal;
        Ok(())
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        self.operation.copied(tab)
    }
}

impl Operate {
    fn revise(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let at_press = tab
            .state::<Reshaping>()
            .at_press
            .clone()
            .filter(|_| tab.is_revising());
        let (before, elements) = at_press.unwrap_or((subject(tab)?.clone(), selected(tab).clone()));
        let named = tab.selection().active().unwrap_or(&before.address);
        let refused = |cause| refusal(tab.document(), named, cause);
        let mut model = before.model().clone();
        let made = self
            .operation
            .perform(&mut model, before.world_from_model(tab), &elements)
            .map_err(refused)?;
        let (triangles, ranges) =
            unstretched(model.clone(), before.polygons.stretch).map_err(refused)?;
        Model::check_mesh(&triangles, Model::MOST_TRIANGLES).map_err(refused)?;
        // The subject is read back from the triangles, so its vertices have been through the same rounding.
        let stretch = before.polygons.stretch;
        let model = model
            .transformed(Affine3A::from_scale(stretch.recip()))
            .transformed(Affine3A::from_scale(stretch));
        let edit = SetTriangles {
            verb: self.operation.verb(),
            address: before.address.clone(),
            triangles,
        };
        let result = bench.revise(&edit, None);
        let tab = bench.active_tab()?;
        tab.state_mut::<Reshaping>().at_press =
            tab.is_revising().then(|| (before, elements.clone()));
        if result.is_err() {
            select_if_there(tab, elements);
            return result;
        }
        let after = subject(tab)?;
        let made = match &made {
            Elements::Faces(faces) => {
                after.faces_of(faces.iter().flat_map(|&face| ranges[face as usize].clone()))
            }
            _ => after.model().counterparts(&model, &made),
        };
        select(tab, made);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct SetTriangles {
    verb: &'static str,
    address: Address,
    triangles: Arc<TriMesh>,
}

impl Edit for SetTriangles {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        set_triangles(tx, &self.address, self.triangles.clone())?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("{} {}", self.verb, describe(graph, targets))
    }
}
