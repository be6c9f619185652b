//! A scratch folder, and ways to look at what comes out of it.

use std::{fs, path::PathBuf};

use maquette_geom::Aabb;
use maquette_interchange::{open, save};
use maquette_scene::{Document, FileError, Graph, Ids, Loaded, Node, NodeId, Progress};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Copies all that is in one of the corpus's folders.
    pub fn with_corpus(name: &str) -> (Self, Vec<String>) {
        let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is set");
        let (folder, top, mut names) = (Self::new(), PathBuf::from(corpus).join(name), Vec::new());
        let mut pending = vec![top.clone()];
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    let name = path.strip_prefix(&top).unwrap().to_str().unwrap();
                    folder.write(name, fs::read(&path).unwrap());
                    names.push(name.to_owned());
                }
            }
        }
        names.sort();
        (folder, names)
    }

    /// Saves a document over a file, which must lose nothing. Returns the lines that went, each after
    /// a `-`, and then those that came, each after a `+`.
    #[track_caller]
    pub fn changed_lines(&self, document: &Document, name: &str) -> Vec<String> {
        let before = self.text(name);
        assert_eq!(save(document, &self.path(name)).unwrap(), [""; 0], "{name}");
        let after = self.text(name);
        let [old, new] = [&before, &after].map(|text| Vec::from_iter(text.split('\n')));
        let same =
            |a: &mut dyn Iterator<Item = (&&str, &&str)>| a.take_while(|(a, b)| a == b).count();
        let start = same(&mut old.iter().zip(&new));
        let end = same(&mut old[start..].iter().rev().zip(new[start..].iter().rev()));
        let [mut old, mut new] = [&old, &new].map(|lines| lines[start..lines.len() - end].to_vec());
        old.retain(|line| {
            new.iter()
                .position(|it| it == line)
                .map(|place| new.remove(place))
                .is_none()
        });
        let marked = |sign, lines: Vec<&str>| {
            Vec::from_iter(
                lines
                    .iter()
                    .map(|line| format!("{sign}{}", line.trim_start())),
            )
        };
        [marked('-', old), marked('+', new)].concat()
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn open(&self, name: &str) -> Result<Loaded, FileError> {
        open(&self.path(name), &mut Ids::seeded(1), &Progress::default())
    }

    /// The document as it comes back from a file, and what saving it reported.
    pub fn round_trip(&self, document: &Document, name: &str) -> (Document, Vec<String>) {
        let notes = save(document, &self.path(name)).unwrap();
        (self.open(name).unwrap().document, notes)
    }
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded, FileError> {
    Folder::new().write(name, bytes).open(name)
}

/// The error for a file, without its folder.
pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let mut error = load(name, bytes).unwrap_err();
    error.path = name.into();
    error.to_string()
}

/// Names, with children in brackets and a `-` before hidden nodes.
pub fn outline(document: &Document) -> String {
    fn children(document: &Document, parent: NodeId) -> String {
        let describe = |id| {
            let node = document.node(id).unwrap();
            let mark = if node.visible { "" } else { "-" };
            match children(document, id) {
                inside if inside.is_empty() => format!("{mark}{}", node.name),
                inside => format!("{mark}{}[{inside}]", node.name),
            }
        };
        Vec::from_iter(document.children(parent).map(describe)).join(", ")
    }
    children(document, NodeId::ROOT)
}

pub fn named<'a>(document: &'a Document, name: &str) -> &'a Node {
    let mut nodes = (document.subtree(NodeId::ROOT).skip(1)).flat_map(|id| document.node(id));
    nodes.find(|node| node.name == name).unwrap()
}

/// The first node that has a name.
pub fn id_of(document: &Document, name: &str) -> NodeId {
    let mut ids = document.subtree(NodeId::ROOT).skip(1);
    ids.find(|&id| document.node(id).unwrap().name == name)
        .unwrap_or_else(|| panic!("no {name}"))
}

/// The world bounds of everything that is drawn, in order.
pub fn boxes(document: &Document) -> Vec<Aabb> {
    let graph = Graph::new(document);
    let drawables = graph.iter().flat_map(|(_, placed)| &placed.drawable);
    drawables
        .map(|drawable| drawable.bounds_in(Default::default()))
        .collect()
}

#[track_caller]
pub fn assert_same_boxes(actual: &[Aabb], expected: &[Aabb]) {
    assert_eq!(actual.len(), expected.len());
    for (a, b) in actual.iter().zip(expected) {
        let tolerance = 1e-5 * b.min.abs().max(b.max.abs()).max_element().max(1.0);
        let is_near = a.min.abs_diff_eq(b.min, tolerance) && a.max.abs_diff_eq(b.max, tolerance);
        assert!(is_near, "{a:?} is not {b:?}");
    }
}
