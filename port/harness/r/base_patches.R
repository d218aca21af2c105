# The one place that changes R's own functions.

# Have a function of one of R's packages evaluate `note` before its own body. The function that
# `note` calls is looked up here, since the package cannot see it.
patch <- function(name, note, package = "base") {
  home <- asNamespace(package)
  if (!exists(name, home, inherits = FALSE)) return()
  note[[1L]] <- get(as.character(note[[1L]]), parent.frame())
  original <- home[[name]]
  patched <- original
  body(patched) <- call("{", note, body(original))
  patched <- uncompiled(patched)
  importers <- lapply(setdiff(loadedNamespaces(), "base"), function(each) parent.env(asNamespace(each)))
  methods <- home[[".__S3MethodsTable__."]]
  for (holder in c(home, methods, as.environment(paste0("package:", package)), importers)) {
    if (identical(holder[[name]], original)) {
      is.locked <- bindingIsLocked(name, holder)
      unlockBinding(name, holder)
      assign(name, patched, holder)
      if (is.locked) lockBinding(name, holder)
    }
  }
}
