use std::sync::Arc;

use graphmoot_core::dataset::{Answer, AnswerKey, Dataset, LabelUse, Node, Supervision, Target, Task, TfIdf, Types};
use graphmoot_core::gmagent::{Agent, GnnKind, TrainedAgent};
use graphmoot_core::graph::NodeId;
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;
use tch::{Device, Kind, Tensor};

use super::autograd::{Pass, Value};
use super::inputs::Features;
use super::weights::Weights;
use super::{Trainer, TrainingGraph, TrainingJob, networks};
use crate::{Engine, TrainingUpdate};

/// Three communities in two node types, in which only every other node's text tells its own.
fn communities(size: u32, with_second_label: bool) -> Dataset {
    let node = |id: u32| {
        let class = ["red", "green", "blue"][id as usize % 3];
        let labels = [class].into_iter().chain((with_second_label && class != "red").then_some("cool"));
        let text = if id.is_multiple_of(2) { format!("{class} w{}", id % 23) } else { format!("w{}", id % 23) };
        Node { id: id.to_string(), text, labels: labels.map(str::to_owned).collect(), split: None }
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
    plain.nodes.iter_mut().for_each(|node| node.text = node.labels.iter().map(|label| format!("on{label} ")).collect());
    plain
}

fn job(dataset: &Dataset, task: Task, kind: GnnKind) -> TrainingJob {
    let texts: Vec<&str> = dataset.nodes.iter().map(|node| node.text.as_str()).collect();
    let supervision = Supervision::of(dataset, task, 0).unwrap();
    TrainingJob {
        agent: Agent::plain(kind),
        graph: Arc::new(TrainingGraph { node_count: texts.len(), node_types: dataset.node_types.clone(), supervision }),
        features: std::iter::repeat_n(
            Arc::new(TfIdf::of(&texts).rows(&texts)),
            if kind == GnnKind::Tape { 2 } else { 1 },
        )
        .collect(),
        class_examples: None,
        self_trains: false,
        seed: 1,
        max_epochs: 100,
        revgnn_layers: 2,
        saved: None,
        frozen: None,
    }
}

/// libtorch's seed is global, and tests run side by side.
pub(super) fn alone() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn train(job: TrainingJob, uses_kernels: bool) -> TrainedAgent {
    let mut trainer = Trainer::new(job);
    trainer.uses_kernels = uses_kernels;
    while trainer.step().unwrap().is_some() {}
    trainer.finish().unwrap().0
}

/// A GPU takes libtorch's path, which is tested here on the CPU.
#[test]
fn every_agent_learns_every_task_on_both_paths() {
    let _turn = alone();
    for (task, target, least) in
        [(Task::Node, Target::OneLabel, 0.9), (Task::Node, Target::SeveralLabels, 0.9), (Task::Link, Target::Link, 0.6)]
    {
        // A third of the unlinked pairs lie within a community too, so about 0.8 is the most that links allow.
        let dataset = communities(if task == Task::Link { 450 } else { 150 }, target == Target::SeveralLabels);
        for (&kind, uses_kernels) in GnnKind::VARIANTS.iter().flat_map(|kind| [(kind, true), (kind, false)]) {
            // Half of the texts tell nothing without the edges, so the MLP gets plain ones.
            let job = job(&if kind == GnnKind::Mlp { with_plain_texts(&dataset) } else { dataset.clone() }, task, kind);
            let question = &job.graph.clone().supervision.question;
            let key = AnswerKey::of(&dataset, question);
            let trained = train(job, uses_kernels);
            let answer = |case: usize| {
                target.answer(&trained.probabilities[case].iter().copied().map(f64::from).collect::<Vec<_>>())
            };
            let right = key.answers.iter().filter(|(case, truth)| answer(case.index()) == **truth).count() as f64;
            let accuracy = right / key.answers.len() as f64;
            assert_eq!(question.target, target, "{kind} {target:?} {uses_kernels}: {accuracy}");
            assert!(accuracy >= least, "{kind} {target:?} {uses_kernels}: {accuracy}");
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
    let _turn = alone();
    let dataset = communities(150, false);
    for &kind in GnnKind::VARIANTS {
        let job = TrainingJob { max_epochs: 12, ..job_with_few_labels(&dataset, kind) };
        let mut trainer = Trainer::new(job.clone());
        while trainer.step().unwrap().is_some() {}
        let (trained, weights) = trainer.finish().unwrap();
        let mut again = Trainer::new(TrainingJob { saved: Some(weights), class_examples: None, ..job });
        assert!(again.step().unwrap().is_none(), "{kind}");
        let repeated = again.finish().unwrap().0.probabilities.concat();
        let gap = trained.probabilities.concat().iter().zip(repeated).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert_eq!(trained.probabilities.len(), 150, "{kind}: {gap}");
        assert!(gap < 1e-4, "{kind}: {gap}");
    }
}

#[test]
fn a_cross_validated_nodes_prediction_does_not_depend_on_its_own_label() {
    let _turn = alone();
    let honest = job_with_few_labels(&communities(150, false), GnnKind::Sgc);
    let mut changed = honest.clone();
    let supervision = &mut Arc::make_mut(&mut changed.graph).supervision;
    let (case, label) = supervision.train[0].clone();
    supervision.train[0].1 = Answer::of([(label.first() + 1) % 3]);
    // A fixed number of epochs, since early stopping rightly looks at every label.
    let [honest, changed] = [honest, changed].map(|job| {
        let mut trainer = Trainer::new(TrainingJob { max_epochs: 25, ..job });
        for _ in 0..24 {
            trainer.learn().unwrap();
        }
        trainer.step().unwrap();
        trainer.finish().unwrap().0.probabilities
    });
    assert_eq!(honest[case.index()], changed[case.index()]);
    assert_ne!(honest, changed);
}

#[test]
fn a_seed_repeats_an_agent_among_other_jobs_and_saved_weights_repeat_it_without_training() {
    let _turn = alone();
    let dataset = communities(600, false);
    let engine = Engine::start();
    let run =
        |jobs: [TrainingJob; 3]| {
            jobs.map(|job| engine.train(job)).map(|mut updates| {
                let mut updates = std::iter::from_fn(|| updates.blocking_recv()).enumerate();
                updates
                    .find_map(|(epochs, update)| {
                        if let TrainingUpdate::Done(done) = update { Some((epochs, done.unwrap())) } else { None }
                    })
                    .unwrap()
            })
        };
    for &kind in GnnKind::VARIANTS {
        let job = TrainingJob { max_epochs: 4, ..job(&dataset, Task::Node, kind) };
        let [(_, (first, weights)), (_, (other, _)), (_, (again, _))] =
            run([1, 2, 1].map(|seed| TrainingJob { seed, ..job.clone() }));
        assert_eq!(first.probabilities, again.probabilities, "{kind}");
        assert_ne!(first.probabilities, other.probabilities, "{kind}");
        let saved = [weights.clone(), weights[..weights.len() - 4].to_vec(), Vec::new()];
        let results = run(saved.map(|saved| TrainingJob { saved: Some(saved), ..job.clone() }));
        assert!(results.iter().all(|(_, (trained, _))| trained.probabilities == first.probabilities), "{kind}");
        assert_eq!(
            results.map(|(epochs, (trained, _))| (epochs, trained.record.was_reused)),
            [(0, true), (4, false), (4, false)]
        );
    }
}

#[test]
fn training_stops_once_validation_has_stalled() {
    let _turn = alone();
    let mut trainer =
        Trainer::new(TrainingJob { max_epochs: 500, ..job(&communities(150, false), Task::Node, GnnKind::Gcn) });
    let scores: Vec<f64> =
        std::iter::from_fn(|| trainer.step().unwrap()).map(|epoch| epoch.validation_score.unwrap()).collect();
    let best = scores.iter().copied().fold(0.0, f64::max);
    assert_eq!(scores.len(), scores.iter().position(|&score| score == best).unwrap() + 31);
    assert_eq!(trainer.finish().unwrap().0.record.validation_score, Some(best));
}

/// The kernels make their masks again in the backward pass, which a comparison without dropout cannot check. The graph
/// is large enough to be shared among threads, and the output wider than the registers.
#[test]
fn with_dropout_each_gradient_is_the_slope_of_the_output() {
    let _turn = alone();
    let dataset = communities(900, false);
    for &kind in GnnKind::VARIANTS {
        tch::manual_seed(0);
        let job = job(&dataset, Task::Node, kind);
        let mut weights = Weights::new(Device::Cpu);
        let features = Features::new(&job.features[0], &job.features[0], None, Device::Cpu);
        let network = networks::build(&job, &mut weights, &features, 72);
        let nodes = Tensor::arange(900, tch::kind::INT64_CPU);
        let forward = || {
            let pass = Pass::recording(true, Some(Stream::new(3, Purpose::Training, [0, 0])));
            let output = network.read_out(&pass, &network.encode(&pass, &pass.thinned(&features)), &nodes);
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
        let step = Tensor::cat(
            &gradients.iter().map(|gradient| gradient / gradient.norm().clamp_min(1e-3) * 2e-4).collect::<Vec<_>>(),
            0,
        );
        let [ahead, behind] = [&start + &step, &start - &step].map(|moved| {
            weights.restore(&moved).unwrap();
            (forward().1.tensor * &direction).sum(Kind::Double).double_value(&[])
        });
        let ratio = (ahead - behind) / 2.0 / Tensor::cat(&gradients, 0).dot(&step).double_value(&[]);
        assert!((ratio - 1.0).abs() < 0.01, "{kind}: {ratio}");
    }
}

#[test]
fn adam_is_libtorchs() {
    use tch::nn::OptimizerConfig;
    let start = Tensor::linspace(-2.0, 2.0, 16, tch::kind::FLOAT_CPU);
    let store = tch::nn::VarStore::new(Device::Cpu);
    let theirs = store.root().var_copy("weight", &start);
    let mut optimizer = tch::nn::Adam::default().wd(0.1).build(&store, 0.05).unwrap();
    (0..20).for_each(|_| optimizer.backward_step(&theirs.pow_tensor_scalar(4).sum(None)));
    for uses_kernels in [true, false] {
        let mut weights = Weights::new(Device::Cpu);
        let ours: Value = weights.filled(&[16], 0.0);
        weights.restore(&start).unwrap();
        for _ in 0..20 {
            ours.gradient.add(|| ours.tensor.pow_tensor_scalar(3) * 4.0);
            weights.step(0.05, 0.1, uses_kernels);
        }
        assert!(ours.tensor.allclose(&theirs, 0.0, 1e-5, false), "{}", &ours.tensor - &theirs);
    }
}
