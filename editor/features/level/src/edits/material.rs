//! Edits to materials, and to which one a mesh or some of its faces use.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use maquette_geom::{Alpha, Bitmap, Color, Factors, MapKind};
use maquette_scene::{
    Address, EditError, Graph, Kind, Linked, Map, Material, Mesh, MeshSource, Node, NodeId,
    Resource, ResourceId, Selection, Transaction,
};
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{AnyEdit, Edit, describe},
    edits::naming::Names,
    error::CommandResult,
    files::{
        dialog::FileDialog,
        paths::PICTURES,
        work::{bring_in, read_picture},
    },
    tab::Tab,
    tools::faces::SelectedFaces,
};

#[derive(Clone, Debug, PartialEq)]
pub enum MaterialEdit {
    Assign(Option<ResourceId>),
    /// Copies the material of the mesh that was picked last, and assigns the copy.
    New,
    /// Changes the material of the mesh that was selected last. If it has none, or uses a linked
    /// file's, the selected meshes are given a new one first.
    Change(Change),
    /// Splits some triangles of the selected mesh off as a new mesh, and makes the inner edit to
    /// that.
    OfFaces(BTreeSet<u32>, Box<Self>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Name(String),
    Color(Color),
    Emission(Color),
    Picture(MapKind, Option<Linked<Bitmap>>),
    /// How a map lies and is read.
    Map(MapKind, Map),
    Alpha(Alpha),
    Factors(Factors),
    OneSided(bool),
    NoLightmap,
}

impl Edit for MaterialEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        _: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        Ok(self.make(tx, targets)?.map(|id| vec![id]))
    }

    fn copies_linked_parts(&self) -> bool {
        true
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Set material of {}", describe(graph, targets))
    }
}

impl MaterialEdit {
    /// Makes the edit, and returns the mesh that it split off, if any.
    fn make(&self, tx: &mut Transaction, targets: &Selection) -> Result<Option<NodeId>, EditError> {
        let active = targets.active().ok_or(EditError::Gone)?;
        match self {
            Self::Assign(material) => assign(tx, targets, *material)?,
            Self::New => _ = assign_copy(tx, targets)?,
            Self::Change(change) => {
                let own = mesh_at(tx, active)?
                    .material
                    .filter(|&id| tx.resource(id).is_some());
                let id = own.map_or_else(|| assign_copy(tx, targets), Ok)?;
                let Some(Resource::Material(mut material)) = tx.resource(id).cloned() else {
                    return Err(EditError::Gone);
                };
                change.apply(tx, &mut material);
                tx.set_resource(id, Resource::Material(material));
            }
            Self::OfFaces(faces, edit) => {
                let part = split(tx, active, faces)?;
                let targets = Selection::from(part.map_or_else(|| active.clone(), Address::from));
                if matches!(**edit, Self::Change(_)) {
                    assign_copy(tx, &targets)?;
                }
                edit.make(tx, &targets)?;
                return Ok(part);
            }
        }
        Ok(None)
    }
}

impl Change {
    fn apply(&self, tx: &mut Transaction, material: &mut Material) {
        match self {
            Self::Name(name) => material.name.clone_from(name),
            Self::Color(color) => material.color = *color,
            Self::Emission(color) => material.emission = *color,
            // A scrub may pass through a scale of zero.
            Self::Map(kind, map) => {
                if let Some(Map { image, .. }) =
                    material.map(*kind).filter(|_| map.placement.is_valid())
                {
                    material.set_map(*kind, Some(Map { image, ..*map }));
                }
            }
            Self::Alpha(alpha) => material.sampling.alpha = *alpha,
            Self::Factors(factors) if factors.is_valid() => material.factors = *factors,
            Self::Factors(_) => {}
            Self::OneSided(is_one_sided) => material.is_one_sided = *is_one_sided,
            Self::NoLightmap => material.lightmap = None,
            Self::Picture(kind, None) => material.set_map(*kind, None),
            Self::Picture(kind, Some(image)) => {
                let image = tx.share_resource(Resource::Image(image.clone()));
                let lying = material.map(*kind).unwrap_or_else(|| {
                    let_show(*kind, material);
                    Map {
                        image,
                        sampling: material.sampling,
                        placement: material.placement,
                        uv_set: material.uv_set,
                    }
                });
                material.set_map(*kind, Some(Map { image, ..lying }));
            }
        }
    }
}

/// A map multiplies a value, so one that the user never chose would darken or hide a new map.
fn let_show(kind: MapKind, material: &mut Material) {
    let factors = &mut material.factors;
    match kind {
        MapKind::Color if material.color == Material::PLAIN => material.color = Color::WHITE,
        MapKind::Emission if material.emission == Color::BLACK => material.emission = Color::WHITE,
        MapKind::MetallicRoughness => {
            (factors.metallic, factors.roughness, factors.specular) = (1.0, 1.0, 1.0)
        }
        _ => {}
    }
}

fn mesh_at(tx: &Transaction, address: &Address) -> Result<Mesh, EditError> {
    match tx.resolve(address).as_deref() {
        Some(&Node {
            kind: Kind::Mesh(mesh),
            ..
        }) => Ok(mesh),
        _ => Err(EditError::Gone),
    }
}

fn assign(
    tx: &mut Transaction,
    targets: &Selection,
    material: Option<ResourceId>,
) -> Result<(), EditError> {
    targets.iter().try_for_each(|address| {
        tx.edit(address, |node| {
            if let Kind::Mesh(mesh) = &mut node.kind {
                mesh.material = material;
            }
        })
    })
}

fn assign_copy(tx: &mut Transaction, targets: &Selection) -> Result<ResourceId, EditError> {
    let active = targets.active().ok_or(EditError::Gone)?;
    let id = copy_material_of(tx, active)?;
    assign(tx, targets, Some(id))?;
    Ok(id)
}

/// Adds a copy of a mesh's material to the document's own resources.
fn copy_material_of(tx: &mut Transaction, address: &Address) -> Result<ResourceId, EditError> {
    let mut material = match mesh_at(tx, address)?
        .material
        .and_then(|id| tx.resource_for(address, id))
    {
        Some(Resource::Material(current)) => current.clone(),
        _ => Material::plain("Material 1"),
    };
    let names = tx.resources().filter_map(|(_, resource)| match resource {
        Resource::Material(known) => Some(known.name.clone()),
        _ => None,
    });
    material.name = Names::among(names).claim(&material.name);
    // The variants of a model say nothing of a material that is new to it.
    material
        .kept
        .iter_mut()
        .for_each(|kept| Arc::make_mut(kept).variants.clear());
    material.map_resources(&mut |picture| {
        if let Some(image) = tx.resource_for(address, *picture).cloned() {
            *picture = tx.share_resource(image);
        }
    });
    Ok(tx.add_resource(Resource::Material(material)))
}

/// Moves some triangles into a new child mesh, unless they are the whole mesh.
fn split(
    tx: &mut Transaction,
    address: &Address,
    faces: &BTreeSet<u32>,
) -> Result<Option<NodeId>, EditError> {
    let mesh = mesh_at(tx, address)?;
    let whole = tx
        .triangles(address, mesh.source)
        .ok_or(EditError::Gone)?
        .clone();
    let [taken, left] =
        [true, false].map(|wanted| whole.part(|triangle| faces.contains(&triangle) == wanted));
    if taken.triangles().is_empty() || left.triangles().is_empty() {
        return Ok(None);
    }
    let [taken, left] = [taken, left]
        .map(|part| MeshSource::Geometry(tx.add_resource(Resource::Geometry(Arc::new(part)))));
    let material = match mesh.material {
        Some(id) if tx.resource(id).is_none() => Some(copy_material_of(tx, address)?),
        own => own,
    };
    let mut name = String::new();
    tx.edit(address, |node| {
        node.kind = Kind::Mesh(Mesh {
            source: left,
            ..mesh
        });
        name = format!("{} faces", node.name);
    })?;
    let part = Kind::Mesh(Mesh {
        source: taken,
        material,
        ..mesh
    });
    tx.insert_under(address, Node::new(name, part)).map(Some)
}

/// The edit for the selected faces, or else for the selected meshes.
pub fn material_edit(tab: &Tab, edit: MaterialEdit) -> AnyEdit {
    let SelectedFaces(faces) = tab.state();
    if faces.is_empty() {
        edit.into()
    } else {
        MaterialEdit::OfFaces(faces.clone(), Box::new(edit)).into()
    }
}

/// Gives the selected meshes or faces a picture from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseTextureFile(pub MapKind, pub Option<PathBuf>);

impl Command for ChooseTextureFile {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Texture", "Choose", PICTURES);
        let kind = self.0;
        let Some(path) = dialog.path(bench, &self.1, move |path| Self(kind, path))? else {
            return Ok(());
        };
        bring_in(bench, path, read_picture, move |tab, picture| {
            material_edit(
                tab,
                MaterialEdit::Change(Change::Picture(kind, Some(picture))),
            )
        });
        Ok(())
    }
}
