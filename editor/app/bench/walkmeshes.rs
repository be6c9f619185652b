//! The cases that generate walkmeshes.

use std::path::Path;

use maquette_scene::{Document, Kind, NodeId};
use maquette_shell::{DriverError, HeadlessDriver};

use super::{lights, terrain, trial::Trial};

const WALL: &str = "The wall that moves";

pub fn generate_outposts(
    driver: &mut HeadlessDriver,
    count: u32,
    _: &Path,
) -> Result<Trial, DriverError> {
    driver.editor.open_document(outposts(count)?);
    Ok(command("walkmesh.generate", ""))
}

pub fn move_a_wall(
    driver: &mut HeadlessDriver,
    count: u32,
    _: &Path,
) -> Result<Trial, DriverError> {
    follow(driver, outposts(count)?)?;
    driver.run("select.named", &format!("[{WALL:?}]"))?;
    Ok(command("arrange.move", "(0.02, 0.02, 0)"))
}

pub fn generate_hills(
    driver: &mut HeadlessDriver,
    side: u32,
    _: &Path,
) -> Result<Trial, DriverError> {
    driver.editor.open_document(terrain::hills(side)?);
    Ok(command("walkmesh.generate", ""))
}

pub fn raise_a_hill(
    driver: &mut HeadlessDriver,
    side: u32,
    _: &Path,
) -> Result<Trial, DriverError> {
    follow(driver, terrain::hills(side)?)?;
    Ok(command(
        "terrain.stroke",
        "(effect: Raise, brush: (radius: 12, strength: 0.5, falloff: 0.8), at: [(0, 0)])",
    ))
}

fn follow(driver: &mut HeadlessDriver, level: Document) -> Result<(), DriverError> {
    driver.editor.open_document(level);
    ["walkmesh.follow", "mode.arrange"]
        .into_iter()
        .try_for_each(|name| driver.run(name, ""))
}

fn command(name: &'static str, argument: &str) -> Trial {
    Trial::Command {
        before: Vec::new(),
        name,
        argument: argument.to_owned(),
    }
}

/// Unpacked outposts, in which one wall has a name of its own.
fn outposts(count: u32) -> Result<Document, DriverError> {
    let mut level = lights::outposts(count, false)?;
    let is_wall = |&id: &NodeId| {
        level.node(id).is_some_and(|node| {
            matches!(node.kind, Kind::Mesh(_)) && node.name.to_lowercase().contains("wall")
        })
    };
    let wall = level
        .subtree(NodeId::ROOT)
        .find(is_wall)
        .ok_or("the outpost has no wall")?;
    level
        .alter(|tx| tx.edit(&wall.into(), |node| node.name = WALL.to_owned()))
        .map_err(|error| error.to_string())?;
    Ok(level)
}
