//! A file's scenes. The root stands for the default one, and a hidden group for each other.

use maquette_scene::{Address, Kind, Node, NodeId, Position, Transaction, Value};

use super::{
    clips,
    records::{distinct_names, find, given_name},
};
use crate::{
    gltf::{
        extras::{self, COPYRIGHT_FIELD, Own},
        kept::{Kept, KeptFile, KeptScene, Leftovers},
        schema::{Root, Scene, Variant, is_default},
        units::Units,
    },
    notes::Notes,
    tree::Failure,
};

pub struct Scenes<'a> {
    root: &'a Root,
    /// Each with its index, starting with the default one.
    pub all: Vec<(usize, &'a Scene)>,
}

impl<'a> Scenes<'a> {
    pub fn new(root: &'a Root) -> Result<Self, Failure> {
        let mut all = Vec::from_iter(root.scenes.iter().enumerate());
        if !all.is_empty() {
            let shown = root.scene.unwrap_or(0);
            find(&root.scenes, "scenes", shown, || "scene".to_owned())?;
            all[..=shown].rotate_right(1);
        }
        Ok(Self { root, all })
    }

    /// Gives the root what the file says of itself and of its default scene.
    pub fn describe_root(
        &self,
        tx: &mut Transaction,
        notes: &mut Notes,
    ) -> Result<(Own, Units), Failure> {
        let (root, blank) = (self.root, Scene::default());
        let (index, scene) = self.all.first().copied().unwrap_or((0, &blank));
        let own = Own::read(&scene.extras, notes, || "the scene".to_owned());
        let is_ours = root.asset.generator.as_deref() == Some("Maquette");
        let units = if is_ours {
            own.light_units
        } else {
            Units::of(root)
        };
        let [of_asset, of_file] = [&root.asset.extras, &root.extras].map(extras::fields_of);
        let of_scene = extras::fields_of(&scene.extras);
        let is_free = |key: &&String| !of_scene.contains_key(*key);
        let file = KeptFile {
            extensions: root.extensions.others.clone(),
            asset_extensions: root.asset.extensions.clone(),
            required: root.extensions_required.clone(),
            fields: of_file.keys().filter(is_free).cloned().collect(),
            asset_fields: of_asset.keys().filter(is_free).cloned().collect(),
            variants: variants(root),
            animations: (root.animations.iter().enumerate())
                .map(|(index, it)| {
                    (
                        clips::name(it, index),
                        Leftovers::new(&it.extensions, &it.extras, &[]),
                    )
                })
                .filter(|(_, leftovers)| !is_default(leftovers))
                .collect(),
            units,
        };
        let scene_kept = KeptScene {
            index,
            name: scene.name.clone().filter(|_| scene.name != own.name),
            extensions: scene.extensions.clone(),
        };
        tx.edit(&Address::root(), |node| {
            node.fields.extend(of_asset.into_iter().chain(of_file));
            if let Some(holder) = &root.asset.copyright {
                (node.fields).insert(COPYRIGHT_FIELD.to_owned(), Value::Text(holder.clone()));
            }
            own.restore(&scene.extras, node);
            if let Some(name) = &own.name {
                node.name.clone_from(name);
            }
            Kept::edit(node, |kept| {
                (kept.file, kept.scene) = (file, Some(scene_kept).filter(|it| !is_default(it)));
            });
        })?;
        Ok((own, units))
    }

    /// Inserts the group for one of [`all`](Self::all) after the first.
    pub fn insert_group(
        &self,
        tx: &mut Transaction,
        place: usize,
        notes: &mut Notes,
    ) -> Result<NodeId, Failure> {
        let (index, scene) = self.all[place];
        let name = given_name(&scene.name).map_or_else(|| format!("Scene {index}"), str::to_owned);
        let mut group = Node::new(name, Kind::Group);
        Own::read(&scene.extras, notes, || format!("scenes[{index}]"))
            .restore(&scene.extras, &mut group);
        group.visible = false;
        let extensions = scene.extensions.clone();
        Kept::edit(&mut group, |kept| {
            kept.scene = Some(KeptScene {
                index,
                name: None,
                extensions,
            })
        });
        Ok(tx.insert(Position::LastIn(NodeId::ROOT), group)?)
    }
}

/// The variants of a file's materials, each with a name of its own.
pub fn variants(root: &Root) -> Vec<Variant> {
    let records = &root.extensions.variants.variants;
    let names = distinct_names(records.iter().map(|it| it.name.as_deref()), "Variant");
    let named = |(record, name): (&Variant, _)| Variant {
        name: Some(name),
        ..record.clone()
    };
    records.iter().zip(names).map(named).collect()
}
