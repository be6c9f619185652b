//! The tools of an AI assistant, and the way to an open window.

use std::{fs, sync::mpsc, thread};

use maquette_feature_assistant::{
    link,
    tools::{Boundary, Call, Content, Serve},
};
use maquette_shell::Config;
use maquette_ui::Event;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{harness::Harness, outpost};

fn call(app: &mut Harness, tool: &str, arguments: Value) -> Result<Value, String> {
    let ((reply_to, reply), boundary) = (mpsc::channel(), Boundary::around(&app.path("")));
    app.editor
        .perform(Serve {
            call: Call {
                tool: tool.to_owned(),
                arguments,
            },
            boundary,
            reply_to,
        })
        .unwrap();
    app.send(Event::Woken);
    assert_eq!(app.editor.failure(), None);
    reply.try_recv().unwrap().map(|content| match content {
        Content::Json(value) => value,
        Content::Picture(png) => png.into(),
    })
}

fn run(app: &mut Harness, command: &str, arguments: Value) -> Result<Value, String> {
    call(
        app,
        "run",
        json!({ "command": command, "arguments": arguments }),
    )
}

#[test]
fn an_assistant_builds_a_level_in_steps_that_bear_its_name() {
    let mut app = Harness::new();
    run(&mut app, "file.new_level", Value::Null).unwrap();
    let reply = run(&mut app, "rooms.generate_from", json!([7, 3])).unwrap();
    assert_eq!(reply["steps"], json!(["Assistant: Generate 3 rooms"]));
    call(
        &mut app,
        "ask",
        json!({ "sentence": "put a light in every room" }),
    )
    .unwrap();
    let found = call(&mut app, "find", json!({ "class": "point_light" })).unwrap();
    assert_eq!(found["count"], 3);
    let arguments = json!({ "command": "edit.set_field", "arguments": ["radius", { "Number": 3 }], "select": [found["nodes"][1]["path"]] });
    call(&mut app, "run", arguments).unwrap();
    assert_eq!(
        call(&mut app, "find", json!({ "name": "light 2" })).unwrap()["nodes"][0]["fields"]["radius"],
        json!({ "Number": 3.0 })
    );
    assert_eq!(call(&mut app, "info", json!({})).unwrap()["rooms"], 3);
    assert_eq!(
        call(&mut app, "check", json!({})).unwrap()["problems"],
        json!([])
    );
    call(&mut app, "save", json!({ "path": "three.level" })).unwrap();
    assert!(app.path("three.level").is_file() && !app.editor.is_dirty());
}

#[test]
fn an_assistant_undoes_its_own_steps_and_never_the_users() {
    let mut app = outpost(Config::default());
    app.command("add.cube");
    let before = app.document_text();
    run(&mut app, "add.at", json!(["add.creature", [1, 0, 0]])).unwrap();
    assert_eq!(
        call(&mut app, "undo", json!({})).unwrap()["undone"],
        "Assistant: Add Creature"
    );
    assert!(
        call(&mut app, "undo", json!({}))
            .unwrap_err()
            .contains("is the user's")
    );
    assert!(
        run(&mut app, "edit.undo", Value::Null).is_err()
            && call(&mut app, "ask", json!({ "sentence": "undo" })).is_err()
    );
    assert_eq!(app.document_text(), before);
}

#[test]
fn a_schema_says_what_serde_reads() {
    let mut app = outpost(Config::default());
    let mut schema = |name: &str| {
        call(&mut app, "commands", json!({ "query": name })).unwrap()["commands"][0]["schema"]
            .clone()
    };
    let point =
        json!({ "type": "array", "minItems": 3, "maxItems": 3, "items": { "type": "number" } });
    assert_eq!(
        schema("add.at")["prefixItems"],
        json!([{ "type": "string" }, point])
    );
    assert_eq!(
        schema("file.open_path")["anyOf"][0],
        json!({ "type": "string", "format": "path" })
    );
    let camera = schema("view.set_camera");
    assert_eq!(
        camera["properties"]["projection"],
        json!({ "enum": ["Perspective", "Orthographic"] })
    );
    assert_eq!(
        camera["required"],
        json!(["target", "yaw", "pitch", "distance", "projection"])
    );
}

#[test]
fn a_mistake_gets_an_error_that_says_what_to_do_and_changes_nothing() {
    let mut app = outpost(Config::default());
    let before = app.document_text();
    for (tool, arguments, advice) in [
        ("paint", json!({}), "There are info, find"),
        ("run", json!({}), "`command` is missing"),
        ("find", json!({ "nmae": "Guard" }), "no argument `nmae`"),
        (
            "run",
            json!({ "command": "add.cub" }),
            "The nearest are add.cube",
        ),
        (
            "run",
            json!({ "command": "add.at", "arguments": { "x": 1 } }),
            r#"They look like ["add.cube",[1.0,0.0,0.0]]"#,
        ),
        (
            "run",
            json!({ "command": "add.cube", "arguments": [1] }),
            "takes no arguments",
        ),
        (
            "run",
            json!({ "command": "edit.delete" }),
            "Nothing is selected",
        ),
        (
            "run",
            json!({ "command": "edit.delete", "select": ["Nobody"] }),
            "`find` gives the paths",
        ),
        (
            "run",
            json!({ "command": "add.instance" }),
            "opens a dialog",
        ),
        (
            "run",
            json!({ "command": "file.open_path", "arguments": "missing.level" }),
            "missing.level",
        ),
        ("run", json!({ "command": "file.quit" }), "not offered"),
        ("run", json!({ "command": "view.assets" }), "not offered"),
        (
            "ask",
            json!({ "sentence": "add 3 blorps" }),
            "“blorps” is unclear",
        ),
        ("screenshot", json!({ "width": 100_000 }), "from 16 to 4096"),
    ] {
        let error = call(&mut app, tool, arguments.clone()).unwrap_err();
        assert!(error.contains(advice), "{arguments}: {error}");
    }
    assert_eq!(app.document_text(), before);
}

#[test]
fn no_file_outside_the_project_is_read_or_written() {
    let (mut app, outside) = (outpost(Config::default()), TempDir::new().unwrap());
    let (before, secret) = (app.document_text(), outside.path().join("secret.level"));
    fs::copy(app.path("barrel.level"), &secret).unwrap();
    let climbing = format!(
        "../{}/new.level",
        outside.path().file_name().unwrap().display()
    );
    let linking = format!(
        r#"(version: 2, workspace: Level, nodes: [(id: "1", name: "A"), (id: "2", name: "B", kind: Instance(prefab: "3"))], resources: [Prefab(id: "3", path: {secret:?})])"#
    );
    fs::write(app.path("linking.level"), linking).unwrap();
    let mut tries = vec![
        ("file.open_path", json!(secret)),
        ("add.instance_of", json!(secret)),
        ("rooms.use_kit", json!(outside.path())),
        ("file.save_to", json!(climbing)),
        ("file.export_to", json!(format!("missing/../{climbing}"))),
        (
            "classes.define",
            json!({ "id": "Spy", "look": { "File": secret } }),
        ),
        (
            "classes.define",
            json!(["Spy", "", [], null, { "File": secret }]),
        ),
        ("file.open_path", json!("linking.level")),
        ("add.instance_of", json!("linking.level")),
    ];
    #[cfg(unix)]
    for (link, target) in [
        ("link.level", "secret.level"),
        ("dangling.level", "new.level"),
    ] {
        std::os::unix::fs::symlink(outside.path().join(target), app.path(link)).unwrap();
        tries.push(("file.save_to", json!(link)));
    }
    for (command, arguments) in tries {
        let error = run(&mut app, command, arguments.clone()).unwrap_err();
        assert!(
            error.contains("outside the project"),
            "{command} {arguments}: {error}"
        );
        assert_eq!(app.document_text(), before);
    }
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    assert_eq!(
        fs::read(secret).unwrap(),
        fs::read(app.path("barrel.level")).unwrap()
    );
    run(&mut app, "add.instance_of", json!("barrel.level")).unwrap();
}

#[test]
fn a_window_answers_only_while_its_user_allows_it() {
    let (data, (wake, woken)) = (TempDir::new().unwrap(), mpsc::channel());
    let wake_editor = wake.clone();
    let mut app = outpost(Config {
        data_folder: Some(data.path().to_owned()),
        wake: std::sync::Arc::new(move || _ = wake_editor.send(())),
        ..Config::default()
    });
    let ask = |app: &mut Harness| {
        let (folder, wake, (reply_to, reply)) =
            (data.path().to_owned(), wake.clone(), mpsc::channel());
        thread::spawn(move || {
            _ = reply_to.send(link::forward(
                &folder,
                &Call {
                    tool: "ask".to_owned(),
                    arguments: json!({ "sentence": "delete the guard" }),
                },
            ));
            _ = wake.send(());
        });
        woken
            .iter()
            .find_map(|()| {
                app.send(Event::Woken);
                reply.try_recv().ok()
            })
            .unwrap()
    };
    assert!(ask(&mut app).unwrap_err().contains("Allow an Assistant"));
    app.command("assistant.allow");
    app.click("Allow");
    ask(&mut app).unwrap();
    assert_eq!(
        app.editor.tab().unwrap().history().titles().last(),
        Some("Assistant: Delete Guard")
    );

    let card = fs::read_to_string(data.path().join("assistant.json")).unwrap();
    fs::write(
        data.path().join("assistant.json"),
        card.replace(r#""secret":""#, r#""secret":"0"#),
    )
    .unwrap();
    assert!(ask(&mut app).unwrap_err().contains("Allow an Assistant"));
    fs::write(data.path().join("assistant.json"), card).unwrap();
    app.click("Stop Allowing the Assistant");
    assert!(
        ask(&mut app).unwrap_err().contains("Allow an Assistant")
            && !data.path().join("assistant.json").exists()
    );
}
