//! Finds which variables a template names. minijinja's `undeclared_variables` misses some, such as that in `prompt[:-2]`.

use std::collections::HashSet;

#[derive(Default)]
pub struct Usage {
    /// Such as `graph` and `data.edges`. It has `data` only where the template takes that as a whole.
    names: HashSet<String>,
    /// Whether it has words of its own, which could stand for a part that it leaves out.
    pub has_words: bool,
}

impl Usage {
    pub fn of(source: &str) -> Self {
        let mut usage = Self::default();
        let mut rest = source;
        while let Some((start, close)) = next_tag(rest) {
            usage.add_text(&rest[..start]);
            let inside = &rest[start + 2..];
            let (tag, after) = inside.split_once(close).unwrap_or((inside, ""));
            rest = after;
            if close == "%}" && tag.trim_matches(['-', '+', ' ']) == "raw" {
                let (text, after) = rest.split_once("endraw").unwrap_or((rest, ""));
                usage.add_text(text);
                rest = after;
            } else if close != "#}" {
                usage.add_tag(tag);
            }
        }
        usage.add_text(rest);
        usage
    }

    pub fn has_any(&self, variables: &[&str]) -> bool {
        let has = |variable: &str| match variable {
            "data" => self.names.iter().any(|name| name.split('.').next() == Some("data")),
            _ => self.names.contains(variable) || variable.starts_with("data.") && self.names.contains("data"),
        };
        variables.iter().copied().any(has)
    }

    fn add_text(&mut self, text: &str) {
        self.has_words |= text.split(|letter: char| !letter.is_alphabetic()).any(|word| word.len() > 2);
    }

    fn add_tag(&mut self, tag: &str) {
        let tag = tag.replace("\\\"", "").replace("\\'", "");
        let mut code = String::new();
        let mut rest = tag.as_str();
        while let Some(start) = rest.find(['"', '\'']) {
            code += &rest[..start];
            let (text, after) = rest[start + 1..].split_once(&rest[start..=start]).unwrap_or_default();
            if code.ends_with("data[") {
                code.pop();
                code += &format!(".{text}");
            } else {
                self.add_text(&text.replace("\\n", " "));
            }
            code.push(' ');
            rest = after;
        }
        code += rest;
        for path in code.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)) {
            let depth = if path.starts_with("data.") { 2 } else { 1 };
            self.names.insert(path.split('.').take(depth).collect::<Vec<_>>().join("."));
        }
    }
}

/// Where it starts, and what closes it.
fn next_tag(text: &str) -> Option<(usize, &'static str)> {
    text.match_indices('{').find_map(|(start, _)| match text.as_bytes().get(start + 1)? {
        b'{' => Some((start, "}}")),
        b'%' => Some((start, "%}")),
        b'#' => Some((start, "#}")),
        _ => None,
    })
}
