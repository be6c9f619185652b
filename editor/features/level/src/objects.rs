//! Commands and viewport marks for the objects of 3D levels.

pub mod cameras;
pub mod icons;
pub mod marks;
pub mod scatter;

use maquette_scene::{Address, Graph, Selection, Transaction, Value};
use maquette_workbench::edit::{Applied, Edit, describe};

/// What a tab remembers of scattering and of its cameras.
pub struct ObjectState {
    /// How many copies Scatter makes.
    pub scatter_count: u32,
    /// The view's last position along the level's cameras, from 0 to 1.
    pub camera_place: f32,
}

impl Default for ObjectState {
    fn default() -> Self {
        Self {
            scatter_count: 8,
            camera_place: 0.0,
        }
    }
}

/// Sets several fields of the root or of a room, or takes them away.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangeArea(pub Address, pub Vec<(&'static str, Option<Value>)>);

impl Edit for ChangeArea {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self(holder, fields) = self;
        tx.edit(holder, |root| {
            for (key, value) in fields {
                root.fields.remove(*key);
                root.fields
                    .extend(value.clone().map(|value| ((*key).to_owned(), value)));
            }
        })?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        match self.0 == Address::root() {
            true => "Change the area".to_owned(),
            false => format!("Change {}", describe(graph, targets)),
        }
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
