from tests.judge.conftest import judge, project

__all__ = ["judge", "project"]
