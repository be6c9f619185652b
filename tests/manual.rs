//! The generated parts of the manual.

use std::{fs, path::Path};

use crate::harness::accepts_changes;

#[test]
fn the_command_reference_is_current() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
    let current = maquette_shell::command_reference(crate::registry());
    if accepts_changes() {
        fs::write(&page, &current).unwrap();
    }
    assert!(
        fs::read_to_string(page).unwrap() == current,
        "run `MAQUETTE_ACCEPT=1 ./run test`"
    );
}
