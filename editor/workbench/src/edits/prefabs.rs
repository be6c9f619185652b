//! Placing linked files, and the edits that only instances have.

use std::{collections::BTreeMap, path::Path};

use glam::{Affine3A, Vec3};
use maquette_animation::move_keys_to_parent;
use maquette_draw::Icon;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Document, EditError, Graph, Hands, Ids, Instance, Kind, Linked, Node, NodeId,
    Position, Resource, Room, Selection, Transaction, Workspace,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::structure::own_tops;
use crate::{
    edit::{Applied, Edit, describe},
    edits::{
        anchoring::{align_to, grip_for, hand_of},
        naming::{Names, file_stem},
    },
    error::{Reason, require},
    formats::{is_inside_a_file, is_native},
    menus::{Action, NamedCommand},
    tab::Tab,
    transform_target::tops,
};

/// The opacity of an instance that is being dragged into place.
pub const GHOST_OPACITY: f32 = 0.6;

/// Adds an instance of a file. A ghost, which is still being dragged into place, is faint and is
/// not selected.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceInstance {
    pub file: Linked<Document>,
    pub site: Site,
    pub is_ghost: bool,
}

impl Edit for PlaceInstance {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self {
            file,
            site,
            is_ghost,
        } = self;
        let site = &match site {
            Site::At(at) if tx.workspace() == Workspace::Level => {
                Site::At(*at + Vec3::Z * depth_under_origin(file))
            }
            other => other.clone(),
        };
        let id = place(tx, file, site)?;
        if !is_ghost {
            // The socket stays selected, so that another prop can be tried.
            return Ok(matches!(site, Site::At(_)).then(|| vec![id]));
        }
        tx.edit(&id.into(), |node| node.opacity = GHOST_OPACITY)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        match self.site {
            Site::At(_) => format!("Place {}", name_of(&self.file)),
            Site::Socket(_) => format!("Hold {}", name_of(&self.file)),
        }
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Replaces the targets with an instance of the file that they have just been saved as, at its origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Substitute {
    pub file: Linked<Document>,
    pub origin: Vec3,
    /// Where each of the replaced nodes is within the file.
    pub parts: BTreeMap<Address, Address>,
}

impl Edit for Substitute {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let Self {
            file,
            origin,
            parts,
        } = self;
        let originals = own_tops(graph, targets)?;
        let id = place(tx, file, &Site::At(*origin))?;
        tx.relocate(
            id,
            Position::After(*originals.last().ok_or(EditError::Gone)?),
        )?;
        originals
            .into_iter()
            .try_for_each(|original| tx.remove(original))?;
        tx.redirect_references(|target| Some(Address::from(id).join(parts.get(target)?)))?;
        let name = Names::among(
            tx.children_of(&tx.parent_of(&id.into()).ok_or(EditError::Gone)?)
                .iter()
                .filter(|other| other.own() != Some(id))
                .filter_map(|other| Some(tx.resolve(other)?.name.clone())),
        )
        .claim(&name_of(file));
        tx.edit(&id.into(), |node| node.name = name)?;
        Ok(Some(vec![id]))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Make a prefab of {}", describe(graph, targets))
    }
}

/// Links every instance of the selected one's file to another file.
#[derive(Clone, Debug, PartialEq)]
pub struct Relink(pub Linked<Document>);

impl Edit for Relink {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        relink(tx, targets.active().ok_or(EditError::Gone)?, &self.0)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Link to {}", name_of(&self.0))
    }
}

/// Discards the overrides of the selected instances, or of their selected parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revert;

impl NamedCommand for Revert {
    fn actions() -> Vec<Action> {
        vec![Action::new("prefab.revert", "Revert", Self).icon(Icon::RotateCcw)]
    }
}

impl Edit for Revert {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        let mut instances =
            (tab.selection().iter()).filter_map(|address| tab.document().instance_around(address));
        require(
            instances.any(|instance| instance.overridden().next().is_some()),
            "Select an instance that has been edited here",
        )
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        targets.iter().try_for_each(|address| tx.revert(address))?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Revert {}", describe(graph, targets))
    }
}

/// Replaces instances with copies of what their files hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unpack;

impl NamedCommand for Unpack {
    fn actions() -> Vec<Action> {
        vec![Action::new("prefab.unpack", "Unpack", Self).icon(Icon::PackageOpen)]
    }
}

impl Edit for Unpack {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        let has_file = |address: &Address| can_unpack(tab.document(), address.outermost());
        require(tab.selection().iter().any(has_file), "Select an instance")
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let mut instances = Vec::from_iter(targets.iter().map(Address::outermost));
        // Two selected parts may belong to the same instance.
        let mut seen = FxHashSet::default();
        instances.retain(|&id| can_unpack(tx, id) && seen.insert(id));
        tx.unpack(&instances)?;
        Ok(Some(instances))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Unpack {}", describe(graph, targets))
    }

    fn copies_linked_files(&self) -> bool {
        true
    }
}

/// Drops the edits to parts that an instance's file no longer has.
#[derive(Clone, Debug, PartialEq)]
pub struct ForgetStaleOverrides;

impl Edit for ForgetStaleOverrides {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        (targets.iter()).try_for_each(|address| forget_stale_overrides(tx, address))?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Forget stale edits of {}", describe(graph, targets))
    }
}

/// Where an instance goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    At(Vec3),
    /// In a socket, held by its grip, in place of any linked file that the socket holds already.
    Socket(Address),
}

/// Copies a selection into a new document. Also returns the point of the world that becomes its
/// origin: a single node's own origin, or else the middle of the bottom of the nodes.
pub fn extract_prefab(
    document: &Document,
    graph: &Graph,
    selection: &Selection,
    path: &Path,
    ids: &mut Ids,
) -> Result<(Document, Vec3, BTreeMap<Address, Address>), EditError> {
    let slots = tops(graph, selection);
    let bounds: maquette_geom::Aabb = slots
        .iter()
        .map(|&slot| graph.extent(slot, Affine3A::IDENTITY))
        .collect();
    let origin = match slots[..] {
        [only] if graph[only].node.joint().is_none() => {
            graph[only].world_from_node.translation.into()
        }
        _ => bounds.centre().with_z(bounds.min.z),
    };
    let (mut prefab, copy_of) =
        document.extract_with_addresses(&own_tops(graph, selection)?, ids)?;
    let originals = slots
        .iter()
        .flat_map(|&top| graph.subtree(top))
        .map(|slot| &graph[slot].address);
    let parts: BTreeMap<_, _> = originals
        .filter_map(|original| Some((original.clone(), copy_of(original)?)))
        .collect();
    prefab.alter(|tx| {
        tx.edit(&Address::root(), |root| root.name = file_stem(path))?;
        for original in slots.iter().map(|&slot| &graph[slot].address) {
            let prefab_from_parent =
                Affine3A::from_translation(-origin) * document.world_from_parent(original);
            parts
                .get(original)
                .into_iter()
                .for_each(|copy| move_keys_to_parent(tx, copy, prefab_from_parent));
        }
        let mut tops = Vec::from_iter(tx.children(NodeId::ROOT)).into_iter();
        tx.rigging(|tx| {
            tops.try_for_each(|id| tx.edit(&id.into(), |node| node.transform.translation -= origin))
        })
    })?;
    let is_character = path
        .extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(Workspace::Character.extension()));
    let workspace = if is_character {
        Workspace::Character
    } else {
        prefab.workspace()
    };
    Ok((prefab.with_workspace(workspace), origin, parts))
}

pub fn place(
    tx: &mut Transaction,
    file: &Linked<Document>,
    site: &Site,
) -> Result<NodeId, EditError> {
    let known = tx
        .prefabs()
        .find(|(_, known)| *known == file && known.content.is_ok())
        .map(|(id, _)| id);
    let prefab = known.unwrap_or_else(|| tx.add_resource(Resource::Prefab(file.clone())));
    let is_room = file
        .content
        .as_ref()
        .is_ok_and(|file| file.is_room_prefab());
    let node = |name| {
        let mut node = Node::new(name, Kind::Instance(Instance::new(prefab)));
        node.room = is_room.then(Room::default);
        node
    };
    let socket = match site {
        Site::At(at) => {
            let name = Names::under(tx, NodeId::ROOT).claim(&name_of(file));
            return tx.insert(
                Position::LastIn(NodeId::ROOT),
                node(name).with_transform(Transform::at(*at)),
            );
        }
        Site::Socket(socket) => socket,
    };

    for held in tx.children_of(socket).iter().filter_map(Address::own) {
        if tx
            .node(held)
            .is_some_and(|node| matches!(node.kind, Kind::Instance(_)))
        {
            tx.remove(held)?;
        }
    }
    let id = tx.insert_under(socket, node(name_of(file)))?;
    let hand = tx
        .resolve(socket)
        .map_or(Hands::Both, |socket| hand_of(&socket.name));
    let grip = file
        .content
        .as_ref()
        .ok()
        .and_then(|file| grip_for(file, hand));
    // A thing that has no grip is held by its origin.
    let instance = Address::from(id);
    align_to(
        tx,
        id,
        &grip.map_or(instance.clone(), |grip| instance.join(&grip.into())),
        socket,
    )?;
    Ok(id)
}

/// How far an imported model extends below its origin, which is often at its centre. Native files
/// and rooms are taken to have their origins where their authors intended.
fn depth_under_origin(file: &Linked<Document>) -> f32 {
    let is_foreign = !is_native(&file.path) && maquette_scene::sample_name(&file.path).is_none();
    let model = file
        .content
        .as_deref()
        .ok()
        .filter(|model| is_foreign && !model.is_room_prefab());
    model.map_or(0.0, |model| (-Graph::new(model).bounds().min.z).max(0.0))
}

/// Points every instance that shares `instance`'s file at another file.
fn relink(
    tx: &mut Transaction,
    instance: &Address,
    file: &Linked<Document>,
) -> Result<(), EditError> {
    let lost = tx
        .instance_around(instance)
        .ok_or(EditError::Gone)?
        .prefab();
    let found = tx.add_resource(Resource::Prefab(file.clone()));
    Vec::from_iter(tx.subtree(NodeId::ROOT))
        .into_iter()
        .try_for_each(|id| {
            tx.edit(&id.into(), |node| match &mut node.kind {
                Kind::Instance(instance) if instance.prefab() == lost => {
                    *instance = instance.relinked(found)
                }
                _ => {}
            })
        })
}

/// The name for an instance of a file: the title of a sample or of a part of an archive, and
/// otherwise the file's stem.
fn name_of(file: &Linked<Document>) -> String {
    match (&file.content, maquette_scene::sample_name(&file.path)) {
        (Ok(sample), Some(_)) => sample.root().name.clone(),
        (Ok(piece), None) if is_inside_a_file(&file.path) => piece.root().name.clone(),
        _ => file_stem(&file.path),
    }
}

fn forget_stale_overrides(tx: &mut Transaction, address: &Address) -> Result<(), EditError> {
    let mut kind = tx.resolve(address).ok_or(EditError::Gone)?.kind.clone();
    if let (Kind::Instance(instance), Some(file)) = (&mut kind, tx.file_of(address)) {
        instance.retain_overrides(|part| file.resolve(part).is_some());
    }
    tx.edit(address, |node| node.kind = kind)
}

/// Whether a node is an instance whose file could be read.
fn can_unpack(document: &Document, id: NodeId) -> bool {
    document.instance_around(&id.into()).is_some() && document.file_of(&id.into()).is_some()
}
