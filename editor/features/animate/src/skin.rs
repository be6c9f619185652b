//! Binding meshes to skeletons, and painting their weights.

mod binding;
mod painting;

use maquette_workbench::edit::Edit;

pub use self::{
    binding::{BindSkin, UnbindSkin},
    painting::{Brush, SetBrush, ToggleBrush, WeightBrush, heat_map},
};

/// Whether an edit is one of this module's, and so is never a pose.
pub fn is_skin_edit(edit: &dyn Edit) -> bool {
    edit.is::<binding::SetSkins>() || edit.is::<UnbindSkin>() || edit.is::<painting::PaintWeights>()
}
