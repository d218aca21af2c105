check_text <- function(x) {
  if (!is.character(x)) stop("a character vector is required")
}

check_count <- function(n) stopifnot(length(n) == 1, n >= 0, n == round(n))

# Apply f to each string, leaving missing values missing.
map_text <- function(x, f) {
  check_text(x)
  vapply(x, function(s) if (is.na(s)) NA_character_ else f(s), "", USE.NAMES = FALSE)
}

split_words <- function(s) {
  words <- strsplit(s, "[ \t\r\n]+")[[1]]
  words[nzchar(words)]
}
