//! Refusing the edits that a module could not store.

use glam::Vec3;
use maquette_feature_walkmesh::edits::WalkmeshEdit;
use maquette_kotor::{Aspect, is_module, limits};
use maquette_scene::{Address, Selection};
use maquette_workbench::{
    edit::Edit,
    edits::{
        fields::field_set_by,
        transform::{Resize, Rotate, Scale},
    },
    error::Reason,
    tab::Tab,
};

use crate::state::ModuleState;

const SURFACES: Reason =
    "The game takes walk, walk check and line of sight from surfacemat.2da, for each material";
/// The most nodes of a selection that are tested before an edit. The checks report any others.
const MOST_ASKED: usize = 256;

/// The reason that the game could not store an edit to some nodes, or `None` if it could.
pub fn objection_to(tab: &Tab, edit: &dyn Edit, targets: &Selection) -> Option<Reason> {
    tab.state::<ModuleState>().library.as_ref()?;
    let is_vertical = |axis: Vec3| axis.truncate().length() < 1e-4;
    let objection = |address: &Address| match edit.downcast() {
        Some(Rotate { rotation, .. }) if !is_vertical(rotation.xyz()) => {
            objection(tab, address, |aspect| aspect == Aspect::Tilt)
        }
        _ if edit.is::<Scale>() || edit.is::<Resize>() => {
            objection(tab, address, |aspect| aspect == Aspect::Scale)
        }
        _ => objection_to_key(tab, address, field_set_by(edit)?),
    };
    match edit.downcast() {
        Some(WalkmeshEdit::Surface(..)) => is_module(tab.document()).then_some(SURFACES),
        _ => targets.iter().take(MOST_ASKED).find_map(objection),
    }
}

pub fn objection_to_key(tab: &Tab, address: &Address, key: &str) -> Option<Reason> {
    tab.state::<ModuleState>().library.as_ref()?;
    objection(tab, address, |aspect| match aspect {
        Aspect::Scale => key.starts_with("scale."),
        Aspect::Tilt => ["rotation.x", "rotation.y"].contains(&key),
        Aspect::Roll => key == "rotation.y",
        Aspect::Turn => key == "rotation.z",
        Aspect::Field(field) => key == field,
        Aspect::FaceFlags | Aspect::Whole => false,
    })
}

/// Why a node's limits forbid an edit, if they do. A limit that is exceeded already forbids
/// nothing, or the node could never be put right.
fn objection(tab: &Tab, address: &Address, is_touched: impl Fn(Aspect) -> bool) -> Option<Reason> {
    let limit = limits(tab.document(), address)
        .into_iter()
        .find(|limit| is_touched(limit.aspect) && !limit.is_exceeded)?;
    Some(limit.reason)
}
