//! `maquette info` and `maquette check`.

use std::path::{Path, PathBuf};

use maquette_scene::{Drawable, Graph, Kind, Resource};
use maquette_terrain::{HeightField, Setup, SplineKind};
use maquette_workbench::{check::Severity, checks::review::check_document, formats::Formats};
use serde::Serialize;
use serde_json::json;

use crate::{
    convert::{read, read_and_warn},
    outcome::{Answer, Outcome, print},
    walkmeshes::Walkmeshes,
};

/// What `maquette info` prints. The keys are fixed for scripts, so kinds of node that a document
/// lacks are there as zeros.
#[derive(Default, Serialize)]
struct Info {
    name: String,
    workspace: &'static str,
    nodes: usize,
    shapes: usize,
    meshes: usize,
    triangles: usize,
    materials: usize,
    joints: usize,
    anchors: usize,
    tiles: usize,
    entities: usize,
    rooms: usize,
    terrains: Vec<TerrainInfo>,
    /// The box around all that is visible, in metres.
    bounds: Option<Bounds>,
    walkmesh: Walkmeshes,
}

#[derive(Serialize)]
struct TerrainInfo {
    name: String,
    /// How many heights it has each way.
    heights: [i32; 2],
    /// In metres, as is the level of its water.
    size: [f32; 2],
    materials: usize,
    roads: usize,
    rivers: usize,
    water: Option<f32>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct Finding {
    file: String,
    severity: &'static str,
    code: &'static str,
    message: String,
    node: Option<String>,
}

pub fn info(formats: &Formats, path: &Path, as_json: bool) -> Outcome {
    let document = read_and_warn(formats, path)?;
    let graph = Graph::new(&document);
    let bounds = graph.bounds();
    let mut info = Info {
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
        ..Info::default()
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
    if as_json {
        print(serde_json::to_string_pretty(&info)?)
    } else {
        print_info(&info)
    }
    Ok(Answer::Yes)
}

/// Checks every file, even after one that cannot be read.
pub fn check(formats: &Formats, paths: &[PathBuf], as_json: bool) -> Outcome {
    let (mut findings, mut unreadable) = (Vec::new(), Vec::new());
    for path in paths {
        let finding = |severity, code, message, node| Finding {
            file: path.display().to_string(),
            severity,
            code,
            message,
            node,
        };
        let loaded = match read(formats, path) {
            Ok(loaded) => loaded,
            Err(error) => {
                findings.extend(
                    as_json.then(|| finding("error", "unreadable", error.to_string(), None)),
                );
                unreadable.push(error.to_string());
                continue;
            }
        };
        findings.extend(
            loaded
                .notes
                .into_iter()
                .map(|note| finding("warning", "not_kept", note, None)),
        );
        findings.extend(
            check_document(formats, &loaded.document, Some(path))
                .into_iter()
                .map(|problem| {
                    let severity = if problem.severity == Severity::Error {
                        "error"
                    } else {
                        "warning"
                    };
                    finding(
                        severity,
                        problem.code,
                        problem.message,
                        Some(problem.node.to_string()),
                    )
                }),
        );
    }
    if as_json {
        print(serde_json::to_string_pretty(
            &json!({ "problems": findings }),
        )?);
    } else if findings.is_empty() && unreadable.is_empty() {
        print("No problems found.");
    } else {
        for Finding {
            file,
            severity,
            code,
            message,
            ..
        } in &findings
        {
            print(format!("{file}: {severity}: {message} [{code}]"));
        }
    }
    if !unreadable.is_empty() {
        return Err(unreadable.join("\nerror: ").into());
    }
    Ok(
        if findings.iter().any(|finding| finding.severity == "error") {
            Answer::No
        } else {
            Answer::Yes
        },
    )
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

fn print_info(info: &Info) {
    print(format!(
        "name       {}\nworkspace  {}",
        info.name, info.workspace
    ));
    for (what, count) in [
        ("nodes", info.nodes),
        ("shapes", info.shapes),
        ("meshes", info.meshes),
        ("triangles", info.triangles),
        ("materials", info.materials),
        ("joints", info.joints),
        ("anchors", info.anchors),
        ("tiles", info.tiles),
        ("entities", info.entities),
        ("rooms", info.rooms),
    ] {
        print(format!("{what:<10} {count}"));
    }
    for TerrainInfo {
        name,
        heights: [columns, rows],
        size: [width, length],
        materials,
        roads,
        rivers,
        water,
    } in &info.terrains
    {
        let water = water
            .map(|level| format!(", water at {level:.2} m"))
            .unwrap_or_default();
        print(format!(
            "terrain    {name}: {columns} × {rows} heights, {width:.1} × {length:.1} m, materials: {materials}, roads: {roads}, rivers: {rivers}{water}"
        ));
    }
    let Walkmeshes {
        faces,
        walkable,
        area,
        islands,
    } = info.walkmesh;
    if faces > 0 {
        print(format!(
            "walkmesh   {faces} faces, {walkable} walkable, {area:.1} m², islands: {islands}"
        ));
    }
    if let Some(Bounds { min, max }) = &info.bounds {
        print(format!("bounds     {min:.3?} to {max:.3?} m"));
    }
}
