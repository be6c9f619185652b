//! Deriving a render scene's lighting from a level's lights and the fields of its root.

use maquette_draw::{Fog, Lighting};
use maquette_geom::{Color, Tone};
use maquette_scene::{Atmosphere, Graph, Node, Placed, SkyFields, Slot};

/// The key of the ambient light. Like the other [`FIELDS`], it is a field of the root or of a room.
pub const AMBIENT: &str = "ambient";
pub const FOG: &str = "fog";
pub const FOG_NEAR: &str = "fog_near";
pub const FOG_FAR: &str = "fog_far";
pub const MUSIC: &str = "music";

pub const FIELDS: [&str; 5] = [AMBIENT, FOG, FOG_NEAR, FOG_FAR, MUSIC];

pub const USUAL_FOG: Fog = Fog {
    color: Color::rgb(0x2A3040),
    near: Atmosphere::NONE.fog_near,
    far: Atmosphere::NONE.fog_far,
};

/// The lighting presets, each with its name, its ambient light and its fog.
pub const PRESETS: [(&str, Option<Color>, Option<Fog>); 5] = [
    ("Plain", None, None),
    (
        "Day",
        Some(Color::rgb(0xA4AEC0)),
        Some(Fog {
            color: Color::rgb(0xB8CCE4),
            near: 80.0,
            far: 400.0,
        }),
    ),
    (
        "Dusk",
        Some(Color::rgb(0x86667A)),
        Some(Fog {
            color: Color::rgb(0x8A5A58),
            near: 30.0,
            far: 200.0,
        }),
    ),
    (
        "Night",
        Some(Color::rgb(0x38446A)),
        Some(Fog {
            color: Color::rgb(0x10162A),
            near: 25.0,
            far: 140.0,
        }),
    ),
    ("Indoors", Some(Color::rgb(0x7A746C)), None),
];

/// Adjusts the ambient light of a level, given that level's root.
pub type AmbientRule = fn(&Node, Color) -> Color;

/// Computes the lighting, or returns `None` for a level that specifies none.
pub fn lighting(
    rules: &[AmbientRule],
    graph: &Graph,
    room: Option<&Placed>,
    lights: impl Iterator<Item = Slot>,
) -> Option<Lighting> {
    let (ambient, fog) = atmosphere(&graph[Slot::ROOT].node);
    let (its_ambient, its_fog) = room.map_or((None, None), |room| atmosphere(&room.node));
    let (ambient, fog) = (its_ambient.or(ambient), its_fog.or(fog));
    let ambient = ambient.map(|ambient| {
        rules.iter().fold(ambient, |ambient, rule| {
            rule(&graph[Slot::ROOT].node, ambient)
        })
    });
    let lamps = Vec::from_iter(lights.filter_map(|slot| graph[slot].lamp()));
    let (sky, tone) = (
        graph.sky().cloned(),
        SkyFields::of(&graph[Slot::ROOT].node).tone,
    );
    let is_plain = ambient.is_none()
        && fog.is_none()
        && lamps.is_empty()
        && sky.is_none()
        && tone == Tone::default();
    (!is_plain).then(|| Lighting {
        ambient: ambient.unwrap_or(usual_ambient(graph)),
        lamps,
        fog,
        sky,
        tone,
    })
}

/// The lighting with no fog, and with enough ambient light to make out what no lamp reaches.
pub fn cleared(mut lighting: Lighting) -> Lighting {
    const DIMMEST: u8 = 0x70;
    lighting.fog = None;
    if lighting.sky.is_none() {
        let channels = &mut lighting.ambient.0[..3];
        let lift = DIMMEST.saturating_sub(channels.iter().copied().max().unwrap_or(0));
        channels.iter_mut().for_each(|channel| *channel += lift);
    }
    lighting
}

/// The ambient light of a level that sets none.
pub fn usual_ambient(graph: &Graph) -> Color {
    graph
        .sky()
        .map_or(Atmosphere::USUAL_AMBIENT, |_| Color::BLACK)
}

/// The ambient light and the fog that the fields of the root or of a room give.
pub fn atmosphere(root: &Node) -> (Option<Color>, Option<Fog>) {
    let atmosphere = Atmosphere::of(root);
    let fog = atmosphere.fog.map(|color| Fog {
        color,
        near: atmosphere.fog_near,
        far: atmosphere.fog_far,
    });
    (atmosphere.ambient, fog)
}
