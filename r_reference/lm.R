# What lm() and summary() find, as plain values.

lm.results <- function(formula, data, weights = NULL) {
  fit <- do.call(lm, list(as.formula(formula, env = globalenv()), quote(data), weights = weights))
  brief <- summary(fit)
  list(
    names = as.list(names(coef(fit))),
    coefficients = coef(fit),
    table = coef(brief),
    sigma = brief$sigma,
    df.residual = fit$df.residual,
    r.squared = brief$r.squared,
    adj.r.squared = brief$adj.r.squared,
    fstatistic = unname(brief$fstatistic),
    confint = confint(fit),
    fitted.values = as.vector(fitted(fit))
  )
}

lm.fit.coefficients <- function(X, y) {
  unname(lm.fit(X, y)$coefficients)
}
