//! The level's light, as the game's lightmaps.
//!
//! A level that has a bake gives its meshes that. Any mesh that has none is lit as the editor shows it
//! unbaked, by lamps with their shadows and by ambient light that reaches everywhere.

use std::sync::Arc;

use glam::{Affine2, Affine3A, UVec2, Vec2, Vec3, uvec2};
use maquette_geom::{BakedLight, Bitmap, Color, Rect, Texture, TriMesh};
use maquette_light::{BakeError, Options, Part, Quality, Scene, covered_texels, paginate};
use maquette_scene::{Address, Bake, Document, Graph, NodeId, Progress, SkyFields};

use super::{Job, Packer, light::GAMMA, surface::Surface, terrain::is_tile};
use crate::{
    formats::{Fault, ResType, write_tga},
    module::Stopped,
};

const USUAL_PAGE: u32 = 512;
const LIGHTMAP_TXI: &str = "islightmap 1\r\ncompresstexture 0\r\nmipmap 0\r\ndownsamplemax 0\r\n";
/// Unbaked light has this many texels to the metre, unless that would give a room more than the most.
const UNBAKED_DENSITY: f32 = 4.0;
const MOST_UNBAKED_TEXELS: f32 = 250_000.0;

/// The same for a tile of terrain, which is one of many. It is about three texels to each cell.
const MOST_UNBAKED_TERRAIN_TEXELS: f32 = 12_000.0;

/// A mesh that has lightmap coordinates, and the light that those are places in.
pub struct Lit {
    pub mesh: TriMesh,
    page: Arc<Bitmap>,
    area: Rect,
}

/// One mesh's lightmap with a border of one texel, in the game's gamma.
pub struct Patch {
    size: UVec2,
    pub texels: Vec<Vec3>,
}

/// The document's bake, brought up to date. Hiding a room is only a way of seeing past it.
pub fn current_bake(
    document: &Document,
    packer: &mut Packer,
    progress: &Progress,
) -> Result<Option<Arc<Bake>>, Stopped> {
    if let Some(error) = document.bake_error() {
        packer.warn(format!("the baked light is left out: {error}"));
    }
    let Some(earlier) = document.bake() else {
        return Ok(None);
    };
    let mut whole = document.clone();
    let is_hidden_room = |&id: &NodeId| {
        document
            .node(id)
            .is_some_and(|node| node.room.is_some() && !node.visible)
    };
    for id in document.subtree(NodeId::ROOT).filter(is_hidden_room) {
        whole
            .alter(|tx| tx.edit(&id.into(), |room| room.visible = true))
            .expect("any node can be shown");
    }
    let scene = Scene::of(&Graph::new(&whole));
    if scene.fingerprint() == earlier.fingerprint {
        return Ok(Some(earlier.clone()));
    }
    packer.log("the level has changed since its light was baked, so that is baked again");
    let options = Options {
        samples: earlier.samples,
        earlier: Some(earlier),
        ..Options::new(Quality::Final)
    };
    match maquette_light::bake(&scene, options, progress) {
        Ok(baked) => Ok(Some(Arc::new(baked.bake))),
        Err(BakeError::Cancelled(cancelled)) => Err(cancelled.into()),
        Err(cause) => {
            packer.warn(format!(
                "the last bake is used though it is stale, since {cause}"
            ));
            Ok(Some(earlier.clone()))
        }
    }
}

/// The light of each of a room's surfaces, apart from those that came with a lightmap or have no area.
pub fn light_surfaces(
    job: &Job,
    surfaces: &[Surface],
    world_from_room: Affine3A,
) -> Result<Vec<Option<Lit>>, Fault> {
    let needs_light = |surface: &Surface| {
        surface.texture.lightmap.is_none()
            && !matches!(
                surface.texture.baked.as_deref(),
                Some(BakedLight::Map { .. })
            )
    };
    let parts = Vec::from_iter(surfaces.iter().enumerate().map(|(index, surface)| {
        Part {
            address: format!("{:x}", index + 1)
                .parse::<Address>()
                .expect("it is a number above zero"),
            name: job.survey.graph[surface.slot].node.name.clone(),
            mesh: Arc::new(surface.mesh.clone()),
            world_from_local: world_from_room,
            color: surface.color,
            texture: Texture {
                lightmap: None,
                ..surface.texture.clone()
            },
            scale: if needs_light(surface) { 1.0 } else { 0.0 },
            is_inside_out: false,
        }
    }));
    let corners = surfaces
        .iter()
        .filter(|surface| needs_light(surface))
        .flat_map(|surface| surface.triangles(Vec3::ZERO));
    let area: f32 = corners
        .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
        .sum();
    let graph = &job.survey.graph;
    let is_ground = |surface: &Surface| {
        graph[surface.slot]
            .parent
            .is_some_and(|parent| is_tile(&graph[parent].node))
    };
    let most = if surfaces.iter().any(is_ground) {
        MOST_UNBAKED_TERRAIN_TEXELS
    } else {
        MOST_UNBAKED_TEXELS
    };
    let scene = Scene {
        parts,
        density: UNBAKED_DENSITY.min((most / area).sqrt()),
        ..job.light.scene()
    };
    let options = Options {
        samples: 0,
        denoises: false,
        ..Options::new(Quality::Draft)
    };
    let unbaked = match maquette_light::bake(&scene, options, &Progress::default()) {
        Ok(baked) => baked.bake,
        Err(BakeError::NoSurfaces | BakeError::Degenerate) => Bake::default(),
        Err(cause) => return Err(Fault::new(cause)),
    };
    let lit = |(surface, part): (&Surface, &Part)| match surface.texture.baked.as_deref() {
        Some(BakedLight::Map { page, area }) => Some(Lit {
            mesh: surface.mesh.clone(),
            page: page.clone(),
            area: *area,
        }),
        _ => Lit::of(&unbaked, &part.address, &part.mesh),
    };
    Ok(surfaces.iter().zip(&scene.parts).map(lit).collect())
}

/// Packs patches as lightmaps. Returns the name of each one's, and what takes its mesh's lightmap
/// coordinates to those in that.
pub fn pack(packer: &mut Packer, patches: Vec<Patch>) -> Vec<(String, Affine2)> {
    let (places, sizes) = paginate(
        &Vec::from_iter(patches.iter().map(|patch| patch.size)),
        USUAL_PAGE,
    );
    let mut pages = Vec::from_iter(
        sizes
            .iter()
            .map(|size| vec![Color::BLACK.0; size.element_product() as usize]),
    );
    for (patch, &(page, corner)) in patches.iter().zip(&places) {
        for (place, light) in texels_of(patch.size)
            .map(|texel| corner + texel)
            .zip(&patch.texels)
        {
            pages[page][(place.y * sizes[page].x + place.x) as usize] =
                Color::from_unit(light.extend(1.0)).0;
        }
    }
    let names = Vec::from_iter(pages.into_iter().zip(&sizes).map(|(texels, &size)| {
        put_lightmap(
            packer,
            &Bitmap::new(size, texels.into_flattened()).expect("it has all its texels"),
        )
    }));
    let placed = |(patch, (page, corner)): (&Patch, (usize, UVec2))| {
        let [scale, offset] =
            [patch.size - 2, corner + 1].map(|texels| texels.as_vec2() / sizes[page].as_vec2());
        (
            names[page].clone(),
            Affine2::from_scale_angle_translation(scale, 0.0, offset),
        )
    };
    patches.iter().zip(places).map(placed).collect()
}

pub fn put_lightmap(packer: &mut Packer, bitmap: &Bitmap) -> String {
    packer.put_picture(
        "lm",
        vec![
            (ResType::TGA, write_tga(bitmap).into()),
            (ResType::TXI, LIGHTMAP_TXI.as_bytes().to_vec().into()),
        ],
    )
}

impl Lit {
    /// What a bake has for a node, if anything.
    pub fn of(bake: &Bake, node: &Address, mesh: &Arc<TriMesh>) -> Option<Self> {
        let (lightmap, mesh) = bake.lightmap_of(node, mesh)?;
        Some(Self {
            mesh: TriMesh::clone(&mesh),
            page: bake.pages[lightmap.page].clone(),
            area: bake.area_of(lightmap),
        })
    }

    /// Its light at the level's exposure.
    pub fn patch(&self, job: &Job) -> Patch {
        let (corner, size) = (self.area.min.as_uvec2(), self.area.size().as_uvec2());
        let exposure = SkyFields::of(job.document.root()).tone.exposure.exp2();
        let texels = texels_of(size + 2).map(|texel| {
            self.page
                .radiance(corner + texel.saturating_sub(UVec2::ONE).min(size - 1))
        });
        Patch {
            size: size + 2,
            texels: texels
                .map(|light| (light * exposure).powf(GAMMA.recip()))
                .collect(),
        }
    }

    /// The colour of its vertices at each texel of its patch, or nothing if they have none.
    pub fn vertex_colors(&self) -> Vec<Vec3> {
        if self.mesh.colors().is_empty() {
            return Vec::new();
        }
        let size = self.area.size().as_uvec2() + 2;
        let mut colors = vec![Vec3::ONE; size.element_product() as usize];
        // The texels that a triangle only comes near go first, and those that one covers replace them.
        for (reach, corners) in [0.98, 0.0].into_iter().flat_map(|reach| {
            self.mesh
                .triangles()
                .iter()
                .map(move |corners| (reach, corners))
        }) {
            let places = corners
                .map(|corner| self.mesh.lightmap_uvs()[corner as usize] * self.area.size() + 1.0);
            let [a, b, c] =
                corners.map(|corner| self.mesh.colors()[corner as usize].to_unit().truncate());
            for (texel, shares) in covered_texels(places, reach)
                .filter(|(texel, _)| texel.as_uvec2().cmplt(size).all())
            {
                let shares = shares.max(Vec2::ZERO) / shares.max(Vec2::ZERO).element_sum().max(1.0);
                colors[(texel.y as u32 * size.x + texel.x as u32) as usize] =
                    a + (b - a) * shares.x + (c - a) * shares.y;
            }
        }
        colors
    }
}

fn texels_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}
