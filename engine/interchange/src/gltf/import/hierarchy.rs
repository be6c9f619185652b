//! Checks that a file's nodes make a tree, and picks those to import. Nothing here recurses.

use super::{records::find, scenes::Scenes};
use crate::{
    gltf::{extras::Own, schema::Root},
    notes::Notes,
    tree::Failure,
};

/// The lists other than `order` have an entry for each node of the file.
pub struct Hierarchy {
    /// The nodes to import, each before its children.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub is_bone: Vec<bool>,
    pub own: Vec<Own>,
    /// For a node at the top, the places in [`Scenes::all`] of the scenes that show it, in order.
    pub scenes: Vec<Vec<usize>>,
}

impl Hierarchy {
    /// Without a scene, every node is imported.
    pub fn new(root: &Root, scenes: &Scenes, notes: &mut Notes) -> Result<Self, Failure> {
        let mut children = Vec::from_iter(root.nodes.iter().map(|node| node.children.clone()));
        let mut parents = parents(root)?;
        let is_bone = bones(root)?;
        let top_of = tops(&parents, &children)?;
        let (mut tops, scenes) = shown_tops(root, scenes, &top_of, &children)?;
        let own = Vec::from_iter(
            root.nodes
                .iter()
                .enumerate()
                .map(|(index, node)| Own::read(&node.extras, notes, || format!("nodes[{index}]"))),
        );

        let mut is_shown = vec![false; parents.len()];
        descend(&tops, &children).for_each(|index| is_shown[index] = true);
        for index in (0..parents.len()).filter(|&index| !is_shown[index]) {
            notes.add("Nodes outside the scene were left out", || {
                format!("nodes[{index}]")
            });
        }

        // Only a leaf goes home, and never under another that does, so this makes no cycle.
        tops.retain(|&top| {
            let home = own[top].home.filter(|home| {
                is_shown.get(home.parent) == Some(&true)
                    && own[home.parent].home.is_none()
                    && children[top].is_empty()
            });
            if let Some(home) = home {
                let siblings = &mut children[home.parent];
                siblings.insert(home.place.min(siblings.len()), top);
                parents[top] = Some(home.parent);
            }
            home.is_none()
        });
        Ok(Self {
            order: descend(&tops, &children).collect(),
            parents,
            is_bone,
            own,
            scenes,
        })
    }
}

fn parents(root: &Root) -> Result<Vec<Option<usize>>, Failure> {
    let mut parents = vec![None; root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            find(&root.nodes, "nodes", child, || format!("nodes[{parent}]"))?;
            let cause = match parents[child].replace(parent) {
                _ if child == parent => "it is inside itself".to_owned(),
                None => continue,
                Some(other) if other == parent => format!("it is a child of nodes[{parent}] twice"),
                Some(other) => format!("it has two parents, nodes[{other}] and nodes[{parent}]"),
            };
            return Err(Failure(format!("nodes[{child}]: {cause}")));
        }
    }
    Ok(parents)
}

/// A skin that no mesh uses counts too: that is how a rig of rigid parts is written.
fn bones(root: &Root) -> Result<Vec<bool>, Failure> {
    let mut is_bone = vec![false; root.nodes.len()];
    for (index, skin) in root.skins.iter().enumerate() {
        for &joint in &skin.joints {
            find(&root.nodes, "nodes", joint, || format!("skins[{index}]"))?;
            is_bone[joint] = true;
        }
    }
    Ok(is_bone)
}

/// The node at the top of each node's tree.
fn tops(parents: &[Option<usize>], children: &[Vec<usize>]) -> Result<Vec<usize>, Failure> {
    let mut top_of = vec![None; parents.len()];
    for top in (0..parents.len()).filter(|&index| parents[index].is_none()) {
        descend(&[top], children).for_each(|index| top_of[index] = Some(top));
    }
    let Some(lost) = top_of.iter().position(Option::is_none) else {
        return Ok(top_of.into_iter().flatten().collect());
    };
    // It may only hang from the cycle, but climbing for long enough ends inside that.
    let inside = parents
        .iter()
        .fold(lost, |index, _| parents[index].unwrap_or(index));
    Err(Failure(format!("nodes[{inside}]: it is inside itself")))
}

/// The trees of the scenes, and any others that hold bones which those need. It also returns the
/// scenes that each node is at the top of.
fn shown_tops(
    root: &Root,
    scenes: &Scenes,
    top_of: &[usize],
    children: &[Vec<usize>],
) -> Result<(Vec<usize>, Vec<Vec<usize>>), Failure> {
    let mut lists = Vec::from_iter(scenes.all.iter().map(|(_, scene)| scene.nodes.clone()));
    if lists.is_empty() {
        lists.push(Vec::from_iter(
            (0..top_of.len()).filter(|&index| top_of[index] == index),
        ));
    }
    let (mut tops, mut scenes_of) = (Vec::new(), vec![Vec::new(); top_of.len()]);
    let mut has_skin = vec![false; root.skins.len()];
    for (scene, mut wanted) in lists.into_iter().enumerate() {
        let (listed, mut next) = (wanted.len(), 0);
        while let Some(&index) = wanted.get(next) {
            next += 1;
            let top = *find(top_of, "nodes", index, || "the scene".to_owned())?;
            let is_new = scenes_of[top].is_empty();
            if is_new || next <= listed && scenes_of[top].last() != Some(&scene) {
                scenes_of[top].push(scene);
            }
            if !is_new {
                continue;
            }
            tops.push(top);
            for user in descend(&[top], children) {
                if let Some(skin) = root.nodes[user].skin {
                    let record = find(&root.skins, "skins", skin, || format!("nodes[{user}]"))?;
                    if !std::mem::replace(&mut has_skin[skin], true) {
                        wanted.extend(&record.joints);
                    }
                }
            }
        }
    }
    Ok((tops, scenes_of))
}

/// Some nodes and all that is under them, each before its children.
fn descend<'a>(
    tops: &[usize],
    children: &'a [Vec<usize>],
) -> impl Iterator<Item = usize> + use<'a> {
    let mut pending = Vec::from_iter(tops.iter().rev().copied());
    std::iter::from_fn(move || {
        let index = pending.pop()?;
        pending.extend(children[index].iter().rev());
        Some(index)
    })
}
