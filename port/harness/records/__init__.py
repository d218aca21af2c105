"""R's answers kept in files, for machines that have no R."""
