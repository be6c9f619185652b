//! Live sessions between editors, and with the program as the host or a guest.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Stdio},
    sync::{Arc, mpsc},
    time::Duration,
};

use glam::{UVec2, Vec3, vec2, vec3};
use maquette_draw::{Clipped, Primitive};
use maquette_feature_vr::EnterSyntheticVr;
use maquette_shell::Config;
use maquette_ui::Event;
use maquette_xr::{Controller, Status, SyntheticHeadset, Tracking, looking_at};
use tempfile::TempDir;

use crate::{
    harness::{Harness, WINDOW},
    program::{expect_status, maquette},
};

struct Person {
    app: Harness,
    woken: mpsc::Receiver<()>,
    _cache: TempDir,
}

impl Person {
    fn new() -> Self {
        let (cache, (wake, woken)) = (TempDir::new().unwrap(), mpsc::channel());
        let config = Config {
            cache_folder: Some(cache.path().into()),
            wake: Arc::new(move || _ = wake.send(())),
            ..Config::default()
        };
        Self {
            app: Harness::with(config, WINDOW, 1.0),
            woken,
            _cache: cache,
        }
    }

    fn joining(invitation: &str) -> Self {
        let mut guest = Self::new();
        guest.app.command("session.join");
        guest.app.clipboard = invitation.to_owned();
        guest.app.keys("Ctrl+V Enter");
        guest
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&mut Harness) -> bool) {
        while !is_done(&mut self.app) {
            self.woken
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("{}", self.app.tree()));
            self.app.send(Event::Woken);
        }
    }
}

fn hosting(prepare: impl FnOnce(&mut Harness)) -> Person {
    let mut host = Person::new();
    prepare(&mut host.app);
    host.app
        .run("session.share_on", r#"Listen("127.0.0.1:0")"#)
        .unwrap();
    host
}

fn with_a_cube(app: &mut Harness) {
    app.command("file.new_level");
    app.command("add.cube");
}

/// Where the viewport draws its meshes.
fn drawn(app: &mut Harness) -> Vec<Vec3> {
    let frame = app.editor.frame();
    let scene = frame.views[0].render_scene;
    (0..scene.slot_count())
        .filter_map(|slot| scene.item(slot))
        .map(|item| item.world_from_local.translation.into())
        .collect()
}

#[test]
fn a_drag_shows_as_it_goes_and_undo_takes_back_only_ones_own_work() {
    let mut host = hosting(with_a_cube);
    let mut guest = Person::joining(&host.app.clipboard);
    let start = guest.app.position("Cube");
    host.app.pull_from(host.app.pixel(start), vec2(120.0, 0.0));
    let held = host.app.position("Cube");
    guest.until(|app| drawn(app).iter().any(|at| at.abs_diff_eq(held, 1e-4)));
    assert!(guest.app.position("Cube") == start && held != start);
    guest.app.select(&["Cube"]);
    assert!(
        guest
            .app
            .run("edit.delete", "")
            .unwrap_err()
            .contains("Somebody else is dragging")
    );

    host.app.release();
    guest.until(|app| app.position("Cube") == held);
    guest.app.command("add.sphere");
    host.until(|app| app.tree() == "Cube Sphere");
    host.app.keys("Ctrl+Z");
    guest.until(|app| app.position("Cube") == start);
    assert_eq!(guest.app.document_text(), host.app.document_text());
    assert_eq!(guest.app.tree(), "Cube Sphere");
}

#[test]
fn a_viewer_follows_and_cannot_edit_and_is_told_when_it_is_over() {
    let mut host = hosting(with_a_cube);
    host.app.click("Copy Invitation to View");
    let mut guest = Person::joining(&host.app.clipboard);
    assert!(
        guest
            .app
            .run("add.sphere", "")
            .unwrap_err()
            .contains("viewing only")
    );
    guest.until(|app| app.editor.locate("Follow").is_some());
    guest.app.click("Follow");
    host.app.command("view.top");
    let camera = *host.app.editor.viewpoint().unwrap().camera();
    guest.until(|app| *app.editor.viewpoint().unwrap().camera() == camera);

    host.app.click("Stop Sharing");
    guest.until(|app| app.shows("the host has ended the session"));
    assert_eq!(guest.app.tree(), "Cube");
}

#[test]
fn others_see_the_head_and_hands_of_somebody_in_vr_until_they_leave() {
    let mut host = hosting(with_a_cube);
    let mut guest = Person::joining(&host.app.clipboard);
    let overhead = "(target: (0, 0, 0), yaw: 0, pitch: 0.6, distance: 9, projection: Perspective)";
    for person in [&mut host, &mut guest] {
        person.app.run("view.set_camera", overhead).unwrap();
    }
    let headset = SyntheticHeadset::new(UVec2::splat(64), None);
    let (head, hand) = (vec3(0.0, 0.0, 1.6), vec3(0.4, 0.3, 1.1));
    let controller = Controller {
        stage_from_aim: looking_at(hand, Vec3::Y * 3.0),
        ..Controller::default()
    };
    let tracking = Tracking {
        eyes: SyntheticHeadset::eyes(looking_at(head, head + Vec3::Y)),
        hands: [None, Some(controller)],
    };
    host.app
        .editor
        .perform(EnterSyntheticVr(headset.clone()))
        .unwrap();
    headset.report(Ok(Status::Due(tracking.into())));
    host.app.send(Event::Woken);

    // The host stands 3 m short of what the camera looked at.
    let has_line_to = |app: &mut Harness, on_stage: Vec3| {
        let place = app.pixel(on_stage - Vec3::Y * 3.0);
        let is_near = |item: &Clipped| matches!(item.primitive, Primitive::Line { to, .. } if to.distance(place) < 0.5);
        app.editor.frame().list.iter().any(is_near)
    };
    guest.until(|app| has_line_to(app, hand) && has_line_to(app, head + vec3(0.09, 0.06, 0.04)));
    host.app.command("vr.toggle");
    guest.until(|app| !has_line_to(app, hand));
}

#[test]
fn every_sample_arrives_whole() {
    for sample in maquette_workbench::samples::sample_names() {
        let host = hosting(|app| app.open(Path::new(&format!("sample:{sample}"))).unwrap());
        assert!(
            Person::joining(&host.app.clipboard).app.document_text() == host.app.document_text(),
            "{sample}"
        );
    }
}

struct Server(Child, String);

impl Server {
    fn start(folder: &Path, options: &[&str]) -> Self {
        let command = maquette(folder)
            .args(["serve", "a.level"])
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut child = command.unwrap();
        let invitation = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self(child, invitation)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_server_keeps_what_it_acknowledged_although_it_is_killed() {
    let folder = TempDir::new().unwrap();
    let run =
        |arguments: &[&str], status| expect_status(maquette(folder.path()).args(arguments), status);
    let spheres = || {
        fs::read_to_string(folder.path().join("a.level"))
            .unwrap()
            .matches("Solid(Sphere")
            .count()
    };
    run(&["convert", "sample:courtyard", "a.level"], 0);
    fs::write(folder.path().join("add.ron"), r#"[Command("add.sphere")]"#).unwrap();
    let (before, server) = (spheres(), Server::start(folder.path(), &[]));
    let invitation = server.1.clone();
    (0..2).for_each(|_| _ = run(&["run", "add.ron", "--join", &invitation], 0));
    assert_eq!(spheres(), before + 2);

    let mut guest = Person::joining(&invitation);
    guest.app.command("add.sphere");
    guest.until(|app| app.shows("The host has all your edits"));
    drop(server);
    let server = Server::start(folder.path(), &[]);
    assert_eq!((&server.1, spheres()), (&invitation, before + 3));

    drop(server);
    let _server = Server::start(folder.path(), &["--revoke"]);
    assert!(
        run(&["run", "add.ron", "--join", &invitation], 2)
            .1
            .contains("revoked")
    );
}

#[test]
fn what_is_being_typed_stays_on_its_line_when_another_removes_an_earlier_one() {
    let mut host = hosting(|app| {
        app.command("kotor.new_module");
        app.command("kotor.new_dialogue");
        app.fill("Resref", "talk");
        for text in ["One", "Two", "Three"] {
            app.click_all(&["Start", "Add Entry"]);
            app.type_text(text);
            app.keys("Enter");
        }
    });
    let mut guest = Person::joining(&host.app.clipboard);
    guest.app.command("kotor.open_dialogue");
    guest.app.fill("Search", "talk");
    guest.app.click_all(&["Two", "Text"]);
    guest.app.keys("End");
    guest.app.type_text(" and");
    host.app.command("kotor.open_dialogue");
    host.app.fill("Search", "talk");
    host.app.click_all(&["One", "Delete Line"]);
    guest.until(|app| app.editor.locate("One").is_none());
    guest.app.type_text(" more");
    guest.app.keys("Enter");
    assert!(guest.app.shows("Two and more") && guest.app.shows("Three"));
}
