//! The inspector's rows for the collision shapes and the animations of the chosen tiles.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Rect;
use maquette_scene::{Address, AnimationFrame, Collider};
use maquette_ui::{PushButton, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandError, CommandResult},
    tab::Tab,
    widgets::controls::labelled,
};

use super::tile_set::Editing;

/// How long a frame is shown for unless it says otherwise, in milliseconds.
const USUAL_LENGTH: u32 = 100;

/// Tells the user that a word of an animation is no frame.
#[derive(Clone, Debug, PartialEq)]
struct RefuseFrame(String);

impl Command for RefuseFrame {
    fn run(&self, _: &mut Workbench) -> CommandResult {
        Err(CommandError::Refused(format!(
            "“{}” is no frame: write a tile's number, or that and its milliseconds, as in 4:250",
            self.0
        )))
    }
}

/// Shows a switch that gives tiles a collision shape as large as their pictures, or takes theirs away.
pub fn collision_ui(
    ui: &mut Ui,
    tab: &Tab,
    editing: Editing,
    indices: &[u32],
    out: &mut Vec<AnyCommand>,
) {
    let is_solid = |index: &u32| {
        editing
            .set
            .colliders
            .get(index)
            .is_some_and(|shapes| !shapes.is_empty())
    };
    let shared = Some(is_solid(&indices[0]))
        .filter(|&first| indices.iter().all(|index| is_solid(index) == first));
    labelled(ui, "Collides", |ui| {
        let (Some(is_on), Some(atlas)) = (
            ui.bare_check_box("Collides", shared),
            tab.document().atlas(&Address::root(), editing.id),
        ) else {
            return;
        };
        let edit = editing.edit(|set| {
            for &index in indices.iter().filter(|index| is_solid(index) != is_on) {
                let whole = Collider::Polygon(
                    Rect::new(Vec2::ZERO, atlas.frame(index).size().as_vec2())
                        .corners()
                        .into(),
                );
                // An empty list, unlike none, also overrules the shapes that an import has kept.
                set.colliders
                    .insert(index, Vec::from_iter(is_on.then_some(whole)));
            }
        });
        out.push(edit.into());
    });
}

/// Shows the frames of one tile as text, or a button that makes several tiles the frames of the first.
pub fn animation_ui(ui: &mut Ui, editing: Editing, indices: &[u32], out: &mut Vec<AnyCommand>) {
    let animate = |frames: Vec<AnimationFrame>| {
        editing.edit(|set| {
            set.animations.remove(&indices[0]);
            set.animations
                .extend((!frames.is_empty()).then_some((indices[0], frames)));
        })
    };
    let &[index] = indices else {
        let frames = indices.iter().map(|&tile| AnimationFrame {
            tile,
            milliseconds: USUAL_LENGTH,
        });
        let is_clicked = PushButton::new("Animate the First with These")
            .icon(Icon::Film)
            .show(ui)
            .clicked();
        return out.extend(is_clicked.then(|| animate(frames.collect()).into()));
    };
    labelled(ui, "Frames", |ui| {
        let frames = editing.set.animations.get(&index).into_iter().flatten();
        let text = Vec::from_iter(frames.map(spell)).join(" ");
        out.extend(
            TextField::new("Frames", &text)
                .show(ui)
                .committed
                .map(|text| {
                    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
                    match words.map(|word| parse(word).ok_or(word)).collect() {
                        Ok(frames) => animate(frames).into(),
                        Err(word) => RefuseFrame(word.to_owned()).into(),
                    }
                }),
        );
    });
}

fn spell(frame: &AnimationFrame) -> String {
    match frame.milliseconds {
        USUAL_LENGTH => frame.tile.to_string(),
        length => format!("{}:{length}", frame.tile),
    }
}

fn parse(word: &str) -> Option<AnimationFrame> {
    let (tile, milliseconds) = match word.split_once(':') {
        Some((tile, length)) => (tile, length.parse().ok()?),
        None => (word, USUAL_LENGTH),
    };
    Some(AnimationFrame {
        tile: tile.parse().ok()?,
        milliseconds,
    })
}
