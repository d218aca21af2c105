# Run the examples of some packages' help pages, and describe each call of lm that they make.
function(packages) {
  caught <- list()
  page <- ""
  catch <- function(fit, scope) {
    if (!inherits(fit, "lm") || length(fit$residuals) > 1e5) return()
    call <- fit$call
    formula <- formula(fit)
    home <- environment(formula)
    data <- eval(call$data, scope)
    value.of <- function(code) eval(code, data, home)
    names <- setdiff(all.vars(formula), ".")
    # A name such as the sum of C(g, sum) is no variable.
    values <- Filter(Negate(is.function), sapply(names, function(name) value.of(as.name(name)), simplify = FALSE))
    plain <- function(x) if (is.factor(x)) factor(x, levels(x)) else if (is.matrix(x)) array(x, dim(x), list(NULL, colnames(x))) else as.vector(x)
    subset <- value.of(call$subset)
    if (is.numeric(subset)) subset <- seq_len(NROW(values[[1]]))[subset] - 1
    caught[[length(caught) + 1]] <<- list(
      page = page, formula = paste(deparse(formula), collapse = " "), values = lapply(values, plain),
      subset = unname(subset), weights = as.vector(value.of(call$weights)), offset = as.vector(value.of(call$offset)),
      contrasts = lapply(fit$contrasts[!startsWith(as.character(names(fit$contrasts)), "C(")], identity),
      na_action = if (inherits(fit$na.action, "exclude")) "na.exclude" else "na.omit",
      coefficients = coef(fit), anova = as.matrix(as.data.frame(suppressWarnings(anova(fit)))),
      aic = if (!inherits(fit, "mlm")) AIC(fit), leverages = unname(hatvalues(fit))
    )
  }
  watched <- function(...) {
    call <- sys.call()
    call[[1]] <- quote(stats::lm)
    fit <- eval.parent(call)
    if (inherits(fit, "lm")) fit$call[[1]] <- quote(lm)
    catch(fit, parent.frame())
    fit
  }
  assign("lm", watched, globalenv())
  for (package in packages) {
    library(package, character.only = TRUE)
    pages <- tools::Rd_db(package)
    for (page in names(pages)) {
      file <- tempfile()
      if (!grepl("\\blm\\(", paste(as.character(pages[[page]]), collapse = ""))) next
      tools::Rd2ex(pages[[page]], file)
      code <- if (file.exists(file)) parse(file)
      if (!"lm" %in% all.names(code)) next
      set.seed(1)
      contrasts <- options("contrasts")
      scope <- new.env(parent = globalenv())
      for (statement in code) {
        capture.output(suppressWarnings(suppressMessages(try(eval(statement, scope), silent = TRUE))))
      }
      options(contrasts)
    }
  }
  caught
}
