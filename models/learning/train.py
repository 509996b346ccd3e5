"""Trains one model on freshly generated sheets: python -m models.learning.train marks --data DIR"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from models.generator import material
from models.generator.chance import Rng
from models.generator.material import Material
from scanner.vision.vocabulary import evenly_lit

from . import lessons, nets
from .export import export
from .lessons import Example, Lesson
from .muon import Muon


@dataclass(frozen=True)
class Course:
    net: type[nets.Net]
    lesson: Lesson
    steps: int
    batch: int
    pool: int  # examples kept to draw batches from
    reuse: float  # how often each is seen: generating one costs more than learning from it


COURSES = {
    "locator": Course(nets.Locator, lessons.locator, 10_000, 16, 6_000, 4),
    "marks": Course(nets.Marks, lessons.marks, 50_000, 9, 10_000, 5),
    "numbers": Course(nets.Numbers, lessons.numbers, 50_000, 96, 120_000, 4),
}


def batches(rng: Rng, source: Material, course: Course) -> Iterator[tuple[Tensor, Tensor]]:
    """Draws from a pool of recent examples, one pool for each crop size."""
    pools: dict[tuple[int, ...], list[Example]] = defaultdict(list)
    owed = course.pool / 25
    while True:
        owed += course.batch / course.reuse
        while owed > 0:
            for example in course.lesson(rng, source):
                pool = pools[example[0].shape]
                if len(pool) < course.pool:
                    pool.append(example)
                else:
                    pool[rng.integers(len(pool))] = example
                owed -= 1
        sizes = np.array([len(pool) for pool in pools.values()])
        pool = list(pools.values())[rng.choice(len(sizes), p=sizes / sizes.sum())]
        chosen = [pool[i] for i in rng.integers(len(pool), size=course.batch)]
        images = evenly_lit(np.stack([_recoloured(rng, image) for image, _ in chosen]))
        yield torch.from_numpy(images), torch.from_numpy(np.stack([t for _, t in chosen]))


def _recoloured(rng: Rng, image: np.ndarray) -> np.ndarray:
    """A slightly different look each time an example is used."""
    mixing = np.eye(3) * rng.uniform(0.8, 1) + rng.normal(0, 0.025, (3, 3))
    return cv2.transform(image.reshape(-1, *image.shape[-2:]), mixing).reshape(image.shape)


def train(name: str, data: Path, folder: Path, steps: int, seed: int, rate: float) -> None:
    """Goes on from the folder's checkpoint, if any, with a fresh learning-rate schedule."""
    course, checkpoint = COURSES[name], folder / f"{name}.pt"
    torch.manual_seed(seed)
    net = course.net()
    if checkpoint.exists():
        net.load_state_dict(torch.load(checkpoint))
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    kernels = {n: p for n, p in net.named_parameters() if p.ndim > 1 and "head" not in n}
    muon = Muon(kernels.values())
    adam = torch.optim.AdamW([p for n, p in net.named_parameters() if n not in kernels])
    feed = batches(np.random.default_rng(seed), material.load(data, "train"), course)
    losses, started = [], time.monotonic()
    for step, (images, targets) in zip(range(1, steps + 1), feed, strict=False):
        pace = rate * min(step / 60, 1, (1.005 - step / steps) / 0.7)
        # A batch comes from few sheets, so the end is learned with fixed statistics, as it is used.
        net.train(step < 0.85 * steps)
        loss = net.loss(net(images), targets)
        net.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(net.parameters(), 5)
        adam.param_groups[0]["lr"] = pace / 5
        adam.step()
        muon.step(pace, decay=0.03)
        losses.append(loss.item())
        if step % 250 == 0 or step == steps:
            elapsed = time.monotonic() - started
            print(f"{name} {step}/{steps}  loss {np.mean(losses[-250:]):.4f}  {elapsed:.0f} s")
            torch.save(net.state_dict(), checkpoint)
    export(net, (images for images, _ in islice(feed, 6)), folder / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=COURSES)
    parser.add_argument("--data", type=Path, required=True, help="see docs/training.md")
    parser.add_argument("--folder", type=Path, default=Path("checkpoints"))
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    args.folder.mkdir(parents=True, exist_ok=True)
    steps = args.steps or COURSES[args.model].steps
    train(args.model, args.data, args.folder, steps, args.seed, args.rate)


if __name__ == "__main__":
    main()
