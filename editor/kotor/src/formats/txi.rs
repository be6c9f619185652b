//! TXI: lines of keywords that say how a texture is used.

use maquette_scene::decode_text;

/// The keywords whose value is another texture.
const LINKS: [&str; 3] = ["envmaptexture", "bumpyshinytexture", "bumpmaptexture"];

/// Every line that has anything on it, as a keyword in lower case and the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Txi(pub Vec<(String, String)>);

impl Txi {
    /// Reads a file's bytes. Any text will do.
    pub fn read(bytes: &[u8]) -> Self {
        let text = decode_text(bytes.to_vec()).replace('\0', " ");
        let lines = text.lines().filter_map(|line| {
            let mut words = line.split_whitespace();
            Some((
                words.next()?.to_ascii_lowercase(),
                Vec::from_iter(words).join(" "),
            ))
        });
        Self(lines.collect())
    }

    /// What follows a keyword, which is given in lower case.
    pub fn get(&self, keyword: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(known, _)| known == keyword)
            .map(|(_, value)| value.as_str())
    }

    /// Whether a keyword has this value, in either case.
    pub fn says(&self, keyword: &str, value: &str) -> bool {
        self.get(keyword)
            .is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    /// The other textures that it needs.
    pub fn textures(&self) -> impl Iterator<Item = &str> {
        LINKS
            .iter()
            .filter_map(|keyword| self.get(keyword))
            .filter(|name| !name.is_empty())
    }

    /// The columns and rows of an animated texture's frames.
    pub fn frames(&self) -> Option<(usize, usize)> {
        let count = |keyword| {
            self.get(keyword)?
                .parse()
                .ok()
                .filter(|count| (1..=256).contains(count))
        };
        count("numx")
            .zip(count("numy"))
            .filter(|_| self.says("proceduretype", "cycle"))
    }
}
