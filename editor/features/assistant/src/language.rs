//! From a sentence to [instructions](meaning::Instruction).
//!
//! Invariant: every word of a sentence is accounted for, or the sentence is refused. No word is
//! skipped in the hope that it did not matter.

mod clauses;
mod details;
pub mod hearing;
pub mod lexicon;
pub mod meaning;
mod nouns;
mod numbers;
mod parser;
mod settings;
pub mod vocabulary;
pub mod words;

pub use self::parser::parse;
