//! LDtk's own example projects, checked against its schema.

use std::process::Command;

use maquette_interchange::save;
use maquette_scene::{Document, Graph, NodeId, Position, ValueType};

use super::{edit, generated, paint};
use crate::folder::Folder;

#[track_caller]
fn assert_valid(folder: &Folder, name: &str) {
    let mut command = Command::new("python3");
    command
        .args(["-m", "jsonschema", "-i"])
        .arg(folder.path(name))
        .arg(folder.path("JSON_SCHEMA.json"));
    let output = command.output().unwrap();
    let errors = String::from_iter(
        String::from_utf8_lossy(&output.stderr)
            .chars()
            .rev()
            .take(2000),
    );
    assert!(
        output.status.success(),
        "{name}: {}",
        String::from_iter(errors.chars().rev())
    );
}

/// Every cell, tile and entity, with its place and its fields, other than references, points and our own.
fn contents(document: &Document) -> Vec<String> {
    let graph = Graph::new(document);
    let describe = |placed: &maquette_scene::Placed| {
        let mut fields = placed.node.fields_with_defaults();
        let is_place = |key: &str| {
            let field = placed.node.class().and_then(|class| class.field(key));
            field.is_some_and(|it| matches!(it.value_type, ValueType::Reference | ValueType::Point))
        };
        fields.retain(|key, _| !key.starts_with("ldtk.") && !is_place(key));
        let tiles = placed
            .node
            .tiles()
            .into_iter()
            .flat_map(|layer| layer.iter());
        let tiles = Vec::from_iter(tiles.map(|(cell, tile)| (cell, tile.index, tile.flip)));
        let place = (placed.world_from_node.translation * 200.0)
            .round()
            .as_ivec3();
        format!(
            "{:?} {place} {fields:?} {tiles:?}",
            placed.node.class().map(|class| &class.id)
        )
    };
    let mut all = Vec::from_iter(graph.iter().map(|(_, placed)| describe(placed)));
    all.sort();
    all
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn real_projects_come_back_as_they_were_and_valid_after_edits() {
    let (folder, names) = Folder::with_corpus("ldtk");
    let texts = || {
        Vec::from_iter(
            names
                .iter()
                .filter(|name| name.contains(".ldtk"))
                .map(|name| folder.text(name)),
        )
    };
    let mut random = fastrand::Rng::with_seed(1);
    for name in names.iter().filter(|name| name.ends_with(".ldtk")) {
        let (before, original) = (texts(), folder.open(name).unwrap().document);
        let (mut document, _) = folder.round_trip(&original, "copy.level");
        assert_eq!(folder.changed_lines(&document, name), [""; 0], "{name}");
        assert!(texts() == before, "{name}");

        let ids = Vec::from_iter(document.subtree(NodeId::ROOT));
        for &id in &ids {
            let node = document.node(id).unwrap().clone();
            if let Some(tiles) = node
                .tiles()
                .filter(|_| node.fields.contains_key("ldtk.layer"))
            {
                let all = Vec::from_iter(tiles.iter());
                for _ in 0..all.len().min(12) {
                    let [(cell, _), (_, tile)] = [0; 2].map(|_| all[random.usize(..all.len())]);
                    let is_stacked = document.children(id).next().is_some();
                    paint(
                        &mut document,
                        id,
                        cell.into(),
                        (is_stacked || random.bool()).then_some(tile.index),
                    );
                }
            } else if let Some(class) = node.class().filter(|class| !class.has_outline()) {
                let (new, choice) = (class.node().with_transform(node.transform), random.u8(..4));
                edit(&mut document, |tx| match choice {
                    0 => tx.remove(id),
                    1 => tx.duplicate(&[id]).map(drop),
                    2 => tx.insert(Position::After(id), new).map(drop),
                    _ => tx.edit(&id.into(), |node| node.transform.translation.x += 0.005),
                });
            }
        }
        let (copy, notes) = folder.round_trip(&document, name);
        assert_eq!(notes, [""; 0], "{name}");
        assert!(generated(&copy) == generated(&document), "{name}");
        let [ours, theirs] = [&document, &copy].map(contents);
        let differ = |(a, b): &(&String, &String)| a != b;
        assert_eq!(
            (ours.len(), ours.iter().zip(&theirs).find(differ)),
            (theirs.len(), None),
            "{name}"
        );
        assert_valid(&folder, name);
    }

    let puzzle = maquette_scene::load("sample:puzzle".as_ref(), &Default::default()).unwrap();
    save(&puzzle, &folder.path("new.ldtk")).unwrap();
    assert_valid(&folder, "new.ldtk");
}
