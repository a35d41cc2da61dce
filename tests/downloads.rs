//! Figures and tables as a browser saves them.

use fantoccini::Locator;
use serde_json::{Value, json};

use crate::checked_panel::{analyze_numbered, knowing_panel};
use crate::support::browser::Browser;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Draws the SVG with none of the page's styles, and returns each text that leaves the picture or lies on another.
const MISPLACED_TEXTS: &str = "const file = new DOMParser().parseFromString(arguments[0], 'image/svg+xml');
    if (file.querySelector('parsererror')) return ['not XML'];
    const host = document.body.appendChild(document.createElement('div'));
    const svg = host.attachShadow({mode: 'open'}).appendChild(file.documentElement);
    const whole = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll('text')].filter(text => text.textContent.trim())
        .map(text => ({words: text.textContent, box: text.getBoundingClientRect()}));
    host.remove();
    const leaves = box => box.left < whole.left || box.right > whole.right || box.top < whole.top || box.bottom > whole.bottom;
    const meet = (a, b) => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return texts.filter(({box}) => leaves(box) || texts.some(other => meet(box, other.box))).map(({words}) => words)";

impl Browser {
    async fn download_figure(&self, title: &str, format: &str) {
        self.click_on(Locator::Css(&format!("button[aria-label='Download {title} as {format}']"))).await;
    }

    async fn downloaded_text(&self, name: &str) -> String {
        String::from_utf8(self.downloaded(name).await).unwrap()
    }

    async fn misplaced_texts(&self, svg: &str) -> Value {
        self.client.execute(MISPLACED_TEXTS, vec![svg.into()]).await.unwrap()
    }

    /// Saves the figure in all three forms, checks its pictures, and returns its CSV.
    async fn saved_figure(&self, title: &str, file_stem: &str) -> String {
        for format in ["SVG", "PNG", "CSV"] {
            self.download_figure(title, format).await;
        }
        let svg = self.downloaded_text(&format!("{file_stem}.svg")).await;
        assert!(svg.contains("fill=\"#FFFFFF\""), "{title} has no background");
        assert_eq!(self.misplaced_texts(&svg).await, json!([]), "{title}");
        let png = self.downloaded(&format!("{file_stem}.png")).await;
        assert!(png.starts_with(b"\x89PNG") && png.len() > 20_000, "{title}: {} bytes", png.len());
        let csv = self.downloaded_text(&format!("{file_stem}.csv")).await;
        csv.strip_prefix(BYTE_ORDER_MARK).unwrap().to_owned()
    }

    async fn check_figures_on_page(&self) {
        let svgs = self.script("return [...document.querySelectorAll('.figure svg')].map(svg => svg.outerHTML)").await;
        let svgs = svgs.as_array().unwrap();
        assert!(svgs.len() >= 3);
        assert_eq!(self.texts(".figure ~ .downloads").await.len(), svgs.len());
        for svg in svgs {
            assert_eq!(self.misplaced_texts(svg.as_str().unwrap()).await, json!([]));
        }
    }
}

#[tokio::test]
async fn figures_download_whole_and_only_a_browser_gets_a_byte_order_mark() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 2").await;
    let id = report["run"].as_str().unwrap();
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{id}"))).await;
    browser.wait_for(".key", "").await;
    assert!(browser.saved_figure("graph", "graph").await.starts_with("id,x,y,final prediction\n"));

    browser.click("Results").await;
    let reliability = browser.saved_figure("Reliability of the confidence", "reliability-of-the-confidence").await;
    assert!(reliability.ends_with("Calibrated,0,0\nCalibrated,1,1\n"), "{reliability}");
    let agreement = browser.saved_figure("Which experts agree", "which-experts-agree").await;
    let cells: Vec<&str> = agreement.lines().skip(1).flat_map(|line| line.split(',')).collect();
    assert_eq!(cells, browser.texts("#experts td").await);
    browser.check_figures_on_page().await;

    browser.click("Everything").await;
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(browser.downloaded("files.zip").await)).unwrap();
    let mut unpacked = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    let for_scripts = server.text(&format!("/api/analyses/{id}/predictions.csv")).await;
    assert_eq!(unpacked("predictions.csv"), format!("{BYTE_ORDER_MARK}{for_scripts}"));
    assert!(unpacked("report.json").starts_with('{'));
    let url = format!("{}/api/analyses/{id}/predictions.csv", server.url);
    let bytes = server.client.get(url).send().await.unwrap().bytes().await.unwrap();
    assert!(bytes.starts_with(b"id,prediction"));

    browser.visit(&server.page("benchmarks/recorded-smollm2-360m")).await;
    browser.choose("Compare with", "SmolLM2-135M").await;
    browser.wait_for("#summary", "SmolLM2-135M-Instruct against").await;
    let by_question = browser.saved_figure("Accuracy by question", "accuracy-by-question").await;
    assert!(by_question.starts_with("series,category,share,low,high,hits,items\n"), "{by_question}");
    assert!(by_question.contains("SmolLM2-135M") && by_question.contains("SmolLM2-360M"), "{by_question}");
    browser.check_figures_on_page().await;
    browser.click("cells.csv").await;
    assert!(browser.downloaded_text("cells.csv").await.starts_with("\u{feff}run,model"));
}
