//! Animations as clips, for nodes that are already in the document.

use glam::{Quat, Vec4};
use maquette_geom::Color;
use maquette_scene::{Channel, Clip, Document, Easing, Key, NodeId, Track, Transaction};

use super::{
    accessors::Accessor,
    data::Data,
    frames::Frames,
    morphs,
    nodes::Inserted,
    records::{find, given_name},
};
use crate::{
    gltf::{
        animation::{ClipExtras, Pointer, light_of},
        optics,
        schema::{self, Animation, Interpolation},
        space::Axes,
        units::Units,
    },
    notes::Notes,
    tree::Failure,
};

const UNKNOWN_PATH: &str = "Animation of anything but transforms, morph targets, opacity and the colour and strength of lights was left out";

/// Reads the channels of one animation.
struct Reader<'a> {
    document: &'a Document,
    data: &'a Data<'a>,
    frames: &'a Frames<'a>,
    inserted: &'a Inserted,
    units: Units,
    notes: &'a mut Notes,
}

/// The keys of one channel, as the file has them.
struct Sampler {
    easing: Easing,
    times: Vec<f32>,
    values: Vec<Vec4>,
}

type Read = Result<Track, &'static str>;

pub fn add(
    tx: &mut Transaction,
    data: &Data,
    frames: &Frames,
    inserted: &Inserted,
    units: Units,
    notes: &mut Notes,
) -> Result<(), Failure> {
    let animations = &data.root.animations;
    for (index, animation) in animations.iter().enumerate() {
        data.report(0.9 + 0.1 * index as f32 / animations.len() as f32)?;
        let place = format!("animations[{index}]");
        let mut reader = Reader {
            document: tx,
            data,
            frames,
            inserted,
            units,
            notes,
        };
        let clip = Clip::new(name(animation, index), reader.tracks(animation, &place)?);
        let clip = ClipExtras::read(&animation.extras, &clip).unwrap_or_else(|cause| {
            notes.add(
                &format!("A clip's events and settings were left out: {cause}"),
                || place,
            );
            clip
        });
        if !clip.tracks.is_empty() {
            tx.add_resource(clip.into());
        }
    }
    data.report(1.0)
}

pub fn name(animation: &Animation, index: usize) -> String {
    given_name(&animation.name).map_or_else(|| format!("Animation {}", index + 1), str::to_owned)
}

impl Reader<'_> {
    /// An animation that starts before zero slides to start there, and tracks that are still broken are dropped.
    fn tracks(&mut self, animation: &Animation, place: &str) -> Result<Vec<Track>, Failure> {
        let mut channels = Vec::from_iter(animation.channels.iter().enumerate());
        channels.sort_by_key(|(_, channel)| channel.target.node);
        let mut samplers = Vec::new();
        for (number, channel) in channels {
            let place = format!("{place}.channels[{number}]");
            let sampler = self.sampler(animation, channel, &place)?;
            samplers.extend(sampler.map(|sampler| (&channel.target, sampler, place)));
        }
        let starts = samplers
            .iter()
            .filter_map(|(_, sampler, _)| sampler.times.first());
        let start = starts.fold(0.0, |earliest, &start| start.min(earliest));
        let mut tracks = Vec::new();
        for (target, mut sampler, place) in samplers {
            sampler.times.iter_mut().for_each(|time| *time -= start);
            let read = match Pointer::of(target) {
                Some(pointer) => self.pointed_to(pointer, &sampler, &place)?,
                None => self.of_node(target, &sampler, &place)?,
            };
            for track in read {
                match track.and_then(|track| track.check().map(|()| track)) {
                    Ok(track) => tracks.push(track),
                    Err(cause) => self
                        .notes
                        .add(&format!("Broken animation was left out: {cause}"), || {
                            place.clone()
                        }),
                }
            }
        }
        Ok(tracks)
    }

    /// A channel's keys, unless it moves something that a clip cannot.
    fn sampler(
        &mut self,
        animation: &Animation,
        channel: &schema::Channel,
        place: &str,
    ) -> Result<Option<Sampler>, Failure> {
        let (here, target) = (|| place.to_owned(), &channel.target);
        let width = match (Pointer::of(target), target.node, target.path.as_str()) {
            (Some(pointer), ..) => pointer.width(),
            (_, Some(_), "weights") => 1,
            (_, Some(_), "translation" | "scale") => 3,
            (_, Some(_), "rotation") => 4,
            _ => {
                self.notes.add(UNKNOWN_PATH, here);
                return Ok(None);
            }
        };
        if let Some(node) = target.node
            && find(&self.inserted.ids, "nodes", node, here)?.is_none()
        {
            self.notes
                .add("Animation of nodes outside the scene was left out", here);
            return Ok(None);
        }
        let curve = find(&animation.samplers, "samplers", channel.sampler, here)?;
        let values = Accessor::open(self.data, curve.output, &[width], place)?.all::<4>()?;
        let is_used = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(width as f32));
        let mut sampler = Sampler {
            easing: match curve.interpolation {
                Interpolation::Step => Easing::Step,
                Interpolation::Linear => Easing::Linear,
                Interpolation::CubicSpline => Easing::Cubic,
            },
            times: Accessor::open(self.data, curve.input, &[1], place)?
                .all::<1>()?
                .into_flattened(),
            values: values
                .into_iter()
                .map(|value| Vec4::select(is_used, value.into(), Vec4::ZERO))
                .collect(),
        };
        if sampler.drop_keys_that_are_not_finite() {
            self.notes
                .add("Keys that are not finite numbers were left out", here);
        }
        Ok(Some(sampler))
    }

    /// One track, or one for each morph target.
    fn of_node(
        &mut self,
        target: &schema::Target,
        sampler: &Sampler,
        place: &str,
    ) -> Result<Vec<Read>, Failure> {
        let Some((node, id)) = target
            .node
            .and_then(|node| Some((node, self.inserted.ids[node]?)))
        else {
            return Ok(Vec::new());
        };
        let track = match target.path.as_str() {
            "translation" => {
                let vector = |value: Vec4| Axes::Ours.vector(value.truncate()).extend(0.0);
                let at = |value: Vec4| {
                    self.frames
                        .in_parent(node, value.truncate().as_dvec3())
                        .extend(0.0)
                };
                let track = sampler.track(id, Channel::Position, |value| value);
                // A slope is a direction, which the parent's origin does not move.
                track.map(|track| {
                    track.mapped(|key| Key {
                        value: vector(at(key.value)),
                        ..key.mapped(vector)
                    })
                })
            }
            "scale" => sampler.track(id, Channel::Scale, |scale| {
                Axes::Ours.scale(scale.truncate()).extend(0.0)
            }),
            "rotation" => sampler.track(id, Channel::Rotation, |turn| {
                Axes::Ours.rotation(Quat::from_vec4(turn)).into()
            }),
            _ => return self.of_morphs(node, id, sampler, place),
        };
        Ok(vec![track])
    }

    fn of_morphs(
        &mut self,
        node: usize,
        id: NodeId,
        sampler: &Sampler,
        place: &str,
    ) -> Result<Vec<Read>, Failure> {
        let (root, here) = (self.data.root, || place.to_owned());
        let mesh = root.nodes[node].mesh.and_then(|mesh| root.meshes.get(mesh));
        let names = mesh.map(morphs::names).unwrap_or_default();
        let count = names.len();
        self.data
            .spend(count.saturating_mul(sampler.times.len().max(16)), here)?;
        if count == 0 {
            self.notes.add(
                "Animation of morph targets that are not there was left out",
                here,
            );
        }
        let of_target = |(first, name)| {
            let weights = Vec::from_iter(sampler.values.iter().skip(first).step_by(count).copied());
            Track::from_lists(
                id.into(),
                Channel::Morph(name),
                sampler.easing,
                &sampler.times,
                &weights,
            )
        };
        Ok(names.into_iter().enumerate().map(of_target).collect())
    }

    /// A track for each node that has the light or the material.
    fn pointed_to(
        &mut self,
        pointer: Pointer,
        sampler: &Sampler,
        place: &str,
    ) -> Result<Vec<Read>, Failure> {
        let (root, here) = (self.data.root, || place.to_owned());
        self.data.spend(root.nodes.len(), here)?;
        let nodes = root.nodes.iter().zip(&self.inserted.ids);
        let read = |(record, id): (&schema::Node, &Option<NodeId>)| {
            let (id, node) = ((*id)?, self.document.node((*id)?)?);
            match pointer {
                Pointer::LightColor(light) if light_of(record) == Some(light) => {
                    let linear = sampler.track(id, Channel::LightColor, |color| color);
                    Some(linear.map(|linear| {
                        let encoded =
                            |time| Color::encoded(linear.value_at(time).truncate()).extend(0.0);
                        Track::traced(id.into(), Channel::LightColor, linear.times(), encoded)
                    }))
                }
                Pointer::LightIntensity(light) if light_of(record) == Some(light) => {
                    let factor = optics::intensity_per_strength(
                        node,
                        root.extensions.lights.lights.get(light)?,
                        self.units,
                    )?;
                    Some(sampler.track(id, Channel::LightStrength, |intensity| intensity / factor))
                }
                Pointer::BaseColor(material) => {
                    let first = root.meshes.get(record.mesh?)?.primitives.first()?;
                    let surface = &root
                        .materials
                        .get(first.material.filter(|&it| it == material)?)?
                        .pbr_metallic_roughness;
                    let alpha = surface.base_color_factor.map_or(1.0, |color| color.w);
                    let factor = if alpha > 0.0 {
                        node.opacity / alpha
                    } else {
                        1.0
                    };
                    Some(sampler.track(id, Channel::Opacity, |color| {
                        Vec4::ZERO.with_x(color.w * factor)
                    }))
                }
                _ => None,
            }
        };
        let mut tracks = Vec::new();
        for track in nodes.filter_map(read) {
            self.data.spend(sampler.times.len(), here)?;
            tracks.push(track);
        }
        let changes_color = || {
            sampler
                .values
                .windows(2)
                .any(|pair| pair[0].truncate() != pair[1].truncate())
        };
        if tracks.is_empty() || matches!(pointer, Pointer::BaseColor(_)) && changes_color() {
            self.notes.add(UNKNOWN_PATH, here);
        }
        Ok(tracks)
    }
}

impl Sampler {
    /// `convert` must be linear, since it converts the slopes too.
    fn track(&self, target: NodeId, channel: Channel, convert: impl Fn(Vec4) -> Vec4) -> Read {
        let values = Vec::from_iter(self.values.iter().copied().map(convert));
        Track::from_lists(target.into(), channel, self.easing, &self.times, &values)
    }

    /// Returns whether there were any. Each time has the same number of values, or nothing is dropped.
    fn drop_keys_that_are_not_finite(&mut self) -> bool {
        let count = self.times.len();
        if self.values.is_empty() || !self.values.len().is_multiple_of(count) {
            return false;
        }
        let keys = self
            .times
            .iter()
            .zip(self.values.chunks(self.values.len() / count));
        let (times, values): (Vec<f32>, Vec<&[Vec4]>) = keys
            .filter(|(time, values)| {
                time.is_finite() && values.iter().all(|value| value.is_finite())
            })
            .unzip();
        (self.times, self.values) = (times, values.concat());
        self.times.len() < count
    }
}
