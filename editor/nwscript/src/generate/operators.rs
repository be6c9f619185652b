//! Compiling operators, and the types that each takes.

use super::{Emitted, Generator, byte_size};
use crate::{
    bytecode::{Opcode, STRUCTS},
    source::Span,
    syntax::{Binary, Expression, Unary},
    types::Type,
};

impl<'a> Generator<'a> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &'a Expression) -> Emitted<Type> {
        let of_type = self.expression(operand)?;
        let opcode = match (operator, of_type) {
            (Unary::Plus, Type::Int | Type::Float) => return Ok(of_type),
            (Unary::Minus, Type::Int | Type::Float) => Opcode::Negate,
            (Unary::Not, Type::Int) => Opcode::Not,
            (Unary::Complement, Type::Int) => Opcode::Complement,
            _ => return Err(self.program.mismatch(operand.span, Type::Int, of_type)),
        };
        self.code
            .emit(opcode, of_type.code().unwrap_or_default(), &[]);
        Ok(of_type)
    }

    pub(super) fn chain(
        &mut self,
        first: &'a Expression,
        rest: &'a [(Binary, Span, Expression)],
    ) -> Emitted<Type> {
        let first = self.expression(first)?;
        rest.iter()
            .try_fold(first, |left, (operator, span, right)| {
                self.apply(left, *operator, *span, right)
            })
    }

    /// Applies an operator to the value on top of the stack and to an expression.
    ///
    /// `&&` skips its right side if its left is false. `||` always works both sides out: the games'
    /// compiler has a skip for it that is never taken, and scripts have come to rely on that.
    pub(super) fn apply(
        &mut self,
        left: Type,
        operator: Binary,
        span: Span,
        right: &'a Expression,
    ) -> Emitted<Type> {
        let skip = (operator == Binary::And).then(|| self.code.label());
        if let Some(skip) = skip {
            self.copy(Opcode::LoadLocal, 1, 1);
            self.code.jump(Opcode::JumpIfZero, skip);
        }
        let right = self.expression(right)?;
        let result = self.binary(operator, left, right).ok_or_else(|| {
            let [left, right] = [left, right].map(|of_type| self.program.describe(of_type));
            span.fault(format!("this operator cannot take {left} and {right}"))
        })?;
        skip.into_iter().for_each(|skip| self.code.place(skip));
        Ok(result)
    }

    /// Combines the two values on top of the stack, if the operator takes their types.
    pub(super) fn binary(&mut self, operator: Binary, left: Type, right: Type) -> Option<Type> {
        let (types, result) = signature(operator, left, right)?;
        let size = byte_size(self.program.cells(left));
        self.code.emit(
            opcode(operator),
            types,
            &[if types == STRUCTS { &size } else { &[] }],
        );
        self.frame.depth -=
            self.program.cells(left) + self.program.cells(right) - self.program.cells(result);
        Some(result)
    }
}

/// The type byte for an operator on two types, and the type of its result.
fn signature(operator: Binary, left: Type, right: Type) -> Option<(u8, Type)> {
    use Binary::{
        Add, Divide, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, Multiply, NotEqual,
        Subtract,
    };
    use Type::{Float, Int, Vector};
    Some(match (left, operator, right) {
        (Int, _, Int) => (0x20, Int),
        (Float, Add | Subtract | Multiply | Divide, Float) => (0x21, Float),
        (Int, Add | Subtract | Multiply | Divide, Float) => (0x25, Float),
        (Float, Add | Subtract | Multiply | Divide, Int) => (0x26, Float),
        (Float, Less | LessOrEqual | Greater | GreaterOrEqual, Float) => (0x21, Int),
        (Type::String, Add, Type::String) => (0x23, Type::String),
        (Vector, Add | Subtract, Vector) => (0x3A, Vector),
        (Vector, Multiply | Divide, Float) => (0x3B, Vector),
        (Float, Multiply, Vector) => (0x3C, Vector),
        (_, Equal | NotEqual, _) if left == right => match left {
            Float => (0x21, Int),
            Type::Object => (0x22, Int),
            Type::String => (0x23, Int),
            Vector | Type::Struct(_) => (STRUCTS, Int),
            engine_type => (engine_type.code()? + 0x20, Int),
        },
        _ => return None,
    })
}

fn opcode(operator: Binary) -> Opcode {
    match operator {
        Binary::Or => Opcode::Or,
        Binary::And => Opcode::And,
        Binary::BitOr => Opcode::BitOr,
        Binary::BitXor => Opcode::BitXor,
        Binary::BitAnd => Opcode::BitAnd,
        Binary::Equal => Opcode::Equal,
        Binary::NotEqual => Opcode::NotEqual,
        Binary::Less => Opcode::Less,
        Binary::LessOrEqual => Opcode::LessOrEqual,
        Binary::Greater => Opcode::Greater,
        Binary::GreaterOrEqual => Opcode::GreaterOrEqual,
        Binary::ShiftLeft => Opcode::ShiftLeft,
        Binary::ShiftRight => Opcode::ShiftRight,
        Binary::ShiftRightUnsigned => Opcode::ShiftRightUnsigned,
        Binary::Add => Opcode::Add,
        Binary::Subtract => Opcode::Subtract,
        Binary::Multiply => Opcode::Multiply,
        Binary::Divide => Opcode::Divide,
        Binary::Remainder => Opcode::Remainder,
    }
}
