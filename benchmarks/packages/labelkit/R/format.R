truncate_label <- function(x, width = 20, side = c("right", "left"), ellipsis = "...") {
  side <- match.arg(side)
  check_count(width)
  keep <- width - nchar(ellipsis)
  if (keep < 0) stop("'width' is shorter than the ellipsis")
  map_text(x, function(s) {
    n <- nchar(s)
    if (n <= width) return(s)
    if (side == "right") paste0(substr(s, 1, keep), ellipsis)
    else paste0(ellipsis, substr(s, n - keep + 1, n))
  })
}

pad_label <- function(x, width, side = c("left", "right", "both"), fill = " ") {
  side <- match.arg(side)
  check_count(width)
  if (nchar(fill) != 1) stop("'fill' must be a single character")
  map_text(x, function(s) {
    gap <- max(width - nchar(s), 0)
    left <- switch(side, left = gap, right = 0, both = gap %/% 2)
    paste0(strrep(fill, left), s, strrep(fill, gap - left))
  })
}

title_label <- function(x, keep_caps = FALSE) {
  minor <- c("a", "an", "and", "in", "of", "the")
  map_text(x, function(s) {
    words <- split_words(s)
    for (i in seq_along(words)) {
      if (keep_caps && grepl("^[A-Z]{2,}$", words[i], perl = TRUE)) next
      word <- tolower(words[i])
      if (i == 1 || !word %in% minor) {
        word <- paste0(toupper(substr(word, 1, 1)), substring(word, 2))
      }
      words[i] <- word
    }
    paste(words, collapse = " ")
  })
}

make_slug <- function(x, sep = "-", lower = TRUE) {
  map_text(x, function(s) {
    parts <- strsplit(gsub("'", "", s, fixed = TRUE), "[^A-Za-z0-9]+", perl = TRUE)[[1]]
    parts <- parts[nzchar(parts)]
    paste(if (lower) tolower(parts) else parts, collapse = sep)
  })
}

ordinal <- function(n) {
  stopifnot(is.numeric(n))
  if (any(n != round(n) | abs(n) > 1e9, na.rm = TRUE)) {
    stop("'n' must hold whole numbers no larger than 1e9")
  }
  vapply(n, function(value) {
    if (is.na(value)) return(NA_character_)
    last <- abs(value) %% 10
    teen <- abs(value) %% 100 %in% 11:13
    sprintf("%d%s", as.integer(value), if (!teen && last %in% 1:3) c("st", "nd", "rd")[last] else "th")
  }, "")
}
