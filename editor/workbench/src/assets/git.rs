//! The Git status of the files in a folder.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GitMark {
    Modified,
    Added,
    Untracked,
    Conflicted,
}

impl GitMark {
    /// The letter that an asset's card shows for this status, and its meaning.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Modified => ("M", "Modified since the last commit"),
            Self::Added => ("A", "Added since the last commit"),
            Self::Untracked => ("U", "Not tracked by Git"),
            Self::Conflicted => ("!", "In a merge conflict"),
        }
    }
}

/// The marks of the repository that a folder is in, and of those inside it that hold any of these
/// files. There are none where Git is not installed.
pub fn marks<'a>(
    folder: &Path,
    files: impl Iterator<Item = &'a Path>,
) -> HashMap<PathBuf, GitMark> {
    let inner = BTreeSet::from_iter(
        files
            .flat_map(Path::ancestors)
            .filter(|above| above.starts_with(folder) && *above != folder),
    );
    let repositories = inner
        .into_iter()
        .filter(|inner| inner.join(".git").exists());
    [folder]
        .into_iter()
        .chain(repositories)
        .filter_map(read)
        .flatten()
        .collect()
}

fn read(folder: &Path) -> Option<HashMap<PathBuf, GitMark>> {
    folder
        .ancestors()
        .find(|above| above.join(".git").exists())?;
    let git = |arguments: &[&str], settings: &[(&str, &str)]| {
        let mut git = Command::new("git");
        git.args(["--no-optional-locks", "-C"])
            .arg(folder)
            .args(arguments)
            .env("GIT_CONFIG_COUNT", settings.len().to_string());
        for (index, (key, value)) in settings.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        let output = git
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        String::from_utf8(output.stdout).ok()
    };
    // A downloaded repository can configure programs for `git status` to run. Programs from the
    // user's own Git settings, such as Git LFS, are left alone.
    let keys = git(
        &["config", "--list", "--name-only", "--show-scope", "-z"],
        &[],
    )?;
    let keys = Vec::from_iter(keys.split('\0'));
    let filters = keys
        .chunks_exact(2)
        .filter(|pair| !matches!(pair[0], "global" | "system") && pair[1].starts_with("filter."));
    let settings = Vec::from_iter(
        filters
            .map(|pair| (pair[1], ""))
            .chain([("core.fsmonitor", "")]),
    );
    let prefix = git(&["rev-parse", "--show-prefix"], &settings)?;
    let status = git(
        &[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=all",
            ".",
        ],
        &settings,
    )?;
    let entries = status.split('\0').filter_map(|entry| {
        let (code, path) = entry.split_at_checked(3)?;
        let mark = match code.trim() {
            "??" => GitMark::Untracked,
            code if code == "AA" || code.contains('U') => GitMark::Conflicted,
            code if code.contains('A') => GitMark::Added,
            _ => GitMark::Modified,
        };
        Some((
            folder.join(path.strip_prefix(prefix.trim_end_matches('\n'))?),
            mark,
        ))
    });
    Some(entries.collect())
}
