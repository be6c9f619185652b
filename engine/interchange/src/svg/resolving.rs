//! Runs usvg, with our fonts and with no way to open a file.

use std::{io::Read, sync::Arc};

use flate2::read::GzDecoder;
use maquette_text::fonts::{self, FaceId, Query};
use usvg::{
    Font, FontData, FontFamily, FontKey, FontResolver, FontStyle, ImageHrefResolver, roxmltree,
};

use super::{DEEPEST, css::DEFAULT_FONT_SIZE, direction};

/// usvg's tree for some text.
pub fn resolve(text: &str) -> Result<usvg::Tree, usvg::Error> {
    resolve_xml(&roxmltree::Document::parse(text)?)
}

pub fn resolve_xml(xml: &roxmltree::Document) -> Result<usvg::Tree, usvg::Error> {
    let options = usvg::Options {
        font_size: DEFAULT_FONT_SIZE as f32,
        max_depth: 3 * DEEPEST as u32,
        ..Default::default()
    };
    let decode = ImageHrefResolver::default_data_resolver();
    let resolvers = usvg::Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: Box::new(move |media_type, bytes, options, resolvers| {
                let bytes = if is_packed(&bytes) {
                    Arc::new(unpack(&bytes).ok()?)
                } else {
                    bytes
                };
                // usvg would unpack a second layer without a limit.
                decode(
                    media_type,
                    Some(bytes).filter(|it| !is_packed(it))?,
                    options,
                    resolvers,
                )
            }),
            resolve_string: Box::new(|_, _, _| None),
        },
        font: &Fonts,
    };
    let spelled = direction::spelled_out(xml);
    let spelled = spelled
        .as_deref()
        .and_then(|text| roxmltree::Document::parse(text).ok());
    match &spelled {
        Some(xml) => usvg::Tree::from_xmltree(xml, &options, &resolvers),
        None => usvg::Tree::from_xmltree(xml, &options, &resolvers),
    }
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B])
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, String> {
    const MOST_MIB: u64 = 256;
    let mut plain = Vec::new();
    GzDecoder::new(packed)
        .take((MOST_MIB << 20) + 1)
        .read_to_end(&mut plain)
        .map_err(|_| "its gzip compression is damaged")?;
    (plain.len() as u64 <= MOST_MIB << 20)
        .then_some(plain)
        .ok_or(format!("it unpacks to over {MOST_MIB} MiB"))
}

/// A font's families, as a text node lists them.
pub fn family_list(font: &Font) -> String {
    let name = |family: &FontFamily| match family {
        FontFamily::Named(name) => name.clone(),
        generic => generic.to_string(),
    };
    Vec::from_iter(font.families().iter().map(name)).join(", ")
}

struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let face = fonts::select(Query {
            font: &family_list(font),
            weight: font.weight(),
            italic: font.style() != FontStyle::Normal,
            width: font.stretch() as usize,
        });
        Some(FontKey(face.0 as u64))
    }

    fn select_fallback(&self, character: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        fonts::with_character(character).map(|face| FontKey(face.0 as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let file = fonts::file(FaceId(key.0 as usize))?;
        let index = file.index;
        Some(FontData::new(file, index))
    }
}
