//! KotOR's files on the command line, with an installation that the tests make.

#[path = "../editor/kotor/tests/kotor/fixture/mod.rs"]
pub mod fixture;

use std::fs;

use maquette_scene::load_image;
use serde_json::Value;

use self::fixture::Fixture;
use crate::harness::{expect_status, maquette};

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
