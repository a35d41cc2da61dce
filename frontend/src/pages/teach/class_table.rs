//! The results of one exercise set: each student's marks, and the commonest mistakes.

use graphmoot_core::chart::bars_svg;
use graphmoot_core::learn::{Class, HandIn, Mark, Mistake, Work};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::class_actions::ClassActions;
use crate::components::{Tone, badge, bar, button, column_headings, figure_downloads, joined, text_row};
use crate::io::save_csv;
use crate::learner::exercise_task;

/// One student's answer to one exercise.
#[derive(Clone)]
struct MarkedAnswer {
    title: String,
    mark: Mark,
    answer: String,
}

fn is_right(mark: &Mark) -> bool {
    mark.findings.is_empty()
}

pub fn class_card(class: &Class, actions: ClassActions) -> AnyView {
    let opened = RwSignal::new(None::<MarkedAnswer>);
    let rows = (0..class.students.len()).map(|row| student_row(class, row, actions, opened));
    view! {
        <section class="card class">
            <div class="row spread">
                <h2>{format!("{}: {}", class.set.heading(), counted(class.students.len(), "result"))}</h2>
                {class_buttons(class, actions)}
            </div>
            <div class="scrolls">
                <table class="data">
                    <thead>
                        <tr>{column_headings(header(class))} <td class="aside"></td></tr>
                    </thead>
                    <tbody>{rows.collect_view()}</tbody>
                </table>
            </div>
            <div class="columns">
                {commonest_mistakes(class)} <div aria-live="polite">{move || opened.get().map(answer_view)}</div>
            </div>
        </section>
    }
    .into_any()
}

fn class_buttons(class: &Class, actions: ClassActions) -> AnyView {
    let csv = class.csv();
    let save_csv = move || match save_csv("class.csv", &csv) {
        Ok(()) => actions.error_messages.set(Vec::new()),
        Err(error) => actions.error_messages.set(vec![error.to_string()]),
    };
    let hand_ins: Vec<HandIn> = class.students.iter().map(|(hand_in, _)| hand_in.clone()).collect();
    let remove_all = move || actions.remove(hand_ins.clone());
    view! { <div class="row aside">{button("Save as CSV", save_csv)} {button("Remove all", remove_all)}</div> }
        .into_any()
}

fn header(class: &Class) -> Vec<String> {
    let mut header = text_row(["Name", "Student\u{a0}ID", "Variant", "Score"]);
    for (index, exercise) in class.set.exercises.iter().enumerate() {
        let right = class.students.iter().filter(|(_, marks)| marks.get(index).is_some_and(is_right)).count();
        header.push(format!("{} ({right}\u{a0}right)", exercise.heading(index + 1)));
    }
    header
}

fn student_row(class: &Class, row: usize, actions: ClassActions, opened: RwSignal<Option<MarkedAnswer>>) -> AnyView {
    let (hand_in, marks) = &class.students[row];
    let warning = class.repeat(row).map(|repeat| badge(repeat.title(), Tone::Bad));
    let score = format!("{} of {}", marks.iter().filter(|mark| is_right(mark)).count(), marks.len());
    let cell = |(index, (mark, work)): (usize, (&Mark, &Work))| {
        mark_cell(format!("{}, exercise {}", hand_in.student.label(), index + 1), mark, work, opened)
    };
    let to_remove = hand_in.clone();
    view! {
        <tr>
            <th scope="row">{hand_in.student.name.clone()} " " {warning}</th>
            <td>{hand_in.student.id.clone()}</td>
            <td>{hand_in.variant}</td>
            <td>{score}</td>
            {marks.iter().zip(&hand_in.work).enumerate().map(cell).collect_view()}
            <td class="aside">{button("Remove", move || actions.remove(vec![to_remove.clone()]))}</td>
        </tr>
    }
    .into_any()
}

fn mark_cell(title: String, mark: &Mark, work: &Work, opened: RwSignal<Option<MarkedAnswer>>) -> AnyView {
    let is_blank = work.answer.as_deref().unwrap_or_default().trim().is_empty();
    let mut text = match mark.findings.first() {
        Some(_) if is_blank => "✗ Left blank".to_owned(),
        Some(finding) => format!("✗ {}", finding.mistake.title()),
        None => "✓".to_owned(),
    };
    if work.checks > 0 {
        text += &format!(" ({})", counted(work.checks as usize, "check"));
    }
    let answer = MarkedAnswer { title, mark: mark.clone(), answer: mark.readable_answer(work) };
    view! {
        <td>
            <button class="marked-answer" class:right=is_right(mark) on:click=move |_| opened.set(Some(answer.clone()))>
                {text}
            </button>
        </td>
    }
    .into_any()
}

fn answer_view(MarkedAnswer { title, mark, answer }: MarkedAnswer) -> impl IntoView {
    let solution = match mark.goal {
        Some(goal) => goal.worked_answer(&mark.problem),
        None => mark.problem.solve().map(|trace| mark.problem.worked_answer(&trace)).unwrap_or_default(),
    };
    view! {
        <article class="reply">
            <h3>{title}</h3>
            {exercise_task(mark.goal, &mark.problem)}
            <pre class="whole">{answer}</pre>
            <p>{joined(mark.findings.into_iter().map(|finding| finding.sentence), " ")}</p>
            <details>
                <summary>"Show the solution"</summary>
                <pre tabindex="0">{solution}</pre>
            </details>
        </article>
    }
}

fn commonest_mistakes(class: &Class) -> AnyView {
    let student_count = class.students.len();
    let entry = |(mistake, count): (Mistake, usize)| {
        view! {
            <li class="tally">
                <p class="row spread">
                    <span>{mistake.title()}</span>
                    <span class="muted">{format!("{count} of {student_count}")}</span>
                </p>
                {bar("bar", count as f64 / student_count as f64)}
            </li>
        }
    };
    let mistakes = class.commonest_mistakes();
    let title = if mistakes.is_empty() { "Nobody made a mistake" } else { "The commonest mistakes" };
    let downloads = (!mistakes.is_empty()).then(|| mistake_downloads(title, &mistakes, student_count));
    view! {
        <div class="stack">
            <h3>{title}</h3>
            <ol class="mistakes stack">{mistakes.into_iter().map(entry).collect_view()}</ol>
            {downloads}
        </div>
    }
    .into_any()
}

fn mistake_downloads(title: &'static str, mistakes: &[(Mistake, usize)], student_count: usize) -> AnyView {
    let counts: Vec<_> = mistakes.iter().map(|&(mistake, count)| (mistake.title(), count)).collect();
    let mut rows = vec![text_row(["Mistake", "Students who made it", "Students"])];
    rows.extend(counts.iter().map(|(name, count)| text_row([name, &count.to_string(), &student_count.to_string()])));
    let downloads = figure_downloads(title, move || bars_svg(title, &counts, student_count), move || rows.clone());
    view! { <div class="aside">{downloads}</div> }.into_any()
}
