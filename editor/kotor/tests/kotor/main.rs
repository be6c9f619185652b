//! KotOR's files, as a modder meets them.

mod building;
mod corpus;
mod dialogues;
mod editing;
mod fixture;
mod formats;
mod geometry;
mod lighting;
mod opening;
mod outputs;
mod patches;
mod playing;
mod side_file;

use std::{collections::BTreeMap, fs, path::Path};

use glam::Vec3;
use maquette_kotor::{
    BuildOptions, Library, Rooms, Sources,
    formats::{Archive, Blob, Bwm, Game, Gff, Lyt, ResType},
};
use maquette_scene::{
    Document, Drawable, Graph, Ids, Instance, Kind, Node, NodeId, Position, Progress, Reader,
    Resource, Transaction, Value, Workspace,
};

fn open_with(path: &Path, sources: &Sources, rooms: Rooms) -> (Document, Library) {
    let document = maquette_kotor::open(
        path,
        sources,
        rooms,
        &mut Ids::seeded(1),
        &Progress::default(),
    )
    .unwrap_or_else(|error| panic!("{error}"));
    let library = sources.library(&document);
    (document, library)
}

fn open(path: &Path) -> (Document, Library) {
    open_with(path, &Sources::default(), Rooms::Loaded)
}

/// Returns the warnings.
fn build(document: &Document, library: &Library, path: &Path, target: Option<Game>) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut log =
        |note: maquette_kotor::Note| warnings.extend(note.is_warning.then_some(note.text));
    maquette_kotor::build(
        document,
        library,
        path,
        &BuildOptions { target },
        &Progress::default(),
        &mut log,
    )
    .unwrap();
    warnings
}

/// A level of the nodes that `fill` adds.
fn level(fill: impl FnOnce(&mut Transaction)) -> Document {
    let mut document = Document::new(Workspace::Level, "Level");
    document.alter(fill);
    document
}

fn add(tx: &mut Transaction, node: Node) -> NodeId {
    tx.insert(Position::LastIn(NodeId::ROOT), node).unwrap()
}

/// An entity with some text fields.
fn object(class: &str, at: Vec3, fields: &[(&str, &str)]) -> Node {
    let mut node = Node::new(class, Kind::Entity(class.to_owned()));
    node.transform.translation = at;
    for &(key, text) in fields {
        node.fields
            .insert(key.to_owned(), Value::Text(text.to_owned()));
    }
    node
}

/// A room that is an instance of a piece of the Station kit.
fn station(tx: &mut Transaction, piece: &str, at: Vec3) -> NodeId {
    let file = Reader::NATIVE.prefab(Path::new(&format!("sample:station/{piece}")), None);
    let prefab = tx.add_resource(Resource::Prefab(file.unwrap()));
    let mut node = Node::new(piece, Kind::Instance(Instance::new(prefab)));
    (node.transform.translation, node.room) = (at, Some(Default::default()));
    add(tx, node)
}

fn contents(path: &Path) -> BTreeMap<String, Blob> {
    let archive = Archive::read(&fs::read(path).unwrap().into()).unwrap();
    archive
        .entries
        .into_iter()
        .map(|entry| (entry.name.to_string(), entry.bytes))
        .collect()
}

fn named(document: &Document, name: &str) -> Vec<NodeId> {
    document
        .subtree(NodeId::ROOT)
        .filter(|&id| document.node(id).unwrap().name == name)
        .collect()
}

fn codes(document: &Document, library: &Library) -> Vec<&'static str> {
    maquette_kotor::check(document, library)
        .iter()
        .map(|problem| problem.code)
        .collect()
}

/// The paths of the values that differ between two GFFs, or that only one has.
fn differences(before: &[u8], after: &[u8]) -> Vec<String> {
    let [before, after] = [before, after].map(|bytes| {
        let gff = Gff::read(bytes).unwrap();
        let values = gff
            .root
            .flattened()
            .into_iter()
            .filter(|(_, datum)| !matches!(datum.type_name(), "a list" | "a structure"));
        BTreeMap::from_iter(values.map(|(path, datum)| (path, datum.clone())))
    });
    let paths = std::collections::BTreeSet::from_iter(before.keys().chain(after.keys()));
    paths
        .into_iter()
        .filter(|path| before.get(*path) != after.get(*path))
        .cloned()
        .collect()
}

/// Asserts that every walkmesh of a built module is sound and every link leads back. Returns the links.
fn assert_walkable(files: &BTreeMap<String, Blob>) -> usize {
    let layout = Lyt::read(
        files
            .iter()
            .find(|(name, _)| name.ends_with(".lyt"))
            .unwrap()
            .1,
    )
    .unwrap();
    let meshes = Vec::from_iter(layout.rooms.iter().map(|room| {
        let bytes = files.get(&ResType::WOK.named(&room.model).to_string())?;
        Bwm::verify(bytes).unwrap();
        Bwm::read(bytes).ok()
    }));
    let links = meshes.iter().zip(0..).flat_map(|(mesh, from)| {
        mesh.iter().flat_map(move |mesh| {
            mesh.links()
                .map(move |(edge, to)| (from, to, mesh.ends(edge)))
        })
    });
    let links = Vec::from_iter(links);
    for &(from, to, [a, b]) in &links {
        assert!(links.contains(&(to, from, [b, a])), "{from} to {to} at {a}");
    }
    links.len()
}

/// What is drawn, summed so that order does not matter: the triangles' count, their area, the centre
/// of that area, the sum of their normals, and the mean of their textures' colours at their middles.
/// A built model has a triangle for the back of each that is two-sided, and those are not counted.
fn appearance(document: &Document) -> [Vec3; 4] {
    let graph = Graph::new(document);
    let mut sums = [glam::DVec3::ZERO; 4];
    let mut backs = std::collections::BTreeSet::new();
    let is_in_entity = |slot| {
        graph
            .ancestors(slot)
            .chain([slot])
            .any(|above| graph[above].node.class().is_some())
    };
    for (_, placed) in graph
        .iter()
        .filter(|&(slot, placed)| placed.visible && !is_in_entity(slot))
    {
        let Some(Drawable::Mesh {
            mesh,
            world_from_local,
            texture,
            ..
        }) = &placed.drawable
        else {
            continue;
        };
        let mesh = mesh.transformed(*world_from_local).unwrap();
        for corners in mesh.triangles() {
            let [a, b, c] = corners.map(|corner| mesh.positions()[corner as usize].as_dvec3());
            let key = |corners: [glam::DVec3; 3]| corners.map(|at| at.to_array().map(f64::to_bits));
            if mesh.is_one_sided() && backs.remove(&key([a, b, c])) {
                continue;
            }
            backs.insert(key([a, c, b]));
            let across = (b - a).cross(c - a);
            let uv = corners
                .iter()
                .filter_map(|&corner| mesh.uvs().get(corner as usize))
                .sum::<glam::Vec2>()
                / 3.0
                + 0.001;
            let color = texture.as_ref().map_or([255; 3], |texture| {
                let size = texture.bitmap.size();
                let texel = ((uv - uv.floor()) * size.as_vec2())
                    .as_uvec2()
                    .min(size - 1);
                *texture.bitmap.rgba()[4 * (texel.y * size.x + texel.x) as usize..]
                    .first_chunk()
                    .unwrap()
            });
            sums[0] += glam::dvec3(1.0, across.length(), 0.0);
            sums[1] += (a + b + c) / 3.0 * across.length();
            sums[2] += across;
            sums[3] += glam::DVec3::from(color.map(f64::from)) / 255.0 * across.length();
        }
    }
    let area = sums[0].y;
    [
        sums[0].with_y(area.ln()),
        sums[1] / area,
        sums[2] / area,
        sums[3] / area,
    ]
    .map(|sum| sum.as_vec3())
}

#[track_caller]
fn assert_alike(before: &Document, after: &Document) {
    let (before, after) = (appearance(before), appearance(after));
    assert!(
        before
            .iter()
            .zip(after)
            .all(|(before, after)| before.abs_diff_eq(after, 2e-3)),
        "{before:?}\n{after:?}"
    );
}
