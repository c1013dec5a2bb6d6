//! JSON, with comments and trailing commas, to the located tree.
//!
//! The tree is built straight from jsonc-parser's tokens, so that the limits on nesting and size
//! apply while a file is read rather than after a second tree has been built.

use std::{collections::HashSet, ops::Range, sync::Arc};

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};

use crate::{
    Entry, Error, MAX_KEYS, MAX_NESTING, MAX_VALUES, Node, Origin, Result, Source, Value, bail, error,
};

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

struct Parser<'a> {
    source: &'a Arc<Source>,
    scanner: Scanner<'a>,
    values: usize,
}

impl Node {
    /// Parses a file as JSON.
    pub fn parse_json(source: &Arc<Source>) -> Result<Self> {
        let mut parser = Parser { source, scanner: Scanner::new(&source.text, &STRICT), values: 0 };
        let first = parser.scan()?.ok_or_else(|| error!("{} is empty", source.name))?;
        let node = parser.value(first, 0)?;
        parser.scan()?.map_or(Ok(node), |token| Err(parser.unexpected(&token, "the end of the file")))
    }
}

impl Source {
    /// Where its first comment is, if it is JSON that has one.
    pub fn first_comment(self: &Arc<Self>) -> Option<Origin> {
        let comment = self.beyond_plain_json().find(|span| self.text[span.start..].starts_with('/'))?;
        Some(self.origin(comment.start))
    }

    /// Its text with blanks in place of its comments and trailing commas, so that all else keeps its line and column.
    pub fn as_plain_json(&self) -> String {
        let mut spans: Vec<_> = self.beyond_plain_json().collect();
        spans.sort_by_key(|span| span.start);
        let mut plain = String::with_capacity(self.text.len());
        let mut copied = 0;
        for span in spans {
            plain += &self.text[copied..span.start];
            copied = span.end;
            plain.extend(self.text[span].chars().map(|letter| if letter == '\n' { letter } else { ' ' }));
        }
        plain + &self.text[copied..]
    }

    /// Its comments and its trailing commas, up to its first mistake.
    fn beyond_plain_json(&self) -> impl Iterator<Item = Range<usize>> {
        let mut scanner = Scanner::new(&self.text, &STRICT);
        let (mut follows_a_value, mut comma) = (false, None);
        std::iter::from_fn(move || {
            loop {
                let token = scanner.scan().ok()??;
                let span = scanner.token_start()..scanner.token_end();
                if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
                    return Some(span);
                }
                let is_a_close = matches!(token, Token::CloseBrace | Token::CloseBracket);
                let before =
                    std::mem::replace(&mut comma, (token == Token::Comma && follows_a_value).then_some(span));
                follows_a_value =
                    !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon);
                if is_a_close && before.is_some() {
                    return before;
                }
            }
        })
    }

    /// The error for JSON that breaks off.
    pub fn ends_too_soon(self: &Arc<Self>) -> Error {
        error!(
            at = self.origin(self.text.len()),
            "invalid JSON: the file ends too soon",
            help = "was it truncated?"
        )
    }
}

impl<'a> Parser<'a> {
    fn here(&self) -> Origin {
        self.source.origin(self.scanner.token_start())
    }

    fn unexpected(&self, token: &Token<'_>, wanted: &str) -> Error {
        error!(at = self.here(), "invalid JSON: found `{}` where {wanted} should be", token.as_str())
    }

    fn scan(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let message = format!("invalid JSON: {}", error.kind().to_string().to_lowercase());
                    return Err(self.source.origin(error.range().start).says(message).into());
                }
            }
        }
    }

    fn next(&mut self) -> Result<Token<'a>> {
        self.scan()?.ok_or_else(|| self.source.ends_too_soon())
    }

    fn value(&mut self, token: Token<'a>, depth: usize) -> Result<Node> {
        let at = self.here();
        self.values += 1;
        if depth > MAX_NESTING || self.values > MAX_VALUES {
            bail!(at = at, "past the limits of {MAX_NESTING} levels of nesting and {MAX_VALUES} values");
        }
        let value = match token {
            Token::Null => Value::Null,
            Token::Boolean(flag) => Value::Bool(flag),
            Token::String(text) => Value::Text(text.into_owned()),
            Token::Number(text) => {
                Value::Number(text.parse().map_err(|_| at.says("this number is out of range"))?)
            }
            Token::OpenBracket => {
                Value::List(self.sequence(Token::CloseBracket, |it, token| it.value(token, depth + 1))?)
            }
            Token::OpenBrace => {
                let mut seen = HashSet::new();
                Value::Table(
                    self.sequence(Token::CloseBrace, |it, token| it.entry(token, &mut seen, depth + 1))?,
                )
            }
            other => return Err(self.unexpected(&other, "a value")),
        };
        Ok(Node { value, at })
    }

    fn entry(
        &mut self,
        token: Token<'a>,
        seen: &mut HashSet<std::borrow::Cow<'a, str>>,
        depth: usize,
    ) -> Result<Entry> {
        let at = self.here();
        let Token::String(key) = token else { return Err(self.unexpected(&token, "a key in double quotes")) };
        if !seen.insert(key.clone()) {
            bail!(at = at, "duplicate key `{key}`", help = "keep one of the two");
        }
        if seen.len() > MAX_KEYS {
            bail!(at = at, "past the limit of {MAX_KEYS} keys in a table");
        }
        match self.next()? {
            Token::Colon => {}
            other => return Err(self.unexpected(&other, "`:`")),
        }
        let token = self.next()?;
        Ok(Entry { key: key.into_owned(), at, node: self.value(token, depth)? })
    }

    fn sequence<T>(
        &mut self,
        close: Token<'a>,
        mut item: impl FnMut(&mut Self, Token<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                token if token == close => break,
                token => items.push(item(self, token)?),
            }
            match self.next()? {
                Token::Comma => {}
                token if token == close => break,
                other => return Err(self.unexpected(&other, &format!("`,` or `{}`", close.as_str()))),
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }
}
