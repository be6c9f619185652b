//! From a model to an MDL and its MDX.

use super::{
    Count, EXTRAS, Extra, Game, LIGHT, MESH, Model, ModelMesh, Part, SKIN, WALK, mesh::STRIDE,
};
use crate::formats::{
    bytes::{Output, Record, encode},
    tree,
};

struct Writing {
    game: Game,
    /// Without the file's header, from whose end offsets count.
    mdl: Vec<u8>,
    mdx: Vec<u8>,
}

impl Model {
    /// The MDL and the MDX.
    pub fn write(&self) -> (Vec<u8>, Vec<u8>) {
        let meshes = self.parts.iter().flat_map(|part| &part.mesh);
        let vertices = meshes.map(|mesh| mesh.vertices.len() + 128).sum();
        let mut out = Writing {
            game: self.game,
            mdl: self.header.clone(),
            mdx: Vec::with_capacity(vertices),
        };
        out.words(0, self.game.model_words());
        out.names(184, &self.names);
        let list = out.array(88, &vec![0; 4 * self.animations.len()], 4);
        for (index, animation) in self.animations.iter().enumerate() {
            let at = out.mdl.put(&animation.header);
            out.mdl.set_size(list + 4 * index, at);
            out.words(at, self.game.animation_words());
            out.array(at + 120, &animation.events, 36);
            out.tree(at, &animation.parts);
        }
        let offsets = out.tree(0, &self.parts);
        out.mdl.set_size(168, offsets[self.animation_root]);
        out.mdl.set_size(176, out.mdx.len());
        out.mdl.set_size(180, 0);
        let mut mdl = vec![0; 4];
        mdl.put_size(out.mdl.len());
        mdl.put_size(out.mdx.len());
        mdl.extend(out.mdl);
        (mdl, out.mdx)
    }
}

impl Writing {
    fn words(&mut self, at: usize, [first, second]: [u32; 2]) {
        self.mdl.set_u32(at, first);
        self.mdl.set_u32(at + 4, second);
    }

    /// Adds a table, and puts its offset and its count, twice, at `at`.
    fn array(&mut self, at: usize, table: &[u8], size: usize) -> usize {
        let offset = self.mdl.put(table);
        self.mdl.set_size(at, offset);
        self.words(at + 4, [(table.len() / size) as u32; 2]);
        offset
    }

    fn names(&mut self, at: usize, names: &[String]) {
        let list = self.array(at, &vec![0; 4 * names.len()], 4);
        for (index, name) in names.iter().enumerate() {
            let offset = self.mdl.put(&encode(name));
            self.mdl.push(0);
            self.mdl.set_size(list + 4 * index, offset);
        }
    }

    /// The parts of the model or animation whose header is at `owner`. Returns their offsets.
    fn tree(&mut self, owner: usize, parts: &[Part]) -> Vec<usize> {
        let mut child_counts = vec![0; parts.len()];
        parts
            .iter()
            .filter_map(|part| part.parent)
            .for_each(|parent| child_counts[parent] += 1);
        let (mut offsets, mut next_slots) = (Vec::new(), Vec::new());
        for (part, children) in parts.iter().zip(child_counts) {
            let at = self.part(part);
            self.mdl.set_size(at + 8, owner);
            match part.parent {
                Some(parent) => {
                    self.mdl.set_size(at + 12, offsets[parent]);
                    self.mdl.set_size(next_slots[parent], at);
                    next_slots[parent] += 4;
                }
                None => self.mdl.set_size(owner + 40, at),
            }
            offsets.push(at);
            next_slots.push(self.array(at + 44, &vec![0; 4 * children], 4));
            self.array(at + 56, &part.controllers.records, 16);
            self.array(at + 68, &part.controllers.data, 4);
        }
        offsets
    }

    fn part(&mut self, part: &Part) -> usize {
        let at = self.mdl.put(&[0; 80]);
        self.words(
            at,
            [
                u32::from(part.flags) | u32::from(part.number) << 16,
                part.name.into(),
            ],
        );
        let [x, y, z, w] = part.orientation.to_array();
        self.mdl.set_floats(at + 16, &part.position.to_array());
        self.mdl.set_floats(at + 28, &[w, x, y, z]);

        let (before, after) = part
            .extras
            .split_at(part.extras.partition_point(|extra| extra.flag < MESH));
        let mut headers = Vec::from_iter(before.iter().map(|extra| self.mdl.put(&extra.header)));
        let mesh = part.mesh.as_ref().map(|mesh| {
            let sequel = if self.game == Game::K2 {
                &mesh.sequel[..]
            } else {
                &[]
            };
            (
                mesh,
                self.mdl
                    .put(&[&mesh.header[..314], sequel, &mesh.header[314..]].concat()),
            )
        });
        headers.extend(after.iter().map(|extra| self.mdl.put(&extra.header)));
        if let Some((mesh, header)) = mesh {
            self.mesh(header, mesh, part.flags);
        }
        for (extra, header) in part.extras.iter().zip(headers) {
            self.extra(header, extra, part.mesh.as_ref());
        }
        at
    }

    fn mesh(&mut self, at: usize, mesh: &ModelMesh, flags: u16) {
        let tail = at + if self.game == Game::K2 { 332 } else { 324 };
        self.words(at, self.game.mesh_words(flags));
        self.array(at + 8, &mesh.faces, 32);
        // A lightsaber's blade has neither a list of indices nor a counter.
        let entry = |word: usize| {
            Vec::from_iter(
                mesh.counter
                    .iter()
                    .flat_map(|_| (word as u32).to_le_bytes()),
            )
        };
        self.array(at + 176, &entry(3 * mesh.faces().len()), 4);
        let positions = self.mdl.put(&mesh.positions);
        self.array(at + 188, &entry(self.mdl.len() + 8), 4);
        self.array(at + 200, &entry(mesh.counter.unwrap_or(0) as usize), 4);
        if mesh.counter.is_some() {
            mesh.faces
                .chunks_exact(32)
                .for_each(|face| self.mdl.extend_from_slice(&face[26..]));
        }
        let vertices = self.mdx.put(&mesh.vertices);
        self.words(tail, [vertices as u32, positions as u32]);
        if !mesh.vertices.is_empty() {
            // The game's own meshes end with a vertex that is far away, and is not counted.
            let end = self.mdx.len() + mesh.header.size_at(STRIDE);
            self.mdx
                .put_floats(&[if flags & SKIN == 0 { 1e7 } else { 1e6 }; 3]);
            self.mdx.resize(end, 0);
        }
    }

    fn extra(&mut self, at: usize, extra: &Extra, mesh: Option<&ModelMesh>) {
        let layouts = EXTRAS
            .iter()
            .filter(|kind| kind.0 == extra.flag)
            .flat_map(|kind| kind.2);
        for (&(field, count, size), table) in layouts.zip(&extra.tables) {
            let offset = self.mdl.len();
            match count {
                Count::Twice => _ = self.array(at + field, table, size),
                Count::Once => self.words(at + field, [offset as u32, (table.len() / size) as u32]),
                Count::OfVertices | Count::Fixed(_) => self.mdl.set_size(at + field, offset),
            }
            if !matches!(count, Count::Twice) {
                self.mdl.put(table);
            }
        }
        match (extra.flag, mesh) {
            (LIGHT, _) => self.names(at + 52, &extra.names),
            (WALK, Some(mesh)) => self.walk_tree(at, mesh),
            _ => {}
        }
    }

    fn walk_tree(&mut self, at: usize, mesh: &ModelMesh) {
        let corner = |corner: u32| mesh.positions.vec3_at(12 * corner as usize);
        let branches = tree::build(&Vec::from_iter(
            mesh.faces().map(|(corners, _)| corners.map(corner)),
        ));
        let root = if branches.is_empty() {
            0
        } else {
            self.mdl.len()
        };
        self.mdl.set_size(at, root);
        for branch in branches {
            self.mdl.put_floats(&branch.bounds.min.to_array());
            self.mdl.put_floats(&branch.bounds.max.to_array());
            let [first, second] = branch
                .children
                .map_or([0; 2], |pair| pair.map(|child| (root + 40 * child) as u32));
            [first, second, branch.face, branch.plane]
                .into_iter()
                .for_each(|word| self.mdl.put_u32(word));
        }
    }
}
