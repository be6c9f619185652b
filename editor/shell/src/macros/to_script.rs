//! The steps that say a command, where there are any.

use glam::{EulerRot, Quat, Vec3};
use maquette_scene::Value;
use maquette_workbench::{
    Workbench,
    commands::{Command, ToolingCommand, feature::Recording, nudging, scripted::node_paths},
    edits::Edit,
    files::{FileCommand, Purpose},
    registry::Registry,
    tab::Tab,
};
use ron::value::RawValue;
use serde::Serialize;

use super::Step;

pub fn with(name: &str, argument: &impl Serialize) -> Option<Step> {
    Some(Step::CommandWith(
        name.to_owned(),
        RawValue::from_rust(argument).ok()?,
    ))
}

pub fn registered(registry: &Registry, command: &Command) -> Option<Step> {
    registry
        .find(|action| action.command == *command)
        .map(|action| Step::Command(action.name.to_owned()))
}

/// Whether a command only changes what is on screen, so that a script is the same without it.
pub fn is_passing(command: &Command) -> bool {
    match command {
        Command::Feature(command) => command.recording() == Recording::Skipped,
        Command::View(_)
        | Command::Settings(_)
        | Command::Restyle
        | Command::AsOperator(_)
        | Command::Filter(_)
        | Command::Expand(..)
        | Command::BeginRename
        | Command::EndRename
        | Command::Latch(_)
        | Command::Press(_)
        | Command::Refuse(_)
        | Command::NextPanel => true,
        Command::File(FileCommand::Chosen(Purpose::Feature(purpose), _)) => {
            purpose.recording() == Recording::Skipped
        }
        Command::File(FileCommand::Quit) => true,
        // These answer a question, at which a script stops.
        Command::File(FileCommand::Consent(..) | FileCommand::ReplaceOriginal(_)) => true,
        // It is the paste that follows from a step of its own.
        Command::Pasted(_) => true,
        _ => false,
    }
}

/// Ask before it runs. `pivot` is the selection's from before any drag that is under way.
pub fn of_command(bench: &Workbench, command: &Command, pivot: Option<Vec3>) -> Option<Vec<Step>> {
    let step = match command {
        _ if is_passing(command) => return Some(Vec::new()),
        &Command::Nudge(direction, stride)
            if let Command::Edit(edit) = nudging(bench.tab()?, direction, stride) =>
        {
            return of_edit(bench.tab()?, &edit, pivot);
        }
        &Command::Add(primitive, pixel) => {
            let action = bench
                .registry
                .find(|action| action.command == Command::Add(primitive, None))?;
            with("add.at", &(action.name, bench.landing_of(primitive, pixel)))
        }
        _ if let Some(step) = registered(bench.registry, command) => Some(step),
        Command::Edit(edit) => return of_edit(bench.tab()?, edit, pivot),
        Command::EditNodes(nodes, edit) if nodes == bench.tab()?.selection() => {
            return of_edit(bench.tab()?, edit, pivot);
        }
        Command::Tooling(ToolingCommand::GridStep(step)) => with("snap.set_grid", &step.metres()),
        _ if let Some((name, argument)) = bench.registry.spell(command) => Some(Step::CommandWith(
            name.to_owned(),
            RawValue::from_boxed_ron(argument.into()).ok()?,
        )),
        Command::File(FileCommand::Chosen(purpose, path)) => {
            let name = match purpose {
                Purpose::Open => "file.open_path",
                Purpose::Save(..) => "file.save_to",
                Purpose::Export => "file.export_to",
                Purpose::Import => "file.import_path",
                Purpose::Link => "add.instance_of",
                Purpose::Hold => "attach.hold_path",
                Purpose::Prefab => "prefab.save_to",
                Purpose::Feature(purpose) => purpose.script_name()?,
                _ => return None,
            };
            with(name, path)
        }
        _ => None,
    };
    Some(vec![step?])
}

pub fn of_edit(tab: &Tab, edit: &Edit, usual_pivot: Option<Vec3>) -> Option<Vec<Step>> {
    let is_usual = |pivot: Vec3| usual_pivot.is_some_and(|usual| usual.abs_diff_eq(pivot, 1e-5));
    let step = match *edit {
        Edit::Move(offset) => with("arrange.move", &offset),
        Edit::MoveCopy(offset) => with("arrange.move_copy", &offset),
        Edit::Rotate { rotation, pivot } if is_usual(pivot) => {
            let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
            with(
                "arrange.rotate",
                &Vec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e4).round() / 1e4 + 0.0),
            )
        }
        Edit::Scale {
            factors,
            axes,
            pivot,
        } if axes == Quat::IDENTITY && is_usual(pivot) => with("arrange.scale", &factors),
        Edit::SetField(ref key, ref value) => with("edit.set_field", &(key, value)),
        Edit::SlideField(ref key, number) if tab.selection().len() == 1 => {
            with("edit.set_field", &(key, Value::Number(number)))
        }
        _ => None,
    };
    Some(vec![step?])
}

/// The step that selects what is selected now.
pub fn of_selection(tab: &Tab, command: &str) -> Option<Step> {
    let (graph, mut paths) = (tab.graph(), node_paths(tab.graph()));
    let selected = tab
        .selection()
        .iter()
        .filter_map(|address| paths.remove(&graph.find(address)?));
    with(command, &Vec::from_iter(selected))
}
