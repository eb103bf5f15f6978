"""The rule sets. Only `rules.registry` names them."""
