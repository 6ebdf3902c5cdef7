"""The one update rule behind every learner: w ← ψw + αδx, where α and ψ may themselves adapt.

Equation numbers are those of Koop's thesis (2008).
"""

from libc.math cimport exp, fabs, log, log1p

from rlgo.prediction import checks


# Everything that could run away saturates here, so no step size makes a loss infinite.
cdef double LIMIT = checks.LARGEST
cdef double LOG_LIMIT = log(LIMIT)


# One record of learners.WEIGHT.
cdef packed struct Weight:
    double value  # w
    double step_size  # α
    double decay  # ψ
    double log_step_size  # b = ln α
    double decay_logit  # g, where ψ = σ(g)
    double step_size_trace  # h = ∂w/∂b
    double decay_trace  # k = ∂w/∂g


cdef struct Rule:
    bint anneals
    bint learns_step_size
    bint learns_decay
    double meta_step_size  # μ


cdef inline double bounded(double value, double limit) noexcept nogil:
    return min(max(value, -limit), limit)


cdef inline void update(
    Weight* w, Rule rule, double x, double error, double slope
) noexcept nogil:
    """Learn from feature `x`. `error` is δ and `slope` is y(1 − y); both are 0 with no target."""
    cdef double gradient = error * x, curvature = slope * x * x, kept

    if rule.anneals:
        # 1/α sums the curvature met so far: Newton's method, one weight at a time.
        w.step_size /= 1 + w.step_size * curvature
    if rule.learns_step_size:
        if gradient:  # equations 4.6 and 4.7
            w.log_step_size = bounded(
                w.log_step_size + rule.meta_step_size * (gradient * w.step_size_trace), LOG_LIMIT
            )
            w.step_size = exp(w.log_step_size)
            if rule.learns_decay:
                w.decay_logit = bounded(
                    w.decay_logit + rule.meta_step_size * (gradient * w.decay_trace), LOG_LIMIT
                )
                w.decay = 1 / (1 + exp(-w.decay_logit))
        kept = w.decay - w.step_size * curvature  # ∂(new w)/∂w; equation 4.8 has ψ = 1
        w.step_size_trace = bounded(w.step_size_trace * kept + w.step_size * gradient, LIMIT)
        if rule.learns_decay:
            w.decay_trace = bounded(
                w.decay_trace * kept + w.decay * (1 - w.decay) * w.value, LIMIT
            )
    w.value = bounded(w.decay * w.value + w.step_size * gradient, LIMIT)  # equation 3.4


def learn(
    Weight[::1] weights,
    Rule rule,
    const double[:, :] features,
    const double[::1] targets,
    const unsigned char[::1] when,
    double[::1] logits,
    double[::1] losses,
    double[:, ::1] step_sizes,
):
    """Predict, score and update at every step. `step_sizes` may be None."""
    cdef Py_ssize_t step, i, scored = 0, size = weights.shape[0]
    cdef double logit, odds, unlikely, error, slope, excess
    cdef bint records = step_sizes is not None

    with nogil:
        for step in range(targets.shape[0]):
            logit = error = slope = 0
            for i in range(size):
                logit += weights[i].value * features[step, i]
            logits[step] = logit
            if when[step]:
                # Work from the less likely outcome, whose probability is never rounded to 1.
                odds = exp(-fabs(logit))
                unlikely = odds / (1 + odds)
                excess = targets[step] - (logit > 0)
                error = excess + unlikely if logit > 0 else excess - unlikely
                slope = unlikely * (1 - unlikely)
                losses[scored] = log1p(odds) - excess * logit  # equation 3.2
                scored += 1
            for i in range(size):
                update(&weights[i], rule, features[step, i], error, slope)
                if records:
                    step_sizes[step, i] = weights[i].step_size
