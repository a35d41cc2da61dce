"""Uses every route as a client would. `call` checks each request and reply against the document."""

import os
import time
from pathlib import Path

from checked_calls import BY_ID, call, checked_content, succeeded
from served import TOKEN, Json

MODEL = "openai/m"
RECORDED = "recorded-smollm2-360m"
SLICE = {"graphs": 1, "ks": [1], "modifications": ["mix"], "encodings": ["incident"], "promptings": ["map"]}
WORKERS_SECRET = "a secret of twenty characters"


def ended(run: Json) -> Json:
    while run["status"] in ("queued", "running"):
        time.sleep(0.05)
        run = call("get_run", id=run["id"])
    return run


def finished(run: Json) -> str:
    run = ended(run)
    assert run["status"] == "finished", run
    return str(run["id"])


def use_server() -> None:
    for operation_id in ("get_health", "get_openapi", "get_catalogue", "get_metrics", "get_access"):
        call(operation_id)


def use_services() -> None:
    settings = {"name": "lab", "address": os.environ["SERVICE_ADDRESS"], "key": os.environ["SERVICE_KEY"]}
    call("add_service", settings)
    call("change_service", {**settings, "protocol": "openai"}, name="lab")
    model = call("list_available_models", name="lab")[0]
    call("pick_model", model, name="lab")
    call("test_model", {"id": model["id"]}, name="lab")
    call("list_services")
    call("remove_model", name="lab", id=model["id"])
    call("remove_service", name="lab")


def use_benchmarks() -> str:
    spec = {"model": MODEL, "slice": SLICE, "sampling": {"temperature": 0.5}, "limits": {"token_cap": 1_000_000}}
    call("quote_benchmark", spec)
    run = finished(call("start_benchmark", spec))
    item = call("list_items", id=run)["items"][0]
    # The recorded run has a real model's answers, with their many kinds of verdict.
    call("list_items", id=RECORDED, offset=20, limit=100)
    call("get_report", runs=f"{RECORDED},{run}")
    call("get_report_page", runs=run, encoding="incident")
    call("get_cells", runs=run, k=1, bom=True)
    problem = {key: item[key] for key in ("graph", "encoding", "operations", "question")}
    call("ask_item", {"model": MODEL, "problem": problem, "prompting": "zero_shot"})
    return run


def read_failed_requests() -> None:
    call("add_service", {"name": "failing", "address": os.environ["FAILING_ADDRESS"], "key": ""})
    run = ended(call("start_benchmark", {"model": "failing/m", "slice": SLICE}))
    assert call("list_items", id=run["id"], outcome="service_error")["items"], run


def upload_graph() -> Json:
    files = [{"name": path.name, "id": call("add_upload", path.read_bytes())["id"]} for path in Path("own").iterdir()]
    upload = {"files": files, "columns": {"label": "label"}}
    call("preview_upload", upload)
    return upload


def analyse(upload: Json, task: str) -> str:
    options = {"task": task, "agents": ["gcn", "gat"], "epochs": 5, "max_conflicts": 1}
    start = {"upload": upload, "model": MODEL, "options": options}
    call("quote_analysis", start)
    run = finished(call("start_analysis", start))
    for operation_id in ("follow_analysis", "get_analysis_report", "get_predictions"):
        call(operation_id, id=run)
    call("get_dataset", id=call("get_run", id=run)["spec"]["dataset_id"])
    return run


def use_analyses() -> str:
    upload = upload_graph()
    call("get_missing_links", id=analyse(upload, "link"))
    run = analyse(upload, "node")
    for operation_id in ("get_graphml", "get_gexf", "get_transcripts", "get_run_file", "get_all_files"):
        call(operation_id, id=run)
    call("follow_analysis", id=run, after=1, in_pieces=True)
    revisions = [{"edit": {"op": "add_edge", "u": 10, "v": 151}}, {"text": {"node": 10, "text": "word1"}}]
    call("predict_revised", {"revisions": revisions}, id=run)
    finished(call("debate_revised", {"revisions": revisions, "case": 10}, id=run))
    return run


def use_labelling(run: str) -> None:
    node = call("get_label_queue", id=run, count=2)[0]
    call("change_corrections", {node["id"]: ["games"]}, id=run)
    call("get_corrections", id=run)
    call("get_corrections_file", id=run)
    call("get_labelling_progress", id=finished(call("update_analysis", id=run)))


def label_an_item(invitation: str) -> None:
    screen = call("take_step", {"step": "consent", "prolific": {"pid": "ann"}}, WORKERS_SECRET, invitation=invitation)
    sheet = screen["scene"]["sheet"]
    label = {key: sheet[key] for key in ("position", "guidelines_version")}
    label |= {"key": "first", "seconds": 0.01, "answers": {"error_class": {"choice": "miscopy"}}}
    call("take_step", {"step": "submit", "label": label}, WORKERS_SECRET, invitation=invitation)
    call("take_step", {"step": "finish"}, WORKERS_SECRET, invitation=invitation)


def use_studies() -> None:
    plan = {"title": "Slips", "runs": [RECORDED], "sample": {"items": 2}, "simulated": True, "labels_per_item": 1}
    plan |= {"practice_items": 0, "qualification_items": 0, "gold_items": 0}
    call("draft_study", plan)
    study = call("add_study", plan, draft=True)["id"]
    call("edit_study", call("export_study", id=study, name="study-file.json"), id=study)
    label_an_item(call("take_action", {"action": "set_status", "status": "open"}, id=study)["invitation"])
    call("list_studies")
    call("get_dashboard", id=study)
    call("get_study", id=study)
    call("get_study_item", id=study, item=0)
    call("get_settled", id=RECORDED)
    names = BY_ID["export_study"].parameters("path")["name"]["schema"]["enum"]
    files = {name: call("export_study", id=study, name=name) for name in names}
    for operation_id in ("get_worker", "get_unsettling", "forget_worker"):
        call(operation_id, id=study, worker="ann")
    call("delete_study", id=study)
    call("import_study", files["study.jsonl"])


def use_runs(run: str) -> None:
    call("rename_run", {"name": "Pilot"}, id=run)
    call("publish_run", {"is_published": True}, id=run)
    call("list_runs")
    call("list_runs", kind="benchmark", status="finished", search="pilot")
    finished(call("resume_run", {"retry_failed": True}, id=run))
    call("stop_run", id=run)
    call("cancel_run", id=run)
    call("delete_run", id=run)


def provoke_errors() -> None:
    cases: list[tuple[int, str, Json]] = [
        (400, "start_analysis", {"json": {}}),
        (403, "start_analysis", {"json": {}, "token": "out of date"}),
        (404, "stop_run", {}),
        (413, "sign_in", {"json": {"password": "long" * 2000}}),
        (415, "start_analysis", {"data": "{}"}),
        (422, "start_analysis", {"json": {"no_such_field": 1}}),
    ]
    for status, operation_id, options in cases:
        operation = BY_ID[operation_id]
        reply = operation.send({"id": "none"}, **options)
        assert reply.status_code == status, f"{operation_id}: {reply.status_code} {reply.text}"
        checked_content(operation, reply)


def use_sessions() -> None:
    call("follow_link", token=TOKEN)
    call("set_password", {"password": "correct horse"})
    call("sign_out", bearer=call("sign_in", {"password": "correct horse"})["token"])


def main() -> None:
    use_server()
    use_services()
    benchmark = use_benchmarks()
    read_failed_requests()
    use_labelling(use_analyses())
    use_studies()
    use_runs(benchmark)
    provoke_errors()
    # Last, since a new password replaces the token.
    use_sessions()
    assert succeeded == BY_ID.keys(), f"add a call of these to check_routes.py: {BY_ID.keys() - succeeded}"


if __name__ == "__main__":
    main()
