//! Compiling expressions. Each leaves its value on top of the stack, and gives its type.

use super::{Emitted, Generator, byte_size, downwards};
use crate::{
    bytecode::Opcode,
    constant::Constant,
    program::Meaning,
    source::{Fault, MOST_DIAGNOSTICS, Span},
    syntax::{Binary, Expression, Form},
    types::Type,
};

/// A variable, or a part of one.
#[derive(Clone, Copy)]
pub struct Place {
    of_type: Type,
    /// Its first cell, from the bottom of the frame or from the first global.
    offset: usize,
    /// Whether it is addressed from the base pointer.
    is_global: bool,
}

impl<'a> Generator<'a> {
    /// Works an expression out for what it does, and drops its value.
    pub(super) fn effect(&mut self, expression: &'a Expression) -> Emitted {
        let of_type = self.expression(expression)?;
        self.drop_cells(self.program.cells(of_type));
        Ok(())
    }

    pub(super) fn value_of_type(&mut self, expression: &'a Expression, wanted: Type) -> Emitted {
        match self.expression(expression)? {
            found if found == wanted => Ok(()),
            found => Err(self.program.mismatch(expression.span, wanted, found)),
        }
    }

    /// The value of an expression, if it is known now and no local hides a constant in it.
    pub(super) fn constant(&self, expression: &Expression) -> Option<Constant> {
        Constant::of(expression, self.source, &|name| self.constant_named(name))
    }

    pub(super) fn expression(&mut self, expression: &'a Expression) -> Emitted<Type> {
        self.check_length(expression.span)?;
        // Anything with an operator is left to the game, which has its own ways with numbers.
        let constant = match &expression.form {
            Form::Int(_) | Form::Float(_) | Form::String(_) | Form::Name(_) => {
                self.constant(expression)
            }
            _ => None,
        };
        if let Some(constant) = constant {
            self.push_constant(&constant);
            return Ok(constant.of_type());
        }
        match &expression.form {
            Form::Vector(parts) => self.vector(parts),
            Form::Member(whole, name) if !is_in_variable(whole) => {
                self.member_of_value(whole, *name)
            }
            Form::Call(name, arguments) => self.call(*name, arguments, expression.span),
            Form::Unary(operator, operand) => self.unary(*operator, operand),
            &Form::Step {
                ref target,
                is_up,
                is_after,
            } => self.step(target, is_up, is_after),
            Form::Chain(first, rest) => self.chain(first, rest),
            Form::Choice(parts) => self.choice(parts),
            Form::Assignment(target, operator, value) => {
                self.assignment(target, *operator, value, expression.span)
            }
            _ => self.place(expression).map(|place| self.load(place)),
        }
    }

    fn vector(&mut self, parts: &'a [Expression]) -> Emitted<Type> {
        if let Some(extra) = parts.get(3) {
            return Err(extra.span.fault("a vector has three parts"));
        }
        parts
            .iter()
            .try_for_each(|part| self.value_of_type(part, Type::Float))?;
        (parts.len()..3).for_each(|_| self.push_constant(&Constant::Float(0.0)));
        Ok(Type::Vector)
    }

    /// A member of something that is in no variable, such as the result of a call.
    fn member_of_value(&mut self, whole: &'a Expression, name: Span) -> Emitted<Type> {
        let whole = self.expression(whole)?;
        let (of_type, offset) = self.member(whole, name)?;
        let (all, kept) = (self.program.cells(whole), self.program.cells(of_type));
        self.code.emit(
            Opcode::Destruct,
            1,
            &[&byte_size(all), &byte_size(offset), &byte_size(kept)],
        );
        self.frame.depth -= all - kept;
        Ok(of_type)
    }

    /// The type of a member, and its offset in cells.
    fn member(&self, whole: Type, name: Span) -> Emitted<(Type, usize)> {
        let text = self.source.at(name);
        let found = match whole {
            Type::Vector => ["x", "y", "z"]
                .iter()
                .position(|&axis| axis == text)
                .map(|offset| (Type::Float, offset)),
            Type::Struct(index) => self.program.structs[index].members.get(text).copied(),
            _ => None,
        };
        found.ok_or_else(|| {
            name.fault(format!(
                "{} has no member `{text}`",
                self.program.describe(whole)
            ))
        })
    }

    fn step(&mut self, target: &'a Expression, is_up: bool, is_after: bool) -> Emitted<Type> {
        let place = self.place(target)?;
        if place.of_type != Type::Int {
            return Err(self.program.mismatch(target.span, Type::Int, place.of_type));
        }
        let opcode = match (place.is_global, is_up) {
            (false, true) => Opcode::IncrementLocal,
            (false, false) => Opcode::DecrementLocal,
            (true, true) => Opcode::IncrementGlobal,
            (true, false) => Opcode::DecrementGlobal,
        };
        if is_after {
            self.load(place);
        }
        self.code
            .emit(opcode, 0x03, &[&downwards(self.distance_to(place))]);
        if !is_after {
            self.load(place);
        }
        Ok(Type::Int)
    }

    fn choice(&mut self, [condition, yes, no]: &'a [Expression; 3]) -> Emitted<Type> {
        let (depth, otherwise, end) = (self.frame.depth, self.code.label(), self.code.label());
        self.value_of_type(condition, Type::Int)?;
        self.code.jump(Opcode::JumpIfZero, otherwise);
        self.frame.depth = depth;
        let of_type = self.expression(yes)?;
        self.code.jump(Opcode::Jump, end);
        self.code.place(otherwise);
        self.frame.depth = depth;
        self.value_of_type(no, of_type)?;
        self.code.place(end);
        Ok(of_type)
    }

    fn assignment(
        &mut self,
        target: &'a Expression,
        operator: Option<Binary>,
        value: &'a Expression,
        span: Span,
    ) -> Emitted<Type> {
        let place = self.place(target)?;
        if let Some(operator) = operator {
            let left = self.load(place);
            let result = self.apply(left, operator, span, value)?;
            if result != left {
                return Err(self.program.mismatch(span, left, result));
            }
        } else {
            self.value_of_type(value, place.of_type)?;
        }
        self.store(place);
        Ok(place.of_type)
    }
}

/// Variables.
impl Generator<'_> {
    fn place(&mut self, expression: &Expression) -> Emitted<Place> {
        match &expression.form {
            &Form::Name(name) => {
                let place = self.variable(name)?;
                if let Some(Meaning::Global(index)) = self.outer_meaning(self.source.at(name)) {
                    self.is_global_used[index] = true;
                }
                Ok(place)
            }
            Form::Member(whole, name) => {
                let whole = self.place(whole)?;
                let (of_type, offset) = self.member(whole.of_type, *name)?;
                Ok(Place {
                    of_type,
                    offset: whole.offset + offset,
                    ..whole
                })
            }
            _ => Err(expression
                .span
                .fault("only a variable can be given a value")),
        }
    }

    pub(super) fn variable(&self, span: Span) -> Emitted<Place> {
        let name = self.source.at(span);
        if let Some(local) = self
            .frame
            .by_name
            .get(name)
            .map(|&index| &self.frame.locals[index])
        {
            return Ok(Place {
                of_type: local.of_type,
                offset: local.offset,
                is_global: false,
            });
        }
        match self.program.meaning(name) {
            Some(Meaning::Global(index)) => {
                let offset = self.global_offsets[index].expect("a global that is used is kept");
                if self.frame.made_globals.is_some_and(|made| offset >= made) {
                    return Err(span.fault(format!(
                        "`{name}` has no value yet, since it is declared further down"
                    )));
                }
                Ok(Place {
                    of_type: self.program.globals[index].of_type,
                    offset,
                    is_global: self.frame.made_globals.is_none(),
                })
            }
            Some(Meaning::Constant(_)) => {
                Err(span.fault(format!("`{name}` is a constant, and not a variable")))
            }
            Some(_) => Err(span.fault(format!(
                "`{name}` is a function, and needs brackets to be called"
            ))),
            None => Err(self.unknown(span)),
        }
    }

    pub(super) fn unknown(&self, span: Span) -> Fault {
        let name = self.source.at(span);
        // Looking for a likeness goes through every name, so it stops once nobody would see the result.
        let known = (self.diagnostics.len() < MOST_DIAGNOSTICS - 1).then(|| {
            let mut locals = self.frame.locals.iter().map(|local| local.name);
            locals
                .find(|local| local.eq_ignore_ascii_case(name))
                .or_else(|| self.program.lookalike(name))
        });
        let hint = known
            .flatten()
            .map(|known| format!(". Did you mean `{known}`?"));
        span.fault(format!(
            "`{name}` has not been declared{}",
            hint.unwrap_or_default()
        ))
    }

    /// What a name means outside the function, unless a local hides that.
    fn outer_meaning(&self, name: &str) -> Option<Meaning> {
        (!self.frame.by_name.contains_key(name)).then(|| self.program.meaning(name))?
    }

    fn constant_named(&self, name: &str) -> Option<Constant> {
        match self.outer_meaning(name)? {
            Meaning::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn load(&mut self, place: Place) -> Type {
        let opcode = if place.is_global {
            Opcode::LoadGlobal
        } else {
            Opcode::LoadLocal
        };
        let cells = self.program.cells(place.of_type);
        self.copy(opcode, self.distance_to(place), cells);
        self.frame.depth += cells;
        place.of_type
    }

    /// Copies the value on top of the stack to a place, and leaves it there too.
    pub(super) fn store(&mut self, place: Place) {
        let opcode = if place.is_global {
            Opcode::StoreGlobal
        } else {
            Opcode::StoreLocal
        };
        self.copy(
            opcode,
            self.distance_to(place),
            self.program.cells(place.of_type),
        );
    }

    fn distance_to(&self, place: Place) -> usize {
        (if place.is_global {
            self.global_cells
        } else {
            self.frame.depth
        }) - place.offset
    }
}

fn is_in_variable(expression: &Expression) -> bool {
    match &expression.form {
        Form::Member(whole, _) => is_in_variable(whole),
        other => matches!(other, Form::Name(_)),
    }
}
