//! A prop's clips, as a sprite sheet with a player that steps through it.

use std::rc::Rc;

use maquette_scene::{Clip, Document, Progress, Workspace};

use super::Builder;
use crate::{
    godot::{
        animation::{self, Animation, RESET},
        resources::Ref,
        syntax,
        tree::Index,
    },
    sprite_sheet::{Sheet, Strip},
};

impl Builder<'_> {
    /// Gives a prop's body its clips. While one plays, the sheet shows in place of the `still` sprite.
    pub(super) fn add_prop_clips(
        &mut self,
        prop: &Document,
        body: Index,
        still: Option<Index>,
    ) -> Option<()> {
        prop.clips().find(|(_, clip)| !clip.is_pose())?;
        let (texture, sheet) = self.sheet_of(prop)?;
        let frames = self.tree.add_helper(body, "Frames", "Sprite2D");
        self.tree.set(frames, "visible", "false");
        self.tree.set(frames, "texture", texture);
        self.tree
            .set(frames, "offset", syntax::vector2(sheet.page.centre()));
        self.tree.set(frames, "hframes", sheet.columns.to_string());
        self.tree.set(frames, "vframes", sheet.rows.to_string());

        let mut name_of = animation::names();
        let play = |strip: &Strip| {
            let (clip, mut animation) = (strip.clip(), Animation::new(strip.clip()));
            let sprites = [(frames, true)]
                .into_iter()
                .chain(still.map(|still| (still, false)));
            for (sprite, is_shown) in sprites {
                let path = format!("{}:visible", self.tree.path(body, sprite));
                animation.add_steps(path, &[(0.0, is_shown)]);
            }
            let cells = strip
                .cells
                .clone()
                .enumerate()
                .map(|(frame, cell)| (clip.time_of(frame as f32), cell));
            let path = format!("{}:frame", self.tree.path(body, frames));
            animation.add_steps(path, &Vec::from_iter(cells));
            (name_of(clip), animation.finish(&mut self.context.resources))
        };
        let mut library = Vec::from_iter(sheet.strips.iter().map(play));
        if library.iter().all(|(name, _)| name != RESET) {
            let clip = Clip::new(RESET, Vec::new());
            let mut animation = Animation::new(&clip);
            for (sprite, is_shown) in [(frames, false)]
                .into_iter()
                .chain(still.map(|still| (still, true)))
            {
                animation.add_steps(
                    format!("{}:visible", self.tree.path(body, sprite)),
                    &[(0.0, is_shown)],
                );
            }
            animation.add_steps(
                format!("{}:frame", self.tree.path(body, frames)),
                &[(0.0, 0)],
            );
            library.push((
                clip.name.clone(),
                animation.finish(&mut self.context.resources),
            ));
        }
        let player = self
            .tree
            .add_helper(body, "AnimationPlayer", "AnimationPlayer");
        self.tree.set(
            player,
            "libraries",
            self.context.resources.libraries(library),
        );
        Some(())
    }

    /// Notes the poses, and the clips that are not a prop's.
    pub(super) fn note_lost_clips(&mut self) {
        for (holder, clip) in self.document.all_clips(self.graph) {
            let file = self.document.file_of(&holder);
            if clip.is_pose() || file.is_none_or(|file| file.workspace() != Workspace::Prop) {
                let what = "Poses, and clips that are not a prop's, were left out; glTF keeps them";
                self.context.notes.add(what, || format!("“{}”", clip.name));
            }
        }
    }

    fn sheet_of(&mut self, prop: &Document) -> Option<(Ref, Rc<Sheet>)> {
        let (context, name) = (&mut *self.context, &prop.root().name);
        let known = context
            .of_props
            .entry((prop.file().map(Into::into), name.clone()));
        let draw = || match Sheet::draw(prop, None, &Progress::default()) {
            Ok(sheet) => {
                let texture =
                    context
                        .resources
                        .picture(&format!("{name} clips"), "png", sheet.png.clone());
                Some((texture, Rc::new(sheet)))
            }
            Err(cause) => {
                context.notes.add_for(
                    &format!("A prop's clips were left out, since {cause}"),
                    prop.root(),
                );
                None
            }
        };
        known.or_insert_with(draw).clone()
    }
}
