"""Prints the updates a second of a neural energy in compiled JAX, in float32 on one thread."""

import json
import os
import sys
import time
from collections.abc import Callable

# XLA reads these when it is imported.
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp
from jax import Array, random

Layers = list[Array]
State = tuple[Layers, Layers, Layers]
Loss = Callable[[Layers, Array, Array], Array]

WALL = 3.0
SCALE = 1.43
STEP = 0.1


def energy(theta: Layers, x: Array) -> Array:
    first, first_bias, second, second_bias, last = theta
    z = x / SCALE
    hidden = jax.nn.silu(jax.nn.silu(z @ first + first_bias) @ second + second_bias)
    return hidden @ last + (jnp.sum(z * z, axis=-1) / WALL**2) ** 2


def score(theta: Layers, x: Array) -> Array:
    return jax.grad(lambda x: energy(theta, x).sum())(x)


def contrastive(theta: Layers, batch: Array, key: Array) -> Array:
    def langevin(x: Array, noise: Array) -> tuple[Array, None]:
        return x - STEP**2 / 2 * score(theta, x) + STEP * noise, None

    chains, _ = jax.lax.scan(langevin, batch, random.normal(key, (10, *batch.shape)))
    return energy(theta, batch).mean() - energy(theta, jax.lax.stop_gradient(chains)).mean()


def score_matching(theta: Layers, batch: Array, _key: Array) -> Array:
    def of_point(x: Array) -> Array:
        gradient = jax.grad(energy, argnums=1)(theta, x)
        return gradient @ gradient / 2 - jnp.trace(jax.hessian(energy, argnums=1)(theta, x))

    return jax.vmap(of_point)(batch).mean()


def trainer(loss: Loss, rows: Array, batch: int, updates: int) -> Callable[[State], State]:
    """All the updates are one compiled loop."""

    def update(t: Array, state: State) -> State:
        theta, means, squares = state
        pick, noise = random.split(random.fold_in(random.key(1), t))
        gradient = jax.grad(loss)(theta, rows[random.randint(pick, (batch,), 0, len(rows))], noise)
        means = [0.9 * m + 0.1 * g for m, g in zip(means, gradient, strict=True)]
        squares = [0.999 * s + 0.001 * g * g for s, g in zip(squares, gradient, strict=True)]
        rate = 0.01 * (1 - t / updates) / (1 - 0.9 ** (t + 1))
        theta = [
            value - rate * m / (jnp.sqrt(s / (1 - 0.999 ** (t + 1))) + 1e-8)
            for value, m, s in zip(theta, means, squares, strict=True)
        ]
        return theta, means, squares

    return jax.jit(lambda state: jax.lax.fori_loop(0, updates, update, state))


def main() -> None:
    workload = json.loads(sys.argv[1])
    keys = random.split(random.key(0), 4)
    angles = jnp.arange(2000) % 8 * jnp.pi / 4
    rows = 2 * jnp.stack([jnp.cos(angles), jnp.sin(angles)], 1) + 0.2 * random.normal(keys[0], (2000, 2))
    theta = [
        random.normal(keys[1], (2, 32)) / 2**0.5,
        random.normal(keys[2], (32,)),
        random.normal(keys[3], (32, 32)) / 32**0.5,
        jnp.zeros(32),
        jnp.zeros(32),
    ]
    zeros = [jnp.zeros_like(part) for part in theta]
    loss = {"cd": contrastive, "score-matching": score_matching}[workload["rule"]]
    train = trainer(loss, rows, workload["batch"], workload["updates"])
    jax.block_until_ready(train((theta, zeros, zeros)))
    start = time.process_time()
    jax.block_until_ready(train((theta, zeros, zeros)))
    print(workload["updates"] / (time.process_time() - start))


if __name__ == "__main__":
    main()
