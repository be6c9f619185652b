//! The one edit that changes a clip.
//!
//! Versions of a clip share their keys, so a command or a drag works out the whole new clip, and this edit only
//! puts it in the document.

use std::sync::Arc;

use maquette_animation::{KeySet, PortableClip};
use maquette_scene::{
    Clip, ClipEvent, EditError, Graph, Resource, ResourceId, Selection, Track, Transaction,
};
use maquette_workbench::edit::{Applied, Edit};

use crate::state::Current;

/// The rank of this feature's keys. They work only in its mode, where they win over any others.
pub const KEY_RANK: i8 = 6;

/// What has been copied. It is shared by all tabs.
#[derive(Default)]
pub struct Clipboard {
    pub keys: Vec<Track>,
    pub clip: Option<Arc<PortableClip>>,
}

/// Adds, replaces or removes a clip.
#[derive(Clone, Debug, PartialEq)]
pub struct SetClip {
    title: String,
    /// With `None` the clip is added.
    id: Option<ResourceId>,
    /// With `None` the clip is removed.
    clip: Option<Arc<Clip>>,
    /// The keys to select afterwards, if the selection is to change.
    pub selects: Option<KeySet>,
}

impl SetClip {
    pub fn add(title: impl Into<String>, clip: Clip) -> Self {
        let clip = Some(Arc::new(Clip {
            is_edited: true,
            ..clip
        }));
        Self {
            title: title.into(),
            id: None,
            clip,
            selects: Some(KeySet::default()),
        }
    }

    /// The clip that it adds, if it adds one.
    pub fn added(&self) -> Option<&Arc<Clip>> {
        self.clip.as_ref().filter(|_| self.id.is_none())
    }
}

impl Current {
    /// The edit that changes what a clip says of itself, and none of its keys.
    pub fn describe(&self, title: impl Into<String>, change: impl FnOnce(&mut Clip)) -> SetClip {
        let mut clip = Clip::clone(&self.clip);
        change(&mut clip);
        // Without its last event, a clip might take no time, and must not turn into a pose.
        clip.is_edited |= clip.is_pose();
        SetClip {
            title: title.into(),
            id: Some(self.id),
            clip: Some(Arc::new(clip)),
            selects: None,
        }
    }

    /// The edit that changes keys. `change` returns those to select.
    pub fn change_keys(
        &self,
        title: impl Into<String>,
        change: impl FnOnce(&mut Clip) -> KeySet,
    ) -> SetClip {
        let mut selects = None;
        let edit = self.describe(title, |clip| {
            selects = Some(change(clip));
            clip.is_edited |= clip.tracks != self.clip.tracks;
        });
        SetClip { selects, ..edit }
    }

    pub fn change_events(&self, title: &str, change: impl FnOnce(&mut Vec<ClipEvent>)) -> SetClip {
        self.describe(title, |clip| {
            change(&mut clip.events);
            clip.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        })
    }

    pub fn remove(&self) -> SetClip {
        let title = format!("Delete the clip {}", self.clip.name);
        SetClip {
            title,
            id: Some(self.id),
            clip: None,
            selects: Some(KeySet::default()),
        }
    }
}

impl Edit for SetClip {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        if let Some(clip) = &self.clip {
            let old = self.id.and_then(|id| tx.clip(id));
            let refuse = |reason: &str| EditError::Invalid {
                name: clip.name.clone(),
                reason: reason.to_owned(),
            };
            clip.check_changes_since(old.map(Arc::as_ref))
                .map_err(refuse)?;
        }
        match (self.id, self.clip.clone().map(Resource::Clip)) {
            (Some(id), Some(clip)) => tx.set_resource(id, clip),
            (None, Some(clip)) => _ = tx.add_resource(clip),
            (id, None) => id.into_iter().for_each(|id| tx.remove_resource(id)),
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        self.title.clone()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
