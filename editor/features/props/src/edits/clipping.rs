//! Clipping drawings by a shape.

use maquette_draw::Icon;
use maquette_scene::{EditError, Graph, Placed, Position, Selection, Slot, Transaction};
use maquette_workbench::{
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::structure::{group, own_tops},
    error::{Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// Groups the selection, and has its frontmost shape clip the rest. A shape that is selected alone
/// clips the group that it is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip;

impl NamedCommand for Clip {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.clip", "Clip by the Front Shape", Self)
                .icon(Icon::Crop)
                .keys("Ctrl+Alt+M"),
        ]
    }
}

impl Edit for Clip {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        let front = frontmost(tab.graph(), tab.selection());
        let is_in_company =
            |it: &Placed| tab.selection().len() > 1 || it.parent != Some(Slot::ROOT);
        require(
            front.is_some_and(|it| {
                it.node.as_shape().is_some() && !it.node.is_clip() && is_in_company(it)
            }),
            "Select some drawings, and a shape in front of them to clip them by",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let front = frontmost(graph, targets).ok_or(EditError::Gone)?;
        tx.edit(&front.address, |node| node.compositing.clips = true)?;
        // The group goes where its frontmost member is, and belongs with what is clipped.
        if let [.., clipped, clip] = own_tops(graph, targets)?[..]
            && front.address.own() == Some(clip)
        {
            tx.relocate(clip, Position::After(clipped))?;
        }
        if targets.len() > 1 {
            group(tx, graph, targets).map(Some)
        } else {
            Ok(None)
        }
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Clip {}", describe(graph, targets))
    }
}

/// Makes the selected clips, and those of the selected groups, ordinary shapes again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleaseClip;

impl NamedCommand for ReleaseClip {
    fn actions() -> Vec<Action> {
        vec![Action::new("arrange.release_clip", "Release Clip", Self)]
    }
}

impl Edit for ReleaseClip {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        let active = Selection::from_iter(tab.selection().active().cloned());
        require(
            clips(tab.graph(), &active).next().is_some(),
            "Select a clip, or a group that has one",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for clip in clips(graph, targets) {
            tx.edit(&clip.address, |node| node.compositing.clips = false)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Release the clip of {}", describe(graph, targets))
    }
}

fn frontmost<'a>(graph: &'a Graph, nodes: &Selection) -> Option<&'a Placed> {
    nodes
        .iter()
        .filter_map(|address| Some(&graph[graph.find(address)?]))
        .max_by_key(|it| it.rank)
}

fn clips<'a>(graph: &'a Graph, nodes: &'a Selection) -> impl Iterator<Item = &'a Placed> {
    let slots = nodes.iter().filter_map(|address| graph.find(address));
    slots
        .flat_map(|slot| graph.children(slot).chain([slot]))
        .map(|slot| &graph[slot])
        .filter(|it| it.node.is_clip())
}
