//! Why a model could not be fetched, loaded, trained or asked.

use std::path::PathBuf;
use std::sync::Arc;

use graphmoot_core::gmagent::Agent;

/// Another library's error. It is shared, because one failure is sent to every request of a batch.
pub type Cause = Arc<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ModelError {
    /// This one request cannot be served. After any other error, the model cannot serve the next request either.
    #[error(transparent)]
    Rejected(#[from] RequestError),
    #[error("libtorch failed: {message}")]
    Libtorch { message: String },
    #[error("libtorch gave {sum} for a product whose sum is 512")]
    SelfCheck { sum: f64 },
    #[error("the model thread has ended")]
    EngineStopped,
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Hub(#[from] HubError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Weight(#[from] WeightError),
    #[error("{}: {cause}", path.display())]
    Config { path: PathBuf, cause: ConfigError },
    #[error("the adapter {}: {cause}", folder.display())]
    Adapter { folder: PathBuf, cause: AdapterError },
    #[error(transparent)]
    Vocabulary(#[from] VocabularyError),
    #[error("a sentence encoder must be a BERT, and this is {model_type}")]
    EncoderIsNotBert { model_type: String },
    #[error("the sentence encoder's tokenizer failed: {0}")]
    EncoderTokenizer(Cause),
    #[error(transparent)]
    Training(#[from] TrainingError),
    #[error(transparent)]
    Tuning(#[from] TuningError),
}

impl From<tch::TchError> for ModelError {
    fn from(error: tch::TchError) -> Self {
        // libtorch follows its message with a C++ stack.
        let message = error.to_string().lines().next().unwrap_or_default().to_owned();
        Self::Libtorch { message }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum RequestError {
    #[error("the prompt has {tokens} tokens, and the model's window is {window}")]
    PromptLength { tokens: usize, window: usize },
    #[error("a choice has no options")]
    EmptyChoice,
    #[error("the text cannot be tokenized: {0}")]
    Tokenizer(Cause),
    #[error("{}'s weights do not fit the changed graph: {cause}", agent.title())]
    WeightsDoNotFit { agent: Agent, cause: SavedWeightsError },
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DeviceError {
    #[error("{name:?} is no device: --device and GRAPHMOOT_DEVICE take auto, cpu, cuda or cuda:N")]
    Unknown { name: String },
    #[error("cuda:{index} cannot be used, since {cause}")]
    Unusable { index: usize, cause: GpuError },
}

/// Why a GPU cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no NVIDIA driver was found (there is no nvidia-smi)")]
    NoDriver,
    #[error("the NVIDIA driver does not answer (nvidia-smi says {message:?})")]
    DriverFails { message: String },
    #[error("the NVIDIA driver is version {driver}, and CUDA {cuda} needs {needed} or later")]
    OldDriver { driver: u32, cuda: i64, needed: u32 },
    #[error("this build of Graphmoot is for the CPU: build it again with `./dev --device cuda install`")]
    CpuBuild,
    #[error("CUDA_VISIBLE_DEVICES is {value:?}, and CUDA sees no GPU")]
    Hidden { value: String },
    #[error("nvidia-smi lists a GPU, but CUDA does not see it: a container needs the driver's libcuda.so.1")]
    NotSeen,
    #[error("the last GPU that CUDA sees is cuda:{last}")]
    NoSuchGpu { last: usize },
    #[error("the GPU fails a first computation ({message})")]
    Fails { message: String },
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum HubError {
    #[error("{name:?} is neither a folder nor a hub name such as owner/model or owner/model@revision")]
    InvalidName { name: String },
    #[error("the hub client cannot start: {0}")]
    Client(Cause),
    #[error("cannot download {model}: {cause}")]
    Download { model: String, cause: DownloadError },
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("the hub has no such model, or refuses it; a gated one needs HF_TOKEN")]
    Refused,
    #[error("{0}; a model needs safetensors weights and a tokenizer.json")]
    MissingFile(Cause),
    #[error("the hub has no such revision of the model, or it has no config.json")]
    NoRevision,
    #[error("HF_HUB_OFFLINE is set, and the model is not whole in the cache")]
    Offline,
    #[error("the hub cannot be reached")]
    Unreachable,
    #[error("{0}")]
    Other(Cause),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum FileError {
    #[error("{} is missing", path.display())]
    Missing { path: PathBuf },
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: Cause },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: Cause },
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: Cause },
    #[error("{} is damaged: a tensor's size does not fit its shape", path.display())]
    TensorSize { path: PathBuf },
    #[error("{} has weights of type {dtype}", path.display())]
    TensorType { path: PathBuf, dtype: String },
    #[error("{} has no base_model_name_or_path", path.display())]
    NoBaseModel { path: PathBuf },
}

/// A named tensor is not as the model needs it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WeightError {
    #[error("the weights lack {name}")]
    Missing { name: String },
    #[error("{name} should have the shape {expected:?}, and has {actual:?}")]
    Shape { name: String, expected: Vec<i64>, actual: Vec<i64> },
}

/// Why a GNN's saved weights could not be written or loaded.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SavedWeightsError {
    #[error("they are not valid safetensors ({0})")]
    Format(Cause),
    #[error("their metadata names no epoch")]
    NoEpoch,
    #[error(transparent)]
    Weight(#[from] WeightError),
    #[error("{name} should have the type F32, and has {actual}")]
    Type { name: String, actual: String },
    #[error("their metadata does not describe a network that this release can build")]
    Design,
    #[error("the network has no weight named {name}")]
    Unexpected { name: String },
}

/// Why a language model's `config.json` describes a model that cannot run here.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(
        "the model's type is {0}, and only llama, qwen2 and smollm3 run locally; Ollama or llama-server can serve it"
    )]
    ModelType(serde_json::Value),
    #[error("a model with {0} cannot run locally")]
    Feature(&'static str),
    #[error("a model with {0:?} position scaling cannot run locally")]
    PositionScaling(String),
    #[error("the sizes and the numbers of layers and heads do not fit together")]
    Sizes,
    #[error("{0}")]
    Fields(Cause),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum AdapterError {
    #[error("its setting {name} is not supported")]
    UnsupportedSetting { name: String },
    #[error(
        "its init_lora_weights is {initialisation}, which is not supported, because such an adapter needs changed \
         base weights: merge it into its model with PEFT, or save it as a plain LoRA adapter"
    )]
    ChangesBase { initialisation: String },
    #[error("it needs a peft_type of LORA, an r and a lora_alpha")]
    NotLora,
    #[error("{0}")]
    Tensor(Box<ModelError>),
    #[error("{name} is not of a linear layer in the base model's blocks")]
    UnexpectedTensor { name: String },
    #[error("it has no weights")]
    Empty,
}

/// What is wrong with a language model's tokenizer or chat template.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VocabularyError {
    #[error("{}: tokenizer.json: {cause}", folder.display())]
    Tokenizer { folder: PathBuf, cause: Cause },
    #[error("{}: the model has no chat template; choose its instruct version", folder.display())]
    NoTemplate { folder: PathBuf },
    #[error("the model's chat template failed: {0}")]
    Template(Cause),
    #[error("the model has no thinking mode")]
    NoThinkingMode,
    #[error("the model has no token that ends a reply")]
    NoEndToken,
}

/// Why a GNN's training failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TrainingError {
    #[error("{}'s loss is {loss} at epoch {epoch}", agent.title())]
    Diverged { agent: Agent, loss: f64, epoch: usize },
    #[error("{}'s predictions are not numbers", agent.title())]
    PredictionsNotFinite { agent: Agent },
    #[error("GraphGPT was given no language model, or no sentence embeddings")]
    NoLanguageInput,
    #[error("GraphGPT cannot use an adapter, which may have seen the test labels: name its base model")]
    DecoderIsAdapter,
    #[error("GraphGPT needs a token for each of {classes} classes, and its language model has only {tokens}")]
    TooManyClasses { classes: usize, tokens: usize },
    #[error("no epoch was trained")]
    NoEpoch,
    #[error("the weights cannot be saved: {0}")]
    Saving(SavedWeightsError),
}

/// Why an adapter's training failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TuningError {
    #[error("{base} is an adapter: tune its base model")]
    BaseIsAdapter { base: String },
    #[error("the tuning began on revision {began} of {base}, and the cache now has {cached}: choose another --out")]
    OtherRevision { base: String, began: String, cached: String },
    #[error("every example is longer than {max_tokens} tokens")]
    ExamplesTooLong { max_tokens: usize },
    #[error("the loss is not a number at step {step}: lower the learning rate")]
    Diverged { step: usize },
    #[error("{}: it has no losses", checkpoint.display())]
    NoLosses { checkpoint: PathBuf },
}
