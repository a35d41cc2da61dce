//! Gathers students' files and codes into a table.

use graphmoot_core::learn::{Class, HandIn, Mark, Mistake, Work};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::title_of;
use crate::browser::{store, stored};
use crate::components::{Trouble, badge, button, file_field, take_dropped_files};
use crate::files::{self, bytes_of, text_in};
use crate::learner::task;

const GATHERED: &str = "class";

#[derive(Clone, Copy)]
struct Gathered {
    hand_ins: RwSignal<Vec<HandIn>>,
    note: RwSignal<String>,
    troubles: RwSignal<Vec<String>>,
    /// What was last taken out, to be put back.
    removed: RwSignal<Vec<HandIn>>,
}

impl Gathered {
    fn change(self, change: impl FnOnce(&mut Vec<HandIn>)) {
        self.hand_ins.update(change);
        if !store(GATHERED, &self.hand_ins.read_untracked().iter().map(HandIn::to_text).collect::<String>()) {
            self.troubles
                .write()
                .push("This browser does not keep the table, so save the CSV before you leave.".to_owned());
        }
    }

    /// Each source is its name, and its text or why there is none.
    fn add(self, sources: Vec<(String, Result<String, String>)>) {
        let mut found = Vec::new();
        let mut troubles = Vec::new();
        for (name, text) in sources {
            match text.map(|text| HandIn::find_all(&text)) {
                Err(cause) => troubles.push(cause),
                Ok(codes) if codes.is_empty() => {
                    troubles.push(format!("There is no student's code in {name}. One starts with “graphmoot:”."))
                }
                Ok(codes) => (1..).zip(codes).for_each(|(number, code): (usize, _)| match code {
                    Ok(hand_in) => found.push(hand_in),
                    Err(cause) => troubles.push(format!("Code {number} in {name} {cause}")),
                }),
            }
        }
        self.troubles.set(troubles);
        self.take(found);
    }

    fn take(self, found: Vec<HandIn>) {
        let offered = found.len();
        let before = self.hand_ins.read_untracked().len();
        self.change(|known| {
            found.into_iter().for_each(|hand_in| known.extend(Some(hand_in).filter(|new| !known.contains(new))))
        });
        let added = self.hand_ins.read_untracked().len() - before;
        let repeats = if added < offered { format!(" {} already here.", offered - added) } else { String::new() };
        self.note.set(format!("Added {}.{repeats}", counted(added, "result")));
    }

    fn remove(self, gone: Vec<HandIn>) {
        self.change(|known| known.retain(|hand_in| !gone.contains(hand_in)));
        self.note.set(format!("Removed {}.", counted(gone.len(), "result")));
        self.removed.set(gone);
    }
}

pub fn class() -> AnyView {
    let kept = HandIn::find_all(&stored(GATHERED).unwrap_or_default()).into_iter().flatten().collect();
    let gathered = Gathered {
        hand_ins: RwSignal::new(kept),
        note: RwSignal::default(),
        troubles: RwSignal::default(),
        removed: RwSignal::default(),
    };
    let pasted = RwSignal::new(String::new());
    let owner = Owner::current().unwrap_or_default();
    let on_files = Callback::new(move |files: Vec<web_sys::File>| {
        let reading = async move {
            let mut sources = Vec::new();
            for file in files {
                sources.push((file.name(), bytes_of(&file).await.map(|bytes| text_in(&bytes))));
            }
            gathered.add(sources);
        };
        owner.with(|| leptos::task::spawn_local_scoped_with_cancellation(reading));
    });
    take_dropped_files(on_files);
    let put_back = move || gathered.take(std::mem::take(&mut *gathered.removed.write()));
    let tables = move || match Class::group(&gathered.hand_ins.read()) {
        classes if classes.is_empty() => {
            view! { <p class="empty">"The class table appears here. It is kept in this browser, and sent nowhere."</p> }
                .into_any()
        }
        classes => classes.into_iter().map(|class| table(class, gathered)).collect::<Vec<_>>().into_any(),
    };
    view! {
        <div class="row spread">
            <h1>"Class results"</h1>
            <a class="button" href="#/teach">
                "Back to the set"
            </a>
        </div>
        <section class="card aside" aria-label="Add results">
            {file_field("Drop the students' files anywhere on this page, or choose them", true, on_files)}
            <label class="field">
                <span>"Or paste their codes, with any text around them"</span>
                <textarea rows="3" spellcheck="false" bind:value=pasted />
            </label>
            <div class="row">
                {button("Add the codes", move || gathered.add(vec![("the pasted text".to_owned(), Ok(pasted.get()))]))}
                <span class="muted" role="status">
                    {gathered.note}
                </span> {move || (!gathered.removed.read().is_empty()).then(|| button("Put back", put_back))}
            </div>
            {move || {
                gathered
                    .troubles
                    .get()
                    .into_iter()
                    .map(|cause| view! { <Trouble message=Some(cause) /> })
                    .collect::<Vec<_>>()
            }}
        </section>
        {tables}
    }
    .into_any()
}

fn table(class: Class, gathered: Gathered) -> AnyView {
    let count = class.students.len();
    let opened = RwSignal::new(None::<(String, Mark, String)>);
    let line = |(hand_in, marks): &(HandIn, Vec<Mark>)| {
        let cell = |(number, (mark, work)): (usize, (&Mark, &Work))| {
            let detail =
                (format!("{}, exercise {number}", hand_in.name), mark.clone(), work.answer.clone().unwrap_or_default());
            let text = mark.findings.first().map_or("✓".to_owned(), |found| format!("✗ {}", found.mistake.title()));
            let checks =
                if work.checks > 0 { format!(" ({})", counted(work.checks as usize, "check")) } else { String::new() };
            view! {
                <td>
                    <button
                        class="mark"
                        class:right=mark.findings.is_empty()
                        on:click=move |_| opened.set(Some(detail.clone()))
                    >
                        {text + &checks}
                    </button>
                </td>
            }
        };
        let namesakes =
            class.students.iter().filter(|(other, _)| other.name.to_lowercase() == hand_in.name.to_lowercase()).count();
        let own = hand_in.clone();
        view! {
            <tr>
                <th scope="row">{hand_in.name.clone()} " " {(namesakes > 1).then(|| badge("name repeated", "bad"))}</th>
                <td>{hand_in.variant}</td>
                <td>
                    {format!("{} of {}", marks.iter().filter(|mark| mark.findings.is_empty()).count(), marks.len())}
                </td>
                {(1..).zip(marks.iter().zip(&hand_in.work)).map(cell).collect::<Vec<_>>()}
                <td class="aside">{button("Remove", move || gathered.remove(vec![own.clone()]))}</td>
            </tr>
        }
    };
    let heading = |index: usize| {
        let right = class
            .students
            .iter()
            .filter(|(_, marks)| marks.get(index).is_some_and(|mark| mark.findings.is_empty()))
            .count();
        view! { <th scope="col">{format!("Exercise {}: {right} right", index + 1)}</th> }
    };
    let mistake = |(mistake, made): (Mistake, usize)| {
        view! {
            <li class="tally">
                <p class="row spread">
                    <span>{mistake.title()}</span>
                    <span class="muted">{format!("{made} of {count}")}</span>
                </p>
                <div class="bar">
                    <div style:width=format!("{}%", 100 * made / count)></div>
                </div>
            </li>
        }
    };
    let detail = move || {
        let (title, mark, answer) = opened.get()?;
        let findings = mark.findings.into_iter().map(|found| found.sentence).collect::<Vec<_>>().join(" ");
        Some(view! {
            <article class="reply">
                <h3>{title}</h3>
                {task(&mark.problem)}
                <pre class="whole">{answer}</pre>
                <p>{findings}</p>
            </article>
        })
    };
    let mistakes: Vec<_> = class.commonest_mistakes().into_iter().map(mistake).collect();
    // The mark tells a spreadsheet that the names are UTF-8.
    let csv = format!("\u{feff}{}", class.csv());
    let all: Vec<HandIn> = class.students.iter().map(|(hand_in, _)| hand_in.clone()).collect();
    view! {
        <section class="card class">
            <div class="row spread">
                <h2>{format!("{}: {}", title_of(&class.set), counted(count, "result"))}</h2>
                <div class="row aside">
                    {button(
                        "Save as CSV",
                        move || gathered.troubles.set(Vec::from_iter(files::save("class.csv", "text/csv", &csv).err())),
                    )} {button("Remove all", move || gathered.remove(all.clone()))}
                </div>
            </div>
            <div class="scrolls">
                <table class="data">
                    <thead>
                        <tr>
                            <th scope="col">"Name"</th>
                            <th scope="col">"Variant"</th>
                            <th scope="col">"Score"</th>
                            {(0..class.set.exercises.len()).map(heading).collect::<Vec<_>>()}
                            <td class="aside"></td>
                        </tr>
                    </thead>
                    <tbody>{class.students.iter().map(line).collect::<Vec<_>>()}</tbody>
                </table>
            </div>
            <div class="columns">
                <div class="stack">
                    <h3>{if mistakes.is_empty() { "Nobody made a mistake" } else { "The commonest mistakes" }}</h3>
                    <ol class="mistakes stack">{mistakes}</ol>
                </div>
                <div aria-live="polite">{detail}</div>
            </div>
        </section>
    }
    .into_any()
}
