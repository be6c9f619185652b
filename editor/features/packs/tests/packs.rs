//! Packs, from making them to removing them, through a server on this machine.

#[path = "../../../../tests/harness.rs"]
mod harness;

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Cursor, Write},
    net::TcpListener,
    path::Path,
    sync::{Arc, LazyLock, Mutex},
    thread,
};

use harness::{Harness, formats};
use maquette_feature_packs::{make_index, make_pack};
use maquette_workbench::registry::Registry;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

const MANIFEST: &str =
    r#"{"id": "cave", "name": "Cave", "version": "1", "licence": "CC0-1.0", "kit": "rooms"}"#;

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_packs::register(&mut registry);
        registry
    });
    &REGISTRY
}

#[derive(Default)]
struct Site {
    files: BTreeMap<String, Vec<u8>>,
    asked: Vec<String>,
    cuts_packs_short: bool,
}

/// Serves a site on loopback, and returns the address of its index.
fn serve(site: &Arc<Mutex<Site>>) -> String {
    let (listener, site) = (TcpListener::bind("127.0.0.1:0").unwrap(), site.clone());
    let address = format!("http://{}/index.json", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let (name, mut site) = (
                request[0].split(' ').nth(1).unwrap()[1..].to_owned(),
                site.lock().unwrap(),
            );
            site.asked.push(name.clone());
            let (status, body) = site
                .files
                .get(&name)
                .map_or((404, &[][..]), |body| (200, body));
            _ = write!(
                stream,
                "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            _ = stream.write_all(
                &body[..body.len()
                    / if site.cuts_packs_short && name.ends_with("zip") {
                        2
                    } else {
                        1
                    }],
            );
        }
    });
    address
}

/// Makes a pack and its index as their author would, and puts them on the site.
fn publish(site: &Mutex<Site>, version: &str) {
    let folder = TempDir::new().unwrap();
    let [pack, zip, index] =
        ["cave", "cave.zip", "index.json"].map(|name| folder.path().join(name));
    fs::create_dir_all(pack.join("rooms")).unwrap();
    fs::write(
        pack.join("pack.json"),
        MANIFEST.replace("\"1\"", &format!("{version:?}")),
    )
    .unwrap();
    fs::write(pack.join("LICENSE"), "Free to use.").unwrap();
    fs::write(
        pack.join("rooms/grotto.level"),
        maquette_assets::sample("station/hall").unwrap(),
    )
    .unwrap();
    assert_eq!(make_pack(&pack, &zip).unwrap(), 3);
    make_index(&formats(), std::slice::from_ref(&zip), &index).unwrap();
    site.lock().unwrap().files = [("cave.zip", zip), ("index.json", index)]
        .map(|(name, file)| (name.to_owned(), fs::read(file).unwrap()))
        .into();
}

fn browse(site: &Arc<Mutex<Site>>) -> Harness {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["File", "Asset Packs…"]);
    app.fill("Address of an index", &serve(site));
    app
}

fn files_in(folder: &Path) -> usize {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    entries
        .map(|path| if path.is_dir() { files_in(&path) } else { 1 })
        .sum()
}

/// Offers an archive with a true listing, which `spoil` may then change. Nothing may be left of it.
#[track_caller]
fn refuse(archive: Vec<u8>, spoil: impl FnOnce(&mut Value, &mut Site), cause: &str) {
    let mut listing: Value = serde_json::from_str(MANIFEST).unwrap();
    (listing["url"], listing["size"]) = (json!("cave.zip"), json!(archive.len()));
    listing["sha256"] = json!(format!("{:x}", Sha256::digest(&archive)));
    let mut site = Site::default();
    spoil(&mut listing, &mut site);
    site.files = [
        ("cave.zip".to_owned(), archive),
        (
            "index.json".to_owned(),
            json!({"packs": [listing]}).to_string().into(),
        ),
    ]
    .into();
    let mut app = browse(&Arc::new(Mutex::new(site)));
    if app.hover("Install").is_ok() {
        app.click("Install");
    }
    assert!(
        app.shows(cause),
        "{cause}: {:?}",
        Vec::from_iter(
            app.editor
                .widgets()
                .iter()
                .take(20)
                .map(|widget| &widget.label)
        )
    );
    assert_eq!(files_in(&app.path("")), 0);
}

fn archive_with(add: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("pack.json", MANIFEST), ("LICENSE", "Free to use.")] {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    add(&mut archive);
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_pack_is_found_installed_used_updated_and_removed() {
    let site = Arc::default();
    publish(&site, "1");
    let mut app = browse(&site);
    assert!(app.shows("Picture of Cave"));
    assert_eq!(site.lock().unwrap().asked, ["index.json"]);
    app.click_all(&["Install", "Use Its Kit", "Place grotto"]);
    assert!(
        app.editor
            .widgets()
            .iter()
            .any(|widget| widget.label == "Cave")
    );
    app.click_at(maquette_ui::Button::Left, glam::Vec3::ZERO);

    publish(&site, "2");
    app.command("packs.browse");
    assert_eq!(
        site.lock().unwrap().asked.len(),
        2,
        "opening the dialog fetches nothing"
    );
    fs::write(app.path("packs/cave/LICENSE"), "mine").unwrap();
    app.click_all(&["Browse", "Update"]);
    assert!(app.shows("2 is installed"));
    let kept = app.path("packs/cave (your changes 1)/LICENSE");
    assert_eq!(fs::read_to_string(kept).unwrap(), "mine");
    app.click("Remove…");
    assert!(app.shows("“Untitled level” uses it"));
    app.click("Remove It");
    assert_eq!(files_in(&app.path("packs")), 1);
}

#[test]
fn a_download_that_is_not_what_the_index_says_leaves_nothing() {
    let plain = || archive_with(|_| {});
    refuse(
        plain(),
        |_, site| site.cuts_packs_short = true,
        "the download failed",
    );
    refuse(
        plain(),
        |listing, _| listing["sha256"] = json!("00"),
        "checksum",
    );
    refuse(
        plain(),
        |listing, _| listing["size"] = json!(10),
        "more than 10 bytes",
    );
    refuse(
        plain(),
        |listing, _| listing["size"] = json!(1_u64 << 40),
        "over the limit",
    );
    refuse(
        plain(),
        |listing, _| listing["url"] = json!("gone.zip"),
        "404",
    );
    refuse(
        plain(),
        |listing, _| listing["url"] = json!("/cave.zip"),
        "not a plain path",
    );
    refuse(
        plain(),
        |listing, _| listing["id"] = json!("../cave"),
        "small letters",
    );
    refuse(
        plain(),
        |listing, _| listing["id"] = json!("other"),
        "and not “other”",
    );
}

#[test]
fn a_pack_holds_only_data_and_only_in_its_own_folder() {
    let options = SimpleFileOptions::default();
    for name in [
        "../a.png",
        "/a.png",
        "a/../../b.png",
        "..\\a.png",
        "C:a.png",
        ".git/a.txt",
        "nul.png",
    ] {
        refuse(
            archive_with(|archive| archive.start_file(name, options).unwrap()),
            |_, _| {},
            "not a plain path",
        );
    }
    for name in ["run.sh", "a.exe", "tool.gd", "HEAD"] {
        refuse(
            archive_with(|archive| archive.start_file(name, options).unwrap()),
            |_, _| {},
            "not a kind of file",
        );
    }
    refuse(
        archive_with(|archive| archive.add_symlink("a.png", "../..", options).unwrap()),
        |_, _| {},
        "is a link",
    );
}

#[test]
fn an_archive_that_unpacks_to_too_much_is_refused() {
    for (claimed, cause) in [
        (0xF000_0000_u32, "more than 2 GiB"),
        (5, "more than 5 bytes"),
    ] {
        let mut archive = archive_with(|archive| {
            archive
                .start_file("big.bin", SimpleFileOptions::default())
                .unwrap();
            archive.write_all(&[0; 100_000]).unwrap();
        });
        // The size is 24 bytes into the file's record in the central directory.
        let record = archive
            .windows(4)
            .rposition(|bytes| bytes == b"PK\x01\x02")
            .unwrap();
        archive[record + 24..][..4].copy_from_slice(&claimed.to_le_bytes());
        refuse(archive, |_, _| {}, cause);
    }
}
