//! Godot's `Animation` resources.

use glam::Vec4;
use maquette_scene::{Clip, Easing, Track};
use rustc_hash::FxHashSet;

use super::{
    resources::{Properties, Ref, Resources},
    syntax,
};

/// The length of Godot's shortest animation, in seconds.
const SHORTEST: f32 = 0.001;
/// The method that is called for each of a clip's events, on every node of the scene that has it.
const EVENT_METHOD: &str = "on_clip_event";

/// The name of the animation in which Godot looks for the values that a scene has at rest.
pub const RESET: &str = "RESET";

/// An animation that is being written. Each track that it is given must have only linear keys or only steps.
pub struct Animation<'a> {
    clip: &'a Clip,
    properties: Properties,
    /// The type and the path of each track so far. The first one for a path is the one that is kept.
    written: FxHashSet<(&'static str, String)>,
}

impl<'a> Animation<'a> {
    pub fn new(clip: &'a Clip) -> Self {
        let mut properties = Properties::default()
            .with("resource_name", syntax::string(&clip.name))
            .with("length", syntax::float(clip.duration().max(SHORTEST)));
        if clip.loops {
            properties.set("loop_mode", "1");
        }
        Self {
            clip,
            properties,
            written: FxHashSet::default(),
        }
    }

    /// Adds one of the types of track whose keys are plain numbers, such as `position_3d`.
    pub fn add_numbers(
        &mut self,
        kind: &'static str,
        path: String,
        track: &Track,
        numbers: impl Fn(Vec4) -> Vec<f32>,
    ) {
        let keys = track
            .keys
            .iter()
            .flat_map(|key| [vec![key.time, 1.0], numbers(key.value)].concat());
        self.add(
            kind,
            path,
            track.easing(),
            syntax::numbers("PackedFloat32Array", keys),
        );
    }

    /// Adds a track that sets a property, with each value in Godot's syntax.
    pub fn add_values(&mut self, path: String, track: &Track, spell: impl FnMut(Vec4) -> String) {
        let values = track.keys.iter().map(|key| key.value).map(spell);
        self.add(
            "value",
            path,
            track.easing(),
            dictionary(track.times(), values),
        );
    }

    /// Adds a track that gives a property each of some values at its time.
    pub fn add_steps(&mut self, path: String, steps: &[(f32, impl ToString)]) {
        let (times, values) = (
            steps.iter().map(|step| step.0),
            steps.iter().map(|step| step.1.to_string()),
        );
        self.add("value", path, Some(Easing::Step), dictionary(times, values));
    }

    pub fn finish(mut self, resources: &mut Resources) -> Ref {
        let events = &self.clip.events;
        if !events.is_empty() {
            // Unlike a plain call, this is no error while nothing has the method.
            let call = |name| {
                let arguments = format!("[&\"{EVENT_METHOD}\", [{}]]", syntax::string(name));
                format!("{{\"args\": {arguments}, \"method\": &\"propagate_call\"}}")
            };
            let calls = events.iter().map(|event| call(&event.name));
            self.add(
                "method",
                ".".to_owned(),
                None,
                dictionary(events.iter().map(|event| event.time), calls),
            );
        }
        resources.text(&self.clip.name, "Animation", self.properties)
    }

    fn add(&mut self, kind: &'static str, path: String, easing: Option<Easing>, keys: String) {
        let (number, spelled) = (self.written.len(), syntax::node_path(&path));
        if !self.written.insert((kind, path)) {
            return;
        }
        let mut set =
            |key: &str, value: String| self.properties.set(format!("tracks/{number}/{key}"), value);
        set("type", syntax::string(kind));
        set("path", spelled);
        set("interp", u8::from(easing != Some(Easing::Step)).to_string());
        if self.clip.loops {
            // A track holds still beyond its ends, where Godot would blend from its last key to its first.
            set("loop_wrap", "false".to_owned());
        }
        set("keys", keys);
    }
}

/// Gives each clip a name that Godot allows, and that no other has.
pub fn names() -> impl FnMut(&Clip) -> String {
    let mut taken = FxHashSet::default();
    move |clip| {
        let plain = Some(syntax::name(&clip.name, &[',', '['])).filter(|it| !it.is_empty());
        let plain = plain.unwrap_or("Clip".to_owned());
        let numbered = (2..).map(|number| format!("{plain} {number}"));
        ([plain.clone()].into_iter().chain(numbered))
            .find(|name| taken.insert(name.clone()))
            .expect("a file does not have a clip of every name")
    }
}

fn dictionary(times: impl Iterator<Item = f32>, values: impl Iterator<Item = String>) -> String {
    let times = Vec::from_iter(times);
    format!(
        "{{\n\"times\": {},\n\"transitions\": {},\n\"values\": {}\n}}",
        syntax::numbers("PackedFloat32Array", times.iter().copied()),
        syntax::numbers("PackedFloat32Array", times.iter().map(|_| 1.0)),
        syntax::array(values),
    )
}
