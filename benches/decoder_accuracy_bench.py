"""SmolLM3-3B in the local decoder beside transformers: its prompt, its logits, and its perplexity in 8 bits."""

from pathlib import Path
from typing import Any

import torch
import transformers
from common import DEFAULT_MODEL, finish, inspect_decoder, model_folder

TEXT = Path(__file__).parent.parent / "tests" / "fixtures" / "decoder" / "text.txt"
MESSAGES = [{"role": "user", "content": "Explain what an adjacency matrix is."}]
# As the decoder tells the chat template.
TEMPLATE_DATE = "01 July 2025"


def main() -> None:
    folder = model_folder(DEFAULT_MODEL)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    options = {"add_generation_prompt": True, "enable_thinking": False, "strftime_now": lambda _: TEMPLATE_DATE}
    prompt = tokenizer.apply_chat_template(MESSAGES, return_dict=True, **options)["input_ids"]
    text = tokenizer(TEXT.read_text())["input_ids"]
    # Ours first, since two copies in full precision would take 25 GB.
    has_same_prompt = inspect_decoder(folder, "tokens", MESSAGES) == prompt
    logits = torch.tensor(inspect_decoder(folder, "logits", prompt))
    perplexity = inspect_decoder(folder, "perplexity", text)

    model: Any = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.inference_mode():
        gap = float((model(torch.tensor([prompt])).logits[0, -1] - logits).abs().max())
        exact = float(model(torch.tensor([text]), labels=torch.tensor([text])).loss.exp())
    change = perplexity / exact - 1
    print(f"the prompt's tokens are the same: {has_same_prompt}; in full precision the logits differ by {gap:.1e}")
    figure = f"perplexity of {len(text)} tokens: {perplexity:.3f} in 8 bits, {exact:.3f} in full, {change:+.2%}"
    finish(figure, has_same_prompt and gap < 1e-3 and abs(change) < 0.02)


if __name__ == "__main__":
    main()
