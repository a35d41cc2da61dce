//! Nested brackets, as Python, JSON and set notation have them. Quotes and commas are optional.

const MAX_DEPTH: usize = 8;
/// Twice the cells of the playground's largest matrix.
const MAX_ITEMS: usize = 600_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Word(String),
    /// With its opening bracket.
    Group(char, Vec<Literal>),
    /// `key: value`.
    Entry(Box<Literal>, Box<Literal>),
}

impl Literal {
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::Group(_, items) => Some(items),
            _ => None,
        }
    }

    pub fn entry(&self) -> Option<(&Self, &Self)> {
        match self {
            Self::Entry(key, value) => Some((key, value)),
            _ => None,
        }
    }

    /// A word, or a tuple of words, as NetworkX calls the nodes of a grid.
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Word(word) if !word.is_empty() => Some(word.clone()),
            Self::Group('(', items) => {
                let words: Vec<&str> = items.iter().map(Self::word).collect::<Option<_>>()?;
                Some(format!("({})", words.join(", ")))
            }
            _ => None,
        }
    }
}

enum Token<'a> {
    Bare(&'a str),
    Whole(Literal),
    Comma,
    Colon,
}

/// The items at the text's top level. `None` if its brackets do not match.
pub fn parse(text: &str) -> Option<Vec<Literal>> {
    let mut parser = Parser { rest: text, item_count: 0 };
    parser.items_until(None, 0)
}

struct Parser<'a> {
    rest: &'a str,
    item_count: usize,
}

impl<'a> Parser<'a> {
    fn items_until(&mut self, closing: Option<char>, depth: usize) -> Option<Vec<Literal>> {
        let mut tokens = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            let next = self.rest.chars().next();
            if next == closing {
                self.rest = self.rest.get(1..).unwrap_or("");
                return items_of(tokens);
            }
            self.item_count += 1;
            if depth > MAX_DEPTH || self.item_count > MAX_ITEMS {
                return None;
            }
            tokens.push(self.token(next?, depth)?);
        }
    }

    fn token(&mut self, first: char, depth: usize) -> Option<Token<'a>> {
        let start = self.rest;
        self.rest = &start[first.len_utf8()..];
        if let Some((inside, after)) = closing_quote(first).and_then(|quote| self.rest.split_once(quote)) {
            self.rest = after;
            return Some(Token::Whole(Literal::Word(inside.to_owned())));
        }
        if let Some(closing) = closing_bracket(first) {
            return Some(Token::Whole(Literal::Group(first, self.items_until(Some(closing), depth + 1)?)));
        }
        match first {
            ',' | ';' => Some(Token::Comma),
            ':' | '=' => Some(Token::Colon),
            ')' | ']' | '}' => None,
            _ => {
                let ends_word = |letter: char| letter.is_whitespace() || ",;:=()[]{}".contains(letter);
                let (word, after) = start.split_at(start.find(ends_word).unwrap_or(start.len()));
                self.rest = after;
                Some(Token::Bare(word))
            }
        }
    }
}

pub fn closing_bracket(opening: char) -> Option<char> {
    [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| pair.0 == opening).map(|pair| pair.1)
}

pub fn closing_quote(opening: char) -> Option<char> {
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find(|pair| pair.0 == opening).map(|pair| pair.1)
}

/// Where commas part the items, a space is inside a name, as in `(New York, Boston)`.
fn items_of(tokens: Vec<Token>) -> Option<Vec<Literal>> {
    let has_commas = tokens.iter().any(|token| matches!(token, Token::Comma));
    let mut tokens = tokens.into_iter().peekable();
    let mut items = Vec::new();
    let mut key = None;
    while let Some(token) = tokens.next() {
        let item = match token {
            Token::Comma => continue,
            Token::Colon => {
                key = Some(items.pop().filter(|item: &Literal| item.entry().is_none())?);
                continue;
            }
            Token::Whole(item) => item,
            Token::Bare(word) => {
                let mut name = word.to_owned();
                while let Some(Token::Bare(next)) = tokens.next_if(|next| has_commas && matches!(next, Token::Bare(_)))
                {
                    name.extend([" ", next]);
                }
                Literal::Word(name)
            }
        };
        items.push(match key.take() {
            Some(key) => Literal::Entry(Box::new(key), Box::new(item)),
            None => item,
        });
    }
    key.is_none().then_some(items)
}
