//! The shape of the source: what each layer may name, and how its files import one another.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

const MOST_FILES_IN_A_CIRCLE: usize = 12;

/// The source of each module of a crate, by its path from `crate`.
type Modules = BTreeMap<String, String>;

#[test]
fn the_engine_the_workbench_and_the_shell_name_no_game() {
    let editor = ["editor/workbench/src", "editor/shell/src"].map(|folder| root().join(folder));
    for folder in crates_in("engine").into_iter().chain(editor) {
        for (module, source) in modules_in(&folder, "crate") {
            let source = source.to_lowercase();
            for game in ["kotor", "holocron", "sokoban", "maquette_puzzle"] {
                assert!(
                    !source.contains(game),
                    "{module} in {folder:?} names {game}"
                );
            }
        }
    }
}

#[test]
fn no_circle_of_imports_is_large() {
    for folder in ["engine", "editor", "editor/features"]
        .into_iter()
        .flat_map(crates_in)
    {
        let imports = imports_among(&modules_in(&folder, "crate"));
        let reach = BTreeMap::from_iter(
            imports
                .keys()
                .map(|module| (module, reached_from(module, &imports))),
        );
        for (module, reached) in &reach {
            let circle = Vec::from_iter(
                reached
                    .iter()
                    .filter(|other| reach[**other].contains(module)),
            );
            assert!(
                circle.len() <= MOST_FILES_IN_A_CIRCLE,
                "in {folder:?}: {circle:?}"
            );
        }
    }
}

#[test]
fn imports_are_followed_through_groups_and_re_exports() {
    let modules = [
        ("crate", "pub use self::b::B;"),
        ("crate::a", "use crate::{B, c::{self, C}};\nuse std::fs;"),
        ("crate::b", "use super::a::A;"),
        ("crate::c", ""),
    ];
    let imports = imports_among(
        &modules
            .map(|(path, source)| (path.to_owned(), source.to_owned()))
            .into(),
    );
    assert_eq!(
        Vec::from_iter(&imports["crate::a"]),
        ["crate::b", "crate::c"]
    );
    assert_eq!(Vec::from_iter(&imports["crate::b"]), ["crate::a"]);
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

/// The source folders of the crates that are directly in a folder of the workspace.
fn crates_in(folder: &str) -> Vec<PathBuf> {
    entries_of(&root().join(folder))
        .map(|path| path.join("src"))
        .filter(|path| path.is_dir())
        .collect()
}

/// Every module in and under a folder, without its tests.
fn modules_in(folder: &Path, parent: &str) -> Modules {
    let mut modules = Modules::new();
    for path in entries_of(folder) {
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "mod" => parent.to_owned(),
            name => format!("{parent}::{name}"),
        };
        if path.is_dir() {
            modules.extend(modules_in(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(path).unwrap();
            modules.insert(
                module,
                source
                    .split("#[cfg(test)]\nmod tests {")
                    .next()
                    .unwrap()
                    .to_owned(),
            );
        }
    }
    modules
}

/// The modules that each one imports from. A re-export counts as the item that it stands for.
fn imports_among(modules: &Modules) -> BTreeMap<String, BTreeSet<String>> {
    let mut re_exports = BTreeMap::new();
    for module in modules.keys() {
        for path in ["\npub use ", "\npub(crate) use "]
            .into_iter()
            .flat_map(|keyword| paths_after(keyword, module, modules))
        {
            re_exports.insert(
                format!("{module}::{}", path.rsplit("::").next().unwrap()),
                path,
            );
        }
    }
    let owner = |mut path: String| {
        while let Some(original) = re_exports.get(&path).filter(|original| **original != path) {
            path.clone_from(original);
        }
        while !modules.contains_key(&path) {
            path.truncate(path.rfind("::")?);
        }
        Some(path)
    };
    let imports_of = |module| {
        paths_after("\nuse ", module, modules)
            .into_iter()
            .filter_map(owner)
            .collect()
    };
    modules
        .keys()
        .map(|module| (module.clone(), imports_of(module)))
        .collect()
}

/// The whole path of everything that a module names in the statements that start with a keyword.
fn paths_after(keyword: &str, module: &str, modules: &Modules) -> Vec<String> {
    let source = format!("\n{}", modules[module]);
    let mut paths = Vec::new();
    for statement in source.split(keyword).skip(1) {
        let tree = String::from_iter(statement.split(';').next().unwrap().split_whitespace()) + ",";
        let mut prefixes = vec![String::new()];
        for piece in tree.split_inclusive(['{', ',', '}']) {
            let (name, sign) = piece.split_at(piece.len() - 1);
            let path = format!("{}{name}", prefixes.last().unwrap());
            match sign {
                "{" => prefixes.push(path),
                _ if name.is_empty() => {}
                _ => paths.push(absolute(&path, module, modules)),
            }
            prefixes.pop_if(|_| sign == "}");
        }
    }
    paths
}

fn absolute(path: &str, module: &str, modules: &Modules) -> String {
    match path.split_once("::") {
        Some(("self", rest)) => format!("{module}::{rest}"),
        Some(("super", rest)) => {
            let (parent, _) = module.rsplit_once("::").unwrap();
            if rest.starts_with("super::") {
                absolute(rest, parent, modules)
            } else {
                format!("{parent}::{rest}")
            }
        }
        Some((child, _)) if modules.contains_key(&format!("{module}::{child}")) => {
            format!("{module}::{path}")
        }
        _ => path.to_owned(),
    }
}

fn reached_from<'a>(
    start: &'a String,
    imports: &'a BTreeMap<String, BTreeSet<String>>,
) -> BTreeSet<&'a String> {
    let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(module) = pending.pop() {
        pending.extend(imports[module].iter().filter(|&next| reached.insert(next)));
    }
    reached
}
