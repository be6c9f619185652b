//! Real files, from `kotor/` in the folder that `MAQUETTE_CORPUS` names. `tests/peers/kotor`
//! compares their values with another reader's.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use glam::{Affine3A, Quat, Vec3};
use maquette_kotor::{Format, Installation, Rooms, Sources, check, formats::*, save};
use maquette_scene::{Document, Graph, Layer, NodeId};
use tempfile::TempDir;

use crate::{
    assert_alike, assert_walkable, build, codes, contents, differences, named, open, open_with,
    station,
};

fn corpus(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is not set"))
        .join("kotor")
        .join(name)
}

fn files(path: &Path) -> Vec<PathBuf> {
    fs::read_dir(path).map_or(vec![path.to_owned()], |entries| {
        entries
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect()
    })
}

/// Each walkable edge by its ends, with whether it has a neighbour and where it leads.
fn edges(bytes: &[u8]) -> BTreeSet<(usize, Option<usize>, Option<u32>)> {
    let (mesh, word) = (Bwm::read(bytes).unwrap(), |at: usize| {
        u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
    });
    let twin =
        |edge: usize| Some(word(word(116) + 4 * edge)).filter(|&twin| twin != u32::MAX as usize);
    (0..3 * word(112))
        .map(|edge| (edge, twin(edge), mesh.faces[edge / 3].transitions[edge % 3]))
        .collect()
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn every_file_is_read_and_what_can_be_written_comes_back() {
    for path in files(&corpus("")) {
        let (bytes, name) = (fs::read(&path).unwrap(), path.display());
        let read = || -> Result<(), Fault> {
            match ResType::of_path(&path).unwrap_or(ResType::TXT) {
                ResType::WOK => {
                    let rebuilt = Bwm::read(&bytes)?.write();
                    assert!(
                        Bwm::read(&rebuilt)? == Bwm::read(&bytes)?
                            && edges(&rebuilt) == edges(&bytes),
                        "{name}"
                    );
                    Bwm::verify(&bytes).and(Bwm::verify(&rebuilt))?;
                }
                ResType::MDL => {
                    let mut model =
                        Model::read(&bytes, &fs::read(path.with_extension("mdx")).unwrap())?;
                    let (faces, written) = (
                        |model: &Model| {
                            model
                                .parts()
                                .iter()
                                .flat_map(|part| &part.mesh)
                                .map(|mesh| mesh.faces().len())
                                .sum::<usize>()
                        },
                        model.write(),
                    );
                    model.game = Game::K2;
                    let sequel = model.write();
                    let mut back = Model::read(&sequel.0, &sequel.1)?;
                    back.game = Game::K1;
                    assert!(
                        back.write() == written && faces(&back) == faces(&model),
                        "{name}"
                    );
                }
                ResType::MOD | ResType::ERF | ResType::RIM => {
                    let archive = Archive::read(&bytes.clone().into())?;
                    assert_eq!(
                        Archive::read(&archive.write()?.into())?.entries,
                        archive.entries,
                        "{name}"
                    );
                }
                ResType::LYT => assert_eq!(
                    Lyt::read(&Lyt::read(&bytes)?.write())?.rooms,
                    Lyt::read(&bytes)?.rooms
                ),
                ResType::VIS => drop(Vis::read(&bytes)?),
                ResType::TGA => drop(read_tga(&bytes)?),
                ResType::TPC => assert!(
                    Tpc::read(&bytes)?
                        .txi
                        .0
                        .iter()
                        .all(|(keyword, _)| keyword.is_ascii()),
                    "{name}"
                ),
                ResType::TWO_DA => drop(TwoDa::read(&bytes)?),
                ResType::TLK => drop(Tlk::read(bytes.clone().into())?),
                ResType::KEY => drop(Key::read(&bytes)?),
                kind if kind.is_gff() => assert_eq!(
                    Gff::read(&Gff::read(&bytes)?.write())?,
                    Gff::read(&bytes)?,
                    "{name}"
                ),
                _ => {}
            }
            Ok(())
        };
        read().unwrap_or_else(|fault| panic!("{name}: {fault}"));
    }
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn every_document_opens_and_is_saved_byte_for_byte() {
    let is_of_a_set = |path: &PathBuf| {
        path.starts_with(corpus("kits"))
            || path.starts_with(corpus("area_m10aa")) && !path.ends_with("m10aa.lyt")
    };
    for path in files(&corpus(""))
        .into_iter()
        .filter(|path| Format::from_path(path).is_some() && !is_of_a_set(path))
    {
        let (folder, (document, library)) = (TempDir::new().unwrap(), open(&path));
        let copy = folder.path().join(path.file_name().unwrap());
        save(&document, &library, &copy).unwrap();
        if path.starts_with(corpus("indoor")) {
            assert_eq!(
                codes(&document, &library),
                vec!["missing_piece"; document.rooms().len()]
            );
            assert_eq!(open(&copy).0.rooms().len(), document.rooms().len());
            continue;
        }
        for written in files(folder.path()) {
            assert!(
                fs::read(&written).unwrap()
                    == fs::read(path.with_file_name(written.file_name().unwrap())).unwrap(),
                "{}",
                written.display()
            );
        }
    }
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn incomplete_files_say_what_they_lack() {
    let messages = |path: &str, sources: &Sources| {
        let (document, library) = open_with(&corpus(path), sources, Rooms::Loaded);
        Vec::from_iter(
            check(&document, &library)
                .into_iter()
                .map(|problem| problem.message),
        )
        .join("\n")
    };
    let partial = Sources {
        game: Some(Installation::open(&corpus("keybif")).unwrap().into()),
        ..Sources::default()
    };
    let capsule = messages("mod/capsule.mod", &partial);
    assert!(
        capsule.contains("There is no module.ifo") && capsule.contains("BIF files are not there"),
        "{capsule}"
    );
    let area = messages("area_m10aa/m10aa.lyt", &Sources::default());
    assert_eq!(
        (
            area.matches("there is no such room").count(),
            area.matches("lacks the textures").count()
        ),
        (5, 8),
        "{area}"
    );
    assert!(
        messages("indoor/step1.indoor", &Sources::default())
            .contains("the kit “Black Vulkar” is neither")
    );
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn moving_one_creature_changes_its_position_alone() {
    let (folder, (mut document, library)) =
        (TempDir::new().unwrap(), open(&corpus("mod/capsule.mod")));
    let creature = document
        .children(named(&document, "Creatures")[0])
        .nth(1)
        .unwrap();
    document
        .alter(|tx| tx.edit(&creature.into(), |node| node.transform.translation.y += 0.5))
        .unwrap();
    save(&document, &library, &folder.path().join("moved.mod")).unwrap();
    let [mut before, mut after] =
        [corpus("mod/capsule.mod"), folder.path().join("moved.mod")].map(|path| contents(&path));
    assert_eq!(
        differences(
            &before.remove("001ebo.git").unwrap(),
            &after.remove("001ebo.git").unwrap()
        ),
        ["Creature List/1/YPosition"]
    );
    assert_eq!(before, after);
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn six_rooms_of_the_endar_spire_are_built_and_look_the_same() {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("spire.indoor"),
        include_str!("spire.indoor"),
    )
    .unwrap();
    let (document, library) = open_with(
        &folder.path().join("spire.indoor"),
        &Sources {
            kits: Some(corpus("kits")),
            ..Sources::default()
        },
        Rooms::Loaded,
    );
    assert_eq!(named(&document, "Door").len(), 5);
    let warnings = build(&document, &library, &folder.path().join("spire.mod"), None);
    let in_kit = BTreeSet::from_iter(
        files(&corpus("kits"))
            .iter()
            .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()),
    );
    let is_not_in_kit = |name: &str| !in_kit.contains(name);
    assert!(
        warnings.iter().all(|text| text.starts_with("the texture ")
            && is_not_in_kit(text.split(' ').nth(2).unwrap())),
        "{warnings:?}"
    );

    let built = contents(&folder.path().join("spire.mod"));
    assert!(assert_walkable(&built) >= 10);
    for (name, mdl) in built.iter().filter(|(name, _)| name.ends_with(".mdl")) {
        let model = Model::read(mdl, &built[&name.replace(".mdl", ".mdx")]).unwrap();
        let meshes = model.parts().iter().flat_map(|part| &part.mesh);
        for texture in meshes
            .filter(|mesh| mesh.is_drawn())
            .flat_map(|mesh| [mesh.texture(), mesh.lightmap()])
            .flatten()
        {
            assert!(
                built.contains_key(&format!("{texture}.tga"))
                    || is_not_in_kit(&texture) && !texture.starts_with("spire"),
                "{texture}"
            );
        }
    }
    let doors = Gff::read(&built["spire.git"])
        .unwrap()
        .root
        .list("Door List")
        .to_vec();
    let opening = doors.iter().filter(|door| {
        Gff::read(&built[&format!("{}.utd", door.text("TemplateResRef"))])
            .unwrap()
            .root
            .float("Static")
            == 0.0
    });
    assert_eq!(opening.count(), 5);
    assert_alike(&document, &open(&folder.path().join("spire.mod")).0);
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn a_turned_room_keeps_its_animated_parts_where_the_game_hangs_them() {
    let turn = Quat::from_rotation_z(std::f32::consts::PI);
    let change = Affine3A::from_rotation_translation(turn, Vec3::X);
    let (rooms, mut holders) = (
        [files(&corpus("area_m10aa")), files(&corpus("kits"))].concat(),
        0,
    );
    for path in rooms
        .iter()
        .filter(|path| ResType::of_path(path) == Some(ResType::MDL))
    {
        let [mdl, mdx] = ["mdl", "mdx"].map(|kind| fs::read(path.with_extension(kind)).unwrap());
        let before = Model::read(&mdl, &mdx).unwrap();
        let mut after = before.clone();
        after.shift(Vec3::X, turn);
        after.rename("turned");
        let (mdl, mdx) = after.write();
        let after = Model::read(&mdl, &mdx).unwrap();
        let holder = after
            .parts()
            .iter()
            .position(|part| after.name_of(part) == "turneda");
        assert!(
            holder.is_some() || before.animations().is_empty() || path.ends_with("junction_2.mdl"),
            "{path:?}"
        );
        holders += usize::from(holder.is_some());
        for index in 1..after.parts().len() {
            let expected = match holder == Some(index) {
                true => Affine3A::IDENTITY,
                false => change * before.model_from_part(index),
            };
            assert!(
                after.model_from_part(index).abs_diff_eq(expected, 1e-3),
                "{path:?} {index}"
            );
        }
        let animated = |model: &Model| {
            Vec::from_iter(
                model
                    .animations()
                    .iter()
                    .flat_map(|each| each.parts().to_vec()),
            )
        };
        for (old, new) in animated(&before).iter().zip(&animated(&after)) {
            let own = after
                .parts()
                .iter()
                .position(|part| after.name_of(part) == after.name_of(new));
            let parent = own.and_then(|own| after.parts()[own].parent());
            let is_turned =
                own != holder && (parent == Some(0) || parent.is_some() && parent == holder);
            let turn = if is_turned { turn } else { Quat::IDENTITY };
            for (old, new) in old
                .keys(Channel::Orientation)
                .iter()
                .zip(new.keys(Channel::Orientation))
            {
                assert!(
                    (turn * Quat::from_vec4(old.1)).abs_diff_eq(Quat::from_vec4(new.1), 1e-5),
                    "{path:?}"
                );
            }
        }
    }
    assert_eq!(holders, 7);
}

#[test]
#[ignore = "needs KotOR's files in MAQUETTE_CORPUS"]
fn a_hall_joined_to_a_loose_area_keeps_its_hooks_and_its_layer() {
    let folder = TempDir::new().unwrap();
    for file in files(&corpus("area_m10aa")) {
        fs::write(
            folder.path().join(file.file_name().unwrap()),
            fs::read(file).unwrap(),
        )
        .unwrap();
    }
    let path = folder.path().join("m10aa.lyt");
    let hooks = |document: &Document| {
        let graph = Graph::new(document);
        let hooks = graph.iter().filter(|(_, placed)| placed.node.is_hook());
        let places = hooks.map(|(_, placed)| {
            (placed.world_from_node.translation * 10.0)
                .round()
                .as_ivec3()
        });
        let mut places = Vec::from_iter(places.map(|at| at.to_array()));
        places.sort_unstable();
        places
    };
    let (mut document, library) = open(&path);
    document.alter(|tx| {
        let all = hooks(tx);
        let is_open = |&id: &NodeId| {
            let at = (tx.world_from_node(&id.into()).translation * 10.0)
                .round()
                .as_ivec3();
            tx.node(id).unwrap().is_hook()
                && all.iter().filter(|other| **other == at.to_array()).count() == 1
        };
        let hook = tx.subtree(NodeId::ROOT).find(is_open).unwrap();
        let (hall, frame) = (
            station(tx, "hall", Vec3::ZERO),
            tx.world_from_node(&hook.into()),
        );
        tx.place(
            &hall.into(),
            frame * Affine3A::from_translation(Vec3::X * 6.0),
        )
        .unwrap();
        tx.set_layers(vec![Layer::new("New")]);
        tx.put_on_layer(&hall.into(), Some("New")).unwrap();
    });
    save(&document, &library, &path).unwrap();
    let (again, _) = open(&path);
    assert_eq!(
        (hooks(&again), again.layers()),
        (hooks(&document), document.layers())
    );
    assert_eq!(
        again.node(named(&again, "hall")[0]).unwrap().layer(),
        Some("New")
    );
    assert_alike(&document, &again);
}
