//! The encodings' sentences without their opening, such as "Anna and Ben are friends."

use strum::VariantArray;

use crate::modqa::Encoding;

/// The text with a dash or an arrow in place of each sentence's words, if all of it is such sentences.
pub fn as_links(text: &str) -> Option<String> {
    let line = |line: &str| {
        let sentences =
            line.split_inclusive(". ").map(|sentence| sentence.trim()).filter(|sentence| !sentence.is_empty());
        Some(sentences.map(as_link).collect::<Option<Vec<_>>>()?.join("; "))
    };
    let lines: Vec<String> = text.lines().map(line).collect::<Option<_>>()?;
    lines.iter().any(|line| !line.is_empty()).then(|| lines.join("\n"))
}

fn as_link(sentence: &str) -> Option<String> {
    let has_full_stop = sentence.ends_with('.');
    let sentence = sentence.trim_end_matches('.');
    as_links_to_neighbours(sentence).or_else(|| {
        let (sentence, weight) = sentence.split_at(sentence.find(" (weight ").unwrap_or(sentence.len()));
        let forms = Encoding::VARIANTS.iter().flat_map(|encoding| [false, true].map(|directed| (encoding, directed)));
        forms.filter(|&(&encoding, _)| encoding != Encoding::Expert).find_map(|(encoding, directed)| {
            let [joint, ending] = encoding.edge_words(directed)?;
            // Without a full stop, "Anna likes Ben" is a triple, which may be one of several kinds.
            let (source, target) =
                sentence.strip_suffix(ending)?.split_once(joint).filter(|_| has_full_stop || !directed)?;
            Some(format!("{source} {} {target}{weight}", if directed { "->" } else { "--" }))
        })
    })
}

/// "Node 0 is connected to nodes 1, 2."
fn as_links_to_neighbours(sentence: &str) -> Option<String> {
    let verbs = [(" is connected to ", "--"), (" has an edge to ", "->"), (" has edges to ", "->")];
    let ((source, list), link) = verbs.into_iter().find_map(|(verb, link)| Some((sentence.split_once(verb)?, link)))?;
    let source = source.trim_start_matches("Node ");
    let list =
        list.trim_start_matches("nodes ").trim_start_matches("node ").replace(", and ", ", ").replace(" and ", ", ");
    Some(list.split(", ").map(|target| format!("{source} {link} {target}")).collect::<Vec<_>>().join("; "))
}
