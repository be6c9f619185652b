//! `maquette info` and `maquette check`.

use std::path::{Path, PathBuf};

use maquette_workbench::{
    check::Severity,
    checks::review::check_document,
    formats::Formats,
    info::{Bounds, Info, TerrainInfo, Walkmeshes},
};
use serde::Serialize;
use serde_json::json;

use crate::{
    convert::{read, read_and_warn},
    outcome::{Answer, Outcome, print},
};

#[derive(Serialize)]
struct Finding {
    file: String,
    severity: &'static str,
    code: &'static str,
    message: String,
    node: Option<String>,
}

pub fn info(formats: &Formats, path: &Path, as_json: bool) -> Outcome {
    let info = Info::of(&read_and_warn(formats, path)?);
    if as_json {
        print(serde_json::to_string_pretty(&info)?)
    } else {
        print_info(&info)
    }
    Ok(Answer::Yes)
}

/// Checks every file, even after one that cannot be read.
pub fn check(formats: &Formats, paths: &[PathBuf], as_json: bool) -> Outcome {
    let (mut findings, mut unreadable) = (Vec::new(), Vec::new());
    for path in paths {
        let finding = |severity, code, message, node| Finding {
            file: path.display().to_string(),
            severity,
            code,
            message,
            node,
        };
        let loaded = match read(formats, path) {
            Ok(loaded) => loaded,
            Err(error) => {
                findings.extend(
                    as_json.then(|| finding("error", "unreadable", error.to_string(), None)),
                );
                unreadable.push(error.to_string());
                continue;
            }
        };
        findings.extend(
            loaded
                .notes
                .into_iter()
                .map(|note| finding("warning", "not_kept", note, None)),
        );
        findings.extend(
            check_document(formats, &loaded.document, Some(path))
                .into_iter()
                .map(|problem| {
                    let severity = if problem.severity == Severity::Error {
                        "error"
                    } else {
                        "warning"
                    };
                    finding(
                        severity,
                        problem.code,
                        problem.message,
                        Some(problem.node.to_string()),
                    )
                }),
        );
    }
    if as_json {
        print(serde_json::to_string_pretty(
            &json!({ "problems": findings }),
        )?);
    } else if findings.is_empty() && unreadable.is_empty() {
        print("No problems found.");
    } else {
        for Finding {
            file,
            severity,
            code,
            message,
            ..
        } in &findings
        {
            print(format!("{file}: {severity}: {message} [{code}]"));
        }
    }
    if !unreadable.is_empty() {
        return Err(unreadable.join("\nerror: ").into());
    }
    Ok(
        if findings.iter().any(|finding| finding.severity == "error") {
            Answer::No
        } else {
            Answer::Yes
        },
    )
}

fn print_info(info: &Info) {
    print(format!(
        "name       {}\nworkspace  {}",
        info.name, info.workspace
    ));
    for (what, count) in [
        ("nodes", info.nodes),
        ("shapes", info.shapes),
        ("meshes", info.meshes),
        ("triangles", info.triangles),
        ("materials", info.materials),
        ("joints", info.joints),
        ("anchors", info.anchors),
        ("tiles", info.tiles),
        ("entities", info.entities),
        ("rooms", info.rooms),
    ] {
        print(format!("{what:<10} {count}"));
    }
    for TerrainInfo {
        name,
        heights: [columns, rows],
        size: [width, length],
        materials,
        roads,
        rivers,
        water,
    } in &info.terrains
    {
        let water = water
            .map(|level| format!(", water at {level:.2} m"))
            .unwrap_or_default();
        print(format!(
            "terrain    {name}: {columns} × {rows} heights, {width:.1} × {length:.1} m, materials: {materials}, roads: {roads}, rivers: {rivers}{water}"
        ));
    }
    let Walkmeshes {
        faces,
        walkable,
        area,
        islands,
    } = info.walkmesh;
    if faces > 0 {
        print(format!(
            "walkmesh   {faces} faces, {walkable} walkable, {area:.1} m², islands: {islands}"
        ));
    }
    if let Some(Bounds { min, max }) = &info.bounds {
        print(format!("bounds     {min:.3?} to {max:.3?} m"));
    }
}
