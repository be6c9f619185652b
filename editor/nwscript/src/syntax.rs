//! A script as a tree. Names are spans of its source.
//!
//! Runs of operators and of `else if` are lists, and not nested, since real scripts have hundreds in
//! a row. Only true nesting is limited.

use crate::source::{Fault, Source, Span};

/// A parsed source.
#[derive(Debug)]
pub struct Unit {
    pub source: Source,
    /// The items that could be parsed.
    pub items: Vec<Item>,
    /// Why the rest could not.
    pub faults: Vec<Fault>,
    /// The first number that is left for an installer to fill in, such as `#2DAMEMORY1#`.
    pub placeholder: Option<Span>,
}

#[derive(Debug)]
pub enum Item {
    /// The span is that of the name, without its quotes.
    Include(Span),
    Struct {
        name: Span,
        members: Vec<(TypeName, Span)>,
    },
    Globals(Declaration),
    Function(Function),
}

/// A type as it is written.
#[derive(Clone, Copy, Debug)]
pub struct TypeName {
    pub name: Span,
    /// Whether the name came after the word `struct`.
    pub is_struct: bool,
}

/// One or more variables of a type.
#[derive(Debug)]
pub struct Declaration {
    pub is_const: bool,
    pub of_type: TypeName,
    pub variables: Vec<Variable>,
}

/// A variable or a parameter, with its first or its default value.
#[derive(Debug)]
pub struct Variable {
    pub name: Span,
    pub value: Option<Expression>,
}

#[derive(Debug)]
pub struct Function {
    pub result: TypeName,
    pub name: Span,
    pub parameters: Vec<(TypeName, Variable)>,
    /// A prototype has none.
    pub body: Option<Vec<Statement>>,
}

#[derive(Debug)]
pub enum Statement {
    Block(Vec<Statement>),
    Declaration(Declaration),
    Expression(Expression),
    If {
        branches: Vec<(Expression, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    Switch {
        value: Expression,
        body: Vec<Statement>,
    },
    /// A `case` or, with no value, a `default`. The span is that of its keyword, as in the next three.
    Label(Span, Option<Expression>),
    Break(Span),
    Continue(Span),
    Return(Span, Option<Expression>),
}

/// A `while`, a `do` or a `for`.
#[derive(Debug)]
pub struct Loop {
    pub start: Option<Expression>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
    /// Whether the body is run once before the condition is looked at.
    pub is_do: bool,
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Int(i32),
    Float(f32),
    /// Text in the games' encoding.
    String(Vec<u8>),
    /// Up to three parts. Those that are left out are zero.
    Vector(Vec<Expression>),
    /// A variable or a constant. The span is that of the name, without any brackets around it.
    Name(Span),
    Member(Box<Expression>, Span),
    Call(Span, Vec<Expression>),
    Unary(Unary, Box<Expression>),
    /// `++` or `--`.
    Step {
        target: Box<Expression>,
        is_up: bool,
        is_after: bool,
    },
    /// Operators that are applied from left to right, each to the result so far and its own operand.
    Chain(Box<Expression>, Vec<(Binary, Span, Expression)>),
    Choice(Box<[Expression; 3]>),
    /// A target, the operator of a compound assignment, and a value.
    Assignment(Box<Expression>, Option<Binary>, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Binary {
    /// The operator that a symbol stands for, and how tightly it binds.
    pub fn of(symbol: &str) -> Option<(Self, u8)> {
        Some(match symbol {
            "||" => (Self::Or, 1),
            "&&" => (Self::And, 2),
            "|" => (Self::BitOr, 3),
            "^" => (Self::BitXor, 4),
            "&" => (Self::BitAnd, 5),
            "==" => (Self::Equal, 6),
            "!=" => (Self::NotEqual, 6),
            "<" => (Self::Less, 7),
            "<=" => (Self::LessOrEqual, 7),
            ">" => (Self::Greater, 7),
            ">=" => (Self::GreaterOrEqual, 7),
            "<<" => (Self::ShiftLeft, 8),
            ">>" => (Self::ShiftRight, 8),
            ">>>" => (Self::ShiftRightUnsigned, 8),
            "+" => (Self::Add, 9),
            "-" => (Self::Subtract, 9),
            "*" => (Self::Multiply, 10),
            "/" => (Self::Divide, 10),
            "%" => (Self::Remainder, 10),
            _ => return None,
        })
    }
}
