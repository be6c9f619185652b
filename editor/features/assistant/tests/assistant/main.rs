//! Sentences and the assistant's tools, tried on a whole editor.

#[path = "../../../../../tests/harness.rs"]
mod harness;
mod judge;
mod sentences;
mod tools;
mod window;

use std::{fs, path::Path, sync::LazyLock};

use maquette_shell::Config;
use maquette_workbench::registry::Registry;

use crate::harness::{Harness, WINDOW};

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_classes::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        maquette_feature_assistant::register(&mut registry);
        registry
    });
    &REGISTRY
}

/// The sample `outpost`, saved in a project that has two classes and two prefabs.
fn outpost(config: Config) -> Harness {
    let mut app = Harness::with(config, WINDOW, 1.0);
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assistant/project")).unwrap()
    {
        let file = file.unwrap();
        fs::copy(file.path(), app.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let text = String::from_utf8_lossy(maquette_assets::sample("outpost").unwrap());
    let level = app.path("outpost.level");
    fs::write(
        &level,
        text.replace(
            r#"{"has_inventory""#,
            r#"{"tag": Text("loot"), "has_inventory""#,
        ),
    )
    .unwrap();
    app.open(&level).unwrap();
    app
}

/// Has a sentence carried out at once, and returns why it was not.
fn tell(app: &mut Harness, sentence: &str) -> Result<(), String> {
    app.run("sentence.do", &format!("{sentence:?}"))?;
    let failure = app.editor.failure();
    failure.iter().for_each(|_| app.keys("Esc"));
    failure.map_or(Ok(()), Err)
}
