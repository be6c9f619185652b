//! Reads a drawing as a document.

use std::path::Path;

use glam::{Affine2, Mat2, Vec2, vec2};
use maquette_geom::Rect;
use maquette_scene::{
    Address, Artwork, Document, FileError, Ids, Loaded, NodeId, Progress, Value, Workspace,
};
use usvg::roxmltree;

use super::{
    ORIGIN_ATTRIBUTE, PAGE_FIELDS,
    convert::{Converter, Fidelity, Stop},
    kept::{self, CHANGES_FIELD, EXTRAS_FIELD, OVERHANG_FIELD},
    links::Links,
    on_deep_stack, rect,
    resolving::{is_packed, resolve_xml, unpack},
    restyle::restyle,
    source::{self, Source},
};
use crate::{notes::Notes, plan::PIXELS_FROM_METRES, tree};

pub fn import(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let mut bytes = maquette_scene::read_bytes(path)?;
    if is_packed(&bytes) {
        bytes = unpack(&bytes).map_err(|cause| FileError::new(path, cause))?;
    }
    read(&maquette_scene::decode_text(bytes), path, ids, progress)
}

/// Reads the text of a file at `path`.
pub fn read(
    text: &str,
    path: &Path,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    Reading {
        text,
        path,
        progress,
        within: None,
    }
    .run(ids)
}

/// The shapes, text and pictures of a piece of artwork, in its node's space, and notes on what they
/// lack. `world_from_node` is what that node's transform does to its plane.
pub fn artwork_as_shapes(artwork: &Artwork, world_from_node: Mat2) -> Result<Loaded, FileError> {
    let (progress, within) = (
        &Progress::default(),
        Some((artwork.node_from_source, world_from_node)),
    );
    Reading {
        text: &artwork.source,
        path: Path::new("artwork"),
        progress,
        within,
    }
    .run(&mut Ids::seeded(0))
}

struct Reading<'a> {
    text: &'a str,
    path: &'a Path,
    progress: &'a Progress,
    /// For the source of a node, its place in that node, and that node's in the world.
    within: Option<(Affine2, Mat2)>,
}

impl Reading<'_> {
    fn run(&self, ids: &mut Ids) -> Result<Loaded, FileError> {
        on_deep_stack(|| self.convert(ids))
            .map_err(|error| FileError::io(self.path, "start reading it", &error))?
            .unwrap_or_else(|| Err(FileError::new(self.path, "it is too malformed to read")))
    }

    fn convert(&self, ids: &mut Ids) -> Result<Loaded, FileError> {
        let (path, explain) = (self.path, |error| self.explain(error));
        let original = source::parse(self.text, path)?;
        self.progress
            .report(0.1)
            .map_err(|cause| FileError::new(path, cause))?;
        let mut links = Links::new(self.within.is_none().then_some(path));
        let restyled = restyle(original.root_element(), &mut links).map_err(explain)?;
        let plain = roxmltree::Document::parse(&restyled.text).map_err(|it| explain(it.into()))?;
        let tree = resolve_xml(&plain).map_err(explain)?;
        let source = Source::new(&original, &plain, &restyled);

        let fidelity = if self.within.is_some() {
            Fidelity::Shapes
        } else {
            Fidelity::Whole
        };
        let with_sources = |it: Loaded| Loaded {
            document: it.document.with_sources(links.files),
            ..it
        };
        self.build(&source, &tree, fidelity, ids)
            .map(with_sources)
            .map_err(|stop| match stop {
                Stop::Unfit => FileError::new(path, "it is too malformed to read"),
                Stop::Failed(cause) => FileError::new(path, cause),
                Stop::Refused(cause, offset) => {
                    let place = original.text_pos_at(offset);
                    FileError::new(path, cause).at(place.row as usize, Some(place.col as usize))
                }
            })
    }

    fn build(
        &self,
        source: &Source,
        tree: &usvg::Tree,
        fidelity: Fidelity,
        ids: &mut Ids,
    ) -> Result<Loaded, Stop> {
        let page = vec2(tree.size().width(), tree.size().height());
        let given_origin = source
            .original
            .root_element()
            .attribute(ORIGIN_ATTRIBUTE)
            .and_then(|text| {
                let (x, y) = text.split_once(' ')?;
                Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|origin| origin.is_finite())
            });
        let centred = Affine2::from_scale(PIXELS_FROM_METRES.recip())
            * Affine2::from_translation(-given_origin.unwrap_or(page * 0.5));
        let (root_from_page, world_from_root) = self.within.unwrap_or((centred, Mat2::IDENTITY));

        let mut sentences = Vec::new();
        let document = Document::build(Workspace::Prop, &tree::name_of(self.path), ids, |tx| {
            let mut converter = Converter::new(tx, source, fidelity, self.progress);
            let branches = converter.page(tree.root(), root_from_page, world_from_root)?;
            let Converter {
                mut notes,
                converted,
                kept,
                ..
            } = converter;
            source.note_losses(&converted, &kept, &mut notes);
            sentences = notes.into_sentences();
            let mut changes = Notes::default();
            source.note_changes(&converted, &mut changes);
            let changes = [sentences.clone(), changes.into_sentences()]
                .concat()
                .join("\n");

            let ink = tree
                .root()
                .layer_bounding_box()
                .map_or(Rect::EMPTY, |it| rect(it.to_rect()));
            let sheet = Rect::new(Vec2::ZERO, page);
            tx.edit(&Address::root(), |root| {
                let mut put = |key: &str, value| root.fields.insert(key.to_owned(), value);
                if given_origin.is_none() {
                    put(PAGE_FIELDS[0], Value::Number(page.x.into()));
                    put(PAGE_FIELDS[1], Value::Number(page.y.into()));
                    if sheet.union(ink) != sheet {
                        put(OVERHANG_FIELD, Value::Bool(true));
                    }
                }
                put(EXTRAS_FIELD, Value::Text(kept::extras_of_root(source)));
                if !changes.is_empty() {
                    put(CHANGES_FIELD, Value::Text(changes));
                }
            })?;
            branches
                .into_iter()
                .try_for_each(|branch| branch.insert(tx, NodeId::ROOT))?;
            Ok::<_, Stop>(())
        })?;
        Ok(Loaded {
            document,
            notes: sentences,
        })
    }

    fn explain(&self, error: usvg::Error) -> FileError {
        let cause = match error {
            usvg::Error::InvalidSize => {
                "its width and height must be numbers above zero".to_owned()
            }
            usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
                "it has over a million elements, or <use> elements that repeat without end"
                    .to_owned()
            }
            other => other.to_string(),
        };
        FileError::new(self.path, cause)
    }
}
