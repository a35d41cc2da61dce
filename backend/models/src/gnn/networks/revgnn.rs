//! RevGNN (Li et al., 2021): grouped reversible residual layers. The backward pass works each layer's input out from
//! its output, so memory does not grow with depth.

use tch::Tensor;

use super::graphsage::SageLayer;
use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::{Activation, Dropout, release_freed_memory};
use crate::gnn::layers::HALF;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

/// From this many values, the blocks that each layer frees would add up in the heap as if they had been kept.
const LARGE_HALF: usize = 1 << 18;

/// Adds to one half of the channels a function of the other half. Two make a layer.
#[derive(Clone)]
struct Block {
    norm: [Value; 2],
    convolution: SageLayer,
}

impl Block {
    fn apply(&self, pass: &Pass, mean: &SparseMatrix, half: &Value, dropout: Dropout) -> Value {
        if half.tensor.numel() > LARGE_HALF {
            release_freed_memory();
        }
        let activated = pass.activate(pass.layer_norm(half, &self.norm), Activation::Relu, dropout);
        self.convolution.apply(pass, mean, &Features::Dense(activated))
    }
}

#[derive(Clone)]
pub(super) struct ReversibleStack {
    mean: SparseMatrix,
    blocks: Vec<Block>,
}

fn halves(tensor: &Tensor) -> [Tensor; 2] {
    [0, 1].map(|half| tensor.narrow(1, half * tensor.size()[1] / 2, tensor.size()[1] / 2).contiguous())
}

impl ReversibleStack {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, width: i64, layers: usize) -> Self {
        let block = |_| Block {
            norm: weights.layer_norm(width / 2),
            convolution: SageLayer::new(weights, width / 2, width / 2),
        };
        Self { blocks: (0..2 * layers).map(block).collect(), mean: graph.mean(weights.device) }
    }

    pub fn apply(&self, pass: &Pass, input: Value) -> Value {
        // As in the paper, all layers share one mask for each half.
        let masks = [(); 2].map(|()| pass.dropout(HALF));
        let uses_kernels = pass.uses_kernels;
        let mut state = halves(&input.tensor);
        for (index, block) in self.blocks.iter().enumerate() {
            let own = index % 2;
            let other = Value::constant(state[1 - index % 2].shallow_clone());
            state[own] =
                &state[own] + block.apply(&Pass::inference(uses_kernels), &self.mean, &other, masks[own]).tensor;
        }
        let stack = self.clone();
        let of_input = input.gradient;
        pass.step(Tensor::cat(&state, 1), move |gradient| {
            let mut gradients = halves(&gradient);
            for (index, block) in stack.blocks.iter().enumerate().rev() {
                let own = index % 2;
                let other = Value::variable(state[1 - index % 2].shallow_clone());
                let again = Pass::recording(uses_kernels, None);
                let added = block.apply(&again, &stack.mean, &other, masks[own]);
                state[own] = &state[own] - &added.tensor;
                again.backward(added, gradients[own].shallow_clone());
                other.gradient.take().into_iter().for_each(|part| gradients[1 - own] = &gradients[1 - own] + part);
            }
            of_input.add(|| Tensor::cat(&gradients, 1));
        })
    }
}

pub(super) struct RevGnn {
    input: [Value; 2],
    stack: ReversibleStack,
    norm: [Value; 2],
    output: [Value; 2],
}

impl RevGnn {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2], layers: usize) -> Self {
        Self {
            input: weights.linear(inputs, HIDDEN_UNITS),
            stack: ReversibleStack::new(weights, graph, HIDDEN_UNITS, layers),
            norm: weights.layer_norm(HIDDEN_UNITS),
            output: weights.linear(HIDDEN_UNITS, outputs),
        }
    }
}

impl Network for RevGnn {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let hidden = self.stack.apply(pass, pass.project(features, &self.input[0], Some(&self.input[1])));
        let hidden = pass.activate(pass.layer_norm(&hidden, &self.norm), Activation::Relu, pass.dropout(HALF));
        pass.linear(&hidden, &self.output[0], &self.output[1])
    }
}
