# The variables inside a script's functions: those of main(), and of any that is called for its effects.

MOST_CALLS <- 10L

is.assignment <- function(node) {
  is.call(node) && deparse(node[[1L]])[1L] %in% c("<-", "=") && is.name(node[[2L]])
}

# The calls that stand as statements, outside any function, and so assign their value to nothing.
bare.calls <- function(node) {
  if (!is.call(node)) return(list())
  head <- deparse(node[[1L]])[1L]
  if (head %in% c("<-", "=", "<<-", "function")) return(list())
  if (!head %in% c("{", "if", "for", "while", "repeat")) return(list(node))
  parts <- as.list(node)[-seq_len(switch(head, "if" = , "while" = 2L, "for" = 3L, 1L))]
  unlist(lapply(parts, bare.calls), recursive = FALSE)
}

# The name of the script's main function, and those of all the functions to watch.
watched.functions <- function(statements) {
  defines <- function(node) is.assignment(node) && is.call(node[[3L]]) && identical(node[[3L]][[1L]], quote(`function`))
  definitions <- Filter(defines, as.list(statements))
  defined <- vapply(definitions, function(node) as.character(node[[2L]]), "")
  called <- function(nodes) {
    intersect(unlist(lapply(unlist(lapply(nodes, bare.calls), recursive = FALSE), all.names)), defined)
  }
  last <- as.list(statements)[length(statements)]
  guarded <- if (any(grepl("^if .*(interactive|sys\\.)", as.character(last)))) called(last)
  main <- if (length(guarded) == 1L && !"main" %in% defined) guarded else "main"
  bodies <- lapply(definitions[defined == main], function(node) node[[3L]][[3L]])
  list(main = main, all = union(main, called(c(as.list(statements), bodies))))
}

# Have a global function hand each of its frames to `keep`.
watch.frames <- function(name, keep) {
  watched <- globalenv()[[name]]
  original <- watched
  body(watched) <- call("{", bquote(.(keep)(.(name), .(environment)(), .(original))), body(original))
  assign(name, watched, globalenv())
}

# The names that some code assigns, in whole or in part, or gives to the parts of a list.
inner.names <- function(node) {
  if (!is.call(node)) return(character())
  own <- if (deparse(node[[1L]])[1L] %in% c("<-", "=")) all.vars(node[[2L]])[1L]
  if (identical(node[[1L]], quote(list))) own <- names(node)
  found <- c(own, unlist(lapply(Filter(is.call, as.list(node)), inner.names)))
  setdiff(as.character(found), c("", NA))
}

# What one call assigned. An argument that was never evaluated stays so.
frame.variables <- function(frame, f) {
  names <- intersect(inner.names(body(f)), ls(frame))
  is.unassigned <- function(name) name %in% names(formals(f)) && is.language(do.call(substitute, list(as.name(name), frame)))
  mget(as.character(Filter(Negate(is.unassigned), names)), frame)
}

# For each inner name of the script's functions and local() blocks, its holder's.
inner.variables <- function(values, statements) {
  found <- list()
  for (statement in Filter(is.call, as.list(statements))) {
    if (identical(statement[[1L]], quote(local))) found[inner.names(statement)] <- "local"
  }
  for (name in names(Filter(function(x) typeof(x) == "closure", values))) {
    found[inner.names(body(values[[name]]))] <- name
  }
  found
}
