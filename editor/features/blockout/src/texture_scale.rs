//! Keeps the textures of a block at their size while the block is scaled.

use glam::Affine3A;
use maquette_model::Element;
use maquette_scene::{Address, Document, Graph, MeshSource, NodeId, Selection, Transaction, Value};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    hooks::{EditHook, Edited, Editing},
};

use crate::geometry::{KEEPS_TEXTURE_SCALE, Polygons, mesh_of, set_model, stretch_of};

pub struct TextureScaleHook;

impl EditHook for TextureScaleHook {
    fn around(&self, tx: &mut Transaction, editing: Editing) -> Edited {
        let blocks = own_nodes_under(tx, editing.targets)
            .filter(|&id| is_block(tx, id))
            .map(Address::from);
        let before = Vec::from_iter(blocks.map(|block| (stretch_of(tx, &block), block)));
        let selection = editing.apply(tx)?;
        for (old, block) in before {
            let new = stretch_of(tx, &block);
            let ratio = new / old;
            if !ratio.abs_diff_eq(glam::Vec3::ONE, 1e-5)
                && let Ok(Polygons { mut model, .. }) = Polygons::stretched(tx, &block, old)
            {
                let vertices = model.vertices_of(&model.elements_where(Element::Vertex, |_| true));
                model.move_vertices(&vertices, Affine3A::from_scale(ratio));
                set_model(tx, &block, model, new)?;
            }
        }
        Ok(selection)
    }
}

/// Says whether the selected meshes' textures keep their scale, or stretch with their faces.
#[derive(Clone, Debug, PartialEq)]
pub struct KeepTextureScale(pub bool);

impl Edit for KeepTextureScale {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            tx.edit(address, |node| {
                _ = node
                    .fields
                    .insert(KEEPS_TEXTURE_SCALE.to_owned(), Value::Bool(self.0))
            })?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Change the texturing of {}", describe(graph, targets))
    }
}

/// The document's own nodes among some, and all under those. The root stands for none.
pub fn own_nodes_under(document: &Document, tops: &Selection) -> impl Iterator<Item = NodeId> {
    let own = tops
        .iter()
        .filter_map(Address::own)
        .filter(|&id| id != NodeId::ROOT);
    own.flat_map(|id| document.subtree(id))
}

fn is_block(document: &Document, id: NodeId) -> bool {
    document.node(id).is_some_and(|node| {
        node.fields.get(KEEPS_TEXTURE_SCALE) == Some(&Value::Bool(true))
            && mesh_of(node).is_some_and(|mesh| matches!(mesh.source, MeshSource::Geometry(_)))
    })
}
