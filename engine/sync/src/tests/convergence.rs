//! Replicas around a simulated host, with no network.

use std::{collections::VecDeque, path::Path};

use fastrand::Rng;
use glam::{IVec2, Vec3};
use maquette_scene::{ChangeSet, Progress, Tile, from_text};
use tempfile::TempDir;

use super::{random_edits::*, *};
use crate::{LocalFiles, Role, crdt::Registers, links::Links, replica::Replica, store::Store};

pub struct Editor {
    pub history: History,
    pub replica: Replica,
    ids: Ids,
    /// What is on its way to the host and from it, unless the two are cut off from each other.
    link: Option<[VecDeque<Vec<u8>>; 2]>,
    inbox: Vec<Vec<u8>>,
}

pub struct Simulation {
    pub editors: Vec<Editor>,
    hub: Registers,
    _folder: TempDir,
}

impl Editor {
    pub fn step<T>(&mut self, edit: impl FnOnce(&mut Transaction) -> Result<T, EditError>) {
        step(&mut self.history, &mut self.ids, edit);
    }

    fn undo(&mut self) {
        self.history
            .go_to(self.history.position().saturating_sub(1));
    }

    /// Returns the update that it sends, if any.
    pub fn exchange(&mut self) -> Option<Vec<u8>> {
        let [outward, _] = self.link.as_mut()?;
        let edited = self
            .history
            .take_published()
            .into_iter()
            .flat_map(|changes: ChangeSet| changes.nodes.into_keys());
        let exchange = self
            .replica
            .exchange(
                self.history.document(),
                edited,
                &std::mem::take(&mut self.inbox),
            )
            .unwrap();
        if !exchange.changes.is_empty() {
            self.history.apply_remote(&exchange.changes).unwrap();
        }
        outward.extend(exchange.update.clone());
        exchange.update
    }
}

impl Simulation {
    pub fn new(document: &Document, count: u64, seed: u64) -> Self {
        let folder = TempDir::new().unwrap();
        let links = Links::new(
            Arc::new(Store::cache(folder.path()).unwrap()),
            LocalFiles::default(),
            folder.path().into(),
        );
        let editor = |index| Editor {
            history: new_history(document),
            replica: Replica::new(
                if index == 0 { Role::Host } else { Role::Editor },
                Rng::with_seed(seed * 8 + index).u64(..),
                document.clone(),
                links.clone(),
                FORMATS,
            ),
            ids: Ids::seeded(seed * 8 + index + 1),
            link: Some(Default::default()),
            inbox: Vec::new(),
        };
        Self {
            editors: (0..count).map(editor).collect(),
            hub: Registers::new(0),
            _folder: folder,
        }
    }

    /// The host takes an editor's next update, and passes it on. Returns whether there was one.
    fn upload(&mut self, index: usize) -> bool {
        let Some(update) = self.editors[index]
            .link
            .as_mut()
            .and_then(|[outward, _]| outward.pop_front())
        else {
            return false;
        };
        self.hub.apply(&update).unwrap();
        for (_, editor) in self
            .editors
            .iter_mut()
            .enumerate()
            .filter(|&(other, _)| other != index)
        {
            editor
                .link
                .iter_mut()
                .for_each(|[_, inward]| inward.push_back(update.clone()));
        }
        true
    }

    fn download(&mut self, index: usize, most: usize) {
        let editor = &mut self.editors[index];
        if let Some([_, inward]) = &mut editor.link {
            editor.inbox.extend(inward.drain(..most.min(inward.len())));
        }
    }

    fn reconnect(&mut self, index: usize) {
        let editor = &mut self.editors[index];
        if editor.link.is_none() {
            editor.link = Some(Default::default());
            editor.inbox.push(self.hub.all());
            editor.exchange();
            editor.link = Some([
                [editor.replica.registers.since(&self.hub.version()).unwrap()].into(),
                VecDeque::new(),
            ]);
        }
    }

    /// Everyone sends what they have before they hear of anyone else's. Returns the one document that all then have.
    pub fn settle(&mut self) -> Document {
        self.editors
            .iter_mut()
            .for_each(|editor| _ = editor.exchange());
        for index in 0..self.editors.len() {
            self.reconnect(index);
            while self.upload(index) {}
        }
        for index in 0..self.editors.len() {
            self.download(index, usize::MAX);
            assert_eq!(self.editors[index].exchange(), None);
        }
        let document = self.editors[0].history.document();
        self.editors
            .iter()
            .for_each(|editor| assert_eq!(text(editor.history.document()), text(document)));
        document.clone()
    }
}

#[test]
fn five_editors_end_with_the_same_valid_document_whatever_the_network_does() {
    let level = varied_level();
    for seed in 0..1000 {
        let (mut rng, mut simulation) = (Rng::with_seed(seed), Simulation::new(&level, 5, seed));
        for _ in 0..80 {
            let index = rng.usize(..5);
            let editor = &mut simulation.editors[index];
            match rng.u8(..20) {
                0..8 => editor.step(|tx| random_edit(&mut rng, tx)),
                8 => editor.undo(),
                9 => _ = editor.history.go_to(editor.history.position() + 1),
                10 => editor.link = None,
                11 | 12 => simulation.reconnect(index),
                13..17 => _ = simulation.upload(index),
                _ => simulation.download(index, rng.usize(1..6)),
            }
            if rng.bool() {
                simulation.editors[index].exchange();
            }
        }
        println!("seed {seed}");
        let document = simulation.settle();
        // Reading refuses a cycle, an orphan and a missing resource, and would clamp a joint.
        let read = from_text(&text(&document), Path::new("a.level"), &Progress::default()).unwrap();
        assert_eq!(
            (text(&read), read.node_count()),
            (text(&document), document.node_count())
        );

        let mut latecomer = Simulation::new(&level, 2, 0).editors.remove(1).replica;
        latecomer.receive(&[simulation.hub.all()]).unwrap();
        assert_eq!(text(latecomer.document()), text(&document));
    }
}

type Change<'a> = &'a dyn Fn(&mut Transaction) -> Result<(), EditError>;

/// Two editors each make an edit before they hear of the other's.
fn at_once(document: &Document, edits: [Change; 2]) -> Simulation {
    let mut simulation = Simulation::new(document, 2, 1);
    simulation
        .editors
        .iter_mut()
        .zip(edits)
        .for_each(|(editor, edit)| editor.step(edit));
    simulation.settle();
    simulation
}

fn put_in(child: &str, parent: &str) -> impl Fn(&mut Transaction) -> Result<(), EditError> {
    move |tx| tx.relocate(named(tx, child), Position::LastIn(named(tx, parent)))
}

#[test]
fn a_group_stays_for_what_another_put_in_it_and_a_cycle_is_cut() {
    let level = level(&["A", "B"]);
    assert_eq!(
        tree(&at_once(&level, [&|tx| tx.remove(named(tx, "A")), &put_in("B", "A")]).settle()),
        "A(B)"
    );
    assert!(["A(B)", "B(A)"].contains(&&*tree(
        &at_once(&level, [&put_in("A", "B"), &put_in("B", "A")]).settle()
    )));
}

#[test]
fn both_peoples_letters_and_tiles_are_kept_and_undo_takes_back_only_ones_own() {
    let level = varied_level();
    let layer = level
        .subtree(NodeId::ROOT)
        .find(|&id| level.node(id).unwrap().tiles().is_some())
        .unwrap();
    let tiles = |document: &Document| {
        Vec::from_iter(
            document
                .node(layer)
                .unwrap()
                .tiles()
                .unwrap()
                .iter()
                .map(|(cell, _)| cell.x),
        )
    };
    let edit = |text: &'static str, x| {
        move |tx: &mut Transaction| {
            set_script(tx, text);
            tx.edit(&layer.into(), |node| {
                let Kind::Tiles(layer) = &mut node.kind else {
                    panic!()
                };
                layer
                    .set(IVec2::new(x, 0), Some(Tile::new(layer.sets()[0], 1)))
                    .unwrap();
            })
        }
    };
    let mut simulation = at_once(
        &level,
        [&edit("öne\ntwo\n", 1), &edit("one more\ntwo\n", 2)],
    );
    let merged = simulation.settle();
    assert_eq!(
        (&*script(&merged), tiles(&merged)),
        ("öne more\ntwo\n", vec![0, 1, 2])
    );
    simulation.editors[0].undo();
    let undone = simulation.settle();
    assert_eq!(
        (&*script(&undone), tiles(&undone)),
        ("one more\ntwo\n", vec![0, 2])
    );
}

#[test]
fn undo_leaves_what_another_has_since_made_of_ones_work() {
    let mut simulation = Simulation::new(&level(&["A"]), 2, 1);
    simulation.editors[0].step(|tx| add(tx, "Mine"));
    simulation.editors[0].step(|tx| add(tx, "Also mine"));
    simulation.settle();
    simulation.editors[1].step(put_in("A", "Mine"));
    simulation.settle();
    simulation.editors[0].history.go_to(0);
    assert_eq!(tree(&simulation.settle()), "Mine(A)");
    simulation.editors[0].history.go_to(2);
    assert_eq!(tree(&simulation.settle()), "Mine(A) Also mine");
}

#[test]
fn a_move_is_a_small_update_however_many_came_before() {
    let mut simulation = Simulation::new(&level(&["A", "B"]), 1, 1);
    let (editor, mut rng) = (&mut simulation.editors[0], Rng::with_seed(1));
    for round in 0..200 {
        let mut number = || rng.f32() - 0.5;
        let (position, turn) = (
            Vec3::new(number(), number(), number()),
            Vec3::new(number(), number(), number()),
        );
        editor.step(|tx| {
            tx.edit(&named(tx, ["A", "B"][round % 2]).into(), |node| {
                (node.transform.translation, node.transform.rotation) =
                    (position, glam::Quat::from_scaled_axis(turn));
            })
        });
        assert!(editor.exchange().unwrap().len() < 200);
    }
}

#[test]
fn an_edit_that_was_sent_into_a_dying_connection_is_merged_as_one_made_offline() {
    let mut simulation = Simulation::new(&level(&["A"]), 2, 1);
    simulation.editors[0].step(|tx| tx.remove(named(tx, "A")));
    simulation.editors[1]
        .step(|tx| tx.edit(&named(tx, "A").into(), |node| node.name = "Kept".into()));
    simulation.editors[1].exchange();
    simulation.editors[1].link = None;
    simulation.editors[1].replica.note_reconnection();
    simulation.editors[0].exchange();
    simulation.upload(0);
    simulation.reconnect(1);
    assert_eq!(tree(&simulation.settle()), "Kept");
}

#[test]
fn a_prop_on_a_terrain_comes_back_down_when_both_who_raised_it_undo() {
    let mut level = varied_level();
    let terrain = level
        .subtree(NodeId::ROOT)
        .find(|&id| level.node(id).unwrap().terrain().is_some());
    let pine = level
        .alter(|tx| {
            tx.insert(
                Position::LastIn(terrain.unwrap()),
                Node::new("Pine", Kind::Group),
            )
        })
        .unwrap();
    let mut simulation = Simulation::new(&level, 2, 1);
    for (index, height) in [1.0, 3.0].into_iter().enumerate() {
        simulation.editors[index]
            .step(|tx| tx.edit(&pine.into(), |node| node.transform.translation.z = height));
        simulation.settle();
    }
    for (index, height) in [2.0, 0.0].into_iter().enumerate() {
        simulation.editors[index].undo();
        assert_eq!(
            simulation
                .settle()
                .node(pine)
                .unwrap()
                .transform
                .translation
                .z,
            height
        );
    }
}
