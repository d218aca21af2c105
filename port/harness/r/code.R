# What can be told of R code without running it.

head.of <- function(code) {
  if (!is.call(code)) return("")
  head <- code[[1L]]
  if (is.call(head) && identical(head[[1L]], quote(`::`))) head <- head[[3L]]
  if (is.name(head)) as.character(head) else ""
}

# R's parser has already turned -> into <-.
is.assignment <- function(code) head.of(code) %in% c("<-", "=", "<<-")

is.definition <- function(code) is.assignment(code) && head.of(code[[3L]]) == "function"

# The variable that an assignment sets, in whole or in part.
assigned.name <- function(code) {
  target <- code[[2L]]
  while (is.call(target)) target <- target[[2L]]
  as.character(target)
}

parse.code <- function(text, keep.source = FALSE) {
  parse(text = text, keep.source = keep.source, encoding = "UTF-8")
}
