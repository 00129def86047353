"""What names customarily mean. The binder falls back on this where the formulas are silent."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTIONS = _names(r"\sigma f g h \phi \psi \Phi F act activation")
NO_ACTIVATIONS = _names("log exp norm norm1 tr sqrt abs diag vec")
LOSS_KINDS = _names("MSE mse CE BCE NLL")
LOSSES = LOSS_KINDS | _names(
    r"L J E C \mathcal{L} \mathcal{J} \mathcal{E} \mathcal{C} \ell l loss Loss cost Cost error "
    "Error Err err"
)
SURE_WEIGHTS = _names(r"W w \Theta \theta \omega \Omega")
WEIGHTS = SURE_WEIGHTS | _names("V v U u")  # which may as well be a layer's values
BIASES = _names(r"b B c bias")
SCALES = _names(r"\gamma \beta")  # of a normalisation
PARAMETERS = SURE_WEIGHTS | BIASES | SCALES
INPUTS = _names("x X i I input Input in")
TARGETS = _names(
    r"y Y t T d target Target label ideal desired expected observed Observed \hat{y} \hat{Y} "
    r"\bar{y} \tilde{y}"
)
OUTPUTS = _names(r"\hat{y} \hat{Y} a A o O out output p P y Y h H f F pred \tilde{y}")
PREACTIVATIONS = ("z", "Z", "net", "Net", "s", "u", "v", "in")
ACTIVATIONS = ("a", "A", "h", "H", "o", "O", "out", "y", "x")
ERRORS = _names(r"\delta \Delta")
INCOMING_ERROR = r"\delta in"  # what a unit gets from the layer above, before its own slope
RATES = _names(r"\eta \alpha \gamma \epsilon \mu \rho \lambda \tau \kappa lr r l")
CONSTANTS = _names(
    r"\eta \alpha \lambda \epsilon \rho \tau \pi \kappa m n N M K p q k lr batchsize"
)
GAINS = _names(r"\alpha \lambda \rho \tau \kappa")
CONSTANTS_OF_A_LAYER = _names(r"\eta \lambda \epsilon n N p")
BATCH_SIZES = _names("m N n M B P batchsize")
WIDTHS = _names("n N s d")
LAST_LAYERS = ("L", "n_l", "n_L", "N", "n", "K", "M", "m", "H", "D")
VARIABLES = _names("x z")  # of an activation's formula, where the one slips in for the other
INDICES = _names("i j k")
LAYER_LETTERS = _names("h o")  # hidden and output
NEW = _names("+ * new")


def twin(name: str) -> str:
    """The name in the other case: a batch Z for one example's z, the matrix W of entries w."""
    word, space, labels = name.partition(" ")
    if word.isalpha():
        return word.swapcase() + space + labels
    at = name.find("{") + 1
    at += name[at : at + 1] == "\\"
    return name[:at] + name[at : at + 1].swapcase() + name[at + 1 :]


def hatted(name: str) -> str:
    """The name of an estimate of this one."""
    return rf"\hat{{{name}}}"


def is_capital(name: str) -> bool:
    return name.partition(" ")[0].rpartition("{")[2].lstrip("\\")[:1].isupper()
