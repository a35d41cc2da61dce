//! Paints a grid. Only the cells and headings that differ from those on the canvas are painted again.

use graphmoot_core::graph::Weight;
use graphmoot_core::learn::{Diff, FrameNode};

use super::cells::{CellMark, Cells};
use super::geometry::{Geometry, LETTER_WIDTH, MAX_HEADING_LETTERS, Metrics, Track};
use super::pen::{Colour, Font, Pen};

const MAX_VALUE_LETTERS: usize = 6;

/// What the grid is to show.
pub struct Picture<'a> {
    pub cells: &'a Cells,
    pub geometry: &'a Geometry,
    pub highlighted: Option<[usize; 2]>,
    /// Only while the keyboard is in use.
    pub cursor: Option<[usize; 2]>,
}

/// How one cell looks.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    value: Option<Weight>,
    fill: Colour,
    mark: Option<CellMark>,
    has_cursor: bool,
}

#[derive(Clone, PartialEq)]
struct Heading {
    node: FrameNode,
    is_highlighted: bool,
}

impl Picture<'_> {
    fn face(&self, position: [usize; 2]) -> Face {
        let [row, column] = position;
        let cell = self.cells.get(position);
        let mark = cell.and_then(|cell| cell.mark);
        let either_is = |diff| self.cells.headings[row].diff == diff || self.cells.headings[column].diff == diff;
        let fill = if mark == Some(CellMark::Wrong) || either_is(Diff::Removed) {
            Colour::Bad
        } else if self.cells.is_highlighted(position, self.highlighted) {
            Colour::Lit
        } else if cell.is_some_and(|cell| !cell.value.is_zero()) {
            Colour::AccentTint
        } else if either_is(Diff::Added) {
            Colour::GoodTint
        } else if row == column {
            Colour::Sunken
        } else {
            Colour::Surface
        };
        Face { value: cell.map(|cell| cell.value), fill, mark, has_cursor: self.cursor == Some(position) }
    }

    /// `axis` is 0 for a row, and 1 for a column.
    fn heading(&self, axis: usize, index: usize) -> Heading {
        let is_in_pair = |pair: [usize; 2]| pair[axis] == index || (self.cells.is_mirrored && pair.contains(&index));
        Heading { node: self.cells.headings[index].clone(), is_highlighted: self.highlighted.is_some_and(is_in_pair) }
    }
}

pub struct Painter {
    pen: Pen,
    /// What is on the canvas.
    geometry: Geometry,
    faces: Vec<Vec<Face>>,
    headings: [Vec<Heading>; 2],
}

impl Painter {
    pub fn new(pen: Pen) -> Self {
        Self { pen, geometry: Geometry::default(), faces: Vec::new(), headings: Default::default() }
    }

    pub fn paint(&mut self, picture: &Picture) {
        let Geometry { metrics, rows, columns } = picture.geometry;
        if !picture.geometry.extends(&self.geometry) {
            self.pen.clear([0.0, 0.0, metrics.side, metrics.side]);
            self.faces.clear();
            self.headings = Default::default();
        }
        if *picture.geometry != self.geometry {
            self.geometry = picture.geometry.clone();
            self.paint_lines();
        }
        self.faces.resize(rows.len(), Vec::new());
        for (row, old_faces) in rows.iter().zip(&mut self.faces) {
            let faces: Vec<Face> = columns.iter().map(|column| picture.face([row.index, column.index])).collect();
            for (place, (&face, column)) in faces.iter().zip(columns).enumerate() {
                if old_faces.get(place) != Some(&face) {
                    paint_cell(&mut self.pen, metrics, [row, column], face);
                }
            }
            *old_faces = faces;
        }
        for (axis, tracks) in [rows, columns].into_iter().enumerate() {
            let headings: Vec<Heading> = tracks.iter().map(|track| picture.heading(axis, track.index)).collect();
            for (place, (heading, track)) in headings.iter().zip(tracks).enumerate() {
                if self.headings[axis].get(place) != Some(heading) {
                    paint_heading(&mut self.pen, metrics, axis, track, heading);
                }
            }
            self.headings[axis] = headings;
        }
    }

    fn paint_lines(&mut self) {
        let Geometry { metrics, rows, columns } = &self.geometry;
        let [left, top] = metrics.corner;
        let line = metrics.line_width();
        let length = |tracks: &[Track]| tracks.iter().map(|track| track.size).sum::<f64>() + line;
        let [width, height] = [length(columns), length(rows)];
        for y in rows.iter().map(|row| row.start + row.size).chain([top]) {
            self.pen.fill([left, y, width, line], Colour::Rule);
        }
        for x in columns.iter().map(|column| column.start + column.size).chain([left]) {
            self.pen.fill([x, top, line, height], Colour::Rule);
        }
    }
}

fn shortened(text: &str, max_letters: usize) -> String {
    if text.chars().count() <= max_letters {
        return text.to_owned();
    }
    text.chars().take(max_letters - 1).chain(['…']).collect()
}

/// The font size at which `letters` fit into `width`.
fn fitting_size(metrics: &Metrics, letters: usize, width: f64) -> f64 {
    (width * 1.1 / (letters as f64 * LETTER_WIDTH)).floor().min(metrics.font_size)
}

fn paint_cell(pen: &mut Pen, metrics: &Metrics, [row, column]: [&Track; 2], face: Face) {
    let line = metrics.line_width();
    let [width, height] = [column.size - line, row.size - line];
    let area = [column.start + line, row.start + line, width, height];
    pen.fill(area, face.fill);
    if let Some(value) = face.value.filter(|_| row.size.min(column.size) == metrics.cell) {
        let text = shortened(&value.to_string(), MAX_VALUE_LETTERS);
        let colour = match face.fill {
            Colour::Bad => Colour::Surface,
            Colour::Surface | Colour::Sunken => Colour::Muted,
            _ => Colour::Ink,
        };
        let room = width * 0.84;
        let size = fitting_size(metrics, text.chars().count(), room);
        let font = Font { size, is_bold: !value.is_zero(), colour, is_struck: face.fill == Colour::Bad };
        pen.write(&text, [area[0] + width / 2.0, area[1] + height / 2.0], room, font);
    }
    let thickness = (2.0 * metrics.pixel_ratio).round();
    match face.mark {
        _ if face.has_cursor => pen.outline(area, Colour::Accent, (1.5 * thickness).round(), false),
        Some(CellMark::Edited) => pen.outline(area, Colour::Good, thickness, false),
        Some(CellMark::Cleared) => pen.outline(area, Colour::Bad, thickness, true),
        Some(CellMark::Wrong) | None => {}
    }
}

fn paint_heading(pen: &mut Pen, metrics: &Metrics, axis: usize, track: &Track, heading: &Heading) {
    let [left, top] = metrics.corner;
    let Heading { node, is_highlighted } = heading;
    pen.clear(if axis == 0 { [0.0, track.start, left, track.size] } else { [track.start, 0.0, track.size, top] });
    if track.size < metrics.cell {
        return;
    }
    let is_bold = *is_highlighted || node.diff == Diff::Added;
    let size = metrics.font_size;
    let old_font = Font { size: (size * 0.85).round(), is_bold: false, colour: Colour::Bad, is_struck: true };
    let new_font = Font { size, is_bold, colour: if is_bold { Colour::Ink } else { Colour::Muted }, is_struck: false };
    let font = if node.diff == Diff::Removed { old_font } else { new_font };
    let label = shortened(&node.label, MAX_HEADING_LETTERS);
    let middle = track.start + track.size / 2.0;
    let width_of = |text: &str, font: Font| text.chars().count() as f64 * LETTER_WIDTH * font.size;
    let width = width_of(&label, font);
    if axis == 0 {
        let end = left - size * 0.35;
        pen.write(&label, [end - width / 2.0, middle], width, font);
        if let Some(was) = &node.was {
            let old_width = width_of(was, old_font);
            pen.write(was, [end - width - size * 0.3 - old_width / 2.0, middle], old_width, old_font);
        }
    } else if metrics.has_upright_headings {
        let _ = pen.context.set_transform(0.0, -1.0, 1.0, 0.0, middle, top);
        pen.write(&label, [size * 0.35 + width / 2.0, 0.0], width, font);
        let _ = pen.context.reset_transform();
    } else {
        let room = track.size - 2.0;
        let size = fitting_size(metrics, label.chars().count(), room).min(font.size);
        pen.write(&label, [middle, top - metrics.font_size * 0.65], room, Font { size, ..font });
        if let Some(was) = &node.was {
            pen.write(was, [middle, top - metrics.font_size * 1.7], room, old_font);
        }
    }
}
