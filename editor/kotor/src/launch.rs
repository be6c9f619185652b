//! Putting a built module into the game, and starting that.

use std::{
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use maquette_scene::{FileError, read_bytes};

use crate::{Built, Installation, folder, formats::Game, save::Plan};

/// Copies a module into `modules/`, keeping a backup of the first that it replaces.
pub fn install(built: &Built, installation: &Installation) -> Result<PathBuf, FileError> {
    if built.game != installation.game() {
        let cause = format!(
            "it is {}, and the module was built for {}",
            installation.game().title(),
            built.game.title()
        );
        return Err(FileError::new(installation.root(), cause));
    }
    let (modules, name) = (
        installation.modules_folder(),
        format!("{}.mod", folder::stem(&built.path)),
    );
    std::fs::create_dir_all(&modules)
        .map_err(|error| FileError::io(&modules, "make it", &error))?;
    let path = folder::find(&modules, &name).unwrap_or_else(|| modules.join(name));
    let plan = Plan::new(&built.inputs, &path)?;
    plan.write(&read_bytes(&built.path)?).map(|()| path)
}

/// The usual way to start an installation, if this platform has one.
pub fn launch_command(installation: &Installation) -> Option<String> {
    let (root, index) = (
        installation.root(),
        usize::from(installation.game() == Game::K2),
    );
    let bundle = root.ancestors().find(|above| {
        above
            .extension()
            .is_some_and(|extension| extension == "app")
    });
    let program = folder::find(root, ["swkotor.exe", "swkotor2.exe"][index])
        .map(|program| format!("\"{}\"", program.display()));
    let is_steams = root
        .components()
        .any(|part| part.as_os_str().eq_ignore_ascii_case("steamapps"));
    match (bundle, program) {
        (Some(bundle), _) => Some(format!("open \"{}\"", bundle.display())),
        (_, Some(program)) if cfg!(windows) => Some(program),
        _ if is_steams => Some(format!("steam -applaunch {}", [32370, 208580][index])),
        (_, program) => program.map(|program| format!("wine {program}")),
    }
}

/// Starts a command in the game's folder, and does not wait for it. No shell reads it: spaces part
/// its words, except within quotes, and `{module}` stands for the module's id.
pub fn launch(command: &str, built: &Built, installation: &Installation) -> Result<Child, String> {
    let words = Vec::from_iter(
        split(command)?
            .into_iter()
            .map(|word| word.replace("{module}", &folder::stem(&built.path))),
    );
    start(&words, installation.root())
}

/// Opens a file with a command, which is split as for [`launch`] and given the file last. An empty
/// one is the platform's own way.
pub fn open_with(command: &str, file: &Path) -> Result<Child, String> {
    let usual = match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    };
    let mut words = split(if command.trim().is_empty() {
        usual
    } else {
        command
    })?;
    words.push(file.to_string_lossy().into());
    start(&words, &folder::around(file))
}

fn start(words: &[String], folder: &Path) -> Result<Child, String> {
    let (program, arguments) = words
        .split_first()
        .ok_or("the command that starts the game is empty")?;
    let started = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    started.map_err(|error| FileError::io(program.as_ref(), "start it", &error).to_string())
}

/// A backslash is an ordinary character, as paths on Windows need.
fn split(command: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in command.chars() {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (None, '"' | '\'') => (quote, _) = (Some(letter), word.get_or_insert_default()),
            (None, _) if letter.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    quote.map_or(Ok(words), |open| {
        Err(format!("the command has a {open} that is not closed"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_at_spaces_outside_quotes_and_nothing_is_expanded() {
        assert_eq!(
            split(r#" "C:\GOG Games\it's.exe"  -a 'b c' $HOME;x "" "#).unwrap(),
            [r"C:\GOG Games\it's.exe", "-a", "b c", "$HOME;x", ""]
        );
        assert!(split("wine \"game").is_err());
    }
}
