//! The checks that apply to a node of any document.

use maquette_scene::{
    Address, Document, Kind, Linked, Mesh, Picture, Placed, Reference, Resource, ResourceId, Shape,
};

use crate::{
    check::{Problem, Severity},
    edits::{prefabs::ForgetStaleOverrides, structure::Delete},
};

pub fn check_node(document: &Document, placed: &Placed) -> Option<Problem> {
    let Placed { address, node, .. } = placed;
    let resource = |id| document.resource_for(address, id);
    let problem =
        |severity, code, what: String, fix| Problem::of_node(placed, severity, code, &what, fix);
    match &node.kind {
        Kind::Group | Kind::Artwork(_) | Kind::Anchor(_) | Kind::Joint(_) | Kind::Walkmesh(_) | Kind::Terrain(_) => None,
        Kind::Entity(class) => node.class().is_none().then(|| {
            problem(
                Severity::Warning,
                "unknown_class",
                format!("is of the class `{class}`, which is neither built in nor in this document's project"),
                None,
            )
        }),
        Kind::Tiles(layer) => layer
            .sets()
            .iter()
            .find_map(|&set| fault_of_set(document, address, set))
            .map(|what| problem(Severity::Error, "missing_tiles", what, None)),
        Kind::Sprite(tile) => fault_of_set(document, address, tile.set)
            .map(|what| problem(Severity::Error, "missing_tiles", what, None)),
        Kind::Reference(Reference { image, .. }) | Kind::Picture(Picture { image, .. }) => {
            let Resource::Image(Linked {
                content: Err(cause),
                ..
            }) = resource(*image)?
            else {
                return None;
            };
            Some(problem(
                Severity::Warning,
                "missing_reference",
                format!("has lost its picture: {cause}"),
                Some(("Delete", Delete.into())),
            ))
        }
        Kind::Shape(_) if node.is_clip() => None, Kind::Shape(shape) => why_invisible(shape).map(|why| {
            let what = format!("{why}, so it draws nothing");
            problem(
                Severity::Warning,
                "empty_shape",
                what,
                Some(("Delete", Delete.into())),
            )
        }),
        Kind::Mesh(mesh) if has_lost_a_bone(document, address, mesh) == Some(true) => {
            let what = "is bent by a bone that has been deleted".to_owned();
            Some(problem(Severity::Warning, "missing_bone", what, None))
        }
        Kind::Mesh(_) => None,
        Kind::Instance(instance) => match resource(instance.prefab())? {
            Resource::Prefab(Linked {
                content: Err(cause),
                ..
            }) => {
                let what = format!("has lost its file: {cause}");
                Some(problem(
                    Severity::Error,
                    "missing_file",
                    what,
                    Some(("Delete", Delete.into())),
                ))
            }
            Resource::Prefab(Linked {
                content: Ok(file), ..
            }) => instance
                .overridden()
                .any(|part| file.resolve(part).is_none())
                .then(|| {
                    let what = "has edits to parts that its file no longer has".to_owned();
                    problem(
                        Severity::Warning,
                        "stale_override",
                        what,
                        Some(("Forget Them", ForgetStaleOverrides.into())),
                    )
                }),
            _ => None,
        },
    }
}

/// The reason that a shape draws nothing, or `None` if it is visible.
fn why_invisible(shape: &Shape) -> Option<&'static str> {
    let has_stroke = shape.stroke.is_some() && shape.pen.width > 0.0;
    let size = shape.outline.path().bounds().size();
    match shape.fill {
        _ if shape
            .outline
            .text()
            .is_some_and(|text| text.content.trim().is_empty()) =>
        {
            Some("has no words")
        }
        _ if size.max_element() <= 0.0 => Some("has no size"),
        None if !has_stroke => Some("has neither fill nor stroke"),
        _ => (!has_stroke && size.min_element() <= 0.0).then_some("has no area and no stroke"),
    }
}

/// The reason that some tiles of a set cannot be drawn, or `None` if all can.
fn fault_of_set(document: &Document, address: &Address, id: ResourceId) -> Option<String> {
    let set = document.tile_set(address, id)?;
    let lost =
        set.images()
            .into_iter()
            .find_map(|image| match document.resource_for(address, image)? {
                Resource::Image(image) => image.content.as_ref().err(),
                _ => None,
            });
    let is_overfull = document
        .atlas(address, id)?
        .is_overfull
        .then_some("its tiles do not fit in 8,192 by 8,192 pixels");
    Some(format!(
        "cannot show all of the tile set “{}”: {}",
        set.name,
        lost.map(String::as_str).or(is_overfull)?
    ))
}

fn has_lost_a_bone(document: &Document, address: &Address, mesh: &Mesh) -> Option<bool> {
    let Resource::Skin(skin) = document.resource_for(address, mesh.skin?)? else {
        return None;
    };
    let is_lost = Vec::from_iter(
        skin.bones
            .iter()
            .map(|bone| document.resolve(&address.beside(bone.node)).is_none()),
    );
    let influences = document.triangles(address, mesh.source)?.influences();
    let mut shares = influences
        .iter()
        .flat_map(|of| of.bones.into_iter().zip(of.weights));
    Some(
        is_lost.contains(&true)
            && shares.any(|(bone, weight)| {
                weight > 0.0 && is_lost.get(usize::from(bone)) == Some(&true)
            }),
    )
}
