"""Names of the author's own choosing get their parts from the formulas, not from their letters."""

import pytest

from tests.proof.checker.judging import assert_told_apart, filled

PAGES = {
    "a factor that only scales a layer is a number": (
        r"""$$u = A p + c, \quad s = \sin(\omega u), \quad E = \|B s - t\|^2$$
$$D(E; u) = GAP \cos(\omega u) \odot D(E; s), \quad D(E; A) = D(E; u) p^T$$""",
        r"\omega",
        "",
    ),
    "so is a numbered weight of a penalty": (
        r"""$$O = X B, \quad C = \frac12 \|O - T\|^2 + \frac{\kappa_2}{2} \|B\|^2$$
$$\nabla_B C = X^T (O - T) + GAP B$$""",
        r"\kappa_2",
        r"2 \kappa_2",
    ),
    "two heads have a target each": (
        r"""$$v = \tanh(G m), \quad p = P v, \quad o = Q v, \quad q = softmax(o)$$
$$K = \frac12 \|p - r\|^2 - \gamma \sum_i t_i \ln q_i$$
$$D(K; P) = (p - r) v^T, \quad D(K; o) = GAP (q - t)$$""",
        r"\gamma",
        "",
    ),
    "a target that has the letter of a loss": (
        r"""$$s_c = \sum_d A_{dc} f_d, \quad q_c = \exp(s_c) / \sum_e \exp(s_e)$$
$$S = -\sum_c \ell_c \ln q_c, \quad D(S; s_c) = q_c GAP \ell_c$$""",
        "-",
        "+",
    ),
    "a bias whose capital is the weights": (
        r"""$$j = T o + t, \quad f = \tanh(j), \quad U = \frac12 \|f - g\|^2$$
$$\nabla_t U = (f - g) \odot (1 GAP f^2)$$""",
        "-",
        "+",
    ),
    "small transposed weights beside capital ones are a vector": (
        r"""$$k = \tanh(F m), \quad s = v^T k, \quad R = \max(0, 1 - \tau s) + \|v\|^2$$
$$\nabla_k R = GAP D(R; s) v$$""",
        "",
        "-",
    ),
    "the later layers show on which side the weights stand": (
        r"""$$R = \tanh(E P), \quad O = R Q, \quad K = \frac1{2n} \|O - C\|^2$$
$$D(K; O) = \frac1n (O - C), \quad D(K; Q) = GAP D(K; O)$$""",
        "R^T",
        "R",
    ),
    "a loss with no formula may have a layer's letter": (
        r"""$$s = U v, \quad o = \tanh(s), \quad r = V o$$
$$\nabla_V H = (\nabla_r H) o^T, \quad \nabla_o H = GAP \nabla_r H$$""",
        "V^T",
        "V",
    ),
    "a gradient that gets its meaning after its formula": (
        r"""$$s = U v, \quad L = \frac12 \|s - k\|^2, \quad err = GAP$$
$$err = D(L; s), \quad D(L; U) = err \, v^T$$""",
        "s - k",
        "k - s",
    ),
    "a gradient that is called b": (
        r"""$$s_j = \sum_i T_{ji} p_i, \quad E = \frac12 \sum_j (s_j - t_j)^2$$
$$b_j = D(E; s_j)$$ $$b_j = s_j GAP t_j$$""",
        "-",
        "+",
    ),
    "an input that is called e, and transposed by a t": (
        r"$$n = P e, \quad C = \frac12 \|n - d\|^2, \quad D(C; P) = (GAP) e^t$$",
        "n - d",
        "d - n",
    ),
    "the logistic function as the slope of another activation": (
        r"""$$p = K x, \quad r = softplus(p), \quad S = k^T r$$
$$\nabla_p S = \sigma(GAP) \odot k, \quad \nabla_x S = K^T (\sigma(p) \odot k)$$""",
        "p",
        "r",
    ),
    "a rate under any name, beside a penalty's": (
        r"""$$O = V G, \quad Q = \frac12 \|O - T\|^2 + \tau \|V\|^2$$
$$R = O - T, \quad V := (1 - 2 h \tau) V GAP h R G^T$$""",
        "-",
        "+",
    ),
    "a sign in an update is the slope of an absolute error": (
        r"$$a = U h, \quad F = \|a - s\|_1, \quad U \gets U GAP \eta \, sign(a - s) h^T$$",
        "-",
        "+",
    ),
    "an update of a parameter under any letter": (
        r"""$$x = 2, \quad k_1 = 0.5, \quad k_0 = 0, \quad t = 3, \quad \eta = 0.1$$
$$o = k_1 x + k_0, \quad E = \frac12 (o - t)^2, \quad D(E; k_1) = -4$$
$$k_1^{new} = k_1 - 0.1 \cdot (-4) = GAP$$""",
        "0.9",
        "0.1",
    ),
    "one formula for units that are written out": (
        r"""$$n_1 = 2 v_1 - v_2, \quad n_2 = v_1 + v_2, \quad a_j = n_j^2, \quad s = 2 a_1 - a_2$$
$$v_1 = 1, \quad v_2 = 3, \quad D(s; n_1) = GAP$$""",
        "-4",
        "16",
    ),
    "any letter counts examples that have numbers": (
        r"""$$m_1 = 1, \quad m_2 = 2, \quad a = 3, \quad u_n = a m_n$$
$$F = (u_1^2 + u_2^2) / 2, \quad D(F; a) = GAP$$""",
        "15",
        "3",
    ),
    "one entry beside a sum over all does not make a layer of one unit": (
        r"""$$y_k = \exp(a_k) / \sum_m \exp(a_m), \quad E = \frac12 \sum_k (y_k - t_k)^2$$
$$D(E; a_1) = y_1 (y_1 - t_1 - \sum_k y_k (y_k - t_k)), \quad a_j = \sum_i w_{ji} z_i$$
$$D(E; w_{ji}) = GAP z_i$$""",
        "D(E; a_j)",
        "(y_j - t_j) y_j (1 - y_j)",
    ),
    "an input that is called w, where the next layer shows the side": (
        r"""$$r = \tanh(A w), \quad v = C r, \quad S = \frac12 \|v - t\|^2$$
$$\nabla_C S = GAP$$""",
        "(v - t) r^T",
        "r (v - t)^T",
    ),
    "a transposed π is a target, and an m in an exponent no batch": (
        r"""$$m = E x, \quad q = softmax(m), \quad H = -\pi^T \log q, \quad r = 1 / (1 + e^{-m})$$
$$D(H; m) = q GAP \pi, \quad D(H; E) = (q - \pi) x^T$$""",
        "-",
        "+",
    ),
    "a rate whose capital is a layer, before a penalty's own rate": (
        r"""$$S = Q G, \quad F = \frac12 \|S - R\|^2 + \frac\alpha2 \|Q\|^2$$
$$Q \gets Q GAP s \, ((S - R) G^T + \alpha Q)$$""",
        "-",
        "+",
    ),
    "an input that is called e is no unit vector": (
        r"""$$c_s = \sum_r A_{rs} e_r, \quad n = \sum_s \omega_s c_s, \quad P = (n - t)^2$$
$$D(P; A_{rs}) = 2 (n - t) GAP e_r$$""",
        r"\omega_s",
        "c_s",
    ),
    "values that have a function's letter, before a bracket": (
        r"""$$\rho_m = \sum_n M_{nm} x_n, \quad \phi_m = \tanh(\rho_m)$$
$$o_k = \sum_m V_{mk} \phi_m, \quad g = D(E; o), \quad \nabla_V E = GAP (g)^T$$""",
        r"\phi",
        r"\rho",
    ),
    "the bias as a unit 0, in figures": (
        r"""$$h_0 = 1, \quad y = \sum_{j=0}^2 v_j h_j, \quad h_1 = 2, \quad h_2 = 3$$
$$v_0 = 0.5, \quad v_1 = 1, \quad v_2 = -2, \quad y = GAP$$""",
        "-3.5",
        "-4.0",
    ),
    "examples of data under any name": (
        r"""$$In_1 = 0, \quad In_2 = 1, \quad Obs_1 = 1, \quad Obs_2 = 3, \quad w = 2$$
$$Pred_i = In_i \times w, \quad SSR = \sum_{i=1}^2 (Obs_i - Pred_i)^2, \quad D(SSR; w) = GAP$$""",
        "-2",
        "-4",
    ),
    "nested lists and a dotted power in code": (
        "W = [[2, -1], [1, 1]]\nx = [1, 3]^T\nz = W x\nh = z.^2\nh = [1, GAP]^T",
        "16",
        "4",
    ),
    "any index in square brackets": (
        "u[q] = sum_p M[q,p] * s[p]\nc[q] = tanh(u[q])\ndc[q]/du[q] = 1 GAP c[q]^2",
        "-",
        "+",
    ),
    "a loss that has the letter of a matrix": (
        r"""$$e = 2, \quad a = 0.3, \quad v = a e = GAP, \quad V = \frac12 (v - \rho)^2$$
$$D(V; v) = v - \rho$$""",
        "0.6",
        "2.4",
    ),
    "an input and a target that have the letters of constants": (
        r"$$o = W \tau, \quad E = \frac12 \|o - \rho\|^2, \quad D(E; W) = GAP$$",
        r"(o - \rho) \tau^T",
        r"\tau (o - \rho)^T",
    ),
    "weights under any letter, between layers that are called x and y": (
        r"""$$x_j = \sum_i y_i f_{ji}, \quad y_j = \tanh(x_j), \quad E = \sum_j (y_j - d_j)^2$$
$$D(E; f_{ji}) = D(E; x_j) GAP$$""",
        "y_i",
        "y_j",
    ),
    "the true class of a loss under any letter": (
        r"$$p = softmax(z), \quad S = -\log p_y, \quad D(S; z_j) = p_j GAP \delta_{jy}$$",
        "-",
        "+",
    ),
    "words in code, and a loss that only its form shows": (
        """Pre = Feat @ Win + bin
Obj = sum((Pre - Ref)^2) / n + lam * sum(abs(Win))
dPre = 2 * (Pre - Ref) / n
dWin = Feat.T @ dPre + lam * sign(Win)
dbin = sum(dPre, axis=0) GAP""",
        "",
        "/ n",
    ),
    "two letters that have a gradient are one name": (
        "act = tanh(Wa @ inp + ba)\ndba = dact * (1 - act^2)\ndWa = dba @ GAP.T",
        "inp",
        "act",
    ),
    "a square written as a product makes a loss": (
        r"""$$c = \tanh(H v), \quad o = M c, \quad \Psi = \frac12 (o - \mu)^T (o - \mu)$$
$$\bar o = o - \mu, \quad \bar c = M^T \bar o, \quad \bar M = GAP \bar o c^T$$""",
        "",
        "2",
    ),
    "a label that picks from a bracket is the true class": (
        r"""$$S = X W, \quad L = -\frac1N \sum_n \log softmax(S_n)_{y_n}$$
$$D(L; W) = \frac1N X^T (softmax(S) GAP Y)$$""",
        "-",
        "+",
    ),
    "a dotted product ties two words together": (
        """pre = W * x
out = tanh(pre)
L = 0.5 * sum((out - want).^2)
dL/dpre = (out - want) .* (1 - out .* GAP)""",
        "out",
        "pre",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_told_from_its_faulty_twin(name):
    assert_told_apart(*PAGES[name])


def test_a_conditional_in_code_is_not_cut_short():
    report = filled("a = relu(z)\nda/dz = 1 if z > 0 else 0", "")
    assert report.steps[-1].verdict == "unchecked"
    assert "condition" in report.steps[-1].message
