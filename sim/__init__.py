"""The simulator. It holds no terminal code; docs/architecture.md is its map."""
