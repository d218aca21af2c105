# R code as data: what can be told of it without running it, and how ours is to be run.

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

# In a watched run, tell the watcher that what follows is the check's own work.
start.watching <- function() get0(".watch.loaded", globalenv(), ifnotfound = invisible)()

parse.code <- function(text, keep.source = FALSE) {
  parse(text = text, keep.source = keep.source, encoding = "UTF-8")
}

# R compiles a long function at its second call, which for ours takes far longer than all their
# calls. It does not count what follows an `else` in a function's length.
uncompiled <- function(f) {
  body(f) <- call("if", FALSE, NULL, body(f))
  f
}

leave.uncompiled <- function(scope) {
  for (name in ls(scope)) {
    if (is.function(scope[[name]])) scope[[name]] <- uncompiled(scope[[name]])
  }
}

# For work of ours that makes functions as it goes.
without.compiling <- function(work) {
  level <- compiler::enableJIT(0L)
  on.exit(compiler::enableJIT(level))
  work
}
