//! Whether a mesh's material has its pictures.

use maquette_scene::{Document, Kind, Linked, Placed, Resource};
use maquette_workbench::check::{Problem, Severity};

use crate::edits::material::{Change, MaterialEdit};

pub fn check_material(document: &Document, placed: &Placed) -> Option<Problem> {
    let resource = |id| document.resource_for(&placed.address, id);
    let Kind::Mesh(mesh) = &placed.node.kind else {
        return None;
    };
    let Resource::Material(material) = resource(mesh.material?)? else {
        return None;
    };
    let pictures = [
        (
            material.texture,
            "texture",
            "missing_texture",
            "Remove Texture",
            Change::Texture(None),
        ),
        (
            material.lightmap,
            "lightmap",
            "missing_lightmap",
            "Remove Lightmap",
            Change::NoLightmap,
        ),
    ];
    pictures
        .into_iter()
        .find_map(|(image, what, code, title, change)| {
            let Resource::Image(Linked {
                content: Err(cause),
                ..
            }) = resource(image?)?
            else {
                return None;
            };
            let (what, fix) = (
                format!("has lost its {what}: {cause}"),
                (title, MaterialEdit::Change(change).into()),
            );
            Some(Problem::of_node(
                placed,
                Severity::Error,
                code,
                &what,
                Some(fix),
            ))
        })
}
