//! How closely a command's title answers what the user has typed.

/// Words that people use for the same thing, some of them from other editors.
const SYNONYMS: &[&[&str]] = &[
    &["conversation", "dialog", "dialogue", "dlg", "talk"],
    &["delete", "remove", "erase", "eraser", "clear"],
    &["duplicate", "clone", "copy"],
    &["add", "new", "create", "insert", "make"],
    &["settings", "preferences", "options", "configuration"],
    &["shortcuts", "hotkeys", "keys", "keymap", "bindings"],
    &["manual", "docs", "documentation", "help"],
    &["tour", "tutorial", "guide", "lesson"],
    &["walkmesh", "navmesh", "navigation", "wok", "pathfinding"],
    &["move", "translate", "grab"],
    &["rotate", "turn", "spin"],
    &["scale", "resize", "size"],
    &["flip", "mirror", "reflect"],
    &["union", "join", "merge", "weld", "combine"],
    &["subtract", "difference", "carve", "boolean"],
    &["cube", "box", "block"],
    &["sphere", "ball"],
    &["circle", "ellipse", "oval"],
    &["rectangle", "square"],
    &["joint", "bone", "armature", "skeleton", "rig"],
    &["clip", "animation", "animate", "action"],
    &["key", "keyframe"],
    &["creature", "npc", "enemy", "monster"],
    &["light", "lamp", "lighting"],
    &["bake", "lightmap"],
    &["terrain", "landscape", "land", "ground", "heightmap"],
    &["frame", "focus", "fit"],
    &["ruler", "measure", "distance"],
    &["fill", "bucket"],
    &["picker", "eyedropper"],
    &["prefab", "instance", "linked"],
    &["play", "test", "run"],
    &["quit", "exit"],
    &["open", "load"],
    &["pack", "packs", "download", "addon"],
    &["problems", "errors", "warnings", "issues"],
    &["hierarchy", "outliner", "tree"],
    &["inspector", "properties"],
    &["image", "picture", "photo", "texture"],
];

/// The ways in which a query can match, from the closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Title,
    WholeWords,
    StartOfTitle,
    StartsOfWords,
    Synonyms,
    Anywhere,
    /// The letters are in the title in order, with others between them.
    Letters,
}

impl Match {
    /// How a lower-case query matches a title, if it does. `context` is the command's menu and name.
    pub fn of(query: &str, title: &str, context: &str) -> Option<Self> {
        let title = title.to_lowercase();
        let all = format!("{title} {}", context.to_lowercase());
        let each = |test: &dyn Fn(&str) -> bool| query.split_whitespace().all(test);
        let starts_a_word = |part: &str| words(&title).any(|word| word.starts_with(part));
        let has_synonym = |part: &str| {
            let mut groups = SYNONYMS.iter().filter(|group| group.contains(&part));
            groups.any(|group| words(&title).any(|word| group.contains(&word)))
        };
        let mut letters = title.chars();
        let tests = [
            (Self::Title, title.trim_end_matches('…') == query),
            (
                Self::WholeWords,
                each(&|part| words(&title).any(|word| word == part)),
            ),
            (Self::StartOfTitle, title.starts_with(query)),
            (Self::StartsOfWords, each(&starts_a_word)),
            (
                Self::Synonyms,
                each(&|part| starts_a_word(part) || has_synonym(part)),
            ),
            (
                Self::Anywhere,
                each(&|part| all.contains(part) || has_synonym(part)),
            ),
            (
                Self::Letters,
                query
                    .chars()
                    .all(|wanted| letters.any(|letter| letter == wanted)),
            ),
        ];
        tests
            .into_iter()
            .find_map(|(closeness, passes)| passes.then_some(closeness))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
}
