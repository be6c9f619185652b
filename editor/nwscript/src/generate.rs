//! Checking types and emitting code, in one pass over each function.
//!
//! The machine has only a stack. A call's frame is its result, its arguments with the first on top,
//! its locals, and whatever is being worked out. Locals are addressed from the top of the stack, so
//! the generator counts the frame's cells as it goes. Globals lie under the base pointer.

mod calls;
mod expressions;
mod operators;
mod statements;

use rustc_hash::FxHashMap;

use self::statements::Exits;
use crate::{
    bytecode::{Assembler, Label, Opcode},
    constant::Constant,
    program::{Global, Meaning, Program, declared_twice},
    source::{Diagnostic, Fault, MOST_DIAGNOSTICS, Severity, Source, Span},
    syntax::Expression,
    types::Type,
};

/// The longest script that is made, in bytes. The games' longest has under a fiftieth of this.
const LONGEST_CODE: usize = 16 << 20;

type Emitted<T = ()> = Result<T, Fault>;

struct Generator<'a> {
    program: &'a Program<'a>,
    code: Assembler,
    diagnostics: Vec<Diagnostic>,
    /// The source of what is being compiled.
    source: &'a Source,
    /// The label of each function that has been asked for.
    labels: Vec<Option<Label>>,
    /// Those of them that have yet to be compiled.
    pending: Vec<usize>,
    /// The offset of each global that is kept, in cells from the first.
    global_offsets: Vec<Option<usize>>,
    global_cells: usize,
    is_global_used: Vec<bool>,
    frame: Frame<'a>,
}

/// The state of the function that is being compiled.
#[derive(Default)]
struct Frame<'a> {
    /// How many cells the frame has at this point of the code.
    depth: usize,
    /// The variables that are in scope, oldest first.
    locals: Vec<Local<'a>>,
    /// The place in `locals` of the newest variable with each name.
    by_name: FxHashMap<&'a str, usize>,
    /// How many of the locals belong to the scopes around the innermost one.
    outer_locals: usize,
    exits: Exits,
    /// While the globals are being given their values, how many of their cells have been made. They
    /// are then addressed as locals are.
    made_globals: Option<usize>,
}

struct Local<'a> {
    name: &'a str,
    of_type: Type,
    /// Its first cell, from the bottom of the frame.
    offset: usize,
    /// The place of the older variable that it hides.
    hidden: Option<usize>,
}

/// Compiles a program whose outermost source is `script`. Returns its code, if it has no error and a place to start.
pub fn generate<'a>(
    program: &'a Program<'a>,
    script: &'a Source,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u8>> {
    let entry = entry_of(program);
    let mut checker = Generator::new(program, script, |_| true);
    checker.start(entry);
    let is_used = checker.is_global_used.clone();
    for (index, function) in program.functions.iter().enumerate() {
        if function
            .definition
            .is_some_and(|(source, ..)| std::ptr::eq(source, script))
        {
            checker.label_of(index);
        }
    }
    checker.compile_pending();
    *diagnostics = checker.diagnostics;
    diagnostics.sort_by(|a, b| (&a.file, a.bytes.start).cmp(&(&b.file, b.bytes.start)));
    if entry.is_none() || diagnostics.iter().any(|it| it.severity == Severity::Error) {
        return None;
    }
    // The stock includes have hundreds of globals that stand for constants. Those that nothing uses
    // are left out, since the game would give each its value whenever the script ran.
    let is_plain = |global: &Global| {
        global
            .value
            .is_none_or(|value| program.constant(global.source, value).is_some())
    };
    let mut generator = Generator::new(program, script, |index| {
        is_used[index] || !is_plain(&program.globals[index])
    });
    generator.start(entry);
    Some(generator.code.finish())
}

/// The function that the game calls, and the type that its result must have.
fn entry_of(program: &Program) -> Option<(usize, Type)> {
    [("main", Type::Void), ("StartingConditional", Type::Int)]
        .into_iter()
        .find_map(|(name, result)| match program.meaning(name)? {
            Meaning::Function(index) => {
                program.functions[index].definition.map(|_| (index, result))
            }
            _ => None,
        })
}

/// Whole scripts and whole functions.
impl<'a> Generator<'a> {
    fn new(
        program: &'a Program<'a>,
        source: &'a Source,
        keeps_global: impl Fn(usize) -> bool,
    ) -> Self {
        let mut global_cells = 0;
        let global_offsets =
            Vec::from_iter(program.globals.iter().enumerate().map(|(index, global)| {
                let offset = keeps_global(index).then_some(global_cells)?;
                global_cells += program.cells(global.of_type);
                Some(offset)
            }));
        Self {
            program,
            code: Assembler::new(),
            diagnostics: Vec::new(),
            source,
            labels: vec![None; program.functions.len()],
            pending: Vec::new(),
            is_global_used: vec![false; global_offsets.len()],
            global_offsets,
            global_cells,
            frame: Frame::default(),
        }
    }

    /// Emits the code that the game starts at, and every function that it leads to.
    fn start(&mut self, entry: Option<(usize, Type)>) {
        let result = entry.map_or(Type::Void, |(_, result)| result);
        let main = match entry {
            Some((index, _)) => self.entry_label(index, result),
            None => self.code.label(),
        };
        let has_globals = self.global_cells > 0;
        let first = if has_globals { self.code.label() } else { main };
        self.reserve(result);
        self.code.jump(Opcode::Call, first);
        self.code.emit(Opcode::Return, 0, &[]);
        if has_globals {
            self.code.place(first);
            self.preamble(main, result);
        }
        self.compile_pending();
    }

    fn entry_label(&mut self, index: usize, result: Type) -> Label {
        let function = &self.program.functions[index];
        if let Some((source, header, _)) = function.definition
            && (function.signature.result != result || !function.signature.parameters.is_empty())
        {
            self.source = source;
            let proper = format!(
                "{} {}()",
                result.name().unwrap_or_default(),
                source.at(header.name)
            );
            self.report(
                Severity::Error,
                header.name.fault(format!("this must be `{proper}`")),
            );
        }
        self.label_of(index)
    }

    /// Gives the globals their values, and calls the entry function above them.
    fn preamble(&mut self, main: Label, result: Type) {
        self.frame = Frame::default();
        for (index, global) in self.program.globals.iter().enumerate() {
            if self.global_offsets[index].is_some() {
                self.source = global.source;
                self.reserve(global.of_type);
                let depth = *self.frame.made_globals.insert(self.frame.depth);
                let stored = self.initialise(global.name, global.of_type, global.value);
                self.recover(stored, depth);
            }
        }
        self.code.emit(Opcode::SaveBase, 0, &[]);
        self.reserve(result);
        self.code.jump(Opcode::Call, main);
        if result != Type::Void {
            // The caller's cell for the result lies under this one, the saved base pointer and the globals.
            self.copy(Opcode::StoreLocal, self.global_cells + 3, 1);
            self.drop_cells(1);
        }
        self.code.emit(Opcode::RestoreBase, 0, &[]);
        self.drop_cells(self.global_cells);
        self.code.emit(Opcode::Return, 0, &[]);
    }

    /// The label of a function, which will be compiled if it has not been.
    fn label_of(&mut self, function: usize) -> Label {
        *self.labels[function].get_or_insert_with(|| {
            self.pending.push(function);
            self.code.label()
        })
    }

    fn compile_pending(&mut self) {
        while let Some(index) = self.pending.pop() {
            let function = &self.program.functions[index];
            let Some((source, header, body)) = function.definition else {
                continue;
            };
            let (label, result) = (self.label_of(index), function.signature.result);
            self.code.place(label);
            (self.source, self.frame) = (
                source,
                Frame {
                    depth: self.program.cells(result),
                    ..Frame::default()
                },
            );
            for ((_, variable), parameter) in header
                .parameters
                .iter()
                .zip(&function.signature.parameters)
                .rev()
            {
                let declared = self.declare(variable.name, parameter.of_type, self.frame.depth);
                self.recover(
                    declared,
                    self.frame.depth + self.program.cells(parameter.of_type),
                );
            }
            self.body(header.name, result, body);
        }
    }

    /// Reports any failure, and sets the depth to what it would have been without one.
    fn recover(&mut self, emitted: Emitted, depth: usize) {
        if let Err(fault) = emitted {
            self.report(Severity::Error, fault);
        }
        self.frame.depth = depth;
    }

    fn report(&mut self, severity: Severity, fault: Fault) {
        let has_error = || {
            self.diagnostics
                .iter()
                .any(|it| it.severity == Severity::Error)
        };
        // A flood of warnings must not hide that the script has failed.
        if self.diagnostics.len() < MOST_DIAGNOSTICS - 1
            || severity == Severity::Error && !has_error()
        {
            self.diagnostics.push(self.source.diagnose(severity, fault));
        }
    }
}

/// Variables and the stack.
impl<'a> Generator<'a> {
    /// Brings a variable whose cells start at an offset into scope.
    fn declare(&mut self, span: Span, of_type: Type, offset: usize) -> Emitted {
        let (name, frame) = (self.source.at(span), &mut self.frame);
        let hidden = frame.by_name.insert(name, frame.locals.len());
        frame.locals.push(Local {
            name,
            of_type,
            offset,
            hidden,
        });
        match hidden.is_some_and(|older| older >= frame.outer_locals) {
            true => Err(declared_twice(self.source, span)),
            false => Ok(()),
        }
    }

    /// Gives a variable that has just come into scope its first value, if it has one.
    fn initialise(&mut self, name: Span, of_type: Type, value: Option<&'a Expression>) -> Emitted {
        self.check_length(name)?;
        let Some(value) = value else { return Ok(()) };
        let place = self.variable(name)?;
        self.value_of_type(value, of_type)?;
        self.store(place);
        self.drop_cells(self.program.cells(of_type));
        Ok(())
    }

    /// Runs `inner` in a scope of its own, and then drops the variables that it declared.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, count) = (self.frame.depth, self.frame.locals.len());
        let outer_locals = std::mem::replace(&mut self.frame.outer_locals, count);
        let result = inner(self);
        for Local { name, hidden, .. } in self.frame.locals.drain(count..).rev() {
            match hidden {
                Some(older) => self.frame.by_name.insert(name, older),
                None => self.frame.by_name.remove(name),
            };
        }
        self.frame.outer_locals = outer_locals;
        self.drop_cells(self.frame.depth - depth);
        result
    }

    /// Pushes the blank value of a type.
    fn reserve(&mut self, of_type: Type) {
        let mut pending = vec![of_type];
        while let Some(next) = pending.pop().filter(|_| self.code.length() <= LONGEST_CODE) {
            match next {
                Type::Vector => pending.extend([Type::Float; 3]),
                Type::Struct(index) => {
                    pending.extend(self.program.structs[index].layout.iter().rev())
                }
                single => single
                    .code()
                    .into_iter()
                    .for_each(|code| self.code.emit(Opcode::Reserve, code, &[])),
            }
        }
        self.frame.depth += self.program.cells(of_type);
    }

    fn push_constant(&mut self, constant: &Constant) {
        let mut emit = |of_type: Type, operands: &[&[u8]]| {
            self.code.emit(
                Opcode::Constant,
                of_type.code().unwrap_or_default(),
                operands,
            );
            self.frame.depth += 1;
        };
        match constant {
            Constant::Int(number) => emit(Type::Int, &[&number.to_be_bytes()]),
            Constant::Float(number) => emit(Type::Float, &[&number.to_be_bytes()]),
            Constant::String(text) => {
                emit(Type::String, &[&(text.len() as u16).to_be_bytes(), text])
            }
            Constant::Object(object) => emit(Type::Object, &[&object.to_be_bytes()]),
            Constant::Vector(parts) => parts
                .iter()
                .for_each(|part| emit(Type::Float, &[&part.to_be_bytes()])),
        }
    }

    /// Emits a load or a store of cells that start some way under the top of the stack, or under the base pointer.
    fn copy(&mut self, opcode: Opcode, cells_down: usize, cells: usize) {
        self.code
            .emit(opcode, 1, &[&downwards(cells_down), &byte_size(cells)]);
    }

    fn drop_cells(&mut self, cells: usize) {
        self.emit_drop(cells);
        self.frame.depth -= cells;
    }

    /// Drops cells on the way to a jump, so that the code after that still has them.
    fn emit_drop(&mut self, cells: usize) {
        if cells > 0 {
            self.code.emit(Opcode::Drop, 0, &[&downwards(cells)]);
        }
    }

    fn check_length(&self, span: Span) -> Emitted {
        match self.code.length() > LONGEST_CODE {
            true => Err(span.fault(format!(
                "the compiled script would be over {} MiB",
                LONGEST_CODE >> 20
            ))),
            false => Ok(()),
        }
    }
}

/// The operand for a distance down the stack.
fn downwards(cells: usize) -> [u8; 4] {
    (cells as i32).wrapping_mul(-4).to_be_bytes()
}

/// The operand for the size of a value.
fn byte_size(cells: usize) -> [u8; 2] {
    ((cells * 4) as u16).to_be_bytes()
}
