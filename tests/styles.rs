//! The style sheets, which all apply to every page.

use std::collections::BTreeMap;

/// The class of a rule such as `.bar { … }`, which applies wherever that class is used.
fn class_defined_by(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix('.')?.split_once(" {")?;
    name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-').then_some(name)
}

#[test]
fn no_two_style_sheets_define_the_same_class() {
    let mut sheets_by_class = BTreeMap::<String, Vec<_>>::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/styles")).unwrap().flatten() {
        let css = std::fs::read_to_string(file.path()).unwrap();
        for class in css.lines().filter_map(class_defined_by) {
            let sheets = sheets_by_class.entry(class.to_owned()).or_default();
            sheets.push(file.file_name());
            sheets.dedup();
        }
    }
    assert_eq!(sheets_by_class["bar"], ["teaching.css"]);
    // This one is a mode of the whole page, and each sheet adapts its own sizes to it.
    sheets_by_class.remove("presenting");
    sheets_by_class.retain(|_, sheets| sheets.len() > 1);
    assert_eq!(sheets_by_class, BTreeMap::new());
}
