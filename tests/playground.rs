//! The playground, from the static site.

use fantoccini::Locator;
use graphmoot_core::graph::generate::erdos_renyi;
use graphmoot_core::graph::{Edit, Weight};
use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Prompting, Question};
use graphmoot_core::random::{Purpose, Stream};
use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::site::Site;
use crate::support::{Sandbox, eventually};

const SENTENCES: &str = ".sentences textarea";

fn cell(row: u32, column: u32) -> String {
    format!("[data-cell='{row},{column}']")
}

fn node(label: u32) -> String {
    format!(".drawing [aria-label='Node {label}']:not(.removed) circle")
}

async fn timeline(browser: &Browser) -> Vec<String> {
    browser.texts(".timeline li").await.split_off(1)
}

/// Where each node is drawn, those that the step removed included.
async fn places(browser: &Browser) -> Vec<Value> {
    let script =
        "return [...document.querySelectorAll('.drawing circle')].map(circle => circle.getBoundingClientRect())
        .map(box => [box.x + box.width / 2 + scrollX, box.y + box.height / 2 + scrollY].map(Math.round))";
    browser.script(script).await.as_array().unwrap().clone()
}

#[tokio::test]
async fn buttons_edit_and_responses_are_graded_as_native_code_does() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("playground")).await;
    browser.wait_for("main", "That needs a Graphmoot server").await;
    browser.fill("Seed", "42").await;
    browser.fill("Nodes", "8").await;
    let graph = erdos_renyi(8, 0.35, &mut Stream::new(42, Purpose::Graph, [0, 0]));
    let [u, v] = graph.edges().last().unwrap().map(|node| node.0);
    browser.click_cell(&cell(u, v)).await;
    browser.choose("Node", "0").await;
    browser.click("Add node").await;
    browser.choose("Edge to", "8").await;
    browser.click("Remove edge").await;
    browser.wait_for(".problem", "there is no edge between 0 and 8").await;
    browser.click("Add edge").await;
    browser.choose("Node", "2").await;
    browser.click("Remove node").await;
    browser.wait_for("#prompt", "Remove node 2 from the resulting graph of operation 3 and renumber").await;

    let operations = vec![Edit::RemoveEdge { u, v }, Edit::AddNode, Edit::add_edge(0, 8), Edit::RemoveNode { node: 2 }];
    let problem = |encoding| Problem {
        graph: GraphSpec::of(&graph),
        encoding,
        operations: operations.clone(),
        question: Question::PrintGraph,
        names: None,
    };
    // Worked examples are drawn by the benchmark's generator, so this compares its bytes in wasm with those here.
    browser.choose("Prompting", "3 examples").await;
    for &encoding in Encoding::PAPER.iter().rev() {
        browser.choose("Encoding", encoding.title()).await;
        let native = Examples::new(0).prompt(&problem(encoding), &problem(encoding).solve().unwrap(), Prompting::Cot3);
        assert_eq!(browser.wait_for("#prompt", &native[..native.len().min(400)]).await, native, "{encoding}");
    }
    browser.choose("Prompting", "Zero-shot").await;

    let mut rows = problem(Encoding::AdjacencyMatrix).solve().unwrap().end.matrix();
    browser.fill("Paste or type a response", &format!("{rows:?}")).await;
    browser.wait_for(".verdict", "✓ correct").await;
    (rows[0][7], rows[7][0]) = (Weight::ZERO, Weight::ZERO);
    browser.fill("Paste or type a response", &format!("<b>Here:</b> {rows:?}")).await;
    browser.wait_for(".verdict", "It may have skipped operation 3").await;
    browser.wait_for(".verdict pre", "<b>Here:</b>").await;
    assert_eq!(
        (browser.texts("td.wrong").await, browser.texts(".verdict b").await.len()),
        (vec!["0".to_owned(); 2], 0)
    );
    assert_eq!(browser.texts(".origin .badge").await, ["pasted"]);
    browser.check_layout("graded").await;
}

#[tokio::test]
async fn the_three_views_light_and_edit_together_by_mouse_touch_and_keyboard() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("playground")).await;
    browser.check_layout("playground").await;
    browser.choose("Shape", "path").await;
    let [x1, y1] = browser.centre(&node(2)).await;
    let [x2, y2] = browser.centre(&node(3)).await;
    browser.hover([(x1 + x2) / 2.0, (y1 + y2) / 2.0]).await;
    browser.wait_for(".sentences mark", "Node 2 is connected to nodes 1, 3.").await;
    let lit_cells = "return [...document.querySelectorAll('td[aria-selected]')].map(cell => cell.dataset.cell)";
    assert_eq!(browser.script(lit_cells).await, json!(["2,3", "3,2"]));
    let sentence = browser.centre(".sentences mark").await;
    browser.hover(browser.cell_centre(&cell(5, 6)).await).await;
    browser.wait_for(".sentences mark", "Node 6 is connected to node 5.").await;
    browser.hover([sentence[0] + 112.0, sentence[1]]).await;
    eventually("the sentence's cells", async || {
        browser.script(lit_cells).await.to_string().contains("\"2,").then_some(())
    })
    .await;

    for (device, [u, v]) in [("mouse", [0, 2]), ("touch", [0, 3])] {
        for end in [u, v] {
            browser.stroke(device, &[browser.centre(&node(end)).await]).await;
        }
        let from = browser.centre(&node(3)).await;
        let before = places(&browser).await;
        browser.stroke(device, &[from, [from[0] + 15.0, from[1] - 15.0], [from[0] + 30.0, from[1] - 40.0]]).await;
        let moved: Vec<usize> = places(&browser)
            .await
            .iter()
            .zip(&before)
            .enumerate()
            .filter(|(_, (a, b))| a != b)
            .map(|(row, _)| row)
            .collect();
        assert_eq!(moved, [3], "{device}");
    }
    browser.keys("Enter ArrowLeft Enter n ArrowLeft Delete").await;
    browser.tab_to("Adjacency matrix").await;
    browser.keys("ArrowDown ArrowDown Enter").await;
    let edits = [
        "1. Add edge 0–2",
        "2. Add edge 0–3",
        "3. Add edge 0–6",
        "4. Add node 7",
        "5. Remove node 5",
        "6. Remove edge 2–1",
    ];
    browser.wait_for(".timeline", edits[5]).await;
    assert_eq!(timeline(&browser).await, edits);

    let field = browser.client.find(Locator::Css(SENTENCES)).await.unwrap();
    field.send_keys("\nNode 6 is connected to nodes 1, b").await.unwrap();
    browser.wait_for(".pane .problem", "“b” is not a node. To add it").await;
    browser.keys("Backspace 4 Tab").await;
    browser.wait_for(".timeline", "8. Add edge 4–6").await;
    assert!(browser.value(SENTENCES).await.contains("Node 4 is connected to nodes 3, 6."));
    assert_eq!(browser.texts(&cell(6, 1)).await, ["1"]);
    browser.keys("Control+z").await;
    assert_eq!(timeline(&browser).await, edits);
    browser.click("Redo").await;
    assert_eq!(timeline(&browser).await.len(), 8);
}

#[tokio::test]
async fn the_timeline_renumbers_without_moving_a_node_and_a_link_holds_it_all() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("playground")).await;
    let before = places(&browser).await;
    browser.choose("Node", "2").await;
    browser.click("Remove node").await;
    browser.wait_for(".step-status", "renumbered: 3 → 2, 4 → 3").await;
    let headings = browser.texts("[role=rowheader]:not([aria-hidden])").await;
    assert_eq!(headings, ["0", "1", "2 (was 3)", "3 (was 4)", "4 (was 5)", "5 (was 6)", "6 (was 7)"]);
    // Once the removed row and column have closed up, the canvas is empty where the last cell was.
    let last_cell_is_empty = "const canvas = document.querySelector('canvas.matrix');
        const [left, top, side] = canvas.dataset.firstCell.split(' ').map(share => share * canvas.width);
        const opacity = place => canvas.getContext('2d').getImageData(left + side * place, top + side * place, 1, 1).data[3];
        return opacity(6.5) == 255 && opacity(7.5) == 0";
    eventually("the row to close", async || (browser.script(last_cell_is_empty).await == true).then_some(())).await;
    assert_eq!(places(&browser).await, before);
    browser.click("Start").await;
    assert_eq!(places(&browser).await, before[..7]);
    browser.click("3. Remove node 2").await;
    browser.click("Move earlier").await;
    browser.wait_for(".timeline", "3. Add edge 6–4").await;
    browser.click("Forward").await;
    browser.click("Move earlier").await;
    browser.click("Move earlier").await;
    browser.wait_for(".problem", "Operation 1 would be impossible").await;
    browser.click("Back").await;
    browser.click("Delete operation").await;
    browser.wait_for(".note", "Dropped 1 later operation").await;
    browser.click("Undo").await;
    browser.click("3. Remove node 2").await;

    browser.click("Present").await;
    browser.keys("PageUp").await;
    browser.wait_for(".step-status", "After “Add edge 7–5”").await;
    browser.keys("PageDown").await;
    browser.choose("Question", "Degree of a node").await;
    browser.choose("About node", "4").await;
    browser.fill("Paste or type a response", "Its degree is 3").await;
    let link = browser.link_once(|state| state.typed == "Its degree is 3").await;
    browser.wait_for(".verdict pre", "Its degree is 3").await;
    let shown = async || (browser.texts(".timeline, .step-status, #prompt, .verdict").await, places(&browser).await);
    let first = shown().await;
    browser.visit(&link).await;
    assert_eq!(shown().await, first);
    assert!(
        browser.script("return parseFloat(getComputedStyle(document.body).fontSize)").await.as_f64().unwrap() > 20.0
    );
    browser.check_layout("presenting").await;

    browser.visit(&link[..link.len() - 9].replace("?present", "")).await;
    browser.wait_for(".problem", "This link is damaged").await;
    browser.click("Add node").await;
    browser.wait_for(".timeline", "3. Add node 8").await;
}

#[tokio::test]
async fn graphs_come_in_by_paste_and_drop_and_go_out_as_files() {
    let site = Site::serve().await;
    let sandbox = Sandbox::new();
    let browser = Browser::open(&site.page("playground")).await;
    for button in ["SVG", "PNG", "CSV", "GraphML", "DOT", "Item JSON"] {
        browser.click(button).await;
    }
    assert_eq!(String::from_utf8(browser.downloaded("graph.svg").await).unwrap().matches("<path").count(), 8);
    let png = browser.downloaded("graph.png").await;
    assert!(png.starts_with(b"\x89PNG"), "{}", png.len());
    assert_eq!(png[16..20], 1600_u32.to_be_bytes(), "{}", png.len());
    assert!(png.len() > 70_000, "{}", png.len());
    assert!(browser.downloaded("graph.csv").await.starts_with("\u{feff},0,1,".as_bytes()));
    for name in ["graph.graphml", "graph.dot", "graph.csv"] {
        sandbox.write(name, browser.downloaded(name).await);
        let counts: Value =
            serde_json::from_str(&sandbox.run(&format!("data inspect {name} --json")).await.stdout).unwrap();
        assert_eq!([&counts["nodes"], &counts["edges"]], [8, 8]);
    }

    let paste = async |text: &str| {
        browser.fill("Paste edges, a list, a matrix, a prompt or a file", text).await;
        browser.click("Open the text").await;
    };
    paste("<img src=x> b").await;
    browser.wait_for(".problem", "pasted text").await;
    paste("name,friend,weight\nZoë,Ben,2.5\nCara,Ben,4").await;
    browser.wait_for(".note", "3 nodes and 2 edges. It does not say whether its edges have directions").await;
    browser.click_on(Locator::XPath("//label[normalize-space()='Directed']/input")).await;
    browser.wait_for("#prompt", "in order, to Zoë, Ben, and Cara").await;
    browser.wait_for(".sentences", "Cara has an edge to Ben (weight 4).").await;
    browser.drop_files(&[("<i>item.json", &browser.downloaded("item.json").await)]).await;
    browser.wait_for(".note", "Opened <i>item.json").await;
    assert_eq!((timeline(&browser).await.len(), browser.texts("main img, main i").await.len()), (2, 0));
    browser.drop_files(&[("big.net", b"*Vertices 301\n")]).await;
    browser.wait_for(".problem", "the graph has 301 nodes, and the playground takes 1 to 300.").await;

    let ring: String =
        (0..200).map(|node| format!("{node} {}\n{node} {}\n", (node + 1) % 200, (node + 7) % 200)).collect();
    sandbox.write("ring.txt", ring);
    browser
        .client
        .find(Locator::Css("input[type=file]"))
        .await
        .unwrap()
        .send_keys(sandbox.path("ring.txt").to_str().unwrap())
        .await
        .unwrap();
    browser.wait_for(".step-status", "200 nodes and 400 edges").await;
    browser.click_on(Locator::Css(".matrix-map")).await;
    browser.click_cell(&cell(97, 102)).await;
    browser.wait_for(".timeline", "edge 97–102").await;
    browser.check_layout("large").await;
}

#[tokio::test]
async fn a_learner_is_told_their_mistake_and_then_sees_labelled_answers() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("playground")).await;
    browser.click("Beat the model").await;
    browser.click("Add row and column").await;
    let flip = async |row, column| browser.click_cell(&format!(".answer-matrix {}", cell(row, column))).await;
    flip(7, 4).await;
    assert!(browser.texts(".reply").await.is_empty());
    browser.click("Check").await;
    browser.wait_for(".feedback", "(7, 4) should be 0. It is next to (7, 5)").await;
    browser.wait_for(".reply", "A new node has only the edges").await;
    assert_eq!(browser.texts(".reply .origin").await, ["recorded SmolLM3-3B, 2026-12-30"; 3]);
    assert_eq!(
        browser.texts(".reply h3").await,
        ["Zero-shot", "Chain of thought, 1 example", "Modify-and-print (MAP)"]
    );
    browser.check_layout("beat").await;
    for (row, column) in [(7, 4), (7, 5), (5, 7)] {
        flip(row, column).await;
    }
    browser.click("Check").await;
    browser.wait_for(".feedback", "✓ Right").await;
    browser.choose("Whose answers", "typical slip").await;
    browser.wait_for(".reply", "It is next to (5, 7)").await;
    assert_eq!(browser.texts(".reply .origin .badge").await, ["constructed"; 3]);
    browser.choose("Whose answers", "live").await;
    browser.wait_for("main", "That needs a Graphmoot server").await;
    browser.choose("Item", "Remove node 1 (print graph)").await;
    browser.wait_for(".operations", "Remove node 1 from the graph").await;
    assert!(browser.texts(".reply, .feedback .badge").await.is_empty());
}
