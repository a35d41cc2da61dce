//! The operations that networks are made of. Each has a kernel for the CPU, and libtorch's operations for a GPU.
//!
//! A backward step keeps only the tensors that it needs, so that the others are freed during the forward pass.

use tch::{Kind, Tensor};

use super::autograd::{Pass, Value};
use super::features::Features;
use super::weights::{LayerNorm, Linear};
use crate::cpu::{self, Activation, AdditiveAttention, AttentionWeights, DotAttention, Dropout, Heads, LANES};
use crate::sparse::{Rows, SparseMatrix};

/// One half, in 256ths.
pub(super) const DROPOUT_RATE: u8 = 128;

fn dense_product(left: &Tensor, right: &Tensor, uses_kernels: bool) -> Tensor {
    if uses_kernels { cpu::dense_product(left, right) } else { left.mm(right) }
}

fn sparse_product(
    rows: &Rows,
    dense: &Tensor,
    bias: Option<&Tensor>,
    onto: Option<Tensor>,
    uses_kernels: bool,
) -> Tensor {
    if uses_kernels {
        return cpu::sparse_product(rows, dense, bias, onto);
    }
    let mut sum = rows.times(dense);
    if let Some(bias) = bias {
        sum += bias;
    }
    if let Some(onto) = onto {
        sum += onto;
    }
    sum
}

fn column_sums(matrix: &Tensor) -> Tensor {
    matrix.sum_dim_intlist(0, false, None)
}

/// Makes libtorch's next dropout a function of the mask's seed, as the kernels' is.
fn seed_libtorch(dropout: Dropout) {
    tch::manual_seed((dropout.seed >> 33) as i64);
}

/// Sums each head's units. Heads vary fastest along a row.
fn sum_by_head(rows: &Tensor, heads: i64) -> Tensor {
    rows.unflatten(1, [rows.size()[1] / heads, heads]).sum_dim_intlist(1, false, None)
}

pub(super) fn leaky_relu(scores: &Tensor) -> Tensor {
    scores.maximum(&(scores * f64::from(AdditiveAttention::NEGATIVE_SLOPE)))
}

impl Pass {
    pub fn product(&self, input: &Value, weight: &Value) -> Value {
        let uses_kernels = self.uses_kernels;
        let result = dense_product(&input.tensor, &weight.tensor, uses_kernels);
        let Value { tensor: input, gradient: input_gradient } = input.clone();
        let weight = weight.clone();
        self.step(result, move |gradient| {
            weight.gradient.add(|| input.tr().mm(&gradient));
            drop(input);
            input_gradient.add(|| dense_product(&gradient, &weight.tensor.tr(), uses_kernels));
        })
    }

    pub fn linear(&self, input: &Value, layer: &Linear) -> Value {
        let Value { tensor: mut result, gradient: product_gradient } = self.product(input, &layer.weight);
        result += &layer.bias.tensor;
        let bias_gradient = layer.bias.gradient.clone();
        self.step(result, move |gradient| {
            bias_gradient.add(|| column_sums(&gradient));
            product_gradient.add(|| gradient);
        })
    }

    /// `matrix` × `input` + `bias`, added to `onto`, whose memory it takes over.
    pub fn aggregate(&self, matrix: &SparseMatrix, input: &Value, bias: Option<&Value>, onto: Option<Value>) -> Value {
        let uses_kernels = self.uses_kernels;
        let input_gradient = input.gradient.clone();
        let bias_gradient = bias.map(|bias| bias.gradient.clone()).unwrap_or_default();
        let onto_gradient = onto.as_ref().map(|onto| onto.gradient.clone()).unwrap_or_default();
        let bias = bias.map(|bias| &bias.tensor);
        let onto = onto.map(|onto| onto.tensor);
        let result = sparse_product(&matrix.rows, &input.tensor, bias, onto, uses_kernels);
        let transposed = matrix.transposed.clone();
        self.step(result, move |gradient| {
            input_gradient.add(|| sparse_product(&transposed, &gradient, None, None, uses_kernels));
            bias_gradient.add(|| column_sums(&gradient));
            onto_gradient.add(|| gradient);
        })
    }

    /// Sparse features are words, of which half are dropped. Dense ones are left whole.
    pub fn feature_dropout(&self, features: &Features) -> Features {
        let Features::Sparse { matrix, origins } = features else { return features.clone() };
        let values = Value::constant(matrix.rows.values.shallow_clone());
        let kept = self.activate_with_dropout(values, Activation::Identity).tensor;
        let transposed = matrix.transposed.with_values(kept.index_select(0, &origins.tensor));
        let rows = matrix.rows.with_values(kept);
        Features::Sparse { matrix: SparseMatrix { rows, transposed }, origins: origins.clone() }
    }

    /// [`Self::product`] for features of either form.
    pub fn feature_product(&self, features: &Features, weight: &Value) -> Value {
        match features {
            Features::Sparse { matrix, .. } => self.aggregate(matrix, weight, None, None),
            Features::Dense(matrix) => self.product(matrix, weight),
        }
    }

    /// [`Self::linear`] for features of either form.
    pub fn feature_linear(&self, features: &Features, layer: &Linear) -> Value {
        match features {
            Features::Sparse { matrix, .. } => self.aggregate(matrix, &layer.weight, Some(&layer.bias), None),
            Features::Dense(matrix) => self.linear(matrix, layer),
        }
    }

    /// The activation, and then the usual dropout with a new mask.
    pub fn activate_with_dropout(&self, input: Value, activation: Activation) -> Value {
        self.activate(input, activation, self.dropout(DROPOUT_RATE))
    }

    pub fn activate(&self, input: Value, activation: Activation, dropout: Dropout) -> Value {
        if !self.uses_kernels {
            return self.libtorch([&input], |[input]| {
                let activated = match activation {
                    Activation::Identity => input.shallow_clone(),
                    Activation::Relu => input.relu(),
                    Activation::Elu => input.elu(),
                };
                seed_libtorch(dropout);
                activated.dropout(dropout.share(), true)
            });
        }
        let output = cpu::activate(&input.tensor, activation, dropout);
        let input_gradient = input.gradient;
        self.step(output.shallow_clone(), move |gradient| {
            input_gradient.add(|| cpu::activation_gradient(&output, &gradient, activation, dropout));
        })
    }

    pub fn layer_norm(&self, input: &Value, norm: &LayerNorm) -> Value {
        self.libtorch([input, &norm.scale, &norm.shift], |[input, scale, shift]| {
            input.layer_norm(scale.size(), Some(scale), Some(shift), 1e-5, false)
        })
    }

    pub fn select_rows(&self, input: &Value, rows: &Tensor) -> Value {
        let shape = input.tensor.size();
        let input_gradient = input.gradient.clone();
        let rows = rows.shallow_clone();
        self.step(input.tensor.index_select(0, &rows), move |gradient| {
            input_gradient.add(|| {
                let mut spread = Tensor::zeros(shape, (Kind::Float, gradient.device()));
                spread.index_add_(0, &rows, &gradient)
            });
        })
    }

    /// GAT's layer, after its projection. Heads vary fastest along a row.
    pub fn additive_attention(
        &self,
        edges: &Rows,
        input: Value,
        weights: &AttentionWeights<Value>,
        heads: Heads,
    ) -> Value {
        let dropout = self.dropout(DROPOUT_RATE);
        let AttentionWeights { source, target, bias } = weights;
        if !self.uses_kernels {
            return self.libtorch([&input, source, target, bias], |[input, source, target, bias]| {
                seed_libtorch(dropout);
                let attended = edges.attend(input, dropout.share(), |targets, sources| {
                    let source_scores = sum_by_head(&(input * source), heads.count()).index_select(0, sources);
                    let target_scores = sum_by_head(&(input * target), heads.count()).index_select(0, targets);
                    leaky_relu(&(source_scores + target_scores))
                });
                attended + bias
            });
        }
        let tensors = weights.map(|weight| weight.tensor.shallow_clone());
        let attention = AdditiveAttention::forward(edges.clone(), input.tensor, tensors, heads, dropout);
        let weight_gradients = weights.map(|weight| weight.gradient.clone());
        let input_gradient = input.gradient;
        self.step(attention.output(), move |gradient| {
            weight_gradients.bias.add(|| column_sums(&gradient));
            let gradients = attention.backward(&gradient);
            input_gradient.add(|| gradients.values);
            weight_gradients.source.add(|| gradients.source);
            weight_gradients.target.add(|| gradients.target);
        })
    }

    /// Attention in eight heads, which vary fastest along a row. `edges` has a row for each query.
    pub fn dot_attention(&self, edges: &SparseMatrix, queries: &Value, keys: &Value, values: &Value) -> Value {
        let inputs = [queries, keys, values];
        if !self.uses_kernels {
            return self.libtorch(inputs, |[queries, keys, values]| {
                edges.rows.attend(values, 0.0, |targets, sources| {
                    let products = queries.index_select(0, targets) * keys.index_select(0, sources);
                    sum_by_head(&products, LANES as i64)
                })
            });
        }
        let attention = DotAttention::forward(edges.clone(), inputs.map(|input| input.tensor.shallow_clone()));
        let input_gradients = inputs.map(|input| input.gradient.clone());
        self.step(attention.output(), move |gradient| {
            for (input_gradient, part) in input_gradients.iter().zip(attention.backward(&gradient)) {
                input_gradient.add(|| part);
            }
        })
    }
}
