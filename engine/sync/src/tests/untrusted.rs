//! What a guest who does not play by the rules can and cannot do.

use fastrand::Rng;
use maquette_scene::{Progress, from_text};

use super::{convergence::Simulation, random_edits::*, *};
use crate::crdt::Registers;

/// The host's document after a guest has written these registers.
fn after(document: &Document, registers: &[(&str, &str)]) -> Document {
    let mut simulation = Simulation::new(document, 1, 1);
    let update = Registers::new(7).write(|writer| {
        registers
            .iter()
            .for_each(|(key, value)| writer.set(key, Some(value)))
    });
    simulation.editors[0]
        .replica
        .receive(&[update.unwrap()])
        .unwrap();
    simulation.editors[0].replica.document().clone()
}

#[test]
fn no_path_from_a_guest_is_read_or_written() {
    let folder = tempfile::tempdir().unwrap();
    let secret = folder.path().join("secret.level");
    maquette_scene::save(&level(&["Secret"]), &secret).unwrap();
    let secret = secret.to_str().unwrap().replace('\\', "/");
    let mut document = level(&["A"]);
    let archive = document.alter(|tx| {
        tx.add_resource(Resource::Opaque {
            name: "archive/a".into(),
            bytes: [1].into(),
        })
    });
    for link in [
        secret.clone(),
        format!("shared:../{secret}"),
        format!("game:{secret}"),
        format!("missing:{secret}"),
    ] {
        let changed = after(
            &document,
            &[
                (
                    r#"Resource("a")"#,
                    &format!(r#"Prefab(id: "a", path: "{link}")"#),
                ),
                (
                    r#"Resource("b")"#,
                    &format!(r#"Export(id: "b", path: "{link}", on_save: true)"#),
                ),
                (
                    r#"Resource("c")"#,
                    r#"Opaque(id: "c", name: "archive/../../b", data: "AA==")"#,
                ),
                (&format!(r#"ResourceGone("{archive}")"#), "true"),
                (
                    r#"Node("1",Field("link_origin"))"#,
                    &format!(r#"[Text("{link}")]"#),
                ),
                (
                    "Classes",
                    &format!(r#"Classes(classes: [(id: "x", look: File("{link}"))])"#),
                ),
            ],
        );
        let (_, linked) = changed.prefabs().next().unwrap();
        assert!(
            linked.content.is_err() && linked.path.ends_with("missing/secret.level"),
            "{linked:?}"
        );
        assert_eq!(
            (text(&changed), changed.resources().count()),
            (text(&document), 2)
        );
    }
}

#[test]
fn registers_that_make_no_sense_leave_a_valid_document() {
    let changed = after(
        &level(&["A"]),
        &[
            (
                r#"Node("a",Whole)"#,
                r#"(id: "a", parent: "dead", name: "Lost", kind: Mesh(source: Geometry("dead")))"#,
            ),
            (r#"Node("a",Opacity)"#, "NaN"),
            (r#"Node("a",Cell(0,0))"#, r#"("dead",1,0)"#),
            (r#"Node("b",Name)"#, r#""Nobody""#),
            (
                r#"Node("1",Place)"#,
                r#"("a",None,(1,0,0),(0,0,0,1),(1,1,1))"#,
            ),
            (r#"NodeGone("1")"#, "true"),
            (
                r#"Resource("a")"#,
                r##"Material(id: "a", name: "M", color: "#FFFFFF", texture: "dead")"##,
            ),
            ("(((", ""),
        ],
    );
    let read = from_text(&text(&changed), "a.level".as_ref(), &Progress::default()).unwrap();
    assert_eq!(
        (
            &*tree(&read).replace("Lost A", "A Lost"),
            read.resources().count()
        ),
        ("A Lost", 0)
    );
}

#[test]
fn damaged_updates_are_refused_or_harmless() {
    let (level, mut rng) = (varied_level(), Rng::with_seed(1));
    let mut simulation = Simulation::new(&level, 1, 1);
    let mut updates = Vec::new();
    while updates.len() < 40 {
        simulation.editors[0].step(|tx| random_edit(&mut rng, tx));
        updates.extend(simulation.editors[0].exchange());
    }
    let mut taken = 0;
    for _ in 0..1500 {
        let index = rng.usize(..updates.len());
        let mut damaged = updates[index].clone();
        for _ in 0..rng.usize(1..3) {
            let reach = if rng.bool() {
                damaged.len().min(40)
            } else {
                damaged.len()
            };
            damaged[rng.usize(..reach)] = if rng.bool() { rng.u8(..) } else { rng.u8(..10) };
        }
        crate::parse_untrusted(&damaged);
        let mut replica = Simulation::new(&level, 1, 2).editors.remove(0).replica;
        if replica
            .receive(&[&updates[..index], &[damaged]].concat())
            .is_ok()
        {
            taken += 1;
            from_text(
                &text(replica.document()),
                "a.level".as_ref(),
                &Progress::default(),
            )
            .unwrap();
        }
    }
    assert!((100..1400).contains(&taken), "{taken}");
}
