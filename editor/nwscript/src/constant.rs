//! Values that are known while compiling: those of constants, of defaults and of `case` labels.

use crate::{
    source::Source,
    syntax::{Binary, Expression, Form, Unary},
    types::Type,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Int(i32),
    Float(f32),
    String(Vec<u8>),
    /// Bytecode has 0 for the object that runs the script, and 1 for no object.
    Object(u32),
    Vector([f32; 3]),
}

impl Constant {
    /// The constants that are part of the language.
    pub const OBJECTS: [(&str, Self); 2] = [
        ("OBJECT_SELF", Self::Object(0)),
        ("OBJECT_INVALID", Self::Object(1)),
    ];

    pub fn of_type(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::String(_) => Type::String,
            Self::Object(_) => Type::Object,
            Self::Vector(_) => Type::Vector,
        }
    }

    /// The value of an expression, if that needs nothing but literals and the constants that `named` finds.
    pub fn of(
        expression: &Expression,
        source: &Source,
        named: &dyn Fn(&str) -> Option<Self>,
    ) -> Option<Self> {
        let of = |inner| Self::of(inner, source, named);
        Some(match &expression.form {
            &Form::Int(number) => Self::Int(number),
            &Form::Float(number) => Self::Float(number),
            Form::String(text) => Self::String(text.clone()),
            &Form::Name(name) => named(source.at(name))?,
            Form::Vector(parts) => {
                let mut vector = [0.0; 3];
                for (index, part) in parts.iter().enumerate() {
                    let Self::Float(number) = of(part)? else {
                        return None;
                    };
                    *vector.get_mut(index)? = number;
                }
                Self::Vector(vector)
            }
            Form::Unary(operator, operand) => match (operator, of(operand)?) {
                (Unary::Plus, number @ (Self::Int(_) | Self::Float(_))) => number,
                (Unary::Minus, Self::Int(number)) => Self::Int(number.wrapping_neg()),
                (Unary::Minus, Self::Float(number)) => Self::Float(-number),
                (Unary::Not, Self::Int(number)) => Self::Int((number == 0).into()),
                (Unary::Complement, Self::Int(number)) => Self::Int(!number),
                _ => return None,
            },
            Form::Chain(first, rest) => {
                let apply = |left: Self, (operator, _, right): &(Binary, _, _)| {
                    left.apply(*operator, Self::of(right, source, named)?)
                };
                rest.iter().try_fold(of(first)?, apply)?
            }
            _ => return None,
        })
    }

    /// The arithmetic that is worth having in a constant. Strings are not joined, since a few lines
    /// that each double the last would fill any memory.
    fn apply(self, operator: Binary, right: Self) -> Option<Self> {
        Some(match (self, right) {
            (Self::Int(left), Self::Int(right)) => Self::Int(match operator {
                Binary::Add => left.wrapping_add(right),
                Binary::Subtract => left.wrapping_sub(right),
                Binary::Multiply => left.wrapping_mul(right),
                Binary::Divide => left.checked_div(right)?,
                Binary::Remainder => left.checked_rem(right)?,
                Binary::BitOr => left | right,
                Binary::BitAnd => left & right,
                Binary::BitXor => left ^ right,
                Binary::ShiftLeft => left.wrapping_shl(right.cast_unsigned()),
                _ => return None,
            }),
            (Self::Float(left), Self::Float(right)) => Self::Float(match operator {
                Binary::Add => left + right,
                Binary::Subtract => left - right,
                Binary::Multiply => left * right,
                Binary::Divide if right != 0.0 => left / right,
                _ => return None,
            }),
            _ => return None,
        })
    }
}
