//! Change sets say little, and reproduce everything.

use std::path::Path;

use glam::{IVec2, UVec2, Vec3};

use crate::*;

fn history() -> History {
    let mut history =
        History::new(load(Path::new("sample:courtyard"), &Progress::default()).unwrap());
    history.publish();
    history
}

fn first(history: &History) -> Address {
    history
        .document()
        .children(NodeId::ROOT)
        .next()
        .unwrap()
        .into()
}

/// Changes the first node in a step, and returns what that published.
fn change(history: &mut History, change: impl FnOnce(&mut Node)) -> ChangeSet {
    let node = first(history);
    history
        .edit(&mut Ids::seeded(1), |tx| tx.edit(&node, change))
        .unwrap();
    history.commit("Change", Selection::default(), Selection::default());
    history.take_published().pop().unwrap()
}

fn properties(changes: &ChangeSet) -> &[Property] {
    match Vec::from_iter(changes.nodes.values())[..] {
        [NodeChange::Edited(properties)] => properties,
        _ => panic!("{changes:?}"),
    }
}

#[test]
fn only_the_property_or_the_chunk_that_changed_is_published() {
    let mut history = history();
    let renamed = change(&mut history, |node| node.name = "New".into());
    assert!(matches!(properties(&renamed), [Property::Name(name)] if name == "New"));

    let tile = Some(Tile::new(Ids::seeded(1).resource(), 0));
    let mut tiles = Tiles::new(UVec2::splat(16));
    (0..500).for_each(|x| tiles.set(IVec2::new(x, 0), tile).unwrap());
    change(&mut history, |node| node.kind = Kind::Tiles(tiles.clone()));
    tiles.set(IVec2::new(40, 1), tile).unwrap();
    let painted = change(&mut history, |node| node.kind = Kind::Tiles(tiles));
    assert!(matches!(properties(&painted), [Property::Tiles(tiles)] if tiles.chunk_count() == 1));

    let mesh = Walkmesh::new(&[Vec3::ZERO; 5000], &[]).unwrap();
    change(&mut history, |node| {
        node.kind = Kind::Walkmesh(mesh.clone())
    });
    let mesh = mesh.with_vertices([(2000, Vec3::X)]).unwrap();
    let moved = change(&mut history, |node| node.kind = Kind::Walkmesh(mesh));
    assert!(matches!(properties(&moved), [Property::Walkmesh(mesh)] if mesh.chunk_count() == 1));
}

#[test]
fn undo_takes_back_ones_own_change_and_not_a_remote_one() {
    let (mut ours, mut theirs) = (history(), history());
    change(&mut ours, |node| node.name = "Ours".into());
    let before = ours.version();
    ours.apply_remote(&change(&mut theirs, |node| node.opacity = 0.5))
        .unwrap();
    assert_eq!((ours.position(), ours.take_published().len()), (1, 0));
    assert_ne!(ours.version(), before);
    ours.go_to(0);
    assert_eq!(ours.document(), theirs.document());
}

#[test]
fn changes_that_do_not_fit_are_refused_whole() {
    let mut history = history();
    let (before, id) = (history.document().clone(), first(&history).outermost());
    let under = |parent| Property::Place {
        parent: Some(parent),
        order: 0.0,
        mount: None,
    };
    let nowhere = "dead".parse().unwrap();
    for (node, change) in [
        (id, NodeChange::Edited(vec![under(id)])),
        (id, NodeChange::Edited(vec![under(nowhere)])),
        (id, NodeChange::Edited(vec![Property::Opacity(f32::NAN)])),
        (nowhere, NodeChange::Edited(vec![Property::Locked(true)])),
        (NodeId::ROOT, NodeChange::Removed),
    ] {
        let changes = ChangeSet {
            nodes: [(node, change)].into(),
            ..ChangeSet::default()
        };
        assert!(history.apply_remote(&changes).is_err(), "{changes:?}");
        assert_eq!(history.document(), &before);
    }
}
