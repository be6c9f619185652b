//! A model's lights, and new lightmaps for meshes that are otherwise kept as they are.

use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Channel, Extra, LIGHT, Model, ModelMesh, Part,
    mesh::{IS_LIGHTMAPPED, LIGHTMAP_UV, STRIDE, VERTEX_COUNT},
};
use crate::formats::bytes::{Fault, Record};

/// Where a light's header has its priority, its type, whether it casts shadows, and whether it fades.
const SETTINGS: [usize; 4] = [64, 72, 80, 88];

impl Model {
    /// Adds a light for creatures, set up as those in the game's own rooms are.
    pub fn add_light(
        &mut self,
        name: &str,
        at: Vec3,
        color: Vec3,
        [radius, multiplier]: [f32; 2],
        casts_shadows: bool,
    ) {
        let mut header = vec![0; 92];
        let settings = if casts_shadows {
            [4, 2, 1, 1]
        } else {
            [5, 2, 0, 1]
        };
        SETTINGS
            .into_iter()
            .zip(settings)
            .for_each(|(at, word)| header.set_u32(at, word));
        let part = self.add_part(name, None);
        part.flags |= LIGHT;
        part.extras.push(Extra {
            flag: LIGHT,
            header,
            tables: vec![Vec::new(); 3],
            names: Vec::new(),
        });
        part.set_place(at, Quat::IDENTITY);
        part.set_constant(Channel::LightRadius, &[radius]);
        part.set_constant(Channel::LightMultiplier, &[multiplier]);
        part.set_constant(Channel::LightColor, &color.to_array());
    }

    /// Takes away the lights whose names start a certain way. Their nodes stay, to keep the numbering.
    pub fn remove_lights(&mut self, prefix: &str) {
        for index in 0..self.parts.len() {
            if self.parts[index].is_lamp() && self.name_of(&self.parts[index]).starts_with(prefix) {
                self.parts[index].make_bare();
            }
        }
    }
}

impl Part {
    /// Gives its mesh a lightmap, and the corners of each face their places in that. A mesh that bends
    /// has tables of its own for its vertices, and is left alone.
    pub fn relight(&mut self, lightmap: &str, places: &[[Vec2; 3]]) -> Result<(), Fault> {
        let fits =
            |mesh: &&mut ModelMesh| mesh.faces().len() == places.len() && !mesh.vertices.is_empty();
        match self.mesh.as_mut().filter(fits) {
            Some(mesh) if self.extras.is_empty() => mesh.relight(lightmap, places),
            _ => Ok(()),
        }
    }
}

impl ModelMesh {
    /// A vertex on a seam is copied, with all its attributes.
    fn relight(&mut self, lightmap: &str, places: &[[Vec2; 3]]) -> Result<(), Fault> {
        let (mut numbers, mut copies) = (FxHashMap::default(), Vec::new());
        let faces = Vec::from_iter(self.faces().zip(places).map(
            |((corners, material), places)| {
                let corners = [0, 1, 2].map(|corner| {
                    let (vertex, place) = (corners[corner] as usize, places[corner]);
                    *numbers
                        .entry((vertex, place.to_array().map(f32::to_bits)))
                        .or_insert_with(|| {
                            copies.push((vertex, place));
                            copies.len() as u32 - 1
                        })
                });
                (corners, material)
            },
        ));
        if copies.len() > Self::MOST_VERTICES {
            return Err(Fault::new(format!(
                "a mesh would need {} vertices for its new lightmap, and can have 65,535",
                copies.len()
            )));
        }

        let (old, old_stride) = (self.vertices().positions, self.header.size_at(STRIDE));
        let mut textures = self.header.size_at(VERTEX_COUNT) >> 16;
        if self
            .attribute(self.header.size_at(LIGHTMAP_UV), 8)
            .is_none()
        {
            self.header.set_size(LIGHTMAP_UV, old_stride);
            self.header.set_size(STRIDE, old_stride + 8);
            let attributes = self.header.u32_at(STRIDE + 4);
            self.header.set_u32(STRIDE + 4, attributes | 4);
            textures += 1;
        }
        let (stride, offset) = (
            self.header.size_at(STRIDE),
            self.header.size_at(LIGHTMAP_UV),
        );
        let mut vertices = vec![0; copies.len() * stride];
        for (record, &(vertex, place)) in vertices.chunks_exact_mut(stride).zip(&copies) {
            record[..old_stride]
                .copy_from_slice(&self.vertices[vertex * old_stride..][..old_stride]);
            record.set_floats(offset, &place.to_array());
        }
        let positions = Vec::from_iter(copies.iter().map(|&(vertex, _)| old[vertex]));
        self.vertices = vertices;
        self.positions = positions
            .iter()
            .flat_map(|at| at.to_array())
            .flat_map(f32::to_le_bytes)
            .collect();
        self.set_faces(&positions, &faces);
        self.header
            .set_size(VERTEX_COUNT, copies.len() | textures << 16);
        self.header[IS_LIGHTMAPPED] = 1;
        self.set_lightmap(lightmap);
        Ok(())
    }
}
