//! A study's lead and its simulated workers, over HTTP.

use serde_json::{Value, json};

use super::Server;

pub const PASSWORD: &str = "correct horse";
pub const RECORDED: [&str; 2] = ["recorded-smollm2-360m", "recorded-smollm2-135m"];

/// A plan over the recorded runs, with no practice, qualification or gold unless `changes` asks for them.
pub fn plan(changes: Value) -> Value {
    let mut plan = json!({
        "title": "Slips", "runs": RECORDED, "sample": {"items": 6}, "simulated": true,
        "practice_items": 0, "qualification_items": 0, "gold_items": 0,
    });
    plan.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    plan
}

pub struct Study {
    pub id: String,
    /// Of the lead's routes.
    pub path: String,
    pub invitation: String,
}

impl Server {
    pub async fn add_study(&self, plan: Value) -> Study {
        let (status, board) = self.post("/api/studies", plan).await;
        assert_eq!(status, 200, "{board}");
        let [id, invitation] = ["id", "invitation"].map(|key| board[key].as_str().unwrap().to_owned());
        Study { path: format!("/api/studies/{id}"), id, invitation }
    }

    pub async fn labels(&self, study: &Study) -> Vec<Value> {
        let text = self.text(&format!("{}/files/labels.jsonl", study.path)).await;
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub async fn step(&self, study: &Study, worker: &str, step: Value) -> Value {
        let request = self.client.post(format!("{}/api/work/{}", self.url, study.invitation));
        request.bearer_auth(format!("{worker:x<20}")).json(&step).send().await.unwrap().json().await.unwrap()
    }

    /// Joins with `worker` as Prolific ID, and sends each label twice until done. Returns every reply.
    pub async fn work(&self, study: &Study, worker: &str, answer: impl Fn(&Value) -> Value) -> Vec<Value> {
        let mut step = json!({"step": "consent", "prolific": {"pid": worker}});
        let mut replies = Vec::new();
        loop {
            self.step(study, worker, step.clone()).await;
            replies.push(self.step(study, worker, step).await);
            let scene = &replies.last().unwrap()["scene"];
            let sheet = &scene["sheet"];
            step = match scene["kind"].as_str().unwrap_or_else(|| panic!("{:?}", replies.last())) {
                "done" => return replies,
                "item" if sheet["feedback"].is_null() => json!({"step": "submit", "label": {
                    "key": sheet["position"].to_string(), "position": sheet["position"], "answers": answer(sheet),
                    "seconds": 0.01, "guidelines_version": sheet["guidelines_version"],
                }}),
                _ => json!({"step": "look"}),
            };
        }
    }
}

pub fn class(id: &str) -> Value {
    json!({"error_class": {"choice": id}})
}
