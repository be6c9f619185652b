//! Changing the size of a puzzle's cells.

use glam::{UVec2, Vec3};
use maquette_scene::{Address, Graph, Kind, NodeId, PieceGrid, Selection, Transaction, Value};
use maquette_workbench::{
    edit::{Applied, Edit},
    menus::{NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

/// Makes a document's cells this many pixels each way. All that stood in a cell stays in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetCellSize(pub u32);

impl NamedCommand for SetCellSize {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "puzzle.set_cell_size",
        example: "32",
        summary: "Sets the side of a puzzle's cells, in pixels.",
    });
}

impl Edit for SetCellSize {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let old = tx.piece_grid();
        let new = PieceGrid {
            side: self.0.clamp(1, PieceGrid::LONGEST_SIDE),
        };
        tx.edit(&Address::root(), |root| {
            match new == PieceGrid::USUAL {
                true => root.fields.remove(PieceGrid::FIELD),
                false => root
                    .fields
                    .insert(PieceGrid::FIELD.into(), Value::Number(new.side.into())),
            };
        })?;
        let ratio = new.side as f32 / old.side as f32;
        for id in Vec::from_iter(tx.subtree(NodeId::ROOT).skip(1)) {
            tx.edit(&id.into(), |node| {
                node.transform.translation *= Vec3::new(ratio, ratio, 1.0);
                if let Kind::Tiles(tiles) = &mut node.kind
                    && tiles.cell == UVec2::splat(old.side)
                {
                    tiles.cell = UVec2::splat(new.side);
                }
            })?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Change the cell size".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
