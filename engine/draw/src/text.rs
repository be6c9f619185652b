//! Fonts, and text that has been shaped with them.

use std::{
    cell::{RefCell, RefMut},
    fmt,
    rc::Rc,
    sync::Arc,
};

use cosmic_text::{Buffer, FontSystem, fontdb};
use glam::Vec2;
use maquette_geom::Rect;

/// The built-in fonts. The interface shapes with them and the renderer rasterises from them.
pub struct Fonts {
    system: RefCell<FontSystem>,
}

impl Fonts {
    pub fn system(&self) -> RefMut<'_, FontSystem> {
        self.system.borrow_mut()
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
        ] {
            database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        }
        database.set_sans_serif_family("Inter");
        let system = FontSystem::new_with_locale_and_db("en-US".to_owned(), database);
        Self {
            system: RefCell::new(system),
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

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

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
