//! Each format by itself, whole and broken.

use std::fs;

use glam::{Quat, Vec3};
use maquette_kotor::{Rooms, Sources, formats::*};
use maquette_scene::{Graph, Ids, Progress};

use crate::fixture::{self, Fixture};

fn sample(name: &str) -> Vec<u8> {
    fixture::game_data()
        .into_iter()
        .chain(fixture::module().0)
        .find(|(known, _)| known == name)
        .unwrap()
        .1
}

#[test]
fn a_gff_keeps_every_type_and_every_byte_of_its_text() {
    let values = [
        Datum::U8(255),
        Datum::I8(-1),
        Datum::U16(65535),
        Datum::I16(-2),
        Datum::U32(u32::MAX),
        Datum::I32(-1),
        Datum::U64(u64::MAX),
        Datum::I64(i64::MIN),
        Datum::F32(0.1),
        Datum::F64(0.1),
        Datum::Text("\u{81}\u{20ac}\u{ff}\0".into()),
        Datum::ResRef("Name".into()),
        Datum::Localised(Localised {
            strref: 7,
            texts: vec![(0, "a".into()), (3, "b".into())],
        }),
        Datum::Bytes(vec![0, 1]),
        Datum::Struct(Struct::new(9, [("One", Datum::U8(1))])),
        Datum::List(vec![
            Struct::new(1, []),
            Struct::new(2, [("Empty", Datum::List(Vec::new()))]),
        ]),
        Datum::Orientation([1.0, 2.0, 3.0, 4.0]),
        Datum::Vector(Vec3::X),
        Datum::StrRef(-1),
    ];
    let gff = Gff::new(
        b"GFF ",
        Struct::new(0, values.map(|value| ("Sixteen_letters_", value))),
    );
    assert_eq!(Gff::read(&gff.write()).unwrap(), gff);
}

#[test]
fn cycles_and_huge_counts_are_refused_with_their_place() {
    let patched = |mut bytes: Vec<u8>, at: usize, word: u32| {
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        bytes
    };
    let word = |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
    let nested = Gff::new(
        b"GFF ",
        Struct::new(0, [("Inner", Datum::Struct(Struct::default()))]),
    )
    .write();
    let cause = Gff::read(&patched(nested.clone(), word(&nested, 16) as usize + 8, 0))
        .unwrap_err()
        .cause;
    assert_eq!(cause, "struct 0 is inside itself, or in two places");

    let mdl = sample("crate.mdl");
    let root = word(&mdl, 52);
    let looped = patched(
        mdl.clone(),
        word(&mdl, root as usize + 56) as usize + 12,
        root,
    );
    assert!(
        Model::read(&looped, &sample("crate.mdx"))
            .unwrap_err()
            .cause
            .contains("inside itself")
    );
    assert!(
        Model::read(&mdl, &[])
            .unwrap_err()
            .cause
            .contains("needs an MDX")
    );
    let cause = Bwm::read(&patched(sample("tiny_a.wok"), 72, u32::MAX))
        .unwrap_err()
        .cause;
    assert!(
        cause.starts_with("at byte 136: 51539607540 bytes of vertices"),
        "{cause}"
    );
    assert_eq!(
        Lyt::read(b"roomcount 1\n a 1,5 2 3")
            .unwrap_err()
            .to_string(),
        "line 2: `1,5` is not a number such as -12.5"
    );
}

#[test]
fn text_formats_are_read_by_their_words_and_not_their_counts() {
    let layout = Lyt::read(&sample("tinyarea.lyt")).unwrap();
    assert_eq!((layout.rooms.len(), layout.rooms[2].position.z), (3, 0.3));
    assert_eq!(Lyt::read(&layout.write()).unwrap(), layout);
    let vis = Vis::read(&sample("tinyarea.vis")).unwrap();
    assert_eq!(
        Vec::from_iter(vis.seen_from("TINY_A")),
        ["TINY_B", "elsewhere"]
    );
    assert_eq!(Vis::read(&vis.write()).unwrap(), vis);
}

#[test]
fn the_first_stored_row_of_a_picture_is_its_bottom() {
    let tpc = Tpc::read(&fixture::red_tpc()).unwrap();
    assert_eq!(
        (&tpc.picture.rgba()[..4], &tpc.picture.rgba()[60..]),
        (&[255, 0, 0, 255][..], &[0, 0, 255, 255][..])
    );
    assert_eq!(tpc.txi.get("clamp"), Some("3"));
    let tga = write_tga(&tpc.picture);
    assert_eq!(
        (&tga[18..22], read_tga(&tga).unwrap()),
        (&[255, 0, 0, 255][..], tpc.picture)
    );
}

#[test]
fn any_faces_get_sound_tables() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let vertices = Vec::from_iter(
            (0..6).map(|_| Vec3::new(random.u8(..3).into(), random.u8(..3).into(), 0.0)),
        );
        let faces = Vec::from_iter((0..random.usize(..14)).map(|_| {
            let material = random.u32(..3);
            BwmFace {
                corners: [(); 3].map(|()| random.u32(..6)),
                material,
                is_walkable: material > 0,
                transitions: [None; 3],
            }
        }));
        Bwm::verify(
            &Bwm {
                is_room: true,
                vertices,
                faces,
                ..Bwm::default()
            }
            .write(),
        )
        .unwrap();
    }
}

#[test]
fn a_model_goes_to_the_other_game_and_through_two_mirrors_unchanged() {
    let (mdl, mdx) = (sample("tiny_a.mdl"), sample("tiny_a.mdx"));
    let mut model = Model::read(&mdl, &mdx).unwrap();
    model.game = Game::K2;
    model.stretch(true, 2.0);
    let (sequel, vertices) = model.write();
    assert_eq!(
        (sequel.len(), Game::of_model(&sequel)),
        (mdl.len() + 2 * 8, Some(Game::K2))
    );
    let mut model = Model::read(&sequel, &vertices).unwrap();
    assert_eq!(
        model.animations()[0].parts()[1].keys(Channel::Position)[1]
            .1
            .x,
        -2.0
    );
    assert!(
        model.parts()[1]
            .orientation()
            .abs_diff_eq(Quat::from_rotation_z(-0.2), 1e-6)
    );
    model.game = Game::K1;
    model.stretch(true, 0.5);
    assert!(model.write() == (mdl, mdx));
}

fn mutated(random: &mut fastrand::Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len().max(1));
        let word = *random
            .choice(&[0, 1, 80, 0x7FC0_0000, 0x7F7F_FFFF, 0x8000_0000, u32::MAX])
            .unwrap();
        match random.u8(..10) {
            0 => bytes.truncate(at),
            1..5 => bytes
                .iter_mut()
                .skip(at)
                .take(1)
                .for_each(|byte| *byte = random.u8(..)),
            _ => bytes
                .iter_mut()
                .skip(at / 4 * 4)
                .zip(word.to_le_bytes())
                .for_each(|(byte, new)| *byte = new),
        }
    }
    bytes
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let mdx = sample("tiny_a.mdx");
    let model = |bytes: &[u8]| {
        Model::read(bytes, &mdx).map(|mut model| {
            model.stretch(true, 2.0);
            model.shift(Vec3::X, Quat::IDENTITY);
            model.parts().iter().for_each(|part| {
                drop((part.weights(), part.mesh.as_ref().map(ModelMesh::vertices)))
            });
            drop(model.write());
        })
    };
    type Reading<'a> = &'a dyn Fn(&[u8]) -> Result<(), Fault>;
    let cases: [(Vec<u8>, Reading); 11] = [
        (sample("tinyarea.git"), &|bytes| {
            Gff::read(bytes).map(|gff| drop(gff.write()))
        }),
        (sample("tiny_a.wok"), &|bytes| {
            Bwm::read(bytes).map(|mesh| drop((mesh.write(), Bwm::verify(bytes))))
        }),
        (sample("tiny_a.mdl"), &model),
        (sample("tinyarea.lyt"), &|bytes| Lyt::read(bytes).map(drop)),
        (sample("tinyarea.vis"), &|bytes| Vis::read(bytes).map(drop)),
        (sample("appearance.2da"), &|bytes| {
            TwoDa::read(bytes).map(|table| _ = table.label(1))
        }),
        (sample("glow.tga"), &|bytes| read_tga(bytes).map(drop)),
        (fixture::red_tpc(), &|bytes| Tpc::read(bytes).map(drop)),
        (fixture::talk_table(&["a", "b"]), &|bytes| {
            Tlk::read(bytes.to_vec().into()).map(|table| drop(table.text(1)))
        }),
        (fixture::key_and_bif(&fixture::module().1).0, &|bytes| {
            Key::read(bytes).map(drop)
        }),
        (
            fixture::archive(ArchiveKind::Mod, &fixture::module().1),
            &|bytes| Archive::read(&bytes.to_vec().into()).map(|archive| drop(archive.write())),
        ),
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for (bytes, read) in cases {
        read(&bytes).unwrap();
        assert!(
            (0..800)
                .filter(|_| read(&mutated(&mut random, &bytes)).is_err())
                .count()
                > 0
        );
    }
}

#[test]
fn a_module_with_any_one_resource_damaged_opens_and_saves_as_it_was() {
    let (fixture, mut random) = (Fixture::new(), fastrand::Rng::with_seed(9));
    let (area, blueprints) = fixture::module();
    let whole = [area, blueprints, fixture::game_data()].concat();
    let telling = Vec::from_iter(
        (0..whole.len())
            .filter(|&index| whole[index].0.starts_with("tiny") || whole[index].0 == "module.ifo"),
    );
    for round in 0..120 {
        let (mut files, index) = (whole.clone(), telling[round % telling.len()]);
        files[index].1 = mutated(&mut random, &files[index].1);
        let (bytes, path) = (
            fixture::archive(ArchiveKind::Mod, &files),
            fixture.path("hurt.mod"),
        );
        fs::write(&path, &bytes).unwrap();
        let document = maquette_kotor::open(
            &path,
            &Sources::default(),
            Rooms::Loaded,
            &mut Ids::seeded(0),
            &Progress::default(),
        )
        .unwrap();
        let library = Sources::default().library(&document);
        drop((
            Graph::new(&document),
            maquette_kotor::check(&document, &library),
        ));
        maquette_kotor::save(&document, &library, &path).unwrap();
        assert!(
            fs::read(&path).unwrap() == bytes,
            "round {round}, {}",
            files[index].0
        );
    }
}
