//! Making models, and changing them.

use glam::{Affine3A, Quat, Vec3};

use super::{
    Animation, Channel, Controllers, DANGLY, Extra, Game, MESH, Model, ModelMesh, Part, SABER,
    SKIN, Vertices, WALK, keys::stretch,
};
use crate::formats::{
    Bwm,
    bytes::{Fault, Record, padded},
};

impl Model {
    /// A room with nothing but its root.
    pub fn new(game: Game, name: &str) -> Self {
        let mut header = vec![0; 196];
        header.set_text(8, 32, name);
        header.set_size(44, 1);
        (header[76], header[83]) = (2, 1);
        header.set_floats(104, &[-5.0, -5.0, -1.0, 5.0, 5.0, 10.0, 7.0, 1.0]);
        header.set_text(136, 32, "NULL");
        Self {
            game,
            header,
            names: vec![name.to_owned()],
            parts: vec![Part::bare(0, 0, None)],
            animation_root: 0,
            animations: Vec::new(),
        }
    }

    /// Renames the root too, and the part named after it that a room's animated parts hang from.
    pub fn rename(&mut self, name: &str) {
        let (old, holder) = (self.root_names(), self.animated_holder());
        let holder = holder.map(|part| usize::from(self.parts[part].name));
        let old_holder = holder.map(|index| self.names[index].clone());
        for animation in &mut self.animations {
            let root = padded(&animation.header[88..120]);
            if old.contains(&root.to_ascii_lowercase()) {
                animation.header.set_text(88, 32, name);
            } else if old_holder
                .as_ref()
                .is_some_and(|old| old.eq_ignore_ascii_case(&root))
            {
                animation.header.set_text(88, 32, &format!("{name}a"));
            }
        }
        self.header.set_text(8, 32, name);
        let root = usize::from(self.parts[0].name);
        for (index, known) in self.names.iter_mut().enumerate() {
            if index == root || old.contains(&known.to_ascii_lowercase()) {
                name.clone_into(known);
            } else if Some(index) == holder {
                *known = format!("{name}a");
            }
        }
    }

    /// Adds a part as the root's last child.
    pub fn add_part(&mut self, name: &str, mut mesh: Option<ModelMesh>) -> &mut Part {
        let mut part = Part::bare(self.count_new_part(), self.names.len() as u16, Some(0));
        self.names.push(name.to_owned());
        part.set_place(Vec3::ZERO, Quat::IDENTITY);
        if let Some(mesh) = &mut mesh {
            // The game's own models count their meshes down from 98.
            let earlier = self.parts.iter().filter(|part| part.mesh.is_some()).count() as u32;
            mesh.counter = Some(98_u32.checked_sub(earlier).unwrap_or(earlier + 1));
            part.flags |= MESH;
            part.set_constant(Channel::Alpha, &[1.0]);
            part.set_constant(Channel::Scale, &[1.0]);
            part.set_constant(Channel::SelfIllumination, &[0.0; 3]);
        }
        self.parts.push_mut(Part { mesh, ..part })
    }

    /// Adds an animation that moves one of the root's children, by offsets from where it rests.
    pub fn add_slide(&mut self, name: &str, part: usize, keys: &[(f32, Vec3)]) {
        let mut header = vec![0; 136];
        header.set_text(8, 32, name);
        header.set_size(44, 2);
        header[76] = 5;
        header.set_floats(80, &[keys.last().map_or(0.0, |&(time, _)| time), 0.25]);
        header.set_text(88, 32, self.name_of(&self.parts[0]));
        let [root, mut moved] = [(0, None), (part, Some(0))].map(|(index, parent)| {
            Part::bare(self.parts[index].number, self.parts[index].name, parent)
        });
        let count = keys.len() as u16;
        let record = [Channel::Position as u16, 0, u16::MAX, count, 0, count, 3, 0];
        let floats = keys
            .iter()
            .map(|&(time, _)| time)
            .chain(keys.iter().flat_map(|(_, offset)| offset.to_array()));
        moved.controllers = Controllers {
            records: record.map(u16::to_le_bytes).concat(),
            data: floats.flat_map(f32::to_le_bytes).collect(),
        };
        self.animations.push(Animation {
            header,
            events: Vec::new(),
            parts: vec![root, moved],
        });
    }

    /// Replaces the model's copy of its walkmesh, or adds one. Returns the position of that part.
    ///
    /// The game follows that part's tree without asking whether there is one, so a walkmesh with no
    /// faces leaves the model without such a part.
    pub fn set_walkmesh(
        &mut self,
        walkmesh: &Bwm,
        model_from_walkmesh: Affine3A,
    ) -> Result<Vec3, Fault> {
        let found = self
            .parts
            .iter()
            .position(|part| part.is_walkmesh() && part.mesh.is_some());
        if walkmesh.faces.is_empty() {
            found
                .into_iter()
                .for_each(|index| self.parts[index].make_bare());
            return Ok(Vec3::ZERO);
        }
        let index = found.unwrap_or(self.parts.len());
        if found.is_none() {
            let mut mesh = ModelMesh::new(&Vertices::default(), &[])?;
            mesh.set_drawn(false);
            let part = self.add_part("walkmesh", Some(mesh));
            part.flags |= WALK;
            part.extras.push(Extra {
                flag: WALK,
                header: vec![0; 4],
                tables: Vec::new(),
                names: Vec::new(),
            });
        }
        // None of the game's own is turned, and a WOK has only this part's position.
        let (part, is_leaf) = (
            &self.parts[index],
            self.parts.iter().all(|part| part.parent != Some(index)),
        );
        if is_leaf && part.orientation() != Quat::IDENTITY {
            let position = part.position();
            self.parts[index].set_place(position, Quat::IDENTITY);
        }
        let part_from_walkmesh = self.model_from_part(index).inverse() * model_from_walkmesh;
        let positions = Vec::from_iter(
            walkmesh
                .vertices
                .iter()
                .map(|&at| part_from_walkmesh.transform_point3(at)),
        );
        let vertices = Vertices {
            normals: vec![Vec3::Z; positions.len()],
            positions,
            ..Vertices::default()
        };
        let faces = Vec::from_iter(
            walkmesh
                .faces
                .iter()
                .map(|face| (face.corners, face.material)),
        );
        let part = &mut self.parts[index];
        part.mesh
            .as_mut()
            .expect("the part has a mesh")
            .set_geometry(&vertices, &faces)?;
        Ok(part.position)
    }

    /// Bakes in a mirror across X if `is_mirrored`, and a scale, in every part and animation.
    pub fn stretch(&mut self, is_mirrored: bool, scale: f32) {
        let sign = if is_mirrored { -1.0 } else { 1.0 };
        let factors = Vec3::new(sign, 1.0, 1.0) * scale;
        let animated = self
            .animations
            .iter_mut()
            .flat_map(|animation| &mut animation.parts);
        for part in self.parts.iter_mut().chain(animated) {
            part.position *= factors;
            part.controllers.stretch(factors);
            if is_mirrored {
                let [x, y, z, w] = part.orientation.to_array();
                part.orientation = Quat::from_xyzw(x, -y, -z, w);
                part.controllers.mirror_orientations();
            }
            part.mesh
                .iter_mut()
                .for_each(|mesh| mesh.stretch(sign, scale));
            for Extra { flag, tables, .. } in &mut part.extras {
                match *flag {
                    SKIN => {
                        for bind in tables[1].chunks_exact_mut(16) {
                            bind.set_floats(8, &[bind.f32_at(8) * sign, bind.f32_at(12) * sign]);
                        }
                        stretch(&mut tables[2], factors);
                    }
                    DANGLY => stretch(&mut tables[1], factors),
                    SABER => {
                        stretch(&mut tables[0], factors);
                        stretch(&mut tables[2], factors / scale);
                    }
                    _ => {}
                }
            }
        }
        let [a, b] = [104, 116].map(|at| self.header.vec3_at(at) * factors);
        let radius = self.header.f32_at(128) * scale;
        self.header.set_floats(104, &a.min(b).to_array());
        self.header
            .set_floats(116, &a.max(b).extend(radius).to_array());
    }

    /// Returns a number that no part has.
    fn count_new_part(&mut self) -> u16 {
        let count = self.header.u32_at(44).saturating_add(1);
        self.header.set_u32(44, count);
        self.parts
            .iter()
            .map(|part| part.number.saturating_add(1))
            .max()
            .unwrap_or(0)
    }
}

impl Part {
    /// Leaves only its name and its place in the tree.
    pub(super) fn make_bare(&mut self) {
        let (position, orientation) = (self.position(), self.orientation());
        *self = Self::bare(self.number, self.name, self.parent);
        self.set_place(position, orientation);
    }

    fn bare(number: u16, name: u16, parent: Option<usize>) -> Self {
        Self {
            flags: 1,
            number,
            name,
            parent,
            position: Vec3::ZERO,
            orientation: Quat::IDENTITY,
            controllers: Controllers::default(),
            extras: Vec::new(),
            mesh: None,
        }
    }
}
