# The R end of an RSession. It runs after the other files that worker.py lists, in one private environment:
# nothing here is visible to the user's code, and nothing that the user defines is visible here.

# The function that a request names. If it names a file too, no package's function will do.
find.function <- function(name, file) {
  parts <- strsplit(name, ":::?")[[1L]]
  if (length(parts) == 2L) {
    found <- get0(parts[2L], asNamespace(parts[1L]), mode = "function")
  } else if (is.null(file)) {
    found <- get0(name, globalenv(), mode = "function")
  } else {
    found <- NULL
    for (position in rev(grep("^package:", search(), invert = TRUE))) {
      found <- get0(name, as.environment(position), "function", FALSE, ifnotfound = found)
    }
  }
  if (!is.null(found)) return(found)
  if (is.null(file)) {
    stop("there is no function named ", name, ". Define it in a file that is sourced.", call. = FALSE)
  }
  stop(
    "there is no function named ", name, " in ", file, ". Check its spelling. ",
    "To check a package's function, leave the file out, as in stats::sd.",
    call. = FALSE
  )
}

parameters <- function(f) {
  if (is.function(f) && is.function(args(f))) names(formals(args(f)))
}

# Python cannot spell na.rm, and `...` would swallow na_rm without a word.
respell <- function(given, f, name) {
  if (!any(grepl("_", given, fixed = TRUE))) return(given)
  default.method <- get0(paste0(sub(".*::", "", name), ".default"), globalenv())
  known <- c(parameters(f), parameters(default.method))
  found <- match(sub("_$", "", given), chartr(".", "_", known))
  ifelse(is.na(found) | given %in% known, given, known[found])
}

# Runs a file from its own folder. As under Rscript, a setwd() in the file lasts.
run.source <- function(request) {
  before <- setwd(dirname(request$text))
  own.folder <- getwd()
  on.exit(if (identical(getwd(), own.folder)) setwd(before))
  has.byte.order.mark <- identical(readBin(request$text, "raw", 3L), as.raw(c(239, 187, 191)))
  if (!has.byte.order.mark) {
    # With an encoding named, R would stop reading at the first invalid byte, and only warn.
    source(request$text, keep.source = FALSE)
  } else if (any(is.invalid <- !validUTF8(readLines(request$text, warn = FALSE)))) {
    stop("line ", which(is.invalid)[1L], " of ", request$text, " is not UTF-8. Save it as UTF-8.")
  } else {
    source(request$text, keep.source = FALSE, encoding = "UTF-8-BOM")
  }
  NULL
}

# Loads a file's functions. To use a name that another statement sets is an error, or it would keep
# some other value, as pi would.
run.definitions <- function(request) {
  for (statement in Filter(is.assignment, as.list(parse.code(request$values$text)))) local({
    if (is.definition(statement)) return(eval(statement, globalenv()))
    name <- assigned.name(statement)
    # A variable named t or df does not hide the function of that name.
    is.function.too <- exists(name, parent.env(globalenv()), mode = "function")
    if (is.function.too && !"function" %in% all.names(statement[[3L]])) return()
    delayedAssign(name, assign.env = globalenv(), stop(
      "the file sets ", name, ", but only definitions are loaded. Pass it as an argument.",
      call. = FALSE
    ))
  })
}

# Gives the code of a package's source folder what it imports and depends on, and its own data.
run.imports <- function(request) {
  folder <- request$text
  depends <- read.dcf(file.path(folder, "DESCRIPTION"), "Depends")
  for (name in setdiff(trimws(sub("[(].*", "", strsplit(depends, ",")[[1L]])), c("R", NA))) {
    library(name, character.only = TRUE)
  }
  imports <- attach(NULL, name = "package:imports")
  for (each in parseNamespaceFile(basename(folder), dirname(folder), mustExist = FALSE)$imports) {
    names <- getNamespaceExports(each[[1L]])
    if (is.list(each)) names <- if (is.null(each$except)) each[[2L]] else setdiff(names, each$except)
    for (name in names) assign(name, getExportedValue(each[[1L]], name), imports)
  }
  for (file in Sys.glob(file.path(folder, "R", "sysdata.rda"))) load(file, imports)
  NULL
}

# The files for scripts and for packages are loaded only when they are needed.
loaded <- function(files) {
  runner <- new.env(parent = environment(loaded))
  for (file in files) eval(parse.code(file), runner)
  leave.uncompiled(runner)
  runner
}

package.runner <- NULL

run.package <- function(request) {
  if (is.null(package.runner)) package.runner <<- loaded(request$settings$runner)
  package.runner[[request$text]](request$values, request$settings)
}

run.script <- function(request) {
  settings <- request$settings
  runner <- loaded(settings$runner)
  if (!is.null(settings$variable)) return(runner$run.for.variable(settings))
  runner$run.script(settings, request$values$pictures)
}

run.eval <- function(request) {
  code <- parse(text = request$text, keep.source = FALSE)
  scope <- globalenv()
  if (length(request$values) > 0L) scope <- list2env(request$values, parent = globalenv())
  result <- withVisible(eval(code, scope))
  last <- if (length(code) > 0L) code[[length(code)]]
  ends.by.assigning <- is.assignment(last)
  if (!ends.by.assigning && (result$visible || typeof(result$value) %in% types)) result$value
}

run.call <- function(request) {
  f <- find.function(request$text, request$file)
  values <- request$values
  for (i in which(vapply(values, inherits, NA, "lsqport.code"))) {
    values[i] <- list(tryCatch(
      eval(parse(text = unclass(values[[i]]), keep.source = FALSE), globalenv()),
      error = function(problem) stop("a twin's R code failed: ", conditionMessage(problem), call. = FALSE)
    ))
  }
  # Arguments go by name, or an error message and match.call() would spell out all their data.
  symbols <- sprintf(".arg%d", seq_along(values))
  call <- as.call(c(as.name(request$text), lapply(symbols, as.name)))
  if (!is.null(names(values))) names(call) <- c("", respell(names(values), f, request$text))
  takes.seed <- !is.null(request$seed) && "seed" %in% parameters(f)
  if (takes.seed && !"seed" %in% names(match.call(f, call))) call$seed <- request$seed
  scope <- c(list(f), values)
  names(scope) <- c(request$text, symbols)
  start.watching()
  eval(call, list2env(scope, parent = globalenv()))
}

run.versions <- function(request) {
  part.of.r <- c(
    "base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel",
    "splines", "stats", "stats4", "tcltk", "tools", "utils"
  )
  versions <- list(R = paste(R.version$major, R.version$minor, sep = "."))
  for (package in sort(setdiff(loadedNamespaces(), part.of.r))) {
    versions[[package]] <- unname(getNamespaceVersion(package))
  }
  versions
}

pythons.folder <- NULL

run <- function(request) {
  if (!identical(request$folder, pythons.folder)) {
    setwd(request$folder)
    pythons.folder <<- request$folder
  }
  if (!is.null(request$seed)) set.seed(request$seed)
  action <- switch(request$action,
    source = run.source,
    definitions = run.definitions,
    imports = run.imports,
    script = run.script,
    package = run.package,
    eval = run.eval,
    call = run.call,
    versions = run.versions
  )
  if (is.null(request$stream)) return(action(request))
  own <- get0(".Random.seed", globalenv())
  on.exit({
    RNGkind("default", "default", "default")
    if (is.null(own)) set.seed(NULL) else assign(".Random.seed", own, globalenv())
  })
  assign(".Random.seed", request$stream, globalenv())
  value <- action(request)
  list(value, get(".Random.seed", globalenv()))
}

describe <- function(condition) {
  call <- conditionCall(condition)
  name <- if (is.call(call) && is.name(call[[1L]])) as.character(call[[1L]]) else "eval"
  is.ours <- name %in% c("eval", "withVisible", "action", "doTryCatch", "run", "run.statements", "base.print")
  where <- if (is.ours) "" else sprintf("in %s(): ", name)
  iconv(enc2utf8(paste0(where, conditionMessage(condition))), "UTF-8", "UTF-8", sub = "byte")
}

# Answers one request. The reply is a list of its status, its warnings, its reads and its value.
serve <- function(bytes) {
  warned <- character()
  keep.warning <- function(warning) {
    if (getOption("warn") >= 2) return()
    if (getOption("warn") >= 0 && length(warned) < 50L) warned <<- c(warned, describe(warning))
    tryInvokeRestart("muffleWarning")
  }
  reply <- function(status, chunks) {
    list.of.four <- writeBin(c(7L, 4L, 0L, 0L), raw())
    chunks <- c(list(list.of.four), pack(status), pack(warned), pack(take.reads()), chunks)
    if (sum(lengths(chunks)) < 65536) list(unlist(chunks)) else chunks
  }
  tryCatch(
    {
      con <- rawConnection(bytes)
      request <- tryCatch(unpack(con), finally = close(con))
      value <- withCallingHandlers(run(request), warning = keep.warning)
      reply("ok", pack(value, "result"))
    },
    unconvertible = function(problem) reply("unconvertible", pack(conditionMessage(problem))),
    error = function(problem) reply("error", pack(describe(problem)))
  )
}

# Runs once, in the R that every clean one is a copy of.
prepare <- function() {
  options(device = function(...) grDevices::pdf(NULL))
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")
  leave.uncompiled(environment(prepare))
  watch.reads()
  compiler::cmpfun(function(x) for (i in x) x <- x + i) # or each copy would load the compiler
}

libraries <- function() .libPaths()

# Runs in a server. Its copies can serve only if loading has left the random stream as it was.
preload <- function(request) {
  lines <- strsplit(request, "\n")[[1L]] # the packages, and any time zone
  own.zone <- Sys.getenv("TZ")
  on.exit(Sys.setenv(TZ = own.zone))
  if (length(lines) == 1L) Sys.unsetenv("TZ") else Sys.setenv(TZ = lines[2L])
  loaded <- try(silent = TRUE, suppressMessages(lapply(strsplit(lines[1L], " ")[[1L]], loadNamespace)))
  take.reads()
  gc()
  !inherits(loaded, "try-error") && !exists(".Random.seed", globalenv())
}

# Runs in each copy. They share one temporary folder, which the last may have left files in.
start.clean <- function() {
  unlink(list.files(tempdir(TRUE), all.files = TRUE, full.names = TRUE, no.. = TRUE), TRUE)
}
