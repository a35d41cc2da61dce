//! How a user names a local model.

/// `local/NAME`, or `local/NAME:think` for the model's thinking mode.
#[derive(Clone, Copy)]
pub struct LocalSpec<'a> {
    /// On the hub, or a folder.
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

/// Whether the two name one local model, in either mode.
pub(super) fn is_same_local_model(spec: &str, other: &str) -> bool {
    LocalSpec::of(spec).zip(LocalSpec::of(other)).is_some_and(|(one, other)| one.name == other.name)
}
