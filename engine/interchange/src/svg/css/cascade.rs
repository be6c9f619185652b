//! Decides which declarations win at an element, and spells them as the attributes that usvg reads.

use std::{borrow::Cow, collections::BTreeMap, rc::Rc};

use color::{DynamicColor, palette::css::BLACK};
use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;
use usvg::roxmltree::{Node, NodeId};

use super::{
    UNREAD,
    color::{Colors, hex},
    condition::media_matches,
    number::{DEFAULT_FONT_SIZE, Units},
    selector::select,
    sheet::{self, Declaration, NO_LAYER, Sheet},
    syntax::{function, is_shallow, split, words},
    transform,
    variables::Variables,
};
use crate::svg::xml::tag;

/// Values by the name of their attribute.
pub type Attributes<'a> = BTreeMap<&'a str, Cow<'a, str>>;

/// The properties that matter to what is kept or noted, with their initial values. Each comes after
/// those that its value can depend on.
const PROPERTIES: [(&str, Syntax, &str); 53] = [
    ("color-scheme", Syntax::Words, "normal"),
    ("font-size", Syntax::FontSize, "16"),
    ("color", Syntax::Color, "black"),
    ("background-color", Syntax::Color, "transparent"),
    ("clip-path", Syntax::Link, "none"),
    ("clip-rule", Syntax::Words, "nonzero"),
    ("color-interpolation", Syntax::Link, "sRGB"),
    ("cx", Syntax::Width, "0"),
    ("cy", Syntax::Height, "0"),
    ("d", Syntax::Path, "none"),
    ("display", Syntax::Words, "inline"),
    ("fill", Syntax::Paint, "black"),
    ("fill-opacity", Syntax::Fraction, "1"),
    ("fill-rule", Syntax::Words, "nonzero"),
    ("filter", Syntax::Link, "none"),
    ("flood-color", Syntax::Color, "black"),
    ("flood-opacity", Syntax::Fraction, "1"),
    ("height", Syntax::Height, "auto"),
    ("isolation", Syntax::Words, "auto"),
    ("lighting-color", Syntax::Color, "white"),
    ("marker-end", Syntax::Link, "none"),
    ("marker-mid", Syntax::Link, "none"),
    ("marker-start", Syntax::Link, "none"),
    ("mask", Syntax::Link, "none"),
    ("mix-blend-mode", Syntax::Words, "normal"),
    ("opacity", Syntax::Fraction, "1"),
    ("overflow", Syntax::Words, "visible"),
    ("paint-order", Syntax::Words, "normal"),
    ("r", Syntax::Length, "0"),
    ("rotate", Syntax::Transform, "none"),
    ("rx", Syntax::Width, "auto"),
    ("ry", Syntax::Height, "auto"),
    ("scale", Syntax::Transform, "none"),
    ("shape-rendering", Syntax::Link, "auto"),
    ("stop-color", Syntax::Color, "black"),
    ("stop-opacity", Syntax::Fraction, "1"),
    ("stroke", Syntax::Paint, "none"),
    ("stroke-dasharray", Syntax::Words, "none"),
    ("stroke-dashoffset", Syntax::Length, "0"),
    ("stroke-linecap", Syntax::Words, "butt"),
    ("stroke-linejoin", Syntax::Words, "miter"),
    ("stroke-miterlimit", Syntax::Fraction, "4"),
    ("stroke-opacity", Syntax::Fraction, "1"),
    ("stroke-width", Syntax::Length, "1"),
    ("transform", Syntax::Transform, "none"),
    ("transform-box", Syntax::Words, "view-box"),
    ("transform-origin", Syntax::Words, "0 0"),
    ("translate", Syntax::Transform, "none"),
    ("vector-effect", Syntax::Words, "none"),
    ("visibility", Syntax::Words, "visible"),
    ("width", Syntax::Width, "auto"),
    ("x", Syntax::Width, "0"),
    ("y", Syntax::Height, "0"),
];

/// How a property's value is read.
#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Color,
    /// A colour, or a link with a colour to fall back on.
    Paint,
    FontSize,
    /// A number, of which 100% is 1.
    Fraction,
    /// A length, of which 100% is the viewport's width.
    Width,
    /// A length, of which 100% is the viewport's height.
    Height,
    /// A length that has no direction.
    Length,
    Path,
    Transform,
    /// Text in which letter case does not matter.
    Words,
    /// Text in which it does.
    Link,
}

/// The style sheets of a drawing, matched with its elements.
pub struct Cascade {
    sheet: Sheet,
    /// The rules of each element, by index, with the specificity of the selector that chose it.
    matched: FxHashMap<NodeId, Vec<(usize, [u32; 3])>>,
    /// What the root element inherits.
    pub initial: Inherited,
    /// What could not be applied, and the `style` element that it is in.
    pub losses: Vec<(&'static str, NodeId)>,
}

/// What the values of an element depend on, and its children inherit.
#[derive(Clone)]
pub struct Inherited {
    variables: Rc<Variables>,
    pub(super) colors: Colors,
    /// The size of the nearest viewport, in the units of its contents.
    pub viewport: DVec2,
}

impl Cascade {
    pub fn new(root: Node) -> Self {
        let mut units = Units {
            font_size: DEFAULT_FONT_SIZE,
            page: DVec2::splat(100.0),
        };
        units.page = size_of(root, units, view_box(root).unwrap_or(units.page));
        let mut cascade = Self {
            sheet: Sheet::new(units),
            matched: FxHashMap::default(),
            losses: Vec::new(),
            initial: Inherited {
                variables: Rc::default(),
                colors: Colors {
                    current: DynamicColor::from_alpha_color(BLACK),
                    is_dark: false,
                    units,
                },
                viewport: units.page,
            },
        };
        for style in root.descendants().filter(|it| is_style_sheet(*it, units)) {
            cascade.add_sheet(root, style);
        }
        cascade
    }

    /// Sets an element's properties among its attributes, and makes what it inherits its own.
    /// Returns a note if a declaration could not be read.
    pub fn apply(
        &self,
        element: Node,
        attributes: &mut Attributes,
        inherited: &mut Inherited,
    ) -> Option<&'static str> {
        let inline = sheet::declarations(element.attribute("style").unwrap_or_default());
        let declarations = self.ranked(element, &inline);
        let variables = declarations.iter().filter(|it| it.name.starts_with("--"));
        let variables = variables.map(|it| (it.name.as_str(), it.value.as_str()));
        inherited.variables = inherited.variables.with(variables.collect());

        let mut loss = None;
        let is_shape = matches!(tag(element), Some("rect" | "circle" | "ellipse" | "path"));
        for (name, syntax, initial) in PROPERTIES {
            let is_geometry = matches!(syntax, Syntax::Width | Syntax::Height) || name == "r";
            let attribute = attributes.get(name).filter(|_| syntax != Syntax::Path);
            if is_geometry && !is_shape {
                continue;
            }
            let declared = (declarations.iter().rev())
                .filter(|it| it.name == name || it.name == "marker" && name.starts_with("marker-"));
            // A value that cannot be read gives way to the next, which is how fallbacks are written.
            let mut winner = None;
            for text in declared
                .map(|it| &*it.value)
                .chain(attribute.map(|it| &**it))
            {
                winner = inherited.compute(name, syntax, initial, text.trim());
                if winner.is_some() {
                    break;
                }
                loss = Some(UNREAD);
            }
            match winner {
                Some(Some(value)) => _ = attributes.insert(name, value.into()),
                None if syntax == Syntax::Path => {}
                Some(None) | None => _ = attributes.remove(name),
            }
        }
        // The rest, such as those of fonts, are passed on as they are for usvg to read.
        let has_shorthand = declarations.iter().any(|it| it.name == "font");
        let others = declarations.iter().filter(|it| match it.name.as_str() {
            "font-size" => has_shorthand,
            name => {
                PROPERTIES.iter().all(|(known, ..)| *known != name)
                    && !["--", "animation", "transition", "marker"]
                        .iter()
                        .any(|it| name.starts_with(it))
            }
        });
        let spelled = |it: &&Declaration| {
            Some(format!(
                "{}:{};",
                it.name,
                inherited.variables.substitute(&it.value)?
            ))
        };
        let style = String::from_iter(others.filter_map(spelled));
        attributes.extend((!style.is_empty()).then(|| ("style", style.into())));
        loss
    }

    fn add_sheet(&mut self, root: Node, style: Node) {
        let text = style.children().filter(Node::is_text);
        let text = String::from_iter(text.filter_map(|node| node.text()));
        let first = self.sheet.rules.len();
        let mut is_whole = self.sheet.read(&text);
        for (index, rule) in self.sheet.rules.iter().enumerate().skip(first) {
            for selector in split(&rule.selectors, ',') {
                let Some(matches) = select(root, selector) else {
                    is_whole = false;
                    continue;
                };
                for element in matches.elements {
                    let rules = self.matched.entry(element).or_default();
                    rules.push((index, matches.specificity.to_array()));
                }
            }
        }
        self.losses
            .extend((!is_whole).then_some((UNREAD, style.id())));
    }

    /// An element's declarations, with those that outrank others after them.
    fn ranked<'a>(&'a self, element: Node, inline: &'a [Declaration]) -> Vec<&'a Declaration> {
        let mut ranked = Vec::new();
        for &(index, specificity) in self.matched.get(&element.id()).into_iter().flatten() {
            let rule = &self.sheet.rules[index];
            ranked.extend(rule.declarations.iter().map(|it| {
                // Among important declarations, the earliest layer wins.
                let layer = match it.is_important {
                    true => NO_LAYER - rule.layer,
                    false => rule.layer,
                };
                ((it.is_important, false, layer, specificity, index), it)
            }));
        }
        ranked.extend((inline.iter()).map(|it| ((it.is_important, true, 0, [0; 3], 0), it)));
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, it)| it).collect()
    }
}

impl Inherited {
    /// Goes inside an element, which may be a viewport.
    pub fn enter(&mut self, element: Node) {
        if matches!(tag(element), Some("svg" | "symbol")) {
            let size = size_of(element, self.colors.units, self.viewport);
            self.viewport = view_box(element).unwrap_or(size);
        }
    }

    /// A property's value as usvg reads it, or `Some(None)` if that leaves the property unset.
    /// `None` if the text is no value of that property.
    fn compute(
        &mut self,
        name: &str,
        syntax: Syntax,
        initial: &str,
        text: &str,
    ) -> Option<Option<String>> {
        let Some(value) = self.variables.substitute(text) else {
            return Some(None);
        };
        let computed = match value.trim().to_ascii_lowercase().as_str() {
            "inherit" if syntax != Syntax::Transform => Some("inherit".to_owned()),
            "" | "inherit" | "unset" | "revert" | "revert-layer" => return Some(None),
            "auto" if initial == "auto" => return Some(None),
            "initial" => self.read(name, syntax, initial),
            _ => self.read(name, syntax, value.trim()),
        };
        // A value with a variable in it counts as valid, and so it never gives way to another.
        (computed.is_some() || value != text).then_some(computed)
    }

    fn read(&mut self, name: &str, syntax: Syntax, value: &str) -> Option<String> {
        let (units, lower) = (self.colors.units, value.to_ascii_lowercase());
        let number = |whole: f64| Some(units.evaluate(value, whole)?.to_string());
        // usvg knows the viewport of each copy that a `use` makes, so it is given what it can read.
        let length = |whole: f64| match value.parse::<svgtypes::Length>() {
            Ok(_) => Some(value.to_owned()),
            Err(_) => number(whole),
        };
        match syntax {
            Syntax::Color if name == "color" => {
                self.colors.current = self.colors.read(&lower)?;
                Some(hex(self.colors.current))
            }
            Syntax::Color => self.color(&lower),
            Syntax::Paint => match words(value)[..] {
                [link, ref fallback @ ..] if lower.starts_with("url(") => match fallback {
                    [] => Some(link.to_owned()),
                    [color, ..] => Some(format!("{link} {}", self.paint(color)?)),
                },
                _ => self.paint(value),
            },
            Syntax::FontSize => match units.evaluate(value, units.font_size) {
                Some(size) => {
                    self.colors.units.font_size = size;
                    length(units.font_size)
                }
                None => Some(lower),
            },
            Syntax::Fraction if value.ends_with(char::is_alphabetic) => None,
            Syntax::Fraction => number(1.0),
            Syntax::Width => length(self.viewport.x),
            Syntax::Height => length(self.viewport.y),
            Syntax::Length => length(self.viewport.length() / 2.0_f64.sqrt()),
            Syntax::Path => match function(value) {
                Some(("path", data)) => Some(data.trim_matches(['"', '\'']).to_owned()),
                _ => (lower == "none").then(String::new),
            },
            Syntax::Transform => transform::is_valid(name, value, units).then(|| value.to_owned()),
            Syntax::Words => {
                if name == "color-scheme" {
                    self.colors.is_dark = lower.contains("dark") && !lower.contains("light");
                }
                Some(lower)
            }
            Syntax::Link => Some(value.to_owned()),
        }
    }

    fn paint(&self, value: &str) -> Option<String> {
        let lower = value.to_ascii_lowercase();
        match lower.as_str() {
            "none" | "context-fill" | "context-stroke" => Some(lower),
            _ => self.color(&lower),
        }
    }

    fn color(&self, lower: &str) -> Option<String> {
        // SVG 1.1 lets a colour of another profile follow the one in sRGB.
        match lower.split("icc-color").next()?.trim() {
            // It is inherited as a word, and so may come to mean another colour further down.
            "currentcolor" => Some("currentColor".to_owned()),
            color => self.colors.read(color).map(hex),
        }
    }
}

fn is_style_sheet(node: Node, units: Units) -> bool {
    let is_css = |name: &str| name.is_empty() || name.eq_ignore_ascii_case("text/css");
    node.tag_name().name() == "style"
        && node.attribute("type").is_none_or(is_css)
        && (node.attribute("media")).is_none_or(|it| is_shallow(it) && media_matches(it, units))
}

fn view_box(element: Node) -> Option<DVec2> {
    let view: svgtypes::ViewBox = element.attribute("viewBox")?.parse().ok()?;
    Some(dvec2(view.w, view.h))
}

/// The width and height of a viewport that has some room to fill.
fn size_of(element: Node, units: Units, room: DVec2) -> DVec2 {
    let side = |name, whole| {
        let given = element.attribute(name).filter(|it| is_shallow(it));
        (given.and_then(|it| units.evaluate(it.trim(), whole))).unwrap_or(whole)
    };
    dvec2(side("width", room.x), side("height", room.y))
}
