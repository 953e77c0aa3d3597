"""Times PyTorch for versus_pytorch.rs: one JSON request in, one JSON reply out."""

import json
import sys
import time
from typing import TypedDict

import torch  # type: ignore[import-not-found, unused-ignore]
import transformers  # type: ignore[import-not-found, unused-ignore]

Pair = tuple[str, str]


class Request(TypedDict):
    folder: str
    threads: int
    batch_size: int
    dtype: str
    pairs: list[Pair]


class Run(TypedDict):
    seconds: float
    logits: list[list[float]]


def run(request: Request) -> Run | None:
    """Returns nothing for bfloat16 on a CPU that could only emulate it."""
    dtype = getattr(torch, request["dtype"])
    if dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return None
    torch.set_num_threads(request["threads"])
    folder, pairs, size = request["folder"], request["pairs"], request["batch_size"]
    # AutoTokenizer would not keep the normalizer that tokenizer.json prescribes.
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=f"{folder}/tokenizer.json", pad_token="[PAD]"
    )
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=dtype
    )

    def classify(batch: list[Pair]) -> list[list[float]]:
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=512, return_tensors="pt"
        )
        with torch.inference_mode():
            logits: list[list[float]] = model(**inputs).logits.float().tolist()
        return logits

    # Batches of like length spare PyTorch most of its padding.
    order = sorted(range(len(pairs)), key=lambda at: len(tokenizer.encode(*pairs[at])))
    classify(pairs[:size])
    found: dict[int, list[float]] = {}
    start = time.perf_counter()
    for first in range(0, len(order), size):
        batch = order[first : first + size]
        found.update(zip(batch, classify([pairs[at] for at in batch]), strict=True))
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "logits": [found[at] for at in range(len(pairs))]}


if __name__ == "__main__":
    json.dump(run(json.load(sys.stdin.buffer)), sys.stdout)
