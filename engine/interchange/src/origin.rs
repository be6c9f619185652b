//! Models that lie too far from the origin for single precision, as surveys do.
//!
//! At 5,000 km an `f32` moves in steps of half a metre. So such a model is brought near the origin
//! when it is opened, the root's fields say how far it came, and an export takes it back.

use glam::DVec3;
use maquette_scene::{
    Address, Channel, Clip, Document, EditError, Key, Node, NodeId, Track, Transaction, Value,
};

/// The fields of the root that say where its origin is in the model's own world, in metres.
pub const FIELDS: [&str; 3] = ["origin_x", "origin_y", "origin_z"];

/// Within this many metres of the origin, single precision is good to a millimetre.
const NEAR: f64 = 10_000.0;

/// An origin is a multiple of this many metres, so that coordinates keep their last digits.
const STEP: f64 = 100.0;

/// The point that is to become the origin of a model. It is zero unless the model is far away.
pub fn choose(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (low, high) = (points.into_iter().filter(|point| point.is_finite()))
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| {
            (low.min(point), high.max(point))
        });
    let (centre, size) = (low.midpoint(high), (high - low).max_element());
    if centre.abs().max_element() > NEAR.max(10.0 * size) {
        (centre / STEP).round() * STEP + 0.0
    } else {
        DVec3::ZERO
    }
}

/// Notes in the root's fields where the origin was, if it has moved.
pub fn record(tx: &mut Transaction, origin: DVec3) -> Result<(), EditError> {
    if origin == DVec3::ZERO {
        return Ok(());
    }
    let values = origin.to_array().map(Value::Number);
    let fields = FIELDS.map(str::to_owned).into_iter().zip(values);
    tx.edit(&Address::root(), |root| root.fields.extend(fields))
}

/// The origin that a root's fields give, if they give all three of its coordinates.
pub fn recorded(root: &Node) -> Option<DVec3> {
    match FIELDS.map(|field| root.fields.get(field)) {
        [
            Some(&Value::Number(x)),
            Some(&Value::Number(y)),
            Some(&Value::Number(z)),
        ] => Some(DVec3::new(x, y, z)),
        _ => None,
    }
}

/// Puts a model back where its file has it, so that those which one level links keep their places.
pub fn restore(tx: &mut Transaction) -> Result<(), EditError> {
    let Some(origin) = recorded(tx.root()).map(|origin| origin.as_vec3()) else {
        return Ok(());
    };
    let tops = Vec::from_iter(tx.children(NodeId::ROOT).map(Address::from));
    for top in &tops {
        tx.rigging(|tx| tx.edit(top, |node| node.transform.translation += origin))?;
    }
    for (id, mut clip) in Vec::from_iter(tx.clips().map(|(id, clip)| (id, Clip::clone(clip)))) {
        let moves_a_top =
            |track: &&mut Track| track.channel == Channel::Position && tops.contains(&track.target);
        for track in clip.tracks.iter_mut().filter(moves_a_top) {
            *track = track.mapped(|key| Key {
                value: key.value + origin.extend(0.0),
                ..key.clone()
            });
        }
        tx.set_resource(id, clip.into());
    }
    tx.edit(&Address::root(), |root| {
        (root.fields).retain(|key, _| !FIELDS.contains(&key.as_str()));
    })
}

/// Where the origin of one document is in another's space, which is zero unless it has come from far away.
pub fn origin_within(host: &Document, guest: &Document) -> DVec3 {
    recorded(guest.root()).map_or(DVec3::ZERO, |far| {
        far - recorded(host.root()).unwrap_or_default()
    })
}
