//! From tokens to items. After a syntax error it goes on with the next item that starts a line.

mod expressions;
mod statements;

use crate::{
    lexer::{Token, TokenKind, tokens},
    source::{Fault, Source, Span},
    syntax::{Declaration, Function, Item, TypeName, Unit, Variable},
    types::Type,
};

/// The deepest that statements and expressions can be inside one another.
const DEEPEST: usize = 100;
/// The most syntax errors that are reported for one source.
const MOST_FAULTS: usize = 20;
const KEYWORDS: [&str; 13] = [
    "struct", "const", "if", "else", "for", "while", "do", "switch", "case", "default", "break",
    "continue", "return",
];

type Parsed<T> = Result<T, Fault>;

struct Parser<'a> {
    text: &'a str,
    /// The tokens without the comments. The last is always the end.
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
}

pub fn parse(source: Source) -> Unit {
    if source.text.len() > Source::LONGEST {
        let fault = Span::default().fault(format!(
            "a script can have {} MiB of text",
            Source::LONGEST >> 20
        ));
        return Unit {
            source,
            items: Vec::new(),
            faults: vec![fault],
            placeholder: None,
        };
    }
    let length = source.text.len() as u32;
    let end = Token {
        kind: TokenKind::End,
        span: Span {
            start: length,
            end: length,
        },
    };
    let code = tokens(&source.text).filter(|token| token.kind != TokenKind::Comment);
    let mut parser = Parser {
        text: &source.text,
        tokens: code.chain([end]).collect(),
        next: 0,
        depth: 0,
    };
    let (mut items, mut faults) = (Vec::new(), Vec::new());
    while parser.peek().kind != TokenKind::End && faults.len() < MOST_FAULTS {
        let start = parser.next;
        match parser.item() {
            Ok(item) => items.extend(item),
            Err(fault) => {
                faults.push(fault);
                parser.skip_to_item_after(start);
            }
        }
    }
    let placeholder = parser
        .tokens
        .iter()
        .find(|token| token.kind == TokenKind::Placeholder)
        .map(|token| token.span);
    Unit {
        source,
        items,
        faults,
        placeholder,
    }
}

/// Items.
impl Parser<'_> {
    fn item(&mut self) -> Parsed<Option<Item>> {
        if self.take(";") {
            return Ok(None);
        }
        if self.peek().kind == TokenKind::Directive {
            return self.directive();
        }
        let is_const = self.take("const");
        let of_type = self.type_name("a function or a variable")?;
        if of_type.is_struct && self.take("{") {
            return self.struct_members(of_type.name).map(Some);
        }
        let name = self.name()?;
        Ok(Some(match !is_const && self.take("(") {
            true => Item::Function(self.function(of_type, name)?),
            false => Item::Globals(self.declaration(is_const, of_type, name)?),
        }))
    }

    fn directive(&mut self) -> Parsed<Option<Item>> {
        let directive = self.advance().span;
        match &self.text[directive.range()] {
            "#include" if self.peek().kind == TokenKind::String => {
                let Span { start, end } = self.advance().span;
                Ok(Some(Item::Include(Span {
                    start: start + 1,
                    end: end - 1,
                })))
            }
            "#include" => Err(self.expected("the name of a script, in quotes")),
            // `nwscript.nss` lists the engine's types this way. They are the same in both games.
            "#define" if self.peek_text().starts_with("ENGINE_") => {
                self.advance();
                self.advance();
                Ok(None)
            }
            other => Err(directive.fault(format!("NWScript has `#include`, and no `{other}`"))),
        }
    }

    fn struct_members(&mut self, name: Span) -> Parsed<Item> {
        let mut members = Vec::new();
        while !self.take("}") {
            let of_type = self.type_name("a member")?;
            members.push((of_type, self.name()?));
            while self.take(",") {
                members.push((of_type, self.name()?));
            }
            self.expect(";")?;
        }
        self.expect(";")?;
        Ok(Item::Struct { name, members })
    }

    fn function(&mut self, result: TypeName, name: Span) -> Parsed<Function> {
        let parameters = self.list_until(")", |parser| {
            // One routine of the first game's `nwscript.nss` has the types of the engine's own source.
            let of_type = match parser.peek_text() {
                "INT" | "OBJECT_ID" => TypeName {
                    name: parser.advance().span,
                    is_struct: false,
                },
                _ => parser.type_name("a parameter")?,
            };
            let name = parser.name()?;
            Ok((of_type, parser.variable(name)?))
        })?;
        let body = match self.take(";") {
            true => None,
            false => Some(self.block()?),
        };
        Ok(Function {
            result,
            name,
            parameters,
            body,
        })
    }

    /// The rest of a declaration, after the name of its first variable.
    fn declaration(
        &mut self,
        is_const: bool,
        of_type: TypeName,
        first: Span,
    ) -> Parsed<Declaration> {
        let mut variables = vec![self.variable(first)?];
        while self.take(",") {
            let name = self.name()?;
            variables.push(self.variable(name)?);
        }
        self.expect(";")?;
        Ok(Declaration {
            is_const,
            of_type,
            variables,
        })
    }

    fn variable(&mut self, name: Span) -> Parsed<Variable> {
        let value = self.take("=").then(|| self.expression()).transpose()?;
        Ok(Variable { name, value })
    }

    /// `wanted` says what would have begun with this type.
    fn type_name(&mut self, wanted: &str) -> Parsed<TypeName> {
        if self.take("struct") {
            return Ok(TypeName {
                name: self.name()?,
                is_struct: true,
            });
        }
        if !self.is_at_type() {
            return Err(self.expected(&format!("the type of {wanted}")));
        }
        Ok(TypeName {
            name: self.advance().span,
            is_struct: false,
        })
    }

    fn skip_to_item_after(&mut self, start: usize) {
        self.depth = 0;
        if self.next == start {
            self.advance();
        }
        loop {
            let Token { kind, span } = self.peek();
            let starts_line = self.text[..span.start as usize].ends_with('\n');
            if kind == TokenKind::End
                || starts_line && (kind == TokenKind::Directive || self.is_at_function())
            {
                return;
            }
            self.advance();
        }
    }

    fn is_at_function(&self) -> bool {
        let third = self.tokens.get(self.next + 2);
        self.is_at_type() && third.is_some_and(|token| &self.text[token.span.range()] == "(")
    }
}

/// Single tokens.
impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.next]
    }

    fn peek_text(&self) -> &'a str {
        &self.text[self.peek().span.range()]
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    /// The span of the token that was taken last.
    fn last_span(&self) -> Span {
        self.tokens[self.next.saturating_sub(1)].span
    }

    /// Takes the next token if it is this symbol or keyword.
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek_text() == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        match self.take(symbol) {
            true => Ok(()),
            // What is missing belongs at the end of what came before, which may be lines away.
            false if symbol == ";" && !self.is_at_unreadable() => {
                Err(self.last_span().fault("a `;` is missing after this"))
            }
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    fn name(&mut self) -> Parsed<Span> {
        let is_name = self.peek().kind == TokenKind::Word
            && !self.is_at_type()
            && !KEYWORDS.contains(&self.peek_text());
        if is_name {
            Ok(self.advance().span)
        } else {
            Err(self.expected("a name"))
        }
    }

    fn is_at_type(&self) -> bool {
        self.peek_text() == "struct" || Type::named(self.peek_text()).is_some()
    }

    fn is_at_unreadable(&self) -> bool {
        matches!(self.peek().kind, TokenKind::OpenString | TokenKind::Unknown)
    }

    fn expected(&self, wanted: &str) -> Fault {
        let found = String::from_iter(self.peek_text().chars().take(40));
        self.peek().span.fault(match self.peek().kind {
            TokenKind::End => format!("the script ends where {wanted} should be"),
            TokenKind::OpenString => "this string has no closing quote on its line".to_owned(),
            TokenKind::Unknown => {
                format!("the character `{found}` can only be in a string or a comment")
            }
            _ => format!("expected {wanted}, and found `{found}`"),
        })
    }

    /// Things with commas between them, up to and including a closing bracket.
    fn list_until<T>(
        &mut self,
        closing: &str,
        mut one: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut list = Vec::new();
        while !self.take(closing) {
            if !list.is_empty() && !self.take(",") {
                return Err(self.expected(&format!("`,` or `{closing}`")));
            }
            list.push(one(self)?);
        }
        Ok(list)
    }

    /// Goes one level deeper. The caller comes back by restoring `depth`.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => Err(self
                .peek()
                .span
                .fault(format!("this is nested over {DEEPEST} deep"))),
            false => Ok(()),
        }
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let parsed = inner(self);
        self.depth = depth;
        parsed
    }
}
