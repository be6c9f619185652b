//! The tools that list and run the registry's commands.

use std::collections::BTreeMap;

use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{history::Undo, select::SelectPaths},
    files::last_export,
    menus::{Action, Scripted},
    settings::Section,
    tab_file::Origin,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{AUTHOR, Boundary, Content, catalogue::Done};

/// What the names start with of the commands that an assistant may run. A feature's commands are
/// withheld until they are listed here, so one that starts a program or reaches a network is never
/// offered by oversight. Nor are those that rearrange the user's window or use the clipboard.
#[rustfmt::skip]
const PERMITTED: [&str; 47] = [
    "add.", "arrange.", "attach.", "block.", "bookmark.", "camera.", "character.", "classes.", "clip.", "layer.", "level.", "light.",
    "mesh.", "mode.", "path.", "prefab.", "puzzle.", "reshape.", "rooms.", "select.", "sentence.do", "skin.", "terrain.", "text.",
    "visibility.", "walkmesh.",
    "edit.delete", "edit.duplicate", "edit.hide", "edit.lock", "edit.redo", "edit.refer_to", "edit.set_field", "edit.show", "edit.undo", "edit.unlock",
    "file.close", "file.export_to", "file.import_path", "file.new_", "file.open_path", "file.save",
    "kotor.generate_paths", "view.frame_", "view.reset", "view.screenshot_to", "view.set_camera",
];

#[derive(Deserialize)]
pub struct Run {
    command: String,
    #[serde(default)]
    arguments: Value,
    select: Option<Vec<String>>,
}

/// The lighting feature's setting that sends bakes to other programs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct BakeSettings {
    bake_cluster: String,
}

impl Section for BakeSettings {}

/// A command's forms: with no argument, with one, or both.
#[derive(Default)]
struct Forms<'a> {
    action: Option<(&'static str, &'a Action)>,
    scripted: Option<&'a Scripted>,
}

pub fn list(bench: &Workbench, query: &str) -> Done {
    let query = query.to_lowercase();
    let entries = permitted(bench)
        .into_iter()
        .filter_map(|(name, Forms { action, scripted })| {
            let description = scripted
                .map(|it| it.info.summary.to_owned())
                .or(action.map(|(menu, it)| format!("{menu} > {}", it.title)))?;
            let text = format!("{name} {description}").to_lowercase();
            query
                .split_whitespace()
                .all(|word| text.contains(word))
                .then_some(())?;
            let mut entry =
                json!({ "name": name, "description": description, "schema": { "type": "null" } });
            if let Some(scripted) = scripted {
                (entry["schema"], entry["example"]) = ((scripted.schema)(), example_of(scripted));
            } else if let Some(Err(reason)) =
                action.map(|(_, action)| action.command.available(bench))
            {
                entry["unavailable"] = reason.into();
            }
            Some(entry)
        });
    Ok(Some(Content::Json(
        json!({ "commands": Vec::from_iter(entries) }),
    )))
}

pub fn run(
    bench: &mut Workbench,
    boundary: &Boundary,
    Run {
        command,
        arguments,
        select,
    }: Run,
) -> Done {
    if let Some(paths) = select {
        // The command is read first, so that a mistake in it leaves the selection alone.
        make(bench, boundary, &command, arguments.clone())?;
        bench
            .try_run(SelectPaths(paths))
            .map_err(|error| format!("`select`: {error}. `find` gives the paths."))?;
    }
    run_named(bench, boundary, &command, arguments)
}

pub fn run_named(bench: &mut Workbench, boundary: &Boundary, name: &str, arguments: Value) -> Done {
    let command = make(bench, boundary, name, arguments)?;
    if command.is::<Undo>() {
        return undo(bench);
    }
    let export = bench
        .tab()
        .and_then(last_export::target_of)
        .filter(|target| target.follows_saves);
    if name.starts_with("file.save") && export.is_some_and(|target| !boundary.holds(&target.path)) {
        return Err(
            "Saving also exports this document to outside the project, so ask the user to save it."
                .to_owned(),
        );
    }
    if name.starts_with("light.")
        && name.contains("bake")
        && !bench
            .settings
            .section::<BakeSettings>()
            .bake_cluster
            .trim()
            .is_empty()
    {
        return Err(
            "Bakes are set to run on a cluster, so ask the user to start this one.".to_owned(),
        );
    }
    bench
        .try_run(command)
        .map_err(|error| format!("`{name}` did nothing: {error}"))?;
    Ok(None)
}

pub fn undo(bench: &mut Workbench) -> Done {
    let history = bench.require_tab()?.history();
    let title = history
        .titles()
        .take(history.position())
        .last()
        .ok_or("There is nothing to undo.")?
        .to_owned();
    if !title.starts_with(&format!("{AUTHOR}: ")) {
        return Err(format!(
            "The latest step, “{title}”, is the user's, so it is left alone."
        ));
    }
    bench.interrupt();
    let tab = bench.active_tab()?;
    tab.go_to_step(tab.history().position() - 1);
    Ok(Some(Content::Json(json!({ "undone": title }))))
}

pub fn save(bench: &mut Workbench, boundary: &Boundary, path: Value) -> Done {
    match (&bench.require_tab()?.file.origin, path) {
        (Origin::Native(own), Value::Null) if boundary.holds(&maquette_scene::real_path(own)) => run_named(bench, boundary, "file.save", Value::Null),
        (_, Value::Null) => Err("The document has no file of its own in the project. Give a `path`, such as cave.level.".to_owned()),
        (_, path) => run_named(bench, boundary, "file.save_to", path),
    }
}

/// The command with a name and some arguments, with its paths confined to the project.
fn make(
    bench: &Workbench,
    boundary: &Boundary,
    name: &str,
    arguments: Value,
) -> Result<AnyCommand, String> {
    let mut permitted = permitted(bench);
    let Some(forms) = permitted.remove(name) else {
        if bench.registry.find_named(name).is_some()
            || bench
                .registry
                .all::<Scripted>()
                .iter()
                .any(|it| it.info.name == name)
        {
            return Err(format!(
                "`{name}` is not offered to assistants. `commands` lists what is."
            ));
        }
        let mut names = Vec::from_iter(permitted.into_keys());
        names.sort_by_cached_key(|known| {
            strsim::osa_distance(known, &String::from_iter(name.chars().take(60)))
        });
        return Err(format!(
            "There is no command `{name}`. The nearest are {}, and `commands` lists them all.",
            names[..names.len().min(3)].join(", ")
        ));
    };
    let is_empty = [Value::Null, json!({}), json!([]), json!("")].contains(&arguments);
    let scripted = match forms {
        Forms {
            action: Some((_, action)),
            ..
        } if is_empty => {
            if name == "file.save" && boundary.folder().is_none() {
                return Err("There is no project, so nothing can be saved.".to_owned());
            }
            return Ok(action.command.clone());
        }
        Forms {
            scripted: Some(scripted),
            ..
        } => scripted,
        _ => return Err(format!("`{name}` takes no arguments: leave them out.")),
    };
    let schema = (scripted.schema)();
    let wrong = |cause: &dyn std::fmt::Display| {
        format!(
            "Wrong arguments for `{name}`: {cause}. They look like {}, and their schema is {schema}",
            example_of(scripted)
        )
    };
    // Some clients can send only text for an argument that has no one type.
    let unwrapped = || (scripted.read_json)(&serde_json::from_str(arguments.as_str()?).ok()?).ok();
    let command = (scripted.read_json)(&arguments)
        .or_else(|error| unwrapped().ok_or(error))
        .map_err(|error| wrong(&error))?;
    if let Some(key) = unknown_key(&arguments, &schema) {
        return Err(wrong(&format!("there is no field `{key}`")));
    }
    // Serde takes a struct as a list too. Only the form that it writes is sure to be the schema's.
    let mut canonical = as_json(scripted, &command);
    boundary.confine(
        &mut canonical,
        &schema,
        !name.ends_with("_to") && !name.contains("export"),
    )?;
    let starts_program = |path: &str| {
        bench
            .formats
            .format_of(path.as_ref())
            .is_some_and(|format| format.starts_program())
    };
    if any_text(&canonical, &starts_program) {
        return Err(
            "Such a file is read by starting another program, so ask the user to open or place it."
                .to_owned(),
        );
    }
    (scripted.read_json)(&canonical).map_err(|error| wrong(&error))
}

/// Whether any text in an argument passes a test.
fn any_text(argument: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match argument {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, test)),
        Value::Object(fields) => fields.values().any(|field| any_text(field, test)),
        _ => false,
    }
}

fn permitted(bench: &Workbench) -> BTreeMap<&'static str, Forms<'_>> {
    let mut all = BTreeMap::<_, Forms>::new();
    for (menu, action) in bench.registry.actions() {
        all.entry(action.name).or_default().action = Some((menu, action));
    }
    for scripted in bench.registry.all::<Scripted>() {
        all.entry(scripted.info.name).or_default().scripted = Some(scripted);
    }
    all.retain(|name, _| PERMITTED.iter().any(|start| name.starts_with(start)));
    all
}

/// A key that a schema does not have. Serde would pass over it, and so hide a misspelling.
fn unknown_key<'a>(argument: &'a Value, schema: &Value) -> Option<&'a str> {
    let known = schema["properties"].as_object()?;
    argument.as_object()?.iter().find_map(|(key, value)| {
        known
            .get(key)
            .map_or(Some(key.as_str()), |schema| unknown_key(value, schema))
    })
}

fn example_of(scripted: &Scripted) -> Value {
    scripted
        .read(scripted.info.example)
        .map_or(Value::Null, |command| as_json(scripted, &command))
}

fn as_json(scripted: &Scripted, command: &AnyCommand) -> Value {
    (scripted.write_json)(command)
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default()
}
