"""`pytest --submission PATH`. Every pytest run loads this module, so it imports nothing until asked."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: "pytest.Parser") -> None:
    group = parser.getgroup("grader")
    group.addoption(
        "--submission", metavar="PATH", help="run the lab's rubric on this submission, a test for each line"
    )
    group.addoption("--submission-lab", metavar="DIR", help="the lab folder for --submission")


def pytest_configure(config: "pytest.Config") -> None:
    if config.getoption("submission"):
        import pytest

        from grader.support.errors import GraderError, require_unix

        try:
            require_unix()
        except GraderError as error:
            raise pytest.UsageError(str(error)) from error
        from grader.pytest_plugin.rubric import RubricPlugin

        config.pluginmanager.register(RubricPlugin(config))
