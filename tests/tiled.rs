//! Tile maps as `maquette render` draws them, and as Tiled's own `tmxrasterizer` does.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
    thread,
};

use maquette_geom::Bitmap;
use maquette_interchange::{Format, open, save};
use maquette_scene::{Document, Ids, Kind, NodeId, Progress, load_image};
use tempfile::TempDir;

use crate::program::{expect_status, maquette};

/// In 255.
const TOLERANCE: u8 = 2;

/// Maps that use what Debian's Tiled 1.8 does not draw.
const TOO_NEW: [(&str, &str); 2] = [
    (
        "forest.tmx",
        "its tiles are parts of a picture, which came in Tiled 1.9",
    ),
    ("tiled_oblique.tmx", "oblique maps came in Tiled 1.12"),
];

const PUZZLE: &str = r#"(version: 1, workspace: Puzzle,
    nodes: [
        (id: "a", name: "Floor", kind: Tiles((cell: (16, 16), sets: ["f"], rows: [(0, 0, "0 1h 3hd"), (1, 0, "7v 8 2")]))),
        (id: "b", order: 1.0, name: "Box", kind: Entity("box")),
        (id: "c", order: 2.0, name: "Plate", kind: Entity("pressure_plate")),
        (id: "d", order: 3.0, name: "Door", kind: Entity("door"), fields: {"colour": Text("Red")}),
    ],
    resources: [
        Image(id: "e", path: "sample:puzzle-tiles.png"),
        TileSet((id: "f", name: "Dungeon", source: Sheet(image: "e", size: (16, 16), margin: 0, spacing: 0))),
    ])"#;

struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open_text(&self, name: &str, text: &str) -> Document {
        fs::write(self.path(name), text).unwrap();
        read(&self.path(name))
    }

    fn export(&self, document: &Document, name: &str) -> PathBuf {
        save(document, &self.path(name)).unwrap();
        self.path(name)
    }

    fn render(&self, document: &Document, size: &str) -> Arc<Bitmap> {
        let file = self.export(document, "render.level");
        let options = [
            "-o",
            "render.png",
            "--background",
            "00000000",
            "--size",
            size,
            "--allow-outside",
        ];
        expect_status(
            maquette(self.0.path())
                .arg("render")
                .arg(file)
                .args(options),
            0,
        );
        picture(&self.path("render.png"))
    }

    /// Returns the bytes of a PNG file, which it leaves at `tiled.png`.
    fn rasterize(&self, map: &Path, hidden_layers: &[String]) -> Vec<u8> {
        let mut command = Command::new("tmxrasterizer");
        command
            .env("QT_QPA_PLATFORM", "offscreen")
            .arg("--no-smoothing");
        for name in hidden_layers {
            command.args(["--hide-layer", name]);
        }
        expect_status(command.arg(map).arg(self.path("tiled.png")), 0);
        fs::read(self.path("tiled.png")).unwrap()
    }

    /// Checks every way of drawing a document against what `rasterize` has just given.
    fn compare(&self, name: &str, document: &Document, reference: &[u8]) {
        let expected = picture(&self.path("tiled.png"));
        let check = |what: &str, actual: &Bitmap| {
            let worst = largest_difference(actual, &expected);
            println!("{name}, {what}: {worst}");
            assert!(worst <= TOLERANCE, "{name}, {what}: off by {worst} in 255");
        };
        let size = expected.size();
        check(
            "render",
            &self.render(document, &format!("{}x{}", size.x, size.y)),
        );
        check("PNG export", &picture(&self.export(document, "export.png")));
        for file in ["export.tmx", "export.tmj"] {
            if self.rasterize(&self.export(document, file), &[]) != reference {
                check(file, &picture(&self.path("tiled.png")));
            }
        }
    }
}

fn read(path: &Path) -> Document {
    open(path, &mut Ids::seeded(1), &Progress::default())
        .unwrap()
        .document
}

fn picture(path: &Path) -> Arc<Bitmap> {
    load_image(path).content.unwrap()
}

/// In any channel of any pixel. Colours are weighed by their alpha, as they are when they are seen.
#[track_caller]
fn largest_difference(a: &Bitmap, b: &Bitmap) -> u8 {
    assert_eq!(a.size(), b.size());
    let weighed = |[red, green, blue, alpha]: [u8; 4]| {
        [red, green, blue, u8::MAX]
            .map(|channel| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8)
    };
    let runs = a
        .rgba()
        .chunks(256)
        .zip(b.rgba().chunks(256))
        .filter(|(a, b)| a != b);
    let pixels = runs.flat_map(|(a, b)| a.as_chunks().0.iter().zip(b.as_chunks().0));
    let channels = pixels.flat_map(|(&a, &b)| weighed(a).into_iter().zip(weighed(b)));
    channels.map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

/// Hides all that is not a tile layer or around one, and returns the names of the layers among that.
fn show_only_tiles(document: &mut Document) -> Vec<String> {
    let mut names = Vec::new();
    let mut pending = Vec::from_iter(document.children(NodeId::ROOT));
    while let Some(id) = pending.pop() {
        let is_tiles = |id| matches!(document.node(id).unwrap().kind, Kind::Tiles(_));
        if document.subtree(id).any(is_tiles) {
            pending.extend(document.children(id));
        } else {
            names.extend(
                document
                    .subtree(id)
                    .map(|id| document.node(id).unwrap().name.clone()),
            );
            document
                .alter(|tx| tx.edit(&id.into(), |node| node.visible = false))
                .unwrap();
        }
    }
    names
}

fn maps_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| maps_in(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            matches!(Format::from_path(path), Some(Format::Tmx | Format::Tmj)).then(|| path.into()),
        ),
    }
}

#[test]
fn a_puzzle_is_rendered_at_the_largest_whole_zoom_that_fits() {
    let studio = Studio::new();
    let document = studio.open_text("a.level", PUZZLE);
    let exact = picture(&studio.export(&document, "a.png"));
    assert!(largest_difference(&studio.render(&document, "48x32"), &exact) <= TOLERANCE);

    let magnified = (0..101 * 161).flat_map(|place: u32| {
        let (x, y) = (
            (place % 161).wrapping_sub(8) / 3,
            (place / 161).wrapping_sub(2) / 3,
        );
        if x < 48 && y < 32 {
            exact.rgba().as_chunks().0[(y * 48 + x) as usize]
        } else {
            [0; 4]
        }
    });
    let magnified = Bitmap::new([161, 101].into(), magnified.collect()).unwrap();
    assert!(largest_difference(&studio.render(&document, "161x101"), &magnified) <= TOLERANCE);

    let fitted = studio.render(&document, "24x24");
    let alpha = |x: usize, y: usize| fitted.rgba()[(y * 24 + x) * 4 + 3];
    assert_eq!([alpha(2, 12), alpha(21, 12), alpha(12, 2)], [255, 255, 0]);
}

#[test]
#[ignore = "needs tmxrasterizer"]
fn a_puzzle_looks_the_same_in_tiled() {
    let studio = Studio::new();
    let document = studio.open_text("a.level", PUZZLE);
    let reference = studio.rasterize(&studio.export(&document, "a.tmx"), &[]);
    studio.compare("puzzle", &document, &reference);
}

/// No map of the corpus has these.
#[test]
#[ignore = "needs tmxrasterizer"]
fn offsets_tints_opacity_and_turned_tile_objects_look_as_in_tiled() {
    let studio = Studio::new();
    studio.export(&studio.open_text("a.level", PUZZLE), "a.tmx");
    let document = studio.open_text("b.tmx", r##"<map orientation="orthogonal" width="5" height="4" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="A" tilewidth="16" tileheight="16"><image source="puzzle-tiles.png"/></tileset>
        <tileset firstgid="200" name="B" tilewidth="32" tileheight="16" objectalignment="top">
            <tileoffset x="2" y="-1"/><image source="puzzle-tiles.png"/></tileset>
        <group name="G" offsetx="-3" offsety="5" tintcolor="#ff80c0">
            <layer name="L" width="5" height="4" offsetx="1" opacity="0.6"><data encoding="csv">
                1,2,3,4,5,6,7,8,0,0,0,536871113,2147483850,0,0,0,0,0,0,9</data></layer></group>
        <objectgroup name="O">
            <object gid="2147483850" x="70" y="32" width="32" height="16" rotation="90"/>
            <object gid="536871114" x="24" y="26" width="32" height="16"/>
            <object gid="1073741828" x="30" y="40" width="32" height="16"/></objectgroup></map>"##);
    let reference = studio.rasterize(&studio.path("b.tmx"), &[]);
    studio.compare("b.tmx", &document, &reference);
}

/// The corpus has no staggered map, and only one kind of hexagon. The tiles overlap, so their order shows.
#[test]
#[ignore = "needs tmxrasterizer"]
fn every_orientation_looks_as_in_tiled() {
    let studio = Studio::new();
    studio.export(&studio.open_text("a.level", PUZZLE), "a.tmx");
    let mut grids = vec![r#""isometric""#.to_owned()];
    for name in ["staggered", "hexagonal"] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            grids.push(format!(
                r#""{name}" hexsidelength="4" staggeraxis="{axis}" staggerindex="{index}""#
            ));
        }
    }
    // The map is wider than a chunk, so that the order between chunks shows too.
    let cells = Vec::from_iter((0..35 * 4).map(|place| (1 + place * 7 % 11).to_string())).join(",");
    for grid in grids {
        let text = format!(
            r#"<map orientation={grid} width="35" height="4" tilewidth="14" tileheight="10">
            <tileset firstgid="1" name="A" tilewidth="16" tileheight="16"><image source="puzzle-tiles.png"/></tileset>
            <layer name="L" width="35" height="4"><data encoding="csv">{cells}</data></layer>
            <objectgroup name="O"><object gid="4" x="40" y="20" width="16" height="16"/></objectgroup></map>"#
        );
        let document = studio.open_text("b.tmx", &text);
        studio.compare(
            &grid,
            &document,
            &studio.rasterize(&studio.path("b.tmx"), &[]),
        );
    }
}

#[test]
#[ignore = "needs the corpus and tmxrasterizer"]
fn the_tile_layers_of_real_maps_and_of_their_exports_look_as_in_tiled() {
    let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is set");
    let mut maps = maps_in(&Path::new(&corpus).join("tiled"));
    maps.sort();
    maps.retain(|map| !TOO_NEW.iter().any(|(name, _)| map.ends_with(name)));
    let (pending, compared) = (Mutex::new(maps), Mutex::default());
    let next = || pending.lock().unwrap().pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, |cores| cores.get().min(4)) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|map| check_map(&map, &compared)));
        }
    });
    assert!(!compared.lock().unwrap().is_empty());
}

/// Several maps are one in different encodings. A document that has been `compared` with the same
/// picture is drawn alike, so it is not drawn again.
fn check_map(map: &Path, compared: &Mutex<HashSet<(String, Vec<u8>)>>) {
    let (studio, name) = (Studio::new(), map.file_name().unwrap().to_str().unwrap());
    let mut document = read(map);
    let reference = studio.rasterize(map, &show_only_tiles(&mut document));
    document
        .alter(|tx| tx.edit(&NodeId::ROOT.into(), |root| root.name.clear()))
        .unwrap();
    let case = (maquette_scene::to_text(&document, None), reference.clone());
    if compared.lock().unwrap().insert(case) {
        studio.compare(name, &document, &reference);
    } else {
        println!("{name}: the same as another");
    }
}
