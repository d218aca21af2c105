# A script whose work is in main(). That function's variables count as the script's.

is.assignment <- function(node) {
  is.call(node) && deparse(node[[1L]])[1L] %in% c("<-", "=") && is.name(node[[2L]])
}

# The function named main, or else the one that the last statement calls, if it assigns nothing.
main.name <- function(statements) {
  defines <- function(node) is.assignment(node) && is.call(node[[3L]]) && identical(node[[3L]][[1L]], quote(`function`))
  defined <- vapply(Filter(defines, as.list(statements)), function(node) as.character(node[[2L]]), "")
  if ("main" %in% defined || length(defined) == 0L) return("main")
  last <- statements[[length(statements)]]
  while (is.call(last) && length(last) > 1L && deparse(last[[1L]])[1L] %in% c("if", "{")) {
    last <- last[[length(last)]]
  }
  c(if (!is.assignment(last)) intersect(all.names(last), defined), "main")[1L]
}

# Have a global function hand each of its frames to `keep`.
watch.frames <- function(name, keep) {
  watched <- globalenv()[[name]]
  original <- watched
  body(watched) <- call("{", bquote(.(keep)(environment(), .(original))), body(original))
  assign(name, watched, globalenv())
}

# The names that a function assigns, or gives to the parts of a list.
inner.names <- function(node) {
  if (!is.call(node)) return(character())
  own <- if (is.assignment(node)) as.character(node[[2L]])
  if (identical(node[[1L]], quote(list))) own <- names(node)
  unique(c(own, unlist(lapply(Filter(is.call, as.list(node)), inner.names))))
}

# For each such name among the script's functions, the function's own.
inner.variables <- function(values) {
  found <- list()
  for (name in names(Filter(function(x) typeof(x) == "closure", values))) {
    found[setdiff(inner.names(body(values[[name]])), "")] <- name
  }
  found
}
