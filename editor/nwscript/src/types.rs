//! The types of values.

/// The type of a value, of a function's result or of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Int,
    Float,
    String,
    Object,
    Effect,
    Event,
    Location,
    Talent,
    Vector,
    /// A call that an engine routine is given to make later.
    Action,
    /// A struct, by its place among those of the program.
    Struct(usize),
}

const NAMES: [(&str, Type); 11] = [
    ("void", Type::Void),
    ("int", Type::Int),
    ("float", Type::Float),
    ("string", Type::String),
    ("object", Type::Object),
    ("effect", Type::Effect),
    ("event", Type::Event),
    ("location", Type::Location),
    ("talent", Type::Talent),
    ("vector", Type::Vector),
    ("action", Type::Action),
];

impl Type {
    /// The built-in type that has a name.
    pub fn named(name: &str) -> Option<Self> {
        NAMES
            .iter()
            .find(|&&(known, _)| known == name)
            .map(|&(_, of_type)| of_type)
    }

    /// The name of a built-in type.
    pub fn name(self) -> Option<&'static str> {
        NAMES
            .iter()
            .find(|&&(_, known)| known == self)
            .map(|&(name, _)| name)
    }

    /// The byte that bytecode has for a type that takes one cell of the stack.
    pub fn code(self) -> Option<u8> {
        Some(match self {
            Self::Int => 0x03,
            Self::Float => 0x04,
            Self::String => 0x05,
            Self::Object => 0x06,
            Self::Effect => 0x10,
            Self::Event => 0x11,
            Self::Location => 0x12,
            Self::Talent => 0x13,
            Self::Void | Self::Vector | Self::Action | Self::Struct(_) => return None,
        })
    }
}
