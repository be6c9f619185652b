//! The nodes that a document is a tree of.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec2;
use maquette_geom::{Color, Solid, Transform};

use crate::{
    Address, Anchor, Artwork, Class, Compositing, Instance, Joint, Look, NodeId, Outline, Picture,
    Resource, ResourceId, Shape, Terrain, Tile, Tiles, Value, Walkmesh,
    limits::{check_opacity, check_size, check_transform},
};

/// One thing in a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// It need not be unique.
    pub name: String,
    /// From this node's space to its parent's.
    pub transform: Transform,
    /// Hiding, locking or fading a node does the same to everything under it.
    pub visible: bool,
    /// Whether it, and all under it, is kept from being picked.
    pub locked: bool,
    /// From 0 to 1. It applies to all under it too, and to flat drawings as one picture.
    pub opacity: f32,
    /// Its blend mode, blur, shadow and clipping.
    pub compositing: Compositing,
    /// What it is.
    pub kind: Kind,
    /// Values that the editor gives no meaning to. They are kept, and can be edited.
    pub fields: BTreeMap<String, Value>,
    /// What makes it a room, if it is one.
    pub room: Option<Room>,
    /// Only the root has none.
    pub(crate) parent: Option<NodeId>,
    pub(crate) order: OrderKey,
    /// The part that it hangs from, within the file of the instance that is its parent.
    pub(crate) mount: Option<Address>,
    /// The class of an entity, if that is one of its document's own. It is derived, and never saved.
    pub(crate) own_class: Option<Arc<Class>>,
}

/// What a node is, with the data of that kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// It only holds others.
    Group,
    /// A flat drawing.
    Shape(Shape),
    /// A picture that is part of a drawing.
    Picture(Picture),
    /// A piece of SVG that is kept as it came.
    Artwork(Arc<Artwork>),
    /// A 3D model.
    Mesh(Mesh),
    /// Another document, placed here.
    Instance(Instance),
    /// A named frame.
    Anchor(Anchor),
    /// A part of a skeleton.
    Joint(Box<Joint>),
    /// A picture to trace over.
    Reference(Reference),
    /// A layer of tiles.
    Tiles(Tiles),
    /// One tile on its own, standing on the origin by its bottom left corner.
    Sprite(Tile),
    /// The id of its [`Class`](crate::Class). One that this program does not know is kept.
    Entity(String),
    /// Ground that a character can stand on.
    Walkmesh(Walkmesh),
    /// Ground made of a grid of heights.
    Terrain(Terrain),
}

/// A picture to trace over, centred in its node's XY plane. It is never exported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    /// An [`Image`](crate::Resource::Image).
    pub image: ResourceId,
    /// Its width and height in metres.
    pub size: Vec2,
}

/// Triangles with a material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesh {
    /// Where its triangles come from.
    pub source: MeshSource,
    /// A [`Material`](crate::Resource::Material). With none it is plain grey.
    pub material: Option<ResourceId>,
    /// Multiplies the material's colour, or the plain grey of a mesh that has no material.
    pub tint: Color,
    /// Bends a mesh whose geometry has influences.
    pub skin: Option<ResourceId>,
}

/// Where a mesh's triangles come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshSource {
    /// A built-in primitive.
    Solid(Solid),
    /// A [`Geometry`](crate::Resource::Geometry) of the document.
    Geometry(ResourceId),
}

/// A node's place among its siblings. A new key goes between two others, which stay as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OrderKey(pub f64);

impl Node {
    /// The name that a game's scripts know it by: its own `tag`, or else one that it inherits.
    pub fn tag(&self) -> Option<&str> {
        ["tag", crate::Class::INHERITED_TAG]
            .into_iter()
            .find_map(|key| match self.fields.get(key)? {
                Value::Text(tag) if !tag.is_empty() => Some(tag.as_str()),
                _ => None,
            })
    }

    /// A visible node at its parent's origin, which is in no document yet.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            transform: Transform::IDENTITY,
            visible: true,
            locked: false,
            opacity: 1.0,
            compositing: Compositing::default(),
            kind,
            fields: BTreeMap::new(),
            room: None,
            parent: None,
            order: OrderKey::default(),
            mount: None,
            own_class: None,
        }
    }

    /// The same node with another transform.
    pub fn with_transform(self, transform: Transform) -> Self {
        Self { transform, ..self }
    }

    /// The [`Prefab`](crate::Resource::Prefab) whose nodes show as its parts: the file of an instance,
    /// or the one that an entity looks like.
    pub fn linked_file(&self) -> Option<ResourceId> {
        match (
            &self.kind,
            self.own_class.as_deref().map(|class| &class.look),
        ) {
            (Kind::Instance(instance), _) => Some(instance.prefab),
            (_, Some(look @ Look::File(_))) => look.resource(),
            _ => None,
        }
    }

    /// Checks the numbers that every document promises to keep sane.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        check_transform(self.transform)?;
        check_opacity(self.opacity)?;
        self.compositing.check()?;
        self.fields.values().try_for_each(Value::check)?;
        self.kind.check()
    }

    /// Roughly the memory that an undo step spends on keeping this node, when the document has another in its place.
    pub(crate) fn bytes(&self, successor: Option<&Self>) -> usize {
        let held = match &self.kind {
            Kind::Group
            | Kind::Mesh(_)
            | Kind::Anchor(_)
            | Kind::Reference(_)
            | Kind::Picture(_)
            | Kind::Sprite(_)
            | Kind::Entity(_) => 0,
            Kind::Walkmesh(mesh) => mesh.bytes(),
            Kind::Terrain(terrain) => terrain
                .field
                .bytes_beyond(successor.and_then(Self::terrain).map(|next| &*next.field)),
            Kind::Tiles(layer) => layer.bytes(),
            Kind::Joint(_) => size_of::<Joint>(),
            Kind::Shape(shape) => shape.outline.bytes(),
            Kind::Artwork(artwork) => artwork.source.len(),
            Kind::Instance(instance) => instance.overrides.len() * size_of::<Self>(),
        };
        size_of::<Self>() + self.name.len() + held
    }

    /// Whether it is a mesh or a terrain, which things can be put on.
    pub fn has_surface(&self) -> bool {
        matches!(self.kind, Kind::Mesh(_) | Kind::Terrain(_))
    }

    /// The node that it is under. Only the root has none.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// Its shape, if it is one.
    pub fn as_shape(&self) -> Option<&Shape> {
        if let Kind::Shape(shape) = &self.kind {
            Some(shape)
        } else {
            None
        }
    }

    /// Its text, if it is one.
    pub fn as_text(&self) -> Option<&maquette_text::Text> {
        self.as_shape()?.outline.text()
    }

    /// Whether it is a shape, a text, a picture or a piece of artwork.
    pub fn is_drawing(&self) -> bool {
        matches!(
            self.kind,
            Kind::Shape(_) | Kind::Picture(_) | Kind::Artwork(_)
        )
    }

    /// Whether it is a shape that clips its parent, and so is not painted.
    pub fn is_clip(&self) -> bool {
        self.compositing.clips && self.as_shape().is_some()
    }

    /// Its terrain, if it is one.
    pub fn terrain(&self) -> Option<&Terrain> {
        if let Kind::Terrain(terrain) = &self.kind {
            Some(terrain)
        } else {
            None
        }
    }
}

impl Kind {
    /// What people call it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Group => "Group",
            Self::Shape(Shape {
                outline: Outline::Text(_),
                ..
            }) => "Text",
            Self::Shape(_) => "Shape",
            Self::Picture(_) => "Picture",
            Self::Artwork(_) => "Artwork",
            Self::Mesh(_) => "Mesh",
            Self::Instance(_) => "Instance",
            Self::Anchor(_) => "Anchor",
            Self::Joint(_) => "Joint",
            Self::Reference(_) => "Reference",
            Self::Tiles(_) => "Tile layer",
            Self::Sprite(_) => "Sprite",
            Self::Entity(_) => "Entity",
            Self::Walkmesh(_) => "Walkmesh",
            Self::Terrain(_) => "Terrain",
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        match self {
            Self::Group | Self::Mesh(_) | Self::Sprite(_) | Self::Entity(_) | Self::Walkmesh(_) => {
                Ok(())
            }
            Self::Tiles(layer) => layer.check(),
            Self::Terrain(terrain) => terrain.check(),
            Self::Shape(shape) => shape.check(),
            Self::Picture(picture) => check_size(picture.size),
            Self::Artwork(artwork) => artwork.check(),
            Self::Instance(instance) => instance.check(),
            Self::Anchor(anchor) => anchor.check(),
            Self::Joint(joint) => joint.check(),
            Self::Reference(reference) => check_size(reference.size),
        }
    }

    /// A resource that it cannot do without and that `find` lacks, with the word for its kind.
    pub(crate) fn missing_resource<'a>(
        &self,
        find: impl Fn(ResourceId) -> Option<&'a Resource>,
    ) -> Option<(&'static str, ResourceId)> {
        let lacks = |what: &'static str, id: ResourceId| {
            let found = match find(id) {
                Some(Resource::Material(_)) => "material",
                Some(Resource::Geometry(_)) => "geometry",
                Some(Resource::Image(_)) => "image",
                Some(Resource::Prefab(_)) => "prefab",
                Some(Resource::Skin(_)) => "skin",
                Some(Resource::TileSet(_)) => "tile set",
                _ => "",
            };
            (found != what).then_some((what, id))
        };
        match self {
            Self::Tiles(layer) => (layer.sets.iter())
                .find_map(|&set| lacks("tile set", set).filter(|_| layer.uses(set))),
            Self::Terrain(terrain) => {
                (terrain.materials.iter()).find_map(|&id| lacks("material", id))
            }
            Self::Sprite(tile) => lacks("tile set", tile.set),
            Self::Reference(Reference { image, .. }) | Self::Picture(Picture { image, .. }) => {
                lacks("image", *image)
            }
            Self::Mesh(mesh) => match mesh.source {
                MeshSource::Geometry(id) => lacks("geometry", id),
                MeshSource::Solid(_) => None,
            }
            .or_else(|| lacks("skin", mesh.skin?))
            .or_else(|| lacks("material", mesh.material?)),
            Self::Instance(instance) => lacks("prefab", instance.prefab),
            Self::Group
            | Self::Shape(_)
            | Self::Artwork(_)
            | Self::Anchor(_)
            | Self::Joint(_)
            | Self::Entity(_)
            | Self::Walkmesh(_) => None,
        }
    }

    /// Calls `visit` with each resource that this refers to.
    pub fn visit_resources(&self, visit: &mut dyn FnMut(ResourceId)) {
        if !matches!(self, Self::Shape(_) | Self::Joint(_) | Self::Entity(_)) {
            self.clone().map_resources(&mut |id| visit(*id));
        }
    }

    pub(crate) fn map_resources(&mut self, change: &mut dyn FnMut(&mut ResourceId)) {
        match self {
            Self::Group
            | Self::Shape(_)
            | Self::Artwork(_)
            | Self::Anchor(_)
            | Self::Joint(_)
            | Self::Entity(_)
            | Self::Walkmesh(_) => {}
            Self::Tiles(layer) => layer.sets.iter_mut().for_each(change),
            Self::Sprite(tile) => change(&mut tile.set),
            Self::Terrain(terrain) => terrain.materials.iter_mut().for_each(change),
            Self::Reference(Reference { image, .. }) | Self::Picture(Picture { image, .. }) => {
                change(image)
            }
            Self::Mesh(mesh) => {
                mesh.material
                    .iter_mut()
                    .chain(&mut mesh.skin)
                    .for_each(&mut *change);
                if let MeshSource::Geometry(id) = &mut mesh.source {
                    change(id);
                }
            }
            Self::Instance(instance) => {
                change(&mut instance.prefab);
                let kinds = instance
                    .overrides
                    .values_mut()
                    .filter_map(|edit| edit.kind.as_mut());
                kinds.for_each(|kind| kind.map_resources(change));
            }
        }
    }
}

impl Mesh {
    /// A mesh with no material, tint or skin.
    pub fn new(source: MeshSource) -> Self {
        Self {
            source,
            material: None,
            tint: Color::WHITE,
            skin: None,
        }
    }
}

impl Eq for OrderKey {}

impl Ord for OrderKey {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).expect("order keys are finite")
    }
}

impl PartialOrd for OrderKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What makes one of a document's own nodes a room. All that is under the node is in the room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// The other rooms that are drawn from inside this one. They need not see it in return.
    pub sees: BTreeSet<NodeId>,
}
