//! The field by which a document says that its walkmesh follows it.

use maquette_nav as nav;
use maquette_scene::{Address, Document, EditError, Transaction, Value};

/// The start of the keys of the root's fields that belong to walkmeshes.
pub const PREFIX: &str = "walkmesh.";
/// The root has this while the walkmesh follows. It is the walker's radius, height, climb and slope.
const FIELD: &str = "walkmesh.follows";

/// The walker that a document's walkmesh follows it for, if it does.
pub fn followed_for(document: &Document) -> Option<nav::Settings> {
    let &[
        Value::Number(radius),
        Value::Number(height),
        Value::Number(climb),
        Value::Number(slope),
    ] = document.root().fields.get(FIELD)?.items()
    else {
        return None;
    };
    let [radius, height, climb, slope] =
        [radius, height, climb, slope.to_radians()].map(|number| number as f32);
    Some(nav::Settings {
        radius,
        height,
        climb,
        slope,
        ..nav::Settings::default()
    })
}

/// Has the walkmesh follow the level for a walker or, with `None`, stay as it is.
pub fn set_following(
    tx: &mut Transaction,
    walker: Option<&nav::Settings>,
) -> Result<(), EditError> {
    let number = |number: f32| Value::Number((f64::from(number) * 1e4).round() / 1e4);
    tx.edit(&Address::root(), |root| match walker {
        Some(it) => {
            _ = root.fields.insert(
                FIELD.to_owned(),
                Value::List(
                    [it.radius, it.height, it.climb, it.slope.to_degrees()]
                        .map(number)
                        .into(),
                ),
            )
        }
        None => _ = root.fields.remove(FIELD),
    })
}
