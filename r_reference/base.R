# R's own functions, arranged for comparison with port/base.

# Each of `draws` is a list: the name of a function, then its arguments.
draw.in.turn <- function(seed, sample.kind, draws) {
  on.exit(RNGkind(sample.kind = "Rejection"))
  suppressWarnings(set.seed(seed, sample.kind = sample.kind))
  lapply(draws, function(draw) do.call(draw[[1]], draw[-1]))
}

control <- function(x, y) {
  coef(lm(y ~ x))
}
