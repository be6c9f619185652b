//! Tile layers, sprites and entities, as PNG pictures inside a drawing.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::Affine2;
use maquette_geom::Color;
use maquette_scene::{Kind, Placed};

use crate::{
    notes::Notes,
    raster::{self, Drawing},
};

/// Where a node's picture goes on the page, and the attributes of an `image` that holds it.
pub fn embed(placed: &Placed, notes: &mut Notes) -> Option<(Affine2, String)> {
    let drawing = Drawing::of(placed)?;
    let area = drawing.tile_sprites.bounds();
    // The element and its groups carry the place and the opacity.
    let bare = Drawing {
        page_from_local: Affine2::IDENTITY,
        color: match &placed.node.kind {
            Kind::Tiles(layer) => layer.tint,
            _ => Color::WHITE,
        },
        ..drawing
    };
    let file = raster::blank(area).and_then(|mut picture| {
        bare.draw(area.min, &mut picture);
        picture.encode_png().ok()
    });
    let Some(file) = file else {
        notes.add_for(
            "Tile layers too large for one picture were left out",
            &placed.node,
        );
        return None;
    };
    notes.add_for(
        "Tiles and entities became pictures; Tiled maps keep them",
        &placed.node,
    );
    let attributes = format!(
        r#"width="{}" height="{}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{}""#,
        area.size().x,
        area.size().y,
        STANDARD.encode(file)
    );
    Some((
        drawing.page_from_local * Affine2::from_translation(area.min),
        attributes,
    ))
}
