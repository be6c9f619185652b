//! What an editor is told about a script that is being typed.

use maquette_nwscript::{
    Source,
    assist::{Highlight, call_at, highlights, is_in_prose, locals, symbols},
};

const SCRIPT: &str = "// Adds.\n// Twice.\nint Add(int a, vector v = [1.0, 2.0]);\nstruct Pair { int x; };\nstruct Pair pair;\n\
/* int Hidden();\n   int Gone; */ // /*\nvoid Old() {\n  int stale;\n}\nvoid main(int given) {\n  string name = \"/*\";\n  Add(Abs(1, 2), [3.0, ";

#[test]
fn lines_have_the_same_colours_wherever_the_view_starts() {
    let whole = highlights(SCRIPT, 0..SCRIPT.len());
    assert_eq!(
        whole[2..4],
        [(19..22, Highlight::Keyword), (23..26, Highlight::Function)]
    );
    for (start, _) in SCRIPT.match_indices('\n') {
        let mut part = highlights(SCRIPT, start + 1..SCRIPT.len());
        part.retain(|(bytes, _)| bytes.end > start);
        assert!(
            part.iter()
                .eq(whole.iter().filter(|(bytes, _)| bytes.end > start)),
            "from {start}"
        );
    }
}

#[test]
fn an_unfinished_script_still_has_its_names_and_its_open_call() {
    let found = symbols(&Source::new("a.nss", SCRIPT));
    assert_eq!(
        Vec::from_iter(found.iter().map(|symbol| &symbol.name)),
        ["Add", "pair", "Old", "main"]
    );
    assert_eq!(
        found[0].parameters.as_deref().unwrap(),
        ["int a", "vector v = [1.0, 2.0]"]
    );
    assert_eq!(found[0].comment, "Adds.\nTwice.");
    let near = locals(SCRIPT, SCRIPT.len(), "a.nss");
    assert_eq!(
        Vec::from_iter(near.iter().map(|symbol| &symbol.name)),
        ["name", "given", "main"]
    );
    assert_eq!(call_at(SCRIPT, SCRIPT.len()), Some(("Add", 1)));
    assert_eq!(
        ["Gone", "stale"].map(|word| is_in_prose(SCRIPT, SCRIPT.find(word).unwrap() + 2)),
        [true, false]
    );
}
