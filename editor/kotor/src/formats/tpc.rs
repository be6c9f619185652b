//! TPC: the game's own textures, with their mipmaps and their TXI in one file.

use glam::UVec2;
use maquette_geom::Bitmap;

use super::{
    Txi,
    bytes::{Fault, Record, Source},
    tga::{to_rgba, upside_down},
};

/// A decoded texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Tpc {
    /// The largest mipmap of the first face or frame.
    pub picture: Bitmap,
    /// The other five faces of a cube map, as `picture` has the first.
    pub further_faces: Vec<Bitmap>,
    /// The settings that follow the pixels.
    pub txi: Txi,
}

/// The side of a block in pixels, and its size in bytes.
#[derive(Clone, Copy)]
struct Encoding(usize, usize);

impl Tpc {
    /// Reads a file's bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let source = Source::new(bytes);
        let header = source.record("header", 0, 128)?;
        let (stated, mut width, mut height) = (
            header.size_at(0),
            usize::from(header.u16_at(8)),
            usize::from(header.u16_at(10)),
        );
        let encoding = match (header[12], stated) {
            (1, 0) => Encoding(1, 1),
            (2, 0) => Encoding(1, 3),
            (4, 0) => Encoding(1, 4),
            (2, _) => Encoding(4, 8),
            (4, _) => Encoding(4, 16),
            (other, _) => {
                return Err(Fault::new(format!(
                    "at byte 12: the encoding {other} is not one of the PC games'"
                )));
            }
        };
        let faces = if height == 6 * width { 6 } else { 1 };
        height /= faces;
        let txi_at = |offset: usize| Txi::read(bytes.get(128 + offset..).unwrap_or_default());
        // An animated texture states the size of all its frames, and any other that of one mipmap.
        let animated = (stated > encoding.size(width, height)).then(|| txi_at(stated));
        let mipmaps = (0..header[13].clamp(1, 16))
            .map(|level| encoding.size((width >> level).max(1), (height >> level).max(1)));
        let face_length: usize = mipmaps.sum();
        let txi = match animated.and_then(|txi| Some((txi.frames()?, txi))) {
            Some(((columns, rows), txi)) => {
                (width, height) = (width / columns, height / rows);
                txi
            }
            None => txi_at(faces * face_length),
        };

        let size = UVec2::new(width as u32, height as u32);
        Bitmap::check_size(size).map_err(|cause| Fault::new(format!("at byte 8: {cause}")))?;
        let face = |index: usize| {
            let data = source.record(
                "pixels",
                128 + index * face_length,
                encoding.size(width, height),
            )?;
            let picture = Bitmap::new(
                size,
                upside_down(&encoding.decode(data, width, height), size.x),
            );
            picture.ok_or_else(|| Fault::new("at byte 8: the picture has no pixels"))
        };
        Ok(Self {
            picture: face(0)?,
            further_faces: (1..faces).map(face).collect::<Result<_, _>>()?,
            txi,
        })
    }
}

impl Encoding {
    fn size(self, width: usize, height: usize) -> usize {
        width.div_ceil(self.0) * height.div_ceil(self.0) * self.1
    }

    fn decode(self, data: &[u8], width: usize, height: usize) -> Vec<u8> {
        if self.0 == 1 || data.is_empty() {
            return to_rgba(data, self.1).into_owned();
        }
        let across = width.div_ceil(4);
        let pitch = 16 * across;
        let mut whole = vec![0; pitch * height.next_multiple_of(4)];
        for (index, block) in data.chunks_exact(self.1).enumerate() {
            let corner = &mut whole[index / across * 4 * pitch + index % across * 16..];
            if self.1 == 8 {
                bcdec_rs::bc1(block, corner, pitch)
            } else {
                bcdec_rs::bc3(block, corner, pitch)
            }
        }
        let mut rgba = Vec::from_iter(
            whole
                .chunks_exact(pitch)
                .take(height)
                .map(|row| &row[..4 * width]),
        )
        .concat();
        if self.1 == 8 {
            // The game reads these blocks as colour alone, so their black is not a hole.
            rgba.iter_mut()
                .skip(3)
                .step_by(4)
                .for_each(|alpha| *alpha = 255);
        }
        rgba
    }
}
