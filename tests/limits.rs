//! Files that are too large, that climb out of their folder, or whose names look like syntax.

use std::{fs, io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};
use maquette_kotor::formats::{Archive, Lyt, ResType, read_tga};
use maquette_scene::{Document, Ids, Progress, Resource, load_image};
use tempfile::TempDir;

use crate::{
    harness::{Harness, formats},
    program::{expect_status, maquette},
};

fn read(path: &Path) -> Result<Document, String> {
    formats()
        .open(path, &mut Ids::seeded(0), &Progress::default())
        .map(|loaded| loaded.document)
        .map_err(|error| error.to_string())
}

#[test]
fn what_is_over_a_limit_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in [
        "huge.level",
        "huge.obj",
        "huge.glb",
        "huge.svg",
        "huge.tmx",
        "huge.xsb",
        "huge.mod",
    ] {
        fs::File::create(path(name))
            .unwrap()
            .set_len(2_000_000_001)
            .unwrap();
        assert!(
            read(&path(name))
                .unwrap_err()
                .ends_with(&format!("{name}: cannot read it: it is over 2 gigabytes"))
        );
    }

    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    (0..257).for_each(|_| bomb.write_all(&vec![b' '; 1 << 20]).unwrap());
    fs::write(path("bomb.svgz"), bomb.finish().unwrap()).unwrap();
    assert!(
        read(&path("bomb.svgz"))
            .unwrap_err()
            .contains("unpacks to over 256 MiB")
    );

    fs::write(
        path("vast.tga"),
        [
            0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 24, 0,
        ],
    )
    .unwrap();
    assert!(
        load_image(&path("vast.tga"))
            .content
            .unwrap_err()
            .contains("65535×65535 pixels")
    );
    let vast = read_tga(&fs::read(path("vast.tga")).unwrap());
    assert!(vast.unwrap_err().cause.contains("65535×65535 pixels"));
    #[cfg(unix)]
    assert!(
        load_image(Path::new("/dev/zero"))
            .content
            .unwrap_err()
            .contains("not an ordinary file")
    );

    fs::write(
        path("deep.level"),
        format!(
            "(version: 1, workspace: Level, other: {})",
            "[".repeat(100_000)
        ),
    )
    .unwrap();
    assert!(
        read(&path("deep.level"))
            .unwrap_err()
            .contains("deep.level, line 1")
    );
}

#[test]
fn instances_that_multiply_without_end_are_refused() {
    let folder = TempDir::new().unwrap();
    for depth in 0..8 {
        let instances = String::from_iter(
            (2..40)
                .map(|id| format!(r#"(id: "{id:x}", name: "A", kind: Instance(prefab: "ff")),"#)),
        );
        let text = format!(
            r#"(version: 1, workspace: Level, nodes: [{instances}], resources: [Prefab(id: "ff", path: "{}.level")])"#,
            depth + 1
        );
        fs::write(folder.path().join(format!("{depth}.level")), text).unwrap();
    }
    assert!(
        read(&folder.path().join("3.level"))
            .unwrap_err()
            .contains("over 4000000 nodes")
    );
}

#[test]
fn names_that_look_like_syntax_stay_text_in_every_export() {
    let name = r#"a"b' <c d="e">&amp;</g> \n {}, # v 1 2 3"#;
    for (sample, node, files) in [
        ("hammer", "Head", &["a.svg", "a.gltf", "a.prop"][..]),
        ("puzzle", "Walls", &["a.tmx", "a.tmj"]),
        ("courtyard", "Crate", &["a.glb"]),
    ] {
        let mut app = Harness::sample(sample);
        app.select(&[node]);
        app.run("edit.set_field", &format!("(\"name\", Text({name:?}))"))
            .unwrap();
        for path in files.iter().map(|file| app.path(file)) {
            formats()
                .save(app.editor.document().unwrap(), &path)
                .unwrap();
            let again = maquette_scene::Graph::new(&read(&path).unwrap());
            assert!(
                again.iter().any(|(_, placed)| placed.node.name == name),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn a_rooms_name_stays_out_of_the_layout_and_an_entrys_cannot_climb_out_of_a_folder() {
    let mut app = Harness::sample("level/one-room");
    let room = app
        .graph()
        .iter()
        .find(|(_, placed)| placed.node.room.is_some())
        .unwrap()
        .1
        .node
        .name
        .clone();
    app.select(&[&room]);
    app.run(
        "edit.set_field",
        r#"("name", Text("../a 0 0 0 donelayout"))"#,
    )
    .unwrap();
    let (module, inner) = (app.path("a.mod"), app.path("inner"));
    app.run("kotor.build_to", &format!("{module:?}")).unwrap();
    let mut archive = Archive::read(&fs::read(&module).unwrap().into()).unwrap();
    let layout = archive
        .entries
        .iter()
        .find(|entry| entry.name.kind() == ResType::LYT)
        .unwrap()
        .clone();
    assert_eq!(Lyt::read(&layout.bytes).unwrap().rooms.len(), 1);

    archive.entries.retain(|entry| entry.name != layout.name);
    for kind in [ResType::LYT, ResType::WOK, ResType::NSS] {
        archive.set(kind.named("../out"), layout.bytes.clone());
    }
    fs::create_dir(&inner).unwrap();
    fs::write(inner.join("b.mod"), archive.write().unwrap()).unwrap();
    let before = fs::read_dir(app.path("")).unwrap().count();
    let (_, warnings) = expect_status(maquette(&inner).args(["convert", "b.mod", "b.lyt"]), 0);
    assert!(warnings.contains("../out.wok is left out"), "{warnings}");
    assert_eq!(fs::read_dir(app.path("")).unwrap().count(), before);
}

#[test]
fn links_are_found_with_backslashes_accents_and_the_wrong_letter_case() {
    let folder = TempDir::new().unwrap();
    let home = folder.path().join("Mes niveaux é");
    fs::create_dir_all(home.join("Textures")).unwrap();
    fs::write(
        home.join("Textures/Été.PNG"),
        maquette_assets::sample("puzzle-tiles.png").unwrap(),
    )
    .unwrap();
    let native = r#"(version: 1, workspace: Level, nodes: [], resources: [Image(id: "a", path: "textures\\été.png")])"#;
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" name="S" tilewidth="16" tileheight="16"><image source="TEXTURES\été.png"/></tileset></map>"#;
    for (name, text) in [("A.LEVEL", native), ("A.Tmx", map)] {
        fs::write(home.join(name), text).unwrap();
        let document = read(&home.join(name)).unwrap();
        assert!(document.resources().any(|(_, resource)| matches!(resource, Resource::Image(image) if image.content.is_ok() && image.path.ends_with("Été.PNG"))), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_permissions_and_a_folder_that_takes_no_files_is_named() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let (link, real) = (app.path("link.level"), app.path("real.level"));
    symlink("real.level", &link).unwrap();
    app.run("file.save_to", &format!("{link:?}")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    app.keys("Right Ctrl+S");
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap() == app.document_text());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    // Not even root can make a file there.
    app.keys("Right");
    app.run("file.save_to", r#""/sys/a.level""#).unwrap();
    assert!(
        app.editor
            .failure()
            .unwrap()
            .starts_with("/sys/a.level: cannot write it")
            && app.editor.is_dirty()
    );
}
