//! The tools that look at a document, and change nothing.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{UVec2, Vec2, Vec3};
use maquette_feature_level::rooms::index::room_plan;
use maquette_geom::{Camera, Projection, Rect, Viewpoint};
use maquette_scene::{Placed, Slot, Value as FieldValue};
use maquette_workbench::{
    Workbench, check::Severity, checks::review::check_document, commands::select::node_paths,
    files::screenshot::screenshot_from, info::Info, panes::home_camera, tab::Tab,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Content, Reply, answer, catalogue::Done};

#[derive(Deserialize)]
pub struct Search {
    query: Option<String>,
    name: Option<String>,
    class: Option<String>,
    tag: Option<String>,
    room: Option<String>,
    #[serde(default)]
    parts: bool,
    limit: Option<usize>,
}

#[derive(Deserialize)]
pub struct Shot {
    #[serde(default)]
    view: View,
    width: Option<u32>,
    height: Option<u32>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum View {
    #[default]
    All,
    Top,
    Selection,
    Camera,
}

pub fn info(bench: &mut Workbench) -> Done {
    let document = bench.require_tab()?.document().clone();
    later(bench, move || {
        // By way of text, a single-precision number keeps the short form that `maquette info` prints.
        let info = serde_json::to_string(&Info::of(&document))
            .and_then(|text| serde_json::from_str(&text));
        info.map(Content::Json).map_err(|error| error.to_string())
    })
}

pub fn check(bench: &mut Workbench) -> Done {
    let (tab, formats) = (bench.require_tab()?, bench.formats.clone());
    let (document, file, title) = (
        tab.document().clone(),
        tab.file.origin.path().map(ToOwned::to_owned),
        tab.title(),
    );
    later(bench, move || {
        let problems = check_document(&formats, &document, file.as_deref()).into_iter().map(|problem| {
            json!({
                "file": title,
                "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
                "code": problem.code,
                "message": problem.message,
                "node": problem.node.to_string(),
            })
        });
        Ok(Content::Json(
            json!({ "problems": Vec::from_iter(problems) }),
        ))
    })
}

pub fn find(bench: &Workbench, search: &Search) -> Done {
    let tab = bench.require_tab()?;
    let has = |wanted: &Option<String>, texts: &[Option<&str>]| {
        wanted.as_ref().is_none_or(|wanted| {
            texts
                .iter()
                .flatten()
                .any(|text| text.to_lowercase().contains(&wanted.to_lowercase()))
        })
    };
    let is = |wanted: &Option<String>, text: Option<&str>| {
        wanted
            .as_ref()
            .is_none_or(|wanted| text.is_some_and(|text| text.eq_ignore_ascii_case(wanted)))
    };
    let found = Vec::from_iter(tab.graph().iter().filter(|(_, placed)| {
        let (node, class) = (
            &placed.node,
            placed.node.class().map(|class| class.id.as_str()),
        );
        (search.parts || placed.address.own().is_some())
            && has(
                &search.query,
                &[Some(&node.name), class, node.tag(), Some(kind_of(placed))],
            )
            && has(&search.name, &[Some(&node.name)])
            && is(&search.class, class)
            && is(&search.tag, node.tag())
            && (search.room.is_none() || is(&search.room, room_of(tab, placed)))
    }));
    let paths = node_paths(tab.graph());
    let nodes = found
        .iter()
        .take(search.limit.unwrap_or(100))
        .map(|(slot, _)| describe(tab, *slot, &paths[slot]));
    Ok(Some(Content::Json(
        json!({ "count": found.len(), "nodes": Vec::from_iter(nodes) }),
    )))
}

pub fn screenshot(bench: &mut Workbench, shot: &Shot) -> Done {
    let (tab, size) = (
        bench.require_tab()?,
        UVec2::new(shot.width.unwrap_or(1024), shot.height.unwrap_or(640)),
    );
    if size.min_element() < 16 || size.max_element() > 4096 {
        return Err("`width` and `height` are from 16 to 4096.".to_owned());
    }
    let (graph, home) = (tab.graph(), home_camera(tab.document()));
    let (mut camera, subjects) = match shot.view {
        View::All => (home, vec![Slot::ROOT]),
        View::Top => (
            Camera {
                yaw: 0.0,
                pitch: std::f32::consts::FRAC_PI_2,
                projection: Projection::Orthographic,
                ..home
            },
            vec![Slot::ROOT],
        ),
        View::Selection if tab.selection().is_empty() => {
            return Err("Nothing is selected. Run `select.paths` first.".to_owned());
        }
        View::Selection => (
            home,
            tab.selection()
                .iter()
                .filter_map(|address| graph.find(address))
                .collect(),
        ),
        View::Camera => (tab.camera(), Vec::new()),
    };
    if shot.view != View::Camera {
        camera.frame(
            subjects.into_iter().flat_map(|slot| graph.hull(slot)),
            size.as_vec2(),
            0.9,
        );
    }
    let viewpoint = Viewpoint::new(camera, Rect::new(Vec2::ZERO, size.as_vec2()));
    let draw = screenshot_from(bench, viewpoint).ok_or("This editor has nothing to draw with.")?;
    later(bench, move || {
        Ok(Content::Picture(STANDARD.encode(draw()?)))
    })
}

/// Works a reply out on a worker.
fn later(bench: &mut Workbench, work: impl FnOnce() -> Reply + Send + 'static) -> Done {
    bench.jobs.background(|_| {
        let reply = work();
        Box::new(|bench| answer(bench, reply))
    });
    Ok(None)
}

fn describe(tab: &Tab, slot: Slot, path: &str) -> Value {
    let (placed, point) = (&tab.graph()[slot], |at: Vec3| {
        (at.as_dvec3() * 1e3).round().to_array().map(|mm| mm / 1e3)
    });
    let mut entry = json!({
        "path": path,
        "id": placed.address.to_string(),
        "name": placed.node.name,
        "kind": kind_of(placed),
        "position": point(placed.world_from_node.translation.into()),
    });
    if let Some(class) = placed.node.class() {
        let fields = placed
            .node
            .fields_with_defaults()
            .into_iter()
            .filter(|(_, value)| *value != FieldValue::Text(String::new()));
        entry["class"] = class.id.clone().into();
        entry["fields"] = Map::from_iter(fields.map(|(key, value)| (key, json!(value)))).into();
    } else {
        let bounds = tab.graph().extent(slot, glam::Affine3A::IDENTITY);
        entry["bounds"] = json!({ "min": point(bounds.min), "max": point(bounds.max) });
    }
    if let Some(room) = room_of(tab, placed) {
        entry["room"] = room.into();
    }
    entry
}

fn kind_of(placed: &Placed) -> &'static str {
    if placed.node.room.is_some() {
        "Room"
    } else {
        placed.node.kind.name()
    }
}

/// The name of the room that a node stands in, unless it is one.
fn room_of<'a>(tab: &'a Tab, placed: &Placed) -> Option<&'a str> {
    let room = room_plan(tab).room_at(placed.world_from_node.translation.into())?;
    placed.node.room.is_none().then_some(&room.name)
}
