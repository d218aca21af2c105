# The lecture's methods, by R's own functions where it has them. Paths have one row an iterate.

normal.equations <- function(X, y) {
  drop(solve(crossprod(X), crossprod(X, y)))
}

loss.gradient <- function(X, y, beta) {
  2 * drop(crossprod(X, X %*% beta - y))
}

newton.step <- function(X, y, start) {
  start - solve(2 * crossprod(X), loss.gradient(X, y, start))
}

gradient.descent <- function(X, y, rate, epochs) {
  path <- matrix(0, epochs + 1, ncol(X))
  for (epoch in seq_len(epochs)) {
    path[epoch + 1, ] <- path[epoch, ] - rate * loss.gradient(X, y, path[epoch, ])
  }
  list(path = path, losses = colSums((y - X %*% t(path))^2))
}

minibatch.descent <- function(X, y, rate, epochs, batch.size, decay = 0, start = numeric(ncol(X))) {
  beta <- start
  path <- matrix(start, epochs + 1, ncol(X), byrow = TRUE)
  for (epoch in seq_len(epochs)) {
    order <- sample(nrow(X))
    for (rows in split(order, (seq_along(order) - 1) %/% batch.size)) {
      beta <- beta - rate / (1 + decay * (epoch - 1)) * loss.gradient(X[rows, , drop = FALSE], y[rows], beta)
    }
    path[epoch + 1, ] <- beta
  }
  path
}

ridge <- function(X, y, lambda) {
  drop(solve(crossprod(X) + diag(lambda, ncol(X)), crossprod(X, y)))
}

# The first column of X is ones.
mass.ridge <- function(X, y, lambda) {
  fit <- MASS::lm.ridge(y ~ X[, -1], lambda = lambda)
  lapply(list(coefficients = coef(fit), scaled.coefficients = fit$coef, gcv = fit$GCV), unname)
}

# By refitting for every fold and every lambda. With folds = NULL, each row is a fold.
ridge.cv <- function(X, y, lambdas, folds = NULL, standardise = FALSE) {
  fold <- if (is.null(folds)) seq_along(y) else sample(rep_len(seq_len(folds), length(y)))
  solver <- if (standardise) function(...) mass.ridge(...)$coefficients else ridge
  sapply(lambdas, function(lambda) {
    mean(unlist(lapply(unique(fold), function(k) {
      held <- fold == k
      y[held] - X[held, , drop = FALSE] %*% solver(X[!held, ], y[!held], lambda)
    }))^2)
  })
}

svd.solve <- function(X, y, rank) {
  parts <- svd(X, rank, rank)
  list(coefficients = drop(parts$v %*% (crossprod(parts$u, y) / parts$d[seq_len(rank)])), singular.values = parts$d)
}

# Signs are arbitrary, so each component is turned to make its first loading positive.
components <- function(X, scale, k) {
  pca <- prcomp(X, scale. = scale)
  turn <- diag(sign(pca$rotation[1, ]))
  top <- seq_len(k)
  rebuilt <- t(pca$rotation[, top] %*% t(pca$x[, top]) * (if (scale) pca$scale else 1) + pca$center)
  list(sdev = pca$sdev, rotation = pca$rotation %*% turn, x = pca$x %*% turn, rebuilt = rebuilt, error = sum((X - rebuilt)^2))
}

component.regression <- function(X, y, k, scale) {
  pca <- prcomp(X, scale. = scale, rank. = k)
  on.scores <- unname(coef(lm(y ~ pca$x)))
  slopes <- drop(pca$rotation %*% on.scores[-1]) / (if (scale) pca$scale else 1)
  c(on.scores[1] - sum(pca$center * slopes), slopes)
}
