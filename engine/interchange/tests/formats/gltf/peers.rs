//! Documents for `tests/peers/gltf/run` to put before other programs.

use std::path::{Path, PathBuf};

use maquette_interchange::save;

use super::documents::*;

#[test]
#[ignore = "writes to target/tmp/gltf, and needs the Fox model under MAQUETTE_CORPUS"]
fn write_documents_for_other_programs() {
    let corpus =
        PathBuf::from(std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is not set"));
    let fox = ["gltf/Fox/Fox.gltf", "Fox/Fox.gltf"].map(|path| corpus.join(path));
    let fox = fox
        .iter()
        .find(|path| path.exists())
        .expect("there is no Fox/Fox.gltf");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gltf");
    std::fs::create_dir_all(&folder).unwrap();
    let write = |name: &str, document| save(&document, &folder.join(name)).unwrap();

    write("empty.level", build("Nothing", |_| {}));
    write("painted.level", painted());
    write("shapes.level", shapes());
    write("posed-skin.character", posed_skin());
    write("scattered-skin.character", scattered_skin());
    write("puppet.character", puppet());
    write(
        "two-puppets.level",
        two_instances(&folder.join("puppet.character"), "shoulder"),
    );
    write("two-foxes.level", two_instances(fox, "b_Spine02_03"));
}
