//! How a user names a local model.

use std::path::Path;

/// `local/NAME`, or `local/NAME:think` for the model's thinking mode.
#[derive(Clone, Copy)]
pub struct LocalSpec<'a> {
    /// A folder, or `owner/model` on the hub, with `@revision` to pin it.
    pub name: &'a str,
    pub thinks: bool,
}

impl<'a> LocalSpec<'a> {
    pub fn of(spec: &'a str) -> Option<Self> {
        let named = spec.strip_prefix("local/")?;
        let name = named.strip_suffix(":think").unwrap_or(named);
        Some(Self { name, thinks: name != named })
    }
}

/// The spec of the same model at this commit. Only a model from the hub has commits, so any other spec stays as it is.
pub fn at_revision(spec: &str, revision: Option<&str>) -> String {
    match LocalSpec::of(spec).zip(revision) {
        Some((LocalSpec { name, thinks }, commit)) if !Path::new(name).is_dir() => {
            let unpinned = name.split_once('@').map_or(name, |(model, _)| model);
            let mode = if thinks { ":think" } else { "" };
            format!("local/{unpinned}@{commit}{mode}")
        }
        _ => spec.to_owned(),
    }
}

/// Whether the two name one local model, in either mode.
pub(super) fn is_same_local_model(spec: &str, other: &str) -> bool {
    LocalSpec::of(spec).zip(LocalSpec::of(other)).is_some_and(|(one, other)| one.name == other.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_model_from_the_hub_is_pinned_and_it_keeps_its_mode() {
        assert_eq!(at_revision("local/a/b", Some("c1")), "local/a/b@c1");
        assert_eq!(at_revision("local/a/b@v2:think", Some("c1")), "local/a/b@c1:think");
        assert_eq!(at_revision("local/a/b", None), "local/a/b");
        assert_eq!(at_revision("local/.", Some("files-0")), "local/.");
        assert_eq!(at_revision("openai/m", Some("c1")), "openai/m");
    }
}
