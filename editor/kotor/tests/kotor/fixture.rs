//! A small installation and a small kit, made from nothing, with names in mixed letter case.

use std::{
    fs,
    path::{Path, PathBuf},
};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use maquette_geom::Bitmap;
use maquette_kotor::formats::{
    Archive, ArchiveKind, Bwm, BwmFace,
    Datum::{self, F32, I32, List, ResRef, Text, U8, U16, U32},
    Game, Gff, Localised, Model, ModelMesh, ResName, Struct, Vertices, write_tga,
};
use tempfile::TempDir;

type Files = Vec<(String, Vec<u8>)>;

/// It has `game/`, whose module `tiny` is two rooms side by side, `kits/`, and `plan.indoor`.
pub struct Fixture(TempDir);

impl Fixture {
    pub fn new() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        let (key, bif) = key_and_bif(&game_data());
        let (area, blueprints) = module();
        for (name, bytes) in [
            ("game/Chitin.key", key),
            ("game/Data/Stuff.BIF", bif),
            (
                "game/dialog.TLK",
                talk_table(&["Nothing", "Caf\u{e9} guard"]),
            ),
            (
                "game/TexturePacks/swpc_tex_tpa.erf",
                archive(ArchiveKind::Erf, &[file("deck.tpc", red_tpc())]),
            ),
            ("game/Override/readme.txt", Vec::new()),
            ("game/Modules/Tiny.rim", archive(ArchiveKind::Rim, &area)),
            (
                "game/Modules/TINY_s.rim",
                archive(ArchiveKind::Rim, &blueprints),
            ),
            ("plan.indoor", PLAN.into()),
        ] {
            fixture.write(name, &bytes);
        }
        kit()
            .iter()
            .for_each(|(name, bytes)| fixture.write(&format!("kits/{name}"), bytes));
        fixture
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }
}

/// Two narrow cells, the second of them flipped, then a wide one that is turned round.
const PLAN: &str = r#"{"module_id": "plan", "name": {"stringref": -1, "0": "Cells"}, "lighting": [0.5, 0.25, 0.5],
"skybox": "stars", "warp": "plan", "later": [1], "rooms": [
{"position": [0, 0, 0], "rotation": 0, "kit": "Gaol", "component": "Narrow Cell"},
{"position": [4, 0, 0], "rotation": 0, "flip_x": true, "kit": "gaol", "component": "narrow"},
{"position": [8, 0, 0], "rotation": 180, "kit": "Gaol", "component": "wide"}]}"#;

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.to_owned(), bytes.into())
}

pub fn archive(kind: ArchiveKind, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = Archive::new(kind);
    files
        .iter()
        .for_each(|(name, bytes)| archive.set(ResName::parse(name).unwrap(), bytes.clone()));
    archive.write().unwrap()
}

pub fn picture(color: [u8; 4]) -> Vec<u8> {
    write_tga(&Bitmap::new([4, 4].into(), color.repeat(16)).unwrap())
}

/// A floor of 4 m by 4 m about a point, and a wall that comes first. `across` are the transitions
/// to the west and the east.
fn floor(at: Vec3, across: [Option<u32>; 2]) -> Bwm {
    let corners = [
        (-2.0, -2.0, 0.0),
        (2.0, -2.0, 0.0),
        (2.0, 2.0, 0.0),
        (-2.0, 2.0, 0.0),
        (0.0, 2.0, 2.0),
    ];
    let face = |corners, material, transitions| BwmFace {
        corners,
        material,
        is_walkable: material != 7,
        transitions,
    };
    Bwm {
        is_room: true,
        vertices: corners.map(|corner| at + Vec3::from(corner)).into(),
        faces: vec![
            face([3, 2, 4], 7, [None; 3]),
            face([0, 1, 2], 10, [None, across[1], None]),
            face([0, 2, 3], 10, [None, None, across[0]]),
        ],
        ..Bwm::default()
    }
}

/// A sloping sheet, which no mirror or turn leaves as it was.
fn model(
    name: &str,
    texture: &str,
    lightmap: Option<&str>,
    finish: impl FnOnce(&mut Model),
) -> Files {
    let uvs = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, vec2(0.0, 1.0)];
    let vertices = Vertices {
        positions: vec![
            vec3(-2.0, -2.0, 0.0),
            vec3(2.0, -2.0, 0.1),
            vec3(2.0, 2.0, 0.3),
            vec3(-2.0, 2.0, 0.0),
        ],
        normals: vec![Vec3::Z; 4],
        lightmap_uvs: if lightmap.is_some() {
            uvs.clone()
        } else {
            Vec::new()
        },
        uvs,
    };
    let mut mesh = ModelMesh::new(&vertices, &[([0, 1, 2], 1), ([0, 2, 3], 1)]).unwrap();
    mesh.set_texture(texture);
    mesh.set_lightmap(lightmap.unwrap_or_default());
    let mut model = Model::new(Game::K1, name);
    model
        .add_part("sheet", Some(mesh))
        .set_place(vec3(0.1, 0.0, 0.0), glam::Quat::from_rotation_z(0.2));
    model.add_slide("animloop1", 1, &[(0.0, Vec3::ZERO), (2.0, Vec3::X)]);
    finish(&mut model);
    let (mdl, mdx) = model.write();
    vec![
        file(&format!("{name}.mdl"), mdl),
        file(&format!("{name}.mdx"), mdx),
    ]
}

fn room(name: &str, at: Vec3, across: [Option<u32>; 2]) -> Files {
    let walkmesh = floor(at, across);
    let files = model(name, "DECK", Some("glow"), |model| {
        _ = model
            .set_walkmesh(&walkmesh, Affine3A::from_translation(-at))
            .unwrap()
    });
    [files, vec![file(&format!("{name}.wok"), walkmesh.write())]].concat()
}

pub fn game_data() -> Files {
    let layout = "beginlayout\r\n roomcount 3\r\n  Tiny_A 10.1 20.2 0.3\r\n  **** 0 0 0\r\n  Tiny_B 14.1 20.2 3e-001\r\n \
        doorhookcount 1\r\n  Tiny_B door_01 0 12.1 20.2 0.3 1 0 0 0\r\ndonelayout";
    let surfaces = Vec::from_iter((0..11).map(|row| if row == 7 { "wall 0" } else { "floor 1" }));
    let collision = Bwm {
        is_room: false,
        ..floor(Vec3::ZERO, [None; 2])
    }
    .write();
    [
        room("tiny_a", vec3(10.1, 20.2, 0.3), [None, Some(2)]),
        room("tiny_b", vec3(14.1, 20.2, 0.3), [Some(0), None]),
        model("body", "skin", None, |model| {
            _ = model.add_part("headhook", None)
        }),
        model("head", "deck", None, |_| {}),
        model("crate", "deck", None, |_| {}),
        model("hatch", "deck", None, |_| {}),
        vec![
            file("tinyarea.lyt", layout),
            file(
                "tinyarea.vis",
                "tiny_a 7\r\n  TINY_B\r\n  elsewhere\r\ntiny_b 1\r\n  tiny_a\r\n",
            ),
            file("glow.tga", picture([200, 200, 200, 255])),
            file("glow.txi", "islightmap 1\r\n"),
            file("suit01.tga", picture([0, 0, 255, 255])),
            file("crate.pwk", collision.clone()),
            file("hatch0.dwk", collision),
            file("k_hello.ncs", "NCS V1.0"),
            file(
                "appearance.2da",
                table(
                    "label modeltype modela texa normalhead race",
                    &["Guard B body suit 0 ****", "Beast F **** **** **** head"],
                ),
            ),
            file("heads.2da", table("head", &["head"])),
            file("placeables.2da", table("Label ModelName", &["Crate crate"])),
            file(
                "genericdoors.2da",
                table("label modelname", &["Hatch hatch"]),
            ),
            file("surfacemat.2da", table("label walk", &surfaces)),
            file(
                "shared.utp",
                gff(b"UTP ", [("Appearance", U32(0)), ("Useable", U8(0))]),
            ),
        ],
    ]
    .concat()
}

fn gff<'a>(tag: &[u8; 4], fields: impl IntoIterator<Item = (&'a str, Datum)>) -> Vec<u8> {
    Gff::new(tag, Struct::new(0, fields)).write()
}

/// What goes in the module's RIM, and in its `_s.rim`.
pub fn module() -> (Files, Files) {
    let name = |stem: &str| ResRef(stem.to_owned());
    let point = |id, labels: [&'static str; 3], at: [f32; 3]| {
        Struct::new(id, labels.into_iter().zip(at.map(F32)))
    };
    let entry = |id, stem: &str, labels, x, more: Vec<(&'static str, Datum)>| {
        let mut entry = point(id, labels, [x, 20.7, 0.3]);
        entry.set(
            if id == 11 { "ResRef" } else { "TemplateResRef" },
            name(stem),
        );
        more.into_iter()
            .for_each(|(label, datum)| entry.set(label, datum));
        entry
    };
    let (long, short) = (["XPosition", "YPosition", "ZPosition"], ["X", "Y", "Z"]);
    let facing = || {
        vec![
            ("XOrientation", F32(0.6)),
            ("YOrientation", F32(0.8)),
            ("Unknown", Datum::I64(-5)),
        ]
    };
    let outline = |id, labels| {
        (
            "Geometry",
            List(
                [[0.0, 0.0, 0.1], [1.0, 0.0, 0.2], [0.0, 1.1, 0.4]]
                    .map(|at| point(id, labels, at))
                    .into(),
            ),
        )
    };
    let camera = [
        ("CameraID", I32(4)),
        ("Position", Datum::Vector(vec3(9.0, 19.0, 0.3))),
        ("Orientation", Datum::Orientation([0.8, 0.0, 0.0, 0.6])),
        ("Pitch", F32(70.0)),
        ("Height", F32(1.7)),
        ("FieldOfView", F32(55.0)),
    ];
    let git = [
        (
            "AreaProperties",
            Datum::Struct(Struct::new(100, [("MusicDay", I32(3))])),
        ),
        (
            "Creature List",
            List(
                [9.3, 10.3, 14.3]
                    .map(|x| entry(4, "guard", long, x, facing()))
                    .into(),
            ),
        ),
        (
            "Door List",
            List(vec![entry(
                8,
                "gate",
                short,
                12.1,
                vec![("Bearing", F32(1.5)), ("Tag", Text("Gate".into()))],
            )]),
        ),
        (
            "Placeable List",
            List(vec![entry(
                9,
                "shared",
                short,
                13.0,
                vec![("Bearing", F32(-3.0))],
            )]),
        ),
        (
            "TriggerList",
            List(vec![entry(
                1,
                "trap",
                long,
                9.0,
                vec![outline(3, ["PointX", "PointY", "PointZ"])],
            )]),
        ),
        (
            "Encounter List",
            List(vec![entry(
                7,
                "ambush",
                long,
                15.3,
                vec![
                    outline(1, short),
                    (
                        "SpawnPointList",
                        List(vec![point(2, short, [0.1, 21.3, 0.3])]),
                    ),
                ],
            )]),
        ),
        (
            "WaypointList",
            List(vec![entry(5, "post", long, 11.0, facing())]),
        ),
        (
            "SoundList",
            List(vec![entry(6, "hum", long, 11.5, Vec::new())]),
        ),
        (
            "StoreList",
            List(vec![entry(11, "stall", long, 13.5, facing())]),
        ),
        ("List", List(vec![entry(0, "key", long, 14.5, facing())])),
        ("CameraList", List(vec![Struct::new(14, camera)])),
    ];
    let rooms = ["tiny_a", "tiny_b"].map(|room| Struct::new(0, [("RoomName", Text(room.into()))]));
    let area = vec![
        file(
            "tinyarea.are",
            gff(
                b"ARE ",
                [
                    ("DynAmbientColor", U32(0x60_7080)),
                    ("SunFogOn", U8(0)),
                    ("Rooms", List(rooms.into())),
                ],
            ),
        ),
        file("tinyarea.git", gff(b"GIT ", git)),
        file(
            "module.ifo",
            gff(
                b"IFO ",
                [
                    ("Mod_Entry_Area", name("TinyArea")),
                    ("Mod_Entry_X", F32(10.0)),
                    ("Mod_Entry_Y", F32(20.0)),
                    ("Mod_Entry_Dir_Y", F32(1.0)),
                ],
            ),
        ),
    ];
    let stop = |x, first| {
        Struct::new(
            2,
            [
                ("Conections", U32(1)),
                ("First_Conection", U32(first)),
                ("X", F32(x)),
                ("Y", F32(20.0)),
            ],
        )
    };
    let links = [1, 0].map(|to| Struct::new(3, [("Destination", U32(to))]));
    let first_name = Datum::Localised(Localised {
        strref: 1,
        texts: Vec::new(),
    });
    let mut blueprints = vec![
        file(
            "tinyarea.pth",
            gff(
                b"PTH ",
                [
                    ("Path_Points", List(vec![stop(10.0, 0), stop(14.0, 1)])),
                    ("Path_Conections", List(links.into())),
                ],
            ),
        ),
        file(
            "guard.utc",
            gff(
                b"UTC ",
                [
                    ("FirstName", first_name),
                    ("Appearance_Type", U16(0)),
                    ("ScriptSpawn", name("k_hello")),
                    ("Plot", U8(0)),
                ],
            ),
        ),
        file("gate.utd", gff(b"UTD ", [("GenericType", U8(0))])),
        file("hum.uts", gff(b"UTS ", [("MaxDistance", F32(7.0))])),
        file("odd.type4242", "of no known type"),
    ];
    blueprints.extend(
        ["trap.utt", "ambush.ute", "post.utw", "stall.utm", "key.uti"]
            .map(|name| file(name, gff(b"GFF ", []))),
    );
    (area, blueprints)
}

fn kit() -> Files {
    // The first hook of each is a quarter turn from its doorway, and the second is there twice.
    let hooks = |door| {
        let hook = |x, rotation, edge| {
            format!(
                r#"{{"x": {x}, "y": 0, "z": 0, "rotation": {rotation}, "door": {door}, "edge": {edge}}}"#
            )
        };
        [hook(-2, 0, 20), hook(2, 270, 21), hook(2, 270, 21)].join(", ")
    };
    let json = format!(
        r#"{{"name": "Gaol", "id": "gaol", "doors": [
        {{"utd_k1": "small1", "utd_k2": "small2", "width": 2, "height": 2.5}}, {{"utd_k1": "large1", "utd_k2": "large2", "width": 3, "height": 4}}],
        "components": [{{"name": "Narrow Cell", "id": "narrow", "doorhooks": [{}]}}, {{"name": "Wide Cell", "id": "wide", "doorhooks": [{}]}}]}}"#,
        hooks(0),
        hooks(1)
    );
    let mut wide = floor(Vec3::ZERO, [Some(20), Some(21)]);
    wide.vertices[1..3]
        .iter_mut()
        .for_each(|corner| corner.y *= 1.25);
    let doors = ["small1", "small2", "large1", "large2"]
        .iter()
        .zip(0..)
        .map(|(name, row)| {
            file(
                &format!("{name}.utd"),
                gff(b"UTD ", [("GenericType", U8(row))]),
            )
        });
    let within = |folder: &str, files: Files| {
        Vec::from_iter(
            files
                .into_iter()
                .map(|(name, bytes)| (format!("Gaol/{folder}{name}"), bytes)),
        )
    };
    let padding = [
        "top_door0_size300",
        "top_door0_size450",
        "top_door0_size900",
        "side_door0_size350",
    ]
    .map(|name| model(name, "deck", None, |_| {}));
    [
        vec![file("gaol.json", json)],
        within(
            "",
            [
                room("narrow", Vec3::ZERO, [Some(20), Some(21)]),
                room("wide", Vec3::ZERO, [None; 2]),
                vec![file("wide.wok", wide.write())],
                doors.collect(),
            ]
            .concat(),
        ),
        within(
            "Textures/",
            vec![
                file("Deck.tga", picture([0, 255, 0, 255])),
                file("deck.txi", "envmaptexture shine\n"),
                file("shine.tga", picture([9; 4])),
            ],
        ),
        within(
            "lightmaps/",
            vec![file("glow.tga", picture([99, 99, 99, 255]))],
        ),
        within("always/", vec![file("rules.2da", table("a", &["b"]))]),
        within("doorway/", padding.concat()),
        within("skyboxes/", model("stars", "deck", None, |_| {})),
    ]
    .concat()
}

fn words(values: &[usize]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|&value| (value as u32).to_le_bytes())
        .collect()
}

pub fn key_and_bif(files: &Files) -> (Vec<u8>, Vec<u8>) {
    let bif_name = b"data\\stuff.bif\0";
    let mut key = [
        &b"KEY V1  "[..],
        &words(&[1, files.len(), 64, 76 + bif_name.len()]),
        &[0; 40],
        &words(&[0, 76, bif_name.len()]),
        bif_name,
    ]
    .concat();
    let (mut bif, mut data) = (
        [&b"BIFFV1  "[..], &words(&[files.len(), 0, 20])].concat(),
        Vec::new(),
    );
    for (index, (name, bytes)) in files.iter().enumerate() {
        let name = ResName::parse(name).unwrap();
        key.extend(
            format!("{:\0<16}", name.stem().to_uppercase())
                .bytes()
                .chain(name.kind().0.to_le_bytes())
                .chain(words(&[index])),
        );
        bif.extend(words(&[
            index,
            20 + 16 * files.len() + data.len(),
            bytes.len(),
            name.kind().0.into(),
        ]));
        data.extend_from_slice(bytes);
    }
    (key, [bif, data].concat())
}

fn table(columns: &str, rows: &[&str]) -> Vec<u8> {
    let mut out = format!("2DA V2.b\n{}\t\0", columns.replace(' ', "\t")).into_bytes();
    out.extend(words(&[rows.len()]));
    (0..rows.len()).for_each(|row| out.extend(format!("{row}\t").bytes()));
    let mut pool = String::new();
    for cell in rows.iter().flat_map(|row| row.split(' ')) {
        out.extend((pool.len() as u16).to_le_bytes());
        pool += &format!("{}\0", cell.trim_matches('*'));
    }
    [&out, &[0, 0][..], pool.as_bytes()].concat()
}

pub fn talk_table(texts: &[&str]) -> Vec<u8> {
    let (mut out, mut data) = (
        [
            &b"TLK V3.0"[..],
            &words(&[0, texts.len(), 20 + 40 * texts.len()]),
        ]
        .concat(),
        Vec::new(),
    );
    for text in texts {
        out.extend(words(&[
            1,
            0,
            0,
            0,
            0,
            0,
            0,
            data.len(),
            text.chars().count(),
            0,
        ]));
        data.extend(text.chars().map(|letter| letter as u8));
    }
    [out, data].concat()
}

/// One compressed block, red but for its bottom row, which is blue.
pub fn red_tpc() -> Vec<u8> {
    [
        &words(&[8, 0, 4 | 4 << 16, 2 | 1 << 8])[..],
        &[0; 112],
        &[0x00, 0xF8, 0x1F, 0x00, 0x55, 0, 0, 0],
        b"Clamp 3\r\n",
    ]
    .concat()
}
