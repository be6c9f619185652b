//! A terrain's materials.

use std::{path::Path, sync::Arc};

use glam::Vec2;
use maquette_geom::{Bitmap, Color, Placement};
use maquette_scene::{
    Address, EditError, Graph, Kind, Linked, Material, Resource, ResourceId, Selection, Terrain,
    Transaction, load_image,
};
use maquette_terrain::{HeightField, Layer, Rule};
use maquette_workbench::{
    edit::{Applied, Edit},
    edits::naming::Names,
    error::Reason,
    menus::{NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::ground::{Ground, refusal, target, terrain_at};

/// A built-in kind of ground.
pub struct Preset {
    pub name: &'static str,
    /// The metres that its picture covers.
    size: f32,
    pub layer: Layer,
}

/// A new terrain has the first [`USUAL_LAYERS`] of these. Their surfaces are rows of the standard table.
pub const PRESETS: [Preset; 5] = [
    Preset::new("Grass", 9.0, 3, None),
    Preset::new("Dirt", 6.0, 1, None),
    Preset::new(
        "Rock",
        14.0,
        4,
        Some(Rule {
            slope: [36.0, 90.0],
            ..Rule::EVERYWHERE
        }),
    ),
    Preset::new("Sand", 6.0, 1, None),
    Preset::new("Snow", 12.0, 1, None),
];

pub const USUAL_LAYERS: usize = 4;

impl Preset {
    const fn new(name: &'static str, size: f32, surface: u32, rule: Option<Rule>) -> Self {
        Self {
            name,
            size,
            layer: Layer { surface, rule },
        }
    }

    pub fn picture(&self) -> Linked<Bitmap> {
        load_image(Path::new(&format!(
            "sample:terrain/{}.png",
            self.name.to_lowercase()
        )))
    }

    /// Adds a new material of this kind to a document.
    pub fn add_to(&self, tx: &mut Transaction) -> ResourceId {
        let names = tx.resources().filter_map(|(_, resource)| match resource {
            Resource::Material(known) => Some(known.name.clone()),
            _ => None,
        });
        let plain = Material::plain(Names::among(names).claim(self.name));
        let placement = Placement {
            scale: Vec2::splat(self.size),
            ..Placement::default()
        };
        let texture = Some(tx.share_resource(Resource::Image(self.picture())));
        tx.add_resource(Resource::Material(Material {
            color: Color::WHITE,
            texture,
            placement,
            ..plain
        }))
    }
}

/// Adds a layer of the built-in kind of ground that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AddLayer(pub String);

impl NamedCommand for AddLayer {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.add_material",
        example: r#""Snow""#,
        summary: "Gives the terrain another material: Grass, Dirt, Rock, Sand or Snow.",
    });
}

impl Edit for AddLayer {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let address = target(graph, targets)?;
        let preset = PRESETS.iter().find(|preset| preset.name == self.0);
        let preset = preset.ok_or_else(|| {
            refusal(
                tx,
                &address,
                format!("there is no built-in ground called {}", self.0),
            )
        })?;
        let material = preset.add_to(tx);
        repaint(tx, &address, |field, materials| {
            materials.push(material);
            field.set_up(|setup| setup.layers.push(preset.layer))
        })?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Add {} to the terrain", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        Ground::editable(tab).map(drop)
    }
}

/// Removes the layer that has this index, and its paint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RemoveLayer(pub usize);

impl NamedCommand for RemoveLayer {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.remove_material",
        example: "3",
        summary: "Removes one of the terrain's materials, counting from 0.",
    });
}

impl Edit for RemoveLayer {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        repaint(tx, &target(graph, targets)?, |field, materials| {
            field
                .remove_layer(self.0)
                .map(|_| _ = materials.remove(self.0))
        })?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Remove a material from the terrain".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        Ground::editable(tab).map(drop)
    }
}

/// Changes the layer that has an index, or its material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeLayer(pub usize, pub LayerChange);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerChange {
    Name(String),
    Color(Color),
    /// The metres that its picture covers.
    Size(f32),
    Surface(u32),
    Rule(Option<Rule>),
    #[serde(skip)]
    Picture(Linked<Bitmap>),
}

impl NamedCommand for ChangeLayer {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "terrain.material",
        example: "(2, Rule((slope: (30, 90), height: (0, 500))))",
        summary: "Sets the `Name`, `Color`, `Size`, `Surface` or `Rule` of one of the terrain's materials.",
    });
}

impl Edit for ChangeLayer {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let (address, &Self(index, ref change)) = (target(graph, targets)?, self);
        let id = terrain_at(tx, &address)?.materials.get(index).copied();
        let id = id.ok_or_else(|| refusal(tx, &address, "it has no such material"))?;
        match *change {
            LayerChange::Surface(surface) => repaint(tx, &address, |field, _| {
                field.set_up(|setup| setup.layers[index].surface = surface)
            })?,
            LayerChange::Rule(rule) => repaint(tx, &address, |field, _| {
                field.set_up(|setup| setup.layers[index].rule = rule)
            })?,
            LayerChange::Name(ref name) => {
                restyle(tx, &address, id, |material| material.name.clone_from(name))?
            }
            LayerChange::Color(color) => {
                restyle(tx, &address, id, |material| material.color = color)?
            }
            LayerChange::Size(size) => restyle(tx, &address, id, |material| {
                material.placement.scale = Vec2::splat(size)
            })?,
            LayerChange::Picture(ref picture) => {
                let texture = Some(tx.share_resource(Resource::Image(picture.clone())));
                restyle(tx, &address, id, |material| material.texture = texture)?;
            }
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Change a material of the terrain".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        Ground::editable(tab).map(drop)
    }
}

/// Changes a terrain's layers, which moves no ground.
fn repaint(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&mut HeightField, &mut Vec<ResourceId>) -> Result<(), &'static str>,
) -> Result<(), EditError> {
    let Terrain {
        mut field,
        mut materials,
    } = terrain_at(tx, address)?;
    change(Arc::make_mut(&mut field), &mut materials)
        .map_err(|cause| refusal(tx, address, cause))?;
    tx.edit(address, |node| {
        node.kind = Kind::Terrain(Terrain { field, materials })
    })
}

fn restyle(
    tx: &mut Transaction,
    address: &Address,
    id: ResourceId,
    change: impl FnOnce(&mut Material),
) -> Result<(), EditError> {
    let Some(Resource::Material(mut material)) = tx.resource(id).cloned() else {
        return Err(refusal(
            tx,
            address,
            "that material is in a linked file: open the file to change it",
        ));
    };
    change(&mut material);
    material
        .check()
        .map_err(|cause| refusal(tx, address, cause))?;
    tx.set_resource(id, Resource::Material(material));
    Ok(())
}
