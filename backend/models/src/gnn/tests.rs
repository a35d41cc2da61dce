use std::sync::Arc;

use graphmoot_core::dataset::{
    Answer, AnswerKey, CaseId, Dataset, LabelUse, Node, Supervision, Target, Task, TfIdf, Types,
};
use graphmoot_core::gmagent::{
    Agent, FeatureSource, GnnKind, NetworkSize, Options, Settings, TrainedAgent, TrainingRecord,
};
use graphmoot_core::graph::NodeId;
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;
use tch::{Device, Kind, Tensor};

use super::autograd::Pass;
use super::by_kind::start_training;
use super::design::Design;
use super::features::{Features, SparseScaling};
use super::graph::TrainingGraph;
use super::job::{Frozen, TrainingJob};
use super::nameless_weights::convert_nameless_weights;
use super::networks::build_network;
use super::recipe::centring_for;
use super::trainer::Trainer;
use super::weights::Weights;
use crate::engine::{Engine, TrainingUpdate};
use crate::testing::{device, kernel_choices, tolerance};

/// Three communities in two node types, in which only every other node's text tells its own.
pub(super) fn communities(size: u32, with_second_label: bool) -> Dataset {
    let node = |id: u32| {
        let class = ["red", "green", "blue"][id as usize % 3];
        let mut labels = vec![class.to_owned()];
        if with_second_label && class != "red" {
            labels.push("cool".to_owned());
        }
        let text = if id.is_multiple_of(2) { format!("{class} w{}", id % 23) } else { format!("w{}", id % 23) };
        Node { id: id.to_string(), text, labels, split: None }
    };
    let mut stream = Stream::new(0, Purpose::Graph, [0, 0]);
    let ends =
        (0..8 * size).map(|edge| [edge % size, edge % 3 + 3 * stream.below(size as usize / 3) as u32].map(NodeId));
    let edges = graphmoot_core::graph::Graph::from_edges(size, ends).edges();
    Dataset {
        nodes: (0..size).map(node).collect(),
        node_types: Types::of((0..size).map(|id| ["a", "b"][id as usize / 7 % 2])).unwrap(),
        edges,
        ..Dataset::default()
    }
}

fn with_plain_texts(dataset: &Dataset) -> Dataset {
    let mut plain = dataset.clone();
    for node in &mut plain.nodes {
        node.text = node.labels.iter().map(|label| format!("on{label} ")).collect();
    }
    plain
}

pub(super) fn job(dataset: &Dataset, task: Task, kind: GnnKind) -> TrainingJob {
    let texts: Vec<&str> = dataset.nodes.iter().map(|node| node.text.as_str()).collect();
    let supervision = Supervision::of(dataset, task, 0).unwrap();
    let rows = Arc::new(TfIdf::of(&texts).rows(&texts));
    let members = if kind == GnnKind::Tape { 2 } else { 1 };
    TrainingJob {
        agent: Agent::plain(kind),
        graph: Arc::new(TrainingGraph { node_count: texts.len(), node_types: dataset.node_types.clone(), supervision }),
        feature_source: FeatureSource::TfIdf,
        features: vec![rows; members],
        class_examples: None,
        self_trains: false,
        refits: false,
        reads_paths: task == Task::Link,
        seed: 1,
        max_epochs: 100,
        revgnn_layers: 2,
        design: Design::default(),
        language: None,
        saved: None,
        frozen: None,
    }
}

/// All but GraphGPT, which has tests of its own.
fn network_kinds() -> impl Iterator<Item = GnnKind> {
    GnnKind::VARIANTS.iter().copied().filter(|kind| *kind != GnnKind::GraphGpt)
}

/// The kinds that have weights.
fn trained_kinds() -> impl Iterator<Item = GnnKind> {
    network_kinds().filter(|kind| *kind != GnnKind::Lp)
}

/// libtorch's seed is global, and tests run side by side.
pub(super) fn lock_libtorch_seed() -> std::sync::MutexGuard<'static, ()> {
    static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
    LOCK.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Trains to the end. Gives the predictions and the saved weights.
fn finish(trainer: &mut Trainer) -> (TrainedAgent, Vec<u8>) {
    while trainer.step().unwrap().is_some() {}
    trainer.finish().unwrap()
}

/// As the engine would.
pub(super) fn train(job: TrainingJob) -> (TrainedAgent, Vec<u8>) {
    let mut training = start_training(job).unwrap();
    while training.step().unwrap().is_some() {}
    training.finish().unwrap()
}

pub(super) fn accuracy(trained: &TrainedAgent, target: Target, key: &AnswerKey) -> f64 {
    let answer = |case: usize| {
        let probabilities: Vec<f64> = trained.probabilities[case].iter().copied().map(f64::from).collect();
        target.answer(&probabilities)
    };
    let right = key.answers.iter().filter(|(case, truth)| answer(case.index()) == **truth).count();
    right as f64 / key.answers.len() as f64
}

#[test]
fn every_agent_learns_every_task_on_both_paths() {
    let _lock = lock_libtorch_seed();
    // A third of the unlinked pairs lie within a community too, so about 0.8 is the most that links allow.
    let tasks = [
        (Task::Node, Target::OneLabel, communities(150, false), 0.9),
        (Task::Node, Target::SeveralLabels, communities(150, true), 0.9),
        (Task::Link, Target::Link, communities(450, false), 0.6),
    ];
    for (task, target, dataset, least) in tasks {
        // Half of the texts tell nothing without the edges, so agents that ignore those get plain ones.
        let plain = with_plain_texts(&dataset);
        for kind in network_kinds() {
            if (kind, task) == (GnnKind::Lp, Task::Link) {
                continue;
            }
            let job = job(if matches!(kind, GnnKind::Mlp | GnnKind::Logreg) { &plain } else { &dataset }, task, kind);
            let question = &job.graph.supervision.question;
            assert_eq!(question.target, target);
            let key = AnswerKey::of(&dataset, question);
            for &uses_kernels in kernel_choices() {
                let mut trainer = Trainer::new(job.clone()).unwrap();
                trainer.uses_kernels = uses_kernels;
                let (trained, _) = finish(&mut trainer);
                let accuracy = accuracy(&trained, target, &key);
                assert!(accuracy >= least, "{kind} on {target:?} scores {accuracy}; kernels: {uses_kernels}");
            }
        }
    }
}

/// With three labels a class, and a class example that has each class's word.
fn job_with_few_labels(dataset: &Dataset, kind: GnnKind) -> TrainingJob {
    let mut job = job(dataset, Task::Node, kind);
    let supervision = Supervision::of_nodes(dataset, LabelUse::PerClass(3), 0).unwrap();
    let tf_idf = TfIdf::of(&dataset.nodes.iter().map(|node| node.text.as_str()).collect::<Vec<_>>());
    job.class_examples = Some(supervision.question.classes.iter().map(|class| tf_idf.row(class)).collect());
    job.self_trains = true;
    Arc::make_mut(&mut job.graph).supervision = supervision;
    job
}

#[test]
fn every_agent_trains_on_few_labels_and_its_saved_weights_repeat_it_without_the_class_examples() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(150, false);
    for kind in trained_kinds() {
        let job = TrainingJob { max_epochs: 12, ..job_with_few_labels(&dataset, kind) };
        let (trained, weights) = finish(&mut Trainer::new(job.clone()).unwrap());
        let mut again = Trainer::new(TrainingJob { saved: Some(weights), class_examples: None, ..job }).unwrap();
        assert!(again.step().unwrap().is_none(), "{kind}");
        let repeated = again.finish().unwrap().0.probabilities.concat();
        let gap = trained.probabilities.concat().iter().zip(repeated).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert_eq!(trained.probabilities.len(), 150, "{kind}");
        assert!(f64::from(gap) < tolerance(1e-4), "{kind}: {gap}");
    }
}

#[test]
fn a_first_label_does_not_draw_the_other_classes_nodes_to_its_own() {
    let _lock = lock_libtorch_seed();
    let mut dataset = communities(150, false);
    for node in &mut dataset.nodes {
        node.text += " words that every text has";
    }
    let after_one_label = |kind| {
        let mut job = job_with_few_labels(&dataset, kind);
        let supervision = &mut Arc::make_mut(&mut job.graph).supervision;
        supervision.train.truncate(1);
        supervision.folds.clear();
        supervision.validation.clear();
        let class = supervision.train[0].1.first();
        (finish(&mut Trainer::new(job).unwrap()).0, class)
    };
    let (sgc, class) = after_one_label(GnnKind::Sgc);
    let is_drawn = |row: &&Vec<f32>| row.iter().all(|&probability| probability <= row[class]);
    let drawn = sgc.probabilities.iter().filter(is_drawn).count();
    assert!((30..90).contains(&drawn), "{drawn}");
    let (propagation, _) = after_one_label(GnnKind::Lp);
    assert!((0..150).all(|node| propagation.abstains_on(CaseId(node))));
}

#[test]
fn a_cross_validated_nodes_prediction_does_not_depend_on_its_own_label() {
    let _lock = lock_libtorch_seed();
    let honest = job_with_few_labels(&communities(150, false), GnnKind::Sgc);
    let mut changed = honest.clone();
    let supervision = &mut Arc::make_mut(&mut changed.graph).supervision;
    let (case, label) = supervision.train[0].clone();
    supervision.train[0].1 = Answer::of([(label.first() + 1) % 3]);
    // A fixed number of epochs, since early stopping rightly looks at every label.
    let [honest, changed] = [honest, changed].map(|job| {
        let mut trainer = Trainer::new(TrainingJob { max_epochs: 25, ..job }).unwrap();
        for _ in 0..24 {
            trainer.train_epoch().unwrap();
        }
        trainer.step().unwrap();
        trainer.finish().unwrap().0.probabilities
    });
    assert_eq!(honest[case.index()], changed[case.index()]);
    assert_ne!(honest, changed);
}

#[test]
fn held_out_labels_help_the_unlabelled_nodes_and_reach_no_scored_one() {
    let _lock = lock_libtorch_seed();
    let mut dataset = communities(150, false);
    for node in dataset.nodes.iter_mut().step_by(4) {
        node.labels.clear();
    }
    let supervision = Supervision::of_nodes(&dataset, LabelUse::HoldOutAndRefit, 0).unwrap();
    let without = Supervision { for_refitting: Vec::new(), ..supervision.clone() };
    for kind in [GnnKind::Gcn, GnnKind::Lp] {
        let [helped, plain] = [&supervision, &without].map(|supervision| {
            let mut job = TrainingJob { refits: true, max_epochs: 5, ..job(&dataset, Task::Node, kind) };
            Arc::make_mut(&mut job.graph).supervision = supervision.clone();
            finish(&mut Trainer::new(job).unwrap()).0.probabilities
        });
        let changed: Vec<usize> = (0..150).filter(|&node| helped[node] != plain[node]).collect();
        assert_eq!(changed, Vec::from_iter((0..150).step_by(4)), "{kind}");
    }
}

struct Outcome {
    epochs: usize,
    trained: TrainedAgent,
    weights: Vec<u8>,
}

/// Has the engine interleave the jobs.
fn train_together(engine: &Engine, jobs: [TrainingJob; 3]) -> [Outcome; 3] {
    let receivers = jobs.map(|job| engine.train(job));
    receivers.map(|mut updates| {
        let mut epochs = 0;
        loop {
            match updates.blocking_recv().unwrap() {
                TrainingUpdate::Epoch(_) => epochs += 1,
                TrainingUpdate::Predicting { .. } => {}
                TrainingUpdate::Done(result) => {
                    let (trained, weights) = result.unwrap();
                    return Outcome { epochs, trained, weights };
                }
            }
        }
    })
}

#[test]
fn a_seed_repeats_an_agent_among_other_jobs_and_saved_weights_repeat_it_without_training() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(600, false);
    let engine = Engine::start();
    for kind in trained_kinds() {
        let job = TrainingJob { max_epochs: 4, ..job(&dataset, Task::Node, kind) };
        let [first, other, again] = train_together(&engine, [1, 2, 1].map(|seed| TrainingJob { seed, ..job.clone() }));
        assert_eq!(first.trained.probabilities, again.trained.probabilities, "{kind}");
        assert_ne!(first.trained.probabilities, other.trained.probabilities, "{kind}");

        let cut_short = first.weights[..first.weights.len() - 4].to_vec();
        let saved = [first.weights, cut_short, Vec::new()];
        let outcomes = train_together(&engine, saved.map(|saved| TrainingJob { saved: Some(saved), ..job.clone() }));
        for outcome in &outcomes {
            assert_eq!(outcome.trained.probabilities, first.trained.probabilities, "{kind}");
        }
        let reuse = outcomes.map(|outcome| (outcome.epochs, outcome.trained.record.was_reused));
        assert_eq!(reuse, [(0, true), (4, false), (4, false)], "{kind}");
    }
}

#[test]
fn a_frozen_agent_whose_weights_do_not_fit_says_which_differs() {
    let _lock = lock_libtorch_seed();
    let job = TrainingJob { max_epochs: 1, ..job(&communities(150, false), Task::Node, GnnKind::Gcn) };
    let (_, weights) = finish(&mut Trainer::new(job.clone()).unwrap());
    let frozen = Frozen { features: job.features[0].clone(), scaling: None };
    let mut changed = TrainingJob { saved: Some(weights), frozen: Some(frozen), ..job };
    Arc::make_mut(&mut changed.graph).supervision.question.classes.resize(9, String::new());
    assert_eq!(
        Trainer::new(changed).err().unwrap().to_string(),
        "GCN's weights do not fit the changed graph: \
         fit0.member0.layer2.weight should have the shape [64, 16], and has [64, 8]"
    );
}

fn settings_of(job: &TrainingJob, dataset: &Dataset) -> Settings {
    Options { revgnn_layers: Some(job.revgnn_layers), ..Options::default() }.settings(dataset).unwrap()
}

/// Trains the job, writes its weights as release 0.1.0 did, converts them, and predicts with them.
fn assert_nameless_weights_convert(job: TrainingJob, dataset: &Dataset, case: &str) {
    let job = TrainingJob { max_epochs: 2, reads_paths: false, design: Design::ORIGINAL, ..job };
    let label = format!("{} on {case}", job.agent.kind);
    let mut trainer = Trainer::new(job.clone()).unwrap();
    let (trained, named) = finish(&mut trainer);
    let mut floats = vec![trained.record.best_epoch as f32];
    floats.extend(Vec::<f32>::try_from(trainer.weights.snapshot().to(Device::Cpu)).unwrap());
    let nameless: Vec<u8> = floats.into_iter().flat_map(f32::to_le_bytes).collect();

    let settings = settings_of(&job, dataset);
    let further_inputs: Vec<usize> = job.features[1..].iter().map(|rows| rows.width()).collect();
    let supervision = &job.graph.supervision;
    let converted =
        convert_nameless_weights(job.agent, dataset, supervision, &settings, &further_inputs, &nameless).unwrap();
    let (again, _) = finish(&mut Trainer::new(TrainingJob { saved: Some(converted.clone()), ..job }).unwrap());
    assert!(again.record.was_reused, "{label}: the converted weights were not accepted");
    assert_eq!(again.record.best_epoch, trained.record.best_epoch, "{label}");
    assert_eq!(again.probabilities, trained.probabilities, "{label}");
    assert!(converted == named, "{label}: the converted file is not the one that the trainer writes");
}

#[test]
fn nameless_weights_of_every_released_kind_convert_and_give_the_same_predictions() {
    use GnnKind::{Appnp, Gat, Gcn, GraphSage, Hgt, Hinormer, Mlp, RevGnn, Sgc, Tape};
    let _lock = lock_libtorch_seed();
    let untyped = Dataset { node_types: Types::default(), ..communities(90, true) };
    let edgeless = Dataset { edges: Vec::new(), ..communities(90, false) };
    // More types than one lane holds, and not every relation among them.
    let mut typed = communities(90, false);
    let type_names: Vec<String> = (0..90).map(|node| format!("type{}", node % 9)).collect();
    typed.node_types = Types::of(type_names.iter().map(String::as_str)).unwrap();
    typed.edge_types = Types::of((0..typed.edges.len()).map(|edge| ["cites", "wrote"][edge % 2])).unwrap();
    for kind in [Gcn, Gat, GraphSage, RevGnn, Hgt, Hinormer, Appnp, Mlp, Sgc, Tape] {
        assert_nameless_weights_convert(job(&untyped, Task::Node, kind), &untyped, "several labels");
        assert_nameless_weights_convert(job(&untyped, Task::Link, kind), &untyped, "links");
        assert_nameless_weights_convert(job(&edgeless, Task::Node, kind), &edgeless, "no edges");
        assert_nameless_weights_convert(job(&typed, Task::Node, kind), &typed, "typed nodes");
        assert_nameless_weights_convert(job(&typed, Task::Link, kind), &typed, "typed links");
        assert_nameless_weights_convert(job_with_few_labels(&typed, kind), &typed, "cross-validation");
    }
}

#[test]
fn nameless_weights_of_an_impossible_length_are_refused() {
    let dataset = communities(90, false);
    let error = |kind, length: usize| {
        let job = job(&dataset, Task::Node, kind);
        let settings = settings_of(&job, &dataset);
        let converted =
            convert_nameless_weights(job.agent, &dataset, &job.graph.supervision, &settings, &[], &vec![0; length]);
        converted.unwrap_err().to_string()
    };
    for length in [0, 36, 69] {
        let expected = format!("SGC's weights should have 36 bytes and 32 more for each input, and have {length}");
        assert_eq!(error(GnnKind::Sgc, length), expected);
    }
}

#[test]
fn validation_chooses_the_size_and_saved_weights_bring_it_back() {
    let _lock = lock_libtorch_seed();
    for kind in [GnnKind::Hgt, GnnKind::Hinormer] {
        let job = TrainingJob { max_epochs: 3, ..job(&communities(510, true), Task::Node, kind) };
        let (trained, weights) = train(job.clone());
        let TrainingRecord { size, sizes_tried, scaling, .. } = trained.record.clone();
        assert_eq!(Vec::from_iter(sizes_tried.iter().map(|tried| tried.size)), NetworkSize::CANDIDATES);
        let best = sizes_tried.iter().max_by(|a, b| a.criterion.total_cmp(&b.criterion)).unwrap();
        assert_eq!(size, Some(best.size), "{kind}");
        assert_ne!(size, Some(NetworkSize::USUAL), "{kind}: the rest of the test would show nothing");

        let frozen = Frozen { features: job.features[0].clone(), scaling };
        for frozen in [None, Some(frozen)] {
            let (again, _) = train(TrainingJob { saved: Some(weights.clone()), frozen, ..job.clone() });
            assert!(again.record.was_reused, "{kind}");
            assert_eq!(again.probabilities, trained.probabilities, "{kind}");
            assert_eq!(again.record.sizes_tried.len(), sizes_tried.len(), "{kind}");
        }
    }
    let (on_few, _) = train(TrainingJob { max_epochs: 1, ..job(&communities(150, false), Task::Node, GnnKind::Hgt) });
    assert_eq!(on_few.record.size, None);
}

#[test]
fn weights_from_before_outliers_were_clipped_keep_their_own_scaling() {
    let _lock = lock_libtorch_seed();
    let mut job = TrainingJob { max_epochs: 3, ..job(&communities(150, false), Task::Node, GnnKind::Gcn) };
    let row = |node: u32| [(0, if node == 0 { 900.0 } else { 1.0 + (node % 3) as f32 }), (1 + node % 40, 1.0)];
    job.features = vec![Arc::new((0..150).map(row).collect())];
    let (earlier, weights) = train(TrainingJob { design: Design::ORIGINAL, ..job.clone() });
    assert_ne!(train(job.clone()).0.probabilities, earlier.probabilities);
    let frozen = Some(Frozen { features: job.features[0].clone(), scaling: None });
    assert_eq!(train(TrainingJob { saved: Some(weights), frozen, ..job }).0.probabilities, earlier.probabilities);
}

#[test]
fn an_agent_is_centred_by_the_features_that_it_gets_and_not_by_its_name() {
    let mut job = job_with_few_labels(&communities(150, false), GnnKind::Sgc);
    Arc::make_mut(&mut job.graph).supervision.train.truncate(1);
    assert!(centring_for(&job) > 0.9);
    assert!(centring_for(&TrainingJob { feature_source: FeatureSource::MiniLm, ..job }) < 1e-9);
}

#[test]
fn training_stops_once_validation_has_stalled() {
    let _lock = lock_libtorch_seed();
    let mut trainer =
        Trainer::new(TrainingJob { max_epochs: 500, ..job(&communities(150, false), Task::Node, GnnKind::Gcn) })
            .unwrap();
    let scores: Vec<f64> =
        std::iter::from_fn(|| trainer.step().unwrap()).map(|epoch| epoch.validation_score.unwrap()).collect();
    let best = scores.iter().copied().fold(0.0, f64::max);
    assert_eq!(scores.len(), scores.iter().position(|&score| score == best).unwrap() + 31);
    assert_eq!(trainer.finish().unwrap().0.record.validation_score, Some(best));
}

/// The kernels and RevGNN make their masks again in the backward pass, which a comparison without dropout cannot check. The graph
/// is large enough to be shared among threads, and the output wider than the registers.
#[test]
fn with_dropout_each_gradient_is_the_slope_of_the_output() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(900, false);
    let with_each_path = |kind: GnnKind| kernel_choices().iter().map(move |&uses_kernels| (kind, uses_kernels));
    for (kind, uses_kernels) in trained_kinds().flat_map(with_each_path) {
        tch::manual_seed(0);
        let job = job(&dataset, Task::Node, kind);
        let mut weights = Weights::new(device());
        let features = Features::new(&job.features[0], &job.features[0], SparseScaling::default(), device());
        let network = build_network(&job, &[], &mut weights.scope("network"), &features, 72);
        let nodes = Tensor::arange(900, (Kind::Int64, device()));
        let forward = || {
            let pass = Pass::recording(uses_kernels, Some(Stream::new(3, Purpose::Training, [0, 0])));
            let encoded = network.encode(&pass, &pass.feature_dropout(&features));
            let output = network.read_out(&pass, &encoded, &nodes);
            (pass, output)
        };
        // Away from zero, where ReLU has no slope.
        weights.restore(&(weights.snapshot() + weights.snapshot().randn_like() * 0.02)).unwrap();
        let start = weights.snapshot();
        let (pass, output) = forward();
        let direction = output.tensor.randn_like();
        pass.backward(output, direction.copy());
        let gradients: Vec<Tensor> =
            weights.all.iter().map(|weight| weight.gradient.take().unwrap().view(-1)).collect();
        // Each weight moves along its own gradient, and all count alike.
        let steps: Vec<Tensor> =
            gradients.iter().map(|gradient| gradient / gradient.norm().clamp_min(1e-3) * 2e-4).collect();
        let step = Tensor::cat(&steps, 0);
        let [ahead, behind] = [&start + &step, &start - &step].map(|moved| {
            weights.restore(&moved).unwrap();
            (forward().1.tensor * &direction).sum(Kind::Double).double_value(&[])
        });
        let ratio = (ahead - behind) / 2.0 / Tensor::cat(&gradients, 0).dot(&step).double_value(&[]);
        assert!((ratio - 1.0).abs() < tolerance(0.01), "{kind}: {ratio}; kernels: {uses_kernels}");
    }
}
