"""Prints reader_reference.jsonl: PyTorch's token ids and logits for the reader.

python reader_reference.py MODEL_FOLDER > reader_reference.jsonl
"""

import json
import sys
from typing import TypedDict

import torch  # type: ignore[import-not-found, unused-ignore]
import transformers  # type: ignore[import-not-found, unused-ignore]

PAIRS = [
    (
        "When did the Ashby bridge open?",
        "Work on the Ashby bridge began in 1928. It opened on 3 May 1932.",
    ),
    (
        "How many workers died?",
        "The lagoon's wall is 9.5 km long, and it cost £1.3 billion.",
    ),
    (
        "Who runs the café?",
        "Since 2019,  Zoë Müller has run the café 🦀 on 长安 Street.\n\nIt's\tsmall.",
    ),
    (
        "Which tag ends the text?",
        "The text starts with <s>, hides a word with <mask> and ends with </s>.",
    ),
]


class Reference(TypedDict):
    question: str
    text: str
    ids: list[int]
    starts: list[float]
    ends: list[float]


def references(folder: str) -> list[Reference]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, split_special_tokens=True
    )
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(folder)
    found: list[Reference] = []
    for question, text in PAIRS:
        # The reader takes any run of white space for one space.
        inputs = tokenizer(question, " ".join(text.split()), return_tensors="pt")
        with torch.inference_mode():
            output = model(**inputs)
        found.append(
            {
                "question": question,
                "text": text,
                "ids": inputs["input_ids"][0].tolist(),
                "starts": [round(x, 5) for x in output.start_logits[0].tolist()],
                "ends": [round(x, 5) for x in output.end_logits[0].tolist()],
            }
        )
    return found


if __name__ == "__main__":
    for reference in references(sys.argv[1]):
        print(json.dumps(reference, ensure_ascii=False, separators=(",", ":")))
