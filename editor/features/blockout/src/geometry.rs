//! Reading a mesh node as polygons, and writing those back.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_geom::TriMesh;
use maquette_model::{Model, ModelError};
use maquette_scene::{
    Address, Document, EditError, Kind, Mesh, MeshSource, Node, Resource, Transaction, Value,
};

/// The field that says whether a mesh's textures keep their scale as it changes size.
pub const KEEPS_TEXTURE_SCALE: &str = "block.keeps_texture_scale";

/// A mesh node's polygons. They are stretched by the node's scale in the world, so that lengths and
/// angles on them are true.
pub struct Polygons {
    pub model: Model,
    /// The face of each of the node's triangles.
    pub face_of: Vec<Option<u32>>,
    pub stretch: Vec3,
}

type FindPolygons = fn(&TriMesh) -> Result<(Model, Vec<Option<u32>>), ModelError>;

impl Polygons {
    pub fn of(document: &Document, address: &Address) -> Result<Self, EditError> {
        Self::stretched(document, address, stretch_of(document, address))
    }

    pub fn stretched(
        document: &Document,
        address: &Address,
        stretch: Vec3,
    ) -> Result<Self, EditError> {
        Self::read(document, address, stretch, Model::from_mesh)
    }

    /// Those of a part of a boolean, which may be too large to be reshaped.
    pub fn to_combine(document: &Document, address: &Address) -> Result<Self, EditError> {
        Self::read(
            document,
            address,
            stretch_of(document, address),
            Model::to_combine,
        )
    }

    fn read(
        document: &Document,
        address: &Address,
        stretch: Vec3,
        find: FindPolygons,
    ) -> Result<Self, EditError> {
        let node = document.resolve(address).ok_or(EditError::Gone)?;
        let mesh = mesh_of(&node).ok_or_else(|| EditError::invalid(&node, "it is not a mesh"))?;
        let triangles = document
            .triangles(address, mesh.source)
            .ok_or(EditError::Gone)?;
        // A solid that shows no texture yet loses nothing by having its coordinates laid afresh.
        let is_textured = matches!(
            mesh.material.and_then(|id| document.resource_for(address, id)),
            Some(Resource::Material(material)) if material.maps().next().is_some()
        );
        let (model, face_of, is_bare) = match mesh.source {
            MeshSource::Solid(solid) if !is_textured => {
                let (model, face_of) = Model::from_solid(solid);
                (model, face_of, true)
            }
            _ => {
                let (model, face_of) =
                    find(triangles).map_err(|cause| EditError::invalid(&node, cause))?;
                (model, face_of, false)
            }
        };
        let mut model = model.transformed(Affine3A::from_scale(stretch));
        if is_bare {
            model.lay_textures(Vec3::ZERO);
        }
        model.keeps_texture_scale = keeps_texture_scale(&node);
        Ok(Self {
            model,
            face_of,
            stretch,
        })
    }

    /// The transform from the model's space to the world.
    pub fn world_from_model(&self, world_from_node: Affine3A) -> Affine3A {
        world_from_node * Affine3A::from_scale(self.stretch.recip())
    }
}

/// A stretched model's triangles in its node's space, and which of them each face became.
pub fn unstretched(
    model: Model,
    stretch: Vec3,
) -> Result<(Arc<TriMesh>, Vec<std::ops::Range<u32>>), ModelError> {
    let (mesh, ranges) = model
        .transformed(Affine3A::from_scale(stretch.recip()))
        .to_mesh()?;
    Ok((Arc::new(mesh), ranges))
}

/// Gives a mesh node a model that was stretched by so much.
pub fn set_model(
    tx: &mut Transaction,
    address: &Address,
    model: Model,
    stretch: Vec3,
) -> Result<(), EditError> {
    let (mesh, _) = unstretched(model, stretch).map_err(|cause| refusal(tx, address, cause))?;
    set_triangles(tx, address, mesh)
}

/// Gives a mesh node triangles of its own. Its copies keep the old ones.
pub fn set_triangles(
    tx: &mut Transaction,
    address: &Address,
    triangles: Arc<TriMesh>,
) -> Result<(), EditError> {
    let source = MeshSource::Geometry(tx.add_resource(Resource::Geometry(triangles)));
    set_source(tx, address, source)
}

/// Changes where a mesh node's triangles come from, and removes the old ones if nothing else uses them.
pub fn set_source(
    tx: &mut Transaction,
    address: &Address,
    source: MeshSource,
) -> Result<(), EditError> {
    let mut old = source;
    tx.edit(address, |node| {
        if matches!(source, MeshSource::Geometry(_)) && keeps_texture_scale(node) {
            node.fields
                .insert(KEEPS_TEXTURE_SCALE.to_owned(), Value::Bool(true));
        }
        if let Kind::Mesh(mesh) = &mut node.kind {
            old = std::mem::replace(&mut mesh.source, source);
        }
    })?;
    if let MeshSource::Geometry(id) = old
        && !tx.resources_in_use().contains(&id)
    {
        tx.remove_resource(id);
    }
    Ok(())
}

pub fn mesh_of(node: &Node) -> Option<Mesh> {
    match node.kind {
        Kind::Mesh(mesh) if mesh.skin.is_none() => Some(mesh),
        _ => None,
    }
}

/// Unless a node says, a built-in solid does, and a model from elsewhere does not.
pub fn keeps_texture_scale(node: &Node) -> bool {
    match node.fields.get(KEEPS_TEXTURE_SCALE) {
        Some(&Value::Bool(keeps)) => keeps,
        _ => mesh_of(node).is_some_and(|mesh| matches!(mesh.source, MeshSource::Solid(_))),
    }
}

/// How long each of a node's axes is in the world. The noise that a rotation leaves is taken out.
pub fn stretch_of(document: &Document, address: &Address) -> Vec3 {
    let axes = document.world_from_node(address).matrix3;
    let lengths = Vec3::from_array([0, 1, 2].map(|axis| axes.col(axis).length()));
    let own = document
        .resolve(address)
        .map_or(Vec3::ONE, |node| node.transform.scale.abs());
    Vec3::select((lengths - own).abs().cmple(own * 1e-5), own, lengths)
}

/// An error that names the node at an address.
pub fn refusal(document: &Document, address: &Address, cause: impl ToString) -> EditError {
    document
        .resolve(address)
        .map_or(EditError::Gone, |node| EditError::invalid(&node, cause))
}
