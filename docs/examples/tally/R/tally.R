pass.rate <- function(scores, mark = 50, na.rm = FALSE) {
  if (mark < 0) stop("mark must not be negative")
  if (na.rm) scores <- scores[!is.na(scores)]
  passed <- scores >= mark
  mean(passed)
}

standardiser <- function(scores) {
  stopifnot(length(scores) > 1)
  structure(list(centre = mean(scores), spread = sd(scores)), class = "standardiser")
}

predict.standardiser <- function(object, scores, ...) {
  (scores - object$centre) / object$spread
}
