//! KotOR's files on the command line, with an installation that the tests make.

#[path = "../editor/kotor/tests/kotor/fixture/mod.rs"]
pub mod fixture;

use std::fs;

use maquette_kotor::formats::{Bwm, TwoDa};
use maquette_scene::load_image;
use serde_json::Value;

use self::fixture::Fixture;
use crate::program::{expect_status, maquette};

#[track_caller]
fn run(fixture: &Fixture, arguments: &str, status: i32) -> (String, String) {
    expect_status(maquette(fixture.root()).args(arguments.split(' ')), status)
}

#[track_caller]
fn json(fixture: &Fixture, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&run(fixture, arguments, status).0).unwrap()
}

#[test]
fn a_module_is_counted_checked_and_converted_without_loss() {
    let fixture = Fixture::new();
    let info = json(&fixture, "info game/Modules/Tiny.rim --json", 0);
    assert_eq!(
        (&info["rooms"], &info["walkmesh"]["walkable"]),
        (&2.into(), &4.into())
    );
    run(&fixture, "convert game/Modules/Tiny.rim tiny.mod", 0);
    run(&fixture, "convert tiny.mod tiny.level --game game", 0);
    run(&fixture, "convert tiny.level again.mod --game game", 0);
    assert!(
        fs::read(fixture.path("again.mod")).unwrap() == fs::read(fixture.path("tiny.mod")).unwrap()
    );
    assert_eq!(
        json(&fixture, "info tiny.level --json", 0)["triangles"],
        info["triangles"]
    );

    fixture.write("game/Override/GUARD.utc", b"");
    assert!(
        run(&fixture, "check tiny.mod --game game", 0)
            .0
            .contains("[overridden]")
    );
    assert!(
        run(&fixture, "convert tiny.mod game/Modules/Tiny.rim", 2)
            .1
            .contains("never written")
    );
    assert!(
        run(&fixture, "info tiny.mod --game kits", 2)
            .1
            .contains("no chitin.key")
    );
}

#[test]
fn a_plan_needs_its_kits_and_is_then_built_and_drawn() {
    let fixture = Fixture::new();
    fs::rename(fixture.path("kits"), fixture.path("elsewhere")).unwrap();
    assert!(
        run(&fixture, "build plan.indoor -o cells.mod", 1)
            .1
            .contains("the kit “Gaol”")
    );
    assert!(!fixture.path("cells.mod").exists());
    assert_eq!(
        run(
            &fixture,
            "build plan.indoor -o cells.mod --kits elsewhere --target k2",
            0
        )
        .0,
        "warp cells\n"
    );
    run(
        &fixture,
        "render cells.mod -o cells.png --size 64x64 --background 000000",
        0,
    );
    let picture = load_image(&fixture.path("cells.png")).content.unwrap();
    assert!(
        picture.rgba().as_chunks().0.contains(&[0, 99, 0, 255]),
        "the texture times the lightmap"
    );
}

#[test]
#[cfg(unix)]
fn launching_installs_the_module_and_starts_the_command() {
    let fixture = Fixture::new();
    let launch = "build sample:outpost -o outpost.mod --game game --launch --launch-with";
    assert!(
        run(&fixture, &format!("{launch} ./no-such-game"), 2)
            .1
            .contains("cannot start it")
    );
    let (warp, log) = run(&fixture, &format!("{launch} true"), 0);
    assert!(warp == "warp outpost\n" && log.contains("“Great Hall” is outpost_room0"));
    assert_eq!(
        json(&fixture, "info game/Modules/outpost.mod --json", 0)["walkmesh"]["islands"],
        json(&fixture, "info sample:outpost --json", 0)["walkmesh"]["islands"]
    );
}

#[test]
fn a_built_outpost_has_no_problems_of_its_own() {
    let fixture = Fixture::new();
    run(&fixture, "build sample:outpost -o outpost.mod", 0);
    let report = run(&fixture, "check outpost.mod", 0).0;
    assert!(
        report
            .trim()
            .lines()
            .all(|line| line.ends_with("[no_installation]")),
        "{report}"
    );
}

#[test]
fn a_plain_level_is_checked_for_its_transitions_and_in_a_game_for_its_scripts() {
    let fixture = Fixture::new();
    run(&fixture, "check sample:outpost", 0);
    let report = run(&fixture, "check sample:outpost --game game", 1).0;
    assert!(report.contains("sound_alarm.ncs"), "{report}");
    let log = run(
        &fixture,
        "build sample:outpost -o outpost.mod --game game",
        0,
    )
    .1;
    assert_eq!(log.matches("sound_alarm.ncs").count(), 1, "{log}");

    run(&fixture, "convert sample:outpost outpost.level", 0);
    let level = fs::read_to_string(fixture.path("outpost.level")).unwrap();
    fixture.write(
        "outpost.level",
        level.replace("on_enter", "to_module").as_bytes(),
    );
    assert!(
        run(&fixture, "check outpost.level", 1)
            .0
            .contains("[bad_transition]")
    );
    assert!(
        run(&fixture, "build outpost.level -o lost.mod", 1)
            .1
            .contains("[bad_transition]")
    );
}

#[test]
fn with_a_game_a_plain_level_is_warned_of_what_would_stop_its_build() {
    let fixture = Fixture::new();
    let camera = |id| format!(r#"(id: "{id}", name: "Camera {id}", kind: Entity("camera")),"#);
    let cameras = String::from_iter((10..70).map(camera));
    let level = format!("(version: 1, workspace: Level, nodes: [{cameras}])");
    fixture.write("many.level", level.as_bytes());
    for (game, is_warned) in [("", false), (" --game game", true)] {
        let (report, _) = run(&fixture, &format!("check many.level{game}"), 0);
        assert_eq!(report.contains("[too_many_cameras]"), is_warned);
    }
}

#[test]
fn kit_rooms_whose_floors_stop_short_can_be_walked_between() {
    let fixture = Fixture::new();
    let path = fixture.path("kits/Gaol/narrow.wok");
    let mut floor = Bwm::read(&fs::read(&path).unwrap()).unwrap();
    floor
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.x *= 0.99);
    fs::write(path, floor.write()).unwrap();
    assert_eq!(
        json(&fixture, "info plan.indoor --json", 0)["walkmesh"]["islands"],
        1
    );
}

#[test]
fn generated_floors_are_not_said_to_part_at_doorways() {
    let fixture = Fixture::new();
    for option in ["", " --by-room"] {
        run(
            &fixture,
            &format!("walkmesh generate sample:outpost -o made.level{option}"),
            0,
        );
        let log = run(&fixture, "build made.level -o made.mod", 0).1;
        assert!(
            !log.contains("do not meet") && !log.contains("left out"),
            "{log}"
        );
    }
}

#[test]
fn scripts_are_compiled_and_an_error_is_placed_in_its_include() {
    let fixture = Fixture::new();
    fixture.write(
        "src/good.nss",
        b"#include \"Shared\"\r\nvoid main() { Pay(); }",
    );
    fixture.write(
        "inc/shared.nss",
        b"void Pay() {\n  GiveGoldToCreature(GetFirstPC(), 5);\n}",
    );
    run(
        &fixture,
        "compile src/good.nss -I inc -o out --game game",
        0,
    );
    let compiled = fs::read(fixture.path("out/good.ncs")).unwrap();
    assert!(compiled.starts_with(b"NCS V1.0"));

    fixture.write(
        "inc/shared.nss",
        b"void Pay() {\n  GiveGoldToCreature(GetFirstPC(), 5.0);\n}",
    );
    let report = json(
        &fixture,
        "compile src/good.nss -I inc -o out --game game --json",
        1,
    );
    let problem = &report[0]["problems"][0];
    assert!(problem["file"].as_str().unwrap().ends_with("shared.nss"));
    assert_eq!(
        (&problem["line"], &problem["column"]),
        (&2.into(), &36.into())
    );
    assert_eq!(fs::read(fixture.path("out/good.ncs")).unwrap(), compiled);
    assert!(
        run(&fixture, "compile src/good.nss", 2)
            .1
            .contains("no nwscript.nss")
    );
}

#[test]
fn two_folders_make_a_patch_that_is_installed_and_taken_out() {
    let fixture = Fixture::new();
    let (_, table) = fixture::game_data()
        .into_iter()
        .find(|(name, _)| name == "heads.2da")
        .unwrap();
    let mut edited = TwoDa::read(&table).unwrap();
    let row = edited.add_row(None);
    edited.set(row, 0, "mine");
    fixture.write("old/heads.2da", &table);
    fixture.write("new/heads.2da", &edited.write().unwrap());
    run(&fixture, "patch old old -o same", 1);
    run(&fixture, "patch old new -o mod", 0);
    assert!(run(&fixture, "install-patch mod", 2).1.contains("--game"));
    run(&fixture, "install-patch mod --game game", 0);
    let installed = fixture.path("game/Override/heads.2da");
    assert_eq!(TwoDa::read(&fs::read(&installed).unwrap()).unwrap(), edited);
    run(&fixture, "uninstall-patch --game game", 0);
    assert!(!installed.exists() && !fixture.path("same").exists());
}
