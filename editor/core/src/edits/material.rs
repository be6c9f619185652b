//! Edits to materials, and to which one a mesh wears.

use maquette_geom::{Bitmap, Color};
use maquette_scene::{
    EditError, Kind, Linked, Material, Resource, ResourceId, Selection, Transaction,
};

#[derive(Clone, Debug, PartialEq)]
pub enum MaterialEdit {
    Assign(Option<ResourceId>),
    /// Makes a material and assigns it.
    New,
    Rename(ResourceId, String),
    Color(ResourceId, Color),
    Texture(ResourceId, Option<Linked<Bitmap>>),
}

impl MaterialEdit {
    pub(super) fn apply(&self, tx: &mut Transaction, targets: &Selection) -> Result<(), EditError> {
        match self {
            Self::Assign(material) => assign(tx, targets, *material),
            Self::New => {
                let count = tx
                    .resources()
                    .filter(|(_, found)| matches!(found, Resource::Material(_)))
                    .count();
                let material = Material::plain(format!("Material {}", count + 1));
                let id = tx.add_resource(Resource::Material(material));
                assign(tx, targets, Some(id))
            }
            Self::Rename(id, name) => change(tx, *id, |material| material.name.clone_from(name)),
            Self::Color(id, color) => change(tx, *id, |material| material.color = *color),
            Self::Texture(id, image) => {
                let texture = image
                    .clone()
                    .map(|image| tx.add_resource(Resource::Image(image)));
                change(tx, *id, |material| {
                    // The plain grey was never chosen, and would only dull the picture.
                    if texture.is_some() && material.color == Material::PLAIN {
                        material.color = Color::WHITE;
                    }
                    material.texture = texture;
                })
            }
        }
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

fn change(
    tx: &mut Transaction,
    id: ResourceId,
    change: impl FnOnce(&mut Material),
) -> Result<(), EditError> {
    let Some(Resource::Material(mut material)) = tx.resource(id).cloned() else {
        return Err(EditError::Gone);
    };
    change(&mut material);
    tx.set_resource(id, Resource::Material(material));
    Ok(())
}
