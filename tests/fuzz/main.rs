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

/// Each is an input that once made its parser panic, hang or run out of memory.
#[test]
fn no_finding_comes_back() {
    let findings = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap();
    for path in findings.map(|entry| entry.unwrap().path()) {
        let parser = parsers::ALL
            .iter()
            .find(|(name, _)| path.extension().unwrap() == *name);
        let (_, parse) = parser.expect("a finding's extension names its parser");
        let bytes = std::fs::read(&path).unwrap();
        assert!(
            std::panic::catch_unwind(|| parse(&bytes)).is_ok(),
            "{}",
            path.display()
        );
    }
}
