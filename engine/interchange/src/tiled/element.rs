//! The one model behind both syntaxes: a tree with the tags and attributes of TMX.

use std::{path::Path, str::FromStr, sync::Arc};

use maquette_geom::Color;
use maquette_scene::FileError;

use super::{json, xml};

#[derive(Clone, Debug, Default)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    pub text: String,
    /// One that is made for an export has none.
    pub origin: Option<(Arc<Path>, Place)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Text {
        line: usize,
        column: usize,
    },
    /// Such as `layers[2].objects[0]`.
    JsonPath(String),
}

/// What an attribute's text stands for, which JSON and fields must know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Flag,
    Number,
    Text,
}

impl Sort {
    pub fn of(attribute: &str) -> Self {
        match attribute {
            "visible"
            | "locked"
            | "infinite"
            | "repeatx"
            | "repeaty"
            | "wrap"
            | "bold"
            | "italic"
            | "underline"
            | "strikeout"
            | "kerning"
            | "hflip"
            | "vflip"
            | "rotate"
            | "preferuntransformed" => Self::Flag,
            "id" | "gid" | "firstgid" | "x" | "y" | "width" | "height" | "rotation" | "opacity"
            | "offsetx" | "offsety" | "parallaxx" | "parallaxy" | "parallaxoriginx"
            | "parallaxoriginy" | "tilewidth" | "tileheight" | "tilecount" | "columns"
            | "margin" | "spacing" | "imagewidth" | "imageheight" | "probability" | "tile"
            | "tileid" | "duration" | "pixelsize" | "nextlayerid" | "nextobjectid"
            | "compressionlevel" | "hexsidelength" | "skewx" | "skewy" | "startx" | "starty" => {
                Self::Number
            }
            _ => Self::Text,
        }
    }
}

/// Elements are equal if they say the same in the same order, wherever they were read.
impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        (&self.tag, &self.attributes, &self.text, &self.children)
            == (&other.tag, &other.attributes, &other.text, &other.children)
    }
}

impl Element {
    pub fn new(tag: &str) -> Self {
        Self {
            tag: tag.to_owned(),
            ..Self::default()
        }
    }

    /// Reads a file's text, in whichever syntax it is. `tag` is what the file must hold.
    pub fn parse(text: &str, path: &Path, tag: &str) -> Result<Self, FileError> {
        let root = match text.trim_start().chars().next() {
            None => return Err(FileError::new(path, "it is empty")),
            Some('<') => xml::read(text, path)?,
            Some('{') => json::read(text, path, tag)?,
            Some(_) => {
                let cause = format!("it is not a Tiled {tag}: it is neither XML nor a JSON object");
                return Err(FileError::new(path, cause));
            }
        };
        if root.tag != tag {
            let cause = format!("it is not a Tiled {tag}: it holds a `{}`", root.tag);
            return Err(root.error(cause));
        }
        Ok(root)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(known, _)| known == key)?;
        Some(value)
    }

    /// An attribute, unless it is empty.
    pub fn given(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.attributes.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.attributes.retain(|(known, _)| known != key);
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Tiled 1.9 calls an object's or a tile's `type` its `class`.
    pub fn class(&self) -> Option<&str> {
        self.given("type").or(self.given("class"))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, FileError> {
        self.read(key, "a number", finite)
    }

    pub fn whole<T: FromStr>(&self, key: &str) -> Result<Option<T>, FileError> {
        self.read(key, "a whole number in its range", |text| {
            text.strip_suffix(".0").unwrap_or(text).parse().ok()
        })
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T, FileError> {
        self.whole(key)?.ok_or_else(|| self.lacks(key))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, FileError> {
        self.read(key, "1, 0, true or false", flag)
    }

    pub fn color(&self, key: &str) -> Result<Option<Color>, FileError> {
        self.read(key, "#RRGGBB or #AARRGGBB", color)
    }

    /// A polygon's or a polyline's corners.
    pub fn points(&self) -> Result<Vec<[f64; 2]>, FileError> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',')?;
            Some([finite(x)?, finite(y)?])
        };
        (self.get("points").unwrap_or_default().split_whitespace())
            .map(|pair| {
                let cause = || format!("`{}` is not a point: write X,Y", excerpt(pair));
                point(pair).ok_or_else(|| self.error(cause()))
            })
            .collect()
    }

    /// The file that it was read from.
    pub fn file(&self) -> &Path {
        self.origin.as_ref().map_or(Path::new(""), |(file, _)| file)
    }

    pub fn error(&self, cause: impl ToString) -> FileError {
        let cause = cause.to_string();
        match &self.origin {
            Some((file, Place::Text { line, column })) => {
                FileError::new(file, cause).at(*line, Some(*column))
            }
            Some((file, Place::JsonPath(path))) if !path.is_empty() => {
                FileError::new(file, format!("{path}: {cause}"))
            }
            _ => FileError::new(self.file(), cause),
        }
    }

    pub fn lacks(&self, key: &str) -> FileError {
        self.error(format!("this {} has no `{key}`", self.tag))
    }

    /// For a note.
    pub fn whereabouts(&self) -> String {
        let file = self.file().file_name().unwrap_or_default().display();
        match &self.origin {
            Some((_, Place::Text { line, .. })) => format!("line {line} of {file}"),
            Some((_, Place::JsonPath(path))) if !path.is_empty() => format!("{path} of {file}"),
            _ => file.to_string(),
        }
    }

    fn read<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, FileError> {
        let Some(text) = self.given(key) else {
            return Ok(None);
        };
        let cause = || format!("`{key}` is `{}`, and must be {expected}", excerpt(text));
        (parse(text.trim()).map(Some)).ok_or_else(|| self.error(cause()))
    }
}

pub fn finite(text: &str) -> Option<f64> {
    (text.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

pub fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

/// Tiled puts the alpha first.
pub fn color(text: &str) -> Option<Color> {
    let Color(mut channels) = text.parse().ok()?;
    if matches!(text.trim().trim_start_matches('#').len(), 4 | 8) {
        channels.rotate_left(1);
    }
    Some(Color(channels))
}

pub fn spell_color(Color([red, green, blue, alpha]): Color) -> String {
    match alpha {
        u8::MAX => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"),
    }
}

/// As much of a bad value as a message has room for.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
