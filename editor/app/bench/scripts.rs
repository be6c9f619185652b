//! The benchmarks of the script editor.

use std::{fs, path::Path};

use maquette_shell::{DriverError, HeadlessDriver};

/// About as many routines and constants as the second game has.
const ROUTINES: usize = 900;
const CONSTANTS: usize = 1_800;

/// Opens a script of some lines in a new module, with the caret in its last function.
pub fn open_script(
    driver: &mut HeadlessDriver,
    lines: u32,
    folder: &Path,
) -> Result<(), DriverError> {
    let constants = (0..CONSTANTS).map(|number| format!("int CONSTANT_{number} = {number};\n"));
    let routines = (0..ROUTINES).map(|number| {
        format!("// Does a thing.\nint Routine{number}(int first, string second = \"\");\n")
    });
    let function = |number: usize| {
        let (routine, constant) = (number % ROUTINES, number % CONSTANTS);
        format!(
            "int Step{number}(int count) {{\n    // A comment.\n    int next = Routine{routine}(CONSTANT_{constant}, \"text\");\n    return next + count;\n}}\n"
        )
    };
    let script = (0..lines as usize / 5)
        .map(function)
        .chain(["void main() {\n    Step0(1);\n}\n".to_owned()]);
    driver.run("kotor.new_module", "")?;
    for (name, text) in [
        ("nwscript.nss", String::from_iter(constants.chain(routines))),
        ("bench.nss", script.collect()),
    ] {
        fs::write(folder.join(name), text).map_err(|error| error.to_string())?;
        driver.run("kotor.add_resource", "")?;
        driver.type_text(&folder.join(name).to_string_lossy());
        driver.key("Enter")?;
    }
    driver.run("kotor.open_script", "")?;
    driver.type_text("bench");
    ["Enter", "Ctrl+End", "Up", "Up", "End"]
        .into_iter()
        .try_for_each(|key| driver.key(key))
}
