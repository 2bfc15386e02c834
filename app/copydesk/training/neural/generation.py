"""Has a small language model answer prompts. It needs torch."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from copydesk.training.neural.precision import quickest_dtype

_TOP_K = 40


def write(model: str, prompts: Sequence[str], *, tokens: int, temperature: float, seed: int) -> list[str]:
    """The model's answer to each prompt, of at most `tokens` word pieces."""
    tokenizer, network = _load(model)
    is_chat = bool(tokenizer.chat_template)
    if is_chat:
        turns = [[{"role": "user", "content": prompt}] for prompt in prompts]
        prompts = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
    inputs = tokenizer(list(prompts), padding=True, add_special_tokens=not is_chat, return_tensors="pt")
    torch.manual_seed(seed)
    answers = network.generate(
        **inputs,
        do_sample=True,
        temperature=temperature,
        top_k=_TOP_K,
        min_new_tokens=tokens // 2,
        max_new_tokens=tokens,
    )
    first = 0 if network.config.is_encoder_decoder else inputs["input_ids"].shape[1]
    return tokenizer.batch_decode(answers[:, first:], skip_special_tokens=True)


@lru_cache(1)
def _load(model: str) -> tuple[Any, Any]:
    has_encoder = AutoConfig.from_pretrained(model).is_encoder_decoder
    tokenizer = AutoTokenizer.from_pretrained(model, padding_side="right" if has_encoder else "left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    architecture = AutoModelForSeq2SeqLM if has_encoder else AutoModelForCausalLM
    return tokenizer, architecture.from_pretrained(model, dtype=quickest_dtype())
