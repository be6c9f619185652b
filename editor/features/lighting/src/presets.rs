//! Ready-made light: a sun and sky for the whole level, and kinds of lamp.

use glam::{Quat, Vec3};
use maquette_geom::{BuiltInSky, Color, Transform};
use maquette_scene::{
    Address, Graph, Kind, Node, NodeId, Position, ResourceId, Selection, SkyFields, Transaction,
    Value,
};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    error::{Reason, require},
    menus::{Action, NamedCommand},
    objects::lighting::AMBIENT,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::mode::in_level;

/// Gives the level a sky in place of its ambient light, and sets its first sun to match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScenePreset {
    Noon,
    Sunset,
    Overcast,
    Moonlight,
}

/// Gives the selected lights the colour and the strength of a real source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LampPreset {
    Candle,
    Bulb,
    Fluorescent,
    Floodlight,
    Alarm,
}

struct Sun {
    color: Color,
    strength: f64,
    /// Degrees anticlockwise from +Y that it shines towards, and degrees down.
    angles: [f32; 2],
}

impl ScenePreset {
    fn sky_and_sun(self) -> (BuiltInSky, Sun) {
        let sun = |color, strength, angles| Sun {
            color: Color::rgb(color),
            strength,
            angles,
        };
        match self {
            Self::Noon => (BuiltInSky::Day, sun(0xFFF4E0, 1.0, [30.0, 55.0])),
            Self::Sunset => (BuiltInSky::Sunset, sun(0xFFA860, 1.4, [-80.0, 16.0])),
            Self::Overcast => (BuiltInSky::Overcast, sun(0xF0F4FF, 0.1, [30.0, 65.0])),
            Self::Moonlight => (BuiltInSky::Night, sun(0xA8C0FF, 0.15, [-40.0, 40.0])),
        }
    }
}

impl NamedCommand for ScenePreset {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("light.noon", "Noon", Self::Noon),
            Action::new("light.sunset", "Sunset", Self::Sunset),
            Action::new("light.overcast", "Overcast", Self::Overcast),
            Action::new("light.moonlight", "Moonlight", Self::Moonlight),
        ]
    }
}

impl Edit for ScenePreset {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        let (
            sky,
            Sun {
                color,
                strength,
                angles,
            },
        ) = self.sky_and_sun();
        tx.remove_resource(ResourceId::SKY);
        tx.edit(&Address::root(), |root| {
            for key in [AMBIENT, SkyFields::STRENGTH, SkyFields::ROTATION] {
                root.fields.remove(key);
            }
            root.fields.insert(
                SkyFields::SKY.to_owned(),
                Value::Text(sky.name().to_owned()),
            );
        })?;

        let sun = match graph.iter().find(|(_, placed)| placed.node.is_a("sun")) {
            Some((_, placed)) => placed.address.clone(),
            None => {
                let bounds = graph.bounds();
                let top = if bounds.is_empty() {
                    Vec3::ZERO
                } else {
                    bounds.centre().with_z(bounds.max.z)
                };
                let node = Node::new("Sun", Kind::Entity("sun".to_owned()))
                    .with_transform(Transform::at((top + Vec3::Z * 3.0).round()));
                tx.insert(Position::LastIn(NodeId::ROOT), node)?.into()
            }
        };
        let [heading, down] = angles.map(f32::to_radians);
        let (_, world_from_parent, _) = tx.world_from_parent(&sun).to_scale_rotation_translation();
        let rotation = world_from_parent.inverse()
            * Quat::from_rotation_z(heading)
            * Quat::from_rotation_x(-down);
        tx.edit(&sun, |node| {
            (node.transform.rotation, node.visible) = (rotation.normalize(), true)
        })?;
        set_light(tx, &sun, color, strength)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Set the sun and sky".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }
}

impl NamedCommand for LampPreset {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("light.candle", "Candle", Self::Candle),
            Action::new("light.bulb", "Bulb", Self::Bulb),
            Action::new("light.fluorescent", "Fluorescent", Self::Fluorescent),
            Action::new("light.floodlight", "Floodlight", Self::Floodlight),
            Action::new("light.alarm", "Alarm", Self::Alarm),
        ]
    }
}

impl Edit for LampPreset {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let (color, strength) = match self {
            Self::Candle => (0xFF9A40, 0.7),
            Self::Bulb => (0xFFD6A0, 1.5),
            Self::Fluorescent => (0xE8F6FF, 2.0),
            Self::Floodlight => (0xFFFAF0, 5.0),
            Self::Alarm => (0xFF2818, 2.5),
        };
        for target in targets.iter() {
            set_light(tx, target, Color::rgb(color), strength)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Change {}", describe(graph, targets))
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            !tab.selection().is_empty() && tab.selected().all(|placed| placed.node.is_light()),
            "Select some lights",
        )
    }
}

fn set_light(tx: &mut Transaction, light: &Address, color: Color, strength: f64) -> Applied {
    tx.set_field(light, "colour", &Value::Color(color))?;
    tx.set_field(light, "strength", &Value::Number(strength))?;
    Ok(None)
}
