//! Parsing expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::{
    lexer::TokenKind,
    source::Span,
    syntax::{Binary, Expression, Form, Unary},
};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.nested(|parser| {
            let (start, first) = (parser.peek().span, parser.chain(0)?);
            let symbol = parser.peek_text();
            let form = if parser.take("?") {
                let yes = parser.expression()?;
                parser.expect(":")?;
                Form::Choice([first, yes, parser.expression()?].into())
            } else if let Some(operator) = symbol
                .strip_suffix('=')
                .filter(|_| parser.peek().kind == TokenKind::Symbol)
            {
                parser.advance();
                let operator = Binary::of(operator).map(|(operator, _)| operator);
                Form::Assignment(first.into(), operator, parser.expression()?.into())
            } else {
                return Ok(first);
            };
            Ok(parser.since(start, form))
        })
    }

    /// Operands with operators between them that bind more tightly than `floor`.
    fn chain(&mut self, floor: u8) -> Parsed<Expression> {
        let (start, first, mut rest) = (self.peek().span, self.unary()?, Vec::new());
        while let Some((operator, tightness)) =
            Binary::of(self.peek_text()).filter(|&(_, it)| it > floor)
        {
            let span = self.advance().span;
            rest.push((
                operator,
                span,
                self.nested(|parser| parser.chain(tightness))?,
            ));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.since(start, Form::Chain(first.into(), rest))
        })
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let (start, symbol) = (self.peek().span, self.peek_text());
        let operator = match symbol {
            "+" => Some(Unary::Plus),
            "-" => Some(Unary::Minus),
            "!" => Some(Unary::Not),
            "~" => Some(Unary::Complement),
            "++" | "--" => None,
            _ => return self.postfix(),
        };
        self.advance();
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(self.since(
            start,
            match operator {
                Some(operator) => Form::Unary(operator, operand),
                None => Form::Step {
                    target: operand,
                    is_up: symbol == "++",
                    is_after: false,
                },
            },
        ))
    }

    fn postfix(&mut self) -> Parsed<Expression> {
        let (start, depth) = (self.peek().span, self.depth);
        let mut expression = self.primary()?;
        while let symbol @ ("." | "++" | "--") = self.peek_text() {
            self.descend()?;
            self.advance();
            let form = match symbol {
                "." => Form::Member(expression.into(), self.name()?),
                _ => Form::Step {
                    target: expression.into(),
                    is_up: symbol == "++",
                    is_after: true,
                },
            };
            expression = self.since(start, form);
        }
        self.depth = depth;
        Ok(expression)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let (start, text) = (self.peek().span, self.peek_text());
        let form = match self.peek().kind {
            TokenKind::Number => number(text).ok_or_else(|| start.fault("this is not a number"))?,
            TokenKind::String => {
                string(&text[1..text.len() - 1]).map_err(|cause| start.fault(cause))?
            }
            // Such a script is only checked, so any number will do that is like no other.
            TokenKind::Placeholder => Form::Int(i32::MIN + start.start.cast_signed()),
            _ => return self.name_or_brackets(),
        };
        self.advance();
        Ok(Expression { span: start, form })
    }

    fn name_or_brackets(&mut self) -> Parsed<Expression> {
        let start = self.peek().span;
        let form = if self.take("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner.form
        } else if self.take("[") {
            Form::Vector(self.list_until("]", Self::expression)?)
        } else {
            let name = self.name().map_err(|_| self.expected("a value"))?;
            match self.take("(") {
                true => Form::Call(name, self.list_until(")", Self::expression)?),
                false => Form::Name(name),
            }
        };
        Ok(self.since(start, form))
    }

    /// An expression that reaches from a token to the one that was taken last.
    fn since(&self, start: Span, form: Form) -> Expression {
        Expression {
            span: start.to(self.last_span()),
            form,
        }
    }
}

fn number(text: &str) -> Option<Form> {
    // As in the games' compiler, a whole number that is too large wraps around.
    let whole = |digits: &str, radix: u32| {
        let add = |sum: u32, digit: char| {
            Some(sum.wrapping_mul(radix).wrapping_add(digit.to_digit(radix)?))
        };
        let sum = digits
            .chars()
            .try_fold(0, add)
            .filter(|_| !digits.is_empty())?;
        Some(Form::Int(sum.cast_signed()))
    };
    if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        return whole(digits, 16);
    }
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    let is_decimal = digits
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.');
    whole(text, 10).or_else(|| digits.parse().ok().filter(|_| is_decimal).map(Form::Float))
}

/// The string that stands between two quotes.
fn string(quoted: &str) -> Result<Form, &'static str> {
    let (mut text, mut letters) = (
        String::with_capacity(quoted.len()),
        quoted.chars().peekable(),
    );
    while let Some(letter) = letters.next() {
        text.push(
            match letters.next_if(|next| letter == '\\' && matches!(next, 'n' | '"' | '\\')) {
                Some('n') => '\n',
                escaped => escaped.unwrap_or(letter),
            },
        );
    }
    match encoding_rs::WINDOWS_1252.encode(&text) {
        (_, _, true) => Err("this string has a character that the game lacks"),
        (bytes, ..) if bytes.len() > u16::MAX.into() => Err("a string can have 65,535 characters"),
        (bytes, ..) => Ok(Form::String(bytes.into_owned())),
    }
}
