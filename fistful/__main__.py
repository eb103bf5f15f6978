"""The `fistful` command. This imports next to nothing, so that Ctrl-C is caught from the first moment."""

import sys


def main() -> None:
    try:
        from fistful.tui import cli

        cli.main()
    except (KeyboardInterrupt, RuntimeError) as error:  # Python 3.11 wraps one that comes as a class is made
        if not isinstance(error.__cause__ or error, KeyboardInterrupt):
            raise
        sys.exit(130)


if __name__ == "__main__":
    main()
