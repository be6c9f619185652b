//! Finding the user's Blender, and running our scripts in it.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use maquette_scene::Progress;
use maquette_workbench::settings::Section;
use serde::{Deserialize, Serialize};

macro_rules! python {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../python/", $name)))),*] };
}

const SCRIPTS: [(&str, &str); 17] = python![
    "convert.py",
    "install.py",
    "launch.py",
    "maquette_link/__init__.py",
    "maquette_link/colors.py",
    "maquette_link/connection.py",
    "maquette_link/ledger.py",
    "maquette_link/link.py",
    "maquette_link/materials.py",
    "maquette_link/meshes.py",
    "maquette_link/objects.py",
    "maquette_link/panel.py",
    "maquette_link/sources.py",
    "maquette_link/tags.py",
    "maquette_link/tracker.py",
    "maquette_link/update.py",
    "maquette_link/windows.py"
];

const NOT_FOUND: &str =
    "Blender was not found. Install it, or say where it is in Settings > Blender";

/// The longest that a script is waited for.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BlenderSettings {
    /// The program to start, in place of the one that would be found.
    pub blender: Option<PathBuf>,
}

impl Section for BlenderSettings {}

/// A Blender that has been started.
pub struct Running {
    child: Child,
    log: PathBuf,
}

impl BlenderSettings {
    pub fn program(&self) -> Result<PathBuf, String> {
        match &self.blender {
            Some(bundle) if bundle.is_dir() && bundle.extension() == Some("app".as_ref()) => {
                Ok(bundle.join("Contents/MacOS/Blender"))
            }
            Some(chosen) => Ok(chosen.clone()),
            None => usual_places()
                .find(|place| place.is_file())
                .ok_or_else(|| NOT_FOUND.to_owned()),
        }
    }
}

fn usual_places() -> impl Iterator<Item = PathBuf> {
    let name = format!("blender{}", std::env::consts::EXE_SUFFIX);
    let mut folders = Vec::from_iter(
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .filter(|it| it.is_absolute()),
    );
    if let Some(programs) = std::env::var_os("ProgramFiles") {
        let versions = Path::new(&programs)
            .join("Blender Foundation")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        folders.extend(versions.map(|version| version.path()).max());
    }
    let elsewhere = [
        "/Applications/Blender.app/Contents/MacOS/Blender",
        "/snap/bin/blender",
    ];
    folders
        .into_iter()
        .map(move |folder| folder.join(&name))
        .chain(elsewhere.map(PathBuf::from))
}

/// Puts the scripts and the add-on in a folder, and tells the add-on where the cards are.
pub fn write_scripts(folder: &Path, cards: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join("maquette_link"))?;
    let cards = cards.to_string_lossy();
    for (name, text) in SCRIPTS
        .into_iter()
        .chain([("maquette_link/cards.txt", &*cards)])
    {
        // Another Blender may be reading it.
        if !fs::read(folder.join(name)).is_ok_and(|known| known == text.as_bytes()) {
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(())
}

impl Running {
    /// Starts Blender on one of our scripts. It runs none that a `.blend` carries.
    pub fn start(
        program: &Path,
        options: &[&OsStr],
        script: &Path,
        arguments: &[&OsStr],
    ) -> Result<Self, String> {
        let log = script.with_extension("log");
        let spawn = || {
            // A pipe would break when the editor quits, and Blender must outlive that.
            let (output, mut command) = (File::create(&log)?, Command::new(program));
            command
                .arg("--disable-autoexec")
                .args(options)
                .args(["--python-exit-code", "1", "--python"])
                .arg(script);
            command
                .arg("--")
                .args(arguments)
                .stdin(Stdio::null())
                .stdout(output.try_clone()?)
                .stderr(output);
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            command.spawn()
        };
        let child =
            spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))?;
        Ok(Self { child, log })
    }

    /// Waits for it to end. It is stopped if it is no longer wanted.
    pub fn finish(mut self, progress: &Progress) -> Result<(), String> {
        let result = self.wait(progress, PATIENCE, || false);
        _ = self.child.kill();
        _ = self.child.wait();
        result
    }

    /// Waits until it has ended or something has happened, and then leaves it running.
    pub fn watch_until(
        mut self,
        progress: &Progress,
        patience: Duration,
        is_done: impl Fn() -> bool,
    ) -> Result<(), String> {
        let result = self.wait(progress, patience, is_done);
        thread::spawn(move || self.child.wait());
        result
    }

    fn wait(
        &mut self,
        progress: &Progress,
        patience: Duration,
        is_done: impl Fn() -> bool,
    ) -> Result<(), String> {
        let started = Instant::now();
        while !is_done() {
            progress
                .report(0.0)
                .map_err(|cancelled| cancelled.to_string())?;
            match self.child.try_wait().map_err(|error| error.to_string())? {
                Some(status) if status.success() => break,
                Some(status) => return Err(self.explained(&format!("Blender failed ({status})"))),
                None if started.elapsed() > patience => {
                    return Err(self.explained("Blender did not answer"));
                }
                None => thread::sleep(Duration::from_millis(10)),
            }
        }
        Ok(())
    }

    /// Adds the line that is likeliest to say why.
    fn explained(&self, failure: &str) -> String {
        let bytes = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&bytes);
        let mut lines = log
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let error = lines
            .clone()
            .find(|line| line.contains("Error: ") && !line.contains("script failed"));
        match error.or_else(|| lines.next()) {
            Some(line) => format!(
                "{failure}: {}",
                line.rsplit("Error: ").next().unwrap_or(line)
            ),
            None => failure.to_owned(),
        }
    }
}
