//! Rows of cells in one buffer. A `String` for each cell would take ten times the memory.

pub struct Rows {
    text: String,
    /// Cell `i` is the text between bounds `i` and `i + 1`.
    bounds: Vec<usize>,
    /// Each row's line, and its first cell.
    starts: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The line of the file on which the row starts.
    pub line: usize,
    text: &'a str,
    bounds: &'a [usize],
}

impl Rows {
    pub fn new() -> Self {
        Self { text: String::new(), bounds: vec![0], starts: Vec::new() }
    }

    pub fn push(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.starts.push((line, self.bounds.len() - 1));
        for cell in cells {
            self.text += cell.as_ref();
            self.bounds.push(self.text.len());
        }
    }

    pub fn remove_first(&mut self) {
        self.starts.drain(..self.len().min(1));
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.starts.iter().enumerate().map(|(index, &(line, first))| {
            let end = self.starts.get(index + 1).map_or(self.bounds.len() - 1, |next| next.1);
            Row { line, text: &self.text, bounds: &self.bounds[first..=end] }
        })
    }
}

impl FromIterator<(usize, Vec<String>)> for Rows {
    fn from_iter<Lines: IntoIterator<Item = (usize, Vec<String>)>>(lines: Lines) -> Self {
        let mut rows = Self::new();
        for (line, cells) in lines {
            rows.push(line, cells);
        }
        rows
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.bounds.len() - 1
    }

    /// Empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        self.bounds.get(column..column + 2).map_or("", |ends| &self.text[ends[0]..ends[1]])
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }
}
