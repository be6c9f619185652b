//! What a clip has that glTF's animations have no plain place for.

use maquette_scene::{Clip, ClipEvent};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    extras::OWN_KEY,
    schema::{LIGHTS, Node, POINTER, Target, is_default, to_json},
};

/// Our own part of an animation's `extras`.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClipExtras {
    #[serde(skip_serializing_if = "is_default")]
    events: Vec<ClipEvent>,
    #[serde(skip_serializing_if = "is_default")]
    loops: bool,
    #[serde(skip_serializing_if = "is_default")]
    frame_rate: Option<u16>,
}

/// A property that an animation reaches through `KHR_animation_pointer`, with the index of its record.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pointer {
    BaseColor(usize),
    LightColor(usize),
    LightIntensity(usize),
}

impl ClipExtras {
    pub fn of(clip: &Clip) -> Self {
        Self {
            events: clip.events.clone(),
            loops: clip.loops,
            frame_rate: Some(clip.frame_rate)
                .filter(|&rate| clip.is_edited || rate != clip.likely_frame_rate()),
        }
    }

    /// Replaces our part of some `extras`, which may have come from an earlier export.
    pub fn write(&self, extras: &mut Value) {
        if let Value::Object(members) = extras
            && members.remove(OWN_KEY).is_some()
            && members.is_empty()
        {
            *extras = Value::Null;
        }
        if !is_default(self) && matches!(extras, Value::Null | Value::Object(_)) {
            extras[OWN_KEY] = to_json(self);
        }
    }

    /// The clip with what our part of some `extras` says, or why that makes no sense.
    pub fn read(extras: &Value, clip: &Clip) -> Result<Clip, String> {
        let own = extras.get(OWN_KEY).map(Self::deserialize).transpose();
        let Self {
            events,
            loops,
            frame_rate,
        } = own.map_err(|error| error.to_string())?.unwrap_or_default();
        let frame_rate = frame_rate.unwrap_or(clip.frame_rate);
        let clip = Clip {
            events,
            loops,
            frame_rate,
            ..clip.clone()
        };
        clip.check()?;
        Ok(clip)
    }
}

impl Pointer {
    /// The property that a channel's target points to, if it is one of these.
    pub fn of(target: &Target) -> Option<Self> {
        let text = target.extensions.get(POINTER)?["pointer"].as_str()?;
        let index = text.split('/').find_map(|part| part.parse().ok())?;
        [Self::BaseColor, Self::LightColor, Self::LightIntensity]
            .into_iter()
            .map(|pointer| pointer(index))
            .find(|pointer| pointer.text() == text)
    }

    pub fn target(self) -> Target {
        Target {
            path: "pointer".to_owned(),
            node: None,
            extensions: [(POINTER.to_owned(), json!({ "pointer": self.text() }))]
                .into_iter()
                .collect(),
        }
    }

    /// How many numbers each of its values has.
    pub fn width(self) -> usize {
        match self {
            Self::BaseColor(_) => 4,
            Self::LightColor(_) => 3,
            Self::LightIntensity(_) => 1,
        }
    }

    fn text(self) -> String {
        match self {
            Self::BaseColor(index) => {
                format!("/materials/{index}/pbrMetallicRoughness/baseColorFactor")
            }
            Self::LightColor(index) => {
                format!("/extensions/KHR_lights_punctual/lights/{index}/color")
            }
            Self::LightIntensity(index) => {
                format!("/extensions/KHR_lights_punctual/lights/{index}/intensity")
            }
        }
    }
}

/// The index of the light that a node has.
pub fn light_of(node: &Node) -> Option<usize> {
    usize::try_from(node.extensions.get(LIGHTS)?["light"].as_u64()?).ok()
}
