//! Makes entities of the nodes that have a class, a light or a camera, and links their references.

use glam::Vec3Swizzles;
use maquette_geom::{Color, Path, Pen, Transform};
use maquette_scene::{
    Address, Class, Classes, Kind, Look, Node, NodeId, Project, Shape, Transaction, Value,
};
use rustc_hash::FxHashMap;

use super::{data::Data, hierarchy::Hierarchy};
use crate::{
    gltf::{
        extras::Own,
        optics,
        schema::{LIGHTS, Root},
        space::Axes,
        units::Units,
    },
    notes::Notes,
    objects::LOST_REFERENCE,
    tree::Failure,
};

/// The colour of the outline of a class that has no tint.
const OUTLINE: Color = Color::rgb(0xFFB020);

pub struct Entities<'a> {
    root: &'a Root,
    /// The classes of the project that the file is in.
    classes: Classes,
    units: Units,
}

impl<'a> Entities<'a> {
    pub fn new(data: &'a Data, units: Units) -> Self {
        let project = Project::file_for(data.path).map(|file| Project::read(&file));
        Self {
            root: data.root,
            classes: project.and_then(|it| it.classes.ok()).unwrap_or_default(),
            units,
        }
    }

    /// Makes a group the entity that it stands for, and returns the nodes that must go under it. Those
    /// are its outline, and any light or camera that it cannot be itself. `is_bare` says that it has
    /// no mesh.
    pub fn describe(
        &self,
        index: usize,
        own: &Own,
        is_bare: bool,
        node: &mut Node,
        notes: &mut Notes,
    ) -> Vec<Node> {
        let (record, place) = (&self.root.nodes[index], || format!("nodes[{index}]"));
        if node.kind == Kind::Group {
            own.restore_class(node, |id| self.class(id).is_some_and(|it| !it.is_piece()));
        }
        let mut attached = Vec::new();
        if let Kind::Entity(id) = &node.kind {
            attached.extend(outline(own, self.class(id)));
            if !is_bare {
                (node.fields).insert(Class::OWN_MODEL.to_owned(), Value::Bool(true));
            }
        }
        if let Some(light) = record.extensions.get(LIGHTS) {
            let lights = &self.root.extensions.lights.lights;
            match light["light"]
                .as_u64()
                .and_then(|it| lights.get(it as usize))
            {
                Some(light) => {
                    let entity = entity_for(optics::class_of(light), is_bare, node, &mut attached);
                    optics::read_light(light, self.units, entity);
                }
                None => notes.add("Lights that the file does not define were left out", place),
            }
        }
        match record.camera.map(|camera| self.root.cameras.get(camera)) {
            Some(Some(camera)) => {
                let entity = entity_for("camera", is_bare, node, &mut attached);
                optics::read_camera(camera, entity);
            }
            Some(None) => notes.add("Cameras that the file does not define were left out", place),
            None => {}
        }
        for entity in attached.iter_mut().chain([node]) {
            self.drop_defaults(entity);
        }
        attached
    }

    /// Leads references to the nodes that have their ids, and removes the looks that classes will give
    /// again. `scene` is what the scene's `extras` held, and `ids` has an entry for each node of the file.
    pub fn finish(
        &self,
        tx: &mut Transaction,
        hierarchy: &Hierarchy,
        scene: &Own,
        ids: &[Option<NodeId>],
        notes: &mut Notes,
    ) -> Result<(), Failure> {
        let nodes = hierarchy.own.iter().zip(ids);
        let nodes = nodes.filter_map(|(own, &id)| Some((own, id?)));
        let mut nodes = Vec::from_iter(nodes.chain([(scene, NodeId::ROOT)]));
        for &(_, id) in nodes.iter().filter(|(own, _)| own.look) {
            let above = tx
                .parent_of(&id.into())
                .and_then(|above| tx.resolve(&above));
            if let Some(Kind::Entity(class)) = above.as_ref().map(|above| &above.kind)
                && matches!(
                    self.class(class),
                    Some(Class {
                        look: Look::File(_),
                        ..
                    })
                )
            {
                tx.remove(id)?;
            }
        }
        nodes.retain(|&(_, id)| tx.node(id).is_some());
        // A copy that was made in another program has the id of its original, which comes first.
        let named = nodes
            .iter()
            .rev()
            .filter_map(|&(own, id)| Some((own.id.as_deref()?, id)));
        let by_id = FxHashMap::from_iter(named);
        for &(own, id) in nodes.iter().filter(|(own, _)| !own.references.is_empty()) {
            tx.edit(&id.into(), |node| {
                let mut has_lost = false;
                for (_, value) in
                    (node.fields.iter_mut()).filter(|(key, _)| own.references.contains(key))
                {
                    for item in value.items_mut() {
                        if let Value::Text(name) = item {
                            let found = by_id.get(name.as_str());
                            has_lost |= found.is_none();
                            *item = found.map_or(Value::None, |&it| Value::Node(Address::from(it)));
                        }
                    }
                }
                if has_lost {
                    notes.add_for(LOST_REFERENCE, node);
                }
            })?;
        }
        Ok(())
    }

    fn class(&self, id: &str) -> Option<&Class> {
        let own = self.classes.iter().find(|class| class.id == id);
        own.or_else(|| Class::named(id))
    }

    /// An export writes every default. Taking those away lets the entity follow its class again.
    fn drop_defaults(&self, node: &mut Node) {
        if let Kind::Entity(id) = &node.kind
            && let Some(class) = self.class(id)
        {
            (node.fields)
                .retain(|key, value| class.field(key).is_none_or(|it| it.default != *value));
        }
    }
}

/// The node itself if it is of a class or is free to become so, or else a new child that is.
fn entity_for<'n>(
    class: &str,
    is_bare: bool,
    node: &'n mut Node,
    attached: &'n mut Vec<Node>,
) -> &'n mut Node {
    let kind = Kind::Entity(class.to_owned());
    if node.kind == kind || node.kind == Kind::Group && is_bare {
        node.kind = kind;
        return node;
    }
    let title = Class::named(class).map_or(class, Class::title);
    attached.push_mut(Node::new(title, kind))
}

fn outline(own: &Own, class: Option<&Class>) -> Option<Node> {
    let floor = Axes::Ours.vector(*own.outline.first()?.first()?).z;
    let polygons = own.outline.iter().filter(|polygon| polygon.len() > 2);
    let contours = polygons.flat_map(|polygon| {
        Path::polygon(polygon.iter().map(|&corner| Axes::Ours.vector(corner).xy())).contours
    });
    let path = Path {
        contours: contours.collect(),
    };
    let tint = class.and_then(|class| class.tint).unwrap_or(OUTLINE);
    let shape = Shape {
        fill: Some(tint.faded(0.22)),
        stroke: Some(tint),
        pen: Pen::round(0.05),
        ..Shape::new(path.into())
    };
    let node = Node::new("Outline", Kind::Shape(shape));
    Some(node.with_transform(Transform::at(glam::Vec3::Z * floor)))
}
