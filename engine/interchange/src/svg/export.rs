//! Writes a document's drawings as they are seen from above.

use glam::{Vec2, vec2};
use maquette_geom::Rect;
use maquette_scene::{
    Document, Drawable, FileError, Graph, Ids, Kind, Node, Outputs, PIXELS_PER_METRE, Placed,
    Progress, Slot, Value,
};
use maquette_text::Flow;

use super::{
    MOST_ELEMENTS, PAGE_FIELDS, columns, import,
    kept::{CHANGES_FIELD, OVERHANG_FIELD},
    writer,
};
use crate::{Draft, notes::Notes, plan, tiled, tree};

pub fn export(document: &Document, outputs: Outputs) -> Result<Vec<String>, FileError> {
    let page = |graph: &Graph| {
        tiled::map_page(graph).unwrap_or_else(|| page(document.root(), plan::all_ink(graph)))
    };
    make(document, outputs, page)?.write()
}

/// The file that a drawing is saved back as. Its page stays as it is, as in any drawing program,
/// and its notes also say how it differs from the file that was read.
pub fn draft(document: &Document, outputs: Outputs) -> Result<Draft, FileError> {
    let root = document.root();
    let imported = drawing_page(document);
    let mut draft = make(document, outputs, |graph| {
        imported.unwrap_or_else(|| page(root, plan::all_ink(graph)))
    })?;
    if imported.is_some_and(|imported| imported != page(root, plan::all_ink(&Graph::new(document))))
    {
        draft.notes.push("Some of the drawing is now outside its page, where other programs do not show it. Export makes a page that holds it all.".to_owned());
    }
    if let Some(Value::Text(changes)) = root.fields.get(CHANGES_FIELD) {
        draft.notes.extend(changes.lines().map(str::to_owned));
    }
    Ok(draft)
}

fn make(
    document: &Document,
    outputs: Outputs,
    page: impl Fn(&Graph) -> Rect,
) -> Result<Draft, FileError> {
    let path = outputs.path();
    if (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("svgz")) {
        let cause = "cannot write compressed SVG: name the file .svg";
        return Err(FileError::new(path, cause));
    }
    let graph = Graph::new(document);
    let page = page(&graph);
    let mut notes = losses(&graph, writer::is_from_inkscape(document.root()));
    for (_, placed) in graph.iter() {
        if placed
            .node
            .as_text()
            .is_some_and(|text| matches!(text.flow, Flow::Box { wraps: true, .. }))
        {
            notes.add_for("Text that wraps was broken into fixed lines", &placed.node);
        }
    }
    let (text, mut notes) =
        writer::draw_file(&graph, page, page == imported_page(document.root()), notes);
    notes.add_clips(document, &graph);
    if is_near_a_limit(&graph, &text) {
        import::read(&text, path, &mut Ids::seeded(0), &Progress::default())
            .map_err(|error| tree::unreadable(path, &error))?;
    }
    Ok(Draft::new(
        outputs,
        text.into_bytes(),
        notes.into_sentences(),
    ))
}

/// Whether a drawing is so extreme that only reading it can tell if it opens.
fn is_near_a_limit(graph: &Graph, text: &str) -> bool {
    const LARGE: f32 = 1e6;
    let is_extreme = |placed: &Placed| {
        let matrix = plan::flatten(placed.world_from_node);
        let scales = columns(matrix.matrix2).map(Vec2::length);
        matrix.translation.length() > LARGE
            || !(scales.iter()).all(|scale| (1e-4..1e4).contains(scale))
    };
    // Each element has a line of its own.
    text.lines().count() > MOST_ELEMENTS / 2
        || graph.bounds().size().max_element() > LARGE
        || graph.iter().any(|(_, placed)| is_extreme(placed))
}

/// What no drawing keeps of a document.
pub fn losses(graph: &Graph, keeps_locks: bool) -> Notes {
    let mut notes = Notes::default();
    notes.add_root(&graph[Slot::ROOT].node, &PAGE_FIELDS);
    for (_, placed) in graph.iter() {
        let unlocked = (keeps_locks && placed.node.locked).then(|| {
            let mut node = Node::clone(&placed.node);
            node.locked = false;
            node
        });
        let node = unlocked.as_ref().unwrap_or(&placed.node);
        match placed.drawable {
            Some(Drawable::Sprites { .. }) => notes.add_fields_and_lock(node),
            _ => notes.add_native_only(node),
        }
        plan::note_losses(placed, &mut notes);
        if matches!(&node.kind, Kind::Shape(shape) if shape.thickness > 0.0) {
            notes.add_for("Thickness was left out", node);
        }
    }
    notes
}

/// The page that the document was imported with, unless the ink has since outgrown it.
fn page(root: &Node, ink: Rect) -> Rect {
    let imported = imported_page(root);
    // A drawing that touches the edge of its page often pokes out by a hair.
    let with_slack = imported.expanded(imported.size().max_element() * 0.01);
    let fits = !imported.is_empty()
        && (with_slack.union(ink) == with_slack || root.fields.contains_key(OVERHANG_FIELD));
    match plan::crop(ink) {
        _ if fits => imported,
        crop if crop.is_empty() => Rect::centred(Vec2::ZERO, Vec2::splat(PIXELS_PER_METRE)),
        crop => crop,
    }
}

/// The page of a document that came from SVG, in pixels with Y down.
pub fn drawing_page(document: &Document) -> Option<Rect> {
    Some(imported_page(document.root())).filter(|page| !page.is_empty())
}

fn imported_page(root: &Node) -> Rect {
    match PAGE_FIELDS.map(|field| root.fields.get(field)) {
        [Some(&Value::Number(width)), Some(&Value::Number(height))] => {
            Rect::centred(Vec2::ZERO, vec2(width as f32, height as f32))
        }
        _ => Rect::EMPTY,
    }
}
