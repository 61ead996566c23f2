"""The child process of `inference.documents`: a file comes in, and its words go out as JSON."""

import csv
import io
import json
import os
import resource
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import pypdfium2
import regex
from PIL import Image, ImageChops, ImageFilter

from inference.documents import SECONDS, DocumentError, is_pdf
from inference.pictures import PictureError, open_picture

MAX_PAGES = 10
MAX_CHARACTERS = 50_000
MEMORY_BYTES = 1536 << 20
LONGEST_SIDE = 2200
# Tesseract finds "words" in any texture, but is sure of few.
SURE, FEWEST_WORDS = 60, 3
MOST_TILT = 15


def _read_pdf(data: bytes, tesseract: str) -> str:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise DocumentError("file_locked" if is_locked else "unreadable_file") from None
    if len(pdf) > MAX_PAGES:
        raise DocumentError("too_many_pages")
    pages = []
    for page in pdf:
        text = page.get_textpage().get_text_bounded()
        # A scan has no text, or only an app's footer; and a PDF's Hindi comes out jumbled.
        is_scan = len(text.split()) < 30 and any(
            page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        )
        if is_scan or not text.strip() or regex.search(r"\p{Devanagari}", text):
            drawn = page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()
            text = _read_picture(drawn, tesseract) or text
        pages.append(text)
    return "\n".join(pages)


def _read_picture(picture: Image.Image, tesseract: str) -> str:
    if not Path(tesseract).exists():
        raise DocumentError("unavailable")
    file = io.BytesIO()
    _straightened(picture.convert("L")).save(file, "PPM")
    # Mode 1 also turns a page that is on its side, and method 2 copes with shadows.
    options = ["-l", "eng+hin", "--psm", "1", "--dpi", "200", "-c", "thresholding_method=2", "tsv"]
    done = subprocess.run(  # noqa: S603
        [tesseract, "-", "-", *options],
        input=file.getvalue(),
        capture_output=True,
        check=True,
        timeout=SECONDS,
    )
    rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = [row for row in rows if (row["text"] or "").strip()]
    if sum(float(row["conf"]) >= SURE and len(row["text"]) > 2 for row in words) < FEWEST_WORDS:
        return ""
    # Lines are joined, so that the gate sees a sentence that runs over two of them.
    paragraphs = groupby(words, lambda row: (row["block_num"], row["par_num"]))
    return "\n".join(" ".join(row["text"] for row in each) for _, each in paragraphs)


def _straightened(grey: Image.Image) -> Image.Image:
    """At the right angle, the rows of ink differ most from their neighbours."""
    small = grey.reduce(max(1, max(grey.size) // 600))
    ink = ImageChops.subtract(small.filter(ImageFilter.BoxBlur(8)), small)

    def sharpness(angle: float) -> float:
        rows = np.asarray(ink.rotate(angle, Image.Resampling.BILINEAR), np.float32).sum(axis=1)
        return float(np.square(np.diff(rows)).sum())

    angle = max(
        sorted(np.arange(-MOST_TILT, MOST_TILT + 0.5, 0.5).tolist(), key=abs), key=sharpness
    )
    return grey.rotate(
        angle, Image.Resampling.BICUBIC, expand=True, fillcolor=int(np.median(np.asarray(small)))
    )


def _main(tesseract: str) -> dict[str, str]:
    os.nice(10)
    for limit, most in (
        (resource.RLIMIT_AS, MEMORY_BYTES),
        (resource.RLIMIT_CPU, SECONDS),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (most, most))
    data = sys.stdin.buffer.read()
    try:
        text = (
            _read_pdf(data, tesseract)
            if is_pdf(data)
            else _read_picture(open_picture(data, LONGEST_SIDE), tesseract)
        )
    except (DocumentError, PictureError) as error:
        return {"refusal": str(error).replace("unreadable_picture", "unreadable_file")}
    return {"text": text[:MAX_CHARACTERS]}


if __name__ == "__main__":
    print(json.dumps(_main(sys.argv[1])))
