import pytest

import workbench as wb


@pytest.fixture
def read(tmp_path):
    """Read some content as a file. In text, a slash between spaces ends a line."""

    def from_content(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.replace(" / ", "\n").encode())
        return wb.read_trials(tmp_path / name, **options)

    return from_content
