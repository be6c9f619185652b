//! The program's commands, run as a script would run them.

use std::fs;

use maquette_scene::load_image;
use serde_json::Value;
use tempfile::TempDir;

use crate::program::{expect_status, maquette};

struct Shell(TempDir);

impl Shell {
    fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> (String, String) {
        expect_status(maquette(self.0.path()).args(arguments.split(' ')), status)
    }

    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(arguments, status).0).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

const QUAD: &str = "mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 2 1 -3\nv 0 1 -3\nf 1 2 3 4\n";

#[test]
fn every_sample_is_clean_and_is_stored_as_it_would_be_saved() {
    let shell = Shell::with_files(&[]);
    let (names, _) = shell.run("samples", 0);
    assert_eq!(names.lines().count(), maquette_assets::SAMPLES.len());
    for (name, text) in maquette_assets::SAMPLES {
        assert_eq!(
            shell.json(&format!("check sample:{name} --json"), 0)["problems"],
            Value::Array(vec![])
        );
        shell.run(&format!("convert sample:{name} copy.level"), 0);
        assert_eq!(shell.read("copy.level"), text);
    }
}

#[test]
fn info_counts_and_measures_in_the_documents_coordinates() {
    let shell = Shell::with_files(&[("quad.obj", QUAD)]);
    let info = shell.json("info quad.obj --json", 0);
    assert_eq!(
        (&info["triangles"], &info["shapes"]),
        (&2.into(), &0.into())
    );
    assert_eq!(info["bounds"]["max"], serde_json::json!([2.0, 3.0, 1.0]));
    assert!(shell.run("info quad.obj", 0).1.contains("gone.mtl"));
}

#[test]
fn check_tells_warnings_errors_and_unusable_files_apart() {
    let lost = r#"(version: 1, workspace: Level, resources: [Prefab(id: "b", path: "gone.prop")],
        nodes: [(id: "a", name: "Lost", kind: Instance(prefab: "b"))])"#;
    let shell = Shell::with_files(&[("quad.obj", QUAD), ("lost.level", lost), ("bad.prop", "(")]);

    assert_eq!(
        shell.json("check quad.obj --json", 0)["problems"][0]["severity"],
        "warning"
    );
    let problem = &shell.json("check lost.level --json", 1)["problems"][0];
    assert_eq!(
        (&problem["code"], &problem["node"]),
        (&"missing_file".into(), &"a".into())
    );
    let (found, errors) = shell.run("check bad.prop lost.level", 2);
    assert!(
        found.contains("gone.prop") && errors.contains("bad.prop, line 1"),
        "{found}{errors}"
    );
}

#[test]
fn render_writes_the_size_asked_for_and_compares_with_a_reference() {
    let shell = Shell::with_files(&[]);
    shell.run(
        "render sample:rocket -o a.png --size 60x40 --scale 2 --background 00000000",
        0,
    );
    let picture = load_image(&shell.0.path().join("a.png")).content.unwrap();
    assert_eq!(picture.size().to_array(), [120, 80]);
    assert_eq!(
        (picture.rgba()[3], picture.rgba()[(40 * 120 + 60) * 4 + 3]),
        (0, 255)
    );

    shell.run(
        "render sample:rocket -o b.png --size 120x80 --background 00000000 --compare a.png",
        0,
    );
    shell.run(
        "render sample:courtyard -o b.png --size 120x80 --compare a.png",
        1,
    );
    let file = |name| shell.0.path().join(name);
    assert!(file("b.diff.png").exists());

    // Only an earlier picture of differences is replaced, and never the reference.
    let compare = "render sample:courtyard -o b.png --size 120x80 --compare a.png";
    shell.run(compare, 1);
    assert!(!file("b.diff-2.png").exists());
    std::fs::copy(file("a.png"), file("b.diff.png")).unwrap();
    shell.run(compare, 1);
    assert!(file("b.diff-2.png").exists());
    shell.run(&compare.replace("b.png", "a.png"), 2);
    let [reference, copy] = ["a.png", "b.diff.png"].map(|name| std::fs::read(file(name)).unwrap());
    assert!(reference == copy);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_only_drawing_fails_and_says_what_to_install() {
    let shell = Shell::with_files(&[("script.ron", r#"[Command("file.new_prop")]"#)]);
    let run = |arguments: &str, status| {
        expect_status(
            maquette(shell.0.path())
                .env("WGPU_BACKEND", "metal")
                .args(arguments.split(' ')),
            status,
        )
    };
    assert!(
        run("render sample:rocket -o a.png", 2)
            .1
            .contains("mesa-vulkan-drivers")
    );
    run("run script.ron", 0);
}

#[test]
fn a_script_edits_saves_and_takes_screenshots() {
    let script = r#"[
        CommandWith("select.named", ["Crate"]),
        CommandWith("arrange.move", (0, 0, 2)),
        Key("F2"), Type("Lifted"), Key("Enter"),
        Click("Add"), Click("Torus"),
        Drag("Z handle", (0, -40)),
        CommandWith("file.save_to", "out.level"),
        Resize(640, 400, 1.0), Screenshot("shot.png"),
    ]"#;
    let shell = Shell::with_files(&[("script.ron", script)]);
    shell.run("run script.ron sample:courtyard", 0);
    let first = shell.read("out.level");
    assert!(
        first.contains(r#"name: "Lifted", position: (4.2, -3.4, 2.58)"#)
            && first.contains(r#"name: "Torus""#)
    );
    assert_eq!(
        load_image(&shell.0.path().join("shot.png"))
            .content
            .unwrap()
            .size()
            .x,
        640
    );

    shell.run("run script.ron sample:courtyard", 0);
    assert_eq!(shell.read("out.level"), first);
}

#[test]
fn unusable_input_exits_with_2_and_names_the_cause() {
    let shell = Shell::with_files(&[
        (
            "script.ron",
            "[\n  Key(\"Q\"),\n  // A comment.\n  Click(\"Nowhere\"),\n]",
        ),
        ("theme.ron", "(ui: (\n colors: ]"),
    ]);
    for (arguments, expected) in [
        ("info missing.svg", "missing.svg: cannot read it"),
        ("info sample:nope", "there are hammer"),
        ("convert sample:rocket out.doc", "out.doc"),
        ("render sample:rocket -o a.png --size 0x5", "above zero"),
        (
            "render sample:rocket -o a.png --ui --mode nope",
            "cannot show the mode `nope`",
        ),
        (
            "run script.ron",
            "script.ron, line 4: nothing on screen is labelled “Nowhere”",
        ),
        ("--theme theme.ron samples", "theme.ron, line 2"),
        ("bench nope", "there are hover"),
    ] {
        let (_, errors) = shell.run(arguments, 2);
        assert!(errors.contains(expected), "{arguments}: {errors}");
    }
}

#[test]
fn bench_reports_each_case_that_it_was_asked_for() {
    let report = Shell::with_files(&[]).json("bench drag-3d@500 floor@100 save@100 --json", 0);
    let case = &report["cases"][0];
    assert!(report["adapter"].is_string() && case["name"] == "drag-3d@500");
    assert!(case["p99_ms"].as_f64().unwrap() >= case["median_ms"].as_f64().unwrap());
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let folder = tempfile::TempDir::new().unwrap();
    let (script, _) = expect_status(maquette(folder.path()).args(["completions", "bash"]), 0);
    assert!(script.contains("walkmesh") && script.contains("--kiosk"));
}

#[test]
fn a_build_is_finished_though_nobody_reads_its_log() {
    let shell = Shell::with_files(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = maquette(shell.0.path());
    command.args("build sample:level/one-room --target k1 -o room.mod".split(' '));
    expect_status(command.stderr(writer), 0);
    assert!(shell.0.path().join("room.mod").is_file());
}

#[cfg(unix)]
#[test]
fn links_start_from_where_a_file_really_is() {
    use std::os::unix::fs::symlink;

    let shell = Shell::with_files(&[]);
    let path = |name: &str| shell.0.path().join(name);
    fs::create_dir_all(path("real/deep")).unwrap();
    fs::create_dir(path("library")).unwrap();
    symlink("real/deep", path("short")).unwrap();
    symlink("real/deep/yard.level", path("yard.level")).unwrap();
    symlink("../../library", path("real/deep/parts")).unwrap();
    shell.run("convert sample:hammer library/hammer.prop", 0);
    shell.run("convert sample:sword short/sword.prop", 0);
    let script = r#"[
        Command("file.new_level"),
        Command("add.instance"), Type("short/parts/hammer.prop"), Key("Enter"),
        Command("add.instance"), Type("../sword.prop"), Key("Enter"),
        CommandWith("file.save_to", "yard.level"),
    ]"#;
    fs::write(path("script.ron"), script).unwrap();
    shell.run("run script.ron", 0);

    let saved = shell.read("real/deep/yard.level");
    assert!(
        saved.contains(r#""sword.prop""#) && saved.contains(r#""parts/hammer.prop""#),
        "{saved}"
    );
    shell.run("convert yard.level short/copy.level", 0);
    assert_eq!(shell.read("real/deep/copy.level"), saved);
    shell.run("check yard.level short/yard.level real/deep/yard.level", 0);
}

#[test]
fn the_outpost_is_one_island_and_exports_say_what_they_leave_out() {
    let shell = Shell::with_files(&[]);
    let run = |arguments: &[&str]| expect_status(maquette(shell.0.path()).args(arguments), 0);
    let info: serde_json::Value =
        serde_json::from_str(&run(&["info", "sample:outpost", "--json"]).0).unwrap();
    assert!(info["rooms"].as_u64() > Some(8) && info["walkmesh"]["area"].as_f64() > Some(100.0));
    assert_eq!(info["walkmesh"]["islands"], 1);
    for file in ["outpost.glb", "outpost.obj"] {
        let (_, notes) = run(&["convert", "sample:outpost", file]);
        assert_eq!(
            notes.contains("Entities were left out"),
            file.ends_with("obj"),
            "{notes}"
        );
    }
}
