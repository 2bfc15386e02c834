from copydesk.training.stages import code_digest


def test_a_stages_name_follows_the_code_that_it_imports_and_no_other(tmp_path):
    def name(**sources):
        package = tmp_path / str(len(list(tmp_path.iterdir())))
        package.mkdir()
        for module, source in {"family": "from copydesk.table import look_up", **sources}.items():
            (package / f"{module}.py").write_text(source)
        return code_digest("copydesk.family", package=package)

    assert (
        name(table="a = 1", other="") == name(table="a = 1", other="b = 2") != name(table="a = 2", other="")
    )
