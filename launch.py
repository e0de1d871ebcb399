"""The `pglab` command: `pglab check FILES`, or else `streamlit run` on the app with any flags passed on."""

import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def main() -> None:
    if sys.argv[1:2] == ["check"]:
        sys.path.insert(0, str(FOLDER))  # as Streamlit does for the app, so that `core` and `pages` are found
        import check_files

        sys.exit(check_files.main(sys.argv[2:]))

    from streamlit.web import cli

    cli.main(["run", str(FOLDER / "app.py"), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
