//! A script with all that it includes, and what its names mean.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    constant::Constant,
    parser::parse,
    source::{Diagnostic, Fault, Severity, Source, Span},
    syntax::{Declaration, Expression, Function, Item, Statement, TypeName, Unit},
    types::Type,
};

/// The most cells that a value can take, since instructions have 16 bits for its size in bytes.
const MOST_CELLS: usize = u16::MAX as usize / 4;

/// Finds the sources that scripts include. Any function with this signature is one.
pub trait Includes {
    /// The source with a name, which is in lower case and has no extension.
    fn find(&self, name: &str) -> Option<Source>;
}

impl<F: Fn(&str) -> Option<Source>> Includes for F {
    fn find(&self, name: &str) -> Option<Source> {
        self(name)
    }
}

/// The routines and the constants of one game, as its `nwscript.nss` declares them.
#[derive(Debug)]
pub struct Engine {
    /// A routine's place here is its number in bytecode.
    routines: Vec<(String, Arc<Signature>)>,
    numbers: FxHashMap<String, u16>,
    constants: FxHashMap<String, Constant>,
}

/// What a function takes and gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub of_type: Type,
    pub default: Option<Constant>,
}

/// The declarations of a script and of its includes.
#[derive(Default)]
pub struct Program<'a> {
    engine: Option<&'a Engine>,
    pub structs: Vec<Struct<'a>>,
    struct_places: FxHashMap<&'a str, usize>,
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Declared<'a>>,
    names: FxHashMap<&'a str, Meaning>,
}

pub struct Struct<'a> {
    name: &'a str,
    /// The type of each member, and its offset in cells.
    pub members: FxHashMap<&'a str, (Type, usize)>,
    /// The type of each member, in order.
    pub layout: Vec<Type>,
    cells: usize,
}

pub struct Global<'a> {
    pub source: &'a Source,
    pub name: Span,
    pub of_type: Type,
    pub value: Option<&'a Expression>,
}

/// A function of the program's own.
pub struct Declared<'a> {
    pub signature: Arc<Signature>,
    /// Its source, its header and its body, unless it has only a prototype.
    pub definition: Option<(&'a Source, &'a Function, &'a [Statement])>,
}

/// What a name stands for outside any function.
#[derive(Clone)]
pub enum Meaning {
    Constant(Constant),
    /// A global variable, by its place among them.
    Global(usize),
    /// A function, by its place among them.
    Function(usize),
    /// An engine routine, with its number.
    Routine(u16, Arc<Signature>),
}

impl Engine {
    /// Reads a game's `nwscript.nss`.
    pub fn new(source: Source) -> Result<Self, Diagnostic> {
        let Unit {
            source,
            items,
            faults,
            ..
        } = &parse(source);
        let refuse = |fault| source.diagnose(Severity::Error, fault);
        faults.first().cloned().map(refuse).map_or(Ok(()), Err)?;
        let objects = Constant::OBJECTS.map(|(name, object)| (name, Meaning::Constant(object)));
        let mut scope = Program {
            names: objects.into_iter().collect(),
            ..Program::default()
        };
        let mut routines = Vec::new();
        for item in items {
            match item {
                Item::Globals(declaration) => {
                    for variable in &declaration.variables {
                        let value = variable
                            .value
                            .as_ref()
                            .and_then(|value| scope.constant(source, value));
                        let value = value.ok_or_else(|| {
                            refuse(variable.name.fault("this needs a constant value"))
                        })?;
                        scope
                            .names
                            .insert(source.at(variable.name), Meaning::Constant(value));
                    }
                }
                Item::Function(function)
                    if routines.len() <= u16::MAX.into()
                        && function.parameters.len() <= u8::MAX.into() =>
                {
                    let signature = scope.signature(source, function).map_err(refuse)?;
                    routines.push((source.at(function.name).to_owned(), signature.into()));
                }
                Item::Function(Function { name, .. })
                | Item::Include(name)
                | Item::Struct { name, .. } => {
                    return Err(refuse(
                        name.fault("this cannot be in the list of the engine's routines"),
                    ));
                }
            }
        }
        let constants = scope
            .names
            .into_iter()
            .filter_map(|(name, meaning)| match meaning {
                Meaning::Constant(value) => Some((name.to_owned(), value)),
                _ => None,
            });
        let numbers = routines
            .iter()
            .zip(0..=u16::MAX)
            .map(|((name, _), number)| (name.clone(), number))
            .collect();
        Ok(Self {
            constants: constants.collect(),
            numbers,
            routines,
        })
    }

    /// The name of the routine that has a number.
    pub fn routine_name(&self, number: u16) -> Option<&str> {
        Some(&self.routines.get(usize::from(number))?.0)
    }

    /// How many routines there are. The first game has 772, and the second 877.
    pub fn routine_count(&self) -> usize {
        self.routines.len()
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let routine =
            |&number| Meaning::Routine(number, self.routines[usize::from(number)].1.clone());
        (self.numbers.get(name).map(routine))
            .or_else(|| self.constants.get(name).cloned().map(Meaning::Constant))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.routines
            .iter()
            .map(|(name, _)| name)
            .chain(self.constants.keys())
            .map(String::as_str)
    }
}

/// Looking names and types up.
impl<'a> Program<'a> {
    /// The program's own names hide those of the engine.
    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.names
            .get(name)
            .cloned()
            .or_else(|| self.engine?.meaning(name))
    }

    /// A known name that differs from an unknown one only in letter case.
    pub fn lookalike(&self, name: &str) -> Option<&str> {
        let known = self
            .names
            .keys()
            .copied()
            .chain(self.engine.into_iter().flat_map(Engine::names));
        known.filter(|known| known.eq_ignore_ascii_case(name)).min()
    }

    pub fn constant(&self, source: &Source, expression: &Expression) -> Option<Constant> {
        Constant::of(expression, source, &|name| match self.meaning(name)? {
            Meaning::Constant(value) => Some(value),
            _ => None,
        })
    }

    pub fn resolve(
        &self,
        source: &Source,
        TypeName { name, is_struct }: TypeName,
    ) -> Result<Type, Fault> {
        let found = match source.at(name) {
            text if is_struct => self.struct_places.get(text).copied().map(Type::Struct),
            "INT" => Some(Type::Int),
            "OBJECT_ID" => Some(Type::Object),
            text => Type::named(text),
        };
        found.ok_or_else(|| name.fault(format!("there is no struct `{}`", source.at(name))))
    }

    /// Like [`resolve`](Self::resolve), for something that holds a value.
    pub fn resolve_value_type(&self, source: &Source, name: TypeName) -> Result<Type, Fault> {
        match self.resolve(source, name)? {
            Type::Void | Type::Action => Err(name.name.fault(format!(
                "no variable can be of the type `{}`",
                source.at(name.name)
            ))),
            of_type => Ok(of_type),
        }
    }

    /// How many cells of the stack a value of a type takes.
    pub fn cells(&self, of_type: Type) -> usize {
        match of_type {
            Type::Void | Type::Action => 0,
            Type::Vector => 3,
            Type::Struct(index) => self.structs[index].cells,
            _ => 1,
        }
    }

    /// A type as a message names it.
    pub fn describe(&self, of_type: Type) -> String {
        match of_type {
            Type::Struct(index) => format!("`struct {}`", self.structs[index].name),
            built_in => format!("`{}`", built_in.name().unwrap_or_default()),
        }
    }

    pub fn mismatch(&self, span: Span, wanted: Type, found: Type) -> Fault {
        let hint = match (wanted, found) {
            (Type::Float, Type::Int) => ". Write a decimal point, or use `IntToFloat`",
            (Type::Int, Type::Float) => ". Use `FloatToInt`",
            (Type::String, Type::Int) => ". Use `IntToString`",
            _ => "",
        };
        span.fault(format!(
            "expected {}, and this is {}{hint}",
            self.describe(wanted),
            self.describe(found)
        ))
    }
}

/// Taking in declarations.
impl<'a> Program<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self {
            engine: Some(engine),
            ..Self::default()
        }
    }

    /// Adds an item. Includes are the caller's to follow.
    pub fn declare(&mut self, source: &'a Source, item: &'a Item) -> Result<(), Fault> {
        match item {
            Item::Include(_) => Ok(()),
            Item::Struct { name, members } => self.declare_struct(source, *name, members),
            Item::Globals(declaration) => self.declare_globals(source, declaration),
            Item::Function(function) => self.declare_function(source, function),
        }
    }

    fn declare_struct(
        &mut self,
        source: &'a Source,
        name: Span,
        members: &[(TypeName, Span)],
    ) -> Result<(), Fault> {
        let mut made = Struct {
            name: source.at(name),
            members: FxHashMap::default(),
            layout: Vec::new(),
            cells: 0,
        };
        for &(of_type, member) in members {
            let of_type = self.resolve_value_type(source, of_type)?;
            if made
                .members
                .insert(source.at(member), (of_type, made.cells))
                .is_some()
            {
                return Err(declared_twice(source, member));
            }
            made.layout.push(of_type);
            made.cells += self.cells(of_type);
        }
        if !(1..=MOST_CELLS).contains(&made.cells) {
            return Err(name.fault(format!("a struct holds from 1 to {MOST_CELLS} values")));
        }
        if self.struct_places.contains_key(made.name) {
            return Err(declared_twice(source, name));
        }
        self.struct_places.insert(made.name, self.structs.len());
        self.structs.push(made);
        Ok(())
    }

    fn declare_globals(
        &mut self,
        source: &'a Source,
        declaration: &'a Declaration,
    ) -> Result<(), Fault> {
        let of_type = self.resolve_value_type(source, declaration.of_type)?;
        for variable in &declaration.variables {
            let (name, value) = (variable.name, variable.value.as_ref());
            let meaning = match value {
                Some(value) if declaration.is_const => {
                    Meaning::Constant(self.typed_constant(source, value, of_type)?)
                }
                None if declaration.is_const => return Err(name.fault("a constant needs a value")),
                _ => Meaning::Global(self.globals.len()),
            };
            if self.names.contains_key(source.at(name)) {
                return Err(declared_twice(source, name));
            }
            self.names.insert(source.at(name), meaning);
            self.globals
                .extend((!declaration.is_const).then_some(Global {
                    source,
                    name,
                    of_type,
                    value,
                }));
        }
        Ok(())
    }

    fn declare_function(
        &mut self,
        source: &'a Source,
        function: &'a Function,
    ) -> Result<(), Fault> {
        let (name, mut signature) = (source.at(function.name), self.signature(source, function)?);
        let mut types = [&function.result]
            .into_iter()
            .chain(function.parameters.iter().map(|(of_type, _)| of_type));
        if let Some(action) = types.find(|of_type| source.at(of_type.name) == "action") {
            return Err(action
                .name
                .fault("only the engine's routines can take an `action`"));
        }
        let definition = function
            .body
            .as_deref()
            .map(|body| (source, function, body));
        let known = match self.names.get(name) {
            Some(&Meaning::Function(index)) => &mut self.functions[index],
            Some(_) => return Err(declared_twice(source, function.name)),
            None if matches!(self.meaning(name), Some(Meaning::Routine(..))) => {
                // Scripts that were decompiled repeat the engine's prototypes.
                return definition.map_or(Ok(()), |_| {
                    Err(function
                        .name
                        .fault(format!("`{name}` is one of the engine's routines")))
                });
            }
            None => {
                self.names
                    .insert(name, Meaning::Function(self.functions.len()));
                self.functions.push(Declared {
                    signature: signature.into(),
                    definition,
                });
                return Ok(());
            }
        };
        let types_of = |it: &Signature| Vec::from_iter(it.parameters.iter().map(|it| it.of_type));
        if types_of(&known.signature) != types_of(&signature) {
            return Err(function.name.fault(format!(
                "`{name}` was declared before with other parameters"
            )));
        }
        if known.definition.is_some() && definition.is_some() {
            return Err(function.name.fault(format!("`{name}` has a body already")));
        }
        // The first game's `k_inc_ebonhawk` has prototypes that say `void` of functions that give a string.
        if definition.is_none() {
            signature.result = known.signature.result;
        }
        // A default may be in the prototype, in the definition, or in both. The first one counts.
        for (parameter, earlier) in signature
            .parameters
            .iter_mut()
            .zip(&known.signature.parameters)
        {
            parameter.default = earlier.default.clone().or(parameter.default.take());
        }
        *known = Declared {
            signature: signature.into(),
            definition: known.definition.or(definition),
        };
        Ok(())
    }

    fn signature(&self, source: &Source, function: &Function) -> Result<Signature, Fault> {
        let parameters = function.parameters.iter().map(|(type_name, variable)| {
            let of_type = match self.resolve(source, *type_name)? {
                Type::Action => Type::Action,
                _ => self.resolve_value_type(source, *type_name)?,
            };
            let default = variable
                .value
                .as_ref()
                .map(|value| self.typed_constant(source, value, of_type));
            Ok(Parameter {
                name: source.at(variable.name).to_owned(),
                of_type,
                default: default.transpose()?,
            })
        });
        Ok(Signature {
            parameters: parameters.collect::<Result<_, _>>()?,
            result: self.resolve(source, function.result)?,
        })
    }

    fn typed_constant(
        &self,
        source: &Source,
        expression: &Expression,
        wanted: Type,
    ) -> Result<Constant, Fault> {
        match self.constant(source, expression) {
            Some(value) if value.of_type() == wanted => Ok(value),
            // The games' own `SpeakOneLinerConversation` has `OBJECT_TYPE_INVALID` as the default of an object.
            Some(Constant::Int(0x7FFF)) if wanted == Type::Object => Ok(Constant::Object(1)),
            Some(value) => Err(self.mismatch(expression.span, wanted, value.of_type())),
            None => Err(expression.span.fault("this must be a constant")),
        }
    }
}

pub fn declared_twice(source: &Source, name: Span) -> Fault {
    name.fault(format!("`{}` has been declared already", source.at(name)))
}
