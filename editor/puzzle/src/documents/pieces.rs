//! What each class of entity is to the rules.

use maquette_scene::{Node, Value};

use crate::{Behaviour, Colour, Fruit, Lock, PieceKind};

/// `None` for a node that is no puzzle entity.
pub fn piece_of(node: &Node) -> Option<PieceKind> {
    let class = node.piece()?;
    let text = |key| match class.value(node, key) {
        Some(Value::Text(text)) => text,
        _ => String::new(),
    };
    let group = match class.value(node, "group") {
        Some(Value::Number(group)) => group as i32,
        _ => 0,
    };
    let colour = || match text("colour").as_str() {
        "Red" => Colour::Red,
        "Yellow" => Colour::Yellow,
        "Green" => Colour::Green,
        _ => Colour::Blue,
    };
    Some(match class.id.as_str() {
        "player" => PieceKind::Player,
        "box" => PieceKind::Box,
        "heavy_box" => PieceKind::HeavyBox,
        "duck" => PieceKind::Duck,
        "key" => PieceKind::Key(colour()),
        "secret_door" => PieceKind::SecretDoor { group },
        "pressure_plate" => PieceKind::Plate {
            heavy: text("kind") == "Heavy",
            group,
        },
        "stairs" => PieceKind::Stairs {
            level: text("level"),
            spawn: text("spawn"),
        },
        "spawn" => PieceKind::Spawn {
            name: node.name.clone(),
        },
        "fruit" => PieceKind::Fruit(match text("kind").as_str() {
            "Pear" => Fruit::Pear,
            "Cheese" => Fruit::Cheese,
            "Coin" => Fruit::Coin,
            _ => Fruit::Apple,
        }),
        "door" if text("lock") == "Key" => PieceKind::Door {
            colour: colour(),
            lock: Lock::Keyed,
        },
        "door" => {
            let behaviour = match text("behaviour").as_str() {
                "Close while pressed" => Behaviour::CloseWhilePressed,
                "Open once" => Behaviour::OpenOnce,
                "Toggle" => Behaviour::Toggle,
                _ => Behaviour::OpenWhilePressed,
            };
            PieceKind::Door {
                colour: colour(),
                lock: Lock::Signal { group, behaviour },
            }
        }
        _ => return None,
    })
}

/// The group that a plate drives or that a door follows.
pub fn group_of(kind: &PieceKind) -> Option<i32> {
    match *kind {
        PieceKind::Plate { group, .. } => Some(group),
        _ => kind.signal().map(|(group, _)| group),
    }
}
