//! How lengths are shown. Documents are always in metres.

use maquette_scene::{PIXELS_PER_METRE, Workspace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    pub symbol: &'static str,
    pub per_metre: f32,
    /// The most digits that a length shows after its decimal point.
    pub decimals: usize,
    /// The step of an arrow key. This and the other lengths are in metres.
    pub nudge: f32,
    pub grid_step: f32,
    /// The width of a newly added primitive.
    pub new_size: f32,
}

impl Units {
    pub fn of(workspace: Workspace) -> Self {
        const PIXEL: f32 = 1.0 / PIXELS_PER_METRE;
        match workspace {
            Workspace::Prop => Self {
                symbol: "px",
                per_metre: PIXELS_PER_METRE,
                decimals: 2,
                nudge: PIXEL,
                grid_step: 16.0 * PIXEL,
                new_size: 96.0 * PIXEL,
            },
            Workspace::TileMap => Self {
                nudge: 16.0 * PIXEL,
                new_size: 32.0 * PIXEL,
                ..Self::of(Workspace::Prop)
            },
            Workspace::Character => Self {
                nudge: 0.01,
                grid_step: 0.1,
                new_size: 0.2,
                ..Self::of(Workspace::Level)
            },
            Workspace::Level => Self {
                symbol: "m",
                per_metre: 1.0,
                decimals: 3,
                nudge: 0.05,
                grid_step: 0.5,
                new_size: 1.0,
            },
        }
    }

    /// Formats a length in these units, without the symbol.
    pub fn number(self, metres: f32) -> String {
        decimal(metres * self.per_metre, self.decimals)
    }
}

/// Formats a number with no trailing zeros and a proper minus sign.
pub fn decimal(value: f32, decimals: usize) -> String {
    let fixed = format!("{value:.decimals$}");
    let short = if decimals > 0 {
        fixed.trim_end_matches('0').trim_end_matches('.')
    } else {
        &fixed
    };
    if short == "-0" {
        "0".to_owned()
    } else {
        short.replace('-', "−")
    }
}

/// A count with its noun, such as "1 shape" or "12,000 shapes".
pub fn counted(count: usize, noun: &str) -> String {
    counted_as(count, noun, &format!("{noun}s"))
}

/// Like [`counted`], for a noun whose plural is irregular.
pub fn counted_as(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// Writes a number with commas between the thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}

/// Gives a message a capital letter. Errors start in lower case, so that they can follow a colon.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
