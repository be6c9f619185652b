//! Compiling scripts, and running them on a small machine that follows the format's description.

mod assisting;
mod corpus;
mod errors;
mod machine;
mod running;

use std::sync::{Arc, LazyLock};

use maquette_nwscript::{Compiled, Compiler, Engine, Source};

/// The routines that the machine has, in its order.
const ROUTINES: &str = "
#define ENGINE_NUM_STRUCTURES 4
int TRUE = 1;
int FALSE = 0;
int LEAST = -TRUE;
void Int(int n);
void Float(float f);
void Text(string s);
int Say(int n = TRUE);
vector Vector(float x = 0.0f, float y = 0.0, float z = 0.0);
void Later(float fDelay, action aAction);
void Mark(INT n, OBJECT_ID o = OBJECT_SELF);
";

fn compile_with(source: &str, includes: &[(&str, &str)]) -> Compiled {
    static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| {
        Engine::new(Source::new("nwscript.nss", ROUTINES))
            .unwrap()
            .into()
    });
    let find = |name: &str| {
        let (_, text) = includes.iter().find(|(known, _)| *known == name)?;
        Some(Source::new(format!("{name}.nss"), *text))
    };
    Compiler::new(ENGINE.clone()).compile(Source::new("test.nss", source), &find)
}
