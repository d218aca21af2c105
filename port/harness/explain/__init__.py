"""Watch an R function and its port run, and find the statement at which they part.

For scripts, `statements.py` names a line from the first run alone. Otherwise `locate.py` leads.
Each side's source gives `sites`, and its watched run a `log` of events.
`matching` pairs the two sides' sites, `judging` says which events agree, `blame` follows the
result back to the first one that does not, `remedy` tests that by editing the port, and `wording`
puts it into words.
"""
