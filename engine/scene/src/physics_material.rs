//! What a prop is made of, for a game's physics.

use crate::{Address, Document, EditError, Transaction, Value};

/// A material preset. A document stores only the id, in its root's `material` field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhysicsMaterial {
    /// What files call it.
    pub id: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// In kilograms.
    pub mass: f32,
    /// The coefficient of friction.
    pub friction: f32,
    /// The coefficient of restitution.
    pub bounce: f32,
}

const FIELD: &str = "material";

impl PhysicsMaterial {
    /// The first is the default.
    pub const ALL: [Self; 6] = [
        Self::new("wood", "Wood", [3.0, 0.6, 0.1]),
        Self::new("metal", "Metal", [8.0, 0.4, 0.05]),
        Self::new("stone", "Stone", [10.0, 0.8, 0.0]),
        Self::new("rubber", "Rubber", [1.0, 0.9, 0.8]),
        Self::new("cardboard", "Cardboard", [0.4, 0.5, 0.05]),
        Self::new("ice", "Ice", [2.5, 0.03, 0.05]),
    ];

    const fn new(
        id: &'static str,
        title: &'static str,
        [mass, friction, bounce]: [f32; 3],
    ) -> Self {
        Self {
            id,
            title,
            mass,
            friction,
            bounce,
        }
    }
}

impl Document {
    /// The default, if the document names none or one that we do not know.
    pub fn physics_material(&self) -> PhysicsMaterial {
        let stored = self.root().fields.get(FIELD);
        let is_named =
            |known: &PhysicsMaterial| matches!(stored, Some(Value::Text(id)) if id == known.id);
        PhysicsMaterial::ALL
            .into_iter()
            .find(is_named)
            .unwrap_or(PhysicsMaterial::ALL[0])
    }
}

impl Transaction<'_> {
    /// Says what the whole prop is made of.
    pub fn set_physics_material(
        &mut self,
        physics_material: PhysicsMaterial,
    ) -> Result<(), EditError> {
        self.edit(&Address::root(), |root| {
            root.fields.remove(FIELD);
            if physics_material != PhysicsMaterial::ALL[0] {
                root.fields.insert(
                    FIELD.to_owned(),
                    Value::Text(physics_material.id.to_owned()),
                );
            }
        })
    }
}
