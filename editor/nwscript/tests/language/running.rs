//! What scripts do when they run.

use maquette_nwscript::disassemble;

use crate::{compile_with, machine::run};

#[track_caller]
fn check(source: &str, expected: &str) {
    let compiled = compile_with(source, &[]);
    assert_eq!(compiled.error(), None);
    assert_eq!(run(&compiled.bytecode.unwrap()), expected);
}

#[track_caller]
fn check_main(body: &str, expected: &str) {
    check(&format!("void main() {{ {body} }}"), expected);
}

#[test]
fn operators_bind_and_associate_as_in_c() {
    check_main(
        "Int(2 + 3 * 4 - 6 / 2 % 2); Int(10 - 3 - 2); Int(1 << 2 + 1); Int(6 & 3 == 3);",
        "13 5 8 0",
    );
    check_main(
        "Int(1 | 6 ^ 3 & 2); Int(!0 + ~0); Int(0 ? 1 : 0 ? 2 : 3); Int(1 < 2 == 2 >= 2);",
        "5 0 3 1",
    );
    check_main(
        "int a, b = 2; a = b = 5; a *= b + 1; a <<= 1; a %= 7; Int(a); Int(a++ + ++a); Int(a--);",
        "4 10 6",
    );
}

#[test]
fn whole_numbers_wrap_at_32_bits() {
    check_main(
        "Int(2147483647 + 1); Int(0xFFFFFFFF); Int(4294967298); Int(-2147483648); Int(010);",
        "-2147483648 -1 2 -2147483648 10",
    );
    check_main(
        "Int(-7 / 2); Int(-7 % 2); Int(-8 >>> 28); Int(LEAST);",
        "-3 -1 15 -1",
    );
}

#[test]
fn floats_are_single_precision_and_mix_with_whole_numbers_only_in_arithmetic() {
    check_main(
        "Float(.5 + 1. + 2f); Float(1 / 2.0); Float(3.0 - 1); Float(16777216.0 + 1.0);",
        "3.5 0.5 2.0 16777216.0",
    );
    check_main("float f = 0.1; f += 1; Float(-f); Int(f > 1.0);", "-1.1 1");
}

#[test]
fn strings_join_compare_and_are_in_the_games_encoding() {
    check_main(
        r#"string s = "a\n"; s += "é\""; Text(s); Int(s != ""); Text("c:\x");"#,
        "a\né\" 1 c:\\x",
    );
}

#[test]
fn or_works_both_sides_out_and_and_does_not() {
    check_main(
        "Int(Say(1) || Say(2)); Int(Say(0) && Say(3)); Int(Say(4) && Say(5));",
        "say1 say2 1 say0 0 say4 say5 1",
    );
}

#[test]
fn arguments_are_worked_out_last_first_and_defaults_fill_the_rest() {
    let source = "int Less(int a, int b = 10, int c = LEAST); void main() { Int(Less(Say(5), Say(2))); Say(); Mark(7); }
        int Less(int a, int b, int c) { return a - b + c; }";
    check(source, "say2 say5 2 say1 7@Object(0)");
}

#[test]
fn vectors_have_arithmetic_and_members() {
    check_main(
        "vector v = [1.0, 2.0] + 2.0 * Vector(1.0, 0.0, 4.0); v.y += 1; v /= 2.0; Float(v.x); Float(v.y); Float((v - v * 2.0).z);",
        "1.5 1.5 -4.0",
    );
    check_main("vector v; Int(v == []); Int(v != Vector(0.0, 1.0));", "1 1");
}

#[test]
fn structs_nest_are_copied_whole_and_compare() {
    let source = r#"struct in { int n; vector v; }; struct out { string s; struct in i; int last; };
        struct out g;
        struct out Make(struct in i) { struct out o; o.s = "x"; o.i = i; o.last = 9; i.n = 0; return o; }
        void main() {
            struct in i; i.n = 3; i.v.z = 2.0;
            g = Make(i); g.i.n++;
            Int(i.n); Int(g.i.n); Float(Make(i).i.v.z); Int(Make(i).last); Int(g == Make(i)); Int(g.i.v == i.v);
        }"#;
    check(source, "3 4 2.0 9 0 1");
}

#[test]
fn loops_leave_the_stack_as_they_found_it() {
    check_main(
        "int i; for (i = 0; ; i++) { int twice = i * 2; if (i == 1) continue; { string s; if (i > 2) break; } Int(twice); }",
        "0 4",
    );
    check_main(
        "int i = 3; do { int n = i--; if (n == 2) continue; Int(n); } while (i); while (0) Int(9); Int(i);",
        "3 1 0",
    );
}

#[test]
fn a_switch_falls_through_and_may_jump_over_a_declaration() {
    let body = "int i; for (i = -1; i < 4; i++) switch (i) {
        case LEAST: continue; case 0: int n = 7; Int(n); default: Int(n + 1); break; case 1 + 1: Int(20); case 2: Int(21); }";
    check_main(body, "7 8 1 20 21 1");
}

#[test]
fn inner_variables_hide_outer_ones_and_functions_recur() {
    let source = "int n = 5; int Factorial(int n) { if (n < 2) return 1; else { int m = n; return m * Factorial(n - 1); } }
        void main() { Int(Factorial(n)); int n = 1; { int n = n + 2; int TRUE = 8; Int(n + TRUE); } Int(n); }";
    check(source, "120 10 1");
}

#[test]
fn globals_get_their_values_in_order_and_a_conditional_gives_its_result_past_them() {
    let source =
        "int unused = 4; int a = 2; int said = Say(a); int b = a * 3; const int C = 1 << 4;
        int StartingConditional() { b++; return b + C; }";
    check(source, "say2 =Int(23)");
    check("int StartingConditional() { return 3; }", "=Int(3)");
}

#[test]
fn an_action_runs_later_with_the_values_that_it_was_made_with() {
    let source = "int g = 1; void Show(int n) { Int(n + g); } void Plan(int n) { Later(1.0, Later(0.5, Show(n))); n = 0; }
        void main() { int x = 10; Later(2.0, Show(x)); g = 2; Plan(20); x = 0; Int(x); }";
    check(source, "0 11 22");
}

#[test]
fn an_include_counts_once_and_its_unused_functions_cost_nothing() {
    let includes = [
        (
            "a",
            "#include \"B\"\nint A() { return b; } void Broken() { Nothing(); }",
        ),
        ("b", "#include \"a\"\nint b = 4; int c = 5;"),
    ];
    let compiled = compile_with(
        "#include \"a\"\n#include \"b.nss\"\nvoid main() { Int(A()); }",
        &includes,
    );
    assert_eq!(
        (compiled.diagnostics, compiled.includes),
        (vec![], vec!["a".into(), "b".into()])
    );
    let bytecode = compiled.bytecode.unwrap();
    assert_eq!(run(&bytecode), "4");
    assert!(
        !disassemble(&bytecode, None)
            .unwrap()
            .contains("CONSTI      5")
    );
}

#[test]
fn long_runs_are_no_nesting() {
    let branches =
        String::from_iter((0..3000).map(|number| format!("if (n == {number}) Int(n); else ")));
    check_main(
        &format!("int n = 1{}; {branches};", " + 1".repeat(2000)),
        "2001",
    );
}

#[test]
fn a_disassembly_names_its_labels_and_its_constants() {
    let bytecode = compile_with(r#"void main() { if (TRUE) Text("é"); }"#, &[])
        .bytecode
        .unwrap();
    let expected = "start:\n    JSR         function1\n    RETN\n\nfunction1:\n    CONSTI      1\n    JZ          label1\n    \
        CONSTS      \"é\"\n    ACTION      2, 1\nlabel1:\n    RETN\n";
    assert_eq!(disassemble(&bytecode, None).unwrap(), expected);
    assert_eq!(
        disassemble(&bytecode[..bytecode.len() - 1], None)
            .unwrap_err()
            .address,
        bytecode.len() - 2
    );
}
