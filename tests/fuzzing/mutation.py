"""Seeded damage to text and bytes. DOTORI_FUZZ_EXAMPLES=800 makes each run 100 times as long."""

import os

import numpy as np

EFFORT = int(os.environ.get("DOTORI_FUZZ_EXAMPLES", 8))

ODD = [
    *"\x00\t\n\r\x1c\x85\xa0\u200b\u2028\u3000\ufeff\ufffd\ud800\u0301\u1100\u1161\U0010ffff",
    *"\"'`“”\\()[]*:+-,=<>!#.%ßİǅﬃ½²٣™ㄱㅏ힣東ー😀",
]


def mutated(random, samples, words=()):
    """One sample with a few cuts, repeats, odd characters and pieces of the others."""
    text = random.choice(samples)
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        start = random.randint(0, len(text))
        end = min(start + random.choice([0, 0, 1, 1, 2, 5, 20]), len(text))
        other = random.choice(samples)
        piece = random.choice(
            [
                "",
                random.choice(ODD),
                random.choice(words or ODD),
                f" {random.choice(words or ODD)} ",
                other[random.randrange(len(other)) :][: random.randint(1, 30)],
                text[start:end] * random.choice([2, 40]),
            ]
        )
        text = text[:start] + piece + text[end:]
    return text[:2_000]


def damaged(random, content):
    """What disks and copies do to a file. Padding is spared, and the header is not."""
    used = np.flatnonzero(np.frombuffer(content, np.uint8))
    at = random.choice(random.choice([used, used, used[:200]]))
    run = min(random.choice([1, 8, 64, 512, 4096]), len(content) - at)
    elsewhere = random.randrange(len(content) - run + 1)
    patch = random.choice(
        [
            bytes([content[at] ^ 1 << random.randrange(8)]),
            bytes([content[at] ^ 1 << random.randrange(8)]),
            bytes(run),
            b"\xff" * run,
            random.randbytes(run),
            content[elsewhere : elsewhere + run],
            None,
        ]
    )
    return content[:at] if patch is None else content[:at] + patch + content[at + len(patch) :]
