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

# What an analysis goes on to ask of a fit.
lm.analysis <- function(fit) {
  plain <- function(table) as.matrix(as.data.frame(table))
  list(
    coefficients = coef(fit), vcov = vcov(fit), deviance = deviance(fit),
    log.lik = as.numeric(logLik(fit)), aic = AIC(fit), bic = BIC(fit),
    anova = plain(anova(fit)), drop1 = plain(drop1(fit, test = "F")),
    model.matrix = unname(model.matrix(fit)[, , drop = FALSE]),
    rows = lapply(list(
      residuals = residuals(fit), hatvalues = hatvalues(fit), rstandard = rstandard(fit),
      rstudent = rstudent(fit), cooks.distance = cooks.distance(fit), dffits = dffits(fit),
      dfbetas = dfbetas(fit)
    ), unname)
  )
}

lm.analysis.of <- function(formula, data, weights = NULL, ...) {
  formula <- as.formula(formula, env = globalenv())
  lm.analysis(do.call(lm, list(formula, data, weights = weights, ...)))
}
