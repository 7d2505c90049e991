"""Label Studio's JSON and JSON-MIN exports. Written tasks suit its Named Entity Recognition template."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from paperlode.errors import UsageError
from paperlode.training.label_formats.readings import Reading, read_text
from paperlode.training.span_files import Example, LabelledSpan


def write(path: Path, examples: Iterable[Example]) -> None:
    tasks = (json.dumps(_as_task(example), ensure_ascii=False) for example in examples)
    path.write_text("[\n" + ",\n".join(tasks) + "\n]\n", "utf-8")


def _as_task(example: Example) -> dict[str, Any]:
    values = (
        {"start": span.start, "end": span.end, "text": example.text[span.start : span.end], "labels": [span.label]}
        for span in example.spans
    )
    results = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
    data = {"text": example.text, "doc": example.doc, "section": example.section}
    return {"data": data, "annotations": [{"result": results}]}


def read(path: Path) -> Iterator[Reading]:
    """Each task's last annotation. A task that nobody annotated is left out: it is no negative example."""
    try:
        tasks = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}). Export it again.") from error
    for number, task in enumerate(tasks, 1):
        try:
            if (values := _values(task)) is not None:
                yield _reading(task.get("data", task), values, f"{path}, task {task.get('id', number)}")
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise UsageError(f"{path}, task {number}: not a Label Studio task with a `text` and its labels.") from error


def _values(task: dict[str, Any]) -> list[Any] | None:
    if "data" in task:
        done = [each for each in task.get("annotations", ()) if not each.get("was_cancelled")]
        return [result["value"] for result in done[-1]["result"] if result["type"] == "labels"] if done else None
    listed = [each for cell in task.values() if isinstance(cell, list) for each in cell]
    values = [each for each in listed if isinstance(each, dict) and "labels" in each]
    return values if values or task.get("annotation_id") else None


def _reading(data: dict[str, Any], values: list[Any], place: str) -> Reading:
    texts = [cell for cell in data.values() if isinstance(cell, str)]
    [text] = [data["text"]] if "text" in data else texts
    reading = Reading(Example(text, doc=data.get("doc"), section=data.get("section")))
    for value in values:
        for label in value["labels"]:
            quote = value["text"].replace("\\n", "\n") if "text" in value and "\\n" not in text else None
            reading.add(LabelledSpan(value["start"], value["end"], label), place, quote)
    return reading
