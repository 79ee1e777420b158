"""StockManiac, a self-hosted portfolio tracker."""

from pathlib import Path

__version__ = "0.1.0"

# In a clone without symbolic links, `plugins` here is a plain file, and the folder lies beside us.
if not (Path(__file__).parent / "plugins").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
