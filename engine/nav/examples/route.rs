//! Loads a level and finds the way between two points, with no window and no GPU crate.
//!
//! `cargo run -p maquette-nav --example route -- sample:outpost`

use std::{env, error::Error, path::PathBuf};

use maquette_nav::Level;
use maquette_scene::{Graph, Progress, load};

fn main() -> Result<(), Box<dyn Error>> {
    let file = env::args_os()
        .nth(1)
        .map_or("sample:outpost".into(), PathBuf::from);
    let document = load(&file, &Progress::default())?;
    let graph = Graph::new(&document);
    let level = Level::new(&graph, document.surfaces());

    let start = level
        .entry_point()
        .ok_or("the level has no entry point on a walkmesh")?;
    let goal = level
        .nearest(graph.bounds().max)
        .ok_or("the level has no walkmesh")?;
    let path = level
        .path(start, goal)
        .ok_or("there is no way to the far corner")?;
    println!("{:.1} m to the far corner, by", path.length);
    path.points
        .iter()
        .for_each(|point| println!("  {point:.2}"));
    Ok(())
}
