//! The editor's layers import only downwards, apart from a number of imports that may only fall.
//!
//! The shell and the features stand on the workbench, and know nothing of each other. Among the
//! features, KotOR may use walkmeshes, and both may use levels.

use std::{fs, path::Path};

/// How many imports still run against the layering. Lower it whenever you remove some.
const REMAINING: usize = 262;

/// Each of these features may use those after it.
const STACKED_FEATURES: [&str; 3] = ["features::kotor", "features::walkmesh", "features::level"];

/// The layer that a module belongs to, such as `shell` or `features::rig`.
fn layer(module: &str) -> String {
    let steps = if module.starts_with("features") { 2 } else { 1 };
    Vec::from_iter(module.split("::").take(steps)).join("::")
}

fn may_import(from: &str, to: &str) -> bool {
    let height = |layer| STACKED_FEATURES.iter().position(|known| *known == layer);
    let is_below = height(from).zip(height(to)).is_some_and(|(a, b)| a < b);
    // The list of features is the one place that names them all.
    from == to || to == "workbench" || from == "features" || is_below
}

/// The paths in a tree of imports, so that `a::{b, c}` gives `a::b` and `a::c`.
fn paths(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), vec![String::new()], String::new());
    for letter in tree
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .chain([','])
    {
        let prefix = prefixes.last().unwrap().clone();
        match letter {
            '{' => prefixes.push(prefix + &std::mem::take(&mut path)),
            ',' | '}' if !path.is_empty() => paths.push(prefix + &std::mem::take(&mut path)),
            ',' | '}' => {}
            _ => path.push(letter),
        }
        if letter == '}' {
            prefixes.pop();
        }
    }
    paths
}

fn wrong_imports(folder: &Path, module: &str) -> Vec<String> {
    let mut found = Vec::new();
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let module = format!("{module}{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            found.extend(wrong_imports(&path, &format!("{module}::")));
            continue;
        }
        let text = fs::read_to_string(path).unwrap();
        let trees = text.split("use crate::").skip(1);
        let imports = trees.flat_map(|rest| paths(rest.split_once(';').unwrap().0));
        let wrong = imports.filter(|import| !may_import(&layer(&module), &layer(import)));
        found.extend(wrong.map(|import| format!("{module} imports {import}")));
    }
    found
}

#[test]
fn no_import_is_added_against_the_layering() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("editor/core/src");
    let mut found = wrong_imports(&source, "");
    found.sort();
    assert_eq!(found.len(), REMAINING, "\n{}", found.join("\n"));
}
