//! Reads style sheets and `style` attributes into rules that apply.

use super::{
    condition::{is_supported, media_matches},
    number::Units,
    syntax::{is_name_letter, is_shallow, outermost, split, without_comments},
};

/// The layer of the rules that are in none, which outrank all that are in one.
pub const NO_LAYER: usize = usize::MAX;

/// A nested rule repeats the selectors around it, so its own could otherwise grow without bound.
const LONGEST_NESTED_SELECTOR: usize = 4096;

pub struct Declaration {
    /// In lower case, unless it is a variable's.
    pub name: String,
    pub value: String,
    pub is_important: bool,
}

pub struct Rule {
    pub selectors: String,
    pub declarations: Vec<Declaration>,
    /// The place of its cascade layer among those that have been named.
    pub layer: usize,
}

/// The rules of all of a drawing's style sheets, in order.
pub struct Sheet {
    pub rules: Vec<Rule>,
    layers: Vec<String>,
    units: Units,
}

impl Sheet {
    pub fn new(units: Units) -> Self {
        Self {
            rules: Vec::new(),
            layers: Vec::new(),
            units,
        }
    }

    /// Adds the rules of a `style` element. Returns whether it could read them all.
    pub fn read(&mut self, text: &str) -> bool {
        let text = without_comments(text)
            .replace("<!--", "")
            .replace("-->", "");
        is_shallow(&text) && self.block(&text, None, NO_LAYER)
    }

    /// `selectors` are those of the rule that the block belongs to, or lies within.
    fn block(&mut self, text: &str, selectors: Option<&str>, layer: usize) -> bool {
        let first = self.rules.len();
        let (mut is_whole, mut declarations) = (true, Vec::new());
        for (head, body) in items(text) {
            is_whole &= match (head.strip_prefix('@'), body, selectors) {
                (Some(head), ..) => self.at_rule(head, body, selectors, layer),
                (None, Some(body), None) => self.block(body, Some(head), layer),
                (None, Some(body), Some(outer)) => {
                    nest(head, outer).is_some_and(|inner| self.block(body, Some(&inner), layer))
                }
                (None, None, _) => {
                    declarations.extend(declaration(head));
                    true
                }
            };
        }
        if let Some(selectors) = selectors {
            let rule = Rule {
                selectors: selectors.to_owned(),
                declarations,
                layer,
            };
            // It comes before the rules that are nested in it.
            self.rules.insert(first, rule);
        }
        is_whole
    }

    fn at_rule(
        &mut self,
        head: &str,
        body: Option<&str>,
        selectors: Option<&str>,
        layer: usize,
    ) -> bool {
        let rest = head.trim_start_matches(is_name_letter);
        let name = head[..head.len() - rest.len()].to_ascii_lowercase();
        match (name.as_str(), body) {
            ("media", Some(body)) => {
                !media_matches(rest, self.units) || self.block(body, selectors, layer)
            }
            ("supports", Some(body)) => !is_supported(rest) || self.block(body, selectors, layer),
            ("layer", Some(body)) => {
                let inner = self.layer(rest.trim());
                self.block(body, selectors, layer.min(inner))
            }
            ("layer", None) => {
                split(rest, ',').iter().for_each(|it| _ = self.layer(it));
                true
            }
            ("import" | "container" | "scope" | "property", _) => false,
            // The others, such as fonts and animations, style no still shape.
            _ => true,
        }
    }

    fn layer(&mut self, name: &str) -> usize {
        let known = (self.layers.iter()).position(|known| known == name && !name.is_empty());
        known.unwrap_or_else(|| {
            self.layers.push(name.to_owned());
            self.layers.len() - 1
        })
    }
}

/// The declarations of a `style` attribute.
pub fn declarations(text: &str) -> Vec<Declaration> {
    let text = without_comments(text);
    (split(&text, ';').into_iter().filter_map(declaration)).collect()
}

fn declaration(text: &str) -> Option<Declaration> {
    let (name, value) = text.split_once(':')?;
    let important =
        (value.rsplit_once('!')).filter(|(_, mark)| mark.trim().eq_ignore_ascii_case("important"));
    Some(Declaration {
        name: match name.trim() {
            variable if variable.starts_with("--") => variable.to_owned(),
            property => property.to_ascii_lowercase(),
        },
        value: important
            .map_or(value, |(value, _)| value)
            .trim()
            .to_owned(),
        is_important: important.is_some(),
    })
}

/// The statements of a block, and the blocks within it with what comes before each.
fn items(text: &str) -> Vec<(&str, Option<&str>)> {
    let (mut items, mut start, mut open) = (Vec::new(), 0, None);
    for (at, letter) in outermost(text).chain([(text.len(), '}')]) {
        match letter {
            '{' => open = Some(at),
            ';' | '}' => {
                items.push(match open.take() {
                    Some(open) => (text[start..open].trim(), Some(&text[open + 1..at])),
                    None => (text[start..at].trim(), None),
                });
                start = at + 1;
            }
            _ => {}
        }
    }
    items.retain(|(head, _)| !head.is_empty());
    items
}

/// The selectors of a nested rule, as they would be written at the top of a sheet.
fn nest(inner: &str, outer: &str) -> Option<String> {
    let uses = inner.matches(['&', ',']).count() + 1;
    if inner.len() + uses * outer.len() > LONGEST_NESTED_SELECTOR {
        return None;
    }
    let outer = format!(":is({outer})");
    let whole = |selector: &str| match selector.contains('&') {
        true => selector.replace('&', &outer),
        false => format!("{outer} {selector}"),
    };
    Some(Vec::from_iter(split(inner, ',').into_iter().map(whole)).join(","))
}
