//! Terrain mode through the pointer and the keys, and terrain in files.

use std::{fs, time::Duration};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use image::{ImageBuffer, Luma};
use maquette_nav::{Level, Link, Settings, generate};
use maquette_scene::{
    Document, Graph, Kind, NodeId, Position, Progress, Walkmesh, load, save, to_text,
};
use maquette_terrain::HeightField;
use maquette_ui::{Button, Event, Phase};
use tempfile::TempDir;

use crate::{
    harness::Harness,
    program::{expect_status, maquette},
};

/// Level ground of 64 m, seen from above.
fn meadow() -> Harness {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["Terrain", "Add Terrain"]);
    app.run("terrain.resample", "64").unwrap();
    app.fill("Across", "64");
    app.command("view.top");
    app.command("view.frame_all");
    app
}

impl Harness {
    fn field(&self) -> &HeightField {
        &self.node("Terrain").node.terrain().unwrap().field
    }

    fn height(&self, x: f32, y: f32) -> f32 {
        self.field().height_at(vec2(x, y)).unwrap()
    }

    fn surface(&self, x: f32, y: f32) -> u32 {
        let level = Level::new(self.graph(), self.editor.document().unwrap().surfaces());
        let face = level.under(vec3(x, y, 100.0)).unwrap().face;
        level.parts()[face.part].mesh.face(face.face).material
    }

    fn generated_walkmesh(&self) -> &Walkmesh {
        let Kind::Walkmesh(mesh) = &self.node("Walkmesh").node.kind else {
            panic!("it is no walkmesh")
        };
        mesh
    }
}

#[test]
fn a_stroke_is_one_step_and_what_stands_on_the_ground_rises_with_it() {
    let mut app = meadow();
    app.keys("C");
    app.drag_between(Vec3::X * -10.0, Vec3::X * 10.0);
    app.run("add.at", r#"("add.creature", (1, 1, 0))"#).unwrap();
    app.command("mode.terrain");
    let before = app.document_text();
    assert!(before.matches("Pine").count() > 3);

    app.keys("R");
    app.drag_between(Vec3::X * -10.0, Vec3::X * 10.0);
    assert!(app.height(0.0, 0.0) > 1.0 && app.height(0.0, 13.0) == 0.0);
    let standing = app
        .graph()
        .iter()
        .filter(|(_, placed)| matches!(placed.node.kind, Kind::Instance(_) | Kind::Entity(_)));
    for at in standing.map(|(_, placed)| placed.world_from_node.translation) {
        assert!((at.z - app.height(at.x, at.y)).abs() < 1e-3, "{at}");
    }
    app.keys("Ctrl+Z");
    assert!(app.document_text() == before);

    app.keys("C");
    app.click("Clear this prop away");
    app.drag_between(Vec3::X * -20.0, Vec3::X * 20.0);
    assert!(!app.document_text().contains("Pine"));
}

#[test]
fn a_road_is_drawn_by_clicks_and_can_be_moved_widened_and_removed() {
    let mut app = meadow();
    app.command("terrain.generate");
    let land = app.field().clone();
    app.keys("D");
    for x in [-24.0, 0.0, 24.0] {
        app.click_at(Button::Left, Vec3::X * x);
        app.rest();
    }
    let is_level =
        |app: &Harness, y: f32| (app.height(0.0, y - 1.0) - app.height(0.0, y + 1.0)).abs() < 0.05;
    assert_eq!(app.field().setup().splines[0].points.len(), 3);
    assert!(is_level(&app, 0.0) && !is_level(&app, 16.0));

    app.drag_between(Vec3::ZERO, Vec3::Y * 16.0);
    assert!(is_level(&app, 16.0));
    assert_eq!(
        app.field().height_at(Vec2::ZERO),
        land.height_at(Vec2::ZERO)
    );
    app.fill("Width", "9");
    assert_eq!(app.field().setup().splines[0].width, 9.0);
    app.click("Remove");
    assert!(*app.field() == land);
    app.keys("Delete");
    assert!(*app.field() == land);
}

#[test]
fn a_walkmesh_that_follows_keeps_its_paint_and_is_undone_with_the_edit() {
    const GRASS: u32 = 3;
    const DIRT: u32 = 1;
    const STONE: u32 = 4;
    let mut app = meadow();
    app.command("walkmesh.follow");
    app.keys("P");
    app.click_at(Button::Left, vec3(1.0, 2.0, 0.0));
    assert_eq!(
        [app.surface(1.0, 2.0), app.surface(20.0, 20.0)],
        [STONE, GRASS]
    );
    let painted = app.document_text();

    app.command("mode.terrain");
    let stroke = |effect, at| {
        format!(
            "(effect: {effect}, brush: (radius: 12, strength: 1, falloff: 0.9), at: [{at}, {at}, {at}])"
        )
    };
    app.run("terrain.stroke", &stroke("Raise", "(0, 0)"))
        .unwrap();
    let whole = generate(
        app.editor.document().unwrap(),
        &Settings::default(),
        &Progress::default(),
    )
    .unwrap();
    assert!(
        app.generated_walkmesh()
            .vertices()
            .eq(whole.meshes[0].mesh.vertices())
    );
    assert!(app.generated_walkmesh().bounds().max.z > 2.0);
    assert_eq!(
        [app.surface(1.0, 2.0), app.surface(-8.0, -8.0)],
        [STONE, GRASS]
    );

    app.run("terrain.stroke", &stroke("Paint(1)", "(20, 20)"))
        .unwrap();
    assert_eq!(app.surface(20.0, 20.0), DIRT);
    app.keys("Ctrl+Z Ctrl+Z");
    assert!(app.document_text() == painted);

    app.command("mode.walkmesh");
    app.keys("Ctrl+A");
    app.run("arrange.move", "(0, 0, 1)").unwrap();
    app.rest();
    assert_eq!(app.generated_walkmesh().bounds().min.z, 1.0);
    assert!(app.shows("no longer follows"));
}

#[test]
fn terrain_is_saved_whole_and_damage_is_named() {
    let folder = TempDir::new().unwrap();
    let (valley, path) = (
        load("sample:valley".as_ref(), &Progress::default()).unwrap(),
        folder.path().join("valley.level"),
    );
    let text = to_text(&valley, Some(&path));
    fs::write(&path, &text).unwrap();
    assert!(load(&path, &Progress::default()).unwrap() == valley);

    for (old, new, cause) in [
        (
            "((1, 1), \"eA",
            "((1, 1), \"AA",
            "chunk (1, 1) of heights is damaged",
        ),
        (
            "((1, 1), \"eA",
            "((1, 99), \"eA",
            "chunk (1, 99) of heights is beyond its edge",
        ),
        ("size: (257, 257)", "size: (257, 100000)", "from 2 to 8,193"),
    ] {
        assert!(text.contains(old));
        fs::write(&path, text.replacen(old, new, 1)).unwrap();
        let error = load(&path, &Progress::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn heights_come_back_exactly_from_every_kind_of_height_map() {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &str, status| {
        expect_status(maquette(folder.path()).args(arguments.split(' ')), status).1
    };
    let file = |name| folder.path().join(name);
    let mut random = fastrand::Rng::with_seed(1);
    let noise = ImageBuffer::from_fn(100, 70, |_, _| Luma([random.u16(..)]));
    noise.save(file("noise.png")).unwrap();
    run(
        "terrain import noise.png -o noise.level --size 198 --height 0.5",
        0,
    );
    run("terrain export noise.level -o back.png", 0);
    assert!(image::open(file("back.png")).unwrap().into_luma16() == noise);
    assert!(run("terrain export noise.level -o back.raw", 2).contains("only a square"));

    // It rises to the north, which is its first row.
    let slope = Vec::from_iter(
        (0..65 * 65).map(|index: u32| (65_000 - index / 65 * 1001 + index % 65 * 7) as u16),
    );
    let usual = Vec::from_iter(slope.iter().flat_map(|level| level.to_le_bytes()));
    for bytes in [
        usual.clone(),
        slope.iter().flat_map(|level| level.to_be_bytes()).collect(),
    ] {
        fs::write(file("slope.raw"), bytes).unwrap();
        run(
            "terrain import slope.raw -o slope.level --size 128 --height 65.535",
            0,
        );
        run("terrain export slope.level -o back.r16", 0);
        assert!(fs::read(file("back.r16")).unwrap() == usual);
    }
    let graph = Graph::new(&load(&file("slope.level"), &Progress::default()).unwrap());
    assert_eq!(
        [graph.bounds().min.xy(), graph.bounds().max.xy()],
        [Vec2::splat(-64.0), Vec2::splat(64.0)]
    );
    let field = &graph.iter().next().unwrap().1.node.terrain().unwrap().field;
    assert!((field.height_at(vec2(-64.0, 64.0)).unwrap() - 65.0).abs() < 1e-3);

    fs::write(file("cut.raw"), &usual[10..]).unwrap();
    assert!(
        run("terrain import cut.raw -o x.level --size 1 --height 1", 2).contains("not a square")
    );
    assert!(
        run(
            "terrain import slope.raw -o x.level --size -5 --height 1",
            2
        )
        .contains("apart")
    );
    assert!(run("terrain export sample:outpost -o x.png", 2).contains("no terrain"));
}

#[test]
fn an_export_has_the_ground_that_the_editor_has() {
    let folder = TempDir::new().unwrap();
    let outdoor = load("sample:level/outdoor".as_ref(), &Progress::default()).unwrap();
    let ground = |document: &Document| {
        let graph = Graph::new(document);
        [vec2(3.3, 1.2), vec2(-46.2, 45.1), vec2(47.3, 12.4)].map(|at| {
            let ray = maquette_geom::Ray {
                origin: at.extend(99.0),
                direction: Vec3::NEG_Z,
            };
            graph
                .cast(ray, &|slot| graph[slot].node.has_surface())
                .unwrap()
                .point()
        })
    };
    for name in ["outdoor.glb", "outdoor.obj"] {
        let (_, notes) = expect_status(
            maquette(folder.path()).args(["convert", "sample:level/outdoor", name]),
            0,
        );
        assert!(notes.contains("Terrain became meshes"), "{notes}");
        let back = maquette_interchange::open(
            &folder.path().join(name),
            &mut maquette_scene::Ids::seeded(0),
            &Progress::default(),
        );
        for (own, its) in ground(&outdoor)
            .into_iter()
            .zip(ground(&back.unwrap().document))
        {
            assert!(own.distance(its) < 0.01, "{name}: {own} and {its}");
        }
    }
}

#[test]
fn a_walkmesh_on_hills_has_no_steep_face_and_is_within_a_step_of_the_ground() {
    let mut app = meadow();
    app.run("terrain.generate", "(landform: Hills, seed: 3, height: 10)")
        .unwrap();
    app.command("walkmesh.generate");
    let (mesh, field) = (app.generated_walkmesh(), app.field());
    let gap = |at: Vec3| {
        field
            .height_at(at.xy())
            .map_or(0.0, |ground| (at.z - ground).abs())
    };
    let widest = mesh.vertices().map(gap).fold(0.0, f32::max);
    assert!(widest < Settings::default().climb, "{widest}");
    let is_steep = |[a, b, c]: [Vec3; 3]| {
        (b - a).cross(c - a).normalize().z < 0.5
            && a.z.max(b.z).max(c.z) - a.z.min(b.z).min(c.z) > 0.5
    };
    assert!(!mesh.faces().any(|face| is_steep(mesh.triangle(face))));
}

#[test]
fn each_end_of_a_link_stays_on_the_ground() {
    let mut app = meadow();
    app.run(
        "walkmesh.add_links",
        "[(kind: Jump, ends: ((0, 0, 0), (20, 0, 0)), is_two_way: true)]",
    )
    .unwrap();
    for x in [0, 20] {
        let stroke = format!(
            "(effect: Raise, brush: (radius: 8, strength: 1, falloff: 0.9), at: [({x}, 0)])"
        );
        app.run("terrain.stroke", &stroke).unwrap();
        let graph = app.graph();
        let link = graph
            .iter()
            .find_map(|(slot, _)| maquette_nav::Link::of(graph, slot))
            .unwrap();
        assert!(app.height(x as f32, 0.0) > 0.3);
        for end in link.ends {
            assert!((end.z - app.height(end.x, end.y)).abs() < 1e-3, "{link:?}");
        }
    }
}

#[test]
fn undo_to_a_step_that_the_walkmesh_never_caught_up_with_brings_it_up_to_date_and_keeps_redo() {
    let mut app = meadow();
    app.command("walkmesh.follow");
    app.command("mode.terrain");
    let flat = app.document_text();
    let is_right = |app: &Harness| {
        let whole = generate(
            app.editor.document().unwrap(),
            &Settings::default(),
            &Progress::default(),
        );
        app.generated_walkmesh()
            .vertices()
            .eq(whole.unwrap().meshes[0].mesh.vertices())
    };
    // The editor's own `run` waits for no worker.
    for at in ["(-15, 0)", "(15, 0)"] {
        let stroke = format!(
            "(effect: Raise, brush: (radius: 12, strength: 1, falloff: 0.9), at: [{at}, {at}])"
        );
        app.editor.run("terrain.stroke", &stroke).unwrap();
    }
    app.rest();
    let both = app.document_text();
    assert!(is_right(&app));

    app.keys("Ctrl+Z");
    assert!(app.height(-15.0, 0.0) > 1.0 && app.height(15.0, 0.0) == 0.0 && is_right(&app));
    app.keys("Ctrl+Z");
    assert!(app.document_text() == flat);
    app.command("edit.redo");
    assert!(is_right(&app));
    app.command("edit.redo");
    assert!(app.document_text() == both);
}

#[test]
fn a_brush_that_is_held_still_builds_up_as_one_step() {
    let mut app = meadow();
    app.keys("R");
    let at = app.pixel(Vec3::ZERO);
    app.move_to(at);
    app.send(Event::ButtonPressed(Button::Left));
    app.wait(Duration::from_millis(1250));
    app.release();
    let one_dab = 12.0 * 0.06 * 0.5;
    assert!(
        (app.height(0.0, 0.0) - 10.0 * one_dab).abs() < 0.05,
        "{}",
        app.height(0.0, 0.0)
    );
    app.wait(Duration::from_secs(1));
    app.keys("Ctrl+Z");
    assert_eq!(app.height(0.0, 0.0), 0.0);
}

#[test]
fn a_finger_sculpts() {
    let mut app = meadow();
    for (phase, x) in [
        (Phase::Down, -10.0),
        (Phase::Moved, -5.0),
        (Phase::Moved, 10.0),
        (Phase::Up, 10.0),
    ] {
        let at = app.pixel(Vec3::X * x);
        app.send(Event::Touched {
            finger: 0,
            phase,
            at,
        });
        app.wait(Duration::from_millis(30));
    }
    assert!(app.height(0.0, 0.0) > 1.0 && app.height(0.0, 13.0) == 0.0);
    app.keys("Ctrl+Z");
    assert_eq!(app.height(0.0, 0.0), 0.0);
}

#[test]
fn a_wall_that_is_drawn_down_into_a_pond_reaches_its_bed() {
    let mut app = meadow();
    let stroke =
        "(effect: Lower, brush: (radius: 20, strength: 1, falloff: 1), at: [(0, 0), (0, 0)])";
    app.run("terrain.stroke", stroke).unwrap();
    app.run("terrain.water", "-0.5").unwrap();
    app.command("mode.arrange");
    app.click("Wall Tool");
    app.drag_between(Vec3::X * -25.0, Vec3::ZERO);
    let wall = app.bounds("Wall");
    assert!(
        (wall.min.z - app.height(0.0, 0.0)).abs() < 0.02 && wall.max.z == 3.0,
        "{wall:?}"
    );

    app.keys("Ctrl+Z");
    app.click("Box Tool");
    app.drag_between(Vec3::ZERO, vec3(3.0, 3.0, 0.0));
    assert!((app.bounds("Box").min.z - app.height(0.0, 0.0)).abs() < 0.02);
}

#[test]
fn the_first_hills_and_water_suit_the_outdoor_template() {
    let mut app = Harness::new();
    app.command("file.new_outdoor");
    app.command("mode.terrain");
    let ground = |app: &Harness| app.node("Ground").node.terrain().unwrap().field.clone();
    app.click("Still water");
    assert!(ground(&app).water().is_none() && app.shows("above the water"));

    app.keys("Ctrl+Z");
    app.command("terrain.generate");
    app.click("Still water");
    let hills = ground(&app);
    let share = |test: &dyn Fn(IVec2) -> bool| {
        hills.area().places().filter(|&at| test(at)).count() as f32 / (97.0 * 97.0)
    };
    assert!((0.05..0.15).contains(&share(&|at| hills.water_depth(at) > 0.0)));
    assert!(share(&|at| hills.normal(at, 1).z > 0.8) > 0.95);
}

#[test]
fn a_link_that_ends_off_the_walkmesh_is_a_problem_with_a_fix() {
    let folder = TempDir::new().unwrap();
    let mut app = meadow();
    app.command("walkmesh.generate");
    let mut document = app.editor.document().unwrap().clone();
    let link = Link::between([Vec3::X * 28.0, Vec3::X * 36.0]).node();
    document
        .alter(|tx| tx.insert(Position::LastIn(NodeId::ROOT), link))
        .unwrap();
    save(&document, &folder.path().join("link.level")).unwrap();
    app.open(&folder.path().join("link.level")).unwrap();
    app.wait(Duration::from_secs(2));
    assert!(app.shows("m off the walkmesh, so no path can use it"));

    app.click("Put It on the Mesh");
    app.wait(Duration::from_secs(2));
    assert!(!app.shows("off the walkmesh"));
    assert_eq!(app.position("Jump"), Vec3::X * 28.0);
}

#[test]
fn sculpted_heights_are_exported_from_black_to_white_and_info_has_the_terrain() {
    let folder = TempDir::new().unwrap();
    let run = |line: &str| {
        maquette(folder.path())
            .args(line.split(' '))
            .output()
            .unwrap()
            .stdout
    };
    run("terrain export sample:level/outdoor -o heights.png");
    let picture = image::open(folder.path().join("heights.png"))
        .unwrap()
        .into_luma16();
    assert_eq!(
        [picture.iter().min(), picture.iter().max()],
        [Some(&0), Some(&u16::MAX)]
    );

    let info = String::from_utf8(run("info sample:level/outdoor")).unwrap();
    assert!(
        info.contains("terrain    Ground: 97 × 97 heights, 96.0 × 96.0 m, materials: 4"),
        "{info}"
    );
}

#[test]
#[ignore = "it takes half a minute"]
fn the_valley_builds_into_a_module_of_a_reasonable_size_though_its_river_runs_under_a_bridge() {
    let folder = TempDir::new().unwrap();
    let built = maquette(folder.path())
        .args(["convert", "sample:valley", "v.mod"])
        .output()
        .unwrap();
    assert!(built.status.success(), "{built:?}");
    assert!(fs::metadata(folder.path().join("v.mod")).unwrap().len() < 50_000_000);
}
