//! Reverse-mode differentiation in stages. tch has no custom autograd functions, so a pass keeps its own list of steps:
//! each is a kernel with its own backward pass, or a piece of libtorch that libtorch differentiates.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use graphmoot_core::random::Stream;
use tch::Tensor;

use crate::cpu::Dropout;

/// Where a value's gradient is summed. A constant has none.
#[derive(Clone, Default)]
pub(super) struct Gradient(Option<Rc<Cell<Option<Tensor>>>>);

impl Gradient {
    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// `part` is worked out only if it is wanted.
    pub fn add(&self, part: impl FnOnce() -> Tensor) {
        let Some(cell) = &self.0 else { return };
        let part = part();
        let sum = match cell.take() {
            Some(earlier) => earlier + &part,
            None => part.contiguous(),
        };
        cell.set(Some(sum));
    }

    pub fn take(&self) -> Option<Tensor> {
        self.0.as_ref()?.take()
    }
}

/// A contiguous tensor, and where its gradient goes. A clone shares both.
pub(super) struct Value {
    pub tensor: Tensor,
    pub gradient: Gradient,
}

impl Value {
    pub fn constant(tensor: Tensor) -> Self {
        Self { tensor: tensor.contiguous(), gradient: Gradient::default() }
    }

    pub fn variable(tensor: Tensor) -> Self {
        Self { tensor: tensor.contiguous(), gradient: Gradient(Some(Rc::default())) }
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        Self { tensor: self.tensor.shallow_clone(), gradient: self.gradient.clone() }
    }
}

struct Step {
    result_gradient: Gradient,
    backward: Box<dyn FnOnce(Tensor)>,
}

/// One forward pass through a network.
pub(super) struct Pass {
    /// `None` where no gradients will be asked for.
    steps: Option<RefCell<Vec<Step>>>,
    /// Seeds the dropout masks; `None` for no dropout.
    noise: Option<RefCell<Stream>>,
    /// Whether to take the CPU kernels, or libtorch's operations.
    pub uses_kernels: bool,
}

impl Pass {
    pub fn inference(uses_kernels: bool) -> Self {
        Self { steps: None, noise: None, uses_kernels }
    }

    pub fn recording(uses_kernels: bool, noise: Option<Stream>) -> Self {
        Self { steps: Some(RefCell::default()), noise: noise.map(RefCell::new), uses_kernels }
    }

    /// A new mask that drops `rate` 256ths, or nothing outside training.
    pub fn dropout(&self, rate: u8) -> Dropout {
        match &self.noise {
            Some(noise) => Dropout { seed: noise.borrow_mut().below(usize::MAX) as u64, rate },
            None => Dropout { seed: 0, rate: 0 },
        }
    }

    /// `backward` is given the result's gradient, and adds to those of the step's inputs.
    pub fn step(&self, result: Tensor, backward: impl FnOnce(Tensor) + 'static) -> Value {
        let Some(steps) = &self.steps else { return Value::constant(result) };
        let value = Value::variable(result);
        steps.borrow_mut().push(Step { result_gradient: value.gradient.clone(), backward: Box::new(backward) });
        value
    }

    /// A step made of libtorch's operations, which must use every input.
    pub fn libtorch<const N: usize>(
        &self,
        inputs: [&Value; N],
        function: impl FnOnce([&Tensor; N]) -> Tensor,
    ) -> Value {
        let is_tracked = |input: &Value| self.steps.is_some() && input.gradient.is_wanted();
        let leaves = inputs.map(|input| input.tensor.detach().set_requires_grad(is_tracked(input)));
        let result = function(leaves.each_ref());
        if !result.requires_grad() {
            return Value::constant(result);
        }
        let tracked = leaves.into_iter().zip(inputs).filter(|(_, input)| is_tracked(input));
        let (leaves, gradients): (Vec<Tensor>, Vec<Gradient>) =
            tracked.map(|(leaf, input)| (leaf, input.gradient.clone())).unzip();
        self.step(result.detach(), move |gradient| {
            // tch can start a backward pass only from a scalar.
            let scalar = result.reshape([-1]).dot(&gradient.reshape([-1]));
            let parts = Tensor::run_backward(&[scalar], &leaves, false, false);
            for (part, gradient) in parts.into_iter().zip(gradients) {
                gradient.add(|| part);
            }
        })
    }

    /// [`Self::backward`] from a scalar, whose value it returns.
    pub fn backward_from_loss(self, loss: Value) -> f64 {
        let value = loss.tensor.double_value(&[]);
        let one = loss.tensor.ones_like();
        self.backward(loss, one);
        value
    }

    /// Each step is dropped once it is done, and with it whatever it kept.
    pub fn backward(self, result: Value, gradient: Tensor) {
        result.gradient.add(|| gradient);
        drop(result);
        let Some(steps) = self.steps else { return };
        for step in steps.into_inner().into_iter().rev() {
            if let Some(gradient) = step.result_gradient.take() {
                (step.backward)(gradient);
            }
        }
    }
}
