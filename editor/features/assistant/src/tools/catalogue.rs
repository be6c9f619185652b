//! The list of tools, and what a model is told about each.

use maquette_workbench::Workbench;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{Boundary, Call, Content, commands, reading};

/// What a model is told when it connects.
pub const INSTRUCTIONS: &str = "Maquette edits game levels. Lengths are in metres, Z is up, north is +Y, and an object faces its +Y. \
    Start with `info` and `find`. Furnish a level with `ask`, which takes a plain sentence and finds sensible places. For anything else, \
    look a command up with `commands` and give it to `run`: `rooms.generate_from` with [seed, count] lays out rooms. Most commands act on the \
    selection. Look at the result with `screenshot` and `check`. Nothing reaches the disk until `save`. Paths start from the project's folder.";

/// What a tool does. With no content, the reply comes from a job, or is an account of what was done.
pub(super) type Done = Result<Option<Content>, String>;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub is_read_only: bool,
    /// The JSON Schema of each argument, by its name.
    properties: fn() -> Value,
    required: &'static [&'static str],
    run: fn(&mut Workbench, &Boundary, Value) -> Done,
}

pub static TOOLS: [Tool; 9] = [
    Tool {
        name: "info",
        description: "Counts and measures the open document: its nodes, entities, rooms, bounds and walkmesh.",
        is_read_only: true,
        properties: || json!({}),
        required: &[],
        run: |bench, _, _| reading::info(bench),
    },
    Tool {
        name: "find",
        description: "Lists nodes with their paths, classes, positions, rooms and fields. Every filter that is given must match, in any letter case.",
        is_read_only: true,
        properties: || {
            json!({
                "query": { "type": "string", "description": "A part of the name, the class, the tag or the kind, such as room" },
                "name": { "type": "string", "description": "A part of the name" },
                "class": { "type": "string", "description": "The id of a class, such as creature, placeable or room_door" },
                "tag": { "type": "string" },
                "room": { "type": "string", "description": "The name of the room that they are in" },
                "parts": { "type": "boolean", "description": "Whether to list the parts of linked files too" },
                "limit": { "type": "integer", "minimum": 0, "description": "The most to list, which is 100 unless given" },
            })
        },
        required: &[],
        run: |bench, _, arguments| reading::find(bench, &read(arguments)?),
    },
    Tool {
        name: "commands",
        description: "Lists the commands that `run` takes, each with the JSON Schema of its arguments and an example. There are hundreds, so search.",
        is_read_only: true,
        properties: || json!({ "query": { "type": "string", "description": "Words that the name or the description must have, such as rooms" } }),
        required: &[],
        run: |bench, _, arguments| {
            commands::list(bench, arguments["query"].as_str().unwrap_or_default())
        },
    },
    Tool {
        name: "run",
        description: "Runs one of the editor's commands, and waits for it. An edit is one undo step.",
        is_read_only: false,
        properties: || {
            json!({
                "command": { "type": "string", "description": "A name from `commands`, such as add.at" },
                "arguments": { "description": "What the command's schema asks for, such as [\"add.creature\", [1, 0, 0]]. Leave it out if there is none" },
                "select": { "type": "array", "items": { "type": "string" }, "description": "The paths of nodes to select first, as `find` gives them" },
            })
        },
        required: &["command"],
        run: |bench, boundary, arguments| commands::run(bench, boundary, read(arguments)?),
    },
    Tool {
        name: "ask",
        description: "Does what an English sentence says in a 3D level: add, scatter, line up, select, move, turn, delete, set a field or go to. \
            For example \"place 5 enemies in the hall away from the entry\", \"put 4 crates along the walls in every room\" or \
            \"set the guard's health to 50\". Things go on reachable floor, clear of doorways and of each other. An unclear sentence changes nothing.",
        is_read_only: false,
        properties: || json!({ "sentence": { "type": "string" } }),
        required: &["sentence"],
        run: |bench, boundary, arguments| {
            commands::run_named(
                bench,
                boundary,
                "sentence.do",
                arguments["sentence"].clone(),
            )
        },
    },
    Tool {
        name: "check",
        description: "Lists the problems of the open document, each with its severity, code, message and node.",
        is_read_only: true,
        properties: || json!({}),
        required: &[],
        run: |bench, _, _| reading::check(bench),
    },
    Tool {
        name: "screenshot",
        description: "Draws the open document, and returns the picture.",
        is_read_only: true,
        properties: || {
            json!({
                "view": { "enum": ["all", "top", "selection", "camera"], "description": "Everything from a corner, which is the default; everything from above, with north up; the selection; or what the editor's camera sees" },
                "width": { "type": "integer", "minimum": 16, "maximum": 4096, "description": "In pixels, 1024 unless given" },
                "height": { "type": "integer", "minimum": 16, "maximum": 4096, "description": "In pixels, 640 unless given" },
            })
        },
        required: &[],
        run: |bench, _, arguments| reading::screenshot(bench, &read(arguments)?),
    },
    Tool {
        name: "undo",
        description: "Takes back the assistant's latest step. It never takes back the user's.",
        is_read_only: false,
        properties: || json!({}),
        required: &[],
        run: |bench, _, _| commands::undo(bench),
    },
    Tool {
        name: "save",
        description: "Saves the open document to its file, or to a path, whose file it replaces.",
        is_read_only: false,
        properties: || json!({ "path": { "type": "string", "description": "Inside the project, such as cave.level" } }),
        required: &[],
        run: |bench, boundary, arguments| {
            commands::save(bench, boundary, arguments["path"].clone())
        },
    },
];

impl Tool {
    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Map<String, Value> {
        let parts = [
            ("type", "object".into()),
            ("properties", (self.properties)()),
            ("required", self.required.into()),
            ("additionalProperties", false.into()),
        ];
        parts
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }

    /// Checks the names and the plain types of some arguments. A null is the same as none.
    fn check(&self, arguments: &mut Map<String, Value>) -> Result<(), String> {
        let properties = (self.properties)();
        arguments.retain(|_, value| !value.is_null());
        for (key, value) in arguments.iter() {
            let fits = match properties
                .get(key)
                .ok_or_else(|| format!("there is no argument `{key}`"))?["type"]
                .as_str()
            {
                Some("string") => value.is_string(),
                Some("integer") => value.is_u64(),
                Some("boolean") => value.is_boolean(),
                _ => true,
            };
            fits.then_some(())
                .ok_or_else(|| format!("`{key}` cannot be {value}"))?;
        }
        self.required
            .iter()
            .find(|&&key| !arguments.contains_key(key))
            .map_or(Ok(()), |key| Err(format!("`{key}` is missing")))
    }
}

pub(super) fn call(
    bench: &mut Workbench,
    boundary: &Boundary,
    Call {
        tool: name,
        arguments,
    }: Call,
) -> Done {
    let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
        return Err(format!(
            "There is no tool `{name}`. There are {}.",
            TOOLS.each_ref().map(|tool| tool.name).join(", ")
        ));
    };
    let mut arguments = arguments.as_object().cloned().unwrap_or_default();
    tool.check(&mut arguments).map_err(|fault| {
        format!(
            "Wrong arguments for `{name}`: {fault}. It takes {}",
            (tool.properties)()
        )
    })?;
    (tool.run)(bench, boundary, arguments.into())
}

fn read<T: DeserializeOwned>(arguments: Value) -> Result<T, String> {
    serde_json::from_value(arguments).map_err(|error| format!("Wrong arguments: {error}."))
}
