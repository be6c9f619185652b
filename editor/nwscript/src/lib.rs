//! NWScript, the language of KotOR's scripts: a compiler from `.nss` to `.ncs`, a disassembler, and help for editors.
//!
//! A source is split into tokens and parsed into a unit. A program is a unit with all that it
//! includes. One pass over the functions that it uses then checks their types and emits their code.
//!
//! Invariants: no input causes a panic, and nothing here reads a file or knows an editor.

pub mod assist;
mod bytecode;
mod compiler;
mod constant;
mod disassemble;
mod generate;
mod lexer;
mod parser;
mod program;
mod source;
mod syntax;
mod types;

pub use bytecode::{BadBytecode, Instruction, Opcode, Operands, decode};
pub use compiler::{Compiled, Compiler};
pub use disassemble::disassemble;
pub use program::{Engine, Includes};
pub use source::{Diagnostic, Severity, Source};
