//! Parsing statements.

use super::{Parsed, Parser};
use crate::{
    lexer::TokenKind,
    syntax::{Expression, Loop, Statement},
};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        let (opening, mut statements) = (self.last_span(), Vec::new());
        while !self.take("}") {
            if self.peek().kind == TokenKind::End || self.is_at_function() {
                return Err(opening.fault("this `{` is never closed"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.nested(|parser| match parser.peek_text() {
            "{" => parser.block().map(Statement::Block),
            "if" => parser.if_statement(),
            "for" | "while" | "do" => Ok(Statement::Loop(parser.loop_statement()?.into())),
            "switch" => {
                parser.advance();
                Ok(Statement::Switch {
                    value: parser.bracketed()?,
                    body: parser.block()?,
                })
            }
            _ => parser.simple_statement(),
        })
    }

    /// A statement that has no others in it.
    fn simple_statement(&mut self) -> Parsed<Statement> {
        let (keyword, is_const) = (self.peek().span, self.take("const"));
        if is_const || self.is_at_type() {
            let (of_type, name) = (self.type_name("a variable")?, self.name()?);
            return self
                .declaration(is_const, of_type, name)
                .map(Statement::Declaration);
        }
        let (statement, ending) = if self.take("case") {
            (Statement::Label(keyword, Some(self.expression()?)), ":")
        } else if self.take("default") {
            (Statement::Label(keyword, None), ":")
        } else if self.take("break") {
            (Statement::Break(keyword), ";")
        } else if self.take("continue") {
            (Statement::Continue(keyword), ";")
        } else if self.take("return") {
            (
                Statement::Return(keyword, self.expression_before(";")?),
                ";",
            )
        } else {
            let expression = self.expression_before(";")?;
            (
                expression.map_or(Statement::Block(Vec::new()), Statement::Expression),
                ";",
            )
        };
        self.expect(ending)?;
        Ok(statement)
    }

    fn if_statement(&mut self) -> Parsed<Statement> {
        let mut branches = Vec::new();
        while self.take("if") {
            branches.push((self.bracketed()?, self.statement()?));
            if !self.take("else") {
                return Ok(Statement::If {
                    branches,
                    otherwise: None,
                });
            }
        }
        Ok(Statement::If {
            branches,
            otherwise: Some(self.statement()?.into()),
        })
    }

    fn loop_statement(&mut self) -> Parsed<Loop> {
        if self.take("do") {
            let body = self.statement()?;
            self.expect("while")?;
            let condition = Some(self.bracketed()?);
            self.expect(";")?;
            return Ok(Loop {
                start: None,
                condition,
                step: None,
                body,
                is_do: true,
            });
        }
        let [start, condition, step] = match self.take("while") {
            true => [None, Some(self.bracketed()?), None],
            false => self.for_head()?,
        };
        Ok(Loop {
            start,
            condition,
            step,
            body: self.statement()?,
            is_do: false,
        })
    }

    fn for_head(&mut self) -> Parsed<[Option<Expression>; 3]> {
        self.advance();
        self.expect("(")?;
        if self.is_at_type() {
            return Err(self
                .peek()
                .span
                .fault("a `for` cannot declare its variable: declare it on the line before"));
        }
        let mut part = |ending| {
            let expression = self.expression_before(ending)?;
            self.expect(ending).map(|()| expression)
        };
        Ok([part(";")?, part(";")?, part(")")?])
    }

    fn bracketed(&mut self) -> Parsed<Expression> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")")?;
        Ok(expression)
    }

    /// An expression, unless this symbol comes first.
    fn expression_before(&mut self, ending: &str) -> Parsed<Option<Expression>> {
        (self.peek_text() != ending)
            .then(|| self.expression())
            .transpose()
    }
}
