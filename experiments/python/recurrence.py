import jax
import numpy as np


def make(size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": rng.standard_normal(size, dtype=np.float32)}


def step(mean: jax.Array, value: jax.Array) -> tuple[jax.Array, jax.Array]:
    mean = 0.9 * mean + 0.1 * value
    return mean, mean


@jax.jit
def moving_mean(x: jax.Array) -> jax.Array:
    return jax.lax.scan(step, np.float32(0), x)[1]
