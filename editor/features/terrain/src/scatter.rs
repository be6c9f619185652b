//! Scattering props over a terrain. They are its children, and so stay on its ground.

use std::{
    f32::consts::{PI, TAU},
    path::{Path, PathBuf},
};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::{Transform, distance_to_segment};
use maquette_scene::{
    Document, EditError, Graph, Instance, Kind, Linked, Node, NodeId, Position, Progress, Resource,
    ResourceId, Selection, Transaction, sample_name,
};
use maquette_terrain::{Brush, HeightField};
use maquette_workbench::{
    edit::{Applied, Edit},
    edits::naming::{Names, file_stem},
    error::Reason,
    menus::{NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::ground::{Ground, refusal, target, terrain_at};

const BUILT_IN: [&str; 4] = [
    "sample:terrain/pine",
    "sample:terrain/oak",
    "sample:terrain/bush",
    "sample:terrain/boulder",
];

/// The files that can be scattered: the built-in ones, and those that a document has placed already.
pub fn props(document: &Document) -> Vec<PathBuf> {
    let own = document
        .prefabs()
        .map(|(_, file)| file.path.clone())
        .filter(|path| !BUILT_IN.map(Path::new).contains(&path.as_path()));
    BUILT_IN.map(PathBuf::from).into_iter().chain(own).collect()
}

/// What people call the prop that is in a file.
pub fn title_of(prop: &Path) -> String {
    let mut name = file_stem(prop);
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    name
}

/// Adds copies of a prop around some places, or removes those that are there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scatter {
    /// One of the [`props`].
    pub prop: PathBuf,
    pub brush: Brush,
    /// The least gap to any other prop, in metres.
    pub spacing: f32,
    pub at: Vec<Vec2>,
    #[serde(default)]
    pub removes: bool,
}

impl NamedCommand for Scatter {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.scatter_at",
        example: r#"(prop: "sample:terrain/pine", brush: (radius: 12, strength: 1, falloff: 0.5), spacing: 5, at: [(0, 0)])"#,
        summary: "Scatters a built-in prop, or a file that the level has placed, around places of the terrain.",
    });
}

impl Edit for Scatter {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let address = target(graph, targets)?;
        if !self.brush.is_valid() || !(0.1..=1e5).contains(&self.spacing) {
            return Err(refusal(
                tx,
                &address,
                "scattering needs a sound brush, and a spacing of at least 10 cm",
            ));
        }
        let terrain = tx.own_id(&address)?;
        match self.removes {
            true => self.clear(tx, terrain)?,
            false => self.plant(tx, terrain)?,
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!(
            "{} {}",
            if self.removes { "Clear" } else { "Scatter" },
            title_of(&self.prop)
        )
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        Ground::editable(tab).map(drop)
    }
}

impl Scatter {
    fn clear(&self, tx: &mut Transaction, terrain: NodeId) -> Result<(), EditError> {
        let is_meant = |node: &Node| {
            let is_prop = matches!(node.linked_file().and_then(|file| tx.resource(file)), Some(Resource::Prefab(file)) if file.path == self.prop);
            is_prop
                && !node.locked
                && self
                    .at
                    .iter()
                    .any(|at| at.distance(node.transform.translation.xy()) <= self.brush.radius)
        };
        let meant = Vec::from_iter(
            tx.children(terrain)
                .filter(|&child| tx.node(child).is_some_and(|node| is_meant(node))),
        );
        meant.into_iter().try_for_each(|child| tx.remove(child))
    }

    fn plant(&self, tx: &mut Transaction, terrain: NodeId) -> Result<(), EditError> {
        /// More than this in one dab would be a slip of the hand.
        const MOST_TRIES: f32 = 500.0;
        let field = terrain_at(tx, &terrain.into())?.field;
        let mut taken = Vec::from_iter(
            tx.children(terrain)
                .filter_map(|child| Some(tx.node(child)?.transform.translation.xy())),
        );
        let known = taken.len();
        let roads = Vec::from_iter(
            field
                .setup()
                .splines
                .iter()
                .map(|spline| (spline.middle_line(), spline.width / 2.0 + 1.0)),
        );
        let is_on_road = |at| {
            roads.iter().any(|(line, reach)| {
                line.windows(2)
                    .any(|ends| distance_to_segment(at, ends[0].xy(), ends[1].xy()) < *reach)
            })
        };
        let mut random = fastrand::Rng::with_seed(known as u64);
        for &middle in &self.at {
            random.seed(
                random.get_seed()
                    ^ u64::from(middle.x.to_bits()) << 32
                    ^ u64::from(middle.y.to_bits()),
            );
            let tries = PI * (self.brush.radius / self.spacing).powi(2) * self.brush.strength;
            for _ in 0..tries.ceil().min(MOST_TRIES) as u32 {
                let distance = self.brush.radius * random.f32().sqrt();
                let at = middle + Vec2::from_angle(random.f32() * TAU) * distance;
                let has_room = || taken.iter().all(|other| other.distance(at) >= self.spacing);
                if random.f32() < self.brush.cover(distance)
                    && can_stand(&field, at)
                    && has_room()
                    && !is_on_road(at)
                {
                    taken.push(at);
                }
            }
        }
        if taken.len() == known {
            return Ok(());
        }
        let (file, title, mut names) = (
            self.link(tx, terrain)?,
            title_of(&self.prop),
            Names::under(tx, terrain),
        );
        for &at in &taken[known..] {
            let transform = Transform {
                translation: at.extend(field.height_at(at).unwrap_or_default()),
                rotation: Quat::from_rotation_z(random.f32() * TAU),
                scale: Vec3::splat((75.0 + 50.0 * random.f32()).round() / 100.0),
            };
            let node = Node::new(names.claim(&title), Kind::Instance(Instance::new(file)));
            tx.insert(Position::LastIn(terrain), node.with_transform(transform))?;
        }
        Ok(())
    }

    /// The document's link to the prop. Only a built-in file is read for it.
    fn link(&self, tx: &mut Transaction, terrain: NodeId) -> Result<ResourceId, EditError> {
        if let Some((id, _)) = tx.prefabs().find(|(_, file)| file.path == self.prop) {
            return Ok(id);
        }
        let content = sample_name(&self.prop)
            .and_then(|_| maquette_scene::load(&self.prop, &Progress::default()).ok());
        let content = content.ok_or_else(|| {
            refusal(
                tx,
                &terrain.into(),
                format!(
                    "{} is not built in, so place it once before scattering it",
                    self.prop.display()
                ),
            )
        })?;
        Ok(tx.add_resource(Resource::Prefab(Linked::new(
            self.prop.clone(),
            Ok::<_, String>(content),
        ))))
    }
}

/// Whether the ground at a place is there, dry, and no steeper than about 35°.
fn can_stand(field: &HeightField, at: Vec2) -> bool {
    let sample = field.in_samples(at).as_ivec2();
    field.height_at(at).is_some()
        && !field.is_hole(sample)
        && field.water_depth(sample) <= 0.0
        && field.normal(sample, 1).z > 0.82
}
