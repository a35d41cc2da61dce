//! Undo and redo. They take back edits, and leave the user's choice of encoding, question and view as it is.

use super::change::Key;
use super::scene::Scene;
use crate::modqa::{Encoding, QuestionKind};

const MAX_UNDOS: usize = 200;

#[derive(Clone, Default)]
pub struct History {
    past: Vec<Entry>,
    future: Vec<Entry>,
}

/// A scene to go back to. An edit that opens an item also sets some choices, and only those go back with it.
#[derive(Clone)]
struct Entry {
    scene: Scene,
    /// The choices on the other side of the edit.
    encoding: Encoding,
    question: QuestionKind,
    asked: [Key; 2],
}

impl Entry {
    fn new(scene: Scene, other_side: &Scene) -> Self {
        Self { scene, encoding: other_side.encoding, question: other_side.question, asked: other_side.asked }
    }

    /// Puts its scene in place of `shown`, and returns the entry that leads back.
    fn restore(self, shown: &mut Scene) -> Self {
        let mut scene = self.scene;
        if scene.encoding == self.encoding {
            scene.encoding = shown.encoding;
        }
        if scene.question == self.question {
            scene.question = shown.question;
            scene.fit_question();
        }
        if scene.asked == self.asked {
            scene.asked = shown.asked;
        }
        scene.text_view = shown.text_view;
        Self::new(std::mem::replace(shown, scene), shown)
    }
}

impl History {
    pub fn record(&mut self, before: Scene, after: &Scene) {
        if self.past.len() == MAX_UNDOS {
            self.past.remove(0);
        }
        self.past.push(Entry::new(before, after));
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, shown: &mut Scene) {
        self.future.extend(self.past.pop().map(|entry| entry.restore(shown)));
    }

    pub fn redo(&mut self, shown: &mut Scene) {
        self.past.extend(self.future.pop().map(|entry| entry.restore(shown)));
    }
}
