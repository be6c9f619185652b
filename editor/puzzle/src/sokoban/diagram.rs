//! Reads the drawing of one level.

use glam::IVec2;

use super::{Cause, GROUP, MAX_SIDE, OPTIONS, ParseError, lines::Line};
use crate::{PieceKind, Plan, Terrain};

/// One cell of a diagram.
#[derive(Clone, Copy)]
struct Mark {
    /// One of `#@+$*.` or a space, or `|` until rows are split.
    symbol: u8,
    /// Where in its line it was written.
    column: usize,
}

struct Row {
    line: usize,
    marks: Vec<Mark>,
}

/// Reads a level, and takes the cells that it spans from `cells_left`. One that cannot be read
/// still takes those that it was expanded to, which bounds the time that a file can cost.
pub(super) fn read(lines: &[Line], cells_left: &mut usize) -> Result<Plan, ParseError> {
    let first_line = lines.first().map_or(1, |line| line.number);
    let whole_level = |cause| ParseError {
        line: first_line,
        column: 1,
        cause,
    };

    let mut marks = Vec::new();
    let rows = rows(lines, *cells_left, &mut marks);
    let (rows, width) =
        rows.inspect_err(|_| *cells_left = cells_left.saturating_sub(marks.len()))?;
    *cells_left -= width * rows.len();

    let outside = flood_outside(&rows, width);
    let mut plan = Plan {
        options: OPTIONS,
        ..Plan::default()
    };
    let mut has_player = false;
    for (y, row) in rows.iter().enumerate() {
        for (x, &Mark { symbol, column }) in row.marks.iter().enumerate() {
            let is_outside = outside[y * width + x];
            let cell = IVec2::new(x as i32, y as i32);
            // Some levels are decorated with boxes beyond their walls, which need floor too.
            match symbol {
                b' ' if is_outside => {}
                b'#' => plan.terrain.push((cell, Terrain::StrongWall)),
                _ => plan.terrain.push((cell, Terrain::Floor)),
            }
            if b".*+".contains(&symbol) {
                plan.add(
                    cell,
                    PieceKind::Plate {
                        heavy: true,
                        group: GROUP,
                    },
                );
            }
            if b"$*".contains(&symbol) {
                plan.add(cell, PieceKind::HeavyBox);
            }
            if b"@+".contains(&symbol) {
                if has_player || is_outside {
                    let cause = if has_player {
                        Cause::SecondPlayer
                    } else {
                        Cause::NotEnclosed
                    };
                    return Err(ParseError {
                        line: row.line,
                        column,
                        cause,
                    });
                }
                has_player = true;
                plan.add(cell, PieceKind::Player);
            }
        }
    }
    if !has_player {
        return Err(whole_level(Cause::NoPlayer));
    }

    let corner = plan
        .terrain
        .iter()
        .fold(IVec2::MAX, |corner, &(cell, _)| corner.min(cell));
    plan.terrain
        .iter_mut()
        .for_each(|(cell, _)| *cell -= corner);
    plan.pieces
        .iter_mut()
        .for_each(|piece| piece.cell -= corner);
    Ok(plan)
}

/// The rows of a level, and the length of the longest. `marks` gathers all that was expanded.
fn rows(
    lines: &[Line],
    max_cells: usize,
    marks: &mut Vec<Mark>,
) -> Result<(Vec<Row>, usize), ParseError> {
    let (mut rows, mut width) = (Vec::new(), 0);
    for line in lines {
        let start = marks.len();
        expand(line, max_cells, marks)?;
        let ends_row = |mark: &Mark| mark.symbol == b'|';
        let end = marks.len() - usize::from(marks[start..].last().is_some_and(ends_row));
        for marks in marks[start..end].split(ends_row) {
            rows.push(Row {
                line: line.number,
                marks: marks.to_vec(),
            });
            width = width.max(marks.len());
            if width.max(rows.len()) > MAX_SIDE || width * rows.len() > max_cells {
                return Err(ParseError {
                    line: line.number,
                    column: 1,
                    cause: Cause::TooLarge,
                });
            }
        }
    }
    Ok((rows, width))
}

/// Undoes run-length encoding, such as `3#2(-$)`, and replaces each symbol by its usual form.
fn expand(line: &Line, max_marks: usize, marks: &mut Vec<Mark>) -> Result<(), ParseError> {
    let error = |column, cause| ParseError {
        line: line.number,
        column,
        cause,
    };
    // For each open bracket: its column, its count, and where its marks start.
    let mut brackets = Vec::new();
    let mut count: Option<usize> = None;
    let mut column = 0;
    for symbol in line.text.chars() {
        column += 1;
        let (times, start) = match symbol {
            '0'..='9' => {
                let digit = symbol as usize - '0' as usize;
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit));
                continue;
            }
            '(' => {
                brackets.push((column, count.take().unwrap_or(1), marks.len()));
                continue;
            }
            ')' if count.is_some() => return Err(error(column - 1, Cause::DanglingCount)),
            ')' => {
                let (_, times, start) = brackets
                    .pop()
                    .ok_or(error(column, Cause::UnmatchedBracket))?;
                (times, start)
            }
            _ => {
                let symbol =
                    usual_form(symbol).ok_or(error(column, Cause::UnknownSymbol(symbol)))?;
                marks.push(Mark { symbol, column });
                (count.take().unwrap_or(1), marks.len() - 1)
            }
        };

        let length = marks.len() - start;
        if times > MAX_SIDE || length.saturating_mul(times).saturating_add(start) > max_marks {
            return Err(error(column, Cause::TooLarge));
        }
        for _ in 1..times {
            marks.extend_from_within(start..start + length);
        }
        marks.truncate(start + length * times);
    }
    match (count, brackets.pop()) {
        (Some(_), _) => Err(error(column, Cause::DanglingCount)),
        (_, Some((column, ..))) => Err(error(column, Cause::UnmatchedBracket)),
        _ => Ok(()),
    }
}

fn usual_form(symbol: char) -> Option<u8> {
    match symbol {
        '#' | '@' | '+' | '$' | '*' | '.' | ' ' | '|' => Some(symbol as u8),
        '-' | '_' => Some(b' '),
        'p' => Some(b'@'),
        'P' => Some(b'+'),
        'b' => Some(b'$'),
        'B' => Some(b'*'),
        _ => None,
    }
}

/// Which cells, row by row, can be reached from beyond the diagram without crossing a wall.
fn flood_outside(rows: &[Row], width: usize) -> Vec<bool> {
    let height = rows.len();
    let mut outside = vec![false; width * height];
    let mut pending: Vec<(usize, usize)> = ((0..width).flat_map(|x| [(x, 0), (x, height - 1)]))
        .chain((0..height).flat_map(|y| [(0, y), (width.wrapping_sub(1), y)]))
        .collect();
    while let Some((x, y)) = pending.pop() {
        if x >= width
            || y >= height
            || outside[y * width + x]
            || rows[y].marks.get(x).is_some_and(|mark| mark.symbol == b'#')
        {
            continue;
        }
        outside[y * width + x] = true;
        pending.extend([
            (x.wrapping_sub(1), y),
            (x + 1, y),
            (x, y.wrapping_sub(1)),
            (x, y + 1),
        ]);
    }
    outside
}
