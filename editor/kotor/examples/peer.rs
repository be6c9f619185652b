//! Our side of the comparison in `tests/peers/kotor`.
//!
//! ```text
//! peer describe FILE…        what each holds, as JSON
//! peer move IN.mod OUT.mod   moves the second creature along X and Y
//! peer model FILE.mdl        the median milliseconds to read it
//! peer walkmesh IN OUT       the same, to read it and write it again
//! peer build IN KITS OUT     the same, to open it and build it
//! ```

use std::{
    error::Error,
    fs,
    hint::black_box,
    path::{Path, PathBuf},
    time::Instant,
};

use maquette_kotor::{
    BuildOptions, Rooms, Sources,
    formats::{
        Archive, Bwm, Datum, Gff, Key, Lyt, Model, ResType, Struct, Tlk, Tpc, TwoDa, Vis, read_tga,
    },
};
use maquette_scene::{Document, Ids, NodeId, Progress};
use serde_json::{Value, json};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let command = std::env::args().nth(1).unwrap_or_default();
    let paths = Vec::from_iter(std::env::args_os().skip(2).map(PathBuf::from));
    match (command.as_str(), &paths[..]) {
        ("describe", _) => println!(
            "{}",
            Value::Array(
                paths
                    .iter()
                    .map(|path| describe(path))
                    .collect::<Outcome<_>>()?
            )
        ),
        ("move", [input, output]) => {
            let mut document = open(input, &Sources::default())?;
            let is_creature = |&id: &NodeId| {
                document
                    .node(id)
                    .and_then(|node| node.class())
                    .is_some_and(|class| class.id == "creature")
            };
            let creature = document
                .subtree(NodeId::ROOT)
                .filter(is_creature)
                .nth(1)
                .ok_or("it has no second creature")?;
            document.alter(|tx| {
                tx.edit(&creature.into(), |node| {
                    node.transform.translation += glam::vec3(1.0, 2.0, 0.0)
                })
            })?;
            maquette_kotor::save(&document, &Sources::default().library(&document), output)?;
        }
        ("model", [path]) => time(101, || {
            let model = Model::read(&fs::read(path)?, &fs::read(path.with_extension("mdx"))?)?;
            for mesh in model.parts().iter().flat_map(|part| &part.mesh) {
                black_box((mesh.vertices(), Vec::from_iter(mesh.faces())));
            }
            Ok(())
        })?,
        ("walkmesh", [input, output]) => {
            let (bytes, mut written) = (fs::read(input)?, Vec::new());
            time(101, || {
                Ok(Bwm::read(&bytes).map(|mesh| written = mesh.write())?)
            })?;
            fs::write(output, written)?;
        }
        ("build", [input, kits, output]) => time(9, || {
            _ = fs::remove_file(output);
            let sources = Sources {
                kits: Some(kits.clone()),
                ..Sources::default()
            };
            let document = open(input, &sources)?;
            maquette_kotor::build(
                &document,
                &sources.library(&document),
                output,
                &BuildOptions::default(),
                &Progress::default(),
                &mut drop,
            )?;
            Ok(())
        })?,
        _ => return Err("the commands are at the top of examples/peer.rs".into()),
    }
    Ok(())
}

fn open(path: &Path, sources: &Sources) -> Outcome<Document> {
    if maquette_scene::sample_name(path).is_some() {
        return Ok(maquette_scene::load(path, &Progress::default())?);
    }
    Ok(maquette_kotor::open(
        path,
        sources,
        Rooms::Loaded,
        &mut Ids::seeded(0),
        &Progress::default(),
    )?)
}

fn time(runs: usize, mut work: impl FnMut() -> Outcome) -> Outcome {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{}", times[runs / 2].as_secs_f64() * 1e3);
    Ok(())
}

fn describe(path: &Path) -> Outcome<Value> {
    let bytes = fs::read(path)?;
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
    Ok(match ResType::of_path(path).ok_or("unknown extension")? {
        ResType::MOD | ResType::ERF | ResType::RIM => {
            let entries = Archive::read(&bytes.into())?.entries;
            entries
                .iter()
                .map(|entry| {
                    json!([
                        entry.name.stem(),
                        entry.name.kind().0,
                        entry.bytes.len(),
                        sum(&entry.bytes)
                    ])
                })
                .collect()
        }
        ResType::WOK => {
            let mesh = Bwm::read(&bytes)?;
            mesh.faces
                .iter()
                .map(|face| json!([mesh.triangle(face), face.material, face.transitions]))
                .collect()
        }
        ResType::MDL => {
            let model = Model::read(&bytes, &fs::read(path.with_extension("mdx"))?)?;
            let parts = model.parts().iter().map(|part| {
                let mesh = part.mesh.as_ref().map(|mesh| {
                    json!([
                        mesh.faces().len(),
                        mesh.vertices().positions,
                        mesh.vertices().uvs
                    ])
                });
                json!([model.name_of(part), part.position(), mesh])
            });
            json!([
                Vec::from_iter(parts),
                Vec::from_iter(
                    model
                        .animations()
                        .iter()
                        .map(|animation| json!([animation.name(), animation.length()]))
                )
            ])
        }
        ResType::LYT => Lyt::read(&bytes)?
            .rooms
            .iter()
            .map(|room| json!([room.model.to_lowercase(), room.position]))
            .collect(),
        ResType::VIS => json!(std::collections::BTreeMap::from_iter(Vis::read(&bytes)?.0)),
        ResType::TWO_DA => {
            let table = TwoDa::read(&bytes)?;
            let row = |row| {
                Vec::from_iter(
                    table
                        .columns()
                        .iter()
                        .map(|column| table.cell(row, column).unwrap_or_default()),
                )
            };
            json!([
                table.columns(),
                Vec::from_iter((0..table.row_count()).map(row))
            ])
        }
        ResType::TLK => {
            let table = Tlk::read(bytes.into())?;
            (0..table.entry_count() as i32)
                .map(|strref| json!(table.text(strref)))
                .collect()
        }
        ResType::KEY => {
            let key = Key::read(&bytes)?;
            let entries = key.entries.iter().map(|(name, bif, entry)| {
                let bytes = Key::read_entry(&path.with_file_name(&key.bifs[*bif]), *entry).ok();
                json!([
                    name.stem(),
                    name.kind().0,
                    bif << 20 | entry,
                    bytes.map(|bytes| sum(&bytes))
                ])
            });
            entries.collect()
        }
        ResType::TGA => {
            read_tga(&bytes).map(|picture| json!([picture.size(), sum(picture.rgba())]))?
        }
        ResType::TPC => json!(Tpc::read(&bytes)?.picture.size()),
        _ => of_struct(&Gff::read(&bytes)?.root),
    })
}

fn of_struct(structure: &Struct) -> Value {
    let fields = structure.fields.iter().map(|(label, datum)| {
        let value = match datum {
            Datum::Struct(inner) => of_struct(inner),
            Datum::List(items) => items.iter().map(of_struct).collect(),
            Datum::Localised(string) => json!([string.strref, string.texts]),
            Datum::Bytes(bytes) => json!(bytes),
            Datum::Orientation(parts) => json!(parts),
            Datum::Vector(vector) => json!(vector),
            _ => datum
                .number()
                .map_or_else(|| json!(datum.text()), |number| json!(number)),
        };
        json!([label, value])
    });
    json!([structure.id as i32, Vec::from_iter(fields)])
}
