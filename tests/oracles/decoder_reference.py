"""Writes the logits that the local decoder is tested against, as transformers computes them."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers

FIXTURES = Path(__file__).parent.parent / "fixtures" / "decoder"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TINY: dict[str, Any] = {
    "vocab_size": 48,
    "hidden_size": 32,
    "intermediate_size": 40,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 256,
}


def write_reference(name: str, model: Any, tokens: list[int], columns: list[int], **extra: object) -> None:
    logits = model(torch.tensor([tokens])).logits[0][:, columns]
    rounded = [[round(value, 6) for value in row] for row in logits.tolist()]
    made_with = f"transformers {transformers.__version__}, torch {torch.__version__}"
    reference = {"made_with": made_with, "tokens": tokens, "columns": columns, "logits": rounded, **extra}
    (FIXTURES / name).mkdir(parents=True, exist_ok=True)
    (FIXTURES / name / "reference.json").write_text(json.dumps(reference) + "\n")


def tiny(name: str, config: Any) -> None:
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    # Biases start at zero and norms at one, which would hide a decoder that ignores them.
    for weight in model.parameters():
        weight.normal_(std=0.3)
    model.save_pretrained(FIXTURES / name)
    (FIXTURES / name / "generation_config.json").unlink()
    write_reference(name, model, torch.randint(48, (24,)).tolist(), list(range(48)))


def smol() -> None:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(SMOL)
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    messages = [{"role": "user", "content": "Explain what an adjacency matrix is."}]
    tokens = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=True)["input_ids"]
    written = model.generate(torch.tensor([tokens]), max_new_tokens=16, do_sample=False)[0][len(tokens) :]
    likeliest = model(torch.tensor([tokens])).logits[0][-1].topk(8).indices.tolist()
    columns = likeliest + list(range(0, model.config.vocab_size, 2048))
    write_reference("smollm2-135m", model, tokens, columns, messages=messages, greedy_reply=tokenizer.decode(written))


def main() -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    tiny("tiny-qwen2", transformers.Qwen2Config(**TINY, tie_word_embeddings=False))
    scaling: Any = {
        "rope_type": "llama3",
        "rope_theta": 500.0,
        "factor": 8.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 64,
    }
    tiny("tiny-llama3", transformers.LlamaConfig(**TINY, rope_parameters=scaling, tie_word_embeddings=True))
    # The second layer does not rotate by position.
    tokens: Any = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    tiny("tiny-smollm3", transformers.SmolLM3Config(**TINY, **tokens, no_rope_layers=[1, 0]))
    smol()


if __name__ == "__main__":
    main()
