//! The cases that do one thing to a whole document, and whose cost should grow no faster than it.

use std::path::Path;

use glam::Vec3;
use image::{GrayImage, Luma};
use maquette_geom::{Solid, Transform};
use maquette_scene::{
    Document, Instance, Kind, Material, Mesh, MeshSource, Node, Reader, Resource, Room, Workspace,
    load_image, save,
};
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_ui::Event;

use super::{cases::with_ctrl, scenes, trial::Trial};

const CORRIDOR_LENGTH: f32 = 8.0;
const OUTPOST_WIDTH: f32 = 50.0;
const PICTURE_SIDE: u32 = 1024;

/// Duplicates nodes whose names take turns, as in Tree 1, Rock 1, Tree 2, so that no two neighbours
/// share a stem.
pub fn duplicate(driver: &mut HeadlessDriver, count: u32) -> Result<Trial, DriverError> {
    driver
        .editor
        .open_document(scenes::document(Workspace::Level, count, |index| {
            let stem = ["Tree", "Rock"][index as usize % 2];
            Node::new(format!("{stem} {}", index / 2 + 1), Kind::Group)
        }));
    driver.run("select.all", "")?;
    Ok(undone("edit.duplicate"))
}

pub fn unpack(driver: &mut HeadlessDriver, count: u32) -> Result<Trial, DriverError> {
    let mannequins = instances("mannequin", count, |index, node| {
        node.transform = scenes::cell(index, count, 2.0);
    })?;
    driver.editor.open_document(mannequins);
    driver.run("select.all", "")?;
    Ok(undone("prefab.unpack"))
}

pub fn suggest_links(driver: &mut HeadlessDriver, count: u32) -> Result<Trial, DriverError> {
    driver.editor.open_document(corridors(count)?);
    Ok(undone("visibility.suggest"))
}

pub fn build(driver: &mut HeadlessDriver, count: u32, folder: &Path) -> Result<Trial, DriverError> {
    driver.editor.open_document(corridors(count)?);
    Ok(writing("kotor.build_to", &folder.join("bench.mod")))
}

pub fn puzzle_json(
    driver: &mut HeadlessDriver,
    cells: u32,
    folder: &Path,
) -> Result<Trial, DriverError> {
    driver
        .editor
        .open_document(scenes::map(cells.isqrt() as i32));
    Ok(writing("file.export_to", &folder.join("bench.json")))
}

/// The outposts are unpacked, so that the level has all their rooms and objects as its own.
pub fn godot(driver: &mut HeadlessDriver, count: u32, folder: &Path) -> Result<Trial, DriverError> {
    driver.editor.open_document(outposts(count)?);
    driver.run("select.all", "")?;
    driver.run("prefab.unpack", "")?;
    Ok(writing("file.export_to", &folder.join("bench.tscn")))
}

pub fn open_pictures(count: u32, folder: &Path) -> Result<Trial, DriverError> {
    let mut level = Document::new(Workspace::Level, "Benchmark");
    let mut pictures = Vec::new();
    for index in 0..count {
        let path = folder.join(format!("{index}.png"));
        let picture = GrayImage::from_pixel(PICTURE_SIDE, PICTURE_SIDE, Luma([index as u8]));
        picture.save(&path).map_err(|error| error.to_string())?;
        pictures.push(path);
    }
    level.alter(|tx| {
        for (index, path) in (0..).zip(pictures) {
            let texture = Some(tx.add_resource(Resource::Image(load_image(&path))));
            let material = Material {
                texture,
                ..Material::plain(format!("Picture {index}"))
            };
            let mesh = Mesh {
                material: Some(tx.add_resource(Resource::Material(material))),
                ..Mesh::new(MeshSource::Solid(Solid::Cube))
            };
            let cube = Node::new("Cube", Kind::Mesh(mesh));
            scenes::append(tx, cube.with_transform(scenes::cell(index, count, 2.0)));
        }
    });
    let path = folder.join("bench.level");
    save(&level, &path).map_err(|error| error.to_string())?;
    Ok(Trial::Work {
        before: Box::new(|_| with_ctrl('w')),
        events: Box::new(move |_| vec![Event::FileDropped(path.clone())]),
    })
}

/// Linked copies of the outpost, in a grid.
pub fn outposts(count: u32) -> Result<Document, DriverError> {
    instances("outpost", count, |index, node| {
        node.transform = scenes::cell(index, count, OUTPOST_WIDTH)
    })
}

/// A level of rooms in a straight row, so that each one sees all the others.
fn corridors(count: u32) -> Result<Document, DriverError> {
    instances("station/corridor", count, |index, node| {
        node.transform = Transform::at(Vec3::X * CORRIDOR_LENGTH * index as f32);
        node.room = Some(Room::default());
    })
}

fn instances(
    sample: &str,
    count: u32,
    place: impl Fn(u32, &mut Node),
) -> Result<Document, DriverError> {
    let file = Reader::NATIVE.prefab(Path::new(&format!("sample:{sample}")), None);
    let file = file.map_err(|error| error.to_string())?;
    let mut level = Document::new(Workspace::Level, "Benchmark");
    level.alter(|tx| {
        let prefab = tx.add_resource(Resource::Prefab(file));
        for index in 0..count {
            let instance = Kind::Instance(Instance::new(prefab));
            let mut node = Node::new(format!("Instance {index}"), instance);
            place(index, &mut node);
            scenes::append(tx, node);
        }
    });
    Ok(level)
}

/// A trial that times an edit, and undoes it before each further round.
fn undone(name: &'static str) -> Trial {
    Trial::Command {
        before: with_ctrl('z'),
        name,
        argument: String::new(),
    }
}

fn writing(name: &'static str, path: &Path) -> Trial {
    Trial::Command {
        before: Vec::new(),
        name,
        argument: format!("{path:?}"),
    }
}
