//! Binding meshes to a skeleton with automatic weights.

use std::sync::Arc;

use glam::Affine3A;
use maquette_animation::weights::{self, BoneShape};
use maquette_draw::Icon;
use maquette_feature_rig::skeleton_top;
use maquette_geom::TriMesh;
use maquette_scene::{
    Address, Bone, Document, EditError, Graph, Kind, Mesh, MeshSource, NodeId, Progress, Resource,
    Selection, Skin, Slot, Transaction,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit, describe},
    error::{CommandResult, Reason, require},
    files::work::or_alert,
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// The most joints that one skin can be bound to.
const MOST_BONES: usize = 1024;

/// Binds the selected meshes to a skeleton as it stands in the document. One that is bound already is given new weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindSkin;

/// What is to be bound to what.
struct Binding {
    meshes: Vec<NodeId>,
    joints: Vec<Address>,
}

/// Gives meshes their weighted geometry and their skins. Each comes with the mesh that those were worked out for.
#[derive(Clone, Debug, PartialEq)]
pub struct SetSkins(Vec<(NodeId, Mesh, Arc<TriMesh>, Arc<Skin>)>);

impl NamedCommand for BindSkin {
    fn actions() -> Vec<Action> {
        vec![Action::new("skin.bind", "Bind to Skeleton", Self).icon(Icon::Link2)]
    }
}

impl Command for BindSkin {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(
            selected_meshes(tab).next().is_some(),
            "Select a mesh of this document",
        )?;
        require(tab.node_index().has_joints(), "There are no joints here")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let (binding, id, document) = (Binding::of(tab)?, tab.id, tab.document().clone());
        bench.jobs.read(
            "Working out weights".to_owned(),
            bench.now,
            move |progress| {
                let weigh = |&mesh: &NodeId| binding.weigh(&document, mesh, progress);
                let skins = binding
                    .meshes
                    .iter()
                    .map(weigh)
                    .collect::<Result<Vec<_>, _>>();
                or_alert(
                    skins,
                    "The mesh was not bound".to_owned(),
                    move |bench, skins| {
                        if bench.find(id).is_some() {
                            bench.activate(Some(id));
                            bench.run(SetSkins(skins));
                        }
                    },
                )
            },
        );
        Ok(())
    }
}

impl Binding {
    /// The skeleton is that of a selected joint, or else the one that a mesh is bound to or hangs from, or else the only one.
    fn of(tab: &Tab) -> Result<Self, Reason> {
        let graph = tab.graph();
        let is_own_joint = |&slot: &Slot| {
            graph[slot].node.joint().is_some() && graph[slot].address.own().is_some()
        };
        let selected = || {
            tab.selection()
                .iter()
                .filter_map(|address| graph.find(address))
        };
        let bones = selected()
            .flat_map(|slot| graph.bones(slot))
            .filter_map(|bone| graph.find(bone));
        let above = selected().flat_map(|slot| graph.ancestors(slot));
        let joint = selected().chain(bones).chain(above).find(is_own_joint);
        let mut tops = tab
            .node_index()
            .joints()
            .filter(is_own_joint)
            .map(|slot| skeleton_top(graph, slot));
        let first = tops
            .next()
            .ok_or("The skeleton must be in this document: unpack it first")?;
        require(
            joint.is_some() || tops.all(|top| top == first),
            "Select a joint of the skeleton too",
        )?;
        let top = joint.map_or(first, |joint| skeleton_top(graph, joint));
        let joints = Vec::from_iter(
            graph
                .subtree(top)
                .filter(is_own_joint)
                .map(|slot| graph[slot].address.clone()),
        );
        require(
            joints.len() <= MOST_BONES,
            "A skin can have at most 1,024 joints",
        )?;
        Ok(Self {
            meshes: selected_meshes(tab).collect(),
            joints,
        })
    }

    fn weigh(
        &self,
        document: &Document,
        id: NodeId,
        progress: &Progress,
    ) -> Result<(NodeId, Mesh, Arc<TriMesh>, Arc<Skin>), String> {
        let gone = || EditError::Gone.to_string();
        let Kind::Mesh(mesh) = document.node(id).ok_or_else(gone)?.kind else {
            return Err(gone());
        };
        let triangles = document
            .triangles(&id.into(), mesh.source)
            .ok_or_else(gone)?;
        let (mut document, mut world_from_mesh) =
            (document.clone(), document.world_from_node(&id.into()));
        // A mesh that is bound has the shape of its bind pose, which need not be the pose of its skeleton now.
        if let Some(Resource::Skin(skin)) =
            mesh.skin.and_then(|skin| document.resource(skin)).cloned()
        {
            world_from_mesh = take_bind_pose(&mut document, &skin).unwrap_or(world_from_mesh);
        }
        let in_world = triangles
            .transformed(world_from_mesh)
            .map_err(|error| error.to_string())?;
        let influences = weights::automatic(
            &in_world,
            &BoneShape::of_all(&document, &self.joints),
            progress,
        );
        let weighted = TriMesh::clone(triangles)
            .with_influences(influences.map_err(|cause| cause.to_string())?);
        let bone = |joint: &Address| Bone {
            node: joint.outermost(),
            bone_from_mesh: document.world_from_node(joint).inverse() * world_from_mesh,
        };
        let skin = Skin {
            bones: self.joints.iter().map(bone).collect(),
        };
        if skin
            .bones
            .iter()
            .any(|bone| !bone.bone_from_mesh.is_finite())
        {
            return Err("a joint is too small or too far away to bind to".to_owned());
        }
        Ok((
            id,
            mesh,
            Arc::new(weighted.map_err(|error| error.to_string())?),
            Arc::new(skin),
        ))
    }
}

/// Puts a skin's bones as they were when it was bound, whatever their limits. Returns where its mesh then is.
fn take_bind_pose(document: &mut Document, skin: &Skin) -> Option<Affine3A> {
    let mut bones = Vec::from_iter(
        skin.bones
            .iter()
            .filter(|bone| document.node(bone.node).is_some()),
    );
    bones.sort_by_cached_key(|bone| document.ancestors(&bone.node.into()).count());
    let world_from_mesh =
        document.world_from_node(&bones.first()?.node.into()) * bones[0].bone_from_mesh;
    let place = |tx: &mut Transaction, bone: &Bone| {
        tx.place(
            &bone.node.into(),
            world_from_mesh * bone.bone_from_mesh.inverse(),
        )
    };
    document
        .alter(|tx| tx.rigging(|tx| bones.iter().try_for_each(|bone| place(tx, bone))))
        .ok()?;
    Some(world_from_mesh)
}

impl Edit for SetSkins {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        for (id, weighed, triangles, skin) in &self.0 {
            let node = tx.node(*id).ok_or(EditError::Gone)?.clone();
            let mut mesh = match node.kind {
                Kind::Mesh(mesh) if mesh.source == weighed.source => mesh,
                _ => {
                    return Err(EditError::invalid(
                        &node,
                        "it changed while its weights were worked out",
                    ));
                }
            };
            mesh.source =
                MeshSource::Geometry(tx.add_resource(Resource::Geometry(triangles.clone())));
            mesh.skin = Some(tx.add_resource(Resource::Skin(skin.clone())));
            tx.edit(&(*id).into(), |node| node.kind = Kind::Mesh(mesh))?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, _: &Selection) -> String {
        format!(
            "Bind {}",
            describe(graph, &self.0.iter().map(|&(id, ..)| id.into()).collect())
        )
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Frees the selected meshes from their bones. Each goes back to its own shape and place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnbindSkin;

impl NamedCommand for UnbindSkin {
    fn actions() -> Vec<Action> {
        vec![Action::new("skin.unbind", "Unbind from Skeleton", Self).icon(Icon::Link2Off)]
    }
}

impl Edit for UnbindSkin {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            tab.selected().any(|placed| placed.is_skinned()),
            "Select a mesh that is bound to a skeleton",
        )
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            tx.edit(address, |node| {
                if let Kind::Mesh(mesh) = &mut node.kind {
                    mesh.skin = None;
                }
            })?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Unbind {}", describe(graph, targets))
    }
}

/// The document's own meshes that are selected, or are in a selected group.
fn selected_meshes(tab: &Tab) -> impl Iterator<Item = NodeId> {
    let graph = tab.graph();
    let selected = tab
        .selection()
        .iter()
        .filter_map(|address| graph.find(address));
    let with_parts = selected.flat_map(|slot| {
        let is_group = graph[slot].node.kind == Kind::Group;
        [slot]
            .into_iter()
            .chain(graph.children(slot).filter(move |_| is_group))
    });
    with_parts
        .filter(|&slot| matches!(graph[slot].node.kind, Kind::Mesh(_)))
        .filter_map(|slot| graph[slot].address.own())
}
