//! The conditions of `@media` and `@supports` rules.

use super::{
    number::Units,
    syntax::{function, split, words},
};

/// The features whose values are words or flags, as an ordinary screen has them.
const SCREEN: [(&str, &str); 15] = [
    ("any-hover", "hover"),
    ("any-pointer", "fine"),
    ("color-gamut", "srgb"),
    ("display-mode", "browser"),
    ("dynamic-range", "standard"),
    ("forced-colors", "none"),
    ("hover", "hover"),
    ("inverted-colors", "none"),
    ("pointer", "fine"),
    ("prefers-color-scheme", "light"),
    ("prefers-contrast", "no-preference"),
    ("prefers-reduced-motion", "no-preference"),
    ("prefers-reduced-transparency", "no-preference"),
    ("scripting", "none"),
    ("update", "fast"),
];

/// Whether a list of media queries holds for a drawing of the page's size.
pub fn media_matches(queries: &str, units: Units) -> bool {
    let queries = queries.to_ascii_lowercase();
    let is_met = |query: &&str| holds(query, &|feature| has_feature(feature, units));
    split(&queries, ',').iter().any(is_met)
}

/// Whether a browser that supports every property asked about meets a condition.
pub fn is_supported(condition: &str) -> bool {
    holds(&condition.to_ascii_lowercase(), &|_| true)
}

/// Works out `and`, `or` and `not`. `test` is asked about what is in the innermost brackets.
fn holds(condition: &str, test: &dyn Fn(&str) -> bool) -> bool {
    let term = |word: &&str| match function(word) {
        Some(("", inside)) if inside.starts_with('(') || inside.starts_with("not ") => {
            holds(inside, test)
        }
        Some((_, inside)) => test(inside),
        None => matches!(*word, "all" | "screen"),
    };
    let words = words(condition);
    let mut terms = (words.iter()).filter(|word| !["not", "only", "and", "or"].contains(word));
    let is_met = match words.contains(&"or") {
        true => terms.any(term),
        false => terms.all(term),
    };
    is_met != (words.first() == Some(&"not"))
}

fn has_feature(feature: &str, units: Units) -> bool {
    let is_sign = |letter: char| "<=>".contains(letter);
    if feature.contains(is_sign) {
        let sides = Vec::from_iter(feature.split(is_sign).filter(|side| !side.is_empty()));
        let signs = feature.split(|letter| !is_sign(letter));
        return (sides.windows(2).zip(signs.filter(|sign| !sign.is_empty())))
            .all(|(pair, sign)| compare(pair[0], sign, pair[1], units));
    }
    let (name, value) = feature.split_once(':').unwrap_or((feature, ""));
    let (name, value) = (name.trim(), value.trim());
    let is_portrait = units.page.y >= units.page.x;
    let orientation = if is_portrait { "portrait" } else { "landscape" };
    let mut known = SCREEN.into_iter().chain([("orientation", orientation)]);
    let actual = known.find_map(|(known, actual)| (known == name).then_some(actual));
    match (actual, value, name.split_once('-')) {
        (Some(actual), "", _) => !matches!(actual, "none" | "no-preference"),
        (Some(actual), ..) => actual == value,
        (None, "", _) => compare(name, ">", "0", units),
        (None, _, Some(("min", name))) => compare(name, ">=", value, units),
        (None, _, Some(("max", name))) => compare(name, "<=", value, units),
        _ => compare(name, "=", value, units),
    }
}

/// Each side is a value, or the name of a feature that has one.
fn compare(left: &str, sign: &str, right: &str, units: Units) -> bool {
    let value = |text: &str| match text.trim() {
        "width" | "device-width" => Some(units.page.x),
        "height" | "device-height" => Some(units.page.y),
        "aspect-ratio" => Some(units.page.x / units.page.y),
        "color" => Some(8.0),
        "resolution" => Some(1.0),
        text => match text.strip_suffix("dpi") {
            Some(dots) => Some(dots.parse::<f64>().ok()? / 96.0),
            None => units.evaluate(&format!("({})", text.trim_end_matches("dppx")), 0.0),
        },
    };
    (value(left).zip(value(right))).is_some_and(|(left, right)| {
        sign.contains('<') && left < right
            || sign.contains('>') && left > right
            || sign.contains('=') && left == right
    })
}
