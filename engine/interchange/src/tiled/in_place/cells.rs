//! Changes the cells of a layer in the encoding, the chunks and the lines that its file has.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use crate::tiled::{
    Syntax,
    cells::{self, Gid},
    element::Element,
    extent::CHUNK,
};

/// The cells of a layer, as blocks of one size. A finite layer is one block.
struct Blocks {
    size: IVec2,
    is_chunked: bool,
    /// By the row and the column of their top left cells.
    by_corner: BTreeMap<(i32, i32), Vec<Gid>>,
}

/// Gives `merged` the cells of `source`, with those changed in which `ours` differs from `base`.
pub fn merge(
    map: &Element,
    [source, base, ours]: [&Element; 3],
    syntax: Syntax,
    merged: &mut Element,
) -> Option<()> {
    let (old, before, after) = (
        Blocks::of(source, map)?,
        Blocks::of(base, map)?,
        Blocks::of(ours, map)?,
    );
    let keeps_blocks =
        old.is_chunked == after.is_chunked && (old.is_chunked || old.size == after.size);
    let shape = if keeps_blocks { &old } else { &after };
    let mut new = Blocks {
        by_corner: BTreeMap::new(),
        ..*shape
    };
    let filled = after.tiles().map(|cell| shape.corner_of(cell));
    for corner in shape
        .by_corner
        .keys()
        .copied()
        .chain(filled.filter(|_| shape.is_chunked))
    {
        // A cell that was not edited keeps even the bits that a document has no place for.
        let gid = |cell| {
            Some(after.get(cell))
                .filter(|&gid| gid != before.get(cell))
                .unwrap_or_else(|| old.get(cell))
        };
        new.by_corner
            .entry(corner)
            .or_insert_with(|| shape.cells_from(corner).map(gid).collect());
    }

    let data = merged
        .children
        .iter_mut()
        .find(|child| child.tag == "data")?;
    if !keeps_blocks {
        new.fill(syntax, data)?;
        merged.set("width", ours.get("width")?);
        merged.set("height", ours.get("height")?);
    } else if !new.is_chunked {
        data.text = respelled(
            data,
            &data.text,
            &old.by_corner[&(0, 0)],
            &new.by_corner[&(0, 0)],
        )?;
    } else {
        let mut chunks = std::mem::take(&mut data.children);
        for chunk in chunks.iter_mut().filter(|child| child.tag == "chunk") {
            let corner = corner_of_chunk(chunk)?;
            chunk.text = respelled(
                data,
                &chunk.text,
                &old.by_corner[&corner],
                &new.by_corner[&corner],
            )?;
        }
        for &corner in new
            .by_corner
            .keys()
            .filter(|corner| !old.by_corner.contains_key(corner))
        {
            let place = chunks.partition_point(|chunk| corner_of_chunk(chunk) < Some(corner));
            chunks.insert(place, new.chunk(corner, data, syntax)?);
        }
        data.children = chunks;
    }
    if matches!(syntax, Syntax::Json)
        && new.is_chunked
        && !new.by_corner.keys().eq(old.by_corner.keys())
    {
        new.write_bounds(merged);
    }
    Some(())
}

/// Gives a layer of an export the encoding of another's `data`.
pub fn encode_like(model: &Element, syntax: Syntax, layer: &mut Element) -> Option<()> {
    let blocks = Blocks::of(layer, layer)?;
    let data = layer
        .children
        .iter_mut()
        .find(|child| child.tag == "data")?;
    data.attributes.clone_from(&model.attributes);
    blocks.fill(syntax, data)
}

impl Blocks {
    /// Returns `None` if chunks differ in size or are off their grid, as Tiled's never are.
    fn of(layer: &Element, map: &Element) -> Option<Self> {
        let size_of = |it: &Element| {
            Some(UVec2::new(
                it.required("width").ok()?,
                it.required("height").ok()?,
            ))
        };
        let data = layer.child("data")?;
        let is_chunked = data.child("chunk").is_some() || data.text.is_empty();
        let size = match data.child("chunk") {
            Some(chunk) => size_of(chunk)?,
            None if is_chunked => UVec2::splat(CHUNK as u32),
            None => size_of(layer).or_else(|| size_of(map))?,
        };
        let mut blocks = Self {
            size: size.as_ivec2(),
            is_chunked,
            by_corner: BTreeMap::new(),
        };
        if blocks.size.min_element() < 1 {
            return None;
        } else if !is_chunked {
            blocks
                .by_corner
                .insert((0, 0), cells::decode(data, data, size).ok()?);
        }
        for chunk in data.all("chunk") {
            let (y, x) = corner_of_chunk(chunk)?;
            let is_on_grid = x.unsigned_abs().max(y.unsigned_abs()) < 1 << 24
                && blocks.corner_of(IVec2::new(x, y)) == (y, x);
            let cells = cells::decode(data, chunk, size)
                .ok()
                .filter(|_| is_on_grid && size_of(chunk) == Some(size))?;
            blocks.by_corner.insert((y, x), cells);
        }
        Some(blocks)
    }

    fn corner_of(&self, cell: IVec2) -> (i32, i32) {
        let corner = cell - cell.rem_euclid(self.size);
        (corner.y, corner.x)
    }

    fn get(&self, cell: IVec2) -> Gid {
        let (y, x) = self.corner_of(cell);
        let place = (cell.y - y) * self.size.x + cell.x - x;
        self.by_corner
            .get(&(y, x))
            .map_or(Gid(0), |cells| cells[place as usize])
    }

    /// The cells of the block that starts at a corner, in reading order.
    fn cells_from(&self, (y, x): (i32, i32)) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (y..y + size.y).flat_map(move |y| (x..x + size.x).map(move |x| IVec2::new(x, y)))
    }

    /// The cells that have a tile.
    fn tiles(&self) -> impl Iterator<Item = IVec2> {
        let blocks = self.by_corner.iter().filter(|_| self.is_chunked);
        let all = blocks.flat_map(|(&corner, gids)| self.cells_from(corner).zip(gids));
        all.filter(|(_, gid)| gid.0 != 0).map(|(cell, _)| cell)
    }

    /// Replaces all that is in a `data` element, keeping its encoding.
    fn fill(&self, syntax: Syntax, data: &mut Element) -> Option<()> {
        (data.text, data.children) = match self.is_chunked {
            true => {
                let chunks = self
                    .by_corner
                    .keys()
                    .map(|&corner| self.chunk(corner, data, syntax));
                (String::new(), chunks.collect::<Option<_>>()?)
            }
            false => (self.spelled((0, 0), data, syntax)?, Vec::new()),
        };
        Some(())
    }

    fn chunk(&self, (y, x): (i32, i32), data: &Element, syntax: Syntax) -> Option<Element> {
        let chunk = Element::new("chunk")
            .with("x", x)
            .with("y", y)
            .with("width", self.size.x)
            .with("height", self.size.y);
        Some(Element {
            text: self.spelled((y, x), data, syntax)?,
            ..chunk
        })
    }

    fn spelled(&self, corner: (i32, i32), data: &Element, syntax: Syntax) -> Option<String> {
        let cells = self.by_corner.get(&corner)?;
        if data.get("encoding") != Some("base64") {
            return Some(cells::encode(cells, self.size.x as usize));
        }
        let letters = cells::to_base64(cells, data.given("compression"))?;
        Some(match syntax {
            Syntax::Xml => format!("\n   {letters}\n  "),
            Syntax::Json => letters,
        })
    }

    /// Gives a layer in JSON the box around its chunks, which XML does not have.
    fn write_bounds(&self, layer: &mut Element) {
        let corners = self.by_corner.keys().map(|&(y, x)| [IVec2::new(x, y); 2]);
        if let Some([low, high]) =
            corners.reduce(|[low, high], [corner, _]| [low.min(corner), high.max(corner)])
        {
            let size = high + self.size - low;
            for (key, value) in [
                ("startx", low.x),
                ("starty", low.y),
                ("width", size.x),
                ("height", size.y),
            ] {
                layer.set(key, value);
            }
        }
    }
}

fn corner_of_chunk(chunk: &Element) -> Option<(i32, i32)> {
    Some((chunk.required("y").ok()?, chunk.required("x").ok()?))
}

/// The text of a block that held the cells `old`, changed to hold `new`, with its blanks as they were.
fn respelled(data: &Element, text: &str, old: &[Gid], new: &[Gid]) -> Option<String> {
    if old == new {
        return Some(text.to_owned());
    } else if data.get("encoding") == Some("base64") {
        let letters = cells::to_base64(new, data.given("compression"))?;
        return Some(text.replacen(text.trim(), &letters, 1));
    }
    let (mut out, mut cells) = (String::with_capacity(text.len()), old.iter().zip(new));
    for piece in text.split_inclusive([',', '\n']) {
        let number = piece.trim_end_matches(',').trim();
        match (!number.is_empty()).then(|| cells.next()).flatten() {
            Some((old, new)) if old != new => {
                out.push_str(&piece.replacen(number, &new.0.to_string(), 1))
            }
            _ => out.push_str(piece),
        }
    }
    Some(out)
}
