join_words <- function(x, last = "and", oxford = FALSE, na.rm = TRUE) {
  check_text(x)
  if (anyNA(x) && !na.rm) return(NA_character_)
  x <- x[!is.na(x) & nzchar(x)]
  n <- length(x)
  if (n < 2) return(paste(x, collapse = ""))
  paste0(paste(x[-n], collapse = ", "), if (oxford && n > 2) ",", " ", last, " ", x[n])
}

number_repeats <- function(x, sep = "_", all = FALSE) {
  check_text(x)
  out <- x
  for (label in unique(x[!is.na(x)])) {
    at <- which(x == label)
    if (length(at) == 1) next
    out[at] <- paste0(label, sep, seq_along(at))
    if (!all) out[at[1]] <- label
  }
  out
}

count_matches <- function(x, pattern, ignore.case = FALSE) {
  check_text(x)
  if (!nzchar(pattern)) stop("'pattern' must not be empty")
  if (ignore.case) {
    x <- tolower(x)
    pattern <- tolower(pattern)
  }
  vapply(x, function(s) {
    if (is.na(s)) NA_integer_ else sum(gregexpr(pattern, s, fixed = TRUE)[[1]] > 0)
  }, integer(1), USE.NAMES = FALSE)
}

lump_labels <- function(x, n = 3, other = "Other") {
  check_text(x)
  check_count(n)
  labels <- unique(x[!is.na(x)])
  if (length(labels) <= n + 1) return(x)
  counts <- tabulate(match(x, labels), length(labels))
  keep <- labels[order(-counts, labels, method = "radix")][seq_len(n)]
  x[!is.na(x) & !x %in% keep] <- other
  x
}
