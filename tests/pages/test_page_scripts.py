import ast

from support import ROOT


def test_no_page_has_a_bare_string_after_its_docstring_as_streamlit_would_show_it():
    bare = [
        f"{path.name}:{statement.lineno}"
        for path in (ROOT / "pages").glob("*.py")
        for statement in ast.parse(path.read_bytes()).body[1:]
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    ]
    assert bare == []
