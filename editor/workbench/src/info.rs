//! Counting and measuring what a document holds.

use maquette_nav::{Level, area};
use maquette_scene::{Document, Drawable, Graph, Kind, Resource, Surfaces};
use maquette_terrain::{HeightField, Setup, SplineKind};
use serde::Serialize;

/// What `maquette info` prints. The keys are fixed for scripts, so kinds of node that a document
/// lacks are there as zeros.
#[derive(Default, Serialize)]
pub struct Info {
    pub name: String,
    pub workspace: &'static str,
    pub nodes: usize,
    pub shapes: usize,
    pub meshes: usize,
    pub triangles: usize,
    pub materials: usize,
    pub joints: usize,
    pub anchors: usize,
    pub tiles: usize,
    pub entities: usize,
    pub rooms: usize,
    pub terrains: Vec<TerrainInfo>,
    /// The box around all that is visible, in metres.
    pub bounds: Option<Bounds>,
    pub walkmesh: Walkmeshes,
}

#[derive(Serialize)]
pub struct TerrainInfo {
    pub name: String,
    /// How many heights it has each way.
    pub heights: [i32; 2],
    /// In metres, as is the level of its water.
    pub size: [f32; 2],
    pub materials: usize,
    pub roads: usize,
    pub rivers: usize,
    pub water: Option<f32>,
}

#[derive(Serialize)]
pub struct Bounds {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[derive(Default, Serialize)]
pub struct Walkmeshes {
    pub faces: usize,
    pub walkable: usize,
    /// The area of the walkable faces, in square metres.
    pub area: f32,
    pub islands: usize,
}

impl Info {
    pub fn of(document: &Document) -> Self {
        let graph = Graph::new(document);
        let bounds = graph.bounds();
        let mut info = Self {
            name: document.root().name.clone(),
            workspace: document.workspace().name(),
            materials: document
                .resources()
                .filter(|(_, found)| matches!(found, Resource::Material(_)))
                .count(),
            bounds: (!bounds.is_empty()).then(|| Bounds {
                min: bounds.min.into(),
                max: bounds.max.into(),
            }),
            rooms: document.rooms().len(),
            walkmesh: Walkmeshes::of(&graph, document.surfaces()),
            ..Self::default()
        };
        for (_, placed) in graph.iter() {
            info.nodes += 1;
            match (&placed.node.kind, &placed.drawable) {
                (Kind::Shape(_), _) => info.shapes += 1,
                (Kind::Anchor(_), _) => info.anchors += 1,
                (Kind::Joint(_), _) => info.joints += 1,
                (Kind::Tiles(layer), _) => info.tiles += layer.count(),
                (Kind::Entity(_), _) => info.entities += 1,
                (Kind::Terrain(terrain), _) => info
                    .terrains
                    .push(TerrainInfo::of(&placed.node.name, &terrain.field)),
                (Kind::Mesh(_), Some(Drawable::Mesh { mesh, .. })) => {
                    info.meshes += 1;
                    info.triangles += mesh.triangles().len();
                }
                _ => {}
            }
        }
        info
    }
}

impl TerrainInfo {
    fn of(name: &str, field: &HeightField) -> Self {
        let Setup {
            layers,
            splines,
            water,
            ..
        } = field.setup();
        let roads = splines
            .iter()
            .filter(|spline| spline.kind == SplineKind::Road)
            .count();
        Self {
            name: name.to_owned(),
            heights: field.area().end.into(),
            size: field.extent().into(),
            materials: layers.len(),
            roads,
            rivers: splines.len() - roads,
            water: *water,
        }
    }
}

impl Walkmeshes {
    pub fn of(graph: &Graph, surfaces: &Surfaces) -> Self {
        let level = Level::new(graph, surfaces);
        let (mut total, mut sum) = (Self::default(), 0.0);
        for part in level.parts() {
            total.faces += part.mesh.face_count() as usize;
            for (index, _) in (0..)
                .zip(part.mesh.faces())
                .filter(|(_, face)| surfaces.is_walkable(face.material))
            {
                total.walkable += 1;
                sum += f64::from(area(part.triangle(index)));
            }
        }
        Self {
            area: sum as f32,
            islands: level.islands().len(),
            ..total
        }
    }
}
