//! PNG pictures: the SVG export, rasterised without a GPU.

use std::path::Path;

use maquette_scene::{Document, FileError, Graph, Kind, PIXELS_PER_METRE};
use resvg::tiny_skia::{Pixmap, Transform};

use crate::{plan, svg};

/// The largest texture that graphics cards commonly take.
const LONGEST_SIDE: f32 = 16_384.0;
const MOST_MEGAPIXELS: f32 = 64.0;

pub fn export(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let page = plan::crop(plan::ink(&graph));
    if page.is_empty() {
        let cause = "there is nothing to draw: PNG shows only visible shapes";
        return Err(FileError::new(path, cause));
    }
    let size = page.size();
    let fits = size.max_element() <= LONGEST_SIDE && page.area() <= MOST_MEGAPIXELS * 1e6;
    let pixmap = fits.then(|| Pixmap::new(size.x as u32, size.y as u32));
    let Some(mut pixmap) = pixmap.flatten() else {
        let cause = format!(
            "at {PIXELS_PER_METRE} px to the metre it would be {} × {} px, and the most is \
             {LONGEST_SIDE} px a side and {MOST_MEGAPIXELS} megapixels: scale the drawing down",
            size.x, size.y
        );
        return Err(FileError::new(path, cause));
    };

    let (text, mut notes) = svg::draw(&graph, page);
    let drawn = svg::on_deep_stack(|| {
        let tree = svg::resolve(&text, None)?;
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
        Ok::<_, usvg::Error>(())
    });
    let cannot_draw = |cause: String| FileError::new(path, format!("cannot draw it: {cause}"));
    match drawn.map_err(|error| FileError::io(path, "start drawing it", &error))? {
        Some(drawn) => drawn.map_err(|error| cannot_draw(error.to_string()))?,
        None => return Err(cannot_draw("a shape is too extreme".to_owned())),
    }
    let bytes = (pixmap.encode_png()).map_err(|error| cannot_draw(error.to_string()))?;
    maquette_scene::write_atomically(path, &bytes)?;

    notes.add_clips(document, &graph);
    for (_, placed) in graph.iter() {
        match placed.node.kind {
            Kind::Anchor(_) => notes.add_anchor(&placed.node),
            Kind::Shape(_) if !placed.visible => notes.add_hidden(&placed.node),
            _ => {}
        }
    }
    Ok(notes.into_sentences())
}
