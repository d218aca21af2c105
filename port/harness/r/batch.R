# Make many calls of a package's functions, and tell how each one ended.

MOST_MEGABYTES <- 2000
EXHAUSTED <- "time limit|memory|cannot allocate|stack usage|infinite recursion"
REFUSING <- c("stop", "stopifnot", "match.arg", "abort", "cli_abort", "arg_match", "assert_that")
WARNING <- c("warning", "warn", "cli_warn", ".Deprecated")

# Whether the package's own code has called one of these functions, which is still running.
is.deliberate <- function(names) {
  callers <- sys.parents()[vapply(sys.calls(), head.of, "") %in% names]
  any(vapply(callers[callers > 0L], function(number) identical(topenv(sys.frame(number)), scope), NA))
}

revived <- function(value, stream) {
  if (inherits(value, "lsqport.code")) return(eval(str2lang(unclass(value)), globalenv()))
  if (inherits(value, "lsqport.call")) return(prepared(value$name, value$arguments, stream)()$value)
  if (is.list(value) && !is.object(value)) value[] <- lapply(value, revived, stream)
  value
}

# A function that makes the call. Arguments go by name, or `substitute` would spell out their data.
prepared <- function(name, arguments, stream, f = as.name(generics[[name]])) {
  arguments <- lapply(arguments, revived, stream)
  labels <- c(names(arguments), character(length(arguments)))[seq_along(arguments)]
  symbols <- ifelse(nzchar(labels), labels, sprintf(".arg%d", seq_along(labels)))
  if (is.name(f) && generics[[name]] != name) labels[1L] <- "" # the generic may call it otherwise
  call <- as.call(c(f, stats::setNames(lapply(symbols, as.name), labels)))
  frame <- list2env(stats::setNames(arguments, symbols), parent = scope)
  function() {
    assign(".Random.seed", stream, globalenv())
    withVisible(eval(call, frame))
  }
}

# The number of the first declared difference whose condition these arguments meet, or 0.
declared.for <- function(name, arguments, stream, conditions) {
  for (i in seq_along(conditions)) {
    test <- with.body(originals[[name]], str2lang(conditions[[i]]))
    is.met <- try(any(prepared(name, arguments, stream, test)()$value, na.rm = TRUE), silent = TRUE)
    if (isTRUE(is.met)) return(i)
  }
  0L
}

answer.call <- function(name, bytes, stream, conditions, seconds, transcript) {
  connection <- rawConnection(bytes)
  arguments <- unpack(connection)
  close(connection)
  answer <- list(outcome = "returned", message = "", warning = "", value = raw(), has.drawn = FALSE)
  note.error <- function(problem) {
    answer$message <<- conditionMessage(problem)
    answer$outcome <<- if (is.deliberate(REFUSING)) "refused" else "failed"
  }
  note.warning <- function(problem) {
    if (!is.deliberate(WARNING)) answer$warning <<- conditionMessage(problem)
    tryInvokeRestart("muffleWarning")
  }
  start <- proc.time()[[1L]]
  hits[] <<- FALSE
  result <- tryCatch(
    withCallingHandlers(error = note.error, warning = note.warning, message = function(m) tryInvokeRestart("muffleMessage"), {
      setTimeLimit(cpu = seconds, transient = TRUE)
      declared <- declared.for(name, arguments, stream, conditions)
      call <- prepared(name, arguments, stream)
      hits[] <<- FALSE
      seek(transcript, 0)
      truncate(transcript)
      if (declared == 0L) call() else answer[c("outcome", "message")] <- list("declared", conditions[[declared]])
    }),
    error = function(problem) if (answer$outcome == "returned") note.error(problem)
  )
  setTimeLimit()
  answer$seconds <- proc.time()[[1L]] - start
  answer$hits <- packBits(c(hits, logical(-length(hits) %% 8L)))
  if (answer$outcome == "failed" && grepl(EXHAUSTED, answer$message)) answer$outcome <- "stuck"
  if (answer$outcome != "returned") return(answer)

  answer$has.drawn <- !identical(stream, get0(".Random.seed", globalenv()))
  value <- result$value
  if (seek(transcript) > 0) answer$message <- "what it prints"
  if (nzchar(answer$message) && (is.null(value) || generics[[name]] == "print")) {
    answer$outcome <- "printed"
    value <- rawToChar(rawConnectionValue(transcript))
  }
  answer$value <- tryCatch(error = function(problem) raw(), {
    if (is.null(value) || can.cross(value)) unlist(pack(crossing(value), "")) else raw()
  })
  if (length(answer$value) == 0L || length(answer$value) > 10 * MOST_BYTES) {
    answer[c("outcome", "message", "value")] <- list("unsent", class(value)[1L], raw())
  }
  answer
}

# It stops at a call that is stuck, since the next ones may well be too.
answer.calls <- function(values, settings) {
  load.original(settings)
  for (condition in values$conditions) {
    refuse <- function(why) stop("the condition ", condition, " in [tool.lsqport] ", why, call. = FALSE)
    code <- tryCatch(str2lang(condition), error = function(problem) refuse("is not one R expression"))
    for (name in setdiff(all.names(code), names(formals(originals[[values$name]])))) {
      is.field <- grepl(paste0("$", name), condition, fixed = TRUE) || grepl(paste0("::", name), condition, fixed = TRUE)
      is.known <- exists(name, scope) || grepl(paste0(name, "::"), condition, fixed = TRUE)
      if (!is.field && !is.known) refuse(paste0("names ", name, ", which is no argument of ", values$name))
    }
  }
  mem.maxVSize(MOST_MEGABYTES)
  grDevices::graphics.off()
  transcript <- rawConnection(raw(), "w")
  sink(transcript)
  on.exit({
    sink()
    close(transcript)
  })
  answers <- list()
  for (i in seq_along(values$calls)) {
    stream <- values$streams[[values$stream.numbers[i]]]
    answers[[i]] <- answer.call(values$name, values$calls[[i]], stream, values$conditions, values$seconds, transcript)
    if (answers[[i]]$outcome == "stuck") break
  }
  column <- function(name) lapply(answers, `[[`, name)
  texts <- function(name) iconv(enc2utf8(vapply(column(name), paste, "", collapse = " ")), "UTF-8", "UTF-8", sub = "byte")
  list(
    outcome = texts("outcome"), message = texts("message"), warning = texts("warning"), value = column("value"),
    hits = column("hits"), has.drawn = unlist(column("has.drawn")), seconds = unlist(column("seconds")),
    has.plotted = grDevices::dev.cur() > 1L
  )
}
