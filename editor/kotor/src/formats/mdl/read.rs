//! From an MDL and its MDX to a model.

use glam::Quat;
use rustc_hash::FxHashSet;

use super::{
    Animation, Controllers, Count, EXTRAS, Extra, Game, LIGHT, MESH, Model, ModelMesh, Part,
    mesh::{STRIDE, VERTEX_COUNT},
};
use crate::formats::bytes::{Fault, Record, Source};

const DEEPEST: usize = 128;

struct Reading<'a> {
    game: Game,
    /// Offsets count from the end of the file's header.
    mdl: Source<'a>,
    mdx: Source<'a>,
}

impl Model {
    /// A fault's byte counts from the end of the MDL's first 12, as its own offsets do.
    pub fn read(mdl: &[u8], mdx: &[u8]) -> Result<Self, Fault> {
        let start = Source::new(mdl).record("header", 0, 16)?;
        if start.u32_at(0) != 0 {
            return Err(Fault::new(
                "at byte 0: it is not a binary model; a text one must be compiled first",
            ));
        }
        let game = Game::of_model(mdl).ok_or_else(|| {
            Fault::new("at byte 12: it is not a model of KotOR 1 or 2 for the PC")
        })?;
        if start.size_at(8) > mdx.len() {
            return Err(Fault::new(format!(
                "it needs an MDX of {} bytes, and there are {}",
                start.size_at(8),
                mdx.len()
            )));
        }
        let reading = Reading {
            game,
            mdl: Source::new(&mdl[12..]),
            mdx: Source::new(mdx),
        };
        let header = reading.mdl.record("model header", 0, 196)?;
        let (parts, offsets) = reading.tree(header.size_at(40))?;
        let animations = reading
            .mdl
            .array("animations", header, 88, 4)?
            .chunks_exact(4);
        Ok(Self {
            game,
            header: header.to_vec(),
            names: reading.names(header, 184)?,
            parts,
            animation_root: offsets
                .iter()
                .position(|&at| at == header.size_at(168))
                .unwrap_or(0),
            animations: animations
                .map(|at| reading.animation(at.size_at(0)))
                .collect::<Result<_, _>>()?,
        })
    }
}

impl Reading<'_> {
    fn names(&self, header: &[u8], at: usize) -> Result<Vec<String>, Fault> {
        let offsets = self.mdl.array("names", header, at, 4)?.chunks_exact(4);
        offsets
            .map(|at| self.mdl.terminated("a name", at.size_at(0)))
            .collect()
    }

    fn animation(&self, offset: usize) -> Result<Animation, Fault> {
        let header = self.mdl.record("animation", offset, 136)?;
        Ok(Animation {
            header: header.to_vec(),
            events: self.mdl.array("events", header, 120, 36)?.to_vec(),
            parts: self.tree(header.size_at(40))?.0,
        })
    }

    /// The parts, depth first, and their offsets.
    fn tree(&self, root: usize) -> Result<(Vec<Part>, Vec<usize>), Fault> {
        let (mut parts, mut offsets, mut reached) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut pending = vec![(root, None, 0)];
        while let Some((offset, parent, depth)) = pending.pop() {
            if !reached.insert(offset) || depth > DEEPEST {
                return Err(Fault::new(format!(
                    "at byte {offset}: a node is inside itself, in two places, or nested too deep"
                )));
            }
            let header = self.mdl.record("node", offset, 80)?;
            let children = self
                .mdl
                .array("children", header, 44, 4)?
                .chunks_exact(4)
                .rev();
            pending.extend(children.map(|child| (child.size_at(0), Some(parts.len()), depth + 1)));
            parts.push(self.part(header, offset + 80, parent)?);
            offsets.push(offset);
        }
        Ok((parts, offsets))
    }

    fn part(&self, header: &[u8], mut next: usize, parent: Option<usize>) -> Result<Part, Fault> {
        let flags = header.u16_at(0);
        let (mut extras, mut mesh) = (Vec::new(), None::<ModelMesh>);
        for (flag, size, layouts) in EXTRAS {
            if flag > MESH && flags & MESH != 0 && mesh.is_none() {
                let size = if self.game == Game::K1 { 332 } else { 340 };
                mesh = Some(self.mesh(self.mdl.record("mesh header", next, size)?)?);
                next += size;
            }
            if flags & flag == 0 {
                continue;
            }
            let header = self.mdl.record("node header", next, size)?;
            next += size;
            let tables = layouts.iter().map(|&(at, count, size)| {
                let count = match count {
                    Count::Once | Count::Twice => header.size_at(at + 4),
                    Count::OfVertices => mesh
                        .as_ref()
                        .map_or(0, |mesh| mesh.header.u16_at(VERTEX_COUNT).into()),
                    Count::Fixed(count) => count,
                };
                self.mdl
                    .table("node data", header.size_at(at), count, size)
                    .map(Vec::from)
            });
            extras.push(Extra {
                flag,
                header: header.to_vec(),
                tables: tables.collect::<Result<_, _>>()?,
                names: if flag == LIGHT {
                    self.names(header, 52)?
                } else {
                    Vec::new()
                },
            });
        }
        Ok(Part {
            flags,
            number: header.u16_at(2),
            name: header.u16_at(4),
            parent,
            position: header.vec3_at(16),
            orientation: Quat::from_vec4(header.vec3_at(32).extend(header.f32_at(28))),
            controllers: Controllers {
                records: self.mdl.array("controllers", header, 56, 16)?.to_vec(),
                data: self.mdl.array("controller data", header, 68, 4)?.to_vec(),
            },
            extras,
            mesh,
        })
    }

    fn mesh(&self, stored: &[u8]) -> Result<ModelMesh, Fault> {
        let (header, sequel) = match self.game {
            Game::K1 => (stored.to_vec(), [0; 8]),
            Game::K2 => (
                [&stored[..314], &stored[322..]].concat(),
                stored.array_at(314),
            ),
        };
        let count = header.u16_at(VERTEX_COUNT);
        let faces = self.mdl.array("faces", &header, 8, 32)?;
        if let Some(face) = faces
            .chunks_exact(32)
            .position(|face| [26, 28, 30].iter().any(|&at| face.u16_at(at) >= count))
        {
            return Err(Fault::new(format!(
                "at byte {}: a face has a corner that is not one of the {count} vertices",
                header.size_at(8) + 32 * face
            )));
        }
        let counter = self.mdl.array("mesh counter", &header, 200, 4)?;
        Ok(ModelMesh {
            sequel,
            faces: faces.to_vec(),
            counter: counter.get(..4).map(|word| word.u32_at(0)),
            positions: self
                .mdl
                .table("positions", header.size_at(328), count.into(), 12)?
                .to_vec(),
            vertices: self
                .mdx
                .table(
                    "the MDX's vertices",
                    header.size_at(324),
                    count.into(),
                    header.size_at(STRIDE),
                )?
                .to_vec(),
            header,
        })
    }
}
