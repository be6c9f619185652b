//! Compiling statements. Each says whether the code after it can be reached through it.

use rustc_hash::FxHashSet;

use super::{Emitted, Generator};
use crate::{
    bytecode::{Label, Opcode},
    constant::Constant,
    source::{Severity, Span},
    syntax::{Binary, Declaration, Expression, Loop, Statement},
    types::Type,
};

/// Where `break`, `continue` and `return` go.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    on_break: Option<Exit>,
    on_continue: Option<Exit>,
    /// The function's end, and the type of its result.
    on_return: Option<(Exit, Type)>,
    /// Whether a `break` has left the innermost loop or switch.
    has_broken: bool,
}

/// A label, and the depth of the frame there.
#[derive(Clone, Copy)]
struct Exit {
    label: Label,
    depth: usize,
}

impl<'a> Generator<'a> {
    /// Compiles the body of a function whose parameters are in scope.
    pub(super) fn body(&mut self, name: Span, result: Type, body: &'a [Statement]) {
        let end = self.exit_here();
        self.frame.exits.on_return = Some((end, result));
        if self.block(body) && result != Type::Void {
            self.report(
                Severity::Warning,
                name.fault("this function can end without returning a value"),
            );
        }
        self.code.place(end.label);
        self.drop_cells(end.depth - self.program.cells(result));
        self.code.emit(Opcode::Return, 0, &[]);
    }

    fn block(&mut self, statements: &'a [Statement]) -> bool {
        self.scoped(|this| {
            // Statements that cannot be reached are still checked.
            let mut goes_on = true;
            for statement in statements {
                goes_on &= this.statement(statement);
            }
            goes_on
        })
    }

    fn statement(&mut self, statement: &'a Statement) -> bool {
        let depth = self.frame.depth;
        let (emitted, goes_on) = match statement {
            Statement::Block(statements) => return self.block(statements),
            Statement::If {
                branches,
                otherwise,
            } => return self.if_statement(branches, otherwise.as_deref()),
            Statement::Loop(looping) => return self.loop_statement(looping),
            Statement::Switch { value, body } => return self.switch(value, body),
            Statement::Declaration(declaration) => {
                self.declaration(declaration, None);
                return true;
            }
            Statement::Expression(expression) => (self.effect(expression), true),
            Statement::Label(keyword, _) => (
                Err(keyword.fault("this must be directly inside a `switch`")),
                true,
            ),
            Statement::Break(keyword) => {
                self.frame.exits.has_broken = true;
                (self.leave(self.frame.exits.on_break, *keyword), false)
            }
            Statement::Continue(keyword) => {
                (self.leave(self.frame.exits.on_continue, *keyword), false)
            }
            Statement::Return(keyword, value) => {
                (self.return_statement(*keyword, value.as_ref()), false)
            }
        };
        self.recover(emitted, depth);
        goes_on
    }

    /// A statement that is the whole body of another, and so has a scope of its own.
    fn inner_statement(&mut self, statement: &'a Statement) -> bool {
        self.scoped(|this| this.statement(statement))
    }

    /// Declares variables. They get new cells, unless `reserved` has the offset of some that wait for them.
    fn declaration(&mut self, declaration: &'a Declaration, mut reserved: Option<&mut usize>) {
        let of_type = match self
            .program
            .resolve_value_type(self.source, declaration.of_type)
        {
            Ok(of_type) => of_type,
            Err(fault) => return self.report(Severity::Error, fault),
        };
        if declaration.is_const {
            self.report(
                Severity::Error,
                declaration
                    .of_type
                    .name
                    .fault("only a global can be `const`"),
            );
        }
        for variable in &declaration.variables {
            let offset = reserved.as_deref().copied().unwrap_or(self.frame.depth);
            match &mut reserved {
                Some(next) => **next += self.program.cells(of_type),
                None => self.reserve(of_type),
            }
            let depth = self.frame.depth;
            let declared = self.declare(variable.name, of_type, offset);
            let stored = declared
                .and_then(|()| self.initialise(variable.name, of_type, variable.value.as_ref()));
            self.recover(stored, depth);
        }
    }

    fn if_statement(
        &mut self,
        branches: &'a [(Expression, Statement)],
        otherwise: Option<&'a Statement>,
    ) -> bool {
        let (end, mut goes_on) = (self.code.label(), false);
        for (index, (condition, body)) in branches.iter().enumerate() {
            let next = self.code.label();
            self.jump_on(condition, Opcode::JumpIfZero, next);
            goes_on |= self.inner_statement(body);
            if index + 1 < branches.len() || otherwise.is_some() {
                self.code.jump(Opcode::Jump, end);
            }
            self.code.place(next);
        }
        goes_on |= otherwise.is_none_or(|body| self.inner_statement(body));
        self.code.place(end);
        goes_on
    }

    fn loop_statement(
        &mut self,
        Loop {
            start,
            condition,
            step,
            body,
            is_do,
        }: &'a Loop,
    ) -> bool {
        let (top, next, end) = (self.code.label(), self.exit_here(), self.exit_here());
        let run = |this: &mut Self, expression: &'a Option<Expression>| {
            let emitted = expression
                .as_ref()
                .map_or(Ok(()), |expression| this.effect(expression));
            this.recover(emitted, end.depth);
        };
        let test = |this: &mut Self| {
            condition
                .iter()
                .for_each(|it| this.jump_on(it, Opcode::JumpIfZero, end.label))
        };
        run(self, start);
        self.code.place(top);
        if !is_do {
            test(self);
        }
        let inner = Exits {
            on_break: Some(end),
            on_continue: Some(next),
            has_broken: false,
            ..self.frame.exits
        };
        let outer = std::mem::replace(&mut self.frame.exits, inner);
        self.inner_statement(body);
        let has_broken = std::mem::replace(&mut self.frame.exits, outer).has_broken;
        self.code.place(next.label);
        run(self, step);
        if *is_do {
            test(self);
        }
        self.code.jump(Opcode::Jump, top);
        self.code.place(end.label);
        let is_true = |it| matches!(self.constant(it), Some(Constant::Int(number)) if number != 0);
        has_broken || !condition.as_ref().is_none_or(is_true)
    }

    fn switch(&mut self, value: &'a Expression, body: &'a [Statement]) -> bool {
        self.scoped(|this| {
            // A jump to a label may pass over a declaration, so their cells are all made first.
            let mut reserved = this.frame.depth;
            for statement in body {
                if let Statement::Declaration(it) = statement
                    && let Ok(of_type) = this.program.resolve_value_type(this.source, it.of_type)
                {
                    it.variables.iter().for_each(|_| this.reserve(of_type));
                }
            }
            let depth = this.frame.depth;
            let emitted = this.value_of_type(value, Type::Int);
            this.recover(emitted, depth + 1);

            let end = this.exit_here();
            let (labels, has_default) = this.dispatch(body, end.label);
            let inner = Exits {
                on_break: Some(end),
                has_broken: false,
                ..this.frame.exits
            };
            let outer = std::mem::replace(&mut this.frame.exits, inner);
            let (mut labels, mut goes_on) = (labels.into_iter(), false);
            for statement in body {
                match statement {
                    Statement::Label(..) => {
                        labels
                            .next()
                            .into_iter()
                            .for_each(|label| this.code.place(label));
                        goes_on = true;
                    }
                    Statement::Declaration(declaration) => {
                        this.declaration(declaration, Some(&mut reserved))
                    }
                    other => goes_on &= this.statement(other),
                }
            }
            this.code.place(end.label);
            std::mem::replace(&mut this.frame.exits, outer).has_broken || goes_on || !has_default
        })
    }

    /// Jumps to the label that matches the value on top. Returns a label for each in the body, and
    /// whether any is `default`.
    fn dispatch(&mut self, body: &'a [Statement], end: Label) -> (Vec<Label>, bool) {
        let (mut labels, mut default, mut seen) = (Vec::new(), None, FxHashSet::default());
        for statement in body {
            let Statement::Label(keyword, value) = statement else {
                continue;
            };
            let label = self.code.label();
            labels.push(label);
            let Some(value) = value else {
                if default.replace(label).is_some() {
                    self.report(
                        Severity::Error,
                        keyword.fault("this `switch` has a `default` already"),
                    );
                }
                continue;
            };
            match self.constant(value) {
                // The games' compiler accepts this, and released mods rely on that.
                Some(Constant::Int(number)) if !seen.insert(number) => {
                    self.report(
                        Severity::Warning,
                        value
                            .span
                            .fault("an earlier `case` has this value, and is the one that runs"),
                    );
                }
                Some(number @ Constant::Int(_)) => {
                    self.copy(Opcode::LoadLocal, 1, 1);
                    self.frame.depth += 1;
                    self.push_constant(&number);
                    self.binary(Binary::Equal, Type::Int, Type::Int);
                    self.code.jump(Opcode::JumpUnlessZero, label);
                    self.frame.depth -= 1;
                }
                _ => self.report(
                    Severity::Error,
                    value.span.fault("a `case` needs a constant `int`"),
                ),
            }
        }
        self.code.jump(Opcode::Jump, default.unwrap_or(end));
        (labels, default.is_some())
    }

    fn return_statement(&mut self, keyword: Span, value: Option<&'a Expression>) -> Emitted {
        let (exit, result) = self
            .frame
            .exits
            .on_return
            .expect("every statement is in a function");
        match (value, result) {
            (None, Type::Void) => {}
            (Some(value), Type::Void) => {
                return Err(value.span.fault("a `void` function returns no value"));
            }
            (None, _) => {
                return Err(keyword.fault(format!(
                    "this function must return {}",
                    self.program.describe(result)
                )));
            }
            (Some(value), _) => {
                self.value_of_type(value, result)?;
                self.copy(
                    Opcode::StoreLocal,
                    self.frame.depth,
                    self.program.cells(result),
                );
            }
        }
        self.leave(Some(exit), keyword)
    }

    fn leave(&mut self, exit: Option<Exit>, keyword: Span) -> Emitted {
        let exit = exit.ok_or_else(|| {
            keyword.fault(format!(
                "there is nothing here to `{}`",
                self.source.at(keyword)
            ))
        })?;
        self.emit_drop(self.frame.depth - exit.depth);
        self.code.jump(Opcode::Jump, exit.label);
        Ok(())
    }

    fn exit_here(&mut self) -> Exit {
        Exit {
            label: self.code.label(),
            depth: self.frame.depth,
        }
    }

    /// Works a condition out, and jumps or not by it.
    fn jump_on(&mut self, condition: &'a Expression, jump: Opcode, target: Label) {
        let depth = self.frame.depth;
        let emitted = self.value_of_type(condition, Type::Int);
        self.code.jump(jump, target);
        self.recover(emitted, depth);
    }
}
