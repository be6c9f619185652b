//! The link, tried on a whole editor with a stand-in for the add-on. `tests/peers/blender` tries the real one.

#[path = "../../../../tests/harness.rs"]
mod harness;

use std::{
    fs,
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
    path::PathBuf,
    sync::LazyLock,
    time::{Duration, Instant},
};

use glam::{Vec3, vec3};
use maquette_scene::{
    Document, Face, Ids, Kind, Node, NodeId, Position, Resource, Value as Field, Walkmesh,
    Workspace,
};
use maquette_shell::Config;
use maquette_ui::Event;
use maquette_workbench::registry::Registry;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Harness, WINDOW, assert_near};

/// The corners of a unit square, and its two triangles.
const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y];
const HALVES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_blender::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// An editor, and the add-on's end of its link.
struct Pair {
    app: Harness,
    data: TempDir,
    stream: Option<TcpStream>,
    sent: u64,
    seen: u64,
    /// The editor's first change set, and its attachments.
    whole: (Value, Vec<u8>),
}

impl Pair {
    fn new() -> Self {
        let data = TempDir::new().unwrap();
        let app = Harness::with(
            Config {
                data_folder: Some(data.path().to_owned()),
                ..Config::default()
            },
            WINDOW,
            1.0,
        );
        Self {
            app,
            data,
            stream: None,
            sent: 0,
            seen: 0,
            whole: Default::default(),
        }
    }

    /// A new level with a cube and a sphere, and nothing selected.
    fn with_solids() -> Self {
        let mut pair = Self::new();
        ["file.new_level", "add.cube", "add.sphere", "select.none"]
            .iter()
            .for_each(|name| pair.app.command(name));
        pair
    }

    fn linked(mut self) -> Self {
        self.app.command("blender.wait");
        self.connect(json!({}));
        self
    }

    fn cards(&self) -> Vec<PathBuf> {
        fs::read_dir(self.data.path().join("blender/cards"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect()
    }

    fn call(&mut self, secret: Option<&str>) -> Value {
        let card: Value = serde_json::from_slice(&fs::read(&self.cards()[0]).unwrap()).unwrap();
        let mut stream =
            TcpStream::connect((Ipv4Addr::LOCALHOST, card["port"].as_u64().unwrap() as u16))
                .unwrap();
        writeln!(stream, "{}", secret.or(card["secret"].as_str()).unwrap()).unwrap();
        (self.stream, self.sent, self.seen) = (Some(stream), 0, 0);
        card
    }

    /// Connects, says some first changes, and returns the welcome.
    fn connect(&mut self, first: Value) -> Value {
        let card = self.call(None);
        assert_eq!(
            self.read(32),
            card["countersign"].as_str().unwrap().as_bytes()
        );
        let welcome = self.receive().0;
        self.send(first, &[]);
        self.whole = self.receive();
        assert_eq!(self.whole.0["is_whole"], true);
        welcome
    }

    /// Lets the editor run until something has happened.
    fn wait_until(&mut self, mut has_happened: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        while !has_happened(self) {
            assert!(
                started.elapsed() < Duration::from_secs(60),
                "it never happened"
            );
            self.app.send(Event::Woken);
            std::thread::yield_now();
        }
    }

    fn read(&mut self, length: usize) -> Vec<u8> {
        let (mut stream, mut bytes) = (
            self.stream.as_ref().unwrap().try_clone().unwrap(),
            vec![0; length],
        );
        stream
            .set_read_timeout(Some(Duration::from_millis(2)))
            .unwrap();
        let mut done = 0;
        self.wait_until(|_| {
            if done < length {
                done += stream.read(&mut bytes[done..]).unwrap_or(0);
            }
            done == length
        });
        bytes
    }

    fn write(&mut self, message: &Value, attachments: &[u8]) {
        let text = message.to_string();
        let lengths = [text.len(), attachments.len()].map(|length| (length as u32).to_le_bytes());
        self.stream
            .as_ref()
            .unwrap()
            .write_all(&[lengths.as_flattened(), text.as_bytes(), attachments].concat())
            .unwrap();
    }

    fn send(&mut self, mut message: Value, attachments: &[u8]) {
        self.sent += 1;
        (message["number"], message["seen"]) = (self.sent.into(), self.seen.into());
        self.write(&message, attachments);
    }

    /// The next message, which is acknowledged.
    fn receive(&mut self) -> (Value, Vec<u8>) {
        let lengths: [u32; 2] = bytemuck::pod_read_unaligned(&self.read(8));
        let [text, attachments] = lengths.map(|length| self.read(length as usize));
        let message: Value = serde_json::from_slice(&text).unwrap();
        if message["number"].as_u64() > Some(self.seen) {
            self.seen += 1;
            self.write(&json!({ "number": self.sent, "seen": self.seen }), &[]);
        }
        (message, attachments)
    }

    /// Makes changes in Blender, and returns the changes to objects that the editor answers with.
    fn change(&mut self, message: Value, attachments: &[u8]) -> Value {
        self.send(message, attachments);
        let answer = self.receive().0;
        assert_eq!(
            (&answer["seen"], &answer["materials"]),
            (&self.sent.into(), &json!({}))
        );
        answer["objects"].clone()
    }

    fn key(&self, name: &str) -> String {
        self.app.node(name).address.to_string()
    }

    fn kinds(&self) -> Vec<String> {
        let objects = self.whole.0["objects"].as_object().unwrap().values();
        let mut kinds = Vec::from_iter(objects.map(|it| {
            format!("{} {}", property(it, "name"), property(it, "kind")).replace('"', "")
        }));
        kinds.sort();
        kinds
    }
}

fn property<'a>(object: &'a Value, name: &str) -> &'a Value {
    object
        .as_array()
        .unwrap()
        .iter()
        .find_map(|it| it.get(name))
        .unwrap_or(&Value::Null)
}

fn at(x: f32) -> Value {
    json!({ "matrix": [1, 0, 0, 0, 1, 0, 0, 0, 1, x, 0, 0] })
}

/// The record and the attachments of a mesh.
fn mesh(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    slots: &[u32],
    is_walkmesh: bool,
) -> (Value, Vec<u8>) {
    let corners = Vec::from_iter(0..positions.len() as u32);
    let (mut record, mut bytes) = (json!({ "is_walkmesh": is_walkmesh }), Vec::new());
    let arrays: [(_, &[u8]); 4] = [
        ("positions", bytemuck::cast_slice(positions)),
        ("corners", bytemuck::cast_slice(&corners)),
        ("triangles", bytemuck::cast_slice(triangles)),
        ("slots", bytemuck::cast_slice(slots)),
    ];
    for (name, array) in arrays {
        record[name] = json!([bytes.len(), array.len()]);
        bytes.extend(array);
    }
    (record, bytes)
}

#[test]
fn a_cube_arrives_as_six_quads_on_eight_vertices() {
    let pair = Pair::with_solids().linked();
    assert_eq!(pair.kinds(), ["Cube mesh", "Sphere mesh"]);
    let whole = &pair.whole.0;
    let cube = &whole["meshes"][property(&whole["objects"][pair.key("Cube")], "mesh")
        .as_str()
        .unwrap()];
    assert_eq!(
        [
            &cube["positions"][1],
            &cube["sizes"][1],
            &cube["corners"][1]
        ],
        [8 * 12, 6 * 4, 24 * 4]
    );
    assert_eq!(cube["is_shared"], false);
}

#[test]
fn a_move_is_one_step_and_does_not_echo_and_its_undo_goes_back() {
    let mut pair = Pair::with_solids().linked();
    let (cube, before) = (pair.key("Cube"), pair.app.document_text());
    for (x, continues) in [(1.0, false), (2.0, true), (3.1, true)] {
        let echo = pair.change(
            json!({ "continues": continues, "objects": { &cube: [at(x)] } }),
            &[],
        );
        assert_eq!(echo, json!({}));
    }
    assert_near(pair.app.position("Cube"), [3.1, 0.0, 0.0]);

    pair.app.command("edit.undo");
    assert_eq!(pair.app.document_text(), before);
    let sent = pair.receive().0;
    assert_eq!(sent["objects"].as_object().unwrap().len(), 1);
    assert_eq!(sent["objects"][&cube].as_array().unwrap().len(), 1);
    assert_eq!(
        property(&sent["objects"][&cube], "matrix")[9],
        pair.app.position("Cube").x
    );
}

#[test]
fn an_object_with_two_materials_is_a_mesh_with_a_part() {
    let mut pair = Pair::with_solids().linked();
    let (record, bytes) = mesh(&SQUARE, &HALVES, &[0, 1], false);
    let object = json!([{ "kind": "mesh" }, { "name": "Flag" }, { "parent": null }, at(5.0), { "visible": true }, { "tint": "#FFFFFF" }, { "mesh": "m" }, { "materials": [null, "bb"] }]);
    let red = json!([{ "name": "Red" }, { "color": "#FF0000" }, { "metallic": 0 }, { "roughness": 0.5 }, { "specular": 1 }, { "emission": ["#000000", 1] }, { "one_sided": false },
        { "placement": [0, 0, 1, 1, 0] }, { "color_map": null }, { "metal_rough_map": null }, { "normal_map": null }, { "emission_map": null }]);
    let echo = pair.change(json!({ "objects": { "aa": object }, "meshes": { "m": record }, "materials": { "bb": red } }), &bytes);
    assert_eq!(
        (echo, pair.app.tree()),
        (json!({}), "Cube Sphere Flag(Flag part 2)".to_owned())
    );
    assert_eq!(pair.key("Flag"), "aa");
    pair.app.command("view.frame_all");
    pair.app.wait(Duration::from_secs(1));
    pair.app
        .click_at(maquette_ui::Button::Left, vec3(5.1, 0.9, 0.0));
    assert_eq!(pair.app.selected(), ["Flag"]);
    assert!(
        pair.app
            .document_text()
            .contains(r##"name: "Red", color: "#FF0000""##)
    );

    let (record, bytes) = mesh(&SQUARE, &HALVES, &[0, 0], false);
    let echo = pair.change(json!({ "objects": { "aa": [{ "mesh": "n" }, { "materials": ["bb"] }] }, "meshes": { "n": record } }), &bytes);
    assert_eq!(
        (echo, pair.app.tree()),
        (json!({}), "Cube Sphere Flag".to_owned())
    );
    let resources = pair.app.editor.document().unwrap().resources();
    assert_eq!(
        resources
            .filter(|(_, it)| matches!(it, Resource::Geometry(_)))
            .count(),
        1
    );
}

#[test]
fn a_lamp_keeps_its_power_as_it_becomes_a_spot() {
    let mut pair = Pair::with_solids().linked();
    let lamp = json!([{ "kind": "light" }, { "name": "Lamp" }, { "parent": null }, at(0.0), { "visible": true }, { "light": "point" }, { "color": "#FF8000" }, { "power": 1000 }, { "reach": 0 }, { "shadows": true }]);
    assert_eq!(
        pair.change(json!({ "objects": { "aa": lamp } }), &[]),
        json!({})
    );
    assert_eq!(pair.change(json!({ "objects": { "aa": [{ "light": "spot" }, { "cone": 1 }, { "softness": 0.15 }] } }), &[]), json!({}));
    let light = pair.app.node("Lamp").node.light().unwrap();
    assert_near(
        vec3(
            light.strength,
            light.spot.unwrap().outer,
            light.radius.unwrap(),
        ),
        [25.3303, 0.5, 0.0],
    );
}

#[test]
fn an_entity_keeps_its_id_and_its_fields_through_blenders_undo_and_passes_them_to_a_duplicate() {
    let mut pair = Pair::new();
    pair.app.open("sample:outpost".as_ref()).unwrap();
    let mut pair = pair.linked();
    let guard = pair.key("Guard");
    let whole = pair.whole.0["objects"][&guard].clone();
    pair.change(json!({ "objects": { &guard: null } }), &[]);
    assert!(!pair.app.tree().contains("Guard"));

    let copy = json!([{ "kind": "marker" }, { "like": guard }, { "name": "Twin" }, { "parent": null }, at(1.0), { "visible": true }]);
    assert_eq!(
        pair.change(json!({ "objects": { &guard: whole } }), &[]),
        json!({})
    );
    assert_eq!(
        pair.change(json!({ "objects": { "aa": copy } }), &[]),
        json!({})
    );
    assert_eq!(pair.key("Guard"), guard);
    for node in ["Guard", "Twin"].map(|name| &pair.app.node(name).node) {
        assert!(node.is_a("creature") && node.fields["route"] == Field::Text("patrol".to_owned()));
    }
}

#[test]
fn a_walkmesh_keeps_its_transitions_on_an_edge_that_is_split() {
    let mut pair = Pair::new();
    let level = pair.app.path("a.level");
    let document = Document::build(Workspace::Level, "A", &mut Ids::seeded(1), |tx| {
        let (top, mut room) = (
            Position::LastIn(NodeId::ROOT),
            Node::new("Next", Kind::Group),
        );
        room.room = Some(Default::default());
        let face = Face {
            corners: [0, 1, 2],
            material: 4,
            transitions: [Some(tx.insert(top, room)?), None, None],
        };
        let ground = Kind::Walkmesh(Walkmesh::new(&SQUARE[..3], &[face]).unwrap());
        tx.insert(top, Node::new("Ground", ground)).map(drop)
    });
    maquette_scene::save(&document.unwrap(), &level).unwrap();
    pair.app.open(&level).unwrap();
    let mut pair = pair.linked();

    let (record, bytes) = mesh(
        &[SQUARE[0], SQUARE[1], SQUARE[2], Vec3::X / 2.0],
        &[[0, 3, 2], [2, 3, 1]],
        &[4, 7],
        true,
    );
    let echo = pair.change(
        json!({ "objects": { pair.key("Ground"): [{ "mesh": "m" }] }, "meshes": { "m": record } }),
        &bytes,
    );
    assert_eq!(echo, json!({}));
    let (Kind::Walkmesh(ground), next) = (
        &pair.app.node("Ground").node.kind,
        pair.app.node("Next").address.own(),
    ) else {
        panic!()
    };
    let faces = Vec::from_iter(ground.faces().map(|face| (face.material, face.transitions)));
    assert_eq!(faces, [(4, [next, None, None]), (7, [None, next, None])]);
}

#[test]
fn what_the_document_refuses_is_put_right_in_blender() {
    let mut pair = Pair::with_solids();
    pair.app.select(&["Cube", "Sphere"]);
    pair.app.command("arrange.group");
    pair.app.select(&["Cube"]);
    let mut pair = pair.linked();
    assert_eq!(pair.kinds(), ["Cube mesh", "Group frame"]);
    let (before, cube, group) = (
        pair.app.document_text(),
        pair.key("Cube"),
        pair.key("Group"),
    );

    let answer = pair.change(json!({ "objects": { &group: null } }), &[]);
    assert_eq!(property(&answer[&group], "kind"), "frame");
    let answer = pair.change(
        json!({ "objects": { &cube: [{ "matrix": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] }] } }),
        &[],
    );
    assert_eq!(
        property(&answer[&cube], "matrix"),
        property(&pair.whole.0["objects"][&cube], "matrix")
    );
    assert!(pair.app.shows("Taken back in Blender"));
    assert_eq!(pair.app.document_text(), before);
}

#[test]
fn a_material_of_a_linked_file_is_copied_when_blender_changes_it() {
    let mut pair = Pair::new();
    pair.app.command("file.new_level");
    pair.app
        .run("add.instance_of", r#""sample:station/hall""#)
        .unwrap();
    let mut pair = pair.linked();
    let key = pair.whole.0["materials"]
        .as_object()
        .unwrap()
        .keys()
        .next()
        .unwrap()
        .clone();
    let echo = pair.change(
        json!({ "materials": { &key: [{ "color": "#123456" }] } }),
        &[],
    );
    assert_eq!(echo, json!({}));
    let text = pair.app.document_text();
    assert!(
        text.contains("#123456") && text.matches(&key).count() > 1,
        "{text}"
    );
}

#[test]
fn after_a_crash_blender_is_asked_for_all_since_the_last_save() {
    let mut pair = Pair::with_solids();
    let level = pair.app.path("a.level");
    pair.app.run("file.save_to", &format!("{level:?}")).unwrap();
    let mut pair = pair.linked();
    let cube = pair.key("Cube");
    pair.change(json!({ "time": 5e9, "objects": { &cube: [at(1.0)] } }), &[]);
    pair.app.command("file.save");
    pair.change(json!({ "time": 6e9, "objects": { &cube: [at(2.0)] } }), &[]);

    pair.stream = None;
    pair.wait_until(|pair| pair.app.shows("Waiting for Blender"));
    assert_eq!(pair.connect(json!({}))["heard"], 6e9);

    let config = Config {
        data_folder: Some(pair.data.path().to_owned()),
        ..Config::default()
    };
    let _crashed = std::mem::replace(&mut pair.app, Harness::with(config, WINDOW, 1.0));
    pair.app.open(&level).unwrap();
    pair.app.select(&["Sphere"]);
    pair.app.command("blender.wait");
    let lost = json!([{ "kind": "group" }, { "name": "Lost" }, { "parent": null }, { "visible": true }, at(0.0)]);
    let welcome = pair.connect(json!({ "shared": [cube, "aa"], "objects": { &cube: [at(2.0)], "aa": [at(0.0)] }, "spares": { "aa": lost } }));
    assert_eq!(
        (&welcome["heard"], pair.app.tree()),
        (&json!(5e9), "Cube Sphere Lost".to_owned())
    );
    assert_near(pair.app.position("Cube"), [2.0, 0.0, 0.0]);
    assert_eq!(pair.whole.0["objects"].as_object().unwrap().len(), 3);
}

#[test]
fn a_caller_without_the_secret_hears_nothing_and_stopping_takes_the_card_away() {
    let mut pair = Pair::with_solids();
    pair.app.command("blender.wait");
    pair.call(Some(&"0".repeat(32)));
    assert_eq!(pair.stream.as_ref().unwrap().read(&mut [0]).unwrap(), 0);
    pair.connect(json!({}));
    pair.app.click("Linked to Blender: Click to Stop");
    assert_eq!(pair.cards(), [] as [PathBuf; 0]);
}

#[test]
fn a_bad_message_stops_the_link_and_changes_nothing() {
    let (record, bytes) = mesh(&SQUARE, &[[0, 1, 9]], &[0], false);
    for (message, cause) in [
        (
            json!({ "meshes": { "m": record } }),
            "mesh m: a triangle has a corner that is not there",
        ),
        (
            json!({ "meshes": { "m": { "positions": [0, 1200] } } }),
            "no array of 1200 bytes",
        ),
        (json!({ "objects": { "1": null } }), "root"),
        (
            json!({ "objects": { "aa": [{ "size": 1 }] } }),
            "unknown variant `size`",
        ),
    ] {
        let mut pair = Pair::with_solids().linked();
        let before = pair.app.document_text();
        pair.send(message, &bytes);
        pair.wait_until(|pair| pair.app.shows("The link to Blender has stopped"));
        assert!(pair.app.shows(cause), "{cause}");
        assert_eq!(pair.app.document_text(), before);
    }
}

#[test]
fn an_editor_with_no_data_folder_starts_no_blender() {
    let mut app = Harness::scene("level", &[]);
    for command in ["blender.edit", "blender.wait", "blender.install"] {
        assert!(
            app.run(command, "")
                .unwrap_err()
                .contains("starts no other programs")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_blend_is_read_by_the_users_blender_with_its_scripts_off() {
    use std::os::unix::fs::PermissionsExt;

    let mut maker = Harness::scene("level", &[("cube", [1.0, 0.0, 0.0])]);
    let [model, program, blend, said, settings] =
        ["a.glb", "blender", "crate.blend", "said", "settings.ron"].map(|name| maker.path(name));
    maker.run("file.export_to", &format!("{model:?}")).unwrap();
    let script = format!(
        "#!/bin/sh\necho \"$@\" >{said:?}\nfor last; do :; done\ncp {model:?} \"$last\" || {{ echo 'Error: not a blend file'; exit 1; }}"
    );
    fs::write(&program, script).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(&blend, "BLENDER").unwrap();
    fs::write(&settings, format!("(blender: Some({program:?}))")).unwrap();

    let config = Config {
        settings: maquette_workbench::settings::Settings::load(registry(), &settings),
        ..Config::default()
    };
    let mut app = Harness::with(config, WINDOW, 1.0);
    app.command("file.new_level");
    app.run("add.instance_of", &format!("{blend:?}")).unwrap();
    assert_eq!(app.tree(), "crate(Cube)");
    assert!(app.document_text().contains("crate.blend"));
    assert!(
        fs::read_to_string(said)
            .unwrap()
            .starts_with("--disable-autoexec --background --factory-startup")
    );

    fs::remove_file(model).unwrap();
    assert!(app.open(&blend).unwrap_err().contains("not a blend file"));
}
