# Written by symfc from templates/code/network.py.j2 (symfc-checksum:0fbadcef11c5acf8).
# To rebuild it: symfc generate 2-3-1 --activation sigmoid --output sigmoid --loss squared-error
"""A fully connected network and its gradients, in NumPy alone.

    inputs: 2
    layer 1: width 3, sigmoid
    layer 2: width 1, sigmoid
    loss: squared-error

Callers give one example in each row. The formulas below hold one in each column, as the
derivation does, and use its names. They work in place where an array is not needed again.
"""

import math
from contextlib import contextmanager
from numbers import Integral

import numpy as np
from numpy import asarray, divide, exp, minimum, multiply, ndarray, square, tanh, vdot

WIDTHS = (2, 3, 1)
[N0, N1, N2] = WIDTHS
SHAPES = {
    "W1": (N1, N0),
    "b1": (N1,),
    "W2": (N2, N1),
    "b2": (N2,),
}


def _backpropagate(W1, b1, W2, b2, x, y, m):
    """What the columns of x and y add to J and its gradients, in a batch of m examples."""
    dtype = W1.dtype
    dot, across, _, ones, over_m = _AIDS[dtype].get(m) or _aids(dtype, x.shape[1], m)
    half = _HALF[dtype]
    one = _ONE[dtype]
    forty = _FORTY[dtype]

    z1 = dot(W1, x)                                 # z¹ = W¹x + b¹
    z1 += b1[across[N1]]
    a1 = multiply(z1, half, out=z1)                 # a¹ = σ(z¹)
    tanh(a1, out=a1)
    a1 *= half
    a1 += half

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    exp2 = minimum(z2, forty, out=z2)
    exp(exp2, out=exp2)
    a2 = exp2 + one                                 # a² = σ(z²)
    divide(exp2, a2, out=a2)

    a2_minus_y = a2 - y
    J = vdot(a2_minus_y, a2_minus_y) / (2 * m)      # J = Σ((a² − y)²) / (2 · m)

    delta2 = one - a2                               # δ² = a² ⊙ (1 − a²) ⊙ (a² − y) / m
    delta2 *= a2
    delta2 *= a2_minus_y
    delta2 *= over_m
    dW2 = dot(delta2, a1.T)                         # ∂J/∂W² = δ²a¹ᵀ
    db2 = delta2.dot(ones)                          # ∂J/∂b² = Σ_examples(δ²)

    delta1 = dot(W2.T, delta2)                      # δ¹ = (W²ᵀδ²) ⊙ a¹ ⊙ (1 − a¹)
    delta1 *= a1
    delta1 *= one - a1
    dW1 = dot(delta1, x.T)                          # ∂J/∂W¹ = δ¹xᵀ
    db1 = delta1.dot(ones)                          # ∂J/∂b¹ = Σ_examples(δ¹)
    return J, {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


def _outputs(W1, b1, W2, b2, x):
    """The forward pass alone: the outputs for the columns of x, in rows."""
    dtype, m = W1.dtype, x.shape[1]
    dot, across, _, _, _ = _AIDS[dtype].get(m) or _aids(dtype, m, m)
    half = _HALF[dtype]
    one = _ONE[dtype]
    forty = _FORTY[dtype]

    z1 = dot(W1, x)                                 # z¹ = W¹x + b¹
    z1 += b1[across[N1]]
    a1 = multiply(z1, half, out=z1)                 # a¹ = σ(z¹)
    tanh(a1, out=a1)
    a1 *= half
    a1 += half

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    exp2 = minimum(z2, forty, out=z2)
    exp(exp2, out=exp2)
    a2 = exp2 + one                                 # a² = σ(z²)
    divide(exp2, a2, out=a2)
    return a2.T


def _losses(W1, b1, W2, b2, x, y):
    """The sum and the largest of the columns' losses."""
    dtype, m = W1.dtype, x.shape[1]
    dot, across, _, _, _ = _AIDS[dtype].get(m) or _aids(dtype, m, m)
    half = _HALF[dtype]
    one = _ONE[dtype]
    forty = _FORTY[dtype]

    z1 = dot(W1, x)                                 # z¹ = W¹x + b¹
    z1 += b1[across[N1]]
    a1 = multiply(z1, half, out=z1)                 # a¹ = σ(z¹)
    tanh(a1, out=a1)
    a1 *= half
    a1 += half

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    exp2 = minimum(z2, forty, out=z2)
    exp(exp2, out=exp2)
    a2 = exp2 + one                                 # a² = σ(z²)
    divide(exp2, a2, out=a2)

    L = _ONES[dtype][:N2].dot(square(a2 - y)) * half  # L = Σ_units((a² − y)²) / 2
    return float(L.sum()), L.max()


def init(seed=0, dtype=np.float64):
    """Parameters to start from, in float64 or float32."""
    if np.dtype(dtype) not in _DTYPES:
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    rng = np.random.default_rng(seed)
    params = {
        "W1": rng.normal(0, math.sqrt(2 / (N0 + N1)), (N1, N0)),  # Glorot
        "b1": np.zeros(N1),
        "W2": rng.normal(0, math.sqrt(2 / (N1 + N2)), (N2, N1)),  # Glorot
        "b2": np.zeros(N2),
    }
    return {name: array.astype(dtype, copy=False) for name, array in params.items()}


def forward(params, x):
    """The outputs for x, which is (batch, N0), or (N0,) for one example."""
    arrays = _ready(params) or _parameters(params, SHAPES)
    dtype = arrays[0].dtype
    x, single = _inputs(x)
    if len(x) < _LONG:
        outputs = _outputs(*arrays, asarray(x, dtype).T)
        return outputs[0] if single else outputs
    outputs = np.empty((N2, len(x)), dtype).T
    with _long_rows():
        for rows in _blocks(len(x)):
            outputs[rows] = _outputs(*arrays, asarray(x[rows], dtype).T)
    return outputs


def loss(params, x, y):
    """J, the mean loss of the examples."""
    arrays = _ready(params) or _parameters(params, SHAPES)
    x, y = _examples(x, y)
    return sum(total for total, _ in _losses_by_block(arrays, x, y)) / len(x)


def loss_and_gradients(params, x, y):
    """J, and ∂J/∂w for each learnt parameter w."""
    ready = _ready(params)
    if ready and _is_short_batch(x, y, ready[0].dtype):
        J, gradients = _backpropagate(*ready, x.T, y.T.copy(), len(x))
    else:
        arrays = ready or _parameters(params, SHAPES)
        J, gradients = _gradients(arrays, *_examples(x, y))
    return float(J), gradients if ready else _in_dtypes_of(params, gradients)


def _gradients(arrays, x, y):
    """Backpropagate the rows of x and y."""
    if len(x) < _LONG:
        return _backpropagate(*arrays, *_columns(x, y, arrays[0].dtype), len(x))
    with _long_rows():
        return _added_up(_blocks(len(x)), arrays, x, y)


def _added_up(blocks, arrays, x, y):
    """What the blocks add to J and its gradients. Summed by halves, they round least."""
    if len(blocks) == 1:
        [rows] = blocks
        return _backpropagate(*arrays, *_columns(x[rows], y[rows], arrays[0].dtype), len(x))
    middle = len(blocks) // 2
    J, gradients = _added_up(blocks[:middle], arrays, x, y)
    other_J, others = _added_up(blocks[middle:], arrays, x, y)
    for name, other in others.items():
        gradients[name] += other
    return J + other_J, gradients


def _losses_by_block(arrays, x, y):
    for rows in _blocks(len(x)):
        yield _losses(*arrays, *_columns(x[rows], y[rows], arrays[0].dtype))


def train(
    params, x, y, *, learning_rate, epochs, batch_size=None, tolerance=None, seed=0, callback=None
):
    """Gradient descent, Δw = −η ∂J/∂w. Returns new parameters, and each epoch's mean loss.

    With `batch_size`, the examples are shuffled in each epoch. With `tolerance`, training stops
    once the loss of every example is below it. `callback(epoch, loss)` counts epochs from 1.
    """
    arrays = [array.copy() for array in _parameters(params, SHAPES)]
    given, params = params, dict(zip(SHAPES, arrays, strict=True))
    x, y = _examples(x, y)
    _check_training(params | {"x": x, "y": y}, learning_rate, epochs, batch_size, tolerance)
    eta = np.array(learning_rate, arrays[0].dtype)
    rng = np.random.default_rng(seed)
    if callback is not None:
        callback = np.errstate(**np.geterr())(callback)  # it keeps the caller's warnings
    losses = []
    with np.errstate(all="ignore"):  # an overflow is reported below, as one error
        for epoch in range(1, epochs + 1):
            total = 0.0
            for x_batch, y_batch in _batches(x, y, batch_size, rng):
                J, gradients = _gradients(arrays, x_batch, y_batch)
                total += float(J) * len(x_batch)
                for name, step in gradients.items():
                    step *= eta
                    params[name] -= step
            losses.append(total / len(x))
            if not math.isfinite(total):
                break
            if callback is not None:
                callback(epoch, losses[-1])
            if tolerance is not None and _all_below(tolerance, arrays, x, y):
                break
        params = _in_dtypes_of(given, params)
    if not all(np.isfinite(values).all() for values in (losses, *params.values())):
        raise FloatingPointError(
            f"training diverged in epoch {len(losses)}: the loss or a parameter is no longer "
            f"finite; try a learning_rate below {learning_rate}, or scale the data"
        )
    return params, losses


def _batches(x, y, size, rng):
    if size is None or size >= len(x):
        yield x, y
        return
    order = rng.permutation(len(x))
    for start in range(0, len(x), size):
        rows = order[start : start + size]
        yield x[rows], y[rows]


def _all_below(tolerance, arrays, x, y):
    return all(largest < tolerance for _, largest in _losses_by_block(arrays, x, y))


def _check_training(data, learning_rate, epochs, batch_size, tolerance):
    for name, array in data.items():
        if not np.isfinite(array).all():
            place = np.argwhere(~np.isfinite(array))[0].tolist()
            raise ValueError(f"{name} must be finite, but {name}{place} is {array[tuple(place)]}")
    if not 0 <= learning_rate < math.inf:
        raise ValueError(f"learning_rate must be finite and not negative, not {learning_rate}")
    if not (isinstance(epochs, Integral) and epochs >= 0):
        raise ValueError(f"epochs must be a whole number, 0 or more, not {epochs!r}")
    if not (batch_size is None or isinstance(batch_size, Integral) and batch_size >= 1):
        raise ValueError(f"batch_size must be a whole number, 1 or more, not {batch_size!r}")
    if not (tolerance is None or tolerance >= 0):
        raise ValueError(f"tolerance must be 0 or more, not {tolerance}")


def _ready(params):
    """The parameters in order if they can be used as they are, which is quick to see; else None."""
    try:
        arrays = [params["W1"], params["b1"], params["W2"], params["b2"]]
    except KeyError:
        return None
    [W1, b1, W2, b2] = arrays
    usable = (
        type(W1) is type(b1) is type(W2) is type(b2) is ndarray
        and W1.dtype is b1.dtype is W2.dtype is b2.dtype in _DTYPES
        and [W1.shape, b1.shape, W2.shape, b2.shape] == _ALL_SHAPES
    )
    return arrays if usable else None


def _is_short_batch(x, y, dtype):
    """Whether x and y can be used as they are, and all at once."""
    return (
        type(x) is type(y) is ndarray
        and x.dtype is y.dtype is dtype
        and x.ndim == 2
        and 0 < (m := len(x)) < _LONG
        and x.shape == (m, N0)
        and y.shape == (m, N2)
    )


def _parameters(params, shapes):
    """The parameters in order: in float32 if all are, else in float64."""
    try:
        arrays = [_real(name, params[name]) for name in shapes]
    except KeyError as missing:
        raise ValueError(f"the parameter {missing} is missing; init() gives them all") from None
    for (name, shape), array in zip(shapes.items(), arrays, strict=True):
        if array.shape != shape:
            raise ValueError(f"{name} has shape {array.shape}, but must have shape {shape}")
    dtype = _FLOAT32 if all(array.dtype == _FLOAT32 for array in arrays) else _FLOAT64
    return [asarray(array, dtype) for array in arrays]


def _in_dtypes_of(params, results):
    """Each result in the dtype of its parameter, if that is a kind of float."""
    for name, array in results.items():
        dtype = getattr(params.get(name), "dtype", None)
        if getattr(dtype, "kind", None) == "f":
            results[name] = asarray(array, dtype)
    return results


def _real(name, value):
    array = asarray(value)
    if array.dtype.kind not in "fiub":
        raise ValueError(f"{name} must hold real numbers, but its dtype is {array.dtype}")
    return array


def _inputs(x):
    """x with one example in each row, and whether it came as a single vector."""
    x = _real("x", x)
    if x.shape == (N0,):
        return x[None], True
    if x.ndim != 2 or x.shape[1] != N0:
        expected = f"(batch, {N0}), or ({N0},) for one example"
        raise ValueError(f"x has shape {x.shape}, but must have shape {expected}")
    if not len(x):
        raise ValueError(f"the batch is empty: x has shape {x.shape}")
    return x, False


def _examples(x, y):
    """x and y with one example in each row. Nothing is broadcast."""
    x, single = _inputs(x)
    y = _real("y", y)
    shape = (len(x), N2)
    if y.shape == shape:
        return x, y
    if y.shape == shape[:1] or single and y.shape == ():
        return x, y.reshape(shape)
    raise ValueError(f"y has shape {y.shape}, but must have shape {shape} or {shape[:1]}")


def _columns(x, y, dtype):
    """x and y with one example in each column, as the formulas take them."""
    return asarray(x, dtype).T, y.T.astype(dtype, "C")


# What follows only saves time: none of it changes a formula.


def _aids(dtype, count, m):
    """What the formulas use for `count` columns of a batch of m. `_AIDS` has them for a small m.

    dot is the matrix product, and over_m is 1/m. A product with ones is the quickest sum.
    v[across[N]] has the vector v in each column, and v[down[N]] has it in each of N rows.
    """
    dot = ndarray.dot if count < _LONG else _large_product
    across, down = _repeating(count) if count <= _FEW else _BROADCASTING
    ones = _ONES[dtype][:count]
    return dot, across, down, ones, np.array(1 / m, dtype)


def _repeating(count):
    """`across` and `down`. Up to 400 entries, NumPy copies a vector sooner than it broadcasts."""
    across, down = dict.fromkeys(WIDTHS, np.s_[:, None]), dict.fromkeys(WIDTHS, np.s_[None])
    for width in across:
        if width * count <= 400:
            across[width], down[width] = np.indices((width, count))
    return across, down


def _large_product(left, right):
    """dot(left, right) by `@`, which starts slower, but does not first fill the result with zeros.

    `@` leaves BLAS aside for one column times one row, so that is taken as two halves.
    """
    if len(right) == 1:
        return left.dot(_HALVES[left.dtype]) @ right.repeat(2, 0)
    return left @ right


@contextmanager
def _long_rows():
    """To add b to each column, NumPy copies it along the rows, unless its buffer is shorter."""
    usual = np.setbufsize(512)
    try:
        yield
    finally:
        np.setbufsize(usual)


def _blocks(count):
    """Slices of so many rows, each short enough for its arrays to stay in the cache.

    Their length is an odd multiple of 8. At a power of 2, the entries of a column would all
    compete for the same few places in the cache.
    """
    size = math.ceil(count / math.ceil(count / _BLOCK))
    size = (math.ceil(size / 8) | 1) * 8
    return [slice(start, start + size) for start in range(0, count, size)]


def _constant(value):
    """A read-only array for each dtype. NumPy takes one faster than a Python number."""
    return {dtype: np.broadcast_to(np.array(value, dtype), np.shape(value)) for dtype in _DTYPES}


# Once glibc has seen a large block freed, it keeps freed memory below that size for reuse instead
# of handing it back. Otherwise each call would spend most of its time on page faults.
np.empty(30_000_000, np.uint8)

_FEW, _LONG, _BLOCK = 64, 700, 8200  # examples: in a small batch, a long one, and at a time
_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
_DTYPES = {_FLOAT32, _FLOAT64}
_ALL_SHAPES = list(SHAPES.values())
_HALF = _constant(0.5)
_ONE = _constant(1)
_FORTY = _constant(40)  # beyond it σ(u) rounds to 1 and softplus(u) to u, so eᵘ is capped there
_HALVES = _constant([[0.5, 0.5]])
_ONES = _constant(np.ones(max(_BLOCK, *WIDTHS[1:])))
_BROADCASTING = _repeating(math.inf)
_AIDS = {dtype: {m: _aids(dtype, m, m) for m in range(1, _FEW + 1)} for dtype in _DTYPES}
