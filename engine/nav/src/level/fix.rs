//! The ways to mend what the checks find.

use std::collections::BTreeSet;

use maquette_scene::{NodeId, Walkmesh};

use crate::{
    Element, Refusal, Selection, Side,
    edit::{
        self,
        draft::{Draft, distinct, sides},
        merge::redirect,
        paint::with_transitions,
        refuse,
    },
    seam::Stitches,
    triangle::THINNEST,
};

/// A change to the mesh that a [`Fault`](super::Fault) is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// For a button.
    pub title: &'static str,
    pub(super) remedy: Remedy,
    pub(super) checked: Walkmesh,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Remedy {
    Collapse(BTreeSet<u32>),
    /// Each copy, and the face that it repeats.
    Deduplicate(Vec<[u32; 2]>),
    Sew(Stitches),
    TurnOver(BTreeSet<u32>),
    Paint(BTreeSet<u32>, u32),
    Lead(Vec<(Side, Option<NodeId>)>),
}

impl Fix {
    /// Refuses any mesh but the one that was checked, so check again between fixes.
    pub fn apply(&self, mesh: &Walkmesh) -> Result<Walkmesh, Refusal> {
        if *mesh != self.checked {
            return refuse("cannot fix this: the walkmesh has changed since it was checked");
        }
        let drafted = |change: &dyn Fn(&mut Draft)| {
            let mut draft = Draft::new(mesh);
            change(&mut draft);
            draft.finish(Selection::none(Element::Face))
        };
        let edited = match &self.remedy {
            Remedy::Collapse(faces) => {
                drafted(&|draft| faces.iter().for_each(|&face| collapse(draft, face)))
            }
            Remedy::Deduplicate(pairs) => {
                drafted(&|draft| pairs.iter().for_each(|&pair| deduplicate(draft, pair)))
            }
            Remedy::Sew(stitches) => drafted(&|draft| stitches.sew(draft)),
            Remedy::TurnOver(faces) => edit::flip_normals(mesh, &Selection::Faces(faces.clone())),
            Remedy::Paint(faces, material) => {
                edit::paint(mesh, &Selection::Faces(faces.clone()), *material)
            }
            Remedy::Lead(sides) => return with_transitions(mesh, sides.iter().copied()),
        };
        Ok(edited?.0)
    }
}

/// Removes a face with no area, and leaves the faces that it lay between joined.
pub(crate) fn collapse(draft: &mut Draft, index: u32) {
    let Some(face) = draft
        .remove(index)
        .filter(|face| distinct(face.corners).count() == 3)
    else {
        return;
    };
    let length = |[a, b]: [u32; 2]| draft.at(a).distance(draft.at(b));
    let mut by_length = sides(face.corners);
    by_length.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
    let [shortest @ [a, b], _, [from, to]] = by_length;
    let middle = face
        .corners
        .into_iter()
        .find(|&corner| corner != from && corner != to);
    if length(shortest) <= 10.0 * THINNEST {
        redirect(draft, &[(a.max(b), a.min(b))].into());
    } else if let Some(middle) = middle {
        draft.split_edge([from, to], middle);
    }
    // The sides that took the face's place take its transitions.
    for (face, corners) in Vec::from_iter(middle.into_iter().flat_map(|middle| draft.round(middle)))
    {
        draft.replace(face, corners);
    }
}

/// Removes a copy, and gives its neighbours and transitions to the face that it repeats.
fn deduplicate(draft: &mut Draft, [copy, first]: [u32; 2]) {
    let (Some(copy), Some(kept)) = (draft.remove(copy), draft.face(first)) else {
        return;
    };
    let twin = |corner: u32| {
        kept.corners
            .into_iter()
            .find(|&other| draft.at(other) == draft.at(corner))
            .unwrap_or(corner)
    };
    let twins = copy.corners.map(twin);
    for (old, new) in sides(copy.corners).into_iter().zip(sides(twins)) {
        draft.pass_on(old, new);
    }
    draft.replace(first, kept.corners);
    let moves = copy
        .corners
        .into_iter()
        .zip(twins)
        .filter(|(from, to)| from != to);
    redirect(draft, &moves.collect());
}
