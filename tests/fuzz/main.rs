//! Feeds any bytes to the parser that `PARSER` names. See docs/testing.md.
//!
//! In an ordinary build it lists the parsers or, given a folder that has `seed.mod`, sorts that
//! module's resources into seeds for theirs.

#![cfg_attr(fuzzing, no_main)]

mod parsers;
#[cfg(not(fuzzing))]
mod seeds;

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static CHOSEN: std::sync::LazyLock<parsers::Parser> = std::sync::LazyLock::new(|| {
        let name = std::env::var("PARSER").expect("PARSER is set");
        parsers::ALL
            .iter()
            .find(|(known, _)| *known == name)
            .expect("PARSER names a parser")
            .1
    });
    CHOSEN(bytes);
});

#[cfg(not(fuzzing))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args_os().nth(1) {
        Some(folder) => seeds::sow(folder.as_ref())?,
        None => parsers::ALL.iter().for_each(|(name, _)| println!("{name}")),
    }
    Ok(())
}
