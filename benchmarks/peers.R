# The R that lsqport is timed against.

best.seconds <- function(work, budget) {
  now <- function() as.numeric(Sys.time())
  best <- Inf
  repeats <- 1
  rounds <- 0
  began <- now()
  while (rounds < 3 || now() - began < budget) {
    gc()
    start <- now()
    for (i in seq_len(repeats)) work()
    took <- now() - start
    best <- min(best, took / repeats)
    rounds <- rounds + 1
    if (took < 0.01) repeats <- repeats * 8
  }
  best
}

# In the manner of the post: a tibble that grows by one cell at a time, and the products formed afresh.
descent.by.cell <- function(A, b, eps, delta, x) {
  trace <- tibble::tibble(
    epoch = 0, x.old = 0, y.old = 0, x.new = 0, y.new = 0, error.old = 0, error.new = 0, even.odd = ""
  )[0, ]
  k <- 0
  while ((before <- error(A, x, b)) > delta) {
    k <- k + 1
    moved <- x - eps * half.gradient(A, x, b)
    cells <- list(k, x[1], x[2], moved[1], moved[2], before, error(A, moved, b), if (k %% 2) "ODD" else "EVEN")
    for (j in seq_along(cells)) trace[k, j] <- cells[[j]]
    x <- moved
  }
  trace
}

# The products formed once, and the room for the trace made beforehand.
descent.tuned <- function(A, b, eps, delta, x, room = 1000) {
  AtA <- crossprod(A)
  Atb <- drop(crossprod(A, b))
  first <- second <- errors <- numeric(room)
  k <- 0L
  repeat {
    g <- AtA %*% x - Atb
    k <- k + 1L
    first[k] <- x[1L]
    second[k] <- x[2L]
    if ((errors[k] <- sqrt(sum(g * g))) <= delta) break
    x <- x - eps * g
  }
  old <- seq_len(k - 1L)
  list2DF(list(
    epoch = old, x.old = first[old], y.old = second[old], x.new = first[old + 1L], y.new = second[old + 1L],
    error.old = errors[old], error.new = errors[old + 1L], even.odd = rep_len(c("ODD", "EVEN"), k - 1L)
  ))
}

lecture.descent.tuned <- function(X, y, rate, epochs) {
  G <- crossprod(X)
  v <- drop(crossprod(X, y))
  path <- matrix(0, ncol(X), epochs + 1)
  beta <- path[, 1]
  for (epoch in seq_len(epochs)) path[, epoch + 1] <- beta <- beta - 2 * rate * (G %*% beta - v)
  list(drop(beta), drop(crossprod(y)) + colSums(path * (G %*% path - 2 * v)))
}

minibatch.tuned <- function(X, y, rate, epochs, size) {
  n <- nrow(X)
  by.row <- t(X)
  beta <- numeric(ncol(X))
  for (epoch in seq_len(epochs)) {
    order <- sample.int(n)
    for (first in seq.int(1L, n, size)) {
      rows <- order[first:min(n, first + size - 1L)]
      batch <- by.row[, rows, drop = FALSE]
      beta <- beta - 2 * rate * batch %*% (crossprod(batch, beta) - y[rows])
    }
  }
  drop(beta)
}

ridge.loo.tuned <- function(X, y, lambdas) {
  parts <- svd(X)
  along <- drop(crossprod(parts$u, y))
  shrink <- parts$d^2 / outer(parts$d^2, lambdas, "+")
  best <- which.min(colSums(((y - parts$u %*% (shrink * along)) / (1 - parts$u^2 %*% shrink))^2))
  drop(parts$v %*% (shrink[, best] * along / parts$d))
}

ridge.folds.tuned <- function(X, y, lambdas, folds) {
  both <- cbind(X, y)
  p <- seq_len(ncol(X))
  parts <- lapply(split(seq_along(y), sample(rep_len(seq_len(folds), length(y)))), function(i) crossprod(both[i, ]))
  whole <- Reduce(`+`, parts)
  solutions <- function(G, lambdas) {
    e <- eigen(G[p, p], symmetric = TRUE)
    e$vectors %*% (drop(crossprod(e$vectors, G[p, -p])) / outer(e$values, lambdas, "+"))
  }
  errors <- sapply(parts, function(held) {
    beta <- rbind(solutions(whole - held, lambdas), -1)
    colSums(beta * (held %*% beta))
  })
  drop(solutions(whole, lambdas[which.min(rowSums(errors))]))
}

svd.tuned <- function(X, y) {
  parts <- La.svd(X)
  drop(crossprod(parts$vt, crossprod(parts$u, y) / parts$d))
}

metropolis <- function(steps) {
  chain <- numeric(steps)
  x <- 0
  for (i in 1:steps) {
    proposal <- rnorm(1, x, 2)
    if (runif(1) < exp((x * x - proposal * proposal) / 2)) x <- proposal
    chain[i] <- x
  }
  chain
}
