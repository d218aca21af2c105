# Note which of a package's statements and branches run.

points <- list() # each has its function, its file, its lines and its kind
hits <- logical()

hit <- function(number) hits[number] <<- TRUE

QUOTING <- c("quote", "bquote", "substitute", "expression", "alist", "~")

# A function's text, and where that stands. One that was installed without it is written out anew.
source.of <- function(f, name) {
  place <- attr(f, "srcref")
  if (is.null(place)) {
    text <- deparse(f, width.cutoff = 80L)
    text[1L] <- paste(deparse(as.name(name), backtick = TRUE), "<-", text[1L])
    return(list(file = name, offset = 0L, text = text, is.written.out = TRUE))
  }
  file <- utils::getSrcFilename(f)
  list(file = file, offset = place[1L] - 1L, text = as.character(place), is.written.out = FALSE)
}

# The first and last lines of each `if` and each `switch`, and of their parts, in the text's order.
branch.lines <- function(parsed) {
  tokens <- utils::getParseData(parsed)
  parent <- function(ids) tokens$parent[match(ids, tokens$id)]
  parts <- function(id) {
    own <- tokens[tokens$parent == id & !tokens$terminal, ]
    Map(c, own$line1, own$line2)
  }
  is.switch <- tokens$token == "SYMBOL_FUNCTION_CALL" & tokens$text == "switch"
  list(
    "if" = lapply(tokens$parent[tokens$token == "IF"], parts),
    switch = lapply(parent(tokens$parent[is.switch]), function(id) parts(id)[-1L])
  )
}

# The function, with a counter at its start, before each statement and in each branch.
counting <- function(f, name) {
  source <- source.of(f, name)
  parsed <- tryCatch(parse.code(source$text, keep.source = TRUE), error = function(problem) NULL)
  definition <- if (length(parsed) == 1L) parsed[[1L]]
  if (is.assignment(definition)) definition <- definition[[3L]]
  waiting <- if (head.of(definition) == "function") branch.lines(parsed)

  counted <- function(code, lines, kind) {
    lines <- c(lines, 1L, 1L)[1:2] + source$offset
    points[[length(points) + 1L]] <<- list(owner = name, file = source$file, lines = lines, kind = kind)
    number <- length(points)
    call("{", as.call(list(hit, number)), visit(code))
  }
  # `lines` are those of all the parts of its `if` or its `switch`.
  counted.branch <- function(code, lines, number) {
    inner <- if (head.of(code) == "{") attr(code, "srcref")[-1L]
    own <- if (length(inner) > 0L) c(inner[[1L]][1L], inner[[length(inner)]][3L]) else lines[number][[1L]]
    counted(code, own, if (any(own %in% unlist(lines[-number]))) "inline" else "branch")
  }
  visit <- function(code, is.quoted = FALSE) {
    if (!is.call(code)) return(code)
    head <- head.of(code)
    is.quoted <- is.quoted || head %in% QUOTING
    if (head %in% names(waiting)) {
      lines <- waiting[[head]][1L][[1L]]
      waiting[[head]] <<- waiting[[head]][-1L]
    }
    places <- attr(code, "srcref")
    parts <- as.list(code)
    given <- which(vapply(parts, function(part) !identical(part, quote(expr = )), NA))
    for (i in given) {
      parts[i] <- list(if (is.quoted) {
        visit(parts[[i]], TRUE)
      } else if (head %in% names(waiting) && i > 2L) {
        counted.branch(parts[[i]], lines, match(i, given) - 1L)
      } else if (head == "{" && i > 1L && !is.null(places)) {
        counted(parts[[i]], places[[i]][c(1L, 3L)], "statement")
      } else {
        visit(parts[[i]])
      })
    }
    if (head == "if" && length(parts) == 3L && !is.quoted && !is.null(waiting)) {
      parts[[4L]] <- counted(quote(invisible(NULL)), lines[[1L]], "no else")
    }
    as.call(parts)
  }

  code <- if (is.null(waiting)) body(f) else definition[[3L]]
  with.body(f, counted(code, c(1L, length(source$text)), "function"))
}

with.body <- function(f, code) {
  extras <- attributes(f)
  body(f) <- code
  attributes(f) <- extras
  f
}
