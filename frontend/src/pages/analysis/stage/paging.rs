//! Turns the pages of a reply that is longer than its box, since an audience cannot scroll.

use crate::browser::element_by_id;

pub const WORDS_ID: &str = "stage-words";
/// The share of a page that a turn moves by. The rest stays in view, so that no line is cut for good.
const PAGE_SHARE: f64 = 0.8;
/// Browsers round scroll positions, so a move of a few pixels is no new page.
const MIN_MOVE_PIXELS: i32 = 4;

/// How much of the reply is in view, from 0 to 1.
pub fn visible_share() -> f64 {
    let Some(words) = element_by_id(WORDS_ID) else { return 1.0 };
    f64::from(words.client_height().max(1)) / f64::from(words.scroll_height().max(1))
}

/// Returns whether there was a further page.
pub fn turn_forward() -> bool {
    turn(PAGE_SHARE)
}

pub fn turn_back() -> bool {
    turn(-PAGE_SHARE)
}

fn turn(pages: f64) -> bool {
    let Some(words) = element_by_id(WORDS_ID) else { return false };
    let before = words.scroll_top();
    words.scroll_by_with_x_and_y(0.0, pages * f64::from(words.client_height()));
    (words.scroll_top() - before).abs() >= MIN_MOVE_PIXELS
}

/// Keeps the newest words of a live reply in view.
pub fn show_last_page() {
    if let Some(words) = element_by_id(WORDS_ID) {
        words.set_scroll_top(words.scroll_height());
    }
}
