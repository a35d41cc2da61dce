//! DATA in its packed forms, by name, and by upload.

use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;

const NODES: &str = "id,text,label\n007,\"Café, \"\"hot\"\"\nnew\",a\n7,tea,b\n8,,a\n";
const EDGES: &str = "source,target\n007,7\n7,007\n8,8\n8,9\n";

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a title and an empty row above its table, and whole numbers are stored as numbers.
fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 0, "Our data").unwrap();
        for (row, cells) in (2..).zip(*rows) {
            for (column, &cell) in (1..).zip(*cells) {
                match cell.parse::<u32>().ok().filter(|number| number.to_string() == cell) {
                    Some(number) => sheet.write(row, column, number).unwrap(),
                    None => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook.add_worksheet();
    workbook.save_to_buffer().unwrap()
}

async fn inspect(sandbox: &Sandbox, data: &str) -> Value {
    sandbox.run(&format!("data inspect {data} --json")).await.json_lines().remove(0)
}

#[tokio::test]
async fn workbooks_archives_and_gzipped_tables_read_like_plain_ones() {
    let nodes: &[&[&str]] =
        &[&["id", "text", "label"], &["007", "Café, \"hot\"\nnew", "a"], &["7", "tea", "b"], &["8", "", "a"]];
    let edges: &[&[&str]] = &[&["source", "target"], &["007", "7"], &["7", "007"], &["8", "8"], &["8", "9"]];
    let sandbox = Sandbox::new();
    sandbox.write("plain/nodes.csv", NODES);
    sandbox.write("plain/edges.csv", EDGES);
    sandbox.write("book.xlsx", workbook(&[("Ties", edges), ("People", nodes)]));
    sandbox.write("books/Nodes.xlsx", workbook(&[("Sheet 1", nodes)]));
    sandbox.write("books/edges.csv.gz", gzipped(EDGES.as_bytes()));
    sandbox.write(
        "all.zip",
        zipped(&[
            ("g/nodes.csv.gz", &gzipped(NODES.as_bytes())),
            ("g/edges.csv", EDGES.as_bytes()),
            ("__MACOSX/g/._nodes.csv", b""),
        ]),
    );
    let without_notes = async |data| {
        let mut found = inspect(&sandbox, data).await;
        let notes = found["notes"].take();
        let is_on_titles = |note: &&Value| note.as_str().unwrap().contains("(\"Our data\") as a title");
        assert_eq!(notes.as_array().unwrap().iter().filter(|note| !is_on_titles(note)).count(), 1, "{data}: {notes}");
        found
    };
    let plain = without_notes("plain").await;
    let accounted = ["edges", "duplicate_edges", "self_loops", "edges_to_unknown_nodes", "nodes_without_text"];
    assert_eq!((accounted.map(|count| &plain[count]), &plain["edges_listed"]), ([&json!(1); 5], &json!(4)));
    for data in ["book.xlsx", "books", "all.zip"] {
        assert_eq!(without_notes(data).await, plain, "{data}");
    }

    sandbox.write("books/Nodes.xlsx", "PK\u{3}\u{4} and no more");
    sandbox.write("cut.csv.gz", &gzipped(EDGES.as_bytes())[..30]);
    std::fs::File::create(sandbox.path("huge.csv")).unwrap().set_len(3 << 30).unwrap();
    for (data, cause) in [
        ("books", "Nodes.xlsx: it cannot be read as a workbook"),
        ("cut.csv.gz", "cannot be unpacked"),
        ("huge.csv", "over 2 GB"),
    ] {
        sandbox.try_run(&format!("data inspect {data}")).await.assert_fails_in_one_line(cause);
    }
}

#[tokio::test]
async fn files_from_other_programs_read_with_their_right_values() {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/graphs");
    std::os::unix::fs::symlink(folder, sandbox.path("graphs")).unwrap();
    let mut wrong = Vec::new();
    for case in sandbox.json("graphs/cases.json").as_array().unwrap() {
        let file = case["file"].as_str().unwrap();
        let found = inspect(&sandbox, &format!("graphs/{file}")).await;
        let is_right = |field: &str| case[field].is_null() || case[field] == found[field];
        let lacks_names = file.starts_with("yed") && found["nodes_without_text"] != 0;
        if !["nodes", "edges", "label_counts"].into_iter().all(is_right) || lacks_names {
            wrong.push(format!("{file}: {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_workbook_is_read_as_its_user_sees_it() {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
    let mut book = Workbook::new();
    let nodes = book.add_worksheet().set_name("nodes").unwrap();
    nodes.write_row(0, 0, ["id", "class", "code"]).unwrap();
    let day = |day: u32| ExcelDateTime::from_ymd(2024, 3, day as u8).unwrap();
    for row in 1..=20 {
        nodes.write_with_format(row, 0, day(row), &Format::new().set_num_format("d.m.yy")).unwrap();
        nodes.write(row, 2, (row - 1) / 10).unwrap();
    }
    nodes.merge_range(1, 1, 10, 1, "tree", &Format::new()).unwrap();
    nodes.merge_range(11, 1, 20, 1, "bush", &Format::new()).unwrap();
    let edges = book.add_worksheet().set_name("Ties and edges").unwrap();
    edges.write_row_matrix(0, 0, [["source", "target"], ["2024-03-01", "2024-03-20"]]).unwrap();
    book.add_worksheet().set_name("Old edges").unwrap().set_hidden(true).write(0, 0, "draft").unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("book.xlsx", book.save_to_buffer().unwrap());
    let found = inspect(&sandbox, "book.xlsx").await;
    assert_eq!(
        [&found["edges"], &found["label_counts"], &found["columns"]["text"]],
        [&json!(1), &json!({"tree": 10, "bush": 10}), &json!([])]
    );
    assert!(found["notes"].to_string().contains("Left out the hidden sheet"), "{found}");
}

#[tokio::test]
async fn a_run_first_says_what_it_understood_and_a_spare_class_column_reaches_no_prompt() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let node = |id: usize| format!("{id},word{},{},giveaway{}\n", id % 7, ["tree", "bush"][id % 2], id % 2);
    let edge = |id: usize| format!("{id},{},1\n", (id + 3) % 40);
    sandbox.write(
        "own/nodes.csv",
        format!("id,title,label,category\n{}40,word,NA,\n", (0..40).map(node).collect::<String>()),
    );
    sandbox.write("own/edges.csv", format!("source,target,weight\n{}", (0..40).map(edge).collect::<String>()));
    let flags = "own --out out --model openai/m --agents gcn --epochs 2 --sample 2";
    for command in ["analyze", "experiment --seeds 1"] {
        let ran = sandbox.run(&format!("{command} {flags}")).await;
        let understood = [
            "Read 41 nodes and 40 edges (format: tables). The column \"label\" puts 40 nodes in 2 classes: bush (20) and tree (20).",
            "Left out the edges' \"weight\".",
            "Read \"NA\", which 1 node has in \"label\", as a missing label.",
            "Left \"category\" out of the text, because it would give the label away.",
        ];
        assert!(ran.stderr.lines().zip(understood).all(|(line, start)| line.starts_with(start)), "{}", ran.stderr);
    }
    let prompts = llm.prompts().concat();
    assert!(prompts.contains("word") && !prompts.contains("giveaway"), "{prompts}");
}

#[tokio::test]
async fn dblp_is_found_where_its_message_says_and_is_the_papers_graph_without_terms() {
    let sandbox = Sandbox::new().with("GRAPHMOOT_DATA_MIRROR", "");
    let message = sandbox.try_run("data inspect dblp").await.stderr;
    let folder = message.trim_end().rsplit(" in ").next().unwrap();
    let nodes: String = (0..120).map(|id| format!("{id}\tname_{id}\t{}\n", id / 30)).collect();
    let paper_links = |paper: usize| {
        [(paper % 30, 0), ((paper * 7 + 1) % 30, 0), (paper + 30, 1), (90 + paper % 3, 2)]
            .map(|(other, kind)| format!("{paper}\t{other}\t{kind}\t1.0\n{other}\t{paper}\t{}\t1.0\n", kind + 3))
    };
    let links: String = (30..60).flat_map(paper_links).collect();
    let info = json!({"node.dat": {"node type": {"0": "author", "1": "paper", "2": "term", "3": "venue"}}}).to_string();
    let files =
        [("DBLP/node.dat", nodes.as_bytes()), ("DBLP/link.dat", links.as_bytes()), ("DBLP/info.dat", info.as_bytes())];
    sandbox.write(&format!("{folder}/DBLP.zip"), zipped(&files));
    let found = inspect(&sandbox, "dblp").await;
    assert_eq!(
        (&found["nodes"], &found["edges"], &found["node_types"]),
        (&json!(90), &json!(90), &json!({"author": 30, "paper": 30, "venue": 30}))
    );
    sandbox.run("analyze dblp --out out --model none --agents hgt --epochs 2").await;
    assert_eq!(sandbox.json("out/report.json")["splits"], json!({"val": 18, "test": 18}));
}

#[tokio::test]
#[ignore = "needs GRAPHMOOT_DATA_MIRROR"]
async fn the_named_data_sets_have_their_published_counts_and_the_papers_splits() {
    let sandbox = Sandbox::new();
    for (name, nodes, listed, features, splits) in [
        ("cora", 2708, 5429, 1433, json!({"train": 1625, "val": 542, "test": 541})),
        ("arxiv", 9474, 107_021, 0, json!({"train": 5794, "val": 2315, "test": 1365})),
        ("arxiv_2023", 33_868, 305_672, 0, json!({"train": 19_461, "val": 4682, "test": 668, "context": 9057})),
        (
            "imdb",
            21_420,
            86_642,
            3489 + 2 * 3341,
            json!({"train": 1097, "val": 274, "test": 3202, "unlabelled": 359, "context": 16_488}),
        ),
        ("pubmed", 63_109, 236_458, 0, json!({"test": 4263 + 8500})),
    ] {
        let found = inspect(&sandbox, name).await;
        assert_eq!([&found["nodes"], &found["edges_listed"], &found["features"]], [nodes, listed, features], "{name}");
        sandbox.run(&format!("analyze {name} --out out --model none --preset paper --agents gcn --epochs 1")).await;
        let report = sandbox.json("out/report.json");
        assert!(
            splits.as_object().unwrap().iter().all(|(split, count)| report["splits"][split] == *count),
            "{name}: {}",
            report["splits"]
        );
    }
}

#[tokio::test]
async fn a_graph_is_uploaded_previewed_given_its_columns_and_debated_for_labels_and_for_links() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph { is_rich: true, ..OwnGraph::default() }.write(&sandbox);
    let nodes = sandbox.read("own/nodes.csv").replacen("id,title,label", "Nr,<b>Titel</b>,Sparte", 1);
    let server = sandbox.serve("--model openai/m").await;
    for (task, heading, verdict) in
        [("label nodes", "Micro-F1", "Score for it"), ("predict links", "AUC", "The vote: linked")]
    {
        // A browser keeps the form as it was left.
        let browser = Browser::open(&server.page("analyses")).await;
        browser.wait_for("main", "GNN agents").await;
        browser
            .drop_files(&[("Filme.csv", nodes.as_bytes()), ("edges.csv", sandbox.read("own/edges.csv").as_bytes())])
            .await;
        browser.wait_for(".problem", "Filme.csv, line 1: no column is called `id`, so choose the id").await;
        assert!(browser.texts(".upload th").await.contains(&"<b>Titel</b>".to_owned()));
        browser.choose("Id", "Nr").await;
        browser.wait_for("#import-report", "The text is from the columns <b>Titel</b> and Sparte").await;
        browser.choose("Label", "Sparte").await;
        browser.wait_for("#import-report", "nodes with several labels: 80").await;
        browser.choose("Task", task).await;
        browser.click_on(fantoccini::Locator::Css("label.check")).await;
        browser.click("hgt").await;
        browser.choose("Preset", "paper").await;
        browser.fill("Cases", "1").await;
        browser.wait_for("#estimate", "At most 1 debate").await;
        browser.check_layout("upload").await;
        browser.click("Start").await;
        browser.wait_for(".decision", verdict).await;
        browser.wait_for("#scores", heading).await;
        assert_eq!(browser.texts("#scores td:first-child").await, ["GCN", "GAT", "HGT", "GNN vote", "Final"]);
        browser.check_layout(&task.replace(' ', "-")).await;
    }
}

#[tokio::test]
async fn each_uploaded_file_shows_its_role_and_none_is_silently_unused() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    let nodes = sandbox.read("own/nodes.csv");
    let edges = sandbox.read("own/edges.csv");
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page("analyses")).await;
    browser.wait_for("main", "GNN agents").await;
    browser.drop_files(&[("nodes.csv", nodes.as_bytes())]).await;
    browser.wait_for(".problem", "No file is known to hold the edges").await;
    browser.drop_files(&[("edges.csv", edges.as_bytes())]).await;
    browser.wait_for("#import-report", "nodes: 200").await;

    let mended = format!("{nodes}200,word1,games,train,\n");
    browser.drop_files(&[("nodes (1).csv", mended.as_bytes())]).await;
    browser.wait_for("#import-report", "nodes: 201").await;
    browser.wait_for(".upload", "nodes (1).csv has replaced the earlier nodes.csv").await;

    let longer = format!("{mended}201,word2,games,train,\n");
    browser.drop_files(&[("final.csv", longer.as_bytes())]).await;
    assert!(browser.wait_for(".files li", "not used").await.starts_with("final.csv"));
    browser.check_layout("file-roles").await;
    browser.click_on(fantoccini::Locator::XPath("//li[strong='final.csv']//option[.='the nodes']")).await;
    browser.wait_for("#import-report", "nodes: 202").await;
    assert!(browser.wait_for(".files li", "not used").await.starts_with("nodes (1).csv"));
    browser.click_on(fantoccini::Locator::Css("[aria-label='Remove final.csv']")).await;
    browser.wait_for("#import-report", "nodes: 201").await;
    assert_eq!(browser.texts(".files strong").await, ["nodes (1).csv", "edges.csv"]);
}
