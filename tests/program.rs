//! Running the program itself.

use std::{
    path::Path,
    process::{Command, Output},
};

/// The program, with no display, in a folder.
pub fn maquette(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_maquette"));
    command
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command.env("MAQUETTE_DATA", folder.join("data"));
    command
}

/// Runs the program, checks its exit status, and returns its standard output and standard error.
#[track_caller]
pub fn expect_status(command: &mut Command, expected: i32) -> (String, String) {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(
        status.code(),
        Some(expected),
        "{command:?}\n{stdout}\n{stderr}"
    );
    (stdout, stderr)
}
