import json

import pytest

pytestmark = pytest.mark.tools


def test_a_pipeline_keeps_and_drops_as_the_command_does(tmp_path, samples):
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter

    from copydesk.integrations.datatrove import CopydeskFilter

    (tmp_path / "corpus").mkdir()
    for name, text in {"real": samples["real"], "salad": samples["ngram"], "blank": "?!"}.items():
        (tmp_path / "corpus" / f"{name}.jsonl").write_text(
            json.dumps({"id": name, "text": text, "year": 2020})
        )
    kept, rejected = (JsonlWriter(str(tmp_path / name), compression=None) for name in ("kept", "rejected"))
    reader = JsonlReader(str(tmp_path / "corpus"), add_file_path=False)
    pipeline = [reader, CopydeskFilter(rejected, checks=["ngram"]), kept]
    executor = LocalPipelineExecutor(
        pipeline, tasks=2, workers=2, start_method="spawn", logging_dir=str(tmp_path / "logs")
    )
    stats = executor.run().stats[1]

    def documents(folder):
        lines = (line for path in (tmp_path / folder).iterdir() for line in path.read_bytes().splitlines())
        return {row["id"]: row["metadata"] for row in map(json.loads, lines)}

    assert documents("kept") == {"real": {"year": 2020}, "blank": {"year": 2020}}
    [salad] = documents("rejected").values()
    assert (salad["filter_reason"], salad["copydesk"]["label"]) == ("ngram", "fake")
    assert (stats["dropped_ngram"].total, stats["kept_unscored"].total) == (1, 1)
