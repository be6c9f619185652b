//! The clips of a flat drawing as one PNG picture, with a JSON file that says where each frame is.
//!
//! The JSON has the layout of Aseprite's export, which many game engines read.

use std::{ops::Range, path::Path, sync::Arc};

use glam::UVec2;
use maquette_geom::Rect;
use maquette_scene::{Address, Clip, Document, FileError, Graph, Outputs, PosedCopy, Progress};
use resvg::tiny_skia::{PixmapPaint, Transform};
use serde_json::{Value, json};

use crate::{plan, png};

/// The most frames that a sheet can have.
pub const MOST_FRAMES: usize = 4096;
/// The clear pixels around each frame, which keep a filtered sprite from showing its neighbour.
const MARGIN: f32 = 1.0;

/// Every frame of some clips, in cells of one size.
pub struct Sheet {
    pub(crate) png: Vec<u8>,
    /// What each cell shows, in pixels from the drawing's origin.
    pub(crate) page: Rect,
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    pub(crate) strips: Vec<Strip>,
}

/// The frames of the clips that have one name.
pub(crate) struct Strip {
    /// Each with its holder.
    pub clips: Vec<(Address, Arc<Clip>)>,
    /// The numbers of its cells, counted along the rows.
    pub cells: Range<usize>,
}

impl Sheet {
    /// Draws the clip with a name, or every clip, or says why it cannot.
    pub fn draw(
        document: &Document,
        name: Option<&str>,
        progress: &Progress,
    ) -> Result<Self, String> {
        let strips = strips(document, name)?;
        let count = strips.last().map_or(0, |strip| strip.cells.end);
        if count > MOST_FRAMES {
            return Err(format!(
                "it would have {count} frames, and the most is {MOST_FRAMES}: trim the clips, or lower their frame rate"
            ));
        }
        let mut ink = Rect::EMPTY;
        for_each_frame(document, &strips, |cell, graph| {
            ink = ink.union(plan::all_ink(graph));
            progress
                .report(0.2 * cell as f32 / count as f32)
                .map_err(|cause| cause.to_string())
        })?;
        if plan::crop(ink).is_empty() {
            return Err(
                "there is nothing to draw: a sheet shows only visible shapes and tiles".to_owned(),
            );
        }
        let page = plan::crop(ink).expanded(MARGIN);
        let size = page.size();
        let columns =
            ((count as f32 * size.y / size.x).sqrt().ceil() as u32).clamp(1, count as u32);
        let rows = (count as u32).div_ceil(columns);
        let mut sheet = Self {
            png: Vec::new(),
            page,
            columns,
            rows,
            strips,
        };
        let mut picture = png::blank(Rect::new(page.min, sheet.size().as_vec2()))?;
        for_each_frame(document, &sheet.strips, |cell, graph| {
            let (frame, corner) = (png::pixmap(graph, page)?, sheet.corner_of(cell).as_ivec2());
            picture.draw_pixmap(
                corner.x,
                corner.y,
                frame.as_ref(),
                &PixmapPaint::default(),
                Transform::identity(),
                None,
            );
            progress
                .report(0.2 + 0.8 * cell as f32 / count as f32)
                .map_err(|cause| cause.to_string())
        })?;
        sheet.png = picture
            .encode_png()
            .map_err(|error| format!("cannot draw it: {error}"))?;
        Ok(sheet)
    }

    /// Writes the picture, and the JSON file of the same name beside it. `document` is the one that was drawn.
    pub fn write(&self, document: &Document, path: &Path) -> Result<(), FileError> {
        let (mut outputs, index) = (Outputs::new(document, path)?, path.with_extension("json"));
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
        {
            return Err(FileError::new(path, "a sprite sheet is a .png file"));
        }
        let is_index =
            |text: String| text.contains("\"frameTags\"") && text.contains("\"app\": \"Maquette\"");
        if index.exists() && !maquette_scene::read_text(&index).is_ok_and(is_index) {
            let cause = "the sheet's list of frames would replace this file: choose another name";
            return Err(FileError::new(&index, cause));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        outputs.add(&index, format!("{:#}\n", self.index(&name)).into_bytes())?;
        outputs.write(&self.png)
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.strips.iter().map(|strip| strip.cells.len()).sum()
    }

    fn size(&self) -> UVec2 {
        self.page.size().as_uvec2() * UVec2::new(self.columns, self.rows)
    }

    fn corner_of(&self, cell: usize) -> UVec2 {
        self.page.size().as_uvec2()
            * UVec2::new(cell as u32 % self.columns, cell as u32 / self.columns)
    }

    fn index(&self, image: &str) -> Value {
        let UVec2 { x: w, y: h } = self.page.size().as_uvec2();
        let whole = json!({ "x": 0, "y": 0, "w": w, "h": h });
        let frames = self.strips.iter().flat_map(|strip| {
            let milliseconds =
                |frame: usize| (strip.clip().time_of(frame as f32) * 1000.0).round() as u32;
            let whole = &whole;
            strip.cells.clone().enumerate().map(move |(frame, cell)| {
                let UVec2 { x, y } = self.corner_of(cell);
                json!({
                    "filename": format!("{} {frame}", strip.clip().name),
                    "frame": { "x": x, "y": y, "w": w, "h": h },
                    "rotated": false,
                    "trimmed": false,
                    "spriteSourceSize": whole,
                    "sourceSize": { "w": w, "h": h },
                    "duration": milliseconds(frame + 1) - milliseconds(frame),
                })
            })
        });
        let tags = self.strips.iter().map(|strip| {
            let (clip, Range { start, end }) = (strip.clip(), strip.cells.clone());
            let cell_at = |time| (start + clip.frame_at(time).round() as usize).min(end - 1);
            let events = clip
                .events
                .iter()
                .map(|event| json!({ "name": event.name, "frame": cell_at(event.time) }));
            let mut tag = json!({
                "name": clip.name,
                "from": start,
                "to": end - 1,
                "direction": "forward",
                "events": Vec::from_iter(events),
            });
            if !clip.loops {
                tag["repeat"] = "1".into();
            }
            tag
        });
        let origin = (-self.page.min).as_ivec2();
        json!({
            "frames": Vec::from_iter(frames),
            "meta": {
                "app": "Maquette",
                "image": image,
                "format": "RGBA8888",
                "size": { "w": self.size().x, "h": self.size().y },
                "scale": "1",
                "frameTags": Vec::from_iter(tags),
                "slices": [{
                    "name": "origin",
                    "keys": [{ "frame": 0, "bounds": whole, "pivot": { "x": origin.x, "y": origin.y } }],
                }],
            },
        })
    }
}

impl Strip {
    /// The clip whose name, frame rate and events it has.
    pub fn clip(&self) -> &Clip {
        &self.clips[0].1
    }
}

/// In order of name. A clip that loops leaves out its last frame, which is its first again.
fn strips(document: &Document, name: Option<&str>) -> Result<Vec<Strip>, String> {
    let graph = Graph::new(document);
    let wanted = document
        .all_clips(&graph)
        .filter(|(_, clip)| name.map_or(!clip.is_pose(), |name| clip.name == name));
    let mut clips = Vec::from_iter(wanted.map(|(holder, clip)| (holder, clip.clone())));
    clips.sort_by(|a, b| a.1.name.cmp(&b.1.name));
    let mut end = 0;
    let strip = |clips: &[(Address, Arc<Clip>)]| {
        let duration = clips
            .iter()
            .map(|(_, clip)| clip.duration())
            .fold(0.0, f32::max);
        let first = &clips[0].1;
        let (start, count) = (
            end,
            first.frame_at(duration).round() as usize + usize::from(!first.loops),
        );
        end += count.max(1);
        Strip {
            clips: clips.to_vec(),
            cells: start..end,
        }
    };
    let strips = Vec::from_iter(clips.chunk_by(|a, b| a.1.name == b.1.name).map(strip));
    match name {
        _ if !strips.is_empty() => Ok(strips),
        Some(name) => Err(format!("there is no clip “{name}”")),
        None => Err("there are no clips: make one in Animate mode".to_owned()),
    }
}

fn for_each_frame(
    document: &Document,
    strips: &[Strip],
    mut visit: impl FnMut(usize, &Graph) -> Result<(), String>,
) -> Result<(), String> {
    let (mut copy, mut graph) = (PosedCopy::new(document), Graph::new(document));
    for strip in strips {
        for (frame, cell) in strip.cells.clone().enumerate() {
            let (time, mut changes) = (strip.clip().time_of(frame as f32), Default::default());
            copy.update(document, &mut changes, |tx| tx.play_all(&strip.clips, time));
            graph.update(copy.document(), &changes);
            visit(cell, &graph)?;
        }
    }
    Ok(())
}
