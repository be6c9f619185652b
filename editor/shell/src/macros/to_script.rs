//! Converting a command to a step of a script, where scripts can express it.

use glam::{EulerRot, Quat, Vec3};
use maquette_scene::Value;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        add::{Add, AddAt},
        steps::{EditNodes, ReviseStep},
        transform::{Nudge, RotateBy, ScaleBy},
    },
    edits::{
        add::Primitive,
        fields::{SetField, SlideField},
        transform::{Move, Rotate, Scale},
    },
    files::saving::{SaveAs, SaveTabAs},
    registry::Registry,
    viewport::picking::landing_of,
};
use ron::value::RawValue;

use crate::macros::steps::Step;

/// The step that runs a command by its name, with an argument if it takes one.
pub fn step_for(registry: &Registry, command: impl Into<AnyCommand>) -> Option<Step> {
    let command = command.into();
    if let Some(action) = registry.find_running(&command) {
        return Some(Step::Command(action.name.to_owned()));
    }
    let (name, argument) = registry.spell(&command)?;
    Some(Step::CommandWith(
        name.to_owned(),
        RawValue::from_boxed_ron(argument.into()).ok()?,
    ))
}

/// The step that has the same effect as a command that is about to run, in any window.
///
/// `pivot` is the selection's pivot from before any drag that is under way.
pub fn step_of_command(
    bench: &Workbench,
    command: &AnyCommand,
    pivot: Option<Vec3>,
) -> Option<Step> {
    let is_usual = |other: Vec3| pivot.is_some_and(|pivot| pivot.abs_diff_eq(other, 1e-5));
    let plain: AnyCommand = match bench.tab() {
        Some(tab)
            if let Some(nudge) = command.downcast::<Nudge>()
                && let movement = nudge.movement(tab)
                && movement.is::<Move>() =>
        {
            movement
        }
        Some(tab)
            if let Some(EditNodes(nodes, edit)) = command.downcast()
                && nodes == tab.selection() =>
        {
            return step_of_command(bench, &edit.clone().into(), pivot);
        }
        Some(tab)
            if let Some(SlideField(key, number)) = command.downcast()
                && tab.selection().len() == 1 =>
        {
            SetField::new(key, Value::Number(*number)).into()
        }
        _ if let Some(ReviseStep(edit)) = command.downcast() => {
            return step_of_command(bench, &edit.clone().into(), pivot);
        }
        _ if let Some(Add(primitive, pixel)) = command.downcast() => {
            let centred = Add(primitive.clone(), None).into();
            let name = match (bench.registry.find_running(&centred), primitive) {
                (Some(action), _) => action.name,
                (None, Primitive::Object(class)) => class,
                (None, _) => return None,
            };
            AddAt(name.to_owned(), landing_of(bench, primitive, *pixel)).into()
        }
        _ if let Some(turn) = command.downcast::<Rotate>()
            && is_usual(turn.pivot) =>
        {
            let (z, y, x) = turn.rotation.to_euler(EulerRot::ZYX);
            // Adding zero turns a negative zero into a plain one.
            RotateBy(Vec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e4).round() / 1e4 + 0.0))
                .into()
        }
        _ if let Some(scale) = command.downcast::<Scale>()
            && scale.axes == Quat::IDENTITY
            && is_usual(scale.pivot) =>
        {
            ScaleBy(scale.factors).into()
        }
        _ if let Some(SaveTabAs {
            path: Some(path), ..
        }) = command.downcast() =>
        {
            SaveAs(Some(path.clone())).into()
        }
        _ => command.clone(),
    };
    step_for(bench.registry, plain)
}
