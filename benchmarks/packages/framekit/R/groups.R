count_by <- function(data, by, sort = FALSE, na.rm = FALSE) {
  x <- get_column(data, by)
  if (na.rm) x <- x[!is.na(x)]
  keys <- group_keys(x)
  n <- tabulate(match(x, keys), length(keys))
  out <- data.frame(group = keys, n = n, share = n / length(x))
  if (sort) take_rows(out, order(-n)) else out
}

summarise_by <- function(data, col, by, stat = c("mean", "sum", "median", "sd"), na.rm = FALSE) {
  stat <- match.arg(stat)
  x <- get_column(data, col, numeric = TRUE)
  g <- get_column(data, by)
  keys <- group_keys(g[!is.na(g)])
  f <- switch(stat, mean = mean, sum = sum, median = median, sd = sd)
  id <- match(g, keys)
  value <- vapply(seq_along(keys), function(i) f(x[which(id == i)], na.rm = na.rm), numeric(1))
  data.frame(group = keys, value = value)
}

add_share <- function(data, col, by = NULL, percent = FALSE) {
  x <- get_column(data, col, numeric = TRUE)
  if (any(x < 0, na.rm = TRUE)) stop("shares need values that are not negative")
  g <- if (is.null(by)) rep(1, length(x)) else get_column(data, by)
  id <- match(g, unique(g))
  total <- vapply(id, function(i) sum(x[id == i], na.rm = TRUE), numeric(1))
  total[total == 0] <- 1
  data$share <- x / total * if (percent) 100 else 1
  take_rows(data, seq_along(x))
}
