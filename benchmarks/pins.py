"""The releases that the benchmarks install."""

from pathlib import Path


def read_pins(path: Path) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line]


CORPUS = read_pins(Path(__file__).with_name("bench-packages.txt"))
#: They share the `google` namespace, and make one project of about half a million lines.
PROJECT = [pin for pin in CORPUS if pin.startswith("google-")]
#: Do not profile on these: they show whether the tuning carries over to other code.
APPLICATIONS = ["homeassistant==2026.12.4", "apache-airflow-core==3.4.1"]
FLAKE8_SUBJECT = "google-adk==1.25.0"

RUFF = ["ruff==0.17.8"]
AST_GREP = ["ast-grep-cli==0.51.3"]
FLAKE8 = ["flake8==7.5.0", "mccabe==0.7.0", "pycodestyle==2.15.0", "pyflakes==4.1.0"]
BUGBEAR = ["flake8-bugbear==26.12.30", *FLAKE8]
SEMGREP = ["semgrep==1.190.0"]
MATPLOTLIB = ["matplotlib==3.10.9"]
