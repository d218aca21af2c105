check_columns <- function(data, cols) {
  stopifnot(is.data.frame(data), is.character(cols))
  absent <- setdiff(cols, names(data))
  if (length(absent)) stop("unknown columns: ", paste(absent, collapse = ", "))
}

get_column <- function(data, col, numeric = FALSE) {
  stopifnot(length(col) == 1)
  check_columns(data, col)
  if (numeric && !is.numeric(data[[col]])) stop("column '", col, "' is not numeric")
  data[[col]]
}

take_rows <- function(data, rows) {
  out <- data[rows, , drop = FALSE]
  rownames(out) <- NULL
  out
}

# The distinct values in order, with NA last.
group_keys <- function(x) {
  keys <- unique(x)
  keys[order(keys, method = "radix")]
}
