sort_rows <- function(data, by, decreasing = FALSE, na.last = TRUE) {
  key <- get_column(data, by)
  take_rows(data, order(key, decreasing = decreasing, na.last = na.last, method = "radix"))
}

top_rows <- function(data, col, n = 3, with_ties = TRUE) {
  x <- get_column(data, col, numeric = TRUE)
  stopifnot(n >= 1)
  place <- rank(-x, na.last = "keep", ties.method = if (with_ties) "min" else "first")
  rows <- which(place <= n)
  take_rows(data, rows[order(place[rows])])
}

drop_missing <- function(data, cols = NULL, how = c("any", "all")) {
  how <- match.arg(how)
  if (is.null(cols)) cols <- names(data)
  check_columns(data, cols)
  if (length(cols) == 0) stop("no columns to look at")
  gone <- Reduce(if (how == "any") `|` else `&`, lapply(data[cols], is.na))
  take_rows(data, !gone)
}

which_repeated <- function(data, col, keep = c("first", "last", "none")) {
  keep <- match.arg(keep)
  x <- get_column(data, col)
  later <- duplicated(x)
  earlier <- duplicated(x, fromLast = TRUE)
  which(switch(keep, first = later, last = earlier, none = later | earlier) & !is.na(x))
}

fill_gaps <- function(data, col, direction = c("down", "up"), limit = NULL) {
  direction <- match.arg(direction)
  x <- get_column(data, col)
  if (!is.null(limit) && limit < 0) stop("'limit' must not be negative")
  rows <- if (direction == "down") seq_along(x) else rev(seq_along(x))
  donor <- NULL
  for (i in rows) {
    if (!is.na(x[i])) {
      donor <- i
    } else if (!is.null(donor) && (is.null(limit) || abs(i - donor) <= limit)) {
      x[i] <- x[donor]
    }
  }
  data[[col]] <- x
  take_rows(data, seq_along(x))
}
