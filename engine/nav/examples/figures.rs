//! Measures the crate. With no arguments it times meshes of two sizes. `tests/peers/recast/run` gives
//! it a driver for Recast and Detour and some OBJ files, and it compares the two on each.

use std::{
    error::Error,
    hint::black_box,
    process::{Command, ExitCode},
    sync::Arc,
    time::Instant,
};

use glam::{Vec3, vec3};
use maquette_geom::TriMesh;
use maquette_nav::{Level, MeshIndex, Place, Selection, Settings, edit, generate};
use maquette_scene::{
    Document, Face, Ids, Kind, Mesh, MeshSource, Node, NodeId, Position, Progress, Resource,
    Surfaces, Walkmesh, Workspace,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

const RUNS: usize = 9;

/// Two places that Detour joined, and the length of its path in plan and on the ground.
struct Trip {
    ends: [Place; 2],
    lengths: [f32; 2],
}

fn main() -> Outcome<ExitCode> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut is_met = true;
    match arguments.split_first() {
        Some((driver, files)) => {
            for file in files {
                is_met &= compare(driver, file)?;
            }
        }
        None => [32, 317].into_iter().try_for_each(time_grid)?,
    }
    Ok(ExitCode::from(u8::from(!is_met)))
}

fn compare(driver: &str, file: &str) -> Outcome<bool> {
    let output = Command::new(driver).arg(file).output()?;
    let rows = Vec::from_iter(String::from_utf8(output.stdout)?.lines().map(numbers));
    let Some((theirs, pairs)) = rows.split_first() else {
        return Err(String::from_utf8(output.stderr)?.into());
    };
    let model = read_model(file)?;
    let settings = Settings {
        radius: 0.6,
        height: 2.0,
        climb: 0.9,
        cell: Some(0.3),
        ..Settings::default()
    };
    let make = || generate(&model, &settings, &Progress::default());
    let mesh = make()?.meshes.remove(0).mesh;
    let level = Level::of_mesh(&mesh, Surfaces::standard());
    let area: f32 = level.islands().iter().map(|island| island.area).sum();

    let (mut agreed, mut trips) = (0, Vec::new());
    for pair in pairs {
        let place = |at: &[f32]| {
            level
                .locate(z_up(at))
                .filter(|place| (place.point - z_up(at)).truncate().length() < 0.5)
        };
        // A point of theirs that is not on our mesh counts against us.
        let (Some(from), Some(to)) = (place(&pair[..3]), place(&pair[3..6])) else {
            continue;
        };
        let (is_joined, is_joined_there) = (level.path(from, to).is_some(), pair[6] == 1.0);
        agreed += usize::from(is_joined == is_joined_there);
        if is_joined && is_joined_there {
            trips.push(Trip {
                ends: [from, to],
                lengths: [pair[7], pair[8]],
            });
        }
    }
    let find = |trip: &Trip| level.path(trip.ends[0], trip.ends[1]);
    let paths = Vec::from_iter(trips.iter().filter_map(find));
    let legs = || paths.iter().flat_map(|path| path.points.windows(2));
    let samples = legs().flat_map(|leg| {
        let count = (leg[0].distance(leg[1]) / 0.05) as u32 + 1;
        (0..=count).map(move |step| leg[0].lerp(leg[1], step as f32 / count as f32))
    });
    let furthest = samples
        .filter_map(|at| Some(level.nearest(at)?.point.distance(at)))
        .fold(0.0, f32::max);
    let count = trips.len() as f32;
    let in_plan = legs()
        .map(|leg| (leg[1] - leg[0]).truncate().length())
        .sum::<f32>()
        / count;
    let on_ground = paths.iter().map(|path| path.length).sum::<f32>() / count;
    let their_mean =
        |which: usize| trips.iter().map(|trip| trip.lengths[which]).sum::<f32>() / count;
    let query = median_ms(|| trips.iter().filter_map(find).count()) * 1000.0 / count;
    let faults = Vec::from_iter(
        level
            .faults()
            .into_iter()
            .filter(|fault| fault.code != "unreachable_island"),
    );
    faults
        .iter()
        .for_each(|fault| eprintln!("{} at {}", fault.message, fault.place));

    println!("\n{file}\n\n| | Maquette | Recast and Detour | Target |\n| --- | --- | --- | --- |");
    let mut is_met = true;
    let mut row = |what: &str, ours: f32, theirs: Option<f32>, target: Option<(&str, bool)>| {
        let round = |number: f32| ((number * 100.0).round() / 100.0).to_string();
        let verdict = target
            .map(|(target, holds)| format!("{target}: {}", if holds { "met" } else { "MISSED" }));
        is_met &= target.is_none_or(|(_, holds)| holds);
        println!(
            "| {what} | {} | {} | {} |",
            round(ours),
            theirs.map(round).unwrap_or_default(),
            verdict.unwrap_or_default()
        );
    };
    row(
        "Walkable area, m²",
        area,
        Some(theirs[0]),
        Some(("within 5%", (area / theirs[0] - 1.0).abs() <= 0.05)),
    );
    row(
        "Pairs that agree on reachability",
        agreed as f32,
        None,
        Some(("99% of 1,000", agreed * 100 >= pairs.len() * 99)),
    );
    row("Pairs that both join", count, None, None);
    row(
        "Furthest that a path is from the mesh, mm",
        furthest * 1000.0,
        None,
        Some(("under 2", furthest < 0.002)),
    );
    row(
        "Mean length in plan, m",
        in_plan,
        Some(their_mean(0)),
        Some(("no longer", in_plan <= their_mean(0))),
    );
    row(
        "Mean length on the ground, m",
        on_ground,
        Some(their_mean(1)),
        Some(("no longer", on_ground <= their_mean(1))),
    );
    row(
        "Faults, but for islands",
        faults.len() as f32,
        None,
        Some(("none", faults.is_empty())),
    );
    row("Triangles", mesh.face_count() as f32, Some(theirs[3]), None);
    row("Generation, ms", median_ms(make), Some(theirs[1]), None);
    row("A query, µs", query, Some(theirs[2]), None);
    Ok(is_met)
}

/// A square of so many metres a side, with a hole in every tenth square of every tenth row.
fn time_grid(side: u32) -> Outcome<()> {
    let row = side + 1;
    let vertices =
        Vec::from_iter((0..row * row).map(|at| vec3((at % row) as f32, (at / row) as f32, 0.0)));
    let squares =
        (0..side * row).filter(|at| at % row < side && (at % row % 10, at / row % 10) != (5, 5));
    let corners = squares.flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]);
    let faces = Vec::from_iter(corners.map(|corners| Face {
        corners,
        material: 4,
        transitions: [None; 3],
    }));
    let mesh = Walkmesh::new(&vertices, &faces)?;
    let (mut index, level) = (
        MeshIndex::new(&mesh),
        Level::of_mesh(&mesh, Surfaces::standard()),
    );
    let middle = row * (side / 2) + side / 2;
    let drag = median_ms(|| {
        for step in 0..1000 {
            let moved =
                mesh.with_vertices([(middle, mesh.vertex(middle).with_z(step as f32 * 1e-3))]);
            index.update(&moved.expect("the vertex exists"));
        }
    });
    let mut faces_to_split = (0..).map(|turn| Selection::Faces([turn * 2].into()));
    let split = median_ms(|| {
        for face in faces_to_split.by_ref().take(100) {
            let (split, _) = edit::split_faces(index.mesh(), &face).expect("the face exists");
            index.update(&split);
        }
    }) * 10.0;
    let [from, to] = [Vec3::ZERO, vec3(1.0, 0.7, 0.0) * side as f32]
        .map(|at| level.locate(at).expect("there is a floor"));
    println!("\n{} faces", faces.len());
    println!("move a vertex and update the index  {drag:.1} µs");
    println!("split a face and update the index   {split:.1} µs");
    let time =
        |what: &str, work: &dyn Fn() -> bool| println!("{what:<35} {:.2} ms", median_ms(work));
    time("build the index", &|| {
        MeshIndex::new(&mesh).mesh().face_count() > 0
    });

    time("build the level", &|| {
        Level::of_mesh(&mesh, Surfaces::standard())
            .islands()
            .is_empty()
    });
    time("run the checks", &|| level.faults().is_empty());
    time("find a path across it", &|| level.path(from, to).is_some());
    Ok(())
}

/// Reads only `v` and `f`, as the driver does, so that both start from the same triangles.
fn read_model(file: &str) -> Outcome<Document> {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for line in String::from_utf8_lossy(&std::fs::read(file)?).lines() {
        if let Some(rest) = line.strip_prefix("v ") {
            positions.push(z_up(&numbers(rest)));
        } else if let Some(rest) = line.strip_prefix("f ") {
            let ring = Vec::from_iter(numbers(rest).into_iter().map(|number| number as u32 - 1));
            triangles.extend((2..ring.len()).map(|at| [ring[0], ring[at - 1], ring[at]]));
        }
    }
    let geometry = Resource::Geometry(Arc::new(TriMesh::new(
        positions,
        Vec::new(),
        Vec::new(),
        triangles,
    )?));
    Document::build(Workspace::Level, file, &mut Ids::seeded(0), |tx| {
        let mesh = Mesh::new(MeshSource::Geometry(tx.add_resource(geometry)));
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new("Model", Kind::Mesh(mesh)),
        )?;
        Ok(())
    })
}

fn numbers(line: &str) -> Vec<f32> {
    line.split_whitespace()
        .filter_map(|word| word.split('/').next()?.parse().ok())
        .collect()
}

fn z_up(y_up: &[f32]) -> Vec3 {
    vec3(y_up[0], -y_up[2], y_up[1])
}

fn median_ms<T>(mut work: impl FnMut() -> T) -> f32 {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    });
    times.sort_unstable();
    times[RUNS / 2].as_secs_f32() * 1000.0
}
