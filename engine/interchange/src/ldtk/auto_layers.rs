//! Keeps what the rules of an LDtk project make in step with the layers that they read.

use std::{path::Path, sync::Arc};

use glam::IVec2;
use maquette_scene::{Document, EditError, Kind, Node, NodeId, Outline, Tiles, Transaction};

use super::{
    BACKGROUND, IID, LAYER, RULES, UID, in_pixels, planes,
    project::{MOST_CELLS, Project},
    records::{Layer, LayerDefinition},
    rules::{Ground, Rules},
    text_of, uid_of,
};

/// The rules of the LDtk project that a document came from.
pub struct AutoLayers(Project);

/// A level's children as they were before an edit.
struct Before {
    level: NodeId,
    children: Vec<Arc<Node>>,
}

impl AutoLayers {
    /// Reads the project that a document keeps, if it keeps one that has rules.
    pub fn of(document: &Document) -> Option<Self> {
        let project = Project::of(document, Path::new(""))?.ok()?;
        let has_rules = project
            .record
            .defs
            .layers
            .iter()
            .any(|layer| !layer.auto_rule_groups.is_empty());
        has_rules.then_some(Self(project))
    }

    /// Whether they are still those of a document, which may have been read again since.
    pub fn are_of(&self, document: &Document) -> bool {
        self.0.is_of(document)
    }

    /// Makes an edit, and applies the rules again wherever it has changed what they read.
    pub fn follow<T>(
        &self,
        tx: &mut Transaction,
        edit: impl FnOnce(&mut Transaction) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let before = Vec::from_iter(levels(tx).map(|level| Before {
            level,
            children: inputs(tx, level),
        }));
        let result = edit(tx)?;
        for Before { level, children } in before {
            let now = inputs(tx, level);
            if now.len() != children.len()
                || now.iter().zip(&children).any(|(a, b)| !Arc::ptr_eq(a, b))
            {
                self.update(tx, level, &children, &now)?;
            }
        }
        Ok(result)
    }

    fn update(
        &self,
        tx: &mut Transaction,
        level: NodeId,
        before: &[Arc<Node>],
        now: &[Arc<Node>],
    ) -> Result<(), EditError> {
        let Some(source) = tx
            .node(level)
            .and_then(|node| self.0.level(text_of(node, IID)?))
        else {
            return Ok(());
        };
        let (definitions, stored) = (&self.0.record.defs, &source.level);
        let groups = tx
            .children(level)
            .filter_map(|id| Some((id, stored.layer(uid_of(&tx.node(id)?.fields, RULES)?)?)));
        for (group, layer) in Vec::from_iter(groups) {
            let Some(rules) = Rules::of(definitions, Some(stored), layer) else {
                continue;
            };
            let sets = tx.tile_sets();
            let Some(&(set, _)) = sets
                .iter()
                .find(|(_, set)| uid_of(&set.fields, UID) == Some(rules.set.uid))
            else {
                continue;
            };
            let [old_size, size] = [before, now].map(|children| {
                cells_of(
                    level_size(children).unwrap_or(stored.size()),
                    rules.definition,
                    layer,
                )
            });
            let cover_uid = rules.definition.auto_tiles_killed_by_other_layer_uid;
            let changes = [Some(rules.source_uid), cover_uid]
                .into_iter()
                .flatten()
                .filter_map(|uid| {
                    let empty = Tiles::new(Default::default());
                    tiles_of(before, uid)
                        .unwrap_or(&empty)
                        .extent_of_difference(tiles_of(now, uid).unwrap_or(&empty))
                });
            let resized = (old_size != size).then(|| [IVec2::ZERO, size.max(old_size) - 1]);
            let Some([low, high]) = changes
                .chain(resized)
                .reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])
            else {
                continue;
            };
            if size.max(old_size).as_i64vec2().element_product() > MOST_CELLS {
                return Err(EditError::invalid(
                    &now[0],
                    "a level with rules cannot have over 16 million cells",
                ));
            }

            // The changed cells sway the rules within sight, whose tiles land within reach of those.
            let (low, high) = (low.max(IVec2::ZERO), high.min(size.max(old_size) - 1));
            let (sight, reach) = (rules.sight(), rules.reach().min(64));
            let area = [low - sight - reach, high + sight + reach];
            let owners = [
                (area[0] - reach).max(IVec2::ZERO),
                (area[1] + reach).min(size - 1),
            ];
            let (values, cover) = (
                tiles_of(now, rules.source_uid),
                cover_uid.and_then(|uid| tiles_of(now, uid)),
            );
            let ground = Ground {
                size,
                value: &|cell| {
                    values
                        .and_then(|layer| layer.get(cell))
                        .map_or(0, |tile| tile.index as i32)
                },
                is_covered: &|cell| cover.is_some_and(|layer| layer.get(cell).is_some()),
            };
            if low.cmple(high).all() {
                planes::fill(
                    tx,
                    group,
                    &rules,
                    set,
                    &rules.tiles(&ground, owners).0,
                    Some(area),
                )?;
            }
        }
        Ok(())
    }
}

/// The columns and rows that a layer has in a level of a size in pixels.
pub fn cells_of(level: IVec2, definition: &LayerDefinition, layer: &Layer) -> IVec2 {
    let side = definition.grid_size.0;
    ((level - layer.offset() + side - 1) / side).clamp(IVec2::ONE, IVec2::splat(u16::MAX.into()))
}

/// The size of a level in pixels, which is as far as its background reaches.
pub fn level_size(children: &[Arc<Node>]) -> Option<IVec2> {
    children.iter().find_map(|node| match &node.kind {
        Kind::Shape(shape) if node.fields.contains_key(BACKGROUND) => {
            let Outline::Rectangle { size, .. } = shape.outline else {
                return None;
            };
            let corner = node
                .transform
                .to_affine()
                .transform_point3((size * 0.5).with_y(size.y * -0.5).extend(0.0));
            Some(
                in_pixels(corner)
                    .round()
                    .clamp(glam::Vec2::ONE, glam::Vec2::splat(16e6))
                    .as_ivec2(),
            )
        }
        _ => None,
    })
}

/// The groups that are levels of the project, wherever they have been put.
fn levels(document: &Document) -> impl Iterator<Item = NodeId> {
    let mut pending = vec![NodeId::ROOT];
    std::iter::from_fn(move || {
        loop {
            let id = pending.pop()?;
            match document.node(id).filter(|node| node.kind == Kind::Group) {
                Some(node) if node.fields.contains_key(IID) => return Some(id),
                Some(_) => pending.extend(document.children(id)),
                None => {}
            }
        }
    })
}

/// The children of a level that rules can depend on: its background and its layers of cells.
fn inputs(document: &Document, level: NodeId) -> Vec<Arc<Node>> {
    let children = document.children(level).filter_map(|id| document.node(id));
    children
        .filter(|node| matches!(node.kind, Kind::Tiles(_) | Kind::Shape(_)))
        .cloned()
        .collect()
}

fn tiles_of(children: &[Arc<Node>], uid: i64) -> Option<&Tiles> {
    children
        .iter()
        .find(|node| uid_of(&node.fields, LAYER) == Some(uid))?
        .tiles()
}
