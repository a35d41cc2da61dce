//! Separates a model's reasoning from its answer.

/// The reply with its reasoning replaced by as many bytes of line breaks, so that offsets still hold.
///
/// Reasoning is `<think>…</think>`, or everything before a lone closing tag. `None` means that it never closes.
pub fn without_reasoning(reply: &str) -> Option<String> {
    let visible = blank_between(reply, "<think>", "</think>")?;
    blank_between(&visible, "<thinking>", "</thinking>")
}

fn blank_between(text: &str, open: &str, close: &str) -> Option<String> {
    let mut kept = String::with_capacity(text.len());
    // Everything before the last lone closing tag is reasoning too.
    let mut blank_prefix = 0;
    let mut rest = text;
    while let Some(close_at) = rest.find(close) {
        let open_at = rest[..close_at].find(open);
        if open_at.is_none() {
            blank_prefix = kept.len();
        }
        let start = open_at.unwrap_or(0);
        let end = close_at + close.len();
        kept.push_str(&rest[..start]);
        kept.extend(std::iter::repeat_n('\n', end - start));
        rest = &rest[end..];
    }
    if rest.contains(open) {
        return None;
    }
    Some("\n".repeat(blank_prefix) + &kept[blank_prefix..] + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_blanked_and_offsets_hold() {
        let reply = "a<think>é</think>b";
        let visible = without_reasoning(reply).unwrap();
        assert_eq!((visible.len(), visible.replace('\n', "").as_str()), (reply.len(), "ab"));
        assert_eq!(without_reasoning("x<think>y</think>z</think>answer").unwrap().trim(), "answer");
        assert_eq!(without_reasoning("<think>still going"), None);
    }
}
