//! Chromium, driven as a user would: by labels and by what buttons say.

use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::eventually;

/// What is still arriving may stick out of the page, or have too little contrast.
const FINISH_ANIMATIONS: &str = "document.getAnimations()
    .filter(animation => animation.effect.getComputedTiming().endTime < Infinity)
    .forEach(animation => animation.finish());";

pub struct Browser {
    driver: Child,
    pub client: Client,
    downloads: TempDir,
    /// Closing it would end the driver at its next line of log.
    _log: tokio::io::Lines<BufReader<tokio::process::ChildStdout>>,
}

impl Drop for Browser {
    /// Ends the driver's whole process group, so that a failed test leaves no Chromium behind.
    fn drop(&mut self) {
        let group = format!("-{}", self.driver.id().unwrap());
        let _ = std::process::Command::new("bash").args(["-c", "kill -KILL -- $0", &group]).status();
    }
}

impl Browser {
    pub async fn open(url: &str) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").process_group(0).stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver is not on PATH");
        let mut log = BufReader::new(driver.stdout.take().unwrap()).lines();
        let port = loop {
            if let Some((_, port)) = log.next_line().await.unwrap().unwrap().split_once("successfully on port ") {
                break port.trim_end_matches('.').to_owned();
            }
        };
        let quiet = "--headless --disable-gpu --enable-unsafe-swiftshader --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server --window-size=1360,1000";
        // Chromium's sandbox refuses to start as root.
        let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
        let flags: Vec<&str> = quiet.split_whitespace().chain(is_root.then_some("--no-sandbox")).collect();
        let binary = std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .map(|folder| folder.join("chromium"))
            .find(|path| path.is_file());
        let downloads = TempDir::new().unwrap();
        let prefs = json!({"download.default_directory": downloads.path(), "profile.default_content_setting_values.automatic_downloads": 1});
        let capabilities = json!({"goog:chromeOptions": {"binary": binary.expect("chromium is not on PATH"), "args": flags, "prefs": prefs}});
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(capabilities.as_object().unwrap().clone())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await
            .unwrap();
        let browser = Self { driver, client, downloads, _log: log };
        browser.visit(url).await;
        browser
    }

    /// Loads the address afresh, as a reload or a link from elsewhere does.
    pub async fn visit(&self, url: &str) {
        self.client.goto("about:blank").await.unwrap();
        self.client.goto(url).await.unwrap();
        let watch = "window.faults = []; for (const kind of ['error', 'unhandledrejection', 'securitypolicyviolation'])
            addEventListener(kind, event => faults.push(`${kind}: ${event.message ?? event.reason ?? event.violatedDirective}`));
            console.error = message => faults.push(String(message));";
        self.script(watch).await;
        self.wait_for("h1", "").await;
    }

    pub async fn address(&self) -> String {
        self.client.current_url().await.unwrap().to_string()
    }

    /// What a text area or field holds.
    pub async fn value(&self, selector: &str) -> String {
        self.client.find(Locator::Css(selector)).await.unwrap().prop("value").await.unwrap().unwrap()
    }

    pub async fn downloaded(&self, name: &str) -> Vec<u8> {
        eventually(name, async || {
            std::fs::read(self.downloads.path().join(name)).ok().filter(|bytes| !bytes.is_empty())
        })
        .await
    }

    /// Of the graph's canvas, once it is drawn: how many pixels are of a colour, and not grey.
    pub async fn painted_pixels(&self) -> u64 {
        let count = "const graph = document.querySelector('canvas[data-drawn]');
            if (!graph) return null;
            const pen = new OffscreenCanvas(graph.width, graph.height).getContext('2d');
            pen.drawImage(graph, 0, 0);
            const {data} = pen.getImageData(0, 0, graph.width, graph.height);
            return data.filter((red, at) => at % 4 == 0 && data[at + 3] > 200 && Math.abs(red - data[at + 2]) > 60).length";
        eventually("the drawing", async || self.script(count).await.as_u64()).await
    }

    /// WebDriver cannot drag from the desktop, so this sends the event that a drop ends in.
    pub async fn drop_files(&self, files: &[(&str, &[u8])]) {
        let script = "const dataTransfer = new DataTransfer();
            for (const [name, bytes] of arguments[0]) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.querySelector('h1').dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));";
        self.client.execute(script, vec![json!(files)]).await.unwrap();
    }

    pub async fn script(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// The text of each element that the CSS selector finds.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        assert_eq!(self.script("return window.faults ?? []").await, json!([]), "the page had errors");
        let script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)";
        serde_json::from_value(self.client.execute(script, vec![selector.into()]).await.unwrap()).unwrap()
    }

    pub async fn wait_for(&self, selector: &str, wanted: &str) -> String {
        let find = async || self.texts(selector).await.into_iter().find(|text| text.contains(wanted));
        eventually(&format!("{wanted:?} in {selector}"), find).await
    }

    /// Tries again where the element is not there yet, or has just been drawn anew.
    pub async fn click_on(&self, locator: Locator<'_>) {
        eventually(&format!("{locator:?}"), async || self.client.find(locator).await.ok()?.click().await.ok()).await;
    }

    pub async fn click(&self, text: &str) {
        self.click_on(Locator::XPath(&format!(
            "//*[self::a or self::button][normalize-space()=\"{text}\"][not(@disabled or @aria-disabled)]"
        )))
        .await;
    }

    pub async fn choose(&self, label: &str, option: &str) {
        self.click_on(Locator::XPath(&format!("//label[span='{label}']//option[contains(., '{option}')]"))).await;
    }

    /// Replaces what the field holds, and leaves it.
    pub async fn fill(&self, label: &str, text: &str) {
        let path = format!("//label[span=\"{label}\"]/*[self::input or self::textarea]");
        let field = eventually(label, async || self.client.find(Locator::XPath(&path)).await.ok()).await;
        let control = '\u{e009}';
        let release = '\u{e000}';
        let backspace = '\u{e003}';
        let tab = '\u{e004}';
        field.send_keys(&format!("{control}a{release}{backspace}{text}{tab}")).await.unwrap();
    }

    /// Each serious or critical violation that axe-core finds.
    async fn accessibility_faults(&self) -> Value {
        let modules = std::env::var("NODE_MODULES").expect("./dev test installs axe-core");
        let axe = std::fs::read_to_string(format!("{modules}/axe-core/axe.min.js")).unwrap();
        if self.script("return !window.axe").await == true {
            self.script(&axe).await;
        }
        let run = "return axe.run({preload: false, resultTypes: ['violations']}).then(({violations}) => violations
            .filter(({impact}) => ['serious', 'critical'].includes(impact))
            .flatMap(({id, nodes}) => nodes.slice(0, 3).map(node => `${id}: ${node.html.slice(0, 150)} ${node.failureSummary}`)))";
        self.script(&format!("{FINISH_ANIMATIONS}{run}")).await
    }

    /// Checks that the page is accessible and fits its window, narrow and dark, then wide and light. With
    /// GRAPHMOOT_SCREENSHOTS set to a folder, also saves both there.
    pub async fn check_layout(&self, name: &str) {
        for (width, scheme) in [(390, "dark"), (1360, "light")] {
            self.client.set_window_size(width, 1000).await.unwrap();
            self.script(FINISH_ANIMATIONS).await;
            let overflow =
                self.script("const page = document.documentElement; return page.scrollWidth - page.clientWidth").await;
            assert_eq!(overflow, 0, "{name} is wider than a window of {width} pixels");
            self.script(&format!("document.documentElement.style.colorScheme = '{scheme}'")).await;
            assert_eq!(self.accessibility_faults().await, json!([]), "{name}, {scheme}");
            if let Some(folder) = std::env::var_os("GRAPHMOOT_SCREENSHOTS") {
                let height = self.script("return document.body.scrollHeight").await;
                self.client
                    .set_window_size(width, (height.as_u64().unwrap() as u32 + 150).clamp(900, 2600))
                    .await
                    .unwrap();
                std::fs::create_dir_all(&folder).unwrap();
                let path = std::path::Path::new(&folder).join(format!("{name}-{scheme}.png"));
                std::fs::write(path, self.client.screenshot().await.unwrap()).unwrap();
            }
        }
    }
}
