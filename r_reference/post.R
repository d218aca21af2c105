# The three functions of the post, under its names and with its behaviour.
# This is not the post's listing. Read it beside port/post.py.

generate.data <- function(N, slope, intercept, mean, sd) {
  inputs <- runif(N, 0, 10)
  noise <- rnorm(N, mean, sd)
  matrix(c(inputs, intercept + slope * inputs + noise), ncol = 2)
}

half.gradient <- function(A, x, b) {
  (t(A) %*% A) %*% x - t(A) %*% b
}

error <- function(A, x, b) {
  norm(half.gradient(A, x, b), type = "2")
}

grad.desc <- function(A, b, eps, delta, x) {
  first <- x[1]
  second <- x[2]
  epoch <- 0
  errors <- error(A, x, b)
  while (errors[epoch + 1] > delta) {
    epoch <- epoch + 1
    x <- x - eps * half.gradient(A, x, b)
    first[epoch + 1] <- x[1]
    second[epoch + 1] <- x[2]
    errors[epoch + 1] <- error(A, x, b)
  }
  old <- seq_len(epoch)
  tibble::tibble(
    epoch = as.double(old),
    x.old = first[old], y.old = second[old],
    x.new = first[old + 1], y.new = second[old + 1],
    error.old = errors[old], error.new = errors[old + 1],
    even.odd = c("EVEN", "ODD")[old %% 2 + 1]
  )
}
