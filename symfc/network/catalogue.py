"""The activations and losses that have names. Each is its forward formula and nothing more."""

SOFTMAX = "softmax"

ACTIVATIONS = {
    "sigmoid": "1 / (1 + exp(-z))",
    "tanh": "tanh(z)",
    "relu": "max(z, 0)",
    "leaky-relu": "max(z, 0.01 * z)",
    "elu": "where(z, z, exp(z) - 1)",
    "softplus": "log(1 + exp(z))",
    "silu": "z * sigmoid(z)",
    "gelu": "z / 2 * (1 + tanh(sqrt(2 / pi) * (z + 0.044715 * z^3)))",
    "identity": "z",
}

# One output's share of one example's loss; n is the number of outputs.
LOSSES = {
    "squared-error": "(a - y)^2 / 2",
    "mse": "(a - y)^2 / n",
    "cross-entropy": "-y * log(a)",
    "binary-cross-entropy": "-(y * log(a) + (1 - y) * log(1 - a))",
}

NORMS = ("layer", "batch")
NORM_EPSILON = 1e-5

# Other names that people know these by. They are only ever suggested.
ALSO_KNOWN_AS = {
    "logistic": "sigmoid",
    "linear": "identity",
    "none": "identity",
    "swish": "silu",
    "bce": "binary-cross-entropy",
    "log-loss": "binary-cross-entropy",
    "ce": "cross-entropy",
    "nll": "cross-entropy",
    "mean-squared-error": "mse",
    "quadratic": "squared-error",
    "sse": "squared-error",
}


def activation_formula(activation: str) -> str:
    """The formula in z that a name stands for. A formula stands for itself."""
    return ACTIVATIONS.get(activation, activation)


def loss_formula(loss: str) -> str:
    """The formula in a and y that a name stands for. A formula stands for itself."""
    return LOSSES.get(loss, loss)
