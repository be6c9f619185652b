//! Controllers: a node's values over time.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::Part;
use crate::formats::bytes::{Output, Record};

/// What a controller drives. The glow and the opacity are a mesh's, and the last three a light's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The place in its parent.
    Position = 8,
    /// The turn in its parent.
    Orientation = 20,
    /// A uniform scale.
    Scale = 36,
    /// The colour that it glows with.
    SelfIllumination = 100,
    /// Its opacity.
    Alpha = 132,
    /// The colour of its light.
    LightColor = 76,
    /// How far its light reaches.
    LightRadius = 88,
    /// What its light is multiplied by.
    LightMultiplier = 140,
}

/// Records of 16 bytes, and the words of 4 that they index.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Controllers {
    pub records: Vec<u8>,
    pub data: Vec<u8>,
}

/// Where a controller's keys are in the data, in bytes.
struct Rows {
    times: Range<usize>,
    values: Range<usize>,
    /// The floats of one value, or 0 for an orientation that is packed into one word.
    columns: usize,
    stride: usize,
}

impl Part {
    /// Each time with its value, of which unused components are zero. An orientation is X, Y, Z, W.
    /// A curve's tangents are left out.
    pub fn keys(&self, channel: Channel) -> Vec<(f32, Vec4)> {
        let Some(rows) = self.controllers.rows(channel) else {
            return Vec::new();
        };
        let data = &self.controllers.data;
        let value = |row: &[u8]| match rows.columns {
            0 => unpack(row.u32_at(0)),
            columns => Vec4::from_array([0, 1, 2, 3].map(|column| {
                if column < columns {
                    row.f32_at(4 * column)
                } else {
                    0.0
                }
            })),
        };
        let times = data[rows.times.clone()]
            .chunks_exact(4)
            .map(|time| time.f32_at(0));
        times
            .zip(
                data[rows.values.clone()]
                    .chunks_exact(rows.stride)
                    .map(value),
            )
            .collect()
    }

    /// The value that a model's own part starts with.
    pub fn constant(&self, channel: Channel) -> Option<Vec4> {
        self.keys(channel)
            .first()
            .map(|&(_, value)| value)
            .filter(|value| value.is_finite())
    }

    /// Gives a channel one key, of as many floats as that channel has.
    pub fn set_constant(&mut self, channel: Channel, value: &[f32]) {
        let rows = self.controllers.rows(channel);
        let Controllers { records, data } = &mut self.controllers;
        if let Some(rows) = rows.filter(|rows| rows.values.len() == 4 * value.len()) {
            return data.set_floats(rows.values.start, value);
        }
        let others = records
            .chunks_exact(16)
            .filter(|record| record.u32_at(0) != channel as u32);
        *records = Vec::from_iter(others).concat();
        let first = (data.len() / 4) as u16;
        records.put_u32(channel as u32);
        for word in [
            u16::MAX,
            1,
            first,
            first.wrapping_add(1),
            value.len() as u16,
            0,
        ] {
            records.extend(word.to_le_bytes());
        }
        data.put_floats(&[0.0]);
        data.put_floats(value);
    }

    /// Moves it, in its header and in the controllers that repeat that.
    pub fn set_place(&mut self, position: Vec3, orientation: Quat) {
        (self.position, self.orientation) = (position, orientation);
        self.set_constant(Channel::Position, &position.to_array());
        self.set_constant(Channel::Orientation, &orientation.to_array());
    }
}

impl Controllers {
    /// Multiplies every position key, with its tangents.
    pub fn stretch(&mut self, factors: Vec3) {
        if let Some(rows) = self
            .rows(Channel::Position)
            .filter(|rows| rows.columns == 3)
        {
            stretch(&mut self.data[rows.values], factors);
        }
    }

    /// Applies a turn in the parent's space to every position key, with its tangents, and to every
    /// orientation key.
    pub fn turn(&mut self, turn: Quat) {
        if let Some(rows) = self
            .rows(Channel::Position)
            .filter(|rows| rows.columns == 3)
        {
            for offset in self.data[rows.values].chunks_exact_mut(12) {
                offset.set_floats(0, &(turn * offset.vec3_at(0)).to_array());
            }
        }
        self.unpack_orientations();
        if let Some(rows) = self
            .rows(Channel::Orientation)
            .filter(|rows| rows.columns == 4)
        {
            for key in self.data[rows.values].chunks_exact_mut(16) {
                let before = Quat::from_array([0, 4, 8, 12].map(|at| key.f32_at(at)));
                key.set_floats(0, &(turn * before).to_array());
            }
        }
    }

    /// Gives each packed orientation key four floats, since the packed form is several degrees
    /// coarse near half a turn.
    fn unpack_orientations(&mut self) {
        let Some(rows) = self
            .rows(Channel::Orientation)
            .filter(|rows| rows.columns == 0)
        else {
            return;
        };
        let Ok(first) = u16::try_from(self.data.len() / 4) else {
            return;
        };
        let words = self.data[rows.values].chunks_exact(4);
        let floats = Vec::from_iter(words.flat_map(|word| unpack(word.u32_at(0)).to_array()));
        self.data.put_floats(&floats);
        let mut records = self.records.chunks_exact_mut(16);
        if let Some(record) = records.find(|record| record.u32_at(0) == Channel::Orientation as u32)
        {
            record.set_bytes(10, &first.to_le_bytes());
            record[12] = 4;
        }
    }

    /// Turns every orientation key into its image in a mirror across X.
    pub fn mirror_orientations(&mut self) {
        let Some(rows) = self.rows(Channel::Orientation) else {
            return;
        };
        let values = &mut self.data[rows.values];
        match rows.columns {
            0 => values.chunks_exact_mut(4).for_each(|word| {
                let packed = word.u32_at(0);
                let (y, z) = (
                    2046_u32.saturating_sub(packed >> 11 & 0x7FF),
                    1022_u32.saturating_sub(packed >> 22),
                );
                word.set_u32(0, packed & 0x7FF | y << 11 | z << 22);
            }),
            4 => values
                .chunks_exact_mut(16)
                .for_each(|key| key.set_floats(4, &[-key.f32_at(4), -key.f32_at(8)])),
            _ => {}
        }
    }

    fn rows(&self, channel: Channel) -> Option<Rows> {
        let record = self
            .records
            .chunks_exact(16)
            .find(|record| record.u32_at(0) == channel as u32)?;
        let [count, times, values] = [6, 8, 10].map(|at| usize::from(record.u16_at(at)));
        let (columns, stride) = match usize::from(record[12]) {
            2 if channel == Channel::Orientation => (0, 4),
            curved if curved & 0x10 != 0 => (curved & 15, 12 * (curved & 15)),
            plain => (plain, 4 * plain),
        };
        let rows = Rows {
            times: 4 * times..4 * (times + count),
            values: 4 * values..4 * values + count * stride,
            columns,
            stride,
        };
        (stride > 0 && rows.times.end.max(rows.values.end) <= self.data.len()).then_some(rows)
    }
}

/// Multiplies each vector of a table.
pub(super) fn stretch(vectors: &mut [u8], factors: Vec3) {
    for vector in vectors.chunks_exact_mut(12) {
        vector.set_floats(0, &(vector.vec3_at(0) * factors).to_array());
    }
}

pub(super) fn unit(orientation: Quat) -> Quat {
    Quat::from_vec4(Vec4::from(orientation).normalize_or(Vec4::W))
}

fn unpack(word: u32) -> Vec4 {
    let parts = Vec3::new(
        (word & 0x7FF) as f32 / 1023.0,
        (word >> 11 & 0x7FF) as f32 / 1023.0,
        (word >> 22) as f32 / 511.0,
    ) - 1.0;
    parts
        .extend((1.0 - parts.length_squared()).max(0.0).sqrt())
        .normalize_or(Vec4::W)
}
