"""A few calm sounds that are made here from noise and sines, so that Listen is never empty."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock
from numpy.typing import NDArray

from content.files import write_atomically
from inference.speech.audio import encode

RATE, SECONDS, FADE_SECONDS = 22_050, 180, 4

Sound = NDArray[np.float64]


def _noise(low: float, high: float, seed: int) -> Sound:
    """Pink, between two pitches."""
    pitches = np.fft.rfftfreq(RATE * SECONDS, 1 / RATE) + 1e-3
    shape = pitches**-0.5 / (1 + (low / pitches) ** 2) / (1 + (pitches / high) ** 2)
    noise = np.fft.irfft(
        shape * np.exp(2j * np.pi * np.random.default_rng(seed).random(len(shape)))
    )
    return np.asarray(noise / noise.std())


def _swell(time: Sound, seconds: float) -> Sound:
    return np.asarray(np.sin(np.pi * time / seconds) ** 2)


def _rain(time: Sound) -> Sound:
    sound = _noise(300, 3500, seed=2) * (1 + 0.25 * _swell(time, 23))
    sound += 0.2 * _noise(8, 40, seed=1) ** 2 * _noise(2000, 7000, seed=3)  # The patter.
    return sound


def _waves(time: Sound) -> Sound:
    # Ten seconds a wave is the pace of a slow breath.
    return (
        _noise(60, 500, seed=4) * (0.3 + _swell(time, 10))
        + 0.4 * _noise(700, 3000, seed=5) * _swell(time - 1, 10) ** 3
    )


def _strings(time: Sound) -> Sound:
    """Four plucked strings in a tanpura's tuning: Pa, Sa, Sa and the low Sa."""
    sound, round_ = np.zeros_like(time), time[: RATE * 6]
    for at, pitch in enumerate((165, 220, 220.5, 110)):
        ring = (1 - np.exp(-round_ * 20)) * np.exp(-round_ / 2) * (1 - round_ / 6)
        string = sum(np.sin(2 * np.pi * pitch * each * round_) / each**1.3 for each in range(1, 10))
        sound += np.roll(np.resize(string * ring, len(time)), int(at * 1.3 * RATE))
    return sound


SOUNDSCAPES: dict[str, Callable[[Sound], Sound]] = {
    "rain": _rain,
    "waves": _waves,
    "strings": _strings,
}


def soundscape_file(name: str) -> Path:
    path = settings.CACHE_FOLDER / "sounds" / f"{name}-1.mp3"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / "lock"):  # Making one takes some hundreds of megabytes.
            if not path.exists():
                write_atomically(path, _as_mp3(SOUNDSCAPES[name]))
    return Path(path)


def _as_mp3(make: Callable[[Sound], Sound]) -> bytes:
    time = np.arange(RATE * SECONDS) / RATE
    sound = make(time) * np.minimum(1, np.minimum(time, SECONDS - time) / FADE_SECONDS)
    return encode(np.tanh(0.1 * sound / sound.std()).astype(np.float32), RATE, "mp3")
