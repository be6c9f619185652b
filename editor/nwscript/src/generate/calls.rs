//! Compiling calls of the program's functions and of the engine's routines.

use super::{Emitted, Generator};
use crate::{
    bytecode::Opcode,
    program::{Meaning, Signature},
    source::Span,
    syntax::{Expression, Form},
    types::Type,
};

impl<'a> Generator<'a> {
    pub(super) fn call(
        &mut self,
        name: Span,
        arguments: &'a [Expression],
        call: Span,
    ) -> Emitted<Type> {
        let (text, depth) = (self.source.at(name), self.frame.depth);
        let result = match self.program.meaning(text) {
            Some(Meaning::Routine(number, signature)) => {
                self.arguments(text, &signature, arguments, call)?;
                self.code.emit(
                    Opcode::Routine,
                    0,
                    &[&number.to_be_bytes(), &[signature.parameters.len() as u8]],
                );
                signature.result
            }
            Some(Meaning::Function(index)) => {
                let function = &self.program.functions[index];
                if function.definition.is_none() {
                    return Err(name.fault(format!("`{text}` has a prototype, but no body")));
                }
                self.reserve(function.signature.result);
                self.arguments(text, &function.signature, arguments, call)?;
                let label = self.label_of(index);
                self.code.jump(Opcode::Call, label);
                function.signature.result
            }
            Some(_) => return Err(name.fault(format!("`{text}` is not a function"))),
            None => return Err(self.unknown(name)),
        };
        self.frame.depth = depth + self.program.cells(result);
        Ok(result)
    }

    /// Works the arguments out from the last to the first, as the games' compiler does.
    fn arguments(
        &mut self,
        name: &str,
        signature: &Signature,
        arguments: &'a [Expression],
        call: Span,
    ) -> Emitted {
        let parameters = &signature.parameters;
        if let Some(extra) = arguments.get(parameters.len()) {
            return Err(extra.span.fault(format!(
                "this is one argument too many: `{name}` takes {}",
                parameters.len()
            )));
        }
        if let Some(missing) = parameters[arguments.len()..]
            .iter()
            .find(|it| it.default.is_none())
        {
            return Err(call.fault(format!("`{name}` needs a value for `{}`", missing.name)));
        }
        for default in parameters[arguments.len()..]
            .iter()
            .rev()
            .flat_map(|it| &it.default)
        {
            self.check_length(call)?;
            self.push_constant(default);
        }
        arguments
            .iter()
            .zip(parameters)
            .rev()
            .try_for_each(|(argument, parameter)| match parameter.of_type {
                Type::Action => self.action(argument),
                of_type => self.value_of_type(argument, of_type),
            })
    }

    /// Hands the engine a call to make later, with a copy of the globals and of this frame. It takes
    /// no cell, since the engine keeps it apart from the stack.
    fn action(&mut self, call: &'a Expression) -> Emitted {
        if !matches!(call.form, Form::Call(..)) {
            return Err(call.span.fault("an `action` must be a call of a function"));
        }
        let globals = if self.frame.made_globals.is_some() {
            0
        } else {
            self.global_cells
        };
        let [globals, locals] =
            [globals, self.frame.depth].map(|cells| (cells as u32).wrapping_mul(4).to_be_bytes());
        // The type byte says how far on the action's code starts.
        self.code
            .emit(Opcode::StoreState, 0x10, &[&globals, &locals]);
        let end = self.code.label();
        self.code.jump(Opcode::Jump, end);
        self.effect(call)?;
        self.code.emit(Opcode::Return, 0, &[]);
        self.code.place(end);
        Ok(())
    }
}
