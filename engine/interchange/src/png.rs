//! PNG pictures, drawn without a GPU: shapes as the SVG export has them, and tiles pixel for pixel.

use std::fmt::Display;

use glam::Affine2;
use maquette_geom::Rect;
use maquette_scene::{Document, FileError, Graph, Kind, Outputs, PIXELS_PER_METRE, Slot};
use resvg::tiny_skia::Pixmap;

use crate::{
    Painting,
    notes::Notes,
    plan,
    raster::{self, Drawing, LONGEST_SIDE, MOST_MEGAPIXELS},
    svg,
};

pub fn export(document: &Document, outputs: Outputs) -> Result<Vec<String>, FileError> {
    let path = outputs.path();
    let graph = Graph::new(document);
    let page = plan::picture_page(&graph);
    if page.is_empty() {
        let cause = "there is nothing to draw: PNG shows only visible shapes and tiles";
        return Err(FileError::new(path, cause));
    }
    let bytes = picture(&graph, page).map_err(|cause| FileError::new(path, cause))?;
    outputs.write(&bytes)?;
    Ok(losses(document, &graph, page).into_sentences())
}

/// The PNG file of what is on a page, or why there can be none.
pub fn picture(graph: &Graph, page: Rect) -> Result<Vec<u8>, String> {
    pixmap(graph, page)?
        .encode_png()
        .map_err(|error| format!("cannot draw it: {error}"))
}

/// A clear picture as large as a page, or why there can be none.
pub fn blank(page: Rect) -> Result<Pixmap, String> {
    raster::blank(page).ok_or_else(|| {
        let size = page.size();
        format!(
            "at {PIXELS_PER_METRE} px to the metre it would be {} × {} px, and the most is \
             {LONGEST_SIDE} px a side and {MOST_MEGAPIXELS} megapixels: scale the drawing down",
            size.x, size.y
        )
    })
}

/// The pixels of what is on a page, or why there can be none.
pub fn pixmap(graph: &Graph, page: Rect) -> Result<Pixmap, String> {
    let mut pixmap = blank(page)?;
    let cannot_draw = |cause: &dyn Display| format!("cannot draw it: {cause}");
    draw(graph, page, &mut pixmap).map_err(|cause| cannot_draw(&cause))?;
    Ok(pixmap)
}

fn draw(graph: &Graph, page: Rect, pixmap: &mut Pixmap) -> Result<(), &'static str> {
    let is_shape = |slot: Slot| graph[slot].node.is_drawing();
    let shown = graph.iter().filter(|&(slot, placed)| {
        placed.visible && (is_shape(slot) || Drawing::of(placed).is_some())
    });
    let mut slots = Vec::from_iter(shown.map(|(slot, _)| slot));
    slots.sort_by_key(|&slot| raster::level(&graph[slot]));
    for run in slots.chunk_by(|&a, &b| is_shape(a) && is_shape(b)) {
        match Drawing::of(&graph[run[0]]) {
            Some(drawing) => drawing.draw(page.min, pixmap),
            None => {
                let painting =
                    Painting::new(&svg::draw_shapes(graph, run)).ok_or("a shape is too extreme")?;
                painting.draw_on(Affine2::from_translation(-page.min), pixmap)?;
            }
        }
    }
    Ok(())
}

fn losses(document: &Document, graph: &Graph, page: Rect) -> Notes {
    let mut notes = svg::losses(graph, false);
    notes.add_clips(document, graph);
    for (_, placed) in graph.iter() {
        match placed.node.kind {
            Kind::Anchor(_) => notes.add_anchor(&placed.node),
            Kind::Shape(_)
            | Kind::Picture(_)
            | Kind::Artwork(_)
            | Kind::Tiles(_)
            | Kind::Sprite(_)
            | Kind::Entity(_)
                if !placed.visible =>
            {
                notes.add_hidden(&placed.node)
            }
            _ => {}
        }
    }
    // An object along the edge of a map has half of its outline outside.
    let with_slack = page.expanded(1.0);
    if with_slack.union(plan::all_ink(graph)) != with_slack {
        notes.add_for("What lies outside the map was cut off", document.root());
    }
    notes
}
