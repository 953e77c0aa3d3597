"""Times ONNX Runtime for versus_pytorch.rs: one JSON request in, one JSON reply out."""

import contextlib
import json
import sys
import time
from pathlib import Path
from typing import TypedDict

import onnxruntime
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

Pair = tuple[str, str]
INPUTS = ["input_ids", "attention_mask"]


class Request(TypedDict):
    folder: str
    scratch: str
    threads: int
    batch_size: int
    dtype: str
    pairs: list[Pair]


class Run(TypedDict):
    seconds: float
    logits: list[list[float]]


def exported(request: Request) -> Path:
    """The model as an ONNX file, which is made once. Its int8 is the runtime's dynamic quantisation."""
    stem = Path(request["scratch"]) / Path(request["folder"]).name
    full, small = stem.with_suffix(".onnx"), stem.with_suffix(".int8.onnx")
    if not full.exists():
        model = transformers.AutoModelForSequenceClassification.from_pretrained(request["folder"], dtype=torch.float32)
        tokens = torch.ones((2, 16), dtype=torch.long)
        axes = {name: {0: "pair", 1: "token"} for name in INPUTS}
        torch.onnx.export(model, (tokens, tokens.clone()), str(full), input_names=INPUTS, dynamic_axes=axes, dynamo=False)
    if request["dtype"] == "float32":
        return full
    if not small.exists():
        quantize_dynamic(full, small, per_channel=True, weight_type=QuantType.QInt8)
    return small


def run(request: Request) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = request["threads"]
    session = onnxruntime.InferenceSession(str(exported(request)), options)
    pairs, size = request["pairs"], request["batch_size"]
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=f"{request['folder']}/tokenizer.json", pad_token="[PAD]")

    def classify(batch: list[Pair]) -> list[list[float]]:
        inputs = tokenizer(batch, padding=True, truncation=True, max_length=512, return_tensors="np")
        logits: list[list[float]] = session.run(None, {name: inputs[name] for name in INPUTS})[0].tolist()
        return logits

    order = sorted(range(len(pairs)), key=lambda at: len(tokenizer.encode(*pairs[at])))
    classify(pairs[:size])
    found: dict[int, list[float]] = {}
    start = time.perf_counter()
    for first in range(0, len(order), size):
        batch = order[first : first + size]
        found.update(zip(batch, classify([pairs[at] for at in batch]), strict=True))
    return {"seconds": time.perf_counter() - start, "logits": [found[at] for at in range(len(pairs))]}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        reply = run(json.load(sys.stdin.buffer))
    json.dump(reply, sys.stdout)
