//! `maquette ask` and `maquette mcp`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{expect_status, maquette};

#[test]
fn a_sentence_gives_the_same_level_each_time_and_an_unclear_one_gives_none() {
    let folder = TempDir::new().unwrap();
    let ask = |sentence, output, status| {
        expect_status(
            maquette(folder.path()).args(["ask", "sample:outpost", sentence, "-o", output]),
            status,
        )
    };
    assert_eq!(
        ask("Place 5 enemies in this room", "a.level", 0).0,
        "Add 5 × Enemy (faction Hostile) in Great Hall\n"
    );
    assert_eq!(
        ask("place five enemies in this room.", "b.level", 0).0,
        "Add 5 × Enemy (faction Hostile) in Great Hall\n"
    );
    ask("Place 5 enemies in this room", "b.level", 0);
    let [first, second] =
        ["a.level", "b.level"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(first == second && first.contains("Enemy 5"));
    assert!(
        ask("place 5 blorps", "c.level", 2)
            .1
            .contains("“blorps” is unclear")
    );
    assert!(!folder.path().join("c.level").exists());
}

#[test]
fn speech_downloads_nothing_unasked() {
    let folder = TempDir::new().unwrap();
    let (_, error) = expect_status(
        maquette(folder.path()).args([
            "ask",
            "sample:outpost",
            "--speech",
            "a.wav",
            "-o",
            "a.level",
        ]),
        2,
    );
    assert!(
        error.contains(if cfg!(feature = "speech") {
            "--download-model"
        } else {
            "no speech"
        }),
        "{error}"
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_server_speaks_the_protocol_and_ends_with_its_client() {
    let folder = TempDir::new().unwrap();
    let mut server = maquette(folder.path())
        .args(["mcp", "sample:outpost"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let mut request = |method: &str, params: Value| {
        writeln!(
            input,
            "{}",
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
        )
        .unwrap();
        if method == "initialize" {
            writeln!(
                input,
                "{}",
                json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })
            )
            .unwrap();
        }
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    assert_eq!(
        request("initialize", hello)["serverInfo"]["name"],
        "maquette"
    );
    assert_eq!(
        request("tools/list", json!({}))["tools"][3]["inputSchema"]["required"],
        json!(["command"])
    );

    let mut call = |name: &str, arguments: Value| {
        request(
            "tools/call",
            json!({ "name": name, "arguments": arguments }),
        )
    };
    let (printed, _) = expect_status(
        maquette(folder.path()).args(["info", "sample:outpost", "--json"]),
        0,
    );
    assert_eq!(
        call("info", json!({}))["structuredContent"],
        serde_json::from_str::<Value>(&printed).unwrap()
    );
    assert_eq!(
        call("screenshot", json!({ "width": 64, "height": 64 }))["content"][0]["mimeType"],
        "image/png"
    );
    for withheld in [
        "blender.edit",
        "blender.install",
        "kotor.launch",
        "session.share",
        "session.share_on",
        "session.join_with",
        "session.voice",
        "vr.toggle",
    ] {
        let answer = call("run", json!({ "command": withheld }));
        assert!(
            answer["isError"] == true && answer.to_string().contains("not offered"),
            "{answer}"
        );
    }
    let opening = call(
        "run",
        json!({ "command": "file.open_path", "arguments": "a.blend" }),
    );
    assert!(
        opening.to_string().contains("starting another program"),
        "{opening}"
    );
    for command in call("commands", json!({}))["structuredContent"]["commands"]
        .as_array()
        .unwrap()
    {
        // A path that its schema does not mark as one would not be kept inside the project.
        let is_path = ["_to", "_path", "_from"]
            .iter()
            .any(|end| command["name"].as_str().unwrap().ends_with(end))
            && command["example"].is_string();
        assert!(
            !is_path || command["schema"].to_string().contains(r#""format":"path""#),
            "{command}"
        );
    }
    drop(input);
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_name_with_a_remark_after_a_comma_is_still_what_it_says() {
    let folder = TempDir::new().unwrap();
    let arguments = ["ask", "sample:courtyard", "hide the walls", "-o", "a.level"];
    expect_status(maquette(folder.path()).args(arguments), 0);
    let text = fs::read_to_string(folder.path().join("a.level")).unwrap();
    assert_eq!(text.matches("hidden: true").count(), 3);
}
