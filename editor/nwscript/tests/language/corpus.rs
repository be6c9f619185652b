//! The games' own includes, and scripts from released mods.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use maquette_nwscript::{Compiler, Engine, Source, disassemble};

fn read(path: &Path) -> Option<Source> {
    let bytes = fs::read(path).ok()?;
    // An installer would fill these numbers in.
    let text = encoding_rs::WINDOWS_1252
        .decode(&bytes)
        .0
        .replace("#2DAMEMORY", "")
        .replace("#;", ";");
    Some(Source::new(path.to_string_lossy(), text))
}

#[test]
#[ignore = "needs the corpus"]
fn every_source_compiles_and_every_compiled_script_disassembles() {
    let root = PathBuf::from(env::var_os("MAQUETTE_CORPUS").unwrap()).join("kotor/nss");
    let mut count = 0;
    for folder in fs::read_dir(&root)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let stock = root.join(&folder.file_name().unwrap().to_string_lossy()[..2]);
        let mut compiler = Compiler::new(
            Engine::new(read(&stock.join("nwscript.nss")).unwrap())
                .unwrap()
                .into(),
        );
        let find = |name: &str| {
            [&folder, &stock]
                .iter()
                .find_map(|it| read(&it.join(format!("{name}.nss"))))
        };
        for file in fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if file.extension().unwrap() == "ncs" {
                disassemble(&fs::read(&file).unwrap(), Some(compiler.engine())).unwrap();
            } else if !file.ends_with("nwscript.nss") {
                let compiled = compiler.compile(read(&file).unwrap(), &find);
                assert_eq!(compiled.error(), None);
                assert!(compiled.bytecode.is_some() || !file.with_extension("ncs").exists());
                count += 1;
            }
        }
    }
    assert!(count > 80);
}
