//! Adding terrain, and work on all of its heights at once.

use std::sync::Arc;

use glam::IVec2;
use maquette_draw::Icon;
use maquette_scene::{
    Address, Cancelled, EditError, Graph, Kind, Node, NodeId, Position, Progress, Selection,
    Terrain, Transaction, Workspace,
};
use maquette_terrain::{HeightField, Raster, Recipe, Relief, Setup};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::modes::enter_mode,
    edit::{Applied, Edit},
    edits::naming::Names,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
};
use serde::{Deserialize, Serialize};

use crate::{
    ground::{Ground, refusal, reshape, terrain_at},
    layers::{PRESETS, USUAL_LAYERS},
    mode::TerrainMode,
    state::TerrainState,
};

/// The land that a new terrain starts with.
#[derive(Clone, Debug, PartialEq)]
pub struct Start(Arc<HeightField>);

impl Start {
    /// The land of a height map, with the usual materials. `size` is the metres along its longer side, and `height` is those from
    /// level 0 to level 65,535.
    pub fn new(levels: Raster<i32>, size: f32, height: f32) -> Result<Self, String> {
        let (samples, layers) = (
            levels.area().end,
            PRESETS[..USUAL_LAYERS]
                .iter()
                .map(|preset| preset.layer)
                .collect(),
        );
        let setup = Setup {
            spacing: size / (samples.max_element() - 1) as f32,
            span: height,
            is_imported: true,
            layers,
            splines: Vec::new(),
            water: None,
        };
        Ok(Self(Arc::new(HeightField::new(
            setup,
            Relief {
                levels,
                ..Relief::flat(samples, USUAL_LAYERS)
            },
        )?)))
    }

    /// Level ground, 256 m across.
    fn level() -> Self {
        let start = Self::new(
            Raster::filled(IVec2::splat(257), 0),
            256.0,
            Setup::USUAL_SPAN,
        );
        let mut field =
            Arc::unwrap_or_clone(start.expect("the usual terrain is within every limit").0);
        field
            .set_up(|setup| setup.is_imported = false)
            .expect("its measures are as they were");
        Self(Arc::new(field))
    }

    /// Adds it to a document, centred on the origin.
    pub fn add_to(&self, tx: &mut Transaction) -> Result<NodeId, EditError> {
        let materials = PRESETS[..USUAL_LAYERS]
            .iter()
            .map(|preset| preset.add_to(tx))
            .collect();
        let (name, terrain) = (
            Names::under(tx, NodeId::ROOT).claim("Terrain"),
            Terrain {
                field: self.0.clone(),
                materials,
            },
        );
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new(name, Kind::Terrain(terrain)),
        )
    }
}

impl Edit for Start {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        Ok(Some(vec![self.add_to(tx)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add terrain".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds a terrain, frames it and enters Terrain mode.
pub fn begin_with(bench: &mut Workbench, start: Start) -> CommandResult {
    bench.try_run(start)?;
    enter_mode(bench, &TerrainMode)?;
    bench.try_run(bench.registry.named("view.frame_all").command.clone())
}

pub fn in_level(bench: &Workbench) -> Result<(), Reason> {
    require(
        bench.require_tab()?.tooling.workspace == Workspace::Level,
        "Terrain belongs in a level",
    )
}

/// Adds level ground, 256 m across.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewTerrain;

impl NamedCommand for NewTerrain {
    fn actions() -> Vec<Action> {
        vec![Action::new("add.terrain", "Terrain", Self).icon(Icon::Mountain)]
    }
}

impl Command for NewTerrain {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        begin_with(bench, Start::level())
    }
}

/// Replaces the terrain's heights with generated ones. With no recipe, it takes the inspector's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Generate(pub Option<Recipe>);

impl NamedCommand for Generate {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.generate",
        example: "(landform: Valley, seed: 7, height: 60)",
        summary: "Replaces the terrain's heights with Hills, Mountains, a Valley or an Island.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("terrain.generate", "Generate Land", Self(None)).icon(Icon::WandSparkles)]
    }
}

impl Command for Generate {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Ground::editable(bench.require_tab()?).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let recipe = self.0.unwrap_or(
            tab.state::<TerrainState>()
                .recipe_for(Ground::editable(tab)?.field()),
        );
        require(
            (0.0..=1e5).contains(&recipe.height),
            "The height must be from 0 to 100 km",
        )?;
        remake(
            bench,
            "Generating land",
            "Generate land",
            move |mut field, progress| {
                let generated = field.generate(recipe, |share| progress.report(share));
                generated
                    .map(|()| field)
                    .map_err(|stop: Cancelled| stop.to_string())
            },
        )
    }
}

/// Gives the terrain so many cells along its longer side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Resample(pub i32);

impl NamedCommand for Resample {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.resample",
        example: "512",
        summary: "Gives the terrain so many cells along its longer side, and keeps its shape.",
    });
}

impl Command for Resample {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        Ground::editable(bench.require_tab()?).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let cells = self.0;
        remake(
            bench,
            "Resampling the terrain",
            "Resample the terrain",
            move |field, _| field.resampled(cells),
        )
    }
}

/// Makes new land from the terrain's on a worker, and puts that in its place as one step.
fn remake(
    bench: &mut Workbench,
    doing: &str,
    title: &'static str,
    work: impl FnOnce(HeightField, &Progress) -> Result<HeightField, String> + Send + 'static,
) -> CommandResult {
    let tab = bench.require_tab()?;
    let ground = Ground::editable(tab)?;
    let (id, address, old) = (
        tab.id,
        ground.placed.address.clone(),
        ground.terrain.field.clone(),
    );
    bench
        .jobs
        .read(doing.to_owned(), bench.now, move |progress| {
            let made = work(HeightField::clone(&old), progress);
            Box::new(move |bench| match made {
                Ok(new) if bench.find(id).is_some() => {
                    bench.activate(Some(id));
                    bench.run(Replace {
                        title,
                        address,
                        old,
                        new,
                    });
                }
                Ok(_) => {}
                Err(cause) => bench.toast(Severity::Error, cause),
            })
        });
    Ok(())
}

/// Puts new land in the place of that which it was made from.
#[derive(Debug, PartialEq)]
struct Replace {
    title: &'static str,
    address: Address,
    old: Arc<HeightField>,
    new: HeightField,
}

impl Edit for Replace {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        if terrain_at(tx, &self.address)?.field != self.old {
            return Err(refusal(
                tx,
                &self.address,
                "it was edited while its new land was being made, so try again",
            ));
        }
        reshape(tx, &self.address, |field| {
            field.clone_from(&self.new);
            Ok::<_, Cancelled>(())
        })
        .map(|()| None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        self.title.to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
