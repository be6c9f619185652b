//! The fields that say how a tile layer's cells are arranged.

use glam::IVec2;

use super::{Field, FieldType, Unit, table::field};
use crate::{Kind, Node, Orientation, Stagger, Value};

const ORIENTATIONS: &[&str] = &[
    "Orthogonal",
    "Isometric",
    "Staggered",
    "Hexagonal",
    "Oblique",
];
const STAGGERS: &[&str] = &["Odd rows", "Even rows", "Odd columns", "Even columns"];

pub const FIELDS: &[Field] = &[
    ORIENTATION,
    STAGGER,
    HEXAGON_SIDE,
    SKEW.along("skew.x", 0),
    SKEW.along("skew.y", 1),
];

const ORIENTATION: Field = field(
    ["orientation", "Tile layer", "Grid"],
    FieldType::Choice(ORIENTATIONS),
    |node, _| {
        let place = match node.tiles()?.orientation {
            Orientation::Orthogonal => 0,
            Orientation::Isometric => 1,
            Orientation::Staggered(_) => 2,
            Orientation::Hexagonal { .. } => 3,
            Orientation::Oblique { .. } => 4,
        };
        Some(Value::Text(ORIENTATIONS[place].into()))
    },
    |node, _, value| {
        let (cell, old) = node.tiles().map(|tiles| (tiles.cell, tiles.orientation))?;
        let (stagger, side) = (old.stagger().unwrap_or_default(), cell.min_element() / 2);
        let all = [
            Orientation::Orthogonal,
            Orientation::Isometric,
            Orientation::Staggered(stagger),
            Orientation::Hexagonal { stagger, side },
            Orientation::Oblique {
                skew: IVec2::X * side as i32,
            },
        ];
        let new = value.choice(ORIENTATIONS, &all)?;
        if std::mem::discriminant(&new) != std::mem::discriminant(&old) {
            *orientation_mut(node)? = new;
        }
        Some(())
    },
);

const STAGGER: Field = field(
    ["stagger", "Tile layer", "Shifted"],
    FieldType::Choice(STAGGERS),
    |node, _| {
        Some(Value::Text(
            STAGGERS[node.tiles()?.orientation.stagger()? as usize].into(),
        ))
    },
    |node, _, value| {
        let all = [
            Stagger::OddRows,
            Stagger::EvenRows,
            Stagger::OddColumns,
            Stagger::EvenColumns,
        ];
        let (Orientation::Staggered(stagger) | Orientation::Hexagonal { stagger, .. }) =
            orientation_mut(node)?
        else {
            return None;
        };
        *stagger = value.choice(STAGGERS, &all)?;
        Some(())
    },
);

const HEXAGON_SIDE: Field = field(
    ["hexagon_side", "Tile layer", "Side"],
    FieldType::Number(Unit::Whole),
    |node, _| match node.tiles()?.orientation {
        Orientation::Hexagonal { side, .. } => Some(Value::Number(side.into())),
        _ => None,
    },
    |node, _, value| {
        let Orientation::Hexagonal { side, .. } = orientation_mut(node)? else {
            return None;
        };
        *side = value.number()?.round() as u32;
        Some(())
    },
);

const SKEW: Field = field(
    ["", "Tile layer", "Skew"],
    FieldType::Number(Unit::Whole),
    |node, axis| match node.tiles()?.orientation {
        Orientation::Oblique { skew } => Some(Value::Number(skew[axis].into())),
        _ => None,
    },
    |node, axis, value| {
        let Orientation::Oblique { skew } = orientation_mut(node)? else {
            return None;
        };
        skew[axis] = value.number()?.round() as i32;
        Some(())
    },
);

fn orientation_mut(node: &mut Node) -> Option<&mut Orientation> {
    match &mut node.kind {
        Kind::Tiles(layer) => Some(&mut layer.orientation),
        _ => None,
    }
}
