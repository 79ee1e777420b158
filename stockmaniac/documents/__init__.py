"""Files that users keep with their records.

`storing.store` is the one way in, `content.read` the one way out, and `finding.reachable` says
who may see what.
"""
