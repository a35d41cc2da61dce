//! The operations that networks are made of. Each has a kernel for the CPU, and libtorch's operations for a GPU.

use tch::{Kind, Tensor};

use super::autograd::{Pass, Value};
use super::inputs::Features;
use super::kernels::{self, Activation, AdditiveAttention, DotAttention, Dropout, LANES};
use super::sparse::{Rows, SparseMatrix};

/// In 256ths.
pub(super) const HALF: u8 = 128;

fn dense_product(left: &Tensor, right: &Tensor, uses_kernels: bool) -> Tensor {
    if uses_kernels {
        left.mm_out(&kernels::unwritten(&[left.size()[0], right.size()[1]]), right)
    } else {
        left.mm(right)
    }
}

fn sparse_product(
    rows: &Rows,
    dense: &Tensor,
    bias: Option<&Tensor>,
    onto: Option<Tensor>,
    uses_kernels: bool,
) -> Tensor {
    if uses_kernels {
        kernels::sparse_product(rows, dense, bias, onto)
    } else {
        bias.into_iter().chain(&onto).fold(rows.times(dense), |sum, term| sum + term)
    }
}

fn column_sums(matrix: &Tensor) -> Tensor {
    matrix.sum_dim_intlist(0, false, None)
}

/// Makes libtorch's next dropout a function of the mask's seed, as the kernels' is.
fn seeded(dropout: Dropout) -> f64 {
    tch::manual_seed((dropout.seed >> 33) as i64);
    dropout.share()
}

impl Pass {
    pub fn product(&self, input: &Value, weight: &Value) -> Value {
        let input = input.clone();
        let weight = weight.clone();
        let uses_kernels = self.uses_kernels;
        self.step(dense_product(&input.tensor, &weight.tensor, uses_kernels), move |gradient| {
            let Value { tensor, gradient: of_input } = input;
            weight.gradient.add(|| tensor.tr().mm(&gradient));
            drop(tensor);
            of_input.add(|| dense_product(&gradient, &weight.tensor.tr(), uses_kernels));
        })
    }

    pub fn linear(&self, input: &Value, weight: &Value, bias: &Value) -> Value {
        let Value { mut tensor, gradient: of_product } = self.product(input, weight);
        let of_bias = bias.gradient.clone();
        tensor += &bias.tensor;
        self.step(tensor, move |gradient| {
            of_bias.add(|| column_sums(&gradient));
            of_product.add(|| gradient);
        })
    }

    /// `matrix` × `input` + `bias`, added to `onto`, whose memory it takes over.
    pub fn aggregate(&self, matrix: &SparseMatrix, input: &Value, bias: Option<&Value>, onto: Option<Value>) -> Value {
        let (onto, of_onto) = onto.map(|onto| (onto.tensor, onto.gradient)).unzip();
        let result =
            sparse_product(&matrix.rows, &input.tensor, bias.map(|bias| &bias.tensor), onto, self.uses_kernels);
        let transposed = matrix.transposed.clone();
        let uses_kernels = self.uses_kernels;
        let of_input = input.gradient.clone();
        let of_bias = bias.map(|bias| bias.gradient.clone());
        self.step(result, move |gradient| {
            of_input.add(|| sparse_product(&transposed, &gradient, None, None, uses_kernels));
            of_bias.unwrap_or_default().add(|| column_sums(&gradient));
            of_onto.unwrap_or_default().add(|| gradient);
        })
    }

    /// Sparse features are words, of which half are dropped. Dense ones are left whole.
    pub fn thinned(&self, features: &Features) -> Features {
        let Features::Sparse(matrix, origins) = features else { return features.clone() };
        let values = self.activate(
            Value::constant(matrix.rows.values.shallow_clone()),
            Activation::Identity,
            self.dropout(HALF),
        );
        let transposed = matrix.transposed.with_values(values.tensor.index_select(0, &origins.tensor));
        Features::Sparse(SparseMatrix { rows: matrix.rows.with_values(values.tensor), transposed }, origins.clone())
    }

    pub fn project(&self, features: &Features, weight: &Value, bias: Option<&Value>) -> Value {
        match (features, bias) {
            (Features::Sparse(matrix, _), _) => self.aggregate(matrix, weight, bias, None),
            (Features::Dense(matrix), Some(bias)) => self.linear(matrix, weight, bias),
            (Features::Dense(matrix), None) => self.product(matrix, weight),
        }
    }

    pub fn activate(&self, input: Value, activation: Activation, dropout: Dropout) -> Value {
        if !self.uses_kernels {
            return self.libtorch([&input], |[input]| {
                let activated = match activation {
                    Activation::Identity => input.shallow_clone(),
                    Activation::Relu => input.relu(),
                    Activation::Elu => input.elu(),
                };
                activated.dropout(seeded(dropout), true)
            });
        }
        let output = kernels::activate(&input.tensor, activation, dropout);
        let of_input = input.gradient;
        self.step(output.shallow_clone(), move |gradient| {
            of_input.add(|| kernels::activation_gradient(&output, &gradient, activation, dropout));
        })
    }

    /// `weights` are the scale and the shift.
    pub fn layer_norm(&self, input: &Value, [scale, shift]: &[Value; 2]) -> Value {
        self.libtorch([input, scale, shift], |[input, scale, shift]| {
            input.layer_norm(scale.size(), Some(scale), Some(shift), 1e-5, false)
        })
    }

    pub fn select(&self, input: &Value, rows: &Tensor) -> Value {
        let shape = input.tensor.size();
        let of_input = input.gradient.clone();
        let rows = rows.shallow_clone();
        self.step(input.tensor.index_select(0, &rows), move |gradient| {
            of_input.add(|| Tensor::zeros(shape, (Kind::Float, gradient.device())).index_add_(0, &rows, &gradient));
        })
    }

    /// GAT's layer, after its projection. `weights` score a source and a target, and the third is the bias. There are
    /// eight heads, which vary fastest along a row, or one.
    pub fn additive_attention(&self, edges: &Rows, input: Value, weights: &[Value; 3], is_one_head: bool) -> Value {
        let dropout = self.dropout(HALF);
        if !self.uses_kernels {
            let heads = if is_one_head { 1 } else { LANES as i64 };
            return self.libtorch([&input, &weights[0], &weights[1], &weights[2]], |[input, source, target, bias]| {
                let score =
                    |vector: &Tensor| (input * vector).unflatten(1, [-1, heads]).sum_dim_intlist(1, false, None);
                let attended = edges.attend(input, seeded(dropout), |targets, sources| {
                    let scores = score(source).index_select(0, sources) + score(target).index_select(0, targets);
                    scores.maximum(&(&scores * f64::from(AdditiveAttention::NEGATIVE_SLOPE)))
                });
                attended + bias
            });
        }
        let tensors = weights.each_ref().map(|weight| weight.tensor.shallow_clone());
        let attention = AdditiveAttention::forward(edges.clone(), input.tensor, tensors, is_one_head, dropout);
        let [of_source, of_target, of_bias] = weights.clone().map(|weight| weight.gradient);
        let of_input = input.gradient;
        self.step(attention.output.shallow_clone(), move |gradient| {
            of_bias.add(|| column_sums(&gradient));
            for (part, gradient) in attention.backward(&gradient).into_iter().zip([of_input, of_source, of_target]) {
                gradient.add(|| part);
            }
        })
    }

    /// Of queries, keys and values in eight heads, which vary fastest along a row. `edges` has a row for each query.
    pub fn dot_attention(&self, edges: &SparseMatrix, inputs: [&Value; 3]) -> Value {
        if !self.uses_kernels {
            return self.libtorch(inputs, |[queries, keys, values]| {
                edges.rows.attend(values, 0.0, |targets, sources| {
                    let products = queries.index_select(0, targets) * keys.index_select(0, sources);
                    products
                        .unflatten(1, [products.size()[1] / LANES as i64, LANES as i64])
                        .sum_dim_intlist(1, false, None)
                })
            });
        }
        let attention = DotAttention::forward(edges, inputs.map(|input| input.tensor.shallow_clone()));
        let edges = edges.clone();
        let gradients = inputs.map(|input| input.gradient.clone());
        self.step(attention.output.shallow_clone(), move |gradient| {
            attention
                .backward(&edges, &gradient)
                .into_iter()
                .zip(gradients)
                .for_each(|(part, gradient)| gradient.add(|| part));
        })
    }
}
