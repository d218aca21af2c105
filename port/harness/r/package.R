# Load a package, or a file of functions, and say what its code shows of the inputs that it expects.

scope <- NULL # its namespace, or the global environment
originals <- list() # its functions, before any counter was put in
generics <- character() # for each export and S3 method: the name by which it is called

install.source <- function(values, settings) {
  options <- c("--with-keep.source", "--no-byte-compile", "--no-docs", "--no-test-load", "--no-multiarch")
  arguments <- c("CMD", "INSTALL", options, "-l", shQuote(settings$library), shQuote(settings$path))
  printed <- suppressWarnings(system2(file.path(R.home("bin"), "R"), arguments, stdout = TRUE, stderr = TRUE))
  if (is.null(attr(printed, "status"))) return(NULL)
  reasons <- utils::tail(grep("^[*]", printed, value = TRUE, invert = TRUE), 6L)
  stop("the package does not install:\n", paste(reasons, collapse = "\n"), call. = FALSE)
}

load.original <- function(settings) {
  if (!is.null(scope)) return()
  if (settings$kind == "file") load.file(settings$path) else load.namespace(settings)
  without.compiling(put.counters(unlist(settings$only)))
  if (settings$kind == "file") return()
  methods <- getNamespaceInfo(scope, "S3methods")
  for (i in which(methods[, 3L] %in% names(originals))) {
    try(registerS3method(methods[[i, 1L]], methods[[i, 2L]], scope[[methods[[i, 3L]]]], scope), silent = TRUE)
  }
  suppressPackageStartupMessages(library(settings$name, character.only = TRUE))
}

# In all its functions, or in those to which these lead.
put.counters <- function(only) {
  is.own <- function(f) typeof(f) == "closure" && !isS4(f) && identical(topenv(environment(f)), scope)
  originals <<- Filter(is.own, mget(ls(scope, all.names = TRUE), scope))
  if (length(only) > 0L) {
    originals <<- originals[unique(unlist(lapply(only, reached.from)))]
    generics <<- generics[intersect(names(generics), only)]
  }
  for (name in names(originals)) {
    f <- counting(originals[[name]], name)
    if (name %in% names(generics)) f <- with.body(f, call("{", as.call(list(note.call, name)), body(f)))
    if (bindingIsLocked(name, scope)) unlockBinding(name, scope)
    assign(name, f, scope)
  }
  hits <<- logical(length(points))
}

# For a check of one call, whose files have already run: give their functions counters.
count.definitions <- function(values, settings) {
  scope <<- globalenv()
  for (file in settings$files) {
    plain <- parse(file, keep.source = FALSE, encoding = "UTF-8")
    placed <- parse(file, keep.source = TRUE, encoding = "UTF-8")
    for (i in which(vapply(plain, is.definition, NA))) {
      if (identical(get0(assigned.name(plain[[i]]), scope), eval(plain[[i]][[3L]], scope))) eval(placed[[i]], scope)
    }
  }
  put.counters(settings$only)
}

unreached.points <- function(values, settings) points[!hits]

load.namespace <- function(settings) {
  .libPaths(c(settings$library, .libPaths()))
  scope <<- loadNamespace(settings$name)
  exports <- Filter(function(name) is.function(get0(name, scope)), sort(getNamespaceExports(scope)))
  generics <<- stats::setNames(exports, exports)
  methods <- getNamespaceInfo(scope, "S3methods")
  for (i in seq_len(nrow(methods))) {
    if (is.character(methods[[i, 3L]])) generics[[methods[[i, 3L]]]] <<- methods[[i, 1L]]
  }
}

load.file <- function(path) {
  setwd(dirname(path))
  set.seed(1)
  utils::capture.output(source(path, keep.source = TRUE, encoding = "UTF-8"))
  scope <<- globalenv()
  for (name in Filter(function(name) is.function(scope[[name]]), ls(scope))) {
    dots <- Filter(function(i) i > 1L && i < nchar(name), gregexpr(".", name, fixed = TRUE)[[1L]])
    is.method <- function(i) {
      isTRUE(suppressWarnings(utils::isS3method(f = substr(name, 1L, i - 1L), class = substring(name, i + 1L), envir = scope)))
    }
    dot <- Find(is.method, dots)
    generics[[name]] <<- if (is.null(dot)) name else substr(name, 1L, dot - 1L)
  }
}

describe.original <- function(values, settings) {
  load.original(settings)
  sources <- Filter(function(each) each$is.written.out, Map(source.of, originals, names(originals)))
  list(
    functions = without.compiling(lapply(names(generics), describe.function)),
    unsupported = if (length(settings$only) == 0L) unsupported.exports(settings) else character(),
    points = points,
    sources = lapply(sources, `[[`, "text"),
    users = if (length(settings$only) == 0L) user.code(settings),
    descriptions = file.path(find.package(setdiff(loadedNamespaces(), if (settings$kind == "folder") settings$name)), "DESCRIPTION"),
    versions = run.versions()
  )
}

# The classes that are objects, and the S4 methods of generics that are not exported. No call of
# them is harvested, so they must keep a verdict from being "agree".
unsupported.exports <- function(settings) {
  exports <- if (settings$kind == "file") ls(scope, all.names = TRUE) else getNamespaceExports(scope)
  classes <- Filter(function(name) inherits(get0(name, scope), "R6ClassGenerator"), exports)
  is.own <- function(method) identical(topenv(environment(method)), scope)
  has.own <- function(name) any(vapply(as.list(get0(name, scope), all.names = TRUE), is.own, NA))
  tables <- Filter(has.own, grep("^[.]__T__", exports, value = TRUE))
  methods <- sub("^[.]__T__(.*):[^:]*$", "\\1", tables)
  setdiff(sort(c(classes, methods)), names(generics))
}

# A function's name, and those of the package's functions that it leads to.
reached.from <- function(name) {
  found <- intersect(name, names(originals))
  repeat {
    named <- unlist(lapply(originals[found], function(f) all.names(body(f))))
    more <- intersect(c(found, named, names(generics)[generics %in% found]), names(originals))
    if (length(more) == length(found)) return(found)
    found <- more
  }
}

calls.in <- function(code) {
  if (!is.call(code) && !is.pairlist(code)) return(list())
  parts <- Filter(function(part) is.call(part) || is.pairlist(part), as.list(code))
  c(if (is.call(code)) list(code), unlist(lapply(parts, calls.in), recursive = FALSE))
}

COMPLAINING <- c("stop", "warning", "message", "stopifnot", "cat", "UseMethod")

constants.in <- function(code, is.wanted) {
  if (is.atomic(code) && is.wanted(code)) return(code[!is.na(code)])
  if (!is.call(code) && !is.pairlist(code)) return(NULL)
  if (identical(is.wanted, is.character) && head.of(code) %in% COMPLAINING) return(NULL)
  found <- unlist(lapply(as.list(code), constants.in, is.wanted), use.names = FALSE)
  if (identical(is.wanted, is.character) && head.of(code) %in% c("c", "list", "switch")) found <- c(found, setdiff(names(code), ""))
  if (head.of(code) == "-" && length(code) == 2L && is.numeric(found)) -found else found
}

# The texts that some code holds a parameter against.
choices.in <- function(call, parameter) {
  head <- head.of(call)
  if (length(call) < 3L || !parameter %in% all.vars(call[[2L]]) || length(all.names(call[[2L]])) > 2L) return(NULL)
  if (head == "switch") return(setdiff(names(call)[-(1:2)], ""))
  if (head %in% c("match.arg", "==", "!=", "%in%", "identical")) constants.in(call[[3L]], is.character)
}

# The flags of the functions to which these calls hand on their `...`.
passed.flags <- function(calls) {
  flags.of <- function(call) {
    callees <- lapply(paste0(head.of(call), c("", ".default")), get0, scope, mode = "function")
    parameters <- unlist(lapply(Filter(is.function, callees), function(f) as.list(formals(args(f)))))
    setdiff(names(Filter(is.logical, parameters)), names(call))
  }
  has.dots <- function(call) nzchar(head.of(call)) && any(vapply(as.list(call), identical, NA, quote(...)))
  as.character(unique(unlist(lapply(Filter(has.dots, calls), flags.of))))
}

describe.function <- function(name) {
  parameters <- formals(args(get(name, scope)))
  reached <- reached.from(name)
  code <- unname(c(lapply(originals[reached], body), lapply(originals[reached], formals)))
  calls <- unlist(lapply(code, calls.in), recursive = FALSE)
  heads <- vapply(calls, head.of, "")
  describe.parameter <- function(parameter) {
    is.used <- vapply(calls, function(call) any(vapply(as.list(call)[-1L], identical, NA, as.name(parameter))), NA)
    uses <- unique(heads[is.used])
    choices <- unlist(lapply(calls, choices.in, parameter))
    is.optional <- !identical(parameters[[parameter]], quote(expr = ))
    if (is.optional && (any(c("match.arg", "arg_match") %in% uses) || length(choices) > 0L)) {
      choices <- c(constants.in(parameters[[parameter]], is.character), choices)
    }
    list(name = parameter, is_optional = is.optional, uses = uses, choices = as.character(unique(choices)))
  }
  # A table of constants in the namespace counts as part of the code that names it.
  named <- intersect(unlist(lapply(code, all.names)), ls(scope, all.names = TRUE))
  tables <- Filter(function(value) is.atomic(value) && length(value) <= 50L, mget(as.character(named), scope))
  code <- c(code, lapply(tables, as.vector), lapply(tables, names))
  texts <- as.character(unlist(lapply(code, constants.in, is.character)))
  list(
    name = name, generic = generics[[name]], reached = reached, sets_seed = "set.seed" %in% heads,
    parameters = lapply(names(parameters), describe.parameter),
    numbers = Filter(is.finite, as.double(unique(unlist(lapply(code, constants.in, is.numeric))))),
    texts = unique(c(texts, unlist(strsplit(texts, " ", fixed = TRUE)))), passed_flags = passed.flags(calls)
  )
}
