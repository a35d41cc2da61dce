//! RevGNN (Li et al., 2021): grouped reversible residual layers. The backward pass works each layer's input out from
//! its output, so memory does not grow with depth.

use tch::Tensor;

use super::graphsage::SageLayer;
use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::{Activation, Dropout, release_freed_memory};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::operations::DROPOUT_RATE;
use crate::gnn::weights::{LayerNorm, Linear, Scope};
use crate::sparse::SparseMatrix;

/// From this many values, the memory that each layer frees would add up in the heap as if it had been kept.
const LARGE_HALF: usize = 1 << 18;

/// Adds to one half of the channels a function of the other half. Two make a layer.
#[derive(Clone)]
struct Block {
    norm: LayerNorm,
    convolution: SageLayer,
}

impl Block {
    fn new(mut weights: Scope, width: i64) -> Self {
        Self {
            norm: weights.layer_norm("norm", width),
            convolution: SageLayer::new(weights.scope("convolution"), width, width),
        }
    }

    fn apply(&self, pass: &Pass, mean: &SparseMatrix, half: &Value, dropout: Dropout) -> Value {
        if half.tensor.numel() > LARGE_HALF {
            release_freed_memory();
        }
        let normalised = pass.layer_norm(half, &self.norm);
        let activated = pass.activate(normalised, Activation::Relu, dropout);
        self.convolution.apply(pass, mean, &Features::Dense(activated))
    }
}

#[derive(Clone)]
pub(super) struct ReversibleStack {
    mean: SparseMatrix,
    blocks: Vec<Block>,
}

fn halves(tensor: &Tensor) -> [Tensor; 2] {
    let width = tensor.size()[1] / 2;
    [0, width].map(|start| tensor.narrow(1, start, width).contiguous())
}

impl ReversibleStack {
    pub fn new(mut weights: Scope, graph: &TrainingGraph, width: i64, layers: usize) -> Self {
        let mut blocks = Vec::new();
        for number in 1..=2 * layers {
            blocks.push(Block::new(weights.scope(&format!("block{number}")), width / 2));
        }
        Self { blocks, mean: graph.neighbour_mean(weights.device()) }
    }

    /// The whole stack is one step of the pass, which keeps only its output.
    pub fn apply(&self, pass: &Pass, input: Value) -> Value {
        // As in the paper, all layers share one mask for each half.
        let masks = [pass.dropout(DROPOUT_RATE), pass.dropout(DROPOUT_RATE)];
        let uses_kernels = pass.uses_kernels;
        let unrecorded = Pass::inference(uses_kernels);
        let mut state = halves(&input.tensor);
        for (index, block) in self.blocks.iter().enumerate() {
            let own = index % 2;
            let other = Value::constant(state[1 - own].shallow_clone());
            let added = block.apply(&unrecorded, &self.mean, &other, masks[own]);
            state[own] = &state[own] + added.tensor;
        }
        let stack = self.clone();
        let input_gradient = input.gradient;
        pass.step(Tensor::cat(&state, 1), move |gradient| {
            let gradients = stack.backward(state, halves(&gradient), masks, uses_kernels);
            input_gradient.add(|| Tensor::cat(&gradients, 1));
        })
    }

    /// Undoes the blocks from the last to the first, running each again for its gradients. `state` and `gradients`
    /// start as the halves of the output and of its gradient. Returns the halves of the input's gradient.
    fn backward(
        &self,
        mut state: [Tensor; 2],
        mut gradients: [Tensor; 2],
        masks: [Dropout; 2],
        uses_kernels: bool,
    ) -> [Tensor; 2] {
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let own = index % 2;
            let other = Value::variable(state[1 - own].shallow_clone());
            let pass = Pass::recording(uses_kernels, None);
            let added = block.apply(&pass, &self.mean, &other, masks[own]);
            state[own] = &state[own] - &added.tensor;
            pass.backward(added, gradients[own].shallow_clone());
            if let Some(through_block) = other.gradient.take() {
                gradients[1 - own] = &gradients[1 - own] + through_block;
            }
        }
        gradients
    }
}

pub(super) struct RevGnn {
    input: Linear,
    stack: ReversibleStack,
    norm: LayerNorm,
    output: Linear,
}

impl RevGnn {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths, layers: usize) -> Self {
        Self {
            input: weights.linear("input", widths.inputs, HIDDEN_UNITS),
            stack: ReversibleStack::new(weights.scope("stack"), graph, HIDDEN_UNITS, layers),
            norm: weights.layer_norm("norm", HIDDEN_UNITS),
            output: weights.linear("output", HIDDEN_UNITS, widths.outputs),
        }
    }
}

impl Network for RevGnn {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = pass.feature_linear(features, &self.input);
        hidden = self.stack.apply(pass, hidden);
        hidden = pass.layer_norm(&hidden, &self.norm);
        hidden = pass.activate_with_dropout(hidden, Activation::Relu);
        pass.linear(&hidden, &self.output)
    }
}
