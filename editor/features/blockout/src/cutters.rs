//! Booleans that stay live.
//!
//! A *host* is a mesh whose triangles are the result of a boolean. Its hidden children are its
//! *uncut* shape and its *cutters*, which act on that in their order. A hook cuts it again in the
//! step that changes any of those, so the document holds the result. A large one is cut
//! on a worker instead, and its result joins that step.

pub mod commands;
mod display;
mod large;
mod linings;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use maquette_geom::{Boolean, Transform, TriMesh};
use maquette_model::ModelError;
use maquette_scene::{
    Address, Document, EditError, Kind, MeshSource, Node, NodeId, Position, Progress, Selection,
    Transaction, Value,
};
use maquette_workbench::{
    edit::Edit,
    edits::fields::SetField,
    error::Reason,
    hooks::{EditHook, Edited, Editing},
    menus::{Entry, Place},
    registry::Registry,
    tab::Tab,
};

use self::{
    commands::{ApplyCutters, CombineSolids, ReleaseCutters},
    linings::{Finish, Lining, finish_of},
};
use crate::{
    geometry::{
        KEEPS_TEXTURE_SCALE, Polygons, keeps_texture_scale, mesh_of, refusal, set_source,
        set_triangles, stretch_of, unstretched,
    },
    texture_scale::own_nodes_under,
};

/// The field that makes a node a part of its parent's boolean.
const ROLE: &str = "block.role";

const STAYS_HIDDEN: Reason = "The parts of a cut stay hidden. Release the cutter to show it";

/// What a child does for its host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Uncut,
    Cutter(Boolean),
}

/// What a host's parts make.
#[derive(Clone, Debug, PartialEq)]
struct Cut {
    triangles: Arc<TriMesh>,
    linings: Vec<Lining>,
}

/// All that a cut depends on.
type Recipe = Vec<(Role, Transform, MeshSource, Finish)>;

pub fn register(registry: &mut Registry) {
    registry.edit_hook(&CutterHook);
    registry.meaning(commands::meaning);
    registry.script_command::<CombineSolids>();
    registry.insert(
        Place::After("Prefab"),
        [Entry::submenu(
            "Cutters",
            [Entry::of::<ApplyCutters>(), Entry::of::<ReleaseCutters>()],
        )],
    );
    display::register(registry);
    large::register(registry);
}

impl Role {
    const NAMES: [(Self, &str); 4] = [
        (Self::Uncut, "uncut"),
        (Self::Cutter(Boolean::Union), "union"),
        (Self::Cutter(Boolean::Subtract), "subtract"),
        (Self::Cutter(Boolean::Intersect), "intersect"),
    ];

    pub fn of(node: &Node) -> Option<Self> {
        let Value::Text(name) = node.fields.get(ROLE)? else {
            return None;
        };
        mesh_of(node)?;
        Self::NAMES
            .iter()
            .find(|known| known.1 == name)
            .map(|known| known.0)
    }

    /// Gives a node a role and hides it, or takes its role away and shows it.
    pub fn assign(tx: &mut Transaction, id: NodeId, role: Option<Self>) -> Result<(), EditError> {
        let name = Self::NAMES.iter().find(|known| Some(known.0) == role);
        tx.edit(&id.into(), |node| {
            node.visible = name.is_none();
            match name {
                Some((_, name)) => node
                    .fields
                    .insert(ROLE.to_owned(), Value::Text((*name).to_owned())),
                None => node.fields.remove(ROLE),
            };
        })
    }
}

/// A node's children that have roles, in order.
pub fn parts(document: &Document, host: NodeId) -> impl Iterator<Item = (NodeId, Role)> {
    document
        .children(host)
        .filter_map(|id| Some((id, Role::of(document.node(id)?)?)))
}

pub fn uncut_of(document: &Document, host: NodeId) -> Option<NodeId> {
    parts(document, host)
        .find(|part| part.1 == Role::Uncut)
        .map(|part| part.0)
}

/// The mesh that a node is a part of.
pub fn host_of(document: &Document, part: NodeId) -> Option<NodeId> {
    Role::of(document.node(part)?)?;
    let host = document.parent_of(&part.into())?.own()?;
    mesh_of(document.node(host)?).map(|_| host)
}

/// Makes meshes cutters of another, and cuts that.
pub fn attach(
    tx: &mut Transaction,
    host: NodeId,
    cutters: &[NodeId],
    boolean: Boolean,
) -> Result<(), EditError> {
    for &cutter in cutters {
        tx.relocate(cutter, Position::LastIn(host))?;
        Role::assign(tx, cutter, Some(Role::Cutter(boolean)))?;
        if !linings::of(tx, cutter).is_empty() {
            cut_again(tx, cutter)?;
        }
    }
    // The host may be a cutter itself.
    let hosts = std::iter::successors(Some(host), |&inner| host_of(tx, inner));
    Vec::from_iter(hosts)
        .into_iter()
        .try_for_each(|host| cut_again(tx, host))
}

/// Works out a host's triangles, or leaves that to a worker. With no cutters left, it is a plain mesh again.
fn cut_again(tx: &mut Transaction, host: NodeId) -> Result<(), EditError> {
    let has_cutters = parts(tx, host).any(|(_, role)| role != Role::Uncut);
    let uncut = match uncut_of(tx, host) {
        Some(uncut) => uncut,
        None if has_cutters => keep_uncut(tx, host)?,
        None => return large::set_waiting(tx, host, false),
    };
    let node = tx.node(uncut).ok_or(EditError::Gone)?;
    if !has_cutters && node.transform == Transform::IDENTITY {
        let source = mesh_of(node).ok_or(EditError::Gone)?.source;
        tx.remove(uncut)?;
        large::set_waiting(tx, host, false)?;
        linings::replace(tx, host, &[])?;
        return set_source(tx, &host.into(), source);
    }
    if large::needs_worker(tx, host)? {
        return large::set_waiting(tx, host, true);
    }
    let cut = cut(tx, host, &Progress::default())?;
    take_cut(tx, host, &cut)
}

fn cut(document: &Document, host: NodeId, progress: &Progress) -> Result<Cut, EditError> {
    let (address, count) = (Address::from(host), parts(document, host).count());
    let (stretch, refused) = (stretch_of(document, &address), |cause| {
        refusal(document, &address, cause)
    });
    // Reading a part, combining it and writing the result each take about as long.
    let report = |done: usize| {
        progress
            .report(done as f32 / (2 * count) as f32)
            .map_err(|_| refused(ModelError::Cancelled))
    };
    let solid = |id: NodeId, named: NodeId| {
        let (node, polygons) = (
            document.node(id).ok_or(EditError::Gone)?,
            Polygons::to_combine(document, &id.into())?,
        );
        polygons
            .model
            .check_solid()
            .map_err(|cause| refusal(document, &named.into(), cause))?;
        // Going by the part's own transform keeps the rounding of the host's place out of it.
        let host_from_model = polygons
            .world_from_model(glam::Affine3A::from_scale(stretch) * node.transform.to_affine());
        Ok::<_, EditError>(polygons.model.transformed(host_from_model))
    };
    let cutters = parts(document, host).filter_map(|(id, role)| match role {
        Role::Cutter(boolean) => Some((id, boolean)),
        Role::Uncut => None,
    });
    let mut model = solid(uncut_of(document, host).ok_or(EditError::Gone)?, host)?;
    // A face's tag is its place in this list. A host that is a cutter itself must stay closed, so it has no linings.
    let mut finishes = vec![finish_of(document, host).ok_or(EditError::Gone)?];
    let has_linings = host_of(document, host).is_none();
    for (done, (cutter, boolean)) in cutters.enumerate() {
        report(2 * done + 1)?;
        let own =
            finish_of(document, cutter).filter(|(material, _)| has_linings && material.is_some());
        finishes.extend(own.filter(|own| !finishes.contains(own)));
        let tag = finishes
            .iter()
            .position(|&finish| Some(finish) == own)
            .unwrap_or(0);
        let (cutter, progress) = (solid(cutter, cutter)?.tagged(tag), progress.clone());
        report(2 * done + 2)?;
        model = model
            .combined_unless(boolean, &cutter, move || progress.is_cancelled())
            .map_err(refused)?;
    }
    report(2 * count - 1)?;
    let triangles_of = |model| {
        unstretched(model, stretch)
            .map(|(triangles, _)| triangles)
            .map_err(refused)
    };
    let mut linings = Vec::new();
    for (tag, finish) in finishes.into_iter().enumerate().skip(1) {
        if let Some(faces) = model.take_tagged(tag) {
            linings.push(Lining {
                finish,
                triangles: triangles_of(faces)?,
            });
        }
    }
    Ok(Cut {
        triangles: triangles_of(model)?,
        linings,
    })
}

/// Gives a host the triangles that its parts make.
fn take_cut(tx: &mut Transaction, host: NodeId, cut: &Cut) -> Result<(), EditError> {
    if let [(uncut, Role::Uncut)] = Vec::from_iter(parts(tx, host))[..] {
        tx.remove(uncut)?;
    }
    large::set_waiting(tx, host, false)?;
    linings::replace(tx, host, &cut.linings)?;
    set_triangles(tx, &host.into(), cut.triangles.clone())
}

/// Copies a mesh as it now is to a child, which is its uncut shape.
fn keep_uncut(tx: &mut Transaction, host: NodeId) -> Result<NodeId, EditError> {
    let node = tx.node(host).ok_or(EditError::Gone)?;
    let mut copy = Node::new(
        format!("{} uncut", node.name),
        Kind::Mesh(mesh_of(node).ok_or(EditError::Gone)?),
    );
    copy.fields.insert(
        KEEPS_TEXTURE_SCALE.to_owned(),
        Value::Bool(keeps_texture_scale(node)),
    );
    let uncut = tx.insert(Position::FirstIn(host), copy)?;
    Role::assign(tx, uncut, Some(Role::Uncut))?;
    Ok(uncut)
}

struct CutterHook;

impl EditHook for CutterHook {
    fn objection(&self, tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
        let shows = edit.downcast() == Some(&SetField::new("visible", Value::Bool(true)));
        (shows && targets.iter().all(|target| is_part(tab.document(), target)))
            .then_some(STAYS_HIDDEN)
    }

    fn objection_to_field(&self, tab: &Tab, node: &Address, key: &str) -> Option<Reason> {
        (key == "visible" && is_part(tab.document(), node)).then_some(STAYS_HIDDEN)
    }

    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        let hosts = own_nodes_under(tx, editing.targets).filter_map(|id| host_of(tx, id));
        let before = BTreeMap::from_iter(
            BTreeSet::from_iter(hosts)
                .into_iter()
                .map(|host| (host, recipe(tx, host))),
        );
        let selection = editing.apply(tx)?;

        let mut stale = BTreeSet::from_iter(
            before
                .iter()
                .filter(|&(&host, old)| tx.node(host).is_some() && recipe(tx, host) != *old)
                .map(|(&host, _)| host),
        );
        // A part that showed would fill its own cut, in the viewport and in exports.
        for part in Vec::from_iter(editing.targets.iter().filter(|target| is_part(tx, target))) {
            tx.edit(part, |node| node.visible = false)?;
        }
        // A part may have been dragged or pasted to another parent.
        let moved = editing
            .targets
            .iter()
            .filter(|_| editing.edit.reparents())
            .chain(selection.iter().flat_map(|it| it.iter()));
        for id in Vec::from_iter(moved.filter_map(Address::own)) {
            let Some(role) = tx.node(id).and_then(|node| Role::of(node)) else {
                continue;
            };
            match host_of(tx, id) {
                Some(host)
                    if role != Role::Uncut
                        || before.contains_key(&host) && uncut_of(tx, host) == Some(id) =>
                {
                    stale.extend(
                        (editing.edit.reparents() && !before.contains_key(&host)).then_some(host),
                    );
                }
                _ => Role::assign(tx, id, None)?,
            }
        }
        // A host may itself be a cutter, so the innermost go first.
        while let Some(host) = stale
            .iter()
            .copied()
            .max_by_key(|&host| tx.ancestors(&host.into()).count())
        {
            stale.remove(&host);
            cut_again(tx, host)?;
            stale.extend(host_of(tx, host));
        }
        Ok(selection)
    }
}

fn recipe(document: &Document, host: NodeId) -> Recipe {
    // The host's own finish matters only if a cutter has a material to differ from it.
    let has_material = |id| finish_of(document, id).is_some_and(|(material, _)| material.is_some());
    let may_be_lined =
        parts(document, host).any(|(id, role)| role != Role::Uncut && has_material(id));
    let ingredients = parts(document, host).filter_map(|(id, role)| {
        let node = document.node(id)?;
        let finish = finish_of(
            document,
            if role == Role::Uncut && may_be_lined {
                host
            } else {
                id
            },
        )?;
        Some((role, node.transform, mesh_of(node)?.source, finish))
    });
    ingredients.collect()
}

fn is_part(document: &Document, node: &Address) -> bool {
    node.own().and_then(|id| host_of(document, id)).is_some()
}
