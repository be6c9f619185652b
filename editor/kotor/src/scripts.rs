//! Compiling the scripts that a document holds, with the includes and the routines of its game.

use std::sync::Arc;

use maquette_nwscript::{Compiled, Compiler, Engine, Includes, Source};
use maquette_scene::decode_text;

use crate::{
    Library,
    formats::{Game, ResName, ResType, encode, is_storable},
};

/// The resref of the file in which a game declares its routines.
pub const ROUTINES: &str = "nwscript";

/// The scripts that a new one can start as, each under a title. The second is the plain condition.
pub const SCRIPT_TEMPLATES: [(&str, &str); 8] = [
    ("An action", include_str!("scripts/action.nss")),
    ("A condition", include_str!("scripts/condition.nss")),
    (
        "If the player has an item",
        include_str!("scripts/has_item.nss"),
    ),
    (
        "If a quest has reached a stage",
        include_str!("scripts/quest_stage.nss"),
    ),
    (
        "Move the journal on, once",
        include_str!("scripts/trigger.nss"),
    ),
    (
        "Give an item and credits",
        include_str!("scripts/reward.nss"),
    ),
    (
        "Unlock and open a door",
        include_str!("scripts/open_door.nss"),
    ),
    ("Spawn a creature", include_str!("scripts/spawn.nss")),
];

/// The bytes to store a script's text as. It keeps the line endings of its `old` bytes, and a new script
/// has those of Windows. Text that the game's code page lacks is kept, as UTF-8.
pub fn script_bytes(text: &str, old: &[u8]) -> Vec<u8> {
    let first_end = old.iter().position(|&byte| byte == b'\n');
    let text = match first_end.is_none_or(|end| old[..end].ends_with(b"\r")) {
        true => &text.replace('\n', "\r\n"),
        false => text,
    };
    // Windows-1252 is only told from other encodings by guessing, so it is used only if it reads back.
    let narrow = is_storable(text).then(|| encode(text));
    let narrow = narrow
        .filter(|bytes| bytes.is_ascii() || decode_text(bytes.clone()) == text.replace('\r', ""));
    narrow.unwrap_or_else(|| text.into())
}

/// The game whose routines these are. Scripts for the second have 105 more.
pub fn game_of_engine(engine: &Engine) -> Game {
    if engine.routine_count() > 800 {
        Game::K2
    } else {
        Game::K1
    }
}

impl Library {
    /// A compiler with the game's routines. The error is a sentence without its full stop.
    pub fn compiler(&self) -> Result<Compiler, String> {
        let source = self.find_source(ROUTINES).ok_or(
            "scripts are compiled with the game's nwscript.nss, and there is none: choose an installation",
        )?;
        Engine::new(source)
            .map(Arc::new)
            .map(Compiler::new)
            .map_err(|error| error.to_string())
    }

    /// The source of the script with a resref.
    pub fn find_source(&self, stem: &str) -> Option<Source> {
        let name = ResType::NSS.named(stem);
        Some(Source::new(
            name.to_string(),
            decode_text(self.get(&name)?.to_vec()),
        ))
    }

    /// Compiles each of the document's scripts whose compiled form is missing or out of date. That is
    /// so of one that has been edited, or that includes one which has. The rest keep their bytes.
    pub(crate) fn compile_stale_scripts(&self) -> Result<Vec<(ResName, Compiled)>, String> {
        let is_edited = |stem: &str| self.edited.contains_key(&ResType::NSS.named(stem));
        let mut sources = self.names();
        sources.retain(|name| name.kind() == ResType::NSS && name.stem() != ROUTINES);
        let is_stale =
            |name: &ResName| is_edited(name.stem()) || !self.has(&ResType::NCS.named(name.stem()));
        if !sources.iter().any(|name| is_edited(name.stem())) {
            sources.retain(is_stale);
        }
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let mut compiler = self.compiler()?;
        let compiled = sources.into_iter().filter_map(|name| {
            let compiled = compiler.compile(self.find_source(name.stem())?, self);
            (is_stale(&name) || compiled.includes.iter().any(|stem| is_edited(stem)))
                .then_some((name, compiled))
        });
        Ok(compiled.collect())
    }

    /// Whether the module has a resource or, for a compiled script, will have once it is built.
    pub(crate) fn will_have(&self, name: &ResName) -> bool {
        self.has(name)
            || name.kind() == ResType::NCS && self.held(&ResType::NSS.named(name.stem())).is_some()
    }
}

impl Includes for Library {
    fn find(&self, name: &str) -> Option<Source> {
        self.find_source(name)
    }
}
