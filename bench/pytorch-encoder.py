"""Prints PyTorch's best seconds for encoding the texts on standard input. Only the `encoder` benchmark uses it."""

import json
import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

folder, max_tokens = sys.argv[1], int(sys.argv[2])
tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).eval()
texts = sorted(json.load(sys.stdin), key=len)  # so that batches need little padding


def seconds(batch_size):
    started = time.perf_counter()
    with torch.inference_mode():
        for start in range(0, len(texts), batch_size):
            batch = texts[start : start + batch_size]
            model(**tokenizer(batch, padding=True, truncation=True, max_length=max_tokens, return_tensors="pt"))
    return time.perf_counter() - started


print(min(seconds(1), seconds(8)))
