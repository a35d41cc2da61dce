//! Makes the features that agents read. Sentence embeddings are cached, text by text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use graphmoot_core::api::Progress;
use graphmoot_core::dataset::{Dataset, FeatureRows, Question, TfIdf};
use graphmoot_core::gmagent::FeatureSource;

use crate::blocking::blocking;
use crate::context::App;
use crate::ids::fingerprint;
use crate::models::torch::SENTENCE_ENCODER;
use crate::progress::OnProgress;
use crate::store::Blob;

/// A call from the playground waits for at most this many.
const TEXTS_A_STEP: usize = 16;

pub(super) struct FeatureMaker<'a> {
    app: &'a App,
    on_progress: &'a OnProgress,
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
    pub fn new(app: &'a App, on_progress: &'a OnProgress, dataset: &'a Arc<Dataset>, dataset_id: &'a str) -> Self {
        Self { app, on_progress, dataset, dataset_id, made: BTreeMap::new(), tf_idf: None }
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
                Some(embed(self.app, self.on_progress, &classes.iter().map(String::as_str).collect::<Vec<_>>()).await?)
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
            FeatureSource::MiniLm => embed(self.app, self.on_progress, &texts(&dataset)).await?,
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

/// The sentence embedding of each text.
pub(super) async fn embed(app: &App, on_progress: &OnProgress, texts: &[&str]) -> anyhow::Result<FeatureRows> {
    let mut embeddings = HashMap::new();
    let mut missing = Vec::new();
    let mut seen = HashSet::new();
    let distinct: Vec<&str> = texts.iter().copied().filter(|&text| seen.insert(text)).collect();
    let keys = distinct.iter().map(|text| embedding_key(text)).collect::<Result<Vec<_>, _>>()?;
    let mut cached = app.store.small_blobs(Blob::Embedding, &keys).await?;
    for (text, key) in distinct.into_iter().zip(&keys) {
        if let Some(bytes) = cached.remove(key) {
            embeddings.insert(text, bytes);
        } else {
            missing.push(text);
        }
    }
    if !missing.is_empty() {
        embeddings.extend(embed_and_cache(app, on_progress, missing).await?);
    }
    let vectors = texts.iter().map(|text| embeddings[text].as_chunks().0);
    Ok(vectors.map(|vector| (0..).zip(vector.iter().copied().map(f32::from_le_bytes))).collect())
}

fn embedding_key(text: &str) -> anyhow::Result<String> {
    fingerprint(&(SENTENCE_ENCODER, text))
}

/// Each embedding is little-endian floats.
async fn embed_and_cache<'a>(
    app: &App,
    on_progress: &OnProgress,
    mut texts: Vec<&'a str>,
) -> anyhow::Result<Vec<(&'a str, Vec<u8>)>> {
    let encoder = app.models.torch.encoder(on_progress.clone()).await;
    let encoder = encoder.context("no sentence embeddings (the agents gcn,gat need none)")?;
    let started = Instant::now();
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    // The longest go first, so the time left goes by length and not by count.
    let effort = |texts: &[&str]| texts.iter().map(|text| text.len().min(1200) + 20).sum::<usize>() as f64;
    let total_effort = effort(&texts);
    let mut done_effort = 0.0;
    let mut embedded = Vec::new();
    for step in texts.chunks(TEXTS_A_STEP) {
        let done = embedded.len() as u64;
        let seconds_left = (done > 0).then(|| started.elapsed().as_secs_f64() * (total_effort / done_effort - 1.0));
        on_progress(Progress { seconds_left, ..Progress::of("Embedding texts", done, texts.len() as u64) });
        let vectors = encoder.embed(step.iter().map(|&text| text.to_owned()).collect()).await?;
        let as_bytes = |vector: &Vec<f32>| vector.iter().flat_map(|value| value.to_le_bytes()).collect();
        let bodies: Vec<Vec<u8>> = vectors.iter().map(as_bytes).collect();
        let keys = step.iter().map(|text| embedding_key(text)).collect::<Result<Vec<_>, _>>()?;
        let blobs: Vec<(&str, &[u8])> = keys.iter().zip(&bodies).map(|(key, body)| (key.as_str(), &body[..])).collect();
        app.store.add_blobs(Blob::Embedding, &blobs).await?;
        embedded.extend(step.iter().copied().zip(bodies));
        done_effort += effort(step);
    }
    Ok(embedded)
}
