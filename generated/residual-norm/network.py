# Written by symfc from templates/code/network.py.j2 (symfc-checksum:dbb994af20e38073).
# To rebuild it: symfc generate residual-norm.toml --output softmax --loss cross-entropy
"""A fully connected network and its gradients, in NumPy alone.

    inputs: 64
    layer 1: width 64, layer norm, z * sigmoid(1.702 * z), dropout 0.1, residual
    layer 2: width 10, softmax
    loss: cross-entropy

Callers give one example in each row. The formulas below hold one in each column, as the
derivation does, and use its names. They work in place where an array is not needed again.
"""

import math
from contextlib import contextmanager
from numbers import Integral

import numpy as np
from numpy import (
    add,
    asarray,
    divide,
    exp,
    log,
    maximum,
    multiply,
    ndarray,
    sqrt,
    square,
    subtract,
    tanh,
    vdot,
)

WIDTHS = (64, 64, 10)
[N0, N1, N2] = WIDTHS
SHAPES = {
    "W1": (N1, N0),
    "b1": (N1,),
    "gamma1": (N1,),
    "beta1": (N1,),
    "W2": (N2, N1),
    "b2": (N2,),
}
EPSILON = 1e-05
L2 = 0.0001


def _backpropagate(W1, b1, gamma1, beta1, W2, b2, x, y, m, rng):
    """What the columns of x and y add to J and its gradients, in a batch of m examples."""
    dtype = W1.dtype
    dot, across, down, ones, over_m = _AIDS[dtype].get(m) or _aids(dtype, x.shape[1], m)
    half = _HALF[dtype]
    epsilon = EPSILON
    l2 = L2 * x.shape[1] / m  # these columns' share of the penalty

    z1 = _wide_product(W1, x)                       # z¹ = W¹x + b¹
    z1 += b1[:, None]
    ones1 = _ONES[dtype][:N1]
    mean1 = ones1.dot(z1) / N1                      # μ¹ = Σ_units(z¹) / N₁
    z1_minus_mean1 = subtract(z1, mean1, out=z1)
    var1 = ones1.dot(square(z1_minus_mean1)) / N1   # v¹ = Σ_units((z¹ − μ¹)²) / N₁
    s1 = sqrt(var1 + epsilon)                       # s¹ = √(v¹ + ε)
    zhat1 = divide(z1_minus_mean1, s1, out=z1_minus_mean1)  # ẑ¹ = (z¹ − μ¹) / s¹
    u1 = zhat1 * gamma1[:, None]                    # u¹ = ẑ¹ ⊙ γ¹ + β¹
    u1 += beta1[:, None]
    # h¹ = u¹ ⊙ σ(u¹ · 1.702)
    sigmoid1 = u1 * 0.851
    tanh(sigmoid1, out=sigmoid1)
    sigmoid1 *= half
    sigmoid1 += half
    h1 = multiply(u1, sigmoid1, out=u1)
    mask1 = _mask(rng, h1, 0.1)
    a1 = h1 * mask1                                 # a¹ = h¹ ⊙ M¹ + x
    a1 += x

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    zmax2 = maximum.reduce(z2)                      # zmax² = max_units(z²)
    zshift2 = subtract(z2, zmax2[down[N2]], out=z2)  # zshift² = z² − zmax²
    exp_zshift2 = exp(zshift2)
    ones2 = _ONES[dtype][:N2]
    Sshift2 = ones2.dot(exp_zshift2)                # Sshift² = Σ_units(exp(zshift²))
    # a² = exp(zshift²) / Sshift², which is computed where it is used

    # J = −Σ(y ⊙ (zshift² − log(Sshift²))) / m
    sum_y = ones2.dot(y)
    J = -((vdot(y, zshift2) - sum_y.dot(log(Sshift2))) / m)

    # δ² = (a² ⊙ Σ_units(y) − y) / m
    delta2 = multiply(exp_zshift2, (sum_y / Sshift2)[down[N2]], out=exp_zshift2)
    delta2 -= y
    delta2 *= over_m
    dW2 = dot(delta2, a1.T)                         # ∂J/∂W² = δ²a¹ᵀ + W² · l2
    dW2 += W2 * l2
    db2 = delta2.dot(ones)                          # ∂J/∂b² = Σ_examples(δ²)

    dh1 = _wide_product(W2.T, delta2)               # ∂J/∂h¹ = (W²ᵀδ²) ⊙ M¹
    dh1 *= mask1
    # ∂J/∂u¹ = (∂J/∂h¹) ⊙ (h¹ · 1.702 − h¹ ⊙ σ(u¹ · 1.702) · 1.702 + σ(u¹ · 1.702))
    term1 = h1 * sigmoid1
    term1 *= 1.702
    factor1 = multiply(h1, 1.702, out=h1)
    factor1 -= term1
    factor1 += sigmoid1
    du1 = multiply(dh1, factor1, out=dh1)
    dgamma1 = (du1 * zhat1).dot(ones)               # ∂J/∂γ¹ = Σ_examples((∂J/∂u¹) ⊙ ẑ¹)
    dbeta1 = du1.dot(ones)                          # ∂J/∂β¹ = Σ_examples(∂J/∂u¹)
    dzhat1 = multiply(du1, gamma1[:, None], out=du1)  # ∂J/∂ẑ¹ = (∂J/∂u¹) ⊙ γ¹
    # δ¹ = ((∂J/∂ẑ¹) · N₁ − ẑ¹ ⊙ Σ_units((∂J/∂ẑ¹) ⊙ ẑ¹) − Σ_units(∂J/∂ẑ¹)) / (s¹ · N₁)
    delta1 = dzhat1 * N1
    delta1 -= zhat1 * ones1.dot(dzhat1 * zhat1)
    delta1 -= ones1.dot(dzhat1)
    delta1 /= s1 * N1
    dW1 = dot(delta1, x.T)                          # ∂J/∂W¹ = δ¹xᵀ + W¹ · l2
    dW1 += W1 * l2
    db1 = delta1.dot(ones)                          # ∂J/∂b¹ = Σ_examples(δ¹)
    return J, {"W1": dW1, "b1": db1, "gamma1": dgamma1, "beta1": dbeta1, "W2": dW2, "b2": db2}


def _outputs(W1, b1, gamma1, beta1, W2, b2, x):
    """The forward pass alone: the outputs for the columns of x, in rows."""
    dtype, m = W1.dtype, x.shape[1]
    dot, across, down, _, _ = _AIDS[dtype].get(m) or _aids(dtype, m, m)
    half = _HALF[dtype]
    epsilon = EPSILON

    z1 = dot(W1, x)                                 # z¹ = W¹x + b¹
    z1 += b1[:, None]
    ones1 = _ONES[dtype][:N1]
    mean1 = ones1.dot(z1) / N1                      # μ¹ = Σ_units(z¹) / N₁
    z1_minus_mean1 = subtract(z1, mean1, out=z1)
    var1 = ones1.dot(square(z1_minus_mean1)) / N1   # v¹ = Σ_units((z¹ − μ¹)²) / N₁
    s1 = sqrt(var1 + epsilon)                       # s¹ = √(v¹ + ε)
    zhat1 = divide(z1_minus_mean1, s1, out=z1_minus_mean1)  # ẑ¹ = (z¹ − μ¹) / s¹
    u1 = multiply(zhat1, gamma1[:, None], out=zhat1)  # u¹ = ẑ¹ ⊙ γ¹ + β¹
    u1 += beta1[:, None]
    # h¹ = u¹ ⊙ σ(u¹ · 1.702)
    sigmoid1 = u1 * 0.851
    tanh(sigmoid1, out=sigmoid1)
    sigmoid1 *= half
    sigmoid1 += half
    h1 = multiply(u1, sigmoid1, out=u1)
    a1 = add(x, h1, out=h1)                         # a¹ = x + h¹

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    zmax2 = maximum.reduce(z2)                      # zmax² = max_units(z²)
    zshift2 = subtract(z2, zmax2[down[N2]], out=z2)  # zshift² = z² − zmax²
    exp_zshift2 = exp(zshift2, out=zshift2)
    Sshift2 = _ONES[dtype][:N2].dot(exp_zshift2)    # Sshift² = Σ_units(exp(zshift²))
    a2 = divide(exp_zshift2, Sshift2[down[N2]], out=exp_zshift2)  # a² = exp(zshift²) / Sshift²
    return a2.T


def _losses(W1, b1, gamma1, beta1, W2, b2, x, y):
    """The sum and the largest of the columns' losses."""
    dtype, m = W1.dtype, x.shape[1]
    dot, across, down, _, _ = _AIDS[dtype].get(m) or _aids(dtype, m, m)
    half = _HALF[dtype]
    epsilon = EPSILON

    z1 = dot(W1, x)                                 # z¹ = W¹x + b¹
    z1 += b1[:, None]
    ones1 = _ONES[dtype][:N1]
    mean1 = ones1.dot(z1) / N1                      # μ¹ = Σ_units(z¹) / N₁
    z1_minus_mean1 = subtract(z1, mean1, out=z1)
    var1 = ones1.dot(square(z1_minus_mean1)) / N1   # v¹ = Σ_units((z¹ − μ¹)²) / N₁
    s1 = sqrt(var1 + epsilon)                       # s¹ = √(v¹ + ε)
    zhat1 = divide(z1_minus_mean1, s1, out=z1_minus_mean1)  # ẑ¹ = (z¹ − μ¹) / s¹
    u1 = multiply(zhat1, gamma1[:, None], out=zhat1)  # u¹ = ẑ¹ ⊙ γ¹ + β¹
    u1 += beta1[:, None]
    # h¹ = u¹ ⊙ σ(u¹ · 1.702)
    sigmoid1 = u1 * 0.851
    tanh(sigmoid1, out=sigmoid1)
    sigmoid1 *= half
    sigmoid1 += half
    h1 = multiply(u1, sigmoid1, out=u1)
    a1 = add(x, h1, out=h1)                         # a¹ = x + h¹

    z2 = dot(W2, a1)                                # z² = W²a¹ + b²
    z2 += b2[across[N2]]
    zmax2 = maximum.reduce(z2)                      # zmax² = max_units(z²)
    zshift2 = subtract(z2, zmax2[down[N2]], out=z2)  # zshift² = z² − zmax²
    ones2 = _ONES[dtype][:N2]
    Sshift2 = ones2.dot(exp(zshift2))               # Sshift² = Σ_units(exp(zshift²))

    # L = −Σ_units(y ⊙ (zshift² − log(Sshift²)))
    L = -ones2.dot(y * (zshift2 - log(Sshift2)[down[N2]]))
    return float(L.sum()), L.max()


def _penalty(W1, b1, gamma1, beta1, W2, b2):
    """What the size of the weights adds to J."""
    l2 = L2

    R1 = l2 * vdot(W1, W1) / 2                      # R¹ = l2 · Σ((W¹)²) / 2
    R2 = l2 * vdot(W2, W2) / 2                      # R² = l2 · Σ((W²)²) / 2
    return float(sum([R1, R2]))


def init(seed=0, dtype=np.float64):
    """Parameters to start from, in float64 or float32."""
    if np.dtype(dtype) not in _DTYPES:
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    rng = np.random.default_rng(seed)
    params = {
        "W1": rng.normal(0, math.sqrt(2 / N0), (N1, N0)),  # He
        "b1": np.zeros(N1),
        "gamma1": np.ones(N1),
        "beta1": np.zeros(N1),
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
    """J, the mean loss of the examples, plus the penalty."""
    arrays = _ready(params) or _parameters(params, SHAPES)
    x, y = _examples(x, y)
    return sum(total for total, _ in _losses_by_block(arrays, x, y)) / len(x) + _penalty(*arrays)


def loss_and_gradients(params, x, y, *, rng=None):
    """J, and ∂J/∂w for each learnt parameter w. Units are dropped only if a generator is passed."""
    arrays = ready = _ready(params)
    if ready and _is_short_batch(x, y, ready[0].dtype):
        J, gradients = _backpropagate(*ready, x.T, y.T.copy(), len(x), rng)
    else:
        arrays = ready or _parameters(params, SHAPES)
        J, gradients = _gradients(arrays, *_examples(x, y), rng)
    return float(J) + _penalty(*arrays), gradients if ready else _in_dtypes_of(params, gradients)


def _gradients(arrays, x, y, rng):
    """Backpropagate the rows of x and y."""
    if len(x) < _LONG:
        return _backpropagate(*arrays, *_columns(x, y, arrays[0].dtype), len(x), rng)
    with _long_rows():
        return _added_up(_blocks(len(x)), arrays, x, y, rng)


def _added_up(blocks, arrays, x, y, rng):
    """What the blocks add to J and its gradients. Summed by halves, they round least."""
    if len(blocks) == 1:
        [rows] = blocks
        return _backpropagate(*arrays, *_columns(x[rows], y[rows], arrays[0].dtype), len(x), rng)
    middle = len(blocks) // 2
    J, gradients = _added_up(blocks[:middle], arrays, x, y, rng)
    other_J, others = _added_up(blocks[middle:], arrays, x, y, rng)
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
                J, gradients = _gradients(arrays, x_batch, y_batch, rng)
                total += (float(J) + _penalty(*arrays)) * len(x_batch)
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
        arrays = [
            params["W1"], params["b1"], params["gamma1"], params["beta1"], params["W2"],
            params["b2"],
        ]
    except KeyError:
        return None
    [W1, b1, gamma1, beta1, W2, b2] = arrays
    usable = (
        type(W1) is type(b1) is type(gamma1) is type(beta1) is type(W2) is type(b2) is ndarray
        and W1.dtype is b1.dtype is gamma1.dtype is beta1.dtype is W2.dtype is b2.dtype in _DTYPES
        and [W1.shape, b1.shape, gamma1.shape, beta1.shape, W2.shape, b2.shape] == _ALL_SHAPES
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
    if y.shape == shape or y.shape == shape[:1]:
        return x, y
    if single and y.shape in (shape[1:], ()):
        return x, y[None]
    expected = f"{shape}, or {shape[:1]} for class numbers"
    raise ValueError(f"y has shape {y.shape}, but must have shape {expected}")


def _columns(x, y, dtype):
    """x and y with one example in each column, as the formulas take them."""
    if y.ndim == 1:
        one_hot = y == _CLASSES
        if np.count_nonzero(one_hot) < len(y):
            stray = y[~one_hot.any(axis=0)][0]
            raise ValueError(f"y holds {stray}, but class numbers range from 0 to {N2 - 1}")
        return asarray(x, dtype).T, one_hot.astype(dtype)
    return asarray(x, dtype).T, y.T.astype(dtype, "C")


def _mask(rng, h, rate):
    """0 for a dropped unit and 1 / (1 − rate) for a kept one. With no generator, all are 1."""
    if rng is None:
        return np.ones_like(h)
    mask = np.empty_like(h)
    mask[...] = rng.random(h.shape) >= rate
    mask *= 1 / (1 - rate)
    return mask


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


def _wide_product(W, a):
    """dot(W, a) for a wide layer. A short batch in float64 is quicker if stored by example.

    OpenBLAS has a direct kernel for up to a million multiplications, if Wᵀ lies in order.
    """
    count = a.shape[1]
    if count >= _LONG:
        return _large_product(W, a)
    if W.dtype is _FLOAT32:
        return W.dot(a)
    if len(W) <= count and W.size * count <= 1_000_000:
        return a.T.dot(np.ascontiguousarray(W.T)).T
    return a.T.dot(W.T).T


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

_FEW, _LONG, _BLOCK = 64, 700, 1768  # examples: in a small batch, a long one, and at a time
_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
_DTYPES = {_FLOAT32, _FLOAT64}
_ALL_SHAPES = list(SHAPES.values())
_HALF = _constant(0.5)
_HALVES = _constant([[0.5, 0.5]])
_ONES = _constant(np.ones(max(_BLOCK, *WIDTHS[1:])))
_CLASSES = np.arange(N2)[:, None]
_BROADCASTING = _repeating(math.inf)
_AIDS = {dtype: {m: _aids(dtype, m, m) for m in range(1, _FEW + 1)} for dtype in _DTYPES}
