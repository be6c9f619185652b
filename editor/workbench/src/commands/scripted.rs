//! Commands that take an argument. A user gives these by dragging, typing or choosing a file; a
//! script gives the argument in RON. Lengths are in metres and angles in degrees.

use std::{collections::HashMap, path::PathBuf};

use glam::{EulerRot, Quat, Vec3};
use maquette_geom::Camera;
use maquette_scene::{Graph, Selection, Slot, Value};
use serde::de::DeserializeOwned;

use super::{Command, NO_DOCUMENT, NO_SELECTION, Select, ToolingCommand, ViewCommand};
use crate::{
    Workbench,
    edits::Edit,
    files::{FileCommand, Purpose, Then},
    tooling::GridStep,
};

/// A command that a script names, with an argument.
#[derive(Clone, Copy)]
pub struct Scripted {
    pub name: &'static str,
    pub example: &'static str,
    pub summary: &'static str,
    pub make: fn(&Workbench, &str) -> Result<Command, String>,
}

pub const SCRIPTED: &[Scripted] = &[
    Scripted {
        name: "file.open_path",
        example: r#""tiger.svg""#,
        summary: "Opens a file, or `sample:NAME`, in a new tab.",
        make: |_, path| chosen(Purpose::Open, path),
    },
    Scripted {
        name: "file.save_to",
        example: r#""tiger.prop""#,
        summary: "Saves the document under this name, replacing any file that has it.",
        make: |bench, path| {
            chosen(
                Purpose::Save(bench.active.ok_or(NO_DOCUMENT)?, Then::Stay),
                path,
            )
        },
    },
    Scripted {
        name: "file.export_to",
        example: r#""level.obj""#,
        summary: "Exports the document in the format that the extension names.",
        make: |_, path| chosen(Purpose::Export, path),
    },
    Scripted {
        name: "file.import_path",
        example: r#""crate.obj""#,
        summary: "Copies a file's contents into the document.",
        make: |_, path| chosen(Purpose::Import, path),
    },
    Scripted {
        name: "add.instance_of",
        example: r#""sample:mannequin""#,
        summary: "Places a linked instance of a file in the middle of the view.",
        make: |_, path| chosen(Purpose::Link, path),
    },
    Scripted {
        name: "prefab.save_to",
        example: r#""crate.prop""#,
        summary: "Saves the selection as a prefab, and puts an instance in its place.",
        make: |_, path| chosen(Purpose::Prefab, path),
    },
    Scripted {
        name: "select.named",
        example: r#"["Head", "Shaft"]"#,
        summary: "Selects every node that has one of these names.",
        make: |bench, names| Ok(Select::Only(named(bench, &parse::<Vec<String>>(names)?)?).into()),
    },
    Scripted {
        name: "select.paths",
        example: r#"["Trees/Oak", "Trees/Oak[2]"]"#,
        summary: "Selects nodes by their paths. Siblings that share a name are numbered from the second.",
        make: |bench, paths| Ok(Select::Only(at_paths(bench, paths)?).into()),
    },
    Scripted {
        name: "select.unless_any",
        example: r#"["Crate"]"#,
        summary: "Selects nodes by their paths, unless something is selected already.",
        make: |bench, paths| match bench.tab().is_some_and(|tab| !tab.selection().is_empty()) {
            true => Ok(Command::All(Vec::new())),
            false => Ok(Select::Only(at_paths(bench, paths)?).into()),
        },
    },
    Scripted {
        name: "add.at",
        example: r#"("add.cube", (1, 0, 0))"#,
        summary: "Adds a shape, a solid or an object at a point.",
        make: |bench, argument| {
            let (name, at) = parse::<(String, Vec3)>(argument)?;
            match bench
                .registry
                .find(|action| action.name == name)
                .map(|action| &action.command)
            {
                Some(&Command::Add(primitive, _)) => Ok(Edit::Add(primitive, at).into()),
                _ => Err(format!("`{name}` adds nothing at a point")),
            }
        },
    },
    Scripted {
        name: "view.set_camera",
        example: "(target: (0, 0, 0), yaw: 0.5, pitch: 0.6, distance: 12, projection: Perspective)",
        summary: "Places the active pane's camera. These two angles are in radians.",
        make: |_, camera| {
            let camera = parse::<Camera>(camera)?;
            let is_sound = (camera.target + camera.yaw + camera.pitch).is_finite()
                && (1e-4..1e7).contains(&camera.distance);
            is_sound
                .then_some(ViewCommand::Camera(camera).into())
                .ok_or("its numbers are out of range".to_owned())
        },
    },
    Scripted {
        name: "view.screenshot_to",
        example: r#""view.png""#,
        summary: "Saves a screenshot of the active pane.",
        make: |_, path| chosen(Purpose::Screenshot, path),
    },
    Scripted {
        name: "arrange.move",
        example: "(1, 0, 0)",
        summary: "Moves the selection along the world's axes.",
        make: |_, offset| Ok(Edit::Move(parse(offset)?).into()),
    },
    Scripted {
        name: "arrange.move_copy",
        example: "(1, 0, 0)",
        summary: "Leaves the selection where it is, and moves copies of it.",
        make: |_, offset| Ok(Edit::MoveCopy(parse(offset)?).into()),
    },
    Scripted {
        name: "arrange.rotate",
        example: "(0, 0, 90)",
        summary: "Turns the selection on its pivot, about the world's X, then Y, then Z.",
        make: |bench, degrees| {
            let angles = parse::<Vec3>(degrees)?.map(f32::to_radians);
            let rotation = Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
            Ok(Edit::Rotate {
                rotation,
                pivot: pivot(bench)?,
            }
            .into())
        },
    },
    Scripted {
        name: "arrange.scale",
        example: "(2, 2, 1)",
        summary: "Scales the selection from its pivot, along the world's axes.",
        make: |bench, factors| {
            Ok(Edit::Scale {
                factors: parse(factors)?,
                axes: Quat::IDENTITY,
                pivot: pivot(bench)?,
            }
            .into())
        },
    },
    Scripted {
        name: "edit.set_field",
        example: r##"("fill", Color("#FF8800"))"##,
        summary: "Sets a field of everything selected.",
        make: |_, field| {
            parse::<(String, Value)>(field).map(|(key, value)| Edit::SetField(key, value).into())
        },
    },
    Scripted {
        name: "snap.set_grid",
        example: "0.25",
        summary: "Sets the spacing of the grid.",
        make: |_, step| Ok(ToolingCommand::GridStep(GridStep::nearest(parse(step)?)).into()),
    },
];

/// Reads a script's argument.
pub fn parse<T: DeserializeOwned>(argument: &str) -> Result<T, String> {
    ron::from_str(argument).map_err(|error| error.code.to_string())
}

/// The command that uses the file that a script's argument names.
pub fn chosen(purpose: Purpose, path: &str) -> Result<Command, String> {
    Ok(FileCommand::Chosen(purpose, parse::<PathBuf>(path)?).into())
}

fn pivot(bench: &Workbench) -> Result<Vec3, String> {
    Ok(bench
        .tab()
        .ok_or(NO_DOCUMENT)?
        .transform_target()
        .ok_or(NO_SELECTION)?
        .pivot)
}

fn named(bench: &Workbench, names: &[String]) -> Result<Selection, String> {
    let graph = bench.tab().ok_or(NO_DOCUMENT)?.graph();
    let mut addresses = Vec::new();
    for name in names {
        let before = addresses.len();
        let matches = graph.iter().filter(|(_, placed)| placed.node.name == *name);
        addresses.extend(matches.map(|(_, placed)| placed.address.clone()));
        if addresses.len() == before {
            return Err(format!("no node is named “{name}”"));
        }
    }
    Ok(addresses.into_iter().collect())
}

fn at_paths(bench: &Workbench, paths: &str) -> Result<Selection, String> {
    let graph = bench.tab().ok_or(NO_DOCUMENT)?.graph();
    let slots = HashMap::<_, _>::from_iter(
        node_paths(graph)
            .into_iter()
            .map(|(slot, path)| (path, slot)),
    );
    let address = |path: String| {
        slots
            .get(&path)
            .map(|&slot| graph[slot].address.clone())
            .ok_or(format!("there is no node “{path}”"))
    };
    parse::<Vec<String>>(paths)?
        .into_iter()
        .map(address)
        .collect()
}

/// The path of every node, such as `Trees/Oak`. The second sibling with that name is `Trees/Oak[2]`.
pub fn node_paths(graph: &Graph) -> HashMap<Slot, String> {
    let (mut paths, mut pending) = (HashMap::new(), vec![(Slot::ROOT, String::new())]);
    while let Some((parent, above)) = pending.pop() {
        let mut seen = HashMap::new();
        for child in graph.children(parent) {
            let name = graph[child].node.name.as_str();
            let path = match *seen
                .entry(name)
                .and_modify(|count| *count += 1)
                .or_insert(1)
            {
                1 => format!("{above}{name}"),
                count => format!("{above}{name}[{count}]"),
            };
            pending.push((child, format!("{path}/")));
            paths.insert(child, path);
        }
    }
    paths
}
