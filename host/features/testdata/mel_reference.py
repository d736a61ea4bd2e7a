"""Prints mel_reference.txt: librosa's log-mel rows for the sweep in audio_test.go."""

import sys

import librosa
import numpy as np

RATE, WINDOW, HOP = 22050, 1024, 441

t = np.arange(RATE // 5) / RATE
sweep = 0.5 * np.sin(2 * np.pi * (100 + 26000 * t) * t) + 0.1 * (np.arange(t.size) % 101 == 0)
padded = np.concatenate([np.zeros(WINDOW - HOP), sweep])
power = librosa.feature.melspectrogram(y=padded, sr=RATE, n_fft=WINDOW, hop_length=HOP, n_mels=64, center=False)
np.savetxt(sys.stdout, librosa.power_to_db(power, top_db=None).T, fmt="%.3f")
