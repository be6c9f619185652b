//! New puzzle documents: the empty one, and those of Sokoban collections.

use std::path::Path;

use glam::{IVec2, UVec2};
use maquette_geom::Transform;
use maquette_scene::{
    Address, Class, Document, EditError, FileError, Graph, Ids, Kind, Loaded, Node, NodeId,
    Outputs, PieceGrid, Position, Progress, Tile, Tiles, Transaction, Value, from_text, read_text,
};

use super::{CHAIN_FIELD, GOAL_FIELD, GRAB_FIELD, LEVEL_FIELD, Level, UNREAD_FIELD, levels};
use crate::{
    PieceKind, Plan, Terrain,
    sokoban::{self, Collection, Notes, Unread},
};

/// The indices of plain floor and plain wall in our own tile set.
const FLOOR: u32 = 0;
const WALL: u32 = 3;
/// A collection's levels are laid out in rows about this many cells wide, this many apart.
const ROW_WIDTH: i32 = 160;
const GAP: i32 = 6;
/// The field that keeps a Sokoban file's free text.
const COMMENT_FIELD: &str = "comment";

/// The layers Floor, Walls, Water and Entities, with our own tile set.
pub fn template(name: &str) -> Document {
    built_in(maquette_assets::PUZZLE_TEMPLATE, name)
}

/// The [`template`] with a walled room, in which a box has to be pushed onto a plate.
pub fn first_room(name: &str) -> Document {
    built_in(maquette_assets::PUZZLE_ROOM, name)
}

fn built_in(text: &str, name: &str) -> Document {
    let mut document = from_text(text, Path::new("template.level"), &Progress::default())
        .expect("the template is valid");
    document
        .alter(|tx| tx.edit(&Address::root(), |root| root.name = name.to_owned()))
        .expect("a root can be renamed");
    document
}

/// Reads an `.xsb` or `.sok` file as one document, with its levels side by side. The notes
/// name the levels that are not valid.
pub fn import_sokoban(
    path: &Path,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    let parsed = sokoban::parse(&read_text(path)?);
    let collection = parsed
        .map_err(|error| FileError::new(path, error.cause).at(error.line, Some(error.column)))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let template = template("");
    let name = if collection.title.is_empty() {
        &stem
    } else {
        collection.title.as_str()
    };
    let built = Document::build(template.workspace(), name, ids, |tx| {
        template
            .resources()
            .for_each(|(id, resource)| tx.set_resource(id, resource.clone()));
        tx.edit(&Address::root(), |root| keep_notes(&collection.notes, root))?;
        let (mut next, mut bottom) = (IVec2::ZERO, 0);
        for (index, level) in collection.levels.iter().enumerate() {
            if progress
                .report(index as f32 / collection.levels.len() as f32)
                .is_err()
            {
                break;
            }
            let size = (level.plan.iter().flat_map(|plan| &plan.terrain))
                .fold(IVec2::ZERO, |size, &(cell, _)| size.max(cell + 1));
            if next.x > 0 && next.x + size.x > ROW_WIDTH {
                next = IVec2::new(0, bottom + GAP);
            }
            add_level(tx, level, next)?;
            (next.x, bottom) = (next.x + size.x + GAP, bottom.max(next.y + size.y));
        }
        Ok::<_, EditError>(())
    });
    progress
        .report(1.0)
        .map_err(|stop| FileError::new(path, stop))?;
    let note = |level: &sokoban::Level| {
        let (title, error) = (&level.title, level.error()?);
        Some(format!("“{title}” is kept only as text ({error})."))
    };
    Ok(Loaded {
        document: built.map_err(|error| FileError::new(path, error))?,
        notes: collection.levels.iter().filter_map(note).collect(),
    })
}

/// Writes every level, and returns what Sokoban could not keep.
pub fn export_sokoban(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let graph = Graph::new(document);
    let level = |top| {
        let level = Level::new(document, &graph, top);
        let refuse = |cause| {
            FileError::new(
                path,
                format!("“{}” cannot be written: {cause}", level.name()),
            )
        };
        let plan = match level.unread_diagram() {
            Some(text) => Err(Unread {
                text: text.to_owned(),
                error: None,
            }),
            None => Ok((level.load(None).and_then(|_| level.plan()))
                .map_err(|fault| refuse(fault.message))?),
        };
        let notes = if graph[top].parent.is_some() {
            notes_of(&graph[top].node)
        } else {
            Notes::default()
        };
        Ok(sokoban::Level {
            title: level.name().to_owned(),
            notes,
            plan,
        })
    };
    let levels = levels(&graph)
        .into_iter()
        .map(level)
        .collect::<Result<_, FileError>>()?;
    let collection = Collection {
        title: document.root().name.clone(),
        notes: notes_of(document.root()),
        levels,
    };
    let written = sokoban::write(&collection);
    check_readable(&collection, &written).map_err(|cause| FileError::new(path, cause))?;
    Outputs::new(document, path)?.write(written.text.as_bytes())?;
    Ok(written.losses)
}

/// Refuses text that would not open, or in which a level that was valid would no longer be.
fn check_readable(collection: &Collection, written: &sokoban::Written) -> Result<(), String> {
    let read = sokoban::parse(&written.text).map_err(|error| match error.cause {
        sokoban::Cause::NoLevels => {
            format!("no level can be written: {}", written.losses.join("; "))
        }
        cause => format!("it could not be opened again: {cause}"),
    })?;
    let kept = collection.levels.iter().filter(|level| level.plan.is_err());
    let errors = Vec::from_iter(read.levels.iter().filter_map(sokoban::Level::error));
    match errors.last() {
        Some(error) if errors.len() > kept.count() => {
            Err(format!("it could not be opened again: {}", error.cause))
        }
        _ => Ok(()),
    }
}

fn add_level(tx: &mut Transaction, level: &sokoban::Level, origin: IVec2) -> Result<(), EditError> {
    let corner = Tiles::new(UVec2::splat(PieceGrid::USUAL.side)).corner(origin);
    let mut top = Node::new(&level.title, Kind::Group).with_transform(Transform::at(corner));
    keep_notes(&level.notes, &mut top);
    let group = Value::Number(sokoban::GROUP.into());
    let options = [
        (LEVEL_FIELD, Value::Bool(true)),
        (GOAL_FIELD, group),
        (CHAIN_FIELD, Value::Number(1.0)),
        (GRAB_FIELD, Value::Bool(false)),
    ];
    top.fields
        .extend(options.map(|(key, value)| (key.to_owned(), value)));
    if let Err(unread) = &level.plan {
        (top.fields).insert(UNREAD_FIELD.to_owned(), Value::Text(unread.text.clone()));
    }
    let top = tx.insert(Position::LastIn(NodeId::ROOT), top)?;
    (level.plan.iter()).try_for_each(|plan| add_plan(tx, &level.title, plan, top))
}

fn add_plan(tx: &mut Transaction, title: &str, plan: &Plan, top: NodeId) -> Result<(), EditError> {
    let (set, _) = tx.tile_sets()[0];
    for (name, terrain, index) in [
        ("Floor", Terrain::Floor, FLOOR),
        ("Walls", Terrain::StrongWall, WALL),
    ] {
        let mut tiles = Tiles::new(UVec2::splat(PieceGrid::USUAL.side));
        let mut cells = plan.terrain.iter().filter(|&&(_, found)| found == terrain);
        let filled = cells.try_for_each(|&(cell, _)| tiles.set(cell, Some(Tile::new(set, index))));
        filled.map_err(|reason| EditError::Invalid {
            name: title.to_owned(),
            reason: reason.to_owned(),
        })?;
        tx.insert(Position::LastIn(top), Node::new(name, Kind::Tiles(tiles)))?;
    }
    let entities = tx.insert(Position::LastIn(top), Node::new("Entities", Kind::Group))?;
    for piece in &plan.pieces {
        let (class, kind) = match piece.kind {
            PieceKind::Player => ("player", None),
            PieceKind::Plate { .. } => ("pressure_plate", Some("Heavy")),
            _ => ("heavy_box", None),
        };
        let mut node = Class::named(class)
            .expect("these classes are built in")
            .node()
            .with_transform(PieceGrid::USUAL.stand_in(piece.cell));
        node.fields
            .extend(kind.map(|kind| ("kind".to_owned(), Value::Text(kind.to_owned()))));
        tx.insert(Position::LastIn(entities), node)?;
    }
    Ok(())
}

/// A key that comes twice, or that the level needs for itself, is kept among the comments.
fn keep_notes(notes: &Notes, node: &mut Node) {
    let mut comments = notes.comments.clone();
    for (key, value) in &notes.fields {
        if node.fields.contains_key(key)
            || [
                LEVEL_FIELD,
                GOAL_FIELD,
                CHAIN_FIELD,
                GRAB_FIELD,
                COMMENT_FIELD,
                UNREAD_FIELD,
            ]
            .contains(&key.as_str())
        {
            comments.push(format!("{key}: {value}"));
        } else {
            node.fields.insert(key.clone(), Value::Text(value.clone()));
        }
    }
    node.fields.extend(
        (!comments.is_empty())
            .then(|| (COMMENT_FIELD.to_owned(), Value::Text(comments.join("\n")))),
    );
}

fn notes_of(node: &Node) -> Notes {
    let mut notes = Notes::default();
    for (key, value) in &node.fields {
        match value {
            Value::Text(text) if key == COMMENT_FIELD => {
                notes.comments.extend(text.lines().map(str::to_owned))
            }
            Value::Text(text) if key != UNREAD_FIELD => {
                notes.fields.push((key.clone(), text.clone()))
            }
            _ => {}
        }
    }
    notes
}
