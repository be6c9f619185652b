//! Gives the program's main thread as much stack on Windows as it has elsewhere, since the limits on
//! nesting in files assume that.

use std::env::var;

const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=editor/app/build.rs");
    if var("CARGO_CFG_WINDOWS").is_ok() {
        let option = match var("CARGO_CFG_TARGET_ENV").as_deref() {
            Ok("msvc") => "/STACK:",
            _ => "-Wl,--stack,",
        };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
}
