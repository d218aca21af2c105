# Run a script as Rscript would, and gather its variables and its plots.
# This runs in a copy of R that is thrown away afterwards, after ggplots.R and script_functions.R.

# Stop before anything outside the scratch copy is written or deleted.
confine <- function(base) {
  allowed <- paste0(c(base, normalizePath(tempdir(), "/"), "/dev"), "/")
  is.outside <- function(path) {
    folder <- normalizePath(dirname(path), "/", mustWork = FALSE)
    is.absolute <- grepl("^([A-Za-z]:)?/", folder) # a folder that does not exist stays relative
    nzchar(path) && is.absolute && !any(startsWith(paste0(folder, "/"), allowed))
  }
  refuse <- function(paths) {
    for (path in if (is.character(paths)) Filter(is.outside, paths[!is.na(paths)])) {
      stop("it would change ", path, ", outside its project. Use a path inside the project.", call. = FALSE)
    }
  }
  # A connection with no mode may yet be written to, so it gets a copy of the file.
  opened <- function(path, open) {
    if (is.character(open) && grepl("[wa+]", open[1L])) refuse(path)
    if (!identical(open, "") || !is.character(path) || !file.exists(path) || !is.outside(path)) return(path)
    copy <- tempfile()
    file.copy(path, copy)
    copy
  }
  guard <- function(name, check, home = baseenv()) {
    guarded <- home[[name]]
    body(guarded) <- call("{", check, body(guarded))
    unlockBinding(name, home)
    assign(name, guarded, home)
  }
  for (name in c("file", "gzfile", "bzfile", "xzfile")) {
    guard(name, bquote(description <- .(opened)(description, open)))
  }
  guard("unlink", bquote(.(refuse)(x)))
  guard("file.remove", bquote(.(refuse)(c(...))))
  guard("file.create", bquote(.(refuse)(c(...))))
  guard("file.rename", bquote(.(refuse)(c(from, to))))
  guard("file.append", bquote(.(refuse)(file1)))
  guard("checkIntFormat", bquote(.(refuse)(s)), asNamespace("grDevices")) # every device calls it
}

# The variables of the loops, and those that are a whole subscript, outside any function.
survey <- function(statements) {
  counters <- character()
  subscripts <- character()
  visit <- function(node, is.global) {
    head <- if (is.name(node[[1L]])) as.character(node[[1L]]) else ""
    parts <- as.list(node)[-1L]
    if (is.global && head == "for") counters <<- c(counters, as.character(parts[[1L]]))
    if (is.global && is.assignment(node)) {
      counters <<- setdiff(counters, as.character(parts[[1L]]))
    }
    if (head %in% c("[", "[[")) {
      subscripts <<- c(subscripts, as.character(Filter(is.name, parts[-1L])))
    }
    for (part in Filter(is.call, parts)) visit(part, is.global && head != "function")
  }
  for (statement in Filter(is.call, as.list(statements))) visit(statement, TRUE)
  list(counters = as.list(unique(counters)), subscripts = as.list(unique(subscripts)))
}

is.wanted <- function(name, options) {
  name <- chartr(".", "_", name)
  (length(options$only) == 0L || name %in% unlist(options$only)) && !name %in% unlist(options$ignore)
}

wanted.data <- function(values, options) {
  is.data <- !vapply(values, function(x) is.function(x) || inherits(x, c("gg", "grob")), NA)
  values[is.data & vapply(as.character(names(values)), is.wanted, NA, options)]
}

# How near R's iterations come to their answers. What is worked out from one is no more exact.
PRECISIONS <- c(
  glm = 1e-5, glm.fit = 1e-5, glm.nb = 1e-5, integrate = 1e-5,
  optim = 1e-3, optimize = 1e-3, optimise = 1e-3, uniroot = 1e-3, nlm = 1e-3, nlminb = 1e-3, nls = 1e-3
)
ERRORS <- c("summary", "vcov", "confint.default") # these use the weights of the last step but one

precision.of <- function(statement, precisions) {
  used <- all.names(statement)
  precision <- max(0, PRECISIONS[setdiff(used, all.vars(statement))], unlist(precisions[used]), na.rm = TRUE)
  if (precision > 0 && any(ERRORS %in% used)) max(PRECISIONS) else precision
}

run.script <- function(code, file, base, libraries, options) {
  if (length(libraries) > 0L) .libPaths(c(libraries, .libPaths()))
  statements <- parse(text = code, keep.source = FALSE, encoding = "UTF-8")
  spans <- attr(parse(text = code, keep.source = TRUE, encoding = "UTF-8"), "srcref")
  setwd(dirname(file))
  assign(".lsqport.file", file, globalenv())
  confine(base)
  ending <- function(save = "no", status = 0, ...) {
    if (status != 0) stop("it quit with status ", status, call. = FALSE)
    invokeRestart("lsqport.end")
  }
  arguments <- function(trailingOnly = FALSE) {
    if (trailingOnly) character() else c("R", "--no-echo", "--no-restore", paste0("--file=", file))
  }
  stand.ins <- list(quit = ending, q = ending, View = invisible, commandArgs = arguments)
  attach(stand.ins, name = "lsqport", warn.conflicts = FALSE)
  options(browser = function(...) NULL)

  line <- 0L
  base.plots <- integer()
  setHook("before.plot.new", function() base.plots <<- c(base.plots, line))
  drawn <- record.ggplots(function() line)
  values <- list() # in the order in which they were first assigned
  lines <- list() # the last line of the statement that last changed each
  precisions <- list()
  note.changes <- function(statement) {
    precision <- precision.of(statement, precisions)
    present <- ls(globalenv())
    for (name in union(intersect(all.names(statement), present), present)) {
      value <- globalenv()[[name]]
      if (name %in% names(values) && identical(value, values[[name]])) next
      values[name] <<- list(value)
      lines[[name]] <<- line
      precisions[[name]] <<- precision
    }
    values <<- values[names(values) %in% present]
  }

  watched <- watched.functions(statements)
  calls <- list() # for each watched function, its frames and one more than are kept
  keep.call <- function(name, frame, f) {
    if (length(calls[[name]]) > MOST_CALLS) return()
    calls[[name]] <<- c(calls[[name]], list(list(frame = frame, f = f, line = line)))
  }
  # Its variables count as global, unless one already has the name. Returns those that do.
  note.main <- function(main) {
    found <- frame.variables(main$frame, main$f)
    own <- setdiff(names(found), names(values))
    values[own] <<- found[own]
    lines[own] <<- main$line
    precisions[own] <<- 0
    for (statement in Filter(is.assignment, as.list(body(main$f)))) {
      name <- as.character(statement[[2L]])
      if (name %in% own) precisions[[name]] <<- precision.of(statement, precisions)
    }
    own
  }
  describe.call <- function(call) {
    found <- frame.variables(call$frame, call$f)
    found <- found[setdiff(names(found), unlist(survey(list(body(call$f)))$counters))]
    given <- lapply(formals(call$f), function(default) max(0, unlist(precisions))) # from any variable
    precision <- precision.of(body(call$f), c(given, precisions))
    list(variables = wanted.data(found, options), precision = precision)
  }

  run.statement <- function(i) {
    on.exit(note.changes(statements[[i]]))
    # Unlike eval, this leaves sys.nframe() at 0, as it is under Rscript.
    result <- do.call(withVisible, list(statements[[i]]), envir = globalenv())
    if (result$visible) print(result$value)
    name <- if (is.assignment(statements[[i]])) as.character(statements[[i]][[2L]])
    if (any(name %in% watched$all) && typeof(result$value) == "closure") watch.frames(name, keep.call)
  }
  withRestarts(lsqport.end = function() NULL, for (i in seq_along(statements)) {
    line <- spans[[i]][3L]
    if (spans[[i]][1L] > options$last.line) break
    withCallingHandlers(suppressWarnings(run.statement(i)), error = function(problem) {
      stop(basename(file), ":", spans[[i]][1L], ": ", conditionMessage(problem), call. = FALSE)
    })
  })
  closeAllConnections()
  grDevices::graphics.off()
  calls <- calls[lengths(calls) <= MOST_CALLS]
  in.main <- character()
  if (length(calls[[watched$main]]) == 1L) {
    main <- calls[[watched$main]][[1L]]
    in.main <- note.main(main)
    statements <- c(as.list(statements), body(main$f))
  }

  is.plot <- vapply(values, inherits, NA, "ggplot")
  plots <- describe.ggplots(drawn(), values[is.plot], lines, options$pictures)
  variables <- wanted.data(values, options)
  # As an object, it leaves out by name whatever cannot cross.
  structure(class = "lsqport.script", c(survey(statements), list(
    names = as.list(names(values)), variables = variables, lines = lines, plots = plots,
    base.plots = as.list(unique(base.plots)), precisions = precisions,
    main = watched$main, in.main = as.list(in.main), inner = inner.variables(values, statements),
    calls = lapply(calls, lapply, describe.call),
    kind.code = get0(".Random.seed", globalenv(), ifnotfound = 0L)[1L]
  )))
}
