//! Pictures and artwork as textured cards, which is what the formats for models can hold of them.

use std::{path::Path, sync::Arc};

use glam::{Affine2, Vec2, vec2};
use maquette_geom::{Bitmap, Rect, TriMesh, Wrap};
use maquette_scene::{
    Artwork, Document, Graph, Kind, Linked, Material, Mesh, MeshSource, Node, NodeId, Placed,
    Resource, Transaction,
};
use rustc_hash::FxHashMap;

use crate::{Format, Painting, godot, json, notes::Notes, picture, plan::PIXELS_FROM_METRES, svg};

/// The texels that artwork has to a pixel of its node.
const DENSITY: f32 = 2.0;

const LONGEST_SIDE: f32 = 4096.0;

/// Between one flat shape and the next in a model, in metres.
const LAYER: f32 = 1e-4;

/// A copy in which each picture and each piece of artwork is a mesh.
pub fn with_pictures_as_meshes(document: &Document) -> Document {
    let mut meshed = document.clone();
    if !has_any(document, is_card) {
        return meshed;
    }
    let graph = Graph::new(document);
    let mut shapes_behind = FxHashMap::default();
    meshed.alter(|tx| {
        for (_, placed) in graph.iter() {
            let behind = shapes_behind.entry(placed.address.holder()).or_insert(0.0);
            if matches!(placed.node.kind, Kind::Shape(_))
                && placed.solid.is_none()
                && placed.visible
            {
                *behind += 1.0;
            } else if let Some(mesh) = card(tx, &graph, placed, (*behind - 0.5) * LAYER) {
                tx.edit(&placed.address, |node| node.kind = Kind::Mesh(mesh))
                    .expect("a node can become a mesh");
            }
        }
    });
    meshed
}

/// What the format of a path loses of a document's artwork and effects.
pub fn notes(document: &Document, path: &Path) -> Vec<String> {
    let has_effects = |node: &Node| !node.compositing.is_plain();
    let is_drawn_whole = match Format::from_path(path) {
        Some(Format::Svg | Format::Png) => true,
        _ if !has_any(document, |node| has_effects(node) || is_card(node)) => true,
        Some(Format::Godot) => godot::is_one_sprite(document),
        _ => false,
    };
    if is_drawn_whole {
        return Vec::new();
    }
    let is_outlines = Format::from_path(path) == Some(Format::Json) && json::is_prop(document);
    let mut notes = Notes::default();
    for (_, Placed { node, .. }) in Graph::new(document).iter().filter(|(_, it)| it.visible) {
        if is_outlines && is_card(node) {
            notes.add_for(
                "Pictures and artwork are only in the PNG export, and collide as their boxes",
                node,
            );
        } else if matches!(node.kind, Kind::Artwork(_)) {
            notes.add_for("Artwork became pictures", node);
        }
        if has_effects(node) {
            notes.add_for(
                "Blurs, shadows, blend modes and clipping were left out; PNG and SVG keep them",
                node,
            );
        }
    }
    notes.into_sentences()
}

/// A picture of a piece of artwork, and where that lies in its node's plane.
pub fn picture_of(graph: &Graph, name: &str, artwork: &Artwork) -> Option<(Linked<Bitmap>, Rect)> {
    let painting = Painting::new(&svg::draw_artwork(graph, artwork))?;
    let area = Some(painting.reach()).filter(|it| !it.is_empty())?;
    let size = (area.size() * DENSITY.min(LONGEST_SIDE / area.size().max_element())).ceil();
    let pixel_from_painting =
        Affine2::from_scale(size / area.size()) * Affine2::from_translation(-area.min);
    let picture = picture::embed(name, &painting.draw(pixel_from_painting, size.as_uvec2())?)?;
    Some((
        picture,
        area.transformed(Affine2::from_scale(PIXELS_FROM_METRES.recip())),
    ))
}

fn is_card(node: &Node) -> bool {
    matches!(node.kind, Kind::Picture(_) | Kind::Artwork(_))
}

/// Whether any node of a document, or of a file that it links, passes a test.
fn has_any(document: &Document, test: impl Fn(&Node) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![document], Vec::new());
    while let Some(file) = pending.pop() {
        if file
            .subtree(NodeId::ROOT)
            .filter_map(|id| file.node(id))
            .any(|node| test(node))
        {
            return true;
        }
        for (_, prefab) in file.prefabs() {
            if let Ok(content) = &prefab.content
                && !seen.contains(&&prefab.path)
            {
                seen.push(&prefab.path);
                pending.push(content);
            }
        }
    }
    false
}

fn card(tx: &mut Transaction, graph: &Graph, placed: &Placed, height: f32) -> Option<Mesh> {
    let mut material = Material::plain(placed.node.name.clone());
    let (image, area) = match &placed.node.kind {
        Kind::Picture(picture) => {
            material.sampling.crisp = picture.crisp;
            (
                *placed.image.clone()?,
                Rect::centred(Vec2::ZERO, picture.size),
            )
        }
        Kind::Artwork(artwork) => picture_of(graph, &placed.node.name, artwork)?,
        _ => return None,
    };
    material.color = maquette_geom::Color::WHITE;
    material.sampling.wrap = [Wrap::Clamp; 2];
    material.texture = Some(tx.share_resource(Resource::Image(image)));
    let positions = area.corners().map(|corner| corner.extend(height));
    let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, vec2(0.0, 0.0)];
    let triangles = TriMesh::new(
        positions.into(),
        Vec::new(),
        uvs.into(),
        vec![[0, 1, 2], [0, 2, 3]],
    )
    .ok()?;
    Some(Mesh {
        material: Some(tx.share_resource(Resource::Material(material))),
        ..Mesh::new(MeshSource::Geometry(
            tx.add_resource(Resource::Geometry(Arc::new(triangles))),
        ))
    })
}
