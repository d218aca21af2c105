# Run a package's examples, tests and vignettes, and note the calls that they make.

MOST_CALLS <- 40L # of one function, from one file
MOST_BYTES <- 1e6
STATEMENT_SECONDS <- 10
PLAIN_CLASSES <- c("data.frame", "tbl_df", "data.table", "factor", "ordered", "table", "Date", "POSIXct", "ts", "AsIs")

harvested <- NULL # a list, while some of that code runs
tries <- integer()
made <- list() # the objects that calls have returned, each with its call
depth <- 0L

# The code that uses the package. Each piece has the folder in which it runs.
user.code <- function(settings) {
  piece <- function(file, text) list(folder = dirname(file), text = paste(text, collapse = "\n"))
  read <- function(file) readLines(file, encoding = "UTF-8", warn = FALSE)
  if (settings$kind == "file") {
    code <- parse.code(read(settings$path), keep.source = TRUE)
    others <- attr(code, "srcref")[!vapply(code, is.definition, NA)]
    return(list(piece(settings$path, unlist(lapply(others, as.character)))))
  }
  is.source <- settings$kind == "folder"
  root <- if (is.source) settings$path else find.package(settings$name)
  find <- function(folder, pattern) list.files(file.path(root, folder), pattern, full.names = TRUE)
  extracted <- function(extract) {
    file <- tempfile()
    try(suppressWarnings(extract(file)), silent = TRUE)
    if (file.exists(file)) piece(file.path(root, "."), read(file))
  }
  pages <- if (is.source) find("man", "[.][Rr]d$") else tools::Rd_db(settings$name)
  examples <- lapply(pages, function(page) extracted(function(file) tools::Rd2ex(page, file, encoding = "UTF-8")))
  helpers <- unlist(lapply(find("tests/testthat", "^(helper|setup).*[.][Rr]$"), read))
  files <- c(find(c("tests", "inst/tests", "inst/tinytest", "tinytest", "doc"), "[.][Rr]$"), find("tests/testthat", "^test.*[.][Rr]$"))
  tests <- lapply(files, function(file) piece(file, c(helpers, read(file))))
  vignettes <- lapply(find("vignettes", "[.][Rr](md|nw)$"), function(vignette) {
    extracted(function(file) knitr::purl(vignette, file, quiet = TRUE))
  })
  unname(Filter(Negate(is.null), c(examples, tests, vignettes)))
}

# It stands for the functions of testthat and its like, so that a test runs to its end without them.
evaluating <- function(...) {
  for (i in seq_len(...length())) try(...elt(i), silent = TRUE)
}

harvest.calls <- function(values, settings) {
  load.original(settings)
  failing <- function(problem) if (values$is.strict) stop("the call ", values$text, " fails: ", conditionMessage(problem), call. = FALSE)
  code <- tryCatch(parse.code(values$text), error = failing)
  frame <- new.env(parent = scope)
  for (name in grep("^(expect|skip|check[A-Z]|test_that$|test_check$|context$)", all.names(code), value = TRUE)) {
    if (!exists(name, scope, inherits = FALSE)) frame[[name]] <- evaluating
  }
  if (!is.null(values$folder) && dir.exists(values$folder)) setwd(values$folder)
  harvested <<- list()
  tries <<- integer()
  made <<- list()
  on.exit(harvested <<- NULL)
  set.seed(1)
  defined <- unlist(lapply(Filter(is.definition, as.list(code)), assigned.name))
  tests <- lapply(grep("^test", defined, value = TRUE), function(name) call(name)) # as RUnit has them
  for (statement in c(as.list(code), tests)) {
    depth <<- 0L
    tryCatch(finally = setTimeLimit(), error = failing, {
      setTimeLimit(elapsed = STATEMENT_SECONDS, transient = TRUE)
      utils::capture.output(suppressMessages(suppressWarnings(eval(statement, frame))))
    })
  }
  harvested
}

# An argument as it can be kept. An object of the package's own is kept as the call that made it.
portable <- function(value) {
  if (inherits(value, "formula")) return(structure(deparse1(value), class = "lsqport.code"))
  if (is.object(value) && !class(value)[1L] %in% PLAIN_CLASSES) {
    maker <- Find(function(each) identical(each$value, value), made)
    if (!is.null(maker)) return(structure(maker$call, class = "lsqport.call"))
    if (is.list(value) && !is.data.frame(value)) stop("an object of class ", class(value)[1L])
  }
  if (!can.cross(value)) stop("a value of class ", class(value)[1L])
  if (utils::object.size(value) > MOST_BYTES) stop("a value of over 1 MB")
  if (is.list(value) && !is.object(value)) value[] <- lapply(value, portable)
  crossing.parts(value)
}

# Each export calls this first.
note.call <- function(name) {
  if (is.null(harvested) || isTRUE(tries[name] >= MOST_CALLS)) return()
  tries[name] <<- sum(tries[name], 1L, na.rm = TRUE)
  frame <- parent.frame()
  parameters <- names(formals(originals[[name]]))
  is.given <- function(parameter) !eval(call("missing", as.name(parameter)), frame)
  given <- Filter(is.given, setdiff(parameters, "..."))
  entry <- list(name = name, depth = depth)
  entry$arguments <- tryCatch(error = conditionMessage, {
    dots <- if ("..." %in% parameters) eval(quote(list(...)), frame)
    values <- c(lapply(stats::setNames(nm = given), get, frame), dots)
    lapply(values, portable)
  })
  entry$stream <- get(".Random.seed", globalenv())
  harvested[[length(harvested) + 1L]] <<- entry
  number <- length(harvested)
  depth <<- depth + 1L

  # What a parameter holds at the end shows what it could have been given.
  ending <- function(value) {
    depth <<- entry$depth
    if (!is.list(entry$arguments) || is.null(harvested)) return()
    for (parameter in setdiff(parameters, c(given, "..."))) {
      try(harvested[[number]]$defaults[[parameter]] <<- portable(get(parameter, frame)), silent = TRUE)
    }
    # print and its like only hand on an object that another call has made.
    is.handed.on <- any(vapply(made, function(each) identical(each$value, value), NA)) &&
      any(vapply(entry$arguments, inherits, NA, "lsqport.call"))
    if (is.object(value) && !is.handed.on) made <<- c(list(list(value = value, call = entry[c("name", "arguments")])), made)
  }
  do.call(on.exit, list(as.call(list(ending, quote(returnValue()))), add = TRUE), envir = frame)
}
