"""Reads the words in a photo or a PDF.

Each file is opened in a child process that is short of memory and time and can write no file, so a
hostile or broken one costs little and leaves nothing on disk.
"""

import json
import subprocess
import sys

SECONDS = 90


class DocumentError(ValueError):
    """Its argument is the refusal's code."""


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def read_document(data: bytes, tesseract: str) -> str:
    """Empty if it holds no words that can be read."""
    command = [sys.executable, "-B", "-P", "-m", "inference.document_reader", tesseract]
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"}  # And none of our secrets.
    try:
        done = subprocess.run(  # noqa: S603
            command, input=data, capture_output=True, timeout=SECONDS, env=one_thread, check=True
        )
    except subprocess.SubprocessError:
        raise DocumentError("unreadable_file") from None
    answer = json.loads(done.stdout)
    if "refusal" in answer:
        raise DocumentError(answer["refusal"])
    return str(answer["text"])
