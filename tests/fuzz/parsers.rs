//! Each parser, and what must hold of whatever it accepts.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_kotor::{
    Rooms, Sources,
    formats::{
        Archive, Bwm, Game, Gff, Key, Lyt, Model, ResType, Tlk, Tpc, TwoDa, Txi, Vis, read_tga,
    },
};
use maquette_nwscript::{Compiler, Engine, Source, assist, disassemble};
use maquette_scene::{Document, Graph, Ids, Progress, decode_text, from_text, to_text};
use tempfile::TempDir;

pub type Parser = fn(&[u8]);

/// Parts an input that stands for two files.
pub const DIVIDER: &[u8] = b"\0\xFFthen\xFF\0";

pub const ROUTINES: &str = include_str!("../../editor/kotor/tests/kotor/fixture/nwscript.nss");

pub const ALL: [(&str, Parser); 27] = [
    ("session", maquette_sync::parse_untrusted),
    ("level", |bytes| {
        from_text(
            &decode_text(bytes.to_vec()),
            Path::new("a.level"),
            &Progress::default(),
        )
        .iter()
        .for_each(check)
    }),
    ("svg", |bytes| import("a.svg", bytes)),
    ("obj", |bytes| {
        let (model, materials) = halves(bytes);
        write("seed.mtl", materials);
        import("a.obj", model);
    }),
    ("gltf", |bytes| {
        import(
            if bytes.starts_with(b"glTF") {
                "a.glb"
            } else {
                "a.gltf"
            },
            bytes,
        )
    }),
    ("tmx", |bytes| import("a.tmx", bytes)),
    ("tmj", |bytes| import("a.tmj", bytes)),
    ("world", |bytes| import("a.world", bytes)),
    ("ldtk", |bytes| import("a.ldtk", bytes)),
    ("xsb", |bytes| {
        maquette_puzzle::documents::import_sokoban(
            &write("a.xsb", bytes),
            &mut Ids::seeded(0),
            &Progress::default(),
        )
        .iter()
        .for_each(|loaded| check(&loaded.document))
    }),
    ("mod", |bytes| {
        _ = Archive::read(&bytes.to_vec().into()).map(|archive| archive.write());
        open_kotor("a.mod", bytes);
    }),
    ("indoor", |bytes| open_kotor("a.indoor", bytes)),
    ("gff", |bytes| {
        Gff::read(bytes)
            .iter()
            .for_each(|gff| assert!(Gff::read(&gff.write()).is_ok()))
    }),
    ("wok", |bytes| {
        _ = Bwm::verify(bytes);
        Bwm::read(bytes)
            .iter()
            .for_each(|mesh| assert!(Bwm::read(&mesh.write()).is_ok()));
    }),
    ("mdl", |bytes| {
        let (mdl, mdx) = halves(bytes);
        _ = Model::read(mdl, mdx).map(|model| model.write());
    }),
    ("key", |bytes| {
        let (key, bif) = halves(bytes);
        let (entries, bif) = (
            Key::read(key).map(|key| key.entries).unwrap_or_default(),
            write("a.bif", bif),
        );
        entries
            .iter()
            .take(4)
            .for_each(|&(.., entry)| _ = Key::read_entry(&bif, entry));
    }),
    ("lyt", |bytes| {
        _ = Lyt::read(bytes).map(|layout| layout.write())
    }),
    ("vis", |bytes| {
        _ = Vis::read(bytes).map(|sight| sight.write())
    }),
    ("tga", |bytes| _ = read_tga(bytes)),
    ("tpc", |bytes| {
        _ = (Tpc::read(bytes), Txi::read(bytes).textures().count())
    }),
    ("2da", |bytes| {
        if let Ok(table) = TwoDa::read(bytes) {
            (0..table.row_count().min(8)).for_each(|row| {
                _ = (
                    table.label(row),
                    table.columns().last().map(|column| table.cell(row, column)),
                )
            });
        }
    }),
    ("tlk", |bytes| {
        _ = Tlk::read(bytes.to_vec().into())
            .map(|table| [-1, 0, 1, i32::MAX].map(|strref| table.text(strref)))
    }),
    ("nss", |bytes| {
        let source = Source::new("a.nss", decode_text(bytes.to_vec()));
        let (text, middle) = (
            &source.text,
            source.text.floor_char_boundary(source.text.len() / 2),
        );
        _ = (
            assist::symbols(&source),
            assist::locals(text, middle, ""),
            assist::call_at(text, middle),
        );
        let engine = Engine::new(Source::new("nwscript.nss", ROUTINES)).expect("it is valid");
        let compiled =
            Compiler::new(engine.into()).compile(source.clone(), &|_: &str| Some(source.clone()));
        compiled
            .bytecode
            .iter()
            .for_each(|code| assert!(disassemble(code, None).is_ok()));
    }),
    ("ncs", |bytes| _ = disassemble(bytes, None)),
    ("ini", |bytes| {
        let game = TempDir::new().expect("a folder can be made");
        let changes = write("changes.ini", bytes);
        let creature = maquette_kotor::new_gff(&ResType::UTC.named("a"), Game::K2, None);
        write("a.utc", &creature.write());
        write("a.2da", b"2DA V2.b\nlabel\t\0\x01\0\0\x000\t\0\0\x02\0a\0");
        _ = maquette_kotor::patch::install(&changes, game.path(), &Progress::default());
    }),
    ("blender", |bytes| {
        let mut document = maquette_scene::load(Path::new("sample:outpost"), &Progress::default())
            .expect("it is built in");
        maquette_feature_blender::apply_messages(&mut document, bytes);
        check(&document);
    }),
    ("sum", |bytes| {
        _ = maquette_ui::evaluate(&String::from_utf8_lossy(bytes), &[("m", 1.0), ("%", 0.01)])
    }),
];

/// A document that opens can be shown and saved, and what is saved opens.
fn check(document: &Document) {
    Graph::new(document);
    let saved = from_text(
        &to_text(document, None),
        Path::new("saved.level"),
        &Progress::default(),
    );
    assert_eq!(saved.err(), None);
}

fn import(name: &str, bytes: &[u8]) {
    if let Ok(loaded) = maquette_interchange::open(
        &write(name, bytes),
        &mut Ids::seeded(0),
        &Progress::default(),
    ) {
        check(&loaded.document);
    }
}

fn open_kotor(name: &str, bytes: &[u8]) {
    maquette_kotor::open(
        &write(name, bytes),
        &Sources::default(),
        Rooms::Loaded,
        &mut Ids::seeded(0),
        &Progress::default(),
    )
    .iter()
    .for_each(check);
}

fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    let divider = bytes
        .windows(DIVIDER.len())
        .position(|window| window == DIVIDER);
    divider.map_or((bytes, &[]), |at| {
        (&bytes[..at], &bytes[at + DIVIDER.len()..])
    })
}

fn write(name: &str, bytes: &[u8]) -> PathBuf {
    thread_local!(static FOLDER: TempDir = TempDir::new().expect("there is a temporary folder"));
    let path = FOLDER.with(|folder| folder.path().join(name));
    fs::write(&path, bytes).expect("the temporary folder has room");
    path
}
