//! A keyboard, a mouse and a finger, through the browser's own input handling.

use fantoccini::Locator;
use fantoccini::actions::{
    InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction, TouchActions,
};
use fantoccini::key::Key;

use super::browser::Browser;
use super::eventually;

fn key_named(name: &str) -> char {
    match name {
        "Tab" => Key::Tab.into(),
        "Space" => ' ',
        "Enter" => Key::Enter.into(),
        "Escape" => Key::Escape.into(),
        "Delete" => Key::Delete.into(),
        "Backspace" => Key::Backspace.into(),
        "Control" => Key::Control.into(),
        "ArrowLeft" => Key::Left.into(),
        "ArrowRight" => Key::Right.into(),
        "ArrowUp" => Key::Up.into(),
        "ArrowDown" => Key::Down.into(),
        "PageUp" => Key::PageUp.into(),
        "PageDown" => Key::PageDown.into(),
        "F2" => Key::F2.into(),
        "End" => Key::End.into(),
        letter => letter.parse().unwrap(),
    }
}

fn move_to([x, y]: [f64; 2]) -> PointerAction {
    PointerAction::MoveTo { duration: None, x: x.round(), y: y.round() }
}

impl Browser {
    /// Replaces what the field holds, and keeps the focus in it.
    pub async fn type_into(&self, label: &str, text: &str) {
        let path = format!("//label[span=\"{label}\"]/input");
        let field = eventually(label, async || self.client.find(Locator::XPath(&path)).await.ok()).await;
        field.send_keys(&format!("\u{e009}a\u{e000}{text}")).await.unwrap();
    }

    /// Waits until the field or list with this label shows the text.
    pub async fn wait_for_field(&self, label: &str, text: &str) {
        let script =
            "const label = [...document.querySelectorAll('label > span')].find(it => it.textContent == arguments[0]);
            return label?.nextElementSibling.value";
        // The script fails while the page is reloading.
        let shows_it = async || (self.client.execute(script, vec![label.into()]).await.ok()? == text).then_some(());
        eventually(&format!("{text:?} in {label}"), shows_it).await;
    }

    /// Presses each key, or chord such as "Control+z", on whatever has the focus.
    pub async fn keys(&self, presses: &str) {
        for press in presses.split(' ') {
            let chord = || press.split('+').map(key_named);
            let actions = chord()
                .map(|value| KeyAction::Down { value })
                .chain(chord().rev().map(|value| KeyAction::Up { value }));
            self.client
                .perform_actions(actions.fold(KeyActions::new("keyboard".to_owned()), KeyActions::then))
                .await
                .unwrap();
        }
    }

    /// Presses Tab until the focus is on something whose label or text starts so.
    pub async fn tab_to(&self, name: &str) {
        let focused = "const it = document.activeElement; return (it.ariaLabel ?? it.labels?.[0]?.textContent ?? it.textContent).trim()";
        for _ in 0..80 {
            self.keys("Tab").await;
            if self.script(focused).await.as_str().unwrap().starts_with(name) {
                return;
            }
        }
        panic!("Tab never reaches {name:?}");
    }

    /// In the window's pixels, after scrolling to it if it is out of sight.
    pub async fn centre(&self, selector: &str) -> [f64; 2] {
        let script = "const it = document.querySelector(arguments[0]); it.scrollIntoViewIfNeeded();
            const box = it.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]";
        serde_json::from_value(self.client.execute(script, vec![selector.into()]).await.unwrap()).unwrap()
    }

    /// As [`Self::centre`], for the element of a matrix's cell. Such an element has no box, since a canvas paints it.
    pub async fn cell_centre(&self, selector: &str) -> [f64; 2] {
        let script = "const cell = document.querySelector(arguments[0]);
            const canvas = cell?.closest('canvas');
            const [left, top, side] = canvas?.dataset.firstCell.split(' ').map(Number) ?? [];
            if (!Number.isFinite(side)) return null;
            canvas.scrollIntoView({block: 'nearest'});
            const place = it => [...it.parentNode.children].filter(other => !other.ariaHidden).indexOf(it) - 0.5;
            const box = canvas.getBoundingClientRect();
            return [box.x + box.width * (left + side * place(cell)), box.y + box.width * (top + side * place(cell.parentNode))]";
        let find =
            async || serde_json::from_value(self.client.execute(script, vec![selector.into()]).await.unwrap()).ok();
        eventually(selector, find).await
    }

    pub async fn click_cell(&self, selector: &str) {
        self.stroke("mouse", &[self.cell_centre(selector).await]).await;
    }

    pub async fn hover(&self, point: [f64; 2]) {
        self.client.perform_actions(MouseActions::new("mouse".to_owned()).then(move_to(point))).await.unwrap();
    }

    /// Goes down at the first point and up at the last, as the "mouse" or by "touch".
    pub async fn stroke(&self, device: &str, points: &[[f64; 2]]) {
        let mut actions: Vec<PointerAction> = points.iter().copied().map(move_to).collect();
        actions.insert(1, PointerAction::Down { button: MOUSE_BUTTON_LEFT });
        actions.push(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        let actions = actions.into_iter();
        match device {
            "touch" => {
                self.client
                    .perform_actions(actions.fold(TouchActions::new(device.to_owned()), TouchActions::then))
                    .await
            }
            _ => {
                self.client
                    .perform_actions(actions.fold(MouseActions::new(device.to_owned()), MouseActions::then))
                    .await
            }
        }
        .unwrap();
    }
}
