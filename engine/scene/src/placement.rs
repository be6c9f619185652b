//! Putting a node somewhere in the world, whatever its parents do.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat2, Mat3};
use maquette_geom::{Transform, TriMesh};

use crate::{Address, Document, EditError, Kind, Mesh, MeshSource, NodeId, Resource, Transaction};

impl Transaction<'_> {
    /// Gives a node the transform that makes its world matrix this one.
    ///
    /// A transform cannot hold shear. Any that is needed is baked into the node's geometry and
    /// handed on to its children, so the picture is always the one that was asked for.
    pub fn place(&mut self, address: &Address, world_from_node: Affine3A) -> Result<(), EditError> {
        let parent_from_node = self.world_from_parent(address).inverse() * world_from_node;
        let mut pending = vec![(address.clone(), parent_from_node)];
        while let Some((address, parent_from_node)) = pending.pop() {
            let node = self.resolve(&address).ok_or(EditError::Gone)?;
            let (transform, shear) = Transform::decompose(parent_from_node, node.transform);
            self.edit(&address, |node| node.transform = transform)?;
            let Some(shear) = shear else { continue };
            self.bake(&address, shear)?;
            for child in self.children_of(&address) {
                let local = self
                    .resolve(&child)
                    .ok_or(EditError::Gone)?
                    .transform
                    .to_affine();
                pending.push((child, Affine3A::from_mat3(shear) * local));
            }
        }
        Ok(())
    }

    /// Places a node that has come from under another parent. A joint's rest pose comes along, or
    /// the joint would pull the node back to where that used to be.
    pub(crate) fn settle(
        &mut self,
        id: NodeId,
        world_from_old_parent: Affine3A,
    ) -> Result<(), EditError> {
        let (address, node) = (id.into(), self.node(id).ok_or(EditError::Gone)?.clone());
        if let Kind::Joint(mut joint) = node.kind.clone() {
            let new_from_old = self.world_from_parent(&address).inverse() * world_from_old_parent;
            let (rest, _) =
                Transform::decompose(new_from_old * joint.rest().to_affine(), joint.rest());
            joint.set_rest(rest);
            let (transform, _) =
                Transform::decompose(new_from_old * node.transform.to_affine(), node.transform);
            self.edit(&address, |node| {
                (node.kind, node.transform) = (Kind::Joint(joint), transform)
            })?;
        }
        self.place(&address, world_from_old_parent * node.transform.to_affine())
    }

    fn bake(&mut self, address: &Address, shear: Mat3) -> Result<(), EditError> {
        let node = self.resolve(address).ok_or(EditError::Gone)?;
        let mut kind = node.kind.clone();
        match &mut kind {
            Kind::Group
            | Kind::Instance(_)
            | Kind::Anchor(_)
            | Kind::Joint(_)
            | Kind::Reference(_)
            | Kind::Picture(_)
            | Kind::Tiles(_)
            | Kind::Sprite(_)
            | Kind::Terrain(_)
            | Kind::Entity(_) => {}
            // Text would stop being text.
            Kind::Shape(shape) if shape.outline.text().is_some() => {}
            Kind::Artwork(artwork) => {
                Arc::make_mut(artwork).bake(Affine2::from_mat2(Mat2::from_mat3(shear)))
            }
            Kind::Shape(shape) => {
                let flat = Affine2::from_mat2(Mat2::from_mat3(shear));
                if !flat.abs_diff_eq(Affine2::IDENTITY, 1e-6) {
                    shape.bake(flat);
                }
            }
            Kind::Walkmesh(mesh) => {
                *mesh = mesh
                    .moved(|at| shear * at)
                    .map_err(|cause| EditError::invalid(&node, cause))?
            }
            // Its bones place it.
            Kind::Mesh(mesh) if mesh.skin.is_some() => {}
            Kind::Mesh(mesh) => {
                let triangles = self
                    .triangles(address, mesh.source)
                    .ok_or(EditError::Gone)?;
                let baked = (triangles.transformed(Affine3A::from_mat3(shear)))
                    .map_err(|error| EditError::invalid(&node, error))?;
                let geometry = self.add_resource(Resource::Geometry(Arc::new(baked)));
                mesh.source = MeshSource::Geometry(geometry);
            }
        }
        self.edit(address, |node| node.kind = kind)
    }
}

impl Document {
    /// The triangles of the mesh node at an address, before any skin bends them.
    pub fn triangles(&self, address: &Address, source: MeshSource) -> Option<&Arc<TriMesh>> {
        match source {
            MeshSource::Solid(solid) => Some(solid.mesh()),
            MeshSource::Geometry(id) => match self.resource_for(address, id)? {
                Resource::Geometry(triangles) => Some(triangles),
                _ => None,
            },
        }
    }

    /// A mesh's triangles, with the texture coordinates and the sides that its material asks for.
    pub fn mapped_triangles(&self, address: &Address, mesh: &Mesh) -> Option<Arc<TriMesh>> {
        let triangles = self.triangles(address, mesh.source)?;
        Some(
            match mesh.material.and_then(|id| self.resource_for(address, id)) {
                Some(Resource::Material(material)) => triangles.mapped(material.mapping()),
                _ => triangles.clone(),
            },
        )
    }

    /// A mesh's triangles as they are drawn, but for the bending of any skin.
    pub(crate) fn morphed_triangles(&self, address: &Address, mesh: &Mesh) -> Option<Arc<TriMesh>> {
        Some(
            self.mapped_triangles(address, mesh)?
                .morphed(|name| self.morph_weight(address, name)),
        )
    }
}
