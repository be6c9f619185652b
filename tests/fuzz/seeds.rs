//! Seeds for the parsers whose files the command line does not write by themselves.

use std::{error::Error, fs, path::Path};

use maquette_kotor::formats::{Archive, ArchiveKind, ResType};
use maquette_nwscript::{Compiler, Engine, Source};

use crate::parsers::{DIVIDER, ROUTINES};

const SCRIPT: &str = "struct P { int a; vector v; }; const int N = 0x2; float g = 1.5f; struct P F(struct P p, int k = N) { p.v.x += g; return p; }
void main() { struct P p; int i; for (i = 0; i < N || !i; i++) { switch (i) { case 1: continue; default: p = F(p); break; } }
do { i >>>= 1; } while (i ? [1.0] == p.v : ~i); AssignCommand(OBJECT_SELF, SetLocked(GetFirstPC(), i--)); }";

const CHANGES: &str = "[2DAList]\nTable0=a.2da\n[a.2da]\nAddRow0=r\nCopyRow0=c\nAddColumn0=k\n[r]\nlabel=x\n2DAMEMORY0=RowIndex\n[c]\nRowIndex=0\nlabel=high()
[k]\nColumnLabel=n\nDefaultValue=****\nI0=1\n[GFFList]\nFile0=a.utc\n[a.utc]\nRace=2DAMEMORY0\nFirstName(lang0)=x\nAddField0=f
[f]\nFieldType=Struct\nPath=FeatList\nLabel=\nTypeId=ListIndex\n2DAMEMORY1=ListIndex\nAddField0=g\n[g]\nFieldType=Word\nLabel=Feat\nValue=2DAMEMORY1\n2DAMEMORY2=!FieldPath\n";

const INDOOR: &str = r#"{"module_id": "a", "name": {"stringref": -1, "0": "A"}, "lighting": [0.5, 0.5, 0.5], "skybox": "", "warp": "a",
"rooms": [{"position": [0, 0, 0], "rotation": 90, "flip_x": false, "flip_y": true, "kit": "Kit", "component": "Room"}]}"#;

const BLENDER: &str = r##"{"number": 1, "objects": {
"a": [{"kind": "mesh"}, {"name": "A"}, {"parent": "b"}, {"matrix": [1, 0, 0, 0, 2, 0, 0, 0, 1, 3, 0, 0]}, {"mesh": "m"}, {"materials": ["c"]}, {"tint": "#FF0000"}],
"b": [{"kind": "light"}, {"light": "spot"}, {"power": 10}, {"reach": 0}, {"cone": 1}, {"visible": false}], "d": [{"kind": "walkmesh"}, {"like": "a"}], "e": null},
"library": {"c": [{"name": "C"}, {"metallic": 1}, {"emission": ["#FFFFFF", 2]}, {"color_map": null}, {"placement": [0, 0, 1, 2, 1]}]},
"meshes": {"m": {"positions": [0, 36], "corners": [36, 12], "triangles": [48, 12], "slots": [60, 4], "is_walkmesh": false}}}"##;

/// Each parser's seeds go in a folder of its name.
pub fn sow(folder: &Path) -> Result<(), Box<dyn Error>> {
    let put = |parser: &str, name: &str, parts: &[&[u8]]| {
        fs::create_dir_all(folder.join(parser))
            .and_then(|()| fs::write(folder.join(parser).join(name), parts.concat()))
    };
    // An update of a live session that sets one register, and starts one text.
    put("session", "update", &[b"\x01\x02\x05\x00\x28\x01\x01m\x01k\x01\x77\x01v\x04\x01\x02t1\x03abc\x01\x05\x01\x02\x01"])?;
    put(
        "session",
        "invitation",
        &[b"maquette://a:1/", &[b'0'; 32], b"/", &[b'f'; 32]],
    )?;
    let module = Archive::read(&fs::read(folder.join("seed.mod"))?.into())
        .map_err(|fault| format!("seed.mod: {fault:?}"))?;
    let mut small = [ArchiveKind::Mod, ArchiveKind::Rim].map(Archive::new);
    for entry in &module.entries {
        let (name, kind) = (entry.name.to_string(), entry.name.kind().to_string());
        match kind.as_str() {
            "mdl" => put(
                "mdl",
                &name,
                &[
                    &entry.bytes,
                    DIVIDER,
                    module
                        .get(&ResType::MDX.named(entry.name.stem()))
                        .map_or(&[], |mdx| mdx),
                ],
            )?,
            "wok" | "lyt" | "vis" | "tga" => put(&kind, &name, &[&entry.bytes])?,
            "mdx" | "txi" => {}
            _ => put("gff", &name, &[&entry.bytes])?,
        }
        small
            .iter_mut()
            .filter(|_| entry.bytes.len() < 8_000)
            .for_each(|archive| archive.entries.push(entry.clone()));
    }
    for (archive, name) in small.iter().zip(["small.mod", "small.rim"]) {
        put(
            "mod",
            name,
            &[&archive
                .write()
                .map_err(|fault| format!("{name}: {fault:?}"))?],
        )?;
    }
    put(
        "obj",
        "seed.obj",
        &[
            &fs::read(folder.join("seed.obj"))?,
            DIVIDER,
            &fs::read(folder.join("seed.mtl"))?,
        ],
    )?;

    let mut compiler = Compiler::new(Engine::new(Source::new("nwscript.nss", ROUTINES))?.into());
    for (name, text) in maquette_kotor::SCRIPT_TEMPLATES
        .into_iter()
        .chain([("forms", SCRIPT)])
    {
        put("nss", name, &[text.as_bytes()])?;
        let compiled = compiler.compile(Source::new(name, text), &|_: &str| None);
        put(
            "ncs",
            name,
            &[&compiled.bytecode.ok_or("a seed does not compile")?],
        )?;
    }
    put("ini", "a", &[CHANGES.as_bytes()])?;

    let words =
        |values: &[u32]| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
    let bif = [b"BIFFV1  ", &*words(&[1, 0, 20, 0, 36, 4, 10]), b"text"].concat();
    put(
        "key",
        "a",
        &[
            b"KEY V1  ",
            &words(&[1, 1, 64, 82]),
            &[0; 40],
            &words(&[0, 76, 6]),
            b"a.bif\0name",
            &[0; 12],
            &[10, 0],
            &words(&[0]),
            DIVIDER,
            &bif,
        ],
    )?;
    put(
        "tpc",
        "dxt",
        &[
            &words(&[8, 0, 4 | 4 << 16, 2 | 1 << 8]),
            &[0; 112],
            &[0x55; 8],
            b"envmaptexture sky\r\n",
        ],
    )?;
    put(
        "tpc",
        "plain",
        &[
            &words(&[0, 0, 2 | 2 << 16, 4 | 1 << 8]),
            &[0; 112],
            &[0x80; 16],
        ],
    )?;
    put(
        "tlk",
        "a",
        &[
            b"TLK V3.0",
            &words(&[0, 1, 60, 1, 0, 0, 0, 0, 0, 0, 0, 5, 0]),
            b"Hello",
        ],
    )?;
    put(
        "2da",
        "a",
        &[
            b"2DA V2.b\nlabel\tmodel\t\0",
            &words(&[1]),
            b"0\t\0\0\x02\0\0\0a\0b\0",
        ],
    )?;
    put("indoor", "a", &[INDOOR.as_bytes()])?;
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0_f32].map(f32::to_bits);
    put(
        "blender",
        "a",
        &[
            &words(&[BLENDER.len() as u32, 64]),
            BLENDER.as_bytes(),
            &words(&corners),
            &words(&[0, 1, 2, 0, 1, 2, 0]),
        ],
    )?;
    put("sum", "a", &[b"(1,5 m - 20%) / 4 * -2e3"])?;
    Ok(())
}
