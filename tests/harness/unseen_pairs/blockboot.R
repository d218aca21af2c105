blockboot <- function(x, len, reps) {
  lag1 <- function(v) {
    d <- v - mean(v)
    sum(d[-1] * d[-length(d)]) / sum(d^2)
  }
  n <- length(x)
  blocks <- ceiling(n / len)
  observed <- lag1(x)
  stat <- numeric(reps)
  for (r in 1:reps) {
    starts <- sample.int(n - len + 1, blocks, replace = TRUE)
    series <- c()
    for (s in starts) series <- c(series, x[s:(s + len - 1)])
    stat[r] <- lag1(series[1:n])
  }
  bias <- mean(stat) - observed
  list(corrected = observed - bias, se = sd(stat))
}
