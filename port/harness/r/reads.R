# Note which files R reads and which folders it lists, since a record depends on them.
#
# source, read.csv, readRDS, scan and the like all open a connection, so only a few of base R's
# functions need watching. What compiled code reads in a check's copy of
# the project is seen by running/workspace.py.

seen <- new.env() # its names are "kind path"
written <- new.env() # a file that R made is not an input
undecided <- new.env() # for a connection with no mode yet: when its file last changed

modified <- function(path) .Internal(file.info(path, FALSE))$mtime # file.info itself is watched

slashed <- function(paths) {
  if (.Platform$OS.type == "windows") chartr("\\", "/", paths) else paths
}

absolute <- function(paths) {
  if (!is.character(paths)) return(character())
  paths <- paths[!is.na(paths) & validUTF8(paths) & nchar(paths, "bytes") %in% 1:1000]
  paths <- slashed(path.expand(sub("^file://", "", paths)))
  is.relative <- !grepl("^([A-Za-z]:)?/", paths)
  paths[is.relative] <- file.path(getwd(), paths[is.relative])
  for (own in slashed(c(R.home(), .libPaths(), tempdir()))) {
    paths <- paths[!startsWith(paste0(paths, "/", recycle0 = TRUE), paste0(own, "/"))]
  }
  paths
}

note.read <- function(kind, paths) {
  for (path in absolute(paths)) {
    if (!is.null(written[[path]])) next
    seen[[paste(kind, path)]] <- TRUE
    if (!path %in% slashed(path.expand(paths))) seen[[paste("working-folder", getwd())]] <- TRUE
  }
}

note.write <- function(paths) {
  for (path in absolute(paths)) {
    written[[path]] <- TRUE
    seen[[paste("looked-for", path)]] <- FALSE
    seen[[paste("examined", path)]] <- FALSE
  }
}

note.connection <- function(path, open) {
  if (!is.character(path) || !is.character(open) || length(open) != 1L) return()
  if (length(path) != 1L || path %in% c("stdin", "clipboard")) return()
  if (grepl("^w", open)) return(note.write(path))
  if (grepl("^a", open)) return()
  note.read("file", path)
  if (open %in% "") {
    for (full in absolute(path)) undecided[[full]] <- modified(full)
  }
}

# A package that reads with compiled code usually examines the file from R first.
note.probe <- function(paths, caller) {
  # The user's code may also ask through Filter, vapply or file_test.
  is.users <- environmentName(topenv(caller)) %in% c("R_GlobalEnv", "base", "utils")
  note.read(if (is.users) "looked-for" else "examined", paths)
}

note.listing <- function(paths, recursive, hidden) {
  kind <- if (isTRUE(recursive)) "tree" else "folder"
  note.read(kind, paths)
  if (isTRUE(hidden)) note.read(paste0("hidden-", kind), paths)
}

watch.reads <- function() {
  for (name in c("file", "gzfile", "bzfile", "xzfile", "zstdfile")) {
    patch(name, quote(note.connection(description, open)))
  }
  for (name in c("file.exists", "file.info")) {
    patch(name, quote(note.probe(c(...), parent.frame())))
  }
  for (name in c("list.files", "dir")) {
    patch(name, quote(note.listing(path, recursive, all.files)))
  }
  patch("list.dirs", quote(note.listing(path, recursive, FALSE)))
  patch("dir.exists", quote(note.probe(paths, parent.frame())))
  patch("dir.create", quote(note.write(path)))
  patch("Sys.glob", quote(note.read("glob", paths)))
  patch("unz", quote(note.read("file", description)))
  patch("file.copy", quote(note.read("file", from)))
  patch("readRenviron", quote(note.read("file", path)))
  patch("dyn.load", quote(note.read("file", x)))
}

# What has been read since the last time that this was asked.
take.reads <- function() {
  if (length(seen) == 0L) return(character())
  for (path in names(undecided)) {
    if (!identical(modified(path), undecided[[path]])) {
      note.write(path)
      seen[[paste("file", path)]] <- FALSE
    }
  }
  undecided <<- new.env()
  stands <- unlist(as.list(seen))
  seen <<- new.env()
  names(stands)[stands]
}
