//! Checks and tidies what the owner types on the Models page. No error quotes it, since it may be a misplaced key.

use graphmoot_core::api::ServiceModel;
use graphmoot_core::chat::Limits;
use reqwest::Url;

use crate::refusal::Refusal;

const MAX_NAME_CHARS: usize = 40;
const MAX_ADDRESS_CHARS: usize = 500;
const MAX_KEY_CHARS: usize = 8000;
const MAX_MODEL_CHARS: usize = 200;

/// Without the spaces, line breaks and invisible marks that come along when text is copied.
fn trimmed(pasted: &str) -> &str {
    pasted.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}'))
}

pub(super) fn checked_name(typed: &str) -> Result<String, Refusal> {
    let name = trimmed(typed);
    let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "-_".contains(letter);
    if !name.chars().all(is_allowed) || name.starts_with('-') || !(1..=MAX_NAME_CHARS).contains(&name.len()) {
        return Err(Refusal::Invalid(format!(
            "a service's name has 1 to {MAX_NAME_CHARS} small letters, digits, hyphens or underscores, such as my-lab"
        )));
    }
    if name == "local" {
        return Err(Refusal::invalid("the name local is for the models that Graphmoot runs itself: choose another"));
    }
    Ok(name.to_owned())
}

/// In one spelling, so that two addresses can be compared.
pub(super) fn checked_address(typed: &str) -> Result<String, Refusal> {
    if typed.chars().count() > MAX_ADDRESS_CHARS {
        return Err(Refusal::Invalid(format!("an address may have {MAX_ADDRESS_CHARS} characters")));
    }
    // Assuming http:// would send the key unencrypted.
    let Some(url) = Url::parse(trimmed(typed)).ok().filter(|url| matches!(url.scheme(), "http" | "https")) else {
        return Err(Refusal::invalid("the address must be a web address that starts with https:// or http://"));
    };
    // The address is shown, so it must hold no secret.
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err(Refusal::invalid(
            "the address cannot hold a user name, a password, ? or #: enter the key in its own field, or define the \
             service in graphmoot.toml",
        ));
    }
    // Services' own examples often give the whole address of a request.
    Ok(url.as_str().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned())
}

/// `None` for a blank one.
pub(super) fn checked_key(typed: &str) -> Result<Option<String>, Refusal> {
    let key = trimmed(typed);
    if !key.chars().all(|letter| letter.is_ascii_graphic()) {
        return Err(Refusal::invalid(
            "the key has a space, a line break or an unusual character inside it: copy it again, and nothing else",
        ));
    }
    if key.len() > MAX_KEY_CHARS {
        return Err(Refusal::Invalid(format!("a key may have {MAX_KEY_CHARS} characters")));
    }
    Ok((!key.is_empty()).then(|| key.to_owned()))
}

pub(super) fn checked_model(ServiceModel { id, price }: ServiceModel) -> Result<ServiceModel, Refusal> {
    let id = trimmed(&id);
    if id.chars().any(char::is_control) || !(1..=MAX_MODEL_CHARS).contains(&id.chars().count()) {
        return Err(Refusal::Invalid(format!("a model's name is one line of 1 to {MAX_MODEL_CHARS} characters")));
    }
    let limits = Limits { price, ..Limits::default() };
    limits.check().map_err(|_| Refusal::invalid("a price must be a number of 0 or more"))?;
    Ok(ServiceModel { id: id.to_owned(), price })
}
