//! What the built-in lights and cameras mean, and the ambient light, fog, sky and exposure of a level.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use maquette_geom::{
    BuiltInSky, Camera, Color, Cone, Falloff, Lamp, Lens, Projection, Sky, Source, Tone, ToneCurve,
};

use crate::{
    Bake, Document, FileError, Kind, Node, Placed, Resource, ResourceId, Transaction, Value,
};

/// How far ahead of a camera in the scene the target of its view is, in metres.
const FOCUS: f32 = 5.0;

/// What a sun, a point light or a spot gives off. A sun or a spot shines along its node's +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its colour.
    pub color: Color,
    /// At 1, a white surface that faces it shows its colour.
    pub strength: f32,
    /// How far it reaches, in metres. A sun has none, and zero sets an inverse-square light no limit.
    pub radius: Option<f32>,
    /// How it fades, unless it is a sun.
    pub falloff: Falloff,
    /// What makes it a spot.
    pub spot: Option<Spot>,
    /// Whether things block its light.
    pub casts_shadows: bool,
}

/// The angles from the middle of a spot's beam, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Where it starts to fade.
    pub inner: f32,
    /// Where it has faded to nothing.
    pub outer: f32,
}

/// The ambient light and the fog that the fields of a root or of a room give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    /// The light that falls on everything.
    pub ambient: Option<Color>,
    /// The colour of the fog, if there is any.
    pub fog: Option<Color>,
    /// Where the fog begins, in metres from the eye.
    pub fog_near: f32,
    /// Where the fog hides everything, in metres from the eye.
    pub fog_far: f32,
}

/// The sky and the tone that the fields of a root give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkyFields {
    /// The picture under [`ResourceId::SKY`] takes its place, if the document has one.
    pub built_in: Option<BuiltInSky>,
    /// Multiplies the sky's light.
    pub strength: f32,
    /// In degrees, anticlockwise about Z.
    pub rotation: f32,
    /// Whether the sky is drawn behind the scene.
    pub is_shown: bool,
    /// How light becomes colours.
    pub tone: Tone,
}

impl Light {
    /// The ids of the classes that are lights.
    pub const CLASSES: [&str; 3] = ["sun", "point_light", "spot_light"];
    /// The value of the field `falloff` for [`Falloff::InverseSquare`].
    pub const INVERSE_SQUARE: &str = "Inverse square";

    /// The distance at which its light has faded to nothing. A sun has none.
    pub fn reach(&self) -> Option<f32> {
        match (self.radius?, self.falloff) {
            (0.0, Falloff::InverseSquare) => Some(Falloff::natural_radius(self.strength)),
            (radius, _) => Some(radius),
        }
    }
}

impl Atmosphere {
    /// The ambient light of a level that has lights or fog, and sets neither it nor a sky.
    pub const USUAL_AMBIENT: Color = Color::rgb(0x949AA8);
    /// What a node has that has none of the fields.
    pub const NONE: Self = Self {
        ambient: None,
        fog: None,
        fog_near: 20.0,
        fog_far: 120.0,
    };

    /// Reads the fields `ambient`, `fog`, `fog_near` and `fog_far`.
    pub fn of(node: &Node) -> Self {
        let color = |key| match node.fields.get(key) {
            Some(&Value::Color(color)) => Some(color),
            _ => None,
        };
        Self {
            ambient: color("ambient"),
            fog: color("fog"),
            fog_near: number(node, "fog_near").unwrap_or(Self::NONE.fog_near),
            fog_far: number(node, "fog_far").unwrap_or(Self::NONE.fog_far),
        }
    }
}

impl SkyFields {
    /// The key of the built-in sky's name.
    pub const SKY: &str = "sky";
    /// The key of its strength.
    pub const STRENGTH: &str = "sky_strength";
    /// The key of its rotation.
    pub const ROTATION: &str = "sky_rotation";
    /// The key of whether it is shown.
    pub const SHOWN: &str = "sky_shown";
    /// The key of the exposure.
    pub const EXPOSURE: &str = "exposure";
    /// The key of the tone curve's name.
    pub const TONE_CURVE: &str = "tone_curve";
    /// All the keys.
    pub const KEYS: [&str; 6] = [
        Self::SKY,
        Self::STRENGTH,
        Self::ROTATION,
        Self::SHOWN,
        Self::EXPOSURE,
        Self::TONE_CURVE,
    ];
    /// The exposure is at most this many stops either way.
    pub const MOST_STOPS: f32 = 20.0;

    /// Reads a root's fields.
    pub fn of(root: &Node) -> Self {
        let names = |key, name: &str| matches!(root.fields.get(key), Some(Value::Text(text)) if text.eq_ignore_ascii_case(name));
        let mut curves = ToneCurve::ALL.into_iter();
        let exposure = number(root, Self::EXPOSURE).unwrap_or(0.0);
        Self {
            built_in: BuiltInSky::ALL
                .into_iter()
                .find(|sky| names(Self::SKY, sky.name())),
            strength: number(root, Self::STRENGTH).unwrap_or(1.0).max(0.0),
            rotation: number(root, Self::ROTATION).unwrap_or(0.0),
            is_shown: root.fields.get(Self::SHOWN) != Some(&Value::Bool(false)),
            tone: Tone {
                exposure: exposure.clamp(-Self::MOST_STOPS, Self::MOST_STOPS),
                curve: curves
                    .find(|curve| names(Self::TONE_CURVE, curve.name()))
                    .unwrap_or_default(),
            },
        }
    }
}

impl Document {
    /// Its sky, if it has one that could be read.
    pub fn sky(&self) -> Option<Sky> {
        let fields = SkyFields::of(self.root());
        let picture = match self.resource(ResourceId::SKY) {
            Some(Resource::Image(image)) => image.content.as_ref().ok()?,
            _ => fields.built_in?.picture(),
        };
        Some(Sky {
            picture: picture.clone(),
            strength: fields.strength,
            rotation: fields.rotation.to_radians(),
            is_shown: fields.is_shown,
        })
    }
}

impl Node {
    /// Whether it is an entity of the class with this id.
    pub fn is_a(&self, class: &str) -> bool {
        matches!(&self.kind, Kind::Entity(id) if id == class)
    }

    /// The value of one of its class's fields, if that is a number.
    pub fn class_number(&self, key: &str) -> Option<f32> {
        match self.class_value(key)? {
            Value::Number(number) => Some(number as f32),
            _ => None,
        }
    }

    /// Whether it is a sun, a point light or a spot.
    pub fn is_light(&self) -> bool {
        matches!(&self.kind, Kind::Entity(id) if Light::CLASSES.contains(&id.as_str()))
    }

    /// Its light, if it is one.
    pub fn light(&self) -> Option<Light> {
        let Value::Color(color) = self.is_light().then(|| self.class_value("colour"))?? else {
            return None;
        };
        let is_real =
            self.class_value("falloff") == Some(Value::Text(Light::INVERSE_SQUARE.to_owned()));
        let spot = self.class_number("cone").zip(self.class_number("softness"));
        Some(Light {
            color,
            strength: self.class_number("strength")?,
            radius: self.class_number("radius"),
            falloff: if is_real {
                Falloff::InverseSquare
            } else {
                Falloff::Smooth
            },
            spot: spot.map(|(cone, softness)| {
                let outer = cone.to_radians() / 2.0;
                Spot {
                    inner: outer * (1.0 - softness),
                    outer,
                }
            }),
            casts_shadows: self.class_value("shadows") != Some(Value::Bool(false)),
        })
    }

    /// The angle from the bottom of its picture to the top in radians, if it is a `camera`. A camera
    /// looks along its +Y.
    pub fn field_of_view(&self) -> Option<f32> {
        let degrees = self
            .is_a("camera")
            .then(|| self.class_number("field_of_view"));
        degrees?.map(f32::to_radians)
    }

    /// The height of its picture in metres, if it is an orthographic `camera`.
    pub fn view_height(&self) -> Option<f32> {
        let is_flat = self.is_a("camera")
            && self.class_value("projection") == Some(Value::Text("Orthographic".to_owned()));
        Some(
            self.class_number("view_height")
                .filter(|_| is_flat)?
                .max(1e-4),
        )
    }

    /// The value that it has for a field of its class, which may be the class's default.
    pub fn class_value(&self, key: &str) -> Option<Value> {
        self.class()?.value(self, key)
    }
}

impl Placed {
    /// Its light in the world, if it is a light that is shown and gives any.
    pub fn lamp(&self) -> Option<Lamp> {
        let light = self
            .node
            .light()
            .filter(|light| self.visible && light.reach() != Some(0.0))?;
        let axis = self
            .world_from_node
            .transform_vector3(Vec3::Y)
            .try_normalize()?;
        let source = match light.reach() {
            None => Source::Sun { towards: -axis },
            Some(radius) => Source::Point {
                at: self.world_from_node.translation.into(),
                radius,
                falloff: light.falloff,
                cone: light
                    .spot
                    .map(|Spot { inner, outer }| Cone { axis, inner, outer }),
            },
        };
        Some(Lamp {
            source,
            color: light.color,
            strength: light.strength,
            casts_shadows: light.casts_shadows,
        })
    }

    /// The view through it, with its own lens, if it is a camera.
    pub fn camera(&self) -> Option<Camera> {
        let field_of_view = self.node.field_of_view()?;
        let (projection, half_height) = match self.node.view_height() {
            Some(height) => (Projection::Orthographic, height / 2.0 / FOCUS),
            None => (Projection::Perspective, (field_of_view / 2.0).tan()),
        };
        let near = self.node.class_number("near").map(|near| near.max(1e-4));
        let mut camera = Camera {
            distance: FOCUS,
            projection,
            lens: Lens {
                half_height,
                near,
                ..Lens::USUAL
            },
            ..Camera::PLAN
        };
        let forward = self
            .world_from_node
            .transform_vector3(Vec3::Y)
            .try_normalize()?;
        let right = forward
            .cross(self.world_from_node.transform_vector3(Vec3::Z))
            .try_normalize()?;
        let basis = Mat3::from_cols(right, right.cross(forward), -forward);
        camera.place(self.world_from_node.translation.into(), basis);
        Some(camera)
    }
}

fn number(node: &Node, key: &str) -> Option<f32> {
    match node.fields.get(key)? {
        &Value::Number(number) => Some(number.clamp(-1e9, 1e9) as f32),
        _ => None,
    }
}

impl Document {
    /// Its baked light, if it has any that could be read.
    pub fn bake(&self) -> Option<&Arc<Bake>> {
        match self.resource(ResourceId::BAKE)? {
            Resource::Bake(bake) => bake.as_ref().ok(),
            _ => None,
        }
    }

    /// Why the baked light that it names could not be read.
    pub fn bake_error(&self) -> Option<&FileError> {
        match self.resource(ResourceId::BAKE)? {
            Resource::Bake(bake) => bake.as_ref().err(),
            _ => None,
        }
    }
}

impl Transaction<'_> {
    /// Replaces or removes the baked light.
    pub fn set_bake(&mut self, bake: Option<Arc<Bake>>) {
        match bake {
            Some(bake) => self.set_resource(ResourceId::BAKE, Resource::Bake(Ok(bake))),
            None => self.remove_resource(ResourceId::BAKE),
        }
    }
}
