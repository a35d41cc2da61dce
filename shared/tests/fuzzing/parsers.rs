//! Each of the project's parsers, with what is then done to its result and what must hold of that.

use std::sync::LazyLock;

use graphmoot_core::api::replay::{Assembler, RunHeader};
use graphmoot_core::dataset::AnswerKey;
use graphmoot_core::gmagent::{
    AnalysisState, Colouring, Ego, NodeGrouper, Reading, Report, Speaker, UserLabels, WhatIf, WhatIfScores,
    agent_agreement_table, confusion_table, predictions_csv,
};
use graphmoot_core::import::{Columns, File, Imported, Sample, Summary, read_folder, read_graph_file};
use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Class, ExerciseSet, HandIn, Playground, Scene, diagnose, open_graph};
use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Problem, Prompting, Response, grade, parse_line};
use graphmoot_core::study::{EXPORTS, Ledger, Step, export, read_archive, serve};
use serde_json::{Value, json};

use crate::samples::{HGB, HNE, InMemory, LINQS, OGB, SAMPLES, code_of_text};

const RUN: &str = include_str!("../../../tests/fixtures/run-1.jsonl");
/// Parts a folder's names and contents.
const SEPARATOR: &str = "\u{1}";

pub struct Parser {
    pub name: &'static str,
    pub seeds: fn() -> Vec<String>,
    /// Says whether the text was accepted.
    pub read: fn(&str) -> bool,
}

pub const PARSERS: [Parser; 9] = [
    Parser {
        name: "graph-files",
        seeds: || SAMPLES.iter().map(|(_, text)| (*text).to_owned()).collect(),
        read: graph_file,
    },
    Parser { name: "folders", seeds: folders, read: folder },
    Parser { name: "items", seeds: || CASES.iter().step_by(4).map(|case| case.0.to_string()).collect(), read: item },
    Parser { name: "responses", seeds: responses, read: response },
    Parser { name: "pastes", seeds: pastes, read: paste },
    Parser { name: "links", seeds: links, read: link },
    Parser { name: "panel-replies", seeds: panel_replies, read: panel_reply },
    Parser { name: "run-files", seeds: || vec![RUN.to_owned()], read: run_file },
    Parser {
        name: "study-files",
        seeds: || vec![include_str!("../../../tests/fixtures/study-1.jsonl").to_owned()],
        read: study,
    },
];

fn use_graph(imported: Imported) {
    if imported.nodes.len() < 10_000 {
        assert_eq!(imported.graph().edge_count(), imported.report.edges);
        Sample::of_nodes(&imported);
        if let Ok((dataset, report, columns)) = imported.into_dataset("x", &Columns::default()) {
            Summary::of(&dataset, report, columns).headline();
        }
    }
}

fn graph_file(text: &str) -> bool {
    read_graph_file(File { name: "graph", bytes: text.as_bytes() }).map(use_graph).is_ok()
}

fn folders() -> Vec<String> {
    let nodes = "id,title,label,split,type,features\na,One,x|y,train,t,1 2\nb,\"T,wo\",y,test,u,3 4\nc,,,val,t,5 6\n";
    let tables =
        [("nodes.csv", nodes), ("edges.csv", "source,target,type\na,b,r\nb,c,s\n"), ("pairs.csv", "u,v\na,c\n")];
    let json =
        [("nodes.json", r#"[{"id": 1, "label": ["a"]}, {"id": 2}]"#), ("edges.jsonl", r#"{"from": 1, "to": 2}"#)];
    let folders = [LINQS, OGB, HGB, HNE, &tables, &json, &[("g.adjlist", "a b c\nb c\n")]];
    folders
        .map(|files| files.iter().flat_map(|&file| <[&str; 2]>::from(file)).collect::<Vec<_>>().join(SEPARATOR))
        .into()
}

fn folder(text: &str) -> bool {
    let parts: Vec<&str> = text.split(SEPARATOR).collect();
    let files: Vec<(&str, &str)> = parts.as_chunks().0.iter().map(|&file: &[&str; 2]| file.into()).collect();
    Sample::of_tables(&InMemory(&files), &Columns::default());
    read_folder(&InMemory(&files), &Columns::default()).map(use_graph).is_ok()
}

static CASES: LazyLock<Vec<(Value, Problem)>> = LazyLock::new(|| {
    let lines = include_str!("../../../tests/fixtures/grading.jsonl").lines().map(|line| parse_line(line).unwrap());
    lines.map(|line| (line.clone(), Problem::from_line(&line).unwrap())).collect()
});

/// Whether an answer was read.
fn judge(problem: &Problem, response: &Response) -> Option<bool> {
    let verdict = grade(problem, response).ok()?;
    assert!(verdict.read.as_ref().is_none_or(|read| response.text.get(read.span[0]..read.span[1]).is_some()));
    diagnose(problem, &problem.solve().unwrap(), &verdict, "You");
    Some(verdict.read.is_some())
}

fn item(text: &str) -> bool {
    let read = |line| judge(&Problem::from_line(&line).ok()?, &Response::from_line(&line).ok()?);
    parse_line(text).ok().and_then(read).is_some()
}

/// The first character picks the problem, so that the mutations go to the response.
fn responses() -> Vec<String> {
    ('\0'..)
        .zip(CASES.iter())
        .map(|(pick, case)| format!("{pick}{}", case.0["response"].as_str().unwrap_or("")))
        .collect()
}

fn response(text: &str) -> bool {
    let mut letters = text.chars();
    let problem = &CASES[letters.next().unwrap_or_default() as usize % CASES.len()].1;
    judge(problem, &Response::of(letters.as_str())).unwrap()
}

fn use_scene(scene: &Scene) {
    assert!(scene.problem().solve().is_ok());
    drop((scene.titles(), scene.shown_graph(), scene.random_change(0)));
}

fn pastes() -> Vec<String> {
    let prompt = |problem: &Problem| Examples::new(0).prompt(problem, &problem.solve().unwrap(), Prompting::ZeroShot);
    let notations = [
        "A = np.array([[0, 1, 0], [1, 0, 2.5], [0, 1, 0]])",
        "Edges:\nZoë → Bo: 2, Bo -3-> \"C, y\" # note\nBo <- Al (4 km)",
        "V = {a, b}, E = {(a, b, {'weight': 2}), {b, c}}",
        "A: B (2), C:3\nB: (C, 1)\nC: -",
        "from/to,x,y\nx,0,∞\ny,2,0",
        "digraph { edge [dir=back]; a -> {b c} [label=2] }",
    ];
    let others = notations.map(str::to_owned).into_iter().chain([CASES[0].0.to_string()]);
    CASES.iter().step_by(3).map(|case| prompt(&case.1)).chain(others).collect()
}

fn paste(text: &str) -> bool {
    HandIn::find_all(text);
    let pasted = open_graph(File { name: "pasted", bytes: text.as_bytes() }).ok();
    let scene = pasted.and_then(|opened| opened.scene(&Scene::of(&CASES[0].1).unwrap()).ok());
    scene.inspect(use_scene).is_some()
}

fn links() -> Vec<String> {
    let codes: Vec<&str> = include_str!("../learn/version-1.txt").lines().collect();
    let contents = [
        json!(Playground::from_code(codes[0]).unwrap()),
        json!(ExerciseSet::from_code(codes[1]).unwrap()),
        json!(HandIn::find_all(codes[2]).remove(0).unwrap()),
    ];
    contents.map(|json| json.to_string()).into()
}

/// Of the JSON inside, since zlib's checksum would refuse every mutation of the code.
fn link(json: &str) -> bool {
    let code = code_of_text(json);
    let opened = [
        Playground::from_code(&code).map(|playground| use_scene(&playground.scene)).is_ok(),
        ExerciseSet::from_code(&code).map(|set| drop(set.problems(set.variant_for("Ada")))).is_ok(),
        HandIn::from_code(&code).map(|hand_in| drop(Class::group(&[hand_in])[0].csv())).is_ok(),
    ];
    opened.contains(&true)
}

fn replay(text: &str) -> Option<(RunHeader, AnalysisState)> {
    let mut lines = text.lines();
    let mut state = AnalysisState::default();
    let mut assembler = Assembler::default();
    let mut header = RunHeader::of(lines.next()?.as_bytes()).ok()?;
    for line in lines {
        if let Some(update) = header.take(serde_json::from_str(line).ok()?).ok()? {
            assembler.take(update, &mut state, &header.spec.settings, header.view.layout.len()).ok()?;
        }
    }
    state.conflicts.is_some().then_some((header, state))
}

fn run_file(text: &str) -> bool {
    let Some((RunHeader { spec, view, .. }, state)) = replay(text) else { return false };
    let dataset = &view.dataset;
    let settings = &spec.settings;
    let key = AnswerKey::of(&view.dataset, &state.question);
    Report::of(&state, dataset, &key, settings, None).headline();
    WhatIfScores::of(&state, &WhatIf { dropped: [0].into(), ..WhatIf::default() }, settings, &key);
    confusion_table(&state, &key);
    agent_agreement_table(&state);
    let user_labels = UserLabels::of(&state.question, settings);
    predictions_csv(&state, dataset, &user_labels);
    state.listed_cases(settings);
    for (colouring, ..) in Colouring::offered(dataset, settings) {
        let mut grouper = NodeGrouper::new(colouring, &state, dataset, &key);
        for node in dataset.graph().nodes() {
            grouper.group(node, &state, dataset, &user_labels);
        }
    }
    for &case in state.debates.keys() {
        Ego::of(&state, dataset, case);
        state.last_votes(case);
    }
    true
}

static REPLAYED: LazyLock<(RunHeader, AnalysisState)> = LazyLock::new(|| replay(RUN).unwrap());

fn panel_replies() -> Vec<String> {
    let class = &REPLAYED.1.question.classes[0];
    vec![
        format!("<think>Hm.</think>**Answer:** {class}\nAnalysis: not the other."),
        format!("```json\n{{\"answer\": [\"{class}\"], \"analysis\": \"So.\"}}\n```"),
        "One-hop Expert confidence: 4/5\nKey insights: none\nGlobal summary: so".to_owned(),
    ]
}

fn panel_reply(text: &str) -> bool {
    let (header, state) = &*REPLAYED;
    let case = state.case(*state.debates.keys().next().unwrap(), &header.spec.settings);
    case.read(Speaker::Summary, text);
    case.read(Speaker::Expert(0), text) != Reading::Unreadable
}

fn study(text: &str) -> bool {
    let Ok((study, entries)) = read_archive(text) else { return false };
    let mut ledger = Ledger::new(study.into());
    entries.iter().try_for_each(|entry| ledger.apply(entry)).unwrap();
    drop(serve(&mut ledger, "new", Step::Consent { prolific: None, text: None }, 0));
    EXPORTS.iter().all(|name| export(&ledger, name, |_| String::new()).is_some())
}
