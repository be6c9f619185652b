//! Writes a collection as text, and says what Sokoban could not express.

use std::collections::BTreeMap;

use glam::I64Vec2;

use super::{
    Collection, MAX_SIDE, Notes, OPTIONS, default_title,
    lines::{Text, classify, marker, split_lines},
};
use crate::{Direction, Goal, PieceKind, Plan, Terrain, placement::Placement};

/// A collection as text, with what was left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The file's content.
    pub text: String,
    /// A sentence for each kind of thing that was left out or changed, naming its level.
    pub losses: Vec<String>,
}

/// Symbols by row and column. Wider than a cell's coordinates, so that walls fit around any map.
type Drawing = BTreeMap<(i64, i64), u8>;

/// Writes each level followed by its title and notes. What [`parse`](super::parse) returned reads
/// back the same.
pub fn write(collection: &Collection) -> Written {
    let mut written = Written::default();
    write_caption(&collection.title, &collection.notes, &mut written.text);
    for (index, level) in collection.levels.iter().enumerate() {
        let title = match level.title.trim() {
            "" => default_title(index),
            title => title.to_owned(),
        };
        let mut losses = Vec::new();
        let diagram = match &level.plan {
            Ok(plan) => draw(plan, &mut losses),
            Err(unread) => Ok(format!("{}\n", unread.text)),
        };
        match diagram {
            Ok(diagram) => {
                if !written.text.is_empty() {
                    written.text.push('\n');
                }
                written.text.push_str(&diagram);
                write_caption(&title, &level.notes, &mut written.text);
            }
            Err(cause) => losses = vec![format!("the whole level is left out: {cause}")],
        }
        written
            .losses
            .extend(losses.iter().map(|loss| format!("{title}: {loss}")));
    }
    written
}

fn write_caption(title: &str, notes: &Notes, out: &mut String) {
    let title = Some(("Title", title)).filter(|_| !title.is_empty());
    let fields = notes
        .fields
        .iter()
        .map(|(key, value)| (key.as_str(), value.as_str()));
    let mut unfit_fields = Vec::new();
    for (key, value) in title.into_iter().chain(fields) {
        let line = format!("{key}: {value}").replace(['\r', '\n'], " ");
        match classify(line.trim()) {
            Some(Text::Field(..)) => out.extend([line.trim(), "\n"]),
            _ => unfit_fields.push(line),
        }
    }

    // Only a block keeps a comment from being read as a title, a field or a row.
    if !notes.comments.is_empty() || !unfit_fields.is_empty() {
        out.push_str("Comment:\n");
        for comment in unfit_fields.iter().chain(&notes.comments) {
            for line in split_lines(&format!("{comment}\n")) {
                out.extend([if marker(line).is_some() { "; " } else { "" }, line, "\n"]);
            }
        }
        out.push_str("Comment-End:\n");
    }
}

fn draw(plan: &Plan, losses: &mut Vec<String>) -> Result<String, String> {
    let mut placement = Placement::new(plan);
    if placement.player.is_none() {
        return Err("it has no player".to_owned());
    }
    losses.extend(placement.findings.drain(..).map(|finding| finding.message));

    let mut changes = BTreeMap::new();
    let mut note = |noun, fate| *changes.entry((noun, fate)).or_insert(0_usize) += 1;
    let mut drawing = Drawing::new();
    for (cell, terrain) in plan.sorted_terrain() {
        match terrain {
            Terrain::Floor | Terrain::StrongWall => {}
            Terrain::WeakWall => note("weak wall", "written as wall"),
            Terrain::Water => note("water", "written as wall"),
            Terrain::FilledWater => note("filled water", "written as floor"),
        }
        let is_floor = matches!(terrain, Terrain::Floor | Terrain::FilledWater);
        drawing.insert(
            (cell.y.into(), cell.x.into()),
            if is_floor { b' ' } else { b'#' },
        );
    }

    // Targets go down first, for boxes and the player to stand on.
    placement
        .kept
        .sort_by_key(|(_, piece)| !piece.kind.is_fixture());
    for (_, piece) in &placement.kept {
        let symbol = drawing
            .entry((piece.cell.y.into(), piece.cell.x.into()))
            .or_insert(b' ');
        let on_target = *symbol == b'.';
        match piece.kind {
            PieceKind::Player => *symbol = if on_target { b'+' } else { b'@' },
            _ if *symbol == b'#' => note(piece.kind.noun(), "left out"),
            PieceKind::Box | PieceKind::HeavyBox => {
                *symbol = if on_target { b'*' } else { b'$' };
                if piece.kind == PieceKind::Box {
                    note("box", "written as heavy box");
                }
            }
            PieceKind::Plate { heavy, group }
                if [Goal::Stairs, Goal::Group(group)].contains(&plan.options.goal) =>
            {
                *symbol = b'.';
                if !heavy {
                    note(
                        "plate",
                        "written as a target, which the player cannot press",
                    );
                }
            }
            _ => note(piece.kind.noun(), "left out"),
        }
    }
    losses.extend(changes.iter().map(|((noun, fate), count)| {
        format!(
            "{noun} in {count} {} is {fate}",
            if *count == 1 { "cell" } else { "cells" }
        )
    }));
    note_options(plan, losses);

    enclose(&mut drawing);
    to_text(&drawing)
}

fn note_options(plan: &Plan, losses: &mut Vec<String>) {
    if plan.options.max_push_chain != OPTIONS.max_push_chain {
        losses.push("the chain limit is left out: Sokoban pushes one box at a time".to_owned());
    }
    if plan.options.allow_grab {
        losses.push("grabbing is left out: Sokoban only pushes".to_owned());
    }
    if plan.options.goal == Goal::Stairs {
        losses.push("the goal changes from stairs to a box on every target".to_owned());
    }
}

/// Draws the walls that a plan implies by listing nothing, except around pieces that stand apart
/// from all floor as decoration.
fn enclose(drawing: &mut Drawing) {
    let mut inside = Drawing::new();
    let mut pending: Vec<_> = (drawing.iter())
        .filter_map(|(&place, symbol)| b" @+".contains(symbol).then_some(place))
        .collect();
    let mut exposed = Vec::new();
    while let Some((y, x)) = pending.pop() {
        if inside.insert((y, x), b' ').is_some() {
            continue;
        }
        for offset in Direction::ALL.map(|direction| direction.offset().as_i64vec2()) {
            let neighbour = (y + offset.y, x + offset.x);
            match drawing.get(&neighbour) {
                None => exposed.push((y, x)),
                Some(b'#' | b' ') => {}
                Some(_) => pending.push(neighbour),
            }
        }
    }
    for (y, x) in exposed {
        for index in 0..9 {
            drawing
                .entry((y + index / 3 - 1, x + index % 3 - 1))
                .or_insert(b'#');
        }
    }
}

fn to_text(drawing: &Drawing) -> Result<String, String> {
    let (min, max) = (drawing.keys().map(|&(y, x)| I64Vec2::new(x, y)))
        .fold((I64Vec2::MAX, I64Vec2::MIN), |(min, max), cell| {
            (min.min(cell), max.max(cell))
        });
    if (max - min).max_element() >= MAX_SIDE as i64 {
        return Err(format!("it spans more than {MAX_SIDE} cells"));
    }

    let mut text = String::new();
    for y in min.y..=max.y {
        let mut row = String::new();
        for (&(_, x), &symbol) in drawing.range((y, min.x)..=(y, max.x)) {
            row.extend(std::iter::repeat_n(' ', (x - min.x) as usize - row.len()));
            row.push(symbol.into());
        }
        // An empty line would end the level.
        text.extend([if row.is_empty() { "-" } else { &row }, "\n"]);
    }
    Ok(text)
}
