# Run a script as Rscript would, or a document as knitr would, and gather its outputs.
# This is loaded into a copy of R that is thrown away afterwards.

HOUSEKEEPING <- c("dev.off", "dev.set", "file.remove", "file.copy", "file.create", "file.rename", "Sys.setlocale")

# These show only that they have done their work.
is.housekeeping <- function(code) head.of(code) %in% HOUSEKEEPING

# data.table cannot return invisibly from `:=`, and so tells its print method to show nothing.
is.changed.in.place <- function(value) inherits(value, "data.table") && !data.table::shouldPrint(value)

# Run some code statement by statement. Its first line is line `offset` + 1 of the file.
run.statements <- function(text, offset = 0L, goes.on = FALSE, is.inline = FALSE) {
  statement <<- list(line = offset + 1L, last.line = offset + 1L)
  plain <- parse.code(text)
  statements <- parse.code(text, keep.source = TRUE)
  for (i in seq_along(statements)) {
    span <- attr(statements, "srcref")[[i]]
    statement <<- list(
      code = plain[[i]], line = span[1L] + offset, last.line = span[3L] + offset,
      source = attr(span, "srcfile"), offset = offset
    )
    first <- length(outputs) + 1L
    for (name in used) set.working(current[[name]]$number) # by a chunk's options
    listen()
    run <- function() {
      on.exit({
        note.loose.text()
        note.unseen.draws()
        note.variables(plain[[i]], first)
      })
      # Unlike eval, this leaves sys.nframe() at 0, as it is under Rscript.
      result <- do.call(withVisible, list(statements[[i]]), envir = globalenv())
      if (is.housekeeping(plain[[i]]) || is.changed.in.place(result$value)) return()
      if (result$visible && is.inline) {
        noting("shown", plain[[i]], result$value, base::cat(format(result$value)))
      } else if (result$visible) {
        noting("shown", plain[[i]], result$value, base.print(result$value))
      }
    }
    if (goes.on) try(run(), silent = TRUE) else run()
  }
}

# knitr chooses the chunks, their order and their folder, and hands each to run.statements.
run.document <- function(file, defaults) {
  lines <- readLines(file, encoding = "UTF-8", warn = FALSE)
  bare <- function(text) sub("^[\t >]*", "", text)
  cursor <- 0L
  ran <- integer()
  # The line before some code. That of a child document counts as the line that is last known.
  offset.of <- function(found) {
    start <- c(found[found > cursor], found, cursor + 1L)[1L]
    cursor <<- start - 1L
    cursor
  }
  knitr::knit_hooks$set(
    evaluate = function(code, ...) {
      label <- knitr::opts_current$get("label")
      written <- as.character(knitr::knit_code$get(label))
      starts <- which(bare(lines) == bare(written[1L]))
      found <- Filter(function(i) identical(bare(lines[i - 1L + seq_along(written)]), bare(written)), starts)
      offset <- offset.of(found)
      run.statements(code, offset, goes.on = isTRUE(knitr::opts_current$get("error")))
      if (length(found) > 0L) {
        ran <<- c(ran, offset + seq_along(written))
        cursor <<- offset + length(written)
      }
      list()
    },
    evaluate.inline = function(code, ...) {
      run.statements(code, offset.of(grep(paste0(code, "`"), lines, fixed = TRUE)), is.inline = TRUE)
      ""
    }
  )
  for (engine in setdiff(names(knitr::knit_engines$get()), c("bash", "sh", "sql", "Rcpp", "cat"))) {
    do.call(knitr::knit_engines$set, stats::setNames(list(function(options) ""), engine))
  }
  knitr::opts_hooks$set(cache = function(options) utils::modifyList(options, list(cache = FALSE)))
  knitr::opts_chunk$set(utils::modifyList(list(error = FALSE, fig.path = paste0(tempdir(), "/")), defaults))
  knitr::opts_knit$set(root.dir = getwd())
  knitr::pat_md()
  parameters <- lapply(knitr::knit_params(lines), `[[`, "value")
  if (length(parameters) > 0L) attach(list(params = parameters), name = "params")
  knitr::knit(file, tempfile(fileext = ".md"), quiet = TRUE, envir = globalenv())
  ran
}

set.surroundings <- function(settings) {
  if (!is.null(settings$seed)) set.seed(settings$seed)
  if (length(settings$libraries) > 0L) .libPaths(c(unlist(settings$libraries), .libPaths()))
  if (is.null(settings$zone)) Sys.unsetenv("TZ") else Sys.setenv(TZ = settings$zone)
  ending <- function(save = "no", status = 0, ...) {
    if (status != 0) stop("it quit with status ", status, call. = FALSE)
    invokeRestart("lsqport.end")
  }
  arguments <- function(trailingOnly = FALSE) {
    if (trailingOnly) character() else c("R", "--no-echo", "--no-restore", paste0("--file=", settings$file))
  }
  stand.ins <- list(quit = ending, q = ending, View = function(x, ...) invisible(x), commandArgs = arguments)
  attach(stand.ins, name = "lsqport", warn.conflicts = FALSE)
  options(browser = function(...) NULL)
  if (!is.null(settings$profile.folder)) {
    start <- setwd(settings$profile.folder)
    if (file.exists(".Renviron")) readRenviron(".Renviron")
    # renv's libraries are already in force, and its activation would write to them.
    Sys.setenv(RENV_CONFIG_AUTOLOADER_ENABLED = "FALSE")
    if (file.exists(".Rprofile")) source(".Rprofile")
    if (exists(".First", globalenv(), inherits = FALSE)) globalenv()$.First()
    setwd(start)
  }
}

# For a watched run: the value that one variable has once this code has run.
run.for.variable <- function(settings) {
  set.surroundings(settings)
  start.watching()
  withRestarts(lsqport.end = function() NULL, for (code in parse.code(settings$code)) {
    do.call(invisible, list(code), envir = globalenv())
  })
  crossing(get0(settings$variable, globalenv(), inherits = FALSE))
}

# R's own closeAllConnections also collects the garbage, which takes longer than a small script.
close.connections <- function() {
  sink(type = "message")
  while (sink.number() > 0L) sink()
  # A connection that nothing refers to may be collected meanwhile.
  for (number in setdiff(getAllConnections(), 0:2)) try(close(getConnection(number)), silent = TRUE)
}

run.script <- function(settings, pictures) {
  set.surroundings(settings)
  if (!is.null(settings$seed)) log.draws()
  note.variables(NULL, 1L)
  outputs <<- list() # what the profile has set is not the script's
  current <<- lapply(current, `[`, "value")
  attach(showing, name = "lsqport.showing", warn.conflicts = FALSE)
  record.base.plots()
  stop.recording <- record.ggplots()

  ran <- NULL
  error <- withRestarts(lsqport.end = function() NULL, tryCatch(error = function(problem) {
    sprintf("%s:%d: %s", basename(settings$file), statement$line, describe(problem))
  }, {
    if (settings$is.document) ran <- run.document(settings$file, as.list(settings$defaults)) else run.statements(settings$code)
    NULL
  }))
  close.connections()
  grDevices::graphics.off()
  stop.recording()

  finals <- unlist(lapply(current, `[[`, "number"))
  wanted <- c(unlist(lapply(outputs, `[[`, "glance")), if (settings$keep.variables) finals)
  described <- lapply(seq_along(outputs), function(number) describe.output(number, finals, wanted, pictures))
  assign(".lsqport.value", function(number) crossing(outputs[[number]]$value), globalenv())
  list(
    outputs = Filter(Negate(is.null), described), stopped.at = error, lines.run = as.list(ran),
    zone = settings$zone, kind.code = get0(".Random.seed", globalenv(), ifnotfound = 0L)[1L],
    draws = if (!is.null(settings$seed)) draw.log()
  )
}

text.in <- function(stretch) {
  connection <- file(transcript$file, "rb")
  on.exit(close(connection))
  seek(connection, stretch[1L])
  bytes <- readBin(connection, "raw", stretch[2L] - stretch[1L])
  iconv(rawToChar(bytes[bytes != 0]), "UTF-8", "UTF-8", sub = "?")
}

# Working stays here until it is asked for, unless its number is among those that are `wanted`.
describe.output <- function(number, finals, wanted, pictures) {
  output <- outputs[[number]]
  value <- output$value
  output$value <- NULL
  output$number <- number
  output$inputs <- as.list(output$inputs)
  if (!is.null(output$stretch)) output$text <- text.in(output$stretch)
  output$stretch <- NULL
  if (inherits(value, "ggplot")) return(describe.ggplot(output, value, pictures))
  if (inherits(value, c("gg", "grob", "ggproto")) && output$way != "drawn") return(NULL)

  output$is_final <- number %in% finals
  output$size <- sum(lengths(if (is.list(value)) unclass(value) else list(value))) * 8
  if (!isFALSE(output$is_result) || number %in% wanted || isTRUE(output$precision > 0)) {
    output["value"] <- list(crossing(value))
    if (!is.null(value) && is.null(output$value)) output$problem <- "it cannot leave R"
  }
  if (!isFALSE(output$is_result) || number %in% wanted) output$noise <- noise.in(number)
  output
}
