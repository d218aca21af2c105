# The R end of an RSession. Its value is the function that answers one request.
# The byte format is described in wire.py. Nothing here is visible to the user's code, and
# nothing that the user defines is visible here.
local(envir = new.env(parent = baseenv()), {
  types <- c("NULL", "logical", "integer", "double", "complex", "character", "raw", "list")

  unpack <- function(con) {
    head <- readBin(con, "integer", 4L)
    type <- types[head[1L] + 1L]
    n <- head[2L]
    x <- switch(type,
      "NULL" = NULL,
      list = lapply(seq_len(n), function(i) unpack(con)),
      character = {
        missing <- readBin(con, "integer", readBin(con, "integer"))
        strings <- readBin(readBin(con, "raw", head[3L]), "character", n)
        Encoding(strings) <- "UTF-8"
        strings[missing] <- NA_character_
        strings
      },
      readBin(con, type, n)
    )
    if (head[4L] > 0L) {
      labels <- unpack(con)
      attributes(x) <- `names<-`(lapply(labels, function(label) unpack(con)), labels)
    }
    x
  }

  refuse <- function(place, what) {
    stop(errorCondition(paste(place, "is", what), class = "unconvertible"))
  }

  # A list of raw vectors. `place` is evaluated only if the value is refused.
  pack <- function(x, place) {
    type <- typeof(x)
    code <- match(type, types)
    if (is.na(code) || isS4(x)) {
      refuse(place, sprintf("of class %s (type %s)", class(x)[1L], type))
    }
    extras <- attributes(x)
    if (!is.null(extras$row.names)) extras$row.names <- .row_names_info(x, 0L)
    if (length(extras$dim) == 1L) extras$names <- NULL # a 1-d array's names are its dimnames
    if (!is.null(extras)) attributes(x) <- NULL
    if (length(x) >= 2^31 / 16) refuse(place, "longer than 134 million elements")
    size <- 0L
    body <- switch(type,
      "NULL" = NULL,
      list = unlist(recursive = FALSE, lapply(seq_along(x), function(i) {
        pack(x[[i]], sprintf("%s[[%s]]", place, if (is.null(extras$names)) i else deparse(extras$names[i])))
      })),
      character = {
        missing <- which(is.na(x))
        odd <- which(!validUTF8(x))
        if (any(Encoding(x[odd]) != "latin1")) refuse(place, "text that is not valid UTF-8")
        bytes <- writeBin(enc2utf8(x), raw(), useBytes = TRUE)
        size <- length(bytes)
        list(writeBin(c(length(missing), missing), raw()), bytes)
      },
      list(writeBin(x, raw()))
    )
    tail <- if (length(extras)) {
      c(pack(names(extras), place), unlist(recursive = FALSE, lapply(names(extras), function(name) {
        pack(extras[[name]], sprintf('attr(%s, "%s")', place, name))
      })))
    }
    c(list(writeBin(c(code - 1L, length(x), size, length(extras)), raw())), body, tail)
  }

  # Files that sourced code sources in turn are part of what a record depends on.
  sourced <- character()
  attach(name = "lsqport", warn.conflicts = FALSE, list(source = function(file, ...) {
    if (!missing(file) && is.character(file)) sourced <<- c(sourced, normalizePath(file, mustWork = FALSE))
    call <- sys.call()
    call[[1L]] <- quote(base::source)
    eval.parent(call)
  }))

  find.function <- function(name) {
    parts <- strsplit(name, ":::?")[[1L]]
    found <- if (length(parts) == 2L) {
      get0(parts[2L], asNamespace(parts[1L]), mode = "function")
    } else {
      get0(name, globalenv(), mode = "function")
    }
    if (is.null(found)) stop("there is no function named ", name, ". Define it in a file that is sourced.", call. = FALSE)
    found
  }

  parameters <- function(f) if (is.function(f) && is.function(args(f))) names(formals(args(f)))

  # Python cannot spell na.rm, and `...` would swallow na_rm without a word.
  respell <- function(given, f, name) {
    if (!any(grepl("_", given, fixed = TRUE))) return(given)
    known <- c(parameters(f), parameters(get0(paste0(sub(".*::", "", name), ".default"), globalenv())))
    found <- match(given, chartr(".", "_", known))
    ifelse(is.na(found) | given %in% known, given, known[found])
  }

  actions <- list(
    source = function(request) {
      sourced <<- character()
      base::source(request$text, chdir = TRUE, encoding = "UTF-8", keep.source = FALSE)
      unique(sourced)
    },
    eval = function(request) {
      code <- parse(text = request$text, keep.source = FALSE)
      env <- if (length(request$values)) list2env(request$values, parent = globalenv()) else globalenv()
      result <- withVisible(eval(code, env))
      last <- if (length(code)) code[[length(code)]]
      assigns <- is.call(last) && is.name(last[[1L]]) && as.character(last[[1L]]) %in% c("<-", "=", "<<-")
      if (!assigns && (result$visible || typeof(result$value) %in% types)) result$value
    },
    call = function(request) {
      f <- find.function(request$text)
      values <- request$values
      # Arguments go by name, or an error message and match.call() would spell out all their data.
      symbols <- sprintf(".arg%d", seq_along(values))
      call <- as.call(c(as.name(request$text), lapply(symbols, as.name)))
      if (!is.null(names(values))) names(call) <- c("", respell(names(values), f, request$text))
      if (!is.null(request$seed) && "seed" %in% parameters(f) && !"seed" %in% names(match.call(f, call))) {
        call$seed <- request$seed
      }
      env <- list2env(`names<-`(c(list(f), values), c(request$text, symbols)), parent = globalenv())
      eval(call, env)
    }
  )

  describe <- function(condition) {
    call <- conditionCall(condition)
    name <- if (is.call(call) && is.name(call[[1L]])) as.character(call[[1L]]) else "eval"
    where <- if (name %in% c("eval", "withVisible")) "" else sprintf("in %s(): ", name)
    iconv(enc2utf8(paste0(where, conditionMessage(condition))), "UTF-8", "UTF-8", sub = "byte")
  }

  options(device = function(...) grDevices::pdf(NULL), warn = 0)
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")

  function(bytes) {
    warned <- character()
    note <- function(warning) {
      if (getOption("warn") >= 2) return()
      if (getOption("warn") >= 0 && length(warned) < 50L) warned <<- c(warned, describe(warning))
      tryInvokeRestart("muffleWarning")
    }
    reply <- function(status, chunks) {
      chunks <- c(list(writeBin(c(7L, 3L, 0L, 0L), raw())), pack(status), pack(warned), chunks)
      if (sum(lengths(chunks)) < 65536) list(unlist(chunks)) else chunks
    }
    tryCatch(
      {
        con <- rawConnection(bytes)
        request <- tryCatch(unpack(con), finally = close(con))
        setwd(request$folder)
        if (!is.null(request$seed)) set.seed(request$seed, "Mersenne-Twister", "Inversion", "Rejection")
        value <- withCallingHandlers(actions[[request$action]](request), warning = note)
        reply("ok", pack(value, "result"))
      },
      unconvertible = function(problem) reply("unconvertible", pack(conditionMessage(problem))),
      error = function(problem) reply("error", pack(describe(problem)))
    )
  }
})
