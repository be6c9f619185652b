//! Fonts, and text that has been shaped with them.

use std::{
    cell::{Cell, RefCell, RefMut},
    collections::HashMap,
    fmt, mem,
    rc::Rc,
    sync::Arc,
};

use cosmic_text::{
    Attrs, Buffer, Ellipsize, EllipsizeHeightLimit, Family, FontSystem, Metrics, Shaping, Weight,
    Wrap, fontdb,
};
use glam::Vec2;
use maquette_geom::Rect;

const TEXT_FAMILY: &str = "Inter";
const CODE_FAMILY: &str = "JetBrains Mono";
const ICON_FAMILY: &str = "lucide";
const LOCALE: &str = "en-US";

/// The built-in fonts. The interface shapes with them and the renderer rasterises from them.
pub struct Fonts {
    system: RefCell<FontSystem>,
    shaped: RefCell<ShapeCache>,
    fallback: Cell<Fallback>,
}

/// The system's fonts can take seconds to list, so that waits until some text needs them.
#[derive(Clone, Copy, Default, PartialEq)]
enum Fallback {
    #[default]
    Unneeded,
    Needed,
    AskedFor,
}

/// The fonts that are installed on this machine.
pub struct SystemFonts(fontdb::Database);

impl SystemFonts {
    /// This is work for another thread.
    pub fn list() -> Self {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        Self(database)
    }
}

/// A face at a size in whole physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font {
    /// The weight, or the icons.
    pub face: Face,
    /// The height of an em.
    pub size: u16,
}

/// The fonts that are built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// Inter at weight 400.
    Regular,
    /// Inter at weight 500.
    Medium,
    /// Inter at weight 600.
    SemiBold,
    /// JetBrains Mono, whose characters are all as wide.
    Code,
    /// Its characters are those of [`Icon`](crate::Icon).
    Icons,
}

/// What becomes of text that is wider than so many physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overflow {
    /// It stays on one line, however long.
    Extend,
    /// It is cut short with an ellipsis.
    Ellipsis(u32),
    /// It goes on to further lines.
    Wrap(u32),
}

/// Two generations, so that text in use survives while the rest is dropped in bulk.
#[derive(Default)]
struct ShapeCache {
    young: HashMap<(String, Font, Overflow), Text>,
    old: HashMap<(String, Font, Overflow), Text>,
}

impl Fonts {
    const GENERATION: usize = 1024;
    /// No window has room for more, and shaping a pasted megabyte would stall a frame.
    const MOST_CHARACTERS: usize = 4096;

    /// The font system, for a renderer to draw glyphs with. Drop it before shaping any text.
    pub fn system(&self) -> RefMut<'_, FontSystem> {
        self.system.borrow_mut()
    }

    /// True once, after the first text that the built-in fonts lack a character of.
    pub fn wants_system_fonts(&self) -> bool {
        let is_needed = self.fallback.get() == Fallback::Needed;
        if is_needed {
            self.fallback.set(Fallback::AskedFor);
        }
        is_needed
    }

    /// Text that was shaped before keeps its missing characters until it is shaped again.
    pub fn fall_back_on(&mut self, SystemFonts(installed): SystemFonts) {
        // Our own faces keep their ids, by which the renderer knows their glyphs.
        let mut database = self.system.get_mut().db().clone();
        let is_ours = |face: &fontdb::FaceInfo| {
            face.families
                .iter()
                .any(|(name, _)| [TEXT_FAMILY, CODE_FAMILY, ICON_FAMILY].contains(&name.as_str()))
        };
        for face in installed.faces().filter(|face| !is_ours(face)) {
            database.push_face_info(face.clone());
        }
        *self.system.get_mut() = FontSystem::new_with_locale_and_db(LOCALE.to_owned(), database);
        self.shaped.take();
    }

    /// Shapes text, or returns a clone of what the same arguments gave recently.
    pub fn shape(&self, text: &str, font: Font, overflow: Overflow) -> Text {
        // The shaper takes one paragraph to a line, and panics at some separators within one.
        let printable = text
            .chars()
            .take(Self::MOST_CHARACTERS)
            .map(|character| match character {
                '\n' if matches!(overflow, Overflow::Wrap(_)) => character,
                '\u{2028}' | '\u{2029}' => ' ',
                _ if character.is_control() => ' ',
                _ => character,
            });
        let key = (printable.collect::<String>(), font, overflow);
        let mut cache = self.shaped.borrow_mut();
        if let Some(text) = cache.young.get(&key) {
            return text.clone();
        }
        let text = cache
            .old
            .remove(&key)
            .unwrap_or_else(|| self.shape_afresh(&key.0, font, overflow));
        if cache.young.len() == Self::GENERATION {
            cache.old = mem::take(&mut cache.young);
        }
        cache.young.insert(key, text.clone());
        text
    }

    fn shape_afresh(&self, text: &str, font: Font, overflow: Overflow) -> Text {
        let (family, weight) = match font.face {
            Face::Regular => (Family::SansSerif, Weight::NORMAL),
            Face::Medium => (Family::SansSerif, Weight::MEDIUM),
            Face::SemiBold => (Family::SansSerif, Weight::SEMIBOLD),
            Face::Code => (Family::Name(CODE_FAMILY), Weight::NORMAL),
            Face::Icons => (Family::Name(ICON_FAMILY), Weight::NORMAL),
        };
        let mut buffer =
            Buffer::new_empty(Metrics::new(font.size.max(1).into(), font.line_height()));
        match overflow {
            Overflow::Extend => buffer.set_wrap(Wrap::None),
            Overflow::Ellipsis(width) => {
                buffer.set_wrap(Wrap::None);
                buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(1)));
                buffer.set_size(Some(width as f32), None);
            }
            Overflow::Wrap(width) => {
                buffer.set_wrap(Wrap::WordOrGlyph);
                buffer.set_size(Some(width as f32), None);
            }
        }
        // Right-to-left text would otherwise go to the far end of the width, outside `Text::ink`.
        let align = Some(cosmic_text::Align::Left);
        buffer.set_text(
            text,
            &Attrs::new().family(family).weight(weight),
            Shaping::Advanced,
            align,
        );
        buffer.shape_until_scroll(&mut self.system(), false);
        let mut glyphs = buffer.layout_runs().flat_map(|run| run.glyphs);
        if self.fallback.get() == Fallback::Unneeded && glyphs.any(|glyph| glyph.glyph_id == 0) {
            self.fallback.set(Fallback::Needed);
        }
        Text::new(buffer)
    }
}

impl Font {
    /// In whole physical pixels. An icon's box is square.
    pub fn line_height(self) -> f32 {
        let size = f32::from(self.size.max(1));
        match self.face {
            Face::Icons => size,
            _ => (size * 1.35).round(),
        }
    }
}

impl Default for Fonts {
    fn default() -> Self {
        // cosmic-text's other constructors scan the system's fonts, which can take seconds.
        let mut database = fontdb::Database::new();
        for bytes in [
            maquette_fonts::REGULAR,
            maquette_fonts::MEDIUM,
            maquette_fonts::SEMIBOLD,
            lucide_icons::LUCIDE_FONT_BYTES,
            maquette_fonts::CODE,
        ] {
            database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        }
        database.set_sans_serif_family(TEXT_FAMILY);
        let system = FontSystem::new_with_locale_and_db(LOCALE.to_owned(), database);
        Self {
            system: RefCell::new(system),
            shaped: RefCell::default(),
            fallback: Cell::default(),
        }
    }
}

/// Shaped glyphs, in physical pixels. Cheap to clone, and equal only to its clones.
#[derive(Clone)]
pub struct Text {
    buffer: Rc<Buffer>,
    size: Vec2,
}

impl Text {
    /// Takes a buffer that has already been shaped.
    pub fn new(buffer: Buffer) -> Self {
        let size = buffer.layout_runs().fold(Vec2::ZERO, |size, run| {
            size.max(Vec2::new(run.line_w, run.line_top + run.line_height))
        });
        Self {
            buffer: Rc::new(buffer),
            size,
        }
    }

    /// The shaped glyphs, for a renderer.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// The size of its box, in physical pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The box outside which nothing is drawn. It leaves room for accents and overhangs.
    pub fn ink(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size).expanded((self.buffer.metrics().font_size * 0.15).ceil())
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.buffer, &other.buffer)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.buffer.lines.iter().map(|line| line.text()))
            .finish()
    }
}
