//! Makes the features that agents read. Sentence embeddings are cached, text by text.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use graphmoot_core::api::Progress;
use graphmoot_core::dataset::{Dataset, FeatureRows, Question, TfIdf};
use graphmoot_core::gmagent::FeatureSource;

use crate::app::{App, blocking, fingerprint};
use crate::models::OnProgress;
use crate::models::torch::SENTENCE_ENCODER;

use crate::store::Blob;

/// A call from the playground waits for at most this many.
const TEXTS_A_STEP: usize = 16;

pub(super) struct FeatureMaker<'a> {
    app: &'a App,
    report: &'a OnProgress,
    dataset: &'a Arc<Dataset>,
    dataset_id: &'a str,
    pub made: BTreeMap<FeatureSource, Arc<FeatureRows>>,
    /// Fitted when it is first needed.
    pub tf_idf: Option<Arc<TfIdf>>,
}

fn texts(dataset: &Dataset) -> Vec<&str> {
    dataset.nodes.iter().map(|node| node.text.as_str()).collect()
}

impl<'a> FeatureMaker<'a> {
    pub fn new(app: &'a App, report: &'a OnProgress, dataset: &'a Arc<Dataset>, dataset_id: &'a str) -> Self {
        Self { app, report, dataset, dataset_id, made: BTreeMap::new(), tf_idf: None }
    }

    async fn fitted_tf_idf(&mut self) -> anyhow::Result<Arc<TfIdf>> {
        if let Some(tf_idf) = &self.tf_idf {
            return Ok(tf_idf.clone());
        }
        let dataset = self.dataset.clone();
        let tf_idf = blocking(move || TfIdf::of(&texts(&dataset))).await?;
        Ok(self.tf_idf.insert(Arc::new(tf_idf)).clone())
    }

    /// A row for each class, as if a node had the class's name and description for its text.
    ///
    /// `None` where the features come from no text, or a class is only a number.
    pub async fn of_classes(
        &mut self,
        source: FeatureSource,
        question: &Question,
    ) -> anyhow::Result<Option<FeatureRows>> {
        let as_text = |class: usize| match question.description(class) {
            Some(description) => format!("{}: {description}", question.class_name(class)),
            None => question.class_name(class).to_owned(),
        };
        let classes: Vec<String> = (0..question.classes.len()).map(as_text).collect();
        if !classes.iter().all(|class| class.contains(char::is_alphabetic)) {
            return Ok(None);
        }
        Ok(match source {
            FeatureSource::Data => None,
            FeatureSource::MiniLm => {
                Some(embed(self.app, self.report, &classes.iter().map(String::as_str).collect::<Vec<_>>()).await?)
            }
            FeatureSource::TfIdf => {
                let tf_idf = self.fitted_tf_idf().await?;
                Some(classes.iter().map(|class| tf_idf.row(class)).collect())
            }
        })
    }

    pub async fn get(&mut self, source: FeatureSource) -> anyhow::Result<Arc<FeatureRows>> {
        if let Some(rows) = self.made.get(&source) {
            return Ok(rows.clone());
        }
        let dataset = self.dataset.clone();
        let rows = match source {
            FeatureSource::TfIdf => {
                let tf_idf = self.fitted_tf_idf().await?;
                blocking(move || tf_idf.rows(&texts(&dataset))).await?
            }
            FeatureSource::MiniLm => embed(self.app, self.report, &texts(&dataset)).await?,
            FeatureSource::Data => {
                let bytes = self.app.store.blob(Blob::Features, self.dataset_id).await?;
                bytes
                    .and_then(|bytes| FeatureRows::from_bytes(&bytes))
                    .context("the data set's stored features are damaged")?
            }
        };
        Ok(self.made.entry(source).or_insert(Arc::new(rows)).clone())
    }
}

pub(super) async fn embed(app: &App, report: &OnProgress, texts: &[&str]) -> anyhow::Result<FeatureRows> {
    let store = &app.store;
    let torch = &app.models.torch;
    let mut embeddings = HashMap::new();
    let mut missing = Vec::new();
    for &text in texts {
        if !embeddings.contains_key(text) {
            let key = fingerprint(&(SENTENCE_ENCODER, text))?;
            let cached = store.blob(Blob::Embedding, &key).await?;
            missing.extend(cached.is_none().then_some((text, key)));
            embeddings.insert(text, cached.unwrap_or_default());
        }
    }
    if !missing.is_empty() {
        let encoder = torch.encoder(report.clone()).await;
        let encoder = encoder.context("no sentence embeddings (the agents gcn,gat need none)")?;
        let started = Instant::now();
        missing.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        // The longest go first, so the time left goes by length and not by count.
        let weight =
            |texts: &[(&str, String)]| texts.iter().map(|(text, _)| text.len().min(1200) + 20).sum::<usize>() as f64;
        let total_weight = weight(&missing);
        let mut done_weight = 0.0;
        for (done, step) in (0..).step_by(TEXTS_A_STEP).zip(missing.chunks(TEXTS_A_STEP)) {
            let seconds_left = (done > 0).then(|| started.elapsed().as_secs_f64() * (total_weight / done_weight - 1.0));
            report(Progress { seconds_left, ..Progress::of("Embedding texts", done, missing.len() as u64) });
            let vectors = encoder.embed(step.iter().map(|(text, _)| (*text).to_owned()).collect()).await?;
            let bytes = vectors.iter().map(|vector| vector.iter().flat_map(|value| value.to_le_bytes()).collect());
            embeddings.extend(step.iter().map(|(text, _)| *text).zip(bytes));
            let blobs: Vec<(&str, &[u8])> =
                step.iter().map(|(text, key)| (key.as_str(), embeddings[text].as_slice())).collect();
            store.add_blobs(Blob::Embedding, &blobs).await?;
            done_weight += weight(step);
        }
    }
    let vectors = texts.iter().map(|text| embeddings[text].as_chunks().0);
    Ok(vectors.map(|vector| (0..).zip(vector.iter().copied().map(f32::from_le_bytes))).collect())
}
