//! Whether a mesh's material, and the sky, have their pictures.

use maquette_geom::MapKind;
use maquette_scene::{Document, Kind, Linked, Placed, Resource, ResourceId};
use maquette_workbench::check::{Problem, Severity};

use crate::edits::{
    material::{Change, MaterialEdit},
    sky::SetSky,
};

pub fn check_material(document: &Document, placed: &Placed) -> Option<Problem> {
    let resource = |id| document.resource_for(&placed.address, id);
    let Kind::Mesh(mesh) = &placed.node.kind else {
        return None;
    };
    let Resource::Material(material) = resource(mesh.material?)? else {
        return None;
    };
    let maps = material.maps().map(|(kind, map)| {
        let fix = if kind == MapKind::Color {
            "Remove Texture"
        } else {
            "Remove Map"
        };
        (
            map.image,
            kind.title(),
            "missing_texture",
            fix,
            Change::Picture(kind, None),
        )
    });
    let lightmap = material.lightmap.map(|image| {
        (
            image,
            "lightmap",
            "missing_lightmap",
            "Remove Lightmap",
            Change::NoLightmap,
        )
    });
    maps.chain(lightmap)
        .find_map(|(image, what, code, title, change)| {
            let Resource::Image(Linked {
                content: Err(cause),
                ..
            }) = resource(image)?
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

pub fn check_sky(document: &Document, placed: &Placed) -> Option<Problem> {
    let sky = placed
        .parent
        .is_none()
        .then(|| document.resource(ResourceId::SKY))??;
    let Resource::Image(Linked {
        content: Err(cause),
        ..
    }) = sky
    else {
        return None;
    };
    let (what, fix) = (
        format!("has lost its sky: {cause}"),
        ("Remove Sky", SetSky::None.into()),
    );
    Some(Problem::of_node(
        placed,
        Severity::Error,
        "missing_sky",
        &what,
        Some(fix),
    ))
}
