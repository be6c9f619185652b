//! The fonts that documents can use: the built-in ones, and those that are installed.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use cosmic_text::{
    FontSystem,
    fontdb::{self, Database, FaceInfo, Family, ID, Stretch, Style, Weight},
};

/// The family that every copy of the program has.
pub const BUILT_IN: &str = "Inter";

const BUILT_IN_FIXED: &str = "JetBrains Mono";

/// The names that CSS gives to kinds of font, each with the families that are tried for it.
#[rustfmt::skip]
const GENERIC: [(&str, &[&str]); 6] = [
    ("sans-serif", &["Noto Sans", "DejaVu Sans", "Arial", "Helvetica", "Liberation Sans", BUILT_IN]),
    ("serif", &["Noto Serif", "DejaVu Serif", "Times New Roman", "Times", "Liberation Serif"]),
    ("monospace", &["DejaVu Sans Mono", "Noto Sans Mono", "Consolas", "Menlo", BUILT_IN_FIXED]),
    ("cursive", &["Comic Sans MS", "Apple Chancery", "Z003"]),
    ("fantasy", &["Impact", "Papyrus"]),
    ("system-ui", &["Segoe UI", "Cantarell"]),
];

/// Families whose letters have the same widths, so that each can stand in for the others.
#[rustfmt::skip]
const ALIKE: [&[&str]; 3] = [
    &["Arial", "Helvetica", "Liberation Sans", "Arimo", "Nimbus Sans"],
    &["Times New Roman", "Times", "Liberation Serif", "Tinos", "Nimbus Roman"],
    &["Courier New", "Courier", "Liberation Mono", "Cousine", "Nimbus Mono PS"],
];

static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| Mutex::new(Library::new()));

/// A face's number, which lasts as long as the program does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaceId(pub usize);

/// The face that is wanted.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// The names of families, with commas between them.
    pub font: &'a str,
    /// From 1 to 1,000.
    pub weight: u16,
    /// Whether it slants.
    pub italic: bool,
    /// From 0 for the narrowest, through 4 for normal, to 8 for the widest.
    pub width: usize,
}

/// The file that a face is in.
pub struct FaceFile {
    font: Arc<cosmic_text::Font>,
    /// Which of the file's faces it is.
    pub index: u32,
}

pub(crate) struct Library {
    pub system: FontSystem,
    has_installed_fonts: bool,
    /// Each family's name as it is spelled, by that in lower case.
    families: HashMap<String, String>,
    faces: Vec<ID>,
    fallbacks: HashMap<char, Option<ID>>,
}

/// The nearest face that there is. A missing family gives way to a sans-serif one.
pub fn select(query: Query) -> FaceId {
    let mut library = Library::lock();
    let face = library.select(query).id;
    library.number(face)
}

/// A face that has a character.
pub fn with_character(character: char) -> Option<FaceId> {
    let mut library = Library::lock();
    let face = library.with_character(character)?;
    Some(library.number(face))
}

/// Reads a face's file.
pub fn file(face: FaceId) -> Option<FaceFile> {
    let mut library = Library::lock();
    let info = library.system.db().face(*library.faces.get(face.0)?)?;
    let (id, weight, index) = (info.id, info.weight, info.index);
    Some(FaceFile {
        font: library.system.get_font(id, weight)?,
        index,
    })
}

/// The first family of a list, if that is not installed and nothing with its widths is.
pub fn missing(font: &str) -> Option<&str> {
    let first = names(font).next().filter(|name| generic(name).is_none())?;
    Library::lock().family(first).is_none().then_some(first)
}

/// The names of all the families, in order. The first call can take seconds.
pub fn families() -> Vec<String> {
    let mut library = Library::lock();
    library.add_installed_fonts();
    let names = library
        .system
        .db()
        .faces()
        .filter_map(|face| face.families.first());
    let names = BTreeSet::from_iter(names.map(|(name, _)| (name.to_lowercase(), name)));
    names.into_iter().map(|(_, name)| name.clone()).collect()
}

/// The names in a list of families, without their quotes.
pub fn names(font: &str) -> impl Iterator<Item = &str> {
    let names = font
        .split(',')
        .map(|name| name.trim().trim_matches(['"', '\'']));
    names.filter(|name| !name.is_empty())
}

/// Whether a name is that of a kind of font, such as `serif`.
pub fn is_generic(name: &str) -> bool {
    generic(name).is_some()
}

fn generic(name: &str) -> Option<&'static [&'static str]> {
    let name = if name.eq_ignore_ascii_case("sans") {
        "sans-serif"
    } else {
        name
    };
    let found = GENERIC
        .iter()
        .find(|(kind, _)| kind.eq_ignore_ascii_case(name));
    found.map(|&(_, families)| families)
}

impl AsRef<[u8]> for FaceFile {
    fn as_ref(&self) -> &[u8] {
        self.font.data()
    }
}

impl Library {
    pub fn lock() -> MutexGuard<'static, Self> {
        LIBRARY.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new() -> Self {
        let mut database = Database::new();
        for bytes in [
            maquette_fonts::REGULAR,
            maquette_fonts::MEDIUM,
            maquette_fonts::SEMIBOLD,
            maquette_fonts::CODE,
        ] {
            database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        }
        Self {
            families: families_of(&database),
            system: system_of(database),
            has_installed_fonts: false,
            faces: Vec::new(),
            fallbacks: HashMap::new(),
        }
    }

    /// Returns whether they were not there before.
    pub fn add_installed_fonts(&mut self) -> bool {
        if std::mem::replace(&mut self.has_installed_fonts, true) {
            return false;
        }
        let (mut database, mut installed) = (self.system.db().clone(), Database::new());
        installed.load_system_fonts();
        // Text in a built-in family must look the same on every machine.
        let is_new = |face: &&FaceInfo| {
            (face.families.iter())
                .all(|(name, _)| !self.families.contains_key(&name.to_lowercase()))
        };
        let mut faces = Vec::from_iter(installed.faces().filter(is_new));
        faces.sort_by_key(|face| &face.post_script_name);
        for face in faces {
            database.push_face_info(face.clone());
        }
        self.families = families_of(&database);
        self.system = system_of(database);
        true
    }

    pub fn select(&mut self, query: Query) -> FaceInfo {
        #[rustfmt::skip]
        const WIDTHS: [Stretch; 9] = [
            Stretch::UltraCondensed, Stretch::ExtraCondensed, Stretch::Condensed,
            Stretch::SemiCondensed, Stretch::Normal, Stretch::SemiExpanded,
            Stretch::Expanded, Stretch::ExtraExpanded, Stretch::UltraExpanded,
        ];
        let family = names(query.font)
            .chain(["sans-serif"])
            .find_map(|name| self.family(name));
        let database = self.system.db();
        let id = database.query(&fontdb::Query {
            families: &[Family::Name(family.as_deref().unwrap_or(BUILT_IN))],
            weight: Weight(query.weight),
            stretch: WIDTHS[query.width.min(8)],
            style: if query.italic {
                Style::Italic
            } else {
                Style::Normal
            },
        });
        id.and_then(|id| database.face(id))
            .expect("every known family has a face")
            .clone()
    }

    /// The family that a name stands for on this machine.
    fn family(&mut self, name: &str) -> Option<String> {
        if !self.families.contains_key(&name.to_lowercase()) {
            self.add_installed_fonts();
        }
        let alike = ALIKE
            .into_iter()
            .find(|it| it.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let others = generic(name).or(alike).unwrap_or_default();
        let mut candidates = [&name].into_iter().chain(others);
        candidates
            .find_map(|name| self.families.get(&name.to_lowercase()))
            .cloned()
    }

    fn with_character(&mut self, character: char) -> Option<ID> {
        if let Some(&known) = self.fallbacks.get(&character) {
            return known;
        }
        let usual = self
            .select(Query {
                font: "sans-serif",
                weight: 400,
                italic: false,
                width: 4,
            })
            .id;
        let mut faces = Vec::from_iter(self.system.db().faces());
        faces.sort_by_key(|it| {
            (
                it.id != usual,
                it.style != Style::Normal,
                it.weight.0.abs_diff(400),
            )
        });
        let faces = Vec::from_iter(faces.into_iter().map(|face| (face.id, face.weight)));
        let found = faces.into_iter().find_map(|(id, weight)| {
            let font = self.system.get_font(id, weight)?;
            (font.as_swash().charmap().map(character) != 0).then_some(id)
        });
        self.fallbacks.insert(character, found);
        found
    }

    fn number(&mut self, face: ID) -> FaceId {
        FaceId(
            self.faces
                .iter()
                .position(|&known| known == face)
                .unwrap_or_else(|| {
                    self.faces.push(face);
                    self.faces.len() - 1
                }),
        )
    }
}

fn families_of(database: &Database) -> HashMap<String, String> {
    let names = database.faces().flat_map(|face| &face.families);
    names
        .map(|(name, _)| (name.to_lowercase(), name.clone()))
        .collect()
}

fn system_of(database: Database) -> FontSystem {
    FontSystem::new_with_locale_and_db("en-US".to_owned(), database)
}
