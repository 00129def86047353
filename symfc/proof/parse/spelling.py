"""The many ways in which one thing is spelt in LaTeX. These are tables; the lexer applies them."""

import re


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _all_mean(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


TRANSPOSE, PRIME, DOTS = r"\top", "'", r"\dots"
PARTIAL, NABLA = r"\partial", r"\nabla"
BEFORE = "{}^"  # the caret of a script that stands before its name
STROKE = "—"  # a line that shows where a row or a column of a matrix runs
ONES, INDICATOR = r"\mathbf{1}", r"\mathbb{1}"

ON_INDICES = re.compile("[ijk][=≠][ijk]")
EQUALS = frozenset({"=", ":=", "=:", "≈", "∝", "←", "→", "+=", "-="})
RELATIONS = EQUALS | set("≠<>≤≥∈~")
COMPARISONS = ("=", "≠", "<", ">", "≤", "≥", "∈")
PLAIN_PRODUCTS = frozenset({"", "·", "×"})  # the ways of writing a matrix product
PRODUCTS = ("·", "×", "⊙", "*", "⊗", ":", "/")
OPERATORS = frozenset({"+", "-", *PRODUCTS}) - {":"}

_SPELLINGS = {
    "·": r"\cdot @ \cdotp \centerdot \sdot .dot",
    "×": r"\times",
    "⊙": r"\odot \circ \bullet .* \circledcirc \circledast \bigodot \astrosun \ocirc "
    r"\boxdot \diamond",
    "*": r"\ast \star",
    "⊗": r"\otimes \bigotimes",
    "/": r"\div ./ \oslash",
    ":=": r"\coloneqq \coloneq \equiv \triangleq \doteq \defeq \colonequals ::=",
    "=:": r"\eqqcolon",
    "=": r"== \xlongequal",
    "≈": r"\approx \simeq \cong \approxeq \fallingdotseq \risingdotseq \thickapprox",
    "∝": r"\propto",
    "←": r"\leftarrow \gets \longleftarrow \Leftarrow \larr \xleftarrow \dashleftarrow <-",
    "→": r"\rightarrow \to \longrightarrow \mapsto \rarr \xrightarrow ->",
    "≠": r"\ne \neq != <>",
    "<": r"\lt",
    ">": r"\gt",
    "≤": r"\le \leq \leqslant <=",
    "≥": r"\ge \geq \geqslant >=",
    "∈": r"\in",
    "~": r"\sim",
    "‖": r"\| \Vert \lVert \rVert \parallel ||",
    "|": r"\vert \lvert \rvert \mid",
    "(": r"\lparen \(",
    ")": r"\rparen \)",
    "[": r"\lbrack \llbracket",
    "]": r"\rbrack \rrbracket",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    ":": r"\colon \vcentcolon",
    r"\\": r"\cr \newline \[ \]",
    r"\quad": r"\qquad \hfill \qc \qcomma \qand \qor \and \hspace \eqno \leqno",
    "⇒": r"\Rightarrow \implies \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow "
    r"\therefore =>",
    ";": r"\because \land \wedge",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\partial": r"\part \eth \dd \differential",
    r"\nabla": r"\grad \gradient \triangledown \bigtriangledown",
    r"\Delta": r"\triangle \varDelta \bigtriangleup \vartriangle",
    r"\epsilon": r"\varepsilon",
    r"\phi": r"\varphi",
    TRANSPOSE: r"\intercal \dagger \transpose \bot .T",
    "T": "Т",  # Cyrillic
    PRIME: r"\prime \rq `",
    DOTS: r"\ldots \cdots \hdots \vdots \ddots \dotsc \dotsb \dotsm \dotso",
    "^": "**",
    r"\pdv": r"\dv \odv \partialderivative \derivative \diffp",
}
SAME = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
GLUED = {  # two marks that are one
    (":", "="): ":=",
    ("+", "="): "+=",
    ("-", "="): "-=",
    (r"\not", "="): "≠",
    (".", "*"): "⊙",
    (".", "^"): "^",
    ("·", "*"): "⊙",
    (".", "·"): "⊙",
    (".", "×"): "⊙",
    ("·", "·"): "·",
    ("×", "×"): "×",
    ("=", "="): "=",
    ("=", "→"): "=",
    ("∝", "="): "∝",
    ("=", "≈"): "≈",
    ("≈", "="): "≈",
    (".", DOTS): DOTS,
    (DOTS, "."): DOTS,
    (DOTS, DOTS): DOTS,
}
LOST_BACKSLASH = frozenset(  # commands that are known without it
    "quad qquad frac partial nabla cdot odot alpha beta gamma delta Delta theta Theta lambda "  # noqa: SIM905
    "sigma eta".split()
)

LETTERS = _commands(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho varrho sigma "
    "varsigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi "
    "vartheta Omega ell imath jmath infty"
)
IGNORED = _commands(
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm , ; : ! "
    "> space thinspace enspace medspace thickspace displaystyle textstyle scriptstyle limits "
    "nolimits nonumber notag large Large LARGE huge Huge small normalsize footnotesize tiny hline "
    "qty pqty bqty Bqty quantity allowbreak qed qedhere blacksquare square checkmark strut "
    "mathstrut displaybreak biggm Bigm Biggm scriptsize scriptscriptstyle negthinspace nobreak "
    "pause centering noindent boldmath mleft mright MoveEqLeft IEEEyesnumber IEEEyessubnumber "
    "IEEEnonumber IEEEnosubnumber uncover visible onslide action"
) | {"\\ ", "\\\n", "~", "$"}
WITHOUT_ARGUMENT = _commands(  # these go, and their first argument with them
    "tag label color textcolor colorbox phantom hphantom vphantom vspace ref eqref "
    "cancelto require pagecolor cssId class style "
    "htmlClass htmlId href"
)
BETWEEN_ROWS = _commands("intertext shortintertext noalign")  # they end a row
WITH_ARGUMENT = _commands(  # these go, and their argument stays
    "alert structure boxed fbox framebox cancel bcancel xcancel underline mathop mathrel mathbin "
    "smash mathclap ensuremath mathord mathllap mathrlap sout substack "
    "underbrace overbrace underbracket overbracket bbox lefteqn shoveleft shoveright"
)
STRUCK_OUT = _commands("cancel bcancel xcancel sout")  # a sign in them joins what stands before
STACKING = {r"\overset": "^", r"\stackrel": "^", r"\underset": "_"}
LABELLED_SIGNS = _commands("xlongequal xleftarrow xrightarrow hspace")  # their argument goes
ANNOTATED = _commands("underbrace overbrace underbracket overbracket")
BOLD = _commands(
    "mathbf boldsymbol bm pmb bold vec overrightarrow mathbfit symbf vb va vectorbold textbf bf "
    "mat matr mtx vect"  # the usual names of macros that a site or another file defines
)
BOLD_MACRO = re.compile(  # \vx and \mW, whose definitions are in a file or a site's settings
    r"\\(?:bf?|v|m(?![up]))(?:([A-Za-z])|(theta|delta))"
)
UPRIGHT = _commands("mathrm mathit mathsf mathtt operatorname rm it sf tt mathnormal")
TEXT = _commands(
    "qq qqtext text textrm textit textsf texttt textnormal mbox hbox textsc emph textup"
)
FANCY = _commands("mathcal mathscr mathfrak cal scr")
BLACKBOARD = _commands("mathbb mathds mathbbm Bbb")
SWITCHES = _commands("bf rm it sf tt cal scr")  # they hold to the end of their group
ACCENTS = {
    "\\" + word: "\\" + meaning
    for word, meaning in _all_mean(
        hat="hat widehat", bar="bar overline", tilde="tilde widetilde", dot="dot", check="check"
    ).items()
}

MATRICES = frozenset({"matrix", "bmatrix", "pmatrix", "Bmatrix", "smallmatrix", "vmatrix"})
PLAIN_ENVIRONMENTS = _commands("cases matrix pmatrix eqalign displaylines")  # \cases{…}
CASES = frozenset({"cases", "dcases", "rcases"})
WITH_COLUMNS = frozenset({"array", "alignat", "alignedat", "subarray"})

# Functions that need no definition, by their name in lower case.
FUNCTIONS = _all_mean(
    log="log ln",
    sigmoid="sigmoid sigm logistic expit logsig",
    leaky_relu="leakyrelu lrelu",
    silu="silu swish",
    tr="tr trace",
    max="max maximum",
    min="min minimum",
    sign="sign sgn",
    mean="mean avg",
    logsumexp="logsumexp lse",
    multiply="multiply hadamard",
    sum="sum arraysum",
    dot="dot matmul",
    step="step heaviside",
    arctan="arctan atan",
    relu="relu rectifier poslin",
    tanh="tanh tansig",
    onehot=r"onehot one-hot one_hot one\_hot",
) | {
    name: name
    for name in "exp sqrt sin cos cosh sinh sech abs elu gelu softplus softmax diag "  # noqa: SIM905
    "vec prod outer divide erf transpose rowsum colsum".split()
}
# As commands or operators alone:
ABROAD = _all_mean(tanh="th tgh", sinh="sh senh", cosh="ch", arctan="arctg")
NOT_ENTRYWISE = frozenset(  # those that take several arguments, or that stand for a formula
    "min sum mean dot outer multiply divide prod transpose rowsum colsum onehot "  # noqa: SIM905
    "logsumexp".split()  # noqa: SIM905
)
# Runs of letters that are one name wherever they stand.
WORDS = frozenset(
    "net out target loss cost error err output input bias axis keepdims mask logits pred "  # noqa: SIM905
    "lr mse ce bce nll argmax argmin true false dim shape".split()
)
# The letters whose usual part bears on how their neighbours are parsed.
ACTIVATION_LETTERS = ("f", "g", r"\sigma", r"\phi", r"\psi")
LOSS_LETTERS = ("C", "E", "J", "L", r"\mathcal{L}", r"\ell")
PARAMETER_LETTERS = ("w", "W", "b", r"\theta", r"\Theta", r"\omega")
IN_BRACKETS = "[ijkpq]"  # the letters that index an array in code; others may count layers
AGES = ("new", "old")  # in a bracket, they label the name before it
CONNECTIVES = frozenset(
    "if for and or where with when then else otherwise so since let is i.e. thus hence all "  # noqa: SIM905
    "therefore because while Where Let So Thus Then Hence Therefore".split()
)
