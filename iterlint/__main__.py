"""`python -m iterlint`."""

from iterlint.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
