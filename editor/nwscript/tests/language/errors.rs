//! What is said about scripts that are wrong.

use maquette_nwscript::Severity;

use crate::compile_with;

/// The first error must be at the `$` in the source.
#[track_caller]
fn check(marked: &str, cause: &str) {
    let compiled = compile_with(&marked.replace('$', ""), &[]);
    let error = compiled.error().expect("it should not compile");
    assert!(
        error.cause.contains(cause) && Some(error.bytes.start) == marked.find('$'),
        "{error}"
    );
    assert_eq!(compiled.bytecode, None);
}

#[test]
fn each_error_has_its_place_and_its_cause() {
    for (body, cause) in [
        ("Int(1$)\n Int(2);", "a `;` is missing"),
        ("Text($\"open);\n", "no closing quote"),
        ("Text($“curly”);", "`“` can only be in a string"),
        ("Text($\"日本\");", "a character that the game lacks"),
        ("Int($1x);", "not a number"),
        (
            "float f = $1;",
            "expected `float`, and this is `int`. Write a decimal point",
        ),
        ("Int(1 $< 2.0);", "cannot take `int` and `float`"),
        ("int n; $n += 0.5;", "expected `int`"),
        ("if ($\"\") {}", "expected `int`"),
        ("$say();", "Did you mean `Say`?"),
        ("int nCount; $ncount++;", "Did you mean `nCount`?"),
        ("int n; int $n;", "declared already"),
        ("$TRUE = 2;", "is a constant"),
        ("$Say() = 2;", "only a variable"),
        ("$Int();", "needs a value for `n`"),
        ("Int(1, $2);", "one argument too many"),
        ("Later(1.0, $3);", "must be a call"),
        ("vector v; v.$w = 1.0;", "has no member `w`"),
        ("$break;", "nothing here to `break`"),
        (
            "switch (1) { case 1: $continue; }",
            "nothing here to `continue`",
        ),
        ("int n; switch (n) { case $n: break; }", "needs a constant"),
        ("for ($int i; ; ) {}", "declare it on the line before"),
        ("return $1;", "returns no value"),
        ("$void v;", "no variable can be"),
    ] {
        check(&format!("void main() {{ {body} }}"), cause);
    }
    check("void main() ${ if (1) {\n}\nvoid Next() {}", "never closed");
    check("void F(); void main() { $F(); }", "no body");
    check("void F(int n); void $F(float n) {}", "other parameters");
    check("void F() {} void $F() {}", "has a body already");
    check("void $Int(int n) {}", "one of the engine's routines");
    check("int $main() { return 1; }", "must be `void main()`");
    check("int a = $b; int b; void main() {}", "no value yet");
    check("struct s { struct $s inner; };", "there is no struct `s`");
    check(
        "void main() { Int($#2DAMEMORY1#); }",
        "only a patch's installer",
    );
    check("$#define A 1", "no `#define`");
    check("#include \"$gone\"", "there is no gone.nss");
}

#[test]
fn an_error_in_an_include_names_that_file_and_counts_characters() {
    let compiled = compile_with(
        "#include \"lib\"\nvoid main() { F(); }",
        &[("lib", "\nvoid F() { /* é */ G(); }")],
    );
    assert_eq!(
        compiled.error().unwrap().to_string(),
        "lib.nss, line 2, column 20: `G` has not been declared"
    );
}

#[test]
fn several_errors_are_reported_at_once() {
    let lines = |source| {
        Vec::from_iter(
            compile_with(source, &[])
                .diagnostics
                .iter()
                .map(|it| it.line),
        )
    };
    assert_eq!(
        lines("void A() { Int(; }\nvoid B() { }\nvoid C() { if }"),
        [1, 3]
    );
    assert_eq!(
        lines("void main() {\nint n = A;\nInt(n);\nInt(B);\n}\nvoid Unused() { C(); }"),
        [2, 4, 6]
    );
}

#[test]
fn a_repeated_case_and_a_missing_return_are_only_warnings() {
    let source = "int F(int n) { switch (n) { case 1: case 1: return 1; } }
        int G() { while (TRUE) { switch (1) { default: return 1; } } } void main() {}";
    let compiled = compile_with(source, &[]);
    assert_eq!(
        Vec::from_iter(compiled.diagnostics.iter().map(|it| (it.severity, it.line))),
        [(Severity::Warning, 1); 2]
    );
    assert!(compiled.bytecode.is_some());
}

#[test]
fn nesting_includes_and_growth_are_limited() {
    let cause = |source: &str, includes: &[_]| {
        compile_with(source, includes)
            .error()
            .unwrap()
            .cause
            .clone()
    };
    for opening in [
        "(", "{", "-", "if (1) ", "Say(", "a = ", "1 ? 1 : ", "a.a", "1 + (", "[",
    ] {
        assert!(
            cause(
                &format!(
                    "void main() {{ {}",
                    format!("{opening} ").replace("a.a ", "a.").repeat(100_000)
                ),
                &[]
            )
            .contains("nested"),
            "{opening}"
        );
    }
    let chain = Vec::from_iter((0..40).map(|number| {
        (
            format!("i{number}"),
            format!("#include \"i{}\"", number + 1),
        )
    }));
    let chain = Vec::from_iter(chain.iter().map(|(name, text)| (&**name, &**text)));
    assert!(cause("#include \"i0\"", &chain).contains("over 32 deep"));

    let doubling = |count| {
        String::from_iter((0..count).map(|n| format!("struct s{} {{ struct s{n} a, b; }};", n + 1)))
    };
    assert!(
        cause(&format!("struct s0 {{ int n; }}; {}", doubling(40)), &[]).contains("a struct holds")
    );
    let huge = format!(
        "struct s0 {{ int n; }}; {} void main() {{ {} }}",
        doubling(13),
        "{ struct s13 v; }".repeat(5000)
    );
    assert!(cause(&huge, &[]).contains("over 16 MiB"));
}

#[test]
fn scripts_with_words_swapped_at_random_never_panic() {
    let source = "struct s { int n ; vector v ; } ; int g = 1 ; struct s F ( int a , float b = 1.0 ) { struct s r ; \
        switch ( a ) { case 1 : int x = 2 ; break ; default : return r ; } return r ; } void main ( ) { int i ; \
        for ( i = 0 ; i < 3 && g ; i ++ ) { Later ( 1.0 , Int ( F ( i ) . n ) ) ; g += i ? 1 : 2 ; continue ; } }";
    let words = Vec::from_iter(source.split(' '));
    let mut compiled_count = 0;
    for seed in 0..20_000 {
        let (mut random, mut changed) = (fastrand::Rng::with_seed(seed), words.clone());
        for _ in 0..random.usize(1..3) {
            changed[random.usize(..words.len())] = random
                .choice([words[random.clone().usize(..words.len())], ""])
                .unwrap();
        }
        let compiled = compile_with(&changed.join(" "), &[]);
        compiled_count += usize::from(compiled.bytecode.is_some());
        assert!(
            compiled.bytecode.is_none() || compiled.error().is_none(),
            "seed {seed}"
        );
    }
    assert!(compiled_count > 100);
}
